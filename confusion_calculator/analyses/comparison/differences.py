"""Differences between two matrices with the same classes, second minus first."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np

from confusion_calculator.core.matrix import Matrix, Pairing
from confusion_calculator.core.run import Run
from confusion_calculator.scenario.comparing import Compared, Names, possible_pairings
from confusion_calculator.scenario.settings import Settings
from confusion_calculator.stats.differences import difference
from confusion_calculator.stats.metrics import CATALOGUE, Estimates, Metrics, Scope, measure_sample
from confusion_calculator.stats.paired import PairedCases, SharedUnits, mcnemar, paired_cases
from confusion_calculator.stats.samples import sampling_of
from confusion_calculator.stats.sampling import Sampling
from confusion_calculator.stats.scale import Order


@dataclass(frozen=True)
class Comparison:
    """Two runs' metrics, and the second's minus the first's."""

    runs: tuple[Run, Run]
    first_metrics: Metrics
    second_metrics: Metrics
    differences: Metrics
    # For each model, each class's cases without a prediction. Empty where there are none, or both left the same ones.
    unanswered: tuple[tuple[int, ...], ...]
    # The cases that both judged, if they are known. Where `unanswered` is not empty, those cases count as wrong.
    paired: PairedCases | None
    # Without the pairing, the least and most that McNemar's p could be if both count the same cases.
    p_value_range: tuple[float, float] | None
    names: Names

    @property
    def first(self) -> Matrix:
        """The first run's matrix."""
        return self.runs[0].matrix

    @property
    def second(self) -> Matrix:
        """The second run's matrix."""
        return self.runs[1].matrix

    @property
    def both_have_cases(self) -> bool:
        """Whether neither matrix is empty."""
        return bool(self.first.total and self.second.total)

    @property
    def pairing(self) -> Pairing | None:
        """How many cases only the first got right, and only the second. None unless the cases are paired."""
        return self.paired.pairing if self.paired else None

    @property
    def p_value(self) -> float | None:
        """The two-sided p-value of McNemar's test. None unless the cases are paired."""
        return self.paired.p_value if self.paired else None

    @property
    def has_design(self) -> bool:
        """Whether either run has a design, such as units or weights."""
        return any(run.cases.design for run in self.runs)

    @property
    def shares_units(self) -> bool:
        """Whether both runs come from one table with a design, so that their figures are correlated."""
        return self.has_design and self.runs[0].cases is self.runs[1].cases

    @property
    def by_class(self) -> list[tuple[str, Estimates]]:
        """Each class's label and its differences."""
        return list(zip(self.first.labels, self.differences.classes, strict=True))

    @property
    def by_average(self) -> list[tuple[str, Estimates]]:
        """Each average's name and its differences."""
        return [(name.capitalize(), figures) for name, figures in self.differences.averages.items()]


def compare(
    compared: Compared,
    settings: Settings,
    order: Order | None = None,
    wanted: Container[str] = CATALOGUE,
    samples: Sequence[Sampling] = (),
) -> Comparison:
    """Measure two runs, and take the differences.

    The metrics describe the cases that each model answered. `samples` take the place of the runs' own.
    """
    runs, names, pairing = compared[:2], compared.names, compared.pairing
    first, second = (run.matrix for run in runs)
    unanswered = tuple(run.unanswered or (0,) * first.size for run in runs)
    discordant = pairing.only_first_right + pairing.only_second_right if pairing else 0
    left_the_same = pairing and unanswered[0] == unanswered[1] and discordant <= first.total
    if left_the_same and runs[0].cases.design and runs[0].cases is runs[1].cases:
        left_the_same = np.array_equal(runs[0].predicted >= 0, runs[1].predicted >= 0)
    if left_the_same or not any(map(any, unanswered)):
        unanswered = ()
    samples = samples or [sampling_of(run, settings.beta, order, settings.level) for run in runs]
    first_metrics, second_metrics = (
        measure_sample(sample, first.labels, wanted, settings.vocabulary) for sample in samples
    )
    shared, paired = SharedUnits.of(*samples), paired_cases(*runs, pairing, unanswered=bool(unanswered))
    overall = differences_in("overall", first_metrics, second_metrics, names, shared)
    averages = {
        name: differences_in(name, first_metrics, second_metrics, names, shared) for name in first_metrics.averages
    }
    if paired and overall["accuracy"].defined and not unanswered:
        overall["accuracy"] = paired.difference(settings.level)
        # The averages that are accuracy under another name share its interval.
        for name, figures in averages.items():
            for key in figures:
                if all(
                    side.averages[name][key] is side.overall["accuracy"] for side in (first_metrics, second_metrics)
                ):
                    figures[key] = overall["accuracy"]
    classes = tuple(differences_in(i, first_metrics, second_metrics, names, shared) for i in range(second.size))
    extremes = None if paired or any(run.cases.design for run in runs) else possible_pairings(*runs)
    p_values = (mcnemar(extremes[0]), mcnemar(extremes[1])) if extremes else None
    return Comparison(
        runs, first_metrics, second_metrics, Metrics(overall, classes, averages), unanswered, paired, p_values, names
    )


def differences_in(
    scope: Scope, first_metrics: Metrics, second_metrics: Metrics, names: Names, shared: SharedUnits | None
) -> Estimates:
    """The second's figures minus the first's, for the metrics of one scope that both have.

    Limits come from the figures less their bias where they have one, so that like biases cancel.
    """
    differences = {}
    for key in filter(second_metrics.of(scope).__contains__, first_metrics.of(scope)):
        first, second, metric = first_metrics.of(scope)[key], second_metrics.of(scope)[key], CATALOGUE[key]
        unbiased = first_metrics.unbiased(scope, key), second_metrics.unbiased(scope, key)
        relation = shared.relation(scope, key) if shared and first.defined and second.defined else None
        differences[key] = difference(first, second, metric.top - metric.bottom, unbiased, names, relation)
    return differences
