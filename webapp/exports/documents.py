"""A report to be read, rounded as on the page: Markdown, LaTeX and plain text."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from confusion_calculator.core.escapes import to_latex, to_markdown
from confusion_calculator.stats.class_metrics import AVERAGED, CLASS_METRICS
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.metric import Style
from confusion_calculator.stats.metrics import Metrics
from confusion_calculator.stats.overall_metrics import OVERALL_METRICS
from webapp import formatting
from webapp.draft import View
from webapp.exports.methods import methods_paragraph
from webapp.exports.tables import Table, counts_table, matrix_table
from webapp.figures import compared, headline, in_real_use, metric_name
from webapp.report import Report
from webapp.results import Results

_MAIN_COLUMNS = (("precision", "recall", "f1"), ("specificity", "f_beta", "balanced_accuracy_contribution"))
_TEXT_WIDTH = 100


class Part(NamedTuple):
    """A heading with a paragraph, a table, or both. The table's first row is its header."""

    title: str
    text: str = ""
    rows: Sequence[Sequence[str]] = ()
    notes: Sequence[str] = ()


class _Notes(list[str]):
    """Formats one table's estimates, and collects the reasons that go under it."""

    def cell(self, figure: Estimate, style: Style, *, signed: bool = False) -> str:
        if not figure.defined:
            self._add(f"Undefined because {figure.reason}.")
            return "undefined"
        if figure.note:
            self._add(f"* It {figure.note}.")
        value = formatting.change(figure.numbers[0], style) if signed else formatting.figure(figure, style)
        unit = " points" if signed and style == "percent" else ""
        return f"{value}{'*' if figure.note else ''}{unit} ({formatting.limits(figure, style, signed=signed)})"

    def _add(self, note: str) -> None:
        if note not in self:
            self.append(note)


def _counts(table: Table) -> Part:
    return Part(table.title, rows=[table.header, *([str(cell) for cell in row] for row in table.rows)])


def _class_part(title: str, results: Results, metrics: Metrics, keys: Sequence[str]) -> Part:
    notes = _Notes()
    groups = list(zip(results.labels, metrics.classes, strict=True))
    if AVERAGED.keys() & keys:
        groups += [(f"{name.capitalize()} average", row) for name, row in metrics.averages.items()]
    rows = [
        [label, *(notes.cell(row[key], CLASS_METRICS[key].style) if key in row else "" for key in keys)]
        for label, row in groups
    ]
    return Part(title, "", [["Class", *(metric_name(key, results.scenario) for key in keys)], *rows], notes)


def _parts(report: Report, view: View) -> Iterator[Part]:
    results, everything = report.results, "all" in view.open
    scenario, notes = results.scenario, _Notes()
    yield _counts(matrix_table(scenario.matrix))
    yield Part("Summary", report.summary)
    rows = [[f.title, notes.cell(f.within(results.metrics), f.metric.style)] for f in headline(scenario)]
    if everything:
        shown = {figure.metric.key for figure in headline(scenario)}
        rows += [
            [metric_name(key, scenario), notes.cell(results.metrics.overall[key], metric.style)]
            for key, metric in OVERALL_METRICS.items()
            if key not in shown
        ]
    if results.baseline_p_value is not None:
        rows.append(["Accuracy against the baseline", formatting.p_value(results.baseline_p_value)])
    header = ["Metric", f"Value ({formatting.confidence(scenario.confidence)} interval)"]
    yield Part("Main figures", "", [header, *rows], notes)
    rest = [key for key in CLASS_METRICS if everything and not any(key in keys for keys in _MAIN_COLUMNS)]
    for i, keys in enumerate([*_MAIN_COLUMNS, *(rest[i : i + 3] for i in range(0, len(rest), 3))]):
        yield _class_part("" if i else "Each class", results, results.metrics, keys)
    yield _counts(counts_table(results))
    yield from _questions(report)
    yield Part("Methods", methods_paragraph(report))


