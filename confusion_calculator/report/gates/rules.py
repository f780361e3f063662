"""A gate as the user writes it, such as macro_f1=0.8, and what comes of it."""

import math
import re
from collections.abc import Callable
from operator import attrgetter
from typing import Literal, NamedTuple, get_args

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.matrix import tidy_label
from confusion_calculator.core.schema import Record
from confusion_calculator.core.typed import parse_number
from confusion_calculator.stats.class_metrics import AVERAGED, CLASS_METRICS
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.label_sets.catalogue import SET_METRICS
from confusion_calculator.stats.metrics import AVERAGES, CATALOGUE, EVERY_METRIC
from confusion_calculator.stats.overall_metrics import OVERALL_METRICS
from confusion_calculator.stats.probabilities.losses import TOP_K
from confusion_calculator.stats.scored import Curves

GateKind = Literal["fail_under", "fail_over", "max_drop"]
KINDS: tuple[GateKind, ...] = get_args(GateKind)
ANSWERED, EVERY_CLASS = "answered", "*"
AREAS: dict[str, Callable[[Curves], Estimate]] = {key: attrgetter(key) for key in ("auc", "average_precision")}

_SHARE = (1.0, 1)
# The figures of probabilities, each with the most that it can be and its direction.
OF_PROBABILITIES = {"brier": (2.0, -1), "log_loss": (math.inf, -1), "calibration_error": (1.0, -1)}
OF_PROBABILITIES |= dict.fromkeys(TOP_K, _SHARE)
# The figures of several raters, each with the least and the most that it can be.
OF_RATERS = dict.fromkeys(("alpha", "alpha_interval", "fleiss_kappa"), (-1.0, 1.0)) | {"kappa_gap": (-2.0, 2.0)}
_GATE = re.compile(r"(?P<name>\w+)(?P<part>\.low|\.high)?(?::(?P<label>.+))?=(?P<limit>[^=]+)")
_EXAMPLES = {"fail_under": "macro_f1=0.8", "fail_over": "false_positive_rate=0.05", "max_drop": "macro_f1=0.02"}
_PLACES: dict[str, tuple[str | None, str]] = {
    **{key: ("overall", key) for key in OVERALL_METRICS},
    **{f"{average}_{key}": (average, key) for average in AVERAGES for key in AVERAGED},
    **{key: (None, key) for key in CLASS_METRICS},
}
_PLACES |= {key: ("scores", key) for key in AREAS} | {ANSWERED: ("cases", ANSWERED)}
_PLACES |= {key: ("probabilities", key) for key in OF_PROBABILITIES} | {key: ("agreement", key) for key in OF_RATERS}
_PLACES |= {key: ("sets", key) for key in SET_METRICS}


class Gate(NamedTuple):
    """A floor, a ceiling or a largest fall for one figure."""

    kind: GateKind
    title: str
    key: str
    # None stands for a class: the one named by `label`, or else the positive one.
    scope: str | None
    label: str | None
    # Empty for the figure's value, or ".low" or ".high" for one of its limits.
    part: str
    # The floor, the ceiling, or the largest fall.
    limit: float


class Outcome(Record, frozen=True):
    """A gate's result for all the cases, or for one group. A figure that is undefined or gone is None."""

    kind: GateKind
    metric: str
    limit: float
    passed: bool
    value: float | None
    message: str
    baseline: float | None = None
    group: str | None = None

    @property
    def word(self) -> str:
        """ "Passed" or "Failed"."""
        return "Passed" if self.passed else "Failed"


def parse_share(text: str, field: str) -> float:
    """A share that is written as 0.8 or as 80%."""
    text = text.strip()
    return parse_number(text.removesuffix("%"), field) / (100 if text.endswith("%") else 1)


def range_of(key: str) -> tuple[float, float]:
    """The least and the most that a figure can be."""
    if key in CATALOGUE:
        return CATALOGUE[key].bottom, CATALOGUE[key].top
    return OF_RATERS.get(key) or (0.0, OF_PROBABILITIES.get(key, _SHARE)[0])


def direction_of(key: str) -> int:
    """A figure's direction: 1 when more is better, -1 when less is, and 0 if it only describes the cases."""
    return EVERY_METRIC[key].direction if key in EVERY_METRIC else OF_PROBABILITIES.get(key, _SHARE)[1]


def parse_gate(kind: GateKind, text: str, option: str) -> Gate:
    """The gate in a text such as macro_f1=0.8. `option` is the flag or keyword that the text came with, for errors."""
    match = _GATE.fullmatch(text.strip())
    if not match:
        raise InputError(f"{option} takes METRIC=VALUE, such as {_EXAMPLES[kind]}, not {quoted(text)}.", kind)
    name = match["name"]
    if name.lower() not in _PLACES:
        raise InputError(f"{option} cannot gate on {quoted(name)}. Choose from {', '.join(_PLACES)}.", kind)
    scope, key = _PLACES[name.lower()]
    if kind != "fail_over" and direction_of(key) < 0:
        way = "--fail-over" if option.startswith("-") else "fail_over"
        raise InputError(f"{option} cannot gate on {quoted(name)}, since less of it is better. Use {way}.", kind)
    if scope and match["label"]:
        raise InputError(f"{name} is for the whole matrix, so it takes no class name.", kind)
    (bottom, top), limit = range_of(key), parse_share(match["limit"], kind)
    if kind != "max_drop" and not bottom <= limit <= top:
        raise InputError(f"{name} runs from {bottom:g} to {top:g}. Write 0.8 or 80%.", kind)
    if kind == "max_drop" and not 0 <= limit <= top - bottom:
        raise InputError(f"{name} can fall by 0 to {top - bottom:g}. For two points, write 0.02 or 2%.", kind)
    title, label = tidy_label(text.rpartition("=")[0]), match["label"] and tidy_label(match["label"])
    return Gate(kind, title, key, scope, label, match["part"] or "", limit)
