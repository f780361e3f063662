"""The one table that every answer comes from: codes, with a count for each distinct row."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.core.assessments import Assessed
from confusion_calculator.core.label_sets import LabelSets
from confusion_calculator.core.matrix import Counts, Matrix
from confusion_calculator.core.origin import Origin
from confusion_calculator.core.scores import Floats, Integers, SecondScore

Codes = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]
# A mask of rows, or their places.
Rows = NDArray[Any]

# Predicted codes besides the classes' own: the model gave no answer, or it was never given this case.
NO_ANSWER, ABSENT = -1, -2
# The group of a row that a stored summary does not place.
NO_GROUP = -1
# In a pair of raters, it stands for the people's commonest label.
MAJORITY = -1
# The rows that `blocks_of` takes at a time.
_BLOCK = 2**16


class Probabilities(NamedTuple):
    """A table with a probability for each row of the cases and each of these classes. A row of NaN has none."""

    classes: tuple[str, ...]
    table: Floats
    # Whether the likeliest class is the prediction, since the model gave no label of its own.
    predicts: bool = True


@dataclass(frozen=True, eq=False)
class Model:
    """What one model gave for each row."""

    name: str
    # For a model with scores, any class's code stands for "scored", and the view's threshold gives the class.
    predicted: Codes
    scores: Floats | None = None
    # Beside labels, the probability that it gave its prediction, or NaN.
    confidence: Floats | None = None
    # Probabilities are never stored: `Stated.assessed` takes their place.
    probabilities: Probabilities | None = None
    # Where ranked models' scores are on different scales, the threshold that this one's start at.
    threshold: float | None = None

    def rows(self, rows: Rows) -> "Model":
        """The model at some of the rows."""
        given = self.probabilities
        return replace(self, **_at_rows(self, rows), probabilities=given and given._replace(table=given.table[rows]))

    @cached_property
    def scores_are_probabilities(self) -> bool:
        """Whether it has scores, and they all lie from 0 to 1."""
        scores = self.scores
        return scores is not None and np.fmin.reduce(scores, initial=0) == 0 and np.fmax.reduce(scores, initial=1) == 1


@dataclass(frozen=True, eq=False)
class Grouping:
    """The groups that a column divides the cases into, with a code for each row."""

    column: str
    names: tuple[str, ...]
    codes: Codes
    # For the name of a group that stands for several small ones, how many.
    pooled: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Design:
    """How the cases were drawn: in units (clusters), with weights or in strata. Each array has a value for each row."""

    # The names of the columns, under "unit", "weight" and "stratum". One under "repeat" has the folds of a repeated
    # cross-validation, in which a unit is one case.
    columns: Mapping[str, str]
    # Codes from 0. Without units, each case is one.
    unit: Codes | None = None
    # The sampling weight of each of the row's cases.
    weight: Floats | None = None
    stratum: Codes | None = None
    # Only a compact form has these two (see `stand_ins.py`). For a stand-in row, they are the weight that it adds to
    # its unit, and how many units that unit stands for. Other rows have 0.
    added_weight: Floats | None = None
    copies: Floats | None = None
    # For part of a sample, the units of the whole in each stratum. It is never stored.
    drawn: tuple[int, ...] = ()


class Scoring(NamedTuple):
    """What the models' scores mean. Cases with scores have two classes."""

    # The class that they point to.
    positive: int
    # Whether low scores point to it.
    low: bool = False
    # Whether each score stands for those from it up to the next.
    pooled: bool = False


class Stated(NamedTuple):
    """Facts that a stored summary gives, and that rows rebuilt from it cannot show. They hold in some views only."""

    # [i][j]: the cases that model i got right and model j did not, while no class is merged or removed.
    only_right: Counts | None = None
    second_score: SecondScore | None = None
    # The one threshold at which the groups' counts are known.
    groups_at: float | None = None
    # What the probabilities came to, before they were dropped or pooled.
    assessed: tuple[Assessed, ...] = ()
    # Whether pooled rows still give exact counts at every stop of confidence.
    has_stops: bool = False


@dataclass(frozen=True, eq=False)
class Ratings:
    """Several raters' labels for some items. Only those that were given are listed, so gaps take no room."""

    # The first `people` of them are people, and the rest are judges.
    raters: tuple[str, ...]
    people: int
    # Three codes for each rating: what was rated, by whom, and as what.
    item: Codes
    rater: Codes
    label: Codes
    # For each item: how many it stands for, and its unit. Once they are merged, items go unit by unit.
    count: Integers
    unit: Codes | None = None
    unit_column: str = ""
    # The two whose labels are the cases' actual and predicted classes.
    pair: tuple[int, int] = (0, 1)

    @property
    def judges(self) -> tuple[str, ...]:
        """The names of the raters that are judges and not people."""
        return self.raters[self.people :]

    @cached_property
    def by_people(self) -> Mask:
        """Which ratings a person gave."""
        return self.rater < self.people

    @property
    def shows_a_judge(self) -> bool:
        """Whether the second of the pair in the grid is a judge."""
        return self.pair[1] >= self.people

    @property
    def judge(self) -> int:
        """The place of the judge in the pair, or else of the first one."""
        return max(self.pair[1], self.people)

    @property
    def pair_names(self) -> list[str]:
        """The names of the pair's raters. The majority has none."""
        return [self.raters[rater] for rater in self.pair if rater != MAJORITY]


