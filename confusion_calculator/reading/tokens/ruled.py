"""Tables that are drawn with bars and rules: Markdown, SQL clients' output, and Weka's and NLTK's prints."""

import re
from collections.abc import Iterator, Sequence

from confusion_calculator.reading.grid import Grid
from confusion_calculator.tables.rows import Aside, Row

BARS = str.maketrans(dict.fromkeys("│┃║┆┊╎", "|"))
_MOST_BARS = 150_000
_STROKE = r"[-=_~\u2500-\u257f]"
_RULE = re.compile(rf"(?=.*?(?:{_STROKE}{{3}}|:-|-:|-\|-|\|-+\||\+-+\+))(?:{_STROKE}|\+(?!\+)|[|: \t])*+")
_WEKA_ROW = re.compile(r"([\d. ]+)\| +[a-z]+ = (.+)")
_NLTK_ROW = re.compile(r"([^|]{1,200}+)\|([\d.% ]*+<[\d.%]++>[\d.% ]*+)\|")
_CORNER = "Actual \\ Predicted"


def rules(lines: Sequence[str]) -> set[int]:
    """The places of the lines that only draw. Dashes that also stand as cells among other text are labels."""
    drawn = {i for i, line in enumerate(lines) if _RULE.fullmatch(line)}
    cells = {word for i, line in enumerate(lines) if drawn and i not in drawn for word in re.split(r"[|\s]+", line)}
    first = min(drawn, default=0)
    return {
        i for i in drawn if not cells.issuperset(re.findall(r"[^|\s]+", lines[i])) or (i == first and "|" in lines[i])
    }


def grids(text: str) -> Iterator[Grid]:
    if not 2 <= text.translate(BARS).count("|") <= _MOST_BARS:
        return
    lines = [line.strip() for line in text.translate(BARS).split("\n")]
    drawn = rules(lines)
    barred = [i for i, line in enumerate(lines) if "|" in line and i not in drawn]
    # Stata draws bars only around the counts, and parts those with spaces.
    spaced = sum(bool(re.search(r"\|[ \d,.]*?\d  +\d[ \d,.]*+(?:\||$)", lines[i][:300])) for i in barred)
    if len(barred) < 2 or 2 * spaced >= len(barred):
        return
    framed = sum(lines[i].startswith("|") for i in barred) > 0.8 * len(barred)
    rows: list[Row] = []
    for i, line in enumerate(lines):
        cells = re.split(r"(?<!\\)\|" if framed else r"(?<!\\)\|+", line.removeprefix("|") if framed else line)
        if i in drawn or (line and i > barred[-1]):
            rows.append(Aside([line], i + 1))
        elif any(row := Row(map(_cell, cells[:-1] if framed and not cells[-1] else cells), i + 1)):
            rows.append(row)
    yield Grid(lambda: rows, text=lines)


def _cell(cell: str) -> str:
    cell = cell.strip()
    if not cell or cell.isalnum():
        return cell
    for mark in ("**", "__", "*", "`", '"'):
        if cell.startswith(mark) and cell.endswith(mark) and cell.strip(mark):
            cell = cell[len(mark) : -len(mark)]
    return re.sub(r"\\([|*_`<>\[\]#$&~\\])", r"\1", re.sub(r"<br ?/?>|&nbsp;|^={6,}$", " ", cell)).strip()


def legends(text: str) -> list[Grid]:
    """Weka and NLTK give no usable header, but their rows' names serve both axes."""
    rows: list[Row] = []
    header: Row | None = None
    lines = text.split("\n") if "<" in text else []
    for number, line in enumerate(map(str.strip, lines), 1):
        weka, nltk = _WEKA_ROW.fullmatch(line) if header else None, _NLTK_ROW.fullmatch(line)
        # NLTK marks the diagonal as <50>, so the row that starts with the mark is the first.
        if line.endswith("<-- classified as") or (nltk and (nltk[2].lstrip().startswith("<") or not header)):
            rows.append(header := Row([_CORNER], number - 1 if nltk else number))
        if header and (found := weka or nltk):
            counts, name = found.groups() if weka else found.groups()[::-1]
            header.append(name.strip())
            rows.append(Row([name.strip(), *re.findall(r"[\d.%]+", counts)], number))
    return [Grid(lambda: rows)] if any(len(row) > 2 for row in rows) else []
