"""Cases that come once for each of a few names may be several models' results, whatever that column is called."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from confusion_calculator.core.cases import Codes, Mask
from confusion_calculator.core.errors import quoted
from confusion_calculator.core.kinds import distinct, numbered
from confusion_calculator.core.limits import MAX_MODELS
from confusion_calculator.core.phrases import counted
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.plan import Plan, find
from confusion_calculator.reading.cases.trials import MOST_TRIED, is_beyond_chance
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question

# A model may lack a few of the cases.
_NEARLY_ALL = 0.8
# For each row that counts: its actual class, and whether its prediction is right.
Outcomes = tuple[Codes, Mask]


def with_crossing_settled(
    plan: Plan,
    options: ReadOptions,
    ids: Iterable[int],
    codes: Callable[[int], Codes],
    outcomes: Callable[[], Outcomes],
) -> Plan:
    """`ids` are the columns that may tell a case, and `codes` gives any column of the rows that count.

    Where the names are right equally often, pooling them misleads nobody, and a doubt will do.
    """
    for i, j in _candidates(plan, options, ids) if plan.unit is not None else ():
        known = (cases := codes(i)) >= 0
        rows = np.bincount(cases := numbered([cases[known]], int(known.sum())))
        # The column of names is read only now, so the ids must first show that it is worth the pass.
        if not (1 < (most := int(rows.max(initial=0))) <= MAX_MODELS and rows.mean() >= _NEARLY_ALL * most):
            continue
        (actual, right), name = outcomes(), plan.table.names[j]
        if distinct(cases, actual[known]) > len(rows):
            continue
        names = numbered([codes(j)[known]], len(cases))
        if distinct(names) > most or distinct(cases, names) < len(cases):
            continue
        text = f"Each case comes once for each value of {quoted(name)}"
        rank = Choice(f"Rank the values of {quoted(name)} as models", {"model": name})
        tally = Counter({divmod(k, 2): n for k, n in enumerate(np.bincount(2 * names + right[known]).tolist()) if n})
        if lexicon.CONDITIONS.isdisjoint(plan.free[j].split()) and is_beyond_chance(tally):
            together = Choice(f"All {counted(len(known), 'row')} together", options.adding("pool", name))
            raise Question(
                f"{text}, and some are right more often than others. If those are models, counting them together "
                "would mix them.",
                [rank, *[Choice("Each as a group", {"by": name})] * (plan.by is None), together],
            )
        return plan.doubting(f"{text}. If those are models, the figures mix them.", rank)
    return plan


def _candidates(plan: Plan, options: ReadOptions, ids: Iterable[int]) -> Iterator[tuple[int, int]]:
    """The columns of ids and of names that the first rows do not rule out. Those may all be of one model."""
    table, pooled = plan.table, {find(plan.table, name) for name in options.pool}
    if plan.of("score", "second", "model"):
        return
    values = {j: set(table.values(j)) for j in list(plan.free)[:MOST_TRIED] if j not in pooled}
    named = [j for j, own in values.items() if 0 < len(own) <= MAX_MODELS and not any(map(is_number, own))]
    for i in ids:
        rows = [row for row in table.sample if row.at(i) and row.at(plan.labels[0]) and row != table.header]
        truths = {(row.at(i), row.at(plan.labels[0])) for row in rows}
        if len(dict(truths)) == len(truths):
            yield from ((i, j) for j in named if len({(row.at(i), row.at(j)) for row in rows}) == len(rows))
