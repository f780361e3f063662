"""Metrics as the JSON API and the Python library give them. Their fields come from the catalogue."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Meta, defstruct

from confusion_calculator.core.schema import Record
from confusion_calculator.stats import estimate
from confusion_calculator.stats.class_metrics import AVERAGED, CLASS_METRICS
from confusion_calculator.stats.metrics import AVERAGES, EVERY_METRIC, Metrics
from confusion_calculator.stats.overall_metrics import OVERALL_METRICS
from confusion_calculator.stats.ratings import RATING_METRICS

Field = tuple[str, Any] | tuple[str, Any, Any]


class Estimate(Record, frozen=True, gc=False, omit_defaults=True, repr_omit_defaults=True):
    """A figure with its interval. One that is not defined has a reason, and no limits."""

    value: float | None
    defined: bool
    low: float | None
    high: float | None
    method: str | None
    reason: str | None = None
    note: str | None = None
    standard_error: float | None = None


class EstimateWithError(Estimate, frozen=True, kw_only=True):
    """Its JSON has a standard error even where that is null."""

    standard_error: float | None


class Estimates(Record, frozen=True):
    """An Estimate under each metric's key."""

    if TYPE_CHECKING:

        def __getattr__(self, key: str) -> Estimate: ...


class ClassEstimates(Estimates, frozen=True):
    label: str

    if TYPE_CHECKING:
        tp: int
        fp: int
        fn: int
        tn: int
        support: int
        predicted: int


class AverageEstimates(Record, frozen=True):
    """Estimates under each average's name."""

    if TYPE_CHECKING:

        def __getattr__(self, key: str) -> Estimates: ...


def record(name: str, fields: Iterable[Field], base: type[Record] = Record) -> Any:
    """A Struct whose fields follow from a catalogue."""
    return defstruct(name, list(fields), bases=(base,), module="confusion_calculator")


def _described(keys: Iterable[str]) -> list[Field]:
    return [(key, Annotated[Estimate, Meta(description=EVERY_METRIC[key].meaning)]) for key in keys]


_Overall = record("Overall", _described(OVERALL_METRICS), Estimates)
Ratings = record("Ratings", _described(RATING_METRICS), Estimates)
_Average = record("Average", _described(AVERAGED), Estimates)
_Averages = record("Averages", [(name, _Average) for name in AVERAGES], AverageEstimates)


def plain_estimate(figure: estimate.Estimate) -> Estimate:
    value, low, high, method, error, reason, note = figure
    return Estimate(value, reason is None, low, high, method, reason, note, error)


def estimate_with_error(figure: estimate.Estimate) -> Estimate:
    value, low, high, method, error, reason, note = figure
    return EstimateWithError(value, reason is None, low, high, method, reason, note, standard_error=error)


class MetricsShape:
    """The `overall`, `classes` and `averages` of a reply, whose classes may have fields of their own."""

    def __init__(
        self,
        class_name: str,
        extras: Sequence[Field] = (),
        convert: Callable[[estimate.Estimate], Estimate] = plain_estimate,
    ) -> None:
        self._class = record(class_name, [*_described(CLASS_METRICS), *extras], ClassEstimates)
        self._convert = convert
        classes = list[self._class]  # type: ignore[name-defined]
        self.fields: list[Field] = [("overall", _Overall), ("classes", classes), ("averages", _Averages)]

    def filled(self, metrics: Metrics, labels: Sequence[str], extras: Sequence[Sequence[Any]] = ()) -> dict[str, Any]:
        def each(figures: dict[str, estimate.Estimate], keys: Iterable[str]) -> Iterable[Estimate]:
            return map(self._convert, map(figures.__getitem__, keys))

        rows = zip(labels, metrics.classes, extras or [()] * len(labels), strict=True)
        return {
            "overall": _Overall(*each(metrics.overall, OVERALL_METRICS)),
            "classes": [self._class(label, *each(row, CLASS_METRICS), *more) for label, row, more in rows],
            "averages": _Averages(*(_Average(*each(metrics.averages[name], AVERAGED)) for name in AVERAGES)),
        }
