"""Gives the models of a run the probabilities in a table's vectors."""

from dataclasses import replace

import numpy as np

from confusion_calculator.core.cases import Probabilities
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.matrix import tidy_label
from confusion_calculator.core.phrases import listed
from confusion_calculator.core.run import Run
from confusion_calculator.core.typed import parse_number
from confusion_calculator.reading.cases.kept import KeptRows
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.probability_tables import as_scores, classes_named, with_probabilities
from confusion_calculator.reading.cases.vectors import Vector
from confusion_calculator.reading.names import shortened_apart
from confusion_calculator.reading.options import ReadOptions

# How the note on a vector names its scale.
_HOW = {
    "percentages": ", as percentages",
    "logits": ", as logits or log-likelihoods, by softmax",
    "losses": ", as negative log-likelihoods",
}


def run_with_probabilities(run: Run, kept: KeptRows, plan: Plan, options: ReadOptions) -> tuple[Run, Plan]:
    """Add the plan's probabilities to a run that has a row for each kept row.

    If probabilities that nobody asked for are faulty, the predictions stand, and the plan is returned without them.
    """
    predicts = any(vector and vector.label_column in plan.table.names for vector in plan.vectors)
    # In long form, all the models share the one vector.
    vectors, models = plan.vectors * (1 if plan.model_names is None else len(run.cases.models)), []
    names = shortened_apart([_model_name(vector) if predicts and vector else "" for vector in plan.vectors])
    tables = {vector: _table_of(vector, run, kept, predicts=predicts) for vector in plan.vectors if vector}
    try:
        for place, (model, vector) in enumerate(zip(run.cases.models, vectors, strict=True)):
            named = replace(model, name=names[place]) if predicts and plan.model_names is None else model
            models.append(
                with_probabilities(run.cases, named, tables[vector], vector.title, kept.place) if vector else model
            )
    except InputError as fault:
        if predicts or options.probability:
            raise
        kept.ledger.doubt(f"The probabilities were not used. {fault.message}")
        return run, replace(plan.giving(probability=None), vectors=())
    kept.ledger.notes += map(_note, tables)
    run = as_scores(Run(replace(run.cases, models=tuple(models)), run.view))
    if options.threshold:
        if not run.cases.scoring:
            raise InputError("A threshold needs two classes, and no column of predictions. Leave it out.", "threshold")
        run = run.viewed(threshold=parse_number(options.threshold, "threshold"))
    return run, plan


def _model_name(vector: Vector) -> str:
    return tidy_label(vector.title if vector.is_list or "*" in vector.title else "probabilities")


def _table_of(vector: Vector, run: Run, kept: KeptRows, *, predicts: bool) -> Probabilities:
    """A vector's probabilities in the kept rows, with its classes spelled as the run's are."""
    table = vector.probabilities(np.column_stack([kept.numbers(j) for j in vector.columns]))
    names = [kept.ledger.meanings.get(name) or name for name in vector.classes]
    return Probabilities(tuple(classes_named(names, run.cases.classes)), table, predicts)


def _note(vector: Vector) -> str:
    """A sentence that says how a vector was read."""
    what = "the confidence in each prediction"
    if vector.classes:
        what = "each class's probability" if vector.classes[1:] else f"the probability of {quoted(vector.classes[0])}"
    how = ", as its logarithm" if vector.scale == "logits" and not vector.classes[1:] else _HOW.get(vector.scale, "")
    order = f" Its numbers were taken to be for {listed(vector.classes)}, in that order." if vector.is_list else ""
    return f"{quoted(vector.title)} gave {what}{how}.{order}"
