"""Metrics as the JSON API and the Python library give them. Their fields come from the catalogue."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Meta, defstruct
from msgspec.structs import asdict

from confusion_calculator.answers.figures import CLASS_COUNTS
from confusion_calculator.core.schema import Record, Whole
from confusion_calculator.stats.class_metrics import AVERAGED, CLASS_METRICS
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.metrics import AVERAGES, EVERY_METRIC, Metrics
from confusion_calculator.stats.overall_metrics import OVERALL_METRICS
from confusion_calculator.stats.ratings import RATING_METRICS

Field = tuple[str, Any] | tuple[str, Any, Any]


class EstimateWithError(Estimate, frozen=True, kw_only=True):
    """Its JSON has a standard error even where that is null."""

    standard_error: float | None


class EstimateRecord(Record, frozen=True):
    """An Estimate under each metric's key."""

    if TYPE_CHECKING:

        def __getattr__(self, key: str) -> Estimate: ...


class ClassEstimates(EstimateRecord, frozen=True):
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

        def __getattr__(self, key: str) -> EstimateRecord: ...


def record(name: str, fields: Iterable[Field], base: type[Record] = Record) -> Any:
    """A Struct whose fields follow from a catalogue."""
    return defstruct(name, list(fields), bases=(base,), module="confusion_calculator")


def _described(keys: Iterable[str]) -> list[Field]:
    return [(key, Annotated[Estimate, Meta(description=EVERY_METRIC[key].meaning)]) for key in keys]


_Overall = record("Overall", _described(OVERALL_METRICS), EstimateRecord)
ScaleFigures = record("Ratings", _described(RATING_METRICS), EstimateRecord)
_Average = record("Average", _described(AVERAGED), EstimateRecord)
Averages = record("Averages", [(name, _Average) for name in AVERAGES], AverageEstimates)


def averages_reply(averages: Mapping[str, Mapping[str, Estimate]]) -> Any:
    """The `averages` of a reply."""
    return Averages(*(_Average(*map(averages[name].__getitem__, AVERAGED)) for name in AVERAGES))


def estimate_with_error(figure: Estimate) -> Estimate:
    return EstimateWithError(**asdict(figure))


class MetricsShape:
    """The `overall`, `classes` and `averages` of a reply, whose classes may have fields of their own."""

    def __init__(
        self,
        class_name: str,
        extras: Sequence[Field] = (),
        *,
        with_errors: bool = False,
    ) -> None:
        self.of_class = record(class_name, [*_described(CLASS_METRICS), *extras], ClassEstimates)
        self._with_errors = with_errors
        classes = list[self.of_class]  # type: ignore[name-defined]
        self.fields: list[Field] = [("overall", _Overall), ("classes", classes), ("averages", Averages)]

    def filled(self, metrics: Metrics, labels: Sequence[str], extras: Sequence[Sequence[Any]] = ()) -> dict[str, Any]:
        def each(figures: dict[str, Estimate], keys: Iterable[str]) -> Iterable[Estimate]:
            found = map(figures.__getitem__, keys)
            return map(estimate_with_error, found) if self._with_errors else found

        rows = zip(labels, metrics.classes, extras or [()] * len(labels), strict=True)
        return {
            "overall": _Overall(*each(metrics.overall, OVERALL_METRICS)),
            "classes": [self.of_class(label, *each(row, CLASS_METRICS), *more) for label, row, more in rows],
            "averages": Averages(*(_Average(*each(metrics.averages[name], AVERAGED)) for name in AVERAGES)),
        }


# The shape of a report's own figures, whose classes have their counts too.
CLASS_SHAPE = MetricsShape("Class", [(key, Whole) for key in CLASS_COUNTS])
