"""The raters' coefficients and the verdict on a judge, against other tools and the definitions."""

import json

import krippendorff
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

import confusion_calculator as cc
from tests.rated import LABELS, by_pairs, rated


@pytest.mark.parametrize("name", ["four_raters.csv", "pandalm.csv", "hatecheck.csv"])
def test_public_files_give_the_reference_values_with_no_option(shared, name):
    expected = json.loads((shared / "raters/reference.json").read_text())[name]
    found = cc.from_file(shared / "raters" / name).agreement
    assert found.raters == expected.pop("raters")
    assert {key: getattr(found, key).value for key in expected} == pytest.approx(expected, abs=1e-9)


def test_the_public_judge_is_worse_than_people(shared):
    report = cc.from_file(shared / "raters/pandalm.csv")
    assert report.lead == (
        "People agree with each other on 92.0% of items. The judge agrees with them on 68.9%, which is clearly worse. "
        "It almost never says tie when a person does."
    )
    assert (report.agreement.judge.verdict, report.agreement.judge.unanswered) == ("worse", 25)


@pytest.mark.parametrize("seed", range(12))
def test_alpha_is_the_krippendorff_packages(seed):
    random = np.random.default_rng(seed)
    points = np.sort(random.choice(np.arange(1, 8), random.integers(3, 6), replace=False)).astype(float)
    table = random.choice(points, (random.integers(2, 7), 40))
    table = np.where(
        random.random(table.shape) < 0.3, np.nan, np.where(random.random(table.shape) < 0.5, table[0], table)
    )
    found = cc.from_ratings(dict(zip("abcdef", table, strict=False)), order=points.astype(int)).agreement
    assert found.alpha.value == pytest.approx(krippendorff.alpha(table, level_of_measurement="nominal"), abs=1e-9)
    assert found.alpha_interval.value == pytest.approx(krippendorff.alpha(table), abs=1e-9)


def test_the_weighted_figures_of_gwets_own_example(shared):
    """Gwet's Handbook of Inter-Rater Reliability gives these for Krippendorff's four raters."""
    found = cc.from_file(shared / "raters/four_raters.csv").agreement
    values = found.observed_weighted.value, found.fleiss_kappa_weighted.value, found.gwet_ac2.value
    assert values == pytest.approx((0.9754, 0.8649, 0.9140), abs=5e-5)


@pytest.mark.parametrize("seed", range(5))
def test_the_gap_follows_its_definition_with_gaps_and_blanks(seed):
    frame = rated(80, 4, gaps=0.4, seed=seed, judge=0.4)
    frame.loc[::9, "judge"] = None
    found = cc.from_ratings(frame, "judge").agreement.judge
    assert found.kappa_gap.value == pytest.approx(by_pairs(frame.drop(columns="judge"), frame.judge), abs=1e-12)


def test_pairs_have_cohens_kappa_and_open_in_the_matrix():
    frame = rated(gaps=0.2)
    for pair in cc.from_ratings(frame).agreement.pairs:
        both = frame[pair.raters].dropna()
        assert (pair.items, pair.kappa) == (len(both), pytest.approx(cohen_kappa_score(*both.T.to_numpy())))
        assert cc.from_ratings(frame, pair=pair.raters).counts == pd.crosstab(*both.T.to_numpy()).to_numpy().tolist()


def test_the_matrix_sets_a_judge_against_the_majority_and_leaves_ties_to_the_coefficients():
    people = {"a": list("xxyyxy"), "b": list("xxyyyx"), "c": [*"xyyx", None, None]}
    report = cc.from_ratings(people, ["x", "y", "y", None, "x", "x"])
    assert (report.counts, report.unanswered) == ([[1, 1], [0, 1]], [0, 1])
    assert (report.agreement.items, report.agreement.disputed, report.agreement.judge.missed) == (6, 4, 0)


