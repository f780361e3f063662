"""Intervals for one class against the rest, where they are not those of a plain proportion."""

import math

from confusion_calculator.stats.binomial import poisson_low, proportion
from confusion_calculator.stats.differences import square_and_add
from confusion_calculator.stats.estimate import Level, Limits
from confusion_calculator.stats.tally import Cells


def f_score(cells: Cells, level: Level) -> Limits:
    """Limits for hits among hits and errors, carried over to the F scale.

    F1 is a rising function of the Jaccard index, which is a proportion. F-beta counts its two kinds
    of error unequally, so they become the number of equal errors with the same mean and variance.
    """
    miss = cells.miss_weight / (cells.miss_weight + cells.alarm_weight)
    alarm = cells.alarm_weight / (cells.miss_weight + cells.alarm_weight)
    fn, fp = cells.fn + 0.5, cells.fp + 0.5
    cost = 0.5 if miss == alarm else (miss**2 * fn + alarm**2 * fp) / (miss * fn + alarm * fp)
    return _on_the_f_scale(proportion(cells.tp, (miss * cells.fn + alarm * cells.fp) / cost, level), cost)


def f1(cells: Cells, level: Level) -> Limits:
    """Limits for F1, whose errors already count equally, each as half a case."""
    return _on_the_f_scale(proportion(cells.tp, cells.fn + cells.fp, level), 0.5)


def _on_the_f_scale(limits: Limits, cost: float) -> Limits:
    """Turn limits for hits among hits and errors into those of an F score, where an error costs this much."""
    low, high, method = limits.low, limits.high, f"{limits.method}, on the F scale"
    return Limits(low / (low + cost * (1 - low)), high / (high + cost * (1 - high)), method)


def contribution(cells: Cells, level: Level) -> Limits:
    """Limits for a class's part of balanced accuracy: its recall's, over the number of classes with cases."""
    recall = proportion(cells.tp, cells.fn, level)
    return Limits(recall.low / cells.classes_with_cases, recall.high / cells.classes_with_cases, recall.method)


def youden(cells: Cells, level: Level) -> Limits:
    """Newcombe's square-and-add limits for recall minus the false positive rate."""
    hits, alarms = proportion(cells.tp, cells.fn, level), proportion(cells.fp, cells.tn, level)
    recall = cells.tp / cells.support, hits.low, hits.high
    return Limits(*square_and_add((cells.fp / cells.others, alarms.low, alarms.high), recall), "Newcombe")


def lr_positive(cells: Cells, level: Level) -> Limits:
    """Log limits for the positive likelihood ratio."""
    return _ratio_of_shares(cells.tp, cells.fn, cells.fp, cells.tn, level)


def lr_negative(cells: Cells, level: Level) -> Limits:
    """Log limits for the negative likelihood ratio."""
    return _ratio_of_shares(cells.fn, cells.tp, cells.tn, cells.fp, level)


def odds_ratio(cells: Cells, level: Level) -> Limits:
    """Log limits for the odds ratio. A TP or TN of 0 counts as ½, and makes the lower limit 0."""
    tp, fp, fn, tn = cells.tp or 0.5, cells.fp, cells.fn, cells.tn or 0.5
    limits = _log_limits(tp * tn / (fp * fn), 1 / tp + 1 / fp + 1 / fn + 1 / tn, cells.counts, (fp, fn), level)
    return limits if cells.tp and cells.tn else Limits(0.0, limits.high, limits.method)


def _ratio_of_shares(hits: float, misses: float, other_hits: float, other_misses: float, level: Level) -> Limits:
    """Log limits for one proportion over another, which has at least one hit."""
    counts = hits, misses, other_hits, other_misses
    a, b, c, d = hits, misses or 0.5, other_hits, other_misses or 0.5
    if hits:
        centre = a * (other_hits + other_misses) / (c * (a + misses))
        return _log_limits(centre, b / (a * (a + b)) + d / (c * (c + d)), counts, (c,), level)
    # Half a case on the log scale would allow for 8 unseen ones at 95%, where a proportion's limit allows for 4.
    unseen = proportion(0, misses, level)
    limits = _log_limits(unseen.high * (other_hits + other_misses) / c, d / (c * (c + d)), counts[2:], (c,), level)
    return Limits(0.0, limits.high, f"{limits.method}, from {unseen.method}'s limit for no cases")


def _log_limits(
    centre: float, variance: float, counts: tuple[float, ...], divisors: tuple[float, ...], level: Level
) -> Limits:
    """The usual limits on the log scale, with the upper one raised where the ratio divides by 1 or 2 cases.

    So few cases may stand for a far smaller true rate than a normal curve allows, so their part of the
    variance is taken from the exact Poisson limit.
    """
    method = "Log" if all(counts) else "Log, with ½ for a zero cell"
    below = above = level.z**2 * variance
    for count in divisors:
        if count <= 2:
            above += max(math.log(count / poisson_low(count, level.tail)) ** 2 - level.z**2 / count, 0)
    if above > below:
        method += ", widened for a tiny cell"
    return Limits(centre / math.exp(math.sqrt(below)), centre * math.exp(math.sqrt(above)), method)
