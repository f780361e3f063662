"""Which two of several raters the grid shows."""

from confusion_calculator.core.cases import MAJORITY
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.raters import with_pair
from confusion_calculator.core.typed import parse_count
from webapp.state import MANGLED, State


def with_raters(state: State, first: str, second: str) -> State:
    """The grid of the raters at these places. An empty first one is the people's majority."""
    ratings = state.run.cases.ratings
    pair = parse_count(first) if first else MAJORITY, parse_count(second)
    if ratings is None or max(pair) >= len(ratings.raters):
        raise InputError(MANGLED)
    return state.showing(with_pair(state.run, *pair))
