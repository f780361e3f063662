"""What a read can end in: a `Reading`, a `Question` or a refusal. Also the `Candidate` that leads to one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from functools import cached_property
from typing import Literal, NamedTuple

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.matrix import Matrix
from confusion_calculator.core.run import Run
from confusion_calculator.reading.grid import Grid
from confusion_calculator.reading.options import FOR_SCORES, ROLES

# What a cell of a preview was taken for.
Role = Literal["count", "class", "caption", "total", "rate", "size", "missing", "unused", "actual", "predicted"]


class Choice(NamedTuple):
    """Another way to read the same input: the options to add."""

    text: str
    query: Mapping[str, str | list[str]]


APART = Choice("Keep the spellings apart", {"exact_names": "true"})
EACH_LABEL = Choice("Judge each label", {"sets": "true"})
SWAP = Choice("Rows are predicted: swap them", {"rows": "predicted"})


class PreviewRow(NamedTuple):
    """One row of the input as the page shows it, with what each cell was taken for."""

    line: int
    cells: tuple[tuple[str, Role], ...]
    # Why a row of cases was not counted.
    left_out: str = ""


Preview = tuple[PreviewRow, ...]

# For each role, the options that may no longer fit once it has another column.
_DEPENDENT_OPTIONS = {
    "actual": ("positive", "order", "probability", "probability_class", "handover", "recode"),
    "predicted": ("probability", "pair", "recode"),
    "second": ("probability",),
    "model": ("probability", "pair"),
    "score": ("threshold", "own_confidence", "probability_class", "handover", "recode"),
    "probability": ("probability_class", "handover"),
    "rater": ("pair",),
    "item": ("pair",),
    "by": ("bands",),
}


@dataclass(frozen=True)
class Columns:
    """A table of cases: its columns, and those that were taken for each of the ROLES."""

    names: tuple[str, ...]
    roles: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # For each column with few values among the first rows, those values, by which rows can be selected.
    values: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # Whether each case has a set of labels. A name may then stand for several columns, as "pred_*" does.
    has_sets: bool = False

    def of(self, role: str) -> tuple[str, ...]:
        """The names of a role's columns."""
        return self.roles.get(role, ())

    def __getattr__(self, role: str) -> str | None:
        """A role's first column, as in `columns.actual`."""
        if role not in ROLES:
            raise AttributeError(role)
        return next(iter(self.of(role)), None)

    @property
    def taken(self) -> tuple[tuple[str, str], ...]:
        """What each column was taken for, and its name."""
        keys = [key for key in ROLES if key != "predicted" or self.predicted not in self.of("model")]
        shown = {key: self.of(key) for key in keys}
        for key in ("probability", "rater"):
            if len(names := shown[key]) > 2:
                shown[key] = (f"{names[0]} … {names[-1]}",)
        nouns = {"actual": "rating", "predicted": "judge", "model": "judge"} if self.has_raters else {}
        return tuple((nouns.get(key, ROLES[key].noun), name) for key, names in shown.items() for name in names)

    @property
    def has_raters(self) -> bool:
        """Whether the table was read as several raters' labels."""
        return bool(self.of("rater") or self.of("item"))

    def choosing(self, role: str, *names: str) -> dict[str, list[str]]:
        """The options to set so that a role has these columns, or none, and the others keep theirs if they can.

        In the result, [""] says that a role has no column, and [] forgets an earlier answer.
        """
        names = tuple(filter(None, names))
        roles = {key: [name for name in held if name not in names] for key, held in self.roles.items()}
        # To take the other side's column is to swap the two.
        for taker, giver in ("actual", "predicted"), ("predicted", "actual"), ("predicted", "second"):
            if role == taker and names and names == self.of(giver):
                roles[giver] = list(self.of(taker))
        if role == "predicted" and names and names[0] in self.of("model"):
            roles["model"] = list(self.of("model"))
        stale = list(ROLES[role].excludes) if names else []
        if role == "model" and len(names) > 1:
            stale.append("predicted")
        if (role == "score" and not names) or (names and role in ("predicted", "second", "model")):
            stale += FOR_SCORES
        stale += _DEPENDENT_OPTIONS.get(role, ())
        if role == "rater" and self.has_raters:
            stale += ["item", "actual"]
        kept = {key: held or [""] for key, held in roles.items()}
        return {**kept, **{key: [] for key in stale}, role: list(names) or [""]}


