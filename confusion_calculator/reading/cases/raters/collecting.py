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

# A rater's commonest labels are compared, once they gave a few ratings. Their own may not outnumber the rest so often.
_MOST_COMPARED, _FEWEST_RATINGS, _OUTNUMBERING = 1000, 3, 3
_MOST_CLOSING, _FEWEST_BEFORE_A_REMARK = 5, 10


class LabelColumn(NamedTuple):
    """A column of labels, at the rows that it holds ratings in."""

    column: Column
    rows: Mask
    # The place of its one rater, or that of each row's.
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


def collected(rows: WholeRows, found: RatedClasses) -> Collected:
    """Settles the classes, and leaves out the rows that are no ratings."""
    plan, every = rows.plan, np.ones(len(rows.lines), dtype=bool)
    if plan.actual is None:
        raters = [plan.table.names[j] for j in plan.of("rater")]
        people = len(raters)
        parts = [LabelColumn(rows.columns[j], every, i, False) for i, j in enumerate(plan.of("rater"))]
        if not found.as_given:
            _leave_out_remarks(rows, parts)
        _check_raters(raters, [part.uses(rows.kept) for part in parts], found)
    else:
        raters, people, rater = _raters_of_rows(rows, found)
        column = rows.columns[plan.actual]
        parts = [LabelColumn(column, rater < people, rater, False), LabelColumn(column, rater >= people, rater, True)]
    parts += [LabelColumn(rows.columns[j], every, len(raters) + i, True) for i, j in enumerate(plan.of("model"))]
    raters += [plan.table.names[j] for j in plan.of("model")]

    def uses(*, of_judges: bool) -> Counter[str]:
        return sum((part.uses(rows.kept) for part in parts if part.of_a_judge == of_judges), Counter[str]())

    found.settle_people(uses(of_judges=False))
    found.settle_judges(uses(of_judges=True))
    labels = [_labels(part, found.of_judges if part.of_a_judge else found.of_people, found.classes) for part in parts]
    rated = [own >= 0 for own in labels[: people if plan.actual is None else 2]]
    rows.leave_out(~np.logical_or.reduce(rated), "no rating")
    places = [np.flatnonzero(own[rows.kept] >= 0) for own in labels]
    rater = np.concatenate(
        [np.broadcast_to(part.rater, len(every))[rows.kept][at] for part, at in zip(parts, places, strict=True)]
    )
    label = np.concatenate([own[rows.kept][at] for own, at in zip(labels, places, strict=True)])
    return Collected(raters, people, np.concatenate(places), rater.astype(np.int32), label)


def _check_raters(names: list[str], uses: list[Counter[str]], found: RatedClasses) -> None:
    """Refuses a column that has none of the others' labels, or far more of its own, as one of ids has."""
    meanings = found.meanings_of(sum((Counter(dict(own.most_common(_MOST_COMPARED))) for own in uses), Counter[str]()))
    labels = [{meanings.get(cell, "") for cell in own} - {""} for own in uses]
    users = Counter(label for own in labels for label in own)
    for name, own, cells in zip(names, labels, uses, strict=True):
        alone = sorted(label for label in own if users[label] == 1)
        others = len(users) - len(alone)
        is_apart = len(alone) == len(own) or len(alone) > _OUTNUMBERING * others
        if alone and others and is_apart and cells.total() - cells[""] >= _FEWEST_RATINGS:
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


def _raters_of_rows(rows: WholeRows, found: RatedClasses) -> tuple[list[str], int, Codes]:
    """In long form: the raters, how many of them are people, and each row's. Without a column, all are one for now."""
    plan, options = rows.plan, found.options
    if plan.rater is None:
        return [""], 1, np.zeros(len(rows.lines), dtype=np.int32)
    column = rows.columns[plan.rater]
    spelt = found.names_of(column.uses(rows.kept))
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
        judges = judges if len(names) - len(judges) > 1 else []
        if judges:
            everyone = Choice("All are people", {"predicted": ""})
            found.doubts.append(Doubt(f"By name, {listed(judges)} seemed to be no person.", (everyone,)))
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
    (row,) = rows.plan.table.body.rows([place])
    return (
        is_total(row.at(0))
        or is_rate(row.at(0))
        or not lexicon.TALLIES.union(lexicon.SIZES).isdisjoint(words_of(row.at(0)))
    )
