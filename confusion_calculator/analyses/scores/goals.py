"""The step of score that meets a goal on these cases, and the one that keeps a recall on new ones."""

import math

import numpy as np

from confusion_calculator.core.scores import Floats, Scores
from confusion_calculator.scenario.questions import Goal
from confusion_calculator.stats.special import beta_below

# Floating point puts 9 of 10 a hair under 0.9 after reweighting, and breaks ties between equal merits.
_ROUNDING = 1e-12


def shares(scores: Scores, prevalence: float | None) -> tuple[Floats, Floats, float]:
    """The shares of all cases that are hits and false alarms at each step, and the share that are positive."""
    steps, (positives, negatives) = scores.steps, scores.sizes
    positive_share = positives / (positives + negatives) if prevalence is None else prevalence
    return (
        np.multiply(steps.hits, positive_share / positives),
        np.multiply(steps.alarms, (1 - positive_share) / negatives),
        positive_share,
    )


def precisions(scores: Scores, prevalence: float | None) -> Floats:
    """The precision at each step, at this prevalence or else the sample's. It is 0 where there is no hit."""
    hit_shares, alarm_shares, _ = shares(scores, prevalence)
    return np.divide(hit_shares, hit_shares + alarm_shares, out=np.zeros(len(hit_shares)), where=hit_shares > 0)


def chosen_step(scores: Scores, goal: Goal, prevalence: float | None) -> int | None:
    """The step that best meets a goal on these cases, and of equally good ones the strictest.

    None if no step reaches the goal's recall or precision. Both classes must have cases.
    """
    hits, alarms, positive_share = shares(scores, prevalence)
    recalls = scores.steps.hits / scores.sizes[0]
    merit: Floats
    if goal.recall is not None:
        merit = np.where(recalls >= goal.recall - _ROUNDING, 1.0, 0.0)
    elif goal.precision is not None:
        merit = np.where(precisions(scores, prevalence) >= goal.precision - _ROUNDING, recalls, 0.0)
    elif goal.miss_cost and goal.false_alarm_cost:
        merit = goal.miss_cost * hits - goal.false_alarm_cost * alarms
    elif goal.best == "f1":
        merit = np.divide(2 * hits, hits + alarms + positive_share, out=np.zeros(len(hits)), where=hits > 0)
    else:
        merit = recalls - scores.steps.alarms / scores.sizes[1]
    if (goal.recall or goal.precision) and not merit.any():
        return None
    return int(np.flatnonzero(merit >= merit.max() - _ROUNDING * np.abs(merit).max())[-1])


def safe_step(scores: Scores, recall: float, confidence: float, effective_positives: float) -> int | None:
    """The strictest step at which the recall's exact lower limit reaches `recall`. None if there is none."""
    hits, whole = scores.steps.hits, scores.sizes[0]
    # Bisection: the recall is kept at `sure` and at every more lenient step, and at none from `unsure` on.
    sure, unsure = -1, len(hits)
    while unsure - sure > 1:
        step = (sure + unsure) // 2
        flagged, missed = (int(cases) * effective_positives / whole for cases in (hits[step], whole - hits[step]))
        if flagged and beta_below(missed + 1, flagged, 1 - recall, recall) >= confidence:
            sure = step
        else:
            unsure = step
    return sure if sure >= 0 else None


def positives_needed(recall: float, confidence: float) -> int | None:
    """The fewest positives with which any threshold can keep a recall on new cases. None for a recall of 1."""
    return math.ceil(math.log1p(-confidence) / math.log(recall)) if recall < 1 else None
