"""A scenario as the texts of a link or a form, which may be half finished. It yields a Scenario, problems, or both."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, cast

from confusion_calculator.analyses.registry import ANALYSES
from confusion_calculator.core.errors import InputError, Problems
from confusion_calculator.core.matrix import Counts, Matrix, label_problems, tidy_label
from confusion_calculator.core.queries import Query, last
from confusion_calculator.core.origin import Uncounted
from confusion_calculator.core.typed import parse_count
from confusion_calculator.scenario.scenario import Scenario, default_positive, find_class
from confusion_calculator.scenario.settings import SETTINGS, Settings
from confusion_calculator.scenario.title import check_title
from confusion_calculator.scenario.display import Display

Grid = tuple[tuple[str, ...], ...]
PartialCounts = tuple[tuple[int | None, ...], ...]
# Ends the text of a cell that a link lacked or cut short. As part of the text, it stays through every edit.
DOUBT = "?"


@dataclass(frozen=True)
class Draft:
    # These may hold more than `size` classes, so that a grid that was shrunk can grow back.
    labels: tuple[str, ...]
    cells: Grid
    size: int
    positive: int | None = None
    settings: Mapping[str, str] = field(default_factory=Settings().texts)
    uncounted: Uncounted = field(default_factory=Uncounted)
    # The analyses' inputs, under the names in each one's `fields`.
    fields: Query = field(default_factory=dict)
    view: Display = field(default_factory=Display)
    borrowed_names: bool = False
    ordered: bool | None = None
    # What was broken in the link that it came from, which withholds the results until the user accepts it.
    faults: tuple[str, ...] = ()
    # The analyses and settings whose input is an example's, and not the user's.
    lent: frozenset[str] = frozenset()
    # The names by which the analyses still know the classes, while the typed ones cannot be passed on.
    known_as: tuple[str, ...] = ()
    title: str = ""

    @classmethod
    def of(cls, scenario: Scenario) -> "Draft":
        matrix = scenario.matrix
        typed = [ANALYSES[key].to_fields(given, matrix) for key, given in scenario.asked.items()]
        return cls(
            matrix.labels,
            grid_of(matrix.counts),
            matrix.size,
            scenario.chosen_positive,
            scenario.settings.texts(),
            scenario.uncounted,
            {name: texts for fields in typed for name, texts in fields.items()},
            Display(open=frozenset(scenario.asked)),
            scenario.borrowed_names,
            scenario.ordered,
            title=scenario.title,
        )

    @property
    def shown_labels(self) -> tuple[str, ...]:
        return self.labels[: self.size]

    @property
    def shown_cells(self) -> Grid:
        return tuple(row[: self.size] for row in self.cells[: self.size])

    @property
    def shown_uncounted(self) -> Uncounted:
        if len(self.uncounted.unanswered) != len(self.labels):
            return self.uncounted
        return self.uncounted.regrouped([[i] for i in range(self.size)])

    @property
    def names(self) -> tuple[str, ...]:
        """The labels as they are spoken, with a stand-in for an empty one."""
        return tuple(tidy_label(label) or f"Class {i + 1}" for i, label in enumerate(self.shown_labels))

    @property
    def positive_index(self) -> int:
        return default_positive(self.labels) if self.positive is None else self.positive

    @property
    def positive_name(self) -> str:
        return self.names[self.positive_index]

    def opened(self, *sections: str) -> "Draft":
        return replace(self, view=replace(self.view, open=self.view.open.union(sections)))

    def swapped(self) -> "Draft":
        # The cases that had no prediction now have no actual class.
        skipped, removed = self.uncounted.skipped, self.uncounted.removed
        other = {"actual": "predicted", "predicted": "actual"}
        columns = tuple((other.get(role, role), name) for role, name in self.uncounted.columns)
        uncounted = Uncounted(skipped, removed=removed) if skipped else replace(self.uncounted, columns=columns)
        return replace(self, cells=tuple(zip(*self.cells, strict=True)), uncounted=uncounted)

    def with_positive(self, name: str) -> "Draft":
        positive = find_class(tidy_label(name), self.names)
        return replace(self, positive=positive if self.size == 2 else None)

    def with_settings(self, given: Query) -> "Draft":
        return replace(self, settings={key: last(given, key, text) for key, text in self.settings.items()})

    def with_fields(self, changed: Query) -> "Draft":
        return replace(self, fields={**self.fields, **changed})


class Checked(NamedTuple):
    """A problem in an analysis leaves that analysis out, and the rest still stands."""

    # None stands for a cell whose text is not a count.
    counts: PartialCounts
    matrix: Matrix | None
    scenario: Scenario | None
    problems: list[InputError]


def grid_of(counts: Iterable[Iterable[int]]) -> Grid:
    return tuple(tuple(map(str, row)) for row in counts)


def check_grid(draft: Draft, problems: Problems) -> tuple[PartialCounts, Matrix | None]:
    labels = tuple(map(tidy_label, draft.shown_labels))
    problems.extend(label_problems(labels))
    counts = tuple(_row(row, i, problems) for i, row in enumerate(draft.shown_cells))
    return counts, None if problems else Matrix(labels, cast(Counts, counts))


def check(draft: Draft) -> Checked:
    problems = Problems()
    counts, matrix = check_grid(draft, problems)
    problems.extend(InputError(fault, "link") for fault in draft.faults)
    values = {key: problems.attempt(setting.parse, draft.settings[key]) for key, setting in SETTINGS.items()}
    uncounted = problems.attempt(draft.shown_uncounted.beside, matrix) if matrix else None
    title = problems.attempt(check_title, draft.title) or ""
    if matrix is None or uncounted is None or problems:
        return Checked(counts, matrix, None, problems)
    asked = {
        key: given
        for key, analysis in ANALYSES.items()
        if (key in draft.view.open or analysis.needs_a_file)
        and (given := problems.attempt(analysis.from_fields, draft.fields, matrix, problems))
    }
    settings = Settings(**cast(dict[str, Any], values))
    return Checked(
        counts,
        matrix,
        Scenario(matrix, draft.positive, settings, uncounted, asked, draft.borrowed_names, draft.ordered, title=title),
        problems,
    )


def whole_scenario(draft: Draft, earlier_problems: Sequence[InputError] = ()) -> Scenario:
    """For callers with no page to mark problems on: all that was asked, or the first problem."""
    checked = check(draft)
    problems = [*earlier_problems, *checked.problems]
    if problems or checked.scenario is None:
        raise problems[0]
    return checked.scenario


def _row(texts: Sequence[str], i: int, problems: Problems) -> tuple[int | None, ...]:
    try:
        return tuple(map(parse_count, texts))
    except InputError:
        return tuple(problems.attempt(_count, text, f"counts[{i}][{j}]") for j, text in enumerate(texts))


def _count(text: str, field: str) -> int:
    if text == DOUBT:
        raise InputError("The link has no count here. Type one, or copy the whole link again.", field)
    if text.removesuffix(DOUBT).isdigit() and text.endswith(DOUBT):
        raise InputError("The link was cut short here. Type this count, or copy the whole link again.", field)
    return parse_count(text, field)
