"""Groups that are the folds of a cross-validation, whose figures are quoted as a mean and a spread."""

import statistics
from collections.abc import Iterable
from typing import NamedTuple

from confusion_calculator.core import folds
from confusion_calculator.core.cases import Grouping
from confusion_calculator.stats.estimate import Estimate


class FoldSpread(NamedTuple):
    """How a figure varies over the folds."""

    mean: float
    standard_deviation: float
    lowest: float
    highest: float
    # Those in which the figure is defined.
    folds: int


def are_folds(grouping: Grouping) -> bool:
    """Whether the groups are folds, to judge by their names and their column's, and none were pooled."""
    return len(grouping.names) > 1 and not grouping.pooled and folds.are_folds(grouping.column, grouping.names)


def spread_of(figures: Iterable[Estimate]) -> FoldSpread | None:
    """The spread of a figure over the folds in which it is defined. None unless there are two of those."""
    values = [figure.numbers[0] for figure in figures if figure.defined]
    if len(values) < 2:
        return None
    return FoldSpread(statistics.fmean(values), statistics.stdev(values), min(values), max(values), len(values))
