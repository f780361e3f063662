"""Chart geometry, in percent of the drawing's width so that text keeps its size on any screen."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from confusion_calculator.analyses.comparison.differences import Comparison
from confusion_calculator.analyses.true_rate.correction import TrueRate
from confusion_calculator.stats.class_metrics import CLASS_METRICS
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.metric import Metric
from confusion_calculator.stats.tally import Cells
from webapp import formatting
from webapp.figures import Figure, compared, in_real_use, metric_name
from webapp.results import Adjusted, Results

# The prevalence curve and its slider run over these powers of ten of the odds.
LOG_ODDS = (-5.0, 2.0)
_PREVALENCE_TICKS = {1e-5: "0.001%", 1e-3: "0.1%", 0.01: "1%", 0.1: "10%", 0.5: "50%", 0.99: "99%"}


class Mark(NamedTuple):
    series: str
    at: float
    low: float
    high: float


class Tick(NamedTuple):
    at: float
    text: str


@dataclass(frozen=True)
class IntervalChart:
    description: str
    rows: list[tuple[str, list[Mark]]]
    ticks: list[Tick]
    zero: float


@dataclass(frozen=True)
class CurveChart:
    description: str
    names: dict[str, str]
    # Each series' line, as SVG points.
    lines: dict[str, str]
    ticks: list[Tick]
    chosen: float | None
    marks: list[Mark]


def bar(figure: Estimate, metric: Metric) -> list[int]:
    """The value and limits in percent of a small bar. Ratios run from 1/1,000 to 1,000 on a log scale."""
    if metric.style == "ratio":
        return [round(50 + math.log10(min(max(number, 1e-3), 1e3)) * 50 / 3) for number in figure.numbers]
    bottom = metric.bottom
    return [round(100 * (number - bottom) / (1 - bottom)) for number in figure.numbers]


def _interval_chart(
    description: str,
    rows: Sequence[tuple[str, dict[str, Estimate]]],
    tick_text: Callable[[float], str],
    anchor: float = 0.0,
) -> IntervalChart:
    """The scale covers every interval, and `anchor`."""
    ends = [anchor, *(end for _, row in rows for figure in row.values() if figure.defined for end in figure.numbers)]
    span = max(max(ends) - min(ends), 1e-4)
    power = 10.0 ** math.floor(math.log10(span / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if span / (power * factor) <= 5)
    first = math.floor(min(ends) / step - (1e-6 if min(ends) == 1 else 0))
    last = max(math.ceil(max(ends) / step - 1e-9), first + 1)

    def at(number: float) -> float:
        return round(5 + 90 * (number / step - first) / (last - first), 2)

    drawn = [
        (label, [Mark(series, *map(at, figure.numbers)) for series, figure in row.items() if figure.defined])
        for label, row in rows
    ]
    ticks = [Tick(at(i * step), tick_text(i * step)) for i in range(first, last + 1)]
    return IntervalChart(description, drawn, ticks, at(0))


def _percent_tick(share: float) -> str:
    return f"{share * 100:.6g}%"


def _short(figure: Figure) -> str:
    return figure.title if len(figure.title) <= 42 else f"{figure.title[:40]}…)"


def differences(results: Results, comparison: Comparison) -> IntervalChart:
    rows = []
    for figure in compared(results.scenario):
        gap = figure.within(comparison.differences)
        clear = gap.defined and (gap.numbers[1] > 0 or gap.numbers[2] < 0)
        rows.append((_short(figure) + ("" if gap.defined else ": undefined"), {"main" if clear else "plain": gap}))
    description = "B minus A for each metric, with its interval. The table below has the same figures."
    return _interval_chart(description, rows, lambda gap: f"{gap * 100:+.6g}" if gap else "0")


def sample_against_real_use(results: Results, adjusted: Adjusted) -> IntervalChart:
    scenario = results.scenario
    figures = [figure for figure in in_real_use(scenario) if figure.metric.style == "percent"]
    rows = [
        (_short(figure), {"plain": figure.within(results.metrics), "main": figure.within(adjusted.metrics)})
        for figure in figures
    ]
    description = "Each figure in this sample and in real use, with its interval. The table below has the numbers."
    return _interval_chart(description, rows, _percent_tick, anchor=1.0)


def flagged_against_true(found: TrueRate) -> IntervalChart:
    rows = []
    for series, (name, figure) in zip(("plain", "main"), found.named, strict=True):
        text = "not given"
        if figure.defined:
            text = f"{formatting.figure(figure, 'percent')} ({formatting.limits(figure, 'percent')})"
        rows.append((f"{name}: {text}", {series: figure}))
    return _interval_chart(". ".join(label for label, _ in rows) + ".", rows, _percent_tick)


def log_odds(prevalence: float) -> float:
    inside = min(max(prevalence, 1e-9), 1 - 1e-9)
    return min(max(math.log10(inside / (1 - inside)), LOG_ODDS[0]), LOG_ODDS[1])


def _across(prevalence: float) -> float:
    return round(100 * (log_odds(prevalence) - LOG_ODDS[0]) / (LOG_ODDS[1] - LOG_ODDS[0]), 2)


def prevalence_curve(results: Results, adjusted: Adjusted) -> CurveChart | None:
    scenario, positive = results.scenario, results.scenario.positive
    if positive is None or adjusted.population.of != "actual" or len(results.tally.with_cases) < 2:
        return None
    c, odds = results.tally.cells[positive], np.logspace(*LOG_ODDS, 51)
    cells = Cells(odds * (c.tp / c.support), c.fp / c.others, odds * (c.fn / c.support), c.tn / c.others)
    figures = adjusted.metrics.classes[positive]
    prevalence = figures["prevalence"].numbers[0]
    on_scale = 0.999e-5 <= prevalence <= 0.9901
    names, lines, marks, samples = {}, {}, [], []
    for series, key in (("main", "precision"), ("second", "npv")):
        if results.metrics.classes[positive][key].defined:
            shares = np.divide(*CLASS_METRICS[key].parts(cells))
            points = " ".join(f"{2 * i},{100 - 100 * share:.1f}" for i, share in enumerate(shares))
            names[series], lines[series] = metric_name(key, scenario), points
            ends = " to ".join(formatting.percent(min(float(share), 1)) for share in shares[[0, -1]])
            samples.append(f"{names[series]} goes from {ends}")
        if figures[key].defined and on_scale:
            marks.append(Mark(series, *(round(100 - 100 * number, 2) for number in figures[key].numbers)))
    description = f"As the prevalence of {results.labels[positive]} rises from 1 in 100,000 to 99%, "
    ticks = [Tick(_across(share), text) for share, text in _PREVALENCE_TICKS.items()]
    return CurveChart(
        f"{description}{' and '.join(samples)}.", names, lines, ticks, _across(prevalence) if on_scale else None, marks
    )


def changed_cells(comparison: Comparison) -> list[tuple[int, int, int]]:
    """Row, column and B minus A, the largest change first."""
    pairs = enumerate(zip(comparison.first.counts, comparison.second.counts, strict=True))
    changes = [(i, j, b - a) for i, rows in pairs for j, (a, b) in enumerate(zip(*rows, strict=True)) if a != b]
    return sorted(changes, key=lambda change: -abs(change[2]))
