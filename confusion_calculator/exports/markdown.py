"""A report as Markdown, laid out for a comment on a pull request."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from confusion_calculator.codecs import link
from confusion_calculator.core.escapes import CORNER, link_lines, to_markdown
from confusion_calculator.core.limits import MAX_LINK_LENGTH
from confusion_calculator.exports import documents
from confusion_calculator.exports.documents import Part
from confusion_calculator.report import about
from confusion_calculator.report.gates import wording
from confusion_calculator.report.report import ReportContent
from confusion_calculator.scenario.display import Display

_MOST_CLASSES_SHOWN = 12
# The reader looks for the matrix near the top of the file, so any more gates go under it.
_MOST_GATES_ABOVE = 50
_LONGEST_COMMENT = 65_536
# The matrix is the last block to be cut.
_MATRIX_DETAIL = 3
_SHORTENED = "Some detail is left out, to fit a comment. The JSON export has all of it."


def _prose(text: str) -> str:
    """Escaped text that cannot pass for the matrix's header, which the reader knows by its corner cell."""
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


def _folded(summary: str, parts: Iterable[Part]) -> str:
    return documents.joined([f"<details><summary>{summary}</summary>", *_parts(parts), "</details>"])


class _Block(NamedTuple):
    """A piece of the document, and how soon it is cut."""

    text: str
    # Where the whole is too long for a comment, those with the highest number go first. 0 always stays.
    detail: int = 0


def _blocks(report: ReportContent, everything: bool) -> Iterator[_Block]:
    matrix, gates, lead = documents.matrix(report), wording.lines(report.gates), report.lead
    folded = report.results.tally.size > _MOST_CLASSES_SHOWN or bool(lead.key)
    yield _Block(f"<!-- {matrix.title} -->\n## {_prose(report.title)}")
    yield _Block(f"**{_prose(report.verdict)}** {_prose(lead.text)}" if report.verdict else f"**{_prose(lead.text)}**")
    lines = [f"- {'✅' if line.passed else '❌'} **{line.word}:** {_prose(line.text)}" for line in gates]
    yield _Block("\n".join(lines[:_MOST_GATES_ABOVE]))
    for sentences in report.after_lead, report.bookkeeping:
        yield _Block(_prose(" ".join(sentence.text for sentence in sentences)))
    yield _Block(
        _folded("Confusion matrix", [matrix._replace(title="")])
        if folded
        else documents.joined(_part(matrix._replace(title="Confusion matrix"))),
        _MATRIX_DETAIL,
    )
    more = "\n".join(lines[_MOST_GATES_ABOVE:])
    yield _Block(more and f"<details><summary>More gates</summary>\n\n{more}\n\n</details>", 4)
    main, *rest = documents.figures(report, everything)
    headline = next(documents.main_figures(report))
    yield _Block(documents.joined(_part(headline._replace(title=main.title, notes=main.notes))))
    main = Part("", rows=[main.rows[0], *(row for row in main.rows[1:] if row not in headline.rows)], notes=main.notes)
    for answer in report.main_answer_first:
        yield _Block(_folded(answer.title, [Part("", answer.text), *documents.tables_of(answer, everything)]), 5)
    yield _Block(
        _folded(
            "More figures, each class, and methods",
            [main, *rest, documents.counts(report), documents.methods(report, everything)],
        ),
        6,
    )
    yield _Block(to_markdown(about.in_a_line(about.facts(report))))


def _carried(report: ReportContent, *, with_matrix: bool = False) -> str:
    """The report's link in comments, for importing it again."""
    scenario = report.results.scenario
    query = link.encode(scenario, None, MAX_LINK_LENGTH) if with_matrix else link.carried(scenario, MAX_LINK_LENGTH)
    return "\n".join(f"<!-- {line} -->" for line in link_lines(query))


def markdown(report: ReportContent, display: Display) -> str:
    """The report as Markdown, shortened to fit a comment unless everything is asked for.

    A matrix that does not fit is packed into the last lines.
    """
    blocks, carried = list(_blocks(report, display.everything)), _carried(report)
    text = documents.joined([*(block.text.strip() for block in blocks), carried])
    for most in range(5, 0, -1):
        if display.everything or len(text) < _LONGEST_COMMENT:
            break
        if most == _MATRIX_DETAIL - 1:
            carried = _carried(report, with_matrix=True)
        elif most < _MATRIX_DETAIL:
            carried = ""
        text = documents.joined(
            [*(block.text.strip() for block in blocks if block.detail <= most), _SHORTENED, carried]
        )
    return text
