"""Models in order of accuracy at a common class mix, or of their losses, each tested against the first."""

import math
from collections.abc import Sequence
from fractions import Fraction
from statistics import NormalDist
from typing import Literal, NamedTuple

from confusion_calculator.analyses.comparison.differences import compare
from confusion_calculator.analyses.comparison.verdict import judge
from confusion_calculator.analyses.models.losses import Losses
from confusion_calculator.core.run import Run
from confusion_calculator.core.vocabulary import translated
from confusion_calculator.scenario.comparing import Compared
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.stats.contrasts import holm, mean_gap, p_value_of_lower_share, share_at_mix, share_of
from confusion_calculator.stats.estimate import Estimate, undefined
from confusion_calculator.stats.hits import Hits, class_hits, common_mix, have_one_mix, pooled
from confusion_calculator.stats.metrics import BRIEF
from confusion_calculator.stats.paired import paired_cases
from confusion_calculator.stats.probabilities.assessing import standings_of
from confusion_calculator.stats.tally import NO_CASES

ModelStanding = Literal["best", "behind", "trade", "near", "no cases"]


class Rank(NamedTuple):
    """One model's place in the ranking, and how it stands against the best."""

    # Its place among the models as they were given.
    model: int
    # Equal accuracies share a rank.
    rank: int
    # A case without a prediction counts as wrong.
    accuracy: Estimate
    standing: ModelStanding
    # Against the best, with allowance for every pair. None for the best, and for a model without cases.
    p_value: float | None


class Ranking:
    """Several models in order: by accuracy at the class mix of all together, or by their losses."""

    def __init__(self, runs: Sequence[Run], scenario: Scenario) -> None:
        self.runs, self.scenario, self.level = runs, scenario, scenario.settings.level
        self.hits = list(map(class_hits, runs))
        with_cases = [classes for classes in self.hits if any(hits.weight for hits in classes)]
        self.same_cases = all(runs[0].pairing(run) for run in runs[1:])
        self.same_mix, totals = have_one_mix(self.hits), common_mix(self.hits)
        # The cases of all models together, in each class that all of them have.
        self.mix = {
            i: total for i, total in enumerate(totals) if total and all(classes[i].weight for classes in with_cases)
        }
        self.unshared = [i for i, total in enumerate(totals) if total and i not in self.mix]
        standings = None if scenario.population else standings_of(scenario.run)
        self.losses = Losses(standings, [run.name for run in runs], scenario.settings) if standings else None
        # The losses again if the models are ranked by them, and None if they are ranked by accuracy.
        self.by_losses = self.losses if standings and standings.by != "accuracy" else None
        self._merits: Sequence[float | Fraction] = (
            self.by_losses.merits if self.by_losses else list(map(self._exact_accuracy, self.hits))
        )

    @property
    def best(self) -> Run:
        """The best model, and of equal ones the first."""
        return self.runs[max(range(len(self.runs)), key=self._merits.__getitem__)]

    def places(self) -> list[Rank]:
        """Each model's rank and its test against the best, the best first."""
        accuracies, merits = list(map(self._exact_accuracy, self.hits)), self._merits
        best, *rest = order = sorted(range(len(accuracies)), key=lambda i: -merits[i])
        # Any of the others could have come first, and any of all could have been the one that is tested.
        unadjusted = {i: len(rest) * self._p_value(i, best) for i in rest if accuracies[i] >= 0}
        p_values = holm(unadjusted, len(order))

        def standing(i: int) -> ModelStanding:
            if i not in p_values:
                return "best" if accuracies[i] >= 0 else "no cases"
            if p_values[i] > self.level.two_sided_significance:
                return "near"
            return "trade" if not self.by_losses and self._is_a_trade(self.runs[i], self.runs[best]) else "behind"

        return [
            Rank(
                i,
                1 + sum(merit > merits[i] for merit in merits),
                self._accuracy(self.hits[i], accuracies[i]),
                standing(i),
                p_values.get(i),
            )
            for i in order
        ]

    def _exact_accuracy(self, classes: Sequence[Hits]) -> Fraction:
        """A model's accuracy at the common mix, as a fraction so that ties are exact. -1 if it cannot be ranked."""
        if not (self.mix and any(hits.weight for hits in classes)):
            return Fraction(-1)
        if classes[0].drawn:
            # Rounded, so that sums of weights in another order still tie.
            mean = math.fsum(cases * classes[i].share for i, cases in self.mix.items()) / sum(self.mix.values())
            return Fraction(round(mean, 13))
        parts = (Fraction(cases) * Fraction(classes[i].right, classes[i].cases) for i, cases in self.mix.items())
        return sum(parts, Fraction()) / Fraction(sum(self.mix.values()))

    def _accuracy(self, classes: Sequence[Hits], value: Fraction) -> Estimate:
        """A model's accuracy at the common mix, with its interval."""
        if value < 0:
            reason = NO_CASES if self.mix or self.same_mix else "no class has cases for every model"
            return undefined(translated(reason, self.scenario.settings.vocabulary))
        if self.same_mix:
            return share_of(pooled(classes), self.level)
        return share_at_mix([classes[i] for i in self.mix], list(self.mix.values()), float(value), self.level)

    def _p_value(self, model: int, best: int) -> float:
        """The one-sided p-value of the best model's lead over this one, before any correction."""
        if self.by_losses:
            return self.by_losses.p_value(model)
        runs, model_hits, best_hits = self.runs[best].alongside(self.runs[model]), self.hits[model], self.hits[best]
        if runs and (paired := paired_cases(*runs, runs[0].pairing(runs[1]))):
            return paired.behind_p_value()
        if self.same_mix:
            return p_value_of_lower_share(pooled(model_hits), pooled(best_hits))
        pairs = [(model_hits[i], best_hits[i]) for i in self.mix]
        gap, low, _ = mean_gap(pairs, list(self.mix.values()), self.level).difference.numbers
        return NormalDist().cdf(-self.level.z * gap / (gap - low))

    def _is_a_trade(self, run: Run, best: Run) -> bool:
        """Whether a comparison of the two would be mixed. Skipping hard cases earns no model a place, so that ground
        does not count.
        """
        settings, order = self.scenario.settings, self.scenario.ordering.order
        judged = judge(compare(Compared.of(run, best), settings, order, BRIEF), self.level)
        return judged.verdict == "mixed" and judged.ground != "coverage"
