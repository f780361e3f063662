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
    """Each distinct number once, and for each row its place among them, or -1 for none."""

    values: list[Amount]
    at: list[Code]


class PackedModel(Record, frozen=True, omit_defaults=True):
    name: str
    predicted: list[Code]
    scores: PackedNumbers | None = None
    confidence: PackedNumbers | None = None
    threshold: Amount | None = None


class PackedGrouping(Record, frozen=True):
    column: str
    names: tuple[str, ...]
    codes: list[Code]
    pooled: dict[str, Count]


class PackedDesign(Record, frozen=True):
    columns: dict[Literal["unit", "weight", "stratum", "repeat"], str]
    # Rows go unit by unit, so each unit's code is given as its rise from the row before.
    unit: list[Code] | None
    stratum: list[Code] | None
    amounts: dict[Literal["weight", "mass", "copies"], PackedNumbers]


class PackedRatings(Record, frozen=True):
    """Ratings go item by item, and `sizes` has how many each item has. The cases' rows follow from them."""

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
    positive: Literal[0, 1]
    low: bool
    pooled: bool


class PackedSecondScore(Record, frozen=True, array_like=True):
    name: str
    auc: Share
    difference: Annotated[float, Meta(ge=-1, le=1)]
    standard_error: Annotated[float, Meta(ge=0, le=2)]


class PackedStated(Record, frozen=True, array_like=True):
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
