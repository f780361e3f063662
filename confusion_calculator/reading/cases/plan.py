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

# The most choices of one kind that a question offers.
MOST_CHOICES = 8


@dataclass(frozen=True)
class Plan:
    """The roles of a table's columns, with the doubts about them. Each change gives a new plan."""

    table: CaseTable
    # The columns of each of the ROLES that has any. With scores, `predicted` is the label that the model also gave.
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
        """The columns that have these roles, in the order of the roles."""
        return [j for role in roles for j in self.roles.get(role, ())]

    def giving(self, **columns: int | tuple[int, ...] | None) -> "Plan":
        """The plan with these columns in these roles, as in `plan.giving(actual=0)`. None empties a role."""
        given = {role: (held,) if isinstance(held, int) else held for role, held in columns.items()}
        return replace(self, roles={role: held for role, held in {**self.roles, **given}.items() if held})

    def doubting(self, text: str, *choices: Choice) -> "Plan":
        """The plan with a further doubt, and the ways to guess otherwise."""
        return replace(self, doubts=(*self.doubts, Doubt(text, choices)))

    @property
    def scored(self) -> bool:
        """Whether the predictions come from a column of scores."""
        return self.score is not None

    @property
    def is_by_row(self) -> bool:
        """Whether the cases need a row for each of the table's rows, since each has a score or probabilities."""
        return self.scored or bool(self.vectors)

    @property
    def model_names(self) -> int | None:
        """The column that names each row's model, if the models are in long form."""
        return self.model if len(self.of("model")) == 1 else None

    @property
    def labels(self) -> list[int]:
        """The actual column, and then each model's column of labels or scores. A `part` is a place in this list."""
        if self.scored:
            return self.of("actual", "score", "second_score")
        return self.of("actual", "model") if len(self.of("model")) > 1 else self.of("actual", "predicted", "second")

    @property
    def taken(self) -> list[int]:
        """The columns that have a role."""
        return self.of(*ROLES)

    @cached_property
    def free(self) -> dict[int, str]:
        """The columns without a role, each with its name's words."""
        taken = self.taken
        return {j: " ".join(words_of(name)) for j, name in enumerate(self.table.names) if j not in taken}

    @property
    def columns(self) -> Columns:
        """The roles by the columns' names, as a reading or a question shows them."""
        names = self.table.names
        roles = self.giving(predicted=None).roles if self.scored else self.roles
        # Several columns of scores are listed under the role of model only.
        roles = {role: held for role, held in roles.items() if role != "score" or len(held) == 1}
        return Columns(names, {role: tuple(names[j] for j in roles[role]) for role in roles}, self.table.few_values)

    def title(self, part: int) -> str:
        """The quoted name of one of the `labels` columns, for a message."""
        return quoted(self.table.names[self.labels[part]])

    def question(self, message: str, choices: Sequence[Choice] = ()) -> Question:
        """A question that lists the table's columns, so that others can be chosen."""
        return Question(f"{message} The columns are {listed(self.table.names, 40)}.", choices, self.columns)

    def as_guessed(self, text: str) -> Choice:
        """The choice that confirms the actual column and the model's."""
        roles = "actual", "score" if self.scored else "predicted"
        return Choice(text, {role: self.columns.of(role)[0] for role in roles})


def find(table: CaseTable, name: str) -> int:
    """The place of the column that the user named. Raises a Question if there is none."""
    if (place := table.place(name)) is None:
        raise Plan(table).question(f"There is no column called {quoted(name)}. Choose another.")
    return place
