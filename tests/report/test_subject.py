"""What a report is about, and that each of its parts keeps to it. The cases are made up, but for Olofsson's map."""

import csv
import io
import json

import numpy as np
import pandas as pd
import pytest

import confusion_calculator as cc
from confusion_calculator.cli import main
from confusion_calculator.codecs import link
from confusion_calculator.core.view import regrouped
from confusion_calculator.exports.formats import FORMATS
from tests.support import limits, opened, report, visible_text
from webapp.presets import PRESET_LINKS, PRESETS

RANDOM = np.random.default_rng(31)
TRUTH = RANDOM.choice(["benign", "malignant"], 300)
OTHER = np.where(TRUTH == "benign", "malignant", "benign")
SCANS = pd.DataFrame(
    {"truth": TRUTH}
    | {
        name: np.where(RANDOM.random(300) < right, TRUTH, OTHER)
        for name, right in {"CT": 0.7, "PET": 0.95, "MRI": 0.8}.items()
    }
).astype(object)
SCANS.loc[:29, "CT"] = "indeterminate"
MODELS = {"actual": "truth", "model": ["CT", "PET", "MRI"], "no_answer": "indeterminate"}
SCORES = (0.3 * (TRUTH == "malignant") + 0.7 * RANDOM.random(300)).round(2)


def test_a_maps_figures_are_the_populations_in_every_format(client):
    """Olofsson et al. 2014 give a producer's accuracy of 0.75 and an overall accuracy of 0.95."""
    query = PRESET_LINKS["forest"]
    page = visible_text(client.get(f"/?{query}").text)
    assert "74.9%" in page.split("Each class")[1].split("Forest gain")[0]
    rows = list(csv.reader(io.StringIO(client.get(f"/export.csv?{query}").text)))
    main_figure, beside = (row for row in rows if row[:2] == ["Overall accuracy", "whole matrix"])
    assert [round(float(cell), 3) for cell in (main_figure[2], *beside[2:4])] == [0.947, 0.917, 0.947]
    body = client.get(f"/export.json?{query}").json
    assert (body["subject"], round(body["overall"]["accuracy"]["value"], 3)) == ({"basis": "sample"}, 0.917)


def test_the_verdict_is_at_the_real_sizes():
    population = {"of": "predicted", "sizes": [5, 95]}
    found = report([[99, 7], [1, 93]], population=population, compare={"counts": [[70, 1], [30, 99]], "first": True})
    comparison = found["comparison"]
    assert comparison["verdict"] != "better"
    assert found["lead"].startswith("At the real class sizes")
    accuracies = [comparison[side]["overall"]["accuracy"]["value"] for side in ("first", "second")]
    assert accuracies == pytest.approx([0.05 * 0.70 + 0.95 * 0.99, 0.05 * 0.99 + 0.95 * 0.93])


def test_models_of_one_table_share_the_main_ones_strata():
    sizes = {"benign": 90, "malignant": 10}
    weights = SCANS.PET.map(sizes) / SCANS.PET.map(SCANS.PET.value_counts())
    population = {"of": "predicted", "sizes": sizes}
    found = cc.from_frame(SCANS, actual="truth", predicted="PET", second="MRI", population=population)
    for each in (found, cc.Report(opened(found.link().partition("?")[2]))):
        assert each.comparison.second.overall.accuracy.value == pytest.approx(
            np.average(SCANS.MRI == TRUTH, weights=weights)
        )


def test_models_paired_only_by_their_counts_are_said_to_be_compared_in_the_sample():
    other = {"counts": [[54, 6], [7, 83]], "paired": {"only_first_right": 3, "only_second_right": 5}}
    found = report([[50, 10], [5, 85]], population={"of": "predicted", "sizes": [5, 95]}, compare=other)
    assert found["lead"].startswith("In this sample, it is too close")
    assert found["comparison"]["basis"] == "sample"


@pytest.mark.parametrize("more", [0, 1])
def test_a_blank_is_not_flagged_in_real_use(more):
    counts = [[270, 30, 0], [40, 460, 0], [0, 10, 90]] if more else [[270, 30], [40, 460]]
    population = {"of": "actual", "sizes": [1, 99, 5][: 2 + more]}
    found = report(counts, unanswered=[200, 0, 0][: 2 + more], population=population)["population"]
    assert found["classes"][0]["precision"]["value"] == pytest.approx(0.54 / (0.54 + 99 * 0.08))
    assert more or "it misses 5" in found["summary"]


