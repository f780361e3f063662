"""Small runs of the simulation study in scripts/."""

import random
from functools import partial
from itertools import groupby

import pytest
from scipy.stats import binom

from confusion_calculator.stats.metrics import CATALOGUE
from scripts.simulation import designs, groups, intervals, surveys
from scripts.simulation.claims import Classes
from scripts.simulation.populations import Population
from scripts.simulation.rates import COVERAGE, FALSE_CLAIMS, FOUND, Setting, rates
from scripts.simulation.settings import NO_DIFFERENCE, RATING_FIGURES, SETTINGS
from scripts.simulation.tables import Rate, table


def coverage(trial, population, samples, outcomes=()):
    return rates(Setting(COVERAGE, "", str(population), partial(trial, population), samples, outcomes))


def once(trial, samples, outcomes=()):
    return rates(Setting(FOUND, "", "", trial, samples, outcomes))


def listed(wanted):
    return pytest.mark.parametrize("setting", list(filter(wanted, SETTINGS)), ids=lambda s: f"{s.row}: {s.name}")


def test_a_small_simulation_holds_its_coverage():
    found = coverage(intervals.one_matrix, Population(3, 300, 20, 0.9), 300)
    assert found.keys() >= CATALOGUE.keys()
    assert all(0.9 <= rate <= 0.995 for rate in found.values()), found


@pytest.mark.parametrize("trial", [intervals.one_matrix, partial(intervals.real_use, of="actual")])
def test_many_classes_hold_their_coverage(trial):
    found = coverage(trial, Population(40, 320, 1, 0.7), 150)
    assert {"macro f1", "weighted precision"} <= found.keys()
    assert min(found.values()) >= 0.9, found


@pytest.mark.parametrize("errors", ["adjacent", "tapering"])
def test_ratings_hold_their_coverage(errors):
    found = coverage(intervals.one_matrix, Population(5, 100, 1, 0.7, errors), 300, RATING_FIGURES)
    assert found.keys() == set(RATING_FIGURES) - ({"within_one_step"} if errors == "adjacent" else set())
    assert min(found.values()) >= 0.9, found


@pytest.mark.parametrize("truth", NO_DIFFERENCE)
def test_false_claims_are_rare(truth):
    trial, claims, _ = NO_DIFFERENCE[truth]
    # A true rate of 5% gives more than this in one run of a hundred.
    most = binom.ppf(0.99, 200, FALSE_CLAIMS.limit) / 200
    assert max(once(partial(trial, Classes(5, 40, 5, 0.8)), 200, claims).values()) <= most


@listed(lambda setting: setting.target == FOUND)
def test_clear_differences_are_found(setting):
    least = 0.9 if setting.row.startswith("A group") or setting.name.startswith("5 paired") else 0.5
    assert min(rates(setting._replace(samples=100)).values()) >= least


@listed(lambda setting: setting.row.startswith("Groups") and setting.target == FALSE_CLAIMS)
def test_a_group_like_the_rest_seldom_stands_out(setting):
    most = 0.05 if setting.row == "Groups that are alike" else 0.06
    assert max(rates(setting._replace(samples=300)).values()) <= most


@pytest.mark.parametrize(("models", "paired"), [(3, True), (20, True), (5, False)])
def test_equal_models_are_seldom_called_behind(models, paired):
    assert once(partial(groups.models, models, 300, paired=paired), 300)["one like the rest is named"] <= 0.05


def test_the_largest_gap_holds_the_truth_though_it_was_picked():
    assert once(partial(groups.largest_gap, [50] * 30, [0.1] * 30), 300)["largest gap"] >= 0.95


@pytest.mark.parametrize("study", [designs.Study(35, "even"), designs.Study(200, "single", spread=0.7)], ids=str)
def test_a_design_holds_its_coverage(study):
    found = coverage(designs.one_matrix, study, 200)
    assert all(0.9 <= rate <= 0.995 for rate in found.values()), found


@pytest.mark.parametrize("trial", [designs.verdict, partial(designs.groups, number=2, nested=True)])
def test_units_make_no_false_claims(trial):
    found = once(partial(trial, designs.Study(35, "even")), 150)
    assert max(found.values()) <= binom.ppf(0.99, 150, FALSE_CLAIMS.limit) / 150, found


@pytest.mark.parametrize(
    "survey",
    [
        surveys.Survey("actual", 60, 99, (0.07, 0.015)),
        surveys.Survey("predicted", 60, 99, (0.07, 0.015)),
        surveys.Survey("difficulty", 60, 99, (0.3, 0.015), stratified=True),
        surveys.Survey("difficulty", 25, 1, (0.01, 0.01), rows=15, failing=0.02),
    ],
    ids=str,
)
def test_errors_that_a_sample_often_misses_leave_the_coverage_whole(survey):
    found = coverage(surveys.one_matrix, survey, 150)
    assert min(found.values()) >= 0.9, found


@pytest.mark.parametrize("trial", [surveys.verdict, surveys.summary])
def test_heavy_cases_without_errors_make_no_false_claims(trial):
    found = once(partial(trial, surveys.Survey("actual", 60, 99, (0.3, 0.003))), 100)
    assert max(found.values()) <= binom.ppf(0.99, 100, FALSE_CLAIMS.limit) / 100, found


def test_every_row_of_the_study_runs():
    for _, settings in groupby(SETTINGS, lambda each: (each.target, each.row)):
        setting = random.Random(0).choice(list(settings))
        assert rates(setting._replace(samples=3), most_rounds=1), setting.row


def test_a_table_gives_the_mean_of_all_settings_and_the_worst_of_those_held_to_the_limit():
    held, free = (Setting(COVERAGE, "Row", name, None, 1, held_to_limit=name == "big") for name in ("big", "small"))
    found = [Rate(held, "f1", 0.89), Rate(held, "mcc", 0.99), Rate(free, "f1", 0.88), Rate(free, "mcc", 1.0)]
    assert list(table(COVERAGE, found, each_outcome=False))[3:] == ["| Row | 2 | 94.0 | **89.0** | f1; big |"]
    assert list(table(COVERAGE, found, each_outcome=True))[3:] == [
        "| Row: f1 | 2 | **88.5** | **89.0** | big |",
        "| Row: mcc | 2 | **99.5** | 99.0 | big |",
    ]
