"""What a read can end in: a matrix, a question, or a refusal (a plain InputError)."""

from dataclasses import dataclass
from typing import Literal

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.matrix import Matrix, Pairing


@dataclass(frozen=True)
class Columns:
    """A table of cases: its columns, its first rows, and the columns that were taken."""

    names: tuple[str, ...]
    preview: tuple[tuple[str, ...], ...]
    actual: str | None = None
    predicted: str | None = None
    second: str | None = None
    count: str | None = None


@dataclass(frozen=True)
class SecondModel:
    """Another model's results on the same cases, with the same labels as the first."""

    matrix: Matrix
    pairing: Pairing


@dataclass(frozen=True)
class Reading:
    matrix: Matrix
    # Whole sentences that say what was assumed.
    notes: tuple[str, ...] = ()
    # False when the input had no class names, so that the labels are the defaults.
    named: bool = True
    axes_assumed: bool = False
    dropped_unlabelled_totals: bool = False
    merged_spellings: bool = False
    # Cases left out because a label was missing.
    skipped: int = 0
    columns: Columns | None = None
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    second: SecondModel | None = None
    # The query string that one of our own exports carries, with every setting in it.
    link: str | None = None


class ColumnsQuestion(InputError):
    """The names do not tell which columns hold the labels, or a chosen column cannot hold them."""

    def __init__(self, message: str, columns: Columns, sheets: tuple[str, ...] = (), sheet: str | None = None) -> None:
        super().__init__(message)
        self.columns = columns
        self.sheets = sheets
        self.sheet = sheet


class ClassSizesQuestion(InputError):
    """The table holds shares. Counts need the size of each class, or for "total" the one grand total."""

    def __init__(self, message: str, labels: tuple[str, ...], of: Literal["actual", "predicted", "total"]) -> None:
        super().__init__(message)
        self.labels = labels
        self.of = of
