import enum

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn import metrics

import confusion_calculator as cc

CONTAINERS = {
    "list": list,
    "tuple": tuple,
    "iterator": iter,
    "objects": lambda labels: np.array(labels, dtype=object),
    "array": np.array,
    "column": lambda labels: np.array(labels).reshape(-1, 1),
    "list of numpy's": lambda labels: list(np.array(labels)),
    "pandas": pd.Series,
    "pandas objects": lambda labels: pd.Series(labels, dtype=object),
    "pandas nullable": lambda labels: pd.Series(labels).convert_dtypes(),
    "pandas array": pd.array,
    "pandas category": lambda labels: pd.Series(labels, dtype="category"),
    "pandas frame": lambda labels: pd.DataFrame({"label": labels}),
    "polars": pl.Series,
    "polars frame": lambda labels: pl.DataFrame({"label": labels}),
}
KINDS = [[0, 1, 2], [-128, 0, 127], [-(2**50), 7, 2**50], [False, True], ["NA", "Spam", "spam", "猫"]]
each_container = pytest.mark.parametrize("container", CONTAINERS.values(), ids=CONTAINERS)


@st.composite
def cases(draw):
    kind = draw(st.sampled_from(KINDS))
    pairs = draw(st.lists(st.tuples(st.sampled_from(kind), st.sampled_from(kind)), max_size=30))
    return kind, *map(list, zip(*pairs, *((label, kind[0]) for label in kind), strict=True))


@given(cases(), st.sampled_from(list(CONTAINERS)), st.sampled_from(list(CONTAINERS)))
def test_any_two_containers_count_as_scikit_learn_does(drawn, first, second):
    kind, actual, predicted = drawn
    report = cc.from_predictions(CONTAINERS[first](actual), CONTAINERS[second](predicted))
    assert report.labels == list(map(str, kind))
    assert report.counts == metrics.confusion_matrix(actual, predicted, labels=kind).tolist()


@each_container
@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_every_container_takes_every_kind_of_label(container, kind):
    first, last = kind[0], kind[-1]
    report = cc.from_predictions(container([last, last, last, first]), container([last, first, first, first]))
    assert (report.labels, report.counts) == ([str(first), str(last)], [[1, 0], [2, 1]])
    assert (report.classes[last].precision.value, report.classes[last].recall.value) == (1, 1 / 3)


@each_container
@pytest.mark.parametrize("kind", [[0, 1], [False, True], ["a", "b"]], ids=str)
def test_a_case_with_a_missing_label_is_left_out_and_mentioned(container, kind):
    a, b = kind
    report = cc.from_predictions(container([a, b, None, b, b, None]), container([a, a, b, None, b, None]))
    assert (report.labels, report.counts) == (list(map(str, kind)), [[1, 0], [1, 1]])
    assert "no prediction for 1 of 4 cases" in report.summary
    assert "leave out 2 rows with a missing label" in report.summary


@pytest.mark.parametrize(
    "predicted",
    [
        [0, 1, float("nan"), float("nan")],
        [0, 1, pd.NA, pd.NaT],
        np.array([0, 1, np.nan, np.nan], np.float32),
        np.ma.array([0, 1, 1, 5], mask=[0, 0, 1, 1]),
        pl.Series([0.0, 1.0, float("nan"), None]),
    ],
)
def test_every_kind_of_missing_value(predicted):
    assert cc.from_predictions([0, 0, 1, 1], predicted).counts == [[1, 1], [0, 0]]


@pytest.mark.parametrize("kind", [np.int8, np.uint8, np.uint64, np.int64])
def test_labels_at_the_ends_of_their_type(kind):
    least, most = np.iinfo(kind).min, np.iinfo(kind).max
    for low in (least, most - 1):
        report = cc.from_predictions(np.array([low, most, most], kind), np.array([low, low, most], kind))
        assert (report.labels, report.counts) == ([str(low), str(most)], [[1, 0], [1, 1]])


def test_a_million_cases_give_scikit_learns_mcc():
    random = np.random.default_rng(0)
    actual = random.integers(0, 3, 10**6)
    predicted = np.where(random.random(10**6) < 0.8, actual, 0)
    found = cc.from_predictions(actual, predicted).overall.mcc.value
    assert found == pytest.approx(metrics.matthews_corrcoef(actual, predicted), rel=1e-12)


def test_equal_values_are_one_class_and_one_is_positive():
    report = cc.from_predictions([True, True, False], np.array([1.0, 0.0, 0.0]))
    assert (report.labels, report.counts, report.positive) == (["False", "True"], [[1, 0], [1, 1]], "True")
    assert cc.from_predictions([True, False], [1, 0], positive=0).positive == "False"
    assert cc.from_predictions([2, 7], [2, 2], positive=np.int64(7)).positive == "7"


