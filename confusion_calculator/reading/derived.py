"""Rows of figures that were worked out from the counts, and whose names alone do not show it.

Left in place, each would pass for a class that is missing from the other axis.
"""

import re

from confusion_calculator.reading.finding import name_key
from confusion_calculator.reading.numbers import Style
from confusion_calculator.reading.table import Table
from confusion_calculator.reading.words import is_total, map_accuracy

_PERCENT = re.compile(r"\D*%\)?")
_OUTCOMES = frozenset(("tp", "fp", "fn", "tn"))


def derived_rows(table: Table, style: Style) -> set[int]:
    names, headings = table.row_names or [], table.column_names or []
    keys = list(map(name_key, names))
    across = {name_key(name): j for j, name in enumerate(headings)}
    spare = [i for i, key in enumerate(keys) if key and key not in across and not is_total(names[i])]
    # Alone, PA may be a state and UA a country.
    opposite = {map_accuracy(name) for name in headings if name_key(name) not in keys} - {None}
    found = {i for i in spare if (role := map_accuracy(names[i])) and opposite - {role}}
    classes = [(i, across[key]) for i, key in enumerate(keys) if key and key in across and not is_total(names[i])]
    if len(classes) < 2 or not spare:
        return found
    counts = [[style.count(row[j]) or 0 for _, j in classes] for row in table.cells]
    rates = _percentages([counts[i] for i, _ in classes])
    end = _closing_total(names, counts)
    outcomes = any(keys[i] in _OUTCOMES - {"tn"} for i in spare)
    return found | {
        i
        for i in spare
        if i > end
        or _PERCENT.fullmatch(names[i])
        or (outcomes and keys[i] in _OUTCOMES)
        or any(all(abs(n - rate) <= 0.5 < n for n, rate in zip(counts[i], row, strict=True)) for row in rates)
    }


def _percentages(square: list[list[int]]) -> list[list[float]]:
    """Each class's hits as a percentage of its row, and of its column."""
    return [
        [100 * line[k] / (sum(line) or 1) for k, line in enumerate(lines)]
        for lines in (square, zip(*square, strict=True))
    ]


def _closing_total(names: list[str], counts: list[list[int]]) -> int:
    """The row that totals all those above it, after which no class can come."""
    for i, name in enumerate(names):
        if i > 1 and is_total(name) and counts[i] == list(map(sum, zip(*counts[:i], strict=True))):
            return i
    return len(names)
