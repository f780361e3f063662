"""Two models on the same cases, second minus first."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from confusion_calculator.core.cases import ABSENT, NO_ANSWER
from confusion_calculator.core.matrix import Pairing
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Floats
from confusion_calculator.stats.binomial import binomial_tail
from confusion_calculator.stats.class_metrics import CLASS_METRICS
from confusion_calculator.stats.designs.draws import Draws
from confusion_calculator.stats.designs.effective import Effective, at_effective_size, shrunk_ratio
from confusion_calculator.stats.designs.sample import DesignSample
from confusion_calculator.stats.designs.unseen import p_value_of_lead
from confusion_calculator.stats.estimate import Estimate, Level, Limits, edge, estimate, with_more_at
from confusion_calculator.stats.metrics import CATALOGUE, Scope
from confusion_calculator.stats.overall_metrics import OVERALL_METRICS
from confusion_calculator.stats.sampling import Sampling

PAIRED = "Tango, for paired cases"


@dataclass(frozen=True)
class PairedCases:
    """Two models' hits on the same independent cases. An unanswered case counts as wrong."""

    pairing: Pairing
    cases: int

    def behind_p_value(self) -> float:
        """McNemar's exact test that the second is less accurate, one-sided."""
        lost, won = self.pairing.only_first_right, self.pairing.only_second_right
        return binomial_tail(lost, lost + won, 1, 2)

    @property
    def p_value(self) -> float:
        """The two-sided p-value of McNemar's exact test."""
        return mcnemar(self.pairing)

    def difference(self, level: Level) -> Estimate:
        """The difference in accuracy, with Tango's interval."""
        lost, won = self.pairing.only_first_right, self.pairing.only_second_right
        value = (won - lost) / self.cases
        limits = _tango(value, won / self.cases, lost / self.cases, self.cases, level.z)
        return estimate(value, Limits(*limits, PAIRED), -1.0)


@dataclass(frozen=True)
class PairedUnits(PairedCases):
    """Two models' hits on the same cases under a design, compared at the effective size of their difference."""

    # The shares of the weight that only the second gets right, and only the first.
    gains: float
    losses: float
    effective: Effective
    error: float
    # The share of the weight of one unseen case, which only one of the models might get right.
    unseen: float

    @property
    def _z(self) -> float:
        discordant = self.gains + self.losses
        return (
            (self.gains - self.losses) / math.sqrt(discordant) * math.sqrt(self.effective.cases) if discordant else 0.0
        )

    def behind_p_value(self) -> float:
        """McNemar's score test that the second is less accurate, one-sided."""
        return max(self.effective.p_value(-self._z), p_value_of_lead(self.losses - self.gains, self.unseen))

    @property
    def p_value(self) -> float:
        """The two-sided p-value of McNemar's score test."""
        least = p_value_of_lead(abs(self.gains - self.losses), self.unseen)
        return min(2 * max(self.effective.p_value(abs(self._z)), least), 1.0)

    def difference(self, level: Level) -> Estimate:
        """The difference in weighted accuracy, with Tango's interval widened for unseen cases."""
        value = self.gains - self.losses
        limits = Limits(*_tango(value, self.gains, self.losses, float(self.effective.at(level.tail)), level.z), PAIRED)
        limits = limits.holding(*(with_more_at(value, side, level.z**2 * self.unseen) for side in (-1, 1)))
        return estimate(value, at_effective_size(limits, self.error), -1.0)


def paired_cases(first: Run, second: Run, pairing: Pairing | None, *, unanswered: bool = True) -> PairedCases | None:
    """Pair two runs case by case. None without a pairing, or if they have a design and not the same cases.

    Turn `unanswered` off only where both left the same cases unanswered. Those are then left out.
    """
    cases, last_left_out = (sum(first.sizes), ABSENT) if unanswered else (first.matrix.total, NO_ANSWER)
    if pairing is None or not (first.cases.design or second.cases.design):
        return PairedCases(pairing, cases) if pairing else None
    if first.cases is not second.cases:
        return None
    draws, other = Draws(first), Draws(second)
    codes = np.where(draws.run.predicted > last_left_out, np.int8(1) + other.run.right - draws.run.right, -1)
    weights = draws.totals(codes, 3)
    whole = max(float(weights.sum()), 1e-300)
    losses, _, gains = (weights / whole).tolist()
    rows = np.flatnonzero(draws.shown.predicted > last_left_out)
    mean = draws.mean(rows, other.shown.right[rows] * 1.0 - draws.shown.right[rows])
    unseen = min(float(side.unseen.cases.max()) for side in (draws, other)) / whole
    error = math.sqrt(draws.units.variance(mean.influences))
    return PairedUnits(pairing, cases, gains, losses, mean.effective, error, unseen)


