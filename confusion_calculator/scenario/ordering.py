"""Whether a matrix's classes are a scale, and where each stands on it."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.scales import may_be_codes, order_of, values_of
from confusion_calculator.stats.scale import Order, Scale, Unordered, even_scale

UNORDERED = Unordered("the order of the classes is not known; if they are a scale, set it on the page or with “order”")
_HIGHEST_POINT = 10


class Ordering(NamedTuple):
    order: Order
    # Whether the classes are known to be ratings, so that the headline and the summary treat them so.
    is_scale: bool = False


@lru_cache(maxsize=8)
def ordering_of(labels: tuple[str, ...], ordered: bool | None) -> Ordering:
    size = len(labels)
    # Two classes are one step apart whichever comes first.
    if size == 2:
        return Ordering(even_scale(size))
    if ordered is False:
        return Ordering(UNORDERED)
    places, rising = order_of(labels), list(range(size))
    if places not in (rising, rising[::-1]):
        return Ordering(even_scale(size), bool(ordered))
    return Ordering(_named_scale(labels, places), bool(ordered) or not may_be_codes(labels))


def widened(labels: tuple[str, ...], ordered: bool | None, wider: tuple[str, ...]) -> Order:
    """The order once more classes have been put at the end, which need not be their place on a scale."""
    own = ordering_of(labels, ordered)
    if wider == labels:
        return own.order
    places = order_of(wider)
    if ordered is not False and places:
        return _named_scale(wider, places)
    return UNORDERED if own.is_scale or ordered is False else even_scale(len(wider))


def _named_scale(labels: Sequence[str], places: Sequence[int]) -> Scale:
    if values := values_of(labels):
        # Ratings of 1, 3 and 5 come from a scale that has 2 and 4 too.
        points = all(value.is_integer() and abs(value) <= _HIGHEST_POINT for value in values)
        with suppress(InputError):
            return Scale.of(values, 1 if points else None)
    return Scale(tuple(map(places.index, range(len(labels)))), 1)
