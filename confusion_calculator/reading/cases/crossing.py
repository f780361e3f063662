"""Cases that come once for each of a few names may be several models' results, whatever that column is called."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from confusion_calculator.core.cases import Codes, Mask
from confusion_calculator.core.errors import quoted
from confusion_calculator.core.kinds import distinct, numbered
from confusion_calculator.core.limits import MAX_MODELS
from confusion_calculator.core.phrases import counted
from confusion_calculator.core.run import Run
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.plan import Plan, find
from confusion_calculator.reading.cases.trials import MOST_TRIED, is_beyond_chance
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question

# A model may lack a few of the cases.
_NEARLY_ALL = 0.8


def with_crossing_settled(
    plan: Plan, options: ReadOptions, run: Run, ids: Iterable[int], codes: Callable[[int], Codes]
) -> Plan:
    """`ids` are the columns that may tell a case, and `codes` gives any column for the run's rows.

    Where the names are right equally often, pooling them misleads nobody, and a doubt will do.
    """
    for i, columns in _candidates(plan, options, ids):
        known = (cases := codes(i)) >= 0
        rows = np.bincount(cases := numbered([cases[known]], int(known.sum())))
        # A column of names is read only now, so the ids must first show that it is worth the pass.
        even = 1 < (most := int(rows.max(initial=0))) <= MAX_MODELS and rows.mean() >= _NEARLY_ALL * most
        if not even or distinct(cases, run.actual[known]) > len(rows):
            continue
        for j in columns:
            names = numbered([codes(j)[known]], len(cases))
            if distinct(names) <= most and distinct(cases, names) == len(cases):
                differ = _differ(names, run.right[known])
                return _settled(plan, options, j, len(known), differ=differ)
    return plan


def _differ(names: Codes, right: Mask) -> bool:
    outcomes = np.bincount(2 * names + right).tolist()
    return is_beyond_chance(Counter({divmod(k, 2): number for k, number in enumerate(outcomes) if number}))


def _settled(plan: Plan, options: ReadOptions, column: int, rows: int, *, differ: bool) -> Plan:
    name = plan.table.names[column]
    text = f"Each case comes once for each value of {quoted(name)}"
    apart = (
        [] if plan.of("score", "second") else [Choice(f"Rank the values of {quoted(name)} as models", {"model": name})]
    )
    apart += [Choice("Each as a group", {"by": name})] if plan.by is None else []
    if differ and lexicon.CONDITIONS.isdisjoint(plan.free[column].split()):
        raise Question(
            f"{text}, and some are right more often than others. If those are models, counting them together would "
            "mix them.",
            [*apart, Choice(f"All {counted(rows, 'row')} together", options.adding("pool", name))],
        )
    return plan.doubting(f"{text}. If those are models, the figures mix them.", *apart[:1])


def _candidates(plan: Plan, options: ReadOptions, ids: Iterable[int]) -> Iterator[tuple[int, list[int]]]:
    """Each column of ids, with those of names that the first rows do not rule out. They may all be of one model."""
    table, pooled = plan.table, {find(plan.table, name) for name in options.pool}
    values = {j: set(table.values(j)) for j in list(plan.free)[:MOST_TRIED] if j not in pooled}
    named = [j for j, own in values.items() if 0 < len(own) <= MAX_MODELS and not any(map(is_number, own))]
    for i in ids:
        rows = [row for row in table.sample if row.at(i) and row.at(plan.labels[0]) and row != table.header]
        truths = {(row.at(i), row.at(plan.labels[0])) for row in rows}
        if len(dict(truths)) < len(truths):
            continue
        if columns := [j for j in named if len({(row.at(i), row.at(j)) for row in rows}) == len(rows)]:
            yield i, columns
