"""The figures of probabilities, against scikit-learn and SciPy, and the verdict on them."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

import confusion_calculator as cc
from confusion_calculator.stats import safe_cuts
from tests.probable import NAMES, drawn, frame_of, softmax

EXACT = {"abs": 1e-9, "rel": 0}


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize("classes", [2, 3, 10, 100])
def test_values_are_scikit_learns(classes, tied, weighted):
    actual, table = drawn(40 * classes + 100, classes, stretch=1.3)
    random = np.random.default_rng(1)
    if tied:
        table = np.array([random.multinomial(20, row) for row in table]) / 20
    weight = random.lognormal(size=len(actual)) if weighted else None
    report = cc.from_probabilities(actual, table, weight=weight)
    found, given = report.probabilities, table[:, 1] if classes == 2 else table
    assert report.counts == metrics.confusion_matrix(actual, table.argmax(axis=1)).tolist()
    assert found.brier.value == pytest.approx(metrics.brier_score_loss(actual, given, sample_weight=weight), **EXACT)
    assert found.log_loss.value == pytest.approx(metrics.log_loss(actual, table, sample_weight=weight), **EXACT)
    area = metrics.roc_auc_score(actual, given, multi_class="ovr", sample_weight=weight)
    assert found.auc.value == pytest.approx(area, **EXACT)
    assert list(found.top_k) == [k for k in "235" if int(k) < classes]
    for k, figure in found.top_k.items():
        share = metrics.top_k_accuracy_score(actual, table, k=int(k), sample_weight=weight)
        assert figure.value == pytest.approx(share, **EXACT)
    assert found.zeros == (table[np.arange(len(actual)), actual] == 0).sum()
    assert (found.slope is None) == (classes > 2)


def test_over_a_million_scores_keep_their_losses():
    actual, table = drawn(1_100_000, 2, signal=3)
    score = np.r_[1 - actual[:3], table[3:, 1]]
    found = cc.from_scores(actual, score).probabilities
    assert found.log_loss.value == pytest.approx(metrics.log_loss(actual, score), **EXACT)
    assert found.brier.value == pytest.approx(metrics.brier_score_loss(actual, score), **EXACT)
    assert (found.cases, found.zeros) == (1_100_000, 3)


def test_the_slope_is_a_logistic_regressions():
    actual, table = drawn(800, 2, stretch=1.6)
    log_odds = np.log(table[:, 1:] / table[:, :1])
    fit = LogisticRegression(C=np.inf, tol=1e-12).fit(log_odds, actual)
    slope = cc.from_scores(actual, table[:, 1]).probabilities.slope
    assert slope.value == pytest.approx(fit.coef_[0, 0], abs=1e-6)
    assert slope.low < 1 / 1.6 < slope.high < 1
    assert "do not overlap" in cc.from_scores([0, 0, 1, 1], [0.1, 0.2, 0.8, 0.9]).probabilities.slope.reason


def test_the_curve_and_its_error_follow_from_equal_bins():
    actual, table = drawn(1000, 3, stretch=2)
    order = np.argsort(table.max(axis=1))
    said, right = table.max(axis=1)[order].reshape(10, -1), (table.argmax(axis=1) == actual)[order].reshape(10, -1)
    found = cc.from_probabilities(actual, table).probabilities
    assert [point.probability for point in found.curve] == pytest.approx(said.mean(axis=1))
    assert [point.observed.value for point in found.curve] == pytest.approx(right.mean(axis=1))
    band = stats.binomtest(int(right[0].sum()), 100).proportion_ci(1 - 0.05 / 10)
    assert found.curve[0].observed.numbers[1:] == pytest.approx(tuple(band))
    squares = (right.mean(axis=1) - said.mean(axis=1)) ** 2 - right.var(axis=1, ddof=1) / 100
    assert found.calibration_error.value == pytest.approx(squares.mean() ** 0.5)


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize(("stretch", "verdict"), [(1, "no_sign"), (1.7, "overconfident"), (0.5, "underconfident")])
def test_the_verdict_names_the_fault(classes, stretch, verdict):
    found = cc.from_probabilities(*drawn(1500, classes, stretch)).probabilities
    assert found.verdict == verdict
    assert ("When it" in found.summary) == (verdict != "no_sign")


def test_too_high_for_one_class_is_too_low_for_the_other():
    actual, table = drawn(1500, 2, signal=1)
    shifted = softmax(np.log(table) + np.array([0, 0.8]))
    assert cc.from_probabilities(actual, shifted).probabilities.verdict == "too_high"
    assert cc.from_probabilities(actual, shifted, positive=0).probabilities.verdict == "too_low"
    frame = pd.DataFrame({"truth": actual, "pred": shifted.argmax(axis=1), "p0": shifted[:, 0], "p1": shifted[:, 1]})
    assert cc.from_frame(frame, positive=0).probabilities.verdict == "too_low"


def test_gaps_that_cancel_in_the_test_are_still_found():
    confidence, rate = np.repeat([0.5, 0.9], 2000), np.repeat([0.666, 0.85], 2000)
    right = np.tile(np.arange(2000), 2) < rate * 2000
    frame = {"truth": np.where(right, "a", "b"), "pred": np.full(4000, "a"), "confidence": confidence}
    frame["pred"][0] = frame["truth"][0] = "c"
    assert cc.from_frame(frame).probabilities.verdict != "no_sign"


def test_a_probability_of_zero_is_counted_and_named():
    actual, table = drawn(100)
    rest = metrics.log_loss(actual[1:], table[1:])
    table[0] = np.roll([0, 0.5, 0.5], actual[0])
    report = cc.from_probabilities(actual, table)
    assert "probability of 0 in 1 case" in report.probabilities.summary
    assert f"would be {rest:.3f} without" in report.probabilities.summary
    assert f"“{actual[0]}” at position 0" in report.notes[0]


def test_units_that_are_copies_add_nothing():
    actual, table = drawn(150, stretch=1.15)
    once = cc.from_probabilities(actual, table).probabilities
    copied = cc.from_probabilities(np.repeat(actual, 30), np.repeat(table, 30, axis=0), unit=np.arange(4500) // 30)
    assert copied.probabilities.brier.numbers == pytest.approx(once.brier.numbers, rel=0.02)
    assert copied.probabilities.verdict == once.verdict == "no_sign"


def test_each_group_has_the_figures_of_its_own_rows():
    (first, sound), (second, bold) = drawn(900), drawn(900, stretch=2.5, seed=1)
    report = cc.from_probabilities(np.r_[first, second], np.r_[sound, bold], by=np.repeat(["x", "y"], 900))
    assert [(group.name, group.verdict) for group in report.probabilities.groups] == [
        ("x", "no_sign"),
        ("y", "overconfident"),
    ]
    assert report.probabilities.groups[1].log_loss.value == pytest.approx(metrics.log_loss(second, bold))


def test_real_class_sizes_withhold_it_with_the_reason():
    report = cc.from_probabilities(*drawn(), population={"of": "actual", "sizes": [1, 5, 9]}, goal={"error": 0.1})
    assert (report.probabilities.verdict, report.probabilities.brier.defined, report.handover.threshold) == (
        None,
        False,
        None,
    )
    assert "real class sizes" in report.probabilities.brier.reason
    assert "real class sizes" in report.handover.summary


class TestArrays:
    actual, table = drawn(200)
    names = np.array(NAMES)[actual]
    brier = metrics.brier_score_loss(actual, table)

    @pytest.mark.parametrize(
        "given",
        [
            (names, table.tolist(), {}),
            (names, table[:, ::-1], {"labels": ["fly", "bee", "ant"]}),
            (names, pd.DataFrame(table[:, ::-1], columns=["fly", "bee", "ant"]), {}),
            (names, pd.DataFrame(table[:, ::-1], columns=["fly", "bee", "ant"]), {"labels": NAMES[:3]}),
            (names, pl.DataFrame(table[:, ::-1], schema=["p_fly", "p_bee", "p_ant"], orient="row"), {}),
            (names, dict(zip(NAMES[2::-1], table.T[::-1], strict=True)), {}),
            (names, pd.Series(list(table)), {}),
            (names, np.log(table) + 3, {"logits": True}),
            (np.eye(3)[actual], table, {}),
            (pd.get_dummies(names), table, {}),
            (actual * 4 + 2, table, {}),
        ],
    )
    def test_any_container_gives_the_same(self, given):
        assert cc.from_probabilities(*given[:2], **given[2]).probabilities.brier.value == pytest.approx(self.brier)

    def test_a_row_of_blanks_is_unanswered(self):
        report = cc.from_probabilities([*self.actual, 0, None], np.r_[self.table, [[np.nan] * 3], self.table[:1]])
        assert report.unanswered == [1, 0, 0]
        assert report.probabilities.brier.value == pytest.approx(self.brier)

    @pytest.mark.parametrize(
        ("row", "says"),
        [
            ([0.5, 0.2, 0.1], "adds up to 0.8"),
            ([0.5, np.nan, 0.5], "lacks a value"),
            ([1.5, -0.5, 0], "outside 0 to 1"),
        ],
    )
    def test_a_faulty_row_is_named(self, row, says):
        with pytest.raises(cc.InputError, match=f"at position 200 .*{says}"):
            cc.from_probabilities([*self.actual, 0], np.r_[self.table, [row]])

    @pytest.mark.parametrize(
        ("arguments", "says"),
        [
            ({"probabilities": table[:, :2]}, "2 columns, but actual has 3 classes"),
            ({"probabilities": table[1:]}, "one of each for every case"),
            ({"probabilities": table, "labels": ["ant", "bee", "cow"]}, "labels leaves out “fly”"),
            ({"probabilities": np.log(table)}, "add logits=True"),
            ({"probabilities": "abc"}, "must be an array"),
            ({"probabilities": {}}, "1 to 20 models"),
            ({"probabilities": table, "threshold": 0.3}, "needs two classes"),
            ({"probabilities": table, "handover": 60}, "from 0 to 1"),
            ({"probabilities": table, "goal": {"error": 5}}, "such as 0.01"),
        ],
    )
    def test_other_faults_name_their_cause(self, arguments, says):
        with pytest.raises(cc.InputError, match=says):
            cc.from_probabilities(self.names, **arguments)


class TestHandover:
    actual, table = drawn(4000, 4, signal=4)
    confidence, wrong = table.max(axis=1), table.argmax(axis=1) != actual

    def test_cases_under_the_cut_are_unanswered(self):
        report, kept = cc.from_probabilities(self.actual, self.table, handover=0.637), self.confidence >= 0.637
        assert report.counts == metrics.confusion_matrix(self.actual[kept], self.table[kept].argmax(axis=1)).tolist()
        assert report.unanswered == np.bincount(self.actual[~kept]).tolist()
        assert report.probabilities.cases == 4000
        assert report.probabilities.summary.startswith("Before the hand-over")

    def test_the_goals_cut_is_the_most_lenient_that_passes_the_exact_test(self):
        found = cc.from_probabilities(self.actual, self.table, goal={"error": 0.05}).handover
        tries = np.log(4000 * 0.05 / 3)

        def passes(cut):
            errors = self.wrong[self.confidence >= cut]
            return stats.binom.cdf(errors.sum(), len(errors), 0.05) <= 0.05 / (1 + 1.5 * tries + 0.22 * tries**2)

        assert found.threshold == next(cut / 100 for cut in range(100) if passes(cut / 100))
        kept = self.confidence >= found.threshold
        assert (found.kept.value, found.error.value) == pytest.approx((kept.mean(), self.wrong[kept].mean()))

    def test_too_few_cases_give_the_number_that_would_do(self):
        found = cc.from_probabilities(self.actual[:300], self.table[:300], goal={"error": 0.01}).handover
        assert found.threshold is None
        for times, enough in ((found.cases_needed // 300 + 1, True), (found.cases_needed // 300 - 1, False)):
            more = np.tile(self.actual[:300], times), np.tile(self.table[:300], (times, 1))
            assert (cc.from_probabilities(*more, goal={"error": 0.01}).handover.threshold is not None) == enough

    def test_a_score_is_handed_over_on_both_sides(self):
        report = cc.from_scores([0, 0, 0, 1, 1, 1], [0.07, 0.08, 0.6, 0.92, 0.93, 0.01], handover=0.93)
        assert (report.counts, report.unanswered) == ([[1, 0], [1, 1]], [2, 1])
        assert report.scores.auc.value == pytest.approx(6 / 9)

    def test_labels_alone_cannot_meet_it(self):
        with pytest.raises(cc.InputError, match="needs probabilities"):
            cc.from_predictions([0, 1], [0, 1], goal={"error": 0.01})

    @pytest.mark.parametrize("seed", range(5))
    def test_the_search_skips_no_step_that_would_pass(self, seed):
        random = np.random.default_rng(seed)
        wrong = (random.random(3000) < np.linspace(0.3, 0, 3000) ** 1.5)[::-1].cumsum()[::-1].astype(float)
        kept, tries = np.arange(3000.0, 0, -1), np.log(3000 * 0.03 / 3)
        passing = stats.binom.cdf(wrong, kept, 0.03) <= 0.05 / (1 + 1.5 * tries + 0.22 * tries**2)
        assert safe_cuts.safe_step(kept - wrong, wrong, 0.03, 0.95) == (passing.argmax() if passing.any() else None)

    def test_a_precision_goal_has_a_stricter_threshold_for_new_cases(self):
        actual, table = drawn(2000, 2)
        found = cc.from_scores(actual, table[:, 1], goal={"precision": 0.9}).scores
        (_, alarms), (_, hits) = found.safe_choice.counts
        assert found.safe_choice.threshold > found.choice.threshold
        assert stats.binom.cdf(alarms, alarms + hits, 0.1) < 0.05
        assert "would take about" in cc.from_scores(actual[:30], table[:30, 1], goal={"precision": 0.95}).scores.summary


class TestRanking:
    actual, sound = drawn(800)
    bold, vague = softmax(3 * np.log(sound)), softmax(0.9 * np.log(sound))

    def test_models_are_ranked_by_their_losses_with_paired_differences(self):
        report = cc.from_probabilities(self.actual, {"bold": self.bold, "sound": self.sound, "vague": self.vague})
        assert (report.ranking.by, report.ranking.best_first[2]) == ("brier", "bold")
        assert [model.behind_best for model in report.models] == [True, False, False]
        best = getattr(self, report.ranking.best_first[0])
        gaps = np.log(best / self.bold)[np.arange(800), self.actual]
        limits = stats.norm.interval(0.95, gaps.mean(), stats.sem(gaps))
        assert report.models[0].log_loss.difference.numbers == pytest.approx((gaps.mean(), *limits))

    def test_a_model_gains_nothing_by_skipping_hard_cases(self):
        skipping = np.where(self.sound.max(axis=1, keepdims=True) > 0.8, self.bold, np.nan)
        report = cc.from_probabilities(self.actual, {"skipping": skipping, "sound": self.sound})
        assert report.ranking.best_first[0] == "sound"
        assert "that every model scored" in report.ranking.summary

    def test_scores_on_other_scales_are_ranked_by_auc(self):
        random = np.random.default_rng(0)
        truth = random.integers(2, size=300)
        frame = {"truth": truth} | {
            f"score_{'abcd'[k]}": 10**k * (5 + k * truth / 2 + random.normal(size=300)) for k in range(4)
        }
        with pytest.raises(cc.InputError, match="Rank “score_a”"):
            cc.from_frame(frame)
        report = cc.from_frame(frame, model=list(frame)[1:])
        assert (report.ranking.by, report.ranking.best_first) == ("auc", list(frame)[:0:-1])
        areas = [metrics.roc_auc_score(truth, frame[name]) for name in list(frame)[1:]]
        assert [model.auc.figure.value for model in report.models] == pytest.approx(areas)
        assert [sum(row[1] for row in model.counts) for model in report.models] == [150] * 4

    def test_gates_take_the_figures(self):
        report = cc.from_frame(frame_of())
        checked = report.check(
            fail_over={"brier": 0.5, "log_loss.high": 0.9, "calibration_error": 0.1},
            fail_under={"auc": 0.8, "top_2": 0.9},
        )
        found = report.probabilities
        assert sorted(gate.value for gate in checked.gates) == sorted(
            [
                found.brier.value,
                found.log_loss.high,
                found.calibration_error.value,
                found.auc.value,
                found.top_k["2"].value,
            ]
        )
        with pytest.raises(cc.InputError, match="needs probabilities"):
            cc.from_predictions([0, 1], [0, 1]).check(fail_over={"brier": 0.5})

    def test_a_gate_counts_blanks_at_the_worst(self):
        report = cc.from_probabilities(np.r_[self.actual, [0] * 200], np.r_[self.sound, np.full((200, 3), np.nan)])
        brier = metrics.brier_score_loss(self.actual, self.sound)
        assert report.check(fail_over={"brier": 1}).gates[0].value == pytest.approx(0.8 * brier + 0.2 * 2)
        assert report.check(fail_over={"brier": 1}, unanswered="skip").gates[0].value == pytest.approx(brier)
        with pytest.raises(cc.GateError, match="any size"):
            report.check(fail_over={"log_loss": 5})
