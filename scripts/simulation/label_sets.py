"""Trials of cases with sets of labels: whether the averages' intervals, and each label's, hold the truth."""

from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.random import Generator

import confusion_calculator as cc
from confusion_calculator.core.cases import Mask

from .product import Outcomes, holds

_UNIT_SIZE, _POPULATION = 10, 200_000
# The share of cases, or of units, that are hard and so hold all the errors.
_HARD = 0.5


class Tagger(NamedTuple):
    """A model that gives sets of labels.

    The labels follow Zipf's law. The rarer a label, the more often it is missed.
    """

    cases: int
    labels: int
    # The share of the commonest label's cases that are missed.
    misses: float
    design: Literal["independent", "labels go together", "units"] = "independent"

    def __str__(self) -> str:
        return f"{self.cases} cases, {self.labels} labels, misses {self.misses}, {self.design}"


def _drawn(truth: Tagger, cases: int, random: Generator) -> tuple[Mask, Mask]:
    """The actual and the predicted flags."""
    shape, ranks = (cases, truth.labels), np.arange(1, truth.labels + 1)
    shares, misses = 0.45 / ranks**0.8, truth.misses * np.linspace(1, 1.6, truth.labels)
    draws, hardness = random.random(shape), np.ones((cases, 1))
    if truth.design != "independent":
        owner = np.arange(cases) // (_UNIT_SIZE if truth.design == "units" else 1)
        shared = random.random(shape if truth.design == "units" else (cases, 1))[owner]
        draws = np.where(random.random(shape) < 0.5, shared, draws)
        hardness = (random.random((cases, 1)) < _HARD)[owner] / _HARD
    actual = draws < shares
    return actual, actual ^ (random.random(shape) < hardness * misses * np.where(actual, 1, shares / 2))


@lru_cache(maxsize=8)
def _figures(truth: Tagger) -> dict[str, float]:
    """The figures of a very large sample."""
    actual, predicted = _drawn(truth, _POPULATION, np.random.default_rng(0))
    hits, supports, given = (flags.sum(axis=0) for flags in (actual & predicted, actual, predicted))
    wrong = actual != predicted
    true_values = {"exact_match": 1 - wrong.any(axis=1).mean(), "hamming_loss": wrong.mean()}
    for key, cases in {"precision": given, "recall": supports, "f1": (given + supports) / 2}.items():
        true_values[f"micro {key}"], true_values[f"macro {key}"] = hits.sum() / cases.sum(), (hits / cases).mean()
        true_values[f"weighted {key}"] = np.average(hits / cases, weights=supports)
        true_values[f"a label's {key}"] = hits[1] / cases[1]
    return true_values


def figures(truth: Tagger, random: Generator) -> Outcomes:
    """Whether each interval holds its truth."""
    unit = np.arange(truth.cases) // _UNIT_SIZE if truth.design == "units" else None
    body = cc.from_label_sets(*_drawn(truth, truth.cases, random), unit=unit).to_dict()["label_sets"]
    scopes = {"": body, "a label's": body["labels"][1], **body["averages"]}
    for name, value in _figures(truth).items():
        scope, _, key = name.rpartition(" ")
        if scopes[scope][key]["defined"]:
            yield name, holds(scopes[scope][key], value)
