"""The other matrix of a comparison, and how its classes are matched with the scenario's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from confusion_calculator.analyses.comparison.differences import UNNAMED, Names, possible_pairings
from confusion_calculator.answers import formatting
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.limits import MAX_NAME_LENGTH
from confusion_calculator.core.matrix import Matrix, Pairing, check_size, tidy_label


@dataclass(frozen=True)
class Rival:
    """Differences are B minus A, and `role` says which of the two this matrix is."""

    matrix: Matrix
    role: Literal["a", "b"] = "b"
    pairing: Pairing | None = None
    # For each of its classes, the cases that it gave no prediction for.
    unanswered: tuple[int, ...] = ()
    # What A and B are called.
    names: Names = UNNAMED


def check_names(names: Sequence[str], field: str = "compare.names") -> Names:
    tidy = [tidy_label(name) for name in names]
    if len(tidy) != 2 or tidy[0] == tidy[1] or not all(0 < len(name) <= MAX_NAME_LENGTH for name in tidy):
        raise InputError(f"Give the two models different names, of 1 to {MAX_NAME_LENGTH} characters.", field)
    return tidy[0], tidy[1]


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
    names = _matched_labels(matrix, rival)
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


def unanswered_of(matrix: Matrix, own: Sequence[int], rival: Rival, labels: Sequence[str]) -> list[list[int]]:
    """A's and B's unanswered cases, for each of the classes that they have side by side."""
    mine = dict(zip(matrix.labels, own, strict=False))
    theirs = dict(zip(_matched_labels(matrix, rival), rival.unanswered, strict=False))
    sides = (theirs, mine) if rival.role == "a" else (mine, theirs)
    return [[side.get(label, 0) for label in labels] for side in sides]


def _matched_labels(matrix: Matrix, rival: Rival) -> tuple[str, ...]:
    """The rival's class names, spelt as the matrix spells them."""
    own = {_loose(label): label for label in matrix.labels}
    loose = len(own) == matrix.size and len(set(map(_loose, rival.matrix.labels))) == rival.matrix.size
    return tuple(own.get(_loose(label), label) if loose else label for label in rival.matrix.labels)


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
