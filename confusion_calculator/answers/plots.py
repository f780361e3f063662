"""A small plot of lines, with a marked place. Positions are in percent of its area, from the top left."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from confusion_calculator.answers.charts import Tick


@dataclass(frozen=True)
class Plot:
    title: str
    description: str
    # Each series' line, as SVG points.
    lines: Mapping[str, str]
    across: str
    up: str
    ticks_across: Sequence[Tick]
    ticks_up: Sequence[Tick]
    # The present point. Without a height, it is an upright line.
    mark: tuple[float, float | None] | None
    # For each point of the first line, the step of score that it stands for.
    steps: Sequence[int]
    legend: Mapping[str, str]


@dataclass(frozen=True)
class Plots:
    """Plots that stand side by side where there is room."""

    plots: Sequence[Plot]
