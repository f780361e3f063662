"""Where each class's cases went, as a stacked bar. Positions are in percent of its width."""

import heapq
from typing import NamedTuple

from confusion_calculator.scenario.results import Results

MOST_BARS = 12
# A bar names this many of its class's largest errors. The rest make one segment, "others".
_MOST_NAMED = 3


class Segment(NamedTuple):
    """A stretch of a bar: the cases that went one way."""

    # "right", "wrong" or "unanswered".
    kind: str
    name: str
    share: float
    start: float


class Flow(NamedTuple):
    """One class's bar, and the share of it that is right."""

    label: str
    right: float
    parts: list[Segment]


def flows(results: Results) -> list[Flow]:
    """A bar for each class that has cases. Of more than `MOST_BARS` classes, only those with the lowest recall."""
    rows = {i: row for i, row in enumerate(results.weights) if any(row)}
    weakest = heapq.nsmallest(MOST_BARS, rows, key=lambda i: rows[i][i] / sum(rows[i]))
    return [_flow(results, i) for i in (weakest if len(rows) > MOST_BARS else rows)]


def _flow(results: Results, i: int) -> Flow:
    """The bar of class `i`: its right cases, then its errors from the largest down, then its unanswered cases."""
    labels, row = results.labels, results.weights[i]
    wrong = sorted((j for j in range(len(labels)) if j != i and row[j]), key=lambda j: -row[j])
    amounts = [
        ("right", labels[i], row[i]),
        *(("wrong", labels[j], row[j]) for j in wrong[:_MOST_NAMED]),
        ("wrong", "others", sum(row[j] for j in wrong[_MOST_NAMED:])),
        ("unanswered", "no answer", sum(row[len(labels) :])),
    ]
    parts, start, whole = [], 0, sum(row)
    for kind, name, amount in amounts:
        if amount:
            parts.append(Segment(kind, name, amount / whole, round(100 * start / whole, 1)))
        start += amount
    return Flow(labels[i], row[i] / whole, parts)
