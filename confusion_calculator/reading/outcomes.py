"""What a read can end in: a matrix, a question, or a refusal (a plain InputError)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from functools import cached_property
from typing import Literal, NamedTuple

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.matrix import Matrix
from confusion_calculator.core.run import Run
from confusion_calculator.reading.grid import Grid

Axis = Literal["actual", "predicted"]
Role = Literal["count", "class", "caption", "total", "rate", "size", "missing", "unused", "actual", "predicted"]


class Choice(NamedTuple):
    """Another way to read the same input: the options to add."""

    text: str
    query: Mapping[str, str | list[str]]


APART = Choice("Keep the spellings apart", {"exact_names": "true"})


class PreviewRow(NamedTuple):
    line: int
    cells: tuple[tuple[str, Role], ...]
    # Why a row of cases was not counted.
    left_out: str = ""


Preview = tuple[PreviewRow, ...]


@dataclass(frozen=True)
class Columns:
    """A table of cases: its columns, and those that were taken."""

    names: tuple[str, ...]
    actual: str | None = None
    predicted: str | None = None
    second: str | None = None
    count: str | None = None
    score: str | None = None
    second_score: str | None = None
    by: str | None = None
    ranked: tuple[str, ...] = ()

    @property
    def taken(self) -> tuple[tuple[str, str], ...]:
        """What each column was taken for, and its name."""
        taken = [
            ("actual", self.actual),
            *(("model", name) for name in (self.predicted, *self.ranked) if self.ranked),
            ("predicted", None if self.ranked else self.predicted),
            ("second model", self.second),
            ("score", self.score),
            ("second score", self.second_score),
            ("count", self.count),
            ("group", self.by),
        ]
        return tuple((role, name) for role, name in taken if name)


class Sizes(NamedTuple):
    """What turns shares into counts: the size of each of these classes, or for "total" the one grand total."""

    labels: tuple[str, ...]
    of: Literal["actual", "predicted", "total"]


class CellRows(NamedTuple):
    columns: tuple[str, ...]
    # Whether the most confident come first.
    ranked: bool
    # Each row's line, and its cells.
    first: tuple[tuple[int, tuple[str, ...]], ...] = ()
    csv: bytes = b""


@dataclass(frozen=True)
class Reading:
    run: Run
    # Whole sentences that say what was assumed, and the ways to assume otherwise.
    notes: tuple[str, ...] = ()
    offers: tuple[Choice, ...] = ()
    # False when the input had no class names, so that the labels are the defaults.
    named: bool = True
    axes_assumed: bool = False
    preview: Preview = ()
    columns: Columns | None = None
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    cell_rows: CellRows | None = None
    # What one of our own files carries: the query string with every setting in it.
    link: str | None = None
    positive: str | None = None

    @property
    def matrix(self) -> Matrix:
        return self.run.matrix


class Question(InputError):
    """The input can be read once the user has taken a choice, named the columns or given the sizes."""

    def __init__(
        self, message: str, choices: Sequence[Choice] = (), columns: Columns | None = None, sizes: Sizes | None = None
    ) -> None:
        super().__init__(message)
        self.choices, self.columns, self.sizes = tuple(choices), columns, sizes
        self.preview: Preview = ()
        self.sheets: tuple[str, ...] = ()
        self.sheet: str | None = None


class Evidence(IntEnum):
    """What speaks for a candidate, from the weakest to the surest."""

    TABLE = auto()  # a header over some rows
    NUMBERS = auto()  # a block of numbers that is no matrix
    LISTED = auto()  # columns in which a few labels repeat
    SQUARE = auto()  # a square of counts
    BRACKETED = auto()  # an array, whose brackets mark its edges
    HEADED = auto()  # columns called actual and predicted, or called what the user chose
    FOUR_NAMES = auto()  # TP, FP, FN and TN, each near a number
    FOUR_COLUMNS = auto()  # the same as a header
    LABELLED = auto()  # the same classes in an actual and a predicted column
    NAMED = auto()  # the same classes on both axes
    CHOSEN = auto()  # the columns that the user chose


@dataclass(eq=False)
class Candidate:
    """One way to understand some lines of a grid. It is worked out only if it comes to matter."""

    title: str
    evidence: Evidence
    grid: Grid = field(repr=False)
    lines: range
    read: Callable[[], Reading]
    of_cases: bool = False

    @cached_property
    def outcome(self) -> Reading | InputError:
        try:
            return self.read()
        except InputError as fault:
            return fault

    @property
    def is_refused(self) -> bool:
        """A question is no refusal, since its answer may give a matrix."""
        return type(self.outcome) is InputError
