"""The figures of a model's probabilities, in the few numbers that give their intervals at any confidence level.

Rows of probabilities never merge, so links and exports hold these records in their place. Users store them, so a field
here is never renamed, moved or removed.
"""

from typing import Annotated, Literal

from msgspec import Meta

from confusion_calculator.core.limits import MAX_SCORE
from confusion_calculator.core.schema import Count, Record, Share

FigureKey = Literal["brier", "log_loss", "auc", "slope", "top_2", "top_3", "top_5"]
_Number = Annotated[float, Meta(ge=-MAX_SCORE, le=MAX_SCORE)]
_Size = Annotated[float, Meta(ge=1e-6, le=1e30)]


class Average(Record, frozen=True, array_like=True, omit_defaults=True):
    """The mean of a value for each case."""

    value: _Number
    # The variance of one case's value, and not of the mean.
    variance: Annotated[float, Meta(ge=0, le=MAX_SCORE)]
    # The effective number of cases.
    cases: _Size
    # Under a design: the least effective size, and the degrees of freedom of this figure and of the whole design.
    design: tuple[_Size, _Size, _Size] | None = None


class Bin(Record, frozen=True, array_like=True):
    """Cases with about the same probability, and how often the outcome that it was given for came true."""

    probability: Share
    share_of_cases: Share
    observed: Average

    def __post_init__(self) -> None:
        if not 0 <= self.observed.value <= 1:
            raise ValueError("a share is out of range")


class ScoreTest(Record, frozen=True, array_like=True):
    """A test of calibration. Its statistic is above 0 where outcomes exceed their probabilities."""

    statistic: _Number
    degrees_of_freedom: _Size


class Assessment(Record, frozen=True, array_like=True):
    """The calibration, losses and areas of one model's probabilities on some cases."""

    cases: Count
    # The answered cases that have no probabilities, and the cases whose actual class was given 0.
    lacking: Count
    zeros: Count
    # The share of the weight that those `zeros` have.
    share_of_zeros: Share
    # With two classes, the code of the one whose probability is judged. Otherwise the confidence is.
    positive: Literal[0, 1] | None
    bins: Annotated[list[Bin], Meta(min_length=1, max_length=20)]
    # The mean square gap between the bins and their probabilities, less its bias.
    square_gap: Average
    # Whether the probabilities are too extreme or too mild, and whether they are too high or too low.
    spread_test: ScoreTest
    level_test: ScoreTest
    averages: dict[FigureKey, Average]
    # The share of all cases that the AUC's positives are worth.
    share_of_positives: Share

    def __post_init__(self) -> None:
        _check(self.averages)
        if self.zeros and "log_loss" not in self.averages:
            raise ValueError("the log loss is missing")


class Standing(Record, frozen=True, array_like=True):
    """One model's figures on the cases that all the ranked models scored, and each of those minus the best's."""

    averages: dict[FigureKey, Average]
    differences: dict[FigureKey, Average]

    def __post_init__(self) -> None:
        _check(self.averages)


class Standings(Record, frozen=True, array_like=True):
    """The figures of ranked models, paired case by case."""

    # What they are ranked by. Models that give labels of their own are ranked by those.
    by: Literal["accuracy", "brier", "auc"]
    cases: Count
    share_of_positives: Share
    two_classes: bool
    # In the order of the ranked models.
    models: Annotated[list[Standing], Meta(min_length=2)]

    def __post_init__(self) -> None:
        keys = {tuple(figures) for standing in self.models for figures in (standing.averages, standing.differences)}
        if keys not in ({("auc",)}, {("brier", "log_loss")}, {("brier", "log_loss", "auc")}):
            raise ValueError("the models' figures differ")


class Assessed(Record, frozen=True, array_like=True):
    """Every model's assessment in one group, or in all the cases."""

    group: str | None
    # By the model's name.
    models: dict[str, Assessment]
    standings: Standings | None


def _check(averages: dict[FigureKey, Average]) -> None:
    """Raise a ValueError if a stored average is out of its figure's range."""
    for key, average in averages.items():
        if key != "slope" and not 0 <= average.value <= (MAX_SCORE if key in ("brier", "log_loss") else 1):
            raise ValueError(f"{key} is out of range")
