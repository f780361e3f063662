"""Measure how often the 95% intervals hold the true value. Prints the figures in docs/coverage.md.

python scripts/interval_coverage.py [--samples 2000] [--only matrix pycm ...]
"""

import argparse
import itertools
import statistics
import sys
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from confusion_calculator.analyses.comparison.differences import compare, paired_difference
from confusion_calculator.analyses.real_use.strata import Axis, StratifiedSample
from confusion_calculator.analyses.true_rate.correction import true_rate
from confusion_calculator.core.matrix import Matrix, Pairing, default_labels
from confusion_calculator.stats.estimate import GIVEN, Estimate, Level
from confusion_calculator.stats.metrics import Metrics, Scope, measure, measure_sample
from confusion_calculator.stats.slopes import Floats
from confusion_calculator.stats.tally import Tally

LEVEL = Level(0.95)
BETA = 2.0
MEAN_TARGET = (0.935, 0.97)
FLOOR_TARGET = 0.90
# Fewer intervals than this in a setting say more about the seed than about the method.
FEWEST_INTERVALS = 200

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


@dataclass(frozen=True)
class Setting:
    classes: int
    cases: int
    imbalance: int
    # None is chance: predictions follow the class shares and ignore the case.
    accuracy: float | None

    @property
    def prevalence(self) -> Floats:
        sizes = np.geomspace(1, self.imbalance, self.classes)
        return np.asarray(sizes / sizes.sum(), dtype=np.float64)

    @property
    def five_each(self) -> bool:
        return bool(self.cases * self.prevalence[0] >= 5)

    def shares(self, error_factor: float = 1.0) -> Floats:
        right = np.eye(self.classes)
        if self.accuracy is None:
            rates = np.tile(self.prevalence, (self.classes, 1))
        else:
            rates = right * self.accuracy + (1 - right) * (1 - self.accuracy) / (self.classes - 1)
        shares: Floats = self.prevalence[:, None] * (rates * error_factor + right * (1 - error_factor))
        return shares

    def __str__(self) -> str:
        accuracy = "chance" if self.accuracy is None else f"{self.accuracy:.0%}"
        return f"{self.classes} / {self.cases:,} / 1:{self.imbalance} / {accuracy}"


SETTINGS = [
    Setting(*values)
    for values in itertools.product((2, 3, 8), (30, 100, 300, 1000, 10000), (1, 20), (None, 0.7, 0.9, 0.98))
]

# One interval of one simulated sample: the metric's name, and whether it held the truth.
Trials = Iterator[tuple[str, bool]]
Experiment = Callable[[Setting, np.random.Generator, int], Trials]


def draw(shares: Floats, cases: int, random: np.random.Generator) -> Matrix:
    return Matrix.of([row.tolist() for row in np.split(random.multinomial(cases, shares.ravel()), len(shares))])


def truth_of(shares: Floats) -> Metrics:
    counts = np.rint(shares * 1e15).astype(np.int64).tolist()
    return measure(Tally(counts, BETA), default_labels(len(counts)), LEVEL)


def holds(figure: Estimate, truth: float) -> bool:
    _, low, high = figure.numbers
    return low - 1e-12 <= truth <= high + 1e-12


def judged(found: Metrics, truth: Callable[[Scope, str], float]) -> Trials:
    for scope, metric, figure in found:
        if figure.defined and figure.method != GIVEN:
            prefix = f"{scope} " if isinstance(scope, str) and scope != "overall" else ""
            yield prefix + metric.key, holds(figure, truth(scope, metric.key))


def value_in(metrics: Metrics, scope: Scope, key: str) -> float:
    return metrics.of(scope)[key].numbers[0]


def matrices(setting: Setting, random: np.random.Generator, samples: int) -> Trials:
    shares = setting.shares()
    truth = partial(value_in, truth_of(shares))
    for _ in range(samples):
        matrix = draw(shares, setting.cases, random)
        yield from judged(measure(Tally(matrix.counts, BETA), matrix.labels, LEVEL), truth)


