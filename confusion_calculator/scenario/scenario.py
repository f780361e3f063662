"""Everything the user chose, checked. Links, forms and JSON all end up here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.matrix import Matrix
from confusion_calculator.core.polarity import positive_of
from confusion_calculator.core.origin import Uncounted
from confusion_calculator.scenario.ordering import Ordering, ordering_of
from confusion_calculator.scenario.settings import Settings

_POSITIVE_NAMES = {"1", "1.0", "+1", "+", "true", "yes", "positive", "pos"}


@dataclass(frozen=True)
class Scenario:
    matrix: Matrix
    # None lets the names decide.
    chosen_positive: int | None = None
    settings: Settings = field(default_factory=Settings)
    uncounted: Uncounted = field(default_factory=Uncounted)
    # The checked input of each analysis that was asked for, under the analysis's key.
    asked: Mapping[str, Any] = field(default_factory=dict)
    # The names are not the input's own, so they do not tell which class is positive.
    borrowed_names: bool = False
    # True says that the classes are a scale in this order, False that their order was made up. None leaves it open.
    ordered: bool | None = None
    title: str = ""

    @property
    def ordering(self) -> Ordering:
        return ordering_of(self.matrix.labels, self.ordered)

    @property
    def positive(self) -> int | None:
        if self.matrix.size > 2:
            return None
        return default_positive(self.matrix.labels) if self.chosen_positive is None else self.chosen_positive

    @property
    def positive_is_known(self) -> bool:
        """Whether the user or the names say which of two classes is looked for."""
        told = not self.borrowed_names and positive_of(self.matrix.labels) is not None
        return self.matrix.size == 2 and (self.chosen_positive is not None or told)


def default_positive(labels: Sequence[str]) -> int:
    told = positive_of(labels[:2])
    return unstated_positive(labels) if told is None else told


def unstated_positive(labels: Sequence[str]) -> int:
    """The positive class of a link that does not state one. Stored links depend on it, so it never changes."""
    first, second = (label.strip().casefold() in _POSITIVE_NAMES for label in labels[:2])
    return int(second and not first)


def find_class(name: str, labels: Sequence[str]) -> int:
    for spell in (str, str.casefold):
        matches = [i for i, label in enumerate(labels) if spell(label) == spell(name.strip())]
        if len(matches) == 1:
            return matches[0]
    choices = ", ".join(map(quoted, labels[:8]))
    raise InputError(f"No class is called {quoted(name)}. Choose from {choices}.", "positive")
