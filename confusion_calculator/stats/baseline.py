"""The model against always guessing the biggest class, on the same cases."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from confusion_calculator.stats.contrasts import effective_cases, p_value_of_higher_share
from confusion_calculator.stats.hits import Hits, pooled

# A class within this many standard errors of the biggest may really be the biggest.
_NEAR_TIE = 3


@dataclass(frozen=True)
class Contest:
    """A model's hits beside those of always guessing the biggest class."""

    # For each actual class. At least one has cases.
    classes: Sequence[Hits]
    # The class that the baseline always guesses.
    guess: int
    # The cases that just one of the two gets right, with those that the model gets right as the hits.
    discordant: Hits

    @classmethod
    def of(cls, classes: Sequence[Hits]) -> "Contest":
        """Set the model against the biggest class. Of classes that tie, it takes the one least often found."""
        most = max(hits.weight for hits in classes)
        guess = min((i for i, hits in enumerate(classes) if hits.weight == most), key=lambda i: classes[i].share)
        return cls(classes, guess, pooled([hits.only(right=i != guess) for i, hits in enumerate(classes)]))

    @cached_property
    def p_value(self) -> float:
        """The one-sided p-value that the model is ahead, by McNemar's test."""
        return p_value_of_higher_share(self.discordant, 1, 2)

    @cached_property
    def unpaired_p_value(self) -> float:
        """The one-sided p-value that accuracy exceeds the biggest class's share, as if that share were known."""
        whole = pooled(self.classes)
        return p_value_of_higher_share(whole, self.classes[self.guess].weight, whole.weight)

    @property
    def trailing_p_value(self) -> float:
        """The one-sided p-value that the model is behind, corrected for the classes that may really be the biggest."""
        sizes = [hits.weight for hits in self.classes if hits.weight]
        whole, most = pooled(self.classes), max(sizes)
        case_weight = whole.weight / effective_cases(whole).least
        contenders = sum(most - size <= _NEAR_TIE * math.sqrt((most + size) * case_weight) for size in sizes)
        return min(contenders * p_value_of_higher_share(self.discordant.turned(), 1, 2), 1.0)
