"""The figures over all labels, each with its gradient.

`cells` has a row each for TP, FP, FN and TN, and a column for each label. A gradient has the same shape.
"""

from typing import NamedTuple

import numpy as np

from confusion_calculator.core.scores import Floats
from confusion_calculator.stats.class_metrics import AVERAGED
from confusion_calculator.stats.gradients import averaged_forms
from confusion_calculator.stats.label_sets.catalogue import HAMMING_LOSS

# As weights on TP, FP, FN and TN.
_SUPPORT, _ERRORS = np.array([1.0, 0, 1, 0]), np.array([0.0, 1, 1, 0])


class Linearised(NamedTuple):
    """A figure, and how it moves with each count."""

    value: float
    gradient: Floats


def ratios(cells: Floats, top: Floats, bottom: Floats, smoothing: float = 0.0) -> tuple[Floats, Floats]:
    """Each label's ratio of two weighted sums of its cells, and the gradient. One that is undefined counts 0."""
    smoothed = cells + smoothing
    denominators = np.where(bottom @ cells > 0, bottom @ smoothed, np.inf)
    values = top @ smoothed / denominators
    return values, (top[:, None] - values * bottom[:, None]) / denominators


def over_labels(cells: Floats, beta: float, smoothing: float = 0.0) -> dict[str, Linearised]:
    """Each average by its name, as in "macro f1", and the Hamming loss. `smoothing` is added to every count."""
    labels, supports = cells.shape[1], _SUPPORT @ cells
    total = max(supports.sum(), 1)

    def pooled(top: Floats, bottom: Floats) -> Linearised:
        (value,), gradient = ratios(cells.sum(axis=1, keepdims=True), top, bottom, smoothing * labels)
        return Linearised(float(value), gradient.repeat(labels, axis=1))

    figures = {HAMMING_LOSS: pooled(_ERRORS, np.ones(4))}
    for key, top, bottom in zip(AVERAGED, *averaged_forms(beta), strict=True):
        values, gradient = ratios(cells, top, bottom, smoothing)
        weighted = float((values * supports).sum() / total)
        reweighting = _SUPPORT[:, None] * (values - weighted)
        figures[f"micro {key}"] = pooled(top, bottom)
        figures[f"macro {key}"] = Linearised(float(values.mean()), gradient / labels)
        figures[f"weighted {key}"] = Linearised(weighted, (gradient * supports + reweighting) / total)
    return figures


def independent_variances(cells: Floats, gradient: Floats) -> Floats:
    """Each label's part of a figure's variance, if cases and labels were independent."""
    centred = gradient - (cells * gradient).sum(axis=0) / cells.sum(axis=0)
    variances: Floats = (cells * centred**2).sum(axis=0)
    return variances
