"""Finds the cases that a model failed on, where the row is blank or missing altogether."""

from collections import Counter

import numpy as np

from confusion_calculator.core.cases import Codes, Mask
from confusion_calculator.core.errors import quoted
from confusion_calculator.core.kinds import numbered, turns_within
from confusion_calculator.core.origin import FAILED_RECORD
from confusion_calculator.core.phrases import counted
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.counting import Counted
from confusion_calculator.reading.cases.ledger import NO_LABEL, Entry, Ledger
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.unit_columns import case_columns


def _rows_of(entries: list[Entry], ledger: Ledger, table: Counted) -> Mask:
    """Which of the table's rows belong to these entries."""
    wanted = set(entries)
    rows: Mask = np.array([entry in wanted for entry in ledger.entries])[table.tally.entries]
    return rows


def mark_failed_records(ledger: Ledger, table: Counted, plan: Plan) -> None:
    """Mark the rows with neither label as failed records, if a column is named for errors or they lie among the cases.

    Otherwise they are a sheet's padding or a log's summary. In a table of two columns they hold nothing at all.
    """
    unlabelled = (entry for entry in ledger.entries if entry.left_out == NO_LABEL)
    blank = [entry for entry in unlabelled if not (any(entry.labels) or (plan.scored and entry.key[1]))]
    if not blank or len(plan.table.names) == 2 or plan.count is not None:
        return
    cases = np.flatnonzero(_rows_of(ledger.kept, ledger, table))
    named = any(lexicon.FAILURES.intersection(name.split()) for name in plan.free.values())
    if named or _rows_of(blank, ledger, table)[cases[0] : cases[-1]].any():
        ledger.leave_out(blank, FAILED_RECORD)


def add_lacking_cases(ledger: Ledger, table: Counted, plan: Plan, column: int, other_models: list[Entry]) -> None:
    """Count as unanswered the cases that the fullest other model has, and the one that a filter picked lacks.

    This is for long form. `column` names the models, and `other_models` are the entries that only the filter on it left
    out. Without ids to tell which cases are lacking, only a doubt is added.
    """
    if not other_models or plan.count is not None:
        return
    place, sizes = ledger.columns.index(column), Counter[str]()
    for entry in other_models:
        sizes[entry.key[place]] += entry.rows
    name = max(sizes, key=sizes.__getitem__)
    picked_rows = _rows_of(ledger.kept, ledger, table)
    fullest_rows = _rows_of([entry for entry in other_models if entry.key[place] == name], ledger, table)
    named = case_columns(plan)
    ids = [codes for j, codes in table.identities.items() if j in named]
    rows = _further_rows(numbered(ids, len(picked_rows)), picked_rows, fullest_rows)
    if not len(rows):
        return
    # With ids, the models had one test set if most of this one's rows have a match.
    if ids and 2 * (fullest_rows.sum() - len(rows)) > picked_rows.sum():
        _make_unanswered(ledger, table, plan, rows)
        cases = counted(len(rows), "case")
        ledger.notes.append(f"The model has no row for {cases} that {quoted(name)} has, and so left them unanswered.")
    elif not ids:
        ledger.doubt(fewer_rows("The model", int(picked_rows.sum()), name, sizes[name]))


def fewer_rows(model: str, rows: int, other: str, most: int) -> str:
    """The doubt about a model that has fewer rows than another, where no ids tell which cases it lacks."""
    return (
        f"{model} has {counted(rows, 'row')}, and {quoted(other)} has {most:,}. If it lacks cases, add a column of "
        "ids, so that they count as unanswered."
    )


def _further_rows(cases: Codes, picked_rows: Mask, fullest_rows: Mask) -> Codes:
    """The fullest model's rows that the picked model has no match for. A case's rows are matched one to one."""
    rows = np.flatnonzero(fullest_rows)
    had = np.bincount(cases[picked_rows], minlength=int(cases.max()) + 1)
    further: Codes = rows[turns_within(cases[rows], rows) >= had[cases[rows]]]
    return further


def _make_unanswered(ledger: Ledger, table: Counted, plan: Plan, rows: Codes) -> None:
    """Move these rows to new entries, which are like their old ones but have no prediction."""
    of_row, size = table.tally.entries, len(plan.labels)
    sources, firsts, places, numbers = np.unique(
        of_row[rows], return_index=True, return_inverse=True, return_counts=True
    )
    of_row[rows] = len(ledger.entries) + places
    lines = table.lines[rows[firsts]].tolist()
    for source, line, number in zip(sources.tolist(), lines, numbers.tolist(), strict=True):
        old, blanks = ledger.entries[source], ("",) * (size - 1)
        old.rows, old.cases = old.rows - number, old.cases - number
        key = (old.key[0], *blanks, *old.key[size:])
        ledger.entries.append(Entry((old.labels[0], *blanks), key, number, line, number))
    for j in plan.of("score", "second_score"):
        table.numbers[j] = np.where(of_row >= len(table.keys), np.nan, table.numbers[j])
