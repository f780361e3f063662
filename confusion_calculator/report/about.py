"""What a report is about: its file, columns, rows and models, and when and with what it was made."""

from collections.abc import Iterable, Iterator

from confusion_calculator.core.errors import quoted
from confusion_calculator.core.run import Run
from confusion_calculator.core.version import VERSION
from confusion_calculator.report.dates import date_of_writing
from confusion_calculator.report.report import ReportContent


def changes_of(run: Run) -> list[str]:
    """Every choice that changed the counts, as a clause."""
    removed = (f"{quoted(name)} was removed, with its cases and those predicted as it" for name in run.removed)
    return [*run.changes, *removed]


def changed(report: ReportContent) -> Iterator[tuple[str, str]]:
    """The choices that changed the counts as one named fact, if there are any."""
    if changes := changes_of(report.results.scenario.run):
        yield "Changed", "; ".join(changes)


def facts(report: ReportContent) -> Iterator[tuple[str, str]]:
    """What the report is about, as pairs of a name and its text, such as ("File", "cases.csv")."""
    scenario = report.results.scenario
    source, columns, compared = scenario.run.source, scenario.run.cases.origin.columns, scenario.compared
    if name := scenario.run.cases.origin.file:
        yield "File", name
    yield from report.subject
    if columns:
        model_roles = ("predicted", "second model") if "second model" in dict(columns) else ()
        roles = (("model" if role in model_roles else role, column) for role, column in columns)
        yield "Columns", ", ".join(role if role == column else f"{column} ({role})" for role, column in roles)
    if source:
        yield "Counted", source.share
        if source.left_out:
            yield "Left out", ", ".join(f"{out.rows:,} ({out.reason})" for out in source.left_out)
    yield from changed(report)
    if compared and not report.earlier_run:
        yield "Compared", " and ".join(compared.names)
    if report.earlier_run:
        yield "Earlier run", report.earlier_run
    if day := date_of_writing(repeatable=report.repeatable):
        yield "Date", day.isoformat()
    yield "Made with", f"confusion-calculator {VERSION}"


def in_a_line(named: Iterable[tuple[str, str]]) -> str:
    """Named facts as running text: "File: cases.csv. Date: ..."."""
    return " ".join(f"{name}: {text}." for name, text in named)
