"""Several raters in one file and a judge in another, as one table of ratings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.phrases import counted, listed
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.raters.layouts import named_judges, rater_plan
from confusion_calculator.reading.cases.raters.names import names_a_judge
from confusion_calculator.reading.cases.raters.reading import read_ratings
from confusion_calculator.reading.cases.raters.wide_form import (
    holds_their_labels,
)
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.grid import Grid
from confusion_calculator.reading.joining.keys import key_of
from confusion_calculator.reading.joining.matching import JoinKey, ids_of, key_text
from confusion_calculator.reading.joining.sides import Side
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Reading
from confusion_calculator.tables.column import Column
from confusion_calculator.tables.table import Piece, Selection, Table


def read_with_judge(sides: Sequence[Side], options: ReadOptions) -> Reading | None:
    """Read one file's raters with the other file's judges. None unless one of the two has several raters."""
    people_only = replace(options, predicted="", second=None, model=(), pair=())
    named = [*options.columns_for("rater"), *options.columns_for("item")]
    for rated, judge in (sides[::-1], sides):
        if all(rated.place(name) is not None for name in named) and (plan := rater_plan(rated.table, people_only)):
            return _read(plan, rated, judge, options)
    if named:
        raise InputError(f"Neither file has all of the columns {listed(named)}. Keep the raters in one file.", "rater")
    return None


def _read(plan: Plan, rated: Side, judge: Side, options: ReadOptions) -> Reading:
    """Add the judges' columns to the raters' table, and read that as ratings."""
    key = key_of(judge, rated, options if options.on else replace(options, on=_shared_items(plan, judge)))
    columns = _judges_in(judge, key, plan, options)
    added, notes = _matched(judge, rated, key, columns)
    body, width = rated.body, len(rated.names)
    lines = body.lines

    def pieces(wanted: Sequence[int], selection: Selection) -> Iterator[Piece]:
        for piece in body.parser([j for j in wanted if j < width], selection):
            written, places = iter(piece.columns), lines.searchsorted(piece.lines)
            yield Piece(piece.lines, [next(written) if j < width else added[j - width].take(places) for j in wanted])

    # A judge's column may be called as the people's is.
    names = [name if rated.place(name) is None else f"{name} (judge)" for name in (judge.names[j] for j in columns)]
    grid = Grid.of_table(Table([*rated.names, *names], pieces))
    grid = replace(grid, as_given=rated.table.grid.as_given, hidden_lines=rated.table.grid.hidden_lines)
    plan = replace(plan, table=CaseTable(grid, 0)).giving(model=tuple(range(width, width + len(names))))
    try:
        reading = read_ratings(plan, replace(options, predicted="", second=None, model=()))
    except InputError as fault:
        raise plan.table.shown_with(fault, plan.columns) from None
    return replace(reading, notes=(*notes, *reading.notes))


def _shared_items(plan: Plan, judge: Side) -> tuple[str, ...]:
    """The columns that may tell the items of a long table, where the judge's file has them too."""
    return tuple(name for name in plan.columns.of("item") if judge.place(name) is not None)


def _judges_in(side: Side, key: JoinKey, plan: Plan, options: ReadOptions) -> list[int]:
    """The judges' columns: those that the user named, or else those that hold the people's labels.

    If some of those have a judge's name, only they are taken. A file's only column is taken whatever it holds.
    """
    if names := named_judges(options):
        places = [side.place(name.removesuffix(" (judge)")) for name in names]
        if None in places:
            raise side.lacks(names[places.index(None)], "predicted")
        return list(dict.fromkeys(j for j in places if j is not None))
    free = [j for j in side.searched if j not in dict(key)]
    labels = plan.of("actual") or plan.of("rater")
    fitting = [j for j in free if holds_their_labels(plan.table, labels, side.table.values(j))]
    if fitting:
        return [j for j in fitting if names_a_judge(side.names[j])] or fitting
    if len(free) == 1:
        return free
    raise InputError(
        f"No column of {side.title} holds the raters' labels. Name the judge's with predicted.", "predicted"
    )


def _matched(judge: Side, rated: Side, key: JoinKey, columns: list[int]) -> tuple[list[Column], list[str]]:
    """The judge's columns at each of the raters' rows, and notes on the match."""
    judge_ids, rated_ids = ids_of(judge, rated, key)
    by = key_text(rated, key)
    # The judge's row for each id. An id that it lacks, or a blank, gets the place after its last row.
    row_of = np.full(int(max(judge_ids.max(), rated_ids.max())) + 2, len(judge_ids))
    row_of[judge_ids[judge_ids >= 0]] = np.flatnonzero(judge_ids >= 0)
    rows = row_of[rated_ids]
    if (rows == len(judge_ids)).all() or (not key and len(judge_ids) != len(rated_ids)):
        raise InputError(
            f"The rows of {judge.title} do not match those of {rated.title} by {by}. Give both the same ids.", "on"
        )
    added = []
    for j, column in judge.body.columns(columns).coded.items():
        differs = (judge_ids >= 0) & (column.codes != column.codes.take(row_of[judge_ids], mode="clip"))
        if differs.any():
            where = (
                f"{quoted(judge.names[j])} has two labels for the item on line {judge.body.lines[differs.argmax()]:,}"
            )
            raise InputError(f"In {judge.title}, {where}. Keep one, or give each judge a column of its own.", "on")
        values = list(dict.fromkeys([*column.values, ""]))
        added.append(Column(np.append(column.codes, values.index(""))[rows], values))
    notes = [f"The judge in {judge.title} was matched with the raters in {rated.title} by {by}."]
    if unrated := int(np.count_nonzero(~np.isin(judge_ids, rated_ids[rated_ids >= 0]))):
        notes.append(f"{counted(unrated, 'row')} of {judge.title} had no person's rating.")
    return added, notes
