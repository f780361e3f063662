"""The items of a table of ratings: which rows are about one, how many each stands for, and its unit."""

from typing import NamedTuple

import numpy as np

from confusion_calculator.core.cases import Codes, examples_of
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.kinds import distinct, numbered
from confusion_calculator.core.scores import Integers
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases import unit_columns
from confusion_calculator.reading.cases.building import with_blanks_apart
from confusion_calculator.reading.cases.count_column import count_column
from confusion_calculator.reading.cases.named_units import with_units
from confusion_calculator.reading.cases.plan import Plan, find
from confusion_calculator.reading.cases.raters.collecting import Collected
from confusion_calculator.reading.cases.raters.names import names_the_raters
from confusion_calculator.reading.cases.raters.wide_form import columns_chosen
from confusion_calculator.reading.cases.whole_rows import WholeRows
from confusion_calculator.reading.options import ReadOptions

_MOST_TRIED = 4


class Items(NamedTuple):
    """Each kept row's item, and each item's count and unit. The plan has the columns that were taken for those."""

    plan: Plan
    of_row: Codes
    counts: Integers
    unit: Codes | None


def item_plan(plan: Plan, options: ReadOptions) -> tuple[Plan, list[int]]:
    """The plan with its columns of items, counts and units, and all the columns of ids that are to be read."""
    table = plan.table
    plan = plan.giving(**{role: find(table, name) for role in ("unit", "count") for name in options.columns_for(role)})
    if plan.actual is not None and plan.count is not None:
        raise InputError("A row for each rating takes no count. Leave it out.", "count")
    if plan.actual is None:
        called = [j for j, words in plan.free.items() if words in ("item", "item id")][:1]
        plan = plan.giving(item=tuple(columns_chosen(table, options, "item") if options.item else called))
        may_have_counts = any(
            lexicon.COUNT.fullmatch(words) or lexicon.LIKELY_COUNT.fullmatch(words) for words in plan.free.values()
        )
        if options.count is None and may_have_counts and plan.item is None:
            labels = plan.of("rater", "model")
            plan = plan.giving(count=count_column(plan.giving(actual=labels[0], model=tuple(labels))))
    words = unit_columns.open_columns(plan) if options.unit is None else {}
    tried = [j for j in words if unit_columns.says_id(words[j]) and not names_the_raters(table.names[j])]
    return plan, list(dict.fromkeys([*plan.of("item", "unit"), *tried[:_MOST_TRIED]]))


def items_in(rows: WholeRows, ratings: Collected, id_columns: list[int], options: ReadOptions) -> Items:
    """The items of the kept rows. One without an id is an item of its own."""
    plan, size = rows.plan, int(rows.kept.sum())
    columns = {j: with_blanks_apart(rows.ids_in(j)) for j in plan.of("item")}
    taken = list(columns) if any(options.item) else _finest(columns, ratings)
    item = numbered((columns[j] for j in taken), size) if taken else np.arange(size)
    plan = plan.giving(item=tuple(taken) if plan.actual is not None or distinct(item) < size else None)
    count = np.ones(int(item.max()) + 1, dtype=np.int64)
    if plan.count is not None:
        count = rows.counts(plan.count)[examples_of(item)]
    plan, unit = with_units(plan, rows, item, [] if options.unit == "" else id_columns, "item")
    return Items(plan, item, count, unit)


def _finest(columns: dict[int, Codes], ratings: Collected) -> list[int]:
    """The columns of ids that tell the items.

    Of those that repeat, the one with the most values is taken. More are added while a person has an item twice.
    """
    sizes = {j: distinct(codes) for j, codes in columns.items()}
    repeating = [j for j, codes in columns.items() if sizes[j] < len(codes)] or list(columns)
    ordered, by_people = sorted(repeating, key=lambda j: -sizes[j]), ratings.rater < ratings.people
    for number in range(1, len(ordered)):
        parts = (columns[j][ratings.row[by_people]] for j in ordered[:number])
        if ratings.people == 1 or distinct(ratings.rater[by_people], *parts) == by_people.sum():
            return ordered[:number]
    return ordered
