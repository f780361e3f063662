"""The populations that samples are drawn from."""

from dataclasses import dataclass

import numpy as np

from confusion_calculator.core.scores import Floats


@dataclass(frozen=True)
class Population:
    """A true confusion matrix, and the number of cases to draw from it."""

    classes: int
    cases: int
    # The biggest class is this many times the smallest.
    imbalance: int
    # None is chance: predictions follow the class shares and ignore the case.
    accuracy: float | None
    # Where the errors fall: one of the patterns in `_error_odds`.
    errors: str = "even"
    positions: tuple[int, ...] | None = None

    @property
    def prevalence(self) -> Floats:
        """Each class's share of the cases, rising geometrically."""
        sizes = np.geomspace(1, self.imbalance, self.classes)
        return np.asarray(sizes / sizes.sum(), dtype=np.float64)

    @property
    def expects_five_each(self) -> bool:
        """Whether even the smallest class expects five cases."""
        return bool(self.cases * self.prevalence[0] >= 5 - 1e-9)

    @property
    def points(self) -> tuple[int, ...]:
        """The classes' positions on their scale, by default 1, 2, 3 and so on."""
        return self.positions or tuple(range(1, self.classes + 1))

    @property
    def has_far_errors(self) -> bool:
        """Whether any error is more than one point off."""
        points = np.array(self.points)
        return bool(self.shares()[np.abs(points - points[:, None]) > 1].any())

    def shares(self, error_factor: float = 1.0) -> Floats:
        """The true matrix, as shares of all cases. `error_factor` multiplies every error rate."""
        right = np.eye(self.classes)
        if self.accuracy is None:
            rates = np.tile(self.prevalence, (self.classes, 1))
        else:
            wrong = (1 - right) * self._error_odds()
            rates = right * self.accuracy + wrong * (1 - self.accuracy) / wrong.sum(axis=1, keepdims=True)
        shares: Floats = self.prevalence[:, None] * (rates * error_factor + right * (1 - error_factor))
        return shares

    def _error_odds(self) -> Floats:
        """The relative odds of each wrong prediction, for each actual class."""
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
        errors = "" if self.errors == "even" else f", {self.errors}"
        return f"{self.positions or self.classes} classes, {self.cases:,} cases, 1:{self.imbalance}, {accuracy}{errors}"
