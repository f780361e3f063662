"""A comparison's verdict. The counts are made up."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import fisher_exact

import confusion_calculator as cc
from confusion_calculator.codecs import link
from confusion_calculator.codecs.request import scenario_from
from tests.support import any_count, essence, opened, report, square

OPPOSITE = {"better": "worse", "worse": "better", "mixed": "mixed", "unclear": "unclear"}
BEFORE = [[35, 5, 0], [30, 150, 20], [20, 30, 150]]


def compared(first, second, **more):
    return report(first, compare={"counts": second, **more})["comparison"]


@pytest.mark.parametrize(
    ("first", "second", "verdict", "words"),
    [
        ([[180, 20], [100, 100]], [[792, 108], [52, 48]], "unclear", "The plain gap of +14.0 points"),
        ([[1800, 200], [1000, 1000]], [[7560, 1440], [560, 440]], "worse", "more accurate at a common class mix"),
        ([[70, 30], [5, 95]], [[65, 35], [600, 9400]], "unclear", "At a common class mix"),
        ([[3, 7], [30, 960]], [[0, 10], [0, 990]], "mixed", "A finds 3 of 10 and B finds 0 of 10"),
        (BEFORE, [[20, 10, 10], [5, 185, 10], [5, 10, 185]], "mixed", "falls for Class 1 (87.5% to 50.0%)"),
        (BEFORE, [[20, 10, 10], [20, 160, 20], [20, 20, 160]], "mixed", "falls for Class 1 (87.5% to 50.0%)"),
        (BEFORE, [[34, 6, 0], [5, 185, 10], [5, 10, 185]], "better", "B is better"),
        ([[20, 80], [900, 9000]], [[90, 10], [900, 9000]], "better", "when every class counts equally"),
        ([[80, 20], [20, 80]], [[800, 200], [200, 800]], "unclear", "Accuracy is 80.0% for B"),
        ([[9, 1], [0, 0]], [[0, 0], [1, 9]], "unclear", "cannot be compared"),
        ([[90, 10], [50, 50]], [[90, 10], [0, 0]], "unclear", "leaves out Class 2"),
    ],
)
def test_the_verdict_and_its_mirror(first, second, verdict, words):
    found = compared(first, second)
    assert (found["verdict"], compared(second, first)["verdict"]) == (verdict, OPPOSITE[verdict])
    assert words in found["summary"]


def test_the_common_mix_is_that_of_both_samples():
    found = compared([[180, 20], [100, 100]], [[792, 108], [52, 48]])
    assert found["accuracy_at_common_mix"]["value"] == approx(np.average([0.88 - 0.9, 0.48 - 0.5], weights=[1100, 300]))
    assert found["overall"]["accuracy"]["value"] == approx(0.14)


def test_a_changed_class_allows_for_the_number_of_classes():
    [changed] = compared(BEFORE, [[20, 10, 10], [20, 160, 20], [20, 20, 160]])["changed_classes"]
    expected = 3 * 2 * fisher_exact([[20, 20], [35, 5]], alternative="less").pvalue
    assert changed == {"label": "Class 1", "first_recall": 0.875, "second_recall": 0.5, "p_value": approx(expected)}


@pytest.mark.parametrize(
    ("counts", "unanswered", "verdict"),
    [
        ([[78, 2], [2, 78]], [20, 20], "unclear"),
        ([[50, 0], [0, 50]], [50, 50], "mixed"),
        ([[94, 2], [2, 94]], [4, 4], "better"),
    ],
)
def test_skipping_the_hard_cases_is_no_gain(counts, unanswered, verdict):
    whole = [[80, 20], [20, 80]]
    assert compared(whole, counts, unanswered=unanswered)["verdict"] == verdict
    assert (
        report(counts, unanswered=unanswered, compare={"counts": whole})["comparison"]["verdict"] == OPPOSITE[verdict]
    )


def test_unanswered_cases_follow_their_class_by_name():
    turned = {"counts": [[50, 0], [10, 90]], "labels": ["y", "x"], "unanswered": [50, 0]}
    found = report([[90, 10], [10, 90]], labels=["x", "y"], compare=turned)["comparison"]
    assert [(each["label"], each["second_recall"]) for each in found["changed_classes"]] == [("y", 0.5)]


@given(st.integers(2, 4).flatmap(lambda size: st.tuples(*[square(any_count, size, size)] * 2)))
def test_any_verdict_is_mirrored_and_no_winner_is_behind_in_every_class(pair):
    found = compared(*pair)
    assert compared(*pair[::-1])["verdict"] == OPPOSITE[found["verdict"]]
    if found["verdict"] == "better":
        assert any(each["recall"]["defined"] and each["recall"]["value"] >= 0 for each in found["classes"])
        assert all(each["second_recall"] >= each["first_recall"] for each in found["changed_classes"])


def test_models_are_called_by_their_columns(tmp_path):
    file = tmp_path / "run.csv"
    file.write_text("actual,old {0},=new model\n" + "x,x,x\n" * 20 + "x,y,x\n" * 12 + "y,y,y\n" * 20)
    found = cc.from_file(file, actual="actual", predicted="old {0}", second="=new model", vocabulary="medicine")
    assert found.comparison.summary.startswith("=new model is better")
    assert "Differences between old {0} and =new model" in str(found)
    assert "'=new model minus old {0}" in found.save(tmp_path / "out.csv").read_text("utf-8-sig")
    assert cc.from_file(found.save(tmp_path / "out.json")).comparison.names == ["old {0}", "=new model"]


def test_names_survive_a_link_and_must_differ():
    body = {"counts": [[1, 2], [3, 4]], "compare": {"counts": [[2, 1], [3, 4]], "names": ["v1, final", "A"]}}
    scenario = scenario_from(body)
    assert essence(opened(link.encode(scenario))) == essence(scenario)
    for names in (["a", "a"], ["a"], ["a", " "]):
        with pytest.raises(cc.InputError, match="different names"):
            compared(body["counts"], body["counts"], names=names)
