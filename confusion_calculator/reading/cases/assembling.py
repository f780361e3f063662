"""Builds the cases from the ledger: a row for each entry, or for each of its rows where scores or ids differ."""

from dataclasses import replace

import numpy as np

from confusion_calculator.core.cases import ABSENT, NO_ANSWER, Cases, Model
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_COUNT
from confusion_calculator.core.names import find_class, natural_order
from confusion_calculator.core.origin import FAILED_RECORD, NO_PREDICTION, Origin
from confusion_calculator.core.run import Run
from confusion_calculator.core.typed import parse_number
from confusion_calculator.core.view import View
from confusion_calculator.reading.cases import listing, long_form, selection
from confusion_calculator.reading.cases.bands import banded
from confusion_calculator.reading.cases.building import grouping_of
from confusion_calculator.reading.cases.counting import Counted
from confusion_calculator.reading.cases.crossing import with_crossing_settled
from confusion_calculator.reading.cases.drawing import drawn_cases
from confusion_calculator.reading.cases.kept import KeptRows
from confusion_calculator.reading.cases.ledger import NO_LABEL, Ledger
from confusion_calculator.reading.cases.likeness import Outcomes
from confusion_calculator.reading.cases.number_style import NumberStyle
from confusion_calculator.reading.cases.plan import Plan, find
from confusion_calculator.reading.cases.probabilities import run_with_probabilities
from confusion_calculator.reading.cases.probability_tables import with_handover, zeros_note
from confusion_calculator.reading.cases.scoring import ScoreReader
from confusion_calculator.reading.cases.sureness import sureness_column, sureness_in
from confusion_calculator.reading.names import shortened_apart
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.ordering import in_order, with_positive
from confusion_calculator.reading.outcomes import CellRows, Reading


def assemble(
    ledger: Ledger, counted: Counted, plan: Plan, options: ReadOptions, ids: list[int]
) -> tuple[Reading, Plan]:
    """Turn the ledger's kept entries into a reading, with its scores, probabilities, groups and design.

    `ids` are the columns that may name a unit. The plan is returned too, since only all the rows can show its unit.
    """
    kept = KeptRows(ledger, counted)
    if kept.total > MAX_COUNT:
        raise InputError(f"The counts add up to more than {MAX_COUNT:,}.")
    scores = [kept.numbers(j) for j in plan.of("score", "second_score")]
    reader = ScoreReader(ledger, plan, options, kept.entry_of_row, scores) if scores else None
    reading = reader.reading() if reader else _of_labels(ledger, plan)
    reading = in_order(with_positive(replace(reading, columns=plan.columns), options), options)
    cases, view = _grouped(reading.run.cases, kept, plan, options), reading.run.view

    model_of_row = None if plan.model_names is None else long_form.model_of_each_row(cases)[kept.entry_of_row]
    if reader:
        percent = NumberStyle(plan.table.values(plan.labels[1])).percent
        cases, view = reader.with_scores(_by_row(cases, kept), view, percent)
    elif plan.vectors:
        run, plan = run_with_probabilities(Run(_by_row(cases, kept), view), kept, plan, options)
        if plan.vectors:
            cases, view = run.cases, run.view
        if cases.scoring:
            reading = replace(reading, positive=cases.classes[cases.scoring.positive])
    ledger.notes += zeros_note(Run(cases, view), kept.place)
    if options.handover:
        view = with_handover(Run(cases, view), parse_number(options.handover, "handover")).view
    reading = replace(reading, cell_rows=_cell_rows(kept, plan, cases, view, options))
    outcomes = Outcomes(
        kept, lambda: Run(cases if plan.is_by_row else _by_row(cases, kept), view).before_handover, model_of_row
    )
    plan = with_crossing_settled(plan, options, filter(kept.may_repeat, ids), outcomes)
    plan, designed = drawn_cases(plan, options, ids, outcomes)
    if model_of_row is not None:
        designed = long_form.matched(designed, plan, ids, outcomes)
    run = Run(replace(designed or cases, origin=_origin(ledger, plan, options)), view)
    chosen = {
        "models": options.predicted and plan.model_names is None,
        "scores": options.threshold,
        "handover": options.handover,
    }
    return replace(reading, run=run, unchosen=frozenset(key for key, given in chosen.items() if not given)), plan


