"""Which columns are offered or taken, going by their data. All cases are made up."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score, confusion_matrix

from confusion_calculator.reading import Question, ReadOptions, read_text
from tests.reading.support import answers, counts_of

RANDOM = np.random.default_rng(28)
TRUTH = RANDOM.integers(0, 2, 200)
GUESS = np.where(RANDOM.random(200) < 0.8, TRUTH, 1 - TRUTH)
SCORE = (0.35 * TRUTH + 0.6 * RANDOM.random(200) + 0.02).round(3)
FEATURES = {f"sign_{j}": RANDOM.integers(0, 2, 200) for j in range(90)}


def csv(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


def asked(**columns):
    with pytest.raises(Question) as question:
        read_text(csv(**columns))
    return question.value


@pytest.mark.parametrize(
    ("model", "first"),
    [
        ({"prediction": GUESS}, {"predicted": "prediction"}),
        ({"triage": GUESS}, {"predicted": "triage"}),
        ({"triage": np.where(GUESS, "yes", "no")}, {"predicted": "triage"}),
        ({"oof_prediction": SCORE}, {"score": "oof_prediction"}),
        ({"age": RANDOM.normal(50, 9, 200).round(1), "risk": SCORE}, {"score": "risk"}),
    ],
)
def test_the_columns_that_agree_best_come_first(model, first):
    assert asked(**FEATURES, relapse=TRUTH, **model).choices[0].query == {"actual": "relapse", **first}


def test_choices_follow_kappa():
    columns = {
        name: np.where(RANDOM.random(200) < share, GUESS, 0) for name, share in zip("uvw", (0.4, 0.9, 0.6), strict=True)
    }
    offered = [choice.query["actual"] for choice in asked(**columns, prediction=GUESS).choices[:3]]
    assert offered == sorted(columns, key=lambda name: -cohen_kappa_score(columns[name], GUESS))


def test_features_are_not_offered_as_models_to_rank():
    some = dict(list(FEATURES.items())[:9])
    assert asked(truth=TRUTH, **some, triage=GUESS).choices[0].query == {"actual": "truth", "predicted": "triage"}


@pytest.mark.parametrize("name", ["obs", "reference", "target_id"])
@pytest.mark.parametrize("ids", [np.arange(200), [f"case {i // 2 + i % 7 * 100}" for i in range(200)]])
def test_an_id_is_not_taken_as_actual(name, ids):
    question = asked(**{name: ids}, relapse=TRUTH, prediction=GUESS)
    assert (question.columns.actual, question.choices[0].query["actual"]) == (None, "relapse")
    assert read_text(csv(**{name: ids}, label=TRUTH, prediction=GUESS)).columns.actual == "label"


@pytest.mark.parametrize("stem", [".pred_", "pred_", "prob_", "predicted "])
@pytest.mark.parametrize("positive", [None, "0", "1"])
def test_each_class_s_own_probability_is_its_score(stem, positive):
    text = csv(truth=TRUTH, **{f"{stem}0": (1 - SCORE).round(3), f"{stem}1": SCORE})
    reading = read_text(text, ReadOptions(positive=positive, threshold="0.5001" if positive == "0" else None))
    assert (reading.positive, reading.columns.score) == (positive or "1", f"{stem}{positive or 1}")
    assert counts_of(reading) == confusion_matrix(TRUTH, SCORE >= 0.5).tolist()


def test_the_other_class_s_probability_is_low_for_the_positive_one():
    reading = read_text(csv(truth=TRUTH, prob_0=(1 - SCORE).round(3)), ReadOptions(positive="1"))
    assert counts_of(reading) == confusion_matrix(TRUTH, SCORE >= 0.5).tolist()


def test_codes_beside_names_are_one_model():
    names = np.array(["dull", "lively"])
    reading = read_text(csv(true_id=TRUTH, true_name=names[TRUTH], pred_id=GUESS, pred_name=names[GUESS]))
    assert (counts_of(reading), reading.columns.second) == (confusion_matrix(TRUTH, GUESS).tolist(), None)


@pytest.mark.parametrize(
    ("mark", "classes"), [("-", "01"), ("None", "12"), ("?", ("cat", "dog")), ("—", ("cat", "dog"))]
)
def test_a_bare_mark_on_both_sides_is_a_gap(mark, classes):
    names = np.array(list(classes))
    text = csv(actual=names[TRUTH], predicted=names[GUESS]) + f"{mark},{names[0]}\n{names[1]},{mark}\n"
    reading = next(answers(text))
    assert (counts_of(reading), reading.run.unanswered) == (confusion_matrix(TRUTH, GUESS).tolist(), (0, 1))


@pytest.mark.parametrize("classes", [("+", "-"), ("-", "1+", "2+"), ("None", "mild", "severe")])
def test_such_a_mark_is_a_class_where_its_neighbours_say_so(classes):
    assert set(read_text("actual,predicted\n" + "".join(f"{c},{c}\n" * 3 for c in classes)).matrix.labels) == set(
        classes
    )


@pytest.mark.parametrize("times", [1, 2000])
@pytest.mark.parametrize("blank", [",", '"",""'])
def test_a_row_with_both_labels_blank_is_reported_as_in_a_wider_file(times, blank):
    rows = ["a,a", blank, "b,b", "a,b"] * times
    narrow = read_text("\n".join(["actual,predicted", *rows, ""]))
    wide = read_text("\n".join(["note,actual,predicted", *(f"x,{row}" for row in rows)]))
    assert (narrow.matrix, narrow.run.source.share, narrow.run.skipped) == (wide.matrix, wide.run.source.share, times)
    assert (narrow.run.cases.origin.failed_records, wide.run.cases.origin.failed_records) == (0, times)


@pytest.mark.parametrize("mark", ["-", "None"])
def test_a_mark_among_numbers_that_is_found_and_confused_as_classes_are_stays_one(mark):
    names = np.array([mark, "1"])
    reading = read_text(csv(actual=names[TRUTH], predicted=names[GUESS]) + "2,2\n" * 20)
    assert (set(reading.matrix.labels), reading.matrix.total) == ({mark, "1", "2"}, 220)


def test_a_short_row_among_columns_without_names_is_no_later_header():
    text = ",,Forecast,,\n,,a,b,c\nObserved,x,77,57,12\n,y,55,21,0\n,z\nw,48,24,32\n"
    with pytest.raises(Question):
        read_text(text, ReadOptions(actual="Column 2", predicted="Column 5"))
