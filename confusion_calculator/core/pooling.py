"""Three simple ways to make cases smaller. `compact.py` has the one for storing scores and designs.

`merged` joins rows that are alike, and loses only their order. `with_small_groups_pooled` keeps every count of the
whole, and loses the smallest groups' own. `condensed` is for speed alone, and what it gives is never stored.
"""

from collections.abc import Container
from dataclasses import replace

import numpy as np

from confusion_calculator.core.cases import ABSENT, NO_GROUP, Cases, Grouping, Model, blocks_of, examples_of
from confusion_calculator.core.kinds import cases_of_each, kinds_of
from confusion_calculator.core.limits import MAX_GROUP_CELLS, MAX_GROUPS
from confusion_calculator.core.run import Run

# Past this many rows, `condensed` pools probabilities.
_MOST_SCORES = 1_000_000
# The width of a step in log odds, and the steps on each side of even odds. Steps this fine move a mean loss by less
# than 1e-9, and the last lies past the least probability.
_STEP, _STEPS_FROM_EVEN = 5e-5, 740_000


def merged(cases: Cases) -> Cases:
    """The cases with rows that are alike joined into one. Cases with a design are left as they are."""
    if cases.design or not len(cases):
        return cases
    kinds = kinds_of(cases)
    return replace(cases.rows(examples_of(kinds)), count=cases_of_each(kinds, cases))


def condensed(run: Run) -> Run:
    """The run with very many probabilities of two classes pooled into fewer rows, to assess them faster.

    Each row has the mean of the probabilities with nearly the same log odds. Other runs are returned as they are.
    """
    cases, scores = run.cases, run.model.scores
    if len(cases) <= _MOST_SCORES or scores is None or cases.design or run.model.probabilities:
        return run
    count, sums = np.zeros((2, 4 * _STEPS_FROM_EVEN + 2))
    for block in blocks_of(len(cases)):
        rows = block.start + np.flatnonzero(run.predicted[block] >= 0)
        with np.errstate(divide="ignore"):
            steps = np.rint(np.log(scores[rows] / (1 - scores[rows])) / _STEP).clip(-_STEPS_FROM_EVEN, _STEPS_FROM_EVEN)
        places = 2 * (steps.astype(np.intp) + _STEPS_FROM_EVEN) + cases.actual[rows]
        np.add.at(count, places, cases.count[rows].astype(np.float64))
        np.add.at(sums, places, cases.count[rows] * scores[rows])
    used = np.flatnonzero(count)
    model = Model(run.name, np.zeros(len(used), np.int8), sums[used] / count[used])
    return Run(Cases(cases.classes, used % 2, count[used].astype(np.int64), (model,), scoring=cases.scoring))


def most_groups(classes: int) -> int:
    """How many groups a link or JSON lists one by one."""
    return min(MAX_GROUPS, MAX_GROUP_CELLS // classes**2)


def with_small_groups_pooled(run: Run, most: int, wanted: Container[str] = ()) -> Run:
    """The run with at most this many groups, of which the last stands for all the smallest.

    The group in view and those that are `wanted` are the last to be pooled.
    """
    grouping = run.cases.grouping
    if grouping is None or len(grouping.names) <= most:
        return run
    names, counted = grouping.names, (grouping.codes >= 0) & (run.model.predicted != ABSENT)
    sizes = np.bincount(grouping.codes[counted], run.cases.count[counted], len(names)).tolist()
    by_size = sorted(
        range(len(names)),
        key=lambda i: (names[i] in grouping.pooled, names[i] != run.view.group and names[i] not in wanted, -sizes[i]),
    )
    kept, small = sorted(by_size[: most - 1]), by_size[most - 1 :]
    number = sum(grouping.pooled.get(names[i], 1) for i in small)
    name = f"({number:,} smallest groups)"
    codes = np.full(len(names) + 1, len(kept), dtype=np.int16)
    codes[kept], codes[NO_GROUP] = np.arange(len(kept)), NO_GROUP
    pooled = Grouping(grouping.column, (*(names[i] for i in kept), name), codes[grouping.codes], {name: number})
    return run.with_cases(grouping=pooled)
