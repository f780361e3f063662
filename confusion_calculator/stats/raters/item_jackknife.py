"""Intervals for the coefficients of agreement, from a jackknife over units that one made-up item steadies."""

import math
from typing import NamedTuple

import numpy as np

from confusion_calculator.core.cases import Codes
from confusion_calculator.core.scores import Floats, Integers
from confusion_calculator.stats.binomial import wilson
from confusion_calculator.stats.estimate import Estimate, Limits, estimate, undefined
from confusion_calculator.stats.raters.votes import Statistic, Sums, Votes, sums_of
from confusion_calculator.stats.special import t_quantile

METHOD = "Jackknife with a pseudo-item"


class Jackknifed(NamedTuple):
    """A figure, and how it varies."""

    value: float
    # The figure with the pseudo-item, and the variance of that.
    smoothed: float
    variance: float
    # The least and the most that one more item could make it.
    reach: tuple[float, float]
    # How leaving out each unit moves it.
    moves: Floats


def _pseudo_items(votes: Votes, count: Integers) -> tuple[Votes, Floats]:
    """Made-up items, with weights that add up to 1: for each class in use, one unanimous and one with a dissenter.

    Beside a judge, the dissenter is as often the judge as a person.
    """
    ratings, sizes = count @ votes.table, votes.table.sum(axis=1)
    people = max(round(np.average(sizes, weights=count * (sizes > 1))), 2)
    commonest, second = np.argsort(-ratings, kind="stable")[:2]
    used = np.union1d(np.flatnonzero(ratings), [commonest, second])
    other = np.where(used == commonest, second, commonest)
    labels = np.eye(len(ratings))
    unanimous, dissent = people * labels[used], (people - 1) * labels[used] + labels[other]
    if votes.judged is None:
        return Votes(np.vstack([unanimous, dissent])), np.repeat([0.5, 0.5], len(used)) / len(used)
    items = Votes(np.vstack([unanimous, dissent, unanimous]), np.r_[used, used, other])
    return items, np.repeat([0.5, 0.25, 0.25], len(used)) / len(used)


class ItemJackknife:
    """The sums of some items: as they are, without each unit, and with one more item of each kind."""

    def __init__(self, votes: Votes, count: Integers, unit: Codes | None, likeness: Floats) -> None:
        unit_sums, self.copies = sums_of(votes, likeness), count.astype(np.float64)
        if unit is not None:
            starts = np.flatnonzero(np.diff(unit, prepend=-1))
            unit_sums = {
                key: np.add.reduceat((self.copies * amounts.T).T, starts) for key, amounts in unit_sums.items()
            }
            self.copies = np.ones(len(starts))
        self.units = round(float(self.copies @ (unit_sums["paired"] > 0)))
        pseudo, self._weights = _pseudo_items(votes, count)
        # Within a unit disagreements come together, so a made-up item weighs between one item and a whole unit.
        weight = math.sqrt(float(self.copies @ unit_sums["paired"]) / self.units)
        extra = {key: weight * amounts for key, amounts in sums_of(pseudo, likeness).items()}
        self.total: Sums = {key: self.copies @ unit_sums[key] for key in unit_sums}
        self._smoothed = {key: self.total[key] + self._weights @ extra[key] for key in unit_sums}
        self._without = {key: self._smoothed[key] - unit_sums[key] for key in unit_sums}
        self._with_pseudo = {key: self._smoothed[key] + extra[key] for key in unit_sums}
        self._with_more = {key: self.total[key] + extra[key] for key in unit_sums}

    def jackknifed(self, statistic: Statistic) -> Jackknifed | None:
        """A statistic's value with its jackknife variance. None where it is undefined."""
        with np.errstate(all="ignore"):
            value, smoothed = float(statistic(self.total)), float(statistic(self._smoothed))
            moves, pseudo_moves, more = (
                np.nan_to_num(statistic(sums) - centre, posinf=0, neginf=0)
                for sums, centre in ((self._without, smoothed), (self._with_pseudo, smoothed), (self._with_more, value))
            )
        if not math.isfinite(value + smoothed):
            return None
        variance = float(self.copies @ moves**2 + self._weights @ pseudo_moves**2)
        return Jackknifed(value, smoothed, variance, (value + float(more.min()), value + float(more.max())), moves)

    def quantile(self, tail: float) -> float:
        """How many standard errors a limit lies away."""
        return t_quantile(tail, max(self.units - 1, 1))

    def coefficient(self, statistic: Statistic, tail: float, bottom: float, reason: str) -> Estimate:
        """A figure that runs from `bottom` to 1, with Wilson's limits at the size that its variance implies."""
        if (figure := self.jackknifed(statistic)) is None:
            return undefined(reason, unbounded=bottom < 0)
        span = 1 - bottom
        # Each limit starts from halfway to where one more item would take the figure.
        ends = np.array([figure.smoothed, *((figure.value + end) / 2 for end in figure.reach)])
        smoothed, *starts = ((ends - bottom) / span).clip(0, 1).tolist()
        size = max(smoothed * (1 - smoothed) * span**2 / figure.variance, 1) if figure.variance else self.units
        low, high = (
            bottom + span * wilson(start * size, (1 - start) * size, self.quantile(tail))[side]
            for side, start in enumerate(starts)
        )
        limits = Limits(low, high, METHOD).holding(*figure.reach)
        return estimate(min(figure.value, 1), limits, min(bottom, figure.value))

    def difference(self, statistic: Statistic, tail: float, most: float, reason: str) -> Estimate:
        """A difference between two figures, of at most `most` either way.

        Disagreements are few, so a sample that happens to lack them also looks too steady. Each limit therefore
        starts from the figure with one more item against it.
        """
        if (figure := self.jackknifed(statistic)) is None:
            return undefined(reason, unbounded=True)
        low, high = (
            end + side * self.quantile(tail) * math.sqrt(figure.variance)
            for side, end in zip((-1, 1), figure.reach, strict=True)
        )
        return estimate(figure.value, Limits(low, high, METHOD), min(-most, figure.value), max(most, figure.value))
