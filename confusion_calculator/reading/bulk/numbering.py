"""Numbers distinct hashes in the order of first sight, many at a time. numpy has no hash table of its own."""

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.reading.bulk.cells import Hashes, Places

Codes = NDArray[np.int32]
UNKNOWN = -1
_FIRST_BITS, _CHEAP_BITS = 14, 22
# The table has this many slots or more for each hash, so that few searches go past the first.
_SLOTS_EACH = 3


class Numbering:
    def __init__(self, expected: int = 0) -> None:
        self._size = 0
        self._hashes = np.zeros(0, dtype=np.uint64)
        self._make_room(max(_FIRST_BITS, (_SLOTS_EACH * expected).bit_length()))

    def __len__(self) -> int:
        return self._size

    def find(self, hashes: Hashes) -> Codes:
        """Each one's number, or UNKNOWN."""
        slots = self._slots(hashes)
        codes: Codes = self._table.take(slots)
        others = np.flatnonzero((self._hashes.take(codes) != hashes) & (codes != UNKNOWN))
        while len(others):
            slots[others] += 1
            codes[others] = found = self._table.take(slots[others], mode="wrap")
            others = others[(self._hashes.take(found) != hashes[others]) & (found != UNKNOWN)]
        return codes

    def add(self, hashes: Hashes) -> tuple[Codes, Places]:
        """Each one's number, and the places where the new ones first come."""
        codes = self.find(hashes)
        unknown = np.flatnonzero(codes == UNKNOWN)
        if not len(unknown):
            return codes, unknown
        if (most := self._size + len(unknown)) > len(self._hashes):
            # Each new table is filled afresh, so a small one grows by more than it needs.
            bits = (_SLOTS_EACH * most).bit_length()
            self._make_room(max(bits, min(bits + 2, _CHEAP_BITS)))
        new = hashes[unknown]
        slots = self._claim(new)
        firsts = np.flatnonzero(self._table.take(slots) == self._size + np.arange(len(new)))
        taken = np.arange(self._size, self._size + len(firsts))
        self._table[slots[firsts]], self._hashes[taken] = taken, new[firsts]
        self._size += len(firsts)
        codes[unknown] = self._table.take(slots)
        return codes, unknown[firsts]

    def _claim(self, hashes: Hashes) -> Places:
        """Gives each hash a slot, which the equal ones share, and which holds the number that the first would get."""
        start, slots = self._size, self._slots(hashes)
        self._hashes[start : start + len(hashes)] = hashes
        waiting = np.arange(len(hashes))
        while len(waiting):
            # Of several that are written to one slot, the last stays.
            free = waiting[self._table.take(slots[waiting]) == UNKNOWN][::-1]
            self._table[slots[free]] = start + free
            waiting = waiting[self._hashes.take(self._table.take(slots[waiting])) != hashes[waiting]]
            slots[waiting] = (slots[waiting] + 1) % len(self._table)
        return slots

    def _slots(self, hashes: Hashes) -> Places:
        return (hashes >> self._shift).astype(np.intp)

    def _make_room(self, bits: int) -> None:
        known = self._hashes[: self._size]
        self._table, self._shift = np.full(2**bits, UNKNOWN, dtype=np.int32), np.uint64(64 - bits)
        self._hashes, self._size = np.zeros(2**bits // _SLOTS_EACH, dtype=np.uint64), 0
        self._claim(known)
        self._size = len(known)
