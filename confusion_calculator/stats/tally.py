"""The exact sums that every metric is made from."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cache
from operator import mul
from typing import Any, NamedTuple


class Cells(NamedTuple):
    """One class against the rest. Values use Python integers; intervals pass arrays through too."""

    tp: Any
    fp: Any
    fn: Any
    tn: Any
    # F-beta weighs a miss against a false alarm as β² to 1.
    miss_weight: Any = 1
    alarm_weight: Any = 1
    classes_with_cases: Any = 1

    @property
    def support(self) -> Any:
        return self.tp + self.fn

    @property
    def predicted(self) -> Any:
        return self.tp + self.fp

    @property
    def others(self) -> Any:
        return self.fp + self.tn


@cache
def distances(size: int, power: int) -> tuple[tuple[int, ...], ...]:
    """What each confusion costs: 1 for power 0, else the steps between the classes to that power."""
    return tuple(tuple(abs(i - j) ** power if i != j else 0 for j in range(size)) for i in range(size))


class Tally:
    def __init__(self, counts: Sequence[Sequence[int]], beta: float = 1.0) -> None:
        self.counts = counts
        self.size = len(counts)
        self.beta = beta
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
        """The observed and the chance cost of confusions, both over the total squared."""
        if power == 0:
            observed = self.total - self.correct
            return observed * self.total, self.total**2 - sum(map(mul, self.rows, self.columns))
        costs = distances(self.size, power)
        observed = sum(sum(map(mul, cost, row)) for cost, row in zip(costs, self.counts, strict=True))
        by_row = (sum(map(mul, cost, self.columns)) for cost in costs)
        return observed * self.total, sum(map(mul, self.rows, by_row))


def spread(totals: Sequence[int]) -> int:
    """The number of ordered pairs of cases that fall in different classes."""
    return sum(totals) ** 2 - sum(total * total for total in totals)
