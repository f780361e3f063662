"""A gate passes only on the cases that it was meant to judge. All cases are made up."""

import json
import os
import shlex
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.proportion import proportion_confint

import confusion_calculator as cc
from confusion_calculator.cli import main
from confusion_calculator.core.shell import shell_word

ROWS = np.arange(100)
# Of the 50 cats, 45 are found, and of the 50 dogs 40.
FRAME = pd.DataFrame(
    {"id": ROWS, "actual": np.repeat(["cat", "dog"], 50), "predicted": np.repeat(["cat", "dog", "cat"], [45, 45, 10])}
)


def gates(report, **how):
    try:
        return report.check(**how).gates
    except cc.GateError as error:
        return error.report.gates


def value_of(report, metric="accuracy", **how):
    return gates(report, fail_under={metric: 0}, **how)[0].value


def test_the_gates_that_went_wrong_end_as_recorded(shared, monkeypatch):
    monkeypatch.chdir(shared / "gates")
    for command in json.loads((shared / "gates/commands.json").read_text()):
        assert main(["report", *shlex.split(command["run"])]) in command["exits"], command["about"]


@pytest.mark.parametrize("how", [{"model": "model"}, {"where": {"model": "new"}}], ids=["ranked", "picked"])
@pytest.mark.parametrize("ids", [{}, {"patient_id": ROWS % 25}, {"id": ROWS % 25}], ids=["plain", "nested", "again"])
def test_a_row_that_a_model_lacks_is_unanswered(how, ids):
    frame = FRAME.assign(**ids)
    report = cc.from_frame(pd.concat([frame.assign(model="old"), frame[:90].assign(model="new")]), **how)
    judge = {"judge": "new"} if "model" in how else {}
    assert (value_of(report, **judge), value_of(report, "answered", **judge)) == (0.85, 0.9)


def test_a_score_that_a_picked_model_lacks_is_unanswered():
    frame = FRAME.assign(score=(FRAME.predicted == "dog") * 0.8 + ROWS / 1000).drop(columns="predicted")
    frame = pd.concat([frame.assign(model="old"), frame[10:].assign(model="new")])
    assert cc.from_frame(frame, where={"model": "new"}, positive="dog").unanswered == [10, 0]


@pytest.mark.parametrize("how", [{"model": "model"}, {"where": {"model": "new"}}], ids=["ranked", "picked"])
def test_without_ids_a_model_with_fewer_rows_is_named(how):
    frame = pd.concat([FRAME.assign(model="old"), FRAME[:90].assign(model="new")]).drop(columns="id")
    assert "has 90 rows, and “old” has 100" in " ".join(cc.from_frame(frame, **how).notes)


def test_a_sheets_padding_is_no_failure_but_a_gap_among_the_cases_is():
    padding = pd.DataFrame({"id": range(100, 125)})
    assert value_of(cc.from_frame(pd.concat([FRAME, padding])), "answered") == 1
    assert value_of(cc.from_frame(pd.concat([FRAME[:50], padding, FRAME[50:]])), "answered") == 0.8


def with_failed_records(frame):
    return pd.concat([frame, pd.DataFrame({"id": range(100, 125), "error": "timeout"})])


def test_a_record_that_holds_only_an_error_counts_as_wrong():
    report = cc.from_frame(with_failed_records(FRAME))
    assert (value_of(report), value_of(report, "answered")) == pytest.approx((85 / 125, 0.8))
    assert value_of(report, unanswered="skip") == 0.85
    (ceiling,) = gates(report, fail_over={"false_negative_rate:cat": 0.2})
    assert (ceiling.passed, ceiling.value) == (False, pytest.approx((5 + 12.5) / 62.5))


def test_a_filter_on_the_predictions_hides_no_label_that_lacks_one():
    predictions = FRAME[:90].drop(columns="actual").assign(lang=np.where(ROWS[:90] < 80, "de", "fr"))
    report = cc.from_frame(predictions, truth=FRAME[["id", "actual"]], where={"lang": "de"})
    (gate,) = gates(report, fail_under={"accuracy": 0.9})
    assert (gate.value, "10 (lang is not de)" in gate.message) == (pytest.approx(75 / 90), True)


