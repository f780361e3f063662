"""The account of a table's rows: each is counted, or left out with a reason."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from confusion_calculator.core.source import LeftOut, Source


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

    def rename(self, names: Mapping[str, str], parts: Iterable[int] = range(3)) -> None:
        parts = set(parts)
        for entry in self.kept if names else ():
            entry.labels = tuple(
                names.get(label, label) if k in parts else label for k, label in enumerate(entry.labels)
            )

    def source(self) -> Source:
        reasons: dict[str, list[Entry]] = {}
        for entry in sorted(self.entries, key=lambda entry: entry.first_line):
            reasons.setdefault(entry.left_out, []).append(entry)
        rows = {reason: sum(entry.rows for entry in entries) for reason, entries in reasons.items()}
        left_out = (
            LeftOut(reason, rows[reason], entries[0].first_line) for reason, entries in reasons.items() if reason
        )
        return Source(sum(rows.values()), rows.get("", 0), tuple(left_out))
