"""The groups' part of the JSON."""

from msgspec import UNSET, UnsetType

from confusion_calculator.answers import structs
from confusion_calculator.core.schema import CountRows, Record, Share, Whole
from confusion_calculator.stats.estimate import Estimate


class Reason(Record, frozen=True):
    """Why a group stands out: in one actual class, or in all where that is null. The p-value allows for every test."""

    group: str
    actual: str | None
    worse: bool
    right: Whole
    cases: Whole
    expected: Share
    p_value: Share
    # On a scale: whether `right` counts the ratings that are one step off too.
    within_one_step: bool | UnsetType = UNSET


class LargestGap(Record, frozen=True):
    """The best supported gap in a rate between two groups. Its interval allows for every pair."""

    rate: str
    highest: str
    lowest: str
    difference: Estimate


class OverFolds(Record, frozen=True):
    """A metric of all folds pooled, and its spread over the folds in which it is defined."""

    metric: str
    pooled: float | None
    mean: float
    standard_deviation: float
    lowest: float
    highest: float
    folds: Whole


class BreakdownReport(Record, frozen=True):
    """The groups in order of a metric, and why any stand out."""

    column: str
    metric: str
    summary: str
    worst_first: list[str]
    reasons: list[Reason]
    # Two-sided, for a steady rise or fall in the share that is right. Null unless the groups are dates or times.
    trend_p_value: Share | None
    gaps: list[LargestGap] | UnsetType = UNSET
    folds: list[OverFolds] | UnsetType = UNSET


class _Group(Record, frozen=True):
    name: str
    counts: CountRows
    total: Whole
    stands_out: bool


GROUP_SHAPE = structs.MetricsShape("GroupClass", structs.COUNT_FIELDS)
GroupReport = structs.record(
    "GroupReport",
    [
        *GROUP_SHAPE.fields,
        ("unanswered", list[Whole] | UnsetType, UNSET),
        ("share_flagged", Estimate | UnsetType, UNSET),
    ],
    _Group,
)
