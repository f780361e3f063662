"""A model's scores for two classes, as the cases of each at every step of score."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import ROUND_FLOOR, Decimal
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.core.confidence import DECIMALS
from confusion_calculator.core.matrix import Counts

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
# Counts for the positives, and for the negatives.
Sides = tuple[Integers, Integers]
# Probabilities this close to a cut of confidence are at it, once rounded.
_ROUNDED_AWAY = 0.5 * 10.0**-DECIMALS


class SecondScore(NamedTuple):
    """Another model's scores on the same cases, as far as the paired test needs them."""

    name: str
    auc: float
    # Its area minus the first's, on the cases that both scored.
    difference: float
    standard_error: float


@dataclass(frozen=True, eq=False)
class Steps:
    """The positives and negatives at each distinct score, from the least to the most positive.

    A step is a place in these arrays. Step `len(steps)` is past them all, and flags nothing.
    """

    values: Floats
    positives: Integers
    negatives: Integers
    # Whether low scores mean positive. The values are then held with their signs turned, so that they still rise.
    low: bool = False
    # Whether each step stands for the scores from its value up to the next, and not for one score.
    pooled: bool = False

    @classmethod
    def of(
        cls,
        positives: Floats,
        negatives: Floats,
        cases: Sides | None = None,
        *,
        low: bool = False,
        pooled: bool = False,
    ) -> "Steps":
        """The steps of the positives' and negatives' scores. Each stands for one case, or for its number in `cases`."""
        sides = [np.sort(-side if low else side) for side in (positives, negatives)]
        values = np.concatenate(sides)
        del sides
        # Two sorted runs are merged in one pass.
        is_positive = np.argsort(values, kind="stable") < len(positives)
        values.sort(kind="stable")
        starts = np.flatnonzero(np.r_[True, values[1:] != values[:-1]][: len(values)])
        values = values[starts] + 0.0
        counts = [np.add.reduceat(side, starts, dtype=np.int64) for side in (is_positive, ~is_positive)]
        for totals, side, numbers in zip(counts, (positives, negatives), cases or (), strict=False):
            np.add.at(totals, np.searchsorted(values, -side if low else side), numbers - 1)
        return cls(values, counts[0], counts[1], low, pooled)

    def __len__(self) -> int:
        return len(self.values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Steps) and all(
            np.array_equal(getattr(self, key), getattr(other, key)) for key in self.__dataclass_fields__
        )

    @cached_property
    def hits(self) -> Integers:
        """The true positives with the threshold at each step."""
        return _from_the_top(self.positives)

    @cached_property
    def alarms(self) -> Integers:
        """The false positives with the threshold at each step."""
        return _from_the_top(self.negatives)

    @property
    def sizes(self) -> tuple[int, int]:
        """The numbers of positives and of negatives."""
        return int(self.hits[0]), int(self.alarms[0])

    @property
    def sign(self) -> int:
        """The factor that turns a score into one of `values`, and back: -1 if low scores mean positive, or else 1."""
        return -1 if self.low else 1

    def placements(self) -> Iterator[Floats]:
        """DeLong's placement values at each step, as two arrays.

        The first has the share of negatives that a positive there outranks, and the second the share of positives that
        outrank a negative there. A tie counts as half.
        """
        positives, negatives = self.sizes
        yield 1 - (self.alarms[1:] + self.alarms[:-1]) / (2 * negatives)
        yield (self.hits[1:] + self.hits[:-1]) / (2 * positives)

    def precisions(self) -> Floats:
        """The precision with the threshold at each step."""
        precisions: Floats = self.hits[:-1] / np.maximum(self.hits[:-1] + self.alarms[:-1], 1)
        return precisions

    def precision_gradients(self) -> tuple[Floats, Floats]:
        """What a positive at each step adds to average precision, and a negative takes away, times the positives."""
        precisions = self.precisions()
        # One more case at a step changes the precision at every threshold that flags it.
        weights = self.positives / np.maximum(self.hits[:-1] + self.alarms[:-1], 1)
        lost = np.cumsum(weights * precisions)
        gained = np.cumsum(weights, out=weights)
        gained -= lost
        gained += precisions
        gained -= np.einsum("i,i", precisions, self.positives) / self.sizes[0]
        return gained, lost

    def step_at(self, threshold: float) -> int:
        """The first step that a threshold flags. A score at the threshold is positive."""
        return int(np.searchsorted(self.values, self.sign * threshold))

    def threshold_of(self, step: int) -> float:
        """A threshold that flags this step and those after it. Past the last, it lies just beyond every score."""
        if step < len(self):
            return self.sign * float(self.values[step]) + 0.0
        top = float(self.values[-1])
        return self.sign * _shortest(top, top + max(abs(top), top - float(self.values[0]), 1e-9) / 100) + 0.0

    def snapped(self, threshold: float) -> float:
        """The threshold, moved on to the next step if the steps are pooled, since counts between them are unknown."""
        return self.threshold_of(self.step_at(threshold)) if self.pooled else threshold

    def shown_threshold(self, step: int) -> float:
        """The threshold for a step, with as few digits as still give that step."""
        if self.pooled or step == len(self):
            return self.threshold_of(step)
        below = float(self.values[step - 1]) if step else -math.inf
        return self.sign * _shortest(below, float(self.values[step])) + 0.0

    def counts_at(self, step: int, positive: int) -> Counts:
        """The two-by-two matrix with the threshold at a step. `positive` is the positive class's place in it."""
        (positives, negatives), tp, fp = self.sizes, int(self.hits[step]), int(self.alarms[step])
        fn, tn = positives - tp, negatives - fp
        return ((tn, fp), (fn, tp)) if positive else ((tp, fn), (fp, tn))

    def pooled_into(self, number: int, threshold: float, cuts: Iterable[float] = ()) -> "Steps":
        """These steps pooled into about `number`, each with as small a share of either class as can be.

        The counts at each new step stay exact, and the order of the scores within it is lost. `threshold` starts a
        step. No step holds probabilities on both sides of one of the `cuts` of confidence, whichever class is
        predicted.
        """
        shares = sum(flagged[:-1] / max(flagged[0], 1) for flagged in (self.hits, self.alarms))
        edges = np.flatnonzero(np.diff(np.floor(shares * (number - 2) / 2), append=0))
        at_threshold = self.step_at(threshold)
        # A cut of 0.9 lies at the scores 0.9 and 0.1. A fence on each side of those starts a step.
        sides = [self.sign * side for cut in cuts for side in (cut, 1 - cut)]
        fences = np.unique(np.r_[-math.inf, np.add.outer(sides, [-_ROUNDED_AWAY, _ROUNDED_AWAY]).ravel()])
        starts = np.unique(np.r_[0, at_threshold, edges, np.searchsorted(self.values, fences), len(self) - 1])
        starts = starts[starts < len(self)]
        # A step's value is its first score, cut to few digits so that it is short in a link.
        firsts = self.values[starts]
        belows = np.maximum(np.r_[-math.inf, self.values][starts], fences[np.searchsorted(fences, firsts) - 1])
        values = np.array([_shortest(*ends) for ends in zip(belows.tolist(), firsts.tolist(), strict=True)])
        values[(starts == at_threshold) & (belows < self.sign * threshold + 2 * _ROUNDED_AWAY)] = self.sign * threshold
        # The top score stays as it is, so that a threshold past it is known to flag nothing.
        values[-1] = self.values[-1]
        positives, negatives = (np.add.reduceat(side, starts) for side in (self.positives, self.negatives))
        return replace(self, values=values, positives=positives, negatives=negatives, pooled=True)