def mcnemar(pairing: Pairing) -> float:
    """The two-sided p-value of McNemar's exact test."""
    counts = pairing.only_first_right, pairing.only_second_right
    return min(1.0, 2 * binomial_tail(max(counts), sum(counts), 1, 2))


def _tango(value: float, gains: float, losses: float, cases: float, z: float) -> tuple[float, float]:
    """Tango's score limits for a difference of paired proportions."""

    def plausible(difference: float) -> bool:
        linear_term = gains + losses - (2 - gains + losses) * difference
        lost = (math.sqrt(max(linear_term**2 + 8 * losses * difference * (1 - difference), 0)) + linear_term) / 4
        return cases * (value - difference) ** 2 <= z * z * (2 * lost + difference * (1 - difference))

    return edge(plausible, value, -1.0), edge(plausible, value, 1.0)


class SharedUnits:
    """Two samples over the same units, whose errors in any figure therefore go together."""

    def __init__(self, first: DesignSample, second: DesignSample) -> None:
        self._samples = first, second
        self._parts = lru_cache(maxsize=2)(lambda sample, i: sample.influences(sample.class_parts(np.array([i]))[0]))

    @classmethod
    def of(cls, first: Sampling, second: Sampling) -> "SharedUnits | None":
        """The two samples together, or None unless they have a design and the same units."""
        if isinstance(first, DesignSample) and isinstance(second, DesignSample):
            return cls(first, second) if first.draws.units is second.draws.units else None
        return None

    def relation(self, scope: Scope, key: str) -> tuple[float, float]:
        """The correlation of a figure between the two samples, and the standard error of its difference.

        The correlation is lessened where few units show it.
        """
        draws = self._samples[0].draws
        first, second = (self._influences(sample, scope, key) for sample in self._samples)
        first_variance, second_variance, gap_variance = draws.units.variance(
            np.array([first, second, second - first])
        ).tolist()
        if gap_variance < 1e-20 * first_variance:
            # A figure of the cases alone, such as prevalence, is always the same for both. Any other is so by chance.
            return (0.0 if CATALOGUE[key].direction else 1.0), 0.0
        if min(first_variance, second_variance) < 1e-24:
            return 0.0, math.sqrt(gap_variance)
        uncorrelated = 1 - (first_variance + second_variance - gap_variance) / (
            2 * math.sqrt(first_variance) * math.sqrt(second_variance)
        )
        correlation = 1 - float(shrunk_ratio(uncorrelated, draws.varying_units(np.abs(second - first))))
        return correlation, math.sqrt(gap_variance)

    def _influences(self, sample: DesignSample, scope: Scope, key: str) -> Floats:
        """Each unit's part in the error of one figure."""
        tally = sample.tally
        if isinstance(scope, int):
            influences: Floats = sample.class_gradients(CLASS_METRICS[key])[:, scope] @ self._parts(sample, scope)
            return influences
        if scope in ("macro", "weighted"):
            gradients = sample.plain.mean(key, tally.in_use if scope == "macro" else None).by_cell
        elif scope == "overall" and (gradient := OVERALL_METRICS[key].gradient):
            gradients = gradient(sample.plain).by_cell
        elif key == "baseline_accuracy":
            gradients = np.outer(np.arange(tally.size) == sample.plain.rows.argmax(), np.ones(tally.size))
        else:
            gradients = np.eye(tally.size) / (max(len(tally.in_use) - 1, 1) if key == "specificity" else 1)
        return sample.influences(
            (gradients - np.vdot(gradients, sample.table))[sample.sums.actual, sample.sums.predicted]
        )
