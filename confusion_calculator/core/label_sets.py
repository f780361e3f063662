"""Cases that each have a set of labels, reduced to the sums that their figures need.

Links and exports store these records, so a field is never renamed, moved or removed.
"""

from typing import Annotated

from msgspec import Meta

from confusion_calculator.core.limits import MAX_CLASSES
from confusion_calculator.core.schema import Count, Record

# How many times a figure's variance is that which independent cases and labels would give.
DesignEffect = Annotated[float, Meta(ge=1, le=1e18)]
LabelPlace = Annotated[int, Meta(ge=0, lt=MAX_CLASSES)]


class LabelCounts(Record, frozen=True, array_like=True):
    """One label's outcomes in the cases that were answered."""

    name: str
    tp: Count
    fp: Count
    fn: Count
    # The cases that have it and got no answer.
    unanswered: Count
    # Its misses in which no wrong label was given.
    unreplaced: Count
    # The wrong labels that were most often given where it was missed, each with its cases.
    replaced_by: tuple[tuple[LabelPlace, Count], ...]
    # By a metric's key. Empty where the cases have no units.
    effects: dict[str, DesignEffect]


class LabelSets(Record, frozen=True):
    """Every label's counts, and the figures that need whole cases, such as the exact matches."""

    labels: Annotated[tuple[LabelCounts, ...], Meta(min_length=1, max_length=MAX_CLASSES)]
    answered: Count
    unanswered: Count
    # The cases whose whole set was right.
    exact: Count
    # By a figure's name, such as "macro f1".
    effects: dict[str, DesignEffect]
    # The label whose two-by-two is the matrix.
    shown: LabelPlace = 0
    unit_column: str = ""
    units: Count = 0

    @property
    def names(self) -> list[str]:
        """The labels' names."""
        return [label.name for label in self.labels]

    @property
    def worst_first(self) -> list[int]:
        """The labels' places, by their misses and then by their false alarms."""
        return sorted(range(len(self.labels)), key=lambda i: (-self.labels[i].fn, -self.labels[i].fp))

    def cells_of(self, label: LabelCounts) -> tuple[int, int, int, int]:
        """A label's TP, FP, FN and TN."""
        return label.tp, label.fp, label.fn, self.answered - label.tp - label.fp - label.fn
