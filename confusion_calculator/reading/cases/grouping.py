"""Parts the counted rows by their value in one column."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from confusion_calculator.core.cases import Grouping
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_GROUPS
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.chosen import Chosen
from confusion_calculator.reading.cases.ledger import Entry
from confusion_calculator.reading.cases.score_columns import holds_scores
from confusion_calculator.reading.names import class_name, folded, natural_order, shortened_apart
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice

BLANK = "(blank)"
_MOST_OFFERS = 2


def check_groups(name: str, groups: int, cases: int) -> None:
    if 2 * groups > cases and (groups > MAX_GROUPS or groups == cases > 10):
        raise InputError(
            f"{quoted(name)} has a different value for most rows, so it looks like ids or measurements and not "
            "groups. Choose another column, or put its values in bands first.",
            "by",
        )


def grouping_of(entries: Sequence[Entry], place: int, column: str, options: ReadOptions) -> Grouping:
    """`place` is the column's in an entry's key."""
    uses: Counter[str] = Counter()
    for entry in entries:
        uses[entry.key[place]] += entry.cases
    names: dict[str, str] = {}
    spellings: dict[str, str] = {}
    for cell, _ in uses.most_common():
        name = BLANK if lexicon.NO_VALUE.fullmatch(name := class_name(cell)) else name
        names[cell] = spellings.setdefault(name if options.exact_names else folded(name), name)
    check_groups(column, len(spellings), uses.total())
    order = sorted(spellings.values(), key=lambda name: (name == BLANK, natural_order(name)))
    codes = {name: code for code, name in enumerate(order)}
    return Grouping(column, shortened_apart(order), np.array([codes[names[e.key[place]]] for e in entries], np.int32))


def group_offers(chosen: Chosen) -> list[Choice]:
    """For the columns whose few values repeat, and are neither measurements nor labels."""
    table, names = chosen.table, []
    classes = table.classes(chosen.labels[0])
    for j in list(chosen.free)[:60]:
        values, words = table.classes(j), words_of(table.names[j])
        few = 1 <= len(values) <= min(MAX_GROUPS, len(table.sample) / 10) and (
            len(values) > 1 or not table.grid.is_short
        )
        if few and classes.isdisjoint(values) and lexicon.NOT_LABELS.isdisjoint(words) and not holds_scores([*values]):
            names.append(table.names[j])
    return [Choice(f"Break down by {quoted(name)}", {"by": name}) for name in names[:_MOST_OFFERS]]
