"""Changes to a draft that go beyond typing: resizing, swapping, pasting, and rearranging classes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_NAME_LENGTH, MIN_CLASSES
from confusion_calculator.core.matrix import Matrix, check_size, default_labels, label_problems
from confusion_calculator.core.typed import parse_count, parse_number
from confusion_calculator.reading import Reading
from webapp import link
from webapp.draft import Draft, Grid, check, current_rival, fingerprint, grid_of
from webapp.scenario import Rival, default_positive

Groups = Sequence[Sequence[int]]


def resize(draft: Draft, size: int) -> Draft:
    check_size(size, "size")
    labels = list(draft.labels)
    while len(labels) < size:
        labels.append(next(name for n in count(len(labels) + 1) if (name := f"Class {n}") not in labels))
    blank = ("",) * len(labels)
    cells = tuple((*row, *blank)[: len(labels)] for row in (*draft.cells, *[blank] * size)[: len(labels)])
    return replace(draft, labels=tuple(labels), cells=cells, size=size)


def swap_axes(draft: Draft) -> Draft:
    return replace(draft, cells=tuple(zip(*draft.cells, strict=True)))


def clear(draft: Draft) -> Draft:
    return replace(draft, labels=draft.shown_labels, cells=(("",) * draft.size,) * draft.size, skipped=0)


def with_matrix(draft: Draft, matrix: Matrix, *, named: bool = True) -> Draft:
    """A whole new grid. What the user set for a class stays with that class's name."""
    keep_names = not named and matrix.size == draft.size
    labels = draft.names if keep_names else matrix.labels if named else default_labels(matrix.size)
    sizes = dict(zip(draft.names, draft.shown_sizes, strict=True))
    return _following_names(draft, labels, grid_of(matrix.counts), [sizes.get(label, "") for label in labels], 0)


def with_reading(draft: Draft, reading: Reading) -> Draft:
    if reading.link:
        exported, problems = link.decode(link.parse_query(reading.link))
        # A file whose counts were edited no longer matches its link, and the counts win.
        if not problems and (exported.labels, exported.cells) == (
            reading.matrix.labels,
            grid_of(reading.matrix.counts),
        ):
            comparing = draft.rival and not exported.rival and "compare" in draft.view.open
            return replace(exported, rival=draft.rival).opened("compare") if comparing else exported
    draft = replace(with_matrix(draft, reading.matrix, named=reading.named), skipped=reading.skipped)
    if second := reading.second:
        rival = Rival(second.matrix, "b", second.pairing)
        return replace(draft, rival=rival, paired_with=fingerprint(reading.matrix)).opened("compare")
    from_an_earlier_file = draft.rival and draft.rival.role == "b" and draft.rival.pairing
    return replace(draft, rival=None) if from_an_earlier_file else draft


def roles_of_models(reading: Reading) -> list[str]:
    if not (reading.second and reading.columns):
        return []
    first, second = (quoted(name or "") for name in (reading.columns.predicted, reading.columns.second))
    return [f"A is {first}, which the main results describe, and B is {second}."]


def _following_names(draft: Draft, labels: tuple[str, ...], cells: Grid, sizes: Sequence[str], skipped: int) -> Draft:
    positive = None if draft.positive is None else draft.names[draft.positive]
    if positive is None and labels[::-1] == draft.names and default_positive(labels) == default_positive(draft.names):
        # The same two classes in the other order: "the first" would silently become the other class.
        positive = draft.names[default_positive(draft.names)]
    changed = replace(
        draft,
        labels=labels,
        cells=cells,
        size=len(labels),
        positive=labels.index(positive) if positive in labels[:2] else None,
        class_sizes=tuple(sizes),
        skipped=skipped,
        view=replace(draft.view, explain=""),
    )
    if draft.size == 2 and draft.positive_name != changed.positive_name:
        return replace(changed, flagged_count="", flagged_of="")
    return changed


def flag_the_other_class(draft: Draft) -> Draft:
    """After the positive class changes, the cases flagged as it are those that were not flagged before."""
    try:
        rest = parse_count(draft.flagged_of) - parse_count(draft.flagged_count)
    except InputError:
        return draft
    return replace(draft, flagged_count=str(rest)) if rest >= 0 and draft.flagged_of.strip() else draft


