"""A link, or what the reader found, as the page's state."""

from contextlib import suppress
from dataclasses import replace

from confusion_calculator.analyses.registry import asked_in, recommended
from confusion_calculator.codecs import link
from confusion_calculator.codecs.packing import packed_within, unpack
from confusion_calculator.codecs.readings import exported_link, scenario_of
from confusion_calculator.codecs.rebuilding import rebuilt
from confusion_calculator.codecs.reducing import smaller_forms
from confusion_calculator.codecs.summary import in_counts, needs_its_rows
from confusion_calculator.codecs.texts import DOUBT, QUESTION_KEYS, check_grid
from confusion_calculator.core.errors import InputError, Problems
from confusion_calculator.core.label_runs import run_of_label
from confusion_calculator.core.limits import MAX_GRID_CLASSES
from confusion_calculator.core.matching import side_by_side
from confusion_calculator.core.matrix import Matrix, default_labels, label_problems, tidy_label
from confusion_calculator.core.pooling import merged
from confusion_calculator.core.queries import Query
from confusion_calculator.core.run import Run
from confusion_calculator.core.view import Class
from confusion_calculator.reading import Reading
from confusion_calculator.scenario.comparing import Kept
from confusion_calculator.scenario.scenario import Scenario
from webapp import edits
from webapp.checking import typed_threshold
from webapp.examples import recognised, state_of, without_provisional
from webapp.state import Draft, State
from webapp.thresholds import as_stored, at_goal

# The state goes with every key, so past this many codes, or rows of scores, it holds a summary of the cases.
MOST_CODES, MOST_SCORED_ROWS = 1_000_000, 6_000
_ROOM_FOR_ROWS = 80_000


def from_link(query: Query) -> tuple[State, list[InputError]]:
    """The state that a link holds, and the problems of any part of its grid that is missing, which typing mends."""
    if max(len(query.get("label", ())), len(query.get("row", ())), *_widths(query)) > MAX_GRID_CLASSES:
        return _displayed(state_of(link.decode(query)), query), []
    lacking, faults = Problems(), Problems()
    labels, cells = link.grid_in(query, lacking)
    counts, matrix = check_grid(labels, cells, Problems())
    if matrix is None:
        names = tuple(map(tidy_label, labels))
        names = default_labels(len(names)) if any(label_problems(names)) else names
        matrix = Matrix(names, tuple(tuple(cases or 0 for cases in row) for row in counts))
    state = state_of(link.cases_in(query, matrix, faults))
    texts = {name: list(given) for name, given in link.texts_in(query, matrix.size, faults).items()}
    # Where the cut is marked in the grid, typing the count is to accept it.
    if link.is_cut(query) and any(text.endswith(DOUBT) for row in cells for text in row):
        del faults[:1]
    draft = Draft(labels, cells, matrix.size, state.draft.unanswered)
    state = replace(state, draft=draft, faults=tuple(fault.message for fault in faults)).with_texts(**texts)
    typed = (key for key in ("population", "flagged") if texts.keys() & QUESTION_KEYS[key])
    return recognised(_displayed(state.opened(*typed), query)), lacking


def _widths(query: Query) -> list[int]:
    return [row.count(",") + 1 for row in query.get("row", ())]


def _displayed(state: State, query: Query) -> State:
    """The state with the link's display: its open sections, its order, and counts or shares."""
    return as_stored(_sorted(replace(state, display=link.display_in(query)).opened(*state.display.open)))


def _sorted(state: State) -> State:
    """The state with its weakest classes first, if they are more than the grid holds and no order was chosen."""
    sort = state.display.sort or ("" if state.draft.cells else "recall")
    return replace(state, display=replace(state.display, sort=sort))


def portable(run: Run) -> Scenario:
    """The same cases in few enough rows to travel with each request.

    Where that cannot be done exactly, some views then need the file again.
    """
    for form in smaller_forms(run):
        run = form
        text = packed_within(run, _ROOM_FOR_ROWS) if needs_its_rows(run) else ""
        if len(text) <= _ROOM_FOR_ROWS:
            break
    if text:
        return Scenario(unpack(text))
    most = MOST_SCORED_ROWS if run.scores else MOST_CODES // (len(run.cases.models) + 3)
    if not (run.scores and len(run.scores.steps) > most) and len(cases := merged(run.cases)) <= most:
        return Scenario(Run(cases, run.view))
    summary = rebuilt(in_counts(Scenario(run)))
    cases = replace(summary.run.cases, origin=run.cases.origin)
    return replace(summary, run=Run(cases, replace(summary.run.view, positive=run.view.positive)))


