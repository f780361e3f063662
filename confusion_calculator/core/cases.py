"""The one table that every answer comes from: codes, with a count for each distinct row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.core.matrix import Counts, Matrix
from confusion_calculator.core.origin import Origin
from confusion_calculator.core.scores import Floats, Integers, SecondScore

Codes = NDArray[np.signedinteger[Any]]
# A mask of rows, or their places.
Rows = NDArray[Any]

# Predicted codes besides the classes' own: the model gave no answer, or it was never given this case.
NO_ANSWER, ABSENT = -1, -2
# The group of a row that a stored summary does not place.
NO_GROUP = -1


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    # For a model with scores, any class's code stands for "scored", and the view's threshold gives the class.
    predicted: Codes
    scores: Floats | None = None

    def rows(self, rows: Rows) -> "Model":
        return Model(self.name, self.predicted[rows], None if self.scores is None else self.scores[rows])


@dataclass(frozen=True, eq=False)
class Grouping:
    column: str
    names: tuple[str, ...]
    codes: Codes
    # For the name of a group that stands for several small ones, how many.
    pooled: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Design:
    """How the cases were drawn, where that was not one by one and at equal odds. Each array has a value for each row."""

    # The names of the columns, under "unit", "weight" and "stratum".
    columns: Mapping[str, str]
    # Without units, each case is one.
    unit: Codes | None = None
    # Of each of the row's cases.
    weight: Floats | None = None
    stratum: Codes | None = None

    def rows(self, rows: Rows) -> "Design":
        arrays = {key: array[rows] for key, array in vars(self).items() if isinstance(array, np.ndarray)}
        return replace(self, **arrays)


class Scoring(NamedTuple):
    """What the models' scores mean. Cases with scores have two classes."""

    # The class that they point to.
    positive: int
    # Whether low scores point to it.
    low: bool = False
    # Whether each score stands for those from it up to the next.
    pooled: bool = False


class Stated(NamedTuple):
    """What a stored summary says of its cases, and rows made from it cannot show. It holds for some views only."""

    # [i][j]: the cases that model i got right and model j did not, while no class is merged or removed.
    only_right: Counts | None = None
    second_score: SecondScore | None = None
    # The one threshold at which the groups' counts are known.
    groups_at: float | None = None


@dataclass(frozen=True, eq=False)
class Cases:
    """Rows need not be distinct, and arrays may be of any integer type. None of them is ever changed."""

    classes: tuple[str, ...]
    actual: Codes
    count: Integers
    models: tuple[Model, ...]
    grouping: Grouping | None = None
    design: Design | None = None
    scoring: Scoring | None = None
    stated: Stated = field(default_factory=Stated)
    origin: Origin = field(default_factory=Origin)

    @classmethod
    def of(cls, matrix: Matrix, unanswered: Sequence[int] = (), name: str = "") -> "Cases":
        """A row for each cell that has cases. `unanswered` is empty, or has a count for each class."""
        actual, predicted, count = cells_of(matrix.counts, unanswered)
        return cls(matrix.labels, actual, count, (Model(name, predicted),))

    def __len__(self) -> int:
        return len(self.actual)

    def rows(self, rows: Rows) -> "Cases":
        return replace(
            self,
            actual=self.actual[rows],
            count=self.count[rows],
            models=tuple(model.rows(rows) for model in self.models),
            grouping=self.grouping and replace(self.grouping, codes=self.grouping.codes[rows]),
            design=self.design and self.design.rows(rows),
        )


def cells_of(counts: Sequence[Sequence[int]], unanswered: Sequence[int] = ()) -> tuple[Codes, Codes, Integers]:
    """The actual code, predicted code and count of each cell that has cases."""
    table = np.zeros((len(counts), len(counts) + 1), dtype=np.int64)
    table[:, 0], table[:, 1:] = unanswered or 0, counts
    actual, column = table.nonzero()
    return actual, column + NO_ANSWER, table[actual, column]


def total_of(counts: Integers) -> int:
    """Exact, though many large counts would overflow numpy's own sum."""
    return sum(counts.tolist()) if len(counts) * int(counts.max(initial=0)) >> 63 else int(counts.sum())
