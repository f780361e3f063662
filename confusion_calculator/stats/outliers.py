"""Which of several groups differ from the rest within the actual classes, with allowance for how many are tested."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from confusion_calculator.core.scores import Floats
from confusion_calculator.stats.contrasts import NORMAL_FROM
from confusion_calculator.stats.designs.contrasts import contrast
from confusion_calculator.stats.estimate import z_for_tail
from confusion_calculator.stats.hits import Hits, pooled
from confusion_calculator.stats.special import normal_below

# For each group, each actual class.
HitRows = Sequence[Sequence[Hits]]

# An exact test is made only where a rough z comes this near to the one that is needed.
_NEAR = 0.5
# "A is worse" and "the others are better" can fit the cases about equally. The first gets this much on its z².
_WORSE_FIRST = 6.0
_MOST_FINDINGS = 4
# Under a design the rough z, which ignores it, is a poor guide. So more leads are tested, up to this many in a round.
_MOST_LEADS = 120


class Outlier(NamedTuple):
    """One way in which a group differs from the rest."""

    # An actual class, or None for all of them together.
    place: int | None
    worse: bool
    # The group's own hits in the cases that were tested.
    hits: Hits
    # The share that the other groups get right, at this group's class mix.
    expected: float
    # With Bonferroni's correction for the number of tests.
    p_value: float
    # How many groups it was set against.
    other_groups: int
    # Whether the hits are ratings within one step, and not only those that are right.
    near: bool = False


def stratified_p_value(strata: Sequence[tuple[Hits, Hits]]) -> float:
    """The one-sided p-value that the first of each pair has the lower share. For independent cases it is exact."""
    if any(first.drawn for first, _ in strata):
        return contrast(
            strata, [1 / (1 / first.weight + 1 / second.weight) for first, second in strata]
        ).p_value_of_lower
    tables, variance, excess = [], 0.0, 0.0
    for first, second in strata:
        a, b, c, d = first.right, first.missed, second.right, second.missed
        total = first.cases + second.cases
        if margins := first.cases * second.cases * (a + c) * (b + d):
            table_variance = margins / (total**2 * (total - 1))
            tables.append((a, b, c, d, (b * c - a * d) // total, table_variance))
            variance, excess = variance + table_variance, excess + (a * d - b * c) / total
    if variance > NORMAL_FROM:
        return normal_below((excess + 0.5) / math.sqrt(variance))
    # The probability of each total of hits, starting at `offset` more than were seen.
    probabilities, offset = np.ones(1), 0
    for a, b, c, d, shift, table_variance in tables:
        # Only the tables within this many hits of the expected one are added up.
        reach = int(12 * math.sqrt(table_variance)) + 40
        low, high = max(shift - reach, -min(a, d)), min(shift + reach, b, c)
        steps = np.arange(high - low, dtype=np.float64)
        ratios = (float(b - low) - steps) * (float(c - low) - steps)
        ratios /= (float(a + low + 1) + steps) * (float(d + low + 1) + steps)
        logs = np.concatenate(([0.0], np.log(ratios).cumsum()))
        weights = np.exp(logs - logs.max())
        probabilities = np.convolve(probabilities, weights / weights.sum())
        kept = np.flatnonzero(probabilities > 1e-30)
        probabilities, offset = probabilities[kept[0] : kept[-1] + 1], offset + low + int(kept[0])
    return min(float(probabilities[: max(1 - offset, 0)].sum()), 1.0)


class _Round:
    """One round of tests, of each of some groups against the others of them."""

    def __init__(self, hits: HitRows, members: Sequence[int], risk: float) -> None:
        self.hits, self.members, self.risk = hits, members, risk
        rows = [hits[g] for g in members]
        self.all = [pooled(column) for column in zip(*rows, strict=True)]
        cases = np.array([[cell.cases * (cell.weight > 0) for cell in row] for row in rows], dtype=np.float64)
        shares = np.array([[cell.share if cell.weight else 0.0 for cell in row] for row in rows])
        by_class, together, testable = _rough_z(shares * cases, cases)
        # Half of the risk goes to each kind of test, and half of that to each side. Two groups make one comparison.
        sides = 2 if len(members) == 2 else 4
        self.class_tests = sides * max(int(testable.sum()), 1)
        self.overall_tests = sides * max(int(testable.any(axis=1).sum()), 1)
        designed = self.all[0].drawn is not None
        needed = z_for_tail(risk / self.class_tests), z_for_tail(risk / self.overall_tests)
        near = [z / 3 if designed else z - _NEAR for z in needed]
        # The tests worth making: each one's rough z, its group, and its class or None for all classes.
        self.leads: list[tuple[float, int, int | None]] = [
            (float(by_class[i, place]), members[i], place) for i, place in np.argwhere(abs(by_class) > near[0]).tolist()
        ]
        self.leads += [(z, g, None) for g, z in zip(members, together.tolist(), strict=True) if abs(z) > near[1]]
        self.leads.sort(key=lambda lead: -(lead[0] ** 2) - _WORSE_FIRST * (lead[0] < 0))
        if designed:
            del self.leads[_MOST_LEADS:]

    def findings(self, *, only_worse: bool = False, of: int | None = None) -> Iterator[tuple[int, Outlier]]:
        """The significant differences with their groups, the plainest first. `of` keeps to one group."""
        for z, group, place in self.leads:
            if of in (None, group) and (z < 0 or not only_worse):
                finding = self._tested(group, place, z < 0)
                if finding.p_value <= self.risk:
                    yield group, finding

    def _tested(self, group: int, place: int | None, worse: bool) -> Outlier:
        """Test one group against the rest, in one class or with None in all."""
        hits = self.hits[group]
        pairs = [(hits[i], self.all[i].without(hits[i])) for i in (range(len(hits)) if place is None else [place])]
        strata = [(inside, rest) for inside, rest in pairs if inside.weight and rest.weight]
        p_value = stratified_p_value(strata if worse else [(rest, inside) for inside, rest in strata])
        tested = pooled([inside for inside, _ in strata])
        expected = min(math.fsum(inside.weight * rest.share for inside, rest in strata) / (tested.weight or 1), 1.0)
        tests = self.overall_tests if place is None else self.class_tests
        return Outlier(place, worse, tested, expected, min(p_value * tests, 1.0), len(self.members) - 1)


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
    """The groups that stand out, by place, each with the ways in which it does.

    Where the groups are alike, the chance that any is named is at most `risk`.
    """
    members = [g for g, row in enumerate(hits) if any(cell.weight for cell in row)]
    outliers = _peeled(hits, members, risk, only_worse=False)
    # Without a majority to stand out from, the groups that fail are the ones to name.
    if 2 * len(outliers) >= len(members) and not all(findings[0].worse for findings in outliers.values()):
        return _peeled(hits, members, risk, only_worse=True) or outliers
    return outliers


def _peeled(hits: HitRows, members: list[int], risk: float, *, only_worse: bool) -> dict[int, list[Outlier]]:
    """Find the outliers one at a time. Each is set aside, or it would make all the others seem to differ too."""
    outliers: dict[int, list[Outlier]] = {}
    while len(left := [g for g in members if g not in outliers]) > 1:
        tests, last = _Round(hits, left, risk), len(left) == 2
        first = next(tests.findings(only_worse=only_worse or last), None)
        if first is None:
            break
        # Each of the last two may be the worse one in a class of its own.
        for group in left if last else [first[0]]:
            reasons = islice(tests.findings(of=group), _MOST_FINDINGS)
            findings = sorted((finding for _, finding in reasons), key=lambda finding: not finding.worse)
            if findings and (findings[0].worse or not last):
                outliers[group] = findings
        if last:
            break
    return outliers
