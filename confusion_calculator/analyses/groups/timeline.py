"""A figure over time, as a line."""

from collections.abc import Mapping

from confusion_calculator.answers import formatting
from confusion_calculator.answers.charts import Tick
from confusion_calculator.answers.figures import Figure
from confusion_calculator.answers.plots import Plot
from confusion_calculator.stats.estimate import Estimate

# Enough for a date. The table has each name in full.
_ROOM_FOR_A_NAME = 10
# The middle date gets a tick only within so many percent of the centre, clear of the labels at the ends.
_NEAR_MIDDLE = 15


def timeline(figure: Figure, column: str, times: Mapping[str, float], values: Mapping[str, Estimate]) -> Plot | None:
    """Plot a figure over time. None unless it is defined at two of the `times`, which have the earliest first."""
    known = {name: values[name].numbers for name in times if name in values and values[name].defined}
    if len(known) < 2:
        return None
    first, *_, last = known
    bottom, top = min(low for _, low, _ in known.values()), max(high for _, _, high in known.values())
    across = {name: round(100 * (times[name] - times[first]) / (times[last] - times[first]), 1) for name in known}
    style = figure.metric.style

    def points(part: int) -> list[str]:
        """The SVG points of the values (0), the lower limits (1) or the upper limits (2)."""
        return [f"{across[name]},{100 * (top - numbers[part]) / (top - bottom):.1f}" for name, numbers in known.items()]

    ends = (f"{formatting.number(known[name][0], style)} in {name}" for name in (first, last))
    names = list(known)
    middle = names[len(names) // 2]
    ticks = [first, middle, last] if abs(across[middle] - 50) <= _NEAR_MIDDLE else [first, last]
    return Plot(
        "Over time",
        f"{figure.title} goes from {' to '.join(ends)}. A dashed outline holds the intervals.",
        {"plain": " ".join([*points(1), *points(2)[::-1], points(1)[0]]), "main": " ".join(points(0))},
        column,
        figure.name,
        [Tick(across[name], name[:_ROOM_FOR_A_NAME]) for name in ticks],
        [Tick(at, formatting.number(top - (top - bottom) * at / 100, style)) for at in (0, 50, 100)],
        None,
        (),
        {},
    )
