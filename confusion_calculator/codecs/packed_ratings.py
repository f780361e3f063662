"""Several raters' labels in packed cases, and back."""

from dataclasses import replace

import numpy as np

from confusion_calculator.codecs.packed_format import PackedRatings
from confusion_calculator.core.cases import MAJORITY, Ratings
from confusion_calculator.core.kinds import distinct
from confusion_calculator.core.limits import MAX_COUNT, MAX_GRID_CLASSES, MAX_MODELS, MAX_RATINGS
from confusion_calculator.core.matrix import clipped_label
from confusion_calculator.core.raters import cases_of
from confusion_calculator.core.run import Run


def packed_ratings(ratings: Ratings) -> PackedRatings:
    """The stored form of ratings, which must go item by item, as merged ones do."""
    return PackedRatings(
        ratings.raters,
        ratings.people,
        np.bincount(ratings.item, minlength=len(ratings.count)).tolist(),
        ratings.rater.tolist(),
        ratings.label.tolist(),
        ratings.count.tolist(),
        None if ratings.unit is None else np.diff(ratings.unit, prepend=0).tolist(),
        ratings.unit_column,
        ratings.pair,
    )


def with_ratings(run: Run, given: PackedRatings) -> Run:
    """The run with the cases that follow from these ratings. Raises a ValueError if they are damaged."""
    classes, (first, second) = run.cases.classes, given.pair
    names = tuple(map(clipped_label, given.raters))
    lengths_fit = (
        sum(given.sizes) == len(given.rater) == len(given.label) <= MAX_RATINGS
        and 0 < len(given.sizes) == len(given.count) == len(given.sizes if given.unit is None else given.unit)
        and 2 <= given.people <= len(set(names)) == len(names) <= given.people + MAX_MODELS
    )
    codes_fit = (
        set(given.rater) <= set(range(len(names)))
        and set(given.label) <= set(range(len(classes)))
        and set(given.unit or ()) <= {0, 1}
        and MAJORITY <= first < len(names)
        and 0 <= second < len(names)
    )
    if not (lengths_fit and codes_fit and len(classes) <= MAX_GRID_CLASSES and sum(given.count) <= MAX_COUNT):
        raise ValueError
    ratings = Ratings(
        names,
        given.people,
        np.repeat(np.arange(len(given.sizes)), given.sizes),
        np.array(given.rater, dtype=np.int32),
        np.array(given.label, dtype=np.int16),
        np.array(given.count, dtype=np.int64),
        None if given.unit is None else np.cumsum(given.unit),
        clipped_label(given.unit_column),
        given.pair,
    )
    if distinct(ratings.item, ratings.rater) < len(ratings.item) or len(run.cases.models) > 1 or run.cases.grouping:
        raise ValueError
    return Run(replace(cases_of(ratings, classes), origin=run.cases.origin), run.view)
