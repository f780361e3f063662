"""Parts the counted rows by their value in one column."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_GROUP_CELLS, MAX_GROUPS, MAX_NAME_LENGTH
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.chosen import Chosen
from confusion_calculator.reading.cases.ledger import Entry
from confusion_calculator.reading.cases.score_columns import holds_scores
from confusion_calculator.reading.names import class_name, folded, natural_order
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice

BLANK = "(blank)"
_MOST_OFFERS = 2


class Part(NamedTuple):
    name: str
    entries: list[Entry]
    # How many small groups it stands for.
    pooled: int = 0


def check_groups(name: str, groups: int, cases: int) -> None:
    if 2 * groups > cases and (groups > MAX_GROUPS or groups == cases > 10):
        raise InputError(
            f"{quoted(name)} has a different value for most rows, so it looks like ids or measurements and not "
            "groups. Choose another column, or put its values in bands first.",
            "by",
        )


def parts_of(entries: Sequence[Entry], place: int, column: str, classes: int, options: ReadOptions) -> list[Part]:
    """`place` is the column's in an entry's key."""
    uses: Counter[str] = Counter()
    for entry in entries:
        uses[entry.key[place]] += entry.cases
    names: dict[str, str] = {}
    spellings: dict[str, str] = {}
    for cell, _ in uses.most_common():
        name = class_name(cell)[:MAX_NAME_LENGTH].strip()
        name = BLANK if lexicon.NO_VALUE.fullmatch(name) else name
        names[cell] = spellings.setdefault(name if options.exact_names else folded(name), name)
    found: dict[str, list[Entry]] = {}
    for entry in entries:
        found.setdefault(names[entry.key[place]], []).append(entry)
    check_groups(column, len(found), uses.total())
    largest = sorted(found, key=lambda name: (name != BLANK, -sum(e.cases for e in found[name]), natural_order(name)))
    kept, small = (largest, []) if len(found) <= MAX_GROUPS else (largest[: MAX_GROUPS - 1], largest[MAX_GROUPS - 1 :])
    parts = [Part(name, found[name]) for name in sorted(kept, key=lambda name: (name == BLANK, natural_order(name)))]
    if small:
        parts.append(Part(f"({len(small):,} smallest groups)", [e for name in small for e in found[name]], len(small)))
    if len(parts) * classes**2 > MAX_GROUP_CELLS:
        raise InputError(
            f"{len(parts)} groups of {classes} classes make more than {MAX_GROUP_CELLS:,} cells. "
            "Merge some groups, or look at one at a time with where.",
            "by",
        )
    return parts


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
