"""Intervals for smooth functions of the whole matrix. docs/methods.md gives the steps and their coverage."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from confusion_calculator.core.scores import Floats
from confusion_calculator.stats.estimate import Limits
from confusion_calculator.stats.gradients import class_cells, off_diagonal
from confusion_calculator.stats.tally import Tally

DELTA = "Delta method with Wilson limits"
_DOWN_AND_UP = np.array([[-1.0], [1.0]])


def pseudo_counts(tally: Tally) -> Floats:
    """One case, half right and half wrong, spread over the classes in use, so that no variance is zero."""
    return _pseudo_counts(tally.size, tuple(tally.in_use))[0]


def pseudo_cells(tally: Tally) -> Floats:
    """What the case of `pseudo_counts` adds to each class's TP, FP, FN and TN."""
    return _pseudo_counts(tally.size, tuple(tally.in_use))[1]


@lru_cache(maxsize=8)
def _pseudo_counts(size: int, in_use: tuple[int, ...]) -> tuple[Floats, Floats]:
    used = np.zeros(size)
    used[list(in_use)] = 1
    while used.sum() < 2:
        used[np.argmin(used)] = 1
    classes = used.sum()
    wrong = np.outer(used, used) * off_diagonal(size) / (classes - 1)
    pseudo: Floats = (np.diag(used) + wrong) / (2 * classes)
    pseudo.flags.writeable = False
    return pseudo, class_cells(pseudo)


def delta_limits(
    values: Sequence[float],
    bottoms: Sequence[float],
    smoothed_values: Sequence[float],
    variances: Floats,
    added_variances: Sequence[float],
    influences: Floats,
    z: float,
    wilson: Callable[[Floats, Floats, float], tuple[Floats, Floats]],
) -> list[Limits]:
    """Wilson limits around each value, for the number of cases at which a proportion is as uncertain.

    `variances` belong to the smoothed matrix. `influences` holds how far one more case could move each
    metric, a row of them for each cell. Each limit allows for one such case in its own direction, because
    the data cannot show errors that a small class was too small to make. An added variance makes up for
    small classes too, so only the larger of the two counts.
    """
    bottom = np.array(bottoms)
    span = 1 - bottom
    smoothed = ((np.array(smoothed_values) - bottom) / span).clip(0, 1)
    # From here on, the first row is for the lower limit and the second for the upper.
    room = np.array([smoothed, 1 - smoothed])
    step = np.maximum([-influences.min(axis=1), influences.max(axis=1)], 0) / span
    # One case cannot take a figure past the end of its range.
    step *= room / (room + step + 1e-300)
    moved = smoothed + step * _DOWN_AND_UP
    squared = span * span
    allowance = np.maximum(step * step, added_variances / squared)
    cases = np.maximum(moved * (1 - moved), 1e-16) / np.maximum(variances / squared + allowance, 1e-60)
    share = (np.array(values) - bottom) / span
    lows, highs = wilson(share * cases, (1 - share) * cases, z)
    pairs = zip((bottom + span * lows[0]).tolist(), (bottom + span * highs[1]).tolist(), strict=True)
    return [Limits(low, high, DELTA) for low, high in pairs]