class Doubt(NamedTuple):
    """A guess that would change the figures if it were wrong, and the ways to guess otherwise."""

    text: str
    choices: tuple[Choice, ...] = ()


class Sizes(NamedTuple):
    """The class sizes to ask for, which turn shares into counts. Where `of` is "total", one grand total will do."""

    labels: tuple[str, ...]
    of: Literal["actual", "predicted", "total"]


class Recoding(NamedTuple):
    """What the predicted words were taken to mean, where they are not just the names of the actual classes."""

    classes: Sequence[str]
    # For each word, its class. That is empty for no answer, and the word itself for a class of its own.
    meanings: Mapping[str, str]

    @property
    def query(self) -> dict[str, list[str]]:
        """The options that say the same."""
        pairs = self.meanings.items()
        return {
            "recode": [f"{word}={label}" for word, label in pairs if label not in (word, "")],
            "no_answer": [word for word, label in pairs if not label],
            "keep": [word for word, label in pairs if label == word and word not in self.classes],
        }


class Sheets(NamedTuple):
    """A file's sheets, of which a text has none, and the one that was read."""

    names: tuple[str, ...] = ()
    chosen: str = ""
    # The file's name, where there are two.
    file: str = ""
    # The sheets that could as well have been meant.
    rivals: tuple[str, ...] = ()


class CellRows(NamedTuple):
    """The input's rows behind one cell of the matrix: the first few as cells, or all of them as CSV."""

    columns: tuple[str, ...]
    # Whether the most confident come first.
    ranked: bool
    # Each row's line, and its cells.
    first: tuple[tuple[int, tuple[str, ...]], ...] = ()
    csv: bytes = b""


@dataclass(frozen=True)
class Reading:
    """The result of a read: the run, with what was assumed and the ways to read the input otherwise."""

    run: Run
    # Whole sentences that say what was assumed, and the ways to assume otherwise.
    notes: tuple[str, ...] = ()
    offers: tuple[Choice, ...] = ()
    # The assumptions that should stay in view. Each text is also a note, and each choice an offer.
    doubts: tuple[Doubt, ...] = ()
    # False when the input had no class names, so that the labels are the defaults.
    named: bool = True
    # Whether nothing told which axis is actual.
    axes_assumed: bool = False
    preview: Preview = ()
    # Set for a table of cases, and None for a matrix.
    columns: Columns | None = None
    recoding: Recoding | None = None
    # One for each file, where any is a workbook.
    sheets: tuple[Sheets, ...] = ()
    cell_rows: CellRows | None = None
    # What one of our own files carries: the query string with every setting in it.
    link: str | None = None
    positive: str | None = None
    # As a scenario's: the analyses whose model, threshold or cut the options do not name.
    unchosen: frozenset[str] = frozenset()

    @property
    def matrix(self) -> Matrix:
        """The run's matrix."""
        return self.run.matrix


class Question(InputError):
    """The input can be read once the user has taken a choice, named the columns or given the sizes."""

    def __init__(
        self,
        message: str,
        choices: Sequence[Choice] = (),
        columns: Columns | None = None,
        sizes: Sizes | None = None,
        field: str | None = None,
    ) -> None:
        super().__init__(message, field)
        self.choices, self.columns, self.sizes = tuple(choices), columns, sizes
        self.preview: Preview = ()
        self.recoding: Recoding | None = None
        self.sheets: tuple[Sheets, ...] = ()


class Refusal(Question):
    """A table that cannot be read as it is. Its columns come with the cause, since others may be chosen."""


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
    # Whether it is a table of cases, and not a matrix.
    of_cases: bool = False
    # Of a matrix: its numbers are mostly fractions.
    of_shares: bool = False
    # Of cases: the rows are even and filled, as a matrix among notes is not.
    solid: bool = False
    # Of cases: two columns repeat the same labels.
    paired: bool = False

    @cached_property
    def outcome(self) -> Reading | InputError:
        """Its reading, or the error that reading it raises."""
        try:
            return self.read()
        except InputError as fault:
            return fault

    @property
    def is_refused(self) -> bool:
        """Whether it cannot be read. A question is no refusal, since its answer may give a matrix."""
        return type(self.outcome) in (InputError, Refusal)