def test_the_commonest_confusion_follows_the_weights(tmp_path):
    actual, predicted = list("aaaabbcc") * 5, list("abbbbccc") * 5
    found = cc.from_predictions(actual, predicted, weight=[1, 1, 1, 1, 1, 9, 1, 1] * 5)
    page = visible_text(found.save(tmp_path / "report.html").read_text("utf-8"))
    assert page.split("Commonest confusions")[1].split()[:5] == ["b", "predicted", "as", "c", "(90.0%"]


@pytest.mark.parametrize("low", [False, True])
def test_a_goal_follows_the_positive_class_and_names_it(low):
    scores = -SCORES if low else SCORES
    given = cc.from_scores(TRUTH, scores, low_scores=low, goal={"recall": 0.9})._scenario
    found = cc.Report(given.viewed(positive=0))
    # The strictest cut that leaves nine tenths of the benign cases under it.
    under = np.sort(SCORES[TRUTH == "benign"])[int(np.ceil(0.9 * (TRUTH == "benign").sum())) - 1]
    assert abs(found.scores.choice.threshold) == SCORES[under < SCORES].min()
    assert "with benign as positive" in found.lead


def test_a_reader_is_shown_the_best_model_and_the_json_keeps_its_order(tmp_path):
    found = cc.from_frame(SCANS, **MODELS)
    assert (found.subject.model, [model.name for model in found.models]) == ("CT", MODELS["model"])
    for suffix in FORMATS.keys() - {"xlsx", "json"}:
        assert "PET got" in visible_text(found.save(tmp_path / f"r.{suffix}").read_text("utf-8")) or suffix == "svg"
    assert "Model: PET" in found.save(tmp_path / "r.svg").read_text("utf-8")
    assert json.loads(found.save(tmp_path / "r.json").read_text("utf-8"))["counts"] == found.counts
    again = cc.Report(opened(found.link().partition("?")[2]))
    assert (again.subject.model, [model.name for model in again.models]) == ("PET", MODELS["model"])
    assert "Model: MRI" in str(cc.from_frame(SCANS, predicted="MRI", **MODELS))
    assert "Model: CT" in str(found.check(judge="CT", fail_under={"accuracy": 0.1}))


def test_a_reader_is_shown_the_goals_threshold_unless_one_was_chosen():
    needed = np.sort(SCORES[TRUTH == "malignant"])[::-1][int(np.ceil(0.9 * (TRUTH == "malignant").sum())) - 1]
    found = cc.from_scores(TRUTH, SCORES, goal={"recall": 0.9})
    assert (found.scores.threshold, f"Threshold: score at {needed:g} or above" in str(found)) == (0.5, True)
    assert "score at 0.5 or above" in str(cc.from_scores(TRUTH, SCORES, threshold=0.5, goal={"recall": 0.9}))
    assert PRESETS["risk"].scenario.matrix.counts[0] == (137, 13)


def test_one_classs_probability_is_not_taken_for_anothers():
    frame = pd.DataFrame({"truth": ["cat", "dog", "fox"] * 9, "p_fox": np.linspace(0.01, 0.99, 27)})
    with pytest.raises(cc.InputError, match="named for “fox”"):
        cc.from_frame(frame, score="p_fox", positive="dog")


@pytest.mark.parametrize(("odd", "unit"), [([4.5], 1), ([1.5, 2.5, 3.5, 4.5] * 8, 1), ([4.5], 20)])
def test_a_step_is_what_most_ratings_differ_by(odd, unit):
    actual = np.r_[odd, RANDOM.integers(1, 6, 400)] * unit
    predicted = np.clip(np.round(actual / unit) + RANDOM.choice([0, 0, 1, -1, 2], len(actual)), 1, 5) * unit
    found = cc.from_predictions(actual, predicted, order=sorted({*actual}))
    assert found.ratings.within_one_step.value == pytest.approx(np.mean(abs(actual - predicted) < 1.5 * unit))
    assert f"a step is {unit}." in found.summary


def test_a_scale_of_halves_has_steps_of_a_half():
    actual = RANDOM.integers(2, 11, 400) / 2
    found = cc.from_predictions(actual, np.minimum(actual + 1, 5), order=sorted({*actual}))
    assert found.ratings.within_one_step.value == pytest.approx(np.mean(actual >= 4.5))


