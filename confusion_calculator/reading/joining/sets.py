"""Sets of labels in two files. A case may have several rows in each, so the cases are matched and not the rows."""

from dataclasses import replace
from itertools import product

import numpy as np

from confusion_calculator.core.cases import Codes, Mask
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.kinds import distinct, numbered
from confusion_calculator.core.origin import Origin
from confusion_calculator.core.phrases import counted, listed
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases import design
from confusion_calculator.reading.cases.building import with_blanks_apart
from confusion_calculator.reading.cases.plan import MOST_CHOICES, Plan
from confusion_calculator.reading.cases.sets.cell_rows import TableRows
from confusion_calculator.reading.cases.sets.fetching import SetRows
from confusion_calculator.reading.cases.sets.layouts import (
    Layout,
    SideColumns,
    chosen_plan,
    id_columns,
    side_called,
    tag_columns,
    with_label_column,
    with_labels_paired,
)
from confusion_calculator.reading.cases.sets.offers import NO_SETS, series_question
from confusion_calculator.reading.cases.sets.reading import Matched, check_options, reading_of
from confusion_calculator.reading.cases.sets.series import (
    FLAG_COLUMNS_TRIED,
    Series,
    best_pairs,
    holds_flags,
    series_in,
)
from confusion_calculator.reading.joining.keys import key_of
from confusion_calculator.reading.joining.matching import JoinKey, ids_of, key_text
from confusion_calculator.reading.joining.sides import Side
from confusion_calculator.reading.messages import faults_named
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import EACH_LABEL, Choice, Columns, Question, Reading
from confusion_calculator.reading.words import LIKELY, axis_suggested

_AXES = ("predicted", "actual")
# What a note says of a case that one side's file has no row for.
_FATES = {"predicted": "That stood for no answer", "actual": "A case without actual labels is left out"}


def ask_about_sets(predictions: Side, truth: Side, options: ReadOptions) -> None:
    """Asks where both files have a column of flags for each label, or both have a row for each of an id's labels."""
    if options.sets is not None or options.wants_scores or options.given(["actual", "predicted", "probability"]):
        return
    plans = [Plan(side.table) for side in (predictions, truth)]
    for actual, predicted in _series_pairs(plans)[:1]:
        if all(holds_flags(predictions.table, j) for j in predicted.shared_columns(actual)[:FLAG_COLUMNS_TRIED]):
            raise series_question(actual, predicted)
    ids = _shared_id(predictions, truth)
    if ids and not options.on[1:] and all(_has_tags_by(plan, ids[0]) for plan in plans):
        message = f"Both files have several labels for one {quoted(ids[0])}, so a case can have a set of them."
        raise Question(message, [EACH_LABEL, NO_SETS])


def _shared_id(predictions: Side, truth: Side) -> tuple[str, ...]:
    """The name of the one column of ids that both files have. Empty if there are none or several."""
    names = [truth.names[k] for k in id_columns(Plan(truth.table))]
    shared = tuple(name for name in names if predictions.place(name) is not None)
    return () if shared[1:] else shared


def _has_tags_by(plan: Plan, name: str) -> bool:
    """Whether the first rows give an id several tags, and have nothing else but a flag."""
    table, ids = plan.table, plan.table.place(name) or 0
    rest = [j for j in plan.free if j != ids and not holds_flags(table, j)]
    return len(rest) == 1 and table.repeats([ids]) > 1 and table.repeats([ids, *rest]) == 1


def _series_pairs(plans: list[Plan]) -> list[tuple[Series, Series]]:
    """The likeliest pairs of the truth's series of flags and the predictions'. `plans` has the predictions' first."""
    predicted, actual = (series_in(plan.table, plan.free) for plan in plans)
    return best_pairs(plans[1].table, product(actual, predicted))


def read_joined_sets(predictions: Side, truth: Side, options: ReadOptions) -> Reading:
    """The reading of a file of predicted sets and one of actual sets."""
    check_options(options)
    if options.count:
        raise InputError("Two files of sets have a row for each case, and take no count. Leave it out.", "count")
    files = predictions, truth
    on = options.on or options.columns_for("case") or _shared_id(predictions, truth)
    key = key_of(predictions, truth, replace(options, on=on))
    options_by_file = [_for_file(side, other, options) for side, other in zip(files, files[::-1], strict=True)]
    set_rows = []
    for side, layout, file_options in zip(files, _layouts(files, key, options_by_file), options_by_file, strict=True):
        with faults_named(side.name):
            set_rows.append(SetRows.of(with_label_column(layout, file_options), file_options))
    matched, notes = _matched(files, set_rows, key, options_by_file)
    roles = {role: names for rows in set_rows for role, names in rows.layout.columns.roles.items() if role != "case"}
    columns = Columns(
        tuple(dict.fromkeys(name for rows in set_rows for name in rows.layout.columns.names)), roles, has_sets=True
    )
    filters = tuple(text.partition("=")[::2] for text in options.where)
    reading = reading_of(matched, Origin(columns=columns.taken, filters=filters), columns, options)
    by = key_text(truth, key)
    joined = f"The predictions in {predictions.title} were matched with the labels in {truth.title} by {by}."
    return replace(reading, notes=(joined, *notes, *reading.notes))


