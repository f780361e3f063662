"""Timing jobs beside each other, and the table's rows."""

import statistics
import time
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

# The work, our figure, what it is set beside, the result and the target.
Row = tuple[str, str, str, str, str]


def side_by_side(jobs: Mapping[str, Callable[[], object]], rounds: int, calls: int = 1) -> dict[str, float]:
    """Each job's median milliseconds, after a call to warm up. They take turns, so a busy moment costs all alike."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for turn in range(rounds):
        for name, job in jobs.items():
            if calls > 1 or not turn:
                job()
            for _ in range(calls):
                start = time.perf_counter()
                job()
                times[name].append((time.perf_counter() - start) * 1000)
    return {name: statistics.median(found) for name, found in times.items()}


def made_up(size: int) -> Any:
    random = np.random.default_rng(0)
    return (random.integers(0, 10, (size, size)) + np.diag(random.integers(50, 200, size))).tolist()


def made_up_probabilities(cases: int, classes: int) -> tuple[Any, Any]:
    """Actual classes, and a table of probabilities that is right about three times in four."""
    random = np.random.default_rng(0)
    actual, odds = random.integers(classes, size=cases), random.lognormal(size=(cases, classes))
    odds[np.arange(cases), actual] *= 10
    return actual, odds / odds.sum(axis=1, keepdims=True)


def marked(result: str, *, met: bool) -> str:
    return result if met else f"**{result}**"


def as_fast(work: str, ours: float, peer: str, theirs: float, least: float) -> Row:
    result = marked(f"{theirs / ours:.1f}× as fast", met=round(theirs / ours, 1) >= least)
    return work, _milliseconds(ours), f"{peer} {_milliseconds(theirs)}", result, f"{least:g}×"


def as_long(work: str, ours: float, peer: str, theirs: float, most: float) -> Row:
    result = marked(f"{ours / theirs:.1f}× as long", met=round(ours / theirs, 1) <= most)
    return work, _milliseconds(ours), f"{peer} {_milliseconds(theirs)}", result, f"{most:g}× at most"


def _milliseconds(value: float) -> str:
    return f"{value:,.{int(value < 100)}f} ms"