def after_renaming(draft: Draft, earlier: tuple[str, ...]) -> Draft:
    """A class renamed in the grid is renamed in the other matrix too, unless the aim is to make the names agree."""
    rival, names = draft.rival, draft.names
    if rival is None or len(earlier) != len(names) or earlier == names:
        return draft
    theirs = set(rival.matrix.labels)
    matched = theirs <= set(earlier) or theirs >= set(earlier)
    renamed = dict(zip(earlier, names, strict=True))
    labels = tuple(renamed.get(label, label) for label in rival.matrix.labels)
    if not matched or theirs == set(names) or any(label_problems(labels)):
        return draft
    draft = replace(draft, rival=replace(rival, matrix=Matrix(labels, rival.matrix.counts)))
    matrix = check(draft).matrix if rival.pairing else None
    if matrix and draft.paired_with == fingerprint(Matrix(earlier, matrix.counts)):
        return replace(draft, paired_with=fingerprint(matrix))
    return draft


def place(draft: Draft, block: Grid, row: int, column: int) -> Draft:
    size = max(draft.size, row + len(block), column + len(block[0]))
    if size > draft.size:
        # Counts from before an earlier shrink would mix, unseen, with the pasted ones.
        draft = resize(replace(draft, labels=draft.shown_labels, cells=draft.shown_cells), size)
    cells = [list(texts) for texts in draft.cells]
    for i, texts in enumerate(block):
        cells[row + i][column : column + len(texts)] = texts
    return replace(draft, cells=tuple(map(tuple, cells)))


def move(draft: Draft, index: int, step: int) -> Draft:
    order = list(range(draft.size))
    order.insert(max(index + step, 0), order.pop(index))
    return _regrouped(draft, [[i] for i in order])


def remove(draft: Draft, index: int) -> Draft:
    return _regrouped(draft, [[i] for i in range(draft.size) if i != index])


def merge(draft: Draft, index: int, into: int) -> Draft:
    if index == into:
        raise InputError("Choose two different classes to merge.")
    return _regrouped(draft, [[i, index] if i == into else [i] for i in range(draft.size) if i != index])


def _regrouped(draft: Draft, groups: Groups) -> Draft:
    """One class for each group, in the grid and in the matrix that it is being compared with."""
    if len(groups) < MIN_CLASSES:
        raise InputError(f"A matrix needs at least {MIN_CLASSES} classes, so these two have to stay.")
    matrix = matrix_of(draft)
    regrouped = _summed(matrix, groups)
    sizes = [_summed_sizes([draft.shown_sizes[i].strip() for i in group]) for group in groups]
    changed = _following_names(draft, regrouped.labels, grid_of(regrouped.counts), sizes, draft.skipped)
    if draft.rival and set(draft.rival.matrix.labels) == set(matrix.labels):
        theirs = [[draft.rival.matrix.labels.index(matrix.labels[i]) for i in group] for group in groups]
        changed = replace(changed, rival=replace(draft.rival, matrix=_summed(draft.rival.matrix, theirs)))
    return changed


def _summed_sizes(texts: Sequence[str]) -> str:
    if len(texts) == 1:
        return texts[0]
    try:
        total = sum(parse_number(text.removesuffix("%"), "population.sizes") for text in texts)
    except InputError:
        return ""
    return f"{total:.15g}{'%' if texts[0].endswith('%') else ''}"


def _summed(matrix: Matrix, groups: Groups) -> Matrix:
    labels = [" + ".join(matrix.labels[i] for i in group) for group in groups]
    for i, group in enumerate(groups):
        if len(labels[i]) > MAX_NAME_LENGTH or (len(group) > 1 and labels[i] in matrix.labels):
            labels[i] = matrix.labels[group[0]]
    counts = [[sum(matrix.counts[i][j] for i in rows for j in columns) for columns in groups] for rows in groups]
    return Matrix.of(counts, labels)


def keep_as_a(draft: Draft) -> Draft:
    return replace(draft, rival=Rival(matrix_of(draft), "a")).opened("compare")


def edit_the_other(draft: Draft) -> Draft:
    """Puts the rival in the grid and keeps the grid as the rival. A stays A, and B stays B."""
    matrix = matrix_of(draft)
    rival = current_rival(draft, matrix)
    if rival is None:
        return draft
    kept = Rival(matrix, "b" if rival.role == "a" else "a", rival.pairing)
    skipped = draft.skipped if rival.pairing else 0
    return replace(with_matrix(draft, rival.matrix), rival=kept, paired_with=fingerprint(rival.matrix), skipped=skipped)


def match_by_position(draft: Draft) -> Draft:
    if draft.rival is None or draft.rival.matrix.size != draft.size:
        raise InputError("Classes can be matched by position only when both matrices have as many.")
    return replace(draft, rival=Rival(Matrix(matrix_of(draft).labels, draft.rival.matrix.counts), draft.rival.role))


def matrix_of(draft: Draft) -> Matrix:
    matrix = check(draft).matrix
    if matrix is None:
        raise InputError("Correct the marked counts and names first.")
    return matrix
