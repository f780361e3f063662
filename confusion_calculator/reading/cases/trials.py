"""Tries a guess about a column against the table's first rows, since a name can mislead."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import TypeVar

import numpy as np

from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.names import is_missing, unwrapped
from confusion_calculator.reading.numbers import Notation, is_fraction
from confusion_calculator.reading.words import remembered

_Value = TypeVar("_Value")
# At most this many columns are tried for one role.
MOST_TRIED = 60
# Fewer rows than this are too few for a test against chance.
_HANDFUL = 15
# About this many distinct values are enough to tell scores from labels.
_ENOUGH_VALUES = 300
# A column with more values than this for each class holds no labels, and is not worth a closer look.
MOST_SPELLINGS = 20
# An AUC this far from 0.5 counts however few the cases, or a short file's scores could never be found.
_CLEAR_AUC_GAP = 0.2


def holds_scores(values: Iterable[str]) -> bool:
    """Whether most of the distinct values are fractions, as a few hundred of them show."""
    distinct = list(dict.fromkeys(values))
    some = distinct[:: len(distinct) // _ENOUGH_VALUES + 1]
    return 2 * sum(map(is_fraction, some)) > len(some)


def holds_labels(table: CaseTable, column: int) -> bool:
    """Whether a column may hold labels: neither its name nor its values are those of scores or other details."""
    return lexicon.NOT_LABELS.isdisjoint(words_of(table.names[column])) and not holds_scores(table.values(column))


def is_named_for_numbering(name: str) -> bool:
    """Whether a name's words, with spaces between, are those of an id, a version or a model's name."""
    return bool(lexicon.MODEL.fullmatch(name)) or not lexicon.IDENTIFIERS.isdisjoint(name.split())


def _pairs(table: CaseTable, actual: int, column: int) -> Counter[tuple[str, str]]:
    """How many of the first rows have each pair of values in two columns, leaving out gaps."""
    pairs: Counter[tuple[str, str]] = Counter()
    for (label, value), rows in Counter((row.at(actual), row.at(column)) for row in table.sample).items():
        if not (is_missing(label) or is_missing(value)):
            pairs[unwrapped(label), unwrapped(value)] += rows
    return pairs


def fits(table: CaseTable, actual: int, column: int) -> bool:
    """Whether a column mostly holds the actual one's values."""
    pairs, classes = _pairs(table, actual, column), set(map(unwrapped, set(table.values(actual))))
    return 2 * sum(rows for (_, value), rows in pairs.items() if value in classes) > pairs.total()


@remembered
def meaning(label: str) -> str:
    """A key that is equal for the ways to write one label. "yes", "True" and "1" all give "1"."""
    key = unwrapped(label)
    return next((lexicon.CODINGS[0][coding.index(key)] for coding in lexicon.CODINGS if key in coding), key)


def mostly_right(table: CaseTable, actual: int, column: int) -> bool:
    """Whether a column agrees with the actual one in most of the first rows."""
    pairs = _pairs(table, actual, column)
    return 2 * sum(rows for (a, b), rows in pairs.items() if meaning(a) == meaning(b)) > pairs.total()


def goes_with(table: CaseTable, actual: int, column: int) -> bool:
    """Whether a column's values, in whatever words, go with the classes by more than chance."""
    pairs = _pairs(table, actual, column)
    varied = all(len(set(side)) > 1 for side in zip(*pairs, strict=True)) and bool(pairs)
    # Among a handful of rows, nothing is beyond chance, and being mostly right has to do.
    return (varied and pairs.total() < _HANDFUL and mostly_right(table, actual, column)) or is_beyond_chance(pairs)


def is_beyond_chance(pairs: Counter[tuple[_Value, _Value]]) -> bool:
    """Whether two values go together: chi-square is over three standard deviations above what chance gives."""
    classes: Counter[_Value] = Counter()
    values: Counter[_Value] = Counter()
    for (label, value), rows in pairs.items():
        classes[label] += rows
        values[value] += rows
    chi_square = pairs.total() * (sum(rows**2 / (classes[a] * values[b]) for (a, b), rows in pairs.items()) - 1)
    degrees_of_freedom = (len(classes) - 1) * (len(values) - 1)
    return degrees_of_freedom > 0 and chi_square > degrees_of_freedom + 3 * math.sqrt(2 * degrees_of_freedom)


def are_codes_and_names(table: CaseTable, first: int, second: int) -> bool:
    """Whether two columns match one to one in different labels, as 0 and 1 do "cat" and "dog"."""
    pairs = _pairs(table, first, second)
    return len(pairs) == len(dict([*pairs])) == len({name for _, name in pairs}) and not fits(table, first, second)


def follows_from(table: CaseTable, column: int, *sources: int) -> bool:
    """Whether a column is worked out from others, and is no copy of one of them."""

    def given_by(*columns: int) -> bool:
        rows = {(tuple(map(row.at, columns)), row.at(column)) for row in table.sample}
        return len(dict(rows)) == len(rows)

    return len(table.sample) >= 2 * _HANDFUL and given_by(*sources) and not any(map(given_by, sources))


def alike(plan: Plan, actual: int) -> list[int]:
    """The free columns that hold the actual one's labels."""
    table, classes = plan.table, plan.table.classes(actual)
    free = [j for j in plan.free if j not in table.grid.truth_columns]
    few = (j for j in free[:200] if j != actual and len(set(table.values(j))) <= MOST_SPELLINGS * len(classes))
    tried = (j for j in few if not classes.isdisjoint(table.classes(j)))
    return [j for j in tried if 2 * len(classes) >= len(table.classes(j)) and fits(table, actual, j)]


def has_unnamed_predictions(plan: Plan) -> bool:
    """Whether a column without a role holds the actual column's labels, and goes with them beyond chance."""
    actual = plan.labels[0]
    return any(goes_with(plan.table, actual, j) for j in alike(plan, actual))


def numbers_by_class(table: CaseTable, actual: int, column: int) -> list[list[float]]:
    """The numbers in a column, for each of the two commonest classes."""
    by_class: dict[str, list[float]] = {}
    for row in table.sample:
        cell = row.at(column)
        value = Notation().value(cell) or Notation(decimal_comma=True).value(cell)
        if value is not None and not is_missing(cell) and not is_missing(row.at(actual)):
            by_class.setdefault(unwrapped(row.at(actual)), []).append(float(value))
    return sorted(by_class.values(), key=len)[-2:]


def tells_apart(first: list[float], second: list[float]) -> bool:
    """Whether one class's numbers tend to lie above the other's.

    The AUC must be two standard errors from 0.5. Among few cases, 0.2 from it has to do.
    """
    ordered = np.sort(second)
    ranks = np.searchsorted(ordered, first) + np.searchsorted(ordered, first, side="right")
    error = math.sqrt((len(first) + len(ordered) + 1) / (12 * len(first) * len(ordered)))
    return bool(abs(ranks.mean() / (2 * len(ordered)) - 0.5) >= min(2 * error, _CLEAR_AUC_GAP))
