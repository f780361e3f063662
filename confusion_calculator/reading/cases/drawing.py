"""How a table's cases were drawn: its units, weights, strata and repeats, as their design."""

from functools import partial

import numpy as np

from confusion_calculator.core.cases import Cases
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.reading.cases import repeats, unit_columns, units
from confusion_calculator.reading.cases.building import Given, with_design
from confusion_calculator.reading.cases.likeness import Outcomes
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Question


def drawn_cases(plan: Plan, options: ReadOptions, ids: list[int], outcomes: Outcomes) -> tuple[Plan, Cases | None]:
    """The plan with its unit, and the cases with their design and a row for each kept row.

    The cases are None if there is no design, and no scores or probabilities that need those rows.
    """
    kept, unit = outcomes.kept, None
    if options.unit is None:
        tried = [j for j in ids if kept.may_repeat(j) or unit_columns.starts_in(plan.table, j)]
        plan, unit = units.with_unit(plan, tried, outcomes)
    elif plan.unit is not None:
        unit = units.UnitColumn(plan, plan.unit, outcomes)
    columns = {"unit": Given(unit.source, unit.codes, partial(kept.written, unit.column))} if unit else {}
    for role, values in (("weight", kept.numbers), ("stratum", kept.codes)):
        for j in plan.of(role):
            columns[role] = Given(plan.table.names[j], values(j), partial(kept.written, j))
    repeated = repeats.repeats_in(plan, unit, outcomes) if options.unit != "" and plan.count is None else None
    if not (columns or repeated or plan.is_by_row):
        return plan, None
    cases = outcomes.run.cases
    if plan.count is not None and cases.count.any() and not cases.count.all():
        # A row with a count of 0 must add neither a unit nor a threshold to the curves.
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
