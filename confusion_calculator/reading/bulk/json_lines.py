"""Finds the values of JSON Lines in bulk. A piece with anything but one object on each line is read row by row."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

import msgspec
import numpy as np

from confusion_calculator.reading.bulk.batches import Batch, Listed, batched, lines_in, pieces_from
from confusion_calculator.reading.bulk.cells import PADDING, Cells, Places, among
from confusion_calculator.reading.grid import Row
from confusion_calculator.reading.sources.text import Text

_NULL = msgspec.Raw(b"null")
_NESTING = among(b"[{")
# A key with one of these is not written as it reads: it is nested or escaped, or has a byte that is no UTF-8.
_ODD = frozenset('."\\\ufffd')


class Layout(NamedTuple):
    keys: Sequence[str]
    # Reads lines row by row, given the number of the first.
    split: Callable[[Iterable[str], int], Iterator[Row]]
    # The cell of one value.
    cell: Callable[[str], str]


def batches(text: Text, layout: Layout, line: int) -> Iterator[Batch]:
    # The values are left as they are written, and those of other keys are passed over.
    fields = {key: f"value{j}" for j, key in enumerate(layout.keys) if key.isprintable() and _ODD.isdisjoint(key)}
    values = [(name, msgspec.Raw, _NULL) for name in fields.values()]
    record = msgspec.defstruct("Record", values, rename={name: key for key, name in fields.items()}, gc=False)
    decode = msgspec.json.Decoder(record).decode
    for piece in pieces_from(text, line):
        lines = piece.split(b"\n")[:-1]
        try:
            yield _Decoded(lines, list(map(decode, lines)), np.arange(line, line + len(lines)), fields, layout)
        except (ValueError, RecursionError, msgspec.DecodeError):
            yield from batched(layout.split(lines_in(piece), line), len(layout.keys))
        line += len(lines)


class _Decoded(Batch):
    def __init__(
        self, texts: list[bytes], records: list[Any], lines: Places, fields: dict[str, str], layout: Layout
    ) -> None:
        self._texts, self._records, self.lines, self._fields, self._layout = texts, records, lines, fields, layout

    def at(self, places: Places) -> Batch:
        texts, records = ([each[at] for at in places.tolist()] for each in (self._texts, self._records))
        return _Decoded(texts, records, self.lines[places], self._fields, self._layout)

    def cells(self, column: int) -> Cells:
        field = self._fields.get(self._layout.keys[column])
        if field is None:
            return self._listed.cells(column)
        data = b"\n".join([b"", *map(attrgetter(field), self._records), PADDING])
        codes = np.frombuffer(data, dtype=np.uint8)
        feeds = np.flatnonzero(codes == ord("\n"))
        written = Cells(data, feeds[:-1] + 1, np.diff(feeds) - 1)
        first = written.byte(0)
        quoted, is_odd = first == ord('"'), _NESTING.take(first)
        is_odd[feeds.searchsorted(np.flatnonzero(codes == ord("\\"))) - 1] = True
        cells = written.less(quoted, np.where(first == ord("n"), len(b"null"), quoted))
        odd = np.flatnonzero(is_odd)
        texts = written.at(odd).texts()
        read = {text: self._layout.cell(text) for text in set(texts)}
        return cells.replaced(odd, [read[text] for text in texts])

    def rows(self, places: Places) -> list[Row]:
        texts = (self._texts[at].decode(errors="replace") for at in places.tolist())
        lines = zip(texts, self.lines[places].tolist(), strict=True)
        return [row for text, line in lines for row in self._layout.split([text], line)]

    @cached_property
    def _listed(self) -> Listed:
        return Listed(self.every_row(), len(self._layout.keys))
