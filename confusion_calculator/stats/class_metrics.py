"""The catalogue of metrics for one class against the rest. A new metric is a record here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from confusion_calculator.stats import class_intervals
from confusion_calculator.stats.estimate import Level, Limits
from confusion_calculator.stats.metric import Metric
from confusion_calculator.stats.tally import Cells


class Need(NamedTuple):
    """A count that must not be zero, and what to say of the class when it is."""

    count: Callable[[Cells], int]
    lack: str


CASES = Need(lambda c: c.support, "{} has no actual cases")
OTHER_CASES = Need(lambda c: c.others, "no case belongs to a class other than {}")
PREDICTIONS = Need(lambda c: c.predicted, "{} was never predicted")
OTHER_PREDICTIONS = Need(lambda c: c.fn + c.tn, "no class other than {} was predicted")
ANY_USE = Need(lambda c: c.support + c.fp, "{} has no cases and no predictions")
FALSE_POSITIVES = Need(lambda c: c.fp, "{} has no false positives")
FALSE_NEGATIVES = Need(lambda c: c.fn, "{} has no false negatives")
TRUE_NEGATIVES = Need(lambda c: c.tn, "{} has no true negatives")


@dataclass(frozen=True, kw_only=True, eq=False)
class ClassMetric(Metric):
    """A metric of one class against the rest, as a ratio of its TP, FP, FN and TN."""

    # Numerator and denominator, in arithmetic that works on integers and arrays alike.
    parts: Callable[[Cells], tuple[Any, Any]]
    # What the denominator needs. The first that is lacking gives the reason why the figure is undefined.
    needs: tuple[Need, ...]
    # None for a plain proportion.
    limits: Callable[[Cells, Level], Limits] | None = None
    # Whether it has macro, weighted and micro averages.
    averaged: bool = False


def _f_beta(c: Cells) -> tuple[Any, Any]:
    hits = (c.miss_weight + c.alarm_weight) * c.tp
    return hits, hits + c.miss_weight * c.fn + c.alarm_weight * c.fp


_RECORDS = (
    ClassMetric(
        key="precision",
        name="Precision",
        medicine="PPV",
        mapping="User's accuracy",
        meaning="Of the cases predicted as the class, the share that really are. Also the positive predictive value.",
        formula="{TP} / ({TP} + {FP})",
        parts=lambda c: (c.tp, c.tp + c.fp),
        needs=(PREDICTIONS,),
        averaged=True,
    ),
    ClassMetric(
        key="recall",
        name="Recall",
        medicine="Sensitivity",
        mapping="Producer's accuracy",
        meaning="Of the cases that really are the class, the share that were found.",
        formula="{TP} / ({TP} + {FN})",
        parts=lambda c: (c.tp, c.tp + c.fn),
        needs=(CASES,),
        averaged=True,
    ),
    ClassMetric(
        key="specificity",
        name="Specificity",
        meaning="Of the cases of other classes, the share that were not mistaken for this one.",
        formula="{TN} / ({TN} + {FP})",
        parts=lambda c: (c.tn, c.tn + c.fp),
        needs=(OTHER_CASES,),
        averaged=True,
    ),
    ClassMetric(
        key="f1",
        name="F1",
        meaning="Precision and recall in one score, from 0 to 1. It is high only when both are.",
        formula="2 × {TP} / (2 × {TP} + {FN} + {FP})",
        style="score",
        parts=lambda c: (2 * c.tp, 2 * c.tp + c.fn + c.fp),
        needs=(ANY_USE,),
        limits=class_intervals.f1,
        averaged=True,
    ),
    ClassMetric(
        key="f_beta",
        name="F-beta",
        meaning="Like F1, with recall counted β times as much as precision. "
        "Take 2 when misses cost more, 0.5 when false alarms do.",
        formula="(1 + {β}²) × {TP} / ((1 + {β}²) × {TP} + {β}² × {FN} + {FP})",
        style="score",
        parts=_f_beta,
        needs=(ANY_USE,),
        limits=class_intervals.f_score,
        averaged=True,
    ),
    ClassMetric(
        key="npv",
        name="NPV",
        meaning="Negative predictive value: of the cases predicted as something else, "
        "the share that really are something else.",
        formula="{TN} / ({TN} + {FN})",
        parts=lambda c: (c.tn, c.tn + c.fn),
        needs=(OTHER_PREDICTIONS,),
    ),
    ClassMetric(
        key="prevalence",
        name="Prevalence",
        mapping="Share of area",
        meaning="The class's share of all cases.",
        formula="({TP} + {FN}) / ({TP} + {FN} + {FP} + {TN})",
        direction=0,
        parts=lambda c: (c.tp + c.fn, c.tp + c.fn + c.fp + c.tn),
        needs=(),
    ),
    ClassMetric(
        key="false_positive_rate",
        name="False positive rate",
        meaning="Of the cases of other classes, the share that were mistaken for this one.",
        formula="{FP} / ({FP} + {TN})",
        direction=-1,
        parts=lambda c: (c.fp, c.fp + c.tn),
        needs=(OTHER_CASES,),
    ),
    ClassMetric(
        key="false_negative_rate",
        name="False negative rate",
        mapping="Omission error",
        meaning="Of the cases that really are the class, the share that were missed.",
        formula="{FN} / ({FN} + {TP})",
        direction=-1,
        parts=lambda c: (c.fn, c.fn + c.tp),
        needs=(CASES,),
    ),
    ClassMetric(
        key="false_discovery_rate",
        name="False discovery rate",
        mapping="Commission error",
        meaning="Of the cases predicted as the class, the share that are not.",
        formula="{FP} / ({FP} + {TP})",
        direction=-1,
        parts=lambda c: (c.fp, c.fp + c.tp),
        needs=(PREDICTIONS,),
    ),
    ClassMetric(
        key="false_omission_rate",
        name="False omission rate",
        meaning="Of the cases predicted as something else, the share that really are the class.",
        formula="{FN} / ({FN} + {TN})",
        direction=-1,
        parts=lambda c: (c.fn, c.fn + c.tn),
        needs=(OTHER_PREDICTIONS,),
    ),
    ClassMetric(
        key="jaccard",
        name="Jaccard (IoU)",
        meaning="Intersection over union: of the cases that are the class or were predicted as it, "
        "the share that are both.",
        formula="{TP} / ({TP} + {FN} + {FP})",
        style="score",
        parts=lambda c: (c.tp, c.tp + c.fn + c.fp),
        needs=(ANY_USE,),
    ),
    ClassMetric(
        key="youden_j",
        name="Youden's J",
        meaning="Recall plus specificity, less 1. Guessing scores 0 and a perfect model 1.",
        formula="{TP} / ({TP} + {FN}) − {FP} / ({FP} + {TN})",
        style="score",
        bottom=-1.0,
        parts=lambda c: (c.tp * c.tn - c.fp * c.fn, c.support * c.others),
        needs=(CASES, OTHER_CASES),
        limits=class_intervals.youden,
    ),
    ClassMetric(
        key="lr_positive",
        name="Positive likelihood ratio",
        meaning="How many times a prediction of the class multiplies the odds that a case is the class.",
        formula="({TP} / ({TP} + {FN})) / ({FP} / ({FP} + {TN}))",
        style="ratio",
        parts=lambda c: (c.tp * c.others, c.fp * c.support),
        needs=(CASES, OTHER_CASES, FALSE_POSITIVES),
        limits=class_intervals.lr_positive,
    ),
    ClassMetric(
        key="lr_negative",
        name="Negative likelihood ratio",
        meaning="What any other prediction multiplies those odds by. The nearer to 0, the better.",
        formula="({FN} / ({TP} + {FN})) / ({TN} / ({FP} + {TN}))",
        style="ratio",
        direction=-1,
        parts=lambda c: (c.fn * c.others, c.tn * c.support),
        needs=(CASES, OTHER_CASES, TRUE_NEGATIVES),
        limits=class_intervals.lr_negative,
    ),
    ClassMetric(
        key="odds_ratio",
        name="Odds ratio",
        medicine="Diagnostic odds ratio",
        meaning="The odds of predicting the class for its own cases, over those odds for other cases. "
        "Guessing scores 1.",
        formula="({TP} × {TN}) / ({FP} × {FN})",
        style="ratio",
        parts=lambda c: (c.tp * c.tn, c.fp * c.fn),
        needs=(CASES, OTHER_CASES, FALSE_POSITIVES, FALSE_NEGATIVES),
        limits=class_intervals.odds_ratio,
    ),
    ClassMetric(
        key="balanced_accuracy_contribution",
        name="Contribution to balanced accuracy",
        meaning="The class's part of balanced accuracy. The parts of all classes add up to it.",
        formula="{TP} / ({TP} + {FN}) / {classes with cases}",
        parts=lambda c: (c.tp, c.support * c.classes_with_cases),
        needs=(CASES,),
        limits=class_intervals.contribution,
    ),
)

CLASS_METRICS = {metric.key: metric for metric in _RECORDS}
AVERAGED = {key: metric for key, metric in CLASS_METRICS.items() if metric.averaged}
