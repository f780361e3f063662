"""What the user chose to see of some cases. Changing it never changes them, so it loses nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from confusion_calculator.core.limits import MAX_NAME_LENGTH


class Class(NamedTuple):
    """A class as it is shown: its name, and the codes of those that it stands for. A new class stands for none."""

    name: str
    sources: tuple[int, ...]


@dataclass(frozen=True)
class View:
    """The model, group, threshold, classes and cut that the user chose to see."""

    # Places among the cases' models: the one that the matrix describes, the one set against it, and those ranked.
    model: int = 0
    rival: int | None = None
    ranked: tuple[int, ...] = ()
    # The name of the one group that is shown.
    group: str | None = None
    threshold: float = 0.5
    # None shows the cases' own. A class that none of these stands for is removed, with its cases and predictions.
    classes: tuple[Class, ...] | None = None
    # A place among the classes shown, where there are two. None lets the names decide.
    positive: int | None = None
    # True says that the classes are a scale in this order, False that their order was made up. None leaves it open.
    ordered: bool | None = None
    # Cases with less confidence than this are handed over to a person, and so go unanswered.
    cut: float = 0.0

    def classes_of(self, labels: Sequence[str]) -> tuple[Class, ...]:
        """The classes that are shown, given the cases' own labels."""
        return tuple(Class(name, (i,)) for i, name in enumerate(labels)) if self.classes is None else self.classes

    def with_classes(self, labels: Sequence[str], changed: Sequence[Class]) -> "View":
        """The view with its classes changed. A chosen positive class stays chosen.

        `labels` are the cases' own. The sources in `changed` are places among the classes that this view shows.
        """
        shown = self.classes_of(labels)
        classes = tuple(
            Class(name, tuple(code for i in places for code in shown[i].sources)) for name, places in changed
        )
        positive = next((i for i, new_class in enumerate(changed[:2]) if self.positive in new_class.sources), None)
        return replace(self, classes=classes, positive=positive)


def regrouped(labels: Sequence[str], groups: Sequence[Sequence[int]]) -> list[Class]:
    """One class for each group of places among the labels, named after its members, as in "cat + dog"."""
    classes = []
    for group in groups:
        name = " + ".join(labels[i] for i in group)
        unfit = len(name) > MAX_NAME_LENGTH or (len(group) > 1 and name in labels)
        classes.append(Class(labels[group[0]] if unfit else name, tuple(group)))
    return classes


def arranged(labels: Sequence[str], order: Sequence[str]) -> list[Class]:
    """The classes that show these labels in that order. A name that is only in `order` gets an empty class."""
    places = {label: (i,) for i, label in enumerate(labels)}
    return [Class(name, places.get(name, ())) for name in order]
