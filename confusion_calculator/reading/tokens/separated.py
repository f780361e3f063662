"""Text with a tab, semicolon or comma between its cells."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice

from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.captions import sides_of
from confusion_calculator.reading.grid import Grid
from confusion_calculator.reading.names import class_key
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.words import axis_named, is_margin
from confusion_calculator.tables.rows import Blank, Row, Spanning
from confusion_calculator.tables.separated import DoubledQuotes, Separated, split_rows
from confusion_calculator.tables.text import Text

_FEWEST_TABBED, _MOST_TABBED = 4, 5000
_MOST_SEARCHED = 200
# A number with commas between its thousands.
_GROUPED = r"[1-9]\d{0,2}(?:,\d{3})+"
# A mark that cuts this many lines may be the separator, however many others there are.
_ENOUGH_LINES = 3


def grids(text: Text, options: ReadOptions) -> list[Grid]:
    """A grid for each separator that may part the text's cells, the likeliest first."""
    lines = DoubledQuotes(text).first_lines
    lines_with_digits = sum(bool(re.search(r"\d", line)) for line in lines)
    marks = separators(lines, "\t;,|" if text.short is None else "\t;,")
    tabbed = _evenly_tabbed(DoubledQuotes(text)) if "\t" in marks else []
    kept = []
    for separator, lines_cut in marks.items():
        quotes = options.quotes
        if quotes is None:
            quotes = separator != "\t" or not _quotes_are_stray(tabbed)
        grid = _grid(text, separator, quotes)
        # A mark that parts only a line or two, such as a comma in a prompt, is not what parts the cells.
        grid.doubtful = separator != "\t" and 2 * lines_cut < min(lines_with_digits, 2 * _ENOUGH_LINES)
        # Nor is one that cuts unevenly what tabs cut evenly.
        if lines_cut >= min(len(tabbed), marks.get("\t", 0)) or not any(separator in line for line in tabbed):
            kept.append(grid)
    return kept


def is_range(text: Text) -> bool:
    """Whether tabs cut every line alike into cells with numbers, as in a copied range. The first may be trimmed."""
    rows = list(filter(any, split_rows(text.lines(), "\t"))) if "\t" in (text.short or "") else []
    widths = [len(row) for row in rows]
    return len(set(widths[1:])) == 1 and min(widths) > 1 and sum(any(map(is_number, row[1:])) for row in rows) > 1


def one_column(text: Text) -> Grid:
    """The grid of a text in which no separator was found, with one cell on each line."""
    return _grid(text, "\t", quotes=True)


def _evenly_tabbed(text: Text) -> list[str]:
    """The first lines, less any title and footer, if each has as many tabs as the others."""
    lines = [line for line in islice(text.lines(), _MOST_TABBED) if not line.isspace()]
    tabbed = [i for i, line in enumerate(lines) if "\t" in line.lstrip("\t")]
    lines = lines[tabbed[0] : tabbed[-1] + 1] if len(tabbed) >= _FEWEST_TABBED else []
    return lines if len({line.count("\t") for line in lines}) == 1 else []


def _quotes_are_stray(tabbed: list[str]) -> bool:
    """Whether quotation marks would spoil even rows. Many programs write tabs between texts, and quote nothing."""
    if not any('"' in line for line in tabbed) or '"' in tabbed[0]:
        return False
    width = tabbed[0].count("\t") + 1
    return any(len(row) != width or (type(row) is Spanning and not row.closed) for row in split_rows(tabbed, "\t"))


def separators(lines: Sequence[str], marks: str = "\t;,") -> dict[str, int]:
    """The marks that cut the lines, the likeliest first, each with how many lines it cuts alike."""
    lines_cut = {}
    for mark in marks:
        if any(mark in line for line in lines) and not (mark == "," and _commas_are_in_numbers(lines)):
            widths = Counter(len(row) for row in split_rows(lines, mark) if len(row) > 1)
            # Tabs are rarely in text by chance, while commas are also in names and numbers.
            lines_cut[mark] = widths.total() if mark == "\t" else max(widths.values(), default=0)
    return {mark: rows for mark, rows in sorted(lines_cut.items(), key=lambda entry: -entry[1]) if rows}


def _commas_are_in_numbers(lines: Sequence[str]) -> bool:
    """Whether spaces part the numbers, as in "1,204 96", or each line is one number."""
    spaced = [
        sum(map(is_number, words)) > 1
        and all(re.fullmatch(rf"{_GROUPED}(?:\.\d+)?|0,\d+|\d+,\d+%", word) for word in words if "," in word)
        for words in (line.strip().split(" ", 200) for line in lines if "," in line)
    ]
    return 2 * sum(spaced) >= len(spaced) or is_column_with_commas(lines)


def is_column_with_commas(lines: Sequence[str]) -> bool:
    """Whether the lines are one column of numbers with thousands commas, perhaps under a title."""
    filled = (line.strip() for line in lines if re.search(r"[\d,]", line))
    return all(re.fullmatch(rf"\d*|{_GROUPED}", line) for line in filled) and any("," in line for line in lines)


def _grid(text: Text, separator: str, quotes: bool) -> Grid:
    """The grid of a text that is cut at one separator. `quotes` says whether quotation marks enclose cells."""
    source = Separated(DoubledQuotes(text) if quotes else text, separator, quotes)
    return Grid(partial(_rows, source), source.table)


def _rows(source: Separated) -> Iterator[Row]:
    """The rows of separated text, with the header aligned. Of the blank rows, only those with two cells are kept."""
    split = source.split(source.text.lines())
    rows = (row if any(row) else Blank(row, row.line) for row in split if any(row) or len(row) == 2)
    first = list(islice(rows, 200))
    _align_header([row for row in first if len(row) > 1 and any(row)])
    return chain(first, rows)


def _align_header(rows: list[Row]) -> None:
    """Put a blank corner before a header that is one cell short of its rows.

    R writes no cell above the row names, and trimming a paste takes away the tab that stood there.
    """
    for header, below in ((rows[i], rows[i + 1 :]) for i in range(min(3, len(rows) - 1))):
        # The last line may have been trimmed too.
        below = below[:-1] if len(below) > 2 and len(below[-1]) <= len(header) else below
        if all(len(row) == len(header) + 1 for row in below) and any(row[-1] for row in below):
            names = [row[0] for row in below]
            down, across = sides_of(names, header)
            square = len(below) == len(header) and all(all(map(is_number, row[1:])) for row in below)
            reworded = square and all(map(is_margin, down.keys & across.keys)) and not any(map(is_number, names))
            starts_with_a_class = class_key(across.classes[0]) in map(class_key, down.classes)
            if starts_with_a_class or ((reworded or _are_row_names(header, below)) and not is_number(header[0])):
                header.insert(0, "")
                return


def _are_row_names(header: Row, rows: list[Row]) -> bool:
    """Whether the rows' first cells name them, and are not what the header's first name stands over."""
    names = [row[0] for row in rows]
    if len(set(names)) < max(len(names), 3):
        return False
    if names == [str(i + 1) for i in range(len(names))]:
        return True
    # A subset keeps the names that its rows had. The header fits where the labels fall under their columns' names.
    labels = [j for j, name in enumerate(header[:_MOST_SEARCHED]) if axis_named(name)][:2]
    as_written, moved = (
        len(labels) == 2
        and not {row[labels[0] + shift] for row in rows}.isdisjoint(row[labels[1] + shift] for row in rows)
        for shift in (0, 1)
    )
    if as_written != moved:
        return moved
    return all(map(is_number, names)) and lexicon.IDENTIFIERS.isdisjoint(words_of(header[0]))
