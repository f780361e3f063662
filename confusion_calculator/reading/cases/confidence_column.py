"""Reads one column beside the predictions as the confidence in each, or as the probability of one of two classes."""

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
# The most that rounding to two decimals takes from a number.
_ROUNDING = 0.005
# The words that the name of a model's confidence may have.
_MODEL_WORDS = lexicon.SCORE_FILLER | lexicon.CONFIDENCE | lexicon.PERCENTAGES | lexicon.PREDICTED | lexicon.MACHINES
_MODEL_WORDS |= {"1", "pos", "positive", "output"}


def confidence_in(plan: Plan, column: int) -> Plan:
    """The plan with the one column that the user chose as its probabilities."""
    if plan.predicted is None or len(plan.labels) > 2:
        raise InputError(
            f"{quoted(plan.table.names[column])} alone is a confidence only beside one column of predictions. Give "
            "probability once for each class, or take it as the column of scores.",
            "probability",
        )
    vector, _ = _as_vector(plan, column)
    return replace(plan, vectors=(vector,))


def likely_confidence(plan: Plan, options: ReadOptions) -> Plan:
    """The plan with the table's only column that is named as a score, if that behaves as a probability does."""
    table, actual = plan.table, plan.labels[0]
    taken = [*plan.taken, *selection.conditions(table, options)]
    named = score_columns(table, actual, taken)[0] if len(plan.labels) == 2 else []
    if len(named) != 1 or trials.has_unnamed_predictions(plan):
        return plan
    vector, is_plain = _as_vector(plan, named[0])
    # A confidence may be an annotator's, and a score one of similarity, and then its name has a word for that.
    known = {word for name in (table.names[plan.labels[1]], *vector.classes) for word in words_of(name)}
    is_the_models = (_MODEL_WORDS | known).issuperset(words_of(vector.title))
    return replace(plan.giving(probability=named[0]), vectors=(vector,)) if is_plain and is_the_models else plan


def _as_vector(plan: Plan, column: int) -> tuple[Vector, bool]:
    """The column as a vector, and whether the first rows make it plain what it is."""
    table, name = plan.table, plan.table.names[column]
    vector, classes = replace(vector_of(table, [column]), classes=()), actual_classes(table, plan.labels[0])
    numbers, words = vector.in_rows(table.sample)[:, 0], set(words_of(name))
    highest_number = np.fmax.reduce(numbers, initial=0)
    if highest_number > _HIGHEST_RATING and (vector.styles[0].percent or words & lexicon.PERCENTAGES):
        vector = replace(vector, scale="percentages")
    elif highest_number <= 0 and np.fmin.reduce(numbers, initial=0) < 0:
        vector = replace(vector, scale="logits")
    cells = np.array([class_name(row.at(plan.predicted)) for row in table.sample])
    known = ~np.isnan(numbers) & (cells != "")
    numbers, cells = vector.probabilities(numbers[known]), cells[known]
    if not len(numbers) or not 0 <= numbers.min() < numbers.max() <= 1:
        return vector, False
    if label := class_of(name, classes):
        return (replace(vector, classes=(label,)), True) if len(classes) == 2 else (vector, False)
    predicted = np.unique(cells).tolist()
    # The probability of the likeliest of k classes is at least 1/k, but for rounding.
    as_likeliest = (numbers >= 1 / max(len(classes), 2) - _ROUNDING).mean() >= _NEARLY_ALL and len(predicted) > 1
    if len(classes) != 2 or as_likeliest:
        return vector, bool(as_likeliest or words & lexicon.CONFIDENCE)
    # It is one class's probability if the rows with the highest numbers are those in which that class is predicted.
    for cell, label in zip(predicted, classes_named(predicted, classes), strict=True):
        highest = cells[np.argsort(-numbers)][: np.count_nonzero(cells == cell)]
        if len(predicted) == 2 and label in classes and (highest == cell).mean() >= _NEARLY_ALL:
            return replace(vector, classes=(label,)), True
    return vector, False
