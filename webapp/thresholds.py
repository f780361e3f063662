"""The threshold's slider and box under the grid."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from confusion_calculator.analyses.scores.question import SCORES, kept_scores, typed_scores
from confusion_calculator.codecs.draft import Draft, grid_of
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.queries import last
from confusion_calculator.core.scores import score_text
from webapp import edits


class Slider(NamedTuple):
    name: str
    low: bool
    step: int
    last_step: int
    # What the script needs to fill the grid for any step or typed threshold.
    data: dict[str, object]


def slider_of(draft: Draft) -> Slider | None:
    try:
        scores = kept_scores(draft.fields)
    except InputError:
        return None
    if scores is None or draft.size != 2:
        return None
    steps = scores.steps
    try:
        step = (typed_scores(draft.fields) or scores).step
    except InputError:
        step = 0
    data = {
        "sign": steps.sign,
        "positive": scores.positive,
        "pooled": steps.pooled,
        "values": steps.values.tolist(),
        "shown": [score_text(steps.shown_threshold(at)) for at in range(len(steps) + 1)],
        "hits": steps.hits.tolist(),
        "alarms": steps.alarms.tolist(),
    }
    return Slider(scores.name, steps.low, step, len(steps), data)


def carried_over(before: Draft, after: Draft) -> Draft:
    """When the same scores are read again, as for their groups, the threshold and the goal stay as they were set."""
    if not SCORES.is_filled(after.fields) or last(before.fields, "scores") != last(after.fields, "scores"):
        return after
    with suppress(InputError):
        return with_threshold(after.with_fields({name: before.fields.get(name, ()) for name in SCORES.fields}), "")
    return after


def with_threshold(draft: Draft, text: str) -> Draft:
    """The grid at that threshold, or else at the one in the box."""
    draft = draft.with_fields({"threshold": [text or last(draft.fields, "threshold")]})
    scores = typed_scores(draft.fields)
    if scores is None:
        return draft
    draft = edits.place(edits.resize(draft, 2), grid_of(scores.counts), 0, 0)
    return replace(draft, fields={**draft.fields, "threshold": [score_text(scores.threshold)]}).opened(SCORES.key)
