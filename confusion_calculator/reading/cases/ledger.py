"""The account of a table's rows: each is counted, or left out with a reason."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass, field

from confusion_calculator.core.origin import LeftOut, Source


@dataclass(eq=False)
class Entry:
    """Rows that are alike in every column that matters."""

    # Actual, predicted and any second prediction. A missing one is blank.
    labels: tuple[str, ...]
    # The cells as counted: the labels, then any count, then those of the columns that select rows.
    key: tuple[str, ...]
    rows: int
    first_line: int
    cases: int
    left_out: str = ""


@dataclass
class Ledger:
    entries: list[Entry]
    notes: list[str] = field(default_factory=list)

    @property
    def kept(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.left_out]

    def leave_out(self, entries: Iterable[Entry], reason: str) -> int:
        """Returns how many cases that was."""
        entries = list(entries)
        for entry in entries:
            entry.left_out = reason
        return sum(entry.cases for entry in entries)

    def labels(self, part: int) -> set[str]:
        return {entry.labels[part] for entry in self.kept} - {""}

    def pairs(self) -> Counter[tuple[str, ...]]:
        """How many cases have each combination of labels."""
        found: Counter[tuple[str, ...]] = Counter()
        for entry in self.kept:
            found[entry.labels] += entry.cases
        return found

    def where(self, test: Callable[[tuple[str, ...]], bool]) -> list[Entry]:
        return [entry for entry in self.kept if test(entry.labels)]

    def rename(self, names: Mapping[str, str], parts: Container[int] | None = None) -> None:
        """In every column of labels, or only in some."""
        for entry in self.kept if names else ():
            labels = enumerate(entry.labels)
            entry.labels = tuple(names.get(name, name) if parts is None or k in parts else name for k, name in labels)

    def source(self) -> Source:
        rows: Counter[str] = Counter()
        first: dict[str, int] = {}
        for entry in sorted(self.entries, key=lambda entry: entry.first_line):
            rows[entry.left_out] += entry.rows
            first.setdefault(entry.left_out, entry.first_line)
        return Source(rows.total(), rows[""], tuple(LeftOut(why, rows[why], first[why]) for why in first if why))
