"""Models in order of accuracy at a common class mix, each tested against the first."""

import math
from collections.abc import Sequence
from fractions import Fraction
from statistics import NormalDist
from typing import Literal, NamedTuple

from confusion_calculator.analyses.comparison.differences import compare
from confusion_calculator.analyses.comparison.verdict import Recalls, judge, mean_gap
from confusion_calculator.core.run import Run
from confusion_calculator.core.vocabulary import translated
from confusion_calculator.scenario.comparing import Compared
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.stats.binomial import chance_of_at_least, share, wilson
from confusion_calculator.stats.contrasts import Hits, chance_of_so_few, holm
from confusion_calculator.stats.estimate import Estimate, Limits, estimate, undefined
from confusion_calculator.stats.metrics import BRIEF
from confusion_calculator.stats.tally import NO_CASES

Standing = Literal["best", "behind", "trade", "near", "no cases"]


class Place(NamedTuple):
    # Among the models as they were given.
    model: int
    # Equal accuracies share a rank.
    rank: int
    # A case without a prediction counts as wrong.
    accuracy: Estimate
    standing: Standing
    # Against the best, with allowance for every pair. None for the best, and for a model without cases.
    p_value: float | None


class Ranking:
    def __init__(self, runs: Sequence[Run], scenario: Scenario) -> None:
        self.runs, self.scenario, self.level = runs, scenario, scenario.settings.level
        judged = [run for run in runs if any(run.sizes)]
        self.paired = all(runs[0].pairing(run) for run in runs[1:])
        totals = [sum(sizes) for sizes in zip(*(run.sizes for run in runs), strict=True)]
        self.same_mix = all(
            own * sum(totals) == total * sum(run.sizes)
            for run in runs
            for own, total in zip(run.sizes, totals, strict=True)
        )
        # The cases of all models together, in each class that all of them have.
        self.mix = {i: total for i, total in enumerate(totals) if total and all(run.sizes[i] for run in judged)}
        self.unshared = [i for i, total in enumerate(totals) if total and i not in self.mix]

    def places(self) -> list[Place]:
        """The best first."""
        shares = list(map(self._share, self.runs))
        best, *others = order = sorted(range(len(shares)), key=lambda i: -shares[i])
        # Any of the others could have come first, and any of all could have been the one that is tested.
        chances = {i: len(others) * self._chance(self.runs[i], self.runs[best]) for i in others if shares[i] >= 0}
        p_values = holm(chances, len(order))

        def standing(i: int) -> Standing:
            if i not in p_values:
                return "best" if shares[i] >= 0 else "no cases"
            if p_values[i] > min(2 * self.level.tail, 0.05):
                return "near"
            return "trade" if self._is_a_trade(self.runs[i], self.runs[best]) else "behind"

        return [
            Place(
                i,
                1 + sum(s > shares[i] for s in shares),
                self._accuracy(self.runs[i], shares[i]),
                standing(i),
                p_values.get(i),
            )
            for i in order
        ]

    def _share(self, run: Run) -> Fraction:
        """-1 for a model that cannot be ranked."""
        if not (self.mix and any(run.sizes)):
            return Fraction(-1)
        return sum((Fraction(cases * run.hits[i], run.sizes[i]) for i, cases in self.mix.items()), Fraction()) / sum(
            self.mix.values()
        )

    def _accuracy(self, run: Run, value: Fraction) -> Estimate:
        if value < 0:
            return undefined(
                translated(
                    NO_CASES if self.mix or self.same_mix else "no class has cases for every model",
                    self.scenario.settings.vocabulary,
                )
            )
        if self.same_mix:
            return share(sum(run.hits), sum(run.sizes), self.level)
        cases = sum(self.mix.values()) ** 2 / math.fsum(size**2 / run.sizes[i] for i, size in self.mix.items())
        low, high = wilson(float(value) * cases, float(1 - value) * cases, self.level.z)
        return estimate(float(value), Limits(float(low), float(high), "Wilson, at the effective size"))

    def _chance(self, run: Run, best: Run) -> float:
        """That the best would lead by so much, one-sided."""
        if pairing := best.pairing(run):
            return chance_of_at_least(
                pairing.only_first_right, pairing.only_first_right + pairing.only_second_right, 1, 2
            )
        if self.same_mix:
            return chance_of_so_few(*(Hits(sum(each.hits), sum(each.sizes)) for each in (run, best)))
        recalls: Recalls = {i: (Hits(run.hits[i], run.sizes[i]), Hits(best.hits[i], best.sizes[i])) for i in self.mix}
        gap, low, _ = mean_gap(recalls, self.mix, self.level).difference.numbers
        return NormalDist().cdf(-self.level.z * gap / (gap - low))

    def _is_a_trade(self, run: Run, best: Run) -> bool:
        """As a comparison of the two would say."""
        compared, scenario = Compared.of(run, best), self.scenario
        return (
            judge(compare(compared, scenario.settings, scenario.ordering.order, BRIEF), self.level).verdict == "mixed"
        )
