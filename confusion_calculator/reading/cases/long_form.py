"""Several models in one table, with a row for each model and case."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from confusion_calculator.core.cases import ABSENT, NO_ANSWER, Cases, Codes, Model, examples_of
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.kinds import distinct, numbered, turns_within
from confusion_calculator.core.limits import MAX_MODELS
from confusion_calculator.core.origin import FAILED_RECORD, OTHER_MODELS
from confusion_calculator.core.phrases import listed
from confusion_calculator.reading.cases.building import BLANK
from confusion_calculator.reading.cases.lacking import fewer_rows
from confusion_calculator.reading.cases.ledger import NO_LABEL, Entry, Ledger
from confusion_calculator.reading.cases.likeness import Outcomes
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.unit_columns import case_columns
from confusion_calculator.reading.names import shortened_apart


def models_of(ledger: Ledger, entries: list[Entry], column: int, predicted: Codes) -> tuple[Model, ...]:
    """A model for each name in a column, ABSENT in the other models' entries.

    Only the first model's entries stay kept in the ledger, so that each case is accounted for once.
    """
    names = [name or BLANK for name in ledger.names_in(column, entries)]
    lines = (entry.first_line for entry in entries)
    order = list(dict.fromkeys(name for _, name in sorted(zip(lines, names, strict=True))))
    if not 2 <= len(order) <= MAX_MODELS:
        raise InputError(f"A ranking takes 2 to {MAX_MODELS} models, and that column names {len(order):,}.", "model")
    model_of_row, titles = np.array(list(map(order.index, names))), shortened_apart(order)
    ledger.leave_out((entries[i] for i in np.flatnonzero(model_of_row)), f"{OTHER_MODELS} {titles[0]}")
    return tuple(Model(title, np.where(model_of_row == k, predicted, ABSENT)) for k, title in enumerate(titles))


def model_of_each_row(cases: Cases) -> Codes:
    """The place of the model that each row belongs to."""
    model_of_row = np.zeros(len(cases), dtype=np.int8)
    for place, model in enumerate(cases.models):
        model_of_row[model.predicted != ABSENT] = place
    return model_of_row


def matched(cases: Cases | None, plan: Plan, columns: list[int], outcomes: Outcomes) -> Cases | None:
    """The cases with the models' rows for each case merged into one, if some of these columns identify the cases.

    `cases` have a row for each kept row, or are None if nothing has needed that yet. Without shared ids they are
    returned as they are.
    """
    kept, model_of_row = outcomes.kept, outcomes.model_of_row
    assert model_of_row is not None
    named = case_columns(plan)
    ids = {plan.table.names[j]: kept.codes(j) for j in columns if j in named and kept.may_repeat(j)}
    if shared := {name: codes for name, codes in ids.items() if _are_shared(codes, model_of_row)}:
        return _paired(cases or outcomes.run.cases, shared, kept.ledger)
    rows = np.bincount(model_of_row).tolist()
    if plan.count is None and min(rows) < max(rows):
        fewest, fullest = (outcomes.run.cases.models[rows.index(size)].name for size in (min(rows), max(rows)))
        kept.ledger.doubt(fewer_rows(quoted(fewest), min(rows), fullest, max(rows)))
    return cases


def _paired(cases: Cases, ids: dict[str, Codes], ledger: Ledger) -> Cases:
    """Merge the models' rows by these ids if that can be done, and note what was done."""
    paired = _one_row_each(cases, ids.values()) if all(len(codes) == len(cases) for codes in ids.values()) else None
    if paired is None:
        ledger.notes.append(
            f"The models' rows were not paired, since {listed([*ids])} can be the same for several cases."
        )
        return cases
    lacking = np.logical_or.reduce([model.predicted == ABSENT for model in paired.models]).sum()
    some = f" Not every model has a row for {lacking:,} of the {len(paired):,} cases." if lacking else ""
    if lacking and _have_one_set(paired):
        paired = replace(paired, models=tuple(map(_with_blanks, paired.models)))
        some += " A model left unanswered those that it lacks."
    ledger.notes.append(f"The models' rows were matched by {listed([*ids])}.{some}")
    # A failed record's case is already among those that a model lacks, so the record is not a failure again.
    ledger.leave_out((entry for entry in ledger.entries if entry.left_out == FAILED_RECORD), NO_LABEL)
    return paired


def _are_shared(ids: Codes, model_of_row: Codes) -> bool:
    """Whether the same ids come up for several models, as a row's own number does not."""
    known = ids >= 0
    return distinct(ids[known], model_of_row[known]) > distinct(ids[known])


def _one_row_each(cases: Cases, ids: Iterable[Codes]) -> Cases | None:
    """Merge the rows that agree in their ids and all else but the model, or give None if ids do not tell the cases."""
    size, model_of_row, design = len(cases), model_of_each_row(cases), cases.design
    columns = [np.where(codes < 0, -1 - np.arange(size), codes) for codes in ids]
    columns += [cases.actual, cases.count, *([cases.grouping.codes] if cases.grouping else [])]
    if design:
        parts = (design.unit, design.stratum, design.weight)
        columns += [np.unique(values, return_inverse=True)[1] for values in parts if values is not None]
    case = numbered(columns, size)
    predicted = np.maximum.reduce([model.predicted for model in cases.models])
    turns = numbered([case, model_of_row], size)
    if turns.max() + 1 < size or cases.count.max() > 1:
        # Only a unit's sums are compared, so which of its rows go together changes nothing.
        if design is None or design.unit is None:
            return None
        case = numbered([case, turns_within(turns, predicted)], size)
    rows = np.full((len(cases.models), case.max() + 1), -1)
    rows[model_of_row, case] = np.arange(size)
    models = tuple(
        replace(
            model.rows(model_rows), predicted=np.where(model_rows < 0, ABSENT, predicted[model_rows]).astype(np.int16)
        )
        for model, model_rows in zip(cases.models, rows, strict=True)
    )
    one_each = cases.rows(examples_of(case))
    # These are the whole sample, and no part of the rows that they were made from.
    return replace(one_each, models=models, design=one_each.design and replace(one_each.design, drawn=()))


def _have_one_set(paired: Cases) -> bool:
    """Whether the models had one test set: most of each model's cases are also the fullest model's."""
    given = [model.predicted != ABSENT for model in paired.models]
    fullest = max(given, key=np.count_nonzero)
    return all(2 * np.count_nonzero(has_case & fullest) > np.count_nonzero(has_case) for has_case in given)


def _with_blanks(model: Model) -> Model:
    """The model with no answer for the cases that it has no row for."""
    scores = None if model.scores is None else np.where(model.predicted < 0, np.nan, model.scores)
    return replace(model, predicted=np.maximum(model.predicted, NO_ANSWER), scores=scores)
