"""The figures that each field, and users of a scale, look for first."""

from confusion_calculator.core.cases import MAJORITY
from confusion_calculator.core.vocabulary import Vocabulary
from confusion_calculator.scenario.scenario import Scenario

# The page has tiles for so many of the first, and the rest are among all its metrics.
ON_THE_PAGE = 6
_USUAL = "accuracy precision recall f1 mcc kappa baseline_accuracy balanced_accuracy"
# For two classes, and for more.
_HEADLINES: dict[Vocabulary, tuple[str, str]] = {
    "ml": (_USUAL, _USUAL),
    "medicine": (
        "recall specificity precision npv lr_positive lr_negative accuracy baseline_accuracy",
        "recall specificity precision accuracy mcc kappa baseline_accuracy balanced_accuracy",
    ),
    "mapping": (
        "accuracy precision recall kappa false_discovery_rate false_negative_rate baseline_accuracy balanced_accuracy",
        "accuracy precision recall kappa f1 mcc baseline_accuracy balanced_accuracy",
    ),
}
_FOR_A_SCALE = "accuracy within_one_step kappa_quadratic mean_signed_difference kappa_linear kappa baseline_accuracy"
# These stay the same when two raters change places.
_FOR_RATERS = "accuracy kappa gwet_ac1 f1"


def f_key(scenario: Scenario) -> str:
    """The F score that the user asked for."""
    return "f1" if scenario.settings.beta == 1 else "f_beta"


def headline_keys(scenario: Scenario, *, averaged: bool = False) -> list[str]:
    """The keys of the figures to show first. `averaged` asks for those of several classes, though there are two."""
    vocabulary = scenario.settings.vocabulary
    if ratings := scenario.run.cases.ratings:
        if scenario.ordering.is_scale:
            of_pair = _FOR_A_SCALE
        elif ratings.pair[0] == MAJORITY:
            of_pair = _USUAL
        else:
            of_pair = _FOR_RATERS
        keys = [key for key in of_pair.split() if key != "baseline_accuracy"]
    elif scenario.ordering.is_scale:
        keys = [*_FOR_A_SCALE.split(), "f1" if vocabulary == "ml" else "balanced_accuracy"]
    else:
        for_two, for_more = _HEADLINES[vocabulary]
        keys = (for_more if averaged or scenario.matrix.size > 2 else for_two).split()
    if f_key(scenario) == "f_beta":
        # F-beta always gets a tile. It takes the place of F1, or else the last figure makes way.
        keys.insert(min(keys.index("f1") if "f1" in keys else len(keys), ON_THE_PAGE - 1), "f_beta")
        keys.remove("f1" if "f1" in keys else keys[-1])
    return keys
