"""Where a matrix's cases came from, and what became of those that are not in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.matrix import Matrix, tidy_label
from confusion_calculator.core.schema import Count, Record

_LONGEST_TEXT = 200


class LeftOut(Record, frozen=True):
    reason: str
    rows: Count
    first_line: Count


class Source(Record, frozen=True, omit_defaults=True):
    """A table of cases. The rows that were counted and those left out add up to `rows`."""

    rows: Count
    counted: Count
    left_out: Sequence[LeftOut]
    name: str | None = None

    def checked(self) -> "Source":
        if self.rows != self.counted + sum(out.rows for out in self.left_out):
            raise InputError("The rows that were counted and left out do not add up to all the rows.", "source")
        left_out = [LeftOut(_short(out.reason), out.rows, out.first_line) for out in self.left_out]
        return Source(self.rows, self.counted, left_out, _short(self.name or "") or None)

    def named(self, name: str | None) -> "Source":
        return Source(self.rows, self.counted, self.left_out, name).checked()

    @property
    def share(self) -> str:
        """As in "100 of 105 rows"."""
        whole = f"{self.rows:,} row{'' if self.rows == 1 else 's'}"
        return whole if self.counted == self.rows else f"{self.counted:,} of {whole}"


def _short(text: str) -> str:
    return tidy_label(text[:_LONGEST_TEXT])


def check_unanswered(unanswered: Sequence[int], size: int, field: str = "unanswered") -> tuple[int, ...]:
    """One count for each class, or none at all where every case was answered."""
    if unanswered and len(unanswered) != size:
        raise InputError(f"Give the unanswered cases of each of the {size} classes, not of {len(unanswered)}.", field)
    return tuple(unanswered) if any(unanswered) else ()


def with_unanswered_as_errors(matrix: Matrix, unanswered: Sequence[int]) -> Matrix:
    """Each unanswered case becomes a wrong prediction, spread evenly over the other classes."""
    counts = [list(row) for row in matrix.counts]
    for i, cases in enumerate(unanswered):
        each, rest = divmod(cases, matrix.size - 1)
        for k, j in enumerate(j for j in range(matrix.size) if j != i):
            counts[i][j] += each + (k < rest)
    return Matrix(matrix.labels, tuple(map(tuple, counts)))


@dataclass(frozen=True)
class Uncounted:
    """The cases that are not in a matrix."""

    # Those that lacked a label, the unanswered among them.
    skipped: int = 0
    # For each class, those that got no prediction. Empty where there are none.
    unanswered: tuple[int, ...] = ()
    source: Source | None = None
    # The cases that the source gave. A matrix that has been edited to hold other cases is no longer that source's.
    source_cases: int = 0
    # The names of the classes that the user removed, with their cases and their predictions.
    removed: tuple[str, ...] = ()
    # What each of the source's columns was taken for, and its name.
    columns: tuple[tuple[str, str], ...] = ()

    def beside(self, matrix: Matrix) -> "Uncounted":
        unanswered = check_unanswered(self.unanswered, matrix.size)
        source = self.source.checked() if self.source and self.source_cases == matrix.total else None
        skipped, removed = max(self.skipped, sum(unanswered)), tuple(map(_short, self.removed))
        columns = tuple((_short(role), _short(name)) for role, name in self.columns) if source else ()
        return Uncounted(skipped, unanswered, source, matrix.total if source else 0, removed, columns)

    def regrouped(self, groups: Sequence[Sequence[int]]) -> "Uncounted":
        """After classes are moved, merged, added or removed. A class takes its unanswered cases with it."""
        unanswered = tuple(sum(self.unanswered[i] for i in group if i < len(self.unanswered)) for group in groups)
        skipped = self.skipped - sum(self.unanswered) + sum(unanswered)
        return replace(self, skipped=max(skipped, 0), unanswered=unanswered if any(unanswered) else ())
