"""The slider and box that hand a model's least sure cases to a person."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from confusion_calculator.analyses.handover.cuts import Cuts
from confusion_calculator.core.confidence import cut_text, stops_with
from confusion_calculator.core.errors import InputError
from webapp.checking import typed_cut
from webapp.state import State


def is_offered(state: State) -> bool:
    """Whether the cases that the grid was filled from can be handed over."""
    return state.run.can_hand_over and not state.swapped


def stops_of(state: State) -> list[str]:
    """The cut at each of the slider's stops. Each keeps fewer cases than the one before."""
    cuts = Cuts(state.run)
    steps = np.flatnonzero(np.diff(cuts.kept, append=0) < 0)[1:].tolist()
    return [cut_text(cuts.stops[step]) for step in sorted({0, cuts.step_of(state.run.view.cut), *steps})]


def at_typed(state: State, *, refill: bool) -> State:
    """The view at the cut in the box, or at the next stop, since only there are the counts known."""
    with suppress(InputError):
        if is_offered(state):
            stops = stops_with(state.run.view.cut)
            moved = state.viewed(cut=float(stops[stops.searchsorted(typed_cut(state))]))
            return moved.refilled() if refill else moved
    return state


def at(state: State, text: str) -> State:
    """The grid at that cut, or else at the one in the box."""
    return at_typed(state.with_texts(cut=[text]) if text else state, refill=True).opened("handover")


def with_column(state: State) -> State:
    """The grid with a column for the cases that are handed over, while the slider is in sight."""
    if "handover" not in state.display.open or state.draft.unanswered or not is_offered(state):
        return state
    return replace(state, draft=replace(state.draft, unanswered=("0",) * len(state.draft.cells)))
