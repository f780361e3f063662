"""A link, or what the reader found, as the page's state."""

from contextlib import suppress
from dataclasses import replace

from confusion_calculator.codecs import link
from confusion_calculator.codecs.packing import packed_within, unpack
from confusion_calculator.codecs.readings import exported_link, scenario_of
from confusion_calculator.codecs.rebuilding import rebuilt
from confusion_calculator.codecs.summary import in_counts
from confusion_calculator.codecs.texts import DOUBT, QUESTION_KEYS, check_grid
from confusion_calculator.core.errors import InputError, Problems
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
from webapp.checking import is_comparing, typed_threshold
from webapp.examples import asked_in, recognised, state_of, without_lent
from webapp.state import Draft, State

# The state goes with every key, so past this many distinct rows it holds a summary of the cases.
MOST_ROWS = 6_000
_ROOM_FOR_A_DESIGN = 80_000


def from_link(query: Query) -> tuple[State, list[InputError]]:
    """Also what the link lacks of its grid, which typing mends."""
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
    marked = link.is_cut(query) and any(text.endswith(DOUBT) for row in cells for text in row)
    draft = Draft(labels, cells, matrix.size)
    state = replace(state, draft=draft, faults=tuple(fault.message for fault in faults[marked:])).with_texts(**texts)
    typed = (key for key in ("population", "flagged") if texts.keys() & QUESTION_KEYS[key])
    return recognised(_displayed(state.opened(*typed), query)), lacking


def _widths(query: Query) -> list[int]:
    return [row.count(",") + 1 for row in query.get("row", ())]


def _displayed(state: State, query: Query) -> State:
    return _sorted(replace(state, display=link.display_in(query)).opened(*state.display.open))


def portable(run: Run) -> Scenario:
    """The same cases in few rows. Where there is no way to do so exactly, some views then need the file again."""
    if run.cases.design:
        return Scenario(unpack(packed_within(run, _ROOM_FOR_A_DESIGN)))
    scored = run.model.scores is not None and run.scores and len(run.scores.steps) > MOST_ROWS
    if not scored and len(cases := merged(run.cases)) <= MOST_ROWS:
        return Scenario(Run(cases, run.view))
    summary = rebuilt(in_counts(Scenario(run)))
    return replace(summary, run=Run(replace(summary.run.cases, origin=run.cases.origin), summary.run.view)).viewed(
        positive=run.view.positive
    )


def with_reading(state: State, reading: Reading, name: str | None = None, *, again: bool = False) -> State:
    """The reading in place of the grid. `again` says that the grid holds an earlier reading of the same input."""
    state = without_lent(state)
    found, own = scenario_of(reading, name), not is_comparing(Scenario(state.run))
    kept = state.kept if again else edits.other_staying(state)
    if query := exported_link(reading):
        fresh = replace(_displayed(state_of(found), query), imported=True)
        comparing = kept and "compare" in state.display.open and not is_comparing(found)
        return replace(fresh, kept=kept).opened("compare") if comparing else fresh
    run = found.run
    if not reading.named:
        same_size = len(run.labels) == state.draft.size
        run = Run.of(Matrix(state.run.labels[: state.draft.size], run.matrix.counts)) if same_size else run
        run = run.with_origin(file=name or "", borrowed_names=True)
    again = again and state.imported
    found = portable(_at_threshold_of(state, run) if again else run)
    run = _viewed_like(state, found.run) if again else found.run
    if is_comparing(found) or (again and state.kept and state.kept.pairing) or not (own or _can_match(run, kept)):
        kept = found.kept
    state = edits.with_run(state if again else state.with_texts(title=[]), run)
    return _sorted(replace(state, kept=kept, imported=True).opened(*asked_in(found)))


def _sorted(state: State) -> State:
    """Of more classes than the grid holds, the weakest come first."""
    return (
        state
        if state.draft.cells or state.display.sort
        else replace(state, display=replace(state.display, sort="recall"))
    )


def _can_match(run: Run, kept: Kept | None) -> bool:
    with suppress(InputError):
        return bool(kept and side_by_side(run, kept.run))
    return False


def _at_threshold_of(state: State, run: Run) -> Run:
    ours, theirs = state.run.cases.scoring, run.cases.scoring
    with suppress(InputError):
        if ours and theirs and ours.low == theirs.low and state.run.name == run.name:
            return run.viewed(threshold=typed_threshold(state))
    return run


def _viewed_like(state: State, run: Run) -> Run:
    """With the classes, the group and the positive class that were chosen, as far as the new cases have them."""
    before, view = state.run, state.run.view
    if view.classes and set(before.cases.classes) == set(run.labels):
        places = [run.labels.index(name) for name in before.cases.classes]
        shown = [each for i, each in enumerate(view.classes) if i < state.draft.size or each.sources]
        run = run.with_classes([Class(name, tuple(places[code] for code in codes)) for name, codes in shown])
    if "positive" not in state.lent and view.positive is not None and run.labels == before.labels:
        run = run.viewed(positive=None)
    ours, theirs = before.cases.grouping, run.cases.grouping
    if ours and theirs and ours.column == theirs.column and view.group in run.groups:
        return run.viewed(group=view.group)
    return run
