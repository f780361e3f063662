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
from confusion_calculator.reading.joining.matching import JoinKey, ids_of
from confusion_calculator.reading.joining.sides import MOST_SEARCHED, Side
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Reading
from confusion_calculator.tables.column import Column
from confusion_calculator.tables.table import Piece, Selection, Table


def read_with_judge(sides: Sequence[Side], options: ReadOptions) -> Reading | None:
    """None unless one of the two files has several raters."""
    own = replace(options, predicted="", second=None, model=(), pair=())
    named = [*options.columns_for("rater"), *options.columns_for("item")]
    for rated, other in (sides[::-1], sides):
        if all(rated.place(name) is not None for name in named) and (plan := rater_plan(rated.table, own)):
            return _read(plan, rated, other, options)
    if named:
        raise InputError(f"Neither file has all of the columns {listed(named)}. Keep the raters in one file.", "rater")
    return None


def _read(plan: Plan, rated: Side, judge: Side, options: ReadOptions) -> Reading:
    key = key_of(judge, rated, options if options.on else replace(options, on=_shared_items(plan, judge)))
    columns = _judges_in(judge, key, plan, options)
    added, notes = _matched(judge, rated, key, columns)
    body, width = rated.body, len(rated.names)
    lines = body.lines

    def pieces(wanted: Sequence[int], selection: Selection) -> Iterator[Piece]:
        for piece in body.parser([j for j in wanted if j < width], selection):
            own, places = iter(piece.columns), lines.searchsorted(piece.lines)
            yield Piece(piece.lines, [next(own) if j < width else added[j - width].take(places) for j in wanted])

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
    """The columns that were named, or else those that are called as judges are, or that hold the people's labels."""
    if names := named_judges(options):
        places = [side.place(name.removesuffix(" (judge)")) for name in names]
        if None in places:
            raise side.lacks(names[places.index(None)], "predicted")
        return list(dict.fromkeys(j for j in places if j is not None))
    others = [j for j in range(min(len(side.names), MOST_SEARCHED)) if j not in dict(key)]
    labels = plan.of("actual") or plan.of("rater")
    fitting = [j for j in others if holds_their_labels(plan.table, labels, side.table.values(j))]
    found = [j for j in fitting if names_a_judge(side.names[j])] or fitting or others[: len(others) == 1]
    if not found:
        raise InputError(
            f"No column of {side.title} holds the raters' labels. Name the judge's with predicted.", "predicted"
        )
    return found


def _matched(judge: Side, rated: Side, key: JoinKey, columns: list[int]) -> tuple[list[Column], list[str]]:
    """The judge's columns at each of the raters' rows, and notes on the match."""
    own, theirs = ids_of(judge, rated, key)
    by = listed([rated.names[k] for _, k in key]) or "position"
    row_of = np.full(int(max(own.max(), theirs.max())) + 2, len(own))
    row_of[own[own >= 0]] = np.flatnonzero(own >= 0)
    rows = row_of[theirs]
    if (rows == len(own)).all() or (not key and len(own) != len(theirs)):
        raise InputError(
            f"The rows of {judge.title} do not match those of {rated.title} by {by}. Give both the same ids.", "on"
        )
    found = []
    for j, column in judge.body.columns(columns).coded.items():
        if (differs := (own >= 0) & (column.codes != column.codes.take(row_of[own], mode="clip"))).any():
            where = (
                f"{quoted(judge.names[j])} has two labels for the item on line {judge.body.lines[differs.argmax()]:,}"
            )
            raise InputError(f"In {judge.title}, {where}. Keep one, or give each judge a column of its own.", "on")
        values = list(dict.fromkeys([*column.values, ""]))
        found.append(Column(np.append(column.codes, values.index(""))[rows], values))
    notes = [f"The judge in {judge.title} was matched with the raters in {rated.title} by {by}."]
    if unrated := int(np.count_nonzero(~np.isin(own, theirs[theirs >= 0]))):
        notes.append(f"{counted(unrated, 'row')} of {judge.title} had no person's rating.")
    return found, notes
