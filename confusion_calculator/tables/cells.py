"""One column of many rows, as spans of bytes, so that no cell needs a Python object of its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.core.cases import Mask
from confusion_calculator.core.scores import Integers

Places = NDArray[np.intp]
Hashes = NDArray[np.uint64]

# A hash takes in this many words of eight bytes at once, and the rest of a longer cell by itself.
_MOST_WORDS = 16
# Cells of up to this many bytes are cut out by numpy, all at once.
_SHORT = 32
# Cells are fetched past their ends, so more bytes must follow the last.
PADDING = bytes(72)
# For a cell of 0 to 8 bytes, how many bits of a word it leaves unused.
_UNUSED_BITS = np.arange(64, -1, -8).astype(np.uint64)
# An odd number whose bits have no pattern. Multiplying by it scatters a word's bits upwards, and one to one.
SCATTER = np.uint64(0x9E3779B97F4A7C15)
_SPACES = [space.encode() for space in map(chr, range(0x3001)) if space.isspace()]
_MOST_DIGITS = 20
# For each length, the least number that is written with so many digits. The two ends rule out no digits and too many.
_LEAST_OF_SIZE = np.array([2**64 - 1, 0, *(10**k for k in range(1, _MOST_DIGITS)), 2**64 - 1], dtype=np.uint64)
_EACH_BYTE = 0x0101010101010101


def among(codes: bytes | Sequence[int]) -> Mask:
    """A look-up table that says, for each of the 256 bytes, whether it is one of these."""
    table = np.zeros(256, dtype=bool)
    table[list(codes)] = True
    return table


MAY_START_SPACE, _MAY_END_SPACE = (among([space[end] for space in _SPACES]) for end in (0, -1))


@dataclass(frozen=True, eq=False)
class TextCells:
    """A column of texts, as the start and size of each within one run of UTF-8 bytes.

    They have no quotation marks or escapes of their source, but may have spaces around them.
    """

    # Ends in PADDING.
    data: bytes
    starts: Places
    sizes: Places

    @classmethod
    def of(cls, texts: Sequence[str]) -> "TextCells":
        """The cells that hold these texts."""
        joined = "".join(texts)
        encoded = texts if joined.isascii() else [text.encode(errors="replace") for text in texts]
        sizes = np.fromiter(map(len, encoded), np.intp, len(texts))
        return cls(joined.encode(errors="replace") + PADDING, sizes.cumsum() - sizes, sizes)

    def __len__(self) -> int:
        return len(self.starts)

    def byte(self, at: int) -> NDArray[np.uint8]:
        """Each cell's byte at a place from its start or its end. For too short a cell it is any byte."""
        return np.frombuffer(self.data, dtype=np.uint8).take(self.starts + (at if at >= 0 else self.sizes + at))

    def take(self, places: NDArray[Any]) -> "TextCells":
        """The cells at these places, which share the same bytes."""
        return TextCells(self.data, self.starts.take(places), self.sizes.take(places))

    def spans(self) -> list[bytes]:
        """Each cell's bytes."""
        if self.sizes.max(initial=0) <= _SHORT:
            return list(self.fixed(_SHORT).tolist())
        data, ends = self.data, self.starts + self.sizes
        return [data[start:end] for start, end in zip(self.starts.tolist(), ends.tolist(), strict=True)]

    def texts(self) -> list[str]:
        """Each cell's text, without surrounding spaces."""
        return [span.decode(errors="replace").strip() for span in self.spans()]

    def less(self, first: NDArray[Any] | int, last: NDArray[Any] | int) -> "TextCells":
        """The cells without so many bytes at the start and at the end of each."""
        return TextCells(self.data, self.starts + first, self.sizes - first - last)

    def replaced(self, places: Places, texts: Sequence[str]) -> "TextCells":
        """The cells with new texts at some places."""
        if not len(places):
            return self
        new, starts, sizes = TextCells.of(texts), self.starts.copy(), self.sizes.copy()
        starts[places], sizes[places] = new.starts + len(self.data), new.sizes
        return TextCells(self.data + new.data, starts, sizes)

    def may_be_blank(self) -> Mask:
        """Whether each cell is empty, or starts with a byte that may start a space."""
        is_suspect: Mask = (self.sizes == 0) | MAY_START_SPACE.take(self.byte(0))
        return is_suspect

    def stripped(self) -> "TextCells":
        """The cells without surrounding spaces."""
        spaced = MAY_START_SPACE.take(self.byte(0)) | _MAY_END_SPACE.take(self.byte(-1))
        loose = np.flatnonzero(spaced & (self.sizes > 0))
        return self.replaced(loose, self.take(loose).texts())

    def _bytes(self, size: int) -> NDArray[np.void]:
        """So many bytes from the start of each cell, even past its end."""
        return np.ndarray(len(self.data) - size + 1, f"V{size}", self.data, 0, (1,))[self.starts]

    def _words(self, flipped: int = 0) -> Hashes:
        """Each cell's first eight bytes as one number, with zeros before fewer. `flipped` are bits to flip in each."""
        words: Hashes = self._bytes(8).view("<u8")
        if flipped:
            words ^= np.uint64(flipped * _EACH_BYTE)
        words <<= _UNUSED_BITS.take(self.sizes, mode="clip")
        return words

    def fixed(self, most: int) -> NDArray[Any]:
        """The cells as numpy's strings of bytes. One that is longer than `most` is cut."""
        size = min(most, int(self.sizes.max(initial=1)))
        texts = self._bytes(size).view(np.uint8).reshape(-1, size)
        texts *= np.tri(size + 1, size, -1, dtype=np.uint8).take(self.sizes, axis=0, mode="clip")
        return texts.view(f"S{size}").ravel()

    def hashes(self, steps: int = _MOST_WORDS) -> Hashes:
        """A 64-bit hash of each cell. No two cells of up to eight bytes share one.

        `steps` words of eight bytes are hashed by numpy, and whatever is left of a longer cell by BLAKE2.
        """
        if not steps:
            return np.frombuffer(bytearray().join(blake2b(span, digest_size=8).digest() for span in self.spans()), "u8")
        hashes = self._words()
        longer = np.flatnonzero(self.sizes > 8)
        if len(longer) == len(self) > 0:
            hashes += mixed(self.less(8, 0).hashes(steps - 1))
        elif len(longer):
            hashes[longer] += mixed(self.take(longer).less(8, 0).hashes(steps - 1))
        return hashes

    def whole_numbers(self) -> tuple[Integers, Mask]:
        """The number that each cell spells, in 64 bits, and whether it is only that: digits with no 0 before them."""
        numbers, plain = self._digits()
        plain &= numbers >= _LEAST_OF_SIZE.take(self.sizes, mode="clip")
        return numbers.view(np.int64), plain

    def _digits(self) -> tuple[Hashes, Mask]:
        """Each cell's number, and whether it is all digits. Eight are read at a step, as one word (Lemire 2021)."""
        words = self._words(ord("0"))
        # Digits are the bytes 0 to 9 here. The sum sets the top bit of any larger byte.
        plain = ((words + np.uint64((0x80 - 10) * _EACH_BYTE)) | words) & np.uint64(0x80 * _EACH_BYTE) == 0
        # Neighbouring digits are joined into numbers of two, then four, then eight digits.
        for digits, kept in (1, 0x00FF00FF00FF00FF), (2, 0x0000FFFF0000FFFF), (4, 0xFFFFFFFF):
            words *= np.uint64(1 + (10**digits << 8 * digits))
            words >>= np.uint64(8 * digits)
            words &= np.uint64(kept)
        if len(longer := np.flatnonzero(plain & (self.sizes > 8) & (self.sizes <= _MOST_DIGITS))):
            rest = self.take(longer).less(8, 0)
            ends, plain[longer] = rest._digits()
            words[longer] = words[longer] * np.uint64(10) ** rest.sizes.astype(np.uint64) + ends
        return words, plain


def mixed(hashes: Hashes) -> Hashes:
    """Scatter the bits of some hashes in place, so that different ones stay different."""
    for _ in range(2):
        hashes ^= hashes >> np.uint64(32)
        hashes *= SCATTER
    return hashes
