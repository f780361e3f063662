"""The entries that stay in the ledger become cases: one row for each, or for each of their rows where those differ."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from confusion_calculator.core.cases import ABSENT, NO_ANSWER, Cases, Codes, Model, Rows
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_COUNT
from confusion_calculator.core.origin import Origin
from confusion_calculator.core.run import Run
from confusion_calculator.core.view import View
from confusion_calculator.reading.cases import design, listing, long_form, selection
from confusion_calculator.reading.cases.building import Given, grouping_of, with_design
from confusion_calculator.reading.cases.counting import Counted
from confusion_calculator.reading.cases.crossing import with_crossing_settled
from confusion_calculator.reading.cases.ledger import NO_LABEL, Ledger
from confusion_calculator.reading.cases.number_style import NumberStyle
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.scoring import ScoreReader
from confusion_calculator.reading.cases.sureness import sureness_column, sureness_in
from confusion_calculator.reading.messages import listed
from confusion_calculator.reading.names import class_called, natural_order, shortened_apart
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.ordering import in_order, with_positive
from confusion_calculator.reading.outcomes import CellRows, Question, Reading


class Kept:
    """The entries that are cases, and their rows among all the table's."""

    def __init__(self, ledger: Ledger, counted: Counted) -> None:
        self.ledger, self.counted, self.entries = ledger, counted, ledger.kept
        self._counts = np.array([not entry.left_out for entry in ledger.entries])

    @cached_property
    def _rows(self) -> Rows | slice:
        return slice(None) if self._counts.all() else self._counts[self.counted.tally.entries]

    @cached_property
    def entry_of_row(self) -> Codes:
        own = self.counted.tally.entries[self._rows]
        return own if self._counts.all() else (np.cumsum(self._counts, dtype=np.int32) - 1)[own]

    def places(self, rows: Rows) -> Rows:
        """Where some of the rows are among all the table's."""
        return rows if isinstance(self._rows, slice) else np.flatnonzero(self._rows)[rows]

    def numbers(self, column: int) -> Rows:
        return self.counted.numbers[column][self._rows]

    def codes(self, column: int) -> Codes:
        """Equal for rows with equal values. A blank is -1, unless the column was not counted and is read only now."""
        if column in self.counted.identities:
            return self.counted.identities[column][self._rows]
        if column not in self.counted.columns:
            return self.counted.table.column(column).codes[self._rows]
        codes = {"": -1}
        names = self.ledger.names_in(column, self.entries)
        return np.array([codes.setdefault(name, len(codes) - 1) for name in names], np.int32)[self.entry_of_row]

    def labels(self) -> Iterator[Codes]:
        """Codes for the actual label as the table has it, and then for the first prediction."""
        for part in range(2):
            yield np.unique([entry.labels[part] for entry in self.entries], return_inverse=True)[1][self.entry_of_row]

    def written(self, column: int, row: int) -> tuple[str, str]:
        (found,) = self.counted.table.rows(self.places(np.array([row])))
        return found.at(column), f"on line {found.line:,}"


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

    codes = {j: kept.codes(j) for j in ids}
    owners = long_form.owners_of(cases)[kept.entry_of_row] if plan.model_names is not None and ids else None
    if options.unit is None and codes:
        plan = design.with_unit(plan, codes, kept.labels, owners)
    shared = [j for j in ids if owners is not None and long_form.are_shared(codes[j], owners)]
    if not reader:
        found = replace(found, cell_rows=_cell_rows(kept, plan, cases, view, options))
    if reader or shared or plan.of("unit", "weight", "stratum"):
        each = np.array([entry.cases // entry.rows for entry in kept.entries], np.int64)
        # Millions of ones need no memory.
        each = np.broadcast_to(np.int64(1), len(each)) if (each == 1).all() else each
        cases = replace(cases, count=each).rows(kept.entry_of_row)
    if reader:
        cases, view = reader.with_scores(cases, view, NumberStyle(plan.table.values(plan.labels[1])).percent)
        found = replace(found, cell_rows=_cell_rows(kept, plan, cases, view, options))
    if options.unit is None and plan.unit is not None and plan.model is None:
        plan = with_crossing_settled(plan, options, Run(cases, view), ids, kept.codes)
    cases = _with_design(cases, kept, plan, guessed=options.unit is None)
    if shared:
        cases = _paired(cases, {plan.table.names[j]: codes[j] for j in shared}, ledger)
    return replace(found, run=Run(replace(cases, origin=_origin(ledger, plan, options)), view)), plan


def _of_labels(ledger: Ledger, plan: Plan) -> Reading:
    entries, classes = ledger.kept, sorted({label for row in ledger.pairs() for label in row} - {""}, key=natural_order)
    codes = {label: code for code, label in enumerate(classes)} | {"": NO_ANSWER}
    actual, *predicted = np.array([[codes[label] for label in entry.labels] for entry in entries], np.int16).T
    if plan.model_names is None:
        models = tuple(map(Model, shortened_apart([plan.table.names[j] for j in plan.labels[1:]]), predicted))
    else:
        models = long_form.models_of(ledger, plan.model_names, predicted[0])
    ledger.leave_out(ledger.where(lambda row: not row[1]), "no prediction")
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


def _with_design(cases: Cases, kept: Kept, plan: Plan, *, guessed: bool) -> Cases:
    columns = {
        role: Given(
            plan.table.names[j], kept.numbers(j) if role == "weight" else kept.codes(j), partial(kept.written, j)
        )
        for role in ("unit", "weight", "stratum")
        for j in plan.of(role)
    }
    if plan.count is not None and (columns or plan.scored) and cases.count.any() and not cases.count.all():
        # A row that stands for no case is no unit, and its score no step.
        rows = np.flatnonzero(cases.count)
        cases, columns = cases.rows(rows), {role: column.rows(rows) for role, column in columns.items()}
    if columns and not cases.count.any():
        raise InputError(
            "Every count is 0, so there are no cases to have been drawn. Check the column of counts.", "count"
        )
    if "unit" in columns and (blank := np.count_nonzero(columns["unit"].values < 0)):
        title = quoted(columns["unit"].name)
        kept.ledger.notes.append(f"Each row with nothing in {title} was taken as a unit of its own: {blank:,} in all.")
    try:
        return with_design(cases, columns)
    except InputError as fault:
        if guessed and "unit" in columns and fault.field == "stratum":
            raise Question(fault.message, [design.INDEPENDENT], plan.columns, field=fault.field) from None
        raise


def _paired(cases: Cases, ids: dict[str, Codes], ledger: Ledger) -> Cases:
    paired = long_form.paired(cases, ids.values()) if all(len(codes) == len(cases) for codes in ids.values()) else None
    if paired is None:
        ledger.notes.append(
            f"The models' rows were not paired, since {listed([*ids])} can be the same for several cases."
        )
        return cases
    lacking = np.logical_or.reduce([model.predicted == ABSENT for model in paired.models]).sum()
    some = f" Not every model has a row for {lacking:,} of the {len(paired):,} cases." if lacking else ""
    ledger.notes.append(f"The models' rows were matched by {listed([*ids])}.{some}")
    return paired


def _origin(ledger: Ledger, plan: Plan, options: ReadOptions) -> Origin:
    wanted = selection.conditions(plan.table, options).items()
    return Origin(
        columns=plan.columns.taken,
        filters=tuple((plan.table.names[j], value) for j, values in wanted for value in values),
        source=ledger.source(),
        source_cases=sum(entry.cases for entry in ledger.kept),
        unlabelled=sum(entry.cases for entry in ledger.entries if entry.left_out == NO_LABEL),
    )
