"""One group's matrix, or two models', in the grid. The whole that they came from is kept, as the way back."""

from dataclasses import replace

from confusion_calculator.analyses.comparison.question import COMPARISON
from confusion_calculator.analyses.groups.question import counts_of, kept_groups
from confusion_calculator.analyses.models.question import kept_models, rival_of
from confusion_calculator.analyses.registry import ANALYSES
from confusion_calculator.codecs.draft import Draft, grid_of
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.matrix import Counts
from confusion_calculator.core.origin import Uncounted
from webapp import comparing
from webapp.edits import matrix_of

# The form fields that say what the grid holds, and keep the form as it was before.
PART, WHOLE = "part", "whole"
_FROM_FILE = {PART, WHOLE, *(name for found in ANALYSES.values() if found.needs_a_file for name in found.fields)}


def without_files_parts(draft: Draft) -> Draft:
    return replace(draft, fields={name: texts for name, texts in draft.fields.items() if name not in _FROM_FILE})


def _opened(draft: Draft, whole: str, name: str, counts: Counts, unanswered: tuple[int, ...]) -> Draft:
    if len(counts) != draft.size:
        raise InputError("The grid's classes are no longer the file's. Undo the change, or import the file again.")
    alone = without_files_parts(comparing.without_files_model(draft)).with_fields({PART: [name], WHOLE: [whole]})
    uncounted = Uncounted(sum(unanswered), unanswered, removed=draft.uncounted.removed)
    return replace(alone, labels=draft.shown_labels, cells=grid_of(counts), uncounted=uncounted, lent=frozenset())


def with_group(draft: Draft, whole: str, index: int) -> Draft:
    """`whole` is the draft's own form."""
    found = kept_groups(draft.fields)
    if found is None or index >= len(found.groups):
        return draft
    group = found.groups[index]
    name = f"the cases where {found.column} is {group.name}"
    return _opened(draft, whole, name, counts_of(draft.fields, index), group.unanswered)


def with_two_models(draft: Draft, whole: str, first: int, second: int) -> Draft:
    found = kept_models(draft.fields)
    if found is None or max(first, second) >= len(found.models):
        return draft
    if first == second:
        raise InputError("Choose two different models to compare.")
    model, other = found.models[first], found.models[second]
    opened = _opened(draft, whole, f"{model.name}, compared with {other.name}", model.counts, model.unanswered)
    matrix = matrix_of(opened)
    rival = rival_of(found, first, second, matrix.labels)
    return opened.with_fields(COMPARISON.to_fields(rival, matrix)).opened(COMPARISON.key)
