"""Takes a frame's cells and names from its grid, with the captions that stand around them."""

from itertools import takewhile

from confusion_calculator.reading.grid import Unplaced
from confusion_calculator.reading.matrices.frames import Frame
from confusion_calculator.reading.matrices.table import Captions, Table
from confusion_calculator.reading.names import is_numbering
from confusion_calculator.reading.numbers import is_figure
from confusion_calculator.reading.words import axis_named, is_margin


def table_in(frame: Frame) -> Table:
    rows, top = frame.grid.rows, frame.top
    cells = [[rows[i].at(j) for j in frame.columns] for i in frame.body]
    names = [rows[i].at(frame.at) for i in frame.body]
    # One word beside all the rows is their caption, and none of their names.
    beside = (max(names),) if len(set(names) - {""}) == 1 < len(names) and axis_named(max(names)) else ()
    names = names if any(names) and (frame.named or not beside) else []
    if top is None:
        over = list(filter(None, rows[frame.body[0] - 1])) if frame.body[0] else []
        above = tuple(over) if len(over) == 1 and axis_named(over[0]) else ()
        return Table(cells, names, (), Captions(above=above, beside=beside))
    # The name of a total or a rate is often merged with the cell above it.
    upper = [name if is_margin(name := rows[top - 1].at(j) if top else "") else "" for j in frame.columns]
    headings = [rows[top].at(j) or name for j, name in zip(frame.columns, upper, strict=True)]
    return Table(cells, names, headings, _captions(frame, top))


def _captions(frame: Frame, top: int) -> Captions:
    rows, body = frame.grid.rows, frame.body
    # The cells up to here are beside the counts, and the rest are over them.
    edge = 0 if frame.at is None else frame.at + 1
    corner = next(filter(None, rows[top][:edge][::-1]), "")
    beside = [cell for row in rows[top + 1 : body[0]] for cell in row[: max(edge, 1)] if cell[:1] not in "<"]
    beside += [cell for i in body for cell in rows[i][: max(edge - 1, 0)] if cell and not is_figure(cell.rstrip(":"))]
    above: list[str] = []
    for row in rows[max(top - 2, 0) : top]:
        over, aside = list(filter(None, row[edge:])), [cell for cell in row[:edge] if cell and cell != corner]
        # A cell that starts a row is a title, unless it names an axis and nothing else.
        axes = list(filter(axis_named, aside))
        beside += axes if over else []
        if not aside or axes:
            above += over or axes
        elif row is rows[top - 1]:
            above += filter(axis_named, over)
    # A corner that is split by a diagonal is copied as a stack of lines, which name both axes.
    stack = list(takewhile(lambda row: not any(row[1:]) and axis_named(row[0]), rows[max(top - 4, 0) : top][::-1]))
    above += [row[0] for row in stack[2:]]
    # Charts put the caption of the columns under them, and pandas puts it over its row numbers.
    for under in rows[body[-1] + 1 : body[-1] + 2]:
        if sum(map(bool, under)) == 1 and under.line not in frame.grid.after_gap:
            above += filter(axis_named, under[edge:])
    if edge > 1 and is_numbering([rows[i].at(edge - 2) for i in body]):
        above += filter(axis_named, rows[top][edge - 2 : edge - 1])
    if isinstance(corner, Unplaced) and axis_named(corner) and not above and not beside:
        corner = ""
    heads = [cell for cell in rows[top - 1] if cell and not is_margin(cell)] if top else []
    # In a header of two rows, the upper one may hold the caption of the rows too.
    pair = heads if len(heads) == 2 and not corner else [*(beside[:1] or [corner]), *above[-1:]]
    return Captions(corner, tuple(above), tuple(dict.fromkeys(beside)), tuple(pair))
