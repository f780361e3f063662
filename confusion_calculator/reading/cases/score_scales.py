"""The kind of scale that scores are on, which gives their first threshold. One odd score does not change it."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from confusion_calculator.core.cases import Mask
from confusion_calculator.core.errors import quoted
from confusion_calculator.core.limits import MAX_SCORE
from confusion_calculator.core.phrases import counted
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Floats, score_text
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.building import scored_model
from confusion_calculator.reading.messages import listed

# Scores may lie off their scale if they have so many values at most, or are at most this share.
_MOST_CODES, _MOST_STRAYS = 2, 0.01
# It takes so many different scores on a scale, among the first, to outweigh an odd one.
_FEWEST_VALUES, _FIRST = 8, 10_000


class Scale(NamedTuple):
    """A range from 0, with its usual threshold. Without one, the median is taken."""

    top: float
    threshold: float | None
    reason: str


_PROBABILITIES, _PERCENTAGES = Scale(1, 0.5, "as for probabilities"), Scale(100, 50.0, "as for percentages")
_LOGITS, _OTHERS = Scale(math.inf, 0.0, "as for logits"), Scale(math.inf, None, "the median score")


class FirstCut(NamedTuple):
    run: Run
    note: str
    # What became of codes such as -1 among the scores. Empty if there are none.
    doubt: str


def first_cut(run: Run, *, percent: bool = False) -> FirstCut:
    """The run where scores like its own are usually cut. `percent` says that they had the sign."""
    models, doubts, scales = [], [], []
    for model in run.cases.models:
        assert model.scores is not None
        scale, codes = _scale_of(model.scores, set(words_of(model.name)), percent)
        scales.append(scale)
        if codes is None or not codes.any():
            models.append(model)
            continue
        models.append(scored_model(model.name, np.where(codes, np.nan, model.scores)))
        texts = [
            score_text(code) if abs(code) < MAX_SCORE else "infinity"
            for code in np.unique(model.scores[codes]).tolist()
        ]
        rows = counted(int(codes.sum()), "row")
        doubts.append(
            f"In {rows}, {quoted(model.name)} has {listed(texts)}, off its scale. That was taken as no score."
        )
    run = Run(replace(run.cases, models=tuple(models)), run.view) if doubts else run
    cut = scales[0].threshold
    if cut is None:
        assert run.scores
        flagged = (steps := run.scores.steps).hits + steps.alarms
        cut = steps.shown_threshold(int(np.flatnonzero(2 * flagged >= flagged[0])[-1]))
    note = f"The threshold starts at {score_text(cut)}, {scales[0].reason}."
    return FirstCut(run.viewed(threshold=cut), note, " ".join(doubts))


def _scale_of(scores: Floats, words: set[str], percent: bool) -> tuple[Scale, Mask | None]:
    """The scale, and which of any scores that lie off it are whole numbers, as codes for a failure are."""
    if words & lexicon.LOGITS and not percent:
        return _LOGITS, None
    low, high = np.fmin.reduce(scores), np.fmax.reduce(scores)
    scales = [_PERCENTAGES] if percent or words & lexicon.PERCENTAGES else []
    for scale in [*([] if percent else [_PROBABILITIES]), *scales, _OTHERS]:
        if 0 <= low <= high <= scale.top:
            return scale, None
        if _are_odd(scores, off := (scores < 0) | (scores > scale.top)):
            return scale, off & (scores == np.floor(scores))
    # Logits of a rare class are nearly all below 0, and logs of probabilities wholly.
    return _LOGITS if high > 0 and not _are_odd(scores, scores > 0, strays=0) else _OTHERS, None


def _are_odd(scores: Floats, off: Mask, strays: float = _MOST_STRAYS) -> bool:
    """Whether those that lie off a scale are a few strays or one or two codes, among many scores that lie on it."""
    others = scores[off]
    if (
        not len(others)
        or len(np.unique(scores[~off & ~np.isnan(scores)][:: len(scores) // _FIRST + 1])) < _FEWEST_VALUES
    ):
        return False
    values = np.unique(others[:_FIRST])
    if len(values) <= _MOST_CODES and (values == np.floor(values)).all() and np.isin(others, values).all():
        return True
    return len(others) <= max(1, strays * len(scores)) and bool(np.ptp(others) < 1)
