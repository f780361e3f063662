"""A report as Markdown, laid out for a comment on a pull request."""

from collections.abc import Iterable, Iterator

from confusion_calculator.codecs import link
from confusion_calculator.core.escapes import CORNER, link_lines, to_markdown
from confusion_calculator.core.limits import MAX_LINK_LENGTH
from confusion_calculator.exports import documents
from confusion_calculator.exports.documents import Part
from confusion_calculator.report import about
from confusion_calculator.report.gates import wording
from confusion_calculator.report.report import Report
from confusion_calculator.scenario.display import Display

# The reader looks for the matrix near the top of the file. One that is large, or would follow many gates, is folded
# away above them.
_MOST_CLASSES_SHOWN = 12
_MOST_GATES_ABOVE = 50


def _prose(text: str) -> str:
    """The reader takes the first line with the matrix's corner for its header."""
    return to_markdown(text).replace(CORNER, CORNER.replace("/", r"\/"))


def _part(part: Part) -> Iterator[str]:
    yield part.title and f"### {to_markdown(part.title)}"
    yield to_markdown(part.text)
    if part.rows:
        header, *rows = documents.padded(part.rows, to_markdown)
        rule = ["-" * len(header[0]), *("-" * (len(cell) - 1) + ":" for cell in header[1:])]
        yield "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
    yield to_markdown(" ".join(part.notes))


def _parts(parts: Iterable[Part]) -> Iterator[str]:
    return (block for part in parts for block in _part(part))


def _folded(summary: str, parts: Iterable[Part]) -> list[str]:
    return [f"<details><summary>{summary}</summary>", *_parts(parts), "</details>"]


def _blocks(report: Report, everything: bool) -> Iterator[str]:
    matrix, gates = documents.matrix(report), wording.lines(report.gates)
    folded = report.results.tally.size > _MOST_CLASSES_SHOWN or len(gates) > _MOST_GATES_ABOVE
    yield f"<!-- {matrix.title} -->\n## {_prose(report.title)}"
    verdicts = [*([wording.tally(report.gates)] if gates else []), *([report.verdict.text] if report.verdict else [])]
    yield " ".join([*(f"**{verdict}.**" for verdict in verdicts), _prose(report.sentences[0].text)])
    yield from _folded("Confusion matrix", [matrix._replace(title="")]) if folded else ()
    yield "\n".join(f"- {'✅' if line.passed else '❌'} **{line.word}:** {_prose(line.text)}" for line in gates)
    yield _prose(" ".join(sentence.text for sentence in report.sentences[1:]))
    yield from () if folded else _part(matrix._replace(title="Confusion matrix"))
    main, *rest = documents.figures(report, everything)
    yield from _parts([main, *documents.answers(report, everything)])
    yield from _folded("Each class, and methods", [*rest, documents.counts(report), documents.methods(report)])
    yield to_markdown(about.in_a_line(report))
    yield "\n".join(f"<!-- {line} -->" for line in link_lines(link.carried(report.results.scenario, MAX_LINK_LENGTH)))


def markdown(report: Report, display: Display) -> str:
    return documents.joined(_blocks(report, display.everything))
