"""How often the intervals of AUC and average precision hold the truth, and a chosen threshold keeps its recall.

    python scripts/score_coverage.py [--samples 1000]

Scores are made up: two normal distributions, as they are or rounded into five ratings. It is seeded.
"""

import argparse
import itertools
import statistics
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy.special import ndtr, ndtri

from confusion_calculator.analyses.scores import goals
from confusion_calculator.core.scores import Steps, paired
from confusion_calculator.stats import curves
from confusion_calculator.stats.estimate import Estimate, Level

LEVEL = Level(0.95)
CASES, PREVALENCES, AREAS = (30, 100, 300, 1000, 10_000), (0.5, 0.2, 0.05), (0.5, 0.7, 0.9, 0.98)
RECALL = 0.9


def true_areas(shift: float, prevalence: float, cuts: np.ndarray) -> tuple[float, float]:
    """From the share of each class between the cuts."""
    hits, alarms = (np.r_[1, ndtr(mean - cuts), 0] for mean in (shift, 0))
    found = prevalence * hits[:-1] / (prevalence * hits[:-1] + (1 - prevalence) * alarms[:-1])
    return float(-np.diff(alarms) @ (hits[1:] + hits[:-1]) / 2), float(-np.diff(hits) @ found)


def holds(figure: Estimate, truth: float) -> bool:
    return figure.numbers[1] <= truth <= figure.numbers[2]


def outcomes(cases: int, prevalence: float, area: float, rated: bool, samples: int) -> Iterator[tuple[str, bool]]:
    random, shift = np.random.default_rng([cases, int(100 * prevalence), int(100 * area)]), 2**0.5 * float(ndtri(area))
    cuts = shift / 2 + np.array([-1.5, -0.5, 0.5, 1.5]) if rated else np.linspace(-7, 9, 20_001)
    auc, precision = true_areas(shift, prevalence, cuts)
    for positives in random.binomial(cases, prevalence, samples):
        noise = [random.normal(size=(2, size)) for size in (positives, cases - positives)]
        sides = [
            (each[0] + mean, 0.6 * each[0] + 0.8 * each[1] + mean) for each, mean in zip(noise, (shift, 0), strict=True)
        ]
        first, second = ([np.searchsorted(cuts, s[k]) * 1.0 if rated else s[k] for s in sides] for k in (0, 1))
        if not 1 < positives < cases - 1:
            continue
        steps = Steps.of(*first)
        yield "AUC", holds(found := curves.auc(steps, LEVEL), auc)
        yield "Average precision", holds(curves.average_precision(steps, LEVEL), precision)
        if other := paired("", (first[0], first[1]), (second[0], second[1]), low=False):
            yield "Difference in AUC", holds(curves.difference(found.numbers[0], other, LEVEL)[0], 0)
        chosen = {
            "The threshold for these cases keeps its recall": goals.chosen_step(steps, goals.Goal(recall=RECALL), None),
            "The threshold for new cases keeps it": goals.safe_step(steps, RECALL, LEVEL.confidence),
        }
        for name, step in () if rated else chosen.items():
            if step is not None:
                yield name, bool(ndtr(shift - steps.threshold_of(step)) >= RECALL)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the coverage of the intervals for scores.")
    parser.add_argument("--samples", type=int, default=1000)
    samples = parser.parse_args().samples
    rates: dict[str, list[float]] = defaultdict(list)
    for cases, prevalence, area, rated in itertools.product(CASES, PREVALENCES, AREAS, (False, True)):
        held: dict[str, list[bool]] = defaultdict(list)
        for name, outcome in outcomes(cases, prevalence, area, rated, samples) if cases * prevalence >= 5 else ():
            held[name].append(outcome)
        for name, each in held.items():
            rates[name] += [100 * statistics.fmean(each)] if len(each) >= samples / 5 else []
    for name, found in rates.items():
        print(f"| {name} | {statistics.fmean(found):.1f} | {min(found):.1f} | {max(found):.1f} |")


if __name__ == "__main__":
    main()
