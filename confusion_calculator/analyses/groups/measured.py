"""One group's figures, under the design of the whole."""

from functools import cached_property

import numpy as np

from confusion_calculator.analyses.groups.gaps import FLAGGED, RATES
from confusion_calculator.answers.figures import Figure
from confusion_calculator.core.cases import Mask
from confusion_calculator.core.run import Run
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.stats.class_metrics import CLASS_METRICS
from confusion_calculator.stats.estimate import Estimate, estimate, ratio, undefined
from confusion_calculator.stats.metrics import BRIEF, Metrics, measure_sample


class Measured:
    """One group's estimates, looked up by figure.

    Plain proportions are quick, so the other metrics are measured only once something needs them.
    """

    def __init__(self, run: Run, scenario: Scenario, keys: set[str]) -> None:
        self.sample, self._scenario, self._keys = scenario.sample_of(run), scenario, keys

    def __getitem__(self, figure: Figure) -> Estimate:
        key, tally, proportion = figure.metric.key, self.sample.tally, None
        if key == "accuracy":
            proportion = self._share(tally.correct, np.eye(tally.size, dtype=np.bool_))
        elif isinstance(figure.scope, int) and CLASS_METRICS[key].limits is None:
            proportion = self._of_class(key, figure.scope)
        return proportion or figure.within(self._shown)

    def _share(self, hits: int, cells: Mask) -> Estimate | None:
        """The share of the cases that lie in these cells, which hold `hits` of them. None without cases."""
        total = self.sample.tally.total
        return estimate(ratio(hits, total), self.sample.share_limits(hits, cells)) if total else None

    def _of_class(self, key: str, place: int) -> Estimate | None:
        """A class's metric that is a plain proportion. None where its denominator is 0."""
        part, whole = CLASS_METRICS[key].parts(self.sample.tally.cells[place])
        return self.sample.class_estimate(CLASS_METRICS[key], place, part, whole) if whole else None

    @cached_property
    def rates(self) -> dict[str, Estimate]:
        """The four rates of a fairness review. Empty unless there are two classes."""
        positive = self._scenario.positive
        if positive is None:
            return {}
        flagged = self._share(self.sample.tally.columns[positive], np.tile(np.arange(2) == positive, (2, 1)))
        return {
            key: (flagged if key == FLAGGED else self._of_class(key, positive)) or undefined(lack)
            for key, lack in RATES.items()
        }

    @cached_property
    def _shown(self) -> Metrics:
        """The metrics that the tables can show."""
        return self.metrics(BRIEF | self._keys)

    def metrics(self, keys: set[str]) -> Metrics:
        """Measure the metrics with these keys."""
        return measure_sample(self.sample, self._scenario.matrix.labels, keys, self._scenario.settings.vocabulary)
