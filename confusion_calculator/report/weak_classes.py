"""The classes that are found less often than the rest, by more than chance."""

from collections.abc import Sequence
from typing import NamedTuple

from confusion_calculator.stats.contrasts import chance_of_so_few, holm
from confusion_calculator.stats.hits import Hits, pooled

_MOST_NAMED = 3


class Weak(NamedTuple):
    # The lowest recall first.
    classes: tuple[int, ...]
    # Whether the first is also below each other class, and so the weakest of all.
    alone: bool


def weak_classes(recalls: Sequence[Hits], classes: Sequence[int], significance: float) -> Weak | None:
    """Goes by recall, since precision and F1 are lower for a rare class that is recognised just as well."""
    hits = {i: recalls[i] for i in classes if recalls[i].weight}
    whole = pooled(list(hits.values()))
    p_values = {i: chance_of_so_few(own, whole.without(own)) for i, own in hits.items() if own.is_below(whole)}
    adjusted = holm(p_values, len(hits))
    shares = {i: own.share for i, own in hits.items()}
    ranked = sorted(shares, key=shares.__getitem__)
    weak = [i for i in ranked if adjusted.get(i, 1) < significance]
    if not weak:
        return None
    if all(chance_of_so_few(hits[weak[0]], hits[i]) < significance for i in ranked if i != weak[0]):
        return Weak((weak[0],), True)
    # Beside one large, easy class every other is below the pool, so only the lower half is named.
    lower = [i for i in weak if shares[i] <= shares[ranked[len(ranked) // 2]]]
    return Weak(tuple(lower[:_MOST_NAMED]), False) if lower else None
