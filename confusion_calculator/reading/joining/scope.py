"""Adds a column such as `dataset` to the key, where the ids start again for each of its values."""

from dataclasses import replace

import numpy as np

from confusion_calculator.core.cases import Codes
from confusion_calculator.core.errors import quoted
from confusion_calculator.core.kinds import distinct
from confusion_calculator.reading.cases.ids import UNKNOWN
from confusion_calculator.reading.joining.columns import Pair
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question

_MOST_TRIED = 8
# If a wider key keeps less than this share of the matches, its column says different things in the two tables.
_NEARLY_ALL = 0.9


def with_scope(pair: Pair, options: ReadOptions) -> Pair:
    """The pair, matched also by a shared column that tells repeated ids apart.

    That is done unasked only where the key was guessed and the column tells the truth's rows apart.
    """
    repeats = list(map(_repeats, pair.ids))
    if not any(repeats):
        return pair
    places = ((pair.predictions.place(name), k) for k, name in enumerate(pair.truth.names))
    shared = [(j, k) for j, k in places if j is not None and k != pair.actual and j not in dict(pair.key)]
    for j, k in [(j, k) for j, k in shared if not pair.predicts(j, options)][:_MOST_TRIED]:
        wider = replace(pair, key=(*pair.key, (j, k)))
        predictions_fewer, truth_fewer = (
            _repeats(ids) < before for ids, before in zip(wider.ids, repeats, strict=True)
        )
        if not (predictions_fewer or truth_fewer) or _partnered(wider, pair) < _NEARLY_ALL * _partnered(pair, pair):
            continue
        if truth_fewer and not any(options.on):
            return wider
        if truth_fewer or not any(options.on):
            name, given = pair.truth.names[k], pair.matched_on(options)
            alone = [] if truth_fewer else [Choice("Match by the ids alone", {"on": given})]
            raise Question(
                f"In {(pair.truth if truth_fewer else pair.predictions).title}, the same ids come with different "
                f"values of {quoted(name)}, so the ids alone may match different cases.",
                [Choice(f"Match by {quoted(name)} too", {"on": [*given, name]}), *alone],
            )
    return pair


def _repeats(ids: Codes) -> int:
    """How many rows have an id that an earlier row has."""
    known = ids[ids != UNKNOWN]
    return len(known) - distinct(known)


def _partnered(matched_by: Pair, pair: Pair) -> int:
    """How many of the ids of `pair` have a prediction that finds its label by the key of `matched_by`."""
    predicted, labelled = matched_by.ids
    return distinct(pair.ids[0][np.isin(predicted, labelled) & (predicted != UNKNOWN)])
