"""The cells of a table of ratings as a list: for each rating, its row, its rater and its label."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from confusion_calculator.core.cases import Codes, Mask
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.names import is_among, natural_order
from confusion_calculator.core.phrases import listed
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.raters.classes import RatedClasses
from confusion_calculator.reading.cases.raters.layouts import named_judges
from confusion_calculator.reading.cases.raters.names import names_a_judge
from confusion_calculator.reading.cases.whole_rows import WholeRows
from confusion_calculator.reading.names import is_missing
from confusion_calculator.reading.outcomes import Choice, Doubt
from confusion_calculator.reading.words import is_rate, is_total
from confusion_calculator.tables.column import Column

# So many of each rater's commonest labels are compared with the others', if the rater gave at least a few ratings.
_MOST_COMPARED, _FEWEST_RATINGS = 1000, 3
# The labels that only one column has may be at most so many times as many as all the rest.
_OUTNUMBERING = 3
# Closing remarks are looked for in the last few rows, but never among the first.
_MOST_CLOSING, _FEWEST_BEFORE_A_REMARK = 5, 10


class LabelColumn(NamedTuple):
    """A column of labels, at the rows that it holds ratings in."""

    column: Column
    rows: Mask
    # The rater's number: one for the whole column, or in long form one for each row.
    rater: int | Codes
    of_a_judge: bool

    def uses(self, kept: Mask) -> Counter[str]:
        """How often each cell comes among some rows."""
        return self.column.uses(self.rows & kept)


class Collected(NamedTuple):
    """The raters, of whom the first `people` are people, and their ratings. Rows are counted among the kept ones."""

    raters: list[str]
    people: int
    row: Codes
    rater: Codes
    label: Codes


def collected(rows: WholeRows, classes: RatedClasses) -> Collected:
    """List every rating in the rows. On the way it settles `classes`, and leaves out the rows that are no ratings."""
    plan, every_row = rows.plan, np.ones(len(rows.lines), dtype=bool)
    if plan.actual is None:
        raters = [plan.table.names[j] for j in plan.of("rater")]
        people = len(raters)
        parts = [LabelColumn(rows.columns[j], every_row, i, False) for i, j in enumerate(plan.of("rater"))]
        if not classes.as_given:
            _leave_out_remarks(rows, parts)
        _check_raters(raters, [part.uses(rows.kept) for part in parts], classes)
    else:
        raters, people, rater = _raters_of_rows(rows, classes)
        column = rows.columns[plan.actual]
        parts = [LabelColumn(column, rater < people, rater, False), LabelColumn(column, rater >= people, rater, True)]
    parts += [LabelColumn(rows.columns[j], every_row, len(raters) + i, True) for i, j in enumerate(plan.of("model"))]
    raters += [plan.table.names[j] for j in plan.of("model")]

    def uses(*, of_judges: bool) -> Counter[str]:
        return sum((part.uses(rows.kept) for part in parts if part.of_a_judge == of_judges), Counter[str]())

    classes.settle_people(uses(of_judges=False))
    classes.settle_judges(uses(of_judges=True))
    labels = [
        _labels(part, classes.of_judges if part.of_a_judge else classes.of_people, classes.classes) for part in parts
    ]
    # A row that only a judge's own column has a label in is no rating.
    rated = [codes >= 0 for codes in labels[: len(parts) - len(plan.of("model"))]]
    rows.leave_out(~np.logical_or.reduce(rated), "no rating")
    places = [np.flatnonzero(codes[rows.kept] >= 0) for codes in labels]
    rater = np.concatenate(
        [
            np.broadcast_to(part.rater, len(every_row))[rows.kept][rated_rows]
            for part, rated_rows in zip(parts, places, strict=True)
        ]
    )
    label = np.concatenate([codes[rows.kept][rated_rows] for codes, rated_rows in zip(labels, places, strict=True)])
    return Collected(raters, people, np.concatenate(places), rater.astype(np.int32), label)


def _check_raters(names: list[str], uses: list[Counter[str]], classes: RatedClasses) -> None:
    """Refuse a column that shares no label with the other raters, or has far more labels, as one of ids has."""
    commonest = (Counter(dict(cells.most_common(_MOST_COMPARED))) for cells in uses)
    meanings = classes.meanings_of(sum(commonest, Counter[str]()))
    labels = [{meanings.get(cell, "") for cell in cells} - {""} for cells in uses]
    raters_of = Counter(label for given in labels for label in given)
    for name, given, cells in zip(names, labels, uses, strict=True):
        alone = sorted(label for label in given if raters_of[label] == 1)
        other_labels = len(raters_of) - len(alone)
        is_apart = len(alone) == len(given) or len(alone) > _OUTNUMBERING * other_labels
        if alone and other_labels and is_apart and cells.total() - cells[""] >= _FEWEST_RATINGS:
            raise InputError(
                f"{quoted(name)} holds {listed(alone, 3)}, which no other rater gives. Leave it out if it is no rater, "
                "or say what its labels mean with recode.",
                "rater",
            )


def _labels(part: LabelColumn, meanings: Mapping[str, str], classes: list[str]) -> Codes:
    """Each row's class, or -1."""
    codes = {label: code for code, label in enumerate(classes)}
    known = np.array([codes.get(meanings.get(cell, ""), -1) for cell in part.column.values], dtype=np.int16)
    return np.where(part.rows, part.column.mapped(known), -1)


