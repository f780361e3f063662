"""One simulated sample of each design, and the claims that the calculator makes about it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from confusion_calculator.analyses.comparison.differences import compare
from confusion_calculator.analyses.comparison.verdict import judge
from confusion_calculator.core.matrix import Matrix, Pairing
from confusion_calculator.report.findings import supported
from confusion_calculator.scenario.results import calculate
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.scenario.settings import Settings
from confusion_calculator.stats.metrics import BRIEF
from confusion_calculator.stats.slopes import Floats

SETTINGS = Settings()
Claims = dict[str, bool]


class Setting(NamedTuple):
    classes: int
    # On average, for each class.
    cases: int
    # The biggest class is this many times the smallest.
    spread: int
    recall: float

    @property
    def shares(self) -> Floats:
        sizes = np.geomspace(1, self.spread, self.classes)
        shares: Floats = sizes / sizes.sum()
        return shares

    @property
    def recalls(self) -> Floats:
        """Unequal, so that a change of class mix moves accuracy. The first class has twice the errors of the last."""
        return 1 - (1 - self.recall) * np.linspace(4 / 3, 2 / 3, self.classes)

    def totals(self, random: Generator) -> Any:
        return random.multinomial(self.cases * self.classes, self.shares)

    def fixed_totals(self) -> Any:
        return np.ceil(self.shares * self.cases * self.classes).astype(np.int64)


def with_hits(totals: Any, hits: Any, random: Generator) -> Matrix:
    """The errors fall evenly on the other classes."""
    size = len(totals)
    errors = random.multinomial(totals - hits, (1 - np.eye(size)) / (size - 1))
    return Matrix.of((errors + np.diag(hits)).tolist())


def drawn(totals: Any, recalls: Any, random: Generator) -> Matrix:
    return with_hits(totals, random.binomial(totals, recalls), random)


def findings_of(matrix: Matrix, ordered: bool | None = None) -> Claims:
    """Before the summary's limit, which could only hide some."""
    found = {finding.kind: finding for finding in supported(calculate(Scenario(matrix, ordered=ordered), brief=True))}
    return {
        "beats the baseline": "beats_baseline" in found,
        "below the baseline": "below_baseline" in found,
        "weakest class": "weakest_class" in found,
        "rates higher or lower": "rating_bias" in found and found["rating_bias"].strong,
    }


def verdict_of(first: Matrix, second: Matrix, pairing: Pairing | None = None) -> Claims:
    judged = judge(compare(first, second, pairing, SETTINGS, wanted=BRIEF), (), SETTINGS.level)
    return {
        "better": judged.verdict == "better",
        "better or worse": judged.verdict in ("better", "worse"),
        "mixed": judged.verdict == "mixed",
        "a class changed": bool(judged.shifts),
    }


def at_the_baseline(setting: Setting, random: Generator) -> Claims:
    return findings_of(drawn(setting.totals(random), setting.shares.max(), random))


def equal_classes(setting: Setting, random: Generator) -> Claims:
    return findings_of(drawn(setting.totals(random), setting.recall, random))


def ratings(setting: Setting, random: Generator, upward: float = 0.5) -> Claims:
    """Errors go to a neighbour, and by default as many up as down."""
    between = np.minimum(setting.shares[1:], setting.shares[:-1]) * (1 - setting.recall)
    errors = np.diag(between * upward, 1) + np.diag(between * (1 - upward), -1)
    shares = errors + np.diag(setting.shares - errors.sum(axis=1))
    table = random.multinomial(setting.cases * setting.classes, shares.ravel()).reshape(shares.shape)
    return findings_of(Matrix.of(table.tolist()), ordered=True)


def same_totals(setting: Setting, random: Generator, second: Any = None) -> Claims:
    """`second` holds the second model's recalls, where they differ."""
    recalls = setting.recalls, setting.recalls if second is None else second
    first, other = (drawn(setting.fixed_totals(), each, random) for each in recalls)
    return verdict_of(first, other)


def two_samples(setting: Setting, random: Generator) -> Claims:
    first, second = (drawn(setting.totals(random), setting.recalls, random) for _ in range(2))
    return verdict_of(first, second)


def other_mix(setting: Setting, random: Generator, second: Any = None) -> Claims:
    """The second sample is five times as large, with its class sizes in the opposite order."""
    totals = setting._replace(cases=5 * setting.cases).totals(random)[::-1]
    first = drawn(setting.totals(random), setting.recalls, random)
    return verdict_of(first, drawn(totals, setting.recalls if second is None else second, random))


def paired(setting: Setting, random: Generator, new_errors: float = 0.5) -> Claims:
    """The second model mends half of the first's errors, and by default makes as many new ones."""
    totals, wrong = setting.totals(random), 1 - setting.recalls
    shares = np.array([wrong * new_errors, wrong / 2, wrong / 2, 1 - wrong * (1 + new_errors)]).T
    only_first, only_second, _, both = random.multinomial(totals, shares).T
    first, second = (with_hits(totals, both + own, random) for own in (only_first, only_second))
    return verdict_of(first, second, Pairing(int(only_first.sum()), int(only_second.sum())))


Trial = Callable[[Setting, Generator], Claims]
