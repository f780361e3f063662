"""Reports from counts and from files."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest

import confusion_calculator as cc
from tests.support import PASTES, SPAM

COUNTS = [[50, 10], [5, 85]]
ACTUAL, PREDICTED = pd.Series(list("aaabbc"), name="actual"), pd.Series(list("abbbba"), name="predicted")


@pytest.mark.parametrize(
    "counts",
    [
        COUNTS,
        tuple(map(tuple, COUNTS)),
        np.array(COUNTS),
        np.array(COUNTS, float),
        list(np.array(COUNTS, np.uint8)),
        pd.DataFrame(COUNTS),
    ],
)
def test_counts_in_any_container(client, counts):
    expected = client.post("/api/v1/report", json={"counts": COUNTS, "labels": ["0", "1"], "positive": "0"}).json
    assert cc.from_counts(counts, np.arange(2), positive=0).to_dict() == expected


def test_a_data_frame_is_matched_by_name():
    frame = pd.DataFrame([[10, 50], [85, 5]], index=["spam", "ham"], columns=["ham", "spam"])
    assert (cc.from_counts(frame).labels, cc.from_counts(frame).counts) == (["spam", "ham"], COUNTS)
    assert cc.from_counts(frame, ["ham", "spam"]).counts == [[85, 5], [10, 50]]
    for columns_only in (pd.DataFrame(COUNTS, columns=["b", "a"]), pl.DataFrame(COUNTS, ["b", "a"], orient="row")):
        assert (cc.from_counts(columns_only).labels, cc.from_counts(columns_only).counts) == (["b", "a"], COUNTS)


@pytest.mark.parametrize(
    ("counts", "labels", "words"),
    [
        ([[0.8, 0.2], [0.1, 0.9]], None, "fraction"),
        (np.array([[1, np.nan], [0, 1]]), None, "finite number"),
        (np.array([[1, -1], [0, 1]]), None, "negative"),
        (np.eye(2, dtype=bool), None, "finite number"),
        ([1, 2, 3, 4], None, "must be a list of counts"),
        (np.ones((2, 3)), None, "needs 2 counts"),
        ("1 2 3 4", None, "must be a list of rows"),
        (COUNTS, "ab", "list of class names"),
        (COUNTS, ["a"], "1 class names for 2"),
        (pd.crosstab(ACTUAL, PREDICTED), None, "reindex"),
        (pd.crosstab(ACTUAL[:5], PREDICTED[:5], margins=True), None, "holds totals"),
        (pd.crosstab(ACTUAL[:5], PREDICTED[:5]), ["x", "y"], "own names"),
        (pd.crosstab(ACTUAL[:0], PREDICTED[:0]), None, "at least 2 classes"),
        (pd.DataFrame(COUNTS, columns=[1, 0]), None, "different orders"),
    ],
)
def test_bad_counts_say_what_to_do(counts, labels, words):
    with pytest.raises(cc.InputError, match=words):
        cc.from_counts(counts, labels)


def test_a_files_question_names_the_keywords_that_answer_it(tmp_path):
    path = tmp_path / "cases.csv"
    path.write_text("left,right\n" + "a,b\nb,b\nb,b\na,a\n" * 5)
    with pytest.raises(cc.InputError, match="actual='left', predicted='right'"):
        cc.from_file(path)
    report = cc.from_file(str(path), actual="left", predicted="right", positive="b", beta=2)
    assert (report.counts, report.positive, report.beta) == ([[5, 5], [0, 10]], "b", 2)
    with pytest.raises(cc.InputError, match="class_sizes="):
        cc.from_file(PASTES / "calc_percent.txt")
    assert cc.from_file(PASTES / "calc_percent.txt", class_sizes=np.array([60, 90])).counts == COUNTS


def test_what_was_assumed_is_told_and_can_be_changed():
    path = PASTES / "unlabelled_totals.txt"
    report = cc.from_file(path)
    assert report.counts == COUNTS
    assert all(
        "rows were taken as actual" in text for text in (" ".join(report.notes), str(report), report._repr_html_())
    )
    assert cc.from_file(path, swap_axes=True).counts == [[50, 5], [10, 85]]
    assert len(cc.from_file(path, keep_totals=True).counts) == 3


def test_an_export_brings_its_settings_and_keywords_override_them(client, tmp_path):
    stored = client.get(f"/export.json?{SPAM}&beta=2&confidence=0.9&flagged=259&of=509").data
    (tmp_path / "run.json").write_bytes(stored)
    assert cc.from_file(tmp_path / "run.json").save(tmp_path / "again.json").read_bytes() == stored
    changed = cc.from_file(tmp_path / "run.json", confidence=0.99)
    assert (changed.beta, changed.confidence, changed.true_rate.defined) == (2, 0.99, True)


def test_a_missing_file_and_a_mistyped_keyword(tmp_path):
    with pytest.raises(cc.InputError, match=r"no file at .*nothing"):
        cc.from_file(tmp_path / "nothing.csv")
    with pytest.raises(cc.InputError, match=r"Unknown keyword “actaul”.*actual"):
        cc.from_file(PASTES / "calc_percent.txt", actaul="x")


def test_a_public_file_and_its_columns_give_one_matrix(shared):
    path = shared / "predictions" / "hpc_cv.csv"
    expected = json.loads((shared / "predictions" / "expected.json").read_text("utf-8"))[path.name]
    frame, read = pd.read_csv(path), cc.from_file(path)
    assert cc.from_predictions(frame["obs"], frame["pred"], labels=expected["labels"]).counts == expected["counts"]
    assert cc.from_predictions(frame["obs"], frame["pred"], labels=read.labels).counts == read.counts


@pytest.mark.parametrize(
    ("rows", "columns"), [("predicted", "actual"), ("y_pred", "y_true"), ("guess", "truth"), (None, "gold")]
)
def test_a_crosstab_goes_by_the_names_of_its_axes(rows, columns):
    frame = pd.DataFrame([[50, 5], [10, 85]], pd.Index(["a", "b"], name=rows), pd.Index(["a", "b"], name=columns))
    assert cc.from_counts(frame).counts == cc.from_counts(frame.T).counts == [[50, 10], [5, 85]]


@pytest.mark.parametrize("sizes", [{"ham": 99, "spam": 1}, pd.Series(["ham"] * 99 + ["spam"]).value_counts()])
def test_class_sizes_go_by_name(sizes):
    found = cc.from_counts([[50, 10], [5, 85]], ["spam", "ham"], population={"of": "actual", "sizes": sizes})
    assert found.population.sizes == [1, 99]


@pytest.mark.parametrize(
    ("sizes", "message"),
    [
        ({"spam": 1}, "“ham” has no size"),
        ({"spam": 1, "eggs": 2}, "no class “eggs”"),
        ({"spam": 1, "ham": "x"}, "a number"),
    ],
)
def test_class_sizes_by_name_must_fit_the_classes(sizes, message):
    with pytest.raises(cc.InputError, match=message):
        cc.from_counts([[50, 10], [5, 85]], ["spam", "ham"], population={"of": "actual", "sizes": sizes})
