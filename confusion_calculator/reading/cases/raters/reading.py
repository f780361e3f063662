"""Reads a table of ratings by its plan: each rating finds its item, and one pair of raters becomes the cases."""

from dataclasses import replace

import numpy as np

from confusion_calculator.core import raters
from confusion_calculator.core.cases import MAJORITY, NO_ANSWER, Mask, Ratings
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.kinds import numbered, turns_within
from confusion_calculator.core.limits import MAX_COUNT, MAX_MODELS, MAX_RATINGS
from confusion_calculator.core.names import find_class, labels_called
from confusion_calculator.core.origin import Origin
from confusion_calculator.core.phrases import listed
from confusion_calculator.core.run import Run
from confusion_calculator.reading.cases import listing, selection
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.raters.classes import RatedClasses
from confusion_calculator.reading.cases.raters.collecting import Collected, collected
from confusion_calculator.reading.cases.raters.items import Items, item_plan, items_in
from confusion_calculator.reading.cases.raters.layouts import check_options
from confusion_calculator.reading.cases.raters.notes import other_readings, roles_taken, unused_columns
from confusion_calculator.reading.cases.whole_rows import WholeRows
from confusion_calculator.reading.names import shortened_apart
from confusion_calculator.reading.options import ReadOptions, WantedCell
from confusion_calculator.reading.ordering import in_order, with_positive
from confusion_calculator.reading.outcomes import Choice, Question, Reading


def read_ratings(plan: Plan, options: ReadOptions) -> Reading:
    """The reading of a table that has several raters."""
    check_options(options)
    table = plan.table
    plan, id_columns = item_plan(plan, options)
    rows = WholeRows(plan, options, [*(plan.of("actual") or plan.of("rater")), *plan.of("model")], id_columns)
    classes = RatedClasses(options, table.grid.as_given)
    gathered = collected(rows, classes)
    _check_labels(gathered, classes.classes)
    items = items_in(rows, gathered, id_columns, options)
    ratings = _ratings(gathered, items, rows)
    patterns = raters.patterns_of(ratings)
    run = _run(raters.by_pattern(ratings, patterns), classes.classes, items.plan, options)
    plan = items.plan.giving(model=None, predicted=plan.model) if len(plan.of("model")) == 1 else items.plan
    origin = Origin(
        columns=plan.columns.taken,
        filters=selection.filters_of(table, options),
        source=rows.source,
        changes=tuple(dict.fromkeys(classes.changes)),
    )
    unchosen = frozenset(["judge"] if ratings.judges[1:] and not any(options.pair) else [])
    reading = Reading(Run(replace(run.cases, origin=origin)), columns=plan.columns, unchosen=unchosen)
    reading = in_order(with_positive(reading, options), options)
    doubts = (*plan.doubts, *classes.doubts, *unused_columns(plan, ratings, options))
    if cell := options.cell:
        shown = replace(reading.run, view=cell.view or reading.run.view)
        # The run has one item for each pattern of ratings.
        wanted = _wanted_items(shown, cell)[patterns][items.of_row]
        reading = replace(
            reading, cell_rows=listing.cell_rows(table.body, table.names, cell, np.flatnonzero(rows.kept)[wanted], None)
        )
    return replace(
        reading,
        notes=(*roles_taken(plan, ratings), *(doubt.text for doubt in doubts), *rows.source.notes, *reading.notes),
        offers=(*(choice for doubt in doubts for choice in doubt.choices), *other_readings(plan, options)),
        doubts=doubts,
        preview=table.preview(plan.columns, zip(rows.lines, rows.reasons(), strict=False)),
    )


def _check_labels(gathered: Collected, classes: list[str]) -> None:
    """Refuse a table without a person's rating, or with only one class."""
    if not (gathered.rater < gathered.people).any():
        raise InputError("No row has a person's rating. Choose other columns.", "rater")
    if len(classes) < 2:
        raise InputError(f"Every label is {quoted(classes[0])}, and agreement needs at least 2 classes.", "rater")


def _ratings(gathered: Collected, items: Items, rows: WholeRows) -> Ratings:
    """The ratings of every item. Refuses a rater who has two for one item."""
    is_anonymous = rows.plan.actual is not None and rows.plan.rater is None
    names, people, row, rater, label = _in_turns(gathered, items) if is_anonymous else gathered
    item = items.of_row[row]
    kept = np.ones(len(item), dtype=bool)
    if len(items.counts) < len(items.of_row):
        pairs = numbered([item, rater], len(item))
        # The first rating of each pair of an item and a rater. Written backwards, it is the one that stays.
        first = np.empty(int(pairs.max()) + 1, dtype=np.intp)
        first[pairs[::-1]] = np.arange(len(pairs))[::-1]
        kept = first[pairs] == np.arange(len(pairs))
        # A judge's own column repeats its label in each of an item's rows.
        twice = ~kept & ((rater < len(names) - len(rows.plan.of("model"))) | (label != label[first[pairs]]))
        if twice.any():
            second = int(twice.argmax())
            raise _rated_twice(names[rater[second]], int(row[first[pairs[second]]]), int(row[second]), rows, items.plan)
    unit_column = "" if items.plan.unit is None else rows.plan.table.names[items.plan.unit]
    return Ratings(
        shortened_apart(names), people, item[kept], rater[kept], label[kept], items.counts, items.unit, unit_column
    )


