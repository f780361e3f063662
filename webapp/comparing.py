"""The editor's side of a comparison: keeping a matrix, trading it with the grid, and keeping the two in step."""

from collections.abc import Callable
from dataclasses import replace

from confusion_calculator.analyses.comparison.differences import UNNAMED
from confusion_calculator.analyses.comparison.question import COMPARISON, current_rival, kept_rival, rival_field
from confusion_calculator.analyses.comparison.rival import Rival
from confusion_calculator.codecs.draft import Draft
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.matrix import Matrix
from confusion_calculator.core.origin import Uncounted
from confusion_calculator.report.gates.baseline import Baseline, compared_with
from confusion_calculator.scenario.scenario import Scenario
from webapp.edits import matrix_of, with_matrix
from webapp.presets import preset_showing


def _own(draft: Draft) -> Draft:
    return replace(draft, lent=draft.lent - {COMPARISON.key})


def keep_as_a(draft: Draft) -> Draft:
    return _own(draft).with_fields(rival_field(Rival(matrix_of(draft), "a"))).opened(COMPARISON.key)


def against_earlier(draft: Draft, earlier: Scenario) -> tuple[Draft, list[str]]:
    scenario, notes = compared_with(Scenario(matrix_of(draft)), Baseline(earlier))
    rival = scenario.asked.get(COMPARISON.key)
    return _own(draft).with_fields(rival_field(rival)).opened(COMPARISON.key) if rival else draft, notes


def forget(draft: Draft) -> Draft:
    return _own(draft).with_fields(rival_field(None))


def edit_the_other(draft: Draft) -> Draft:
    """Puts the rival in the grid and keeps the grid as the rival. A stays A, and B stays B."""
    matrix = matrix_of(draft)
    rival = current_rival(draft.fields, matrix)
    if rival is None:
        return draft
    kept = replace(
        rival, matrix=matrix, role="b" if rival.role == "a" else "a", unanswered=draft.shown_uncounted.unanswered
    )
    traded = with_matrix(draft, rival.matrix).with_fields(COMPARISON.to_fields(kept, rival.matrix))
    # Paired models answered the same rows, so what one left out the other did.
    alone = Uncounted(sum(rival.unanswered), rival.unanswered, removed=draft.uncounted.removed)
    traded = replace(traded, uncounted=draft.uncounted if rival.pairing else alone)
    return traded if preset_showing(matrix) else _own(traded)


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


def without_files_model(draft: Draft) -> Draft:
    """A second model that came with a file goes when that file's matrix does. A first one stays, for the next B."""
    rival = kept_rival(draft.fields)
    if rival is None:
        return draft
    if rival.role == "a":
        names = UNNAMED if rival.names[0] in UNNAMED else (rival.names[0], UNNAMED[1])
        return draft.with_fields(rival_field(replace(rival, names=names)))
    from_file = rival.pairing or rival.unanswered or rival.names != UNNAMED or draft.uncounted.source
    return forget(draft) if from_file else draft


def carried_over(draft: Draft, exported: Draft) -> Draft:
    """An export that is opened during a comparison takes the grid's place in it, unless it holds one itself."""
    rival = kept_rival(draft.fields)
    if rival is None or COMPARISON.key not in draft.view.open or COMPARISON.is_filled(exported.fields):
        return exported
    return exported.with_fields(rival_field(rival)).opened(COMPARISON.key)
