"""A report as plain text: one screen, unless everything is asked for."""

import textwrap
from collections.abc import Iterator

from confusion_calculator.exports import documents
from confusion_calculator.exports.documents import Part
from confusion_calculator.report import about
from confusion_calculator.report.gates import wording
from confusion_calculator.report.report import ReportContent
from confusion_calculator.scenario.display import Display

_WIDTH = 100


def _filled(text: str, indent: str = "") -> str:
    return textwrap.fill(text, _WIDTH, subsequent_indent=indent, break_on_hyphens=False)


def _part(part: Part) -> str:
    lines = [part.title, "-" * len(part.title), _filled(part.text)]
    lines += ["  ".join(row).rstrip() for row in documents.padded(part.rows, str)]
    return "\n".join(filter(None, [*lines, _filled(" ".join(part.notes))]))


def _blocks(report: ReportContent, everything: bool) -> Iterator[str]:
    yield f"{_filled(report.title)}\n{_filled(about.in_a_line(about.facts(report)))}"
    yield _filled(" ".join(filter(None, [report.verdict, report.opening])))
    yield "\n".join(_filled(sentence.text) for sentence in report.bookkeeping)
    yield _part(documents.matrix(report)._replace(title=""))
    if everything:
        yield from map(_part, [*documents.figures(report, everything), documents.counts(report)])
    else:
        yield from map(_part, documents.main_figures(report))
    yield from map(_part, documents.answers(report, everything, matrices=everything))
    if everything:
        yield _part(documents.methods(report, everything))
    if report.gates:
        lines = (f"{line.word}: {line.text}" for line in wording.lines(report.gates, failed_last=True))
        # Unwrapped, so that a search of the log finds each whole.
        yield "\n".join([f"{wording.tally(report.gates)}.", *lines])


def text(report: ReportContent, display: Display) -> str:
    """The report as text for a terminal, with any gates last."""
    return documents.joined(_blocks(report, display.everything))
