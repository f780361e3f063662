"""Trials of a model's probabilities: their figures, the verdict on them, and the cuts that meet a goal."""

from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.random import Generator

import confusion_calculator as cc
from confusion_calculator.core.scores import Floats
from confusion_calculator.stats.special import normal_below

from .product import Json, Outcomes, holds

_POPULATION, _UNIT_SIZE, _ALIKE = 400_000, 8, 0.3
_ERRORS, _PRECISION = (0.01, 0.05, 0.2), 0.8


class Model(NamedTuple):
    """A model whose true probabilities come from normal logits. It states those of the logits times `stretch`."""

    classes: int
    cases: int
    # The standard deviation of the logits. More makes the classes easier to tell apart.
    signal: float
    stretch: float = 1.0
    # Added to the last class's true logit, and again to its stated one.
    rarity: float = 0.0
    shift: float = 0.0
    # With "class weights", the first class is drawn at a fifth of the others' odds.
    design: Literal["independent", "units", "weights", "class weights"] = "independent"

    def __str__(self) -> str:
        odd = [
            f"{key} {getattr(self, key)}" for key, usual in self._field_defaults.items() if getattr(self, key) != usual
        ]
        return ", ".join([f"{self.cases:,} cases of {self.classes} classes, signal {self.signal}", *odd])


