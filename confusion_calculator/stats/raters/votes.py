"""Ratings as sums over items, and the coefficients of agreement as functions of those sums.

Each function takes sums with any leading axes, so that one call gives a figure without each unit in turn.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from confusion_calculator.core.cases import Codes
from confusion_calculator.core.scores import Floats

# Under each name, a number for every item, or a number for every item and class.
Sums = dict[str, Floats]
Statistic = Callable[[Sums], Floats]


class Votes(NamedTuple):
    """Some items, and how the people and one judge labelled them."""

    # For each item and class, how many people gave it.
    table: Floats
    # The judge's label for each item, or NO_ANSWER.
    judged: Codes | None = None


def sums_of(votes: Votes, likeness: Floats) -> Sums:
    """What each item adds to the sums. `likeness` is 1 for two equal labels, and 0 for two that are wholly apart."""
    table, people = votes.table, votes.table.sum(axis=1)
    paired, shares = (people > 1).astype(np.float64), table / people.clip(1)[:, None]
    other_people = (people - 1).clip(1)
    agreeing = paired * (((table @ likeness) * shares).sum(axis=1) - 1) / other_people
    sums = {
        # 1 for an item that two people or more rated.
        "paired": paired,
        # The mean likeness of two people's labels.
        "agreeing": agreeing,
        "shares": shares,
        "differing_ratings": paired * people * (1 - agreeing),
        "ratings": table * paired[:, None],
        # For each class, its ratings times the share of the other people who gave it too.
        "seconded": table * (table - 1) / other_people[:, None],
    }
    if votes.judged is None:
        return sums
    judge_labels = (votes.judged[:, None] == np.arange(len(likeness))) * paired[:, None]
    return sums | {
        "judge_labels": judge_labels,
        "judge_agreeing": ((judge_labels @ likeness) * shares).sum(axis=1),
        "matched": judge_labels * table,
    }


def _alike(first: Floats, second: Floats, likeness: Floats) -> Floats:
    """The likeness of two labels that are drawn by these amounts, added up."""
    total: Floats = ((first @ likeness) * second).sum(axis=-1)
    return total


def _beyond_chance(agreement: Floats, chance: Floats) -> Floats:
    return (agreement - chance) / (1 - chance)


def _prevalence(sums: Sums) -> Floats:
    """Each class's share of an item's ratings, averaged over the items."""
    prevalence: Floats = sums["shares"] / sums["shares"].sum(axis=-1, keepdims=True)
    return prevalence


def observed(sums: Sums) -> Floats:
    """How often two people agree on an item, averaged over the items that two or more rated."""
    return sums["agreeing"] / sums["paired"]


def alpha(sums: Sums, likeness: Floats) -> Floats:
    """Krippendorff's alpha."""
    ratings = sums["ratings"].sum(axis=-1)
    expected = (ratings**2 - _alike(sums["ratings"], sums["ratings"], likeness)) / (ratings - 1)
    coefficient: Floats = 1 - sums["differing_ratings"] / expected
    return coefficient


def fleiss_kappa(sums: Sums, likeness: Floats) -> Floats:
    """Fleiss' kappa, as Gwet extends it to gaps."""
    prevalence = _prevalence(sums)
    return _beyond_chance(observed(sums), _alike(prevalence, prevalence, likeness))


def gwet_ac(sums: Sums, likeness: Floats, used: Codes) -> Floats:
    """Gwet's AC1, or AC2 on a scale. `used` are the classes that some person gave."""
    prevalence, classes = _prevalence(sums), max(len(used), 2)
    impurity = (prevalence * (1 - prevalence)).sum(axis=-1)
    return _beyond_chance(observed(sums), impurity * likeness[np.ix_(used, used)].sum() / (classes * (classes - 1)))


def seconded(sums: Sums, label: int) -> Floats:
    """How often a second person gives a label that one person gave."""
    return sums["seconded"][..., label] / sums["ratings"][..., label]


def judge_observed(sums: Sums) -> Floats:
    """How often the judge agrees with a person. With no answer it agrees with nobody."""
    return sums["judge_agreeing"] / sums["paired"]


def judge_kappa(sums: Sums, likeness: Floats) -> Floats:
    """Kappa between the judge and a person."""
    return _beyond_chance(
        judge_observed(sums), _alike(sums["judge_labels"], _prevalence(sums), likeness) / sums["paired"]
    )


def kappa_gap(sums: Sums, likeness: Floats) -> Floats:
    """Kappa between the judge and a person, less that between two people."""
    return judge_kappa(sums, likeness) - fleiss_kappa(sums, likeness)


def matched(sums: Sums, label: int) -> Floats:
    """How often the judge gives a label that a person gave."""
    return sums["matched"][..., label] / sums["ratings"][..., label]
