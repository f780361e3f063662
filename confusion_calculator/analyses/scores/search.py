"""A goal put to the scores, for the class that the report looks for, which need not be the one they point to."""

import math
from dataclasses import replace

from confusion_calculator.analyses.scores import goals
from confusion_calculator.core.cases import Scoring
from confusion_calculator.core.run import Run
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.stats.scored import Curves, curves_of


class Search:
    """The steps of score that meet a goal.

    Its curves and steps are those of the class that is sought. `own_step` gives the run's step for one of them.
    """

    def __init__(self, curves: Curves, scenario: Scenario) -> None:
        goal, population, confidence = scenario.goal, scenario.population, scenario.settings.confidence
        self.turned = scenario.known_positive not in (None, curves.counted.positive)
        self.curves = (self.turned and curves_of(_turned(curves.run), curves.level)) or curves
        # Shares come from the first, which has the weights in it, and numbers of cases from the second.
        self.scores, self.counted = self.curves.scores, self.curves.counted
        self.prevalence = None
        if population and population.of == "actual":
            self.prevalence = population.sizes[self.scores.positive] / sum(population.sizes)
        self.choice = self.safe_choice = None
        self.positives_worth = 0.0
        if goal and all(self.scores.steps.sizes):
            self.choice = goals.chosen_step(self.scores, goal, self.prevalence)
            if goal.recall:
                self.positives_worth = self.curves.positives_worth(self.choice or 0, 1 - confidence)
                self.safe_choice = goals.safe_step(self.scores, goal.recall, confidence, self.positives_worth)

    def own_step(self, step: int) -> int:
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
