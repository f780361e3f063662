"""Names and labels wherever a JSON document keeps them. All counts are made up."""

import json
from functools import partial

import pytest

from confusion_calculator.reading import read_text
from tests.reading.support import answers, counts_of, notes_of

COUNTS, SHARES, NAMES = [[40, 2], [5, 13]], [[0.95, 0.05], [0.28, 0.72]], ["spam", "ham"]


@pytest.mark.parametrize(
    "document",
    [
        {"confusion_matrix": COUNTS, "labels": NAMES, "all_labels": NAMES[::-1]},
        {"confusion_matrix": COUNTS, "confusion_matrix_normalized": SHARES, "labels": NAMES},
        {"normalized": SHARES, "raw": COUNTS, "classes": NAMES},
        {"labels": [0, 1], "class_names": NAMES, "cm": COUNTS},
        {"feature_names": ["length", "links"], "target_names": NAMES, "label_counts": [42, 18], "cm": COUNTS},
        {"id2label": {"1": "ham", "0": "spam"}, "test": {"loss": 0.3, "cm": COUNTS}},
        {"class_to_idx": {"ham": 1, "spam": 0}, "cm": COUNTS},
        {"annotationSpecs": [{"id": "9", "displayName": name} for name in NAMES], "rows": COUNTS},
        {"true_labels": NAMES, "predicted_labels": NAMES, "matrix": COUNTS},
        {"row_labels": NAMES, "col_labels": NAMES[::-1], "matrix": [row[::-1] for row in COUNTS]},
        {"labels": NAMES, "matrix_type": "counts", "data": COUNTS},
    ],
)
def test_names_are_kept(document):
    reading = read_text(json.dumps(document))
    assert (list(reading.matrix.labels), counts_of(reading)) == (NAMES, COUNTS)


@pytest.mark.parametrize("others", [{"label_counts": [42, 18]}, {"model_names": ["a", "b"]}, {"labels": [*NAMES, "x"]}])
def test_other_lists_name_no_classes(others):
    assert not read_text(json.dumps({**others, "test": {"cm": COUNTS}})).named


@pytest.mark.parametrize("write", [json.dumps, partial(json.dumps, indent=2), str])
@pytest.mark.parametrize("around", ["// Run 7\n{}", ">>> results\n{}\n>>>", "Out[3]: {}", "INFO eval: {}\nDone in 3 s"])
def test_names_are_kept_among_other_lines(around, write):
    reading = read_text(around.format(write({"confusion_matrix": COUNTS, "labels": NAMES})))
    assert (list(reading.matrix.labels), counts_of(reading)) == (NAMES, COUNTS)


def test_lists_that_disagree_name_no_classes():
    reading = read_text(json.dumps({"labels": [1, 0], "class_names": NAMES, "cm": COUNTS}))
    assert (reading.named, counts_of(reading)) == (False, COUNTS)
    assert "“labels” and “class_names” name the classes differently" in notes_of(reading)


def test_keys_tell_the_axes_of_a_matrix_without_names():
    assert counts_of(read_text(json.dumps({"rows": "predicted", "columns": "actual", "cm": COUNTS}))) == [
        [40, 5],
        [2, 13],
    ]


@pytest.mark.parametrize(
    "fields",
    [
        lambda verdict: {"pred": [verdict]},
        lambda verdict: {"pred": [{"label": verdict, "score": 0.9}]},
        lambda verdict: {"judgments": [{"decision": verdict}, {"decision": "tie"}]},
        lambda verdict: {"choices": [{"message": {"content": verdict}}]},
        lambda verdict: {"pred": verdict, "top": [{"label": "a", "score": 0.6}, {"label": "b", "score": 0.4}]},
    ],
)
@pytest.mark.parametrize("write", [json.dumps, lambda records: "\n".join(map(json.dumps, records))])
def test_a_prediction_inside_a_list(write, fields):
    pairs = ["aa"] * 9 + ["ab"] * 3 + ["ba"] + ["bb"] * 6
    text = write([{"label": actual, **fields(predicted)} for actual, predicted in pairs])
    assert counts_of(next(answers(text))) == [[9, 3], [1, 6]]
