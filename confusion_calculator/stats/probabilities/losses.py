"""The figures of probabilities that are means of a value for each case: the losses, top-k accuracy and AUC."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.core.assessments import Average, FigureKey
from confusion_calculator.core.cases import Codes, Mask
from confusion_calculator.core.confidence import LEAST_PROBABILITY
from confusion_calculator.core.kinds import searched
from confusion_calculator.core.scores import Floats
from confusion_calculator.stats import curves
from confusion_calculator.stats.estimate import Estimate, Level, Limits, with_more_at
from confusion_calculator.stats.means import as_loss, as_normal, as_share, limited, size_of

TOP_K: dict[FigureKey, int] = {"top_2": 2, "top_3": 3, "top_5": 5}
NAMES: dict[FigureKey, str] = {
    "brier": "Brier score",
    "log_loss": "Log loss",
    "auc": "AUC",
    "slope": "Calibration slope",
    **{key: f"Top-{k} accuracy" for key, k in TOP_K.items()},
}
LOSS_OF_ZERO = -math.log(LEAST_PROBABILITY)
# The losses of a mistake that was made with 95% confidence, of which limits allow for a few more.
_MISTAKES = {"brier": 0.9, "log_loss": 3.0}


class Ranks(NamedTuple):
    """A value for each row, whose mean is the AUC and varies as that does (DeLong's placements)."""

    values: Floats
    # The share of all cases that the positives are worth.
    share_of_positives: float


def losses(table: Floats, actual: Codes, order: Codes) -> dict[FigureKey, NDArray[Any]]:
    """Each row's losses and hits. `actual` has the place of its class's column.

    Of equal probabilities, the class that comes later in `order` ranks first, as in scikit-learn.
    """
    of_actual, classes = table[np.arange(len(table)), actual], table.shape[1]
    squares = np.maximum(np.einsum("ij,ij->i", table, table) - of_actual * of_actual, 0) + (1 - of_actual) ** 2
    row_losses: dict[FigureKey, NDArray[Any]] = {
        "brier": squares / 2 if classes == 2 else squares,
        "log_loss": -np.log(of_actual.clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)),
    }
    ahead = np.count_nonzero(
        np.where(order > order[actual, None], table >= of_actual[:, None], table > of_actual[:, None]), axis=1
    )
    return row_losses | {key: ahead < k for key, k in TOP_K.items() if k < classes}


def ranks(columns: Iterable[tuple[Floats, Mask]], shares: Floats) -> Ranks | None:
    """The placements for the mean AUC of some columns of scores, each given with its positive rows.

    A column without positives or without negatives is left out. None if all are.
    """
    values, inverses = np.zeros(len(shares)), []
    for scores, positive in columns:
        if 0 < np.count_nonzero(positive) < len(shares):
            rows = np.flatnonzero(positive)
            values += _placements(np.ascontiguousarray(scores), rows, shares)
            share = float(shares[rows].sum())
            inverses.append(1 / max(min(share, 1 - share), 1e-300))
    return Ranks(values / len(inverses), min(len(inverses) ** 2 / sum(inverses), 1.0)) if inverses else None


def _placements(scores: Floats, positives: Codes, shares: Floats) -> Floats:
    """One AUC, plus each row's influence on it. Only the positives are sorted, since they are usually few."""
    steps, step_of = np.unique(scores[positives], return_inverse=True)
    # A place for each step, and for each gap around those.
    places = searched(steps, scores)
    places += places + (steps.take(places, mode="clip") == scores)
    negative_shares = shares.copy()
    negative_shares[positives] = 0
    positives_at = np.bincount(2 * step_of + 1, shares[positives], 2 * len(steps) + 1)
    negatives_at = np.bincount(places, negative_shares, len(positives_at))
    outranked, outranking = ((side.cumsum() - side / 2) / side.sum() for side in (negatives_at, positives_at))
    area = float(positives_at @ outranked / positives_at.sum())
    values: Floats = (area + (1 - outranking - area) / negatives_at.sum())[places]
    values[positives] = area + (outranked[places[positives]] - area) / positives_at.sum()
    return values


def figure_of(key: FigureKey, average: Average, level: Level, share_of_positives: float, two_classes: bool) -> Estimate:
    """One of these figures with its limits."""
    if key == "brier":
        top = 1.0 if two_classes else 2.0
        return as_loss(average, level, _MISTAKES[key] * top, max(top, average.value))
    if key == "log_loss":
        return as_loss(average, level, _MISTAKES[key], math.inf)
    if key == "slope":
        return as_normal(average, level)
    return _auc(average, level, share_of_positives) if key == "auc" else as_share(average, level)


def _auc(average: Average, level: Level, share_of_positives: float) -> Estimate:
    """A mean of placements as an AUC, with limits at its effective size."""
    size, area = size_of(average, level.tail), average.value
    positives = max(size * share_of_positives, 1)
    limits = curves.auc_limits(area, math.sqrt(average.variance / size), (positives, max(size / 2, 1)), level.z)
    limits = limits.holding(with_more_at(area, 0.5, level.z**2 / positives))
    return limited(average, Limits(limits.low, limits.high, limits.method))
