"""A goal put to the scores, for the class that the report looks for, which need not be the one they point to."""

import math
from dataclasses import replace
from typing import Any

from confusion_calculator.analyses.scores import goals
from confusion_calculator.core.cases import Scoring
from confusion_calculator.core.run import Run
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.stats import safe_cuts
from confusion_calculator.stats.scored import Curves, curves_of


class ThresholdSearch:
    """The steps of score that meet a goal.

    Its curves and steps are those of the class that is sought. `run_step` gives the run's step for one of them.
    """

    def __init__(self, curves: Curves, scenario: Scenario) -> None:
        self.goal = goal = scenario.goal
        population, confidence = scenario.population, scenario.settings.confidence
        # Whether the class that is sought is the one that the scores point away from.
        self.turned = scenario.known_positive not in (None, curves.counted.positive)
        turned_curves = curves_of(_turned(curves.run), curves.level) if self.turned else None
        self.curves = turned_curves or curves
        # Shares come from the first, which has the weights in it, and numbers of cases from the second.
        self.scores, self.counted = self.curves.scores, self.curves.counted
        self.prevalence = None
        if population and population.of == "actual":
            self.prevalence = population.sizes[self.scores.positive] / sum(population.sizes)
        # The step that meets the goal on these cases, and the one that keeps it on new ones.
        self.choice = self.safe_choice = None
        self.effective_positives = 0.0
        # Where no step keeps a precision on new cases, how many times as many cases would give one.
        self.times_as_many: float | None = None
        if goal and all(self.scores.steps.sizes):
            self.choice = goals.chosen_step(self.scores, goal, self.prevalence)
            if goal.recall:
                self.effective_positives = self.curves.effective_positives(self.choice or 0, 1 - confidence)
                self.safe_choice = goals.safe_step(self.scores, goal.recall, confidence, self.effective_positives)

            elif goal.precision and self.choice is not None:
                self._keep_precision(goal.precision, self.choice, confidence)

    def _keep_precision(self, precision: float, choice: int, confidence: float) -> None:
        """Find the step that keeps a precision on new cases, for which a false alarm is an error."""
        steps, (positives, negatives) = self.scores.steps, self.scores.sizes
        run = self.curves.run.viewed(threshold=steps.threshold_of(choice))
        effective_size = safe_cuts.effective_size_of_kept(
            run, run.predicted == self.scores.positive, run.right, confidence
        )
        per_case = effective_size / int(steps.hits[choice] + steps.alarms[choice])
        error_odds = (1 - precision) / precision
        if self.prevalence is not None:
            # At the real prevalence, each of the sample's false alarms stands for more of them, or for fewer.
            error_odds *= self.prevalence / max(1 - self.prevalence, 1e-12) * negatives / positives
        if error_odds:
            search: tuple[Any, Any, float, float] = (
                steps.hits * per_case,
                steps.alarms * per_case,
                error_odds / (1 + error_odds),
                confidence,
            )
            self.safe_choice = safe_cuts.safe_step(*search)
            self.times_as_many = None if self.safe_choice is not None else safe_cuts.times_as_many(*search)

    def run_step(self, step: int) -> int:
        """The step of the run's own scores that gives the same matrix."""
        return len(self.scores.steps) - step if self.turned else step


def _turned(run: Run) -> Run:
    """The same predictions, from scores that point to the other class."""
    assert run.cases.scoring
    positive, low, pooled = run.cases.scoring
    # A score at the threshold stays with the class that it had.
    threshold = math.nextafter(run.view.threshold, math.inf if low else -math.inf)
    cases = replace(run.cases, scoring=Scoring(1 - positive, not low, pooled))
    return Run(cases, replace(run.view, threshold=threshold))
