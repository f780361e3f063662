"""A table becomes a matrix: margins off, rows paired with columns, axes set, and cells checked."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.limits import MAX_CLASSES, MAX_COUNT
from confusion_calculator.core.matrix import Matrix, check_size
from confusion_calculator.core.phrases import counted
from confusion_calculator.reading import axes, margins, shares
from confusion_calculator.reading.finding import name_key
from confusion_calculator.reading.long_form import LONG_FORM_NOTE, could_be_long_form
from confusion_calculator.reading.matching import Matching, match
from confusion_calculator.reading.notes import listed, several, shortened, was
from confusion_calculator.reading.numbers import DASHES, ELLIPSES, Decision, Style, decide_style, is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import ClassSizesQuestion, Reading
from confusion_calculator.reading.table import Table
from confusion_calculator.reading.words import is_metric, is_rate, is_total, map_accuracy

# Totals and rates that may come with the largest matrix.
_MOST_MARGINS = 12
_MOST_TABLES = 200
BLANKS_NOTE = "Blank cells and dashes were read as 0."


class MetricsError(InputError):
    """A table of precision, recall and the like, from which the counts cannot be recovered."""


def read_tables(
    tables: Iterable[Table], options: ReadOptions, signs: Sequence[axes.Sign], all_matter: bool
) -> Reading | None:
    """The one matrix among the tables. Unless all matter, those that are no matrix are passed over."""
    readings: dict[Matrix, Reading] = {}
    faults: list[tuple[int, InputError]] = []
    for number, table in enumerate(tables):
        if number == _MOST_TABLES:
            raise InputError("Found too many blocks of numbers to tell which is meant. Give only the matrix.")
        try:
            reading = read_table(table, options, signs)
            readings.setdefault(reading.matrix, reading)
        except InputError as fault:
            faults.append((table.height * table.width, fault))
    if len(readings) > 1:
        raise several(len(readings))
    if readings:
        (reading,) = readings.values()
        # The same matrix is often printed again as shares. Other faults may hide the matrix that was meant.
        largest = reading.matrix.size**2
        faults = [
            (size, fault)
            for size, fault in faults
            if not isinstance(fault, ClassSizesQuestion | MetricsError) and (all_matter or size > 2 * largest + 2)
        ]
        if not faults:
            return reading
    if faults:
        raise max(faults, key=lambda fault: (isinstance(fault[1], ClassSizesQuestion), fault[0]))[1]
    return None


def read_table(table: Table, options: ReadOptions, signs: Sequence[axes.Sign] = ()) -> Reading:
    _check_shape(table)
    table = replace(table, cells=[[*row, *[""] * (table.width - len(row))] for row in table.cells])
    decision = _style_of(table)
    trimmed = margins.trim(table, decision.style, options.keep_totals)
    inner, skipped = margins.without_blanks(trimmed.table, decision.style)
    matching = match(inner, options.exact_names)
    rows_role, assumed = axes.orientation(
        [*signs, *matching.signs, *axes.caption_signs(table.captions), *axes.rate_signs(table)]
    )
    swap = rows_role == "predicted"

    labels, values = _arrange(inner, matching, decision.style, swap)
    counts, number_notes = _counts(inner, values, labels, decision, options)
    notes = [assumed] if assumed else [axes.SWAPPED] if swap else []
    notes += [*table.notes, *trimmed.notes, *matching.notes, *_absences(matching, swap), *number_notes]
    if could_be_long_form(inner):
        notes.append(LONG_FORM_NOTE)
    if skipped:
        notes.append(f"{counted(skipped, 'case')} with a missing label {was(skipped)} left out.")
    return Reading(
        Matrix.of(counts, labels),
        tuple(notes),
        named=matching.named,
        axes_assumed=assumed is not None,
        dropped_unlabelled_totals=trimmed.dropped_unlabelled,
        merged_spellings=matching.merged_spellings,
        skipped=skipped,
    )


def _check_shape(table: Table) -> None:
    down, across = table.row_names or [], table.column_names or []
    if any(not ELLIPSES.isdisjoint(cells) for cells in (down, across, *table.cells)):
        raise shortened()
    if min(table.height, table.width) > MAX_CLASSES + _MOST_MARGINS:
        check_size(max(table.height, table.width) - any(map(is_total, down[-1:] + across[-1:])), None)
    if max(table.height, table.width) > MAX_CLASSES + _MOST_MARGINS:
        raise InputError(
            f"Found {counted(table.height, 'row')} and {counted(table.width, 'column')} of numbers, but a "
            f"confusion matrix is square, with at most {MAX_CLASSES} classes."
        )
    shared = set(map(name_key, down)) & set(map(name_key, across))
    rated = [[name for name in names if is_rate(name)] for names in (across, down)]
    for rates, names in zip(rated, (across, down), strict=True):
        if len(shared) < 2 and len(rates) >= 2 and len(names) - len(rates) < max(3, len(rates)):
            raise MetricsError(
                f"This is a table of metrics ({listed(rates, 3)}), not a confusion matrix, and the counts "
                "cannot be recovered from it. Give the matrix of counts, or the predictions."
            )
    for i, row in enumerate(table.cells):
        margin = i < len(down) and (is_total(down[i]) or is_metric(down[i]) or map_accuracy(down[i]))
        lacking = across[len(row) :]
        if len(row) < table.width and not margin and not (lacking and all(map(_is_margin, lacking))):
            raise InputError(
                f"Row {table.row_title(i)} has {counted(len(row), 'cell')}, but the table has "
                f"{counted(table.width, 'column')}. Fill in what is missing, with 0 for no cases."
            )


def _is_margin(name: str) -> bool:
    return not name or is_total(name) or is_rate(name)


def _style_of(table: Table) -> Decision:
    cells = margins.core_cells(table)
    decision = decide_style(cells)
    # 83.333 and 16.667 pass for thousands, until they are seen to add up to 100.
    as_decimals = Style(not decision.style.decimal_comma)
    values = [[as_decimals.value(cell) for cell in row] for row in table.cells]
    if any(is_number(cell) and as_decimals.count(cell) is None for cell in cells) and all(
        None not in row and abs(sum(filter(None, row), Decimal(-100))) < Decimal("0.01") for row in values
    ):
        return Decision(as_decimals)
    return decision


def _arrange(table: Table, matching: Matching, style: Style, swap: bool) -> tuple[tuple[str, ...], list[list[Decimal]]]:
    """The class names, and the cells' values on one order of classes with actual classes in rows."""
    labels, place = list(matching.rows), dict(matching.row_of)
    if matching.by_meaning and swap:
        for j, i in place.items():
            labels[i] = matching.columns[j]
    for j in matching.spare_columns():
        place[j] = len(labels)
        labels.append(matching.columns[j])
    check_size(len(labels), None)
    values = [[Decimal(0)] * len(labels) for _ in labels]
    for i, row in enumerate(table.cells):
        for j, cell in enumerate(row):
            value = style.value(cell)
            if value is None or not 0 <= value <= MAX_COUNT:
                raise style.fault(cell, table.place(i, j))
            values[i][place[j]] = value
    if swap:
        values = [list(column) for column in zip(*values, strict=True)]
    # Where only the columns list every class, theirs is the order that the author gave.
    if matching.spare_columns() and not matching.spare_rows():
        order = [place[j] for j in range(len(labels))]
        return tuple(labels[i] for i in order), [[values[i][j] for j in order] for i in order]
    return tuple(labels), values


