"""Finds the column of counts in long form, where a row stands for many cases."""

import re
from itertools import pairwise
from typing import NamedTuple

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.phrases import listed
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.plan import MOST_CHOICES, Plan
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.outcomes import Choice, Question

# Up to this many tables of counts may have been joined, so that a pair of labels comes as many times.
_MOST_JOINED = 5
_WHOLE = re.compile(r"\d{1,19}(?:\.0+)?|\d{1,3}(?:[,.\s]\d{3})+")


class CodedPairs(NamedTuple):
    """Rows of three bare whole numbers that could be two labels and their count."""

    count_column: int
    rows: int
    # Whether every pair of the codes is listed.
    complete: bool


def coded_pairs(table: CaseTable) -> CodedPairs | None:
    """The table as pairs of class codes with a count, such as the row "0 1 25", if it could be that."""
    # A line of words that is too short for a row is a remark.
    rows = [row for row in table.sample if is_number(row[0]) or len(row) - row.count("") > 2]
    if table.has_header or not all(len(row) == 3 and all(cell.lstrip("-").isdecimal() for cell in row) for row in rows):
        return None
    for count, a, p in ((2, 0, 1), (0, 1, 2)):
        codes = {row[j] for row in rows for j in (a, p)}
        if len({(row[a], row[p]) for row in rows}) < len(rows) or all(row[count] in codes for row in rows):
            continue
        small = codes <= set("0123") and (len(codes) == 2 or {row[a] for row in rows} == {row[p] for row in rows})
        dense = len(rows) > 3 and 2 * len(rows) > len(codes) ** 2
        if dense or (len(rows) == 3 and small and all(int(row[count]) for row in rows)):
            return CodedPairs(count, len(rows), len(rows) == len(codes) ** 2)
    return None


def count_column(plan: Plan) -> int | None:
    """The column that says how many cases a row stands for, or None. Raises a Question if that is in doubt."""
    table, free, repeats = plan.table, plan.free, plan.table.repeats(plan.labels)
    if named := [j for j, name in free.items() if lexicon.COUNT.fullmatch(name)]:
        if len(named) == 1 and not plan.scored and (repeats == 1 or _is_grouped(plan, named[0])):
            return named[0]
        raise _which_count(plan, named, likely=True)
    if plan.scored:
        return None
    likely = [j for j, name in free.items() if lexicon.LIKELY_COUNT.fullmatch(name) and _could_count(table.values(j))]
    # A first column without a name is a data frame's index, in any order once the rows were shuffled.
    likely = [j for j in likely if j or table.header.at(0) or not table.has_header]
    # Whole numbers may be counts under any name: a count of ids is headed "id".
    whole = (j for j in free if not _are_ids_or_flags(free[j], table.values(j)) and _could_count(table.values(j)))
    if repeats > 1:
        # A few long forms may have been joined, each of which lists a pair once.
        if likely and (_is_grouped(plan, likely[0]) if len(free) > 1 else repeats <= _MOST_JOINED):
            raise _which_count(plan, likely, likely=True)
        if len(free) <= 4 and (stacked := [j for j in whole if _is_stacked(plan, j)]):
            raise _which_count(plan, stacked, likely=True)
        return None
    if shares := [table.names[j] for j, name in free.items() if lexicon.SHARE.fullmatch(name)]:
        raise InputError(f"{quoted(shares[0])} holds shares, not counts. Give the count of each pair.")
    if len(likely) == 1 and len(free) <= 2:
        return likely[0]
    # No pair of labels comes twice, though single cases would soon repeat one. So any whole numbers may be counts.
    named = [j for j, name in free.items() if j and lexicon.LIKELY_COUNT.fullmatch(name) and table.values(j)]
    numbered = [j for j in named if all(map(_WHOLE.fullmatch, table.values(j)))]
    if len(free) > 2 and len(table.sample) <= 3:
        return None
    if doubtful := likely or list(whole) or numbered:
        raise _which_count(plan, doubtful, bool(likely))
    return None


def _which_count(plan: Plan, columns: list[int], likely: bool) -> Question:
    """The question whether one of these columns holds counts. `likely` puts them before "One case a row"."""
    names, none = [plan.table.names[j] for j in columns[:MOST_CHOICES]], Choice("One case a row", {"count": ""})
    choices = [Choice(f"{quoted(name)} counts the cases", {"count": name}) for name in names]
    return plan.question(
        f"{listed(names)} may say how many cases each row stands for. "
        "Choose the count column, or none if each row is one case.",
        [*choices, none] if likely else [none, *choices],
    )


def _could_count(values: list[str]) -> bool:
    """Whether the values are whole numbers, and are not consecutive as row numbers are."""
    return bool(values) and all(map(_WHOLE.fullmatch, values)) and not _are_consecutive(values)


def _are_consecutive(values: list[str]) -> bool:
    if not values or not all(map(_WHOLE.fullmatch, values)):
        return False
    numbers = [int(re.sub(r"\.0{1,2}$|\D", "", value)[:30]) for value in values]
    return numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _are_ids_or_flags(name: str, values: list[str]) -> bool:
    """Whether the values are only 0 and 1, or rise under a name with the word "id"."""
    rising = all((len(before), before) < (len(after), after) for before, after in pairwise(values))
    return set(values) <= {"0", "1"} or ("id" in name.split() and rising)


def _other_columns(plan: Plan, count: int) -> list[int]:
    return [j for j in range(len(plan.table.names)) if j != count and j not in plan.labels]


def _is_stacked(plan: Plan, count: int) -> bool:
    """Whether all the other columns part the rows into tables, each of which lists several pairs once."""
    table, other_columns = plan.table, _other_columns(plan, count)
    tables = {tuple(map(row.at, other_columns)) for row in table.sample}
    return len(table.sample) > 2 * len(tables) and table.repeats([*plan.labels, *other_columns]) == 1


def _is_grouped(plan: Plan, count: int) -> bool:
    """Whether pairs repeat only because they were also grouped by something else, such as a fold."""
    table, other_columns = plan.table, _other_columns(plan, count)
    groups = [j for j in other_columns[:20] if 2 * len(set(table.values(j))) <= len(table.sample)]
    return table.repeats([*plan.labels, *groups]) == 1 if other_columns else not _are_consecutive(table.values(count))
