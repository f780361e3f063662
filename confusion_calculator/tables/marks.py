"""Finds where the cells and rows of separated text end, from the places of its separators and quotation marks.

That is exact only while each quotation mark opens or closes a cell, or else none could. Quotation marks are followed
with one bit for each byte, 64 bytes at a step (Langdale and Lemire 2019), so that many cost no more than few.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.core.cases import Mask
from confusion_calculator.tables.cells import Places, among

# One bit for each byte of a text, packed into words of 64.
Bits = NDArray[np.uint64]
FEED, QUOTE, _SPACE = b'\n" '
_WORD, _ONE, _LAST = 64, np.uint64(1), np.uint64(63)


class Quoting(NamedTuple):
    """The bits that are needed to undo the quoting of a piece of text."""

    # Every line feed, quoted or not.
    feeds: Bits
    # Every line feed and separator, quoted or not.
    marks: Bits
    # The second of each pair of doubled quotation marks.
    doubled: Bits


class Marks(NamedTuple):
    """Where the cells and rows end, in a piece of text that starts with a line feed."""

    # The separators and line feeds that are not quoted.
    edges: Places
    # Which of the edges are line feeds, and so part the rows.
    feeds: Places
    # For each of those, how many of the piece's line feeds come before it, quoted ones included.
    lines: Places
    # None where no cell is quoted.
    quoting: Quoting | None

    def swallowing(self, width: int) -> Mask:
        """Whether each row may have swallowed others: it has several lines, and the first and last each look like a
        row.
        """
        swallows: Mask = np.diff(self.lines) > 1
        if self.quoting and swallows.any():
            looks_like_a_row = np.diff(count_before(self.quoting.marks, _places(self.quoting.feeds))) == width
            swallows &= looks_like_a_row.take(self.lines[:-1]) & looks_like_a_row.take(self.lines[1:] - 1)
        return swallows


def marks_in(data: bytes, separator: int, *, quotes: bool) -> Marks | None:
    """The marks of a piece of text that ends in padding.

    None if a quotation mark is out of place and yet may open a cell, which leaves the piece to the csv module.
    """
    codes = np.frombuffer(data, dtype=np.uint8, count=len(data) - len(data) % _WORD)
    is_feed, is_mark = codes == FEED, codes == separator
    is_mark |= is_feed
    if quotes and QUOTE in data:
        is_quote = codes == QUOTE
        if marks := _with_quotes(is_feed, _packed(is_mark), _packed(is_quote)):
            return marks
        # A quotation mark within a cell, as in 5" disk, is only text.
        if _may_open(codes, np.flatnonzero(is_quote), separator):
            return None
    edges = np.flatnonzero(is_mark)
    feeds = np.flatnonzero(is_feed.take(edges))
    return Marks(edges, feeds, np.arange(len(feeds)), None)


def _with_quotes(is_feed: Mask, marks: Bits, quotes: Bits) -> Marks | None:
    """The marks of a piece with quoted cells. None if a quotation mark opens after text, or closes before it."""
    inside, text = _odd_so_far(quotes), ~(marks | quotes)
    opening, closing = quotes & inside, quotes & ~inside
    if (opening & _after(text)).any() or (text & _after(closing)).any():
        return None
    edges, quoting = _places(marks & ~inside), Quoting(_packed(is_feed), marks, opening & _after(closing))
    feeds = np.flatnonzero(is_feed.take(edges))
    return Marks(edges, feeds, count_before(quoting.feeds, edges.take(feeds)), quoting)


def _may_open(codes: NDArray[np.uint8], quotes: Places, separator: int) -> bool:
    """Whether any of these quotation marks may stand first in a cell, perhaps after spaces."""
    before = quotes - 1
    before -= codes.take(before) == _SPACE
    return bool(among([separator, FEED, _SPACE]).take(codes.take(before)).any())


def _packed(mask: Mask) -> Bits:
    """A mask as bits."""
    return np.packbits(mask, bitorder="little").view("<u8")


def _places(bits: Bits) -> Places:
    """The places of the bits that are set."""
    return np.flatnonzero(np.unpackbits(bits.view(np.uint8), bitorder="little").view(bool))


def _after(bits: Bits) -> Bits:
    """The bits, each moved on by one place."""
    moved = bits << _ONE
    moved[1:] |= bits[:-1] >> _LAST
    return moved


def _odd_so_far(bits: Bits) -> Bits:
    """A bit at each place up to which, itself included, an odd number are set. For quotation marks, that is inside
    them.
    """
    odd = bits.copy()
    for step in (1, 2, 4, 8, 16, 32):
        odd ^= odd << np.uint64(step)
    # A word is turned over if those before it have an odd number.
    odd[1:] ^= -np.bitwise_xor.accumulate(odd[:-1] >> _LAST)
    return odd


def count_before(bits: Bits, places: Places) -> Places:
    """How many bits are set before each place."""
    words = places >> 6
    from_there = np.bitwise_count(bits.take(words) >> (places.astype(np.uint64) & _LAST))
    counts: Places = np.bitwise_count(bits).astype(np.intp).cumsum().take(words) - from_there
    return counts
