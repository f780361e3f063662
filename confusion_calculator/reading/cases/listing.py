"""The rows behind one cell of the matrix, the most confident first where there are scores."""

import csv
import io
from array import array
from collections.abc import Iterable

import numpy as np

from confusion_calculator.core.errors import TooLargeError
from confusion_calculator.core.escapes import to_sheet
from confusion_calculator.core.limits import MAX_ROWS_BYTES
from confusion_calculator.core.phrases import size_text
from confusion_calculator.core.scores import Floats
from confusion_calculator.reading.bulk.batches import batches_at
from confusion_calculator.reading.bulk.cells import Places
from confusion_calculator.reading.cases.counting import Counted
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.grid import Row
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import WantedCell
from confusion_calculator.reading.outcomes import CellRows


def cell_rows(
    counted: Counted, table: CaseTable, wanted: WantedCell, places: Places, sureness: Floats | None
) -> CellRows:
    """`places` are those of the cell's rows, rising, and `sureness` has a value for each."""
    names, ranked = table.names, sureness is not None
    order = np.arange(len(places)) if sureness is None else np.argsort(-sureness, kind="stable")
    if wanted.first is None:
        rows = (row for batch, within in batches_at(counted.batches(), places) for row in batch.rows(within))
        return CellRows(names, ranked, csv=_written(rows, order, names))
    first = counted.rows(places[order[: wanted.first]])
    return CellRows(names, ranked, tuple((row.line, tuple(map(row.at, range(len(names))))) for row in first))


def _written(rows: Iterable[Row], order: Places, names: tuple[str, ...]) -> bytes:
    """Rows are held as their bytes alone, since a cell may have millions."""
    data, ends, text = bytearray(), array("q", [0]), io.StringIO()
    writer = csv.writer(text)

    def line(cells: list[str]) -> bytes:
        text.seek(text.truncate(0))
        writer.writerow(cell if is_number(cell) else to_sheet(cell) for cell in cells)
        return text.getvalue().encode(errors="replace")

    for row in rows:
        data += line([str(row.line), *map(row.at, range(len(names)))])
        ends.append(len(data))
        if len(data) > MAX_ROWS_BYTES:
            raise TooLargeError(f"This cell's rows are over {size_text(MAX_ROWS_BYTES)}. Narrow them with where.")
    written = bytearray(line(["line", *names]))
    for i in order:
        written += data[ends[i] : ends[i + 1]]
    return bytes(written)