def test_two_models_stand_on_equal_terms(tmp_path):
    found = cc.from_counts([[50, 10], [5, 85]], ["Spam", "Ham"], compare={"counts": [[54, 6], [7, 83]]})
    alone = cc.from_counts([[54, 6], [7, 83]], ["Spam", "Ham"])
    assert found.comparison.second.classes[0].recall == alone.classes["Spam"].recall
    row = next(line for line in str(found).splitlines() if "54 of 60" in line)
    assert " ".join(row.split()).startswith("Recall (Spam) 83.3% (50 of 60; 72.0% to 90.7%) 90.0% (54 of 60; 79.9% to")


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--recode", "indeterminate=malignant"], "“indeterminate” was read as “malignant”"),
        (["--no-answer", "indeterminate"], "“indeterminate” was read as no answer"),
        (["--keep", "indeterminate", "--ignore", "benign"], "the cases of “benign” were left out"),
        (["--keep", "indeterminate", "--pool", "MRI"], "the values of “MRI” were pooled"),
    ],
)
def test_a_choice_that_changed_the_counts_is_in_every_export(tmp_path, flags, said):
    SCANS.to_csv(path := tmp_path / "scans.csv", index=False)
    for suffix in ("text", *FORMATS):
        out = tmp_path / f"out.{suffix}"
        arguments = ["--actual", "truth", "--predicted", "CT", "--second", "", "--format", suffix, "-o", str(out)]
        assert main(["report", str(path), *arguments, *flags]) == 0
        if suffix != "xlsx":
            assert said in visible_text(out.read_text("utf-8").replace("\\", "")), suffix
        if suffix not in ("text", "svg"):
            assert said in cc.from_file(out).methods


def test_a_merge_is_in_the_link_and_the_methods():
    scenario = PRESETS["sentiment"].scenario
    scenario = scenario.with_classes(regrouped(scenario.run.labels, [[0, 1], [2]]))
    assert "“Negative” and “Neutral” were merged" in cc.Report(opened(link.encode(scenario))).methods


def test_the_methods_count_everyone_and_describe_only_what_is_shown():
    predicted = SCANS.CT.replace("indeterminate", None)
    methods = cc.from_predictions(TRUTH, predicted, unit=pd.Series(np.arange(300) // 3, name="patient")).methods
    assert "included 300 cases" in methods
    assert "no prediction for 30 of them" in methods
    assert "100 patients" in methods
    assert [word for word in ("Youden", "odds", "likelihood", "undefined") if word in methods] == []
    assert "likelihood ratio" in cc.from_counts([[50, 10], [5, 85]], ["pos", "neg"], vocabulary="medicine").methods


def test_a_class_that_is_only_predicted_gives_no_impossible_limit():
    found = report([[40, 5, 5], [5, 40, 5], [0, 0, 0]])
    macro, balanced = found["averages"]["macro"], found["overall"]["balanced_accuracy"]
    assert max(macro[key]["high"] for key in ("precision", "recall", "f1")) <= 2 / 3
    assert limits(macro["recall"]) == pytest.approx([2 / 3 * limit for limit in limits(balanced)])


def test_chance_does_not_lengthen_the_step_of_an_even_scale():
    for actual in RANDOM.integers(0, 40, (20, 300)):
        found = cc.from_predictions(actual, np.minimum(actual + 2, 39), order=range(40))
        assert found.ratings.within_one_step.value == pytest.approx(np.mean(actual >= 38))


def test_sizes_by_prediction_forgive_no_models_blanks():
    blanks = {"a": np.arange(300) < 100, "b": np.arange(300) >= 200}
    frame = pd.DataFrame({"truth": TRUTH} | {name: np.where(rows, None, TRUTH) for name, rows in blanks.items()})
    found = cc.from_frame(frame, predicted="a", second="b", population={"of": "predicted", "sizes": [95, 5]})
    assert (found.comparison.verdict, found.comparison.basis) == ("unclear", "sample")


def test_in_long_form_the_rows_left_out_are_the_other_models():
    long = SCANS.drop(columns="CT").melt("truth", var_name="model", value_name="predicted").iloc[::-1]
    said = " ".join(str(cc.from_frame(long, model="model")).split())
    assert "Model: PET" in said
    assert "of other models than MRI" not in said.split("Confusion matrix report")[1]


def test_the_methods_say_that_a_threshold_was_tuned(tmp_path):
    found = cc.from_scores(TRUTH, SCORES, goal={"recall": 0.9})
    assert "chosen on the same cases" in found.save(tmp_path / "r.md").read_text("utf-8")