def pycm_matrices(setting: Setting, random: np.random.Generator, samples: int) -> Trials:
    from pycm import ConfusionMatrix

    shares = setting.shares()
    truth = truth_of(shares)
    for _ in range(samples // 8):
        peer = ConfusionMatrix(matrix=[list(row) for row in draw(shares, setting.cases, random).counts])
        for key, name in PYCM_NAMES.items():
            found = peer.CI(name)
            for scope, (_error, (low, high)) in (found if isinstance(found, dict) else {"overall": found}).items():
                if "None" not in (low, high):
                    yield key, low <= value_in(truth, scope, key) <= high


def populations(of: Axis, setting: Setting, random: np.random.Generator, samples: int) -> Trials:
    """The same number of cases is picked from every class, whatever its real size."""
    shares = setting.shares()
    truth = partial(value_in, truth_of(shares))
    strata = shares if of == "actual" else shares.T
    sizes = strata.sum(axis=1)
    for _ in range(samples):
        matrix = Matrix.of(random.multinomial(setting.cases // setting.classes, strata / sizes[:, None]).tolist())
        sample = StratifiedSample(matrix if of == "actual" else matrix.transposed(), of, sizes.tolist(), BETA, LEVEL)
        yield from judged(measure_sample(sample, matrix.labels), truth)


def comparisons(setting: Setting, random: np.random.Generator, samples: int) -> Trials:
    """The second model makes a quarter fewer errors. When paired, half of its errors are the first's too."""
    first, second = setting.shares(), setting.shares(0.75)
    a, b = truth_of(first), truth_of(second)
    errors = 1 - first.trace()
    for _ in range(samples):
        found = compare(draw(first, setting.cases, random), draw(second, setting.cases, random), None, BETA, LEVEL)
        yield from judged(found.differences, lambda scope, key: value_in(b, scope, key) - value_in(a, scope, key))
        only_first = min(0.375 * errors, 1 - errors)
        only_second = only_first + errors / 4
        counts = random.multinomial(setting.cases, [only_first, only_second, 1 - only_first - only_second]).tolist()
        yield (
            "paired accuracy",
            holds(paired_difference(Pairing(*counts[:2]), setting.cases, LEVEL.z), errors / 4),
        )


def true_rates(setting: Setting, random: np.random.Generator, samples: int) -> Trials:
    if setting.classes != 2:
        return
    shares = setting.shares()
    recall, alarms = shares[:, 0] / shares.sum(axis=1)
    for rate, new_cases, _ in itertools.product((0.02, 0.12, 0.5), (100, 5000), range(samples)):
        cells = Tally(draw(shares, setting.cases, random).counts).cells[0]
        flagged = int(random.binomial(new_cases, rate * recall + (1 - rate) * alarms))
        found = true_rate(cells, flagged, new_cases, LEVEL)
        # A checker at chance has no true rate to find, and a refusal as impossible is a miss.
        if setting.accuracy is not None and found.outcome not in ("untested", "near chance", "inverted"):
            yield (
                f"true rate {rate:.0%}, {new_cases:,} new cases",
                found.rate.defined and holds(found.rate, rate),
            )


EXPERIMENTS: dict[str, Experiment] = {
    "matrix": matrices,
    "pycm": pycm_matrices,
    "by-actual": partial(populations, "actual"),
    "by-predicted": partial(populations, "predicted"),
    "comparison": comparisons,
    "true-rate": true_rates,
}


def run_setting(name: str, samples: int, setting: Setting) -> dict[str, float]:
    random = np.random.default_rng(zlib.crc32(str(setting).encode()))
    outcomes = defaultdict(list)
    for metric, held in EXPERIMENTS[name](setting, random, samples):
        outcomes[metric].append(held)
    fewest = min(FEWEST_INTERVALS, samples // 10)
    return {metric: sum(held) / len(held) for metric, held in outcomes.items() if len(held) >= fewest}


def run(name: str, samples: int) -> dict[str, tuple[float, float, Setting]]:
    """Each metric's mean coverage, and its lowest where each class expects five cases, with that setting."""
    by_metric = defaultdict(list)
    with ProcessPoolExecutor() as pool:
        for setting, found in zip(SETTINGS, pool.map(partial(run_setting, name, samples), SETTINGS), strict=True):
            for metric, coverage in found.items():
                by_metric[metric].append((coverage, setting))
    return {
        metric: (
            statistics.fmean(coverage for coverage, _ in rows),
            *min((row for row in rows if row[1].five_each), key=lambda row: row[0]),
        )
        for metric, rows in by_metric.items()
    }


def cell(found: tuple[float, float, Setting] | None, *, judge: bool) -> str:
    if found is None:
        return ""
    mean, lowest, _ = found
    missed = judge and not (MEAN_TARGET[0] <= round(mean, 3) <= MEAN_TARGET[1] and round(lowest, 3) >= FLOOR_TARGET)
    text = f"{mean * 100:.1f} / {lowest * 100:.1f}"
    return f"**{text}**" if missed else text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--samples", type=int, default=2000, help="samples in each setting")
    parser.add_argument("--only", nargs="+", choices=EXPERIMENTS, default=list(EXPERIMENTS))
    options = parser.parse_args()
    results = {name: run(name, options.samples) for name in options.only}
    print("| Metric |", " | ".join(results), "|")
    print("|---" * (len(results) + 1) + "|")
    for metric in dict.fromkeys(itertools.chain(*results.values())):
        cells = (cell(found.get(metric), judge=name != "pycm") for name, found in results.items())
        print(f"| `{metric}` |", " | ".join(cells), "|")
    for name, found in results.items():
        for metric, (_, lowest, setting) in found.items():
            if lowest < FLOOR_TARGET and name != "pycm":
                print(f"{name}, {metric}: {lowest:.1%} at {setting}", file=sys.stderr)


if __name__ == "__main__":
    main()
