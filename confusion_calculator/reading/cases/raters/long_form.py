"""The columns of a table that has a row for each rating: its label, its item and its rater."""

from collections.abc import Sequence

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_GRID_CLASSES
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.plan import MOST_CHOICES, Plan
from confusion_calculator.reading.cases.raters.names import (
    names_a_judge,
    names_an_item,
    names_the_raters,
)
from confusion_calculator.reading.cases.raters.wide_form import (
    columns_chosen,
    holds_their_labels,
    other_columns,
)
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question
from confusion_calculator.reading.words import cue_of

_MOST_ITEM_COLUMNS = 6


def likely_long(table: CaseTable) -> Plan | None:
    """The plan of a table whose names fit a row for each rating. It may lack a column of raters."""
    raters = [j for j in other_columns(table, ()) if names_the_raters(table.names[j])]
    items = _item_columns(table, raters)
    if not items or len(labels := _label_columns(table, [*raters, *items])) != 1:
        return None
    # A column called "judge" names the raters, unless it holds one's labels.
    raters = [
        j for j in raters if not (names_a_judge(table.names[j]) and holds_their_labels(table, labels, table.values(j)))
    ]
    return Plan(table).giving(rater=tuple(raters[:1]), item=tuple(items), actual=labels[0])


def long_plan(table: CaseTable, raters: tuple[int, ...], options: ReadOptions) -> Plan:
    """The plan of a table that the user says is in long form. Asks for any role that its names leave open."""
    actual = columns_chosen(table, options, "actual")
    items = columns_chosen(table, options, "item") or _item_columns(table, [*raters, *actual])
    labels = actual or _label_columns(table, [*raters, *items])
    only_label = labels if len(labels) == 1 else []
    rest = other_columns(table, [*raters, *items, *only_label])
    if not items and len(rest) == 1:
        items = rest
    plan = Plan(table).giving(rater=raters, item=tuple(items), actual=tuple(only_label))
    if plan.actual is not None and items and not _is_one_rater(plan):
        return plan
    if not raters or (names_the_raters(table.names[raters[0]]) and not _is_one_rater(plan)):
        role, what, columns = ("actual", "the label", labels) if items else ("item", "the item that was rated", rest)
        names = [table.names[j] for j in columns[:MOST_CHOICES]]
        choices = [Choice(quoted(name), {role: name}) for name in names]
        raise Question(f"Each row is one rating. Which column holds {what}?", choices)
    raise InputError(
        f"Only one rater was given, {quoted(table.names[raters[0]])}, and agreement needs two or more. Give rater once "
        "for each person's column, or name the column that says who gave each row's label.",
        "rater",
    )


def _item_columns(table: CaseTable, taken: Sequence[int]) -> list[int]:
    """The first few columns that are named as if they told the item."""
    return [j for j in other_columns(table, taken) if names_an_item(table.names[j])][:_MOST_ITEM_COLUMNS]


def _label_columns(table: CaseTable, taken: Sequence[int]) -> list[int]:
    """The columns that may hold each row's rating: those that are called so, or else all with few values."""
    few = [j for j in other_columns(table, taken) if len(set(table.values(j))) <= 2 * MAX_GRID_CLASSES]
    few = [j for j in few if table.values(j) and not names_a_judge(table.names[j])]
    few = [j for j in few if not names_an_item(table.names[j]) and "time" not in words_of(table.names[j])]
    named = [j for j in few if not lexicon.RATINGS.isdisjoint(words_of(table.names[j]))]
    return named or [j for j in few if cue_of(table.names[j])] or few


def _is_one_rater(plan: Plan) -> bool:
    """Whether the column that should name the raters holds labels."""
    return (
        plan.rater is not None
        and plan.actual is not None
        and not names_the_raters(plan.table.names[plan.rater])
        and holds_their_labels(plan.table, [plan.actual], plan.table.values(plan.rater))
    )
