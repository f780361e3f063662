"""Sets of labels as a run, whose matrix is the two-by-two of one label."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from confusion_calculator.core.cases import Cases
from confusion_calculator.core.label_sets import LabelSets
from confusion_calculator.core.limits import MAX_NAME_LENGTH
from confusion_calculator.core.matrix import Matrix
from confusion_calculator.core.origin import Origin
from confusion_calculator.core.run import Run
from confusion_calculator.core.view import View

# It goes before a label, to name the class of the cases that lack it.
NOT = "Not "


def run_of_label(sets: LabelSets, place: int, origin: Origin) -> Run:
    """The run that shows the label at this place."""
    label = sets.labels[place]
    tp, fp, fn, tn = sets.cells_of(label)
    matrix = Matrix.of([[tp, fn], [fp, tn]], [label.name, (NOT + label.name)[:MAX_NAME_LENGTH]])
    cases = Cases.of(matrix, (label.unanswered, sets.unanswered - label.unanswered))
    return Run(replace(cases, origin=origin, sets=structs.replace(sets, shown=place)), View(positive=0))


def with_label_names(run: Run, names: Sequence[str]) -> Run:
    """The run with its labels renamed."""
    sets = run.cases.sets
    assert sets
    labels = tuple(structs.replace(label, name=name) for label, name in zip(sets.labels, names, strict=True))
    return run_of_label(structs.replace(sets, labels=labels), sets.shown, run.cases.origin)


def without_unanswered(sets: LabelSets) -> LabelSets:
    """The sets with each unanswered case as one that was given no label, and is no exact match."""
    labels = tuple(structs.replace(label, fn=label.fn + label.unanswered, unanswered=0) for label in sets.labels)
    return structs.replace(sets, labels=labels, answered=sets.answered + sets.unanswered, unanswered=0)
