"""Which columns hold the folds or the repeats of a cross-validation."""

import re
from collections.abc import Collection

from confusion_calculator.core.wordlists import vocabulary, words_of

_COLUMNS = vocabulary("fold folds kfold resample resamples cv")
REPEATS = vocabulary("repeat repeats repetition rep")
# These also name parts such as train and test, so their values must be numbered.
_NUMBERED_COLUMNS = REPEATS | vocabulary("split splits")
_PART = r"(?:fold|resample|bootstrap|split|repeat|rep|cv)[ _.-]?\d+"
_FOLD = re.compile(rf"{_PART}(?:[ _.-]?{_PART})?", re.IGNORECASE)
REPEAT = re.compile(r"rep(?:eat)?[ _.-]?\d+", re.IGNORECASE)


def are_folds(column: str, names: Collection[str]) -> bool:
    """Whether a column with this name and these values, none of them empty, holds folds or repeats."""
    words = words_of(column)
    numbered = not _NUMBERED_COLUMNS.isdisjoint(words) and all(name[-1].isdigit() for name in names)
    return numbered or not _COLUMNS.isdisjoint(words) or all(map(_FOLD.fullmatch, names))
