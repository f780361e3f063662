"""The same cases counted again: for each of their groups, or for each of several models."""

from dataclasses import dataclass

from confusion_calculator.core.matrix import Counts
from confusion_calculator.core.scores import Scores, Steps


@dataclass(frozen=True)
class Group:
    name: str
    # In the order of the whole matrix's classes.
    counts: Counts
    # For each class, the cases without a prediction. Empty if there are none.
    unanswered: tuple[int, ...] = ()
    # Where the matrix comes from scores, the group's own.
    steps: Steps | None = None
    # How many small groups it stands for, if they were pooled.
    pooled: int = 0


@dataclass(frozen=True)
class Groups:
    """Their counts add up to the whole matrix."""

    column: str
    groups: tuple[Group, ...]
    scores: Scores | None = None


@dataclass(frozen=True)
class Model:
    name: str
    counts: Counts
    unanswered: tuple[int, ...] = ()


@dataclass(frozen=True)
class Models:
    """The first is the one that the main matrix describes."""

    models: tuple[Model, ...]
    # [i][j]: the cases that model i got right and model j did not. None unless all had the same cases.
    only_right: Counts | None = None
