"""Columns of ids, which may have a different value in every row, and so are never held as text."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.core.cases import Codes
from confusion_calculator.core.kinds import numbered
from confusion_calculator.core.limits import MAX_COUNT
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.names import is_missing
from confusion_calculator.tables.cells import TextCells, among, mixed
from confusion_calculator.tables.column import Column, Values, cells_of, coded, factorized, narrowed

Keys = NDArray[np.signedinteger[Any]]

# The code of a blank.
UNKNOWN = -1
# The key of a blank. That of a whole number is the number itself, plus one unless it is negative.
_BLANK = 0
_LONGEST_BLANK, _LONGEST_NUMBER = 16, 23
_POINTS = among(b".,")
_MAY_BE_NUMBER, _MAY_BE_BLANK = among(b"-0123456789"), among(lexicon.STARTS_OF_NO_VALUE)


def keys_of(values: Values) -> Keys:
    """A number for each id, which equal ids share in any format: 7 equals 7.0, but not 007. A text gets its hash."""
    if isinstance(values, Column):
        return values.mapped(keys_of(TextCells.of(values.values)))
    if isinstance(values, TextCells):
        return _keys_of_texts(values)
    if not _are_whole(values):
        return _keys_of_texts(cells_of(values))
    if values.dtype.kind == "f":
        return np.where(np.isnan(values), _BLANK, keys_of(np.nan_to_num(values).astype(np.int64)))
    keys: Keys = values.astype(np.int64, copy=False)
    return keys + (keys >= 0)


def _are_whole(numbers: NDArray[Any]) -> bool:
    return numbers.dtype.kind != "f" or not ((np.floor(numbers) < numbers) | (np.abs(numbers) > MAX_COUNT)).any()


def _keys_of_texts(cells: TextCells) -> Keys:
    numbers, whole = cells.whole_numbers()
    keys = keys_of(numbers)
    if len(places := np.flatnonzero(~whole)):
        keys[places] = _keys_of_others(cells.take(places).stripped())
    return keys


def _keys_of_others(cells: TextCells) -> Keys:
    """The keys of texts that are more than digits. Some may yet be whole numbers."""
    keys, first = _hashes_of(cells), cells.byte(0)
    places = np.flatnonzero(_MAY_BE_NUMBER.take(first) & (cells.sizes <= _LONGEST_NUMBER))
    cells, negative = cells.take(places), first[places] == ord("-")
    # A data frame writes its whole numbers with a point once one of them is missing.
    pointed = _POINTS.take(cells.byte(-2)) & (cells.byte(-1) == ord("0"))
    numbers, whole = cells.less(negative, 2 * pointed).whole_numbers()
    keys[places[whole]] = keys_of(np.where(negative, -numbers, numbers)[whole])
    return keys


def _hashes_of(cells: TextCells) -> Keys:
    """Each text's hash, or the key of a blank for a mark such as NA."""
    hashes = mixed(cells.hashes()).view(np.int64)
    places = np.flatnonzero(_MAY_BE_BLANK.take(cells.byte(0)) & (cells.sizes <= _LONGEST_BLANK))
    places = places[~_MAY_BE_NUMBER.take(cells.take(places).byte(-1))]
    words = coded(cells.take(places))
    hashes[places[words.mapped(np.array(list(map(is_missing, words.values)), dtype=bool))]] = _BLANK
    return hashes


def short_keys_of(values: Values) -> Keys:
    """The keys of `keys_of`, in as few bytes as they need."""
    return narrowed(keys_of(values))


def any_repeat(keys: Keys) -> bool:
    """Whether any two ids are equal."""
    ordered = keys if (keys[1:] > keys[:-1]).all() else np.sort(keys)
    return bool((ordered[1:] == ordered[:-1]).any())


def codes_of(columns: Sequence[Keys]) -> Codes:
    """A code from 0 for each combination of these columns' ids, and UNKNOWN where any is blank."""
    rows = len(columns[0])
    # Numbers that lie close together need no hash table.
    codes = numbered(
        (keys if int(keys.max()) - int(keys.min()) < rows else factorized(keys)[0] for keys in columns), rows
    )
    blank = np.logical_or.reduce([keys == _BLANK for keys in columns])
    return np.where(blank, UNKNOWN, codes) if blank.any() else codes
