"""Chart geometry, in percent of the drawing's width so that text keeps its size on any screen."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from confusion_calculator.answers import formatting
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.metric import Metric


class Mark(NamedTuple):
    """The positions of one figure and of its limits."""

    series: str
    at: float
    low: float
    high: float


class Tick(NamedTuple):
    """A label on an axis, and its position."""

    at: float
    text: str


@dataclass(frozen=True)
class IntervalChart:
    """A column of a table, with marks for each of its rows."""

    rows: list[list[Mark]]
    ticks: list[Tick]
    # Where the dark line stands, if there is one.
    line: float | None
    # What each series stands for, and under "line" what that does.
    legend: Mapping[str, str]


@dataclass(frozen=True)
class CurveChart:
    """Curves of some metrics against the prevalence."""

    description: str
    names: dict[str, str]
    # Each series' line, as SVG points.
    lines: dict[str, str]
    ticks: list[Tick]
    # Where the user's own prevalence stands, if it is on the axis, and each series' figure there.
    chosen: float | None
    marks: list[Mark]
    axis: str


def _bar(figure: Estimate, metric: Metric) -> list[int]:
    """The value and limits in percent of a small bar. Ratios run from 1/1,000 to 1,000 on a log scale."""
    if metric.style == "ratio":
        return [round(50 + math.log10(min(max(number, 1e-3), 1e3)) * 50 / 3) for number in figure.numbers]
    bottom = metric.bottom
    return [round(100 * (min(max(number, bottom), 1) - bottom) / (1 - bottom)) for number in figure.numbers]


def drawn(figure: Estimate, metric: Metric) -> tuple[str, str, str]:
    """A figure's value, starred if it has a note, its limits, and the CSS classes that draw its bar."""
    value, limits = formatting.with_limits(figure, metric.style)
    at, low, high = _bar(figure, metric)
    return f"{value}*" if figure.note else value, limits, f"v{at} l{low} h{high}"


def interval_chart(
    rows: Sequence[Mapping[str, Estimate]],
    tick_text: Callable[[float], str],
    legend: Mapping[str, str],
    line: float | None = None,
) -> IntervalChart:
    """A chart of each row's estimates, by series. Its scale covers every interval, and `line`."""
    ends = [end for row in rows for figure in row.values() if figure.defined for end in figure.numbers]
    if line is not None:
        ends.append(line)
    ends = ends or [0.0]
    # The ticks are a round step apart, and at most three such steps span the intervals.
    span = max(max(ends) - min(ends), 1e-4)
    power = 10.0 ** math.floor(math.log10(span / 3))
    step = next(power * factor for factor in (1, 2, 5, 10) if span / (power * factor) <= 3)
    first = math.floor(min(ends) / step - (1e-6 if min(ends) == 1 else 0))
    last = max(math.ceil(max(ends) / step - 1e-9), first + 1)

    def at(number: float) -> float:
        return round(10 + 80 * (number / step - first) / (last - first), 2)

    marks = [
        [Mark(series, *map(at, figure.numbers)) for series, figure in row.items() if figure.defined] for row in rows
    ]
    ticks = [Tick(at(i * step), tick_text(i * step)) for i in range(first, last + 1)]
    return IntervalChart(marks, ticks, None if line is None else at(line), legend)


def percent_tick(share: float) -> str:
    """A share as an axis's label, without trailing zeros: "25%" or "2.5%"."""
    return f"{share * 100:.6g}%"
