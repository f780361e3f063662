"""The four rates of a fairness review, and the largest gap between groups in each."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from confusion_calculator.core.matrix import Counts
from confusion_calculator.stats.binomial import modified_wilson
from confusion_calculator.stats.contrasts import Hits
from confusion_calculator.stats.estimate import Estimate, Level, Limits, estimate, z_for_tail

FLAGGED = "share_flagged"
# Each rate, and why a group may lack it.
RATES = {
    "false_positive_rate": "the group has no actual negatives",
    "false_negative_rate": "the group has no actual positives",
    "precision": "nothing in the group is flagged",
    FLAGGED: "the group has no predictions",
}


class Gap(NamedTuple):
    # The places of the two groups.
    highest: int
    lowest: int
    difference: Estimate


def rates_of(counts: Counts, positive: int) -> dict[str, Hits]:
    tp, fn = counts[positive][positive], counts[positive][1 - positive]
    fp, tn = counts[1 - positive][positive], counts[1 - positive][1 - positive]
    parts = Hits(fp, fp + tn), Hits(fn, tp + fn), Hits(tp, tp + fp), Hits(tp + fp, tp + fp + fn + tn)
    return dict(zip(RATES, parts, strict=True))


def largest_gap(rates: Sequence[Hits], level: Level) -> Gap | None:
    """The limits hold for every pair of groups at once, and so for the pair that was picked."""
    order = sorted((i for i, rate in enumerate(rates) if rate.cases), key=lambda i: rates[i].share)
    if len(order) < 2:
        return None
    top, bottom = rates[order[-1]], rates[order[0]]
    hits, misses = np.array([(rate.found, rate.cases - rate.found) for rate in (top, bottom)], dtype=np.float64).T
    lows, highs = modified_wilson(hits, misses, z_for_tail(level.tail / math.comb(len(order), 2)))
    gap = top.share - bottom.share
    down = math.hypot(top.share - lows[0], highs[1] - bottom.share)
    up = math.hypot(highs[0] - top.share, bottom.share - lows[1])
    limits = Limits(gap - down, gap + up, "Square-and-add, with Bonferroni's correction for all pairs")
    return Gap(order[-1], order[0], estimate(gap, limits, -1.0))
