"""Detects a column that hides several models, whatever it is called: each case comes once for each of its values."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from confusion_calculator.core.cases import Codes, Mask
from confusion_calculator.core.errors import quoted
from confusion_calculator.core.kinds import distinct, numbered
from confusion_calculator.core.names import class_name
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.likeness import Clusters, Outcomes
from confusion_calculator.reading.cases.plan import Plan, find
from confusion_calculator.reading.cases.selection import run_columns, ways_to_part
from confusion_calculator.reading.cases.trials import MOST_TRIED, is_beyond_chance
from confusion_calculator.reading.cases.unit_columns import fold_columns, says_id
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Question

# A model may lack a few of the cases.
_NEARLY_ALL = 0.8
# Without ids, each value needs this many rows before its classes are compared with the others'.
_FEWEST_CASES = 10
# A column of models has no more values than this.
_MOST_VALUES = 500
# If so many cases have the same classes in the same order, they are the same cases.
_FIRST_CASES = 40
# A class's sizes are alike if they differ by at most this many times the square root of the size.
_ALIKE = 0.3
_MOST_COLUMNS = 6


def with_crossing_settled(plan: Plan, options: ReadOptions, ids: Iterable[int], outcomes: Outcomes) -> Plan:
    """Ask before several models' rows are pooled as one model's, or add a doubt if the sign is weak.

    `ids` are the columns that may identify a case. Without one, the sign is that each value of a column has the same
    actual classes.
    """
    kept, totals = outcomes.kept, Counter[str]()
    for entry in kept.entries:
        totals[entry.labels[0]] += entry.rows
    columns = _balanced_columns(plan, options)
    if not columns:
        return plan
    cases = [clusters for j in ids if (clusters := _cases_in(kept.codes(j), outcomes))]
    # Without ids, a long file is read again only if its classes' sizes could be shared out equally.
    may_divide = plan.table.grid.is_short or math.gcd(*totals.values()) > 1
    if not cases and not (may_divide and plan.count is None and outcomes.model_of_row is None):
        return plan
    kept.read(columns)
    signs = [sign for j in columns if (sign := _sign_in(plan, j, cases, outcomes))]
    return _ask_or_doubt(plan, options, max(signs, key=lambda sign: sign.is_sure), outcomes) if signs else plan


class _ModelSign(NamedTuple):
    """What makes a column look like one of models."""

    column: int
    text: str
    is_sure: bool


def _sign_in(plan: Plan, column: int, cases: list[Clusters], outcomes: Outcomes) -> _ModelSign | None:
    """The sign that a column names models, if it shows one. `cases` are the rows' clusters by each column of ids."""
    codes, title = outcomes.kept.codes(column), quoted(plan.table.names[column])
    names, actual = numbered([codes], len(codes)), outcomes.run.cases.actual
    if not 0 < names.max() < _MOST_VALUES:
        return None
    condition, differ = (
        not lexicon.CONDITIONS.isdisjoint(plan.free[column].split()),
        _accuracy_differs(names, outcomes.right),
    )
    if any(_cross(clusters.of_row, names[clusters.known]) for clusters in cases):
        # A time or a place within a case is mentioned only if accuracy differs by it.
        if condition and not differ and all(map(is_number, set(plan.table.values(column)))):
            return None
        return _ModelSign(column, f"Each case comes once for each value of {title}", differ and not condition)
    if outcomes.model_of_row is not None or np.bincount(names).min() < _FEWEST_CASES:
        return None
    if _start_alike(names, actual):
        return _ModelSign(
            column, f"The same actual classes come in the same order for each value of {title}", not condition
        )
    sizes = np.zeros((names.max() + 1, actual.max() + 1), dtype=np.int64)
    np.add.at(sizes, (names, actual), 1)
    # Separate samples would differ by about the square root of a size. A study may be balanced on purpose, though.
    gaps, uneven = np.ptp(sizes, axis=0), np.ptp(sizes[0]) > 0
    if (gaps <= _ALIKE * np.sqrt(sizes[0])).all() and (differ or (uneven and not gaps.any())):
        return _ModelSign(
            column, f"All values of {title} have about the same class sizes, as if on one test set", False
        )
    return None


