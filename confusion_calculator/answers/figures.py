"""Which figures each table and chart shows, and what they are called there."""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from confusion_calculator.answers import formatting
from confusion_calculator.core.names import natural_order
from confusion_calculator.core.typed import plain
from confusion_calculator.scenario.headline import f_key, headline_keys
from confusion_calculator.scenario.ordering import step_length
from confusion_calculator.scenario.results import Confusion, Results
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.stats.class_metrics import AVERAGED, CLASS_METRICS
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.label_sets.catalogue import SET_METRICS
from confusion_calculator.stats.metric import Metric
from confusion_calculator.stats.metrics import AVERAGES, EVERY_METRIC, Metrics, Scope
from confusion_calculator.stats.overall_metrics import OVERALL_METRICS
from confusion_calculator.stats.ratings import RATING_METRICS, near_cases
from confusion_calculator.stats.tally import Tally

CLASS_COUNTS = {"tp": "TP", "fp": "FP", "fn": "FN", "tn": "TN", "support": "Support", "predicted": "Predicted"}
class_counts = attrgetter(*CLASS_COUNTS)


class Figure(NamedTuple):
    """A metric of the whole matrix, of one class or of an average, with its name. It holds no value."""

    scope: Scope
    metric: Metric
    name: str
    # The class or the average that the figure belongs to, if any.
    of: str

    @property
    def title(self) -> str:
        """The name with what it is of, as in "Recall (Spam)"."""
        return f"{self.name} ({self.of})" if self.of else self.name

    def within(self, metrics: Metrics) -> Estimate:
        """Look this figure's estimate up in a set of metrics."""
        return metrics.of(self.scope)[self.metric.key]


def metric_name(key: str, scenario: Scenario) -> str:
    """A metric's name in the user's vocabulary, with its beta or its length of step where it has one."""
    if key == "accuracy" and scenario.run.cases.ratings:
        return "Same label"
    name = EVERY_METRIC[key].name_in(scenario.settings.vocabulary)
    if key in RATING_METRICS and (step := step_length(scenario.matrix.labels, scenario.ordering.order)):
        return f"{name} (steps of {plain(step)})"
    return f"{name} (β = {plain(scenario.settings.beta)})" if key == "f_beta" else name


def figures_of(scenario: Scenario, scope: Scope, keys: Iterable[str], labels: Sequence[str] = ()) -> list[Figure]:
    """A figure for each key, all in one scope. `labels` take the place of the scenario's names for its classes."""
    of = f"{scope} average" if scope in AVERAGES else ""
    if isinstance(scope, int):
        of = (labels or scenario.matrix.labels)[scope]
    elif scope == "overall" and scenario.run.cases.sets:
        of = scenario.run.cases.classes[0]
    return [Figure(scope, EVERY_METRIC[key], metric_name(key, scenario), of) for key in keys]


def distinct(keys: Iterable[str], scenario: Scenario) -> list[str]:
    """The metrics worth showing: F-beta is F1 while beta is 1."""
    return [key for key in keys if key != "f_beta" or scenario.settings.beta != 1]


def overall_keys(scenario: Scenario) -> list[str]:
    """The metrics of the whole matrix that apply: the weighted kappas only where the classes are a scale."""
    return [key for key in OVERALL_METRICS if scenario.ordering.is_scale or not key.startswith("kappa_")]


def main_scope(scenario: Scenario) -> Scope:
    """What a class metric is shown for where there is room for one: the positive class, or the macro average."""
    return "macro" if scenario.positive is None else scenario.positive


def every_figure(scenario: Scenario, labels: Sequence[str]) -> list[Figure]:
    """The figures of the whole matrix, then of each class, then of each average."""
    keys_by_scope: list[tuple[Scope, Iterable[str]]] = [
        ("overall", OVERALL_METRICS),
        *((i, CLASS_METRICS) for i in range(len(labels))),
        *((average, AVERAGED) for average in AVERAGES),
    ]
    return [figure for scope, keys in keys_by_scope for figure in figures_of(scenario, scope, keys, labels)]


def headline(scenario: Scenario, *, averaged: bool = False) -> list[Figure]:
    """The few figures that sum a matrix up. `averaged` takes the macro average in place of the positive class."""

    def scope_of(key: str) -> Scope:
        if key in OVERALL_METRICS:
            return "overall"
        if key in RATING_METRICS:
            return "ratings"
        return "macro" if averaged else main_scope(scenario)

    return [figures_of(scenario, scope_of(key), [key])[0] for key in headline_keys(scenario, averaged=averaged)]


def tiles(scenario: Scenario) -> list[Figure]:
    """The figures at the top of a report. They favour neither of two classes until one is known to be positive."""
    if scenario.run.cases.sets:
        f_score = f_key(scenario)
        return [
            *figures_of(scenario, "micro", ["precision", "recall", f_score]),
            *figures_of(scenario, "macro", [f_score]),
            *figures_of(scenario, "sets", SET_METRICS),
        ]
    return headline(scenario, averaged=not scenario.positive_is_known)


def fraction(figure: Figure, tally: Tally) -> tuple[int, int] | None:
    """The two counts behind a plain proportion. None for any other figure."""
    key = figure.metric.key
    if isinstance(figure.scope, int) and CLASS_METRICS[key].limits is None:
        return CLASS_METRICS[key].parts(tally.cells[figure.scope])
    if key in ("accuracy", "baseline_accuracy"):
        return (tally.correct if key == "accuracy" else max(tally.rows)), tally.total
    return (near_cases(tally), tally.total) if key == "within_one_step" else None


def fraction_text(counts: tuple[int, int] | None) -> str:
    """The counts behind a proportion, as in "50 of 55". Empty without them."""
    return " of ".join(map(formatting.count, counts or ()))


def basis(figure: Figure, results: Results) -> str:
    """The counts behind a tile's figure, or what else it should say of it."""
    if results.population:
        return f"sample: {formatting.figure(figure.within(results.in_sample.metrics), figure.metric.style)}"
    if figure.metric.key == "mean_signed_difference":
        return "steps; above 0, it rates higher"
    if results.weighted:
        return "weighted"
    # The summary gives the counts behind accuracy.
    return "" if figure.metric.key == "accuracy" else fraction_text(fraction(figure, results.tally))


def confusion_text(confusion: Confusion, results: Results) -> str:
    """How much of its class an error takes, as in "38 of 100"."""
    weight, actual, predicted = confusion
    cases, whole = results.tally.counts[actual][predicted], sum(results.weights[actual])
    if results.weighted:
        return f"{formatting.percent(weight / whole)} of them once weighted"
    return fraction_text((cases, whole))


def class_order(results: Results, sort: str) -> list[int]:
    """The classes' places, sorted by a column of their table.

    `sort` is the column's key, with a minus for largest first, as in "-recall". Undefined figures go last either way.
    """
    key, order = sort.removeprefix("-"), list(range(results.tally.size))
    if key == "label":
        return sorted(order, key=lambda i: natural_order(results.labels[i]), reverse=sort != key)
    sign = 1 if sort == key else -1
    if key in CLASS_COUNTS:
        return sorted(order, key=lambda i: sign * getattr(results.tally.cells[i], key))
    if key in results.metrics.classes[0]:
        figures = [row[key] for row in results.metrics.classes]
        return sorted(order, key=lambda i: (not figures[i].defined, sign * (figures[i].value or 0)))
    return order
