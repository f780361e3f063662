"""The true rate, or why there is none, in sentences."""

from collections.abc import Iterator

from confusion_calculator.analyses.true_rate.correction import CorrectionOutcome, TrueRate
from confusion_calculator.answers.formatting import percent
from confusion_calculator.answers.voice import Voice
from confusion_calculator.stats.estimate import ratio
from confusion_calculator.stats.tally import Cells

_BEHAVIOUR = "In the matrix it flags {recall} of actual {label} cases and {alarms} of the others"
_RATE = "The checker flagged {flagged}; the true rate of {label} is about {rate}."
_IMPOSSIBLE = (
    "This checker could hardly produce a flagged share of {flagged}, so no true rate is given.",
    f"{_BEHAVIOUR}, so any mix should land between those. The new cases may differ from the matrix's.",
)
_TEXTS: dict[CorrectionOutcome, tuple[str, ...]] = {
    "untested": ("The rate cannot be corrected until the matrix has actual cases of both classes.",),
    "near chance": (
        "The checker is too near chance to correct its rate.",
        f"{_BEHAVIOUR}, and with so little between those its flags say next to nothing about the true rate.",
    ),
    "inverted": (
        "The checker does worse than chance, so its rate is not corrected.",
        f"{_BEHAVIOUR}. Check for swapped labels.",
    ),
    "too few": _IMPOSSIBLE,
    "too many": _IMPOSSIBLE,
    "clipped": (
        _RATE,
        f"{_BEHAVIOUR}. A share outside that range is one it could hardly produce but for sampling error, "
        "so the estimate is cut off at the edge: go by the interval.",
    ),
    "corrected": (
        _RATE,
        f"{_BEHAVIOUR}. The interval covers the error in both samples, if it behaves alike on new cases.",
    ),
}


def sentences(v: Voice, correction: TrueRate, cells: Cells) -> Iterator[str]:
    """The true rate or why there is none, and how the checker behaves in the matrix."""
    results, positive = v.results, v.results.scenario.positive or 0
    label, flagged = v.labels[positive], percent(correction.flagged.numbers[0])
    shares = (cells.tp, cells.support), (cells.fp, cells.others)
    recall, alarms = (percent(ratio(flags, cases or 1)) for flags, cases in shares)
    rate = v.with_limits(correction.rate) if correction.rate.defined else ""
    for text in _TEXTS[correction.outcome]:
        yield v.say(text, label=label, flagged=flagged, recall=recall, alarms=alarms, rate=rate)
    if results.scenario.run.unanswered and correction.outcome != "untested":
        yield v.say("A case without an answer counts as not flagged, so the new cases should include such cases too.")
