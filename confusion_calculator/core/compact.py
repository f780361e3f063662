"""Cases with a design, in few enough rows for a page, a link or an export."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.core.cases import Cases, Codes, Design, Model, blocks_of, examples_of
from confusion_calculator.core.kinds import added, cases_of_each, looked_up, numbered
from confusion_calculator.core.scores import Steps
from confusion_calculator.core.stand_ins import FEWEST_UNITS, stand_ins
from confusion_calculator.core.units import weights_of

# Steps of score: for the totals, at most and at least, and for telling a unit's rows apart.
_MOST_STEPS, _FEWEST_STEPS, _STEPS_IN_A_UNIT = 4000, 60, (30, 14, 6)
_FEWEST_STAND_INS, _MOST_STAND_INS = 400, 40_000
_SCORES_SEEN = 200_000
_MOST_ROWS = 300_000
_THINNED: WeakKeyDictionary[Cases, dict[float, Cases]] = WeakKeyDictionary()


def compact(cases: Cases, most_rows: int, threshold: float = 0.5) -> Cases:
    """About `most_rows` rows at most, unless the matrices' cells or the fewest units that will do need more.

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
    grid = _Grid.of(cases, max(number, _FEWEST_STEPS), threshold)
    kinds = grid.kinds(cases)
    totals = grid.snapped(_added_up(cases, kinds))
    while cases.scoring and len(totals) > most_rows // 2 and number > _FEWEST_STEPS:
        number = max(min(number * most_rows // 2 // len(totals), number * 3 // 4), number // 3, _FEWEST_STEPS)
        grid = _Grid.of(totals, number, threshold)
        totals = grid.snapped(_added_up(totals, grid.kinds(totals)))
    room = max(most_rows - len(totals), most_rows // 3, _FEWEST_STAND_INS)
    examples = replace(cases, design=None).rows(examples_of(kinds))
    kinds = looked_up(_broad_kinds(cases, examples, totals, room, threshold), kinds)
    return _joined(totals, grid.snapped(stand_ins(cases, kinds, room, threshold)))


def _broad_kinds(cases: Cases, examples: Cases, totals: Cases, room: int, threshold: float) -> Codes:
    """For an example of each kind of row: those that a unit's stand-ins need not tell apart, if they are to fit."""
    kinds: Codes = np.arange(len(examples))
    units = cases.design is not None and cases.design.unit is not None
    layers = sum(cases.drawn) if units else 2 * len(cases.drawn)

    def needed(layers_kept: int) -> float:
        return min(layers, layers_kept) * min(len(cases) / layers, int(kinds.max()) + 1)

    if cases.scoring:
        for number, kept in zip(_STEPS_IN_A_UNIT, (layers, FEWEST_UNITS, FEWEST_UNITS), strict=True):
            if needed(kept if units else layers) > room:
                kinds = _Grid.of(totals, number, threshold).kinds(examples)
    elif units and needed(FEWEST_UNITS) > max(room, _MOST_STAND_INS):
        # A unit's errors in a class become one. That keeps recall's variance, and overstates precision's.
        outcomes = [np.minimum(model.predicted, 0) + (model.predicted == examples.actual) for model in examples.models]
        kinds = numbered([examples.actual, getattr(examples.grouping, "codes", None), *outcomes], len(examples))
    return kinds


class _Grid(NamedTuple):
    """For each model, the steps that its scores are put on, if it has any."""

    steps: list[Steps | None]

    @classmethod
    def of(cls, cases: Cases, number: int, threshold: float) -> "_Grid":
        return cls([_steps_of(cases, model, number, threshold) for model in cases.models])

    def _places(self, cases: Cases) -> Iterator[Codes]:
        for model, steps in zip(cases.models, self.steps, strict=True):
            if steps is None or model.scores is None:
                yield model.predicted
                continue
            places = np.empty(len(cases), dtype=np.int16)
            for block in blocks_of(len(cases)):
                found = np.searchsorted(steps.values[1:], steps.sign * model.scores[block], side="right")
                places[block] = np.where(model.predicted[block] < 0, model.predicted[block], found)
            yield places

    def kinds(self, cases: Cases) -> Codes:
        groups = None if cases.grouping is None else cases.grouping.codes
        return numbered([cases.actual, groups, *self._places(cases)], len(cases))

    def snapped(self, cases: Cases) -> Cases:
        models = tuple(
            model if steps is None else replace(model, scores=steps.sign * steps.values[np.maximum(places, 0)] + 0.0)
            for model, steps, places in zip(cases.models, self.steps, self._places(cases), strict=True)
        )
        pooled = any(steps is not None and steps.pooled for steps in self.steps)
        return replace(cases, models=models, scoring=cases.scoring and cases.scoring._replace(pooled=pooled))


def _steps_of(cases: Cases, model: Model, number: int, threshold: float) -> Steps | None:
    """About this many at most, with one at the threshold."""
    scores, scoring, scored = model.scores, cases.scoring, (model.predicted >= 0) & (cases.count > 0)
    if scores is None or scoring is None or not scored.any():
        return None
    positive = cases.actual == scoring.positive
    flagged = scored & (scores <= threshold if scoring.low else scores >= threshold)
    # Some of very many rows place the steps as well as all would, with those at the ends and next to the threshold.
    some = np.zeros(len(cases), dtype=np.bool_)
    for side in (scored & positive, scored & ~positive):
        stride = np.count_nonzero(side) // _SCORES_SEEN + 1
        some[::stride] |= side[::stride]
    for among in (scored, flagged):
        for end in (scores.min(initial=np.inf, where=among), scores.max(initial=-np.inf, where=among)):
            some[np.argmax(among & (scores == end))] |= among.any()
    for rows in (some, scored):
        first, second = rows & positive, rows & ~positive
        counts = cases.count[first], cases.count[second]
        steps = Steps.of(scores[first], scores[second], counts, low=scoring.low, pooled=scoring.pooled)
        if len(steps) > number:
            return steps.pooled_into(number, threshold)
    return steps


def _added_up(cases: Cases, kinds: Codes) -> Cases:
    """One row for each kind that has cases, at their mean weight."""
    count = cases_of_each(kinds, cases)
    used, design = count > 0, cases.design or Design({})
    weight = None if design.weight is None else added(kinds, weights_of(cases))[used] / count[used]
    kept = replace(cases, design=None).rows(examples_of(kinds)[used])
    return replace(kept, count=count[used], design=Design(design.columns, weight=weight, drawn=design.drawn))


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

    arrays = {key: of_design(key) for key in ("unit", "weight", "stratum", "mass", "copies")}
    return replace(
        totals,
        actual=both(lambda c: c.actual),
        count=both(lambda c: c.count),
        models=tuple(map(model, range(len(totals.models)))),
        grouping=totals.grouping and replace(totals.grouping, codes=both(lambda c: getattr(c.grouping, "codes", None))),
        design=totals.design and replace(totals.design, **arrays),
    )
