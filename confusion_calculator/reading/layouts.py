"""Text whose cells are marked off, as grids: separated values, ruled tables, Weka and NLTK."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

from confusion_calculator.reading.finding import name_key
from confusion_calculator.reading.names import TERMINAL_CODES
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.table import BrokenRow, Grid

# One case's row may hold a whole document beside its labels.
MAX_LINE_LENGTH = 2**22
csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))

_NOISE = re.compile(r"^(?: {0,8}(?:```|~~~)[\w-]{0,20} *|sep=.)$", re.MULTILINE)
_LOG_PREFIX = re.compile(
    r"^(?:\[?\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d[\d.,:+Z]{0,16}\]?"
    r"(?:[^\n\t,;]{0,40}?\b(?:INFO|DEBUG)\b\]?(?: ?[-:|])?| -)? |\[?(?:INFO|DEBUG)\]?(?::[\w.]{1,40}:|:? )"
    r"|#>|##(?= |$)|Out ?\[\d{1,6}\]:)",
    re.MULTILINE,
)
_MOST_BARS = 150_000
_BARS = str.maketrans(dict.fromkeys("│┃║┆┊╎", "|"))
_RULE = re.compile(r"[-=+|:_~ \t\u2500-\u257f]*")
_TYPE = re.compile(r"<\w{2,7}>|str|cat|enum|bool|[iuf](?:8|16|32|64|128)|varchar|boolean|u?int\d*|bigint|double|float")


def clean(text: str) -> str:
    """Without what terminals, editors and chats add around text."""
    text = text.replace("\0", "").replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    return _NOISE.sub("", TERMINAL_CODES.sub("", text))


def without_prefixes(text: str) -> str:
    """Without what loggers and notebooks put at the start of each printed line."""
    return _LOG_PREFIX.sub(lambda found: " " * len(found[0]) * found[0].startswith("Out"), text)


def is_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line)) and bool(re.search(r"[-=_~\u2500-\u257f]{3}|:-|-:|-\|-|\|-+\|", line))


def is_type_row(cells: Iterable[str]) -> bool:
    """The line of column types that tibbles, polars and DuckDB print under the names."""
    filled = [cell for cell in cells if cell]
    return len(filled) > 1 and set(filled) != {"cat"} and all(map(_TYPE.fullmatch, filled))


def split_rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    taken: list[str] = []

    def watched() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    for row in csv.reader(watched(), delimiter=separator, skipinitialspace=True):
        cells = [cell.strip() for cell in row]
        yield cells if len(taken) == 1 or _is_well_quoted(taken, separator) else BrokenRow(cells)
        taken.clear()


def _is_well_quoted(lines: list[str], separator: str) -> bool:
    try:
        return bool(list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)))
    except csv.Error:
        return False


def separators(text: str) -> list[str]:
    """The separators that cut the first lines into cells, the one that does so most evenly first."""
    sample = text[:200_000]
    scores = {}
    for separator in "\t;,":
        if separator not in sample or (separator == "," and _commas_are_in_numbers(sample)):
            continue
        rows = islice(split_rows(io.StringIO(sample), separator), 300)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if widths:
            # Tabs are rarely in text by chance, while commas are also in names and numbers.
            scores[separator] = widths.total() if separator == "\t" else max(widths.values())
    return sorted(scores, key=lambda separator: -scores[separator])


def _commas_are_in_numbers(text: str) -> bool:
    """Whether spaces part the numbers, as in "1,204 96", or each line is one number."""
    lines = [line.split(" ") for line in text.split("\n", 300)[:300] if "," in line]
    spaced = sum(
        sum(map(is_number, words)) > 1 and all(_is_one_number(word) for word in words if "," in word) for words in lines
    )
    return 2 * spaced >= len(lines) or is_column_with_commas(text)


def _is_one_number(word: str) -> bool:
    return bool(re.fullmatch(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?|0,\d+|\d+,\d+%", word))


def is_column_with_commas(text: str) -> bool:
    lines = [line.strip() for line in text.split("\n", 300)[:300] if line.strip()]
    return "," in text and all(re.fullmatch(r"\d+|[1-9]\d{0,2}(?:,\d{3})+", line) for line in lines)


def separated(text: str, separator: str) -> Grid:
    rows = list(split_rows(io.StringIO(text), separator))
    mend_header(rows)
    return rows


def mend_header(rows: list[list[str]]) -> None:
    """R writes no cell above the row names, and trimming a paste takes away the tab that stood there."""
    filled = list(islice((row for row in rows if len(row) > 1), 200))
    for header, below in ((filled[i], filled[i + 1 :]) for i in range(min(3, len(filled) - 1))):
        if all(len(row) == len(header) + 1 for row in below) and any(row[-1] for row in below):
            names = [row[0] for row in below]
            numbered = len(names) > 2 and names == [str(i + 1) for i in range(len(names))]
            keys = set(map(name_key, names))
            square = len(below) == len(header) and all(all(map(is_number, row[1:])) for row in below)
            reworded = square and keys.isdisjoint(map(name_key, header)) and not any(map(is_number, names))
            if name_key(header[0]) in keys or ((numbered or reworded) and not is_number(header[0])):
                header.insert(0, "")
                return


def ruled(text: str) -> Grid | None:
    """Markdown, and the tables that SQL clients and statistics packages draw with bars."""
    text = text.translate(_BARS)
    if not 2 <= text.count("|") <= _MOST_BARS:
        return None
    lines = [line.strip() for line in text.split("\n") if not is_rule(line)]
    lines = [line for previous, line in pairwise(["", *lines]) if line or previous]
    barred = [line for line in lines if "|" in line]
    if len(barred) < 2:
        return None
    # Stata draws bars only around the counts, and parts those with spaces.
    if 2 * sum(bool(re.search(r"\|[ \d,.]*?\d  +\d[ \d,.]*+(?:\||$)", line[:300])) for line in barred) >= len(barred):
        return None
    framed = sum(line.startswith("|") for line in barred) > 0.8 * len(barred)
    rows: list[list[str]] = []
    started = False
    for line in lines:
        if framed:
            line = line.removeprefix("|")
        cells = re.split(r"(?<!\\)\|" if framed else r"(?<!\\)\|+", line)
        cells = [_markdown_cell(cell) for cell in (cells[:-1] if framed and not cells[-1] else cells)]
        started = started or len(cells) > 1
        if (len(cells) > 1 or not started) and not is_type_row(cells):
            rows.append(cells)
        elif rows[-1:] != [[]] and not is_type_row(cells):
            rows.append([])
    return rows


def without_bars(text: str) -> str:
    return "\n".join("" if is_rule(line) else line.replace("|", " ") for line in text.translate(_BARS).split("\n"))


def _markdown_cell(cell: str) -> str:
    cell = cell.strip()
    if not cell or cell.isalnum():
        return cell
    if cell.startswith("===") and not cell.strip("="):
        return ""
    for mark in ("**", "__", "*", "`", '"'):
        if len(cell) > 2 * len(mark) and cell.startswith(mark) and cell.endswith(mark):
            cell = cell[len(mark) : -len(mark)]
    return re.sub(r"\\([|*_`<>\[\]#$&~\\])", r"\1", re.sub(r"<br ?/?>|&nbsp;", " ", cell)).strip()


_WEKA_ROW = re.compile(r"([\d. ]+)\| +[a-z]+ = (.+)")


def weka(text: str) -> Grid | None:
    """Weka heads its columns with letters, and gives the names they stand for after each row."""
    rows: list[list[str]] = []
    for part in text.split("<-- classified as")[1:]:
        found: list[re.Match[str]] = []
        for line in filter(str.strip, part.split("\n")):
            if not (row := _WEKA_ROW.fullmatch(line.strip())):
                break
            found.append(row)
        rows.append(["Actual \\ Predicted", *(row[2] for row in found)])
        rows += [[row[2], *row[1].split()] for row in found]
    return rows or None


_DIAGONAL_ROW = re.compile(r"([^|]{1,200}+)\|([\d.% ]*+<[\d.%]++>[\d.% ]*+)\|")


def marked_diagonal(text: str) -> Grid | None:
    """NLTK writes its column names downwards, but marks the diagonal as <50>, so the row names serve both axes."""
    found = [row for line in text.split("\n") if "<" in line and (row := _DIAGONAL_ROW.fullmatch(line.strip()))]
    rows: list[list[str]] = []
    for name, cells in ((row[1].strip(), row[2].replace("<", " <").replace(">", " ").split()) for row in found):
        if cells[0].startswith("<") or not rows:
            header = ["Actual \\ Predicted"]
            rows.append(header)
        header.append(name)
        rows.append([name, *(cell.removeprefix("<") for cell in cells)])
    return rows if any(len(row) > 2 for row in rows) else None
