"""Several raters' labels as cases: the people's majority, the pair that the grid shows, and items that are alike."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from confusion_calculator.core.cases import MAJORITY, NO_ANSWER, Cases, Codes, Design, Mask, Model, Ratings, examples_of
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.kinds import added, distinct, numbered
from confusion_calculator.core.pooling import merged
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Integers

ItemList = Literal["disputed", "missed"]


def people_of_each(ratings: Ratings) -> Integers:
    """How many people rated each item."""
    return np.bincount(ratings.item[ratings.by_people], minlength=len(ratings.count))


def labels_of(ratings: Ratings, rater: int) -> Codes:
    """One rater's label for each item, or NO_ANSWER. The MAJORITY's is the commonest of the people's, unless tied."""
    labels = np.full(len(ratings.count), NO_ANSWER, dtype=np.int16)
    if rater != MAJORITY:
        by_rater = ratings.rater == rater
        labels[ratings.item[by_rater]] = ratings.label[by_rater]
        return labels
    item, label = ratings.item[ratings.by_people], ratings.label[ratings.by_people]
    votes, most = votes_for_each(item, label), np.zeros(len(labels), dtype=np.int64)
    np.maximum.at(most, item, votes)
    leading = votes == most[item]
    labels[item[leading]] = label[leading]
    labels[np.bincount(item[leading], minlength=len(labels)) > most] = NO_ANSWER
    return labels


def votes_for_each(item: Codes, label: Codes) -> Integers:
    """The votes for each rating's label: how many of its item's ratings have it, itself included."""
    cells = numbered([item, label], len(item))
    return np.bincount(cells)[cells]


def disputed(ratings: Ratings) -> Mask:
    """The items on which people differ."""
    differs = ratings.by_people & (ratings.label != labels_of(ratings, MAJORITY)[ratings.item])
    return np.bincount(ratings.item[differs], minlength=len(ratings.count)) > 0


def missed_by(ratings: Ratings, judge: int) -> Mask:
    """The items on which two people or more all agree, and the judge says otherwise or nothing."""
    missed: Mask = ~disputed(ratings) & (people_of_each(ratings) > 1)
    missed &= labels_of(ratings, judge) != labels_of(ratings, MAJORITY)
    return missed


def listed_items(ratings: Ratings, which: ItemList) -> Mask:
    """The items that people dispute, or those that the ratings' judge misses."""
    if which == "disputed":
        return disputed(ratings)
    if not ratings.judges:
        raise InputError("These raters have no judge. Name its column with predicted.", "items")
    return missed_by(ratings, ratings.judge)


def usual_pair(ratings: Ratings) -> tuple[int, int]:
    """The pair that the grid shows at first.

    It is the majority and the first judge, or else the busiest person and the one who shares most of their items.
    """
    if ratings.judges:
        return MAJORITY, ratings.people
    amounts = (ratings.count * (people_of_each(ratings) > 1))[ratings.item]
    first = int(added(ratings.rater, amounts).argmax())
    shared = (labels_of(ratings, first) >= 0)[ratings.item] & (ratings.rater != first)
    second = int(added(ratings.rater, amounts * shared).argmax())
    return min(first, second), max(first, second)


def cases_of(ratings: Ratings, classes: Sequence[str]) -> Cases:
    """The cases of the ratings' pair: the items that both have a label for. One that a judge lacks is unanswered."""
    first, second = (labels_of(ratings, rater) for rater in ratings.pair)
    shown = (first >= 0) & ((second >= 0) | ratings.shows_a_judge)
    if not shown.any() and ratings.pair[0] != MAJORITY:
        first_name, second_name = (quoted(ratings.raters[rater]) for rater in ratings.pair)
        raise InputError(f"{first_name} and {second_name} rated no item in common. Choose another pair.", "pair")
    design = None
    if ratings.unit is not None and distinct(units := ratings.unit[shown]) > 1:
        design = Design({"unit": ratings.unit_column}, numbered([units], len(units)))
    model = Model(ratings.raters[ratings.pair[1]], second[shown])
    return merged(Cases(tuple(classes), first[shown], ratings.count[shown], (model,), design=design, ratings=ratings))


def with_pair(run: Run, first: int, second: int) -> Run:
    """The same ratings with another pair in the grid. A judge goes last, and only a judge meets the MAJORITY."""
    ratings = run.cases.ratings
    assert ratings
    if first >= ratings.people > second:
        first, second = second, first
    if first == second or second == MAJORITY or (first == MAJORITY and second < ratings.people):
        raise InputError("Choose two different raters, or a judge alone to set it against the majority.", "pair")
    if (first, second) == ratings.pair:
        return run
    cases = cases_of(replace(ratings, pair=(first, second)), run.cases.classes)
    return Run(replace(cases, origin=run.cases.origin), run.view)


def as_shown(run: Run) -> Ratings:
    """The run's ratings in the classes of its view. A rating of a class that was removed is a gap."""
    ratings = run.cases.ratings
    assert ratings
    if run.view.classes is None:
        return ratings
    label = np.array(list(map(run.place_of, range(len(run.cases.classes)))), dtype=np.int16)[ratings.label]
    kept = label >= 0
    return replace(ratings, item=ratings.item[kept], rater=ratings.rater[kept], label=label[kept])


def patterns_of(ratings: Ratings, *, anonymous: bool = False) -> Codes:
    """A code for each item, which those of one unit with the same labels from the same raters share.

    With `anonymous`, it does not matter which person gave a label. Items are told apart by a hash of 64 bits.
    """
    rater = np.where(ratings.by_people, 0, ratings.rater) if anonymous else ratings.rater
    random = np.random.default_rng(0)
    of_label, of_rater = (
        random.integers(2**64, size=int(codes.max(initial=0)) + 1, dtype=np.uint64) for codes in (ratings.label, rater)
    )
    hashes = np.zeros(len(ratings.count), dtype=np.uint64)
    np.add.at(hashes, ratings.item, (of_rater | np.uint64(1))[rater] * of_label[ratings.label])
    return numbered([ratings.unit, np.unique(hashes, return_inverse=True)[1]], len(hashes))


def by_pattern(ratings: Ratings, patterns: Codes) -> Ratings:
    """One item for each pattern, with the count of all that have it."""
    examples = examples_of(patterns)
    kept = np.flatnonzero(examples[patterns[ratings.item]] == ratings.item)
    kept = kept[np.lexsort([ratings.rater[kept], patterns[ratings.item[kept]]])]
    return replace(
        ratings,
        item=patterns[ratings.item[kept]],
        rater=ratings.rater[kept],
        label=ratings.label[kept],
        count=added(patterns, ratings.count).astype(np.int64),
        unit=None if ratings.unit is None else ratings.unit[examples],
    )
