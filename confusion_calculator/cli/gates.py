"""Thresholds that a pipeline can gate on, such as macro_f1=0.8."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from confusion_calculator.analyses.scores.question import SCORES
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.matrix import tidy_label
from confusion_calculator.core.phrases import counted
from confusion_calculator.core.scores import Scores, Steps
from confusion_calculator.core.source import with_unanswered_as_errors
from confusion_calculator.core.typed import parse_number
from confusion_calculator.scenario.results import Results, calculate
from confusion_calculator.scenario.scenario import find_class
from confusion_calculator.stats.class_metrics import AVERAGED, CLASS_METRICS
from confusion_calculator.stats.curves import auc, average_precision
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.metrics import AVERAGES, CATALOGUE, Scope
from confusion_calculator.stats.overall_metrics import OVERALL_METRICS

_GATE = re.compile(r"(?P<name>\w+)(?P<low>\.low)?(?::(?P<label>.+))?=(?P<floor>[^=]+)")
# Floating point puts a mean such as (0.7 + 0.9) / 2 a hair under the 0.8 that it equals.
_ROUNDING = 1e-15
_AREAS = {"auc": auc, "average_precision": average_precision}


class Gate(NamedTuple):
    title: str
    key: str
    # None stands for a class: the one named by `label`, or else the positive one.
    scope: str | None
    label: str | None
    lower_limit: bool
    floor: float


def parse_share(text: str, field: str) -> float:
    """0.8 or 80%."""
    text = text.strip()
    return parse_number(text.removesuffix("%"), field) / (100 if text.endswith("%") else 1)


def parse_gate(text: str) -> Gate:
    match = _GATE.fullmatch(text.strip())
    if not match:
        raise InputError(f"--fail-under takes METRIC=VALUE, such as macro_f1=0.8, not {quoted(text)}.")
    names: dict[str, tuple[str | None, str]] = {
        **{key: ("overall", key) for key in OVERALL_METRICS},
        **{f"{average}_{key}": (average, key) for average in AVERAGES for key in AVERAGED},
        **{key: (None, key) for key in CLASS_METRICS},
    }
    names = {name: place for name, place in names.items() if CATALOGUE[place[1]].direction >= 0}
    names |= {key: (SCORES.key, key) for key in _AREAS}
    if match["name"].lower() not in names:
        raise InputError(f"--fail-under cannot gate on {quoted(match['name'])}. Choose from {', '.join(names)}.")
    scope, key = names[match["name"].lower()]
    if scope and match["label"]:
        raise InputError(f"{match['name']} is for the whole matrix, so it takes no class name.")
    bottom, top = (0.0, 1.0) if key in _AREAS else (CATALOGUE[key].bottom, CATALOGUE[key].top)
    if not bottom <= (floor := parse_share(match["floor"], "fail-under")) <= top:
        raise InputError(f"{match['name']} runs from {bottom:g} to {top:g}. Write 0.8 or 80%.")
    return Gate(text.rpartition("=")[0], key, scope, match["label"], bool(match["low"]), floor)


def failures_of(gates: Sequence[Gate], results: Results, *, skip_unanswered: bool) -> list[str]:
    scenario, remark = results.scenario, ""
    missed = () if skip_unanswered else scenario.uncounted.unanswered
    if gates and missed:
        results = calculate(replace(scenario, matrix=with_unanswered_as_errors(scenario.matrix, missed)))
        cases = counted(sum(missed), "unanswered case")
        remark = f" That counts {cases} as wrong; --unanswered skip judges only the answered ones."
    figures = (_area(gate, results, missed) if gate.key in _AREAS else _figure(gate, results) for gate in gates)
    return [found + remark for gate, figure in zip(gates, figures, strict=True) if (found := _failure(gate, figure))]


def _area(gate: Gate, results: Results, missed: Sequence[int]) -> Estimate:
    """Cases without a score rank as badly as they could."""
    if SCORES.key not in results.scenario.asked:
        raise InputError(f"A gate on {gate.key} needs scores. Name their column with --score.")
    scores: Scores = results.scenario.asked[SCORES.key].scores
    steps = scores.steps
    if missed:
        positives, negatives = (
            np.r_[missed[scores.positive], steps.positives, 0],
            np.r_[0, steps.negatives, missed[1 - scores.positive]],
        )
        steps = Steps(np.r_[-np.inf, steps.values, np.inf], positives, negatives)
    return _AREAS[gate.key](steps, results.settings.level)


def _figure(gate: Gate, results: Results) -> Estimate:
    scope: Scope | None = gate.scope or results.scenario.positive
    if gate.label:
        if gate.label.endswith(".low") and gate.label not in results.labels:
            raise InputError(f"Put .low before the class: {gate.key}.low:{gate.label[:-4]}={gate.floor:g}.")
        scope = find_class(tidy_label(gate.label), results.labels)
    elif not gate.scope and len(results.labels) == 2 and not results.scenario.positive_is_known:
        raise InputError(
            f"A gate on {gate.title} needs the positive class, and {' and '.join(map(quoted, results.labels))} "
            f"do not tell which it is. Add --positive NAME, or write {gate.title}:NAME={gate.floor:g}."
        )
    if scope is None:
        raise InputError(f"With more than two classes, name one: {gate.key}:{results.labels[0]}={gate.floor:g}.")
    return results.metrics.of(scope)[gate.key]


def _failure(gate: Gate, figure: Estimate) -> str | None:
    if not figure.defined:
        return f"{gate.title} is undefined: {figure.reason}."
    value = figure.numbers[gate.lower_limit]
    if value >= gate.floor - _ROUNDING:
        return None
    shown = next(text for digits in range(4, 18) if float(text := f"{value:.{digits}g}") < gate.floor)
    return f"{gate.title} is {shown}, under {gate.floor:.15g}."
