"""The columns that may tell which rows belong together, and the unit that each gives a row."""

import re
from itertools import groupby

import numpy as np

from confusion_calculator.core.cases import Codes
from confusion_calculator.core.folds import are_folds
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.ids import UNKNOWN
from confusion_calculator.reading.cases.kept import KeptRows
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.starts import pattern_of_starts
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.cases.trials import MOST_TRIED, fits, holds_scores
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.words import cue_of

# Taking a unit that is none costs little when it has many values, and much when it has few.
FEWEST_UNITS, MANY_UNITS = 5, 20
# Only this many columns are tried as ids, since each costs a pass over its cells.
_MOST_COLUMNS = 6
_MOST_FOLDS = 100
# A placeholder has at least this many times the rows of any real id. With fewer, it does little harm.
_OUTSIZED = 3
_NUMBERED = re.compile(r"\D{0,12}\d\S*")


def fold_columns(plan: Plan) -> list[int]:
    """The columns that hold the folds or the repeats of a cross-validation, as the first rows show."""
    table = plan.table
    values = {j: set(table.values(j)) for j in list(plan.giving(by=None).free)[:MOST_TRIED]}
    return [j for j, cells in values.items() if 0 < len(cells) <= _MOST_FOLDS and are_folds(table.names[j], cells)]


def open_columns(plan: Plan) -> dict[int, str]:
    """The columns that could be the unit, each with its name's words.

    The column of groups is among them only if it is surely an id: patients are units even when shown as groups.
    """
    folds, columns = fold_columns(plan), {}
    for j, name in plan.giving(by=None).free.items():
        if j in folds or not lexicon.NOT_UNITS.isdisjoint(name.split()) or (j == plan.by and not is_surely_an_id(name)):
            continue
        numbered_people = name in lexicon.MAYBE_UNITS and all(map(_NUMBERED.fullmatch, plan.table.values(j)))
        columns[j] = f"{name} id" if numbered_people else name
    return columns


def says_id(name: str) -> bool:
    """Whether a name's words are those of an id, or of a person or thing that has several cases."""
    return bool(lexicon.UNIT.fullmatch(name))


def is_surely_an_id(name: str) -> bool:
    """Whether a name's words are those of a person's id, or of nothing but an id."""
    return name == "id" or ("id" in name.split() and not lexicon.UNITS.isdisjoint(name.split()))


def case_columns(plan: Plan) -> set[int]:
    """The unit's column and those that are named as if they told a case. Several models' rows can be paired by them."""
    names = open_columns(plan.giving(unit=None))
    named = {j for j, name in names.items() if says_id(name) or lexicon.CASE.fullmatch(name)}
    return named if plan.unit is None else named | {plan.unit}


def columns_to_try(plan: Plan, options: ReadOptions, *, picks_a_model: bool) -> list[int]:
    """The columns that may name a unit, or the case that several models were given. The likeliest come first."""
    long, names = plan.model_names is not None or picks_a_model, open_columns(plan)
    if options.unit is not None and not long:
        return []
    # A case's text is long, so it is read on its name alone only where cases are likely to come again.
    cases = lexicon.CASE if long or fold_columns(plan) else lexicon.ROW_ID
    columns = [j for j, name in names.items() if says_id(name)]
    columns += [j for j, name in names.items() if cases.fullmatch(name)]
    if options.unit is None and plan.count is None:
        columns += [j for j in list(names)[:MOST_TRIED] if _may_repeat_names(plan, j, names[j])]
    return list(dict.fromkeys(columns))[:_MOST_COLUMNS]


def _may_repeat_names(plan: Plan, column: int, name: str) -> bool:
    """Whether the first rows show values that repeat, and that are neither measurements nor labels."""
    table, actual, words = plan.table, plan.labels[0], name.split()
    values = table.values(column)
    if not (1 < len(set(values)) < len(values) or starts_in(table, column)):
        return False
    if not lexicon.MEASURES.isdisjoint(words) or cue_of(table.names[column]) or holds_scores(values):
        return False
    # A very few values that take turns throughout the first rows are all that there are.
    if len(set(values)) < FEWEST_UNITS and set(values[: len(values) // 2]) == set(values[len(values) // 2 :]):
        return False
    if not all(map(is_number, set(values))):
        return not fits(table, actual, column)
    # Numbers are names if they are called so, if each one's rows come together, or if each has one truth.
    if not lexicon.NUMBERED.isdisjoint(words) or len(list(groupby(values))) == len(set(values)):
        return True
    pairs, truths = ((row.at(column), row.at(actual)) for row in table.sample), dict[str, str]()
    return all(truths.setdefault(number, truth) == truth for number, truth in pairs if number and truth)


def starts_in(table: CaseTable, column: int) -> re.Pattern[str] | None:
    """The pattern for the starts of a column's file names, if several of the first rows start alike."""
    return pattern_of_starts(set(table.values(column)), MANY_UNITS)


def without_placeholder(kept: KeptRows, column: int) -> Codes:
    """A column's codes, with a value such as -1 that stands for no id as a blank."""
    codes = kept.codes(column)
    rows = np.bincount(codes[codes >= 0], minlength=1)
    commonest = int(rows.argmax())
    if not 0 < _OUTSIZED * np.delete(rows, commonest).max(initial=0) <= rows[commonest]:
        return codes
    blank = codes == commonest
    is_placeholder = lexicon.PLACEHOLDER.fullmatch(kept.written(column, int(blank.argmax()))[0])
    return np.where(blank, UNKNOWN, codes) if is_placeholder else codes
