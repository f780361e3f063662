"""Trials of the areas under curves, and of whether a chosen threshold keeps its recall."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

import confusion_calculator as cc
from confusion_calculator.core.scores import Floats
from confusion_calculator.stats.special import normal_below, normal_quantile

from .product import Outcomes, holds

_RECALL = 0.9


class Scores(NamedTuple):
    """Two normal distributions, as they are or rounded into five ratings."""

    cases: int
    prevalence: float
    area: float
    rated: bool

    @property
    def shift(self) -> float:
        """The distance between the two classes' means that gives this AUC, in standard deviations."""
        return float(2**0.5 * normal_quantile(self.area))

    @property
    def cuts(self) -> Floats:
        """The edges between the ratings, or else a fine grid over the scores."""
        return self.shift / 2 + np.array([-1.5, -0.5, 0.5, 1.5]) if self.rated else np.linspace(-7, 9, 20_001)

    def __str__(self) -> str:
        rated = ", rated" if self.rated else ""
        return f"{self.cases:,} cases, {self.prevalence:.0%} positive, AUC {self.area}{rated}"


@lru_cache(maxsize=1)
def true_areas(truth: Scores) -> tuple[float, float]:
    """The true AUC and average precision, from the share of each class between the cuts."""
    hits, alarms = (np.array([1, *map(normal_below, mean - truth.cuts), 0]) for mean in (truth.shift, 0))
    precisions = truth.prevalence * hits[:-1] / (truth.prevalence * hits[:-1] + (1 - truth.prevalence) * alarms[:-1])
    return float(-np.diff(alarms) @ (hits[1:] + hits[:-1]) / 2), float(-np.diff(hits) @ precisions)


def scores(truth: Scores, random: Generator) -> Outcomes:
    """Whether the areas' intervals hold, and whether thresholds keep their recall.

    The second model is as good as the first, and their noise is correlated.
    """
    actual = (random.random(truth.cases) < truth.prevalence).astype(np.int64)
    if not 1 < actual.sum() < truth.cases - 1:
        return
    noise = random.normal(size=(2, truth.cases))
    drawn = np.array([noise[0], 0.6 * noise[0] + 0.8 * noise[1]]) + truth.shift * actual
    first, second = np.searchsorted(truth.cuts, drawn) * 1.0 if truth.rated else drawn
    report = cc.from_scores(actual, first, positive=1, threshold=1, second_scores=second, goal={"recall": _RECALL})
    body, (auc, precision) = report.to_dict()["scores"], true_areas(truth)
    yield "AUC", holds(body["auc"], auc)
    yield "average precision", holds(body["average_precision"], precision)
    if body.get("delong_p_value") is not None:
        yield "difference in AUC", holds(body["auc_difference"], 0)
    for key, name in (("choice", "recall as chosen"), ("safe_choice", "recall for new cases")):
        if body[key] and not truth.rated:
            yield name, normal_below(truth.shift - body[key]["threshold"]) >= _RECALL
