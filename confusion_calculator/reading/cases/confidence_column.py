"""One column beside the predictions: the confidence in each, or the probability of one of two classes."""

from dataclasses import replace

import numpy as np

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases import selection, trials
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.probability_tables import classes_named
from confusion_calculator.reading.cases.score_columns import actual_classes, class_of, score_columns
from confusion_calculator.reading.cases.vector_columns import vector_of
from confusion_calculator.reading.cases.vectors import Vector
from confusion_calculator.reading.names import class_name
from confusion_calculator.reading.options import ReadOptions

# A confidence that never passes this is a rating, such as 1 to 10, and no percentage.
_HIGHEST_RATING = 10


def confidence_in(plan: Plan, column: int) -> Plan:
    """The plan with the one column that the user chose as its probabilities."""
    vector, _ = _read(plan, column) if plan.predicted is not None else (None, False)
    if vector is None or len(plan.labels) > 2:
        raise InputError(
            f"{quoted(plan.table.names[column])} alone is a confidence only beside one column of predictions. Give "
            "probability once for each class, or take it as the column of scores.",
            "probability",
        )
    return replace(plan, vectors=(vector,))


def likely_confidence(plan: Plan, options: ReadOptions) -> Plan:
    """The same, for the table's only column that is named as a score, if it behaves as a probability does."""
    table, actual = plan.table, plan.labels[0]
    taken = {*range(len(table.names))} - plan.free.keys() | selection.conditions(table, options).keys()
    named = score_columns(table, actual, taken)[0] if len(plan.labels) == 2 else []
    if len(named) != 1 or any(trials.goes_with(table, actual, j) for j in trials.alike(plan, actual)):
        return plan
    vector, is_plain = _read(plan, named[0])
    return replace(plan.giving(probability=named[0]), vectors=(vector,)) if is_plain else plan


def _read(plan: Plan, column: int) -> tuple[Vector, bool]:
    """The column as a vector, and whether the first rows make it plain what it is."""
    table, name = plan.table, plan.table.names[column]
    vector, classes = replace(vector_of(table, [column]), classes=()), actual_classes(table, plan.labels[0])
    numbers, words = vector.in_rows(table.sample)[:, 0], set(words_of(name))
    if np.fmax.reduce(numbers, initial=0) > _HIGHEST_RATING and (
        vector.styles[0].percent or words & lexicon.PERCENTAGES
    ):
        vector = replace(vector, scale="percentages")
    numbers, cells = (
        vector.probabilities(numbers),
        np.array([class_name(row.at(plan.predicted)) for row in table.sample]),
    )
    known = ~np.isnan(numbers) & (cells != "")
    if not known.any() or not 0 <= numbers[known].min() < numbers[known].max() <= 1 or words & lexicon.LOGITS:
        return vector, False
    predicted = np.unique(cells[known]).tolist()
    sides = sorted(
        zip((numbers[known & (cells == cell)] for cell in predicted), classes_named(predicted, classes), strict=True),
        key=lambda side: side[0].max(),
    )
    as_likeliest = numbers[known].min() >= 1 / max(len(classes), 2) - 0.005 and len(sides) > 1
    if label := class_of(name, classes):
        return (replace(vector, classes=(label,)), True) if len(classes) == 2 else (vector, False)
    if len(classes) == len(sides) == 2 and sides[0][0].max() <= sides[1][0].min() and not as_likeliest:
        return replace(vector, classes=(sides[1][1],)), sides[1][1] in classes
    return vector, bool(as_likeliest or words & lexicon.CONFIDENCE)
