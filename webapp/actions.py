"""The one way in which the page's state changes."""

from collections.abc import Callable
from dataclasses import replace

from confusion_calculator.analyses.registry import ANALYSES
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.label_runs import run_of_label
from confusion_calculator.core.limits import MAX_GRID_CLASSES
from confusion_calculator.core.matrix import check_size, default_labels
from confusion_calculator.core.queries import Query, last
from confusion_calculator.core.typed import parse_count
from confusion_calculator.scenario.scenario import Scenario
from webapp import comparing, edits, examples, handover, raters, thresholds
from webapp.boxes import renamed, with_boxes
from webapp.presets import PRESETS
from webapp.state import MANGLED, State, unpacked

_PLAIN: dict[str, Callable[[State], State]] = {
    "swap": edits.swap,
    "clear": lambda state: edits.clear(examples.without_provisional(state)).with_texts(title=[]),
    "unanswered": edits.with_unanswered,
    "accept": lambda state: replace(state, faults=()),
    "return": examples.without_provisional,
    "recount": lambda state: replace(state, swapped=False).showing(state.run),
    "keep": comparing.keep_as_a,
    "forget": lambda state: comparing.with_kept(state, None),
    "other": comparing.edit_the_other,
    "match": comparing.match_classes,
}


def drawn_in(form: Query) -> State:
    """The state that a posted form was drawn from. A form without one is a grid typed from scratch."""
    if "state" in form:
        return unpacked(last(form, "state"))
    if "cell" not in form:
        raise InputError(MANGLED)
    size = len(form.get("label", ()))
    check_size(size, None, MAX_GRID_CLASSES)
    return State.of(edits.blank_run(default_labels(size)))


def apply(state: State, boxes: Query, action: str = "") -> State:
    """The state after what the boxes hold, and then the action, as in "swap" or "group:north"."""
    return acted(with_boxes(state, boxes), boxes, action)


def acted(state: State, boxes: Query, action: str) -> State:
    """The state after the action alone. The boxes give its arguments."""
    return thresholds.at_goal(renamed(_acted(state, boxes, *action.partition(":")[::2]))) if action else state


def _acted(state: State, boxes: Query, action: str, argument: str) -> State:
    size = state.draft.size
    match action:
        case "resize":
            return edits.resize(state, parse_count(last(boxes, "size")))
        case "choose" if argument in ("0", "1"):
            return edits.with_positive(state, int(argument)).adopting("positive")
        case "threshold":
            return thresholds.at(state, argument)
        case "cut":
            return handover.at(state, argument)
        case "group":
            return _with_group(state, argument or None)
        case "model" if argument in map(str, state.run.view.ranked):
            run = state.run.of_model(int(argument))
            return state.showing(run.viewed(cut=state.run.view.cut) if run.can_hand_over else run)
        case "label" if (sets := state.run.cases.sets) and argument in map(str, range(len(sets.labels))):
            return replace(state, swapped=False).showing(run_of_label(sets, int(argument), state.run.cases.origin))
        case "whole":
            return _whole(state)
        case "pair":
            first, second = (parse_count(last(boxes, name)) for name in ("first_model", "second_model"))
            return comparing.with_two_models(state, first, second)
        case "swap" if raters.can_change_places(state):
            return raters.changing_places(state)
        case "raters":
            return raters.with_raters(state, last(boxes, "first_rater"), last(boxes, "second_rater"))
        case "judge":
            return raters.with_raters(state, "", argument)
        case "preset" if argument in PRESETS:
            return examples.with_example(state, PRESETS[argument])
        case "up" | "down":
            return edits.move(state, index_in(boxes, "chosen_class", size), -1 if action == "up" else 1)
        case "remove":
            return edits.remove(state, index_in(boxes, "chosen_class", size))
        case "merge":
            return edits.merge(state, index_in(boxes, "chosen_class", size), index_in(boxes, "merge_into", size))
    return _PLAIN[action](state) if action in _PLAIN else state


def index_in(boxes: Query, name: str, size: int) -> int:
    """The place of the class that a box names, which must be in the grid."""
    index = parse_count(last(boxes, name))
    if index >= size:
        raise InputError("That class is no longer in the grid. Choose another.")
    return index


def _with_group(state: State, name: str | None) -> State:
    grouping = state.run.cases.grouping
    if grouping is None or name not in (None, *grouping.names):
        return state
    shown = state.showing(state.run.viewed(group=name))
    return shown.opened("groups") if name is None else shown.closed("groups")


def _whole(state: State) -> State:
    """The state back at all the cases from a group, and at the ranking from two of its models."""
    ranked = state.run.view.ranked
    if not ranked or state.run.view.rival is None:
        return _with_group(state, None)
    best = ANALYSES["models"].recommended(Scenario(state.run.viewed(rival=None, group=None))).run
    return _with_group(state.closed("compare").showing(best), None)
