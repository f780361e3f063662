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
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.tables.column import Values


def sureness_column(plan: Plan, options: ReadOptions) -> int | None:
    """Beside predicted labels: the wanted class's own column of scores, or else the one column that there is."""
    wanted, table = options.cell, plan.table
    if wanted is None or plan.scored or (wanted.view and wanted.view.model and plan.model_names is None):
        return None
    named, _ = score_columns(table, plan.labels[0], [j for j in range(len(table.names)) if j not in plan.free])
    own = [j for j in named if class_of(table.names[j], [wanted.predicted])]
    return (own or named)[0] if own or len(named) == 1 else None


def sureness_in(column: int, plan: Plan, predicted: str) -> Callable[[Sequence[Values]], Floats]:
    """One class's score falls where the other is predicted, and a confidence stays above a half."""
    table, name = plan.table, plan.table.names[column]
    style = NumberStyle(table.values(column))
    sides: tuple[list[float], list[float]] = [], []
    two = len(actual_classes(table, plan.labels[0])) <= 2
    if two and not class_of(name, [predicted]) and lexicon.CONFIDENCE.isdisjoint(words_of(name)):
        for row in table.sample:
            if (value := style.number(row.at(column))) is not None:
                sides[is_among(predicted, [row.at(plan.labels[1])])].append(value)
    falls = all(sides) and fmean(sides[1]) < fmean(sides[0]) and not 0.5 <= min(sides[1]) <= 1

    def sureness(columns: Sequence[Values]) -> Floats:
        scores = style.numbers(columns[column])
        return np.where(np.isnan(scores), -np.inf, -scores if falls else scores)

    return sureness
