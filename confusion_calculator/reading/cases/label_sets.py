"""Cells that hold several labels. A case with a set of labels has no one place in a confusion matrix."""

import re
from collections import Counter

from confusion_calculator.core.errors import quoted
from confusion_calculator.reading.cases.ledger import Ledger
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.names import folded, is_among
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question

_LIST = re.compile(r"[\[{(](.*)[\]})]")
_FLAG = re.compile(r"[01](?:\.0*)?|true|false")
# The first marks part lists. The others are as often part of one name, as in "3+4" or "very good".
_LISTING, _JOINING = re.compile(r"[|;,]"), re.compile(r"[+/&]| and | ")


def settle_sets(ledger: Ledger, plan: Plan, options: ReadOptions) -> None:
    """The user may take each set as one class, whatever the order of its labels."""
    actual = ledger.labels(0)
    labels = actual.union(*map(ledger.labels, range(1, len(plan.labels))))
    members = {label: _members(label) for label in sorted(labels)}
    alone = {parts[0] for parts in members.values() if len(parts) == 1}
    uses = Counter(part for parts in members.values() for part in set(parts))
    orders = Counter(frozenset(parts) for parts in {tuple(parts) for parts in members.values()})

    def is_set(label: str, parts: list[str]) -> bool:
        if not (_LIST.fullmatch(label) or _LISTING.search(label)):
            return alone.issuperset(parts) and not all(map(is_number, parts))
        recurs = all(uses[part] > 1 for part in parts)
        return bool(_LIST.fullmatch(label)) or (
            recurs and (not alone.isdisjoint(parts) or orders[frozenset(parts)] > 1)
        )

    sets = [label for label, parts in members.items() if len(set(parts)) > 1 and is_set(label, parts)]
    if actual.isdisjoint(sets):
        return
    if len(sets) < 2 and not re.search(r"[|;,]|^\[" if alone.issuperset(members[sets[0]]) else r"[|;]|^\[", sets[0]):
        return
    if not any(is_among(label, options.keep) for label in sets):
        raise Question(
            f"{plan.title(0)} holds sets of labels, such as {quoted(example := min(actual.intersection(sets)))}, but a "
            "confusion matrix takes one class for each case. Judge one label at a time, with a column of yes and no "
            "for it, or count a prediction as right only if the whole set is.",
            [Choice("Each set is one class", options.adding("keep", example))],
            plan.columns,
        )
    # In a row of flags, as [0 1] is, each place stands for a label, so the order matters.
    flags = all(map(_FLAG.fullmatch, uses))
    if not options.exact_names and not flags:
        first: dict[frozenset[str], str] = {}
        ledger.rename({label: first.setdefault(frozenset(members[label]), label) for label in sets})
        ledger.notes.append("Each set of labels was taken as one class, whatever their order.")


def _members(label: str) -> list[str]:
    if is_number(label):
        return [label]
    text = found[1] if (found := _LIST.fullmatch(label)) else label
    parts = (_LISTING if _LISTING.search(text) else _JOINING).split(text)
    return [member for part in parts if (member := folded(part).strip("'\""))] or [label]
