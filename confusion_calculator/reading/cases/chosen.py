"""The columns of a table of cases that have been given a part."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

from confusion_calculator.core.errors import quoted
from confusion_calculator.core.limits import MAX_CLASSES
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading.cases.score_columns import (
    holds_scores,
)
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.messages import listed
from confusion_calculator.reading.names import class_name, folded
from confusion_calculator.reading.outcomes import Choice, Columns, Question
from confusion_calculator.reading.words import cue_of, method_axis

MOST_CHOICES = 8


@dataclass(frozen=True)
class Chosen:
    table: CaseTable
    actual: int | None = None
    predicted: int | None = None
    second: int | None = None
    count: int | None = None
    # Whether `predicted` and `second` hold scores, and then any column of labels that the model predicted too.
    scored: bool = False
    own_label: int | None = None
    # The other models of a ranking: a column for each, or one that names each row's model.
    ranked: tuple[int, ...] = ()
    model_names: int | None = None
    by: int | None = None

    @property
    def labels(self) -> list[int]:
        return [j for j in (self.actual, self.predicted, self.second, *self.ranked) if j is not None]

    @property
    def free(self) -> dict[int, str]:
        """The other columns, each with its name's words."""
        names = enumerate(self.table.names)
        return {j: " ".join(words_of(name)) for j, name in names if j not in (*self.labels, self.count, self.own_label)}

    @property
    def columns(self) -> Columns:
        first, second = ("score", "second_score") if self.scored else ("predicted", "second")
        models = [self.predicted, *self.ranked] if self.ranked else [self.model_names]
        places = {"actual": [self.actual], first: [self.predicted], second: [self.second], "model": models}
        places |= {"count": [self.count], "by": [self.by]}
        roles = {key: tuple(self.table.names[j] for j in held if j is not None) for key, held in places.items()}
        return Columns(self.table.names, {key: held for key, held in roles.items() if held})

    def title(self, part: int) -> str:
        return quoted(self.table.names[self.labels[part]])

    def question(self, message: str, choices: Sequence[Choice] = ()) -> Question:
        return Question(f"{message} The columns are {listed(self.table.names, 40)}.", choices, self.columns)

    def other_pairs(self) -> list[Choice]:
        """The pairs of columns that hold some of the same few labels, the likeliest first."""
        table, names = self.table, self.table.names
        classes = {j: table.classes(j) for j in range(min(len(names), 60)) if not holds_scores(table.values(j))}
        few = [j for j in classes if len(classes[j]) <= min(MAX_CLASSES, max(5, len(table.sample) - 1))]

        def merit(pair: tuple[int, ...]) -> tuple[float, ...]:
            one, another = (classes[j] for j in pair)
            axes = [cue.axis if (cue := cue_of(names[j])) else method_axis(names[j]) for j in pair]
            fit = (axes[0] == "actual") + (axes[1] == "predicted") - (axes[0] == "predicted") - (axes[1] == "actual")
            kept = (pair[0] == self.actual) + (pair[1] == self.predicted)
            return kept, 2 * len(one & another) >= len(one | another), fit, pair[0] < pair[1]

        pairs = [pair for pair in permutations(few, 2) if classes[pair[0]] & classes[pair[1]]]
        best = [(names[a], names[p]) for a, p in sorted(pairs, key=merit, reverse=True)[:MOST_CHOICES]]
        others = [pair for pair in best if pair != (self.columns.actual, self.columns.predicted)]
        return [
            Choice(f"{quoted(a)} is actual, {quoted(p)} predicted", {"actual": a, "predicted": p}) for a, p in others
        ]


def find(table: CaseTable, name: str) -> int:
    alike = [j for j, known in enumerate(table.names) if folded(known) == folded(class_name(name))]
    if name not in table.names and len(alike) != 1:
        raise Chosen(table).question(f"There is no column called {quoted(name)}. Choose another.")
    return table.names.index(name) if name in table.names else alike[0]
