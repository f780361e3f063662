"""Files with scores, in the ways that people save them."""

import json

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import confusion_matrix

from confusion_calculator import InputError
from confusion_calculator.reading import Question, ReadOptions, read_file, read_text

RANDOM = np.random.default_rng(14)
TRUTH = RANDOM.integers(0, 2, 60)
SCORES = np.clip(RANDOM.normal(0.35 + 0.3 * TRUTH, 0.2), 0.01, 0.99).round(2)
COUNTS = tuple(map(tuple, confusion_matrix(TRUTH, SCORES >= 0.5).tolist()))


def table(header, row, times=1):
    return "\n".join([*[header] * bool(header), *[row(t, s) for t, s in zip(TRUTH, SCORES, strict=True)] * times])


def read(text, **options):
    return read_text(text, ReadOptions(**options))


LAYOUTS = {
    "label and score": ("label,score", lambda t, s: f"{t},{s}"),
    "score first": ("id,proba,y_true", lambda t, s: f"a,{s},{t}"),
    "called a prediction": ("y_true,y_pred", lambda t, s: f"{t},{s}"),
    "no header": ("", lambda t, s: f"{t},{s}"),
    "decimal commas": ("Label;Score", lambda t, s: f"{t};{s}".replace(".", ",")),
    "percent signs": ("label\tprobability", lambda t, s: f"{t}\t{100 * s:.0f}%"),
    "percentages": ("label,risk_percent", lambda t, s: f"{t},{100 * s:.0f}"),
    "logits": ("label,logit", lambda t, s: f"{t},{np.log(s / (1 - s))}"),
    "a column for each class": ("truth,p_0,p_1", lambda t, s: f"{t},{1 - s:.2f},{s}"),
    "tidymodels": ("truth,.pred_yes,.pred_no", lambda t, s: f"{['no', 'yes'][t]},{s},{1 - s:.2f}"),
    "a title above": ("Run 7\n\nlabel,score", lambda t, s: f"{t},{s}"),
    "booleans": ("is_fraud,score", lambda t, s: f"{bool(t)}, {s}"),
    "JSON Lines": ("", lambda t, s: json.dumps({"label": int(t), "score": s})),
}


@pytest.mark.parametrize("times", [1, 60])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_scores_without_predictions_start_at_their_natural_cut(layout, times):
    reading = read(table(*LAYOUTS[layout], times))
    assert reading.matrix.counts == tuple(tuple(times * n for n in row) for row in COUNTS)
    assert reading.positive == reading.matrix.labels[1]
    assert len(reading.run.scores.steps) == len(set(SCORES))


@pytest.mark.parametrize("form", ["y_true = {}\ny_score = {}", '{{"y_true": {}, "scores": {}}}'])
def test_labels_and_scores_may_be_two_lists(form):
    assert read(form.format(TRUTH.tolist(), SCORES.tolist())).matrix.counts == COUNTS


def test_parquet_gives_the_same_as_text(tmp_path):
    frame = pl.DataFrame({"label": np.tile(TRUTH, 60), "score": np.tile(SCORES, 60).astype(np.float32)})
    frame.write_parquet(tmp_path / "run.parquet")
    assert (
        read_file(tmp_path / "run.parquet").run.scores.steps
        == read(table(*LAYOUTS["label and score"], 60)).run.scores.steps
    )


def test_a_lab_value_starts_at_its_median_and_says_so():
    reading = read(table("disease,troponin", lambda t, s: f"{['no', 'yes'][t]},{40 * s + 2:.1f}"))
    assert sum(row[1] for row in reading.matrix.counts) == (np.sort(SCORES)[30] <= SCORES).sum()
    assert "the median score" in reading.notes[-1]


@pytest.mark.parametrize("times", [1, 60])
def test_a_row_without_a_number_is_unanswered_and_in_the_ledger(times):
    reading = read(table(*LAYOUTS["label and score"], times) + "\n1,\n1,NaN\n0,timeout\n1,n/a\n,0.4\nmean,0.51")
    assert (reading.run.unanswered, reading.run.skipped, reading.matrix.total) == ((1, 3), 5, 60 * times)
    assert {out.reason: out.rows for out in reading.run.source.left_out} == {
        "no score": 4,
        "no actual label": 1,
        "a heading or remark": 1,
    }


def test_a_file_with_both_opens_on_its_predictions_and_offers_the_scores():
    text = table("label,pred,prob", lambda t, s: f"{t},{int(s >= 0.7)},{s}")
    reading = read(text)
    assert reading.run.scores is None
    assert np.array_equal(reading.matrix.counts, confusion_matrix(TRUTH, SCORES >= 0.7))
    assert read(text, **reading.offers[0].query).matrix.counts == COUNTS


def test_a_score_at_the_threshold_is_positive_on_either_side():
    text, cut = table(*LAYOUTS["label and score"]), SCORES[0]
    assert np.array_equal(read(text, threshold=str(cut)).matrix.counts, confusion_matrix(TRUTH, cut <= SCORES))
    low = read(text, threshold=str(cut), low_scores=True)
    assert np.array_equal(low.matrix.counts, confusion_matrix(TRUTH, cut >= SCORES))


def test_scores_that_point_the_other_way_are_offered_so_and_not_flipped():
    reading = read(table("label,score", lambda t, s: f"{1 - t},{s}"))
    assert reading.matrix.counts == COUNTS[::-1]
    assert reading.offers[0].query == {"low_scores": "true"}


def test_a_confidence_in_the_predicted_class_is_converted():
    text = table("label,pred,confidence", lambda t, s: f"{t},{int(s >= 0.5)},{max(s, 1 - s):.2f}")
    assert read(text, score="confidence").run.scores.steps == read(table(*LAYOUTS["label and score"])).run.scores.steps


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("label,pred,score", lambda t, s: f"{t},{int(s >= 0.5)},{max(s, 1 - s):.2f}"),
        ("label,confidence", lambda t, s: f"{t},{max(s, 1 - s):.2f}"),
    ],
)
def test_what_may_be_such_a_confidence_brings_a_question(header, row):
    with pytest.raises(Question, match="whichever class was predicted"):
        read(table(header, row), score=header.split(",")[-1])


def test_names_that_do_not_tell_the_positive_class_bring_a_question():
    text = table("label,score", lambda t, s: f"{['cat', 'dog'][t]},{s}")
    with pytest.raises(Question, match="Which class of “label” do high scores") as asked:
        read(text)
    assert read(text, **asked.value.choices[0].query).matrix.counts == COUNTS
    with pytest.raises(InputError, match="There is no class “cow”"):
        read(text, positive="cow")


def test_a_single_class_gets_its_opposite():
    reading = read("label,score\n1,0.9\n1,0.2\n1,0.7\n1,0.6\n1,0.65")
    assert (reading.matrix.labels, reading.matrix.counts) == (("0", "1"), ((0, 0), (1, 4)))


def test_rows_may_stand_for_several_cases():
    text = "label,score,n\n1,0.9,30\n0,0.9,2\n1,0.2,5\n0,0.2,60\n0,0.1,0"
    assert read(text, count="n").matrix.counts == ((60, 2), (5, 30))


def test_a_matrix_has_no_scores():
    with pytest.raises(InputError, match="a row for each case"):
        read("50 10\n5 85", threshold="0.4")
