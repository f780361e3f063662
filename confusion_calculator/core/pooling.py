"""Fewer rows or groups for the same cases."""

from collections.abc import Container
from dataclasses import replace

import numpy as np

from confusion_calculator.core.cases import ABSENT, NO_GROUP, Cases, Grouping, examples_of
from confusion_calculator.core.kinds import cases_of_each, kinds_of
from confusion_calculator.core.limits import MAX_GROUP_CELLS, MAX_GROUPS
from confusion_calculator.core.run import Run


def merged(cases: Cases) -> Cases:
    """Rows that are alike become one. Cases with a design are left as they are."""
    if cases.design or not len(cases):
        return cases
    kinds = kinds_of(cases)
    return replace(cases.rows(examples_of(kinds)), count=cases_of_each(kinds, cases))


def most_groups(classes: int) -> int:
    """How many groups a link or JSON lists one by one."""
    return min(MAX_GROUPS, MAX_GROUP_CELLS // classes**2)


def with_small_groups_pooled(run: Run, most: int, wanted: Container[str] = ()) -> Run:
    """At most this many groups, the last standing for the smallest. Those that are `wanted` go last of all."""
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
    return Run(replace(run.cases, grouping=pooled), run.view)
