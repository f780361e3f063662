"""The entries that stay in the ledger become cases: one row for each, or for each of their rows where those differ."""

from dataclasses import replace
from functools import partial

import numpy as np

from confusion_calculator.core.cases import ABSENT, NO_ANSWER, Cases, Codes, Model
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_COUNT
from confusion_calculator.core.origin import FAILED_RECORD, NO_PREDICTION, Origin
from confusion_calculator.core.run import Run
from confusion_calculator.core.view import View
from confusion_calculator.reading.cases import listing, long_form, repeats, selection, unit_columns, units
from confusion_calculator.reading.cases.building import Given, grouping_of, with_design
from confusion_calculator.reading.cases.counting import Counted
from confusion_calculator.reading.cases.crossing import with_crossing_settled
from confusion_calculator.reading.cases.kept import Kept
from confusion_calculator.reading.cases.lacking import fewer_rows
from confusion_calculator.reading.cases.ledger import NO_LABEL, Ledger
from confusion_calculator.reading.cases.likeness import Outcomes
from confusion_calculator.reading.cases.number_style import NumberStyle
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.scoring import ScoreReader
from confusion_calculator.reading.cases.sureness import sureness_column, sureness_in
from confusion_calculator.reading.messages import listed
from confusion_calculator.reading.names import class_called, natural_order, shortened_apart
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.ordering import in_order, with_positive
from confusion_calculator.reading.outcomes import CellRows, Question, Reading


def assemble(
    ledger: Ledger, counted: Counted, plan: Plan, options: ReadOptions, ids: list[int]
) -> tuple[Reading, Plan]:
    """The plan comes back with the unit, which only all the rows can show. `ids` are the columns that may name it."""
    kept = Kept(ledger, counted)
    if sum(entry.cases for entry in kept.entries) > MAX_COUNT:
        raise InputError(f"The counts add up to more than {MAX_COUNT:,}.")
    scores = [kept.numbers(j) for j in plan.of("score", "second_score")]
    reader = ScoreReader(ledger, plan, options, kept.entry_of_row, scores) if scores else None
    found = reader.reading() if reader else _of_labels(ledger, plan)
    found = in_order(with_positive(replace(found, columns=plan.columns), options), options)
    cases, view = _grouped(found.run.cases, kept, plan), found.run.view

    owners = None if plan.model_names is None else long_form.owners_of(cases)[kept.entry_of_row]
    if reader:
        cases, view = reader.with_scores(
            _by_row(cases, kept), view, NumberStyle(plan.table.values(plan.labels[1])).percent
        )
    found = replace(found, cell_rows=_cell_rows(kept, plan, cases, view, options))
    outcomes = Outcomes(kept, lambda: Run(cases if reader else _by_row(cases, kept), view), owners)
    plan = with_crossing_settled(plan, options, filter(kept.may_repeat, ids), outcomes)
    plan, designed = _with_design(plan, options, ids, outcomes)
    ids = [j for j in ids if kept.may_repeat(j) and unit_columns.may_tell_cases(plan, j)]
    if owners is not None and (shared := [j for j in ids if long_form.are_shared(kept.codes(j), owners)]):
        designed = _paired(designed or outcomes.run.cases, {plan.table.names[j]: kept.codes(j) for j in shared}, ledger)
    elif owners is not None and plan.count is None:
        _doubt_fewer_rows([model.name for model in cases.models], np.bincount(owners).tolist(), ledger)
    return replace(found, run=Run(replace(designed or cases, origin=_origin(ledger, plan, options)), view)), plan