def _in_turns(gathered: Collected, items: Items) -> Collected:
    """The ratings with made-up raters, for a table that names none.

    An item's first rating is one rater's, its second another's, and so on.
    """
    rows = gathered.row[gathered.rater < gathered.people]
    turns = turns_within(items.of_row[rows], rows)
    people = int(turns.max()) + 1
    names = [*(f"rating {turn + 1}" for turn in range(people)), *gathered.raters[1:]]
    return gathered._replace(raters=names, people=people, rater=np.r_[turns, gathered.rater[len(rows) :] + people - 1])


def _rated_twice(name: str, first: int, second: int, rows: WholeRows, plan: Plan) -> InputError:
    """The error for two rows in which one rater rated one item, with any other ways to tell the items apart."""
    columns = plan.of("item")
    (cell, line), (_, later) = (rows.written(columns[0], row) for row in (first, second))
    taken = [plan.table.names[j] for j in columns]
    further = [plan.table.names[j] for j in list(plan.free)[:4] if len(set(plan.table.values(j))) > 1]
    choices = [Choice(f"Tell items by {quoted(other)} too", {"item": [*taken, other]}) for other in further]
    if plan.actual is None:
        choices.append(Choice("Each row is an item of its own", {"item": ""}))
    message = (
        f"{quoted(name)} rated the item {quoted(cell)} of {listed(taken)} twice, on lines {line:,} and {later:,}. "
        "Keep one of the two, since a rater's agreement with themselves is another question."
    )
    return Question(message, choices, field="rater") if choices else InputError(message, "rater")


def _run(ratings: Ratings, classes: list[str], plan: Plan, options: ReadOptions) -> Run:
    """The run of the pair that the user named, or else of the usual one."""
    if ratings.people < 2:
        raise InputError(
            f"There is only one rater, {quoted(ratings.raters[0])}, and agreement needs two or more.", "rater"
        )
    if raters.people_of_each(ratings)[ratings.count > 0].max(initial=0) < 2:
        way = "Give each item one row, with everyone's labels."
        if told_by := plan.columns.of("item"):
            way = f"Items were told by {listed(told_by)}. If another column tells them, name it with item."
        raise InputError(f"No item was rated by two people, so there is no agreement to measure. {way}", "item")
    if (
        len(ratings.item) > MAX_RATINGS
        or len(ratings.judges) > MAX_MODELS
        or ratings.count.sum(dtype=float) > MAX_COUNT
    ):
        raise InputError(
            f"The limits are {MAX_MODELS} judges and {MAX_RATINGS:,} ratings, where items with the same ratings count "
            "once. Take fewer at a time.",
            "rater",
        )
    run = Run(raters.cases_of(replace(ratings, pair=raters.usual_pair(ratings)), classes))
    if not (names := list(filter(None, options.pair))):
        return run
    matches = [labels_called(name, ratings.raters) for name in names]
    if len(names) > 2 or any(len(alike) != 1 for alike in matches):
        raise InputError(f"pair takes two raters, or one judge. The raters are {listed(ratings.raters, 20)}.", "pair")
    places = [ratings.raters.index(name) for (name,) in matches]
    if len(places) == 1:
        return raters.with_pair(run, MAJORITY, places[0])
    return raters.with_pair(run, *places)


def _wanted_items(run: Run, cell: WantedCell) -> Mask:
    """Which of the run's items are to be listed."""
    ratings = raters.as_shown(run)
    if cell.items:
        return raters.listed_items(ratings, cell.items)
    assert run.cases.ratings
    places = np.array([*map(run.place_of, range(len(run.cases.classes))), NO_ANSWER])
    first, second = (places[raters.labels_of(run.cases.ratings, rater)] for rater in ratings.pair)
    inside: Mask = (first >= 0) & ((second >= 0) | ((second == NO_ANSWER) & ratings.shows_a_judge))
    if not cell.actual:
        inside &= first != second
        return inside
    actual = find_class(cell.actual, run.labels, "actual_class")
    answer = find_class(cell.predicted, run.labels, "predicted_class") if cell.predicted else NO_ANSWER
    inside &= (first == actual) & (second == answer)
    return inside
