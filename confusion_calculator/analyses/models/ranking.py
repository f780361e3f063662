"""Models in order of accuracy, each tested against the first."""

from fractions import Fraction
from typing import NamedTuple

from confusion_calculator.core.breakdowns import Models, class_hits, class_sizes
from confusion_calculator.stats.binomial import chance_of_at_least
from confusion_calculator.stats.contrasts import Hits, chance_of_so_few, holm


class Place(NamedTuple):
    # Among the models as they were given.
    model: int
    # Equal accuracies share a rank.
    rank: int
    # A case without a prediction counts as wrong.
    right: Hits
    # Against the best, with allowance for every pair. None for the best, and for a model without cases.
    p_value: float | None


def ranked(models: Models) -> list[Place]:
    right = [Hits(sum(class_hits(model)), sum(class_sizes(model))) for model in models.models]
    shares = [Fraction(*hits) if hits.cases else Fraction(-1) for hits in right]
    best, *others = order = sorted(range(len(right)), key=lambda i: -shares[i])

    def chance(i: int) -> float:
        if models.only_right is None:
            return chance_of_so_few(right[i], right[best])
        lost, won = models.only_right[best][i], models.only_right[i][best]
        return chance_of_at_least(lost, lost + won, 1, 2)

    # Any of the others could have come first, and any of all could have been the one that is tested.
    p_values = holm({i: len(others) * chance(i) for i in others if right[i].cases}, len(order))
    return [Place(i, 1 + sum(share > shares[i] for share in shares), right[i], p_values.get(i)) for i in order]
