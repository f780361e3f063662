"""Data frames, and the columns that come beside labels and scores. All cases are made up."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.metrics import confusion_matrix, roc_auc_score

import confusion_calculator as cc
from confusion_calculator.tables.column import widened
from tests.support import PASTES

KINDS = {"pandas": lambda frame: frame, "polars": pl.from_pandas, "pyarrow": pa.Table.from_pandas}
KINDS["dict"] = lambda frame: frame.to_dict("list")
each_kind = pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)


def cases(size):
    random = np.random.default_rng(size)
    truth = random.integers(0, 2, size)
    logit = random.normal(2 * truth - 1)
    return pd.DataFrame({"truth": truth, "pred": logit > 0, "logit": logit, "site": random.choice(["n", "s"], size)})


@each_kind
@pytest.mark.parametrize("size", [50, 7000])
def test_a_frames_columns_are_found_and_chosen_as_a_files_are(kind, size):
    frame = cases(size).assign(tags=[[1, 2]] * size, day=pd.Timestamp("2025-03-01"))
    assert cc.from_frame(kind(frame)).counts == confusion_matrix(frame.truth, frame.pred).tolist()
    north = frame[frame.site == "n"]
    report = cc.from_frame(kind(frame), score="logit", where={"site": "n"})
    assert report.counts == confusion_matrix(north.truth, north.logit >= 0).tolist()
    assert report.scores.auc.value == pytest.approx(roc_auc_score(north.truth, north.logit))


@each_kind
def test_a_frames_labels_are_taken_as_given(kind):
    names = ["01", "1.0", "NA", "nan", "Spam", "spam", "Total"]
    report = cc.from_frame(kind(pd.DataFrame({"actual": [*names, "spam"], "predicted": [*names, None]})))
    assert (report.labels, report.overall.accuracy.value, sum(report.unanswered)) == (
        sorted(names, key=report.labels.index),
        1,
        1,
    )


@pytest.mark.parametrize("kind", ["pandas", "pyarrow"])
def test_an_ordered_categorical_is_a_scale(kind):
    steps = ["VF", "F", "M", "L"]
    columns = {"actual": ["VF", "F", "M", "M"], "predicted": ["F", "F", "M", "VF"]}
    frame = pd.DataFrame(columns).astype(pd.CategoricalDtype(steps, ordered=True))
    report = cc.from_frame(KINDS[kind](frame))
    assert (report.labels, report.overall.kappa_quadratic.defined) == (steps, True)


def test_a_named_index_is_a_column():
    frame = cases(60).set_index("site")
    assert [group.name for group in cc.from_frame(frame, by="site").groups] == ["n", "s"]


@pytest.mark.parametrize(
    ("frame", "options", "words"),
    [
        ([[1, 0]], {}, "must be a data frame"),
        (pd.DataFrame(), {}, "some columns"),
        (cases(9)[:0], {}, "no rows"),
        (cases(20), {"actual": "gold"}, "no column called “gold”"),
        (cases(20), {"by": cases(20).site}, "name of a column"),
        (cases(20), {"by": ["site", "pred"]}, "takes one column"),
        (cases(20), {"class_sizes": [1, 2]}, "needs a matrix"),
        (pd.DataFrame({"a": list("xyx"), "b": list("xyy")}), {}, "actual='a', predicted='b'"),
    ],
)
def test_a_bad_frame_says_what_to_do(frame, options, words):
    with pytest.raises(cc.InputError, match=words):
        cc.from_frame(frame, **options)


def test_groups_may_come_as_a_column_of_any_kind():
    frame = cases(80)
    days = np.array(["2025-01-01", "2025-02-01", "NaT"], "M8[ns]")[np.arange(80) % 3]
    for by in (days, pd.Series(days), pa.array(days)):
        groups = cc.from_predictions(frame.truth, frame.pred, by=by).groups
        assert [group.name for group in groups] == ["2025-01-01", "2025-02-01", "(blank)"]
        assert groups[1].counts == confusion_matrix(frame.truth[1::3], frame.pred[1::3]).tolist()
    with pytest.raises(cc.InputError, match="80 labels and by has 2"):
        cc.from_scores(frame.truth, frame.logit, by=["a", "b"])


def test_logits_are_cut_at_zero_and_an_infinite_one_is_the_surest():
    report = cc.from_scores([1, 1, 1, 0, 0], [np.inf, 2, -0.5, 0.3, -np.inf])
    assert (report.counts, report.scores.auc.value) == ([[1, 1], [1, 2]], pytest.approx(5 / 6))
    assert "as for logits" in report.notes[0]


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize("nulls", ["mask", "encode"])
def test_nulls_in_a_dictionary_column_are_unanswered(chunked, nulls):
    predicted = pa.array(["a", None, "b", None]).dictionary_encode(nulls)
    predicted = pa.chunked_array([predicted[:1], predicted[1:]]) if chunked else predicted
    table = pa.table({"actual": list("aabb"), "predicted": predicted})
    for report in (cc.from_predictions(table["actual"], predicted), cc.from_frame(table)):
        assert (report.counts, report.unanswered) == ([[1, 0], [0, 1]], [1, 1])


@pytest.mark.parametrize("threshold", [0.7, np.float32(0.7)])
@pytest.mark.parametrize("hold", [np.asarray, list, pd.Series, pl.Series, pa.array, lambda v: pd.array(v, "Float32")])
def test_a_short_float_at_the_threshold_is_positive(hold, threshold):
    actual, scores = [1, 0, 1, 0], hold(np.array([0.7, 0.69, np.nan, 0.1], np.float32))
    frame = {"actual": actual, "score": scores}
    for report in (cc.from_scores(actual, scores, threshold=threshold), cc.from_frame(frame, threshold=threshold)):
        assert report.counts == [[2, 0], [0, 1]]


def test_short_floats_are_widened_to_what_they_print_as():
    random = np.random.default_rng(0)
    numbers = np.r_[random.random(3000), random.normal(0, 1e4, 3000), np.arange(1000) / 1000].astype(np.float32)
    assert widened(numbers).tolist() == [float(str(number)) for number in numbers]


@pytest.mark.parametrize("hold", [dict, pd.Series])
def test_sizes_and_unanswered_cases_go_by_name(hold):
    path = PASTES / "calc_percent.txt"
    plain = cc.from_file(path, class_sizes=[60, 90])
    sizes = dict(zip(plain.labels[::-1], [90, 60], strict=True))
    assert cc.from_file(path, class_sizes=hold(sizes)).counts == plain.counts
    with pytest.raises(cc.InputError, match="The classes are"):
        cc.from_file(path, class_sizes=hold({"x": 60, "y": 90}))
    assert cc.from_counts([[5, 1], [2, 7]], ["a", "b"], unanswered=hold({"b": 3})).unanswered == [0, 3]


def test_categories_that_no_row_has_count_towards_no_limit():
    names = pa.array([f"site {i}" for i in range(400_000)])
    frame = cases(70_000)
    table = pa.table(frame.drop(columns="site")).append_column(
        "site", pa.DictionaryArray.from_arrays(frame.truth, names)
    )
    assert cc.from_frame(table, by="site").counts == confusion_matrix(frame.truth, frame.pred).tolist()
