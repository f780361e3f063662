"""The step of score that meets a goal on these cases, and the one that keeps a recall on new ones."""

import math
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.schema import Record
from confusion_calculator.core.scores import Floats, Steps
from confusion_calculator.stats.special import beta_below

_Share = Annotated[
    float, Meta(gt=0, le=1, extra={"out_of_range": "A goal's share is above 0 and at most 1, such as 0.9."})
]
_Cost = Annotated[float, Meta(ge=1e-9, le=1e15, extra={"out_of_range": "A cost is a number from 1e-9 to 1e15."})]
# Floating point puts 9 of 10 a hair under 0.9 after reweighting, and breaks ties between equal merits.
_ROUNDING = 1e-12


class Goal(Record, frozen=True, omit_defaults=True):
    """With scores: a recall, a precision, both costs, or what to make the best."""

    recall: _Share | None = None
    precision: _Share | None = None
    miss_cost: _Cost | None = None
    false_alarm_cost: _Cost | None = None
    best: Literal["f1", "youden"] | None = None

    def checked(self) -> "Goal":
        given = {key for key in self.__struct_fields__ if getattr(self, key) is not None}
        if given not in ({"recall"}, {"precision"}, {"miss_cost", "false_alarm_cost"}, {"best"}):
            raise InputError("A goal is one of recall, precision, best, or miss_cost with false_alarm_cost.", "goal")
        return self


def shares(steps: Steps, prevalence: float | None) -> tuple[Floats, Floats, float]:
    """At each step, the shares of all cases that are hits and false alarms; and the share that are positive."""
    positives, negatives = steps.sizes
    share = positives / (positives + negatives) if prevalence is None else prevalence
    return np.multiply(steps.hits, share / positives), np.multiply(steps.alarms, (1 - share) / negatives), share


def precisions(steps: Steps, prevalence: float | None) -> Floats:
    hits, alarms, _ = shares(steps, prevalence)
    return np.divide(hits, hits + alarms, out=np.zeros(len(hits)), where=hits > 0)


def chosen_step(steps: Steps, goal: Goal, prevalence: float | None) -> int | None:
    """Of equally good steps, the strictest. Both classes must have cases."""
    hits, alarms, share = shares(steps, prevalence)
    recalls = steps.hits / steps.sizes[0]
    merit: Floats
    if goal.recall is not None:
        merit = np.where(recalls >= goal.recall - _ROUNDING, 1.0, 0.0)
    elif goal.precision is not None:
        merit = np.where(precisions(steps, prevalence) >= goal.precision - _ROUNDING, recalls, 0.0)
        if not merit.any():
            return None
    elif goal.miss_cost and goal.false_alarm_cost:
        merit = goal.miss_cost * hits - goal.false_alarm_cost * alarms
    elif goal.best == "f1":
        merit = np.divide(2 * hits, hits + alarms + share, out=np.zeros(len(hits)), where=hits > 0)
    else:
        merit = recalls - steps.alarms / steps.sizes[1]
    return int(np.flatnonzero(merit >= merit.max() - _ROUNDING * np.abs(merit).max())[-1])


def safe_step(steps: Steps, recall: float, confidence: float) -> int | None:
    """The k-th lowest positive score lies under the wanted quantile as often as k or more of the positives do."""
    positives = steps.sizes[0]
    sure, unsure = 0, positives + 1
    while unsure - sure > 1:
        k = (sure + unsure) // 2
        sure, unsure = (k, unsure) if beta_below(k, positives - k + 1, 1 - recall, recall) >= confidence else (sure, k)
    return int(np.flatnonzero(steps.hits > positives - sure)[-1]) if sure else None


def positives_needed(recall: float, confidence: float) -> int | None:
    """For any threshold to keep that recall. None where no number would do."""
    return math.ceil(math.log1p(-confidence) / math.log(recall)) if recall < 1 else None
