"""Cells that hold several labels, in a table that is being read as classes."""

import re
from collections import Counter
from collections.abc import Set

from confusion_calculator.core.errors import quoted
from confusion_calculator.core.names import folded, is_among
from confusion_calculator.reading.cases.ledger import Ledger
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.sets.cells import is_listed, items_in
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import EACH_LABEL, Choice, Question

_HALVES_AND_QUARTERS = {"5", "50", "25", "75"}
_FLAG = re.compile(r"[01](?:\.0*)?|true|false")
# The first marks part lists. The others are as often part of one name, as in "3+4" or "very good".
_LISTING, _JOINING = re.compile(r"[|;,]"), re.compile(r"[+/&]| and | ")


def sets_among(actual: Set[str], labels: Set[str]) -> dict[str, list[str]]:
    """Those of some labels that are sets, each with its members. Empty unless an `actual` one plainly is a set.

    "bug; ui" is a set where its members also come in other labels, and "Smith, J." alone is not.
    """
    # A comma between numbers is a decimal one where classes are mostly halves and quarters, as ratings may be.
    endings = {label.rpartition(",")[2] for label in labels if "," in label and is_number(label)}
    has_decimals = len(endings - _HALVES_AND_QUARTERS) < 2
    members = {label: _members(label, has_decimals=has_decimals) for label in sorted(labels)}
    alone = {parts[0] for parts in members.values() if len(parts) == 1}
    uses = Counter(part for parts in members.values() for part in set(parts))
    orders = Counter(frozenset(parts) for parts in {tuple(parts) for parts in members.values()})

    def is_set(label: str, parts: list[str]) -> bool:
        if is_listed([label]):
            return True
        if not _LISTING.search(label):
            return alone.issuperset(parts) and not all(map(is_number, parts))
        recurs = all(uses[part] > 1 for part in parts)
        return recurs and (not alone.isdisjoint(parts) or orders[frozenset(parts)] > 1)

    sets = [label for label, parts in members.items() if len(set(parts)) > 1 and is_set(label, parts)]
    if actual.isdisjoint(sets):
        return {}
    if len(sets) == 1:
        # A lone set needs a plain mark. A comma will do only if each of its members is also a label by itself.
        plain_marks = r"[|;,]|^\[" if alone.issuperset(members[sets[0]]) else r"[|;]|^\["
        if not re.search(plain_marks, sets[0]):
            return {}
    return {label: members[label] for label in sets}


def sets_question(plan: Plan, example: str, options: ReadOptions) -> Question:
    """Asks how to judge a column of sets."""
    return Question(
        f"{plan.title(0)} holds sets of labels, such as {quoted(example)}. Judge each label by itself, or count a "
        "prediction as right only if the whole set is.",
        [EACH_LABEL, Choice("Each set is one class", options.adding("keep", example))],
        plan.columns,
    )


def settle_sets(ledger: Ledger, plan: Plan, options: ReadOptions) -> None:
    """Asks about any sets, unless the user takes each as one class, whatever the order of its labels."""
    actual = ledger.labels(0)
    if not (sets := sets_among(actual, actual.union(*map(ledger.labels, range(1, len(plan.labels)))))):
        return
    if options.sets is None and not any(is_among(label, options.keep) for label in sets):
        raise sets_question(plan, min(actual.intersection(sets)), options)
    # In a row of flags, as [0 1] is, each place stands for a label, so the order matters.
    if not options.exact_names and not all(_FLAG.fullmatch(part) for parts in sets.values() for part in parts):
        first: dict[frozenset[str], str] = {}
        ledger.rename({label: first.setdefault(frozenset(parts), label) for label, parts in sets.items()})
        ledger.notes.append("Each set of labels was taken as one class, whatever their order.")


def _members(label: str, *, has_decimals: bool) -> list[str]:
    """The parts of a label that may be a set, in lower case and without spaces. Any other label is its one member."""
    if is_number(label) and (has_decimals or "," not in label):
        return [label]
    marks = _LISTING if _LISTING.search(label) else _JOINING
    parts = items_in(label) or marks.split(label)
    return [member for part in parts if (member := folded(part).strip("'\""))] or [label]
