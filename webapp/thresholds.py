"""The threshold's slider and box under the grid."""

from bisect import bisect_left
from dataclasses import replace
from typing import NamedTuple

from confusion_calculator.analyses.registry import ANALYSES
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.scores import Scores
from confusion_calculator.core.typed import plain
from confusion_calculator.core.view import arranged
from confusion_calculator.stats.curves import portable
from webapp.checking import check, typed_threshold
from webapp.state import State


class Slider(NamedTuple):
    """The threshold's slider over some scores."""

    scores: Scores
    # The threshold at each of its stops, from the least to the most positive.
    stops: list[str]
    # The step of the scores that each stop is at, by which the plots name it.
    steps: list[int]

    @property
    def stop(self) -> int:
        """The stop that the slider is at."""
        return bisect_left(self.steps, self.scores.step)


def scores_of(state: State) -> Scores | None:
    """The scores that the grid was filled from, though its counts may have been typed over."""
    run = state.run
    if run.cases.scoring is None or state.swapped or state.draft.size != 2:
        return None
    return (run if len(run.labels) == 2 else run.with_classes(arranged(run.labels, run.labels[:2]))).scores


def slider_of(state: State) -> Slider | None:
    """The slider for the state's scores, if it has any."""
    if (scores := scores_of(state)) is None:
        return None
    few = portable(scores).steps
    stops = [few.shown_threshold(at) for at in range(len(few) + 1)]
    return Slider(scores, list(map(plain, stops)), list(map(scores.steps.step_at, stops)))


def at_typed(state: State, *, refill: bool) -> State:
    """The view at the threshold in the box, which keeps its text. `refill` gives the grid the counts there."""
    if (scores := scores_of(state)) is None:
        return state
    try:
        typed = typed_threshold(state)
    except InputError:
        return state
    moved = state if typed == scores.threshold else state.viewed(threshold=scores.steps.snapped(typed))
    return moved.refilled() if refill else moved


def _of_the_goal(state: State) -> float:
    """The threshold that meets the goal in all groups together. Where there is none, the present one."""
    asked = state.text("goal") and scores_of(state)
    scenario = check(state.showing(state.run.viewed(group=None))).scenario if asked else None
    return (ANALYSES["scores"].recommended(scenario) if scenario else state).run.view.threshold


def at_goal(state: State, *, refill: bool = True) -> State:
    """The state at the goal's threshold, unless the user chose one. Counts that were typed over the run's stay."""
    if state.threshold_chosen or (threshold := _of_the_goal(state)) == state.run.view.threshold:
        return state
    return at_typed(state.with_texts(threshold=[plain(threshold)]), refill=refill and not check(state).edited)


def as_stored(state: State) -> State:
    """The state of an opened link or export, whose threshold counts as chosen if it is not its goal's."""
    return replace(state, threshold_chosen=_of_the_goal(state) != state.run.view.threshold)


def at(state: State, text: str) -> State:
    """The grid at that threshold, or else at the one in the box."""
    state = replace(state, threshold_chosen=True)
    return at_typed(state.with_texts(threshold=[text]) if text else state, refill=True).opened("scores")
