"""The scores in a table's rows, kept by the rows' other cells."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from confusion_calculator.core.limits import MAX_SCORE
from confusion_calculator.core.scores import Floats
from confusion_calculator.reading.bulk.gathering import NumberStyle

Key = tuple[str, ...]
# Stands in a key for a score that was gathered. No cell has a line break at its start.
SCORED = "\nscored"


class ScoreCells(NumberStyle):
    """A key's scores, of one model or of two, follow its actual label. `sample` tells how they are written."""

    def __init__(self, models: int, sample: Iterable[str]) -> None:
        super().__init__(sample)
        self.places = range(1, 1 + models)
        self._blocks: dict[Key, list[Floats]] = defaultdict(list)

    def take(self, key: Key, _rows: int = 0) -> Key:
        """The key of rows with these cells. A row counts only if it has every score."""
        whole = all(self.number(key[place]) is not None for place in self.places)
        return (key[0], *[SCORED if whole else ""] * len(self.places), *key[self.places.stop :])

    def add(self, key: Key, block: Floats) -> None:
        """`block` has a row for each case, and a column for each model."""
        self._blocks[key].append(block.clip(-MAX_SCORE, MAX_SCORE))

    def first(self, key: Key) -> float:
        return float(self._blocks[key][0][0, 0])

    def pop(self, key: Key) -> Floats:
        return np.concatenate([np.empty((0, len(self.places))), *self._blocks.pop(key, ())])
