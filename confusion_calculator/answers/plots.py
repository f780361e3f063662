"""A small plot of lines, with a marked place. Positions are in percent of its area, from the top left."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from confusion_calculator.answers.charts import Tick
from confusion_calculator.core.scores import Floats

SHARES_ACROSS = [Tick(at, f"{at}%") for at in (0, 25, 50, 75, 100)]
SHARES_UP = [Tick(100 - at, f"{at}%") for at in (0, 25, 50, 75, 100)]


@dataclass(frozen=True)
class Plot:
    """One plot: its lines, axes and marked place. `description` says what it shows, for those who cannot see it."""

    title: str
    description: str
    # Each series' line, as SVG points.
    lines: Mapping[str, str]
    # The names of the horizontal axis and of the vertical one.
    across: str
    up: str
    ticks_across: Sequence[Tick]
    ticks_up: Sequence[Tick]
    # The present point. Without a height, it is an upright line.
    mark: tuple[float, float | None] | None = None
    # For each point of the first line, the step of score that it stands for.
    steps: Sequence[int] = ()
    legend: Mapping[str, str] = field(default_factory=dict)
    # The outline of a band around the first line, as SVG points, and the places that are drawn as dots.
    band: str = ""
    dots: Sequence[tuple[float, float]] = ()


@dataclass(frozen=True)
class Plots:
    """Plots that stand side by side where there is room."""

    plots: Sequence[Plot]


def points_of(across: Floats, up: Floats) -> str:
    """A line's SVG points, from shares of the width and of the height."""
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in zip((100 * across).tolist(), (100 - 100 * up).tolist(), strict=True))


def mark_at(across: float, up: float) -> tuple[float, float]:
    """A marked point's position, from shares of the width and of the height."""
    return round(100 * across, 1), round(100 - 100 * up, 1)
