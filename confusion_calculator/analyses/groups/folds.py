"""Groups that are the folds of a cross-validation, whose figures are quoted as a mean and a spread."""

import re
import statistics
from collections.abc import Iterable
from typing import NamedTuple

from confusion_calculator.core.cases import Grouping
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.stats.estimate import Estimate

_COLUMNS = {"fold", "folds", "kfold", "resample", "resamples", "cv"}
# These also name parts such as train and test, which have no useful mean, so their values must be numbered.
_NUMBERED_COLUMNS = {"split", "splits", "repeat", "rep"}
_FOLD = re.compile(r"(?:fold|resample|bootstrap|split|repeat|cv)[ _.-]?\d+(?:[ _.-]?(?:rep|repeat|fold)\d+)?", re.I)


class Spread(NamedTuple):
    mean: float
    standard_deviation: float
    lowest: float
    highest: float
    # Those in which the figure is defined.
    folds: int


def are_folds(grouping: Grouping) -> bool:
    names, words = grouping.names, words_of(grouping.column)
    if len(names) < 2 or grouping.pooled:
        return False
    numbered = not _NUMBERED_COLUMNS.isdisjoint(words) and all(name[-1].isdigit() for name in names)
    return numbered or not _COLUMNS.isdisjoint(words) or all(map(_FOLD.fullmatch, names))


def spread_of(figures: Iterable[Estimate]) -> Spread | None:
    values = [figure.numbers[0] for figure in figures if figure.defined]
    if len(values) < 2:
        return None
    return Spread(statistics.fmean(values), statistics.stdev(values), min(values), max(values), len(values))