def _for_file(side: Side, other: Side, options: ReadOptions) -> ReadOptions:
    """The options without the columns that only the other file has."""

    def applies(name: str) -> bool:
        return side.place(name) is not None or other.place(name) is None

    where = tuple(text for text in options.where if applies(text.partition("=")[0]))
    unit = options.unit if applies(options.unit or "") else ""
    return replace(options, where=where, pool=tuple(filter(applies, options.pool)), unit=unit, case=None)


def _layouts(files: tuple[Side, Side], key: JoinKey, options_by_file: list[ReadOptions]) -> list[Layout]:
    """The layout of the predictions, and that of the truth."""
    options, plans = options_by_file[0], []
    for place, side in enumerate(files):
        plan = chosen_plan(side.table, options_by_file[place]).giving(case=tuple(pair[place] for pair in key))
        plans.append(design.with_weights_settled(plan, options))
    actual_series, predicted_series = next(iter(_series_pairs(plans)), (None, None))
    predicted, actual = (
        side_called(plan, name) if (name := getattr(options, axis)) else series or _column_of_labels(side, plan, axis)
        for axis, side, plan, series in zip(_AXES, files, plans, (predicted_series, actual_series), strict=True)
    )
    if isinstance(actual, Series) and isinstance(predicted, Series):
        actual, predicted = with_labels_paired(actual, predicted, (files[1].table, files[0].table), options)
    return [Layout.of(plans[0], predicted=predicted), Layout.of(plans[1], actual=actual)]


def _column_of_labels(side: Side, plan: Plan, axis: str) -> SideColumns:
    """A file's one column of labels, or of flags beside a column that names them."""
    free = [j for j in plan.free if j not in id_columns(plan) and not lexicon.ROW_NUMBER.fullmatch(side.names[j])]
    flags, tags = [j for j in free if holds_flags(side.table, j)], tag_columns(plan)
    named = [j for j in free if axis_suggested(side.names[j], LIKELY) == axis]
    is_long = (tags or plan.label is not None) and flags and side.table.repeats(plan.of("case")) > 1
    by_layout = flags if is_long else tags
    likely = named or by_layout or free
    if len(likely) != 1:
        choices = [Choice(quoted(side.names[j]), {axis: side.names[j]}) for j in likely[:MOST_CHOICES]]
        raise Question(
            f"Which column of {side.title} holds the {axis} labels? It has {listed(side.names, 40)}.", choices
        )
    return likely[0]


def _cases_of_rows(files: tuple[Side, Side], set_rows: list[SetRows], key: JoinKey) -> tuple[list[Codes], Mask]:
    """A code for the case of each file's kept rows, and for each code whether its case counts.

    A case does not count if one file has rows for it, and a filter leaves out all of them.
    """
    ids = ids_of(*files, key)
    codes = numbered([with_blanks_apart(np.concatenate(ids))], sum(map(len, ids)))
    all_rows = np.split(codes, [len(ids[0])])
    kept = [of_file[rows.rows.kept] for of_file, rows in zip(all_rows, set_rows, strict=True)]
    has_any, has_kept = (
        [np.bincount(of_file, minlength=codes.max() + 1) > 0 for of_file in by_file] for by_file in (all_rows, kept)
    )
    if not (has_kept[0] & has_kept[1]).any():
        raise InputError(f"No row of {files[0].title} matches one of {files[1].title}. Write the ids alike.", "on")
    return kept, (has_any[0] == has_kept[0]) & (has_any[1] == has_kept[1])


def _matched(
    files: tuple[Side, Side], set_rows: list[SetRows], key: JoinKey, options_by_file: list[ReadOptions]
) -> tuple[Matched, list[str]]:
    """Both sides for the same cases, and notes on the cases that one file lacks."""
    kept, is_counted = _cases_of_rows(files, set_rows, key)
    places, cases = np.where(is_counted, np.cumsum(is_counted) - 1, -1), int(is_counted.sum())
    sides, tables, notes, unit = [], [], [], None
    for axis, side, rows, codes, options in zip(_AXES, files, set_rows, kept, options_by_file, strict=True):
        is_long, case = rows.has_a_label_a_row and distinct(codes) < len(codes), places[codes]
        with faults_named(side.name):
            if key and (rows.plan.label is not None or not is_long):
                rows.refuse_repeats(codes, rows.plan.of("case")[0])
            if (units := rows.units(numbered([codes], len(codes)), options)) is not None:
                unit = np.full(len(is_counted), -1)
                unit[np.unique(codes)] = units
        # In long form, a case without a label has no row.
        absent = np.bincount(case[case >= 0], minlength=cases) == 0
        if absent.any():
            fate = "That stood for no label" if is_long else _FATES[axis]
            notes.append(f"{counted(int(absent.sum()), 'case')} had no row in {side.title}. {fate}.")
        labelling = rows.sides[axis].gathered(case, cases)
        sides.append(replace(labelling, is_given=labelling.is_given | (absent & is_long)))
        tables.append(TableRows(rows, np.flatnonzero(rows.rows.kept), case))
    return Matched(sides[1], sides[0], None if unit is None else with_blanks_apart(unit[is_counted]), tables), notes
