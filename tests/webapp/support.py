"""The page's state, driven as the form drives it."""

from confusion_calculator.core.queries import parse_query
from confusion_calculator.reading import ReadOptions, read_text
from webapp.actions import apply
from webapp.checking import whole_scenario
from webapp.opening import from_link, with_reading
from webapp.state import packed, unpacked


def at_link(query):
    return from_link(parse_query(query))[0]


def posted(state):
    return unpacked(packed(state))


def after(state, *actions, **boxes):
    """The boxes go with the first action."""
    boxes = {
        name: [str(text) for text in given] if isinstance(given, list) else [str(given)]
        for name, given in boxes.items()
    }
    for action in actions or [""]:
        state, boxes = posted(apply(posted(state), boxes, action)), {}
    return state


def imported(state, text, again=False, **options):
    return posted(with_reading(posted(state), read_text(text, ReadOptions(**options)), "cases.csv", again=again))


def matrix(state):
    return whole_scenario(posted(state)).matrix
