"""Every analysis, in the order of the page, the link and the exports."""

from collections.abc import Callable
from typing import NamedTuple

from confusion_calculator.analyses.analysis import Answer
from confusion_calculator.core.lazy import Lazy
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.stats.probabilities.assessing import has_probabilities


class _Listing(NamedTuple):
    """An analysis's class, which is loaded when it is used, and the tests of when that is."""

    path: str
    # Whether a scenario has what it needs.
    is_fed: Callable[[Scenario], object]
    # Whether a scenario that feeds it also asks for it, so that its section opens and a link holds it.
    is_asked: Callable[[Scenario], object] = lambda _: True


def _asks_to_hand_over(scenario: Scenario) -> object:
    """Whether a hand-over is asked for. Probabilities ask for it by themselves, and scores need a cut or a goal."""
    return scenario.run.view.cut or scenario.error_goal or not scenario.run.cases.scoring


_LISTED = {
    "judge": _Listing(
        "raters.judge.JudgeAnswer", lambda scenario: scenario.run.cases.ratings and scenario.run.cases.ratings.judges
    ),
    "agreement": _Listing("raters.agreement.AgreementAnswer", lambda scenario: scenario.run.cases.ratings),
    "label_sets": _Listing("label_sets.answer.LabelSetsAnswer", lambda scenario: scenario.run.cases.sets),
    "scores": _Listing(
        "scores.answer.ScoresAnswer", lambda scenario: scenario.run.cases.scoring, lambda scenario: scenario.run.scores
    ),
    # Scores from 0 to 1 feed these two without asking for them.
    "probabilities": _Listing(
        "probabilities.answer.ProbabilitiesAnswer",
        lambda scenario: has_probabilities(scenario.run),
        lambda scenario: not scenario.run.cases.scoring,
    ),
    "handover": _Listing(
        "handover.answer.HandoverAnswer", lambda scenario: scenario.run.can_hand_over, _asks_to_hand_over
    ),
    "groups": _Listing(
        "groups.answer.GroupsAnswer",
        lambda scenario: scenario.run.cases.grouping and scenario.run.view.group is None,
        lambda scenario: scenario.run.groups,
    ),
    "models": _Listing("models.answer.ModelsAnswer", lambda scenario: scenario.run.view.ranked),
    "population": _Listing("real_use.answer.RealUseAnswer", lambda scenario: scenario.population),
    "compare": _Listing("comparison.answer.ComparisonAnswer", lambda scenario: scenario.is_comparing),
    "flagged": _Listing("true_rate.answer.TrueRateAnswer", lambda scenario: scenario.flagged),
}
ANALYSES: Lazy[type[Answer]] = Lazy("analyses", {key: listing.path for key, listing in _LISTED.items()})


def fed_by(scenario: Scenario) -> list[str]:
    """The keys of the analyses for which a scenario has what they need."""
    return [key for key, listing in _LISTED.items() if listing.is_fed(scenario)]


def asked_in(scenario: Scenario) -> list[str]:
    """The keys of those that it also asks for."""
    return [key for key in fed_by(scenario) if _LISTED[key].is_asked(scenario)]


def recommended(scenario: Scenario) -> Scenario:
    """The scenario that a reader is shown: with the best model and each goal's cut, unless those were chosen.

    Flags on new cases, and sizes of predicted classes, come from the model as it was given, which therefore stays.
    """
    if scenario.flagged or scenario.picked_by_prediction:
        return scenario
    for key in ("judge", "models", "scores", "handover"):
        if key in scenario.unchosen and _LISTED[key].is_fed(scenario):
            scenario = ANALYSES[key].recommended(scenario)
    return scenario
