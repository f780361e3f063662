"""Long form, with a row and a count for each pair of labels, where it is easily taken for something else."""

from collections.abc import Sequence

from confusion_calculator.core.limits import MAX_CLASSES
from confusion_calculator.reading.numbers import Style
from confusion_calculator.reading.table import Grid, Table, cell_at
from confusion_calculator.reading.words import is_total

LONG_FORM_NOTE = (
    "This was read as a matrix of three classes, but each row could also be two labels and their count. "
    "If so, head the columns “actual”, “predicted” and “count”."
)
FILLED_NOTE = "A blank in the first column was read as the label above it."
_CODES = frozenset(range(4))


def could_be_long_form(table: Table) -> bool:
    """Whether a bare block has two columns of class codes with no pair twice, before or after one of counts."""
    if table.row_names or table.column_names or table.width != 3:
        return False
    first, middle, last = ([Style().count(cell) for cell in column] for column in table.flipped().cells)
    for one, another, counts in ((first, middle, last), (middle, last, first)):
        codes = {*one, *another}
        distinct = len(set(zip(one, another, strict=True))) == table.height
        if codes <= _CODES and (len(codes) == 2 or set(one) == set(another)) and distinct and all(counts):
            return True
    return False


def lists_coded_pairs(rows: Grid) -> bool:
    """Whether more rows than a square has hold most pairs of a few class codes, once each and with a count."""
    if len(rows) < 4 or not all(len(row) == 3 and all(cell.lstrip("-").isdecimal() for cell in row) for row in rows):
        return False
    for pairs in ({(row[0], row[1]) for row in rows}, {(row[1], row[2]) for row in rows}):
        if len(pairs) == len(rows) > len({code for pair in pairs for code in pair}) ** 2 / 2:
            return True
    return False


def lists_every_pair(rows: Grid) -> bool:
    """Whether the first two columns hold every pair of the codes, and the third more than codes."""
    if not lists_coded_pairs(rows):
        return False
    codes = {code for row in rows for code in row[:2]}
    return len({tuple(row[:2]) for row in rows}) == len(rows) == len(codes) ** 2 and any(
        row[2] not in codes for row in rows
    )


def filled_down(rows: Grid) -> list[Sequence[str]] | None:
    """The rows of a pivot table that writes each outer label once, with that label in each and no subtotals."""
    if len(rows) > (MAX_CLASSES + 2) ** 2:
        return None
    filled: list[Sequence[str]] = []
    labels: dict[str, set[str]] = {}
    blanks: set[str] = set()
    label, surely = "", False
    for row in filter(any, rows):
        outer, inner, count = (cell_at(row, j) for j in range(3))
        if Style().count(count) is None and Style(decimal_comma=True).count(count) is None:
            return None
        if not inner and (is_total(outer) or is_total(outer.replace(label, "", 1))):
            continue
        # A query lists its missing labels together at one end, and no pair twice.
        surely = surely or (bool(blanks) if outer else inner in blanks)
        if not outer:
            blanks.add(inner)
        elif outer in labels:
            return None
        label = outer or label
        if not (label and inner and count) or inner in labels.setdefault(label, set()):
            return None
        labels[label].add(inner)
        filled.append([label, *row[1:]])
    return filled if surely else None
