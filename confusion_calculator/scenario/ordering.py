"""Whether a matrix's classes are a scale, and where each stands on it."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.scales import may_be_codes, order_of, values_of
from confusion_calculator.stats.scale import Order, Scale, Unordered, even_scale

UNORDERED = Unordered("the order of the classes is not known; if they are a scale, set it on the page or with “order”")
_HIGHEST_POINT = 10
# On a finer scale than this, a step is the smallest gap.
_MOST_VALUES = 50


class Ordering(NamedTuple):
    """The classes' order, and whether they are known to be a scale."""

    order: Order
    # Whether the classes are known to be ratings, so that the headline and the summary treat them so.
    is_scale: bool = False


@lru_cache(maxsize=8)
def ordering_of(labels: tuple[str, ...], ordered: bool | None, sizes: tuple[int, ...] = ()) -> Ordering:
    """The ordering of these classes, from their names and from whether the user said that they are `ordered`.

    `sizes` are the classes' actual cases, which tell the length of a step where the numbers leave it open.
    """
    size = len(labels)
    # Two classes are one step apart whichever comes first.
    if size == 2:
        return Ordering(even_scale(size))
    if ordered is False:
        return Ordering(UNORDERED)
    places, rising = order_of(labels), list(range(size))
    if places not in (rising, rising[::-1]):
        return Ordering(even_scale(size), bool(ordered))
    return Ordering(_named_scale(labels, places, sizes), bool(ordered) or not may_be_codes(labels))


def widened(ordering: Ordering, labels: tuple[str, ...], ordered: bool | None, wider: tuple[str, ...]) -> Order:
    """The order once more classes have been put at the end, which need not be their place on a scale."""
    if wider == labels:
        return ordering.order
    places = order_of(wider)
    if ordered is not False and places:
        return _named_scale(wider, places)
    return UNORDERED if ordering.is_scale or ordered is False else even_scale(len(wider))


def _named_scale(labels: Sequence[str], places: Sequence[int], sizes: Sequence[int] = ()) -> Scale:
    """The scale that the names tell: at their numbers if they have any, or else evenly spaced in this order."""
    if values := values_of(labels):
        with suppress(InputError):
            return Scale.of(values, 1 if _are_points(values) else _usual_step(values, sizes))
    return Scale(tuple(map(places.index, range(len(labels)))), 1)


def _are_points(values: Sequence[float]) -> bool:
    """Whether the values are small whole numbers, whose step is 1: a scale with 1, 3 and 5 has 2 and 4 too."""
    return all(value.is_integer() and abs(value) <= _HIGHEST_POINT for value in values)


def _usual_step(values: Sequence[float], sizes: Sequence[int]) -> float | None:
    """The distance that ratings usually differ by.

    It is the shortest gap between two values that parts at least half as many ratings as any other gap does. Gaps of
    over half the range do not count.
    """
    used = [(size, Fraction(str(value))) for size, value in zip(sizes, values, strict=False) if size]
    ratings: Counter[Fraction] = Counter()
    for (first_cases, first), (second_cases, second) in combinations(used if len(used) <= _MOST_VALUES else (), 2):
        if 2 * abs(first - second) <= (max(values) - min(values)) * (1 + 1e-9):
            ratings[abs(first - second)] += min(first_cases, second_cases)
    most = max(ratings.values(), default=0)
    return min((float(gap) for gap, parted in ratings.items() if 2 * parted >= most), default=None)


def step_length(labels: Sequence[str], order: Order) -> float | None:
    """A step in the unit of the classes' numbers. None where they are words, or whole points that need no saying."""
    values = values_of(labels)
    if not values or _are_points(values) or not isinstance(order, Scale):
        return None
    return float(f"{(max(values) - min(values)) / order.span:.12g}")
