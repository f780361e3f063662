"""The columns of a table of cases that have been given a role."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from confusion_calculator.core.errors import quoted
from confusion_calculator.core.phrases import listed
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.cases.vectors import Vector
from confusion_calculator.reading.options import ROLES
from confusion_calculator.reading.outcomes import Choice, Columns, Doubt, Question

MOST_CHOICES = 8


@dataclass(frozen=True)
class Plan:
    table: CaseTable
    # The columns of each of the ROLES that has any. Beside a score, `predicted` is the model's own label.
    roles: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    doubts: tuple[Doubt, ...] = ()
    # For each model's column in turn, where its probabilities are. Empty if none has any.
    vectors: tuple[Vector | None, ...] = ()

    def __getattr__(self, role: str) -> int | None:
        """A role's first column, as in `plan.actual`."""
        if role not in ROLES:
            raise AttributeError(role)
        return next(iter(self.of(role)), None)

    def of(self, *roles: str) -> list[int]:
        return [j for role in roles for j in self.roles.get(role, ())]

    def giving(self, **columns: int | tuple[int, ...] | None) -> "Plan":
        given = {role: (held,) if isinstance(held, int) else held for role, held in columns.items()}
        return replace(self, roles={role: held for role, held in {**self.roles, **given}.items() if held})

    def doubting(self, text: str, *choices: Choice) -> "Plan":
        return replace(self, doubts=(*self.doubts, Doubt(text, choices)))

    @property
    def scored(self) -> bool:
        return self.score is not None

    @property
    def is_by_row(self) -> bool:
        """Whether its cases need a row for each of the table's, since each has numbers of its own."""
        return self.scored or bool(self.vectors)

    @property
    def model_names(self) -> int | None:
        """In long form, the column that names each row's model."""
        return self.model if len(self.of("model")) == 1 else None

    @property
    def labels(self) -> list[int]:
        """The actual column, and then what each model gave."""
        if self.scored:
            return self.of("actual", "score", "second_score")
        return self.of("actual", "model") if len(self.of("model")) > 1 else self.of("actual", "predicted", "second")

    @cached_property
    def free(self) -> dict[int, str]:
        """The columns without a role, each with its name's words."""
        taken = self.of(*ROLES)
        return {j: " ".join(words_of(name)) for j, name in enumerate(self.table.names) if j not in taken}

    @property
    def columns(self) -> Columns:
        names, roles = self.table.names, self.giving(predicted=None).roles if self.scored else self.roles
        # Ranked scores are named as models are.
        roles = {role: held for role, held in roles.items() if role != "score" or len(held) == 1}
        return Columns(names, {role: tuple(names[j] for j in roles[role]) for role in roles}, self.table.few_values)

    def title(self, part: int) -> str:
        return quoted(self.table.names[self.labels[part]])

    def question(self, message: str, choices: Sequence[Choice] = ()) -> Question:
        return Question(f"{message} The columns are {listed(self.table.names, 40)}.", choices, self.columns)

    def as_guessed(self, text: str) -> Choice:
        """The choice that confirms the actual column and the model's."""
        roles = "actual", "score" if self.scored else "predicted"
        return Choice(text, {role: self.columns.of(role)[0] for role in roles})


def find(table: CaseTable, name: str) -> int:
    if (place := table.place(name)) is None:
        raise Plan(table).question(f"There is no column called {quoted(name)}. Choose another.")
    return place
