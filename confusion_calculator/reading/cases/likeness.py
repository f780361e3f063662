"""Tests whether the rows that share a value are alike in their actual class, or in being predicted rightly."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from confusion_calculator.core.cases import Codes, Mask
from confusion_calculator.core.kinds import added, distinct, numbered
from confusion_calculator.core.run import Run
from confusion_calculator.reading.cases.kept import KeptRows

# A finding must be this many standard errors from chance. The bar is high, since several columns may be tried.
_BEYOND_CHANCE = 4
# A column that multiplies the variance by less than this is not worth a guess.
_LEAST_EFFECT = 1.1


class Outcomes:
    """The actual class and the result of each kept row. They are worked out only if a column has to be tried."""

    def __init__(self, kept: KeptRows, by_row: Callable[[], Run], model_of_row: Codes | None) -> None:
        """Keep `by_row`, which makes the run, for later. `model_of_row` is None unless models are in long form."""
        self.kept, self._by_row, self.model_of_row = kept, by_row, model_of_row

    @cached_property
    def run(self) -> Run:
        """The run with a row for each kept row."""
        return self._by_row()

    @cached_property
    def right(self) -> Mask:
        """Which rows were predicted rightly: by the first model, or in long form by the row's own."""
        models = range(1 if self.model_of_row is None else len(self.run.cases.models))
        right: Mask = np.logical_or.reduce([self.run.of_model(place).right for place in models])
        return right


class Clusters:
    """The clusters of rows that share a value in a column. Blanks are left out, and each model has its own clusters."""

    def __init__(self, codes: Codes, outcomes: Outcomes) -> None:
        self._outcomes = outcomes
        # Selects the rows that have a value.
        self.known = slice(None) if codes.min() >= 0 else codes >= 0
        known_codes = codes[self.known]
        self.of_row = numbered(
            [known_codes, None if outcomes.model_of_row is None else outcomes.model_of_row[self.known]],
            len(known_codes),
        )
        self.sizes = np.bincount(self.of_row)

    @cached_property
    def _actual(self) -> Codes:
        return self._outcomes.run.cases.actual[self.known]

    @property
    def effective_number(self) -> float:
        """The number of equal clusters that these are worth, by Kish's formula."""
        return float(len(self.of_row) ** 2 / np.square(self.sizes, dtype=np.float64).sum())

    @cached_property
    def have_one_truth(self) -> bool:
        """Whether all the rows of each cluster have the same actual class."""
        return distinct(self.of_row, self._actual) == len(self.sizes)

    @property
    def are_copies(self) -> bool:
        """Whether each cluster has one actual class, though by chance many would have several."""
        alike = np.square(np.bincount(self._actual) / len(self.of_row)).sum()
        mixed = float((1 - alike ** (self.sizes - 1)).sum())
        return len(self.of_row) >= _LEAST_EFFECT * len(self.sizes) and mixed > _BEYOND_CHANCE and self.have_one_truth

    @cached_property
    def share_errors(self) -> bool:
        """Whether rows in one cluster are right or wrong together, more than chance and their classes explain."""
        right = self._outcomes.right[self.known]
        recalls = added(self._actual, right) / np.maximum(np.bincount(self._actual), 1)
        residuals = right - recalls[self._actual]
        sums, squares = added(self.of_row, residuals), added(self.of_row, residuals**2)
        excess, pairs = float(sums @ sums - squares.sum()), float(squares @ squares - (residuals**4).sum())
        # Where errors are rare, one pair of them would pass, so the pairs that were seen set the variance too.
        variance = 2 * max(pairs, float(self.sizes @ (self.sizes - 1.0)) * float(np.mean(residuals**2)) ** 2)
        return bool(excess > max(_BEYOND_CHANCE * variance**0.5, (_LEAST_EFFECT - 1) * squares.sum()))
