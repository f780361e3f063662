"""Cases with a design, in few enough rows for a page, a link or an export."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.core.cases import Cases, Design, Model, examples_of
from confusion_calculator.core.kinds import kinds_of
from confusion_calculator.core.scores import Floats, Steps
from confusion_calculator.core.stand_ins import stand_ins
from confusion_calculator.core.units import weights_of

# Steps of score: for the totals, at most and at least, and for telling a unit's rows apart.
_MOST_STEPS, _FEWEST_STEPS, _STEPS_IN_A_UNIT = 4000, 60, 30
_FEWEST_STAND_INS = 400
_MOST_ROWS = 300_000
_THINNED: WeakKeyDictionary[Cases, dict[float, Cases]] = WeakKeyDictionary()


def compact(cases: Cases, most_rows: int, threshold: float = 0.5) -> Cases:
    """About `most_rows` rows at most, unless the cells of the matrices alone need more.

    Counts and weighted values stay exact, though scores are pooled if they must be, with a step at the threshold.
    Variances stay exact as far as `stand_ins` can keep them so.
    """
    if cases.design is None or len(cases) <= most_rows:
        return cases
    return _compacted(thinned(cases, threshold) if most_rows < _MOST_ROWS else cases, most_rows, threshold)


def thinned(cases: Cases, threshold: float) -> Cases:
    """The cases, or a large compact form of very many. It is made once, for all that need their variances."""
    if len(cases) <= _MOST_ROWS:
        return cases
    forms, key = _THINNED.setdefault(cases, {}), threshold if cases.scoring else 0.0
    if key not in forms:
        forms[key] = _compacted(cases, _MOST_ROWS // 2, threshold)
    return forms[key]


def _compacted(cases: Cases, most_rows: int, threshold: float) -> Cases:
    if len(cases) <= most_rows:
        return cases
    number = min(_MOST_STEPS, most_rows // 3)
    cases = _pooled(cases, max(number, _FEWEST_STEPS), threshold)
    kinds = kinds_of(cases)
    totals = _added_up(cases, kinds)
    while cases.scoring and len(totals) > most_rows // 2 and number > _FEWEST_STEPS:
        number = max(min(number * most_rows // 2 // len(totals), number * 3 // 4), number // 3, _FEWEST_STEPS)
        coarser = _pooled(totals, number, threshold)
        totals = _added_up(coarser, kinds_of(coarser))
    room = max(most_rows - len(totals), most_rows // 3, _FEWEST_STAND_INS)
    if cases.scoring and min(len(cases), _layers(cases) * len(totals)) > room:
        examples = cases.rows(examples_of(kinds))
        kinds = kinds_of(_pooled(examples, _STEPS_IN_A_UNIT, threshold, like=totals))[kinds]
    return _joined(totals, _on_steps_of(totals, stand_ins(cases, kinds, room, threshold)))


def _layers(cases: Cases) -> int:
    """The most stand-ins that one kind of row can need."""
    return 2 * len(cases.drawn) if cases.design is None or cases.design.unit is None else sum(cases.drawn)


def _pooled(cases: Cases, number: int, threshold: float, like: Cases | None = None) -> Cases:
    """With each model's scores in about this many steps, chosen by the cases of `like` or by these."""
    scoring, guide = cases.scoring, like or cases
    if scoring is None:
        return cases
    models = list(cases.models)
    for place, model in enumerate(guide.models):
        if model.scores is not None:
            scored = (model.predicted >= 0) & (guide.count > 0)
            sides = scored & (guide.actual == scoring.positive), scored & (guide.actual != scoring.positive)
            counts = None if guide.count.max() == 1 else (guide.count[sides[0]], guide.count[sides[1]])
            steps = Steps.of(model.scores[sides[0]], model.scores[sides[1]], counts, low=scoring.low)
            if len(steps) > number:
                steps, scoring = steps.pooled_into(number, threshold), scoring._replace(pooled=True)
            models[place] = _on_steps(models[place], steps.values, steps.sign)
    return replace(cases, models=tuple(models), scoring=scoring)


def _on_steps(model: Model, values: Floats, sign: int) -> Model:
    if model.scores is None or not len(values):
        return model
    places = np.searchsorted(values[1:], model.scores if sign > 0 else -model.scores, side="right")
    return replace(model, scores=(sign * values + 0.0)[places])


def _on_steps_of(totals: Cases, cases: Cases) -> Cases:
    sign = -1 if totals.scoring and totals.scoring.low else 1
    models = (
        model if like.scores is None else _on_steps(model, np.unique(sign * like.scores[like.predicted >= 0]), sign)
        for model, like in zip(cases.models, totals.models, strict=True)
    )
    return replace(cases, models=tuple(models))


def _added_up(cases: Cases, kinds: NDArray[Any]) -> Cases:
    """One row for each kind that has cases, at their mean weight."""
    count = np.zeros(int(kinds.max()) + 1, dtype=np.int64)
    np.add.at(count, kinds, cases.count)
    used, design = count > 0, cases.design or Design({})
    weight = None if design.weight is None else np.bincount(kinds, weights_of(cases))[used] / count[used]
    return replace(
        cases.rows(examples_of(kinds)[used]), count=count[used], design=Design(design.columns, weight=weight)
    )


def _joined(totals: Cases, others: Cases) -> Cases:
    def both(part: Callable[[Cases], NDArray[Any] | None]) -> Any:
        first, second = part(totals), part(others)
        if second is None:
            return None
        return np.concatenate([np.zeros(len(totals), second.dtype) if first is None else first, second])

    def model(place: int) -> Model:
        predicted, scores = both(lambda c: c.models[place].predicted), both(lambda c: c.models[place].scores)
        return Model(totals.models[place].name, predicted, scores)

    def of_design(key: str) -> Any:
        return both(lambda c: getattr(c.design, key))

    arrays = map(of_design, ("unit", "weight", "stratum", "mass", "copies"))
    return replace(
        totals,
        actual=both(lambda c: c.actual),
        count=both(lambda c: c.count),
        models=tuple(map(model, range(len(totals.models)))),
        grouping=totals.grouping and replace(totals.grouping, codes=both(lambda c: getattr(c.grouping, "codes", None))),
        design=totals.design and Design(totals.design.columns, *arrays),
    )
