"""What a state asks for: a scenario, problems, or both. A problem in a question leaves only that question out."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from confusion_calculator.analyses.registry import ANALYSES
from confusion_calculator.codecs.texts import QUESTION_KEYS, PartialCounts, check_grid, with_questions, with_settings
from confusion_calculator.core.cases import Cases
from confusion_calculator.core.errors import InputError, Problems, quoted
from confusion_calculator.core.limits import MAX_SCORE
from confusion_calculator.core.matrix import Matrix
from confusion_calculator.core.origin import Origin
from confusion_calculator.core.run import Run
from confusion_calculator.core.typed import parse_count, parse_number
from confusion_calculator.core.view import Class, View
from confusion_calculator.scenario.comparing import Kept
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.scenario.settings import SETTINGS
from webapp.state import State

# The analyses that only a file can feed.
OF_A_FILE = frozenset(key for key, analysis in ANALYSES.items() if analysis.needs_a_file)
_BOX_NAMES = {
    "counts": "Actual {}, predicted {}",
    "unanswered": "Actual {}, no answer",
    "population.sizes": "Real size of {}",
    "flagged.count": "New cases flagged",
    "flagged.of": "Out of how many",
    "scores.threshold": "Threshold",
    "handover.cut": "Hand over under",
    "handover.error_goal": "Errors allowed",
    "scores.goal_share": "Goal",
    "scores.miss_cost": "Cost of a miss",
    "scores.false_alarm_cost": "Cost of a false alarm",
    **{key: setting.label for key, setting in SETTINGS.items()},
}


class Checked(NamedTuple):
    """What a state comes to: its counts, its scenario if it has one, and its problems."""

    # Of the boxes in sight, with any column of unanswered cases.
    counts: PartialCounts
    # The grid's cases, and what they are compared with. None while the grid has a fault.
    counted: Scenario | None
    # Whether the grid's counts are no longer the run's.
    edited: bool
    scenario: Scenario | None
    problems: list[InputError]


def check(state: State) -> Checked:
    """Parses all that was typed, and gathers the problems."""
    problems, draft = Problems(), state.draft
    counts: PartialCounts = ()
    matrix = None
    if draft.cells:
        counts, matrix = check_grid(draft.labels[: draft.size], draft.shown_cells, problems)
    typed = enumerate(draft.unanswered[: draft.size])
    blanks = [problems.attempt(parse_count, text, f"unanswered[{i}]") for i, text in typed]
    if blanks and not state.swapped:
        counts = tuple((*row, cases) for row, cases in zip(counts, blanks, strict=True))
    counted, edited = (None, True) if problems else _counted(state, matrix, tuple(cases or 0 for cases in blanks))
    problems.extend(InputError(fault, "link") for fault in state.faults)
    scenario = with_settings(counted or Scenario(state.run), state.texts, problems)
    if scenario.run.scores and not edited:
        problems.attempt(typed_threshold, state)
    if problems:
        return Checked(counts, counted, edited, None, problems)
    if scenario.run.can_hand_over:
        problems.attempt(typed_cut, state)
    closed = ANALYSES.keys() - OF_A_FILE - state.display.open
    unasked = {name for key in closed for name in QUESTION_KEYS.get(key, ())}
    scenario = with_questions(scenario, {k: texts for k, texts in state.texts.items() if k not in unasked}, problems)
    if scenario.is_comparing and ("compare" in closed or not problems.attempt(getattr, scenario, "compared")):
        scenario = replace(scenario.viewed(rival=None), kept=None)
    return Checked(counts, counted, edited, scenario, problems)


def whole_scenario(state: State) -> Scenario:
    """The state's scenario, for callers with no page to mark problems on. Raises the first problem."""
    checked = check(state)
    if checked.problems or checked.scenario is None:
        first = checked.problems[0]
        raise first if place_of(first) == "grid" else InputError(message_of(first, state), first.field)
    return checked.scenario


def typed_threshold(state: State) -> float:
    """The threshold in its box. An empty box leaves the run's."""
    text = state.text("threshold").strip()
    threshold = parse_number(text, "scores.threshold") if text else state.run.view.threshold
    if abs(threshold) > 2 * MAX_SCORE:
        raise InputError("That is past every score. Type a smaller number.", "scores.threshold")
    return threshold


def typed_cut(state: State) -> float:
    """The confidence in the hand-over's box. An empty box hands nothing over."""
    cut = parse_number(state.text("cut").strip() or "0", "handover.cut")
    if not 0 <= cut <= 1:
        raise InputError("Give a confidence from 0 to 1, such as 0.6.", "handover.cut")
    return cut


def other_of(scenario: Scenario) -> Kept | None:
    """What the run is compared with, as a kept run that can outlast it."""
    if scenario.kept or not (compared := scenario.compared):
        return scenario.kept
    other = compared.first if scenario.is_second else compared.second
    return Kept(other.viewed(ranked=()), scenario.is_second, compared.names)


def _counted(state: State, matrix: Matrix | None, unanswered: tuple[int, ...]) -> tuple[Scenario, bool]:
    """The scenario of the grid's counts, and whether those differ from the run's."""
    run, size = state.run, state.draft.size
    classes = run.view.classes_of(run.cases.classes)
    if classes[size:] and not any(shown.sources for shown in classes[size:]):
        run = run.with_classes([Class(shown.name, (i,)) for i, shown in enumerate(classes[:size])])
    if run.view.group is not None and not all(run.of_model(place).knows_groups for place in run.view.ranked):
        run = run.viewed(ranked=())
    untyped = Scenario(run, kept=state.kept)
    typed = matrix and (matrix.transposed() if state.swapped else matrix)
    edited = False
    if typed and (typed.counts, unanswered if any(unanswered) else ()) != (run.matrix.counts, run.unanswered):
        run, edited = typed_over(run, typed, unanswered), True
    run = run.transposed() if state.swapped else run
    if state.swapped and untyped.run.view.rival is not None:
        run = run.with_origin(changes=(*run.changes, f"the axes of {quoted(untyped.run.name)} alone were swapped"))
    return untyped if run is untyped.run else Scenario(run, kept=other_of(untyped)), edited


def typed_over(run: Run, matrix: Matrix, unanswered: Sequence[int]) -> Run:
    """A run of typed counts in place of this one. The cases that it left out are still left out."""
    unlabelled, borrowed = run.skipped - sum(run.unanswered), run.cases.origin.borrowed_names
    origin = Origin(unlabelled=unlabelled, removed=run.removed, borrowed_names=borrowed, changes=run.changes)
    cases = replace(Cases.of(matrix, unanswered), origin=origin)
    return Run(cases, View(positive=run.view.positive, ordered=run.view.ordered))


def place_of(problem: InputError) -> str:
    """The part of the page that shows a problem's message."""
    field = problem.field or ""
    name = re.split(r"\W", field)[0]
    if name in SETTINGS or name == "title":
        return "settings"
    return name if name in ANALYSES and field != "scores.threshold" else "grid"


def message_of(problem: InputError, state: State) -> str:
    """A problem's message, after the name of its box where that helps."""
    field = problem.field or ""
    names = [state.draft.names[int(index)] for index in re.findall(r"\[(\d+)\]", field)]
    box = _BOX_NAMES.get(field.partition("[")[0])
    # A message that is about all the boxes of a kind, or names its own, needs no name in front.
    if box is None or box.count("{}") != len(names) or box.format(*names).casefold() in problem.message.casefold():
        return problem.message
    return f"{box.format(*names)}: {problem.message}"
