"""Cases that a model failed on without leaving a blank prediction beside a label."""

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
from confusion_calculator.reading.cases.unit_columns import may_tell_cases


def _rows_of(entries: list[Entry], ledger: Ledger, table: Counted) -> Mask:
    wanted = set(entries)
    rows: Mask = np.array([entry in wanted for entry in ledger.entries])[table.tally.entries]
    return rows


def mark_failed_records(ledger: Ledger, table: Counted, plan: Plan) -> None:
    """Rows with neither label are failures if a column is named for errors, or if they lie among the cases.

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


def add_lacking_cases(ledger: Ledger, table: Counted, plan: Plan, column: int, others: list[Entry]) -> None:
    """Where a filter picks one model in long form, makes an unanswered case of each further row of the fullest other.

    `column` names the models, and `others` are the entries that only the filter on it left out.
    """
    if not others or plan.count is not None:
        return
    place, sizes = ledger.columns.index(column), Counter[str]()
    for entry in others:
        sizes[entry.key[place]] += entry.rows
    name = max(sizes, key=sizes.__getitem__)
    own = _rows_of(ledger.kept, ledger, table)
    theirs = _rows_of([entry for entry in others if entry.key[place] == name], ledger, table)
    ids = [codes for j, codes in table.identities.items() if may_tell_cases(plan, j)]
    rows = _further_rows(numbered(ids, len(own)), own, theirs)
    if not len(rows):
        return
    if ids and 2 * (theirs.sum() - len(rows)) > own.sum():
        _make_unanswered(ledger, table, plan, rows)
        cases = counted(len(rows), "case")
        ledger.notes.append(f"The model has no row for {cases} that {quoted(name)} has, and so left them unanswered.")
    elif not ids:
        ledger.doubt(fewer_rows("The model", int(own.sum()), name, sizes[name]))


def fewer_rows(model: str, rows: int, other: str, most: int) -> str:
    """What is said of a model that may lack cases, where nothing tells which."""
    return (
        f"{model} has {counted(rows, 'row')}, and {quoted(other)} has {most:,}. If it lacks cases, add a column of "
        "ids, so that they count as unanswered."
    )


def _further_rows(cases: Codes, own: Mask, theirs: Mask) -> Codes:
    """The other model's rows past as many as this one has with the same ids."""
    rows = np.flatnonzero(theirs)
    had = np.bincount(cases[own], minlength=int(cases.max()) + 1)
    further: Codes = rows[turns_within(cases[rows], rows) >= had[cases[rows]]]
    return further


def _make_unanswered(ledger: Ledger, table: Counted, plan: Plan, rows: Codes) -> None:
    """Moves these rows to new entries that are like their own, but for having no prediction."""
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
