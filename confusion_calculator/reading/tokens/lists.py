"""Lists that each follow a name, and rows typed on one line."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.phrases import counted
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading.grid import MOST_TABLES, Grid
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.tokens.brackets import without_scalar_types
from confusion_calculator.reading.tokens.separated import is_column_with_commas
from confusion_calculator.reading.words import axis_named, is_score_name
from confusion_calculator.tables.rows import Row

# A name and its list, as in "y_true = [0, 1, 1]", "actual <- c(0, 1, 1)" or "cat: 50, 10".
_LIST = re.compile(
    r"^ *+(?P<name>[^\W\d][\w .+-]{0,60}+)(?:[:=]|<-|(?P<separator>[,;\t]))[ \t]*+"
    r"(?:\n?(?:[\w.]{0,20}\(?\[(?P<square>[^\[\]]*+)\](?:, ?\w+=[\w.':]+)*+\)?|c\((?P<round>[^()]*+)\));? *+$"
    r"|(?P<bare>[^\n\[\](){}]++)$)",
    re.MULTILINE,
)
_QUOTED = re.compile(r"'([^']*+)'|\"([^\"]*+)\"|([^\s,]++)")
# As in "50 10; 5 85". A slash needs spaces around it, or it is a fraction, and "0,83;0,17" is shares.
_ROWS_IN_ONE_LINE = re.compile(r"(?!0,\d)\d++(?:[ ,]++\d++)++(?:(?: *+; *+| ++/ ++)\d++(?:[ ,]++\d++)++)++;?")
_NAMES = re.compile(r"#? *+(?P<caption>[^\W\d][\w ()]{0,60}+)[:=] *+\[?(?P<names>[^\[\]():=]++)\]?")
_COUNTS = re.compile(r"(?:- (?=\[))?\[*+ *+(?P<cells>\d[\d.eE+, ]*+)\]*+")
_COMMENTED = re.compile(r"^# ([^\n:=]++)((?:\n *+\d[\d.eE+,; \t-]*+$)++)", re.MULTILINE)
_OF_BOTH_AXES = (["labels"], ["classes"], ["class", "names"], ["class", "labels"])
_FEWEST_CASES = 4


def grids(text: str) -> Iterator[Grid]:
    """The grids of rows typed on one line, of a list for each row, or of lists of actual and predicted labels."""
    lines = [line for line in text.split("\n") if line.strip()]
    if _ROWS_IN_ONE_LINE.fullmatch(text.strip()):
        yield replace(Grid.of(re.findall(r"\d+", row) for row in re.split("[;/]", text)), bracketed=True)
    if is_column_with_commas(lines):
        yield _parted_by_commas([line for line in lines if re.search(r"\d", line)])
    # In a longer table, a row that starts with "real" or "model" is a class of a matrix.
    entries = [
        entry for entry in _LIST.finditer(without_scalar_types(text)) if not entry["separator"] or len(lines) <= 3
    ]
    # A name that comes again, as in "Human: 0" and "Human: 1", is the caption of a range's rows.
    uses = Counter(entry["name"] for entry in entries if entry["bare"])
    lists = [[entry["name"].strip(), *_values(entry)] for entry in entries if uses[entry["name"]] < 2]
    of_cases = [
        cells for cells in lists if (axis_named(cells[0]) or is_score_name(cells[0])) and len(cells) > _FEWEST_CASES
    ]
    square = all(len(cells) == len(lists) + 1 and all(map(is_number, cells[1:])) for cells in lists)
    # Labels repeat, unlike the sizes of classes.
    labels = {label for cells in of_cases if not is_score_name(cells[0]) for label in cells[1:]}
    if len(of_cases) == 2 and labels and len(of_cases[0]) == len(of_cases[1]) > len(labels) + 1:
        yield replace(Grid.of(zip(*of_cases, strict=True), 0), bracketed=True)
    elif len(lists) > 1 and square and not any(entry["separator"] for entry in entries):
        yield replace(Grid.of(lists), bracketed=True)


def _values(entry: re.Match[str]) -> list[str]:
    """The items of a list, without their quotation marks."""
    text = entry["square"] or entry["round"] or entry["bare"] or ""
    mark = next((mark for mark in "\t;," if mark in text), None)
    if mark and not text.lstrip().startswith(("'", '"')):
        return [value.strip() for value in text.strip().removesuffix(mark).split(mark)]
    return ["".join(groups) for groups in _QUOTED.findall(text)]


def _parted_by_commas(lines: list[str]) -> Grid:
    """The grid of lines such as "227,150", cut at their commas. Refuses them unless that gives a square.

    The commas could group thousands, but one column is never a matrix.
    """
    rows = [line.strip().split(",") for line in lines]
    if any(len(row) != len(rows) or any(cell.startswith("0") for cell in row[1:]) for row in rows):
        raise InputError(
            "This reads as one column of numbers with thousands commas, not as a matrix. "
            "If the commas part the counts, put a space after each."
        )
    note = f"Commas were read as parting the counts, so {','.join(rows[0][:3])} is not one number."
    return replace(Grid.of(rows), notes=(note,))


def listed_names(text: str) -> list[Grid]:
    """The grid of a bare block with its names listed above it, as under "labels: cat, dog".

    The names come once for both axes or, as in Orfeo ToolBox, once for each.
    """
    if not re.search("[:=]", text):
        return []
    lists: dict[str, list[str]] = {}
    captions: list[str] = []
    block: list[Row] = []
    # A spreadsheet that the file has passed through may have quoted its cells, and padded or parted them its own way.
    lines = (re.sub("[,;\t]", ",", line.replace('"', "")).strip(", ") for line in text.split("\n"))
    for number, line in enumerate(lines, 1):
        if match := _COUNTS.fullmatch(line):
            block.append(Row(match["cells"].replace(",", " ").split(), number))
        elif (match := _NAMES.fullmatch(line)) and (axis := _axis(match["caption"])) and axis not in lists:
            lists[axis] = [name.strip(" '") for name in match["names"].split(",")]
            line = match["caption"]
        elif line and (block or (lists and not line.endswith(":"))):
            return []
        if not block:
            captions.append(line)
    if set(lists) not in ({"both"}, {"rows", "columns"}) or not block or min(map(len, lists.values())) < 2:
        return []
    down, across = (lists.get("both") or lists[axis] for axis in ("rows", "columns"))
    if len(block) == len(down) and all(len(row) == len(across) for row in block):
        rows = [Row(["", *across], 0), *(Row([name, *row], row.line) for name, row in zip(down, block, strict=True))]
        return [Grid(rows.copy, remarks=captions)]
    if "both" in lists:
        return []
    raise InputError(
        f"The names are for {counted(len(down), 'row')} and {counted(len(across), 'column')}, "
        "but the counts do not have that shape. Copy the whole matrix."
    )


def commented_names(text: str) -> Iterator[Grid]:
    """The grid of each square that has its names in a comment over it, as numpy.savetxt writes them.

    Words with only spaces between them are not taken for names, since they may be a title.
    """
    for match in islice(_COMMENTED.finditer(text), MOST_TABLES):
        separator = re.search("[,;\t]", match[1])
        names = [name.strip() for name in match[1].split(separator[0] if separator else None)]
        block = [re.split(r"[,; \t]+", line.strip()) for line in match[2].strip().split("\n")]
        square = {len(names), len(set(names) - {""}), *map(len, block)} == {len(block)}
        if square and (separator or all(map(is_number, names))):
            rows = [["", *names], *([name, *row] for name, row in zip(names, block, strict=True))]
            yield replace(Grid.of(rows, text.count("\n", 0, match.start()) + 1), text=text.split("\n"), suits="matrix")


def _axis(caption: str) -> str | None:
    """Which axis a list with this caption names: "rows", "columns", "both" or None."""
    words = words_of(caption)
    if words in _OF_BOTH_AXES:
        return "both"
    axes = [axis for axis in ("rows", "columns") if axis in words]
    return axes[0] if len(axes) == 1 else None
