"""Everything the user chose, checked. Links, forms and JSON all end up here."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from confusion_calculator.analyses.comparison.differences import possible_pairings
from confusion_calculator.analyses.real_use.strata import Axis
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.matrix import Matrix, Pairing, check_size
from confusion_calculator.stats.estimate import Level
from confusion_calculator.stats.metric import Vocabulary
from webapp import formatting

Interval = Literal["wilson", "exact"]
INTERVALS: dict[Interval, str] = {"wilson": "Wilson", "exact": "Clopper-Pearson"}
AXES: tuple[Axis, ...] = ("actual", "predicted")

BETA_RANGE = (0.001, 1000.0)
MARGIN_RANGE = (0.01, 49.0)
SIZE_RANGE = (1e-12, 1e18)
_POSITIVE_NAMES = {"1", "1.0", "+1", "+", "true", "yes", "positive", "pos"}

Choice = TypeVar("Choice", bound=str)


@dataclass(frozen=True)
class Population:
    of: Axis
    sizes: tuple[float, ...]


@dataclass(frozen=True)
class Rival:
    """The other matrix of a comparison. Differences are B minus A, and `role` says which this one is."""

    matrix: Matrix
    role: Literal["a", "b"] = "b"
    pairing: Pairing | None = None


@dataclass(frozen=True)
class Flagged:
    count: int
    of: int


@dataclass(frozen=True)
class Scenario:
    matrix: Matrix
    # None lets the names decide.
    chosen_positive: int | None = None
    beta: float = 1.0
    confidence: float = 0.95
    interval: Interval = "wilson"
    margin_points: float = 5.0
    vocabulary: Vocabulary = "ml"
    # Rows of an imported file that had no label.
    skipped: int = 0
    population: Population | None = None
    rival: Rival | None = None
    flagged: Flagged | None = None

    @property
    def positive(self) -> int | None:
        if self.matrix.size > 2:
            return None
        return default_positive(self.matrix.labels) if self.chosen_positive is None else self.chosen_positive

    @property
    def level(self) -> Level:
        return Level(self.confidence, self.interval == "exact")


def default_positive(labels: Sequence[str]) -> int:
    first, second = (label.strip().casefold() in _POSITIVE_NAMES for label in labels[:2])
    return int(second and not first)


def find_positive(name: str, labels: Sequence[str]) -> int:
    for spell in (str, str.casefold):
        matches = [i for i, label in enumerate(labels) if spell(label) == spell(name.strip())]
        if len(matches) == 1:
            return matches[0]
    choices = ", ".join(map(quoted, labels[:8]))
    raise InputError(f"No class is called {quoted(name)}. Choose from {choices}.", "positive")


def check_choice(value: object, choices: Sequence[Choice], field: str) -> Choice:
    for choice in choices:
        if value == choice:
            return choice
    raise InputError(f"Choose {' or '.join(map(quoted, choices))}, not {quoted(str(value))}.", field)


def check_beta(beta: float) -> float:
    if not BETA_RANGE[0] <= beta <= BETA_RANGE[1]:
        raise InputError("Beta must be from 0.001 to 1,000. Take 2 to favour recall, 0.5 for precision.", "beta")
    return beta


def check_confidence(confidence: float) -> float:
    if not 0 < confidence < 1:
        raise InputError("Confidence must lie between 0 and 1, such as 0.95 for 95%.", "confidence")
    return confidence


def check_margin(points: float) -> float:
    if not MARGIN_RANGE[0] <= points <= MARGIN_RANGE[1]:
        raise InputError("The margin must be from 0.01 to 49 percentage points.", "margin_points")
    return points


def check_population(population: Population, matrix: Matrix) -> Population:
    if len(population.sizes) != matrix.size:
        raise InputError(
            f"Give one size for each of the {matrix.size} classes, not {len(population.sizes)}.",
            "population.sizes",
        )
    totals = matrix.row_totals if population.of == "actual" else matrix.column_totals
    for i, (label, size, cases) in enumerate(zip(matrix.labels, population.sizes, totals, strict=True)):
        field = f"population.sizes[{i}]"
        if size and not SIZE_RANGE[0] <= size <= SIZE_RANGE[1]:
            raise InputError(f"The size of {label} must be 0, or a positive number from 1e-12 to 1e18.", field)
        if size and not cases:
            raise InputError(
                f"{label} has a size but no {population.of} cases in the matrix, so nothing shows how the "
                "model does on it. Add cases, or set its size to 0.",
                field,
            )
    if not any(population.sizes):
        raise InputError("Every size is 0. Give at least one class a size.", "population.sizes")
    return population


def check_flagged(flagged: Flagged, matrix: Matrix) -> Flagged:
    if matrix.size != 2:
        raise InputError("The true rate needs a matrix of two classes. Merge classes first.", "flagged")
    if flagged.of < 1:
        raise InputError("The number of new cases must be at least 1.", "flagged.of")
    if flagged.count > flagged.of:
        raise InputError(
            f"{flagged.count:,} flagged is more than the {flagged.of:,} cases checked. Correct one of them.",
            "flagged.count",
        )
    return flagged


def check_rival(rival: Rival, matrix: Matrix) -> Rival:
    first, second = side_by_side(matrix, rival)
    if rival.pairing:
        extremes = possible_pairings(first, second)
        losses, gains = rival.pairing.only_first_right, rival.pairing.only_second_right
        if not (
            extremes
            and extremes[0].only_first_right <= losses <= extremes[1].only_first_right
            and gains - losses == second.correct - first.correct
        ):
            raise InputError(
                "The paired counts do not fit these two matrices. Correct them or leave them out.",
                "compare.paired",
            )
    return rival


def side_by_side(matrix: Matrix, rival: Rival) -> tuple[Matrix, Matrix]:
    """A and B with their classes matched by name. A class that only one of them has gets zeros in the other."""
    own = {_loose(label): label for label in matrix.labels}
    loose = len(own) == matrix.size and len(set(map(_loose, rival.matrix.labels))) == rival.matrix.size
    names = tuple(own.get(_loose(label), label) if loose else label for label in rival.matrix.labels)
    extra = [name for name in names if name not in matrix.labels]
    missing = [name for name in matrix.labels if name not in names]
    if extra and missing:
        raise InputError(
            f"Classes are matched by name, but only one matrix has {formatting.listed(extra)} and only the "
            f"other has {formatting.listed(missing)}. Rename classes so that they agree.",
            "compare.labels",
        )
    labels = (*matrix.labels, *extra)
    check_size(len(labels), "compare.labels")
    mine, theirs = _arranged(matrix, labels), _arranged(Matrix(names, rival.matrix.counts), labels)
    return (theirs, mine) if rival.role == "a" else (mine, theirs)


def _loose(label: str) -> str:
    return label.casefold().replace(" ", "")


def _arranged(matrix: Matrix, labels: tuple[str, ...]) -> Matrix:
    if labels == matrix.labels:
        return matrix
    position = {label: i for i, label in enumerate(matrix.labels)}
    order = [position.get(label) for label in labels]
    return Matrix(
        labels,
        tuple(tuple(0 if i is None or j is None else matrix.counts[i][j] for j in order) for i in order),
    )