@dataclass(frozen=True, eq=False)
class Cases:
    """A table of cases as codes, with a count for each row.

    Rows need not be distinct, and arrays may be of any integer type. No array is ever changed.
    """

    classes: tuple[str, ...]
    actual: Codes
    count: Integers
    models: tuple[Model, ...]
    grouping: Grouping | None = None
    design: Design | None = None
    scoring: Scoring | None = None
    stated: Stated = field(default_factory=Stated)
    origin: Origin = field(default_factory=Origin)
    # Where there is no single truth, all the raters' labels, from which the rows follow.
    ratings: Ratings | None = None
    # Where each case has a set of labels, the sums of all labels. The rows are one label's two-by-two.
    sets: LabelSets | None = None

    @classmethod
    def of(cls, matrix: Matrix, unanswered: Sequence[int] = (), name: str = "") -> "Cases":
        """The cases of a matrix, with a row for each cell that has any. `unanswered` is empty, or a count by class."""
        actual, predicted, count = cells_of(matrix.counts, unanswered)
        return cls(matrix.labels, actual, count, (Model(name, predicted),))

    def __len__(self) -> int:
        return len(self.actual)

    @property
    def weighted(self) -> bool:
        """Whether the cases have sampling weights."""
        return self.design is not None and self.design.weight is not None

    @property
    def group_codes(self) -> Codes | None:
        """Each row's group, or None if there are no groups."""
        return None if self.grouping is None else self.grouping.codes

    def rows(self, rows: Rows) -> "Cases":
        """The cases at some of the rows. They remember how many units the whole sample had."""
        actual = self.actual[rows]
        # A count that is one broadcast number takes no memory, and is kept so.
        is_even = self.count.strides == (0,) and len(self) > 0
        return replace(
            self,
            actual=actual,
            count=np.broadcast_to(self.count[0], len(actual)) if is_even else self.count[rows],
            models=tuple(model.rows(rows) for model in self.models),
            grouping=self.grouping and replace(self.grouping, codes=self.grouping.codes[rows]),
            design=self.design and replace(self.design, **_at_rows(self.design, rows), drawn=self.drawn),
        )

    @cached_property
    def drawn(self) -> tuple[int, ...]:
        """How many units were drawn in each stratum."""
        design = self.design or Design({})
        if design.drawn:
            return design.drawn
        copies = self.count if design.copies is None else design.copies
        strata = design.stratum
        if design.unit is not None:
            rows = examples_of(design.unit, None if design.copies is None else design.copies > 0)
            copies = np.ones(len(rows)) if design.copies is None else design.copies[rows]
            strata = None if strata is None else strata[rows]
        sizes = [copies.sum(dtype=np.float64)] if strata is None else np.bincount(strata, copies).tolist()
        return tuple(map(round, sizes))


def arrays_of(record: object) -> dict[str, Any]:
    """The fields of a dataclass that hold arrays, by name."""
    return {key: array for key, array in vars(record).items() if isinstance(array, np.ndarray)}


def _at_rows(record: object, rows: Rows) -> dict[str, Any]:
    return {key: array[rows] for key, array in arrays_of(record).items()}


def cells_of(counts: Sequence[Sequence[int]], unanswered: Sequence[int] = ()) -> tuple[Codes, Codes, Integers]:
    """The actual code, predicted code and count of each cell that has cases."""
    table = np.zeros((len(counts), len(counts) + 1), dtype=np.int64)
    table[:, 0], table[:, 1:] = unanswered or 0, counts
    actual, column = table.nonzero()
    return actual, column + NO_ANSWER, table[actual, column]


def blocks_of(rows: int) -> Iterator[slice]:
    """Slices that cover so many rows. Working block by block needs little memory, and stays in the cache."""
    return (slice(start, min(start + _BLOCK, rows)) for start in range(0, rows, _BLOCK))


def examples_of(codes: Codes, among: Rows | None = None) -> Codes:
    """The place of one row for each code that is in use, in the order of the codes. `among` masks the rows."""
    examples = np.full(int(codes.max(initial=0)) + 1, -1, dtype=np.int32)
    for block in blocks_of(len(codes)):
        kept = slice(None) if among is None else among[block]
        examples[codes[block][kept]] = np.arange(block.start, block.stop, dtype=np.int32)[kept]
    return examples[examples >= 0]


def total_of(counts: Integers) -> int:
    """The exact sum of the counts, even where numpy's own would overflow."""
    may_overflow = len(counts) * int(counts.max(initial=0)) >= 2**63
    return sum(counts.tolist()) if may_overflow else int(counts.sum())
