"""The threshold's slider and box under the grid."""

from bisect import bisect_left
from dataclasses import replace
from typing import NamedTuple

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.scores import Scores, score_text
from confusion_calculator.core.view import arranged
from confusion_calculator.stats.curves import portable
from webapp.checking import typed_threshold
from webapp.state import State


class Slider(NamedTuple):
    scores: Scores
    # The threshold at each of its stops, from the least to the most positive.
    stops: list[str]
    # The step of the scores that each stop is at, by which the plots name it.
    steps: list[int]

    @property
    def stop(self) -> int:
        return bisect_left(self.steps, self.scores.step)


def scores_of(state: State) -> Scores | None:
    """The scores that the grid was filled from, though its counts may have been typed over."""
    run = state.run
    if run.cases.scoring is None or state.swapped or state.draft.size != 2:
        return None
    return (run if len(run.labels) == 2 else run.with_classes(arranged(run.labels, run.labels[:2]))).scores


def slider_of(state: State) -> Slider | None:
    if (scores := scores_of(state)) is None:
        return None
    few = portable(scores).steps
    stops = [few.shown_threshold(at) for at in range(len(few) + 1)]
    return Slider(scores, list(map(score_text, stops)), list(map(scores.steps.step_at, stops)))


def at_typed(state: State, *, refill: bool) -> State:
    """The view at the threshold in the box, which keeps its text. `refill` gives the grid the counts there."""
    if (scores := scores_of(state)) is None:
        return state
    try:
        moved = state.viewed(threshold=scores.steps.snapped(typed_threshold(state)))
    except InputError:
        return state
    if not refill:
        return moved
    return replace(moved, draft=replace(state.draft, cells=moved.showing(moved.run).draft.cells))


def at(state: State, text: str) -> State:
    """The grid at that threshold, or else at the one in the box."""
    return at_typed(state.with_texts(threshold=[text]) if text else state, refill=True).opened("scores")
