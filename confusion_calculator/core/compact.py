"""Compaction: the same cases in few enough rows for a page, a link or an export.

Plain labels need none of this: cases that are alike merge into one row with a count, and nothing is lost (see
`pooling.merged`). Two things keep rows from merging. Nearly every case has a score of its own. And under a design, a
variance depends on which unit (cluster) each case is in and on its weight. So a compact form is made in steps:

1. Put each score on one of a few thousand steps at most, and round each confidence down to a stop (`_Grid`).
2. Add up the rows of each kind, which are those that agree in class, group and every model's output. These rows are
   the totals, and every count and weighted value comes from them (`_added_up`).
3. With a design, append stand-ins: rows with a count of 0 that only show how the units differ. Variances come from
   those (see `stand_ins.py`, which has an example).

Kept exactly:

- The counts and weighted sums of every cell, for each model and group, at the view's threshold and cut. Cases that
  state `has_stops` keep them at every stop of confidence.
- Which cases two models both got right, and how many units were drawn in each stratum.

Kept nearly:

- Curves and their areas, which come from the steps. Counts are known only at thresholds that are steps.
- Variances. They are exact while all units fit at full detail. Otherwise a unit's rows are told apart less finely
  (`_broad_kinds`), and then a sample of the units stands for all. docs/designs.md gives the errors that were measured.

Lost:

- The single cases, with their order, their own scores and their own weights.
- The probability of each class. `codecs/reducing.py` first stores the figures that come from those.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from confusion_calculator.core.cases import Cases, Codes, Design, Model, arrays_of, blocks_of, examples_of
from confusion_calculator.core.confidence import stops_reached, stops_with
from confusion_calculator.core.kinds import added, cases_of_each, looked_up, numbered
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Floats, Steps
from confusion_calculator.core.stand_ins import FEWEST_UNITS, stand_ins
from confusion_calculator.core.units import weights_of
from confusion_calculator.core.view import View

# The steps of score that the totals may have.
_MOST_STEPS, _FEWEST_STEPS = 4000, 60
# The ever fewer steps that are tried for telling one unit's rows apart.
_STEPS_IN_A_UNIT = (30, 14, 6)
# Stand-ins always get the first number of rows. Past the second, a unit's errors in a class are merged.
_FEWEST_STAND_INS, _MOST_STAND_INS = 400, 40_000
# About so many of each class's scores are enough to place the steps.
_SCORES_SEEN = 200_000
# Past this many rows, even a report that is never stored takes its variances from a compact form.
_MOST_ROWS = 300_000
_DEFAULT_VIEW = View()
# What `thinned` has made of some cases, by the threshold and the cut.
_THINNED: WeakKeyDictionary[Cases, dict[tuple[float, float], Cases]] = WeakKeyDictionary()


def compact(cases: Cases, most_rows: int, view: View = _DEFAULT_VIEW) -> Cases:
    """The cases in about `most_rows` rows at most, with exact counts at the view's threshold and cut.

    There are more rows where the matrices' cells, or the fewest units that will do, need them. Cases that fit, or that
    have neither a design nor scores, are returned as they are.
    """
    if not (cases.design or cases.scoring):
        return cases
    return _compacted(thinned(cases, view) if most_rows < _MOST_ROWS else cases, most_rows, view)


def thinned(cases: Cases, view: View) -> Cases:
    """The cases, or a large compact form if there are very many. It is made once, for all that need variances."""
    if len(cases) <= _MOST_ROWS:
        return cases
    forms, key = _THINNED.setdefault(cases, {}), (view.threshold if cases.scoring else 0.0, view.cut)
    if key not in forms:
        forms[key] = _compacted(cases, _MOST_ROWS // 2, view)
    return forms[key]


def _compacted(cases: Cases, most_rows: int, view: View) -> Cases:
    """The totals, followed by stand-ins if there is a design. The module's docstring gives the steps."""
    if len(cases) <= most_rows:
        return cases
    steps = min(_MOST_STEPS, most_rows // 3)
    stops = stops_with(view.cut) if cases.stated.has_stops else _one_stop(view.cut)
    grid = _Grid.of(cases, max(steps, _FEWEST_STEPS), view, stops)
    kinds = grid.kinds(cases)
    totals = grid.snapped(_added_up(cases, kinds))
    # The totals may take half of the rows. Each round cuts the steps in proportion, to between 1/3 and 3/4 as many.
    while cases.scoring and len(totals) > most_rows // 2 and steps > _FEWEST_STEPS:
        in_proportion = steps * most_rows // 2 // len(totals)
        steps = max(min(in_proportion, steps * 3 // 4), steps // 3, _FEWEST_STEPS)
        grid = _Grid.of(totals, steps, view, stops)
        totals = grid.snapped(_added_up(totals, grid.kinds(totals)))
    if cases.design is None:
        return replace(totals, design=None)
    room = max(most_rows - len(totals), most_rows // 3, _FEWEST_STAND_INS)
    examples = replace(cases, design=None).rows(examples_of(kinds))
    kinds = looked_up(_broad_kinds(cases, examples, totals, room, view), kinds)
    return _joined(totals, grid.snapped(stand_ins(cases, kinds, room, view.threshold)))


def _broad_kinds(cases: Cases, examples: Cases, totals: Cases, room: int, view: View) -> Codes:
    """A code for each kind of row, which is shared by kinds that stand-ins have no room to tell apart.

    `examples` has one row of each kind. Only variances go by the broader kinds: the totals keep the finer ones.
    """
    kinds: Codes = np.arange(len(examples))
    has_units = cases.design is not None and cases.design.unit is not None
    # Without units, each stratum has two stand-ins of each kind, and so takes the room of two units.
    units = sum(cases.drawn) if has_units else 2 * len(cases.drawn)

    def rows_needed(units_kept: int) -> float:
        return min(units, units_kept) * min(len(cases) / units, int(kinds.max()) + 1)

    if cases.scoring:
        for steps, units_kept in zip(_STEPS_IN_A_UNIT, (units, FEWEST_UNITS, FEWEST_UNITS), strict=True):
            if rows_needed(units_kept if has_units else units) > room:
                kinds = _Grid.of(totals, steps, view, _one_stop(view.cut)).kinds(examples)
        return kinds
    if rows_needed(units) > room:
        kinds = _Grid.of(totals, 0, view, _one_stop(view.cut)).kinds(examples)
    if has_units and rows_needed(FEWEST_UNITS) > max(room, _MOST_STAND_INS):
        # A unit's errors in a class become one. That keeps recall's variance, and overstates precision's.
        runs = [Run(examples, View(model=place, cut=view.cut)) for place in range(len(cases.models))]
        outcomes = [np.minimum(run.predicted, 0) + run.right for run in runs]
        kinds = numbered([examples.actual, examples.group_codes, *outcomes], len(examples))
    return kinds


def _one_stop(cut: float) -> Floats:
    """The stops that tell only whether a case is kept at this cut."""
    return np.unique([0.0, cut])


class _Grid(NamedTuple):
    """The values that rows are rounded to: steps for each model that has scores, and stops for a confidence."""

    steps: list[Steps | None]
    stops: Floats

    @classmethod
    def of(cls, cases: Cases, most_steps: int, view: View, stops: Floats) -> "_Grid":
        """A grid with about so many steps at most for each model, one of them at that model's threshold."""
        thresholds = (Run(cases, view).of_model(place).view.threshold for place in range(len(cases.models)))
        models = zip(cases.models, thresholds, strict=True)
        return cls([_steps_of(cases, model, most_steps, threshold, stops[1:]) for model, threshold in models], stops)

    def _places(self, cases: Cases) -> Iterator[Codes]:
        """Each model's output as codes: the step of each row's score, or else its predicted code."""
        for model, steps in zip(cases.models, self.steps, strict=True):
            if steps is None or model.scores is None:
                yield model.predicted
                continue
            places = np.empty(len(cases), dtype=np.int16)
            for block in blocks_of(len(cases)):
                step = np.searchsorted(steps.values[1:], steps.sign * model.scores[block], side="right")
                places[block] = np.where(model.predicted[block] < 0, model.predicted[block], step)
            yield places

    def kinds(self, cases: Cases) -> Codes:
        """A code for each row, shared by those with the same class, group, predictions, steps and stops."""
        reached = (
            stops_reached(model.confidence, self.stops) for model in cases.models if model.confidence is not None
        )
        return numbered([cases.actual, cases.group_codes, *self._places(cases), *reached], len(cases))

    def snapped(self, cases: Cases) -> Cases:
        """The cases with each score replaced by its step's value, and each confidence by its stop."""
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


def _steps_of(cases: Cases, model: Model, most_steps: int, threshold: float, cuts: Floats) -> Steps | None:
    """The steps for one model's scores, with one at the threshold. None if it has no scores."""
    scores, scoring, scored = model.scores, cases.scoring, (model.predicted >= 0) & (cases.count > 0)
    if scores is None or scoring is None or not scored.any():
        return None
    if not model.scores_are_probabilities:
        cuts = cuts[:0]
    positive = cases.actual == scoring.positive
    flagged = scored & (scores <= threshold if scoring.low else scores >= threshold)
    # A sample of very many rows places the steps well enough, once it has the ends and the first flagged score.
    sampled = np.zeros(len(cases), dtype=np.bool_)
    for side in (scored & positive, scored & ~positive):
        stride = np.count_nonzero(side) // _SCORES_SEEN + 1
        sampled[::stride] |= side[::stride]
    for among in (scored, flagged):
        for end in (scores.min(initial=np.inf, where=among), scores.max(initial=-np.inf, where=among)):
            sampled[np.argmax(among & (scores == end))] |= among.any()
    # All rows are needed where steps must part the scores at cuts, or where the sample is too small to need pooling.
    for rows in (scored,) if len(cuts) else (sampled, scored):
        positives, negatives = rows & positive, rows & ~positive
        counts = cases.count[positives], cases.count[negatives]
        steps = Steps.of(scores[positives], scores[negatives], counts, low=scoring.low, pooled=scoring.pooled)
        if len(steps) > most_steps:
            return steps.pooled_into(most_steps, threshold, cuts)
    return steps


def _added_up(cases: Cases, kinds: Codes) -> Cases:
    """One row for each kind that has cases, at their mean weight."""
    count = cases_of_each(kinds, cases)
    used, design = count > 0, cases.design or Design({})
    weight = None if design.weight is None else added(kinds, weights_of(cases))[used] / count[used]
    kept = replace(cases, design=None).rows(examples_of(kinds)[used])
    return replace(kept, count=count[used], design=Design(design.columns, weight=weight, drawn=design.drawn))


def _joined(totals: Cases, stand_in_rows: Cases) -> Cases:
    """One table with the totals first and the stand-ins after them."""

    def appended(first: Any, second: Any) -> Any:
        """The first record with the rows of the second's arrays added. An array that it lacks starts with zeros."""
        arrays = {}
        for key, end in arrays_of(second).items():
            start = getattr(first, key)
            arrays[key] = np.concatenate([np.zeros(len(totals), end.dtype) if start is None else start, end])
        return replace(first, **arrays)

    joined: Cases = appended(totals, stand_in_rows)
    return replace(
        joined,
        models=tuple(map(appended, totals.models, stand_in_rows.models)),
        grouping=totals.grouping and appended(totals.grouping, stand_in_rows.grouping),
        design=appended(totals.design, stand_in_rows.design),
    )
