"""All that the page was last drawn from. It goes to the browser in one field, and comes back with the boxes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import msgspec

from confusion_calculator.codecs.packing import pack, unpack
from confusion_calculator.codecs.texts import QUESTION_KEYS, GridTexts, grid_of
from confusion_calculator.core.confidence import cut_text
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.escapes import deflated, inflated
from confusion_calculator.core.limits import MAX_FORM_BYTES, MAX_GRID_CLASSES, MIN_CLASSES
from confusion_calculator.core.matrix import Pairing, tidy_label
from confusion_calculator.core.queries import Query, last
from confusion_calculator.core.run import Run
from confusion_calculator.core.schema import Record
from confusion_calculator.core.typed import plain
from confusion_calculator.scenario.comparing import Kept, Names
from confusion_calculator.scenario.display import Display
from confusion_calculator.scenario.scenario import default_positive
from confusion_calculator.scenario.settings import Settings

# What each box outside the grid holds at first.
BLANK_TEXTS: Query = {
    **{name: [] for names in QUESTION_KEYS.values() for name in names},
    **{name: [text] for name, text in Settings().texts().items()},
    **{"title": [], "threshold": [], "cut": [], "goal_share": ["90"], "population": ["actual"]},
}
# Boxes that are provisional together. Typing in one makes them all the user's own.
PROVISIONAL_BOXES = {**QUESTION_KEYS, "flagged": ("flagged",), "of": ("of",)}
MANGLED = "The form is incomplete. Reload the page and try again."


@dataclass(frozen=True)
class Draft:
    """The grid as it is typed. It may hold more than `size` classes, so that a grid that was shrunk can grow back."""

    labels: tuple[str, ...]
    # Empty where there are too many classes for a grid.
    cells: GridTexts
    size: int
    # For each class, its box of unanswered cases. Empty where the grid has no such column.
    unanswered: tuple[str, ...] = ()

    @property
    def shown_cells(self) -> GridTexts:
        """The cells within the grid's present size."""
        return tuple(row[: self.size] for row in self.cells[: self.size])

    @property
    def hidden_names(self) -> tuple[str, ...]:
        """The classes that a smaller grid hides, if they have any counts."""
        cells = (text for i, row in enumerate(self.cells) for text in (row if i >= self.size else row[self.size :]))
        hidden = (*cells, *self.unanswered[self.size :])
        return self.labels[self.size :] if any(text.strip("0 ") for text in hidden) else ()

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The labels in sight as they are spoken, with a stand-in for an empty one."""
        return tuple(tidy_label(label) or f"Class {i + 1}" for i, label in enumerate(self.labels[: self.size]))


@dataclass(frozen=True, eq=False)
class State:
    """The run, all that was typed over it, and what is open. Its methods give a changed copy."""

    # The cases that the grid was filled from, with a class for each of the draft's. Typing leaves them as they are.
    run: Run
    draft: Draft
    kept: Kept | None = None
    # Whether the grid has the run's predictions in its rows.
    swapped: bool = False
    texts: Query = field(default_factory=lambda: BLANK_TEXTS)
    display: Display = field(default_factory=Display)
    # The questions, settings and choices that came with an example or a file, and go with it.
    # A setting has the text that it replaced.
    provisional: Mapping[str, str] = field(default_factory=dict)
    # What was broken in the link that it came from, which withholds the results until the user accepts it.
    faults: tuple[str, ...] = ()
    # Whether the run is what the reader last found.
    imported: bool = False
    # Until the user chooses a threshold, it follows the goal.
    threshold_chosen: bool = False

    @classmethod
    def of(cls, run: Run, **more: Any) -> "State":
        """A state whose grid shows this run."""
        return cls(run, Draft((), (), 0), **more).showing(run)

    def showing(self, run: Run) -> "State":
        """The state with the grid and the boxes of the threshold and the cut filled from this run."""
        size, matrix = len(run.labels), (run.transposed() if self.swapped else run).matrix
        draft = Draft(run.labels, (), size)
        if size <= MAX_GRID_CLASSES:
            draft = Draft(run.labels, grid_of(matrix.counts), size, tuple(map(str, run.unanswered)))
        threshold = [plain(run.view.threshold)] if run.cases.scoring else []
        cut = [cut_text(run.view.cut)] if run.has_confidence else []
        return replace(self, run=run, draft=draft).with_texts(threshold=threshold, cut=cut)

    def refilled(self) -> "State":
        """The state with the run's counts in the grid's boxes, which are otherwise as they were."""
        filled = self.showing(self.run).draft
        unanswered = filled.unanswered or ("0",) * len(self.draft.unanswered)
        return replace(self, draft=replace(self.draft, cells=filled.cells, unanswered=unanswered))

    @property
    def rows(self) -> GridTexts:
        """The boxes in sight. Those of unanswered cases come last, unless the axes are swapped."""
        draft = self.draft
        if self.swapped or not draft.unanswered:
            return draft.shown_cells
        return tuple((*row, text) for row, text in zip(draft.shown_cells, draft.unanswered, strict=False))

    def viewed(self, **changes: Any) -> "State":
        """The state with its run's view changed, in a way that leaves the counts as they are."""
        return replace(self, run=self.run.viewed(**changes))

    def text(self, name: str) -> str:
        """What the box of this name holds."""
        return last(self.texts, name)

    def with_texts(self, **changed: list[str]) -> "State":
        """The state with other texts in these boxes."""
        return replace(self, texts={**self.texts, **changed})

    def opened(self, *sections: str) -> "State":
        """The state with these sections open."""
        return replace(self, display=replace(self.display, open=self.display.open.union(sections)))

    def closed(self, *sections: str) -> "State":
        """The state with these sections closed."""
        return replace(self, display=replace(self.display, open=self.display.open.difference(sections)))

    def adopting(self, *keys: str) -> "State":
        """The state in which these inputs are the user's own, and no longer provisional."""
        return replace(self, provisional={key: text for key, text in self.provisional.items() if key not in keys})

    @property
    def positive(self) -> int:
        """The place of the positive class: the chosen one, or else the default."""
        chosen = self.run.view.positive
        return default_positive(self.run.labels) if chosen is None else chosen


