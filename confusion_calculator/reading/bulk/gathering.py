"""Columns that are gathered as arrays, with a value for each row: numbers, codes and identities."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from confusion_calculator.core.scores import Floats
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.bulk.cells import Cells, Hashes, Places, among
from confusion_calculator.reading.bulk.numbering import UNKNOWN, Codes, Numbering
from confusion_calculator.reading.numbers import DASHES, Style, Typed

_DECIMAL_COMMA = re.compile(r"[-+−]?(?:0,\d+|[\d.]+,(?:\d{1,2}|\d{4,}|\d+[eE][-+]?\d+)) ?%?")
_INFINITY = re.compile(r"[-+−]?(?:inf|infinity|∞)", re.IGNORECASE)
# Fewer numbers than this are read one by one sooner than a faster parser is loaded.
_FEWEST_IN_BULK = 5000
_LONGEST_PLAIN_NUMBER, _LONGEST_BLANK = 32, 16
_DIGITS = among(b"0123456789")


class NumberStyle:
    """How a column's numbers are written, as a sample of its cells tells."""

    def __init__(self, sample: Iterable[str]) -> None:
        cells = [cell for cell in sample if not isinstance(cell, Typed)]
        self.style = Style(decimal_comma=any(map(_DECIMAL_COMMA.fullmatch, cells)))
        self.percent = any(cell.endswith("%") for cell in cells)
        self._seen = 0

    def number(self, cell: str) -> float | None:
        """Infinity is a number, as the logit of a certainty is."""
        if _INFINITY.fullmatch(cell):
            return -math.inf if cell[0] in "-−" else math.inf
        value = None if not cell or cell in DASHES else self.style.value(cell)
        return None if value is None else float(value)

    def numbers(self, cells: Cells) -> Floats:
        """NaN where a cell has none."""
        self._seen += len(cells)
        numbers = self._plain(cells) if len(cells) and self._seen > _FEWEST_IN_BULK else np.full(len(cells), np.nan)
        rest = np.flatnonzero(np.isnan(numbers))
        if not len(rest):
            return numbers
        others = cells.at(rest)
        codes, firsts = Numbering().add(others.hashes())
        numbers[rest] = np.array([self.number(text) for text in others.at(firsts).texts()], dtype=float).take(codes)
        return numbers

    def _plain(self, cells: Cells) -> Floats:
        from confusion_calculator.reading.bulk.arrow import parsed

        if self.percent:
            cells = cells.less(0, (cells.byte(-1) == ord("%")) & (cells.sizes > 0))
        texts = cells.fixed(_LONGEST_PLAIN_NUMBER)
        texts[cells.sizes > _LONGEST_PLAIN_NUMBER] = b""
        if self.style.decimal_comma:
            codes = texts.view(np.uint8)
            points, commas = codes == ord("."), codes == ord(",")
            codes[points], codes[commas] = ord(","), ord(".")
        return parsed(texts)


class Coded:
    """A whole column, as its distinct texts and a code for each row."""

    def __init__(self, parts: Iterable[Cells]) -> None:
        numbering, codes = Numbering(), []
        self.texts: list[str] = []
        for cells in parts:
            own, firsts = numbering.add(cells.hashes())
            codes.append(own)
            self.texts += cells.at(firsts).texts()
        self.codes: Codes = np.concatenate(codes)

    @cached_property
    def _cells(self) -> Cells:
        return Cells.of([*self.texts, ""])

    def at(self, places: Places) -> Cells:
        """A blank for a place of -1."""
        return self._cells.at(np.where(places < 0, len(self.texts), self.codes.take(places)).astype(np.intp))

    def mapped(self, values: Sequence[int]) -> Places:
        """For each row, the value that stands at its text's place."""
        return np.array(values, dtype=np.intp).take(self.codes)


class Identities:
    """Gives equal ids one code, from 0 up but with gaps, and UNKNOWN to a blank. 7 and 7.0 are equal."""

    def __init__(self, expected: int = 0) -> None:
        self._numbering = Numbering(expected)
        self._blanks: list[int] = []

    def add(self, cells: Cells) -> Codes:
        hashes = cells.hashes()
        # The rows of one unit mostly come together.
        starts = np.flatnonzero(np.r_[True, hashes[1:] != hashes[:-1]])
        if 2 * len(starts) <= len(cells):
            return self._add(cells.at(starts), hashes[starts]).repeat(np.diff(starts, append=len(cells)))
        return self._add(cells, hashes)

    def _add(self, written: Cells, hashes: Hashes) -> Codes:
        cells = _as_whole_numbers(written.stripped())
        codes, firsts = self._numbering.add(hashes if cells is written else cells.hashes())
        new = cells.at(firsts)
        words = np.flatnonzero((new.sizes == 0) | ((new.sizes <= _LONGEST_BLANK) & ~_DIGITS.take(new.byte(-1))))
        texts = zip(codes[firsts[words]].tolist(), new.at(words).texts(), strict=True)
        self._blanks += [code for code, text in texts if _is_blank(text)]
        if self._blanks:
            codes[np.isin(codes, self._blanks)] = UNKNOWN
        return codes


def _is_blank(text: str) -> bool:
    return text in lexicon.NAME_OR_NO_VALUE or bool(lexicon.NO_VALUE.fullmatch(text))


def _as_whole_numbers(cells: Cells) -> Cells:
    """A data frame writes its whole numbers with a point once one of them is missing."""
    pointed = np.flatnonzero(cells.byte(-2) == ord("."))
    if not len(pointed):
        return cells
    stems = cells.at(pointed).less(0, 2)
    whole = (cells.at(pointed).byte(-1) == ord("0")) & np.strings.isdigit(stems.fixed(_LONGEST_PLAIN_NUMBER))
    cut = np.zeros(len(cells), dtype=np.intp)
    cut[pointed[whole]] = 2
    return cells.less(0, cut)
