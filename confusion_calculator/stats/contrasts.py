"""Tests between proportions, with allowance for how many are made."""

import math
from collections.abc import Mapping
from typing import NamedTuple, TypeVar

from confusion_calculator.stats.special import normal_below

Key = TypeVar("Key")

# From this variance on, the exact sum is long and the normal curve is right to within a few percent of p.
_NORMAL_FROM = 10**4
_NEGLIGIBLE = 1e-12


class Hits(NamedTuple):
    found: int
    cases: int

    @property
    def share(self) -> float:
        return self.found / self.cases

    def is_below(self, other: "Hits") -> bool:
        return self.found * other.cases < other.found * self.cases


def chance_of_so_few(one: Hits, other: Hits) -> float:
    """Fisher's exact test that `one` has the lower share, one-sided."""
    a, b, c, d = one.found, one.cases - one.found, other.found, other.cases - other.found
    total = one.cases + other.cases
    if not b or not c:
        return 1.0
    variance = one.cases * other.cases * (a + c) * (b + d) / (total**2 * (total - 1))
    if variance > _NORMAL_FROM:
        return normal_below(((a * d - b * c) / total + 0.5) / math.sqrt(variance))
    cells = float(a), float(d), float(b), float(c)
    fewer, more = 1 + _beyond(*cells), _beyond(*cells[::-1])
    return 1.0 if fewer == math.inf else fewer / (fewer + more)


def _beyond(a: float, d: float, b: float, c: float) -> float:
    """The chance of the tables with less in cells a and d and the same totals, as a multiple of this table's."""
    weight, found = 1.0, 0.0
    while weight > _NEGLIGIBLE * found:
        b += 1.0
        c += 1.0
        weight *= a * d / (b * c)
        found += weight
        a -= 1.0
        d -= 1.0
    return found


def holm(p_values: Mapping[Key, float], tests: int) -> dict[Key, float]:
    """Holm's adjusted p-values, the smallest first. Those of the `tests` that are not given count as 1."""
    adjusted, floor = {}, 0.0
    for rank, key in enumerate(sorted(p_values, key=p_values.__getitem__)):
        adjusted[key] = floor = min(max(floor, (tests - rank) * p_values[key]), 1.0)
    return adjusted
