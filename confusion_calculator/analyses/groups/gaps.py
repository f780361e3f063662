"""The four rates of a fairness review, and the best supported gap between groups in each."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from confusion_calculator.core.run import Run
from confusion_calculator.stats.binomial import modified_wilson
from confusion_calculator.stats.contrasts import dependence, effective_cases
from confusion_calculator.stats.estimate import Estimate, Level, Limits, estimate, with_more_at, z_for_tail
from confusion_calculator.stats.hits import Hits, group_hits, pooled

_METHOD = "Square-and-add, with Bonferroni's correction for all pairs"
FLAGGED = "share_flagged"
# Each rate, and why a group may lack it.
RATES = {
    "false_positive_rate": "the group has no actual negatives",
    "false_negative_rate": "the group has no actual positives",
    "precision": "nothing in the group is flagged",
    FLAGGED: "the group has no predictions",
}


class GroupGap(NamedTuple):
    """Two groups, and the rate of the first minus that of the second."""

    # The places of the two groups.
    highest: int
    lowest: int
    difference: Estimate


def rates_of(run: Run, positive: int) -> dict[str, list[Hits]]:
    """Each rate in each group, among the cases that were answered."""
    flags = group_hits(run, np.tile(np.arange(2) == positive, (2, 1)), unanswered=False).values()
    right = group_hits(run, unanswered=False).values()
    rates = (
        [classes[1 - positive] for classes in flags],
        [classes[positive].turned() for classes in right],
        [pooled([classes[positive].only(right=True), classes[1 - positive].only(right=False)]) for classes in right],
        list(map(pooled, flags)),
    )
    return dict(zip(RATES, rates, strict=True))


def largest_gap(rates: Sequence[Hits], level: Level) -> GroupGap | None:
    """The gap with the highest lower limit or, if none is clear of 0, the one that comes nearest to being so.

    The limits hold for every pair of groups at once, and so for the pair that was picked.
    """
    places = [i for i, rate in enumerate(rates) if rate.weight]
    if len(places) < 2:
        return None
    tail = level.tail / math.comb(len(places), 2)
    shares, effective_sizes = np.array([(rates[i].share, effective_cases(rates[i]).at(tail)) for i in places]).T
    lows, highs = modified_wilson(shares * effective_sizes, (1 - shares) * effective_sizes, z_for_tail(tail))
    unseen = z_for_tail(tail) ** 2 * np.array([rates[i].unseen_shares for i in places]).T
    lows, highs = (
        np.minimum(lows, with_more_at(shares, 0, unseen[1])),
        np.maximum(highs, with_more_at(shares, 1, unseen[0])),
    )
    gaps, reach_down = shares[:, None] - shares, np.hypot((shares - lows)[:, None], highs - shares)
    support = gaps - reach_down if (gaps > reach_down).any() else gaps / np.maximum(reach_down, 1e-300)
    np.fill_diagonal(support, -np.inf)
    top, bottom = divmod(int(support.argmax()), len(places))
    gap, widening = float(gaps[top, bottom]), math.sqrt(dependence(rates[places[top]], rates[places[bottom]]))
    reach_up = math.hypot(highs[top] - shares[top], shares[bottom] - lows[bottom])
    limits = Limits(gap - widening * float(reach_down[top, bottom]), gap + widening * reach_up, _METHOD)
    return GroupGap(places[top], places[bottom], estimate(gap, limits, -1.0))
