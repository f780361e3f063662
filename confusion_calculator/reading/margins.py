"""Takes totals, rates and remarks off a table, and checks the totals against the counts."""

from dataclasses import dataclass

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.reading.derived import derived_rows
from confusion_calculator.reading.finding import name_key
from confusion_calculator.reading.long_form import could_be_long_form
from confusion_calculator.reading.names import is_numbering
from confusion_calculator.reading.notes import listed, was
from confusion_calculator.reading.numbers import Style, is_figure, is_number, is_withheld
from confusion_calculator.reading.table import Table
from confusion_calculator.reading.words import is_blank, is_case_control, is_metric, is_rate, is_total


@dataclass(frozen=True)
class Trimmed:
    table: Table
    notes: tuple[str, ...]
    dropped_unlabelled: bool


def core_cells(table: Table) -> list[str]:
    """The cells that are surely part of the matrix, from which to judge the number style."""
    rows, columns = _surest_rows(table), _surest_rows(table.flipped())
    return [table.cells[i][j] for i in rows for j in columns]


def _surest_rows(table: Table) -> list[int]:
    if table.row_names is None:
        return list(range(table.height))
    plain = [i for i, name in enumerate(table.row_names) if not is_rate(name)]
    across = set(map(name_key, table.column_names or ()))
    return [i for i in plain if name_key(table.row_names[i]) in across] or plain


def trim(table: Table, style: Style, keep_unlabelled: bool) -> Trimmed:
    counts = all(style.count(cell) is not None or not is_number(cell) for cell in core_cells(table))
    extra_rows = _extras(table, style, counts)
    extra_columns = _extras(table.flipped(), style, counts)
    extras = [
        names[i]
        for names, places in ((table.column_names, extra_columns), (table.row_names, extra_rows))
        for i in places
        if names and names[i]
    ]
    extras = list(dict.fromkeys(extras))
    notes = [f"{listed(extras)} {was(len(extras))} left out, as not counts of a class."] if extras else []
    table = _without(table, extra_rows, extra_columns)

    row, column = _labelled_total(table, style), _labelled_total(table.flipped(), style)
    if row is not None or column is not None:
        if counts:
            _check_totals(table, style, row, column)
        table = _without(table, [] if row is None else [row], [] if column is None else [column])
        notes.append("Totals were dropped.")
    if keep_unlabelled:
        return Trimmed(table, tuple(notes), False)

    last_row, last_column = _unlabelled_totals(table, style, row is None, column is None)
    if last_row or last_column:
        which = "row and column" if last_row and last_column else "row" if last_row else "column"
        notes.append(f"The last {which} held exactly the sums of the others, so they were dropped as totals.")
        table = _without(table, [table.height - 1] * last_row, [table.width - 1] * last_column)
    elif row is None and column is None and _nearly_totals(table, style):
        notes.append(
            "The last row and column are nearly the sums of the others, but were kept as a class. "
            "If they are totals, a count is mistyped."
        )
    return Trimmed(table, tuple(notes), last_row or last_column)


def without_blanks(table: Table, style: Style) -> tuple[Table, int]:
    """The table without its row and column for missing labels, and the cases that those held."""
    rows, columns = (
        [i for i, name in enumerate(names or ()) if is_blank(name)] for names in (table.row_names, table.column_names)
    )
    cases = sum(
        style.require_count(cell, table.place(i, j))
        for i, cells in enumerate(table.cells)
        for j, cell in enumerate(cells)
        if i in rows or j in columns
    )
    return _without(table, rows, columns), cases


def _without(table: Table, rows: list[int], columns: list[int]) -> Table:
    kept_rows = [i for i in range(table.height) if i not in rows]
    kept_columns = [j for j in range(table.width) if j not in columns]
    if not kept_rows or not kept_columns:
        raise InputError("There are no counts of classes here, only totals or rates. Give the counts.")
    return table.with_rows(kept_rows).with_columns(kept_columns)


def _extras(table: Table, style: Style, counts: bool) -> list[int]:
    """Rows of rates or remarks. A row whose name is also a column's is a class, unless it names a rate."""
    if table.row_names is None:
        return []
    across = set(map(name_key, table.column_names or ()))
    columns = _surest_rows(table.flipped())
    matched = any(name_key(name) in across for name in table.row_names if name)
    derived = derived_rows(table, style) if counts else set()
    groups = is_case_control([name for name in table.row_names if name_key(name) not in across])
    extras = []
    for i, name in enumerate(table.row_names):
        cells = [cell for j in columns if (cell := table.cells[i][j])]
        cells = ["0" if is_withheld(cell) else cell for cell in cells]
        strays = sum(not is_figure(c) or (counts and is_number(c) and style.count(c) is None) for c in cells)
        if name and name_key(name) in across:
            extra = is_rate(name) and counts and any(style.count(cell) is None for cell in table.cells[i])
            extra = extra or (is_metric(name) and _sums_the_errors(table, style, i))
        elif (is_rate(name) if groups else is_metric(name)) or i in derived:
            extra = True
        else:
            # One odd cell among counts is a fault to report, not a reason to drop a class.
            doubtful = matched or not name or i >= table.width
            extra = doubtful and not is_total(name) and (2 * strays > len(cells) or not (cells or name))
        if extra:
            extras.append(i)
    return extras


