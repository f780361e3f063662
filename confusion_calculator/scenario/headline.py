"""The figures that each field, and users of a scale, look for first."""

from confusion_calculator.core.vocabulary import Vocabulary
from confusion_calculator.scenario.scenario import Scenario

_USUAL = "accuracy precision recall f1 baseline_accuracy balanced_accuracy mcc kappa"
# For two classes, and for more.
_HEADLINES: dict[Vocabulary, tuple[str, str]] = {
    "ml": (_USUAL, _USUAL),
    "medicine": (
        "recall specificity precision npv accuracy baseline_accuracy lr_positive lr_negative",
        "recall specificity precision accuracy baseline_accuracy balanced_accuracy mcc kappa",
    ),
    "mapping": (
        "accuracy precision recall kappa false_discovery_rate false_negative_rate baseline_accuracy balanced_accuracy",
        "accuracy precision recall kappa f1 baseline_accuracy balanced_accuracy mcc",
    ),
}
_FOR_A_SCALE = "accuracy within_one_step kappa_quadratic mean_signed_difference kappa_linear kappa baseline_accuracy"


def f_key(scenario: Scenario) -> str:
    """The F score that the user asked for."""
    return "f1" if scenario.settings.beta == 1 else "f_beta"


def headline_keys(scenario: Scenario, *, averaged: bool = False) -> list[str]:
    """`averaged` asks for those of several classes, though there are two."""
    vocabulary = scenario.settings.vocabulary
    if scenario.ordering.is_scale:
        keys = [*_FOR_A_SCALE.split(), "f1" if vocabulary == "ml" else "balanced_accuracy"]
    else:
        keys = _HEADLINES[vocabulary][averaged or scenario.matrix.size > 2].split()
    if f_key(scenario) == "f_beta":
        keys[keys.index("f1") if "f1" in keys else -1] = "f_beta"
    return keys
