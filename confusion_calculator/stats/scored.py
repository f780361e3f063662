"""How well a run's scores rank its cases, and how sure that is for the way in which they were drawn."""

import math
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from confusion_calculator.core.cases import ABSENT, Codes, Mask
from confusion_calculator.core.kinds import added, searched
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Floats, Scores, Steps
from confusion_calculator.core.units import weights_of, whole_numbers
from confusion_calculator.stats import curves
from confusion_calculator.stats.designs.draws import Draws, Mean
from confusion_calculator.stats.designs.effective import AT_EFFECTIVE_SIZE, Effective, at_effective_size
from confusion_calculator.stats.estimate import Estimate, Level, Limits, estimate, undefined, with_more_at

# With fewer cases of a class than this, a difference of areas is not tested.
FEWEST_TO_COMPARE = 6
# With fewer than this, the test takes Student's t.
_NORMAL_FROM = 20


class Difference(NamedTuple):
    """Another model's area, and that minus the run's own."""

    name: str
    auc: float
    gap: Estimate
    # Two-sided. None where the gap has too few cases behind it to be tested.
    p_value: float | None

    @property
    def is_clear(self) -> bool:
        """Whether the gap's interval leaves out 0."""
        return self.gap.defined and not self.gap.numbers[1] <= 0 <= self.gap.numbers[2]


class Curves:
    """The areas under a run's ROC and precision-recall curves, for independent cases.

    `counted` holds the scores with plain counts of cases, and `scores` the same with any weights.
    """

    def __init__(self, run: Run, scores: Scores, level: Level) -> None:
        self.run, self.counted, self.level = run, scores, level

    @cached_property
    def scores(self) -> Scores:
        """The scores that the areas are taken from. Without weights they are `counted`."""
        return self.counted

    @cached_property
    def auc(self) -> Estimate:
        """The area under the ROC curve, with its limits."""
        return curves.auc(self.scores.steps, self.level)

    @cached_property
    def average_precision(self) -> Estimate:
        """Average precision, with its limits."""
        return curves.average_precision(self.scores.steps, self.level)

    def difference(self) -> Difference | None:
        """DeLong's paired comparison with a second model's scores. None if there are none."""
        second, fewest = self.run.second_score, min(self.counted.steps.sizes)
        if second is None:
            return None
        effective = Effective.student(fewest - 1) if fewest < _NORMAL_FROM else None
        tested = self._tested(second.difference, second.standard_error, second.standard_error, effective, fewest)
        return Difference(second.name, second.auc, *tested)

    def _tested(
        self, gap: float, error: float, cautious: float, effective: Effective | None, fewest: float
    ) -> tuple[Estimate, float | None]:
        """A gap in AUC with its limits, and its p-value. They rest on the `cautious` error, and `error` is quoted."""
        if fewest < FEWEST_TO_COMPARE:
            return undefined("one class has too few independent cases to tell a gap from chance", unbounded=True), None
        if abs(gap) < 1e-12:
            gap = 0.0
        method = "DeLong, paired, with Student's t" if effective else "DeLong, paired"
        effective = effective or Effective.independent(1.0)
        reach = self.level.z * cautious * math.sqrt(effective.cases / effective.at(self.level.tail))
        p_value = min(2 * effective.p_value(abs(gap) / cautious), 1.0) if cautious else float(not gap)
        return estimate(gap, Limits(gap - reach, gap + reach, method, error), -1.0), p_value

    def effective_positives(self, step: int, tail: float) -> float:
        """How many independent positives the recall at this step rests on."""
        return float(self.counted.sizes[0])


