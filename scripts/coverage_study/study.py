"""Coverage in one setting, and its summary over a family of settings."""

import math
import statistics
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from .experiments import EXPERIMENTS, Run
from .settings import Family, Setting

MEAN_TARGET = (0.935, 0.97)
FLOOR_TARGET = 0.90
# Fewer intervals than this in a setting say more about the seed than about the method.
FEWEST_INTERVALS = 200
MOST_ROUNDS = 8


class Coverage(NamedTuple):
    mean: float
    # The lowest among the settings where each class expects five cases, and that setting.
    lowest: float
    worst: Setting

    @property
    def on_target(self) -> bool:
        return MEAN_TARGET[0] <= round(self.mean, 3) <= MEAN_TARGET[1] and round(self.lowest, 3) >= FLOOR_TARGET


def run_setting(
    name: str, samples: int, setting: Setting, figures: Container[str] | None = None, classes: bool = True
) -> dict[str, float]:
    """Each figure's coverage. The lowest of many noisy figures is too low, so one near the floor gets more samples."""
    run = Run(setting, np.random.default_rng(zlib.crc32(str(setting).encode())), samples, classes)
    tried: Counter[str] = Counter()
    held: Counter[str] = Counter()
    ours = name != "pycm"
    fewest = min(FEWEST_INTERVALS, samples // 5) if ours else FEWEST_INTERVALS
    for _ in range(MOST_ROUNDS if setting.five_each and ours else 1):
        for (figure, holds), count in Counter(EXPERIMENTS[name](run)).items():
            if figures is None or figure in figures:
                tried[figure] += count
                held[figure] += count * holds
        found = {figure: held[figure] / count for figure, count in tried.items() if count >= fewest}
        if not any(_near_floor(coverage, tried[figure]) for figure, coverage in found.items()):
            break
    return found


def _near_floor(coverage: float, intervals: int) -> bool:
    error = math.sqrt(FLOOR_TARGET * (1 - FLOOR_TARGET) / intervals)
    return -3 * error < coverage - FLOOR_TARGET < error


def run_family(
    name: str, family: Family, classes: bool, mapper: Callable[..., Iterable[dict[str, float]]] = map
) -> dict[str, Coverage]:
    one = partial(run_setting, name, family.samples, figures=family.figures, classes=classes and not family.figures)
    by_figure = defaultdict(list)
    for setting, found in zip(family.settings, mapper(one, family.settings), strict=True):
        for figure, coverage in found.items():
            # Where every case is within one step, no interval can miss.
            if figure != "within one step" or setting.has_far_errors:
                by_figure[figure].append((coverage, setting))
    return {
        figure: Coverage(
            statistics.fmean(coverage for coverage, _ in rows),
            *min((row for row in rows if row[1].five_each), key=lambda row: row[0]),
        )
        for figure, rows in by_figure.items()
    }
