"""Every catalogue metric for one matrix: overall, for each class, and averaged."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from msgspec.structs import replace

from confusion_calculator.core.vocabulary import Vocabulary, translated
from confusion_calculator.stats.class_metrics import AVERAGED, CLASS_METRICS, ClassMetric
from confusion_calculator.stats.estimate import (
    Estimate,
    Level,
    Limits,
    estimate,
    ratio,
    undefined,
    weighted_mean,
    z_for_tail,
)
from confusion_calculator.stats.gradients import Shares, off_diagonal
from confusion_calculator.stats.jackknife import Correction, corrections
from confusion_calculator.stats.label_sets.catalogue import SET_METRICS
from confusion_calculator.stats.metric import Metric
from confusion_calculator.stats.overall_metrics import OVERALL_METRICS
from confusion_calculator.stats.ratings import RATING_METRICS
from confusion_calculator.stats.sampling import Sampling, Smooth
from confusion_calculator.stats.tally import NO_CASES, Cells, Tally

Estimates = dict[str, Estimate]
# Where an estimate stands: "overall", "ratings", "sets", an average's name, or a class's index.
Scope = str | int
# A whole-matrix figure on its way: a finished estimate, one that still needs limits, or the name of an equal figure.
FigurePlan = Estimate | Smooth | str
Centres = dict[str, tuple[float, Limits]]

AVERAGES = {
    "macro": "The plain mean over the classes, so that each class counts the same.",
    "weighted": "The mean over the classes, each weighted by its actual cases.",
    "micro": "The metric of all classes' TP, FP, FN and TN added together, so that each case counts the same.",
}
CATALOGUE: dict[str, Metric] = {**OVERALL_METRICS, **CLASS_METRICS}
EVERY_METRIC: dict[str, Metric] = {**CATALOGUE, **RATING_METRICS, **SET_METRICS}
# What the summary and the page need while no section is open.
BRIEF = {*AVERAGED, "prevalence", "balanced_accuracy_contribution"}
BRIEF |= {"accuracy", "baseline_accuracy", "balanced_accuracy", "mcc", "kappa"}
# A class with up to so many cases is rare, and so many rare classes suggest that the sample missed others.
_RARE_CASES, _MANY_RARE = 3, 3
_WEIGHTED_KAPPAS = ("kappa_linear", "kappa_quadratic")


@dataclass(frozen=True)
class Metrics:
    """The estimates of one matrix, each under its metric's key."""

    overall: Estimates
    classes: tuple[Estimates, ...]
    averages: dict[str, Estimates]
    # By name, each average less its bias, with limits not yet stretched to hold the observed value.
    centres: Centres = field(default_factory=dict)
    # Only those that were asked for by name.
    ratings: Estimates = field(default_factory=dict)
    # Where cases have sets of labels, the figures of whole sets. The averages are then over those labels.
    sets: Estimates = field(default_factory=dict)

    @property
    def over_classes(self) -> dict[str, Estimates]:
        """The averages, unless they are over the labels of sets and so do not belong under the classes."""
        return {} if self.sets else self.averages

    def unbiased(self, scope: Scope, key: str) -> Estimate:
        """A figure less its jackknife bias, where it has one, and otherwise as it is."""
        centre = self.centres.get(key if scope == "overall" else f"{scope} {key}")
        return estimate(*centre) if centre else self.of(scope)[key]

    def of(self, scope: Scope) -> Estimates:
        """The estimates in one scope, such as "overall", "macro" or a class's index."""
        if isinstance(scope, int):
            return self.classes[scope]
        return {"overall": self.overall, "ratings": self.ratings, "sets": self.sets, **self.averages}[scope]

    def __iter__(self) -> Iterator[tuple[Scope, Metric, Estimate]]:
        """Each overall, class and averaged estimate, with its scope and metric."""
        scopes: list[Scope] = ["overall", *range(len(self.classes)), *self.averages]
        for scope in scopes:
            for key, figure in self.of(scope).items():
                yield scope, CATALOGUE[key], figure


def _without_cases(labels: Sequence[str], wanted: Container[str], vocabulary: Vocabulary) -> Metrics:
    """The metrics of an empty matrix, all undefined."""
    reason = translated(NO_CASES, vocabulary)
    nothing = {key: undefined(reason, unbounded=m.style == "ratio") for key, m in EVERY_METRIC.items()}
    return Metrics(
        {key: nothing[key] for key in OVERALL_METRICS},
        tuple({key: nothing[key] for key in CLASS_METRICS} for _ in labels),
        {average: {key: nothing[key] for key in AVERAGED} for average in AVERAGES},
        ratings={key: nothing[key] for key in RATING_METRICS if key in wanted},
    )


