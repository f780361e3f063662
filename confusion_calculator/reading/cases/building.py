"""Builds the parts of Cases from arrays. Both files and Python's own columns come through here."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.core.cases import NO_ANSWER, Cases, Codes, Design, Grouping, Model
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_GROUPS_SHOWN, MAX_SCORE
from confusion_calculator.core.names import natural_order
from confusion_calculator.core.scores import Floats
from confusion_calculator.core.units import check_design
from confusion_calculator.reading.names import shortened_apart

BLANK = "(blank)"
# Up to so many cases may each be in a group of their own by chance.
_FEW_CASES = 10


class Given(NamedTuple):
    """A column of the design, with a weight or a code for each row. NaN and -1 are missing."""

    name: str
    values: NDArray[Any]
    # For a message: a row's value as it was written, and where that row is, as in "on line 7".
    at: Callable[[int], tuple[str, str]]

    def rows(self, places: NDArray[np.intp]) -> "Given":
        """The column at some of its rows."""
        return Given(self.name, self.values[places], lambda row: self.at(int(places[row])))


def check_groups(name: str, groups: int, cases: int) -> None:
    """Refuse a column with so many groups for its cases that it must hold ids or measurements."""
    if 2 * groups > cases and (groups > MAX_GROUPS_SHOWN or groups == cases > _FEW_CASES):
        raise InputError(
            f"{quoted(name)} has a different value for most rows, so it looks like ids or measurements and not "
            "groups. Choose another column, or put its values in bands first.",
            "by",
        )


def grouping_of(column: str, names: Sequence[str], codes: Codes, cases: int) -> Grouping:
    """The groups in natural order, with blanks last.

    `codes` are places among `names`, which may repeat, be empty, or have no row.
    """
    used = {names[code] for code in np.flatnonzero(np.bincount(codes)).tolist()}
    check_groups(column, len(used), cases)
    order = sorted({name or BLANK for name in used}, key=natural_order)
    # A band, such as "0.2 to 0.4", goes by its lower end.
    order.sort(key=lambda name: (name == BLANK, natural_order(name.partition(" to ")[0])))
    places = {name: place for place, name in enumerate(order)}
    return Grouping(
        column, shortened_apart(order), np.array([places.get(n or BLANK, 0) for n in names], np.int32)[codes]
    )


def scored_model(name: str, scores: Floats) -> Model:
    """A model with these scores. NaN is no score, and an infinite one is clipped to the largest allowed."""
    if max(np.fmax.reduce(scores, initial=0), -np.fmin.reduce(scores, initial=0)) > MAX_SCORE:
        scores = scores.clip(-MAX_SCORE, MAX_SCORE)
    # The predicted code is NO_ANSWER where there is no score, and 0 elsewhere.
    return Model(name, np.isnan(scores) * np.int8(NO_ANSWER), scores)


def with_blanks_apart(units: Codes) -> Codes:
    """The rows' units, with a new one for each row that has none."""
    blank = units < 0
    return np.where(blank, units.max() + np.cumsum(blank), units)


def with_design(cases: Cases, columns: Mapping[str, Given]) -> Cases:
    """The cases with their sampling design, once it is checked.

    `columns` has the keys "unit", "weight" and "stratum", or some of them. A row without a unit is a unit of its own.
    """
    if not columns:
        return cases
    unit, weight, stratum = (columns.get(role) for role in ("unit", "weight", "stratum"))
    if weight:
        _check_weights(weight)
    if unit and (blank := unit.values < 0).any():
        if blank.all():
            raise InputError(f"No case has a value in {quoted(unit.name)}. Choose another column of units.", "unit")
        unit = unit._replace(values=with_blanks_apart(unit.values))
    if unit and unit.values.min() == unit.values.max():
        raise InputError(
            f"Every case has {quoted(unit.at(0)[0])} in {quoted(unit.name)}, and one unit cannot show how much units "
            "differ. Give cases from several, or leave the unit out.",
            "unit",
        )
    if stratum:
        _check_strata(stratum, unit, cases)
    names = {role: column.name for role, column in columns.items()}
    design = Design(names, unit and unit.values, weight and weight.values, stratum and stratum.values)
    return check_design(replace(cases, design=design))


def _check_weights(weight: Given) -> None:
    if (bad := ~((weight.values >= 0) & (weight.values <= MAX_SCORE))).any():
        first, number = int(bad.argmax()), int(bad.sum())
        text, place = weight.at(first)
        if not text:
            fault = "is missing"
        elif weight.values[first] < 0:
            fault = f"is negative: {quoted(text)}"
        else:
            fault = f"is not a finite number: {quoted(text)}"
        raise InputError(
            f"The weight in {quoted(weight.name)} {place} {fault}. "
            + (f"In all, {number:,} weights cannot be used. " if number > 1 else "")
            + "Give every case a weight of 0 or more.",
            "weight",
        )


def _check_strata(stratum: Given, unit: Given | None, cases: Cases) -> None:
    """Refuse a missing stratum, a unit that lies in two strata, and a stratum of one unit or case."""
    codes, title = stratum.values, quoted(stratum.name)
    if codes.min() < 0:
        place = stratum.at(int(codes.argmin()))[1]
        raise InputError(f"The stratum in {title} {place} is missing. Give every case its stratum.", "stratum")
    if unit:
        stratum_of_unit = np.full(unit.values.max() + 1, -1, dtype=np.int32)
        stratum_of_unit[unit.values] = codes
        if (astray := stratum_of_unit[unit.values] != codes).any():
            row = int(astray.argmax())
            other_row = int(((unit.values == unit.values[row]) & ~astray).argmax())
            here, there = (f"{quoted(text)} {place}" for text, place in map(stratum.at, (row, other_row)))
            raise InputError(
                f"The unit {quoted(unit.at(row)[0])} of {quoted(unit.name)} lies in two strata of {title}: {here}, "
                f"and {there}. Put each unit in one stratum. If these are two units, give each its own id.",
                "stratum",
            )
    drawn = np.bincount(stratum_of_unit[stratum_of_unit >= 0]) if unit else np.bincount(codes, cases.count)
    if (drawn == 1).any():
        name = stratum.at(int((drawn[codes] == 1).argmax()))[0]
        raise InputError(
            f"The stratum {quoted(name)} of {title} has only one {'unit' if unit else 'case'}, which cannot show how "
            "much they vary there. Merge it with a similar stratum.",
            "stratum",
        )
