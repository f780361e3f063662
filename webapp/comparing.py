"""The editor's side of a comparison: keeping a matrix, trading it with the grid, and matching the classes."""

from dataclasses import replace

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.matching import named_like
from confusion_calculator.core.run import Run
from confusion_calculator.scenario.comparing import Kept
from webapp.checking import check
from webapp.edits import settled, with_run
from webapp.presets import preset_showing
from webapp.state import State


def with_kept(state: State, kept: Kept | None) -> State:
    """The state with this run, or none, kept for comparison."""
    return replace(state.viewed(rival=None), kept=kept).adopting("compare")


def keep_as_a(state: State) -> State:
    """Keeps the grid's matrix as A, so that the next one is compared with it."""
    run = settled(state, alone=True).run
    return with_kept(state, Kept(run.viewed(rival=None, ranked=()))).opened("compare")


def edit_the_other(state: State) -> State:
    """Puts the other model in the grid. A stays A, and B stays B."""
    state = settled(state, alone=True)
    run, kept = state.run, state.kept
    if kept is None:
        rival = run.view.rival
        return state if rival is None else state.showing(run.of_model(rival).viewed(rival=run.view.model))
    compared = check(state.opened("compare")).scenario
    pairing = compared.compared.pairing if compared and compared.compared else None
    other = named_like(kept.for_group(run.view.group) or kept.run, run).viewed(positive=None)
    traded = Kept(run, not kept.first, kept.names)
    state = with_run(replace(state, kept=traded.paired(pairing, other) if pairing else traded), other)
    return state if preset_showing(run.matrix) else state.adopting("compare")


def with_two_models(state: State, first: int, second: int) -> State:
    """Compares two of the ranked models, with the first in the grid."""
    if first == second:
        raise InputError("Choose two different models to compare.")
    if not {first, second} <= set(state.run.view.ranked):
        return state
    return with_kept(state, None).showing(state.run.of_model(first).viewed(rival=second, cut=0.0)).opened("compare")


def unmatched(run: Run, kept: Kept) -> dict[str, str]:
    """Each class that only the kept run has, with the one in its place among those that only the grid has."""
    kept_labels = named_like(kept.run, run).labels
    sides = (
        [name for name in kept_labels if name not in run.labels],
        [name for name in run.labels if name not in kept_labels],
    )
    return dict(zip(*sides, strict=True)) if len(kept_labels) == len(run.labels) else {}


def match_classes(state: State) -> State:
    """Gives the kept run's unmatched classes the names that `unmatched` pairs them with."""
    run, kept = settled(state).run, state.kept
    if kept is None or not (names := unmatched(run, kept)):
        raise InputError("Classes can be matched by position only when both matrices have as many.")
    other = named_like(kept.run, run)
    return replace(state, kept=Kept(other.renamed([names.get(n, n) for n in other.labels]), kept.first, kept.names))
