"""Whether the share that is right rises or falls steadily over time, within the actual classes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from confusion_calculator.stats.hits import Hits
from confusion_calculator.stats.special import normal_below


class Trend(NamedTuple):
    """The change over time in the share that is right, with its p-value."""

    # Along the fitted line, from the first time to the last.
    change: float
    # Two-sided.
    p_value: float


def trend(hits: Sequence[Sequence[Hits]], times: Sequence[float]) -> Trend:
    """Mantel's extension of the Cochran-Armitage test. The rows are the times, and the columns actual classes."""
    weights = np.array([[float(cell.weight) for cell in row] for row in hits])
    hit_weights = np.array([[cell.share if cell.weight else 0.0 for cell in row] for row in hits]) * weights
    totals = np.maximum(weights.sum(axis=0), 1e-300)
    places = (np.array(times, dtype=np.float64) - min(times)) / (max(times) - min(times))
    offsets, shares = places[:, None] - places @ weights / totals, hit_weights.sum(axis=0) / totals
    excess, squares = float((offsets * (hit_weights - weights * shares)).sum()), (weights * offsets**2).sum(axis=0)
    if squares @ (shares * (1 - shares)) <= 1e-15 * totals.sum():
        return Trend(0.0, 1.0)
    change = excess / float(squares.sum())
    drawn = [(t, i, cell.drawn) for t, row in enumerate(hits) for i, cell in enumerate(row) if cell.drawn]
    if not drawn:
        variance = float(squares @ (shares * (1 - shares) * totals / np.maximum(totals - 1, 1)))
        return Trend(change, 2 * normal_below(-abs(excess) / math.sqrt(variance)))
    rows = np.concatenate([part.rows for *_, part in drawn])
    values = np.concatenate([offsets[t, i] * (part.is_hit[part.rows] - shares[i]) for t, i, part in drawn])
    mean, value = drawn[0][2].draws.mean(rows, values), excess / float(totals.sum())
    z = abs(value) * math.sqrt(mean.effective.cases / (mean.case_variance + value**2)) if value else 0.0
    return Trend(change, min(2 * mean.effective.p_value(z), 1.0))
