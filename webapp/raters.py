"""Which two of several raters the grid shows."""

from confusion_calculator.core.cases import MAJORITY
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.raters import with_pair
from confusion_calculator.core.typed import parse_count
from webapp.checking import check
from webapp.state import MANGLED, State


def with_raters(state: State, first: str, second: str) -> State:
    """The grid of the raters at these places. An empty first one is the people's majority."""
    ratings = state.run.cases.ratings
    pair = parse_count(first) if first else MAJORITY, parse_count(second)
    if ratings is None or max(pair) >= len(ratings.raters):
        raise InputError(MANGLED)
    return state.showing(with_pair(state.run, *pair))


def can_change_places(state: State) -> bool:
    """Whether the grid holds two people's labels as they were read, so that a swap can keep the ratings."""
    ratings = state.run.cases.ratings
    return bool(ratings and not ratings.shows_a_judge and not state.swapped and not check(state).edited)


def changing_places(state: State) -> State:
    """The grid of the same two people, the other way round."""
    assert state.run.cases.ratings
    return state.showing(with_pair(state.run, *state.run.cases.ratings.pair[::-1]))
