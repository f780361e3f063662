"""A class is its place in the grid, whatever it is called. So what hangs on a class stays through a renaming."""

from collections.abc import Sequence
from dataclasses import replace

from confusion_calculator.analyses.analysis import ClassChange
from confusion_calculator.analyses.comparison.question import COMPARISON, fingerprint, kept_rival, rival_field
from confusion_calculator.analyses.registry import ANALYSES
from confusion_calculator.codecs.draft import Draft, check_grid
from confusion_calculator.core.errors import Problems
from confusion_calculator.core.matrix import Matrix, label_problems
from confusion_calculator.core.polarity import positive_of
from confusion_calculator.core.queries import last
from confusion_calculator.scenario.scenario import default_positive


def after_renaming(draft: Draft, drawn: Sequence[str], shown_positive: int | None) -> Draft:
    """`drawn` are the names that the form was drawn with, and `shown_positive` is the class that it shows now."""
    if len(drawn) != draft.size or tuple(drawn) == draft.names:
        return draft
    return _with_rival_renamed(_with_positive_kept(draft, drawn, shown_positive), tuple(drawn))


def _with_positive_kept(draft: Draft, drawn: Sequence[str], shown: int | None) -> Draft:
    """New names decide only if they tell, and the old ones either told nothing or are both gone."""
    if draft.size != 2 or draft.positive is not None:
        return draft
    told = not draft.borrowed_names and positive_of(drawn) is not None
    tell = positive_of(draft.names) is not None
    if shown is not None and _hangs_on_positive(draft):
        kept = shown
    elif tell and (not told or all(map(str.__ne__, drawn, draft.names))):
        return draft
    else:
        kept = default_positive(drawn)
    # What the old names told stays known, though the new ones do not tell it.
    return replace(draft, positive=kept) if kept != draft.positive_index or (told and not tell) else draft


def _hangs_on_positive(draft: Draft) -> bool:
    fields, change = draft.fields, ClassChange(draft.names, [[0], [1]], False, "new")
    return any(
        analysis.is_filled(fields) and not analysis.is_filled({**fields, **analysis.follow(fields, change)})
        for analysis in ANALYSES.values()
    )


def _with_rival_renamed(draft: Draft, drawn: tuple[str, ...]) -> Draft:
    """Where the two matrices' names did not agree, the aim of renaming is to make them, and the other is left alone."""
    rival = kept_rival(draft.fields)
    if rival is None:
        return draft
    ours = {_loose(name): name for name in drawn}
    theirs = [label if label in drawn else ours.get(_loose(label), label) for label in rival.matrix.labels]
    if not (set(theirs) <= set(drawn) or set(theirs) >= set(drawn)):
        return draft
    new_names = dict(zip(drawn, draft.names, strict=True))
    labels = tuple(new_names.get(label, label) for label in theirs)
    _, matrix = check_grid(draft, Problems())
    if any(label_problems(labels)) or any(label_problems(draft.names)) or (rival.pairing and not matrix):
        return replace(draft, known_as=drawn)
    renamed = replace(rival, matrix=Matrix(labels, rival.matrix.counts))
    if matrix and last(draft.fields, "paired_with") == fingerprint(Matrix(drawn, matrix.counts)):
        return draft.with_fields(COMPARISON.to_fields(renamed, matrix))
    return draft.with_fields(rival_field(renamed))


def _loose(name: str) -> str:
    return name.casefold().replace(" ", "")
