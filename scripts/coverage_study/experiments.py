"""Each way of drawing samples from a setting, and whether the intervals of each sample hold the truth."""

import itertools
import math
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any, NamedTuple, cast

import numpy as np

from confusion_calculator.analyses.comparison.differences import difference, differences_in, paired_difference
from confusion_calculator.analyses.real_use.strata import Axis, StratifiedSample
from confusion_calculator.analyses.true_rate.correction import true_rate
from confusion_calculator.core.matrix import Counts, Matrix, Pairing, default_labels
from confusion_calculator.stats.class_metrics import AVERAGED, ClassMetric
from confusion_calculator.stats.estimate import GIVEN, Estimate, Level
from confusion_calculator.stats.metrics import AVERAGES, CATALOGUE, Estimates, Metrics, Scope, measure_sample
from confusion_calculator.stats.overall_metrics import OVERALL_METRICS
from confusion_calculator.stats.ratings import mean_signed_difference, within_one_step
from confusion_calculator.stats.sampling import RandomSample, Sampling
from confusion_calculator.stats.slopes import Floats
from confusion_calculator.stats.tally import Tally

from .settings import Setting

LEVEL = Level(0.95)
BETA = 2.0
RATINGS = {"within one step": within_one_step, "mean signed difference": mean_signed_difference}
PYCM_NAMES = {
    "accuracy": "Overall ACC",
    "kappa": "Kappa",
    "precision": "PPV",
    "recall": "TPR",
    "specificity": "TNR",
    "npv": "NPV",
    "prevalence": "PRE",
    "false_positive_rate": "FPR",
    "false_negative_rate": "FNR",
    "lr_positive": "PLR",
    "lr_negative": "NLR",
}
_WHOLE_MATRIX = {*OVERALL_METRICS, *AVERAGED, "prevalence"}


class Run(NamedTuple):
    setting: Setting
    random: np.random.Generator
    samples: int
    # Whether to judge each class's figures too, which take most of the time.
    classes: bool

    def by_class(self) -> Iterator[bool]:
        """For each sample, whether its classes are judged. They are pooled, so fewer samples are enough."""
        return (self.classes and i * self.setting.classes < 2 * self.samples for i in range(self.samples))


class Figures(NamedTuple):
    metrics: Metrics
    ratings: Estimates
    scopes: list[Scope]

    def of(self, scope: Scope) -> Estimates:
        return self.ratings if scope == "ratings" else self.metrics.of(scope)


# One interval of one simulated sample: the figure's name, and whether it held the truth.
Trials = Iterator[tuple[str, bool]]


class _WithoutClassLimits:
    """A sample that skips the classes' limits, but for the prevalences that the baseline is made from."""

    def __init__(self, sample: Sampling) -> None:
        self.sample = sample

    def __getattr__(self, name: str) -> Any:
        return getattr(self.sample, name)

    def class_estimate(self, metric: ClassMetric, index: int, numerator: int, denominator: int) -> Estimate:
        if metric.key == "prevalence":
            return self.sample.class_estimate(metric, index, numerator, denominator)
        return Estimate(numerator / denominator)


def figures_of(sample: Sampling, by_class: bool) -> Figures:
    size = sample.tally.size
    measured = sample if by_class else cast(Sampling, _WithoutClassLimits(sample))
    return Figures(
        measure_sample(measured, default_labels(size), CATALOGUE if by_class else _WHOLE_MATRIX),
        {name: function(sample) for name, function in RATINGS.items()},
        ["overall", *range(size if by_class else 0), *AVERAGES, "ratings"],
    )


