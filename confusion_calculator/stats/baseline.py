"""The model against always guessing the biggest class, on the same cases."""

import math
from typing import NamedTuple

from confusion_calculator.stats.binomial import chance_of_at_least
from confusion_calculator.stats.tally import Tally

# A class within this many standard errors of the biggest may really be the biggest.
_NEAR_TIE = 3


class Contest(NamedTuple):
    guess: int
    # The cases that only the model gets right, and those that only the guess does.
    wins: int
    losses: int

    @property
    def p_value(self) -> float:
        """McNemar's exact test that the model is ahead, one-sided."""
        return chance_of_at_least(self.wins, self.wins + self.losses, 1, 2)


def contest(tally: Tally) -> Contest:
    """Of classes that tie for biggest, the guess is the one against which the evidence is weakest."""
    most = max(tally.rows)
    guess = min((i for i, cases in enumerate(tally.rows) if cases == most), key=lambda i: tally.cells[i].tp)
    return Contest(guess, tally.correct - tally.cells[guess].tp, tally.cells[guess].fn)


def chance_of_trailing(tally: Tally) -> float:
    """The test that the model is behind. The biggest of several near ties is lucky, so it allows for their number."""
    guess, wins, losses = contest(tally)
    most = tally.rows[guess]
    contenders = sum(most - cases <= _NEAR_TIE * math.sqrt(most + cases) for cases in tally.rows if cases)
    return min(contenders * chance_of_at_least(losses, wins + losses, 1, 2), 1.0)
