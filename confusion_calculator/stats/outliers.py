"""Which of several groups differ from the rest within the actual classes, with allowance for how many are tested."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from confusion_calculator.core.scores import Floats
from confusion_calculator.stats.designs.contrasts import contrast
from confusion_calculator.stats.estimate import z_for_tail
from confusion_calculator.stats.hits import Hits, pooled
from confusion_calculator.stats.special import normal_below

# For each group, each actual class.
HitRows = Sequence[Sequence[Hits]]

# From this variance on, the exact sum is long and the normal curve is right to within a few percent of p.
_NORMAL_FROM = 10**4
# An exact test is made only where a rough z comes this near to the one that is needed.
_NEAR = 0.5
# "A is worse" and "the others are better" can fit the cases about equally. The first gets this much on its z².
_WORSE_FIRST = 6.0
_MOST_FINDINGS = 4
# Under a design the rough z, which ignores it, is a poor guide. So more leads are tested, up to this many in a round.
_MOST_LEADS = 120


class Outlier(NamedTuple):
    # An actual class, or None for all of them together.
    place: int | None
    worse: bool
    own: Hits
    # The share that the other groups get right, at this group's class mix.
    expected: float
    # It allows for the number of tests.
    p_value: float
    # How many groups it was set against.
    others: int
    # Whether the hits are ratings within one step, and not only those that are right.
    near: bool = False


def stratified_p_value(strata: Sequence[tuple[Hits, Hits]]) -> float:
    """The one-sided test that the first of each pair has the lower share. For independent cases it is exact."""
    if any(one.drawn for one, _ in strata):
        return contrast(strata, [1 / (1 / one.weight + 1 / other.weight) for one, other in strata]).p_value_of_lower
    tables, variance, excess = [], 0.0, 0.0
    for one, other in strata:
        a, b, c, d = one.found, one.cases - one.found, other.found, other.cases - other.found
        total = one.cases + other.cases
        if margins := one.cases * other.cases * (a + c) * (b + d):
            own = margins / (total**2 * (total - 1))
            tables.append((a, b, c, d, (b * c - a * d) // total, own))
            variance, excess = variance + own, excess + (a * d - b * c) / total
    if variance > _NORMAL_FROM:
        return normal_below((excess + 0.5) / math.sqrt(variance))
    # The chance of each total of hits, from `first` more than were seen.
    chances, first = np.ones(1), 0
    for a, b, c, d, shift, own in tables:
        reach = int(12 * math.sqrt(own)) + 40
        low, high = max(shift - reach, -min(a, d)), min(shift + reach, b, c)
        steps = np.arange(high - low, dtype=np.float64)
        ratios = (float(b - low) - steps) * (float(c - low) - steps)
        ratios /= (float(a + low + 1) + steps) * (float(d + low + 1) + steps)
        logs = np.concatenate(([0.0], np.log(ratios).cumsum()))
        weights = np.exp(logs - logs.max())
        chances = np.convolve(chances, weights / weights.sum())
        kept = np.flatnonzero(chances > 1e-30)
        chances, first = chances[kept[0] : kept[-1] + 1], first + low + int(kept[0])
    return min(float(chances[: max(1 - first, 0)].sum()), 1.0)


class _Round:
    """Each of some groups against the others of them."""

    def __init__(self, hits: HitRows, members: Sequence[int], risk: float) -> None:
        self.hits, self.members, self.risk = hits, members, risk
        own = [hits[g] for g in members]
        self.all = [pooled(column) for column in zip(*own, strict=True)]
        cases = np.array([[each.cases * (each.weight > 0) for each in row] for row in own], dtype=np.float64)
        shares = np.array([[each.share if each.weight else 0.0 for each in row] for row in own])
        by_class, together, testable = _rough_z(shares * cases, cases)
        # Half of the risk goes to each kind of test, and half of that to each side. Two groups make one comparison.
        sides = 2 if len(members) == 2 else 4
        self.tests = sides * max(int(testable.sum()), 1), sides * max(int(testable.any(axis=1).sum()), 1)
        designed = self.all[0].drawn is not None
        near = [z / 3 if designed else z - _NEAR for z in (z_for_tail(risk / tests) for tests in self.tests)]
        self.leads: list[tuple[float, int, int | None]] = [
            (float(by_class[i, place]), members[i], place) for i, place in np.argwhere(abs(by_class) > near[0]).tolist()
        ]
        self.leads += [(z, g, None) for g, z in zip(members, together.tolist(), strict=True) if abs(z) > near[1]]
        self.leads.sort(key=lambda lead: -(lead[0] ** 2) - _WORSE_FIRST * (lead[0] < 0))
        if designed:
            del self.leads[_MOST_LEADS:]

    def findings(self, *, only_worse: bool = False, of: int | None = None) -> Iterator[tuple[int, Outlier]]:
        """The plainest first."""
        for z, group, place in self.leads:
            if of in (None, group) and (z < 0 or not only_worse):
                finding = self._tested(group, place, z < 0)
                if finding.p_value <= self.risk:
                    yield group, finding

    def _tested(self, group: int, place: int | None, worse: bool) -> Outlier:
        hits = self.hits[group]
        pairs = [(hits[i], self.all[i].without(hits[i])) for i in (range(len(hits)) if place is None else [place])]
        strata = [(one, rest) for one, rest in pairs if one.weight and rest.weight]
        chance = stratified_p_value(strata if worse else [(rest, one) for one, rest in strata])
        own = pooled([one for one, _ in strata])
        expected = min(math.fsum(one.weight * rest.share for one, rest in strata) / (own.weight or 1), 1.0)
        return Outlier(place, worse, own, expected, min(chance * self.tests[place is None], 1.0), len(self.members) - 1)


def _rough_z(hits: Floats, cases: Floats) -> tuple[Floats, Floats, Floats]:
    """The signed root deviance in each class, Mantel and Haenszel's z over all, and 1 where a test is possible."""
    all_hits, all_cases = hits.sum(axis=0), cases.sum(axis=0)
    rate, rest = all_hits / np.maximum(all_cases, 1), all_cases - cases
    variance = cases * rest * rate * (1 - rate) / np.maximum(all_cases - 1, 1)
    excess, deviance = hits - cases * rate, np.zeros_like(hits)
    for size, sign in ((cases, 1), (rest, -1)):
        for expected, gap in ((size * rate, sign * excess), (size * (1 - rate), -sign * excess)):
            seen = np.maximum(expected + gap, 0)
            deviance += 2 * (seen * np.log(np.where(seen > 0, seen / np.maximum(expected, 1e-200), 1)) - gap)
    testable = (variance > 0).astype(np.float64)
    together = (excess * testable).sum(axis=1) / np.sqrt(np.maximum(variance.sum(axis=1), 1e-200))
    return np.sign(excess) * np.sqrt(np.maximum(deviance, 0)) * testable, together, testable


