"""The exact sums that every metric is made from."""

from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from operator import mul
from typing import Any

from msgspec import Struct

from confusion_calculator.core.errors import InputError
from confusion_calculator.stats.scale import Order, Scale, Unordered, even_scale

NO_CASES = "the matrix has no cases"


class Cells(Struct, frozen=True):
    """One class's counts against the rest. They are Python integers for values, and may be arrays for intervals."""

    tp: Any
    fp: Any
    fn: Any
    tn: Any
    # F-beta weighs a miss against a false alarm as β² to 1.
    miss_weight: Any = 1
    alarm_weight: Any = 1
    classes_with_cases: Any = 1

    @property
    def counts(self) -> tuple[Any, Any, Any, Any]:
        """TP, FP, FN and TN, in that order."""
        return self.tp, self.fp, self.fn, self.tn

    @property
    def support(self) -> Any:
        """The cases that really are the class."""
        return self.tp + self.fn

    @property
    def predicted(self) -> Any:
        """The cases that were predicted as the class."""
        return self.tp + self.fp

    @property
    def others(self) -> Any:
        """The cases that really are another class."""
        return self.fp + self.tn


@lru_cache(maxsize=4)
def _costs(marks: tuple[int, ...], power: int) -> tuple[tuple[int, ...], ...]:
    """The distance between each two marks, to a power."""
    return tuple(tuple(abs(a - b) ** power for b in marks) for a in marks)


class Tally:
    """A matrix of whole numbers with its totals, and each class's TP, FP, FN and TN."""

    def __init__(self, counts: Sequence[Sequence[int]], beta: float = 1.0, order: Order | None = None) -> None:
        """Add up the counts. Without `order`, the classes are a scale as they stand, one step apart."""
        self.counts = counts
        self.size = len(counts)
        self.beta = beta
        self.scale = order if isinstance(order, Scale) else even_scale(self.size)
        self.no_order = order.reason if isinstance(order, Unordered) else None
        if len(self.scale.marks) != self.size:
            raise InputError(f"The scale has {len(self.scale.marks)} positions for {self.size} classes.", "order")
        self.rows = [sum(row) for row in counts]
        self.columns = [sum(column) for column in zip(*counts, strict=True)]
        self.total = sum(self.rows)
        self.correct = sum(row[i] for i, row in enumerate(counts))
        self.with_cases = [i for i, support in enumerate(self.rows) if support]
        # A class with no cases and no predictions is left out of every average.
        self.in_use = [i for i in range(self.size) if self.rows[i] or self.columns[i]]
        weights = [part**2 for part in Decimal(repr(beta)).as_integer_ratio()]
        self.cells = [self._cells(i, *weights) for i in range(self.size)]

    def _cells(self, i: int, miss_weight: int, alarm_weight: int) -> Cells:
        tp = self.counts[i][i]
        fp, fn = self.columns[i] - tp, self.rows[i] - tp
        return Cells(tp, fp, fn, self.total - tp - fp - fn, miss_weight, alarm_weight, len(self.with_cases))

    def disagreement(self, power: int) -> tuple[int, int]:
        """The observed and the chance cost of confusions, both over the total squared.

        A confusion costs 1 for power 0, else the distance between its classes' marks to that power.
        """
        if power == 0:
            observed = self.total - self.correct
            return observed * self.total, self.total**2 - sum(map(mul, self.rows, self.columns))
        costs = _costs(self.scale.marks, power)
        observed = sum(sum(map(mul, cost, row)) for cost, row in zip(costs, self.counts, strict=True))
        by_row = (sum(map(mul, cost, self.columns)) for cost in costs)
        return observed * self.total, sum(map(mul, self.rows, by_row))


def spread(totals: Sequence[int]) -> int:
    """The number of ordered pairs of cases that fall in different classes."""
    return sum(totals) ** 2 - sum(total * total for total in totals)
