"""A table with a row for each case, whatever it is stored in, and how its header is found."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.reading.long_form import FILLED_NOTE, filled_down
from confusion_calculator.reading.names import class_name, folded
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.table import BrokenRow, Grid, cell_at
from confusion_calculator.reading.words import cue_of, is_total

SAMPLE_ROWS = 500
MAX_COLUMNS = 16_384
# Counting stops at this many combinations of values, which only ids, scores or free text reach.
MAX_COMBINATIONS = 300_000
_HEADER_SEARCH = 60
# Stands for a value that is itself a list or an object.
NESTED = "[…]"

# How many rows have each combination of values in the chosen columns.
Tally = Counter[tuple[str, ...]]


class TooVariedError(Exception):
    """Counting stopped early. The tally holds the rows up to there."""

    def __init__(self, tally: Tally) -> None:
        self.tally = tally


@dataclass(frozen=True)
class CaseTable:
    names: tuple[str, ...]
    sample: Grid
    count: Callable[[Sequence[int]], Tally]
    has_header: bool = True
    notes: tuple[str, ...] = ()

    def values(self, column: int) -> list[str]:
        """The sample's filled cells in one column."""
        return [cell for row in self.sample if (cell := cell_at(row, column))]

    def classes(self, column: int) -> set[str]:
        return {folded(class_name(value)) for value in set(self.values(column))}


def column_names(header: Sequence[str], width: int) -> tuple[str, ...]:
    """A distinct name for each column, so that any of them can be chosen."""
    if width > MAX_COLUMNS:
        raise InputError(f"The table has {width:,} columns, and the limit is {MAX_COLUMNS:,}. Drop some first.")
    names: dict[str, None] = {}
    for j in range(width):
        name = class_name(cell_at(header, j))[:200] or f"Column {j + 1}"
        while name in names:
            name = f"{name} (column {j + 1})"
        names[name] = None
    return tuple(names)


def named_header(rows: Grid, chosen: Iterable[str | None] = ()) -> int | None:
    """The row that names an actual and a predicted column, or the columns that the user chose."""
    wanted = {folded(name) for name in chosen if name}
    found = None
    for i, row in enumerate(rows[:_HEADER_SEARCH]):
        cells = [cell for cell in row[:MAX_COLUMNS] if cell and len(cell) <= 200]
        # A row of group names may stand over the header, which then has more names.
        if found is not None and len(cells) <= sum(map(bool, rows[found])):
            break
        # So has a numbered case under a header with a blank corner, and its labels may be "human" and "model".
        if found is not None and cell_at(row, 0).isdecimal():
            break
        if len(cells) < 2 or not _has_rows_below(rows, i):
            continue
        classes = _row_names(rows, i)
        roles = {cue.role for cell in cells if cell not in classes and not _is_prose(cell) and (cue := cue_of(cell))}
        if (wanted <= {folded(class_name(cell)) for cell in cells}) if wanted else len(roles) == 2:
            found = i
        elif found is not None or (i > 3 and _repeats(rows, i)):
            break
    return found


def _row_names(rows: Grid, top: int) -> set[str]:
    """The names down the side of a matrix, in which "target" or "model" is a class and not a column's role."""
    names: set[str] = set()
    for j in (0, 1):
        column = [cell for row in rows[top + 1 : top + 120] if (cell := cell_at(row, j))]
        if len(set(column)) == len(column) and len(set(column).intersection(rows[top][j:200])) > 1:
            names.update(column)
    return names


def _is_prose(cell: str) -> bool:
    """Whether a cell is a piece of a sentence or of code, cut out by a comma that was no separator."""
    return len(cell.split()) > 5 or cell.count("(") != cell.count(")") or bool(re.search("=|: ", cell))


def _has_rows_below(rows: Grid, at: int) -> bool:
    below = [row for row in rows[at + 1 : at + 12] if any(row)]
    return 2 * sum(len(row) > 1 for row in below) >= len(below)


def _repeats(rows: Grid, at: int) -> bool:
    """Whether a row is data, since a value of it comes again in the same column."""
    below = rows[at + 1 : at + _HEADER_SEARCH]
    return any(cell and cell_at(row, j) == cell for j, cell in enumerate(rows[at][:50]) for row in below)


def plain_header(rows: Grid) -> tuple[int, bool]:
    """Where a table without telling names starts, and whether its first row is a header."""
    head = rows[:_HEADER_SEARCH]
    filled = [len(row) - row.count("") for row in head]
    usual = Counter(size for size in filled if size > 1).most_common(1)
    least = max(2, usual[0][0] - 1) if usual else 1
    top = next((i for i, size in enumerate(filled) if size >= least), 0)
    first, below = rows[top][:50] if rows else [], rows[top + 1 : top + SAMPLE_ROWS]
    words = {j: cell for j, cell in enumerate(first) if cell and not is_number(cell)}
    if below and any(all(is_number(cell_at(row, j)) for row in below if any(row)) for j in words):
        return top, True
    return top, bool(words) and set(words.values()).isdisjoint(cell for row in below for cell in row[:50])


def _ragged(row: Sequence[str]) -> InputError:
    return InputError(
        f"The row that starts with {quoted(', '.join(row[:4]))} has more cells than the header, so "
        "its labels may have shifted. Put quotation marks around values that hold the separator, "
        "or name every column."
    )


def count_rows(rows: Iterable[Sequence[str]], columns: Sequence[int], width: int, tally: Tally) -> Tally:
    for row in rows:
        if isinstance(row, BrokenRow):
            raise row.fault()
        if len(row) > width and any(row[width:]):
            raise _ragged(row)
        if any(row):
            tally[tuple([row[j] if j < len(row) else "" for j in columns])] += 1
            if len(tally) > MAX_COMBINATIONS:
                raise TooVariedError(tally)
    return tally


def from_grid(rows: Grid, top: int, has_header: bool = True) -> CaseTable:
    header, body = rows[top] if rows else [], list(islice(rows, top + has_header, None))
    while body and (not any(body[-1]) or _is_footer(body[-1], len(header))):
        body.pop()
    filled = filled_down(body) if len(header) == 3 else None
    body = filled or body
    sample = list(islice(filter(any, body), SAMPLE_ROWS))
    width = _used_width(header, sample)
    return CaseTable(
        column_names(header if has_header else (), width),
        sample,
        lambda columns: count_rows(body, columns, max(width, len(header)), Counter()),
        has_header,
        (FILLED_NOTE,) if filled else (),
    )


def _used_width(header: Sequence[str], sample: Grid) -> int:
    """The header's width, less the empty columns that spreadsheets leave at the end."""
    width = len(header)
    while 0 < width <= MAX_COLUMNS and not any(cell_at(row, width - 1) for row in (header, *sample)):
        width -= 1
    return width


def _is_footer(row: Sequence[str], width: int) -> bool:
    words = [cell for cell in row if cell and not is_number(cell)]
    return len(words) == 1 and is_total(words[0]) and len(row) - row.count("") < width - 1
