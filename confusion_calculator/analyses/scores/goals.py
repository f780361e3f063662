"""The step of score that meets a goal on these cases, and the one that keeps a recall on new ones."""

import math

import numpy as np

from confusion_calculator.core.scores import Floats, Scores
from confusion_calculator.scenario.questions import Goal
from confusion_calculator.stats.special import beta_below

# Floating point puts 9 of 10 a hair under 0.9 after reweighting, and breaks ties between equal merits.
_ROUNDING = 1e-12


def shares(scores: Scores, prevalence: float | None) -> tuple[Floats, Floats, float]:
    """At each step, the shares of all cases that are hits and false alarms; and the share that are positive."""
    steps, (positives, negatives) = scores.steps, scores.sizes
    share = positives / (positives + negatives) if prevalence is None else prevalence
    return np.multiply(steps.hits, share / positives), np.multiply(steps.alarms, (1 - share) / negatives), share


def precisions(scores: Scores, prevalence: float | None) -> Floats:
    hits, alarms, _ = shares(scores, prevalence)
    return np.divide(hits, hits + alarms, out=np.zeros(len(hits)), where=hits > 0)


def chosen_step(scores: Scores, goal: Goal, prevalence: float | None) -> int | None:
    """Of equally good steps, the strictest. Both classes must have cases."""
    hits, alarms, share = shares(scores, prevalence)
    recalls = scores.steps.hits / scores.sizes[0]
    merit: Floats
    if goal.recall is not None:
        merit = np.where(recalls >= goal.recall - _ROUNDING, 1.0, 0.0)
    elif goal.precision is not None:
        merit = np.where(precisions(scores, prevalence) >= goal.precision - _ROUNDING, recalls, 0.0)
    elif goal.miss_cost and goal.false_alarm_cost:
        merit = goal.miss_cost * hits - goal.false_alarm_cost * alarms
    elif goal.best == "f1":
        merit = np.divide(2 * hits, hits + alarms + share, out=np.zeros(len(hits)), where=hits > 0)
    else:
        merit = recalls - scores.steps.alarms / scores.sizes[1]
    if (goal.recall or goal.precision) and not merit.any():
        return None
    return int(np.flatnonzero(merit >= merit.max() - _ROUNDING * np.abs(merit).max())[-1])


def safe_step(scores: Scores, recall: float, confidence: float, positives: float) -> int | None:
    """The strictest whose recall has an exact lower limit that high, if it rests on so many independent positives."""
    hits, whole = scores.steps.hits, scores.sizes[0]
    sure, unsure = -1, len(hits)
    while unsure - sure > 1:
        step = (sure + unsure) // 2
        found, missed = (int(cases) * positives / whole for cases in (hits[step], whole - hits[step]))
        keeps = found and beta_below(missed + 1, found, 1 - recall, recall) >= confidence
        sure, unsure = (step, unsure) if keeps else (sure, step)
    return sure if sure >= 0 else None


def positives_needed(recall: float, confidence: float) -> int | None:
    """For any threshold to keep that recall. None where no number would do."""
    return math.ceil(math.log1p(-confidence) / math.log(recall)) if recall < 1 else None
