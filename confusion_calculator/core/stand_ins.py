"""Stand-ins: a few rows that show how units differ, so that a compact form can give variances.

A compact form adds up its cases across units (see `compact.py`), which hides how they were clustered. A design's
variance needs only each unit's sum of weight for each kind of row. A stand-in holds one such sum as `added_weight`, and
in `copies` how many units it stands for. Its count is 0, so it changes no total.

Say that patients A and B each have two true positives, and C has one false negative. The five cases become:

    row                         count   unit   added_weight   copies
    total of true positives     4
    total of false negatives    1
    stand-in for A and B        0       0      2              2
    stand-in for C              0       1      1              1

Merging a unit's rows of one kind, and merging units that are alike, both keep the variances exact. If too many rows
remain, a sample of the units stands for all, with more copies each and rounded weights. The variances are then
estimates.

Where there are no units, each case is one. Two stand-ins for each kind and stratum then keep the variances exact,
however many different weights there were.
"""

import math
from dataclasses import replace

import numpy as np

from confusion_calculator.core.cases import Cases, Codes, Design, Rows, examples_of
from confusion_calculator.core.kinds import added, looked_up, numbered
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Floats
from confusion_calculator.core.units import Units, single_cases
from confusion_calculator.core.view import View

# There is room for this many units, however many rows they take. From fewer, a variance would be too rough.
FEWEST_UNITS = 150
# There is also room for this many rows for each group.
_ROWS_FOR_A_GROUP = 80
# The significant bits that a sample keeps of a unit's summed weight, and of a single case's.
_SUM_BITS, _WEIGHT_BITS = 6, 2
# Every unit's importance is raised by this share of the mean unit's, since small units vary too.
_LEAST_SHARE = 0.2
# A sample aims to fill this share of its rows. Its chances are fitted to that in so many rounds.
_FILL, _ROUNDS = 0.95, 8


def stand_ins(cases: Cases, kinds: Codes, most_rows: int, threshold: float) -> Cases:
    """The stand-ins for these cases, one for each unit and kind of row.

    Units are sampled if they would take more than `most_rows` rows, or than the least room that is always given.
    """
    if cases.design is None or cases.design.unit is None:
        return _two_weights(cases, kinds)
    units = Units.of(cases)
    units = replace(units, copies=_without_twins(units, kinds))
    # The rows that each unit would take are counted if the units may all fit. Otherwise an upper bound will do.
    if np.count_nonzero(units.copies) <= most_rows:
        rows = _rows_in_use(units)
        sizes = np.bincount(units.of_row[rows[examples_of(_unit_and_kind(units, kinds, rows))]], minlength=len(units))
    else:
        sizes = np.minimum(added(units.of_row, np.broadcast_to(1.0, len(cases))), int(kinds.max()) + 1).astype(np.int64)
    groups = len(cases.grouping.names) if cases.grouping else 0
    most_rows = max(
        most_rows, _ROWS_FOR_A_GROUP * groups, math.ceil(FEWEST_UNITS * float(sizes[units.copies > 0].mean()))
    )
    is_sampled = sizes @ (units.copies > 0) > most_rows
    if is_sampled:
        cells = _cells(Run(cases, View(threshold=threshold))) if cases.scoring else kinds
        units = replace(units, copies=_sampled(units, cells, sizes, most_rows))
    # A broad kind holds rows that differ. Shuffling gives each the same chance to stand for the rest.
    rows = np.random.default_rng(0).permutation(_rows_in_use(units))
    places = _unit_and_kind(units, kinds, rows)
    kept, added_weight = rows[examples_of(places)], added(places, units.added_weight[rows])
    # A stand-in keeps one case's own weight too, to show which classes have light cases and which have heavy ones.
    weight = None if cases.design.weight is None else cases.design.weight[kept]
    if is_sampled:
        added_weight = _rounded(added_weight, _SUM_BITS)
        weight = None if weight is None else _rounded(weight, _WEIGHT_BITS)
    owners = units.of_row[kept]
    return _as_stand_ins(cases, kept, added_weight, units.copies[owners], numbered([owners], len(kept)), weight)


def _rounded(numbers: Floats, bits: int) -> Floats:
    """The numbers rounded to so many significant bits. They pack better, and lose far less than sampling has."""
    fractions, powers = np.frexp(numbers)
    rounded: Floats = np.ldexp(np.round(fractions * 2**bits) / 2**bits, powers)
    return rounded


def _rows_in_use(units: Units) -> Codes:
    """The rows of the units that still stand for any."""
    return np.flatnonzero(looked_up(units.copies > 0, units.of_row))


def _unit_and_kind(units: Units, kinds: Codes, rows: Rows) -> Codes:
    """A code for each of these rows, shared by those of one unit and one kind."""
    return numbered([units.of_row[rows], kinds[rows]], len(rows))


