"""The account of a table's rows: each is counted, or left out with a reason."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from confusion_calculator.core.matrix import tidy_label
from confusion_calculator.core.names import class_name, folded
from confusion_calculator.core.origin import LeftOut, Source, read_as
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.outcomes import Choice, Doubt

NO_LABEL = "no actual label"


@dataclass(eq=False)
class Entry:
    """Rows that are alike in every column that matters."""

    # Actual, predicted and any second prediction. A missing one is blank.
    labels: tuple[str, ...]
    # The cells as counted: the labels, then any count, then those of the columns that select rows.
    key: tuple[str, ...]
    rows: int
    first_line: int
    # As many as the rows, unless a column of counts says otherwise.
    cases: int
    # Why the rows do not count, or a blank if they do.
    left_out: str = ""


@dataclass
class Ledger:
    """Every row of a table, gathered into entries, with the notes on what was done to them."""

    entries: list[Entry]
    # The table's columns that make a key.
    columns: tuple[int, ...]
    # Whether the cells are Python's own values, so that no text such as "NA" stands for a gap.
    as_given: bool
    # Whether names that differ only in spelling are kept apart.
    exact: bool
    notes: list[str] = field(default_factory=list)
    offers: list[Choice] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    # The class that each predicted word was given, or a blank for no answer. Empty if all are the classes' names.
    meanings: dict[str, str] = field(default_factory=dict)
    # Each choice that changed the counts, as a clause.
    changes: list[str] = field(default_factory=list)

    def doubt(self, text: str, *choices: Choice) -> None:
        """Add a note that stays in view, with the ways to guess otherwise."""
        self.notes.append(text)
        self.doubts.append(Doubt(text, choices))

    @property
    def kept(self) -> list[Entry]:
        """The entries that have not been left out."""
        return [entry for entry in self.entries if not entry.left_out]

    def leave_out(self, entries: Iterable[Entry], reason: str) -> None:
        """Stop counting these entries, and record why."""
        for entry in list(entries):
            entry.left_out = reason

    def names_in(self, column: int, entries: Sequence[Entry]) -> list[str]:
        """Each entry's value in a column, in its commonest spelling, or blank if it stands for none."""
        place = self.columns.index(column)
        uses: Counter[str] = Counter()
        for entry in entries:
            uses[entry.key[place]] += entry.cases
        names: dict[str, str] = {}
        spellings: dict[str, str] = {}
        for cell in sorted(uses, key=lambda cell: (-uses[cell], cell)):
            if self.as_given:
                name = tidy_label(cell)
            elif lexicon.NO_VALUE.fullmatch(cell):
                name = ""
            else:
                name = class_name(cell)
            names[cell] = spellings.setdefault(name if self.exact else folded(name), name)
        return [names[entry.key[place]] for entry in entries]

    def labels(self, part: int) -> set[str]:
        """The kept entries' distinct labels in one part: 0 for the actual ones, and 1 and up for the models'."""
        return {entry.labels[part] for entry in self.kept} - {""}

    def pairs(self) -> Counter[tuple[str, ...]]:
        """How many cases have each combination of labels."""
        cases: Counter[tuple[str, ...]] = Counter()
        for entry in self.kept:
            cases[entry.labels] += entry.cases
        return cases

    def where(self, test: Callable[[tuple[str, ...]], bool]) -> list[Entry]:
        """The kept entries whose labels pass a test."""
        return [entry for entry in self.kept if test(entry.labels)]

    def rename(
        self, names: Mapping[str, str], parts: Container[int] | None = None, entries: Sequence[Entry] = ()
    ) -> None:
        """Rename labels in every part and kept entry, or only in those given."""
        if not names:
            return
        self.changes += [read_as(word, label) for word, label in sorted(names.items()) if word != label]
        for entry in entries or self.kept:
            labels = enumerate(entry.labels)
            entry.labels = tuple(names.get(name, name) if parts is None or k in parts else name for k, name in labels)

    def source(self) -> Source:
        """How many rows there were, how many count, and why the others were left out."""
        rows: Counter[str] = Counter()
        first: dict[str, int] = {}
        for entry in sorted(self.entries, key=lambda entry: entry.first_line):
            rows[entry.left_out] += entry.rows
            first.setdefault(entry.left_out, entry.first_line)
        return Source(rows.total(), rows[""], tuple(LeftOut(why, rows[why], first[why]) for why in first if why))
