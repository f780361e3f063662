"""Thresholds that a pipeline can gate on, such as macro_f1=0.8."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.matrix import tidy_label
from confusion_calculator.core.phrases import counted
from confusion_calculator.core.source import with_unanswered_as_errors
from confusion_calculator.core.typed import parse_number
from confusion_calculator.scenario.results import Results, calculate
from confusion_calculator.scenario.scenario import find_class
from confusion_calculator.stats.class_metrics import AVERAGED, CLASS_METRICS
from confusion_calculator.stats.metric import Metric
from confusion_calculator.stats.metrics import AVERAGES, CATALOGUE, Scope
from confusion_calculator.stats.overall_metrics import OVERALL_METRICS

_GATE = re.compile(r"(?P<name>\w+)(?P<low>\.low)?(?::(?P<label>.+))?=(?P<floor>[^=]+)")
# Floating point puts a mean such as (0.7 + 0.9) / 2 a hair under the 0.8 that it equals.
_ROUNDING = 1e-15


class Gate(NamedTuple):
    title: str
    metric: Metric
    # None stands for a class: the one named by `label`, or else the positive one.
    scope: str | None
    label: str | None
    lower_limit: bool
    floor: float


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
    if match["name"].lower() not in names:
        raise InputError(f"--fail-under cannot gate on {quoted(match['name'])}. Choose from {', '.join(names)}.")
    scope, key = names[match["name"].lower()]
    if scope and match["label"]:
        raise InputError(f"{match['name']} is for the whole matrix, so it takes no class name.")
    metric, written = CATALOGUE[key], match["floor"].strip()
    floor = parse_number(written.removesuffix("%"), "fail-under") / (100 if written.endswith("%") else 1)
    if not metric.bottom <= floor <= metric.top:
        raise InputError(f"{match['name']} runs from {metric.bottom:g} to {metric.top:g}. Write 0.8 or 80%.")
    return Gate(text.rpartition("=")[0], metric, scope, match["label"], bool(match["low"]), floor)


def failures_of(gates: Sequence[Gate], results: Results, *, skip_unanswered: bool) -> list[str]:
    scenario, remark = results.scenario, ""
    if gates and not skip_unanswered and (unanswered := scenario.uncounted.unanswered):
        results = calculate(replace(scenario, matrix=with_unanswered_as_errors(scenario.matrix, unanswered)))
        cases = counted(sum(unanswered), "unanswered case")
        remark = f" That counts {cases} as wrong; --unanswered skip judges only the answered ones."
    return [found + remark for gate in gates if (found := _failure(gate, results))]


def _failure(gate: Gate, results: Results) -> str | None:
    scope: Scope | None = gate.scope or results.scenario.positive
    if gate.label:
        if gate.label.endswith(".low") and gate.label not in results.labels:
            raise InputError(f"Put .low before the class: {gate.metric.key}.low:{gate.label[:-4]}={gate.floor:g}.")
        scope = find_class(tidy_label(gate.label), results.labels)
    elif not gate.scope and len(results.labels) == 2 and not results.scenario.positive_is_known:
        raise InputError(
            f"A gate on {gate.title} needs the positive class, and {' and '.join(map(quoted, results.labels))} "
            f"do not tell which it is. Add --positive NAME, or write {gate.title}:NAME={gate.floor:g}."
        )
    if scope is None:
        raise InputError(f"With more than two classes, name one: {gate.metric.key}:{results.labels[0]}={gate.floor:g}.")
    figure = results.metrics.of(scope)[gate.metric.key]
    if not figure.defined:
        return f"{gate.title} is undefined: {figure.reason}."
    value = figure.numbers[gate.lower_limit]
    if value >= gate.floor - _ROUNDING:
        return None
    shown = next(text for digits in range(4, 18) if float(text := f"{value:.{digits}g}") < gate.floor)
    return f"{gate.title} is {shown}, under {gate.floor:.15g}."
