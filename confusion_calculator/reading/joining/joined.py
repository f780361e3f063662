"""Reads two tables as one.

The joined table has the predictions with their labels, then labels without a prediction, then the other predictions.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from confusion_calculator.core.errors import InputError, TooLargeError, quoted
from confusion_calculator.reading.cases.selection import ask_about_hidden_rows
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.cases.tallying import read_cases
from confusion_calculator.reading.grid import Grid
from confusion_calculator.reading.joining.columns import JoinedColumn, Pair
from confusion_calculator.reading.joining.join import Join
from confusion_calculator.reading.joining.judges import read_with_judge
from confusion_calculator.reading.joining.keys import key_of
from confusion_calculator.reading.joining.order import in_order
from confusion_calculator.reading.joining.scope import with_scope
from confusion_calculator.reading.joining.sets import ask_about_sets, read_joined_sets
from confusion_calculator.reading.joining.sides import Side
from confusion_calculator.reading.messages import faults_named
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question, Reading, Refusal, Sheets
from confusion_calculator.tables.cells import Places
from confusion_calculator.tables.column import Column
from confusion_calculator.tables.table import Piece, Selection, Table


def read_joined(sides: Sequence[Side], options: ReadOptions) -> Reading:
    """Read the cases of two tables. The reading, or any fault, lists their sheets so that others can be chosen."""
    sheets = tuple(side.sheets for side in sides)
    if not any(book.names[1:] for book in sheets):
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
    settled = ["" if book.rivals else book.chosen for book in sheets]
    for k, book in enumerate(sheets):
        if book.rivals:
            names = sorted([book.chosen, *book.rivals], key=book.names.index)
            choices = [Choice(quoted(name), {"sheet": [*settled[:k], name, *settled[k + 1 :]]}) for name in names]
            raise Question(f"Several sheets of {quoted(book.file)} hold such a table. Which is to be read?", choices)


def _read(sides: Sequence[Side], options: ReadOptions) -> Reading:
    options.check_effect("cases")
    if options.wants_sets:
        return read_joined_sets(*in_order(sides, options), options)
    if rated := read_with_judge(sides, options):
        return rated
    predictions, truth = in_order(sides, options)
    ask_about_sets(predictions, truth, options)
    if options.hidden_rows is None:
        for side in sides:
            with faults_named(side.name):
                ask_about_hidden_rows(side.table)
    pair = Pair.of(predictions, truth, key_of(predictions, truth, options), options)
    join = Join(with_scope(pair, options), options)
    grid = replace(
        Grid.of_table(Table([column.name for column in join.columns], partial(_pieces, join))),
        as_given=all(side.table.grid.as_given for side in sides),
        truth_columns=frozenset(j for j, column in enumerate(join.columns) if column.in_truth is not None),
    )
    reading = read_cases(CaseTable(grid, 0), join.options)
    return replace(reading, notes=(*join.notes(), *reading.notes))


def _pieces(join: Join, columns: Sequence[int], selection: Selection) -> Iterator[Piece]:
    """The joined rows. Whole cases come first, since the first rows settle what the columns are."""
    wanted = [join.columns[j] for j in columns]

    def selected(rows: Places) -> Places:
        return rows[selection.among_next(len(rows))]

    yield from _predicted(join, wanted, selected(np.flatnonzero(join.in_view & (join.matches >= 0))))
    for run, rows in join.unanswered:
        yield _unanswered(join, wanted, run, selected(rows))
    yield from _predicted(join, wanted, selected(np.flatnonzero(join.in_view & (join.matches < 0))))


def _predicted(join: Join, wanted: list[JoinedColumn], rows: Places) -> Iterator[Piece]:
    """Some rows of the predictions, with their cells from the truth."""
    from_truth = _from_truth(join, [column for column in wanted if column.in_predictions is None], join.matches[rows])
    done = 0
    for piece in join.pair.predictions.body.pieces([j for _, j, _ in wanted if j is not None], rows):
        places, from_predictions = done + np.arange(len(piece.lines)), iter(piece.columns)
        done += len(piece.lines)
        yield Piece(
            piece.lines,
            [from_truth[column].take(places) if column in from_truth else next(from_predictions) for column in wanted],
        )


def _unanswered(join: Join, wanted: list[JoinedColumn], run: Mapping[int | None, str], rows: Places) -> Piece:
    """Some rows of the truth, on its lines. `run` has the cells that name the model which gave no prediction."""
    from_truth, zeros = _from_truth(join, wanted, rows), np.zeros(len(rows), dtype=np.int8)
    columns = [
        from_truth[column] if column in from_truth else Column(zeros, [run.get(column.in_predictions, "")])
        for column in wanted
    ]
    return Piece(join.pair.truth.body.lines[rows], columns)


def _from_truth(join: Join, wanted: list[JoinedColumn], rows: Places) -> dict[JoinedColumn, Column]:
    """Those of the columns that the truth has, at these of its rows. A row of -1 is blank."""
    to_fetch = {column: k for column in wanted if (k := column.in_truth) is not None and k != join.pair.actual}
    columns = {
        column: _or_blank(join.actual, join.label_rows[rows])
        for column in wanted
        if column.in_truth == join.pair.actual
    }
    if to_fetch:
        needed = np.bincount(rows[rows >= 0], minlength=len(join.label_rows)) > 0
        fetched = join.pair.truth.body.columns(to_fetch.values(), places=np.flatnonzero(needed)).coded
        # Each row's place among those that were fetched. That of -1 comes after them all.
        places: Places = (np.cumsum(needed) - needed)[rows]
        columns |= {column: _or_blank(fetched[k], places) for column, k in to_fetch.items()}
    return columns


def _or_blank(column: Column, places: Places) -> Column:
    """The column at these places, with a blank after its last row."""
    blank = np.array([len(column.values)], dtype=np.int32)
    return Column(np.append(column.codes, blank), [*column.values, ""]).take(places)
