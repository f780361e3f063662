"""Report.check, on made-up counts."""

import pickle

import pytest

import confusion_calculator as cc

NOW = cc.from_counts([[35, 15], [5, 45]], ["spam", "ham"])
BEFORE = cc.from_counts([[45, 5], [5, 45]], ["spam", "ham"])


def test_a_failed_gate_fails_a_test_and_keeps_the_report(tmp_path):
    with pytest.raises(AssertionError, match=r"^1 of 2 gates failed:\nrecall fell from 0\.9 to 0\.7") as caught:
        NOW.check(fail_under={"accuracy": "80%"}, max_drop={"recall": 0.1}, baseline=BEFORE.save(tmp_path / "a.json"))
    report = pickle.loads(pickle.dumps(caught.value)).report
    assert [(gate.passed, gate.value, gate.baseline) for gate in report.gates] == [(True, 0.8, None), (False, 0.7, 0.9)]
    assert "Earlier run: a.json" in report.save(tmp_path / "comment.md").read_text("utf-8")


def test_a_pass_gives_the_comparison_and_leaves_the_report_as_it_was():
    checked = NOW.check(max_drop={"accuracy": 0.1}, baseline=BEFORE)
    assert checked.comparison.overall.accuracy.value == pytest.approx(-0.1)
    assert "The gate passed. Overall, it is too close to call" in str(checked)
    assert (NOW.comparison, NOW.gates) == (None, ())


def test_a_baseline_of_cases_is_read_as_the_report_was(tmp_path):
    for name, right in (("now", 6), ("before", 8)):
        rows = "a,a,test\n" * right + "a,b,test\n" * (10 - right) + "b,b,test\n" * 10 + "a,b,train\n" * 30
        (tmp_path / name).write_text("x,y,split\n" + rows)
    report = cc.from_file(tmp_path / "now", actual="x", predicted="y", where="split=test")
    assert report.check(baseline=tmp_path / "before", max_drop={"recall:a": 0.2}).gates[0].baseline == 0.8


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({}, "nothing to check"),
        ({"max_drop": {"accuracy": 0}}, "baseline="),
        ({"fail_under": {"accuracy": 0}, "each_group": True}, "by="),
        ({"fail_under": 0.9}, "for each metric"),
        ({"fail_under": {"accuracy": float("nan")}}, "."),
        ({"fail_under": {"accuracy": 0}, "unanswered": "drop"}, "skip"),
        ({"baseline": [[1, 2], [3, 4]]}, "must name a file"),
    ],
)
def test_bad_input_is_no_failed_gate(keywords, words):
    with pytest.raises(cc.InputError, match=words):
        NOW.check(**keywords)