class DesignCurves(Curves):
    """The same areas under a design. Each case's influence on an area is added up unit by unit."""

    @cached_property
    def _draws(self) -> Draws:
        return Draws(self.run)

    @cached_property
    def scores(self) -> Scores:
        """The scores, with each step's cases in proportion to their weights."""
        return _weighted(self.run, self.counted) if self._draws.weighted else self.counted

    def _sides(self, rival: Run | None = None) -> tuple[Codes, Codes]:
        """The rows of `shown` that are scored positives, and scored negatives. Any rival must have scored them too."""
        run, units = self._draws.shown, self._draws.units
        scored = (run.predicted >= 0) & (units.added_weight > 0) & (rival is None or rival.predicted >= 0)
        positive = run.actual == self.counted.positive
        return np.flatnonzero(scored & positive), np.flatnonzero(scored & ~positive)

    def _sum_of_means(
        self, sides: tuple[Codes, Codes], values: list[Floats]
    ) -> tuple[list[Mean], float, float, Effective]:
        """Linearise the sum of a mean over the positives and a mean over the negatives.

        It gives the two means, the sum's standard error, a more cautious error, and the degrees of freedom.
        """
        draws = self._draws
        means = [draws.mean(rows, side_values) for rows, side_values in zip(sides, values, strict=True)]
        parts = [mean.case_variance / float(mean.effective.cases) for mean in means]
        error = math.sqrt(draws.units.variance(means[0].influences + means[1].influences))
        cautious = math.sqrt(sum(parts) * draws.dependence(means[0], means[1], 1))
        # Welch and Satterthwaite's degrees of freedom.
        shares = [part / sum(parts) if any(parts) else 0.5 for part in parts]
        degrees_of_freedom = 1 / sum(
            share**2 / mean.effective.degrees_of_freedom for share, mean in zip(shares, means, strict=True)
        )
        together = float(draws.units.effective_units(means[0].sizes * shares[0] + means[1].sizes * shares[1]))
        degrees_of_freedom = max(min(degrees_of_freedom, together - 1, draws.degrees_of_freedom), 1)
        return means, error, max(cautious, error), Effective.student(degrees_of_freedom)

    def _step_of_rows(self, run: Run, steps: Steps, rows: Codes) -> Codes:
        assert run.model.scores is not None
        return np.searchsorted(steps.values[1:], steps.sign * run.model.scores[rows], side="right")

    @cached_property
    def _steps(self) -> Steps:
        """The weighted steps of `shown`, which are few enough to look each row up in."""
        shown = self._draws.shown
        return self.scores.steps if shown is self.run or not shown.scores else _weighted(shown, shown.scores).steps

    def _placements(self, run: Run, steps: Steps, sides: tuple[Codes, Codes]) -> list[Floats]:
        """DeLong's placement of each positive row, and of each negative one."""
        return [
            shares[self._step_of_rows(run, steps, rows)] for shares, rows in zip(steps.placements(), sides, strict=True)
        ]

    @cached_property
    def auc(self) -> Estimate:
        """The weighted AUC. Its limits allow for unseen cases that rank by chance, and for failing units."""
        if not all(self.scores.steps.sizes):
            return super().auc
        sides, level = self._sides(), self.level
        means, error, cautious, effective = self._sum_of_means(
            sides, self._placements(self._draws.shown, self._steps, sides)
        )
        positives, negatives = (max(float(mean.effective.at(level.tail)), 1) for mean in means)
        area = curves.area_under(self.scores.steps)
        limits = curves.auc_limits(area, cautious / effective.at(level.tail) ** 0.5, (positives, negatives), level.z)
        by_chance = with_more_at(area, 0.5, level.z**2 * max(self._unseen_shares))
        failing = with_more_at(area, 0, self._draws.allowance((0, 0), 1 / self._fewest_units(means), level.z)[1])
        return estimate(area, at_effective_size(limits.holding(by_chance, failing), error))

    @staticmethod
    def _fewest_units(means: list[Mean]) -> float:
        """The effective number of units on the side that has fewer."""
        return min(float(mean.effective.least) for mean in means)

    @cached_property
    def _unseen(self) -> list[tuple[float, float]]:
        """The weights of an unseen hit and of an unseen miss, for the positives and then the negatives."""
        classes = self._draws.unseen.of_classes()
        return [classes[self.counted.positive], classes[1 - self.counted.positive]]

    @cached_property
    def _weights(self) -> list[float]:
        """The total weight of the scored positives, and of the scored negatives."""
        return [max(float(self._draws.row_weights(rows).sum()), 1e-300) for rows in self._sides()]

    @property
    def _unseen_shares(self) -> list[float]:
        """The heavier unseen case of each side, as a share of that side's weight."""
        return [max(case) / weight for case, weight in zip(self._unseen, self._weights, strict=True)]

    @cached_property
    def average_precision(self) -> Estimate:
        """Weighted average precision. Its limits allow for unseen positives and negatives."""
        if not all(self.scores.steps.sizes):
            return super().average_precision
        draws, steps, sides = self._draws, self._steps, self._sides()
        gained, lost = steps.precision_gradients()
        places = [self._step_of_rows(draws.shown, steps, rows) for rows in sides]
        odds = steps.sizes[1] / steps.sizes[0]
        both = draws.mean(np.concatenate(sides), np.r_[gained[places[0]], -lost[places[1]]] * (1 + odds))
        positives = max(float(draws.mean(sides[0], gained[places[0]]).effective.at(self.level.tail)), 1)
        variance = both.case_variance / float(both.effective.at(self.level.tail))
        value = curves.mean_precision(self.scores.steps)
        limits = curves.precision_limits(value, variance * positives**2, positives, self.level.z)
        # Unseen positives would rank last, and unseen negatives among the positives.
        misses, alarms = (self.level.z**2 * case[1] / self._weights[0] for case in self._unseen)
        limits = limits.holding(value / (1 + misses), value / (1 + value * alarms))
        error = math.sqrt(draws.units.variance(both.influences))
        return estimate(value, Limits(limits.low, limits.high, AT_EFFECTIVE_SIZE.format("Wilson"), error))

    def difference(self) -> Difference | None:
        """The comparison with a second model's scores, unit by unit. None if there are none, or in a ranking."""
        run, shown = self.run, self._draws.shown
        place = next((i for i, m in enumerate(run.cases.models) if i != run.view.model and m.scores is not None), None)
        other = None if place is None else curves_of(run.of_model(place), self.level)
        if place is None or other is None or run.view.ranked or not all(other.scores.steps.sizes):
            return None
        both = (run.predicted >= 0) & (other.run.predicted >= 0)
        steps = [_weighted(model.run, model.counted, both).steps for model in (self, other)]
        if not all(steps[0].sizes):
            return None
        rival = shown.of_model(place)
        sides = self._sides(rival)
        first, second = self._placements(shown, steps[0], sides), self._placements(rival, steps[1], sides)
        means, error, cautious, effective = self._sum_of_means(
            sides, [b - a for a, b in zip(first, second, strict=True)]
        )
        gap = curves.area_under(steps[1]) - curves.area_under(steps[0])
        tested = self._tested(gap, error, cautious, effective, round(self._fewest_units(means)))
        return Difference(other.run.name, curves.area_under(other.scores.steps), *tested)

    def effective_positives(self, step: int, tail: float) -> float:
        """The effective size of the recall at this step, at most the positives' weight over an unseen miss's."""
        draws, steps = self._draws, self.scores.steps
        run = draws.shown
        rows = np.flatnonzero((run.predicted != ABSENT) & (run.actual == self.counted.positive))
        flagged = (run.predicted >= 0) & (self._step_of_rows(run, steps, np.arange(len(run.cases))) >= step)
        size = float(draws.mean(rows, flagged[rows].astype(np.float64)).effective.at(tail))
        # The steps' weights are scaled to whole numbers.
        unseen = self._unseen[0][1] * sum(steps.sizes) / sum(self._weights) / self.scores.sizes[0]
        return size / max(size * unseen, 1)


def _weighted(run: Run, scores: Scores, among: Mask | None = None) -> Scores:
    """The scores with weights in place of counts, as whole numbers. `among` keeps to some rows."""
    steps, given = scores.steps, run.model.scores
    assert given is not None
    places = searched(steps.values[1:], given if steps.sign > 0 else -given, "right")
    places[run.predicted < 0] = len(steps)
    weights = weights_of(run.cases) * (run.predicted != ABSENT if among is None else among)
    places += (run.actual != scores.positive) * np.int32(len(steps) + 1)
    positives, negatives = whole_numbers(added(places, weights, 2 * len(steps) + 2)).reshape(2, -1)
    steps = replace(steps, positives=positives[:-1], negatives=negatives[:-1])
    return replace(scores, steps=steps, unscored=(int(positives[-1]), int(negatives[-1])))


def curves_of(run: Run, level: Level) -> Curves | None:
    """The curves before any hand-over. None unless the run has scores."""
    run = run.before_handover
    if not run.scores:
        return None
    kind = DesignCurves if run.cases.design else Curves
    return kind(run, run.scores, level)
