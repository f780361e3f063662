"""A column as its distinct values and a code for each row, and how a parser's values become one."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.core.cases import Codes, blocks_of
from confusion_calculator.core.kinds import looked_up
from confusion_calculator.core.scores import Floats
from confusion_calculator.tables.cells import SCATTER, Places, TextCells, mixed
from confusion_calculator.tables.rows import Typed, cell_text

# Integers that lie this close together are their own codes.
_DENSE_RANGE = 1024
# The sizes of hash tables, in bits: for a column's recent cells, and at most.
_RECENT_BITS, _MOST_BITS = 16, 22
# Marks an empty slot. These eight bytes are not UTF-8, so no short cell has them as its hash.
_NO_HASH = np.uint64(2**64 - 1)


@dataclass(frozen=True, eq=False)
class Column:
    """A value for each row, stored as a list of values and each row's code into it.

    A table's values are texts, and an array's are Python's own.
    """

    # For each row, a place in `values`.
    codes: Codes
    # Some may have no row. They are distinct, except in a piece that a table has yet to gather.
    values: Sequence[Any]
    # The classes of an ordered categorical, in their order.
    scale: list[Any] | None = None

    @classmethod
    def of(cls, values: Any) -> "Column":
        """A column with a row for each of these values. Equal values do not yet share a code."""
        return cls(np.arange(len(values)), values)

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, places: NDArray[Any]) -> "Column":
        """The column at some rows, with no more values than rows."""
        taken = replace(self, codes=self.codes.take(places))
        return taken if len(taken.values) <= len(taken) else Column(np.arange(len(taken)), texts_of(taken), self.scale)

    def mapped(self, results: Sequence[Any] | NDArray[Any]) -> NDArray[Any]:
        """Each row's result, given a result for each of the column's values."""
        return np.asarray(results).take(self.codes)

    def uses(self, rows: NDArray[Any]) -> Counter[Any]:
        """How often each value comes in some rows."""
        return +Counter(dict(zip(self.values, np.bincount(self.codes[rows]).tolist(), strict=False)))

    def used(self) -> list[Any]:
        """The values that some row has."""
        return [self.values[code] for code in np.flatnonzero(np.bincount(self.codes)).tolist()]


# A column of one piece, in the form that costs its parser least. An array holds numbers, with NaN for a blank.
Values: TypeAlias = Column | TextCells | NDArray[Any]


class Coder:
    """Gives equal values one code, in every piece of a column."""

    def __init__(self) -> None:
        self.known: dict[Hashable, int] = defaultdict(count().__next__)
        # For each slot, the hash of the last cell that fell into it, and its code. Most cells are found here.
        self._hashes = np.full(2**_RECENT_BITS, _NO_HASH)
        self._codes = np.zeros(2**_RECENT_BITS, dtype=np.int8)

    def codes_of(self, values: Values) -> Codes:
        """Each row's code, which is its value's place in `known`."""
        if not isinstance(values, TextCells):
            column = coded(values)
            return column.mapped(narrowed(np.fromiter(map(self.known.__getitem__, column.values), np.int32)))
        hashes = values.hashes()
        slots = _slots_of(hashes, _RECENT_BITS)
        codes: Codes = self._codes.take(slots)
        if len(new := np.flatnonzero(self._hashes.take(slots) != hashes)):
            new_codes = self.codes_of(coded(values.take(new)))
            dtype = np.promote_types(codes.dtype, new_codes.dtype)
            codes, self._codes = codes.astype(dtype), self._codes.astype(dtype, copy=False)
            codes[new] = self._codes[slots[new]] = new_codes
            self._hashes[slots[new]] = hashes[new]
        return codes


def narrowed(numbers: NDArray[Any]) -> NDArray[Any]:
    """Whole numbers in the shortest type that holds them."""
    return numbers.astype(np.min_scalar_type(min(numbers.min(initial=0), ~numbers.max(initial=0))), copy=False)


def coded(values: Values) -> Column:
    """The values as a column of texts."""
    if isinstance(values, Column):
        return values
    if isinstance(values, TextCells):
        codes, examples = factorized(values.hashes())
        return Column(codes, values.take(examples).texts())
    codes, distinct = coded_numbers(values)
    return Column(codes, texts_of(distinct))


def coded_numbers(numbers: NDArray[Any]) -> tuple[Codes, NDArray[Any]]:
    """A code for each number, and the number that each code stands for."""
    if numbers.dtype.kind in "iu" and len(numbers):
        least, most = numbers.min(), numbers.max()
        span = int(most) - int(least)
        if span < _DENSE_RANGE:
            distinct = least + np.arange(span + 1).astype(numbers.dtype)
            return (numbers - least).view(f"u{numbers.itemsize}").astype(np.int16), distinct
    codes, examples = factorized(numbers.view(f"u{numbers.itemsize}"))
    return codes, numbers[examples]


def texts_of(values: Values) -> list[str]:
    """Each row's text."""
    if isinstance(values, Column):
        return list(map(values.values.__getitem__, values.codes.tolist()))
    if isinstance(values, TextCells):
        return values.texts()
    if values.dtype.kind != "f":
        return list(map(Typed, values.tolist()))
    return [cell_text(number) if number == number else "" for number in widened(values).tolist()]


