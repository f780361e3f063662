"""A few units that stand for many, so that variances come out the same from far fewer rows."""

import math
from dataclasses import replace

import numpy as np

from confusion_calculator.core.cases import Cases, Codes, Design, Rows, examples_of
from confusion_calculator.core.kinds import added, looked_up, numbered
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Floats
from confusion_calculator.core.units import Units, single_cases
from confusion_calculator.core.view import View

# However many rows they take. From fewer, a variance would be too rough.
FEWEST_UNITS = 150
_ROWS_FOR_A_GROUP = 80
_LEVELS, _WEIGHT_LEVELS = 64, 4
# Of the mean unit's chance to be sampled. Any unit has this much, since small ones vary too.
_LEAST_SHARE = 0.2


def stand_ins(cases: Cases, kinds: Codes, most_rows: int, threshold: float) -> Cases:
    """Rows of one kind count as alike. The variances are exact unless over `most_rows` rows would remain."""
    if cases.design is None or cases.design.unit is None:
        return _two_weights(cases, kinds)
    units = Units.of(cases)
    units = replace(units, copies=_without_twins(units, kinds))
    if np.count_nonzero(units.copies) <= most_rows:
        rows = _rows_of(units)
        sizes = np.bincount(units.of_row[rows[examples_of(_places(units, kinds, rows))]], minlength=len(units))
    else:
        sizes = np.minimum(added(units.of_row, np.broadcast_to(1.0, len(cases))), int(kinds.max()) + 1).astype(np.int64)
    groups = len(cases.grouping.names) if cases.grouping else 0
    most_rows = max(
        most_rows, _ROWS_FOR_A_GROUP * groups, math.ceil(FEWEST_UNITS * float(sizes[units.copies > 0].mean()))
    )
    if sampled := sizes @ (units.copies > 0) > most_rows:
        cells = _cells(Run(cases, View(threshold=threshold))) if cases.scoring else kinds
        units = replace(units, copies=_sampled(units, cells, sizes, most_rows))
    # Where a kind is a broad one, any of its rows is as likely to stand for the rest.
    rows = np.random.default_rng(0).permutation(_rows_of(units))
    places = _places(units, kinds, rows)
    kept, added_weight = rows[examples_of(places)], added(places, units.added_weight[rows])
    # One of its cases' own weights shows which classes have light cases and which have heavy ones.
    weight = None if cases.design.weight is None else cases.design.weight[kept]
    if sampled:
        added_weight, weight = _short(added_weight, _LEVELS), None if weight is None else _short(weight, _WEIGHT_LEVELS)
    owners = units.of_row[kept]
    return _made(cases, kept, added_weight, units.copies[owners], numbered([owners], len(kept)), weight)


def _short(numbers: Floats, levels: int) -> Floats:
    """Short numbers pack better, and lose far less than sampling has."""
    fractions, powers = np.frexp(numbers)
    rounded: Floats = np.ldexp(np.round(fractions * levels) / levels, powers)
    return rounded


def _rows_of(units: Units) -> Codes:
    return np.flatnonzero(looked_up(units.copies > 0, units.of_row))


def _places(units: Units, kinds: Codes, rows: Rows) -> Codes:
    return numbered([units.of_row[rows], kinds[rows]], len(rows))


def _made(
    cases: Cases,
    rows: Rows,
    added_weight: Floats,
    copies: Floats,
    unit: Codes | None = None,
    weight: Floats | None = None,
) -> Cases:
    part, zeros = cases.rows(rows), np.zeros(len(rows))
    design = part.design or Design({})
    if design.weight is not None and weight is None:
        weight = zeros
    design = replace(design, unit=unit, weight=weight, added_weight=added_weight, copies=copies)
    return replace(part, count=zeros.astype(np.int64), design=design)


def _two_weights(cases: Cases, kinds: Codes) -> Cases:
    """Two weights for each kind, with the number, sum, sum of squares and least of its own. Limits need no more."""
    (added_weight, copies), places = (
        single_cases(cases),
        numbered([(cases.design or Design({})).stratum, kinds], len(cases)),
    )
    number = added(places, copies)
    mean = added(places, lambda block: copies[block] * added_weight[block]) / np.maximum(number, 1e-300)
    squares = added(places, lambda block: copies[block] * (added_weight[block] - mean[places[block]]) ** 2)
    least = mean.copy()
    np.minimum.at(least, places, np.where(copies > 0, added_weight, np.inf))
    kept = examples_of(places)[number > 0]
    number, mean, squares, least = (each[number > 0] for each in (number, mean, squares, least))
    uneven = mean - least > 1e-12 * mean
    below = (mean - least)[uneven]
    above = (squares / number)[uneven] / below
    heavy = number[uneven] * below / (below + above)
    number[uneven] -= heavy
    return _made(cases, np.r_[kept, kept[uneven]], np.r_[least, mean[uneven] + above], np.r_[number, heavy])


def _without_twins(units: Units, kinds: Codes) -> Floats:
    """The copies, with one unit standing for all of its stratum that have as much of each kind."""
    random = np.random.default_rng(0)
    marks = random.integers(2**40, size=int(kinds.max()) + 1).astype(np.float64)
    prints = np.ldexp(units.sums_by(kinds, marks), 10 - math.frexp(units.added_weight.max())[1])
    prints += random.integers(2**40, size=len(units.drawn))[units.stratum]
    places = np.unique(prints, return_inverse=True)[1]
    first = examples_of(places, units.copies > 0)
    copies = np.zeros(len(units))
    copies[first] = added(places, units.copies)[places[first]]
    return copies


def _cells(run: Run) -> Codes:
    groups = None if run.cases.grouping is None else run.cases.grouping.codes
    return numbered([run.actual, run.predicted, groups], len(run.cases))


def _sampled(units: Units, cells: Codes, sizes: Codes, most_rows: int) -> Floats:
    """The copies for a systematic sample of at least two in each stratum. It favours those with much of a rare cell."""
    totals = added(cells, lambda block: units.added_weight[block] * units.copies[units.of_row[block]])
    # A unit adds to a variance as the square of its part in the cells.
    squares = units.sums_by(cells, 1 / np.maximum(totals, 1e-300)) ** 2
    shares = (squares + _LEAST_SHARE * (squares @ units.copies) / units.drawn.sum()) * units.copies
    # Taken at even steps along this order, the sample has its due of units of every size.
    live = np.lexsort((shares, units.stratum))
    live = live[units.copies[live] > 0]
    shares = shares[live]
    strata, cost = units.stratum[live], sizes[live].astype(np.float64)
    least = np.minimum(2 / np.bincount(strata)[strata], 1)
    chances = least
    for _ in range(8):
        open_ = chances < 1
        room = max(0.95 * most_rows - cost @ ~open_, 0)
        chances = np.where(open_, np.clip(shares * room / max(shares @ (cost * open_), 1e-300), least, 1), 1)
    picked = np.diff(np.floor(np.cumsum(chances) + 0.5), prepend=0) > 0
    copies = np.zeros(len(units))
    copies[live[picked]] = (units.copies[live] / chances)[picked]
    wanted, found = (np.bincount(units.stratum, each) for each in (units.copies, copies))
    return copies * (wanted / np.maximum(found, 1e-300))[units.stratum]
