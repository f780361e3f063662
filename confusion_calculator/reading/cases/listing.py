"""The rows behind one cell of the matrix, the most confident first where there are scores."""

import re
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from confusion_calculator.core.errors import TooLargeError
from confusion_calculator.core.escapes import FORMULA_START, to_sheet
from confusion_calculator.core.limits import MAX_ROWS_BYTES
from confusion_calculator.core.phrases import size_text
from confusion_calculator.core.scores import Floats
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import WantedCell
from confusion_calculator.reading.outcomes import CellRows
from confusion_calculator.tables.cells import PADDING, Places, TextCells, among
from confusion_calculator.tables.column import Values, cells_of
from confusion_calculator.tables.rows import Row
from confusion_calculator.tables.table import Piece, Table

# The model's confidence in each of the cell's rows, or a function that works it out from a piece's columns.
Sureness = Floats | Callable[[Sequence[Values]], Floats]
Ranked = Iterable[tuple[Piece, Floats]]

_MAY_BE_A_FORMULA = among("".join(FORMULA_START).encode())
_NEEDS_QUOTES = re.compile(rb'[",\r\n]')
_NEGATIVE = re.compile(rb"-\d+(?:\.\d+)?")
_ROWS_AT_ONCE = 2**16


def cell_rows(
    table: Table, names: tuple[str, ...], wanted: WantedCell, places: Places, sureness: Sureness | None
) -> CellRows:
    """The rows at these places, which must rise: the first few as cells, or all as CSV.

    With `sureness`, the most confident come first.
    """
    ranked = sureness is not None
    if sureness is None:
        places = places[: wanted.first]
        sureness = np.zeros(len(places))
    pieces = _ranked(table.pieces(range(len(names)), places), sureness)
    if wanted.first is None:
        return CellRows(names, ranked, csv=_written(pieces, names))
    rows = _surest(pieces, wanted.first)
    return CellRows(names, ranked, tuple((row.line, tuple(map(row.at, range(len(names))))) for row in rows))


def _ranked(pieces: Iterable[Piece], sureness: Sureness) -> Ranked:
    """Each piece of the table, with the confidence in each of its rows."""
    done = 0
    for piece in pieces:
        columns, end = list(piece.columns), done + len(piece.lines)
        yield Piece(piece.lines, columns), sureness(columns) if callable(sureness) else sureness[done:end]
        done = end


def _surest(pieces: Ranked, most: int) -> list[Row]:
    """The most confident rows, up to a limit. Ties keep the table's order."""
    best: list[tuple[float, Row]] = []
    for piece, sureness in pieces:
        rivals = np.argsort(-sureness, kind="stable")[:most]
        rows = Piece(piece.lines[rivals], [values.take(rivals) for values in piece.columns]).rows()
        best = sorted([*best, *zip(sureness[rivals].tolist(), rows, strict=True)], key=lambda ranked: -ranked[0])[:most]
    return [row for _, row in best]


def _written(pieces: Ranked, names: tuple[str, ...]) -> bytes:
    """The rows as CSV. They are held as their bytes alone, since a cell may have millions."""
    header = b",".join(_as_csv(TextCells.of(["line", *names])))
    data, sizes, sureness = bytearray(), [np.zeros(0, dtype=np.intp)], [np.zeros(0)]
    for piece, of_piece in pieces:
        columns = (_as_csv(cells_of(values)) for values in piece.columns)
        lines = list(map(b",".join, zip(map(b"%d".__mod__, piece.lines.tolist()), *columns, strict=True)))
        data += b"".join(lines)
        sizes.append(np.fromiter(map(len, lines), np.intp, len(lines)))
        sureness.append(of_piece)
        if len(data) > MAX_ROWS_BYTES:
            raise TooLargeError(f"This cell's rows are over {size_text(MAX_ROWS_BYTES)}. Narrow them with where.")
    size, order = np.concatenate(sizes), np.argsort(-np.concatenate(sureness), kind="stable")
    data += PADDING
    rows = TextCells(bytes(data), size.cumsum() - size, size)
    del data
    parts = (rows.take(order[at : at + _ROWS_AT_ONCE]).spans() for at in range(0, len(order), _ROWS_AT_ONCE))
    return b"\r\n".join([header, *map(b"\r\n".join, parts), b""])


def _as_csv(cells: TextCells) -> list[bytes]:
    """Each cell as a CSV field. What a spreadsheet would take for a formula is marked as text."""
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
