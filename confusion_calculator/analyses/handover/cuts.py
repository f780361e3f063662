"""The cases that each cut of confidence keeps, and the cut that meets a goal for their errors."""

from functools import cached_property

import numpy as np

from confusion_calculator.core.cases import ABSENT
from confusion_calculator.core.confidence import STOPS, stops_reached, stops_with
from confusion_calculator.core.kinds import added
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Floats, Integers
from confusion_calculator.core.units import weights_of
from confusion_calculator.stats import safe_cuts


class Cuts:
    """The weight of the right and of the wrong predictions that are kept at each stop of confidence.

    A stop is a cut that can be chosen, and a step is a stop's place among them.
    """

    def __init__(self, run: Run, stops: Floats | None = None) -> None:
        self.stops = stops_with(run.view.cut) if stops is None else stops
        self.run = run = run.before_handover
        assert run.confidence is not None
        self.reached, weights = stops_reached(run.confidence, self.stops), weights_of(run.cases)
        codes = np.where(run.predicted < 0, -1, 2 * self.reached + run.right)
        at_each_stop = added(codes, weights, 2 * len(self.stops) + 1)[:-1].reshape(-1, 2)
        self.wrong, self.right = at_each_stop[::-1].cumsum(axis=0)[::-1].T
        self.kept = self.right + self.wrong
        # The weight of all the cases, answered or not.
        self.whole = float(weights[run.predicted != ABSENT].sum())
        self.errors: Floats = np.divide(self.wrong, self.kept, out=np.ones(len(self.stops)), where=self.kept > 0)

    @property
    def distinct_steps(self) -> Integers:
        """The steps that keep more than the next one does, and so one step for each different set of kept cases."""
        return np.flatnonzero(np.diff(self.kept, append=0) < 0)

    def step_of(self, cut: float) -> int:
        """The place of a cut among the stops."""
        return int(np.searchsorted(self.stops, cut))


class CutSearch:
    """The search for a cut that meets a goal for the error rate.

    It tries only the fixed stops, so that every route gives the same cut.
    """

    def __init__(self, run: Run, rate: float, confidence: float) -> None:
        self.cuts, self.rate, self.confidence = Cuts(run, STOPS), rate, confidence
        # The most lenient step that meets the goal on these cases. The margin is for rounding in the weights.
        meeting = np.flatnonzero(self.cuts.errors <= rate * (1 + 1e-12))
        self.tuned = int(meeting[0]) if len(meeting) else None

    @cached_property
    def _independent(self) -> tuple[Floats, Floats]:
        """The right and the wrong predictions that are kept at each step, scaled to their effective size."""
        cuts, run, step = self.cuts, self.cuts.run, self.tuned or 0
        effective_size = safe_cuts.effective_size_of_kept(
            run, (run.predicted >= 0) & (cuts.reached >= step), run.right, self.confidence
        )
        return cuts.right * (effective_size / cuts.kept[step]), cuts.wrong * (effective_size / cuts.kept[step])

    @cached_property
    def cut(self) -> float | None:
        """The most lenient cut that keeps the goal on new cases. None if there is none."""
        step = None if self.tuned is None else safe_cuts.safe_step(*self._independent, self.rate, self.confidence)
        return None if step is None else float(STOPS[step])

    @cached_property
    def cases_needed(self) -> int | None:
        """About how many cases in all would give a safe cut, if these rates held. None where there is one already."""
        if self.cut is not None or self.tuned is None:
            return None
        times = safe_cuts.times_as_many(*self._independent, self.rate, self.confidence)
        return None if times is None else round(times * sum(self.cuts.run.sizes))
