"""The columns to offer as the truth and the model's, ranked by how well they agree in the table's first rows."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from confusion_calculator.core.errors import quoted
from confusion_calculator.core.limits import MAX_CLASSES, MAX_MODELS
from confusion_calculator.core.phrases import listed
from confusion_calculator.core.polarity import positive_of
from confusion_calculator.core.scores import Floats
from confusion_calculator.reading.cases import trials
from confusion_calculator.reading.cases.number_style import NumberStyle
from confusion_calculator.reading.cases.plan import MOST_CHOICES, Plan
from confusion_calculator.reading.cases.raters.offers import vote_among
from confusion_calculator.reading.cases.score_columns import (
    MOST_COLUMNS,
    actual_classes,
    class_of,
    score_choices,
    score_columns,
)
from confusion_calculator.reading.names import is_missing
from confusion_calculator.reading.outcomes import Choice
from confusion_calculator.reading.words import cue_of, is_score_name, method_axis
from confusion_calculator.tables.column import Column

# Agreement above this is more than slight, on the usual scale for kappa.
_SLIGHT = 0.2
# How much agreement a name that fits its column is worth. It settles which of two columns is the truth.
_WORTH_OF_A_NAME = 0.1


class _Pair(NamedTuple):
    """A column that may be the truth, with one that may be a model's labels or scores."""

    actual: int
    model: int
    # Kappa for labels and the correlation for scores: 0 is chance, and 1 is perfect.
    agreement: float
    scored: bool = False


def other_pairs(plan: Plan, *, scores: bool = False) -> list[Choice]:
    """Choices of other columns as actual and predicted, the likeliest first. With `scores`, those count too."""
    table, names, truth = plan.table, plan.table.names, plan.table.grid.truth_columns
    labelled = _label_columns(plan)
    pairs = [*_label_pairs(plan, labelled), *(_score_pairs(plan, labelled) if scores else ())]
    pairs = [pair for pair in pairs if not truth or (pair.actual in truth and pair.model not in truth)]
    numbering = {j for j, name in plan.free.items() if trials.is_named_for_numbering(name)}
    axes = [_axis_of(name) for name in names[:MOST_COLUMNS]]

    def merit(pair: _Pair) -> tuple[float, ...]:
        kept = sum([pair.actual == plan.actual, pair.model == plan.predicted])
        named = kept + axes[pair.actual] - axes[pair.model]
        agreement = round(pair.agreement + _WORTH_OF_A_NAME * named, 6)
        return (
            -len(numbering & {pair.actual, pair.model}),
            kept if pair.agreement > _SLIGHT else 0,
            agreement,
            pair.actual < pair.model,
        )

    choices = [] if plan.second is None else [Choice(f"Only {plan.title(1)}, with no second model", {"second": ""})]
    for actual, model, _, scored in sorted(pairs, key=merit, reverse=True)[:MOST_CHOICES]:
        if scored:
            ((text, query),) = score_choices(table, actual, [model])
            choices.append(
                Choice(text if actual == plan.actual else f"{text}, with {quoted(names[actual])} as actual", query)
            )
        elif (actual, model) != (plan.actual, plan.predicted):
            text = f"{quoted(names[actual])} is actual, {quoted(names[model])} predicted"
            choices.append(Choice(text, {"actual": names[actual], "predicted": names[model]}))
    return choices


def _axis_of(name: str) -> int:
    """1 for a name that speaks for the truth, and -1 for one that speaks for a model."""
    cue = cue_of(name)
    if not cue and is_score_name(name):
        return -1
    axis = cue.axis if cue else method_axis(name)
    return {"actual": 1, "predicted": -1, None: 0}[axis]


def _label_columns(plan: Plan) -> list[int]:
    """The columns whose values are few enough to be classes, and are no scores."""
    table = plan.table
    most, columns = min(MAX_CLASSES, max(5, len(table.sample) - 1)), table.first_columns(MOST_COLUMNS)
    return [j for j in columns if 0 < len(table.classes(j)) <= most and not trials.holds_scores(table.values(j))]


