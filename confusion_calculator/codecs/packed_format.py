"""The JSON inside packed cases. Users store it, so a field here is never renamed, moved or removed."""

from typing import Annotated, Literal

from msgspec import Meta

from confusion_calculator.core.assessments import Assessed
from confusion_calculator.core.cases import ABSENT
from confusion_calculator.core.label_sets import LabelSets
from confusion_calculator.core.limits import MAX_SCORE
from confusion_calculator.core.origin import Source
from confusion_calculator.core.schema import Count, Record, Share

Code = Annotated[int, Meta(ge=ABSENT, le=2**31 - 1)]
Amount = Annotated[float, Meta(ge=-2 * MAX_SCORE, le=2 * MAX_SCORE)]


class PackedNumbers(Record, frozen=True):
    """A column of numbers: each distinct one once, and for each row its place among them, or -1 for none."""

    values: list[Amount]
    at: list[Code]


class PackedModel(Record, frozen=True, omit_defaults=True):
    """The stored form of a `Model`, which leaves out its probabilities."""

    name: str
    predicted: list[Code]
    scores: PackedNumbers | None = None
    confidence: PackedNumbers | None = None
    threshold: Amount | None = None


class PackedGrouping(Record, frozen=True):
    """The stored form of a `Grouping`."""

    column: str
    names: tuple[str, ...]
    codes: list[Code]
    pooled: dict[str, Count]


class PackedDesign(Record, frozen=True):
    """The stored form of a `Design`."""

    columns: dict[Literal["unit", "weight", "stratum", "repeat"], str]
    # Rows go unit by unit, so each unit's code is given as its rise from the row before.
    unit: list[Code] | None
    stratum: list[Code] | None
    # "mass" is the stored name of `Design.added_weight`.
    amounts: dict[Literal["weight", "mass", "copies"], PackedNumbers]


class PackedRatings(Record, frozen=True):
    """The stored form of `Ratings`. They go item by item, and `sizes` has how many each item has."""

    raters: tuple[str, ...]
    people: Count
    sizes: list[Count]
    rater: list[Code]
    label: list[Code]
    count: list[Count]
    # Each item's unit, as its rise from the item before.
    unit: list[Code] | None
    unit_column: str
    pair: tuple[Code, Code]


class PackedScoring(Record, frozen=True, array_like=True):
    """The stored form of a `Scoring`."""

    positive: Literal[0, 1]
    low: bool
    pooled: bool


class PackedSecondScore(Record, frozen=True, array_like=True):
    """The stored form of a `SecondScore`."""

    name: str
    auc: Share
    difference: Annotated[float, Meta(ge=-1, le=1)]
    standard_error: Annotated[float, Meta(ge=0, le=2)]


class PackedStated(Record, frozen=True, array_like=True):
    """The stored form of `Stated`, but for the two fields on probabilities, which `PackedRun` holds."""

    only_right: tuple[tuple[Count, ...], ...] | None
    second_score: PackedSecondScore | None
    groups_at: float | None


class PackedAssessments(Record, frozen=True, array_like=True):
    """What a summary without packed cases holds of its probabilities."""

    # What the counts must still come to, for these to be about them.
    totals: list[Count]
    assessed: tuple[Assessed, ...]
    has_stops: bool


class PackedOrigin(Record, frozen=True, omit_defaults=True):
    """The stored form of an `Origin`."""

    file: str
    columns: tuple[tuple[str, str], ...]
    filters: tuple[tuple[str, str], ...]
    # The API's replies hold this same record, so it is as fixed as these are.
    source: Source | None
    source_cases: int
    unlabelled: int
    removed: tuple[str, ...]
    borrowed_names: bool
    changes: tuple[str, ...] = ()


class PackedView(Record, frozen=True, omit_defaults=True):
    """The stored form of a `View`."""

    model: int
    rival: int | None
    ranked: tuple[int, ...]
    group: str | None
    threshold: Amount
    # Each class's name, and the codes that it stands for.
    classes: tuple[tuple[str, tuple[int, ...]], ...] | None
    positive: Literal[0, 1] | None
    ordered: bool | None
    cut: Share = 0.0


class PackedRun(Record, frozen=True, omit_defaults=True):
    """The stored form of a `Run`. With `ratings` or `sets`, its rows are made anew from those."""

    classes: tuple[str, ...]
    actual: list[Code]
    count: list[Count]
    models: list[PackedModel]
    grouping: PackedGrouping | None
    design: PackedDesign | None
    scoring: PackedScoring | None
    stated: PackedStated
    origin: PackedOrigin
    view: PackedView
    assessed: tuple[Assessed, ...] = ()
    has_stops: bool = False
    ratings: PackedRatings | None = None
    sets: LabelSets | None = None
