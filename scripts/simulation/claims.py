"""Trials of the claims that the summary and a comparison's verdict make."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from confusion_calculator.core.scores import Floats
from confusion_calculator.report.findings import supported

from .product import Outcomes, answer, report


class Classes(NamedTuple):
    """A truth about some classes' sizes and recalls."""

    classes: int
    # On average, for each class.
    cases: int
    # The biggest class is this many times the smallest.
    spread: int
    recall: float

    @property
    def shares(self) -> Floats:
        """Each class's share of the cases, rising geometrically."""
        sizes = np.geomspace(1, self.spread, self.classes)
        shares: Floats = sizes / sizes.sum()
        return shares

    @property
    def recalls(self) -> Floats:
        """Recalls around `recall`, of which the first has twice the errors of the last.

        They are unequal, so that a change of class mix moves accuracy.
        """
        return 1 - (1 - self.recall) * np.linspace(4 / 3, 2 / 3, self.classes)

    def totals(self, random: Generator) -> Any:
        """Each class's cases in a random sample."""
        return random.multinomial(self.cases * self.classes, self.shares)

    def fixed_totals(self) -> Any:
        """Each class's expected cases, rounded up."""
        return np.ceil(self.shares * self.cases * self.classes).astype(np.int64)

    def __str__(self) -> str:
        return f"{self.classes} classes of {self.cases:,}, 1:{self.spread}, {self.recall:.0%}"


def with_hits(totals: Any, hits: Any, random: Generator) -> Any:
    """A matrix with these row totals and hits. The errors fall evenly on the other classes."""
    size = len(totals)
    errors = random.multinomial(totals - hits, (1 - np.eye(size)) / (size - 1))
    return errors + np.diag(hits)


def drawn(totals: Any, recalls: Any, random: Generator) -> Any:
    """A random matrix with these row totals and true recalls."""
    return with_hits(totals, random.binomial(totals, recalls), random)


def findings_of(counts: Any, **request: Any) -> Outcomes:
    """Which claims a matrix supports, before the summary's limit on their number, which could only hide some."""
    findings = {finding.kind: finding for finding in supported(report(counts, brief=True, **request).results)}
    yield "beats the baseline", "beats_baseline" in findings
    yield "below the baseline", "below_baseline" in findings
    yield "weakest class", "weakest_class" in findings
    yield "rates higher or lower", "rating_bias" in findings and findings["rating_bias"].strong


def verdict_of(first: Any, second: Any, **compare: Any) -> Outcomes:
    """Which claims the comparison of two matrices makes."""
    comparison = answer("compare", first, compare={"counts": second.tolist(), **compare})["comparison"]
    yield "better", comparison["verdict"] == "better"
    yield "better or worse", comparison["verdict"] in ("better", "worse")
    yield "mixed", comparison["verdict"] == "mixed"
    yield "a class changed", bool(comparison["changed_classes"])


def at_the_baseline(truth: Classes, random: Generator) -> Outcomes:
    """The claims about a model that is just as accurate as guessing the biggest class."""
    return findings_of(drawn(truth.totals(random), truth.shares.max(), random))


def equal_classes(truth: Classes, random: Generator) -> Outcomes:
    """The claims about a model with the same recall in every class."""
    return findings_of(drawn(truth.totals(random), truth.recall, random))


def given_recalls(truth: Classes, random: Generator, recalls: Sequence[float]) -> Outcomes:
    """The claims about a model with these recalls."""
    return findings_of(drawn(truth.totals(random), recalls, random))


def ratings(truth: Classes, random: Generator, upward: float = 0.5) -> Outcomes:
    """The claims about ratings whose errors go to a neighbour, by default as many up as down."""
    between = np.minimum(truth.shares[1:], truth.shares[:-1]) * (1 - truth.recall)
    errors = np.diag(between * upward, 1) + np.diag(between * (1 - upward), -1)
    shares = errors + np.diag(truth.shares - errors.sum(axis=1))
    table = random.multinomial(truth.cases * truth.classes, shares.ravel()).reshape(shares.shape)
    return findings_of(table, ordered=True)


def same_totals(truth: Classes, random: Generator, second: Any = None) -> Outcomes:
    """The verdict on two models with the same class totals. `second` holds the second's recalls, if they differ."""
    recalls = truth.recalls, truth.recalls if second is None else second
    first, other = (drawn(truth.fixed_totals(), model_recalls, random) for model_recalls in recalls)
    return verdict_of(first, other)


def two_samples(truth: Classes, random: Generator) -> Outcomes:
    """The verdict on two random samples from one model."""
    first, second = (drawn(truth.totals(random), truth.recalls, random) for _ in range(2))
    return verdict_of(first, second)


def other_mix(truth: Classes, random: Generator, second: Any = None) -> Outcomes:
    """The verdict where the second sample is five times as large, with its class sizes in the opposite order."""
    totals = truth._replace(cases=5 * truth.cases).totals(random)[::-1]
    first = drawn(truth.totals(random), truth.recalls, random)
    return verdict_of(first, drawn(totals, truth.recalls if second is None else second, random))


def paired(truth: Classes, random: Generator, new_errors: float = 0.5) -> Outcomes:
    """The verdict on paired models. The second mends half of the first's errors, and by default makes as many anew."""
    totals, wrong = truth.totals(random), 1 - truth.recalls
    shares = np.array([wrong * new_errors, wrong / 2, wrong / 2, 1 - wrong * (1 + new_errors)]).T
    only_first, only_second, _, both = random.multinomial(totals, shares).T
    first, second = (with_hits(totals, both + alone, random) for alone in (only_first, only_second))
    return verdict_of(
        first, second, paired={"only_first_right": int(only_first.sum()), "only_second_right": int(only_second.sum())}
    )
