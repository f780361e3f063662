"""How often each outcome of a setting comes about."""

import math
import zlib
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .product import Outcomes

Trial = Callable[[np.random.Generator], Outcomes]
_MOST_ROUNDS = 8


class Target(NamedTuple):
    """One table of the study, and what its rates should be."""

    title: str
    # No setting's rate should lie past this: under it where `side` is -1, and over it where that is 1.
    limit: float | None = None
    side: int = -1
    # The range in which a row's mean rate should lie.
    mean: tuple[float, float] = (0.0, 1.0)

    def excess(self, rate: float) -> float:
        """How far a rate lies past the limit. It is negative on the right side of it."""
        return -math.inf if self.limit is None else (rate - self.limit) * self.side


COVERAGE = Target("95% intervals that hold the truth", 0.90, mean=(0.935, 0.97))
# A sample without errors cannot tell a rate of 0 from one that it was too small to show, and must allow for both.
CAUTIOUS = Target("95% intervals where a sample may miss what matters", 0.90)
FALSE_CLAIMS = Target("Claims made where there is no difference", 0.05, side=1)
FOUND = Target("Clear differences that are found")
FOR_CONTRAST = Target("For contrast: what other methods hold")


class Setting(NamedTuple):
    """A trial with its truth, and the place in the study's tables where its rates go."""

    target: Target
    # Settings with the same row are summarised together.
    row: str
    # What sets it apart within its row. The seed comes from this.
    name: str
    trial: Trial
    samples: int
    # The outcomes that count. Empty takes all.
    outcomes: tuple[str, ...] = ()
    # Whether it is held to the target's limit. Every setting counts in the mean.
    held_to_limit: bool = True


def rates(setting: Setting, most_rounds: int = _MOST_ROUNDS) -> dict[str, float]:
    """Repeat a setting's trial, and give the rate of each outcome.

    The worst of many noisy rates is too bad, so a setting with a rate near its limit gets more samples.
    """
    random = np.random.default_rng(zlib.crc32(setting.name.encode()))
    tried: Counter[str] = Counter()
    happenings: Counter[str] = Counter()
    for _ in range(most_rounds if setting.held_to_limit else 1):
        for _ in range(setting.samples):
            for name, happened in setting.trial(random):
                if not setting.outcomes or name in setting.outcomes:
                    tried[name] += 1
                    happenings[name] += bool(happened)
        # A figure that is seldom defined says more about the seed than about the method.
        observed = {name: happenings[name] / count for name, count in tried.items() if count >= setting.samples / 5}
        if not any(_near_limit(setting.target, rate, tried[name]) for name, rate in observed.items()):
            break
    return observed


def _near_limit(target: Target, rate: float, tries: int) -> bool:
    """Whether a rate is less than one standard error inside the limit, and less than three outside."""
    if target.limit is None:
        return False
    error = math.sqrt(target.limit * (1 - target.limit) / tries)
    return -error < target.excess(rate) < 3 * error
