"""A run with probabilities, in forms that can be stored.

A probability for each class makes nearly every row different, so such tables are never stored. Two smaller things take
their place:

- Assessments: the figures that come from the probabilities, such as the Brier score and the calibration bins, with what
  their intervals need (`core/assessments.py`). They are worked out once, for the whole and for each group.
- Each prediction's confidence, rounded down to a stop (`core/confidence.py`). Rows then merge, and the counts stay
  exact for a hand-over at any stop.

The probabilities themselves are lost, so no new figure can be worked out from them, and the counts at a cut between
stops are not known. Where even this is too long, `smaller_forms` gives up more.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from confusion_calculator.core.assessments import Assessed
from confusion_calculator.core.cases import NO_ANSWER
from confusion_calculator.core.compact import at_stops
from confusion_calculator.core.confidence import cut_text, stops_with
from confusion_calculator.core.pooling import merged
from confusion_calculator.core.run import Run
from confusion_calculator.stats.curves import MOST_EXACT_STEPS
from confusion_calculator.stats.probabilities.assessing import assessed_in, has_probabilities

# Groups are assessed only if they and the models make no more pairs than this.
_MOST_ASSESSMENTS = 100


def smaller_forms(run: Run) -> Iterator[Run]:
    """The run in ever smaller forms, for the caller to take the first that fits. All have the same counts.

    1. Every assessment, and every model's confidence at the stops.
    2. The same, without the assessments of groups that are not in view, or the other models' confidence.
    3. Those assessments alone, so that no hand-over can be tried. A run that has a hand-over skips this form.
    4. Only the counts.

    A run is its own only form if it has neither probabilities nor ranked scores, or if its few scores are stored whole.
    """
    ranks_scores = bool(run.view.ranked and run.cases.scoring)
    runs = map(run.of_model, range(len(run.cases.models)))
    if not (ranks_scores or any(map(has_probabilities, runs))) or follows_from_steps(run):
        yield run
        return
    assessed = run.cases.stated.assessed or tuple(_assessed(run))
    has_stops = run.has_confidence or not run.cases.scoring
    full = _stating(run, assessed, has_stops=has_stops)
    yield _at_stops(full)
    assessed = tuple(in_group for in_group in assessed if in_group.group in (None, run.view.group))
    models = tuple(model if model is run.model else replace(model, confidence=None) for model in full.cases.models)
    yield _at_stops(_stating(full.with_cases(models=models), assessed, has_stops=has_stops))
    if not run.view.cut:
        yield _stating(without_probabilities(run), assessed, has_stops=False)
    yield without_probabilities(run)


def follows_from_steps(run: Run) -> bool:
    """Whether the run's scores are few enough to store exactly, and tell all about its probabilities."""
    if run.cases.design or run.view.ranked or run.view.cut or run.model.probabilities or run.scores is None:
        return False
    return not run.scores.steps.pooled and len(run.scores.steps) <= MOST_EXACT_STEPS


def without_probabilities(run: Run) -> Run:
    """The same counts with no trace of probabilities. Cases that were handed over are simply unanswered."""
    models = [replace(model, confidence=None, probabilities=None) for model in run.cases.models]
    cases = _stating(run, (), has_stops=False).cases
    if (cut := run.view.cut) and run.confidence is not None:
        given = run.model.predicted
        predicted = np.where(run.confidence >= cut, given, np.minimum(given, NO_ANSWER))
        models[run.view.model] = replace(models[run.view.model], predicted=predicted)
        changes = (*cases.origin.changes, f"cases with a confidence under {cut_text(cut)} were handed over")
        cases = replace(cases, origin=replace(cases.origin, changes=changes))
    return Run(replace(cases, models=tuple(models)), replace(run.view, cut=0.0))


def _assessed(run: Run) -> Iterator[Assessed]:
    """The assessments of all the cases, and then of each group, or only of the one in view if there are many."""
    whole = run.viewed(classes=None, group=None, cut=0.0)
    yield assessed_in(whole)
    if len(whole.groups) * len(run.cases.models) <= _MOST_ASSESSMENTS:
        yield from map(assessed_in, whole.groups.values())
    elif run.view.group is not None:
        yield assessed_in(whole.viewed(group=run.view.group))


def _stating(run: Run, assessed: Sequence[Assessed], *, has_stops: bool) -> Run:
    """The run with these assessments, and this `has_stops`, in what its cases state."""
    stated = run.cases.stated._replace(assessed=tuple(assessed), has_stops=has_stops)
    return run if stated == run.cases.stated else run.with_cases(stated=stated)


def _at_stops(run: Run) -> Run:
    """The run without its probabilities, and with each confidence rounded down to a stop or to the view's cut."""
    cases = at_stops(run.cases, stops_with(run.view.cut))
    return Run(cases if cases.scoring else merged(cases), run.view)
