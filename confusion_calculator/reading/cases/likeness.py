"""Arithmetic on a table's rows: whether those that share a value are alike in their truth, or in being right."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from confusion_calculator.core.cases import Codes, Mask
from confusion_calculator.core.kinds import added, distinct, numbered
from confusion_calculator.core.run import Run
from confusion_calculator.reading.cases.kept import KeptRows

# In standard errors, since several columns may be tried.
_BEYOND_CHANCE = 4
# A column that multiplies the variance by less than this is not worth a guess.
_LEAST_EFFECT = 1.1


class Outcomes:
    """What came of each row that counts. It is worked out only if a column has to be tried."""

    def __init__(self, kept: KeptRows, by_row: Callable[[], Run], owners: Codes | None) -> None:
        """`by_row` gives a run with a row for each of those. In long form, `owners` has each row's model."""
        self.kept, self._by_row, self.owners = kept, by_row, owners

    @cached_property
    def run(self) -> Run:
        return self._by_row()

    @cached_property
    def right(self) -> Mask:
        """Which rows were predicted rightly: by the first model, or in long form by the row's own."""
        models = range(1 if self.owners is None else len(self.run.cases.models))
        right: Mask = np.logical_or.reduce([self.run.of_model(place).right for place in models])
        return right


class Clusters:
    """The rows that have a value in a column, with those that share it as a cluster. Each model has its own."""

    def __init__(self, codes: Codes, outcomes: Outcomes) -> None:
        self._outcomes, self.known = outcomes, slice(None) if codes.min() >= 0 else codes >= 0
        own = codes[self.known]
        self.of_row = numbered([own, None if outcomes.owners is None else outcomes.owners[self.known]], len(own))
        self.sizes = np.bincount(self.of_row)

    @cached_property
    def _actual(self) -> Codes:
        return self._outcomes.run.cases.actual[self.known]

    @property
    def even_number(self) -> float:
        """The number of equal clusters that these are worth (Kish)."""
        return float(len(self.of_row) ** 2 / np.square(self.sizes, dtype=np.float64).sum())

    @cached_property
    def have_one_truth(self) -> bool:
        return distinct(self.of_row, self._actual) == len(self.sizes)

    @property
    def are_copies(self) -> bool:
        """Whether each has one truth, where chance would give several to many."""
        alike = np.square(np.bincount(self._actual) / len(self.of_row)).sum()
        mixed = float((1 - alike ** (self.sizes - 1)).sum())
        return len(self.of_row) >= _LEAST_EFFECT * len(self.sizes) and mixed > _BEYOND_CHANCE and self.have_one_truth

    @cached_property
    def share_errors(self) -> bool:
        """Whether pairs of rows in one cluster are right or wrong together, beyond chance and their classes."""
        right = self._outcomes.right[self.known]
        recalls = added(self._actual, right) / np.maximum(np.bincount(self._actual), 1)
        residuals = right - recalls[self._actual]
        sums, squares = added(self.of_row, residuals), added(self.of_row, residuals**2)
        excess, pairs = float(sums @ sums - squares.sum()), float(squares @ squares - (residuals**4).sum())
        # Where errors are rare, one pair of them would pass, so the pairs that were seen set the variance too.
        variance = 2 * max(pairs, float(self.sizes @ (self.sizes - 1.0)) * float(np.mean(residuals**2)) ** 2)
        return bool(excess > max(_BEYOND_CHANCE * variance**0.5, (_LEAST_EFFECT - 1) * squares.sum()))
