"""The joined table: predictions with their labels, then labels without a prediction, then the other predictions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from confusion_calculator.core.cases import Mask
from confusion_calculator.core.errors import InputError, TooLargeError, quoted
from confusion_calculator.core.scores import Floats
from confusion_calculator.reading.bulk.batches import Batch, batches_at, grid_of
from confusion_calculator.reading.bulk.cells import Cells, Places
from confusion_calculator.reading.bulk.gathering import NumberStyle
from confusion_calculator.reading.cases.selection import ask_about_hidden_rows
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.cases.tallying import read_cases
from confusion_calculator.reading.grid import Row
from confusion_calculator.reading.joining.columns import Column, Pair
from confusion_calculator.reading.joining.join import Join
from confusion_calculator.reading.joining.keys import key_of
from confusion_calculator.reading.joining.order import in_order
from confusion_calculator.reading.joining.sides import Side, faults_named
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question, Reading, Refusal, Sheets

_ROWS_AT_ONCE = 2**17


def read_joined(sides: Sequence[Side], options: ReadOptions) -> Reading:
    """The cases of two tables. Whatever comes of it names their sheets, so that others can be chosen."""
    sheets = tuple(side.sheets for side in sides)
    if not any(own.names[1:] for own in sheets):
        return _read(sides, options)
    try:
        _ask_about_sheets(sheets)
        return replace(_read(sides, options), sheets=sheets)
    except TooLargeError:
        raise
    except InputError as fault:
        question = fault if isinstance(fault, Question) else Refusal(fault.message, field=fault.field)
        question.sheets = sheets
        raise question from None


def _ask_about_sheets(sheets: tuple[Sheets, ...]) -> None:
    """Asks which sheet is meant, of the first file in which several could be."""
    settled = ["" if own.rivals else own.chosen for own in sheets]
    for k, own in enumerate(sheets):
        if own.rivals:
            names = sorted([own.chosen, *own.rivals], key=own.names.index)
            choices = [Choice(quoted(name), {"sheet": [*settled[:k], name, *settled[k + 1 :]]}) for name in names]
            raise Question(f"Several sheets of {quoted(own.file)} hold such a table. Which is to be read?", choices)


def _read(sides: Sequence[Side], options: ReadOptions) -> Reading:
    options.check_effect("cases")
    predictions, truth = in_order(sides, options)
    for side in sides if options.hidden_rows is None else ():
        with faults_named(side.name):
            ask_about_hidden_rows(side.table)
    join = Join(Pair.of(predictions, truth, key_of(predictions, truth, options), options), options)
    grid = replace(
        grid_of([column.name for column in join.columns], lambda: _batches(join)),
        as_given=all(side.table.grid.as_given for side in sides),
        truth_columns=frozenset(j for j, column in enumerate(join.columns) if column.theirs is not None),
        distinct_columns=frozenset(j for j, _ in join.pair.key if join.has_each_id_once),
    )
    reading = read_cases(CaseTable(grid, 0), join.options)
    return replace(reading, notes=(*join.notes(), *reading.notes))


def _batches(join: Join) -> Iterator[Batch]:
    """Whole cases come first, since the first rows settle what the columns are."""
    yield from _predicted(join, join.in_view & (join.matches >= 0))
    for run, rows in join.unanswered:
        yield from (_Unanswered(join, run, rows[at : at + _ROWS_AT_ONCE]) for at in range(0, len(rows), _ROWS_AT_ONCE))
    yield from _predicted(join, join.in_view & (join.matches < 0))


def _predicted(join: Join, wanted: Mask) -> Iterator[Batch]:
    matches = join.matches[wanted]
    for batch in batches_at(join.pair.predictions.batches(), np.flatnonzero(wanted)):
        yield _Predicted(join, batch, matches[: len(batch)])
        matches = matches[len(batch) :]


class _Labelled(Batch):
    """Rows with the truth's cells. `matches` are their rows there, or -1."""

    def __init__(self, join: Join, matches: Places) -> None:
        self.join, self.matches = join, matches

    def _theirs(self, column: Column) -> Cells:
        if column.theirs is None:
            return Cells.of([""]).at(np.zeros(len(self), dtype=np.intp))
        rows = self.join.label_rows.take(self.matches) if column.theirs == self.join.pair.actual else self.matches
        return self.join.held.column(column.theirs).at(rows)

    def _rows(self, places: Places, own: Iterable[Mapping[int, str]]) -> list[Row]:
        """`own` gives each row's cells from the predictions, by their places there."""
        join, matches, rows = self.join, self.matches[places], []
        lines, labelled = self.lines[places].tolist(), (join.label_rows.take(matches) >= 0).tolist()
        for cells, theirs, line, has_label in zip(own, join.held.rows(matches), lines, labelled, strict=True):
            texts = [
                cells[j] if j is not None and j in cells else theirs.at(k) if has_label or k != join.pair.actual else ""
                for _, j, k in join.columns
            ]
            rows.append(Row(texts, line))
        return rows


class _Predicted(_Labelled):
    def __init__(self, join: Join, batch: Batch, matches: Places) -> None:
        super().__init__(join, matches)
        self.batch, self.lines = batch, batch.lines

    def cells(self, column: int) -> Cells:
        own = self.join.columns[column].own
        return self._theirs(self.join.columns[column]) if own is None else self.batch.cells(own)

    def numbers(self, column: int, style: NumberStyle) -> Floats:
        own = self.join.columns[column].own
        return super().numbers(column, style) if own is None else self.batch.numbers(own, style)

    def rows(self, places: Places) -> list[Row]:
        columns = range(len(self.join.pair.predictions.names))
        return self._rows(places, ({j: row.at(j) for j in columns} for row in self.batch.rows(places)))


class _Unanswered(_Labelled):
    """Their lines are those of the truth. `run` has the cells that name the model which gave no prediction."""

    def __init__(self, join: Join, run: Mapping[int, str], matches: Places) -> None:
        super().__init__(join, matches)
        self.run, self.lines = run, join.held.lines[matches]

    def cells(self, column: int) -> Cells:
        if (own := self.join.columns[column].own) is not None and own in self.run:
            return Cells.of([self.run[own]]).at(np.zeros(len(self), dtype=np.intp))
        return self._theirs(self.join.columns[column])

    def rows(self, places: Places) -> list[Row]:
        return self._rows(places, [self.run] * len(places))