def _sums_the_errors(table: Table, style: Style, row: int) -> bool:
    """Whether the last row of a square holds each column's sum without its cell on the diagonal."""
    if not 2 <= row == table.height - 1 == table.width - 1:
        return False
    counts = [[style.count(cell) or 0 for cell in cells] for cells in table.cells]
    sums = [sum(counts[i][j] for i in range(row) if i != j) for j in range(row)]
    return any(sums) and counts[row] == [*sums, sum(sums)]


def _agreement(table: Table, style: Style, total: int) -> list[bool]:
    """For each column, whether this row holds the sum of the other rows."""
    agrees = []
    for j in range(table.width):
        values = [style.value(row[j]) for row in table.cells]
        parts = sum(value or 0 for i, value in enumerate(values) if i != total)
        agrees.append(None not in values and values[total] == parts)
    return agrees


def _labelled_total(table: Table, style: Style) -> int | None:
    names = table.row_names or []
    for i in (len(names) - 1, 0) if len(names) > 1 else ():
        if not is_total(names[i]):
            continue
        agrees = _agreement(table, style, i)
        on_both_axes = name_key(names[i]) in map(name_key, table.column_names or ())
        # ALL is also a leukaemia, and a class can be called Total. The sums tell them from totals.
        could_be_class = on_both_axes and (i == 0 or len(names) == 2 or name_key(names[i]) == "all")
        shares = any(style.count(cell) is None for cell in table.cells[i])
        if not could_be_class or 2 * sum(agrees) > len(agrees) or (shares and i > 1):
            return i
    # Totals may also come before a last class, such as "Unclassified".
    inner = (i for i in range(2, len(names) - 1) if is_total(names[i]) and any(map(style.value, table.cells[i])))
    return next((i for i in inner if all(_agreement(table, style, i))), None)


def _check_totals(table: Table, style: Style, row: int | None, column: int | None) -> None:
    for i, cells in enumerate(table.cells):
        for j, cell in enumerate(cells):
            if i != row and j != column:
                style.require_count(cell, table.place(i, j))
    for side, total, skip, noun in ((table, column, row, "Row"), (table.flipped(), row, column, "Column")):
        # A workbook that was never recalculated has 0 for every formula.
        if total is None or not any(style.count(cells[total]) for cells in side.cells):
            continue
        for i, cells in enumerate(side.cells):
            stated = style.count(cells[total]) if cells[total] else None
            parts = [cell for j, cell in enumerate(cells) if j != total]
            if stated is None or any("e" in cell.lower() for cell in cells) or (i == skip and not all(parts)):
                continue
            if stated != (found := sum(style.count(cell) or 0 for cell in parts)):
                raise InputError(
                    f"{noun} {side.row_title(i)} adds up to {found:,}, but its total says "
                    f"{quoted(cells[total])}. A count may be mistyped or missing: "
                    "correct it, or leave the totals out."
                )


def _unlabelled_totals(table: Table, style: Style, row: bool, column: bool) -> tuple[bool, bool]:
    """Whether the last row, and the last column, are totals that no known word marks."""
    if not any(style.value(cell) for cells in table.cells for cell in cells):
        return False, False
    flipped = table.flipped()
    row, column = row and _sums_the_rest(table, style), column and _sums_the_rest(flipped, style)
    if row and column:
        return True, True
    if row and not (table.row_names or table.column_names) and table.height == 3 and list(table.cells[0]) == ["0", "1"]:
        raise InputError(
            "The first row may be the class names 0 and 1, or the last row may be totals. "
            "Leave out the one that does not hold counts."
        )
    return row and _is_spare(table, style), column and _is_spare(flipped, style)


def _sums_the_rest(table: Table, style: Style) -> bool:
    names = table.row_names
    # A name that carries on a numbering is a class, whatever its counts add up to.
    if table.height < 3 or (names and (is_number(names[-1]) or is_numbering(names))):
        return False
    *agrees, corner = _agreement(table, style, table.height - 1)
    return all(agrees) and (corner or not table.cells[-1][-1])


def _is_spare(table: Table, style: Style) -> bool:
    """Whether the last row is known not to be a class, so that it can be a total with no column of totals."""
    if table.row_names and table.column_names:
        return name_key(table.row_names[-1]) not in set(map(name_key, table.column_names))
    if could_be_long_form(table):
        return False
    # A few rows of 0 and 1 are labels more likely than counts, and add up by chance.
    return table.height == table.width + 1 and any((style.value(cell) or 0) > 1 for cell in table.cells[-1])


def _nearly_totals(table: Table, style: Style) -> bool:
    if table.height != table.width or table.height < 3:
        return False
    last = table.height - 1
    agrees = _agreement(table, style, last) + _agreement(table.flipped(), style, last)
    return 0 < agrees.count(False) <= 2 and all(style.value(cell) for cell in table.cells[last])
