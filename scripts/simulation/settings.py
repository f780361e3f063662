"""Every setting of the study. A trial is a partial of a module's function, so that it can go to another process."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib.util import find_spec
from itertools import product
from typing import Any

import numpy as np

from confusion_calculator.stats.class_metrics import AVERAGED

from . import claims, designs, groups, intervals, label_sets, probabilities, raters, surveys
from .claims import Classes
from .designs import Study
from .groups import Groups
from .populations import Population
from .probabilities import Model
from .product import Outcomes
from .raters import Panel
from .rates import CAUTIOUS, COVERAGE, FALSE_CLAIMS, FOR_CONTRAST, FOUND, Setting, Target
from .scores import Scores, scores
from .surveys import Repeats, Survey, random_survey

_IMBALANCES = (1, 20)
_ACCURACIES = (None, 0.7, 0.9, 0.98)
RATING_FIGURES = ("kappa_linear", "kappa_quadratic", "within_one_step", "mean_signed_difference")
_FALSELY, _RIGHTLY = ("one like the rest is named",), ("the one that differs is named",)


def row(
    target: Target,
    title: str,
    trial: Callable[..., Outcomes],
    truths: Iterable[Any],
    samples: int,
    outcomes: tuple[str, ...] = (),
) -> Iterator[Setting]:
    """A setting of `trial(truth, random)` for each truth. One where a class expects under five cases has no limit."""
    for truth in truths:
        held = not isinstance(truth, Population) or truth.expects_five_each
        yield Setting(target, title, str(truth), partial(trial, truth), samples, outcomes, held)


def _ratings(*patterns: str) -> list[Population]:
    scales = ((3, None), (5, None), (10, None), (4, (1, 2, 4, 5)))
    crossed = product(scales, (50, 200, 1000), _IMBALANCES, (0.6, 0.9), patterns)
    return [
        Population(size, cases, imbalance, accuracy, errors, positions)
        for (size, positions), cases, imbalance, accuracy, errors in crossed
    ]


def _matrices() -> Iterator[Setting]:
    few = [Population(*fields) for fields in product((2, 3, 8), (30, 100, 300, 1000, 10000), _IMBALANCES, _ACCURACIES)]
    many = [
        Population(classes, classes * per_class, imbalance, accuracy)
        for classes, per_class, imbalance, accuracy in product((20, 50, 100), (5, 10, 40), _IMBALANCES, _ACCURACIES)
    ]
    ways: dict[str, Callable[..., Outcomes]] = {
        "one matrix": intervals.one_matrix,
        "real use, by actual": partial(intervals.real_use, of="actual"),
        "real use, by predicted": partial(intervals.real_use, of="predicted"),
        "a difference": intervals.difference,
    }
    for title, populations, samples, figures in (
        ("2 to 8 classes", few, 500, ()),
        ("20 to 100 classes", many, 100, ()),
        ("Ratings", _ratings("adjacent", "lenient", "tapering"), 250, RATING_FIGURES),
    ):
        for way, trial in ways.items():
            yield from row(COVERAGE, f"{title}, {way}", trial, populations, samples, figures)
    # No class need expect five cases here, and the limit holds all the same.
    rare = [Population(classes, classes * 5, 20, accuracy) for classes in (50, 100) for accuracy in _ACCURACIES]
    averages = tuple(f"macro {key}" for key in AVERAGED)
    for setting in row(CAUTIOUS, "Averages over rare classes", intervals.one_matrix, rare, 100, averages):
        yield setting._replace(held_to_limit=True)
    yield from row(COVERAGE, "Ratings with gross errors", intervals.one_matrix, _ratings("slips"), 250, RATING_FIGURES)
    yield from row(COVERAGE, "A paired difference", intervals.paired_difference, few, 500)
    # A checker at chance has no true rate to find.
    checkers = [truth for truth in few if truth.classes == 2 and truth.accuracy]
    for rate, new_cases in product((0.02, 0.12, 0.5), (100, 5000)):
        trial = partial(intervals.true_rate, rate=rate, new_cases=new_cases)
        for setting in row(COVERAGE, "The true rate", trial, checkers, 500):
            yield setting._replace(name=f"{setting.name}; {rate:.0%} of {new_cases:,} new cases")
    if find_spec("pycm"):
        yield from row(FOR_CONTRAST, "PyCM's default, 2 to 8 classes", intervals.pycm_matrix, few, 250)


def _scores() -> Iterator[Setting]:
    crossed = product((30, 100, 300, 1000, 10_000), (0.5, 0.2, 0.05), (0.5, 0.7, 0.9, 0.98), (False, True))
    truths = [Scores(*fields) for fields in crossed if fields[0] * fields[1] >= 5]
    unrated = [truth for truth in truths if not truth.rated]
    yield from row(
        COVERAGE, "Scores, the areas", scores, truths, 400, ("AUC", "average precision", "difference in AUC")
    )
    near_one = [Scores(*fields, rated=False) for fields in product((100, 300, 1000), (0.5, 0.2), (0.99, 0.998))]
    yield from row(CAUTIOUS, "Scores, AUC near 1", scores, near_one, 400, ("AUC",))
    yield from row(COVERAGE, "Scores, the threshold for new cases", scores, unrated, 400, ("recall for new cases",))
    yield from row(FOR_CONTRAST, "Scores, a threshold picked on the cases", scores, unrated, 400, ("recall as chosen",))


_VERDICTS = ("better or worse", "mixed", "a class changed")
# For each truth without a difference: its trial, the claims that would be false, and the classes that it can use.
NO_DIFFERENCE: dict[str, tuple[Callable[..., Outcomes], tuple[str, ...], Callable[[Classes], bool]]] = {
    "Accuracy equals the baseline": (
        claims.at_the_baseline,
        ("beats the baseline", "below the baseline"),
        lambda truth: truth.recall == 0.7,
    ),
    "Equal recalls": (claims.equal_classes, ("weakest class",), lambda truth: truth.classes > 2),
    "Errors up and down alike": (claims.ratings, ("rates higher or lower",), lambda truth: truth.classes in (3, 8)),
    "Equal models, same class totals": (claims.same_totals, _VERDICTS, bool),
    "Equal models, two random samples": (claims.two_samples, _VERDICTS, bool),
    "Equal models, opposite class mixes": (claims.other_mix, _VERDICTS, lambda truth: truth.spread > 1),
    "Equal models, paired": (claims.paired, _VERDICTS, bool),
}


def _claims() -> Iterator[Setting]:
    grid = [Classes(*fields) for fields in product((2, 3, 8, 20), (10, 50, 1000), _IMBALANCES, (0.7, 0.95))]
    for title, (trial, false_claims, usable) in NO_DIFFERENCE.items():
        yield from row(FALSE_CLAIMS, title, trial, filter(usable, grid), 200, false_claims)

    def clear(
        title: str, trial: Callable[..., Outcomes], truth: Classes, *wanted: str, **how: Any
    ) -> Iterator[Setting]:
        return row(FOUND, title, partial(trial, **how), [truth], 200, wanted)

    two, three, eight = Classes(2, 200, 20, 0.8), Classes(3, 200, 1, 0.8), Classes(8, 100, 1, 0.8)
    halved, traded = (1 + three.recalls) / 2, np.append(eight.recalls[:-1] + 0.1, 0.5)
    yield from clear("70% right", claims.equal_classes, Classes(2, 50, 1, 0.7), "beats the baseline")
    yield from clear(
        "One recall of 55% among 80%", claims.given_recalls, eight, "weakest class", recalls=[0.55] + [0.8] * 7
    )
    yield from clear(
        "Four errors in five go up", claims.ratings, Classes(5, 60, 1, 0.7), "rates higher or lower", upward=0.8
    )
    yield from clear("Errors halved", claims.same_totals, three, "better", second=halved)
    yield from clear(
        "Errors halved, at the opposite mix", claims.other_mix, three._replace(spread=5), "better", second=halved
    )
    yield from clear(
        "Errors halved, with a rare class", claims.same_totals, two, "better", second=(1 + two.recalls) / 2
    )
    yield from clear(
        "Errors cut from 20% to 12%, paired", claims.paired, three._replace(cases=100), "better", new_errors=0.1
    )
    yield from clear(
        "One recall falls from 87% to 50%, the rest rise 10 points",
        claims.same_totals,
        eight,
        "a class changed",
        "mixed",
        second=traded,
    )


def _groups() -> Iterator[Setting]:
    alike = {
        "2 groups of 2,000": Groups([2000] * 2, [0.8, 0.9], [0.5, 0.5]),
        "5 groups of 200": Groups([200] * 5, [0.8, 0.9], [0.5, 0.5]),
        "30 groups of 100": Groups([100] * 30, [0.8, 0.9], [0.5, 0.5]),
        "50 groups of 10": Groups([10] * 50, [0.8, 0.9], [0.5, 0.5]),
        "50 groups of 20,000": Groups([20_000] * 50, [0.8, 0.9], [0.5, 0.5]),
        "12 groups of 5 to 10,240, 1% errors": Groups([5 * 2**i for i in range(12)], [0.99, 0.99], [0.5, 0.5]),
        "20 groups of 300, a class of 2%": Groups([300] * 20, [0.6, 0.98], [0.02, 0.98]),
        "10 groups of 500, other class mixes": Groups([500] * 10, [0.6, 0.95]),
        "10 groups of 500, other mixes of 10 classes": Groups([500] * 10, np.linspace(0.5, 0.98, 10).tolist()),
    }
    unlike = {
        "10 of 200; one gets 75%, not 90%": Groups([200] * 10, [0.9] * 2, [0.5] * 2, [0.75] * 2),
        "10 of 200 in 10 classes; one gets 75%, not 90%": Groups([200] * 10, [0.9] * 10, [0.1] * 10, [0.75] * 10),
        "10 of 200; one has recalls of 72% and 98%, not 85%": Groups([200] * 10, [0.85] * 2, [0.5] * 2, [0.72, 0.98]),
        "4 of 250; one of 4,000 gets 80%, not 90%": Groups([4000, *[250] * 4], [0.9] * 2, [0.5] * 2, [0.8] * 2),
    }
    for name, truth in alike.items():
        yield Setting(FALSE_CLAIMS, "Groups that are alike", name, partial(groups.groups, truth), 1000, _FALSELY)
    for name, truth in unlike.items():
        yield Setting(
            FALSE_CLAIMS, "Groups beside one that differs", name, partial(groups.groups, truth), 1000, _FALSELY
        )
        yield Setting(FOUND, "A group that differs", name, partial(groups.groups, truth), 1000, _RIGHTLY)
    for name, sizes, rates in (
        ("2 groups of 200, both at 10%", [200] * 2, [0.1] * 2),
        ("30 groups of 50, all at 10%", [50] * 30, [0.1] * 30),
        ("10 groups of 1,000, all at 50%", [1000] * 10, [0.5] * 10),
        ("10 groups of 5 to 2,560, all at 2%", [5 * 2**i for i in range(10)], [0.02] * 10),
        ("5 groups of 100, from 10% to 30%", [100] * 5, [0.1, 0.15, 0.2, 0.25, 0.3]),
    ):
        # It holds for every pair of groups at once, so for the one picked it may hold more often than it must.
        target = COVERAGE._replace(title="95% intervals for every pair at once", mean=(0.935, 1.0))
        yield Setting(target, "The largest gap between groups", name, partial(groups.largest_gap, sizes, rates), 500)


def _models() -> Iterator[Setting]:
    for count, cases, paired, handicap in (
        *((2, 2000, True, 0), (5, 100, True, 0), (5, 2000, True, 0), (20, 1000, True, 0), (5, 2000, False, 0)),
        *((5, 1000, True, 0.05), (5, 1000, False, 0.05)),
    ):
        name = f"{count} {'paired' if paired else 'unpaired'} models on {cases:,} cases"
        trial = partial(groups.models, count, cases, paired=paired, handicap=handicap)
        title = "Models beside one that is behind" if handicap else "Several equal models"
        yield Setting(FALSE_CLAIMS, title, name, trial, 500, _FALSELY)
        if handicap:
            yield Setting(FOUND, "A model 5 points behind", name, trial, 500, _RIGHTLY)


def _designs() -> Iterator[Setting]:
    crossed = product((20, 50, 200), ("even", "skewed"), (0.02, 0.2, 0.5), (0, 0.7), ((0.8, 3), (0.92, 2)))
    units = [Study(number, sizes, alike, spread, *model) for number, sizes, alike, spread, model in crossed]
    units += [Study(number, "even", 0.2, 0.7, strata=5) for number in (20, 50, 200)]
    crossed_weights = product((50, 200, 1000), (0.5, 1.0), ((0.8, 3), (0.92, 2)))
    weights = [Study(number, "single", 0, spread, *model) for number, spread, model in crossed_weights]
    for title, studies in (("Units", units), ("Weights", weights)):
        two = [truth for truth in studies if truth.classes == 2]
        yield from row(COVERAGE, f"{title}, one matrix", designs.one_matrix, studies, 300)
        yield from row(COVERAGE, f"{title}, real use", designs.real_use, studies, 300)
        yield from row(COVERAGE, f"{title}, a paired difference", designs.difference, studies, 300)
        yield from row(COVERAGE, f"{title}, the true rate", designs.true_rate, two, 400)
        yield from row(COVERAGE, f"{title}, scores", designs.scores, two, 400)
        yield from row(FALSE_CLAIMS, f"{title}, the summary", designs.summary, studies, 400)
        yield from row(FALSE_CLAIMS, f"{title}, two equal models", designs.verdict, studies, 400)
        yield from row(FALSE_CLAIMS, f"{title}, four equal models", designs.ranking, studies, 400)
        groupings = [(2, True, ""), (6, True, "")]
        if studies is units:
            groupings = [(2, True, " of whole units"), (6, True, " of whole units"), (6, False, " across units")]
        for number, nested, kind in groupings:
            trial = partial(designs.groups, number=number, nested=nested)
            name = f"{title}, {number} equal groups{kind}"
            yield from row(FALSE_CLAIMS, name, trial, studies, 400, (*_FALSELY, "a trend", "a gap in precision"))
    maps = [Study(*fields) for fields in product((150, 600), ["single"], [0], [0], (0.8, 0.95), (2, 4))]
    yield from row(COVERAGE, "Strata, a map's sample", designs.map_sample, maps, 300)
    clear = [Study(100, "even")]
    better = partial(designs.verdict, handicap=0.06)
    worse = partial(designs.groups, number=4, nested=True, handicap=0.2)
    yield from row(FOUND, "Units, a model 6 points ahead", better, clear, 200, ("better or worse",))
    yield from row(FOUND, "Units, a group 20 points behind", worse, clear, 200, _RIGHTLY)


def _surveys() -> Iterator[Setting]:
    crossed = list(product((60, 300), (10, 99), ((0.07, 0.003), (0.07, 0.015), (0.3, 0.03))))
    for title, by in (
        ("Weights that follow the class", "actual"),
        ("Weights that follow the prediction", "predicted"),
        ("Hard and easy strata", "difficulty"),
    ):
        drawn = [Survey(by, *fields, stratified=by == "difficulty") for fields in crossed]
        yield from row(CAUTIOUS, title, surveys.one_matrix, drawn, 300)
        if by != "predicted":
            yield from row(CAUTIOUS, f"{title}, scores", surveys.scores, drawn, 300)
            yield from row(FALSE_CLAIMS, f"{title}, two equal models", surveys.verdict, drawn, 300)
        if by == "actual":
            yield from row(FALSE_CLAIMS, f"{title}, the summary", surveys.summary, drawn, 300)
    failing = product((15, 50), (0.01, 0.1), (0.01, 0.03, 0.08))
    units = [Survey("difficulty", number, 1, (rate, rate), rows=15, failing=share) for number, rate, share in failing]
    yield from row(CAUTIOUS, "Rare failing units", surveys.one_matrix, units, 300)
    repeats = [Repeats(*fields) for fields in product((60, 200), (3, 10), (1.0, 2.0, 3.0))]
    yield from row(COVERAGE, "Repeated folds", surveys.repeated_folds, repeats, 300)
    yield from row(CAUTIOUS, "Random designs", surveys.one_matrix, map(random_survey, range(2000, 2050)), 200)


def _probabilities() -> Iterator[Setting]:
    kinds = [(2, 1.0, 0), (2, 3.0, 0), (2, 1.0, -3.0), (3, 2.0, 0), (10, 2.0, 0), (10, 8.0, 0)]
    sizes_by_design: Any = {
        "independent": (60, 200, 2000),
        "units": (400, 2000),
        "weights": (200, 2000),
        "class weights": (200, 2000),
    }
    for design, sizes in sizes_by_design.items():
        title = "Probabilities" if design == "independent" else f"Probabilities with {design}"
        right = [Model(k, n, signal, rarity=rarity, design=design) for (k, signal, rarity), n in product(kinds, sizes)]
        every = [truth._replace(stretch=stretch) for truth in right for stretch in (1.0, 1.5, 0.6)]
        yield from row(CAUTIOUS, title, probabilities.figures, every, 200)
        yield from row(FALSE_CLAIMS, f"{title}, the verdict", probabilities.verdict, right, 400, ("any verdict",))
        yield from row(FALSE_CLAIMS, f"{title}, a safe cut misses", probabilities.safe_cuts, right, 200)
        yield from row(FALSE_CLAIMS, f"{title}, four equal models", probabilities.ranking, right, 200)
    for name, wrong in (
        ("overconfident", Model(10, 500, 2.0, stretch=1.5)),
        ("underconfident", Model(2, 500, 2.0, stretch=0.6)),
        ("too_high", Model(2, 500, 1.0, shift=0.7)),
        ("too_low", Model(2, 1000, 1.0, rarity=-3.0, shift=-0.7)),
    ):
        yield from row(FOUND, "Probabilities that are off", probabilities.verdict, [wrong], 200, (name,))


def _raters() -> Iterator[Setting]:
    shares = [(0.5, 0.5), (0.9, 0.1), (0.5, 0.3, 0.2)]
    designs: Any = {"independent": shares, "gaps": shares, "units": shares, "scale": [(0.1, 0.2, 0.3, 0.3, 0.1)]}
    for design, classes in designs.items():
        title = {"independent": "Raters", "scale": "Raters on a scale"}.get(design, f"Raters with {design}")
        sizes = (50, 150, 500) if design == "units" else (20, 50, 150, 500)
        crossed = product(sizes, (2, 3, 6), classes, (0.01, 0.05, 0.15, 0.35))
        panels = [Panel(*fields)._replace(design=design, judges=(1.0,)) for fields in crossed]
        yield from row(COVERAGE, title, raters.figures, panels, 300)
        equal = [panel._replace(judges=(1.0,) * 3) for panel in panels]
        false = ("worse", "a person stands apart", "a judge is behind")
        yield from row(FALSE_CLAIMS, f"{title}, all alike", raters.claims, equal, 300, false)
        behind = map(raters.at_the_margin, panels)
        yield from row(FALSE_CLAIMS, f"{title}, a judge at the margin", raters.claims, behind, 300, ("as_good",))
    lazy = [
        Panel(n, 3, (0.95, 0.05), guesses, judges=(math.inf,)) for n in (50, 500) for guesses in (0.1, 0.4, 0.7, 0.9)
    ]
    yield from row(FALSE_CLAIMS, "Raters, a judge that always says one class", raters.claims, lazy, 200, ("as_good",))
    for items, factor, verdict in ((300, 1.0, "as_good"), (500, 1.0, "as_good"), (150, 3.0, "worse")):
        panel = Panel(items, 3, (0.5, 0.5), 0.15, judges=(factor,))
        yield from row(FOUND, f"Raters, {verdict} on {items} items", raters.claims, [panel], 300, (verdict,))


def _label_sets() -> Iterator[Setting]:
    for design in ("independent", "labels go together", "units"):
        sizes = (200, 1000) if design == "units" else (50, 200, 1000)
        crossed = product(sizes, (3, 10, 50), (0.02, 0.1, 0.3))
        taggers = [label_sets.Tagger(*fields)._replace(design=design) for fields in crossed]
        yield from row(COVERAGE, f"Sets of labels, {design}", label_sets.figures, taggers, 300)


SETTINGS = [
    *_matrices(),
    *_scores(),
    *_probabilities(),
    *_raters(),
    *_label_sets(),
    *_claims(),
    *_groups(),
    *_models(),
    *_designs(),
    *_surveys(),
]
