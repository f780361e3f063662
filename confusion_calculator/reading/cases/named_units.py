"""Finds the unit of each item or case in a table of ratings or of sets, where only a column's name can tell it."""

from collections.abc import Sequence

from confusion_calculator.core.cases import Codes, examples_of
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.kinds import distinct, numbered
from confusion_calculator.reading.cases import unit_columns
from confusion_calculator.reading.cases.building import with_blanks_apart
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.units import INDEPENDENT, names_units
from confusion_calculator.reading.cases.whole_rows import WholeRows


def with_units(
    plan: Plan, rows: WholeRows, item_of_row: Codes, tried: Sequence[int], noun: str
) -> tuple[Plan, Codes | None]:
    """The plan with its column of units, and the unit of each item or case.

    `item_of_row` gives each row's item or case, and `noun` says which of the two it is. Unless the plan has the column,
    it is the one of those `tried` that is named as an id and has the fewest values.
    """
    if plan.unit is not None:
        unit, title = _units_by(rows, plan.unit, item_of_row), quoted(plan.table.names[plan.unit])
        if unit is None:
            raise InputError(
                f"One {noun}'s rows have different values of {title}. Put each {noun} in one unit.", "unit"
            )
        if not unit.any():
            raise InputError(
                f"Every {noun} has the same {title}, and one unit cannot show how much units differ.", "unit"
            )
        return plan, unit
    words, candidates = unit_columns.open_columns(Plan(plan.table)), []
    for j in tried:
        unit = _units_by(rows, j, item_of_row)
        if unit is None:
            continue
        number = distinct(unit)
        if 1 < number < len(unit) and names_units(words.get(j, ""), number):
            candidates.append((number, j, unit))
    if not candidates:
        return plan, None
    number, column, unit = min(candidates, key=lambda candidate: candidate[0])
    together = f"{noun.capitalize()}s with the same {quoted(plan.table.names[column])} were taken to belong together"
    return plan.giving(unit=column).doubting(f"{together}, in {number:,} units.", INDEPENDENT), unit


def _units_by(rows: WholeRows, column: int, item_of_row: Codes) -> Codes | None:
    """Each item's unit by a column, or None if an item lies in two units."""
    codes = rows.ids_in(column)
    first = codes[examples_of(item_of_row)]
    return numbered([with_blanks_apart(first)], len(first)) if (first[item_of_row] == codes).all() else None