def _by_row(cases: Cases, kept: Kept) -> Cases:
    """Cases with a row for each entry, given one for each of the table's rows instead."""
    each = np.array([entry.cases // entry.rows for entry in kept.entries], np.int64)
    # Millions of ones need no memory.
    each = np.broadcast_to(np.int64(1), len(each)) if (each == 1).all() else each
    return replace(cases, count=each).rows(kept.entry_of_row)


def _of_labels(ledger: Ledger, plan: Plan) -> Reading:
    entries, classes = ledger.kept, sorted({label for row in ledger.pairs() for label in row} - {""}, key=natural_order)
    codes = {label: code for code, label in enumerate(classes)} | {"": NO_ANSWER}
    actual, *predicted = np.array([[codes[label] for label in entry.labels] for entry in entries], np.int16).T
    if plan.model_names is None:
        models = tuple(map(Model, shortened_apart([plan.table.names[j] for j in plan.labels[1:]]), predicted))
    else:
        models = long_form.models_of(ledger, plan.model_names, predicted[0])
    ledger.leave_out(ledger.where(lambda row: not row[1]), NO_PREDICTION)
    cases = Cases(tuple(classes), actual, np.array([entry.cases for entry in entries], np.int64), models)
    ranked = () if plan.model is None else tuple(range(len(models)))
    return Reading(Run(cases, View(rival=None if plan.second is None else 1, ranked=ranked)))


def _grouped(cases: Cases, kept: Kept, plan: Plan) -> Cases:
    if plan.by is None:
        return cases
    names = kept.ledger.names_in(plan.by, kept.entries)
    total = sum(entry.cases for entry in kept.entries)
    return replace(cases, grouping=grouping_of(plan.table.names[plan.by], names, np.arange(len(names)), total))


def _cell_rows(kept: Kept, plan: Plan, cases: Cases, view: View, options: ReadOptions) -> CellRows | None:
    """The cases have a row for each of the kept rows if they have scores, and else for each entry."""
    if (wanted := options.cell) is None:
        return None
    run = Run(cases, wanted.view or view)
    actual = run.labels.index(class_called(wanted.actual, run.labels, "actual_class"))
    predicted = run.labels.index(class_called(wanted.predicted, run.labels, "predicted_class"))
    inside, scores = run.in_cell(actual, predicted) & (cases.count > 0), run.model.scores
    rows = np.flatnonzero(inside if plan.scored else inside[kept.entry_of_row])
    sureness: listing.Sureness | None = None
    if scores is not None:
        sureness = np.abs(scores[rows] - run.view.threshold)
    elif (column := sureness_column(plan, options)) is not None:
        sureness = sureness_in(column, plan, run.labels[predicted])
    return listing.cell_rows(kept.counted.table, plan.table.names, wanted, kept.places(rows), sureness)


def _with_design(plan: Plan, options: ReadOptions, ids: list[int], outcomes: Outcomes) -> tuple[Plan, Cases | None]:
    """The plan with its unit, and the cases with their design. They are None where no column gives one."""
    kept, unit = outcomes.kept, None
    if options.unit is None:
        tried = [j for j in ids if kept.may_repeat(j) or unit_columns.starts_in(plan.table, j)]
        plan, unit = units.with_unit(plan, tried, outcomes)
    elif plan.unit is not None:
        unit = units.Units(plan, plan.unit, outcomes)
    columns = {"unit": Given(unit.source, unit.codes, partial(kept.written, unit.column))} if unit else {}
    for role, values in (("weight", kept.numbers), ("stratum", kept.codes)):
        for j in plan.of(role):
            columns[role] = Given(plan.table.names[j], values(j), partial(kept.written, j))
    repeated = options.unit != "" and plan.count is None and repeats.repeats_in(plan, unit, outcomes)
    if not (columns or repeated or plan.scored):
        return plan, None
    cases = outcomes.run.cases
    if plan.count is not None and cases.count.any() and not cases.count.all():
        # A row that stands for no case is no unit, and its score no step.
        rows = np.flatnonzero(cases.count)
        cases, columns = cases.rows(rows), {role: column.rows(rows) for role, column in columns.items()}
    if columns and not cases.count.any():
        raise InputError(
            "Every count is 0, so there are no cases to have been drawn. Check the column of counts.", "count"
        )
    if unit and (blank := np.count_nonzero(columns["unit"].values < 0)):
        kept.ledger.notes.append(
            f"Each row with no id in {quoted(unit.name)} was taken as a unit of its own: {blank:,} in all."
        )
    try:
        cases = with_design(cases, columns)
    except InputError as fault:
        if options.unit is None and unit and fault.field == "stratum":
            raise Question(fault.message, [units.INDEPENDENT], plan.columns, field=fault.field) from None
        raise
    return plan, repeats.with_repeats(cases, *repeated) if repeated else cases


def _paired(cases: Cases, ids: dict[str, Codes], ledger: Ledger) -> Cases:
    paired = long_form.paired(cases, ids.values()) if all(len(codes) == len(cases) for codes in ids.values()) else None
    if paired is None:
        ledger.notes.append(
            f"The models' rows were not paired, since {listed([*ids])} can be the same for several cases."
        )
        return cases
    lacking = np.logical_or.reduce([model.predicted == ABSENT for model in paired.models]).sum()
    some = f" Not every model has a row for {lacking:,} of the {len(paired):,} cases." if lacking else ""
    if lacking and long_form.have_one_set(paired):
        paired, some = long_form.completed(paired), f"{some} A model left unanswered those that it lacks."
    ledger.notes.append(f"The models' rows were matched by {listed([*ids])}.{some}")
    # Their cases are among those that a model lacks.
    ledger.leave_out((entry for entry in ledger.entries if entry.left_out == FAILED_RECORD), NO_LABEL)
    return paired


def _doubt_fewer_rows(names: list[str], rows: list[int], ledger: Ledger) -> None:
    if (fewest := min(rows)) < (most := max(rows)):
        ledger.doubt(fewer_rows(quoted(names[rows.index(fewest)]), fewest, names[rows.index(most)], most))


def _origin(ledger: Ledger, plan: Plan, options: ReadOptions) -> Origin:
    wanted = selection.conditions(plan.table, options).items()
    return Origin(
        columns=plan.columns.taken,
        filters=tuple((plan.table.names[j], value) for j, values in wanted for value in values),
        source=ledger.source(),
        source_cases=sum(entry.cases for entry in ledger.kept),
        unlabelled=sum(entry.cases for entry in ledger.entries if entry.left_out in (NO_LABEL, FAILED_RECORD)),
    )
