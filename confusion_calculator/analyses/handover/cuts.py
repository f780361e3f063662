"""The cases that each cut of confidence keeps, and the cut that meets a goal for their errors."""

from functools import cached_property

import numpy as np

from confusion_calculator.core.cases import ABSENT
from confusion_calculator.core.confidence import STOPS, stops_reached, stops_with
from confusion_calculator.core.kinds import added
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Floats
from confusion_calculator.core.units import weights_of
from confusion_calculator.stats import safe_cuts


class Cuts:
    """At each stop of confidence, the weight of the right and of the wrong predictions that are kept."""

    def __init__(self, run: Run, stops: Floats | None = None) -> None:
        self.stops = stops_with(run.view.cut) if stops is None else stops
        self.run = run = run.before_handover
        assert run.confidence is not None
        self.reached, weights = stops_reached(run.confidence, self.stops), weights_of(run.cases)
        codes = np.where(run.predicted < 0, -1, 2 * self.reached + run.right)
        at_each = added(codes, weights, 2 * len(self.stops) + 1)[:-1].reshape(-1, 2)
        self.wrong, self.right = at_each[::-1].cumsum(axis=0)[::-1].T
        self.kept = self.right + self.wrong
        # Of all the cases, answered or not.
        self.whole = float(weights[run.predicted != ABSENT].sum())
        self.errors: Floats = np.divide(self.wrong, self.kept, out=np.ones(len(self.stops)), where=self.kept > 0)

    def step_of(self, cut: float) -> int:
        """The place of a cut among the stops."""
        return int(np.searchsorted(self.stops, cut))


class CutSearch:
    """A goal for the error rate, put to the stops alone, so that every route gives the same cut."""

    def __init__(self, run: Run, rate: float, confidence: float) -> None:
        self.cuts, self.rate, self.confidence = Cuts(run, STOPS), rate, confidence
        # The most lenient step that meets the goal on these cases. The margin is for rounding in the weights.
        meeting = np.flatnonzero(self.cuts.errors <= rate * (1 + 1e-12))
        self.tuned = int(meeting[0]) if len(meeting) else None

    @cached_property
    def _independent(self) -> tuple[Floats, Floats]:
        """The right and the wrong at each step, as the independent cases that they are worth."""
        cuts, run, step = self.cuts, self.cuts.run, self.tuned or 0
        worth = safe_cuts.effective_size_of_kept(
            run, (run.predicted >= 0) & (cuts.reached >= step), run.right, self.confidence
        )
        return cuts.right * (worth / cuts.kept[step]), cuts.wrong * (worth / cuts.kept[step])

    @cached_property
    def cut(self) -> float | None:
        """The most lenient cut that keeps the goal on new cases."""
        step = None if self.tuned is None else safe_cuts.safe_step(*self._independent, self.rate, self.confidence)
        return None if step is None else float(STOPS[step])

    @cached_property
    def cases_needed(self) -> int | None:
        """Where there is no such cut, about how many cases in all would give one, if these rates held."""
        if self.cut is not None or self.tuned is None:
            return None
        times = safe_cuts.times_as_many(*self._independent, self.rate, self.confidence)
        return None if times is None else round(times * sum(self.cuts.run.sizes))
