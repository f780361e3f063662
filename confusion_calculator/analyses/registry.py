"""Every analysis, in the order of the page, the link and the exports."""

from collections.abc import Callable

from confusion_calculator.analyses.analysis import Answer
from confusion_calculator.core.lazy import Lazy
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.stats.assessing import has_probabilities

# For each, its class, and the part of a scenario without which it has nothing to answer and is not loaded.
_LISTED: dict[str, tuple[str, Callable[[Scenario], object]]] = {
    "judge": ("raters.judge.JudgeAnswer", lambda scenario: (ratings := scenario.run.cases.ratings) and ratings.judges),
    "agreement": ("raters.agreement.AgreementAnswer", lambda scenario: scenario.run.cases.ratings),
    "label_sets": ("label_sets.answer.LabelSetsAnswer", lambda scenario: scenario.run.cases.sets),
    "scores": ("scores.answer.ScoresAnswer", lambda scenario: scenario.run.scores),
    "probabilities": ("probabilities.answer.ProbabilitiesAnswer", lambda scenario: has_probabilities(scenario.run)),
    "handover": ("handover.answer.HandoverAnswer", lambda scenario: scenario.run.can_hand_over),
    "groups": ("groups.answer.GroupsAnswer", lambda scenario: scenario.run.cases.grouping),
    "models": ("models.answer.ModelsAnswer", lambda scenario: scenario.run.view.ranked),
    "population": ("real_use.answer.RealUseAnswer", lambda scenario: scenario.population),
    "compare": ("comparison.answer.ComparisonAnswer", lambda scenario: scenario.compared),
    "flagged": ("true_rate.answer.TrueRateAnswer", lambda scenario: scenario.flagged),
}
ANALYSES: Lazy[type[Answer]] = Lazy("analyses", {key: path for key, (path, _) in _LISTED.items()})


def is_fed(key: str, scenario: Scenario) -> bool:
    return bool(_LISTED[key][1](scenario))


def asked_in(scenario: Scenario) -> list[str]:
    """The keys of the analyses that it asks for. Scores feed those of probabilities without asking for them."""
    run = scenario.run
    given = {
        "judge": is_fed("judge", scenario),
        "agreement": run.cases.ratings,
        "label_sets": run.cases.sets,
        "scores": run.scores,
        "probabilities": not run.cases.scoring and has_probabilities(run),
        "handover": run.can_hand_over and (run.view.cut or scenario.error_goal or not run.cases.scoring),
        "groups": run.groups,
        "models": run.view.ranked,
        "population": scenario.population,
        "compare": scenario.is_comparing,
        "flagged": scenario.flagged,
    }
    return [key for key in ANALYSES if given[key]]


def recommended(scenario: Scenario) -> Scenario:
    """The scenario that a reader is shown: with the best model and each goal's cut, unless those were chosen.

    Flags on new cases, and sizes of predicted classes, come from the model as it was given, which therefore stays.
    """
    if scenario.flagged or scenario.picked_by_prediction:
        return scenario
    for key in ("judge", "models", "scores", "handover"):
        if key in scenario.unchosen and is_fed(key, scenario):
            scenario = ANALYSES[key].recommended(scenario)
    return scenario
