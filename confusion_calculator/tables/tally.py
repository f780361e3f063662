"""How many rows have each combination of codes. Files, frames and arrays are all counted here."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from confusion_calculator.core.cases import Codes, blocks_of
from confusion_calculator.core.kinds import looked_up, numbered
from confusion_calculator.core.scores import Integers

# Up to this many possible combinations, each has a place of its own, whether or not any row has it.
_MOST_PLACES = 2**20


@dataclass(frozen=True, eq=False)
class RowTally:
    """A count of rows by their combination of codes, with an entry for each in the order in which they first come."""

    # For each entry: how many rows have it, and the place of the first.
    sizes: Integers
    firsts: Codes
    # For each row, a number for its combination.
    _combinations: Codes

    @classmethod
    def of(cls, columns: Sequence[Codes]) -> "RowTally":
        """The tally of some columns of codes from 0."""
        combinations = _combined(columns)
        size = int(combinations.max()) + 1
        sizes, firsts = np.zeros(size, dtype=np.int64), np.full(size, len(combinations), dtype=np.intp)
        for block in blocks_of(len(combinations)):
            in_block = combinations[block].astype(np.intp)
            new = np.flatnonzero(sizes.take(in_block) == 0)
            np.minimum.at(firsts, in_block[new], block.start + new)
            np.add.at(sizes, in_block, 1)
        firsts = np.sort(firsts[sizes > 0])
        return cls(sizes[combinations[firsts]], firsts, combinations)

    @cached_property
    def entries(self) -> Codes:
        """The entry of each row."""
        return self.first_entries(len(self._combinations))

    def first_entries(self, rows: int) -> Codes:
        """The entry of each of the first so many rows."""
        combinations = self._combinations[self.firsts]
        entry_of = np.zeros(int(combinations.max()) + 1, dtype=np.int32)
        entry_of[combinations] = np.arange(len(combinations))
        return looked_up(entry_of, self._combinations[:rows])


def _combined(columns: Sequence[Codes]) -> Codes:
    """One number for each row, which rows share only if all their codes are the same."""
    spans = [int(codes.max()) + 1 for codes in columns]
    if (size := math.prod(spans)) > _MOST_PLACES:
        return numbered(columns, len(columns[0]))
    combinations: Codes = np.zeros(len(columns[0]), dtype=np.min_scalar_type(-size - 1))
    for codes, span in zip(columns, spans, strict=True):
        combinations *= span
        combinations += codes
    return combinations
