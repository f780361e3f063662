"""The populations that samples are drawn from."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from confusion_calculator.stats.scale import Scale
from confusion_calculator.stats.slopes import Floats


@dataclass(frozen=True)
class Setting:
    classes: int
    cases: int
    imbalance: int
    # None is chance: predictions follow the class shares and ignore the case.
    accuracy: float | None
    errors: str = "even"
    positions: tuple[int, ...] | None = None

    @property
    def prevalence(self) -> Floats:
        sizes = np.geomspace(1, self.imbalance, self.classes)
        return np.asarray(sizes / sizes.sum(), dtype=np.float64)

    @property
    def five_each(self) -> bool:
        return bool(self.cases * self.prevalence[0] >= 5 - 1e-9)

    @property
    def scale(self) -> Scale:
        return Scale.of(self.positions or range(self.classes))

    @property
    def has_far_errors(self) -> bool:
        return bool(self.shares()[self.scale.distances > 1].any())

    def shares(self, error_factor: float = 1.0) -> Floats:
        right = np.eye(self.classes)
        if self.accuracy is None:
            rates = np.tile(self.prevalence, (self.classes, 1))
        else:
            wrong = (1 - right) * self._error_odds()
            rates = right * self.accuracy + wrong * (1 - self.accuracy) / wrong.sum(axis=1, keepdims=True)
        shares: Floats = self.prevalence[:, None] * (rates * error_factor + right * (1 - error_factor))
        return shares

    def _error_odds(self) -> Floats:
        above = np.arange(self.classes) - np.arange(self.classes)[:, None]
        beside = np.abs(above) == 1
        odds = {
            "even": np.ones(above.shape),
            "adjacent": beside,
            "lenient": beside * np.where(above > 0, 4, 1),
            "tapering": 0.25 ** np.abs(above),
            "slips": 0.95 * beside / beside.sum(axis=1, keepdims=True) + 0.05 / (self.classes - 1),
        }
        return np.asarray(odds[self.errors], dtype=np.float64)

    def __str__(self) -> str:
        accuracy = "chance" if self.accuracy is None else f"{self.accuracy:.0%}"
        errors = "" if self.errors == "even" else f" / {self.errors}"
        return f"{self.positions or self.classes} / {self.cases:,} / 1:{self.imbalance} / {accuracy}{errors}"


class Family(NamedTuple):
    settings: list[Setting]
    samples: int
    # The figures to judge, or None for all.
    figures: tuple[str, ...] | None = None


_IMBALANCES = (1, 20)
_ACCURACIES = (None, 0.7, 0.9, 0.98)
_SCALES = ((3, None), (5, None), (10, None), (4, (1, 2, 4, 5)))


def _ratings(*patterns: str) -> Family:
    crossed = product(_SCALES, (50, 200, 1000), _IMBALANCES, (0.6, 0.9), patterns)
    return Family(
        [
            Setting(size, cases, imbalance, accuracy, errors, positions)
            for (size, positions), cases, imbalance, accuracy, errors in crossed
        ],
        250,
        ("kappa_linear", "kappa_quadratic", "within one step", "mean signed difference"),
    )


FAMILIES = {
    "few": Family(
        [Setting(*s) for s in product((2, 3, 8), (30, 100, 300, 1000, 10000), _IMBALANCES, _ACCURACIES)], 500
    ),
    "many": Family(
        [
            Setting(classes, classes * each, imbalance, accuracy)
            for classes, each, imbalance, accuracy in product((20, 50, 100), (5, 10, 40), _IMBALANCES, _ACCURACIES)
        ],
        200,
    ),
    "ratings": _ratings("adjacent", "lenient", "tapering"),
    "slips": _ratings("slips"),
}