def measure_sample(
    sample: Sampling, labels: Sequence[str], wanted: Container[str] = CATALOGUE, vocabulary: Vocabulary = "ml"
) -> Metrics:
    """Estimate the `wanted` metrics of a sample. Labels and vocabulary serve to say why a figure is undefined."""
    tally = sample.tally
    if not tally.total:
        return _without_cases(labels, wanted, vocabulary)
    by_class = [metric for key, metric in CLASS_METRICS.items() if key in wanted]
    classes = tuple(_class_estimates(sample, i, label, by_class, vocabulary) for i, label in enumerate(labels))
    right = sample.share_limits(tally.correct, np.eye(tally.size, dtype=np.bool_))
    accuracy = estimate(ratio(tally.correct, tally.total), right)
    plans: dict[str, FigurePlan] = {
        "accuracy": accuracy,
        "baseline_accuracy": _baseline([figures["prevalence"] for figures in classes], sample.level),
        **dict(_overall(tally, wanted, vocabulary)),
        **dict(_averages(tally, labels, classes)),
        **{f"micro {key}": "accuracy" for key in AVERAGED},
        "micro specificity": _micro_specificity(tally, accuracy),
    }
    figures_by_name, centres = _finished(plans, sample)
    averages = {average: {key: figures_by_name[f"{average} {key}"] for key in AVERAGED} for average in AVERAGES}
    overall = {key: figures_by_name[key] for key in OVERALL_METRICS if key in wanted}
    ratings = {key: metric.estimate(sample) for key, metric in RATING_METRICS.items() if key in wanted}
    return Metrics(overall, classes, averages, centres, ratings)


def _class_estimates(
    sample: Sampling, index: int, label: str, metrics: Sequence[ClassMetric], vocabulary: Vocabulary
) -> Estimates:
    cells = sample.tally.cells[index]
    estimates: Estimates = {}
    for metric in metrics:
        key = metric.key
        if key == "f_beta" and sample.tally.beta == 1:
            estimates[key] = estimates["f1"]
            continue
        lacking = why_undefined(metric, cells, label, vocabulary)
        estimates[key] = lacking or sample.class_estimate(metric, index, *metric.parts(cells))
    return estimates


def why_undefined(metric: ClassMetric, cells: Cells, label: str, vocabulary: Vocabulary) -> Estimate | None:
    """The undefined figure, with its reason, of a class that lacks what a metric needs. None for any other."""
    if metric.parts(cells)[1]:
        return None
    lack = next(need.lack for need in metric.needs if not need.count(cells))
    return undefined(translated(lack, vocabulary).format(label), unbounded=metric.style == "ratio")


def _finished(plans: dict[str, FigurePlan], sample: Sampling) -> tuple[Estimates, Centres]:
    """Turn each plan into an estimate, and give the averages less their bias too.

    Finding all limits in one pass is several times as fast.
    """
    jackknifed = corrections(sample.deletions(), sample.tally.beta)
    pending = {name: _corrected(plan, jackknifed.get(name)) for name, plan in plans.items() if isinstance(plan, Smooth)}
    limits = dict(zip(pending, sample.smooth_limits(list(pending.values())), strict=True))
    estimates: Estimates = {}
    centres: Centres = {}
    for name, plan in plans.items():
        if isinstance(plan, Smooth):
            interval = limits[name]
            if name == "macro recall" and _only_predicted(sample):
                # It is then a fixed part of balanced accuracy.
                part = estimates["balanced_accuracy"].scaled(len(sample.tally.with_cases) / len(sample.tally.in_use))
                interval = Limits(*part.numbers[1:], f"{part.method}", part.standard_error)
            elif name in jackknifed:
                interval = _for_small_classes(interval, jackknifed[name], sample, name)
                centres[name] = pending[name].value, interval
            elif name in _WEIGHTED_KAPPAS and sample.tally.size > 2:
                interval = interval.holding(plan.gradient(_with_gross_errors(sample)).value)
            estimates[name] = estimate(plan.value, interval, plan.bottom).noted(plan.note)
        elif isinstance(plan, str):
            estimates[name] = estimates[plan]
            if plan in centres:
                centres[name] = centres[plan]
        else:
            estimates[name] = plan
    return estimates, centres


def _only_predicted(sample: Sampling) -> int:
    """The number of classes that are only predicted, and so add a fixed 0 to a macro average.

    Among many rare classes it is 0: there, a class without a case is one that the sample missed.
    """
    tally = sample.tally
    rare = sum(sample.supports[i] <= _RARE_CASES for i in tally.with_cases)
    return 0 if rare >= _MANY_RARE else len(tally.in_use) - len(tally.with_cases)


