"""What a model's calibration means, in sentences."""

from collections.abc import Iterator, Mapping

from confusion_calculator.answers import formatting
from confusion_calculator.answers.formatting import percent, score
from confusion_calculator.answers.voice import Voice
from confusion_calculator.core.errors import quoted
from confusion_calculator.stats.probabilities.calibration import CalibrationVerdict, Point, distance_outside
from confusion_calculator.stats.probabilities.figures import ProbabilityFigures
from confusion_calculator.stats.probabilities.losses import LOSS_OF_ZERO

VERDICTS: dict[CalibrationVerdict, str] = {
    "overconfident": "Overconfident",
    "underconfident": "Underconfident",
    "too_high": "Too high",
    "too_low": "Too low",
    "no_sign": "No sign of miscalibration",
}
MEANINGS = {
    "calibration_error": "The typical gap between the curve and the diagonal. 0 is best.",
    "brier": "The squared error of the probabilities. 0 is best.",
    "log_loss": "Punishes confident mistakes hardest. 0 is best.",
    "auc": "How often a class's own case gets the higher probability for it. Chance is 0.5.",
    "slope": "1 is right. Under 1, the probabilities are too extreme.",
    "top_k": "The actual class is among the {k} likeliest.",
}
# A clear gap that is surely smaller than this is called slight.
_SLIGHT = 0.02


def sentences(figures: ProbabilityFigures, v: Voice, groups: Mapping[str, ProbabilityFigures]) -> Iterator[str]:
    """The verdict, what it looks like, and what the figures leave out."""
    assessment, verdict, error = figures.assessment, figures.verdict(), figures.calibration_error
    whose = "Its probabilities" + ("" if figures.positive is None else f" of {v.labels[figures.positive]}")
    whose = f"{whose} are" if figures.keys else "Its stated confidence is"
    if verdict == "no_sign":
        yield f"There is no sign that {whose[0].lower()}{whose[1:]} miscalibrated."
        if error.defined:
            cases = v.counted(assessment.cases, "case")
            yield f"With {cases}, a typical gap of up to {_points(error.numbers[2])} could still go unseen."
    else:
        is_slight = error.defined and error.numbers[2] < _SLIGHT
        yield f"{whose} {'slightly ' if is_slight else ''}{VERDICTS[verdict].lower()}."
        yield _example(figures, verdict, v)
        if is_slight:
            yield f"The typical gap is {_points(error.numbers[0])}."
        else:
            yield "Recalibrate on other cases before anyone acts on the number itself."
    verdicts = {name: group.verdict(len(groups)) for name, group in groups.items()}
    differing = [
        f"{quoted(name)} ({VERDICTS[group_verdict].lower()})"
        for name, group_verdict in verdicts.items()
        if group_verdict not in ("no_sign", verdict)
    ]
    if differing:
        yield f"The verdict differs in {formatting.listed(differing, rest='other groups')}."
    if assessment.zeros:
        yield _zeros(figures, v)
    if assessment.lacking:
        yield v.say(
            "That leaves out {cases} with a prediction but no probability.", cases=v.counted(assessment.lacking, "case")
        )


def _points(share: float) -> str:
    """A gap between two shares, as in "2.5 points"."""
    return f"{percent(share).removesuffix('%')} points"


def _example(figures: ProbabilityFigures, verdict: CalibrationVerdict, v: Voice) -> str:
    """A sentence on the bin that shows the verdict most surely."""

    def shows(point: Point) -> bool:
        exceeds = point.observed.numbers[0] > point.probability
        if verdict in ("too_high", "too_low"):
            return exceeds == (verdict == "too_low")
        # Of two classes, a probability under a half speaks for the other, so a timid one is too high.
        speaks_for_other = figures.positive is not None and point.probability < 0.5
        is_timid = not exceeds if speaks_for_other else exceeds
        return is_timid == (verdict == "underconfident")

    point = max(figures.curve, key=lambda point: (shows(point), distance_outside(point)))
    stated, observed = formatting.apart(point.probability, point.observed.numbers[0], "percent")
    if figures.positive is None:
        return f"When it says {stated}, it is right {observed} of the time."
    return v.say(
        "When it gives {said}, {seen} of the cases are {name}.",
        said=stated,
        seen=observed,
        name=v.labels[figures.positive],
    )


def _zeros(figures: ProbabilityFigures, v: Voice) -> str:
    """The sentences on cases whose actual class was given a probability of 0, and what they do to the log loss."""
    assessment = figures.assessment
    text = v.say("It gave the actual class a probability of 0 in {cases}.", cases=v.counted(assessment.zeros, "case"))
    text += f" The log loss counts that as {LOSS_OF_ZERO:.0f} each time"
    if assessment.zeros == assessment.cases:
        return f"{text}."
    loss_of_rest = assessment.averages["log_loss"].value - assessment.share_of_zeros * LOSS_OF_ZERO
    rest = loss_of_rest / max(1 - assessment.share_of_zeros, 1e-300)
    return f"{text}, and would be {score(max(rest, 0))} without."


def method(figures: ProbabilityFigures) -> str:
    """The probabilities' part of the methods paragraph."""
    judged = "the probability given to the prediction" if figures.positive is None else "one class's probability"
    text = (
        f"Calibration of {judged} was judged by a score test, corrected for skewness. The reliability curve has "
        f"{len(figures.curve)} bins of about equal weight, with a simultaneous Clopper-Pearson band, and the "
        "calibration error is the debiased root mean square gap over those bins."
    )
    if figures.keys:
        text += " The Brier score and log loss are as scikit-learn defines them."
    if "slope" in figures.keys:
        text += " The calibration slope is from a logistic regression on the log odds."
    return text
