"""A named confusion matrix, with actual classes in rows and predictions in columns."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import index
from typing import Literal

from confusion_calculator.core.errors import CONTROLS, InputError, quoted
from confusion_calculator.core.limits import MAX_CLASSES, MAX_COUNT, MAX_NAME_LENGTH, MIN_CLASSES
from confusion_calculator.core.schema import Record, Whole

Axis = Literal["actual", "predicted"]
Counts = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Matrix:
    """Class names, and a square of counts with actual classes in rows."""

    labels: tuple[str, ...]
    counts: Counts

    @classmethod
    def of(cls, counts: Sequence[Sequence[int]], labels: Sequence[str] | None = None) -> "Matrix":
        """A matrix within every limit, or an InputError that names the field at fault."""
        checked = check_counts(counts)
        names = default_labels(len(checked)) if labels is None else tuple(map(tidy_label, labels))
        if len(names) != len(checked):
            raise InputError(
                f"There are {len(names)} class names for {len(checked)} classes. Give one name for each row.",
                "labels",
            )
        for problem in label_problems(names):
            raise problem
        return cls(names, checked)

    @property
    def size(self) -> int:
        """The number of classes."""
        return len(self.labels)

    @property
    def row_totals(self) -> tuple[int, ...]:
        """The cases of each actual class."""
        return tuple(map(sum, self.counts))

    @property
    def column_totals(self) -> tuple[int, ...]:
        """The predictions of each class."""
        return tuple(map(sum, zip(*self.counts, strict=True)))

    @property
    def total(self) -> int:
        """The number of cases."""
        return sum(self.row_totals)

    @property
    def correct(self) -> int:
        """The cases on the diagonal."""
        return sum(row[i] for i, row in enumerate(self.counts))

    def transposed(self) -> "Matrix":
        """The matrix with its rows and columns swapped."""
        return Matrix(self.labels, tuple(zip(*self.counts, strict=True)))


class Pairing(Record, frozen=True):
    """The cases that just one of two models got right, among those that both were given."""

    only_first_right: Whole
    only_second_right: Whole


def default_labels(size: int) -> tuple[str, ...]:
    """The names of unnamed classes: "Class 1", "Class 2" and so on."""
    return tuple(f"Class {i + 1}" for i in range(size))


def tidy_label(text: str) -> str:
    """A name on one line, with single spaces and no control characters."""
    return " ".join(unicodedata.normalize("NFC", CONTROLS.sub(" ", text)).split())


def clipped_label(text: str) -> str:
    """A name cut to the longest that is allowed, and tidied."""
    return tidy_label(text[:MAX_NAME_LENGTH])


def label_problems(labels: Sequence[str]) -> Iterator[InputError]:
    """An error for each class name that is empty, too long or used twice."""
    first_use: dict[str, int] = {}
    for i, label in enumerate(labels):
        field = f"labels[{i}]"
        if not label:
            yield InputError(f"Class {i + 1} has no name. Type one.", field)
        elif len(label) > MAX_NAME_LENGTH:
            yield InputError(
                f"The name of class {i + 1} has {len(label):,} characters. Shorten it to {MAX_NAME_LENGTH} or fewer.",
                field,
            )
        elif first_use.setdefault(label, i) != i:
            yield InputError(
                f"Classes {first_use[label] + 1} and {i + 1} are both called {quoted(label)}. Rename one.",
                field,
            )


def check_size(size: int, field: str | None = "counts", most: int = MAX_CLASSES) -> None:
    """Refuse too few or too many classes."""
    if size < MIN_CLASSES:
        raise InputError(f"A matrix needs at least {MIN_CLASSES} classes, and this has {size}.", field)
    if size > most:
        raise InputError(
            f"Found {size:,} classes, and the limit is {most:,}. Merge or drop some classes first.",
            field,
        )


def check_count(count: int, field: str | None = None) -> int:
    """Return the count, unless it is negative or too large."""
    if count < 0:
        raise InputError("A count cannot be negative. Enter 0 or more.", field)
    if count > MAX_COUNT:
        raise InputError(f"That count is too large. The largest is {MAX_COUNT:,}.", field)
    return count


def check_counts(counts: Sequence[Sequence[int]], field: str = "counts") -> Counts:
    """Return the counts as tuples of Python integers, unless they are not square or break a limit."""
    check_size(len(counts), field)
    for i, row in enumerate(counts):
        if len(row) != len(counts):
            raise InputError(
                f"The matrix has {len(counts)} rows, so each needs {len(counts)} counts, "
                f"but row {i + 1} has {len(row)}.",
                f"{field}[{i}]",
            )
        if min(row) < 0 or max(row) > MAX_COUNT:
            for j, count in enumerate(row):
                check_count(count, f"{field}[{i}][{j}]")
    # numpy's integers would overflow in the products that MCC and kappa take.
    return tuple(tuple(map(index, row)) for row in counts)