def _for_small_classes(limits: Limits, correction: Correction, sample: Sampling, name: str) -> Limits:
    """An average's limits, with the upper one raised for the classes that have too few cases to be judged."""
    high, classes = limits.high + correction.unknown, sample.tally.in_use
    if name.startswith("macro"):
        only_predicted = _only_predicted(sample)
        top = 1 if name == "macro specificity" else (len(classes) - only_predicted) / len(classes)
        high = min(
            high + (top - high) * (sum(sample.supports[i] <= 1 for i in classes) - only_predicted) / len(classes), top
        )
    return Limits(limits.low, high, f"{limits.method}, corrected by jackknife", limits.standard_error)


def _with_gross_errors(sample: Sampling) -> Shares:
    """The matrix with as many random errors as Wilson's limit allows among those seen, which may all be near."""
    tally, cases, z_squared = sample.tally, sum(sample.supports), sample.level.z**2
    errors = cases * (1 - tally.correct / tally.total)
    more = z_squared * errors / (errors + z_squared) / cases
    at_random = sample.plain.rows[:, None] * off_diagonal(tally.size) / (tally.size - 1)
    return Shares((sample.plain.table + more * at_random) / (1 + more), tally)


def _corrected(plan: Smooth, correction: Correction | None) -> Smooth:
    """The plan with the jackknife's bias taken off and its variance added."""
    if correction is None:
        return plan
    centre = min(max(plan.value - correction.bias, 0.0), 1.0)
    return Smooth(centre, plan.bottom, plan.gradient, added_variance=correction.added_variance)


def _overall(tally: Tally, wanted: Container[str], vocabulary: Vocabulary) -> Iterator[tuple[str, FigurePlan]]:
    """A plan for each wanted whole-matrix metric that is not a proportion."""
    for key, metric in OVERALL_METRICS.items():
        if metric.gradient and key in wanted:
            value = metric.value(tally)
            if isinstance(value, str):
                yield key, undefined(translated(value, vocabulary))
            else:
                yield key, Smooth(value, metric.bottom, metric.gradient, quotes_error=metric.quotes_error)


def _baseline(prevalences: Sequence[Estimate], level: Level) -> Estimate:
    """The biggest class's share. The winner among many near ties is lucky, so its low limit is lowered."""
    biggest = max(prevalences, key=lambda figure: figure.numbers)
    value, low, _ = biggest.numbers
    contenders = sum(figure.numbers[2] >= low for figure in prevalences)
    if contenders <= 2 or low == value:
        return biggest
    stretch = z_for_tail(2 * level.tail / contenders) / level.z
    return replace(
        biggest, low=max(value - (value - low) * stretch, 0.0), method=f"{biggest.method}, widened for near ties"
    )


def _averages(tally: Tally, labels: Sequence[str], classes: Sequence[Estimates]) -> Iterator[tuple[str, FigurePlan]]:
    """A plan for each macro and weighted average, under a name such as "macro f1"."""
    for average, members in (("macro", tally.in_use), ("weighted", tally.with_cases)):
        weights = [1 if average == "macro" else tally.rows[i] for i in members]
        for key in AVERAGED:
            name = f"{average} {key}"
            zeros = [labels[i] for i in members if classes[i][key].reason]
            if len(zeros) == len(members):
                yield name, classes[members[0]][key]
            elif equal := _equal_figure(average, key, tally):
                yield name, equal
            else:
                value = weighted_mean([classes[i][key].value or 0.0 for i in members], weights)
                gradient = partial(Shares.mean, key=key, classes=members if average == "macro" else None)
                note = f"counts 0 for {_named_or_counted(zeros)}, where it is undefined" if zeros else None
                yield name, Smooth(value, 0.0, gradient, note)


def _equal_figure(average: str, key: str, tally: Tally) -> str | None:
    """The figure that an average equals by definition, and so shares an interval with."""
    if key == "f_beta" and tally.beta == 1:
        return f"{average} f1"
    if average == "weighted":
        return "accuracy" if key == "recall" else None
    same_recalls = key == "recall" or (key == "specificity" and len(tally.in_use) == 2)
    return "balanced_accuracy" if same_recalls and tally.in_use == tally.with_cases else None


def _micro_specificity(tally: Tally, accuracy: Estimate) -> Estimate:
    """Micro specificity, from accuracy. A case is a negative of all classes but its own, and an error is one FP."""
    other_classes = len(tally.in_use) - 1
    if other_classes <= 1:
        return accuracy if other_classes else undefined("only one class is in use")
    low, high = (1 - (1 - limit) / other_classes for limit in accuracy.numbers[1:])
    error = accuracy.standard_error and accuracy.standard_error / other_classes
    negatives = tally.total * other_classes
    value = ratio(negatives - (tally.total - tally.correct), negatives)
    return estimate(value, Limits(low, high, f"{accuracy.method}", error))


def _named_or_counted(labels: Sequence[str]) -> str:
    return " and ".join(labels) if len(labels) <= 2 else f"{len(labels)} classes"
