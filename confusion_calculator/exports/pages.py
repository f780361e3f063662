"""A report as HTML that needs no script and no other file: a whole page, or a notebook's display."""

import re
from collections.abc import Sequence
from functools import cache

from markupsafe import Markup

from confusion_calculator.codecs import link
from confusion_calculator.core.escapes import export_title, link_lines
from confusion_calculator.exports.pictures import heat_map
from confusion_calculator.exports.rendering import STYLES, TEMPLATES, render
from confusion_calculator.report import about
from confusion_calculator.report.gates import wording
from confusion_calculator.report.methods import method_line, methods_paragraph
from confusion_calculator.report.report import ReportContent
from confusion_calculator.scenario.display import Display
from confusion_calculator.stats.metrics import CATALOGUE

# The size that base.css gives the root, which in a notebook is not ours to set.
_REM_PIXELS = 15
_MOST_CLASSES_TABLED = 30


@cache
def _styles() -> str:
    return "".join(path.read_text("utf-8") for path in sorted(STYLES.glob("*.css")))


@cache
def _nested_styles() -> str:
    """The styles, rewritten to stand inside the display's own selector and so leave the notebook's look alone."""
    rules = re.sub(r"/\*.*?\*/", "", _styles(), flags=re.DOTALL)
    rules = re.sub(r"(:root|\bbody) \{", "& {", rules)
    return re.sub(r"(\d*\.?\d+)rem\b", lambda size: f"{float(size[1]) * _REM_PIXELS:g}px", rules)


def _rendered(template: str, report: ReportContent, display: Display, styles: str, picture: str, **more: object) -> str:
    gates = {"gates": wording.lines(report.gates), "tally": wording.tally(report.gates)}
    return render(
        template, report=report, display=display, styles=Markup(styles), heat_map=Markup(picture), **gates, **more
    )


def html(report: ReportContent, display: Display) -> str:
    """The report as one HTML page."""
    styles = _styles() + (TEMPLATES / "report.css").read_text("utf-8")
    paragraph = methods_paragraph(report, CATALOGUE if display.everything else ())
    methods = {"methods": paragraph, "method_line": method_line(report)}
    scenario = report.results.scenario
    carried = {"marker": export_title(scenario.matrix.size), "link_lines": link_lines(link.encode(scenario))}
    return _rendered(
        "report.html",
        report,
        display,
        styles,
        heat_map(report.results),
        about=about.facts(report),
        **methods,
        **carried,
    )


def notebook(report: ReportContent, display: Display, notes: Sequence[str]) -> str:
    """The report as a notebook's display.

    A notebook that is not trusted strips pictures, so the matrix is a table while one can hold it.
    """
    results = report.results
    tabled = results.tally.size <= _MOST_CLASSES_TABLED
    picture = render("heat_table.html", results=results) if tabled else heat_map(results)
    return _rendered(
        "notebook.html", report, display, _nested_styles(), picture, notes=notes, changed=about.changed(report)
    )