def test_runs_with_different_designs_are_not_compared_in_silence():
    plain = cc.from_frame(FRAME)
    with pytest.raises(cc.InputError, match="baseline is weighted"):
        plain.check(baseline=cc.from_frame(FRAME.assign(w=1 + ROWS), weight="w"), max_drop={"accuracy": 0.5})
    checked = plain.check(baseline=cc.from_frame(FRAME.assign(user_id=ROWS // 4)), max_drop={"accuracy": 0})
    assert "units from “user_id”" in checked.gates[0].message
    assert "differ in their design" in checked.notes[-1]


@pytest.mark.parametrize("unanswered", ["error", "skip"])
def test_a_run_with_scores_and_a_design_equals_its_export(unanswered, tmp_path):
    random = np.random.default_rng(0)
    actual, unit, by = (random.integers(size, size=40_000) for size in (2, 7000, 2))
    scores = np.where(random.random(40_000) < 0.03, np.nan, actual + random.normal(size=40_000))
    report = cc.from_scores(actual, scores, unit=unit, weight=random.lognormal(size=40_000), by=by)
    limits = dict.fromkeys(["auc", "average_precision", "auc.low", "accuracy.low", "recall:*"], 0)
    found = gates(
        report, baseline=report.save(tmp_path / "run.json"), max_drop=limits, each_group=True, unanswered=unanswered
    )
    assert [gate.passed for gate in found] == [True] * 18


def test_a_second_model_with_failed_records_equals_its_export(tmp_path):
    report = cc.from_frame(with_failed_records(FRAME.assign(new=FRAME.actual)), predicted="predicted", second="new")
    saved = report.check(fail_under={"accuracy": 0}, judge="new").save(tmp_path / "run.json")
    (gate,) = gates(report, baseline=saved, max_drop={"accuracy": 0}, judge="new")
    assert (gate.value, gate.baseline) == pytest.approx((0.8, 0.8))


def test_a_ceiling_judges_a_figure_or_its_upper_limit():
    limits = {"false_positive_rate:dog": 0.1, "false_positive_rate.high:dog": 0.2}
    found = gates(cc.from_frame(FRAME), fail_over=limits)
    high = proportion_confint(5, 50, method="wilson")[1]
    assert [(gate.passed, gate.value) for gate in found] == [(True, 0.1), (False, pytest.approx(high))]
    with pytest.raises(cc.InputError, match="Use fail_over"):
        cc.from_frame(FRAME).check(fail_under={"false_positive_rate:dog": 0.1})


def test_a_star_is_every_class_and_one_that_vanished():
    found = gates(cc.from_frame(FRAME), fail_under={"recall:*": 0.85})
    assert [(gate.metric, gate.passed) for gate in found] == [("recall:cat", True), ("recall:dog", False)]
    earlier = cc.from_counts([[45, 5, 0], [10, 40, 0], [0, 0, 9]], ["cat", "dog", "fox"])
    assert [gate.passed for gate in gates(cc.from_frame(FRAME), baseline=earlier, max_drop={"recall:*": 0})] == [
        True,
        True,
        False,
    ]


def test_answered_stops_a_model_that_skips_most_cases():
    report = cc.from_frame(FRAME.assign(predicted=FRAME.actual.where(ROWS % 50 == 0)))
    found = gates(report, fail_under={"accuracy": 0.9, "answered": 0.95}, unanswered="skip")
    assert [(gate.passed, gate.value) for gate in found] == [(True, 1), (False, 0.02)]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("split=test", "split=test"),
        ("", '""'),
        ("Not spam & it's", '"Not spam & it\'s"'),
        ('5" nail', '"5"" nail"'),
        ("a b\\", '"a b\\\\"'),
        ("%PATH%", '""^%"PATH"^%""'),
    ],
)
def test_a_suggested_flag_is_quoted_for_cmd_on_windows(text, word, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert shell_word(text) == word


def test_failures_reach_standard_error_where_pipes_cannot_be_told_apart(tmp_path, monkeypatch, capfd):
    FRAME.to_csv(tmp_path / "run.csv", index=False)
    pipes = SimpleNamespace(path=os.path, fstat=lambda _: os.stat_result([0] * 10))
    monkeypatch.setattr("confusion_calculator.cli.report.os", pipes)
    assert main(["report", str(tmp_path / "run.csv"), "--fail-under", "accuracy=0.9"]) == 1
    assert "Failed: accuracy" in capfd.readouterr().err
