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
    return {name: statistics.median(taken) for name, taken in times.items()}


def made_up(size: int) -> Any:
    """A made-up matrix of so many classes."""
    random = np.random.default_rng(0)
    return (random.integers(0, 10, (size, size)) + np.diag(random.integers(50, 200, size))).tolist()


def made_up_probabilities(cases: int, classes: int) -> tuple[Any, Any]:
    """Actual classes, and a table of probabilities that is right about three times in four."""
    random = np.random.default_rng(0)
    actual, odds = random.integers(classes, size=cases), random.lognormal(size=(cases, classes))
    odds[np.arange(cases), actual] *= 10
    return actual, odds / odds.sum(axis=1, keepdims=True)


def marked(result: str, *, met: bool) -> str:
    """A result, in bold if it misses its target."""
    return result if met else f"**{result}**"


def as_fast(work: str, our_ms: float, peer: str, peer_ms: float, least: float) -> Row:
    """A row for work that must be at least so many times as fast as its peer."""
    result = marked(f"{peer_ms / our_ms:.1f}× as fast", met=round(peer_ms / our_ms, 1) >= least)
    return work, _milliseconds(our_ms), f"{peer} {_milliseconds(peer_ms)}", result, f"{least:g}×"


def as_long(work: str, our_ms: float, peer: str, peer_ms: float, most: float) -> Row:
    """A row for work that may take at most so many times as long as its peer."""
    result = marked(f"{our_ms / peer_ms:.1f}× as long", met=round(our_ms / peer_ms, 1) <= most)
    return work, _milliseconds(our_ms), f"{peer} {_milliseconds(peer_ms)}", result, f"{most:g}× at most"


def _milliseconds(value: float) -> str:
    return f"{value:,.{int(value < 100)}f} ms"