def _balanced_columns(plan: Plan, options: ReadOptions) -> list[int]:
    """The free columns whose few values are about equally common in the first rows, or that have only one there."""
    table, columns = plan.table, []
    excluded = {*(find(table, name) for name in options.pool), *fold_columns(plan), *run_columns(plan, options)}
    for j, name in list(plan.free.items())[:MOST_TRIED]:
        rows = Counter(table.values(j))
        # The first rows may end partway through a model.
        sizes = list(rows.values())[: None if table.grid.is_short else -1]
        balanced = 0 < len(rows) <= _MOST_VALUES and 2 * min(sizes, default=0) >= max(sizes, default=0)
        of_cases = 2 * len(rows) ** 2 > rows.total() and (says_id(name) or lexicon.CASE.fullmatch(name))
        if balanced and j not in excluded and not of_cases and len(rows) < rows.total():
            columns.append(j)
    return columns[:_MOST_COLUMNS]


def _cases_in(ids: Codes, outcomes: Outcomes) -> Clusters | None:
    """The rows of each id, if nearly every id comes equally often and each has one truth."""
    clusters = Clusters(ids, outcomes)
    sizes = clusters.sizes
    even = len(sizes) > 1 and sizes.max() > 1 and sizes.mean() >= _NEARLY_ALL * sizes.max()
    return clusters if even and clusters.have_one_truth else None


def _cross(cases: Codes, names: Codes) -> bool:
    """Whether nearly every case has every name, equally often. In a grid of tuning values, that is more than once."""
    rows = np.bincount(numbered([cases, names], len(cases)))
    return bool(rows.min() == rows.max() and len(rows) >= _NEARLY_ALL * distinct(cases) * max(distinct(names), 2))


def _accuracy_differs(names: Codes, right: Mask) -> bool:
    """Whether the share of right predictions differs between the names by more than chance."""
    # Each pair of a name and an outcome gets one code, which divmod takes apart again.
    outcomes = np.bincount(2 * names + right).tolist()
    return is_beyond_chance(Counter({divmod(k, 2): number for k, number in enumerate(outcomes) if number}))


def _start_alike(names: Codes, actual: Codes) -> bool:
    """Whether all names' first rows have one list of classes, too irregular to be a sorted or an alternating one."""
    rows = np.bincount(names)
    firsts = (np.cumsum(rows) - rows)[:, None] + np.arange(min(rows.min(), _FIRST_CASES))
    truths = actual[np.argsort(names.astype(np.int16), kind="stable")[firsts]]
    stretches = np.diff(np.flatnonzero(np.diff(truths[0])))
    return bool((truths == truths[0]).all()) and len(stretches) > distinct(truths[0]) + 2 and distinct(stretches) > 2


def _ask_or_doubt(plan: Plan, options: ReadOptions, sign: _ModelSign, outcomes: Outcomes) -> Plan:
    """Ask how to part the column's values if the sign is sure, and otherwise add a doubt."""
    column, rows = outcomes.kept.column(sign.column), Counter[str]()
    for value, number in zip(column.values, np.bincount(column.codes).tolist(), strict=False):
        rows[class_name(value)] += number
    ways = ways_to_part(plan.table.names[sign.column], +rows, plan, options)
    if sign.is_sure and options.unit is None:
        message = f"{sign.text}. If those are models or their settings, counting them together would mix them."
        raise Question(message, [*ways.ranked, *ways.grouped, ways.pooled, *ways.each_alone])
    return plan.doubting(
        f"{sign.text}. If those are models, the figures mix them.", (ways.ranked or ways.each_alone)[0]
    )
