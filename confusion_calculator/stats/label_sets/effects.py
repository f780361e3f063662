"""Design effects: how much a figure's variance grows since the labels of one case, or one unit, go together."""

from collections.abc import Callable
from functools import partial

import numpy as np

from confusion_calculator.core.cases import Codes, examples_of
from confusion_calculator.core.kinds import added, numbered
from confusion_calculator.core.scores import Floats
from confusion_calculator.stats.class_metrics import AVERAGED
from confusion_calculator.stats.designs.effective import Effective
from confusion_calculator.stats.estimate import Level
from confusion_calculator.stats.gradients import averaged_forms
from confusion_calculator.stats.label_sets.averages import independent_variances, over_labels, ratios
from confusion_calculator.stats.label_sets.catalogue import EXACT_MATCH
from confusion_calculator.stats.label_sets.entries import TN, Entries

# The effect if each unit's cases all went one way. It serves for the figures that have none of their own.
CAUTIOUS = "cautious"
_OF_EACH_LABEL = ("precision", "recall", "f1")
_TINY = 1e-300
# Stored links hold the effects, and more digits would only lengthen them.
_DECIMALS = 2


def effects_over_labels(entries: Entries, unit: Codes) -> dict[str, float]:
    """The design effect of each figure over all labels. `unit` has each case's code, from 0 with none left out."""
    cells, sizes, of_entry = entries.cells.astype(np.float64), np.bincount(unit), unit[entries.case]
    labels_in_each = np.bincount(of_entry, minlength=len(sizes))

    def effect(sums: Floats, independent: float, members: Codes) -> float:
        deviations = sums - sizes * (sums.sum() / entries.cases)
        return float(_effect(deviations, independent, members, len(sizes), np.sum))

    share = entries.is_exact.mean()
    effects = {
        EXACT_MATCH: effect(added(unit, entries.is_exact), entries.cases * share * (1 - share), sizes),
        CAUTIOUS: effect(np.zeros(len(sizes)), 0.0, sizes),
    }
    for name, (_, gradient) in over_labels(cells, 1.0).items():
        if not name.endswith("f_beta"):
            sums = added(of_entry, (gradient - gradient[TN]).take(entries.cell), len(sizes))
            effects[name] = effect(sums, independent_variances(cells, gradient).sum(), labels_in_each)
    return effects


def effects_of_each_label(entries: Entries, unit: Codes) -> list[dict[str, float]]:
    """The design effect of the units on each label's precision, recall and F1."""
    pair = numbered([unit[entries.case], entries.label], len(entries.case))
    by_label = partial(added, entries.label[examples_of(pair)], size=entries.labels)
    cells, effects = entries.cells.astype(np.float64), {}
    for key, top, bottom in zip(AVERAGED, *averaged_forms(1.0), strict=True):
        if key in _OF_EACH_LABEL:
            _, gradient = ratios(cells, top, bottom)
            deviations = added(pair, gradient.take(entries.cell))
            members = added(pair, bottom[entries.outcome] > 0)
            effects[key] = _effect(
                deviations, independent_variances(cells, gradient), members, unit.max() + 1, by_label
            )
    return [{key: float(by_key[label]) for key, by_key in effects.items()} for label in range(entries.labels)]


def _effect(
    deviations: Floats, independent: Floats | float, members: Floats | Codes, units: int, total: Callable[..., Floats]
) -> Floats:
    """The effect, from each unit's part in a figure's error and the number of its `members` that the figure counts.

    `total` adds a value up over the units. Few units, or few that vary, move the effect towards their size.
    """
    degrees_of_freedom, squares = max(units - 1, 1), deviations**2
    members = members.astype(np.float64)
    size, square = np.maximum(total(members), 1), np.maximum(total(members**2), 1)
    variance = total(squares) * units / degrees_of_freedom
    varying_units = total(squares) ** 2 / np.maximum(total(squares**2), _TINY)
    one_case = Effective.of(independent, variance, size / square, size**2 / square, varying_units, degrees_of_freedom)
    effect: Floats = np.clip(1 / one_case.at(Level().tail), 1, 1e18).round(_DECIMALS)
    return effect
