"""Several models in one table, with a row for each model and case."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from confusion_calculator.core.cases import ABSENT, NO_ANSWER, Cases, Codes, Model, examples_of
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.kinds import distinct, numbered, turns_within
from confusion_calculator.core.limits import MAX_MODELS
from confusion_calculator.core.origin import OTHER_MODELS
from confusion_calculator.reading.cases.building import BLANK
from confusion_calculator.reading.cases.ledger import Ledger
from confusion_calculator.reading.names import shortened_apart


def models_of(ledger: Ledger, column: int, predicted: Codes) -> tuple[Model, ...]:
    """Each of the kept entries is one model's, and only the first model's stay in the ledger."""
    entries, names = ledger.kept, [name or BLANK for name in ledger.names_in(column, ledger.kept)]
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


def are_shared(ids: Codes, owners: Codes) -> bool:
    """Whether the same ids come up for several models, as a row's own number does not."""
    known = ids >= 0
    return distinct(ids[known], owners[known]) > distinct(ids[known])


def paired(cases: Cases, ids: Iterable[Codes]) -> Cases | None:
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
    table = np.full((len(cases.models), case.max() + 1), ABSENT, dtype=np.int16)
    table[owners, case] = predicted
    models = tuple(Model(model.name, own) for model, own in zip(cases.models, table, strict=True))
    one_each = cases.rows(examples_of(case))
    # These are the whole sample, and no part of the rows that they were made from.
    return replace(one_each, models=models, design=one_each.design and replace(one_each.design, drawn=()))


def have_one_set(paired: Cases) -> bool:
    """Whether the models had one set of cases, and not one each: most of each one's are the fullest one's too."""
    given = [model.predicted != ABSENT for model in paired.models]
    fullest = max(given, key=np.count_nonzero)
    return all(2 * np.count_nonzero(own & fullest) > np.count_nonzero(own) for own in given)


def completed(paired: Cases) -> Cases:
    """The cases, with those that a model has no row for as unanswered by it."""
    models = tuple(Model(model.name, np.maximum(model.predicted, NO_ANSWER)) for model in paired.models)
    return replace(paired, models=models)
