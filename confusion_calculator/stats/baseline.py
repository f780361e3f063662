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
    # For each actual class. At least one has cases.
    classes: Sequence[Hits]
    guess: int
    # The cases that just one of the two gets right, with those that are the model's as the hits.
    duels: Hits

    @classmethod
    def of(cls, classes: Sequence[Hits]) -> "Contest":
        """Of classes that tie for biggest, the guess is the one against which the evidence is weakest."""
        most = max(hits.weight for hits in classes)
        guess = min((i for i, hits in enumerate(classes) if hits.weight == most), key=lambda i: classes[i].share)
        return cls(classes, guess, pooled([hits.only(right=i != guess) for i, hits in enumerate(classes)]))

    @cached_property
    def p_value(self) -> float:
        """McNemar's test that the model is ahead, one-sided."""
        return p_value_of_higher_share(self.duels, 1, 2)

    @cached_property
    def unpaired_p_value(self) -> float:
        """Of accuracy against the biggest class's share, as if that were known."""
        whole = pooled(self.classes)
        return p_value_of_higher_share(whole, self.classes[self.guess].weight, whole.weight)

    @property
    def trailing_p_value(self) -> float:
        """The test that the model is behind. The biggest of several near ties is lucky, so it allows for them."""
        sizes = [hits.weight for hits in self.classes if hits.weight]
        whole, most = pooled(self.classes), max(sizes)
        grain = whole.weight / effective_cases(whole).least
        contenders = sum(most - size <= _NEAR_TIE * math.sqrt((most + size) * grain) for size in sizes)
        return min(contenders * p_value_of_higher_share(self.duels.turned(), 1, 2), 1.0)
