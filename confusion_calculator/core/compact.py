"""Cases with a design, scores or a confidence, in few enough rows for a page, a link or an export."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.core.cases import Cases, Codes, Design, Model, blocks_of, examples_of
from confusion_calculator.core.confidence import stops_reached, stops_with
from confusion_calculator.core.kinds import added, cases_of_each, looked_up, numbered
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Floats, Steps
from confusion_calculator.core.stand_ins import FEWEST_UNITS, stand_ins
from confusion_calculator.core.units import weights_of
from confusion_calculator.core.view import View

# Steps of score: for the totals, at most and at least, and for telling a unit's rows apart.
_MOST_STEPS, _FEWEST_STEPS, _STEPS_IN_A_UNIT = 4000, 60, (30, 14, 6)
_FEWEST_STAND_INS, _MOST_STAND_INS = 400, 40_000
_SCORES_SEEN = 200_000
_MOST_ROWS = 300_000
_AT_FIRST = View()
_THINNED: WeakKeyDictionary[Cases, dict[tuple[float, float], Cases]] = WeakKeyDictionary()


def compact(cases: Cases, most_rows: int, view: View = _AT_FIRST) -> Cases:
    """About `most_rows` rows at most, unless the matrices' cells or the fewest units that will do need more.

    Counts and weighted values stay exact, though scores are pooled if they must be, with a step at the threshold.
    A confidence is rounded down to the stops that the cases state, or else to the view's cut.
    Variances stay exact as far as `stand_ins` can keep them so.
    """
    if not (cases.design or cases.scoring) or len(cases) <= most_rows:
        return cases
    return _compacted(thinned(cases, view) if most_rows < _MOST_ROWS else cases, most_rows, view)


def thinned(cases: Cases, view: View) -> Cases:
    """The cases, or a large compact form of very many. It is made once, for all that need their variances."""
    if len(cases) <= _MOST_ROWS:
        return cases
    forms, key = _THINNED.setdefault(cases, {}), (view.threshold if cases.scoring else 0.0, view.cut)
    if key not in forms:
        forms[key] = _compacted(cases, _MOST_ROWS // 2, view)
    return forms[key]


def _compacted(cases: Cases, most_rows: int, view: View) -> Cases:
    if len(cases) <= most_rows:
        return cases
    number = min(_MOST_STEPS, most_rows // 3)
    cuts = stops_with(view.cut) if cases.stated.has_stops else _only(view.cut)
    grid = _Grid.of(cases, max(number, _FEWEST_STEPS), view, cuts)
    kinds = grid.kinds(cases)
    totals = grid.snapped(_added_up(cases, kinds))
    while cases.scoring and len(totals) > most_rows // 2 and number > _FEWEST_STEPS:
        number = max(min(number * most_rows // 2 // len(totals), number * 3 // 4), number // 3, _FEWEST_STEPS)
        grid = _Grid.of(totals, number, view, cuts)
        totals = grid.snapped(_added_up(totals, grid.kinds(totals)))
    if cases.design is None:
        return replace(totals, design=None)
    room = max(most_rows - len(totals), most_rows // 3, _FEWEST_STAND_INS)
    examples = replace(cases, design=None).rows(examples_of(kinds))
    kinds = looked_up(_broad_kinds(cases, examples, totals, room, view), kinds)
    return _joined(totals, grid.snapped(stand_ins(cases, kinds, room, view.threshold)))


def _broad_kinds(cases: Cases, examples: Cases, totals: Cases, room: int, view: View) -> Codes:
    """For an example of each kind of row: those that a unit's stand-ins need not tell apart, if they are to fit."""
    kinds: Codes = np.arange(len(examples))
    units = cases.design is not None and cases.design.unit is not None
    layers = sum(cases.drawn) if units else 2 * len(cases.drawn)

    def needed(layers_kept: int) -> float:
        return min(layers, layers_kept) * min(len(cases) / layers, int(kinds.max()) + 1)

    if cases.scoring:
        for number, kept in zip(_STEPS_IN_A_UNIT, (layers, FEWEST_UNITS, FEWEST_UNITS), strict=True):
            if needed(kept if units else layers) > room:
                kinds = _Grid.of(totals, number, view, _only(view.cut)).kinds(examples)
        return kinds
    if needed(layers) > room:
        kinds = _Grid.of(totals, 0, view, _only(view.cut)).kinds(examples)
    if units and needed(FEWEST_UNITS) > max(room, _MOST_STAND_INS):
        # A unit's errors in a class become one. That keeps recall's variance, and overstates precision's.
        runs = [Run(examples, View(model=place, cut=view.cut)) for place in range(len(cases.models))]
        outcomes = [np.minimum(run.predicted, 0) + run.right for run in runs]
        kinds = numbered([examples.actual, getattr(examples.grouping, "codes", None), *outcomes], len(examples))
    return kinds