def _from_the_top(counts: Integers) -> Integers:
    """The sum of the counts from each place to the end, and then a 0."""
    totals = np.zeros(len(counts) + 1, dtype=np.int64)
    np.cumsum(counts[::-1], out=totals[-2::-1])
    return totals


def _shortest(below: float, value: float) -> float:
    """The value, cut to the fewest digits, from three, that keep it above `below`."""
    exact = Decimal(repr(value))
    for digits in range(3, 17):
        cut = float(exact.quantize(Decimal(1).scaleb(exact.adjusted() - digits + 1), ROUND_FLOOR))
        if below < cut:
            return cut
    return value


@dataclass(frozen=True)
class Scores:
    """One model's steps of score, and the threshold in view."""

    name: str
    steps: Steps
    # The place, among the two classes, of the one that the scores point to.
    positive: int
    threshold: float
    # The positives and the negatives that have no score, and so are never flagged.
    unscored: tuple[int, int] = (0, 0)

    @property
    def sizes(self) -> tuple[int, int]:
        """The positives and the negatives, scored or not."""
        return self.steps.sizes[0] + self.unscored[0], self.steps.sizes[1] + self.unscored[1]

    @property
    def step(self) -> int:
        """The step of the threshold in view."""
        return self.steps.step_at(self.threshold)

    @property
    def counts(self) -> Counts:
        """The two-by-two matrix at the threshold in view."""
        return self.steps.counts_at(self.step, self.positive)


def paired(
    other: Scores, first: tuple[Floats, Floats], second: tuple[Floats, Floats], cases: Sides | None
) -> SecondScore | None:
    """The second model's AUC and its difference from the first's, by DeLong's method.

    `first` and `second` each hold the positives' scores and the negatives', in the same order of cases. It is None with
    fewer than two cases of a class.
    """
    numbers = cases or tuple(np.ones(len(side), dtype=np.int64) for side in first)
    if min(side.sum() for side in numbers) < 2:
        return None
    placements = []
    for sides in (first, second):
        steps = Steps.of(*sides, cases, low=other.steps.low)
        places = (np.searchsorted(steps.values, steps.sign * side) for side in sides)
        placements.append([shares[at] for shares, at in zip(steps.placements(), places, strict=True)])
    gaps = [b - a for a, b in zip(*placements, strict=True)]
    gap = float(np.average(gaps[0], weights=numbers[0]))
    variance = sum(np.average((g - gap) ** 2, weights=n) / (n.sum() - 1) for g, n in zip(gaps, numbers, strict=True))
    area = float(np.average(next(other.steps.placements()), weights=other.steps.positives))
    return SecondScore(other.name, min(area, 1.0), gap, math.sqrt(variance))