def with_reading(state: State, reading: Reading, name: str = "", *, again: bool = False) -> State:
    """The state with a reading in the grid. `again` says that the grid holds an earlier reading of the same input."""
    state, scenario = without_provisional(state), scenario_of(reading, name)
    if query := exported_link(reading):
        return _with_export(state, scenario, query)
    run, size = recommended(scenario).run, state.draft.size
    if not reading.named:
        run = Run.of(Matrix(state.run.labels[:size], run.matrix.counts)) if len(run.labels) == size else run
        run = run.with_origin(file=name, borrowed_names=True)
    if again and state.imported:
        state = _read_again(state, run)
    else:
        state = replace(_read_anew(state, run), threshold_chosen="scores" not in scenario.unchosen)
    return at_goal(_sorted(replace(state, imported=True)))


def _with_export(state: State, scenario: Scenario, query: Query) -> State:
    """The state of an imported export. In a comparison it takes only the grid's place, unless it holds a comparison
    itself.
    """
    scenario = replace(scenario, run=portable(scenario.run).run) if scenario.run.cases.design else scenario
    fresh, kept = replace(_displayed(state_of(scenario), query), imported=True), edits.other_staying(state)
    comparing = kept and "compare" in state.display.open and not scenario.is_comparing
    return replace(fresh, kept=kept).opened("compare") if comparing else fresh


def _read_anew(state: State, run: Run) -> State:
    """The state with a new input's run.

    A kept run stays, unless the input holds a pair itself. A file's second model stays if the classes match.
    """
    scenario, kept = portable(run), edits.other_staying(state)
    if scenario.is_comparing or not (state.kept or _can_match(scenario.run, kept)):
        kept = scenario.kept
    return replace(edits.with_run(state.with_texts(title=[]), scenario.run), kept=kept).opened(*asked_in(scenario))


def _can_match(run: Run, kept: Kept | None) -> bool:
    with suppress(InputError):
        return bool(kept and side_by_side(run, kept.run))
    return False


def _read_again(state: State, run: Run) -> State:
    """The state with another reading of the same input, keeping each earlier choice that still applies."""
    before, old_cases, new_cases = state.run, state.run.cases, run.cases
    same_scores = old_cases.scoring and new_cases.scoring and old_cases.scoring.low == new_cases.scoring.low
    if same_scores and old_cases.models[0].name == new_cases.models[0].name:
        with suppress(InputError):
            run = run.viewed(threshold=typed_threshold(state))
    else:
        state = replace(state, threshold_chosen=False)
    if run.can_hand_over and before.view.cut and before.name == run.name:
        run = run.viewed(cut=before.view.cut)
    if old_cases.sets and new_cases.sets and old_cases.classes[0] in new_cases.sets.names:
        run = run_of_label(new_cases.sets, new_cases.sets.names.index(old_cases.classes[0]), new_cases.origin)
    scenario = portable(run)
    run, kept = scenario.run, state.kept
    state = state.opened(*asked_in(scenario)) if run.cases.ratings or run.cases.sets else state
    same_models = [model.name for model in old_cases.models] == [model.name for model in run.cases.models]
    if same_models and not scenario.kept:
        run = run.of_model(before.view.model).viewed(rival=before.view.rival)
    elif scenario.is_comparing or (kept and kept.pairing):
        kept, state = scenario.kept, state.opened(*asked_in(scenario))
    changed = replace(edits.with_run(state, _viewed_like(state, run)), kept=kept)
    same_columns = same_models and old_cases.origin.columns and old_cases.origin.columns[0] in new_cases.origin.columns
    return edits.swap(changed) if state.swapped and same_columns else changed


def _viewed_like(state: State, run: Run) -> Run:
    """The run with the state's classes and group, as far as it has them."""
    before, view = state.run, state.run.view
    if view.classes and set(before.cases.classes) == set(run.labels):
        places = [run.labels.index(name) for name in before.cases.classes]
        shown = [chosen for i, chosen in enumerate(view.classes) if i < state.draft.size or chosen.sources]
        run = run.with_classes([Class(name, tuple(places[code] for code in codes)) for name, codes in shown])
    if "positive" not in state.provisional and view.positive is not None and run.labels == before.labels:
        run = run.viewed(positive=None)
    old_groups, new_groups = before.cases.grouping, run.cases.grouping
    same_group = old_groups and new_groups and old_groups.column == new_groups.column and view.group in run.groups
    return run.viewed(group=view.group) if same_group else run
