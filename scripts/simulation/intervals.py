"""Trials of a matrix's intervals: for one sample, in real use, for a difference, and for the true rate."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.random import Generator

from confusion_calculator.core.scores import Floats
from confusion_calculator.stats.estimate import GIVEN

from .populations import Population
from .product import Json, Outcomes, answer, holds, reply

# A figure's name, and the place of its class where it has one.
Key = tuple[str, int | None]
_PYCM_NAMES = {
    "accuracy": "Overall ACC",
    "kappa": "Kappa",
    "precision": "PPV",
    "recall": "TPR",
    "specificity": "TNR",
    "npv": "NPV",
    "prevalence": "PRE",
    "false_positive_rate": "FPR",
    "false_negative_rate": "FNR",
    "lr_positive": "PLR",
    "lr_negative": "NLR",
}


def estimates(body: Json) -> Iterator[tuple[Key, Json]]:
    """Every estimate in a reply, or in a part of one that has the same shape."""
    scopes: list[tuple[str, int | None, Json]] = [("", None, body["overall"] | body.get("ratings", {}))]
    scopes += [("", place, figures) for place, figures in enumerate(body["classes"])]
    scopes += [(f"{name} ", None, figures) for name, figures in body["averages"].items()]
    for prefix, place, figures in scopes:
        yield from (((prefix + key, place), figure) for key, figure in figures.items() if isinstance(figure, dict))


def judged(body: Json, truth: dict[Key, float]) -> Outcomes:
    """Whether each interval in a reply holds its truth. Undefined figures and those that the user gave do not count."""
    for key, figure in estimates(body):
        if key in truth and figure["defined"] and figure["method"] != GIVEN:
            yield key[0], holds(figure, truth[key])


def options_of(population: Population) -> Json:
    """The request's options for a population. Each is a scale, so that the weighted kappas are judged too."""
    return {"labels": list(map(str, population.points)), "ordered": True, "beta": 2}


@lru_cache(maxsize=2)
def truth_of(population: Population, error_factor: float = 1.0) -> dict[Key, float]:
    """The true value of every figure, from the product's report on a vast matrix in the true shares."""
    body = reply(np.rint(population.shares(error_factor) * 1e15).astype(np.int64), **options_of(population))
    truth = {key: figure["value"] or 0.0 for key, figure in estimates(body)}
    # Where every case is within one step, no interval can miss.
    if not population.has_far_errors:
        truth.pop(("within_one_step", None), None)
    return truth


def draw(shares: Floats, cases: int, random: Generator) -> Any:
    """A matrix of so many independent cases."""
    return random.multinomial(cases, shares.ravel()).reshape(shares.shape)


def one_matrix(population: Population, random: Generator) -> Outcomes:
    """Whether the intervals of one random sample hold the truth."""
    counts = draw(population.shares(), population.cases, random)
    return judged(reply(counts, **options_of(population)), truth_of(population))


def pycm_matrix(population: Population, random: Generator) -> Outcomes:
    """Whether PyCM's default intervals hold the truth, for contrast."""
    from pycm import ConfusionMatrix

    peer = ConfusionMatrix(matrix=draw(population.shares(), population.cases, random).tolist())
    for key, name in _PYCM_NAMES.items():
        limits = peer.CI(name)
        for place, (_error, (low, high)) in (limits if isinstance(limits, dict) else {None: limits}).items():
            if "None" not in (low, high):
                yield key, low <= truth_of(population)[key, place] <= high


def real_use(population: Population, random: Generator, of: str) -> Outcomes:
    """Whether the intervals at the real class sizes hold, when as many cases are picked from every class."""
    strata = population.shares() if of == "actual" else population.shares().T
    sizes = strata.sum(axis=1)
    table = random.multinomial(population.cases // population.classes, strata / sizes[:, None])
    request = {"population": {"of": of, "sizes": sizes.tolist()}, **options_of(population)}
    body = answer("population", table if of == "actual" else table.T, **request)
    return judged(body["population"], truth_of(population))


def difference(population: Population, random: Generator) -> Outcomes:
    """Whether the intervals of two independent samples' differences hold. The second has a quarter fewer errors."""
    first, second = (draw(population.shares(factor), population.cases, random) for factor in (1, 0.75))
    before, after = truth_of(population), truth_of(population, 0.75)
    body = answer("compare", first, compare={"counts": second.tolist()}, **options_of(population))
    return judged(body["comparison"], {key: after[key] - before[key] for key in before})


def paired_difference(population: Population, random: Generator) -> Outcomes:
    """Whether the interval of a paired difference in accuracy holds.

    The second model makes a quarter fewer errors, and half of them are the first's too.
    """
    errors = 1 - population.shares().trace()
    lost = min(0.375 * errors, 1 - errors)
    shares = [1 - errors - lost, lost, lost + errors / 4, 0.75 * errors - lost]
    both, only_first, only_second, _ = random.multinomial(population.cases, shares).tolist()
    first, second = ([[both + alone, population.cases - both - alone], [0, 0]] for alone in (only_first, only_second))
    paired = {"only_first_right": only_first, "only_second_right": only_second}
    body = answer("compare", first, compare={"counts": second, "paired": paired})
    yield "accuracy", holds(body["comparison"]["overall"]["accuracy"], errors / 4)


def true_rate(population: Population, random: Generator, rate: float, new_cases: int) -> Outcomes:
    """Whether the true rate's interval holds.

    A checker that cannot be told from chance gives no interval. Any other refusal is a miss.
    """
    shares = population.shares()
    recall, alarms = shares[:, 0] / shares.sum(axis=1)
    flagged = {"count": int(random.binomial(new_cases, rate * recall + (1 - rate) * alarms)), "of": new_cases}
    body = reply(draw(shares, population.cases, random), flagged=flagged)
    youden = body["classes"][0]["youden_j"]
    if body["true_rate"]["defined"] or (youden["defined"] and youden["low"] > 0):
        yield "true rate", holds(body["true_rate"], rate)