def cells_of(values: Values) -> TextCells:
    """Each row's text, as bytes."""
    if isinstance(values, TextCells):
        return values.stripped()
    column = coded(values)
    return TextCells.of(column.values).take(column.codes)


def factorized(keys: NDArray[Any]) -> tuple[Codes, Codes]:
    """Give equal whole numbers one code, from 0. Returns each key's code, and for each code the place of one key.

    numpy has no hash table, and sorting takes several times as long. So each key is written to the slot of its hash,
    and those that find another key there try again among themselves.
    """
    bits = min(len(keys).bit_length(), _MOST_BITS)
    holders, codes = np.full(2**bits, -1, dtype=np.int32), np.empty(len(keys), dtype=np.int32)
    for block in blocks_of(len(keys)):
        holders[_slots_of(keys[block], bits)] = np.arange(block.start, block.stop)
    used = np.flatnonzero(holders >= 0)
    examples: Codes = holders[used]
    holders[used] = np.arange(len(used))
    for block in blocks_of(len(keys)):
        codes[block] = holders.take(_slots_of(keys[block], bits))
    if len(collided := np.flatnonzero(looked_up(keys[examples], codes) != keys)):
        more_codes, more_examples = factorized(mixed(keys[collided].astype(np.uint64)))
        codes[collided] = more_codes + len(examples)
        examples = np.concatenate([examples, collided[more_examples]])
    return codes, examples


def _slots_of(keys: NDArray[Any], bits: int) -> Places:
    """Each key's place in a hash table of 2 ** bits slots."""
    slots = keys.astype(np.uint64, copy=False) * SCATTER
    slots >>= np.uint64(64 - bits)
    return slots.view(np.int64).astype(np.intp, copy=False)


def widened(numbers: NDArray[Any]) -> Floats:
    """The numbers as 64-bit floats. A short float is taken as it prints, so that its 0.7 is not just under 0.7."""
    wide = numbers.astype(np.float64, copy=False)
    if numbers.dtype.kind != "f" or numbers.itemsize >= wide.itemsize:
        return wide
    with np.errstate(all="ignore"):
        exponents, exact, digits = np.floor(np.log10(np.abs(wide))), wide, np.finfo(numbers.dtype).precision
        # The shortest rounding that gives the same short float comes last, and so is kept.
        for significant_digits in range(digits + 3, digits - 1, -1):
            decimals = significant_digits - 1 - exponents
            up, down = 10.0 ** decimals.clip(min=0), 10.0 ** (-decimals).clip(min=0)
            rounded = np.rint(exact * up / down) * down / up
            wide = np.where(rounded.astype(numbers.dtype) == numbers, rounded, wide)
    return wide