def _questions(report: Report) -> Iterator[Part]:
    results, scenario = report.results, report.results.scenario
    answers = iter(report.answers)
    if adjusted := results.adjusted:
        notes = _Notes()
        rows = [
            [f.title, *(notes.cell(f.within(side), f.metric.style) for side in (results.metrics, adjusted.metrics))]
            for f in in_real_use(scenario)
        ]
        rows += [
            [f"True size ({label})", "", notes.cell(size, "ratio")]
            for label, size in zip(results.labels, adjusted.sizes, strict=True)
            if adjusted.population.of == "predicted"
        ]
        yield Part(*next(answers), [["Metric", "In this sample", "In real use"], *rows], notes)
        yield _class_part("Each class in real use", results, adjusted.metrics, _MAIN_COLUMNS[0])
    if found := results.comparison:
        notes = _Notes()
        rows = [
            [
                f.title,
                *(
                    formatting.figure(f.within(side), f.metric.style)
                    for side in (found.first_metrics, found.second_metrics)
                ),
                notes.cell(f.within(found.differences), f.metric.style, signed=True),
            ]
            for f in compared(scenario)
        ]
        yield Part(*next(answers), [["Metric", "A", "B", "B minus A"], *rows], notes)
        yield _counts(matrix_table(found.first, "Matrix A"))
        yield _counts(matrix_table(found.second, "Matrix B"))
    if results.true_rate:
        notes = _Notes()
        rows = [[name, notes.cell(figure, "percent")] for name, figure in results.true_rate.named]
        yield Part(*next(answers), [["Rate", "Value"], *rows], notes)


def _padded(rows: Sequence[Sequence[str]], escape: Callable[[str], str]) -> list[list[str]]:
    cells = [[escape(cell) for cell in row] for row in rows]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    return [[row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in cells]


def _joined(blocks: Iterator[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


def markdown(report: Report, view: View) -> str:
    def blocks() -> Iterator[str]:
        for i, part in enumerate(_parts(report, view)):
            yield part.title and f"{'##' if i else '#'} {part.title}"
            yield to_markdown(part.text)
            if part.rows:
                header, *rows = _padded(part.rows, to_markdown)
                rule = ["-" * len(header[0]), *("-" * (len(cell) - 1) + ":" for cell in header[1:])]
                yield "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
            yield to_markdown(" ".join(part.notes))

    return _joined(blocks())


_PREAMBLE = r"""% Names outside the Latin alphabet need lualatex or xelatex, and a font that has them.
\documentclass{article}
\usepackage{iftex}
\ifPDFTeX\usepackage[T1]{fontenc}\usepackage{lmodern}\else\usepackage{fontspec}\fi
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs,longtable}
\setcounter{LTchunksize}{200}
\setlength{\parindent}{0pt}
\begin{document}\small"""


def latex(report: Report, view: View) -> str:
    def blocks() -> Iterator[str]:
        yield _PREAMBLE
        for part in _parts(report, view):
            yield part.title and rf"\subsection*{{{part.title}}}"
            yield to_latex(part.text)
            if part.rows:
                header, *rows = (" & ".join(row) + r" \\" for row in _padded(part.rows, to_latex))
                begin = rf"\begin{{longtable}}[l]{{l{'r' * (len(part.rows[0]) - 1)}}}"
                yield "\n".join([begin, r"\toprule", header, r"\midrule", *rows, r"\bottomrule", r"\end{longtable}"])
            yield to_latex(" ".join(part.notes))
        yield r"\end{document}"

    return _joined(blocks())


def text(report: Report, view: View) -> str:
    def blocks() -> Iterator[str]:
        for i, part in enumerate(_parts(report, view)):
            title = part.title if i else "Confusion matrix"
            yield title and f"{title}\n{'-' * len(title)}"
            yield textwrap.fill(part.text, _TEXT_WIDTH)
            yield "\n".join("  ".join(row).rstrip() for row in _padded(part.rows, str))
            yield textwrap.fill(" ".join(part.notes), _TEXT_WIDTH)

    return _joined(blocks())