def test_classes_sort_naturally():
    assert cc.from_predictions([10, 2], [-1, 2]).labels == ["-1", "2", "10"]
    assert cc.from_predictions(["c10", "B"], ["c2", "a"]).labels == ["a", "B", "c2", "c10"]
    colour = enum.Enum("Colour", ["RED", "BLUE"])
    assert cc.from_predictions(list(colour), list(colour)).labels == ["BLUE", "RED"]


SCALE = ["low", "medium", "high", "top"]
RATINGS = ["low", "low", "medium", "high", "high"], ["low", "medium", "medium", "low", "high"]


@pytest.mark.parametrize(
    ("container", "labels"),
    [
        (list, SCALE),
        (lambda ratings: pd.Series(pd.Categorical(ratings, SCALE, ordered=True)), None),
        (lambda ratings: pl.Series(ratings, dtype=pl.Enum(SCALE)), None),
        (lambda ratings: pl.Series(ratings, dtype=pl.Categorical), np.array(SCALE)),
    ],
)
def test_a_scale_keeps_its_order_and_its_unused_steps(container, labels):
    report = cc.from_predictions(*map(container, RATINGS), labels=labels)
    assert report.labels == SCALE
    expected = metrics.cohen_kappa_score(*RATINGS, labels=SCALE, weights="quadratic")
    assert report.overall.kappa_quadratic.value == pytest.approx(expected)


def test_fractions_are_classes_only_when_listed():
    assert cc.from_predictions([0.5, 1, 1], [0.5, 0.5, 1], labels=[0.5, 1]).counts == [[1, 0], [1, 1]]


@pytest.mark.parametrize(
    ("actual", "predicted", "options", "words"),
    [
        ([0, 1, 1], [0, 1], {}, "actual has 3 labels and predicted has 2"),
        *(
            ([0, 1], rows, {}, "from_label_sets")
            for rows in (
                np.eye(2),
                [[1, 0], [0, 1]],
                [(1, 0), (0, 1)],
                list(np.eye(2)),
                pd.DataFrame(np.eye(2)),
                pd.Series([[1, 0], [0, 1]]),
                pd.Series([(1, 0), (0, 1)]),
                pl.Series([[1, 0], [0, 1]]),
                sparse.eye(2),
            )
        ),
        *(([0, 1], kind([0.2, 1.0]), {}, "probabilities.*predicted >= 0.5") for kind in (list, np.array, pl.Series)),
        ([0.2, 0.9], [0, 1], {}, "actual holds numbers such as 0.2"),
        ([0, 1], [0, float("inf")], {}, "such as inf"),
        (pd.Series([0, 1]), pd.Series([0, 1], index=[1, 0]), {}, "different indexes.*reindex"),
        (pd.Series(["a", "b"]), pd.DataFrame({"x": ["a", "b"]}, index=[5, 6]), {}, "different indexes"),
        (["cat", "dog"], [0, 1], {}, "no prediction could be right"),
        (["0", "1"], [0, 1], {}, "no prediction could be right"),
        ([1, "1"], [1, "1"], {}, "both would be called “1”"),
        (["a", "a "], ["a", "a"], {}, "both would be called “a”"),
        (["a", "b"], ["a", ""], {}, "blank"),
        (["a", "b" * 81], ["a", "a"], {}, "too long"),
        ([1, 1], [1, 1], {}, "labels="),
        ([], [], {}, "no cases"),
        ([0, None], [None, 1], {}, "No case has both"),
        (range(1001), range(1001), {}, "1,001 classes"),
        ("actual", "guess!", {}, "not a str"),
        ({0, 1}, {0, 1}, {}, "not a set"),
        (np.array(1), 1, {}, "single value"),
        ([0, 1, 2], [0, 1, 1], {"labels": [0, 1]}, "labels leaves out “2”"),
        ([0, 1], [0, 1], {"labels": [0, 1, 1.0]}, "must name each class once"),
        ([0, 1], [0, 1], {"positive": 2}, "no class “2”"),
        ([0, 1], [0, 1], {"confidence": 95}, "between 0 and 1"),
        ([0, 1], [0, 1], {"sample_weight": [1, 2]}, "Unknown keyword “sample_weight”"),
    ],
)
def test_bad_input_says_what_to_do(actual, predicted, options, words):
    with pytest.raises(cc.InputError, match=words):
        cc.from_predictions(actual, predicted, **options)