def _measurer(setting: Setting, of: Axis | None = None) -> Callable[[Counts, bool], Figures]:
    """Small samples often repeat, so their figures are kept."""
    scale, labels = setting.scale, default_labels(setting.classes)
    sizes = setting.shares().sum(axis=1 if of == "actual" else 0).tolist()

    @lru_cache(maxsize=4096 // setting.classes**2)
    def measured(counts: Counts, by_class: bool) -> Figures:
        if of is None:
            return figures_of(RandomSample(Tally(counts, BETA, scale), LEVEL), by_class)
        return figures_of(StratifiedSample(Matrix(labels, counts), of, sizes, BETA, LEVEL, scale), by_class)

    return measured


def _counts(table: Any) -> Counts:
    return tuple(map(tuple, table.tolist()))


def draw(shares: Floats, cases: int, random: np.random.Generator) -> Counts:
    return _counts(random.multinomial(cases, shares.ravel()).reshape(shares.shape))


def truth_of(setting: Setting, error_factor: float = 1.0) -> Callable[[Scope, str], float]:
    found = _measurer(setting)(_counts(np.rint(setting.shares(error_factor) * 1e15).astype(np.int64)), True)
    return lambda scope, key: found.of(scope)[key].value or 0.0


def holds(figure: Estimate, truth: float) -> bool:
    _, low, high = figure.numbers
    return low - 1e-12 <= truth <= high + 1e-12


def judged(scope: Scope, figures: Estimates, truth: Callable[[Scope, str], float]) -> Trials:
    prefix = f"{scope} " if scope in AVERAGES else ""
    for key, figure in figures.items():
        if figure.defined and figure.method != GIVEN:
            yield prefix + key, holds(figure, truth(scope, key))


def matrices(run: Run) -> Trials:
    shares, truth, measured = run.setting.shares(), truth_of(run.setting), _measurer(run.setting)
    for by_class in run.by_class():
        found = measured(draw(shares, run.setting.cases, run.random), by_class)
        for scope in found.scopes:
            yield from judged(scope, found.of(scope), truth)


def pycm_matrices(run: Run) -> Trials:
    from pycm import ConfusionMatrix

    shares, truth = run.setting.shares(), truth_of(run.setting)
    for _ in range(run.samples // 2):
        peer = ConfusionMatrix(matrix=[list(row) for row in draw(shares, run.setting.cases, run.random)])
        for key, name in PYCM_NAMES.items():
            found = peer.CI(name)
            for scope, (_error, (low, high)) in (found if isinstance(found, dict) else {"overall": found}).items():
                if "None" not in (low, high):
                    yield key, low <= truth(scope, key) <= high


def populations(of: Axis, run: Run) -> Trials:
    """The same number of cases is picked from every class, whatever its real size."""
    setting = run.setting
    truth, measured = truth_of(setting), _measurer(setting, of)
    strata = setting.shares() if of == "actual" else setting.shares().T
    rates = strata / strata.sum(axis=1, keepdims=True)
    for by_class in run.by_class():
        table = run.random.multinomial(setting.cases // setting.classes, rates)
        found = measured(_counts(table if of == "actual" else table.T), by_class)
        for scope in found.scopes:
            yield from judged(scope, found.of(scope), truth)


def comparisons(run: Run) -> Trials:
    """The second model makes a quarter fewer errors. When paired, half of its errors are the first's too."""
    setting, random = run.setting, run.random
    first, second, measured = setting.shares(), setting.shares(0.75), _measurer(setting)
    before, after = truth_of(setting), truth_of(setting, 0.75)
    errors = 1 - first.trace()
    only_first = min(0.375 * errors, 1 - errors)
    only_second = only_first + errors / 4
    for by_class in run.by_class():
        a, b = (measured(draw(shares, setting.cases, random), by_class) for shares in (first, second))
        for scope in a.scopes:
            if scope == "ratings":
                found = {name: difference(a.ratings[name], b.ratings[name], math.inf) for name in RATINGS}
            else:
                found = differences_in(scope, a.metrics, b.metrics)
            yield from judged(scope, found, lambda scope, key: after(scope, key) - before(scope, key))
        counts = random.multinomial(setting.cases, [only_first, only_second, 1 - only_first - only_second]).tolist()
        yield "paired accuracy", holds(paired_difference(Pairing(*counts[:2]), setting.cases, LEVEL.z), errors / 4)


def true_rates(run: Run) -> Trials:
    setting, random = run.setting, run.random
    # A checker at chance has no true rate to find.
    if setting.classes != 2 or setting.accuracy is None:
        return
    shares = setting.shares()
    recall, alarms = shares[:, 0] / shares.sum(axis=1)
    for rate, new_cases, _ in itertools.product((0.02, 0.12, 0.5), (100, 5000), range(run.samples)):
        cells = Tally(draw(shares, setting.cases, random)).cells[0]
        flagged = int(random.binomial(new_cases, rate * recall + (1 - rate) * alarms))
        found = true_rate(cells, flagged, new_cases, LEVEL)
        # A refusal as impossible is a miss.
        if found.outcome not in ("untested", "near chance", "inverted"):
            yield f"true rate {rate:.0%}, {new_cases:,} new cases", found.rate.defined and holds(found.rate, rate)


EXPERIMENTS: dict[str, Callable[[Run], Trials]] = {
    "matrix": matrices,
    "pycm": pycm_matrices,
    "by-actual": partial(populations, "actual"),
    "by-predicted": partial(populations, "predicted"),
    "comparison": comparisons,
    "true-rate": true_rates,
}
