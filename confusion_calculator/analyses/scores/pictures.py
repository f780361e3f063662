"""Each class's scores with the cut on them, and the two curves with the present point."""

import math

import numpy as np

from confusion_calculator.analyses.scores.goals import precisions
from confusion_calculator.answers.charts import Tick
from confusion_calculator.answers.formatting import capitalized, percent
from confusion_calculator.answers.plots import SHARES_ACROSS, SHARES_UP, Plot, mark_at, points_of
from confusion_calculator.core.scores import Integers, Scores

# About how many points a curve is drawn with.
_POINTS = 120
_BARS = 20
# The share of a class, at either end, that may lie off the histogram.
_TAIL = 0.005
# Keeps a round score such as 0.15 out of the bar below its own.
_ROUNDING = 1e-9


def _steps_to_draw(scores: Scores) -> Integers:
    """Few enough steps to draw, evenly along the ROC curve."""
    steps = scores.steps
    along = steps.hits / steps.sizes[0] + steps.alarms / steps.sizes[1]
    edges = np.flatnonzero(np.diff(np.floor(along * _POINTS / 2)))
    return np.unique(np.r_[0, edges, edges + 1, len(steps)]) if len(steps) <= 4 * _POINTS else np.r_[0, edges + 1]


def roc(scores: Scores, recall_name: str) -> Plot:
    """The ROC curve, with a mark at the present threshold."""
    steps, shown = scores.steps, _steps_to_draw(scores)
    alarm_rates, recalls = steps.alarms / steps.sizes[1], steps.hits / steps.sizes[0]
    x, y = float(alarm_rates[scores.step]), float(recalls[scores.step])
    description = (
        f"ROC curve. At this threshold, {recall_name} is {percent(y)} and the false positive rate {percent(x)}."
    )
    lines = {"main": points_of(alarm_rates[shown], recalls[shown]), "plain": "0,100 100,0"}
    mark = mark_at(x, y)
    up = capitalized(recall_name)
    return Plot(
        "ROC curve", description, lines, "False positive rate", up, SHARES_ACROSS, SHARES_UP, mark, shown.tolist()
    )


def precision_recall(scores: Scores, names: tuple[str, str]) -> Plot:
    """The precision-recall curve, with a mark at the present threshold. `names` are precision's and recall's."""
    steps, step = scores.steps, scores.step
    recalls, step_precisions = steps.hits / steps.sizes[0], precisions(scores, None)
    shown = _steps_to_draw(scores)
    shown = shown[shown < len(steps)]
    chance = round(100 - 100 * steps.sizes[0] / sum(steps.sizes), 1)
    description, mark = "Precision-recall curve. This threshold flags nothing.", None
    if step < len(steps):
        x, y = float(recalls[step]), float(step_precisions[step])
        description = (
            f"Precision-recall curve. At this threshold, {names[0]} is {percent(y)} and {names[1]} {percent(x)}."
        )
        mark = mark_at(x, y)
    lines = {"main": points_of(recalls[shown], step_precisions[shown]), "plain": f"0,{chance} 100,{chance}"}
    up, across = map(capitalized, names)
    return Plot(
        "Precision-recall curve", description, lines, across, up, SHARES_ACROSS, SHARES_UP, mark, shown.tolist()
    )


def _usual_range(scores: Scores) -> list[float]:
    """The range of scores that the histogram covers.

    That is all of them, unless a few far-off ones would squeeze the rest: then each class's bulk, and the threshold.
    """
    steps, bulk = scores.steps, [scores.steps.sign * scores.threshold]
    for flagged in (side[:-1] / side[0] for side in (steps.hits, steps.alarms) if side[0]):
        bulk += [float(steps.values[np.flatnonzero(flagged >= share)[-1]]) for share in (1 - _TAIL, _TAIL)]
    whole = steps.values[[0, -1]].tolist()
    ends = np.clip([min(bulk), max(bulk)], *whole).tolist()
    return sorted(steps.sign * end for end in (whole if whole[1] - whole[0] <= 3 * (ends[1] - ends[0]) else ends))


def spread_of_scores(scores: Scores, labels: tuple[str, str]) -> Plot:
    """A histogram of each class's scores, as shares of its own cases. `labels` has the positive class first."""
    steps = scores.steps
    ends = _usual_range(scores)
    span = (ends[1] - ends[0]) or max(abs(ends[0]), 1.0)
    power = 10.0 ** math.floor(math.log10(span / 4))
    tick = next(power * factor for factor in (1, 2, 2.5, 5, 10) if span / (power * factor) <= 4.01)
    first, last = math.floor(ends[0] / tick), max(math.ceil(ends[1] / tick), math.floor(ends[0] / tick) + 1)
    start, width = first * tick, (last - first) * tick
    places = (steps.sign * steps.values - start) / width * _BARS
    inside = (places > -_ROUNDING) & (places < _BARS + _ROUNDING)
    bars = np.clip(places[inside] + _ROUNDING, 0, _BARS - 1).astype(np.intp)
    sides = (steps.positives, steps.negatives)
    heights = [np.bincount(bars, side[inside], _BARS) / max(side.sum(), 1) for side in sides]
    tallest = math.ceil(10 * max(map(np.max, heights))) / 10
    edges = np.repeat(np.arange(_BARS + 1) / _BARS, 2)
    lines = {
        series: points_of(edges, np.r_[0, np.repeat(height, 2), 0] / tallest)
        for series, height in zip(("main", "second"), heights, strict=True)
    }
    return Plot(
        "Each class's scores",
        f"The scores of {labels[0]} and of {labels[1]}, each as shares of its own cases, with the threshold on them.",
        lines,
        scores.name,
        "Share of the class",
        [Tick(round(100 * (i - first) / (last - first), 1), f"{i * tick:.6g}") for i in range(first, last + 1)],
        [Tick(100 - at, f"{tallest * at:.3g}%") for at in (0, 50, 100)],
        (round(100 * min(max((scores.threshold - start) / width, 0), 1), 1), None),
        [steps.step_at(start + width * edge) for edge in edges.tolist()],
        dict(zip(("main", "second"), labels, strict=True)),
    )
