"""Everything the user chose, checked. Links, forms and JSON all end up here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.matrix import Matrix
from confusion_calculator.scenario.settings import Settings

_POSITIVE_NAMES = {"1", "1.0", "+1", "+", "true", "yes", "positive", "pos"}


@dataclass(frozen=True)
class Scenario:
    matrix: Matrix
    # None lets the names decide.
    chosen_positive: int | None = None
    settings: Settings = field(default_factory=Settings)
    # Cases that were left out for a missing label.
    skipped: int = 0
    # The checked input of each analysis that was asked for, under the analysis's key.
    asked: Mapping[str, Any] = field(default_factory=dict)

    @property
    def positive(self) -> int | None:
        if self.matrix.size > 2:
            return None
        return default_positive(self.matrix.labels) if self.chosen_positive is None else self.chosen_positive


def default_positive(labels: Sequence[str]) -> int:
    first, second = (label.strip().casefold() in _POSITIVE_NAMES for label in labels[:2])
    return int(second and not first)


def find_class(name: str, labels: Sequence[str]) -> int:
    for spell in (str, str.casefold):
        matches = [i for i, label in enumerate(labels) if spell(label) == spell(name.strip())]
        if len(matches) == 1:
            return matches[0]
    choices = ", ".join(map(quoted, labels[:8]))
    raise InputError(f"No class is called {quoted(name)}. Choose from {choices}.", "positive")
