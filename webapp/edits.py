"""Changes to the grid that go beyond typing: resizing, pasting, rearranging classes, and other cases altogether."""

from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count

from confusion_calculator.analyses.registry import asked_in
from confusion_calculator.codecs.texts import GridTexts, parse_size
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.limits import MAX_GRID_CLASSES, MIN_CLASSES
from confusion_calculator.core.matrix import Matrix, check_size
from confusion_calculator.core.queries import padded
from confusion_calculator.core.run import Run
from confusion_calculator.core.typed import parse_count
from confusion_calculator.core.view import Class, arranged, regrouped
from confusion_calculator.scenario.comparing import EARLIER_AND_THIS, UNNAMED, Kept
from confusion_calculator.scenario.scenario import Scenario, default_positive
from confusion_calculator.stats.probabilities.assessing import has_probabilities
from webapp.checking import OF_A_FILE, check, other_of, typed_over
from webapp.state import Draft, State

Groups = Sequence[Sequence[int]]


def blank_run(labels: Sequence[str]) -> Run:
    """A run with these classes and no cases."""
    return Run.of(Matrix(tuple(labels), ((0,) * len(labels),) * len(labels)))


def unused_name(taken: Container[str], first: int = 1) -> str:
    """The first free name of the form "Class 3"."""
    return next(name for n in count(first) if (name := f"Class {n}") not in taken)


def settled(state: State, *, alone: bool = False) -> State:
    """The state with a run that has just the grid's classes and counts.

    With `alone`, a swap of the axes also becomes part of the run.
    """
    checked = check(state)
    if checked.counted is None:
        raise InputError("Correct the marked counts and names first.")
    run, cases = checked.counted.run, state.run.cases
    plain = not (state.imported or cases.origin.columns or cases.grouping or cases.scoring or cases.design)
    plain = plain and not (has_probabilities(state.run) or cases.sets)
    if checked.edited or (alone and state.swapped) or (plain and len(cases.models) == 1):
        run = typed_over(run, run.matrix, run.unanswered) if plain and not cases.models[0].name else run
        return replace(state, kept=checked.counted.kept, swapped=False, imported=False).showing(run)
    return state.showing(state.run.with_classes(arranged(state.run.labels, run.labels)))


def resize(state: State, size: int) -> State:
    """The grid at another size. Classes that a smaller one hides are kept, so that it can grow back."""
    check_size(size, "size", MAX_GRID_CLASSES)
    if not state.draft.cells:
        raise InputError(f"The grid holds {MAX_GRID_CLASSES} classes. Merge or remove some first.")
    run, added = state.run, list[str]()
    while len(run.labels) + len(added) < size:
        added.append(unused_name([*run.labels, *state.draft.labels, *added], len(run.labels) + len(added) + 1))
    labels = (*state.draft.labels, *added)
    cells = tuple(padded(row, len(labels)) for row in (*state.draft.cells, *[()] * len(added)))
    run = run.with_classes(arranged(run.labels, (*run.labels, *added))) if added else run
    unanswered = state.draft.unanswered and padded(state.draft.unanswered, len(labels))
    return replace(state, run=run, draft=Draft(labels, cells, size, unanswered))


def with_unanswered(state: State) -> State:
    """The grid with a column for the cases that got no answer."""
    state = settled(state, alone=True) if state.swapped else state
    return replace(state, draft=replace(state.draft, unanswered=padded(state.draft.unanswered, len(state.draft.cells))))


def swap(state: State) -> State:
    """The grid with its rows and columns swapped."""
    if state.run.view.cut and not state.swapped:
        raise InputError("A hand-over goes by the predictions. Set it back to 0 before the axes are swapped.")
    if state.run.cases.sets and not state.swapped and not check(state).edited:
        raise InputError("That would swap only this label. To swap them all, choose the other column as actual.")
    cells = tuple(zip(*state.draft.cells, strict=True))
    return replace(state, draft=replace(state.draft, cells=cells), swapped=not state.swapped)


def place(state: State, block: GridTexts, row: int, column: int) -> State:
    """The grid with a block put at this cell. One that ends in the column of unanswered cases fills that too."""
    draft = state.draft
    if column + len(block[0]) == len(state.rows[0]) > draft.size >= row + len(block):
        unanswered = (*draft.unanswered[:row], *(texts[-1] for texts in block), *draft.unanswered[row + len(block) :])
        draft, block = replace(draft, unanswered=unanswered), tuple(texts[:-1] for texts in block)
        state = replace(state, draft=draft)
    size = max(draft.size, row + len(block), column + len(block[0]))
    if size > draft.size:
        # Counts from before an earlier shrink would mix, unseen, with the pasted ones.
        shown = tuple(padded(texts, len(draft.labels)) for texts in (*draft.shown_cells, *[()] * len(draft.labels)))
        unanswered = draft.unanswered and padded(draft.unanswered[: draft.size], len(draft.labels))
        state = resize(
            replace(state, draft=replace(draft, cells=shown[: len(draft.labels)], unanswered=unanswered)), size
        )
    cells = [list(texts) for texts in state.draft.cells]
    for i, texts in enumerate(block):
        cells[row + i][column : column + len(texts)] = texts
    return replace(state, draft=replace(state.draft, cells=tuple(map(tuple, cells))))


