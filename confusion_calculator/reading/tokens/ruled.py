"""Tables that are drawn with bars and rules: Markdown, SQL clients' output, and Weka's and NLTK's prints."""

import re
from collections.abc import Iterator, Sequence

from confusion_calculator.reading.grid import Grid
from confusion_calculator.tables.rows import Aside, Row

BARS = str.maketrans(dict.fromkeys("│┃║┆┊╎", "|"))
_MOST_BARS = 150_000
# A table has a frame if more than this share of its rows start with a bar, which then opens no blank cell.
_FRAMED_SHARE = 0.8
_STROKE = r"[-=_~\u2500-\u257f]"
_RULE = re.compile(rf"(?=.*?(?:{_STROKE}{{3}}|:-|-:|-\|-|\|-+\||\+-+\+))(?:{_STROKE}|\+(?!\+)|[|: \t])*+")
_WEKA_ROW = re.compile(r"([\d. ]+)\| +[a-z]+ = (.+)")
_NLTK_ROW = re.compile(r"([^|]{1,200}+)\|([\d.% ]*+<[\d.%]++>[\d.% ]*+)\|")
_CORNER = "Actual \\ Predicted"


def rules(lines: Sequence[str]) -> set[int]:
    """The places of the lines that only draw a rule.

    Dashes that also stand as cells among other text are labels, and no rule.
    """
    drawn = {i for i, line in enumerate(lines) if _RULE.fullmatch(line)}
    cells = {word for i, line in enumerate(lines) if drawn and i not in drawn for word in re.split(r"[|\s]+", line)}
    first = min(drawn, default=0)
    return {
        i for i in drawn if not cells.issuperset(re.findall(r"[^|\s]+", lines[i])) or (i == first and "|" in lines[i])
    }


def grids(text: str) -> Iterator[Grid]:
    """The grid of a table with bars between its cells, if the text holds one."""
    text = text.translate(BARS)
    if not 2 <= text.count("|") <= _MOST_BARS:
        return
    lines = [line.strip() for line in text.split("\n")]
    drawn = rules(lines)
    barred = [i for i, line in enumerate(lines) if "|" in line and i not in drawn]
    # Stata draws bars only around the counts, and parts those with spaces.
    spaced = sum(bool(re.search(r"\|[ \d,.]*?\d  +\d[ \d,.]*+(?:\||$)", lines[i][:300])) for i in barred)
    if len(barred) < 2 or 2 * spaced >= len(barred):
        return
    framed = sum(lines[i].startswith("|") for i in barred) > _FRAMED_SHARE * len(barred)
    rows: list[Row] = []
    for i, line in enumerate(lines):
        if i in drawn or (line and i > barred[-1]):
            rows.append(Aside([line], i + 1))
        elif any(row := Row(map(_cell, _split(line, framed)), i + 1)):
            rows.append(row)
    yield Grid(lambda: rows, text=lines)


def _split(line: str, framed: bool) -> list[str]:
    """Cut a line at the bars that are not escaped. Without a frame, several bars together count as one."""
    if not framed:
        return re.split(r"(?<!\\)\|+", line)
    cells = re.split(r"(?<!\\)\|", line.removeprefix("|"))
    return cells if cells[-1] else cells[:-1]


def _cell(cell: str) -> str:
    """A cell's text without Markdown's emphasis, quotation marks and escapes."""
    cell = cell.strip()
    if not cell or cell.isalnum():
        return cell
    for mark in ("**", "__", "*", "`", '"'):
        if cell.startswith(mark) and cell.endswith(mark) and cell.strip(mark):
            cell = cell[len(mark) : -len(mark)]
    return re.sub(r"\\([|*_`<>\[\]#$&~\\])", r"\1", re.sub(r"<br ?/?>|&nbsp;|^={6,}$", " ", cell)).strip()


def legends(text: str) -> list[Grid]:
    """The grid of Weka's or NLTK's print, in a list that is empty for any other text.

    They give no usable header, so one is made from the names of the rows.
    """
    if "<" not in text:
        return []
    rows: list[Row] = []
    header: Row | None = None
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        weka = _WEKA_ROW.fullmatch(line) if header else None
        nltk = _NLTK_ROW.fullmatch(line)
        # NLTK marks the diagonal as <50>, so the row that starts with the mark is the first.
        if line.endswith("<-- classified as") or (nltk and (nltk[2].lstrip().startswith("<") or not header)):
            header = Row([_CORNER], number - 1 if nltk else number)
            rows.append(header)
        if header and (match := weka or nltk):
            counts, name = match.groups() if weka else match.groups()[::-1]
            header.append(name.strip())
            rows.append(Row([name.strip(), *re.findall(r"[\d.%]+", counts)], number))
    return [Grid(lambda: rows)] if any(len(row) > 2 for row in rows) else []
