"""The classes that are found less often than the rest, by more than chance."""

from collections.abc import Sequence

from confusion_calculator.stats.contrasts import holm, p_value_of_lower_share
from confusion_calculator.stats.hits import Hits, pooled

_MOST_NAMED = 3


def weak_classes(recalls: Sequence[Hits], classes: Sequence[int], significance: float) -> tuple[int, ...]:
    """The classes whose share of hits is clearly below the rest's, the lowest first.

    It suits recall. Precision and F1 would be lower for a rare class that is recognised just as well.
    """
    hits = {i: recalls[i] for i in classes if recalls[i].weight}
    whole = pooled(list(hits.values()))
    p_values = {
        i: p_value_of_lower_share(recall, whole.without(recall)) for i, recall in hits.items() if recall.is_below(whole)
    }
    adjusted = holm(p_values, len(hits))
    shares = {i: recall.share for i, recall in hits.items()}
    ranked = sorted(shares, key=shares.__getitem__)
    weak = [i for i in ranked if adjusted.get(i, 1) < significance]
    # Beside one large, easy class every other is below the pool, so only the lower half is named.
    return tuple(i for i in weak if shares[i] <= shares[ranked[len(ranked) // 2]])[:_MOST_NAMED]
