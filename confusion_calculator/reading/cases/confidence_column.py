"""One column beside the predictions: the confidence in each, or the probability of one of two classes."""

from dataclasses import replace

import numpy as np

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.names import class_name
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases import selection, trials
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.probability_tables import classes_named
from confusion_calculator.reading.cases.score_columns import actual_classes, class_of, score_columns
from confusion_calculator.reading.cases.vector_columns import vector_of
from confusion_calculator.reading.cases.vectors import Vector
from confusion_calculator.reading.options import ReadOptions

# A confidence that never passes this is a rating, such as 1 to 10, and no percentage.
_HIGHEST_RATING = 10
# The share of rows that must fit, since a few predictions may have been overridden.
_NEARLY_ALL = 0.95
_OWN_WORDS = lexicon.SCORE_FILLER | lexicon.CONFIDENCE | lexicon.PERCENTAGES | lexicon.PREDICTED | lexicon.MACHINES
_OWN_WORDS |= {"1", "pos", "positive", "output"}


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
    # A confidence may be an annotator's, and a score one of similarity, and then its name has a word for that.
    known = {word for name in (table.names[plan.labels[1]], *vector.classes) for word in words_of(name)}
    is_the_models = (_OWN_WORDS | known).issuperset(words_of(vector.title))
    return replace(plan.giving(probability=named[0]), vectors=(vector,)) if is_plain and is_the_models else plan


def _read(plan: Plan, column: int) -> tuple[Vector, bool]:
    """The column as a vector, and whether the first rows make it plain what it is."""
    table, name = plan.table, plan.table.names[column]
    vector, classes = replace(vector_of(table, [column]), classes=()), actual_classes(table, plan.labels[0])
    numbers, words = vector.in_rows(table.sample)[:, 0], set(words_of(name))
    if np.fmax.reduce(numbers, initial=0) > _HIGHEST_RATING and (
        vector.styles[0].percent or words & lexicon.PERCENTAGES
    ):
        vector = replace(vector, scale="percentages")
    elif np.fmax.reduce(numbers, initial=0) <= 0 > np.fmin.reduce(numbers, initial=0):
        vector = replace(vector, scale="logits")
    cells = np.array([class_name(row.at(plan.predicted)) for row in table.sample])
    known = ~np.isnan(numbers) & (cells != "")
    numbers, cells = vector.probabilities(numbers[known]), cells[known]
    if not len(numbers) or not 0 <= numbers.min() < numbers.max() <= 1:
        return vector, False
    if label := class_of(name, classes):
        return (replace(vector, classes=(label,)), True) if len(classes) == 2 else (vector, False)
    predicted = np.unique(cells).tolist()
    # The likeliest class has at least an equal share.
    as_likeliest = (numbers >= 1 / max(len(classes), 2) - 0.005).mean() >= _NEARLY_ALL and len(predicted) > 1
    if len(classes) != 2 or as_likeliest:
        return vector, bool(as_likeliest or words & lexicon.CONFIDENCE)
    for cell, label in zip(predicted, classes_named(predicted, classes), strict=True):
        highest = cells[np.argsort(-numbers)][: np.count_nonzero(cells == cell)]
        if len(predicted) == 2 and label in classes and (highest == cell).mean() >= _NEARLY_ALL:
            return replace(vector, classes=(label,)), True
    return vector, False