def _only(cut: float) -> Floats:
    """The stops that tell only whether a case is kept at this cut."""
    return np.unique([0.0, cut])


class _Grid(NamedTuple):
    """For each model, the steps that its scores are put on, if it has any. And the stops for a confidence."""

    steps: list[Steps | None]
    stops: Floats

    @classmethod
    def of(cls, cases: Cases, number: int, view: View, stops: Floats) -> "_Grid":
        thresholds = (Run(cases, view).of_model(place).view.threshold for place in range(len(cases.models)))
        models = zip(cases.models, thresholds, strict=True)
        return cls([_steps_of(cases, model, number, threshold, stops[1:]) for model, threshold in models], stops)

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
        reached = (stops_reached(each.confidence, self.stops) for each in cases.models if each.confidence is not None)
        return numbered([cases.actual, groups, *self._places(cases), *reached], len(cases))

    def snapped(self, cases: Cases) -> Cases:
        models = tuple(
            model if steps is None else replace(model, scores=steps.sign * steps.values[np.maximum(places, 0)] + 0.0)
            for model, steps, places in zip(cases.models, self.steps, self._places(cases), strict=True)
        )
        pooled = any(steps is not None and steps.pooled for steps in self.steps)
        cases = replace(cases, models=models, scoring=cases.scoring and cases.scoring._replace(pooled=pooled))
        return at_stops(cases, self.stops)


def at_stops(cases: Cases, stops: Floats) -> Cases:
    """The cases without their tables of probabilities, and with each confidence rounded down to a stop."""

    def rounded(model: Model) -> Model:
        confidence = None if model.confidence is None else stops[stops_reached(model.confidence, stops)]
        return replace(model, confidence=confidence, probabilities=None)

    return replace(cases, models=tuple(map(rounded, cases.models)))


def _steps_of(cases: Cases, model: Model, number: int, threshold: float, cuts: Floats) -> Steps | None:
    """About this many at most, with one at the threshold."""
    scores, scoring, scored = model.scores, cases.scoring, (model.predicted >= 0) & (cases.count > 0)
    if scores is None or scoring is None or not scored.any():
        return None
    positive, cuts = cases.actual == scoring.positive, cuts if model.scores_are_probabilities else cuts[:0]
    flagged = scored & (scores <= threshold if scoring.low else scores >= threshold)
    # Some of very many rows place the steps as well as all would, with those at the ends and next to the threshold.
    some = np.zeros(len(cases), dtype=np.bool_)
    for side in (scored & positive, scored & ~positive):
        stride = np.count_nonzero(side) // _SCORES_SEEN + 1
        some[::stride] |= side[::stride]
    for among in (scored, flagged):
        for end in (scores.min(initial=np.inf, where=among), scores.max(initial=-np.inf, where=among)):
            some[np.argmax(among & (scores == end))] |= among.any()
    # Steps that must part the scores at each cut need all of them.
    for rows in (scored,) if len(cuts) else (some, scored):
        first, second = rows & positive, rows & ~positive
        counts = cases.count[first], cases.count[second]
        steps = Steps.of(scores[first], scores[second], counts, low=scoring.low, pooled=scoring.pooled)
        if len(steps) > number:
            return steps.pooled_into(number, threshold, cuts)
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
        def of_model(key: str) -> Any:
            return both(lambda c: getattr(c.models[place], key))

        return replace(totals.models[place], **{key: of_model(key) for key in ("predicted", "scores", "confidence")})

    def of_design(key: str) -> Any:
        return both(lambda c: getattr(c.design, key))

    arrays = {key: of_design(key) for key in ("unit", "weight", "stratum", "added_weight", "copies")}
    return replace(
        totals,
        actual=both(lambda c: c.actual),
        count=both(lambda c: c.count),
        models=tuple(map(model, range(len(totals.models)))),
        grouping=totals.grouping and replace(totals.grouping, codes=both(lambda c: getattr(c.grouping, "codes", None))),
        design=totals.design and replace(totals.design, **arrays),
    )
