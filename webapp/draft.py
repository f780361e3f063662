"""The page's state as typed, which may be half finished. It yields a Scenario, problems, or both."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar, cast

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.matrix import Counts, Matrix, label_problems, tidy_label
from confusion_calculator.core.typed import parse_count, parse_number
from confusion_calculator.stats.metric import VOCABULARIES
from webapp import scenario as rules
from webapp.formatting import plain
from webapp.scenario import Flagged, Population, Rival, Scenario

Grid = tuple[tuple[str, ...], ...]
PartialCounts = tuple[tuple[int | None, ...], ...]
T = TypeVar("T")

# The sections whose state belongs to a link. Each is calculated only while it is open.
SECTIONS = ("all", "population", "compare", "flagged")
SHARE_VIEWS = {"counts": "Counts", "rows": "Row shares", "columns": "Column shares"}


@dataclass(frozen=True)
class View:
    """Choices that change what is in sight, and no number."""

    show: str = "counts"
    open: frozenset[str] = frozenset()
    sort: str = ""
    explain: str = ""


@dataclass(frozen=True)
class Draft:
    # These hold more than `size` classes after shrinking, so that growing brings them back.
    labels: tuple[str, ...]
    cells: Grid
    size: int
    positive: int | None = None
    beta: str = "1"
    confidence: str = "0.95"
    interval: str = "wilson"
    margin_points: str = "5"
    vocabulary: str = "ml"
    skipped: int = 0
    picked_by: str = "actual"
    class_sizes: tuple[str, ...] = ()
    rival: Rival | None = None
    # The fingerprint of the grid that the rival's pairing was counted on.
    paired_with: str = ""
    flagged_count: str = ""
    flagged_of: str = ""
    view: View = field(default_factory=View)

    @classmethod
    def of(cls, scenario: Scenario) -> "Draft":
        matrix, population, flagged = scenario.matrix, scenario.population, scenario.flagged
        asked = {"population": population, "compare": scenario.rival, "flagged": flagged}
        return cls(
            matrix.labels,
            grid_of(matrix.counts),
            matrix.size,
            scenario.chosen_positive,
            plain(scenario.beta),
            plain(scenario.confidence),
            scenario.interval,
            plain(scenario.margin_points),
            scenario.vocabulary,
            scenario.skipped,
            population.of if population else "actual",
            tuple(map(plain, population.sizes)) if population else (),
            scenario.rival,
            fingerprint(matrix) if scenario.rival else "",
            str(flagged.count) if flagged else "",
            str(flagged.of) if flagged else "",
            View(open=frozenset(name for name, given in asked.items() if given)),
        )

    @property
    def shown_labels(self) -> tuple[str, ...]:
        return self.labels[: self.size]

    @property
    def shown_cells(self) -> Grid:
        return tuple(row[: self.size] for row in self.cells[: self.size])

    @property
    def shown_sizes(self) -> tuple[str, ...]:
        return (*self.class_sizes, *[""] * self.size)[: self.size]

    @property
    def names(self) -> tuple[str, ...]:
        """The labels as they are spoken, with a stand-in for an empty one."""
        return tuple(tidy_label(label) or f"Class {i + 1}" for i, label in enumerate(self.shown_labels))

    @property
    def positive_index(self) -> int:
        return rules.default_positive(self.labels) if self.positive is None else self.positive

    @property
    def positive_name(self) -> str:
        return self.names[self.positive_index]

    def opened(self, *sections: str) -> "Draft":
        return replace(self, view=replace(self.view, open=self.view.open.union(sections)))


class Checked(NamedTuple):
    """A problem in one of the three questions leaves that question out, and the rest still stands."""

    # None stands for a cell whose text is not a count.
    counts: PartialCounts
    matrix: Matrix | None
    scenario: Scenario | None
    problems: list[InputError]


def grid_of(counts: Iterable[Iterable[int]]) -> Grid:
    return tuple(tuple(map(str, row)) for row in counts)


def fingerprint(matrix: Matrix) -> str:
    """Equal for the same counts under the same names, in any order of classes."""
    order = sorted(range(matrix.size), key=matrix.labels.__getitem__)
    rows = [(matrix.labels[i], [matrix.counts[i][j] for j in order]) for i in order]
    return f"{zlib.crc32(repr(rows).encode()):x}"


class _Problems(list[InputError]):
    def attempt(self, function: Callable[..., T], *arguments: Any) -> T | None:
        try:
            return function(*arguments)
        except InputError as problem:
            self.append(problem)
            return None


def check(draft: Draft) -> Checked:
    problems = _Problems()
    labels = tuple(map(tidy_label, draft.shown_labels))
    problems.extend(label_problems(labels))
    counts = tuple(_row(row, i, problems) for i, row in enumerate(draft.shown_cells))
    matrix = None if problems else Matrix(labels, cast(Counts, counts))
    settings: dict[str, Any] = {
        "beta": problems.attempt(lambda: rules.check_beta(parse_number(draft.beta or "1", "beta"))),
        "confidence": problems.attempt(lambda: rules.check_confidence(parse_number(draft.confidence, "confidence"))),
        "interval": problems.attempt(rules.check_choice, draft.interval, list(rules.INTERVALS), "interval"),
        "margin_points": problems.attempt(
            lambda: rules.check_margin(parse_number(draft.margin_points or "5", "margin_points"))
        ),
        "vocabulary": problems.attempt(rules.check_choice, draft.vocabulary, list(VOCABULARIES), "vocabulary"),
    }
    if matrix is None or problems:
        return Checked(counts, matrix, None, problems)
    if "population" in draft.view.open:
        settings["population"] = _population(draft, matrix, problems)
    if "compare" in draft.view.open and draft.rival:
        settings["rival"] = problems.attempt(rules.check_rival, current_rival(draft, matrix), matrix)
    if "flagged" in draft.view.open:
        settings["flagged"] = _flagged(draft, matrix, problems)
    return Checked(counts, matrix, Scenario(matrix, draft.positive, skipped=draft.skipped, **settings), problems)


def whole_scenario(draft: Draft, earlier_problems: Sequence[InputError] = ()) -> Scenario:
    """For callers with no page to mark problems on: all that was asked, or the first problem."""
    checked = check(draft)
    problems = [*earlier_problems, *checked.problems]
    if problems or checked.scenario is None:
        raise problems[0]
    return checked.scenario


def _row(texts: Sequence[str], i: int, problems: _Problems) -> tuple[int | None, ...]:
    try:
        return tuple(map(parse_count, texts))
    except InputError:
        return tuple(problems.attempt(parse_count, text, f"counts[{i}][{j}]") for j, text in enumerate(texts))


def current_rival(draft: Draft, matrix: Matrix) -> Rival | None:
    """The rival, without its pairing once the grid is no longer the one that was paired."""
    if draft.rival and draft.rival.pairing and draft.paired_with != fingerprint(matrix):
        return replace(draft.rival, pairing=None)
    return draft.rival


def _population(draft: Draft, matrix: Matrix, problems: _Problems) -> Population | None:
    texts = [text.strip() for text in draft.shown_sizes]
    if not any(texts):
        return None
    if len({text.endswith("%") for text in texts if text.strip("0")}) > 1:
        problems.append(InputError("Give every size in the same unit: all in percent, or none.", "population.sizes"))
        return None
    of = problems.attempt(rules.check_choice, draft.picked_by, rules.AXES, "population.of")
    sizes = [
        problems.attempt(parse_number, text.removesuffix("%"), f"population.sizes[{i}]") for i, text in enumerate(texts)
    ]
    if of is None or None in sizes:
        return None
    return problems.attempt(rules.check_population, Population(of, tuple(size or 0.0 for size in sizes)), matrix)


def _flagged(draft: Draft, matrix: Matrix, problems: _Problems) -> Flagged | None:
    if draft.flagged_count.strip().endswith("%"):
        problems.append(InputError("Give the number of cases flagged: the interval needs counts.", "flagged.count"))
        return None
    count = problems.attempt(parse_count, draft.flagged_count, "flagged.count")
    of = problems.attempt(parse_count, draft.flagged_of, "flagged.of")
    if count is None or of is None or not (draft.flagged_count.strip() and draft.flagged_of.strip()):
        return None
    return problems.attempt(rules.check_flagged, Flagged(count, of), matrix)
