"""Detects repeated cross-validation, which gives each case a row for each repeat. Those rows are not new cases."""

from dataclasses import replace

import numpy as np

from confusion_calculator.core.cases import Cases, Codes, Design
from confusion_calculator.core.errors import quoted
from confusion_calculator.core.folds import REPEAT, REPEATS
from confusion_calculator.core.kinds import distinct, numbered, turns_within
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading.cases.likeness import Clusters, Outcomes
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.unit_columns import fold_columns
from confusion_calculator.reading.cases.units import INDEPENDENT, UnitColumn


def repeats_in(plan: Plan, units: UnitColumn | None, outcomes: Outcomes) -> tuple[str, Codes | None] | None:
    """The name of a column that shows repeats, if one does, and each row's unit where no column tells the cases."""
    for j in fold_columns(plan):
        name = plan.table.names[j]
        if units and _come_once_in_each(units.clusters, outcomes.kept.codes(j)[units.clusters.known]):
            return name, None
        if not units and plan.stratum is None and (cases := _cases_in(name, j, outcomes)) is not None:
            text = f"{quoted(name)} shows repeats of a cross-validation. They were taken to add no new cases."
            outcomes.kept.ledger.doubt(text, INDEPENDENT)
            return name, cases
    return None


def _come_once_in_each(clusters: Clusters, folds: Codes) -> bool:
    """Whether the clusters have several rows, never two in one fold, and one actual class each."""
    return len(clusters.sizes) < distinct(clusters.of_row, folds) == len(folds) and clusters.have_one_truth


def _cases_in(name: str, column: int, outcomes: Outcomes) -> Codes | None:
    """A code for each row's case where no ids tell it, or None unless all repeats have the same class sizes.

    Within a class, the rows of the repeats are matched in turn, wrong ones first, so that errors go together.
    """
    folds, codes = outcomes.kept.column(column), dict[str, int]()
    names_repeats = not REPEATS.isdisjoint(words_of(name))
    names = [text if names_repeats else "".join(REPEAT.findall(text)) for text in folds.values]
    repeat = folds.mapped(np.array([codes.setdefault(text, len(codes)) for text in names]))
    if (repeats := distinct(repeat)) < 2:
        return None
    actual = outcomes.run.cases.actual
    turns = turns_within(numbered([repeat, actual, outcomes.model_of_row], len(actual)), outcomes.right)
    cases = numbered([actual, turns], len(actual))
    return cases if (Clusters(cases, outcomes).sizes == repeats).all() and cases.max() > 0 else None


def with_repeats(cases: Cases, name: str, unit: Codes | None) -> Cases:
    """The cases, marked as repeated by the named column. `unit` gives their units if they have none."""
    design = cases.design or Design({})
    unit = design.unit if unit is None else unit
    return replace(cases, design=replace(design, columns={**design.columns, "repeat": name}, unit=unit))
