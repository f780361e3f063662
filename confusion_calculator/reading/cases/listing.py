"""The rows behind one cell of the matrix, the most confident first where there are scores."""

import re
from collections.abc import Callable, Iterable

import numpy as np

from confusion_calculator.core.errors import TooLargeError
from confusion_calculator.core.escapes import FORMULA_START, to_sheet
from confusion_calculator.core.limits import MAX_ROWS_BYTES
from confusion_calculator.core.phrases import size_text
from confusion_calculator.core.scores import Floats
from confusion_calculator.reading.bulk.batches import Batch, batches_at
from confusion_calculator.reading.bulk.cells import PADDING, Cells, Places, among
from confusion_calculator.reading.cases.counting import Counted
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.grid import Row
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import WantedCell
from confusion_calculator.reading.outcomes import CellRows

# How sure the model was of each of the cell's rows, or a way to find that out for some of them.
Sureness = Floats | Callable[[Batch], Floats]
Ranked = Iterable[tuple[Batch, Floats]]

_MAY_BE_A_FORMULA = among("".join(FORMULA_START).encode())
_NEEDS_QUOTES = re.compile(rb'[",\r\n]')
_NEGATIVE = re.compile(rb"-\d+(?:\.\d+)?")
_ROWS_AT_ONCE = 2**16


def cell_rows(
    counted: Counted, table: CaseTable, wanted: WantedCell, places: Places, sureness: Sureness | None
) -> CellRows:
    """`places` are those of the cell's rows, rising."""
    names, ranked = table.names, sureness is not None
    if sureness is None:
        places = places[: wanted.first]
        sureness = np.zeros(len(places))
    batches = _ranked(batches_at(counted.batches(), places), sureness)
    if wanted.first is None:
        return CellRows(names, ranked, csv=_written(batches, names))
    rows = _surest(batches, wanted.first)
    return CellRows(names, ranked, tuple((row.line, tuple(map(row.at, range(len(names))))) for row in rows))


def _ranked(batches: Iterable[Batch], sureness: Sureness) -> Ranked:
    done = 0
    for batch in batches:
        yield batch, sureness(batch) if callable(sureness) else sureness[done : done + len(batch)]
        done += len(batch)


def _surest(batches: Ranked, most: int) -> list[Row]:
    best: list[tuple[float, Row]] = []
    for batch, sureness in batches:
        rivals = np.flatnonzero(sureness > best[-1][0]) if best and len(best) == most else np.arange(len(batch))
        rivals = rivals[np.argsort(-sureness[rivals], kind="stable")[:most]]
        best += zip(sureness[rivals].tolist(), batch.rows(rivals), strict=True)
        best = sorted(best, key=lambda ranked: -ranked[0])[:most]
    return [row for _, row in best]


def _written(batches: Ranked, names: tuple[str, ...]) -> bytes:
    """Rows are held as their bytes alone, since a cell may have millions."""
    header = b",".join(_as_csv(Cells.of(["line", *names])))
    data, sizes, sureness = bytearray(), [np.zeros(0, dtype=np.intp)], [np.zeros(0)]
    for batch, own in batches:
        columns = (_as_csv(batch.cells(j).stripped()) for j in range(len(names)))
        lines = list(map(b",".join, zip(map(b"%d".__mod__, batch.lines.tolist()), *columns, strict=True)))
        data += b"".join(lines)
        sizes.append(np.fromiter(map(len, lines), np.intp, len(lines)))
        sureness.append(own)
        if len(data) > MAX_ROWS_BYTES:
            raise TooLargeError(f"This cell's rows are over {size_text(MAX_ROWS_BYTES)}. Narrow them with where.")
    size, order = np.concatenate(sizes), np.argsort(-np.concatenate(sureness), kind="stable")
    data += PADDING
    rows = Cells(bytes(data), size.cumsum() - size, size)
    del data
    parts = (rows.at(order[at : at + _ROWS_AT_ONCE]).spans() for at in range(0, len(order), _ROWS_AT_ONCE))
    return b"\r\n".join([header, *map(b"\r\n".join, parts), b""])


def _as_csv(cells: Cells) -> list[bytes]:
    """What a spreadsheet would take for a formula is marked as text."""
    spans = cells.spans()
    for i in np.flatnonzero(_MAY_BE_A_FORMULA.take(cells.byte(0)) & (cells.sizes > 0)).tolist():
        if not _NEGATIVE.fullmatch(spans[i]) and not is_number(text := spans[i].decode(errors="replace")):
            spans[i] = to_sheet(text).encode()
    together = b"\n".join(spans)
    if not together.isascii():
        spans = [span.decode(errors="replace").encode() for span in spans]
    if together.count(b"\n") < len(spans) and not any(mark in together for mark in b'",\r'):
        return spans
    return [b'"%b"' % span.replace(b'"', b'""') if _NEEDS_QUOTES.search(span) else span for span in spans]
