"""The rows behind one cell of the matrix, the most confident first where there are scores."""

import csv
import heapq
import io
from array import array
from collections.abc import Callable, Iterable
from itertools import islice
from statistics import fmean

import numpy as np

from confusion_calculator.core.errors import TooLargeError
from confusion_calculator.core.escapes import to_sheet
from confusion_calculator.core.limits import MAX_ROWS_BYTES
from confusion_calculator.core.phrases import size_text
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.chosen import Chosen
from confusion_calculator.reading.cases.counting import Counter
from confusion_calculator.reading.cases.ledger import Entry, Ledger
from confusion_calculator.reading.cases.score_columns import class_of, score_columns
from confusion_calculator.reading.grid import Row
from confusion_calculator.reading.names import class_called, is_among
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import WantedCell
from confusion_calculator.reading.outcomes import CellRows, Reading
from confusion_calculator.reading.score_cells import ScoreCells

# A row, after how sure the model was of it.
Ranked = tuple[float, Row]


def by_labels(counter: Counter, ledger: Ledger, chosen: Chosen, found: Reading, wanted: WantedCell) -> CellRows:
    cell = _classes(found, wanted)
    keys = {entry.key for entry in ledger.where(lambda row: row[:2] == cell)}
    sureness = _sureness(chosen, found.matrix.labels, cell[1])
    rows = (row for key, row in (counter.keyed_rows(gather=False) if keys else ()) if key in keys)
    return _listed(((sureness(row) if sureness else 0.0, row) for row in rows), bool(sureness), chosen, wanted)


def by_scores(
    counter: Counter,
    ledger: Ledger,
    chosen: Chosen,
    found: Reading,
    wanted: WantedCell,
    score: Callable[[Entry, Row], float],
) -> CellRows:
    """`score` gives how far a row's score lies past the threshold, on the positive side."""
    is_positive, flagged = (label == found.positive for label in _classes(found, wanted))
    entries = {entry.key: entry for entry in ledger.kept if (entry.labels[0] == found.positive) == is_positive}
    rows = ((score(entries[key], row), row) for key, row in counter.keyed_rows(gather=False) if key in entries)
    return _listed(((abs(past), row) for past, row in rows if (past >= 0) == flagged), True, chosen, wanted)


def _classes(found: Reading, wanted: WantedCell) -> tuple[str, str]:
    labels = found.matrix.labels
    actual = class_called(wanted.actual, labels, "actual_class")
    return actual, class_called(wanted.predicted, labels, "predicted_class")


def _sureness(chosen: Chosen, classes: tuple[str, ...], predicted: str) -> Callable[[Row], float] | None:
    """From the predicted class's own column of scores, or else the one column that there is."""
    table = chosen.table
    named, _ = score_columns(table, chosen.labels[0], [*chosen.labels, chosen.count])
    own = [j for j in named if class_of(table.names[j], classes) == predicted]
    if not own and len(named) != 1:
        return None
    column, sign = (own or named)[0], 1
    number = ScoreCells(1, table.values(column)).number
    if not own and lexicon.CONFIDENCE.isdisjoint(words_of(table.names[column])) and len(classes) == 2:
        sides: tuple[list[float], list[float]] = [], []
        for row in table.sample:
            if (value := number(row.at(column))) is not None:
                sides[is_among(predicted, [row.at(chosen.predicted)])].append(value)
        # One class's score falls where the other is predicted, and a confidence stays above a half.
        falls = all(sides) and fmean(sides[1]) < fmean(sides[0]) and not 0.5 <= min(sides[1]) <= 1
        sign = -1 if falls else 1
    return lambda row: -np.inf if (value := number(row.at(column))) is None else sign * value


def _listed(rows: Iterable[Ranked], ranked: bool, chosen: Chosen, wanted: WantedCell) -> CellRows:
    names = chosen.table.names
    if wanted.first is None:
        return CellRows(names, ranked, csv=_written(rows, names))
    first = heapq.nlargest(wanted.first, rows, key=lambda row: row[0]) if ranked else islice(rows, wanted.first)
    return CellRows(names, ranked, tuple((row.line, tuple(map(row.at, range(len(names))))) for _, row in first))


def _written(rows: Iterable[Ranked], names: tuple[str, ...]) -> bytes:
    """Rows are held as their bytes alone, since a cell may have millions."""
    data, ends, sureness, text = bytearray(), array("q", [0]), array("d"), io.StringIO()
    writer = csv.writer(text)

    def line(cells: list[str]) -> bytes:
        text.seek(text.truncate(0))
        writer.writerow(cell if is_number(cell) else to_sheet(cell) for cell in cells)
        return text.getvalue().encode(errors="replace")

    for sure, row in rows:
        data += line([str(row.line), *map(row.at, range(len(names)))])
        ends.append(len(data))
        sureness.append(-sure)
        if len(data) > MAX_ROWS_BYTES:
            raise TooLargeError(f"This cell's rows are over {size_text(MAX_ROWS_BYTES)}. Narrow them with where.")
    written = bytearray(line(["line", *names]))
    for i in np.argsort(sureness, kind="stable"):
        written += data[ends[i] : ends[i + 1]]
    return bytes(written)
