"""How often a group is said to stand out, or a model to be behind, when it is so and when it is not.

    python scripts/group_claims.py [--files 1000]

All counts are made up, and it is seeded.
"""

import argparse
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from confusion_calculator.analyses.groups.gaps import largest_gap
from confusion_calculator.analyses.models.ranking import ranked
from confusion_calculator.core.breakdowns import Model, Models
from confusion_calculator.stats.contrasts import Hits
from confusion_calculator.stats.estimate import Level
from confusion_calculator.stats.outliers import standing_out

RISK = 0.05


class Study(NamedTuple):
    sizes: list[int]
    # The share of each class that is got right.
    recalls: list[float]
    # The classes' shares. None draws another mix for each group.
    mix: list[float] | None = None
    # The first group's own recalls, where it differs.
    first: list[float] | None = None


ALIKE = {
    "2 groups of 2,000": Study([2000] * 2, [0.8, 0.9], [0.5, 0.5]),
    "5 groups of 200": Study([200] * 5, [0.8, 0.9], [0.5, 0.5]),
    "30 groups of 100": Study([100] * 30, [0.8, 0.9], [0.5, 0.5]),
    "50 groups of 10": Study([10] * 50, [0.8, 0.9], [0.5, 0.5]),
    "50 groups of 20,000": Study([20_000] * 50, [0.8, 0.9], [0.5, 0.5]),
    "12 groups of 5 to 10,240, 1% errors": Study([5 * 2**i for i in range(12)], [0.99, 0.99], [0.5, 0.5]),
    "20 groups of 300, a class of 2%": Study([300] * 20, [0.6, 0.98], [0.02, 0.98]),
    "10 groups of 500, other class mixes": Study([500] * 10, [0.6, 0.95]),
    "10 groups of 500, other mixes of 10 classes": Study([500] * 10, np.linspace(0.5, 0.98, 10).tolist()),
}
UNLIKE = {
    "10 groups of 200; one gets 75% right, not 90%": Study([200] * 10, [0.9, 0.9], [0.5, 0.5], [0.75, 0.75]),
    "The same with 10 classes": Study([200] * 10, [0.9] * 10, [0.1] * 10, [0.75] * 10),
    "10 groups of 200; one has recalls of 72% and 98%, not 85%": Study([200] * 10, [0.85] * 2, [0.5] * 2, [0.72, 0.98]),
    "5 groups; one holds 80% of 5,000 cases and gets 80%, not 90%": Study(
        [4000, *[250] * 4], [0.9, 0.9], [0.5, 0.5], [0.8, 0.8]
    ),
}


def group_claims(study: Study, files: int) -> tuple[float, float]:
    """The share of files that name a group which is like the rest, and that name the one which is not."""
    rng, wrong, right = np.random.default_rng(1), 0, 0
    recalls = np.array([study.first or study.recalls, *[study.recalls] * (len(study.sizes) - 1)])
    for _ in range(files):
        mixes = study.mix or rng.dirichlet(np.ones(len(study.recalls)), len(study.sizes))
        cases = rng.multinomial(study.sizes, mixes)
        named = standing_out(rng.binomial(cases, recalls).tolist(), cases.tolist(), RISK).keys()
        wrong += bool(named - {0} if study.first else named)
        right += 0 in named
    return wrong / files, right / files


def model_claims(models: int, cases: int, files: int, *, paired: bool, handicap: float = 0.0) -> tuple[float, float]:
    """The same for models. Each gets 85% right, the first less its handicap. Paired ones share their hard cases."""
    rng, wrong, right = np.random.default_rng(2), 0, 0
    accuracies = np.array([[0.85 - handicap], *[[0.85]] * (models - 1)])
    for _ in range(files):
        draws = rng.random((models, cases))
        if paired:
            draws = np.where(rng.random((models, cases)) < 0.7, rng.random(cases), draws)
        hits = (draws < accuracies).astype(np.int64)
        each = tuple(Model(str(i), ((n, cases - n), (0, 0))) for i, n in enumerate(hits.sum(axis=1).tolist()))
        only = tuple(map(tuple, (hits @ (1 - hits).T).tolist())) if paired else None
        named = {p.model for p in ranked(Models(each, only)) if p.p_value is not None and p.p_value <= RISK}
        wrong += bool(named - {0} if handicap else named)
        right += 0 in named
    return wrong / files, right / files


def gap_coverage(sizes: list[int], rates: list[float], files: int) -> float:
    """How often the largest gap's interval holds the true gap between the two groups that it picked."""
    rng, held = np.random.default_rng(3), 0
    for _ in range(files):
        gap = largest_gap(list(map(Hits, rng.binomial(sizes, rates).tolist(), sizes)), Level())
        if gap:
            held += gap.difference.numbers[1] <= rates[gap.highest] - rates[gap.lowest] <= gap.difference.numbers[2]
    return held / files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--files", type=int, default=1000)
    files = parser.parse_args().files
    line: Callable[..., str] = "| {} | {:.1%} | {} |".format
    print("| Made-up files | A false claim | The real difference found |\n|---|---|---|")
    for name, study in (ALIKE | UNLIKE).items():
        wrong, right = group_claims(study, files)
        print(line(name, wrong, f"{right:.1%}" if study.first else ""))
    for models, cases, paired, handicap in (
        *((2, 2000, True, 0), (5, 100, True, 0), (5, 2000, True, 0), (20, 1000, True, 0), (5, 2000, False, 0)),
        *((5, 1000, True, 0.05), (5, 1000, False, 0.05)),
    ):
        wrong, right = model_claims(models, cases, files, paired=paired, handicap=handicap)
        name = f"{models} {'paired' if paired else 'unpaired'} models on {cases:,} cases"
        print(line(name + "; one is 5 points behind" * bool(handicap), wrong, f"{right:.1%}" if handicap else ""))
    print("\n| Made-up files | The largest gap's 95% interval holds the truth |\n|---|---|")
    for name, sizes, rates in (
        ("2 groups of 200, both at 10%", [200] * 2, [0.1] * 2),
        ("30 groups of 50, all at 10%", [50] * 30, [0.1] * 30),
        ("10 groups of 1,000, all at 50%", [1000] * 10, [0.5] * 10),
        ("10 groups of 5 to 2,560, all at 2%", [5 * 2**i for i in range(10)], [0.02] * 10),
        ("5 groups of 100, from 10% to 30%", [100] * 5, [0.1, 0.15, 0.2, 0.25, 0.3]),
    ):
        print(f"| {name} | {gap_coverage(sizes, rates, files):.1%} |")


if __name__ == "__main__":
    main()
