"""A sample of units, reweighted so that the figures which matter most keep their variances exactly."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from confusion_calculator.core.cases import Cases, Codes, Model, blocks_of
from confusion_calculator.core.kinds import added, numbered
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Floats, Steps
from confusion_calculator.core.units import Units, whole_numbers

_MOST_CELLS = 12
_UNITS_FOR_EACH_MOMENT = 4
_MOST_MOMENTS = 400
# From more rows a sample is large enough to be left alone in all but its main cells.
_MOST_ROWS, _MOST_FIGURES = 300_000, 60


def raked(whole: Units, sample: Units, rows: Codes, run: Run) -> Floats:
    """The sample's copies. Its rows are these of the whole's. What cannot be matched is left as it was sampled."""
    room = int(min(len(sample) / _UNITS_FOR_EACH_MOMENT, _MOST_MOMENTS))
    further = []
    for slopes in islice(_slopes(whole, run), _MOST_FIGURES if len(run.cases) <= _MOST_ROWS else 0):
        if (variance := whole.sums(slopes) ** 2 @ whole.copies) > 0:
            spread = whole.sums(slopes**2) @ whole.copies
            further += [sample.sums(slopes[rows]) ** 2 / variance, sample.sums(slopes[rows] ** 2) / spread]
    for cells in _main_cells(run):
        size = int(cells.max()) + 1
        if size > _MOST_CELLS or len(whole.drawn) * (size + 1) + size * (size + 1) // 2 > room:
            continue
        terms = _moments(whole, _cell_sums(whole, cells, size), sample, _cell_sums(sample, cells[rows], size))
        for wanted in (np.array([*terms, *further[: max(room - len(terms), 0)]]), terms):
            if (found := _solved(wanted, sample.copies)) is not None:
                return found
    return sample.copies


def _cell_sums(units: Units, cells: Codes, size: int) -> Floats:
    """For each unit, 1 and then its weight in each cell."""
    sums = np.zeros((size + 1, len(units)))
    sums[0] = 1
    for block in blocks_of(len(cells)):
        np.add.at(sums.reshape(-1), (cells[block] + np.int64(1)) * len(units) + units.of_row[block], units.mass[block])
    return sums


def _moments(whole: Units, sums: Floats, sample: Units, own: Floats) -> Floats:
    """Each sampled unit's share of each stratum's units and cells, and of the cells' products."""
    unbiased, (first, second) = whole.drawn / np.maximum(whole.drawn - 1, 1), np.triu_indices(len(sums) - 1)
    products = np.array([sums[1:] @ (each * whole.copies * unbiased[whole.stratum]) for each in sums[1:]])
    totals = np.r_[whole.by_stratum(sums).ravel(), products[first, second]]
    within = own[:, None, :] * (sample.stratum == np.arange(len(whole.drawn))[:, None])
    terms = np.r_[within.reshape(-1, len(sample)), own[first + 1] * own[second + 1] * unbiased[sample.stratum]]
    shares: Floats = terms[totals > 0] / totals[totals > 0, None]
    return shares


def _main_cells(run: Run) -> Iterator[Codes]:
    """The most telling first."""
    runs, rows = [run.of_model(place) for place in range(len(run.cases.models))[:2]], len(run.cases)
    if 2 * len(run.labels) <= _MOST_CELLS:
        yield numbered([run.actual, *(each.predicted for each in runs)], rows)
        yield numbered([run.actual, run.predicted], rows)
    yield numbered([np.minimum(each.predicted, 0) + each.right for each in runs], rows)


def _slopes(units: Units, run: Run) -> Iterator[Floats]:
    """Each row's slope in the areas under two models' curves, in their difference, and in each group's accuracy."""
    weights, cases, right = units.mass * units.copies[units.of_row], run.cases, run.right
    curves = [found for model in cases.models[:2] if (found := _in_areas(cases, model, weights))]
    for both in curves:
        yield from both
    if len(curves) == 2:
        yield curves[1][0] - curves[0][0]
    if grouping := cases.grouping:
        for code in range(len(grouping.names)):
            inside = (grouping.codes == code) & (run.predicted >= 0)
            yield inside * (right - weights @ (inside & right) / max(weights @ inside, 1e-300))


def _in_areas(cases: Cases, model: Model, weights: Floats) -> list[Floats]:
    """In the area under the ROC curve and in average precision, times the positives. Empty if there are none."""
    if cases.scoring is None or model.scores is None:
        return []
    places = np.unique(-model.scores if cases.scoring.low else model.scores, return_inverse=True)[1]
    positive, scored = cases.actual == cases.scoring.positive, model.predicted >= 0
    sides = whole_numbers(np.array([added(places, weights * scored * side) for side in (positive, ~positive)]))
    steps = Steps(np.zeros(sides.shape[1]), sides[0], sides[1])
    if not all(steps.sizes):
        return []
    (up, down), (gained, lost) = steps.placements(), steps.precision_slopes()
    area, odds = float(up @ steps.positives) / steps.sizes[0], steps.sizes[0] / steps.sizes[1]
    by_step = (up - area, (down - area) * odds), (gained, -lost)
    return [np.where(positive, own[places], others[places]) * scored for own, others in by_step]


def _solved(terms: Floats, copies: Floats) -> Floats | None:
    """Copies near to these with which each row of terms adds up to 1, by Newton's method."""
    for _ in range(30):
        missing = 1 - terms @ copies
        if np.abs(missing).max() < 1e-11:
            return copies
        change = np.linalg.lstsq((terms * copies) @ terms.T, missing, rcond=1e-14)[0] @ terms
        copies = copies * np.exp(change / max(np.abs(change).max(), 1))
    return None
