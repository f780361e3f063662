"""Made-up samples with a design, and the textbook variance to hold the product to."""

from collections import defaultdict

import numpy as np

from confusion_calculator.codecs.reply import as_dict, reply_of
from confusion_calculator.core.cases import Cases, Design, Grouping, Model, Scoring
from confusion_calculator.core.run import Run
from confusion_calculator.core.view import View
from confusion_calculator.report.report import build_report
from confusion_calculator.scenario.scenario import Scenario


def cases_of(actual, *predictions, scores=(), groups=None, count=None, classes=None, **design):
    actual = np.asarray(actual)
    models = [Model(f"model {i}", np.asarray(each)) for i, each in enumerate(predictions)]
    models += [Model(f"score {i}", np.zeros(len(actual), dtype=np.int8), each) for i, each in enumerate(scores)]
    arrays = {key: np.asarray(values, dtype=float if key == "weight" else int) for key, values in design.items()}
    return Cases(
        tuple("ABCDEFGHIJKLMNOPQRSTUVWXYZ"[: classes or max(actual.max() + 1, 2)]),
        actual,
        np.ones(len(actual), dtype=np.int64) if count is None else np.asarray(count),
        tuple(models),
        None if groups is None else Grouping("site", tuple(f"g{i}" for i in range(max(groups) + 1)), np.array(groups)),
        Design({key: {"unit": "patient"}.get(key, key) for key in design}, **arrays) if design else None,
        Scoring(1) if scores else None,
    )


def drawn(seed, units=40, *, classes=2, roles=("unit",), models=1, scored=False, groups=0, most=12):
    """Units of uneven size, whose accuracy varies."""
    random = np.random.default_rng(seed)
    unit = np.repeat(np.arange(units), random.integers(1, most + 1, units))
    actual = random.integers(classes, size=len(unit))
    skill = random.beta(5, 1.5, units)[unit]
    wrong = [(actual + random.integers(1, classes, len(unit))) % classes for _ in range(models)]
    predictions = [np.where(random.random(len(unit)) < skill, actual, each) for each in wrong]
    scores = [0.5 + (actual - 0.5) * skill / 2 + random.normal(0, 0.2, len(unit)) for _ in range(models)]
    design = {"unit": unit, "weight": random.lognormal(0, 0.6, len(unit)), "stratum": unit % 3}
    return cases_of(
        actual,
        *(() if scored else predictions),
        scores=scores if scored else (),
        groups=random.integers(groups, size=len(unit)) if groups else None,
        classes=classes,
        **{role: design[role] for role in roles},
    )


def weights(cases):
    return np.ones(len(cases)) if cases.design.weight is None else cases.design.weight


def textbook_error(cases, influences):
    """Of a weighted total, for cases with one row each (Cochran 1977, with replacement)."""
    design, strata = cases.design, defaultdict(lambda: defaultdict(float))
    for row, amount in enumerate(weights(cases) * influences):
        unit = row if design.unit is None else design.unit[row]
        strata[0 if design.stratum is None else design.stratum[row]][unit] += amount
    return sum(len(sums) * np.var(list(sums.values()), ddof=1) for sums in strata.values()) ** 0.5


def ratio_influences(cases, top, bottom):
    weight = weights(cases)
    return (top - bottom * (weight @ top) / (weight @ bottom)) / (weight @ bottom)


def report_of(cases, view=None, **asked):
    return build_report(Scenario(Run(cases, view or View()), **asked))


def body_of(cases, view=None, **asked):
    return as_dict(reply_of(report_of(cases, view, **asked)))


def numbers_in(body, keys=("value", "low", "high", "standard_error", "effective_cases", "expected"), path=""):
    """Every figure and p-value of a reply, under its path."""
    found = {}
    for key, part in body.items() if isinstance(body, dict) else enumerate(body):
        if isinstance(part, dict | list):
            found |= numbers_in(part, keys, f"{path}.{key}")
        elif isinstance(part, float) and (key in keys or str(key).endswith("p_value")):
            found[f"{path}.{key}"] = part
    return found
