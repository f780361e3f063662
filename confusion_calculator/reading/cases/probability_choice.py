"""Gives each model its probabilities, and takes the likeliest class where it has no column of predictions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_MODELS
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases import selection, trials
from confusion_calculator.reading.cases.confidence_column import confidence_in, likely_confidence
from confusion_calculator.reading.cases.plan import MOST_CHOICES, Plan
from confusion_calculator.reading.cases.score_columns import actual_classes, score_choices
from confusion_calculator.reading.cases.table import the_only
from confusion_calculator.reading.cases.vector_classes import with_classes
from confusion_calculator.reading.cases.vector_columns import MOST_SEARCHED, chosen_vectors, lists_in, vectors_among
from confusion_calculator.reading.cases.vectors import Vector
from confusion_calculator.reading.cases.widened import WidenedTable, for_columns_of
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Question
from confusion_calculator.tables.column import texts_of

_MOST_TRUTHS_TRIED = 10
_MODEL_ROLES = ("predicted", "second", "model")


def with_probabilities(plan: Plan, options: ReadOptions) -> Plan:
    """The plan with the probabilities that were chosen, or that the table plainly has."""
    named, options = (options.predicted, *options.model), for_columns_of(plan.table, options)
    lists = [j for j in plan.of("predicted", "model") if lists_in(plan.table, j) and not options.keep]
    chosen = plan.of("probability")
    if not chosen and (options.predicted or plan.model is not None):
        # Lists of numbers that were chosen as predictions are probabilities.
        chosen = lists
    if chosen and (options.score or options.second_score or options.low_scores or options.own_confidence):
        raise InputError("probability takes the place of scores. Give one or the other.", "probability")
    if not chosen and (options.probability or options.wants_scores or not plan.table.has_header):
        return plan
    if plan.actual is None:
        plan = _with_truth(plan, chosen)
    if plan.actual is None:
        return plan
    classes = actual_classes(plan.table, plan.actual)
    if len(chosen) == 1 and not lists_in(plan.table, chosen[0]):
        return confidence_in(plan, chosen[0])
    vectors = chosen_vectors(plan.table, chosen, classes) if chosen else _guessed_vectors(plan, options, classes)
    taken = {j for vector in vectors for j in vector.columns}
    labelled = plan.giving(**{role: tuple(j for j in plan.of(role) if j not in taken) for role in _MODEL_ROLES})
    if labelled.predicted is not None:
        if vectors:
            return _beside_labels(labelled, vectors, options, asked=bool(chosen))
        return likely_confidence(plan, options)
    if not (chosen or _stand_for_predictions(labelled, vectors, options)):
        return plan
    return _with_likeliest(labelled, [with_classes(vector, labelled, options) for vector in vectors], named)


def with_scores_on_offer(fault: InputError, plan: Plan, options: ReadOptions) -> InputError:
    """Turn a fault in columns that were only guessed to be probabilities into an offer to take one as scores."""
    table = plan.table.as_written
    columns = plan.of("probability") if fault.field == "probability" and not options.probability else []
    if isinstance(fault, Question) or not columns[1:] or plan.labels[0] >= len(table.names):
        return fault
    choices = score_choices(table, plan.labels[0], columns[:MOST_CHOICES])
    message = f"{fault.message} Or take one class's column as scores."
    return Question(message, choices, Plan(table).giving(actual=plan.actual).columns, field=fault.field)


def _guessed_vectors(plan: Plan, options: ReadOptions, classes: list[str]) -> list[Vector]:
    """The vectors among the columns that the user gave no role. A short table in which no class repeats has none."""
    table = plan.table
    guessed = [j for role in ("predicted", "second") if not getattr(options, role) for j in plan.of(role)]
    closed = {*table.grid.truth_columns, *selection.conditions(table, options)}
    columns = sorted({*plan.free, *guessed} - closed)[:MOST_SEARCHED]
    return vectors_among(table, columns, classes) if len(table.sample) > len(classes) or not table.grid.is_short else []


def _with_truth(plan: Plan, chosen: Sequence[int]) -> Plan:
    """The plan with its actual column, if the labels of just one column name the columns of probabilities."""
    table = plan.table
    few = [j for j in list(plan.free)[: trials.MOST_TRIED] if 2 < len(table.classes(j)) <= len(table.sample) / 2]
    labelled = [j for j in few if trials.holds_labels(table, j)][:_MOST_TRUTHS_TRIED]
    columns = chosen or list(plan.free)[:MOST_SEARCHED]

    def names_them(j: int) -> bool:
        classes = actual_classes(table, j)
        return any({*classes} <= {*vector.classes} for vector in vectors_among(table, columns, classes))

    actual = the_only(list(filter(names_them, labelled)))
    if actual is None:
        return plan
    title = quoted(table.names[actual])
    text = f"No column is named as the truth. {title} was taken, since the probabilities are of its classes."
    return plan.giving(actual=actual).doubting(text)


def _stand_for_predictions(plan: Plan, vectors: Sequence[Vector], options: ReadOptions) -> bool:
    """Whether the vectors' likeliest classes should be the predictions.

    They should not if a column of labels may be the model's, or if one class's probability is to be its score.
    """
    if not vectors or trials.has_unnamed_predictions(plan):
        return False
    if vectors[1:] or vectors[0].is_list:
        return True
    if vectors[0].scale in ("logits", "losses"):
        return _point_to_their_classes(plan, vectors[0])
    return max(len(vectors[0].classes), len(actual_classes(plan.table, plan.labels[0]))) > 2 and not options.positive


def _point_to_their_classes(plan: Plan, vector: Vector) -> bool:
    """Whether signed scores can be one model's logits. Two columns that rise together are two models' scores."""
    numbers = vector.in_rows(plan.table.sample)
    if len(vector.classes) > 2 or not lexicon.LOGITS.isdisjoint(words_of(vector.title)):
        return True
    finite = numbers[np.isfinite(numbers).all(axis=1)]
    centred = finite - finite.sum(axis=0) / max(len(finite), 1)
    return bool(centred[:, 0] @ centred[:, 1] <= 0)


def _with_likeliest(plan: Plan, vectors: list[Vector], names: Sequence[str | None]) -> Plan:
    """The plan with each vector's likeliest class added as a column of predictions.

    Several vectors are models to rank, unless `names` has the added columns of only some.
    """
    named = {vector.label_column: vector for vector in vectors}
    wanted = [named[name] for name in dict.fromkeys(names) if name in named]
    vectors = wanted or vectors
    if len(vectors) > (MAX_MODELS if plan.model is None else 1):
        raise plan.question(f"There are {len(vectors):,} sets of probabilities, which is too many. Choose some.")
    table = plan.table
    for vector in vectors:
        table = WidenedTable(table, vector)
    added = tuple(range(len(plan.table.names), len(table.names)))
    plan = replace(_with_vectors(plan, vectors), table=table).giving(predicted=added[0])
    return plan.giving(model=added) if added[1:] else plan


def _beside_labels(plan: Plan, vectors: list[Vector], options: ReadOptions, *, asked: bool) -> Plan:
    """Give each column of predictions the vector whose likeliest class it agrees with most."""
    try:
        vectors = [with_classes(vector, plan, options) for vector in vectors[:MAX_MODELS]]
    except Question as question:
        if asked:
            raise
        return plan.doubting(f"The probabilities were not used. {question.message}", *question.choices)
    models = plan.labels[1:]
    agreements = Counter({(j, vector): _agreement(plan, j, vector) for j in models for vector in vectors})
    given: dict[int, Vector] = {}
    for (j, vector), agreement in agreements.most_common():
        if j not in given and vector not in given.values() and (asked or agreement >= 0.5):
            given[j] = vector
    return _with_vectors(plan, [given.get(j) for j in models]) if given else plan


def _agreement(plan: Plan, column: int, vector: Vector) -> float:
    """The share of some first rows in which a column has the vector's likeliest class."""
    rows = [row for row in plan.table.sample[:100] if row.at(column)]
    labels = texts_of(vector.largest_in(rows))
    pairs = [(label, row.at(column)) for label, row in zip(labels, rows, strict=True) if label]
    return sum(trials.meaning(label) == trials.meaning(cell) for label, cell in pairs) / max(len(pairs), 1)


def _with_vectors(plan: Plan, vectors: Sequence[Vector | None]) -> Plan:
    """The plan with these vectors, one for each model, as its probabilities."""
    columns = tuple(j for vector in vectors if vector for j in vector.columns)
    return replace(plan.giving(probability=columns), vectors=tuple(vectors))
