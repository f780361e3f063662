"""Where a filter picks one model of a table in long form, the other models' rows show the cases that it lacks."""

from collections import Counter

import numpy as np

from confusion_calculator.core.cases import Codes, examples_of
from confusion_calculator.core.errors import quoted
from confusion_calculator.core.phrases import counted
from confusion_calculator.reading.cases.counting import Counted
from confusion_calculator.reading.cases.ledger import Entry, Ledger
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.unit_columns import may_tell_cases


def add_lacking_cases(ledger: Ledger, table: Counted, plan: Plan, column: int, others: list[Entry]) -> None:
    """Makes an unanswered case of a row of the fullest other model, for each id that this model has no row for.

    `column` names the models, and `others` are the entries that only the filter on it left out.
    """
    ids = next((codes for j, codes in table.identities.items() if may_tell_cases(plan, j)), None)
    if ids is None or not others or plan.count is not None:
        return
    place, of_row = ledger.columns.index(column), table.tally.entries
    sizes = Counter[str]()
    for entry in others:
        sizes[entry.key[place]] += entry.rows
    name = max(sizes, key=sizes.__getitem__)
    fullest = {entry for entry in others if entry.key[place] == name}
    own, theirs = (
        np.array([entry in side for entry in ledger.entries])[of_row] & (ids >= 0) for side in ({*ledger.kept}, fullest)
    )
    rows = examples_of(ids, theirs & ~np.isin(ids, ids[own]))
    if len(rows) and 2 * np.isin(ids[own], ids[theirs]).sum() > own.sum():
        _make_unanswered(ledger, table, plan, np.sort(rows))
        cases = counted(len(rows), "case")
        ledger.notes.append(f"The model has no row for {cases} that {quoted(name)} has, and so left them unanswered.")


def _make_unanswered(ledger: Ledger, table: Counted, plan: Plan, rows: Codes) -> None:
    """Moves these rows to new entries that are like their own, but for having no prediction."""
    of_row, size = table.tally.entries, len(plan.labels)
    sources, firsts, places, numbers = np.unique(
        of_row[rows], return_index=True, return_inverse=True, return_counts=True
    )
    of_row[rows] = len(ledger.entries) + places
    for source, line, number in zip(
        sources.tolist(), table.lines[rows[firsts]].tolist(), numbers.tolist(), strict=True
    ):
        old, blanks = ledger.entries[source], ("",) * (size - 1)
        old.rows, old.cases = old.rows - number, old.cases - number
        key = (old.key[0], *blanks, *old.key[size:])
        ledger.entries.append(Entry((old.labels[0], *blanks), key, number, line, number))
    for j in plan.of("score", "second_score"):
        table.numbers[j] = np.where(of_row >= len(table.keys), np.nan, table.numbers[j])
