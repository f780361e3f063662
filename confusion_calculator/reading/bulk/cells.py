"""One column of many rows, as spans of bytes, so that no cell needs a Python object of its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.core.cases import Mask

Places = NDArray[np.intp]
Hashes = NDArray[np.uint64]

# A cell is fetched eight bytes at a time, up to this many, so that as many must follow the last.
_LONGEST_FETCHED, _SHORT = 128, 32
PADDING = bytes(_LONGEST_FETCHED + 8)
_HALF = np.uint64(32)
_ODD = 0x9E3779B97F4A7C15
_MULTIPLIERS = np.array([pow(_ODD, k + 1, 2**64) for k in range(_LONGEST_FETCHED // 8 + 1)], dtype=np.uint64)
_SPACES = [space.encode() for space in map(chr, range(0x3001)) if space.isspace()]


@cache
def _first_bytes(size: int) -> NDArray[np.void]:
    """For each length up to `size`, the mask that keeps so many of that many bytes."""
    return (np.tri(size + 1, size, -1, dtype=np.uint8) * np.uint8(255)).view(f"V{size}").ravel()


def among(codes: bytes | Sequence[int]) -> Mask:
    """For each of the 256 bytes, whether it is one of these."""
    table = np.zeros(256, dtype=bool)
    table[list(codes)] = True
    return table


_MAY_START_SPACE, _MAY_END_SPACE = (among([space[end] for space in _SPACES]) for end in (0, -1))


@dataclass(frozen=True, eq=False)
class Cells:
    """UTF-8, without any quotation marks or escapes of its source, but perhaps with spaces around it."""

    # Ends in PADDING.
    data: bytes
    starts: Places
    sizes: Places
    # Where the cells began as texts: those, and the place of each cell's among them.
    picked: "tuple[_Texts, Places] | None" = None

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Cells":
        joined = "".join(texts)
        encoded = texts if joined.isascii() else [text.encode(errors="replace") for text in texts]
        sizes = np.fromiter(map(len, encoded), np.intp, len(texts))
        data, starts = joined.encode(errors="replace") + PADDING, sizes.cumsum() - sizes
        return cls(data, starts, sizes, (_Texts(texts, cls(data, starts, sizes)), np.arange(len(texts))))

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def codes(self) -> NDArray[np.uint8]:
        return np.frombuffer(self.data, dtype=np.uint8)

    def byte(self, at: int) -> NDArray[np.uint8]:
        """Each cell's byte at a place from its start or its end. For too short a cell it is any byte."""
        return self.codes.take(self.starts + (at if at >= 0 else self.sizes + at))

    def at(self, places: Places) -> "Cells":
        picked = self.picked and (self.picked[0], self.picked[1].take(places))
        return Cells(self.data, self.starts.take(places), self.sizes.take(places), picked)

    def spans(self) -> list[bytes]:
        if self.sizes.max(initial=0) <= _SHORT:
            return list(self.fixed(_SHORT).tolist())
        data, ends = self.data, self.starts + self.sizes
        return [data[start:end] for start, end in zip(self.starts.tolist(), ends.tolist(), strict=True)]

    def texts(self) -> list[str]:
        if self.picked:
            return list(map(self.picked[0].texts.__getitem__, self.picked[1].tolist()))
        return [span.decode(errors="replace").strip() for span in self.spans()]

    def less(self, first: NDArray[Any] | int, last: NDArray[Any] | int) -> "Cells":
        """Without so many bytes at the start and at the end of each."""
        return Cells(self.data, self.starts + first, self.sizes - first - last)

    def replaced(self, places: Places, texts: Sequence[str]) -> "Cells":
        if not len(places):
            return self
        new, starts, sizes = Cells.of(texts), self.starts.copy(), self.sizes.copy()
        starts[places], sizes[places] = new.starts + len(self.data), new.sizes
        return Cells(self.data + new.data, starts, sizes)

    def may_be_blank(self) -> Mask:
        found: Mask = (self.sizes == 0) | _MAY_START_SPACE.take(self.byte(0))
        return found

    def stripped(self) -> "Cells":
        if self.picked:
            return self
        spaced = _MAY_START_SPACE.take(self.byte(0)) | _MAY_END_SPACE.take(self.byte(-1))
        loose = np.flatnonzero(spaced & (self.sizes > 0))
        return self.replaced(loose, self.at(loose).texts())

    def _words(self, k: int, number: int = 1) -> Hashes:
        """Of each cell in turn, so many times eight bytes from its k-th eight on, with zeros past its end."""
        size = 8 * number
        everywhere = np.ndarray(len(self.data) - size + 1 - 8 * k, f"V{size}", self.data, 8 * k, (1,))
        words: Hashes = everywhere[self.starts].view("<u8")
        words &= _first_bytes(size).take(self.sizes - 8 * k if k else self.sizes, mode="clip").view("<u8")
        return words

    def fixed(self, most: int) -> NDArray[Any]:
        """The cells as numpy's strings of bytes. One that is longer than `most`, a multiple of eight, is cut."""
        size = min(most, -(-int(self.sizes.max(initial=1)) // 8) * 8)
        return self._words(0, size // 8).view(f"S{size}")

    def hashes(self) -> Hashes:
        """64 bits for each cell, which stand for its bytes. No two cells of up to eight bytes share them."""
        if self.picked and len(self.picked[0].texts) < len(self):
            return self.picked[0].hashes.take(self.picked[1])
        hashes = self._hashes_from(0)
        if len(long := np.flatnonzero(self.sizes > _LONGEST_FETCHED)):
            digests = b"".join(blake2b(span, digest_size=8).digest() for span in self.at(long).spans())
            hashes[long] = np.frombuffer(digests, dtype=np.uint64)
        return hashes

    def _hashes_from(self, k: int) -> Hashes:
        # Zeros stay zeros, so that a cell's hash does not depend on how long the others are.
        hashes = mixed(mixed(self._words(k), k + 1))
        hashes ^= hashes >> _HALF
        if 8 * (k + 1) == _LONGEST_FETCHED:
            return hashes
        longer = np.flatnonzero(self.sizes > 8 * (k + 1))
        if 2 * len(longer) > len(self):
            hashes += self._hashes_from(k + 1)
        elif len(longer):
            hashes[longer] += Cells(self.data, self.starts[longer], self.sizes[longer])._hashes_from(k + 1)
        return hashes


@dataclass(frozen=True, eq=False)
class _Texts:
    """A column of labels has a few, which are hashed once for all its rows."""

    texts: Sequence[str]
    cells: Cells

    @cached_property
    def hashes(self) -> Hashes:
        return self.cells.hashes()


def mixed(hashes: Hashes, way: int = 0) -> Hashes:
    """Scatters the bits in place, and one to one."""
    hashes ^= hashes >> _HALF
    hashes *= _MULTIPLIERS[way]
    return hashes