def _as_stand_ins(
    cases: Cases,
    rows: Rows,
    added_weight: Floats,
    copies: Floats,
    unit: Codes | None = None,
    weight: Floats | None = None,
) -> Cases:
    """These rows of the cases as stand-ins, with a count of 0."""
    part, zeros = cases.rows(rows), np.zeros(len(rows))
    design = part.design or Design({})
    if design.weight is not None and weight is None:
        weight = zeros
    design = replace(design, unit=unit, weight=weight, added_weight=added_weight, copies=copies)
    return replace(part, count=zeros.astype(np.int64), design=design)


def _two_weights(cases: Cases, kinds: Codes) -> Cases:
    """Stand-ins for cases without units: a light and a heavy one for each stratum and kind.

    They have the number, sum, sum of squares and least of the weights that they replace, and intervals need no more.
    Weights of 1, 2 and 3 become 1.2 copies of 1 and 1.8 copies of 2.67. Equal weights need only one stand-in.
    """
    added_weight, copies = single_cases(cases)
    places = numbered([(cases.design or Design({})).stratum, kinds], len(cases))
    number = added(places, copies)
    mean = added(places, lambda block: copies[block] * added_weight[block]) / np.maximum(number, 1e-300)
    squares = added(places, lambda block: copies[block] * (added_weight[block] - mean[places[block]]) ** 2)
    least = mean.copy()
    np.minimum.at(least, places, np.where(copies > 0, added_weight, np.inf))
    kept = examples_of(places)[number > 0]
    number, mean, squares, least = (by_place[number > 0] for by_place in (number, mean, squares, least))
    # The light weight is the least. The heavy one lies so far above the mean that the variance is kept.
    uneven = mean - least > 1e-12 * mean
    below = (mean - least)[uneven]
    above = (squares / number)[uneven] / below
    heavy = number[uneven] * below / (below + above)
    number[uneven] -= heavy
    return _as_stand_ins(cases, np.r_[kept, kept[uneven]], np.r_[least, mean[uneven] + above], np.r_[number, heavy])


def _without_twins(units: Units, kinds: Codes) -> Floats:
    """Each unit's copies, once one unit stands for all of its stratum that have the same weight of each kind.

    Such twins are found by a fingerprint: the unit's weight of each kind times a random mark, added up.
    """
    random = np.random.default_rng(0)
    marks = random.integers(2**40, size=int(kinds.max()) + 1).astype(np.float64)
    fingerprints = np.ldexp(units.sums_by(kinds, marks), 10 - math.frexp(units.added_weight.max())[1])
    fingerprints += random.integers(2**40, size=len(units.drawn))[units.stratum]
    places = np.unique(fingerprints, return_inverse=True)[1]
    first = examples_of(places, units.copies > 0)
    copies = np.zeros(len(units))
    copies[first] = added(places, units.copies)[places[first]]
    return copies


def _cells(run: Run) -> Codes:
    """A code for each row, shared by those in the same cell of the same group's matrix."""
    return numbered([run.actual, run.predicted, run.cases.group_codes], len(run.cases))


def _sampled(units: Units, cells: Codes, sizes: Codes, most_rows: int) -> Floats:
    """Each unit's copies in a systematic sample, or 0 for one that is left out.

    It takes at least two units from each stratum, and favours those that hold much of a rare cell. `sizes` has the rows
    that each unit takes.
    """
    totals = added(cells, lambda block: units.added_weight[block] * units.copies[units.of_row[block]])
    # A unit adds to a variance as the square of its part in the cells.
    squares = units.sums_by(cells, 1 / np.maximum(totals, 1e-300)) ** 2
    importance = (squares + _LEAST_SHARE * (squares @ units.copies) / units.drawn.sum()) * units.copies
    # Taken at even steps along this order, the sample has its due of units of every size.
    in_use = np.lexsort((importance, units.stratum))
    in_use = in_use[units.copies[in_use] > 0]
    importance = importance[in_use]
    strata, cost = units.stratum[in_use], sizes[in_use].astype(np.float64)
    least_chances = np.minimum(2 / np.bincount(strata)[strata], 1)
    chances = least_chances
    # A chance cannot pass 1. Each round shares out the room that the certain units leave among the rest.
    for _ in range(_ROUNDS):
        uncertain = chances < 1
        room = max(_FILL * most_rows - cost @ ~uncertain, 0)
        chances = np.where(
            uncertain, np.clip(importance * room / max(importance @ (cost * uncertain), 1e-300), least_chances, 1), 1
        )
    picked = np.diff(np.floor(np.cumsum(chances) + 0.5), prepend=0) > 0
    copies = np.zeros(len(units))
    copies[in_use[picked]] = (units.copies[in_use] / chances)[picked]
    # The copies are scaled so that each stratum has as many units as before.
    wanted, reached = np.bincount(units.stratum, units.copies), np.bincount(units.stratum, copies)
    return copies * (wanted / np.maximum(reached, 1e-300))[units.stratum]
