"""Where a matrix's cases came from, and what became of those that are not in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.matrix import tidy_label
from confusion_calculator.core.phrases import counted
from confusion_calculator.core.schema import Count, Record

_LONGEST_TEXT, _MOST_CHANGES = 200, 250
# The reason for leaving out a record that holds something, such as an error, but no label of either kind.
# Stored links hold this text, and gates count such records by it.
FAILED_RECORD = "no actual label and no prediction"
NO_PREDICTION, NO_SCORE, OTHER_MODELS = "no prediction", "no score", "of other models than"


class LeftOut(Record, frozen=True):
    """The rows that were left out for one reason, and the line of the first."""

    reason: str
    rows: Count
    first_line: Count


class Source(Record, frozen=True, omit_defaults=True):
    """What became of a table's rows. Those that were counted and those left out add up to `rows`."""

    rows: Count
    counted: Count
    left_out: Sequence[LeftOut]
    name: str | None = None

    def checked(self) -> "Source":
        """The same account with its texts tidied and cut short. Refuses one that does not add up."""
        if self.rows != self.counted + sum(out.rows for out in self.left_out):
            raise InputError("The rows that were counted and left out do not add up to all the rows.", "source")
        left_out = [LeftOut(_short(out.reason), out.rows, out.first_line) for out in self.left_out]
        return Source(self.rows, self.counted, left_out, _short(self.name or "") or None)

    @property
    def set_aside(self) -> list[LeftOut]:
        """The rows left out that are neither unanswered cases nor another model's, the most first."""
        known = (NO_PREDICTION, NO_SCORE, OTHER_MODELS)
        return sorted((out for out in self.left_out if not out.reason.startswith(known)), key=lambda out: -out.rows)

    @property
    def notes(self) -> list[str]:
        """A sentence for each reason that rows were left out."""
        return [
            f"Left out {counted(out.rows, 'row')}, from line {out.first_line:,}: {out.reason}." for out in self.left_out
        ]

    @property
    def share(self) -> str:
        """The rows that were counted, in words: "100 of 105 rows"."""
        whole = counted(self.rows, "row")
        return whole if self.counted == self.rows else f"{self.counted:,} of {whole}"


def _short(text: str) -> str:
    return tidy_label(text[:_LONGEST_TEXT])


@dataclass(frozen=True)
class Origin:
    """The file, columns and filters that some cases came from, and what was changed on the way."""

    file: str = ""
    # What each of the file's columns was taken for, and its name.
    columns: tuple[tuple[str, str], ...] = ()
    # The conditions that the cases were picked by, as a column and a value each.
    filters: tuple[tuple[str, str], ...] = ()
    # The account of the file's rows, and the cases that they gave the first model's matrix.
    source: Source | None = None
    source_cases: int = 0
    # The cases that were left out for want of an actual class.
    unlabelled: int = 0
    # The names of classes that were removed before these cases were stored.
    removed: tuple[str, ...] = ()
    # Whether the class names are not the input's own, so that they do not tell which class is positive.
    borrowed_names: bool = False
    # Each choice in the reading that changed the counts, as a clause.
    changes: tuple[str, ...] = ()

    @property
    def failed_records(self) -> int:
        """The number of records with neither an actual label nor a prediction."""
        return sum(out.rows for out in self.source.left_out if out.reason == FAILED_RECORD) if self.source else 0

    def checked(self) -> "Origin":
        """The same origin with its texts tidied and cut short, and its account of the rows checked."""
        columns, filters = (tuple((_short(a), _short(b)) for a, b in pairs) for pairs in (self.columns, self.filters))
        changes = tuple(map(_short, self.changes))
        if len(changes) > _MOST_CHANGES + 1:
            changes = (*changes[:_MOST_CHANGES], f"{len(changes) - _MOST_CHANGES:,} more changes were made")
        return replace(
            self,
            file=_short(self.file),
            columns=columns,
            filters=filters,
            source=self.source and self.source.checked(),
            removed=tuple(map(_short, self.removed)),
            changes=changes,
        )


def read_as(word: str, label: str) -> str:
    """The clause for `changes` that says a word was counted as a class, or with an empty label as no answer."""
    return f"{quoted(word)} was read as {quoted(label) if label else 'no answer'}"


def ignored(label: str) -> str:
    """The clause for `changes` that says an actual class's cases were left out."""
    return f"the cases of {quoted(label)} were left out"