def _counts(
    table: Table, values: shares.Values, labels: tuple[str, ...], decision: Decision, options: ReadOptions
) -> tuple[list[list[int]], list[str]]:
    style, cells = decision.style, [cell for row in table.cells for cell in row]
    whole = all(style.count(cell) is not None for cell in cells)
    # A perfect model's shares are all 1.0 and 0.0.
    ones = all(sum(row) == 1 for row in values) and any("." in cell or "," in cell for cell in cells)
    if (not whole or ones) and (base := shares.base_of(values, any(cell.endswith("%") for cell in cells))):
        counts, note = shares.rebuild(values, labels, base, options.class_sizes)
        return counts, [note]
    for i, row in enumerate(() if whole else table.cells):
        for j, cell in enumerate(row):
            style.require_count(cell, table.place(i, j))
    if decision.doubt:
        raise InputError(decision.doubt)
    notes = list(decision.notes)
    if any(not cell or cell in DASHES for cell in cells):
        notes.append(BLANKS_NOTE)
    if all(sum(row) == 100 for row in values):
        notes.append("Every actual class adds up to 100. The numbers were read as counts, not percentages.")
    return [list(map(int, row)) for row in values], notes


def _absences(matching: Matching, swap: bool) -> list[str]:
    only_rows = [matching.rows[i] for i in matching.spare_rows()]
    only_columns = [matching.columns[j] for j in matching.spare_columns()]
    only_actual, only_predicted = (only_columns, only_rows) if swap else (only_rows, only_columns)
    return [
        f"{listed(names)} {was(len(names))} missing from the {axis} axis, and got zeros there."
        for names, axis in ((only_actual, "predicted"), (only_predicted, "actual"))
        if names
    ]
