"""Trials of several raters: their coefficients, who stands apart, and the verdict on a judge."""

from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.random import Generator

import confusion_calculator as cc
from confusion_calculator.core.cases import Codes
from confusion_calculator.core.scores import Floats

from .product import Json, Outcomes, holds

_UNIT_SIZE = 5
# With units, the share of them that are hard, and so hold all the guesses. Their items' classes go together too.
_HARD = 0.6


class Panel(NamedTuple):
    """Some people and judges.

    Each knows an item's class, but for a share of guesses that follow the classes' shares.
    """

    items: int
    people: int
    shares: tuple[float, ...]
    guesses: float
    design: Literal["independent", "gaps", "units", "scale"] = "independent"
    # The judges' guesses, as a multiple of a person's. Infinity always says the commonest class.
    judges: tuple[float, ...] = ()

    def __str__(self) -> str:
        judges = f", judges {self.judges}" if self.judges else ""
        return f"{self.items} items, {self.people} people, {self.shares}, guesses {self.guesses}, {self.design}{judges}"


def _labels(truth: Panel, random: Generator) -> list[Codes]:
    """Each person's labels, and then each judge's."""
    size, classes = truth.items, len(truth.shares)
    known, hardness = random.choice(classes, size, p=truth.shares), np.ones(size)
    if truth.design == "units":
        unit = np.arange(size) // _UNIT_SIZE
        known = np.where(random.random(size) < 0.5, known[unit * _UNIT_SIZE], known)
        hardness = (random.random(size) < _HARD)[unit] / _HARD
    by_rater = []
    for factor in (*[1.0] * truth.people, *truth.judges):
        guessed = random.random(size) < truth.guesses * min(factor, 99) * hardness
        labels = np.where(guessed, random.choice(classes, size, p=truth.shares), known)
        by_rater.append(labels if np.isfinite(factor) else np.zeros(size, dtype=np.int64))
    return by_rater


def _report(truth: Panel, random: Generator) -> Json | None:
    """The reply's agreement for one sample. None where every rating is alike, which is refused."""
    labels: list[Floats] = [given.astype(np.float64) for given in _labels(truth, random)]
    if truth.design == "gaps":
        for given in labels[: truth.people]:
            given[random.random(truth.items) < 0.3] = np.nan
    if len(np.unique(np.nan_to_num(np.array(labels[: truth.people]), nan=np.nanmin(labels[0])))) < 2:
        return None
    report = cc.from_ratings(
        {f"person {i}": given for i, given in enumerate(labels[: truth.people])},
        {f"judge {i}": given for i, given in enumerate(labels[truth.people :])} or None,
        unit=np.arange(truth.items) // _UNIT_SIZE if truth.design == "units" else None,
        order=range(len(truth.shares)) if truth.design == "scale" else None,
    )
    agreement: Json = report.to_dict()["agreement"]
    return agreement


def _kappa(truth: Panel, factor: float = 1.0) -> float:
    """The true kappa of a person and a rater with this multiple of their guesses: the chance that neither guesses."""
    hard = _HARD if truth.design == "units" else 1
    return 1 - hard + hard * (1 - truth.guesses / hard) * (1 - min(factor * truth.guesses / hard, 1))


@lru_cache(maxsize=8)
def _figures(truth: Panel) -> dict[str, float]:
    """The true value of each coefficient."""
    kappa, chance = _kappa(truth), float(np.square(truth.shares).sum())
    observed, gwet_chance = kappa + (1 - kappa) * chance, (1 - chance) / (len(truth.shares) - 1)
    true_values = {"observed": observed, "alpha": kappa, "fleiss_kappa": kappa}
    true_values["gwet_ac1"] = (observed - gwet_chance) / (1 - gwet_chance)
    return true_values | ({"alpha_interval": kappa} if truth.design == "scale" else {})


def figures(truth: Panel, random: Generator) -> Outcomes:
    """Whether each interval holds its truth."""
    if agreement := _report(truth, random):
        yield from (
            (key, holds(agreement[key], value)) for key, value in _figures(truth).items() if agreement[key]["defined"]
        )
        if (gap := agreement["judge"]["kappa_gap"])["defined"]:
            yield "kappa_gap", holds(gap, _kappa(truth, truth.judges[0]) - _kappa(truth))


def claims(truth: Panel, random: Generator) -> Outcomes:
    """What is said of the people and of the judges."""
    if agreement := _report(truth, random):
        yield "a person stands apart", any(person["stands_apart"] for person in agreement["people"])
        yield "a judge is behind", any(judge["behind_best"] for judge in agreement["judges"])
        yield from ((verdict, agreement["judge"]["verdict"] == verdict) for verdict in ("worse", "as_good"))


def at_the_margin(truth: Panel) -> Panel:
    """The same people, with a judge whose kappa is 0.1 under theirs."""
    return truth._replace(judges=(1 + 0.1 / (_kappa(truth) - _kappa(truth, 1.001)) / 1000,))
