"""Every analysis, in the order of the page, the link and the exports."""

from collections.abc import Callable

from confusion_calculator.analyses.analysis import Answer
from confusion_calculator.core.lazy import Lazy
from confusion_calculator.scenario.scenario import Scenario

# For each, its class, and the part of a scenario without which it has nothing to answer and is not loaded.
_LISTED: dict[str, tuple[str, Callable[[Scenario], object]]] = {
    "scores": ("scores.answer.ScoresAnswer", lambda scenario: scenario.run.scores),
    "groups": ("groups.answer.GroupsAnswer", lambda scenario: scenario.run.cases.grouping),
    "models": ("models.answer.ModelsAnswer", lambda scenario: scenario.run.view.ranked),
    "population": ("real_use.answer.RealUseAnswer", lambda scenario: scenario.population),
    "compare": ("comparison.answer.ComparisonAnswer", lambda scenario: scenario.compared),
    "flagged": ("true_rate.answer.TrueRateAnswer", lambda scenario: scenario.flagged),
}
ANALYSES: Lazy[type[Answer]] = Lazy("analyses", {key: path for key, (path, _) in _LISTED.items()})


def is_fed(key: str, scenario: Scenario) -> bool:
    return bool(_LISTED[key][1](scenario))


def recommended(scenario: Scenario) -> Scenario:
    """The scenario that a reader is shown: with the best model and the goal's threshold, unless those were chosen.

    Flags on new cases, and sizes of predicted classes, come from the model as it was given, which therefore stays.
    """
    if scenario.flagged or scenario.picked_by_prediction:
        return scenario
    for key in sorted(scenario.unchosen):
        if is_fed(key, scenario):
            scenario = ANALYSES[key].recommended(scenario)
    return scenario
