"""Ways to fill in a run's unanswered cases, for figures that must count them as something."""

from dataclasses import replace

import numpy as np

from confusion_calculator.core.cases import ABSENT, NO_ANSWER, Cases, Codes, Model, Rows
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Integers
from confusion_calculator.core.view import View


def as_class(run: Run, place: int) -> Run:
    """The run with each unanswered case predicted as the class at this place."""
    if not run.unanswered:
        return run
    return _answered(run, _alone(run), np.array(place))


def as_errors(run: Run) -> Run:
    """The run with each unanswered case as a wrong prediction, spread evenly over the other classes."""
    if not run.unanswered:
        return run
    cases, wrong_classes = _alone(run), len(run.labels) - 1
    missed = np.flatnonzero(cases.models[0].predicted == NO_ANSWER)
    parts = np.ones(len(cases), dtype=np.int64)
    parts[missed] = np.clip(cases.count[missed], 1, wrong_classes)
    rows = np.repeat(np.arange(len(cases)), parts)
    turn = np.arange(len(rows)) - (np.cumsum(parts) - parts)[rows]
    per_part, rest = np.divmod(cases.count, parts)
    wrong = (_starts(cases, missed, wrong_classes)[rows] + turn) % wrong_classes
    cases = replace(cases.rows(rows), count=per_part[rows] + (turn < rest[rows]))
    return _answered(run, cases, wrong + (wrong >= cases.actual))


def _starts(cases: Cases, missed: Rows, wrong_classes: int) -> Integers:
    """The wrong class at which each unanswered row starts to deal out its cases.

    A class's rows each take up where the last left off. They are sorted first, so that the file's order has no effect.
    """
    count, weight = cases.count[missed], cases.design.weight if cases.design else None
    missed = missed[np.lexsort([count if weight is None else weight[missed], count == 0, cases.actual[missed]])]
    actual, turns = cases.actual[missed], np.maximum(cases.count[missed], 1) % wrong_classes
    before, starts = np.cumsum(turns) - turns, np.zeros(len(cases), dtype=np.int64)
    starts[missed] = before - before[np.searchsorted(actual, actual)]
    return starts


def ranked_last(run: Run) -> Run:
    """The run with each unanswered case given a score past all the others, on the side of the wrong class."""
    cases, model = run.cases, run.model
    if not run.unanswered or model.scores is None or cases.scoring is None:
        return run
    far = 2 * float(np.abs(model.scores[model.predicted >= 0]).max(initial=0)) + 1
    worst = np.where((cases.actual == cases.scoring.positive) != cases.scoring.low, -far, far)
    missed = model.predicted == NO_ANSWER
    scored = Model(model.name, np.where(missed, 0, model.predicted), np.where(missed, worst, model.scores))
    return Run(replace(cases, models=(scored,)), replace(run.view, model=0, rival=None, ranked=()))


def _alone(run: Run) -> Cases:
    """The rows and classes that the run shows, as cases with its model alone."""
    cases = Cases(run.labels, run.actual, run.cases.count, (Model(run.name, run.predicted),), design=run.cases.design)
    return cases.rows(run.predicted != ABSENT)


def _answered(run: Run, cases: Cases, answers: Codes) -> Run:
    """The run of these cases, with `answers` in place of the missing predictions."""
    predicted = cases.models[0].predicted
    model = Model(run.name, np.where(predicted == NO_ANSWER, answers, predicted))
    return Run(replace(cases, models=(model,)), View(positive=run.view.positive, ordered=run.view.ordered))
