"""How sure a model was of each case in a cell, so that its surest mistakes can be listed first."""

from collections.abc import Callable, Sequence
from statistics import fmean

import numpy as np

from confusion_calculator.core.names import is_among
from confusion_calculator.core.scores import Floats
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.number_style import NumberStyle
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.score_columns import actual_classes, class_of, score_columns
from confusion_calculator.reading.cases.table import the_only
from confusion_calculator.reading.options import WantedCell
from confusion_calculator.tables.column import Values


def sureness_column(plan: Plan, wanted: WantedCell) -> int | None:
    """The column to rank a cell's rows by: the predicted class's scores, or else the only column of scores."""
    if wanted.view and wanted.view.model and plan.model_names is None:
        return None
    named, _ = score_columns(plan.table, plan.labels[0], plan.taken)
    if of_the_class := [j for j in named if class_of(plan.table.names[j], [wanted.predicted])]:
        return of_the_class[0]
    return the_only(named)


def sureness_in(column: int, plan: Plan, predicted: str) -> Callable[[Sequence[Values]], Floats]:
    """A function that gives each row's confidence in the predicted class, from a column of scores.

    A score that falls where this class is predicted is the other class's, so its sign is turned. One that stays from
    0.5 to 1 there is a confidence already.
    """
    table, name = plan.table, plan.table.names[column]
    style = NumberStyle(table.values(column))
    # The first rows' scores where this class was predicted, and where the other was.
    with_class: list[float] = []
    with_other: list[float] = []
    two = len(actual_classes(table, plan.labels[0])) <= 2
    if two and not class_of(name, [predicted]) and lexicon.CONFIDENCE.isdisjoint(words_of(name)):
        for row in table.sample:
            if (value := style.number(row.at(column))) is not None:
                scores = with_class if is_among(predicted, [row.at(plan.labels[1])]) else with_other
                scores.append(value)
    falls = with_class and with_other and fmean(with_class) < fmean(with_other) and not 0.5 <= min(with_class) <= 1

    def sureness(columns: Sequence[Values]) -> Floats:
        scores = style.numbers(columns[column])
        return np.where(np.isnan(scores), -np.inf, -scores if falls else scores)

    return sureness