def _raters_of_rows(rows: WholeRows, classes: RatedClasses) -> tuple[list[str], int, Codes]:
    """The raters of a long table, how many of them are people, and each row's rater.

    Without a column of raters, all rows get one unnamed rater. They are told apart once the items are known.
    """
    plan, options = rows.plan, classes.options
    if plan.rater is None:
        return [""], 1, np.zeros(len(rows.lines), dtype=np.int32)
    column = rows.columns[plan.rater]
    spelt = classes.names_of(column.uses(rows.kept))
    rows.leave_out(column.mapped([not spelt.get(cell) for cell in column.values]), "no rater")
    names = sorted(set(spelt.values()) - {""}, key=natural_order)
    wanted = [name for name in named_judges(options) if plan.table.place(name) is None]
    if lacking := [name for name in wanted if not is_among(name, names)]:
        raise InputError(
            f"No column or rater is called {quoted(lacking[0])}. The raters are {listed(names, 20)}.", "predicted"
        )
    judges = [name for name in names if is_among(name, wanted)]
    if options.predicted is None and not named_judges(options):
        judges = list(filter(names_a_judge, names))
        if len(names) - len(judges) < 2:
            judges = []
        if judges:
            everyone = Choice("All are people", {"predicted": ""})
            classes.doubts.append(Doubt(f"By name, {listed(judges)} seemed to be no person.", (everyone,)))
    order = [*(name for name in names if name not in judges), *judges]
    places = {name: place for place, name in enumerate(order)}
    codes = np.array([places.get(spelt.get(cell, ""), 0) for cell in column.values], dtype=np.int32)
    return order, len(order) - len(judges), column.mapped(codes)


def _leave_out_remarks(rows: WholeRows, people: list[LabelColumn]) -> None:
    """Leaves out closing lines, such as a total, whose cells are no other row's labels and do not agree."""
    places = np.flatnonzero(rows.kept)
    closing = places[max(len(places) - _MOST_CLOSING, _FEWEST_BEFORE_A_REMARK) :]
    before = rows.kept.copy()
    before[closing] = False
    known = {cell for part in people for cell in part.uses(before)}
    remarks = np.zeros(len(before), dtype=bool)
    for place in closing[::-1].tolist():
        cells = [cell for part in people if not is_missing(cell := part.column.values[part.column.codes[place]])]
        if not known.isdisjoint(cells) or (len(set(cells)) < len(cells) and not _is_titled(rows, place)):
            break
        remarks[place] = bool(cells) and (_is_titled(rows, place) or len(cells) == 1)
    rows.leave_out(remarks, "a closing remark")


def _is_titled(rows: WholeRows, place: int) -> bool:
    """Whether a row starts with a word such as "Total" or "Mean"."""
    title = rows.plan.table.body.rows([place])[0].at(0)
    return is_total(title) or is_rate(title) or not lexicon.TALLIES.union(lexicon.SIZES).isdisjoint(words_of(title))
