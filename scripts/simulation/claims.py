"""Trials of the claims that the summary and a comparison's verdict make."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from confusion_calculator.core.scores import Floats
from confusion_calculator.report.findings import supported

from .product import Outcomes, answer, report


class Classes(NamedTuple):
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

    def __str__(self) -> str:
        return f"{self.classes} classes of {self.cases:,}, 1:{self.spread}, {self.recall:.0%}"


def with_hits(totals: Any, hits: Any, random: Generator) -> Any:
    """The errors fall evenly on the other classes."""
    size = len(totals)
    errors = random.multinomial(totals - hits, (1 - np.eye(size)) / (size - 1))
    return errors + np.diag(hits)


def drawn(totals: Any, recalls: Any, random: Generator) -> Any:
    return with_hits(totals, random.binomial(totals, recalls), random)


def findings_of(counts: Any, **request: Any) -> Outcomes:
    """Before the summary's limit, which could only hide some."""
    found = {finding.kind: finding for finding in supported(report(counts, brief=True, **request).results)}
    yield "beats the baseline", "beats_baseline" in found
    yield "below the baseline", "below_baseline" in found
    yield "weakest class", "weakest_class" in found
    yield "rates higher or lower", "rating_bias" in found and found["rating_bias"].strong


def verdict_of(first: Any, second: Any, **compare: Any) -> Outcomes:
    found = answer("compare", first, compare={"counts": second.tolist(), **compare})["comparison"]
    yield "better", found["verdict"] == "better"
    yield "better or worse", found["verdict"] in ("better", "worse")
    yield "mixed", found["verdict"] == "mixed"
    yield "a class changed", bool(found["changed_classes"])


def at_the_baseline(truth: Classes, random: Generator) -> Outcomes:
    return findings_of(drawn(truth.totals(random), truth.shares.max(), random))


def equal_classes(truth: Classes, random: Generator) -> Outcomes:
    return findings_of(drawn(truth.totals(random), truth.recall, random))


def given_recalls(truth: Classes, random: Generator, recalls: Sequence[float]) -> Outcomes:
    return findings_of(drawn(truth.totals(random), recalls, random))


def ratings(truth: Classes, random: Generator, upward: float = 0.5) -> Outcomes:
    """Errors go to a neighbour, and by default as many up as down."""
    between = np.minimum(truth.shares[1:], truth.shares[:-1]) * (1 - truth.recall)
    errors = np.diag(between * upward, 1) + np.diag(between * (1 - upward), -1)
    shares = errors + np.diag(truth.shares - errors.sum(axis=1))
    table = random.multinomial(truth.cases * truth.classes, shares.ravel()).reshape(shares.shape)
    return findings_of(table, ordered=True)


def same_totals(truth: Classes, random: Generator, second: Any = None) -> Outcomes:
    """`second` holds the second model's recalls, where they differ."""
    recalls = truth.recalls, truth.recalls if second is None else second
    first, other = (drawn(truth.fixed_totals(), each, random) for each in recalls)
    return verdict_of(first, other)


def two_samples(truth: Classes, random: Generator) -> Outcomes:
    first, second = (drawn(truth.totals(random), truth.recalls, random) for _ in range(2))
    return verdict_of(first, second)


def other_mix(truth: Classes, random: Generator, second: Any = None) -> Outcomes:
    """The second sample is five times as large, with its class sizes in the opposite order."""
    totals = truth._replace(cases=5 * truth.cases).totals(random)[::-1]
    first = drawn(truth.totals(random), truth.recalls, random)
    return verdict_of(first, drawn(totals, truth.recalls if second is None else second, random))


def paired(truth: Classes, random: Generator, new_errors: float = 0.5) -> Outcomes:
    """The second model mends half of the first's errors, and by default makes as many new ones."""
    totals, wrong = truth.totals(random), 1 - truth.recalls
    shares = np.array([wrong * new_errors, wrong / 2, wrong / 2, 1 - wrong * (1 + new_errors)]).T
    only_first, only_second, _, both = random.multinomial(totals, shares).T
    first, second = (with_hits(totals, both + own, random) for own in (only_first, only_second))
    return verdict_of(
        first, second, paired={"only_first_right": int(only_first.sum()), "only_second_right": int(only_second.sum())}
    )