def _label_pairs(plan: Plan, columns: list[int]) -> Iterator[_Pair]:
    """Each two columns that have a label in common, with their kappa on the rows that both fill."""
    numbers = {"": 0}
    cells = [[row.at(j) for row in plan.table.sample] for j in columns]
    labels = {cell: "" if is_missing(cell) else trials.meaning(cell) for cell in set().union(*cells)}
    codes = np.array([[numbers.setdefault(labels[cell], len(numbers)) for cell in column] for column in cells])
    filled = codes > 0
    for actual, column in zip(columns, codes, strict=True):
        both = filled & (column > 0)
        shares = np.bincount(column[column > 0], minlength=len(numbers)) / (np.count_nonzero(column) or 1)
        observed = (both & (codes == column)).sum(axis=1) / both.sum(axis=1).clip(1)
        chance = shares[codes].sum(axis=1) / filled.sum(axis=1).clip(1)
        kappas = (observed - chance) / (1 - chance).clip(1e-9)
        yield from (_Pair(actual, columns[k], kappas[k]) for k in np.flatnonzero(chance) if columns[k] != actual)


def _score_pairs(plan: Plan, labelled: list[int]) -> Iterator[_Pair]:
    """Each column of two classes paired with each column of numbers, with their rank correlation.

    Beside more than two classes, only a column that is named as a score is paired.
    """
    table = plan.table
    two = [j for j in labelled if len(actual_classes(table, j)) == 2]
    actuals = plan.of("actual") or two
    named, measured = score_columns(table, actuals[0] if actuals else 0, plan.of("count"))
    columns = [j for j in named + measured if j not in two]
    cells = (Column.of([row.at(j) for row in table.sample]) for j in columns)
    scores = [
        _standard_ranks(NumberStyle(table.values(j)).numbers(column)) for j, column in zip(columns, cells, strict=True)
    ]
    for actual in actuals:
        classes = actual_classes(table, actual)
        positive = positive_of(classes)
        wanted = trials.meaning(classes[positive or 0]) if classes else None
        positives = _standard_ranks(np.array([trials.meaning(row.at(actual)) == wanted for row in table.sample], float))
        for j, column in zip(columns, scores, strict=True):
            if j != actual and (j in named or len(classes) <= 2):
                # Only a class that is known to be looked for says which way the scores should point.
                correlation = float(column @ positives)
                yield _Pair(actual, j, abs(correlation) if positive is None else correlation, scored=True)


def _standard_ranks(values: Floats) -> Floats:
    """Centred ranks, scaled so that the dot product of two columns is their correlation. A gap is 0."""
    known, ranks = ~np.isnan(values), np.sort(values).searchsorted(values)
    centred: Floats = (ranks - ranks[known].sum() / (known.sum() or 1)) * known
    return centred / (float(np.linalg.norm(centred)) or 1)


def ranking_on_offer(plan: Plan) -> list[Choice]:
    """The offer to rank several columns as models, or to take their vote, if the table has such columns.

    They are the columns with the truth's labels. If most of those do not go with the truth, only the rest are offered.
    """
    if plan.actual is None or plan.model is not None:
        return []
    scored = _score_models(plan, plan.actual) if plan.scored or plan.predicted is None else []
    if plan.scored or scored[1:]:
        return _ranking(plan, plan.actual, scored)
    table, alike = plan.table, trials.alike(plan, plan.actual)
    telling = [j for j in alike if cue_of(table.names[j]) or trials.goes_with(table, plan.actual, j)]
    models = [*plan.labels[1:], *(alike if 2 * len(telling) >= len(alike) else telling)]
    models = [j for j in models if trials.holds_labels(table, j)]
    if vote := vote_among(plan, models[: MAX_MODELS + 1]):
        return [vote]
    return _ranking(plan, plan.actual, models)


def _score_models(plan: Plan, actual: int) -> list[int]:
    """The columns that may each be a model's scores for two classes."""
    table, classes = plan.table, actual_classes(plan.table, actual)
    named, measured = score_columns(table, actual, plan.of("count", "by", "unit", "weight", "stratum"))
    columns = named if named[1:] else [j for j in sorted(named + measured) if trials.holds_scores(table.values(j))]
    return [j for j in columns if not class_of(table.names[j], classes)] if len(classes) == 2 else []


def _ranking(plan: Plan, actual: int, models: list[int]) -> list[Choice]:
    """The offer to rank these columns, if there are at least three and not too many."""
    names = [plan.table.names[j] for j in models]
    query: dict[str, str | list[str]] = {"actual": plan.table.names[actual], "second": "", "model": names}
    if plan.scored:
        query |= {"score": "", "second_score": ""}
    return [Choice(f"Rank {listed(names)} as models", query)] if 2 < len(names) <= MAX_MODELS else []