def _softmax(logits: Floats) -> Floats:
    odds: Floats = np.exp(logits - logits.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def _normal(random: Generator, shape: tuple[int, ...], *, in_units: bool) -> Floats:
    """Standard normal noise, which in units is correlated within each."""
    shared = np.repeat(random.normal(size=(shape[0] // _UNIT_SIZE + 1, *shape[1:])), _UNIT_SIZE, axis=0)[: shape[0]]
    alike = _ALIKE if in_units else 0.0
    noise: Floats = alike**0.5 * shared + (1 - alike) ** 0.5 * random.normal(size=shape)
    return noise


def _drawn(truth: Model, cases: int, random: Generator, *, in_units: bool = False) -> tuple[Any, Floats, Floats]:
    """The actual classes, and the true and the stated probabilities. A unit's cases tend to be right together."""
    last = np.eye(truth.classes)[-1]
    logits = truth.signal * _normal(random, (cases, truth.classes), in_units=in_units) + truth.rarity * last
    true, order = _softmax(logits), np.argsort(-logits, axis=1)
    luck = np.vectorize(normal_below)(_normal(random, (cases,), in_units=in_units))
    rank = (np.take_along_axis(true, order, axis=1).cumsum(axis=1)[:, :-1] < luck[:, None]).sum(axis=1)
    return order[np.arange(cases), rank], true, _softmax(truth.stretch * logits + truth.shift * last)


def _sample(truth: Model, random: Generator) -> tuple[Any, Floats, dict[str, Any]]:
    """One sample's actual classes and stated probabilities, and the keywords that give its design."""
    if truth.design == "class weights":
        actual, _, stated = _drawn(truth, 5 * truth.cases, random)
        rows = np.flatnonzero((actual > 0) | (random.random(len(actual)) < 0.2))[: truth.cases]
        return actual[rows], stated[rows], {"weight": np.where(actual[rows] > 0, 1, 5)}
    actual, _, stated = _drawn(truth, truth.cases, random, in_units=truth.design == "units")
    designs: dict[str, dict[str, Any]] = {
        "units": {"unit": np.arange(truth.cases) // _UNIT_SIZE},
        "weights": {"weight": random.lognormal(0, 0.7, truth.cases)},
    }
    return actual, stated, designs.get(truth.design, {})


class _Population:
    """Very many cases, each counted by its true probabilities."""

    def __init__(self, truth: Model) -> None:
        _, true, stated = _drawn(truth, _POPULATION, np.random.default_rng(1))
        rows, top = np.arange(len(true)), stated.argmax(axis=1)
        self.true, self.stated, self.confidence, self.right = true, stated, stated[rows, top], true[rows, top]
        squares = ((stated**2).sum(axis=1) - 2 * (true * stated).sum(axis=1) + 1).mean()
        self.figures = {
            "brier": squares / (2 if truth.classes == 2 else 1),
            "log_loss": -(true * np.log(stated.clip(2.0**-52))).sum(axis=1).mean(),
            "auc": np.mean([self._area(j) for j in range(truth.classes)]),
        }
        self.second = true[rows, np.argsort(-stated, axis=1)[:, 1]].mean() + self.right.mean()
        judged, comes_true = (stated[:, 1], true[:, 1]) if truth.classes == 2 else (self.confidence, self.right)
        self._gaps = (comes_true - judged)[np.argsort(judged)]

    def _area(self, column: int) -> float:
        positive = self.true[np.argsort(self.stated[:, column]), column]
        return float(positive @ (1 - positive).cumsum() / positive.sum() / (1 - positive).sum())

    def calibration_error(self, bins: int) -> float:
        """The true root mean square gap over so many bins of equal size."""
        return float(np.mean([part.mean() ** 2 for part in np.array_split(self._gaps, bins)]) ** 0.5)


_population = lru_cache(maxsize=1)(_Population)


def _report(truth: Model, random: Generator, **options: Any) -> Json:
    actual, stated, design = _sample(truth, random)
    return cc.from_probabilities(actual, stated, labels=range(truth.classes), **design, **options).to_dict()


def figures(truth: Model, random: Generator) -> Outcomes:
    """Whether each interval holds its truth, and whether the band holds a calibrated model's whole curve."""
    body, whole = _report(truth, random)["probabilities"], _population(truth)
    for key, value in whole.figures.items():
        if body[key]["defined"]:
            yield key, holds(body[key], value)
    yield "calibration error", holds(body["calibration_error"], whole.calibration_error(len(body["curve"])))
    if truth.classes > 2:
        yield "top-2 accuracy", holds(body["top_k"]["2"], whole.second)
    elif body["slope"]["defined"]:
        yield "slope", holds(body["slope"], 1 / truth.stretch)
    if truth.stretch == 1 and not truth.shift:
        yield "the whole band", all(holds(point["observed"], point["probability"]) for point in body["curve"])


def verdict(truth: Model, random: Generator) -> Outcomes:
    """Which verdict is given."""
    given = _report(truth, random)["probabilities"]["verdict"]
    yield "any verdict", given != "no_sign"
    yield from ((name, given == name) for name in ("overconfident", "underconfident", "too_high", "too_low"))


def safe_cuts(truth: Model, random: Generator) -> Outcomes:
    """Whether a cut that is said to keep a goal misses it on new cases. Giving none is no miss."""
    whole = _population(truth)
    for rate in _ERRORS:
        body = _report(truth, random, goal={"error": rate} | ({"precision": _PRECISION} if truth.classes == 2 else {}))
        cut = body["handover"]["threshold"]
        yield f"errors pass {rate:.0%}", cut is not None and 1 - whole.right[whole.confidence >= cut].mean() > rate
        if truth.classes == 2:
            choice = body["scores"]["safe_choice"]
            flagged = whole.stated[:, 1] >= (choice["threshold"] if choice else 2)
            yield "precision falls short", bool(flagged.any() and whole.true[flagged, 1].mean() < _PRECISION)


def ranking(truth: Model, random: Generator) -> Outcomes:
    """Whether any is said to be behind, of four models that each add as much noise to the same logits."""
    actual, stated, design = _sample(truth, random)
    models = {name: np.log(stated) + random.normal(0, 0.5, stated.shape) for name in "abcd"}
    body = cc.from_probabilities(actual, models, labels=range(truth.classes), logits=True, **design).to_dict()
    yield "one like the rest is named", any(model["behind_best"] for model in body["models"])