def clear(state: State) -> State:
    """The grid with its names and no counts."""
    draft = state.draft if state.draft.cells else Draft(("Class 1", "Class 2"), (), MIN_CLASSES)
    names = state.run.labels[: draft.size] if draft.cells else draft.labels
    state = with_run(replace(state, kept=other_staying(state)), blank_run(names))
    return replace(state, draft=Draft(draft.labels[: draft.size], (("",) * draft.size,) * draft.size, draft.size))


def other_staying(state: State) -> Kept | None:
    """What the grid was compared with, once the grid holds other counts and no longer its model's."""
    kept = other_of(Scenario(state.run, kept=state.kept))
    if kept is None or kept.names in (UNNAMED, EARLIER_AND_THIS):
        return kept and replace(kept, pairing=None)
    names = (kept.name, UNNAMED[1]) if kept.first else (UNNAMED[0], kept.name)
    return Kept(kept.run, kept.first, UNNAMED if names[0] == names[1] else names)


def with_run(state: State, run: Run) -> State:
    """The state with other cases in the grid. What the user set for a class stays with that class's name."""
    names, view, labels = state.run.labels[: state.draft.size], state.run.view, run.labels
    positive = state.run.labels[state.positive]
    # With the same two classes in the other order, "the first" would silently become the other class.
    turned = labels[::-1] == names and default_positive(labels) == default_positive(names)
    if run.view.positive is None and (view.positive is not None or turned) and positive in labels[:2]:
        run = run.viewed(positive=labels.index(positive))
    elif run.view.positive is not None:
        state = replace(state, provisional={**state.provisional, "positive": ""})
    if labels == names and view.ordered is not None and "scale" not in state.provisional:
        run = run.viewed(ordered=view.ordered)
    elif run.view.ordered is not None:
        state = replace(state, provisional={**state.provisional, "scale": ""})
    changed = replace(state, swapped=False, faults=(), imported=False).showing(run)
    changed = changed.closed(*OF_A_FILE).opened(*OF_A_FILE.intersection(asked_in(Scenario(run))))
    return _followed(state, changed, [sources for _, sources in arranged(names, labels)])


def with_positive(state: State, index: int) -> State:
    """The state with this positive class. A typed count of flagged cases becomes that of the rest, if the class
    changes.
    """
    if index != state.positive and state.text("of"):
        with suppress(InputError):
            rest = parse_count(state.text("of")) - parse_count(state.text("flagged"))
            state = state.with_texts(flagged=[str(rest)]) if rest >= 0 else state
    return state.viewed(positive=index)


def move(state: State, index: int, step: int) -> State:
    """Moves a class up or down by `step` places."""
    order = list(range(state.draft.size))
    order.insert(max(index + step, 0), order.pop(index))
    return _regrouped(state, [[i] for i in order])


def remove(state: State, index: int) -> State:
    """Removes a class, with its cases and those predicted as it."""
    return _regrouped(state, [[i] for i in range(state.draft.size) if i != index])


def merge(state: State, index: int, into: int) -> State:
    """Merges one class into another."""
    if index == into:
        raise InputError("Choose two different classes to merge.")
    return _regrouped(state, [[i, index] if i == into else [i] for i in range(state.draft.size) if i != index])


def _regrouped(state: State, groups: Groups) -> State:
    """The state with one class for each group of the present ones."""
    if len(groups) < MIN_CLASSES:
        raise InputError(f"A matrix needs at least {MIN_CLASSES} classes, so these two have to stay.")
    state = settled(state)
    classes: list[Class] = regrouped(state.run.labels, groups)
    scenario = Scenario(state.run, kept=state.kept).with_classes(classes)
    changed = replace(state, kept=scenario.kept).showing(scenario.run)
    if state.draft.size == 2 and state.positive not in groups[changed.positive]:
        changed = changed.viewed(positive=1 - changed.positive)
    return _followed(state, changed, groups)


def _followed(before: State, after: State, sources: Groups) -> State:
    """The later state, in which the real sizes follow their classes and a count of flags the positive class."""
    sizes = [text.strip() for text in padded(before.texts["sizes"], before.draft.size)]
    after = after.with_texts(sizes=[_added([sizes[i] for i in places]) for places in sources])
    if before.draft.size == 2 and before.positive not in sources[after.positive]:
        other = after.draft.size == 2 and before.positive in sources[1 - after.positive]
        turned = with_positive(after.viewed(positive=1 - after.positive), after.positive)
        after = replace(after, texts=turned.texts) if other else after.with_texts(flagged=[], of=[])
    return replace(after, display=replace(after.display, explain=""))


def _added(texts: Sequence[str]) -> str:
    """The sum of typed class sizes as text, or nothing if one is no number."""
    if len(texts) < 2:
        return "".join(texts)
    try:
        total = sum(parse_size(text, "population.sizes") for text in texts)
    except InputError:
        return ""
    return f"{total:.15g}{'%' if texts[0].endswith('%') else ''}"
