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
from confusion_calculator.reading.cases.unit_columns import may_tell_cases
from confusion_calculator.reading.names import shortened_apart


def models_of(ledger: Ledger, entries: list[Entry], column: int, predicted: Codes) -> tuple[Model, ...]:
    """Each of the entries is one model's, and only the first model's stay in the ledger."""
    names = [name or BLANK for name in ledger.names_in(column, entries)]
    lines = (entry.first_line for entry in entries)
    order = list(dict.fromkeys(name for _, name in sorted(zip(lines, names, strict=True))))
    if not 2 <= len(order) <= MAX_MODELS:
        raise InputError(f"A ranking takes 2 to {MAX_MODELS} models, and that column names {len(order):,}.", "model")
    owners, titles = np.array(list(map(order.index, names))), shortened_apart(order)
    ledger.leave_out((entries[i] for i in np.flatnonzero(owners)), f"{OTHER_MODELS} {titles[0]}")
    return tuple(Model(title, np.where(owners == k, predicted, ABSENT)) for k, title in enumerate(titles))


def owners_of(cases: Cases) -> Codes:
    """For each row, the place of the model that it belongs to."""
    owners = np.zeros(len(cases), dtype=np.int8)
    for place, model in enumerate(cases.models):
        owners[model.predicted != ABSENT] = place
    return owners


def matched(cases: Cases | None, plan: Plan, columns: list[int], outcomes: Outcomes) -> Cases | None:
    """The cases with one row for all the models' rows of each, if some of these columns tell which those are.

    `cases` have a row for each of the table's. They are None if nothing has needed that yet.
    """
    kept, owners = outcomes.kept, outcomes.owners
    assert owners is not None
    ids = {plan.table.names[j]: kept.codes(j) for j in columns if kept.may_repeat(j) and may_tell_cases(plan, j)}
    if shared := {name: codes for name, codes in ids.items() if _are_shared(codes, owners)}:
        return _paired(cases or outcomes.run.cases, shared, kept.ledger)
    rows = np.bincount(owners).tolist()
    if plan.count is None and min(rows) < max(rows):
        fewest, fullest = (outcomes.run.cases.models[rows.index(size)].name for size in (min(rows), max(rows)))
        kept.ledger.doubt(fewer_rows(quoted(fewest), min(rows), fullest, max(rows)))
    return cases


def _paired(cases: Cases, ids: dict[str, Codes], ledger: Ledger) -> Cases:
    paired = _one_row_each(cases, ids.values()) if all(len(codes) == len(cases) for codes in ids.values()) else None
    if paired is None:
        ledger.notes.append(
            f"The models' rows were not paired, since {listed([*ids])} can be the same for several cases."
        )
        return cases
    lacking = np.logical_or.reduce([model.predicted == ABSENT for model in paired.models]).sum()
    some = f" Not every model has a row for {lacking:,} of the {len(paired):,} cases." if lacking else ""
    if lacking and _have_one_set(paired):
        paired, some = _completed(paired), f"{some} A model left unanswered those that it lacks."
    ledger.notes.append(f"The models' rows were matched by {listed([*ids])}.{some}")
    # Their cases are among those that a model lacks.
    ledger.leave_out((entry for entry in ledger.entries if entry.left_out == FAILED_RECORD), NO_LABEL)
    return paired


def _are_shared(ids: Codes, owners: Codes) -> bool:
    """Whether the same ids come up for several models, as a row's own number does not."""
    known = ids >= 0
    return distinct(ids[known], owners[known]) > distinct(ids[known])


def _one_row_each(cases: Cases, ids: Iterable[Codes]) -> Cases | None:
    """One row for the rows that agree in their ids and all else but the model. None if ids do not tell the cases."""
    size, owners, design = len(cases), owners_of(cases), cases.design
    columns = [np.where(codes < 0, -1 - np.arange(size), codes) for codes in ids]
    columns += [cases.actual, cases.count, *([cases.grouping.codes] if cases.grouping else [])]
    for values in (design.unit, design.stratum, design.weight) if design else ():
        columns += [] if values is None else [np.unique(values, return_inverse=True)[1]]
    case = numbered(columns, size)
    predicted = np.maximum.reduce([model.predicted for model in cases.models])
    turns = numbered([case, owners], size)
    if turns.max() + 1 < size or cases.count.max() > 1:
        # Only a unit's sums are compared, so which of its rows go together changes nothing.
        if design is None or design.unit is None:
            return None
        case = numbered([case, turns_within(turns, predicted)], size)
    rows = np.full((len(cases.models), case.max() + 1), -1)
    rows[owners, case] = np.arange(size)
    models = tuple(
        replace(model.rows(own), predicted=np.where(own < 0, ABSENT, predicted[own]).astype(np.int16))
        for model, own in zip(cases.models, rows, strict=True)
    )
    one_each = cases.rows(examples_of(case))
    # These are the whole sample, and no part of the rows that they were made from.
    return replace(one_each, models=models, design=one_each.design and replace(one_each.design, drawn=()))


def _have_one_set(paired: Cases) -> bool:
    """Whether the models had one set of cases, and not one each: most of each one's are the fullest one's too."""
    given = [model.predicted != ABSENT for model in paired.models]
    fullest = max(given, key=np.count_nonzero)
    return all(2 * np.count_nonzero(own & fullest) > np.count_nonzero(own) for own in given)


def _completed(paired: Cases) -> Cases:
    """The cases, with those that a model has no row for as unanswered by it."""
    models = tuple(map(_with_blanks, paired.models))
    return replace(paired, models=models)


def _with_blanks(model: Model) -> Model:
    scores = None if model.scores is None else np.where(model.predicted < 0, np.nan, model.scores)
    return replace(model, predicted=np.maximum(model.predicted, NO_ANSWER), scores=scores)
