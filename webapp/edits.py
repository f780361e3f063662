"""Changes to a draft that go beyond typing: resizing, pasting, and rearranging classes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from confusion_calculator.analyses.analysis import ClassChange
from confusion_calculator.analyses.registry import ANALYSES
from confusion_calculator.codecs.draft import Draft, Grid, check_grid, grid_of
from confusion_calculator.core.errors import InputError, Problems
from confusion_calculator.core.limits import MAX_GRID_CLASSES, MIN_CLASSES
from confusion_calculator.core.matrix import Matrix, check_size, default_labels
from confusion_calculator.core.queries import padded
from confusion_calculator.core.origin import Uncounted
from confusion_calculator.scenario.scenario import default_positive
from webapp.examples import without_lent

Groups = Sequence[Sequence[int]]


def matrix_of(draft: Draft) -> Matrix:
    _, matrix = check_grid(draft, Problems())
    if matrix is None:
        raise InputError("Correct the marked counts and names first.")
    return matrix


def resize(draft: Draft, size: int) -> Draft:
    check_size(size, "size", MAX_GRID_CLASSES)
    labels = list(draft.labels)
    while len(labels) < size:
        labels.append(next(name for n in count(len(labels) + 1) if (name := f"Class {n}") not in labels))
    cells = tuple(padded(row, len(labels)) for row in (*draft.cells, *[()] * size)[: len(labels)])
    uncounted = draft.uncounted.regrouped([[i] for i in range(len(labels))])
    return replace(draft, labels=tuple(labels), cells=cells, size=size, uncounted=uncounted)


def clear(draft: Draft) -> Draft:
    return replace(
        without_lent(draft),
        labels=draft.shown_labels,
        cells=(("",) * draft.size,) * draft.size,
        uncounted=Uncounted(),
        borrowed_names=False,
        ordered=None,
        faults=(),
    )


def accept_link(draft: Draft) -> Draft:
    return replace(draft, faults=())


def place(draft: Draft, block: Grid, row: int, column: int) -> Draft:
    size = max(draft.size, row + len(block), column + len(block[0]))
    if size > draft.size:
        # Counts from before an earlier shrink would mix, unseen, with the pasted ones.
        shown = replace(draft, labels=draft.shown_labels, cells=draft.shown_cells, uncounted=draft.shown_uncounted)
        draft = resize(shown, size)
    cells = [list(texts) for texts in draft.cells]
    for i, texts in enumerate(block):
        cells[row + i][column : column + len(texts)] = texts
    return replace(draft, cells=tuple(map(tuple, cells)))


def with_matrix(draft: Draft, matrix: Matrix, *, named: bool = True) -> Draft:
    """A whole new grid. What the user set for a class stays with that class's name."""
    names = draft.names
    labels = matrix.labels if named else names if matrix.size == draft.size else default_labels(matrix.size)
    sources = [[names.index(label)] if label in names else [] for label in labels]
    changed = _with_classes(draft, Matrix(labels, matrix.counts), sources, regrouped=False)
    if labels != names:
        changed = replace(changed, ordered=None, known_as=())
    return replace(changed, uncounted=Uncounted(), borrowed_names=not named, faults=())


def with_other_positive(draft: Draft) -> Draft:
    """For a draft whose positive class has just been changed to the other one."""
    return _followed(draft, ClassChange(draft.names, [[i] for i in range(draft.size)], False, "other"))


def with_positive(draft: Draft, index: int) -> Draft:
    chosen = replace(draft, positive=index)
    return chosen if index == draft.positive_index else with_other_positive(chosen)


def move(draft: Draft, index: int, step: int) -> Draft:
    order = list(range(draft.size))
    order.insert(max(index + step, 0), order.pop(index))
    return _regrouped(draft, [[i] for i in order])


def remove(draft: Draft, index: int) -> Draft:
    changed = _regrouped(draft, [[i] for i in range(draft.size) if i != index])
    removed = (*draft.uncounted.removed, draft.names[index])
    return replace(changed, uncounted=replace(changed.uncounted, removed=removed))


def merge(draft: Draft, index: int, into: int) -> Draft:
    if index == into:
        raise InputError("Choose two different classes to merge.")
    return _regrouped(draft, [[i, index] if i == into else [i] for i in range(draft.size) if i != index])


def _regrouped(draft: Draft, groups: Groups) -> Draft:
    if len(groups) < MIN_CLASSES:
        raise InputError(f"A matrix needs at least {MIN_CLASSES} classes, so these two have to stay.")
    changed = _with_classes(draft, matrix_of(draft).regrouped(groups), groups, regrouped=True)
    return replace(changed, uncounted=draft.shown_uncounted.regrouped(groups), known_as=())


def _with_classes(draft: Draft, matrix: Matrix, sources: Groups, *, regrouped: bool) -> Draft:
    labels, positive = matrix.labels, None if draft.positive is None else draft.positive_name
    if positive is None and labels[::-1] == draft.names and default_positive(labels) == default_positive(draft.names):
        # The same two classes in the other order: "the first" would silently become the other class.
        positive = draft.positive_name
    changed = replace(
        draft,
        labels=labels,
        cells=grid_of(matrix.counts),
        size=matrix.size,
        positive=labels.index(positive) if positive in labels[:2] else None,
        view=replace(draft.view, explain=""),
    )
    new = draft.size == 2 and draft.positive_name != changed.positive_name
    return _followed(changed, ClassChange(draft.names, sources, regrouped, "new" if new else "same"))


def _followed(draft: Draft, change: ClassChange) -> Draft:
    for analysis in ANALYSES.values():
        draft = draft.with_fields(analysis.follow(draft.fields, change))
    return draft