@pytest.mark.parametrize(
    ("items", "guesses", "verdict"), [(900, 0.2, "as_good"), (900, 0.5, "worse"), (40, 0.2, "unclear")]
)
def test_verdicts(items, guesses, verdict):
    judge = cc.from_ratings(rated(items, judge=guesses), "judge").agreement.judge
    assert (judge.verdict, judge.more_items is None) == (verdict, verdict != "unclear")


def test_as_many_more_items_as_it_asks_for_settle_it():
    frame = rated(60, judge=0.2, seed=3)
    more = cc.from_ratings(frame, "judge").agreement.judge.more_items
    assert (
        cc.from_ratings(pd.concat([frame] * (2 + more // 60), ignore_index=True), "judge").agreement.judge.verdict
        != "unclear"
    )


@pytest.mark.parametrize("guesses", [0.1, 0.97])
def test_a_judge_that_never_reads_the_items_does_not_pass_even_beside_people_who_hardly_do(guesses):
    assert cc.from_ratings(rated(5000, guesses=guesses), ["ant"] * 5000).agreement.judge.verdict != "as_good"


def test_judges_are_ranked():
    frame = rated(600, poor=0.6, good=0.1, fair=0.12)
    report = cc.from_ratings(frame.iloc[:, :3], frame.iloc[:, 3:])
    ranked = [(judge.name, judge.behind_best) for judge in report.agreement.judges]
    assert (sorted(ranked[:2]), ranked[2]) == ([("fair", False), ("good", False)], ("poor", True))
    assert f"The judge {ranked[0][0]} agrees with them" in " ".join(str(report).split())
    with pytest.raises(cc.InputError, match="Say which"):
        report.check(fail_under={"kappa_gap": -0.1})
    assert report.check(fail_under={"kappa_gap": -0.1}, judge="good").agreement.judge.name == "good"


def test_a_careless_person_stands_apart():
    found = cc.from_ratings(rated(300, 4, careless=0.7)).agreement
    assert [person.name for person in found.people if person.stands_apart] == ["careless"]
    assert "careless stands apart" in found.summary


def test_copies_within_units_add_no_certainty():
    frame = rated(60, judge=0.3)
    once = cc.from_ratings(frame, "judge").agreement
    copied = cc.from_ratings(
        frame.loc[frame.index.repeat(8)].reset_index(drop=True), "judge", unit=np.arange(480) // 8
    ).agreement
    for own, theirs in (copied.fleiss_kappa, once.fleiss_kappa), (copied.judge.kappa_gap, once.judge.kappa_gap):
        assert own.numbers == pytest.approx(theirs.numbers, abs=0.02)


def test_perfect_agreement_keeps_a_wide_interval_on_few_items():
    alpha = cc.from_ratings(rated(20, guesses=0)).agreement.alpha
    assert alpha.value == 1
    assert 0.6 < alpha.low < 0.9


def test_a_crowd_has_no_table_of_pairs():
    random = np.random.default_rng(0)
    workers = np.array([random.choice(1000, 5, replace=False) for _ in range(2000)])
    labels = LABELS[
        np.where(
            random.random(workers.shape) < 0.3, random.integers(3, size=workers.shape), np.arange(2000)[:, None] % 3
        )
    ]
    found = cc.from_frame(
        {"item": np.arange(10_000) // 5, "worker": workers.ravel(), "label": labels.ravel()}
    ).agreement
    counts = np.stack([(labels == label).sum(axis=1) for label in LABELS[:3]], axis=1)
    assert found.alpha.value == pytest.approx(krippendorff.alpha(value_counts=counts, level_of_measurement="nominal"))
    assert (len(found.raters), found.pairs) == (1000, [])


@pytest.mark.parametrize("judge", [None, "judge"])
def test_people_are_not_called_a_model(judge):
    report = cc.from_ratings(rated(judge=0.2), judge)
    assert not {"model", "baseline"} & set(f"{report} {report.methods}".lower().replace(".", " ").split())