def standing_out(hits: HitRows, risk: float) -> dict[int, list[Outlier]]:
    """For the place of each group that stands out, why.

    Where the groups are alike, the chance that any is named is at most `risk`.
    """
    members = [g for g, row in enumerate(hits) if any(each.weight for each in row)]
    found = _peeled(hits, members, risk, only_worse=False)
    # Without a majority to stand out from, the groups that fail are the ones to name.
    if 2 * len(found) >= len(members) and not all(findings[0].worse for findings in found.values()):
        return _peeled(hits, members, risk, only_worse=True) or found
    return found


def _peeled(hits: HitRows, members: list[int], risk: float, *, only_worse: bool) -> dict[int, list[Outlier]]:
    """A group that stands out is set aside, or it would make all the others seem to differ from the rest too."""
    found: dict[int, list[Outlier]] = {}
    while len(left := [g for g in members if g not in found]) > 1:
        tests, last = _Round(hits, left, risk), len(left) == 2
        first = next(tests.findings(only_worse=only_worse or last), None)
        if first is None:
            break
        # Each of the last two may be the worse one in a class of its own.
        for group in left if last else [first[0]]:
            reasons = zip(range(_MOST_FINDINGS), tests.findings(of=group), strict=False)
            findings = sorted((finding for _, (_, finding) in reasons), key=lambda finding: not finding.worse)
            if findings and (findings[0].worse or not last):
                found[group] = findings
        if last:
            break
    return found
