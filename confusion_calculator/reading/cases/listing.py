"""The rows behind one cell of the matrix, the most confident first where there are scores."""

import csv
import heapq
import io
from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, compress, islice
from statistics import fmean

import numpy as np

from confusion_calculator.core.errors import TooLargeError
from confusion_calculator.core.escapes import to_sheet
from confusion_calculator.core.limits import MAX_ROWS_BYTES
from confusion_calculator.core.phrases import size_text
from confusion_calculator.core.run import Run
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.chosen import Chosen
from confusion_calculator.reading.cases.counting import Counter
from confusion_calculator.reading.cases.ledger import Entry
from confusion_calculator.reading.cases.score_columns import class_of, score_columns
from confusion_calculator.reading.cases.scoring import Scoring
from confusion_calculator.reading.grid import Row
from confusion_calculator.reading.names import class_called, is_among
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import WantedCell
from confusion_calculator.reading.outcomes import CellRows
from confusion_calculator.reading.score_cells import ScoreCells

# A row, after how sure the model was of it.
Ranked = tuple[float, Row]
_ROWS_AT_ONCE = 10_000


def cell_rows(
    counter: Counter, entries: list[Entry], chosen: Chosen, run: Run, wanted: WantedCell, scoring: Scoring | None
) -> CellRows:
    """`entries` gave the rows of the run's cases."""
    run = Run(run.cases, wanted.view or run.view)
    predicted = class_called(wanted.predicted, run.labels, "predicted_class")
    cell = run.labels.index(class_called(wanted.actual, run.labels, "actual_class")), run.labels.index(predicted)
    if scoring:
        return _listed(_by_scores(counter, entries, run, cell, scoring), True, chosen, wanted)
    keys = {entry.key for entry in compress(entries, run.in_cell(*cell)) if entry.cases}
    sureness = _sureness(chosen, run.cases.classes, predicted) if run.view.model == 0 else None
    rows = (row for key, row in (counter.keyed_rows(gather=False) if keys else ()) if key in keys)
    return _listed(((sureness(row) if sureness else 0.0, row) for row in rows), bool(sureness), chosen, wanted)


def _by_scores(
    counter: Counter, entries: list[Entry], run: Run, cell: tuple[int, int], scoring: Scoring
) -> Iterator[Ranked]:
    """The rows are made cases again, some at a time, and the farthest from the threshold are the surest."""
    starts = accumulate((entry.rows for entry in entries), initial=0)
    places = {entry.key: (entry, at) for entry, at in zip(entries, starts, strict=False) if run.actual[at] == cell[0]}
    rows = ((*places[key], row) for key, row in counter.keyed_rows(gather=False) if key in places)
    columns, number = scoring.chosen.labels[1:], scoring.cells.number
    while some := list(islice(rows, _ROWS_AT_ONCE)):
        cells = [scoring.as_scores(e, np.array([number(row.at(j)) for j in columns], float)) for e, _, row in some]
        scores = np.array(cells)
        cases = replace(run.cases.rows(np.array([at for _, at, _ in some])), models=scoring.models(scores))
        for i in np.flatnonzero(Run(cases, run.view).in_cell(*cell)):
            yield abs(scores[i, run.view.model] - run.view.threshold), some[i][2]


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
