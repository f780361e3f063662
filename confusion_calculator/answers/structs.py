"""Metrics as the JSON API and the Python library give them. Their fields come from the catalogue."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any

from msgspec import UNSET, Meta, defstruct
from msgspec.structs import asdict

from confusion_calculator.answers.figures import CLASS_COUNTS, class_counts
from confusion_calculator.core.run import Run
from confusion_calculator.core.schema import Record, Whole
from confusion_calculator.stats.class_metrics import AVERAGED, CLASS_METRICS
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.metrics import AVERAGES, EVERY_METRIC, Metrics
from confusion_calculator.stats.overall_metrics import OVERALL_METRICS
from confusion_calculator.stats.ratings import RATING_METRICS
from confusion_calculator.stats.tally import Tally

Field = tuple[str, Any] | tuple[str, Any, Any]


class EstimateWithError(Estimate, frozen=True, kw_only=True):
    """A figure with its interval, whose JSON has a standard error even where that is null."""

    standard_error: float | None


class EstimateRecord(Record, frozen=True):
    """An Estimate under each metric's key."""

    if TYPE_CHECKING:

        def __getattr__(self, key: str) -> Estimate: ...


class ClassEstimates(EstimateRecord, frozen=True):
    """A class's label, and an Estimate under each metric's key."""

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
    """A field for each metric, with its meaning as the description that OpenAPI shows."""
    return [(key, Annotated[Estimate, Meta(description=EVERY_METRIC[key].meaning)]) for key in keys]


_Overall = record("Overall", _described(OVERALL_METRICS), EstimateRecord)
ScaleFigures = record("Ratings", _described(RATING_METRICS), EstimateRecord)
_Average = record("Average", _described(AVERAGED), EstimateRecord)
Averages = record("Averages", [(name, _Average) for name in AVERAGES], AverageEstimates)


def averages_reply(averages: Mapping[str, Mapping[str, Estimate]]) -> Any:
    """The `averages` of a reply."""
    return Averages(*(_Average(*map(averages[name].__getitem__, AVERAGED)) for name in AVERAGES))


def estimate_with_error(figure: Estimate) -> Estimate:
    """The same estimate, in the form whose JSON always has a standard error."""
    return EstimateWithError(**asdict(figure))


class MetricsShape:
    """The `overall`, `classes` and `averages` of a reply, whose classes may have fields of their own."""

    def __init__(self, class_name: str, extras: Sequence[Field] = (), *, with_errors: bool = False) -> None:
        self.of_class = record(class_name, [*_described(CLASS_METRICS), *extras], ClassEstimates)
        self._with_errors = with_errors
        classes = list[self.of_class]  # type: ignore[name-defined]
        self.fields: list[Field] = [("overall", _Overall), ("classes", classes), ("averages", Averages)]

    def filled(self, metrics: Metrics, labels: Sequence[str], extras: Sequence[Sequence[Any]] = ()) -> dict[str, Any]:
        """The values of the three fields. `extras` has, for each class, the values of its own fields."""

        def in_order(figures: dict[str, Estimate], keys: Iterable[str]) -> Iterable[Estimate]:
            estimates = map(figures.__getitem__, keys)
            return map(estimate_with_error, estimates) if self._with_errors else estimates

        rows = zip(labels, metrics.classes, extras or [()] * len(labels), strict=True)
        return {
            "overall": _Overall(*in_order(metrics.overall, OVERALL_METRICS)),
            "classes": [
                self.of_class(label, *in_order(row, CLASS_METRICS), *extra_values) for label, row, extra_values in rows
            ],
            "averages": Averages(*(_Average(*in_order(metrics.averages[name], AVERAGED)) for name in AVERAGES)),
        }

    def filled_with_counts(self, metrics: Metrics, labels: Sequence[str], run: Run) -> dict[str, Any]:
        """The same with a run's `counts`, `total` and `unanswered`, for a shape whose classes have `COUNT_FIELDS`."""
        tally = Tally(run.matrix.counts)
        return {
            "counts": list(map(list, tally.counts)),
            "total": tally.total,
            "unanswered": list(run.unanswered) or UNSET,
            **self.filled(metrics, labels, list(map(class_counts, tally.cells))),
        }


# The fields of a class's counts, such as `tp` and `support`.
COUNT_FIELDS = [(key, Whole) for key in CLASS_COUNTS]
# The shape of a report's own figures, whose classes have their counts too.
CLASS_SHAPE = MetricsShape("Class", COUNT_FIELDS)
