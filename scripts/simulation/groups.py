"""Trials of what is said about groups and about several models. Where one differs, it is the first."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from confusion_calculator.analyses.groups import gaps
from confusion_calculator.analyses.models.answer import ModelsAnswer
from confusion_calculator.stats.estimate import Level
from confusion_calculator.stats.hits import Hits
from confusion_calculator.stats.outliers import standing_out

from .product import Outcomes, report

_RISK = 0.05


class Groups(NamedTuple):
    """The true sizes and recalls of some groups."""

    sizes: list[int]
    # The share of each class that is got right.
    recalls: list[float]
    # The classes' shares. None draws another mix for each group.
    mix: list[float] | None = None
    # The first group's own recalls, where it differs.
    first: list[float] | None = None


def _claims(named: Collection[int], *, first_differs: bool) -> Outcomes:
    """Whether the named places include a wrong one, and whether they include the first."""
    yield "one like the rest is named", any(place > 0 or not first_differs for place in named)
    yield "the one that differs is named", 0 in named


def groups(truth: Groups, random: Generator) -> Outcomes:
    """Which groups are said to stand out."""
    recalls = [truth.first or truth.recalls, *[truth.recalls] * (len(truth.sizes) - 1)]
    cases = random.multinomial(truth.sizes, truth.mix or random.dirichlet(np.ones(len(recalls[0])), len(recalls)))
    hits = random.binomial(cases, recalls).tolist()
    named = standing_out([list(map(Hits, *rows)) for rows in zip(hits, cases.tolist(), strict=True)], _RISK)
    return _claims(named, first_differs=bool(truth.first))


def models(count: int, cases: int, random: Generator, *, paired: bool, handicap: float = 0.0) -> Outcomes:
    """Which models are said to be behind the best.

    Each gets 85% right, the first less its handicap. Paired ones share their hard cases.
    """
    draws = random.random((count, cases))
    if paired:
        draws = np.where(random.random((count, cases)) < 0.7, random.random(cases), draws)
    hits = (draws < np.array([[0.85 - handicap], *[[0.85]] * (count - 1)])).astype(np.int64)
    entries = [{"name": f"m{i}", "counts": [[n, cases - n], [0, 0]]} for i, n in enumerate(hits.sum(axis=1).tolist())]
    request = {"models": entries} | ({"only_right": (hits @ (1 - hits).T).tolist()} if paired else {})
    ranking = report(entries[0]["counts"], brief=True, models=request).answers["models"]
    assert isinstance(ranking, ModelsAnswer)
    named = [row.index for row in ranking.rows if row.place.p_value is not None and row.place.p_value <= _RISK]
    return _claims(named, first_differs=bool(handicap))


def largest_gap(sizes: Sequence[int], rates: Sequence[float], random: Generator) -> Outcomes:
    """Whether the largest gap's interval holds the true gap between the two groups that were picked."""
    if gap := gaps.largest_gap(list(map(Hits, random.binomial(sizes, rates).tolist(), sizes)), Level()):
        _, low, high = gap.difference.numbers
        yield "largest gap", low <= rates[gap.highest] - rates[gap.lowest] <= high
