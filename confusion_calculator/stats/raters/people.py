"""Who disagrees: each person against the others on the same items, and each pair of people."""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from confusion_calculator.core.cases import Codes, Ratings, examples_of
from confusion_calculator.core.kinds import added, numbered
from confusion_calculator.core.raters import labels_of, votes_for_each
from confusion_calculator.core.scores import Floats

# Past this many people, the pairs are too many to list.
MOST_PAIRED = 30
# A person whose agreement is within this of the others' does not stand apart, however many items show it.
_SLIGHT = 0.05


class Person(NamedTuple):
    """One person, on their items that someone else rated too."""

    name: str
    items: int
    # How often another person gave their label, and how often any two people agreed on those items.
    agreement: float | None
    usual: float | None
    stands_apart: bool


class RaterPair(NamedTuple):
    """Two people, on the items that both rated. Cohen's kappa is None where both gave one label throughout."""

    first: int
    second: int
    items: int
    agreement: float
    kappa: float | None


def people_in(ratings: Ratings, significance: float) -> list[Person]:
    """Each person's agreement with the others.

    A person stands apart who is the dissenter more often than if each item's labels were dealt out at random.
    """
    item, rater, label = (codes[ratings.by_people] for codes in (ratings.item, ratings.rater, ratings.label))
    people = np.bincount(item)[item]
    count = ratings.count[item] * (people > 1)
    agreement = (votes_for_each(item, label) - 1) / (people - 1).clip(1)
    usual = added(item, agreement)[item] / people
    shortfall = usual - agreement

    def by_person(amounts: Floats) -> list[float]:
        totals: list[float] = added(rater, count * amounts, ratings.people).tolist()
        return totals

    variances = by_person(added(item, shortfall**2)[item] / people)
    effects = [1.0] * ratings.people
    if ratings.unit is not None:
        effects = _design_effects(
            rater, ratings.unit[item], count.astype(np.float64), shortfall, ratings.people
        ).tolist()
    needed_surprise, largest = math.log(ratings.people / significance), float(shortfall.max())
    persons = []
    columns = ratings.raters, by_person(np.ones(len(item))), by_person(agreement), by_person(usual), variances, effects
    for name, items, agreeing, expected, variance, effect in zip(*columns, strict=False):
        is_apart = (
            expected - agreeing > _SLIGHT * items
            and _surprise(expected - agreeing, variance, largest) > needed_surprise * effect
        )
        agreed, usually = (total / items if items else None for total in (agreeing, expected))
        persons.append(Person(name, round(items), agreed, usually, is_apart))
    return persons


def _surprise(total: float, variance: float, largest: float) -> float:
    """Minus the log of Bennett's bound on the chance of so large a sum. It holds though dissent is rare."""
    ratio = largest * total / variance
    return variance / largest**2 * ((1 + ratio) * math.log1p(ratio) - ratio)


def _design_effects(rater: Codes, unit: Codes, count: Floats, values: Floats, people: int) -> Floats:
    """Each person's design effect, at least 1: how many times more their values' sum varies because of the units."""
    centred = values - (added(rater, count * values) / added(rater, count).clip(1))[rater]
    cells = numbered([rater, unit], len(rater))
    between = added(rater[examples_of(cells)], added(cells, count * centred) ** 2, people)
    effects: Floats = (between / added(rater, count * centred**2, people).clip(1e-12)).clip(1)
    return effects


def pairs_in(ratings: Ratings, classes: int) -> list[RaterPair]:
    """The pairs that have items in common, those that agree least first. Empty past MOST_PAIRED people."""
    if ratings.people > MOST_PAIRED:
        return []
    # A gap goes to a row and column of its own.
    labels = [labels_of(ratings, rater) + np.intp(1) for rater in range(ratings.people)]
    pairs, count, side = [], ratings.count.astype(np.float64), classes + 1
    for first, second in combinations(range(len(labels)), 2):
        table = np.bincount(labels[first] * side + labels[second], count, side**2).reshape(side, side)[1:, 1:]
        if items := float(table.sum()):
            agreement, chance = float(table.trace() / items), float(table.sum(axis=0) @ table.sum(axis=1) / items**2)
            kappa = (agreement - chance) / (1 - chance) if chance < 1 else None
            pairs.append(RaterPair(first, second, round(items), agreement, kappa))
    return sorted(pairs, key=lambda pair: pair.agreement)
