"""The editor's side of a comparison: keeping a matrix, trading it with the grid, and keeping the two in step."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from confusion_calculator.analyses.comparison.question import (
    COMPARISON,
    current_rival,
    fingerprint,
    kept_rival,
    rival_field,
)
from confusion_calculator.analyses.comparison.rival import Rival
from confusion_calculator.codecs.draft import Draft, check_grid
from confusion_calculator.core.errors import InputError, Problems
from confusion_calculator.core.matrix import Matrix, label_problems
from confusion_calculator.core.queries import last
from confusion_calculator.core.source import Uncounted
from webapp.edits import matrix_of, with_matrix


def keep_as_a(draft: Draft) -> Draft:
    return draft.with_fields(rival_field(Rival(matrix_of(draft), "a"))).opened(COMPARISON.key)


def forget(draft: Draft) -> Draft:
    return draft.with_fields(rival_field(None))


def edit_the_other(draft: Draft) -> Draft:
    """Puts the rival in the grid and keeps the grid as the rival. A stays A, and B stays B."""
    matrix = matrix_of(draft)
    rival = current_rival(draft.fields, matrix)
    if rival is None:
        return draft
    kept = Rival(matrix, "b" if rival.role == "a" else "a", rival.pairing, draft.shown_uncounted.unanswered)
    traded = with_matrix(draft, rival.matrix).with_fields(COMPARISON.to_fields(kept, rival.matrix))
    # Paired models answered the same rows, so what one left out the other did.
    uncounted = draft.uncounted if rival.pairing else Uncounted(sum(rival.unanswered), rival.unanswered)
    return replace(traded, uncounted=uncounted)


def match_by_position(draft: Draft) -> Draft:
    rival = kept_rival(draft.fields)
    if rival is None or rival.matrix.size != draft.size:
        raise InputError("Classes can be matched by position only when both matrices have as many.")
    matrix = Matrix(matrix_of(draft).labels, rival.matrix.counts)
    return draft.with_fields(rival_field(replace(rival, matrix=matrix, pairing=None)))


ACTIONS: dict[str, Callable[[Draft], Draft]] = {
    "keep": keep_as_a,
    "forget": forget,
    "other": edit_the_other,
    "match": match_by_position,
}


def after_renaming(draft: Draft, earlier: Sequence[str]) -> Draft:
    """A class renamed in the grid is renamed in the other matrix too, unless the aim is to make the names agree."""
    rival, names = kept_rival(draft.fields), draft.names
    if rival is None or len(earlier) != len(names) or tuple(earlier) == names:
        return draft
    theirs = set(rival.matrix.labels)
    matched = theirs <= set(earlier) or theirs >= set(earlier)
    new_names = dict(zip(earlier, names, strict=True))
    labels = tuple(new_names.get(label, label) for label in rival.matrix.labels)
    if not matched or theirs == set(names) or any(label_problems(labels)):
        return draft
    renamed = replace(rival, matrix=Matrix(labels, rival.matrix.counts))
    _, matrix = check_grid(draft, Problems())
    if matrix and last(draft.fields, "paired_with") == fingerprint(Matrix(tuple(earlier), matrix.counts)):
        return draft.with_fields(COMPARISON.to_fields(renamed, matrix))
    return draft.with_fields(rival_field(renamed))


def without_files_model(draft: Draft) -> Draft:
    """A second model that came with a file goes when that file's matrix does."""
    rival = kept_rival(draft.fields)
    return (
        forget(draft)
        if rival and rival.role == "b" and (rival.pairing or rival.unanswered or draft.uncounted.source)
        else draft
    )


def carried_over(draft: Draft, exported: Draft) -> Draft:
    """An export that is opened during a comparison takes the grid's place in it, unless it holds one itself."""
    rival = kept_rival(draft.fields)
    if rival is None or COMPARISON.key not in draft.view.open or COMPARISON.is_filled(exported.fields):
        return exported
    return exported.with_fields(rival_field(rival)).opened(COMPARISON.key)
