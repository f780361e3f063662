"""Cases that come once for each of a few values may be several models' results, whatever that column is called."""

import math
from collections import Counter
from collections.abc import Iterable

import numpy as np

from confusion_calculator.core.cases import Codes, Mask, examples_of
from confusion_calculator.core.errors import quoted
from confusion_calculator.core.kinds import distinct, numbered
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.likeness import Clusters, Outcomes
from confusion_calculator.reading.cases.plan import Plan, find
from confusion_calculator.reading.cases.selection import MOST_RUNS, run_columns, ways_to_part
from confusion_calculator.reading.cases.trials import MOST_TRIED, is_beyond_chance
from confusion_calculator.reading.cases.unit_columns import fold_columns, says_id
from confusion_calculator.reading.names import class_name
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Question

# A model may lack a few of the cases.
_NEARLY_ALL = 0.8
_FEWEST_CASES = 10
_MOST_COLUMNS = 6


def with_crossing_settled(plan: Plan, options: ReadOptions, ids: Iterable[int], outcomes: Outcomes) -> Plan:
    """Asks before a column's values are pooled as if they were one model, or doubts it where that misleads less.

    `ids` are the columns that may tell a case. Without one, each value must have the same cases in each class.
    """
    kept, totals = outcomes.kept, Counter[str]()
    for entry in kept.entries:
        totals[entry.labels[0]] += entry.rows
    columns = _balanced_columns(plan, options)
    cases = [kept.codes(i) for i in ids if columns and _tells_cases(kept.codes(i), outcomes)]
    if not cases and (math.gcd(*totals.values()) == 1 or plan.count is not None):
        return plan
    kept.read(columns)
    for j in columns:
        names, title = numbered([kept.codes(j)], totals.total()), quoted(plan.table.names[j])
        if not 0 < names.max() < MOST_RUNS:
            continue
        if any(_cross(codes, names) for codes in cases):
            text, sure = f"Each case comes once for each value of {title}", _differ(names, outcomes.right)
        elif len(truths := _truths_of_each(names, outcomes.run.cases.actual)):
            text, sure = f"Each value of {title} has as many cases of each class", _are_one_list(truths)
        else:
            continue
        return _settled(plan, options, j, text, outcomes, asks=sure and options.unit is None)
    return plan


def _balanced_columns(plan: Plan, options: ReadOptions) -> list[int]:
    """Those whose few values are about equally common in the first rows, which may all be of one model."""
    table, found = plan.table, []
    others = {*(find(table, name) for name in options.pool), *fold_columns(plan), *run_columns(plan, options)}
    for j, name in list(plan.free.items())[:MOST_TRIED]:
        rows = Counter(table.values(j))
        # The first rows may end partway through a model.
        sizes = list(rows.values())[: None if table.grid.is_short else -1]
        balanced = 0 < len(rows) <= MOST_RUNS and min(sizes, default=0) >= _NEARLY_ALL * max(sizes, default=0)
        # Numbers for a time or a place within a case are no models.
        positions = not lexicon.CONDITIONS.isdisjoint(name.split()) and all(map(is_number, rows))
        of_cases = 2 * len(rows) ** 2 > rows.total() and (says_id(name) or lexicon.CASE.fullmatch(name))
        if balanced and j not in others and not (positions or of_cases):
            found.append(j)
    return found[:_MOST_COLUMNS]


def _tells_cases(codes: Codes, outcomes: Outcomes) -> bool:
    """Whether nearly every id comes equally often, and each has one truth."""
    sizes = (clusters := Clusters(codes, outcomes)).sizes
    return len(sizes) > 1 < sizes.max() and sizes.mean() >= _NEARLY_ALL * sizes.max() and clusters.have_one_truth


def _cross(cases: Codes, names: Codes) -> bool:
    """Whether nearly every case has every name, equally often. In a grid of tuning values, that is more than once."""
    cases, names = cases[cases >= 0], names[cases >= 0]
    rows = np.bincount(numbered([cases, names], len(cases)))
    return bool(rows.min() == rows.max() and len(rows) >= _NEARLY_ALL * distinct(cases) * max(distinct(names), 2))


def _differ(names: Codes, right: Mask) -> bool:
    outcomes = np.bincount(2 * names + right).tolist()
    return is_beyond_chance(Counter({divmod(k, 2): number for k, number in enumerate(outcomes) if number}))


def _truths_of_each(names: Codes, actual: Codes) -> Codes:
    """For each name, its rows' classes in the table's order. Empty unless all have as many of each class."""
    rows = np.bincount(names)
    if not _FEWEST_CASES <= rows.min() == rows.max():
        return actual[:0]
    truths = actual[np.argsort(names, kind="stable")].reshape(len(rows), -1)
    in_order = np.sort(truths, kind="stable")
    return truths if (in_order == in_order[0]).all() else actual[:0]


def _are_one_list(truths: Codes) -> bool:
    """Whether all come in one order, which is too irregular to be a sorted or an alternating one."""
    stretches = np.diff(np.flatnonzero(np.diff(truths[0])))
    return bool((truths == truths[0]).all()) and len(stretches) > 2 * distinct(truths[0]) and distinct(stretches) > 2


def _settled(plan: Plan, options: ReadOptions, column: int, text: str, outcomes: Outcomes, *, asks: bool) -> Plan:
    name, codes = plan.table.names[column], outcomes.kept.codes(column)
    codes = numbered([codes], len(codes))
    values = (class_name(outcomes.kept.written(column, row)[0]) for row in examples_of(codes).tolist())
    ways = ways_to_part(name, Counter(dict(zip(values, np.bincount(codes).tolist(), strict=True))), plan, options)
    if asks and lexicon.CONDITIONS.isdisjoint(plan.free[column].split()):
        message = f"{text}. If those are models or their settings, counting them together would mix them."
        raise Question(message, [*ways.ranked, *ways.grouped, ways.pooled, *ways.each_alone])
    return plan.doubting(f"{text}. If those are models, the figures mix them.", [*ways.ranked, *ways.each_alone][0])
