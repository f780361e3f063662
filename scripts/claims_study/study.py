"""The designs in which each claim is false, those in which it is clearly true, and how often it is made."""

import itertools
import math
import zlib
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from . import trials
from .trials import Setting, Trial

MOST_FALSE = 0.05
_MOST_ROUNDS = 10
_GRID = [Setting(*values) for values in itertools.product((2, 3, 8, 20), (10, 50, 1000), (1, 20), (0.7, 0.95))]
_VERDICTS = ("better or worse", "mixed", "a class changed")


class Design(NamedTuple):
    trial: Trial
    claims: Sequence[str]
    settings: Sequence[Setting]


NO_DIFFERENCE = {
    "Accuracy equals the baseline": Design(
        trials.at_the_baseline, ("beats the baseline", "below the baseline"), [s for s in _GRID if s.recall == 0.7]
    ),
    "Equal recalls": Design(trials.equal_classes, ["weakest class"], [s for s in _GRID if s.classes > 2]),
    "Errors up and down alike": Design(
        trials.ratings, ["rates higher or lower"], [s for s in _GRID if s.classes in (3, 8)]
    ),
    "Equal models, same class totals": Design(trials.same_totals, _VERDICTS, _GRID),
    "Equal models, two random samples": Design(trials.two_samples, _VERDICTS, _GRID),
    "Equal models, opposite class mixes": Design(trials.other_mix, _VERDICTS, [s for s in _GRID if s.spread > 1]),
    "Equal models, paired": Design(trials.paired, _VERDICTS, _GRID),
}

_THREE, _EIGHT = Setting(3, 200, 1, 0.8), Setting(8, 100, 1, 0.8)
CLEAR = {
    "70% right; 2 equal classes, 100 cases": Design(
        trials.equal_classes, ["beats the baseline"], [Setting(2, 50, 1, 0.7)]
    ),
    "One recall of 55% among 80%; 8 classes of 100": Design(
        lambda s, random: trials.findings_of(trials.drawn(s.totals(random), [0.55] + [0.8] * 7, random)),
        ["weakest class"],
        [_EIGHT],
    ),
    "Four errors in five go up; 5 points, 300 cases": Design(
        partial(trials.ratings, upward=0.8), ["rates higher or lower"], [Setting(5, 60, 1, 0.7)]
    ),
    "Errors halved from 20%; 3 classes of 200": Design(
        partial(trials.same_totals, second=(1 + _THREE.recalls) / 2), ["better"], [_THREE]
    ),
    "The same, sizes 1 to 5, at the opposite mix": Design(
        partial(trials.other_mix, second=(1 + _THREE.recalls) / 2), ["better"], [_THREE._replace(spread=5)]
    ),
    "Errors halved from 20%; 2 classes, 400 cases, sizes 1 to 20": Design(
        partial(trials.same_totals, second=(1 + Setting(2, 200, 20, 0.8).recalls) / 2),
        ["better"],
        [Setting(2, 200, 20, 0.8)],
    ),
    "Errors cut from 20% to 12%; paired, 300 cases": Design(
        partial(trials.paired, new_errors=0.1), ["better"], [_THREE._replace(cases=100)]
    ),
    "One recall falls from 87% to 50%, the rest rise 10 points; 8 classes of 100": Design(
        partial(trials.same_totals, second=np.append(_EIGHT.recalls[:-1] + 0.1, 0.5)),
        ["a class changed", "mixed"],
        [_EIGHT],
    ),
}


def rates(design: Design, setting: Setting, samples: int) -> dict[str, float]:
    """The highest of many noisy rates is too high, so one near the target gets more samples."""
    random = np.random.default_rng(zlib.crc32(str(setting).encode()))
    made: Counter[str] = Counter()
    for tried in range(samples, samples * _MOST_ROUNDS + 1, samples):
        for _ in range(samples):
            made.update(claim for claim, said in design.trial(setting, random).items() if said)
        found = {claim: made[claim] / tried for claim in design.claims}
        error = math.sqrt(MOST_FALSE * (1 - MOST_FALSE) / tried)
        if not any(-error / 2 < rate - MOST_FALSE < 4 * error for rate in found.values()):
            break
    return found
