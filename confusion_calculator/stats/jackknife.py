"""What the delta method misses in an average over small classes, found by leaving out one case at a time.

A class's ratio is curved in its counts. That biases it by about 1 / cases, and averaging more classes
shrinks the standard error but not the bias.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.stats.class_metrics import AVERAGED
from confusion_calculator.stats.slopes import Floats, averaged_forms

# What is left of a sum after its only case is taken out is rounding error, far below this share of it.
_NOTHING = 1e-9
_RECALL = list(AVERAGED).index("recall")
_NAMES = [*(f"macro {key}" for key in AVERAGED), "balanced_accuracy", *(f"weighted {key}" for key in AVERAGED)]
_PLAIN = len(AVERAGED) + 1
# Over TP, FP, FN and TN: what makes a class count in each average of _NAMES.
_USE, _SUPPORT = [1.0, 1, 1, 0], [1.0, 0, 1, 0]
_PRESENCE = np.array([_USE] * len(AVERAGED) + [_SUPPORT] * (len(AVERAGED) + 1))


class Deletions(NamedTuple):
    """Each way in which leaving out a case changes one class's TP, FP, FN and TN, as shares of the whole."""

    cells: Floats
    classes: NDArray[np.intp]
    changes: Floats
    # How many of the jackknife's samples make that change, times its factor of (n − 1) / n.
    times: Floats


class Correction(NamedTuple):
    bias: float
    added_variance: float
    # How much higher the average would be if the classes that count 0 for being undefined were like the rest.
    unknown: float


def corrections(deletions: Deletions, beta: float) -> dict[str, Correction]:
    """For balanced accuracy and each macro and weighted average, by name."""
    cells, classes, changes, times = deletions
    forms = _linear_forms(beta)
    tops, bottoms, weights = forms @ cells
    known = bottoms > 0
    bottoms[~known] = np.inf
    values = tops / bottoms
    weights[:_PLAIN] = weights[:_PLAIN] > 0
    weights /= weights.sum(axis=1, keepdims=True)
    observed = (values * weights).sum(axis=1)
    unknown_weight = (weights * ~known).sum(axis=1)
    weights *= known
    means = observed / np.maximum(weights.sum(axis=1), 1e-300)

    top_change, bottom_change, weight_change = forms @ changes
    weight_change[:_PLAIN] = 0
    value, bottom, weight = np.array([values, bottoms, weights])[:, :, classes]
    excess = (value - means[:, None]) * known[:, classes]
    # The change in a ratio is split into a straight and a curved part by algebra, since a difference
    # of two values would be all rounding error at large counts.
    straight = (top_change - value * bottom_change) / bottom
    growth = bottom_change / bottom
    # A class that loses the last case behind its ratio becomes like the rest.
    curved = np.divide(-straight * growth, 1 + growth, out=-excess - straight, where=1 + growth > _NOTHING)

    linear = weight * straight + weight_change * excess
    missed = weight * curved + weight_change * (straight + curved)
    # The jackknife overstates a small class's variance by about as much as the delta method understates it.
    added = np.maximum((missed * (2 * linear + missed)) @ times, 0) / 2
    by_class = np.array([np.bincount(classes, row, cells.shape[1]) for row in missed * times], dtype=np.float64)
    found = zip(_shared(by_class).tolist(), added.tolist(), (means * unknown_weight).tolist(), strict=True)
    return dict(zip(_NAMES, map(Correction._make, found), strict=True))


def _shared(by_class: Floats) -> Floats:
    """Each row's sum, shrunk by the part that one class could make up. Alone, a small class's bias is mostly noise."""
    total = by_class.sum(axis=1)
    shared: Floats = np.maximum(total**2 - (by_class**2).sum(axis=1), 0) / np.where(total, total, 1)
    return shared


@lru_cache(maxsize=8)
def _linear_forms(beta: float) -> Floats:
    """For each average, its metric's numerator and denominator, and a class's presence, as sums of the cells."""
    forms = averaged_forms(beta)
    return np.array([*np.concatenate([forms, forms[:, [_RECALL]], forms], axis=1), _PRESENCE])
