"""The unit of each item or case of a table that is read as whole columns. Only names tell it there."""

from collections.abc import Sequence

from confusion_calculator.core.cases import Codes, examples_of
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.kinds import distinct, numbered
from confusion_calculator.reading.cases import unit_columns
from confusion_calculator.reading.cases.building import with_blanks_apart
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.units import INDEPENDENT, names_units
from confusion_calculator.reading.cases.whole_rows import WholeRows


def with_units(plan: Plan, rows: WholeRows, owner: Codes, tried: Sequence[int], noun: str) -> tuple[Plan, Codes | None]:
    """The plan with its column of units, and the unit of each owner of rows, which `noun` names.

    Unless the plan has that column, it is the one of those `tried` that is named as an id and has the fewest values.
    """
    if plan.unit is not None:
        unit, title = _units_by(rows, plan.unit, owner), quoted(plan.table.names[plan.unit])
        if unit is None:
            raise InputError(
                f"One {noun}'s rows have different values of {title}. Put each {noun} in one unit.", "unit"
            )
        if not unit.any():
            raise InputError(
                f"Every {noun} has the same {title}, and one unit cannot show how much units differ.", "unit"
            )
        return plan, unit
    words, found = unit_columns.open_columns(Plan(plan.table)), []
    for j in tried:
        unit = _units_by(rows, j, owner)
        if unit is not None and 1 < (number := distinct(unit)) < len(unit) and names_units(words.get(j, ""), number):
            found.append((number, j, unit))
    if not found:
        return plan, None
    number, column, unit = min(found, key=lambda each: each[0])
    together = f"{noun.capitalize()}s with the same {quoted(plan.table.names[column])} were taken to belong together"
    return plan.giving(unit=column).doubting(f"{together}, in {number:,} units.", INDEPENDENT), unit


def _units_by(rows: WholeRows, column: int, owner: Codes) -> Codes | None:
    """Each owner's unit by a column, or None if one lies in two."""
    codes = rows.ids_in(column)
    first = codes[examples_of(owner)]
    return numbered([with_blanks_apart(first)], len(first)) if (first[owner] == codes).all() else None