def _by_row(cases: Cases, kept: KeptRows) -> Cases:
    """Expand cases that have a row for each entry, so that they have one for each kept row of the table."""
    per_row = np.array([entry.cases // entry.rows for entry in kept.entries], np.int64)
    if (per_row == 1).all():
        # As a broadcast, millions of ones need no memory.
        per_row = np.broadcast_to(np.int64(1), len(per_row))
    return replace(cases, count=per_row).rows(kept.entry_of_row)


def _of_labels(ledger: Ledger, plan: Plan) -> Reading:
    """A reading of predicted labels, with a row of cases for each entry."""
    entries, classes = ledger.kept, sorted({label for row in ledger.pairs() for label in row} - {""}, key=natural_order)
    codes = {label: code for code, label in enumerate(classes)} | {"": NO_ANSWER}
    actual, *predicted = np.array([[codes[label] for label in entry.labels] for entry in entries], np.int16).T
    if plan.model_names is None:
        models = tuple(map(Model, shortened_apart([plan.table.names[j] for j in plan.labels[1:]]), predicted))
    else:
        models = long_form.models_of(ledger, entries, plan.model_names, predicted[0])
    ledger.leave_out(ledger.where(lambda row: not row[1]), NO_PREDICTION)
    cases = Cases(tuple(classes), actual, np.array([entry.cases for entry in entries], np.int64), models)
    ranked = () if plan.model is None else tuple(range(len(models)))
    return Reading(Run(cases, View(rival=None if plan.second is None else 1, ranked=ranked)))


def _grouped(cases: Cases, kept: KeptRows, plan: Plan, options: ReadOptions) -> Cases:
    """The cases with their groups, if a column was chosen to group by."""
    if plan.by is None:
        if options.bands:
            raise InputError("bands needs a column of groups. Name it with by.", "bands")
        return cases
    column = plan.table.names[plan.by]
    names = banded(kept.ledger.names_in(plan.by, kept.entries), kept, column, options)
    return replace(cases, grouping=grouping_of(column, names, np.arange(len(names)), kept.total))


def _cell_rows(kept: KeptRows, plan: Plan, cases: Cases, view: View, options: ReadOptions) -> CellRows | None:
    """The table's rows in the cell that the user asked for, if any.

    `cases` have a row for each kept row if they have scores or probabilities, and otherwise for each entry.
    """
    if (wanted := options.cell) is None:
        return None
    if wanted.items:
        raise InputError("That list needs several raters. Name their columns with rater.", "items")
    run = Run(cases, wanted.view or view)
    predicted = wanted.predicted and run.labels[find_class(wanted.predicted, run.labels, "predicted_class")]
    inside, scores = ~run.right & (run.predicted != ABSENT), run.model.scores
    if wanted.actual:
        actual = find_class(wanted.actual, run.labels, "actual_class")
        inside = run.in_cell(actual, run.labels.index(predicted) if predicted else NO_ANSWER)
    inside &= cases.count > 0
    rows = np.flatnonzero(inside if plan.is_by_row else inside[kept.entry_of_row])
    sureness: listing.Sureness | None = None
    if predicted and scores is not None:
        sureness = np.abs(scores[rows] - run.view.threshold)
    elif predicted and run.confidence is not None:
        sureness = np.nan_to_num(run.confidence[rows], nan=-1)
    elif predicted and (column := sureness_column(plan, wanted)) is not None:
        sureness = sureness_in(column, plan, predicted)
    return listing.cell_rows(kept.counted.table, plan.table.names, wanted, kept.places(rows), sureness)


def _origin(ledger: Ledger, plan: Plan, options: ReadOptions) -> Origin:
    """The record of where the cases came from, and of what was changed or left out."""
    pooled = [f"the values of {quoted(plan.table.names[find(plan.table, name)])} were pooled" for name in options.pool]
    return Origin(
        changes=tuple(dict.fromkeys([*ledger.changes, *pooled])),
        columns=plan.columns.taken,
        filters=selection.filters_of(plan.table, options),
        source=ledger.source(),
        source_cases=sum(entry.cases for entry in ledger.kept),
        unlabelled=sum(entry.cases for entry in ledger.entries if entry.left_out in (NO_LABEL, FAILED_RECORD)),
    )
