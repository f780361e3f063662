"""What was typed or chosen since the page was drawn. A box that is not posted is as it was."""

from dataclasses import replace

from confusion_calculator.codecs.texts import QUESTION_KEYS
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.matrix import label_problems, tidy_label
from confusion_calculator.core.polarity import positive_of
from confusion_calculator.core.queries import Query, last, padded
from confusion_calculator.core.view import Class
from confusion_calculator.scenario.display import SHARE_VIEWS, Display
from confusion_calculator.scenario.scenario import Scenario, default_positive
from webapp import edits, handover, thresholds
from webapp.state import BLANK_TEXTS, MANGLED, PROVISIONAL_BOXES, State

_OWNERS = {name: key for key, names in PROVISIONAL_BOXES.items() for name in names}


def with_boxes(state: State, boxes: Query) -> State:
    """The state with all that the posted boxes hold."""
    state = _with_texts(replace(state, display=_display(state.display, boxes)), boxes)
    if "threshold" in boxes:
        state = thresholds.at_typed(replace(state, threshold_chosen=True), refill="cell" not in boxes)
    if "cut" in boxes:
        state = handover.at_typed(state, refill="cell" not in boxes)
    state = renamed(_with_grid(state, boxes), {"0": 0, "1": 1}.get(last(boxes, "shown_positive")))
    if last(boxes, "positive") in ("0", "1"):
        state = edits.with_positive(state, int(last(boxes, "positive"))).adopting("positive")
    if "scale" in boxes:
        state = state.viewed(ordered=last(boxes, "scale") == "true").adopting("scale")
    return thresholds.at_goal(state, refill="cell" not in boxes)


def _display(drawn: Display, boxes: Query) -> Display:
    show = last(boxes, "show")
    return Display(
        show if show in SHARE_VIEWS else drawn.show,
        frozenset(" ".join(boxes["open"]).split()) if "open" in boxes else drawn.open,
        last(boxes, "sort", drawn.sort),
        last(boxes, "explain", drawn.explain),
    )


def _with_texts(state: State, boxes: Query) -> State:
    typed = {name: [last(boxes, name)] for name in BLANK_TEXTS if name in boxes}
    if "sizes" in boxes:
        typed["sizes"] = [*padded(boxes["sizes"], state.draft.size), *state.texts["sizes"][state.draft.size :]]
    changed = {name: texts for name, texts in typed.items() if tuple(texts) != padded(state.texts[name], len(texts))}
    return state.with_texts(**changed).adopting(*(_OWNERS.get(name, name) for name in changed)) if changed else state


def _with_grid(state: State, boxes: Query) -> State:
    draft, size = state.draft, state.draft.size
    labels, texts = boxes.get("label", draft.labels[:size]), boxes.get("cell")
    if len(labels) != size or (texts is not None and (len(texts) != size * size or not draft.cells)):
        raise InputError(MANGLED)
    unanswered = draft.unanswered
    if "unanswered" in boxes:
        unanswered = padded([*padded(boxes["unanswered"], size), *unanswered[size:]], len(draft.cells))
    state = replace(state, draft=replace(draft, labels=(*labels, *draft.labels[size:]), unanswered=unanswered))
    return edits.place(state, tuple(zip(*[iter(texts)] * size, strict=True)), 0, 0) if texts else state


def renamed(state: State, shown_positive: int | None = None) -> State:
    """The state with the typed names given to its run, once they are valid.

    A class is known by its place, so all that was set for it stays.
    """
    before, names = state.run.labels, tuple(map(tidy_label, state.draft.labels[: state.draft.size]))
    if names == before[: len(names)] or any(label_problems(names)):
        return state
    for name in before[len(names) :]:
        names += (edits.unused_name(names + before) if name in names else name,)
    if state.draft.size == 2:
        state = state.viewed(positive=_positive_after(state, names[:2], shown_positive))
    scenario = Scenario(state.run, kept=state.kept).with_classes([Class(name, (i,)) for i, name in enumerate(names)])
    return replace(state, run=scenario.run, kept=scenario.kept)


def _positive_after(state: State, names: tuple[str, ...], shown: int | None) -> int | None:
    """The positive class after a renaming, or None if the new names decide.

    They decide only if they show which is positive, and the old ones either did not or are both gone.
    """
    before, chosen = state.run.labels[:2], state.run.view.positive
    if chosen is not None and (state.run.cases.scoring or "positive" not in state.provisional):
        return chosen
    was_known = chosen is not None or (not state.run.cases.origin.borrowed_names and positive_of(before) is not None)
    names_decide = positive_of(names) is not None
    if any(map(state.text, QUESTION_KEYS["flagged"])):
        kept = state.positive if shown is None else shown
    elif names_decide and (not was_known or all(map(str.__ne__, before, names))):
        return None
    else:
        kept = state.positive
    # What the old names told stays known, though the new ones do not tell it.
    return kept if kept != default_positive(names) or (was_known and not names_decide) else None
