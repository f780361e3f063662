"""The rows behind one cell of the matrix, the most confident first where there are scores."""

import re
from collections.abc import Iterable

import numpy as np

from confusion_calculator.core.errors import TooLargeError
from confusion_calculator.core.escapes import FORMULA_START, to_sheet
from confusion_calculator.core.limits import MAX_ROWS_BYTES
from confusion_calculator.core.phrases import size_text
from confusion_calculator.core.scores import Floats
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import WantedCell
from confusion_calculator.reading.outcomes import CellRows
from confusion_calculator.tables.cells import PADDING, Cells, Places, among
from confusion_calculator.tables.column import cells_of
from confusion_calculator.tables.table import Piece, Table

_MAY_BE_A_FORMULA = among("".join(FORMULA_START).encode())
_NEEDS_QUOTES = re.compile(rb'[",\r\n]')
_NEGATIVE = re.compile(rb"-\d+(?:\.\d+)?")
_ROWS_AT_ONCE = 2**16


def cell_rows(
    table: Table, names: tuple[str, ...], wanted: WantedCell, places: Places, sureness: Floats | None
) -> CellRows:
    """The rows at these rising places. `sureness` says how sure the model was of each."""
    ranked = sureness is not None
    order = np.arange(len(places)) if sureness is None else np.argsort(-sureness, kind="stable")
    if wanted.first is None:
        return CellRows(names, ranked, csv=_written(table.pieces(range(len(names)), places), names, order))
    rows = table.rows(places[order[: wanted.first]])
    return CellRows(names, ranked, tuple((row.line, tuple(map(row.at, range(len(names))))) for row in rows))


def _written(pieces: Iterable[Piece], names: tuple[str, ...], order: Places) -> bytes:
    """The rows as CSV, in this order. They are held as their bytes alone, since a cell may have millions."""
    header = b",".join(_as_csv(Cells.of(["line", *names])))
    data, sizes = bytearray(), [np.zeros(0, dtype=np.intp)]
    for piece in pieces:
        columns = (_as_csv(cells_of(values)) for values in piece.columns)
        lines = list(map(b",".join, zip(map(b"%d".__mod__, piece.lines.tolist()), *columns, strict=True)))
        data += b"".join(lines)
        sizes.append(np.fromiter(map(len, lines), np.intp, len(lines)))
        if len(data) > MAX_ROWS_BYTES:
            raise TooLargeError(f"This cell's rows are over {size_text(MAX_ROWS_BYTES)}. Narrow them with where.")
    size = np.concatenate(sizes)
    data += PADDING
    rows = Cells(bytes(data), size.cumsum() - size, size)
    del data
    parts = (rows.take(order[at : at + _ROWS_AT_ONCE]).spans() for at in range(0, len(order), _ROWS_AT_ONCE))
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