class _Kept(Record, frozen=True):
    first: bool
    names: Names
    pairing: Pairing | None
    paired_with: list[tuple[int, int]]


class _Rest(Record, frozen=True):
    """A state, but for its runs."""

    draft: Draft
    kept: _Kept | None
    swapped: bool
    texts: dict[str, list[str]]
    display: Display
    provisional: dict[str, str] = msgspec.field(name="lent")
    faults: tuple[str, ...]
    imported: bool
    threshold_chosen: bool = True


def packed(state: State) -> str:
    """The state as text for the page's hidden field."""
    kept, draft = state.kept, state.draft
    rest = _Rest(
        Draft(draft.labels, draft.cells, draft.size, draft.unanswered),
        _Kept(kept.first, kept.names, kept.pairing, list(kept.paired_with)) if kept else None,
        state.swapped,
        {name: list(texts) for name, texts in state.texts.items()},
        state.display,
        dict(state.provisional),
        state.faults,
        state.imported,
        state.threshold_chosen,
    )
    text = deflated(msgspec.json.encode(rest, order="deterministic"))
    return ".".join([text, pack(state.run), *([pack(kept.run)] if kept else [])])


@lru_cache(maxsize=4)
def unpacked(text: str) -> State:
    """The state in a hidden field's text, checked so that its grid and its run fit each other."""
    first, *runs = text.split(".", 2)
    try:
        rest = msgspec.json.decode(inflated(first, MAX_FORM_BYTES), type=_Rest)
        run, draft = unpack(runs[0]), rest.draft
        kept = Kept(unpack(runs[1]), *msgspec.structs.astuple(rest.kept)) if rest.kept else None
    except (ValueError, LookupError):
        raise InputError(MANGLED) from None
    classes = len(run.labels)
    sides = {len(draft.cells), *map(len, draft.cells)}
    fits = sides == {classes} if classes <= MAX_GRID_CLASSES else (sides, draft.size) == ({0}, classes)
    if not (
        fits
        and len(draft.unanswered) in (0, len(draft.cells))
        and MIN_CLASSES <= draft.size <= classes == len(draft.labels)
    ):
        raise InputError(MANGLED)
    texts = {name: rest.texts.get(name, blank) for name, blank in BLANK_TEXTS.items()}
    return State(
        run,
        draft,
        kept,
        rest.swapped,
        texts,
        rest.display,
        rest.provisional,
        rest.faults,
        rest.imported,
        rest.threshold_chosen,
    )
