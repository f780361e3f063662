"""The catalogue of metrics for the whole matrix. A new metric is a record here, with its gradient."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Literal

from confusion_calculator.stats import gradients
from confusion_calculator.stats.estimate import ALMOST_ONE, ratio, weighted_mean
from confusion_calculator.stats.metric import Metric
from confusion_calculator.stats.tally import Tally, spread

# A term of a formula: a number, or numbers to be added up.
Term = int | float | tuple[float, ...]


@dataclass(frozen=True, kw_only=True, eq=False)
class OverallMetric(Metric):
    """A metric of the whole matrix."""

    # The value for a tally with cases, or the reason why it has none.
    value: Callable[[Tally], float | str]
    # The numbers that stand in for the formula's terms in the working.
    terms: Callable[[Tally], Mapping[str, Term]]
    # The interval comes from this, even for a proportion. Accuracy and its baseline have none, since `metrics.py`
    # estimates those itself.
    gradient: Callable[[gradients.Shares], gradients.Gradient] | None = None
    # Whether a random sample gives its large-sample standard error, which reports customarily quote.
    quotes_error: bool = False
    # The cells that the working lights up most.
    leads: Literal["diagonal", "errors", "biggest row"] = "diagonal"


def _recalls(tally: Tally) -> tuple[float, ...]:
    return tuple(ratio(tally.cells[i].tp, tally.rows[i]) for i in tally.with_cases)


def _mcc_terms(tally: Tally) -> dict[str, int]:
    observed, chance = tally.disagreement(0)
    return {
        "covariance": chance - observed,
        "actual variance": spread(tally.rows),
        "predicted variance": spread(tally.columns),
    }


def _mcc(tally: Tally) -> float | str:
    covariance, actual, predicted = _mcc_terms(tally).values()
    if not actual:
        return "every case belongs to one class"
    if not predicted:
        return "every prediction is the same class"
    size = math.sqrt(covariance**2 / (actual * predicted))
    if covariance**2 != actual * predicted:
        size = min(size, ALMOST_ONE)
    return size if covariance >= 0 else -size


def _kappa(tally: Tally, power: int) -> float | str:
    """Cohen's kappa, or the reason why there is none. `power` is 0 for plain, 1 for linear and 2 for quadratic."""
    if power and tally.no_order is not None:
        return tally.no_order
    observed, chance = tally.disagreement(power)
    return ratio(chance - observed, chance) if chance else "every case and every prediction is the same class"


def _kappa_terms(tally: Tally) -> dict[str, Term]:
    squared = tally.total**2
    chance = ratio(squared - tally.disagreement(0)[1], squared)
    return {"accuracy": ratio(tally.correct, tally.total), "chance agreement": chance}


def _weighted_kappa(key: str, name: str, power: int, cost: str) -> OverallMetric:
    return OverallMetric(
        key=key,
        name=name,
        meaning="Kappa for classes on a scale, in the grid's order, with numbers as far apart as their values. "
        f"An error costs {cost}.",
        formula="1 − {mean cost} / {mean cost by chance}",
        style="score",
        bottom=-1.0,
        value=partial(_kappa, power=power),
        terms=lambda t: {
            term: amount / (t.total**2 * t.scale.step**power)
            for term, amount in zip(("mean cost", "mean cost by chance"), t.disagreement(power), strict=True)
        },
        gradient=partial(gradients.kappa, power=power),
        quotes_error=True,
        leads="errors",
    )


def _gwet_chance(tally: Tally) -> tuple[int, int]:
    """Gwet's chance agreement, as an exact numerator and denominator."""
    usage = [row + column for row, column in zip(tally.rows, tally.columns, strict=True)]
    return spread(usage), 4 * tally.total**2 * (tally.size - 1)


def _gwet_ac1(tally: Tally) -> float:
    chance, whole = _gwet_chance(tally)
    return ratio(tally.correct * whole - chance * tally.total, tally.total * (whole - chance))


_RECORDS = (
    OverallMetric(
        key="accuracy",
        name="Accuracy",
        mapping="Overall accuracy",
        meaning="The share of all predictions that were right.",
        formula="{correct} / {total}",
        value=lambda t: ratio(t.correct, t.total),
        terms=lambda t: {"correct": t.correct, "total": t.total},
    ),
    OverallMetric(
        key="baseline_accuracy",
        name="Baseline accuracy",
        medicine="No-information rate",
        meaning="The accuracy of always guessing the biggest class.",
        formula="{biggest class} / {total}",
        direction=0,
        value=lambda t: ratio(max(t.rows), t.total),
        terms=lambda t: {"biggest class": max(t.rows), "total": t.total},
        leads="biggest row",
    ),
    OverallMetric(
        key="balanced_accuracy",
        name="Balanced accuracy",
        meaning="The mean recall of the classes that have cases, so that a rare class counts as much as a common one.",
        formula="({sum of recalls}) / {classes with cases}",
        value=lambda t: weighted_mean(_recalls(t), [1] * len(t.with_cases)),
        terms=lambda t: {"sum of recalls": _recalls(t), "classes with cases": len(t.with_cases)},
        gradient=lambda s: s.mean("recall", s.tally.with_cases),
    ),
    OverallMetric(
        key="mcc",
        name="MCC",
        meaning="Matthews correlation coefficient: the correlation between actual and predicted classes. "
        "1 is perfect, 0 is guessing, and below 0 is worse than guessing.",
        formula="{covariance} / √({actual variance} × {predicted variance})",
        style="score",
        bottom=-1.0,
        value=_mcc,
        terms=_mcc_terms,
        gradient=gradients.mcc,
    ),
    OverallMetric(
        key="kappa",
        name="Cohen's kappa",
        meaning="How far accuracy gets from chance agreement (0) to perfect (1). Chance agreement is the "
        "accuracy of the same predictions dealt out at random.",
        formula="({accuracy} − {chance agreement}) / (1 − {chance agreement})",
        style="score",
        bottom=-1.0,
        value=partial(_kappa, power=0),
        terms=_kappa_terms,
        gradient=partial(gradients.kappa, power=0),
        quotes_error=True,
    ),
    _weighted_kappa("kappa_linear", "Linear weighted kappa", 1, "the number of steps it is off by"),
    _weighted_kappa("kappa_quadratic", "Quadratic weighted kappa", 2, "the square of the steps it is off by"),
    OverallMetric(
        key="gwet_ac1",
        name="Gwet's AC1",
        meaning="Like kappa, with a chance term that stays small when one class dominates.",
        formula="({accuracy} − {Gwet's chance}) / (1 − {Gwet's chance})",
        style="score",
        bottom=-1.0,
        value=_gwet_ac1,
        terms=lambda t: {"accuracy": ratio(t.correct, t.total), "Gwet's chance": ratio(*_gwet_chance(t))},
        gradient=gradients.gwet_ac1,
    ),
)

OVERALL_METRICS = {metric.key: metric for metric in _RECORDS}
