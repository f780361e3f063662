"""What the delta method misses in an average over small classes, found by leaving out one case at a time.

A class's ratio is curved in its counts. That biases it by about 1 / cases, and averaging more classes
shrinks the standard error but not the bias.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from confusion_calculator.core.matrix import Axis
from confusion_calculator.core.scores import Floats
from confusion_calculator.stats.class_metrics import AVERAGED
from confusion_calculator.stats.gradients import averaged_forms

# What is left of a sum after its only case is taken out is rounding error, far below this share of it.
_NOTHING = 1e-9
_RECALL = list(AVERAGED).index("recall")
_NAMES = [*(f"macro {key}" for key in AVERAGED), "balanced_accuracy", *(f"weighted {key}" for key in AVERAGED)]
# The first so many of those count each class equally.
_PLAIN = len(AVERAGED) + 1
# Over TP, FP, FN and TN: what makes a class count in each average of _NAMES.
_USE, _SUPPORT = [1.0, 1, 1, 0], [1.0, 0, 1, 0]
_PRESENCE = np.array([_USE] * len(AVERAGED) + [_SUPPORT] * (len(AVERAGED) + 1))


class Deletions(NamedTuple):
    """The ways in which leaving out a case changes each class's TP, FP, FN and TN, as shares of the whole."""

    # By cell and class.
    cells: Floats
    # By cell, way and class.
    changes: Floats
    # By way and class: how many of the jackknife's samples make that change, times its factor of (n − 1) / n.
    times: Floats


def single_deletions(counts: Floats) -> Deletions:
    """The deletions of independent cases, from each class's TP, FP, FN and TN. The case left out is one of those."""
    total = float(counts[:, 0].sum())
    changes = -np.eye(4)[:, :, None].repeat(counts.shape[1], axis=2) / total
    return Deletions(counts / total, changes, counts / total * (total - 1))


def deletions_within_strata(cells: Floats, counts: Floats, sizes: Floats, of: Axis) -> Deletions:
    """The deletions of a sample drawn class by class.

    `counts` has a row for each class on the axis `of`, and `sizes` their shares. A stratum keeps its weight, so the
    cell that loses a case shrinks and the stratum's other cells grow.
    """
    totals = np.maximum(counts.sum(axis=1), 1)
    counts = counts * (totals > 1)[:, None]
    # For each class, the strata that send it cases come first. Most of a large matrix is empty and is skipped.
    strata = np.argsort(counts == 0, axis=0, kind="stable")[: (counts > 0).sum(axis=0).max()]
    classes, cases = np.arange(len(counts)), totals[strata]
    share, rest = counts[strata, classes] / cases, (cases - counts[strata, classes]) / cases
    in_own_stratum = (strata == classes).astype(np.float64)
    # What a class gains in its own stratum is a TP instead of a miss; in another, an error instead of a TN.
    lost, gained = -in_own_stratum, 1 - in_own_stratum
    fp, fn = (gained, lost) if of == "actual" else (lost, gained)
    gain = np.array([in_own_stratum, fp, fn, -gained]) * (sizes[strata] / np.maximum(cases - 1, 1) * (share > 0))
    return Deletions(
        cells,
        np.concatenate([-gain * rest, gain * share], axis=1),
        np.concatenate([share * (cases - 1), rest * (cases - 1)]),
    )


class Correction(Struct, frozen=True):
    """What the jackknife finds for one average: its bias, and the variance that the delta method misses."""

    bias: float
    added_variance: float
    # How much higher the average would be if the classes that count 0 for being undefined were like the rest.
    unknown: float


def corrections(deletions: Deletions, beta: float) -> dict[str, Correction]:
    """The corrections to balanced accuracy and to each macro and weighted average, by name."""
    cells, changes, times = deletions
    forms = _linear_forms(beta)
    numerators, denominators, weights = (forms @ cells).reshape(3, len(_NAMES), 1, -1)
    defined = denominators > 0
    denominators[~defined] = np.inf
    values = numerators / denominators
    weights[:_PLAIN] = weights[:_PLAIN] > 0
    unknown = weights * ~defined
    weights -= unknown
    observed, counted, uncounted = np.array([values * weights, weights, unknown]).sum(axis=3, keepdims=True)
    means = observed / (counted + 1e-300)
    excess = (values - means) * defined

    numerator_change, denominator_change, weight_change = (forms @ changes.reshape(4, -1)).reshape(
        3, len(_NAMES), *times.shape
    )
    weight_change[:_PLAIN] = 0
    # The change in a ratio is split into a straight and a curved part by algebra, since a difference
    # of two values would be all rounding error at large counts.
    straight = (numerator_change - values * denominator_change) / denominators
    shrinkage = denominator_change / -denominators
    left = 1 - shrinkage
    # A class that loses the last case behind its ratio becomes like the rest.
    curved = np.divide(straight * shrinkage, left, out=-excess - straight, where=left > _NOTHING)

    linear = weights * straight + weight_change * excess
    missed = weights * curved + weight_change * (straight + curved)
    biases = missed * times
    by_class = biases.sum(axis=1)
    sums = by_class, by_class * by_class, (biases * (2 * linear + missed)).sum(axis=1)
    rows = np.concatenate([np.array(sums).sum(axis=2), np.array([means, counted, uncounted])[..., 0, 0]]).T
    return {name: _correction(*row) for name, row in zip(_NAMES, rows.tolist(), strict=True)}


def _correction(
    bias: float, squares: float, variance: float, mean: float, counted: float, uncounted: float
) -> Correction:
    """One average's correction, from sums over its classes. `squares` is the sum of their squared biases."""
    weight = counted + uncounted
    # Alone, a small class's bias is mostly noise, so the sum is shrunk by the part that one class could make up.
    shared = bias - squares / bias if bias * bias > squares else 0.0
    # The jackknife overstates a small class's variance by about as much as the delta method understates it.
    return Correction(shared / weight, max(variance, 0) / (2 * weight**2), mean * uncounted / weight)


@lru_cache(maxsize=8)
def _linear_forms(beta: float) -> Floats:
    """Each average's numerator, denominator and test of a class's presence, as weights on TP, FP, FN and TN."""
    forms = averaged_forms(beta)
    return np.array([*np.concatenate([forms, forms[:, [_RECALL]], forms], axis=1), _PRESENCE]).reshape(-1, 4)
