"""The kind of scale that scores are on, which gives their first threshold. A few odd scores do not change it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from confusion_calculator.core.cases import Mask, Model
from confusion_calculator.core.errors import quoted
from confusion_calculator.core.limits import MAX_SCORE
from confusion_calculator.core.phrases import counted, listed
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Floats
from confusion_calculator.core.typed import plain
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.building import scored_model

# Up to this share of scores may stray just off their scale, or be taken for codes unasked.
_FEW = 0.02
# About this many scores are enough to show what values there are.
_ENOUGH = 10_000
_NO_SCORES: Floats = np.zeros(0)


class ScoreRange(NamedTuple):
    """A scale of scores from 0 to `top`, with its usual threshold. Without one, the median is taken."""

    top: float
    threshold: float | None
    reason: str
    # With at least `fewest_values` distinct scores in the range, up to `most_codes` whole numbers off it are codes.
    fewest_values: int = 8
    most_codes: int = 2


_PROBABILITIES = ScoreRange(1, 0.5, "as for probabilities", fewest_values=4, most_codes=5)
_PERCENTAGES = ScoreRange(100, 50.0, "as for percentages")
_LOGITS = ScoreRange(math.inf, 0.0, "as for logits")
_OTHERS = ScoreRange(math.inf, None, "the median score")


class OddScores(NamedTuple):
    """Whole numbers that lie off the scale of a model's scores, as a code for a failure does."""

    values: list[float]
    # A sentence that names them.
    text: str
    # Too many to be taken for failures unasked: they may be a real floor.
    are_many: bool


def odd_scores(run: Run, *, percent: bool = False) -> OddScores | None:
    """The odd scores of all the run's models, if there are any. `percent` says that the scores had a % sign."""
    values, texts, are_many = set[float](), [], False
    for model in run.cases.models:
        _, off = _scale_of(model, percent)
        codes = off[off == np.floor(off)]
        if len(codes):
            distinct_codes = np.unique(codes).tolist()
            values.update(distinct_codes)
            names = listed(list(map(code_text, distinct_codes)))
            texts.append(
                f"{quoted(model.name)} has {names} in {counted(len(codes), 'row')}, off the scale of its other scores."
            )
            are_many |= len(codes) > max(1, _FEW * len(run.cases))
    return OddScores(sorted(values), " ".join(texts), are_many) if values else None


def code_text(code: float) -> str:
    """A code as the user would write it. An infinite score is held as the largest one."""
    return plain(code if abs(code) < MAX_SCORE else code * math.inf)


def without_scores(run: Run, values: Sequence[float]) -> Run:
    """The run with each of these scores as no score."""
    unwanted = np.clip(values, -MAX_SCORE, MAX_SCORE)
    models = tuple(
        scored_model(model.name, np.where(np.isin(model.scores, unwanted), np.nan, model.scores))
        for model in run.cases.models
        if model.scores is not None
    )
    return Run(replace(run.cases, models=models), run.view)


def first_threshold(run: Run, *, percent: bool = False) -> tuple[float, str]:
    """The usual threshold for scores like these, and a note that says so."""
    scale = _scale_of(run.model, percent)[0]
    if (cut := scale.threshold) is None:
        assert run.scores
        steps = run.scores.steps
        flagged = steps.hits + steps.alarms
        cut = steps.shown_threshold(int(np.flatnonzero(2 * flagged >= flagged[0])[-1]))
    return cut, f"The threshold starts at {plain(cut)}, {scale.reason}."


def _scale_of(model: Model, percent: bool) -> tuple[ScoreRange, Floats]:
    """The scale of a model's scores, and any that lie off it."""
    scores, words = model.scores, set(words_of(model.name))
    assert scores is not None
    low, high = np.fmin.reduce(scores), np.fmax.reduce(scores)
    # A logit model's probabilities may be named for it.
    if words & lexicon.LOGITS and not percent and not (words & lexicon.PERCENTAGES and 0 <= low <= high <= 1):
        return _LOGITS, _NO_SCORES
    scales = [] if percent else [_PROBABILITIES]
    if percent or words & lexicon.PERCENTAGES:
        scales.append(_PERCENTAGES)
    for scale in [*scales, _OTHERS]:
        if 0 <= low <= high <= scale.top:
            return scale, _NO_SCORES
        off = (scores < 0) | (scores > scale.top)
        if _are_odd(scores, off, scale, _FEW):
            return scale, scores[off]
    # Logits of a rare class are nearly all below 0, and logs of probabilities wholly.
    are_logits = high > 0 and not _are_odd(scores, scores > 0, _OTHERS, 0)
    return (_LOGITS if are_logits else _OTHERS), _NO_SCORES


def _are_odd(scores: Floats, off: Mask, scale: ScoreRange, strays: float) -> bool:
    """Whether the scores `off` a scale are exceptions, among varied scores on it.

    They are if they are a few whole codes, or if they lie close together and are one score or at most the share
    `strays`.
    """
    step = len(scores) // _ENOUGH + 1
    off_scale, on_scale = scores[off], scores[::step][~off[::step]]
    if not len(off_scale) or len(np.unique(on_scale[~np.isnan(on_scale)])) < scale.fewest_values:
        return False
    values = np.unique(off_scale[:_ENOUGH])
    if len(values) <= scale.most_codes and (values == np.floor(values)).all() and np.isin(off_scale, values).all():
        return True
    return (
        len(off_scale) <= max(1, strays * len(scores))
        and bool(np.ptp(off_scale) < 1)
        and len(on_scale) > 2 * scale.fewest_values
    )
