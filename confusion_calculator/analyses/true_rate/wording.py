"""The true rate, or why there is none, in sentences."""

from collections.abc import Iterator

from confusion_calculator.analyses.true_rate.correction import TrueRate
from confusion_calculator.answers import formatting
from confusion_calculator.answers.formatting import percent
from confusion_calculator.answers.voice import Voice


def sentences(v: Voice, found: TrueRate) -> Iterator[str]:
    results, positive = v.results, v.results.scenario.positive or 0
    label, flagged = v.labels[positive], percent(found.flagged.numbers[0])
    figures = results.metrics.classes[positive]
    recall, alarms = (formatting.figure(figures[key], "percent") for key in ("recall", "false_positive_rate"))
    behaviour = f"In the matrix it flags {recall} of actual {label} cases and {alarms} of the others"
    if found.outcome == "untested":
        yield "The rate cannot be corrected until the matrix has actual cases of both classes."
    elif found.outcome == "near chance":
        yield "The checker is too near chance to correct its rate."
        yield f"{behaviour}, and with so little between those its flags say next to nothing about the true rate."
    elif found.outcome == "inverted":
        yield "The checker does worse than chance, so its rate is not corrected."
        yield f"{behaviour}. Check for swapped labels."
    elif not found.rate.defined:
        yield f"This checker could hardly produce a flagged share of {flagged}, so no true rate is given."
        yield f"{behaviour}, so any mix should land between those. The new cases may differ from the matrix's."
    else:
        yield f"The checker flagged {flagged}; the true rate of {label} is about {v.with_limits(found.rate)}."
        if found.outcome == "clipped":
            yield (
                f"{behaviour}. A share outside that range is one it could hardly produce but for sampling error, "
                "so the estimate is cut off at the edge: go by the interval."
            )
        else:
            yield f"{behaviour}. The interval covers the error in both samples, if it behaves alike on new cases."
