"""The sample pastes and the public predictions, against their recorded readings."""

import json
from pathlib import Path

import pytest

from confusion_calculator.core.errors import InputError
from confusion_calculator.reading import Question, ReadOptions, read_file, read_text
from tests.reading.support import by_name, cells_of, comparable, counts_of, notes_of

PASTES = Path(__file__).parents[1] / "pastes"
EXPECTED = json.loads((PASTES / "expected.json").read_text(encoding="utf-8"))
CAUSES = {
    "calc_percent": "shares",
    "hashes": "row 1, column 1.*Widen",
    "negative": "row 1, column 2.*negative",
    "not_square_no_names": "3 rows and 2 columns",
    "numpy_elided": "left out",
    "sklearn_classification_report": "table of metrics",
    "sklearn_normalized": "shares",
    "three_decimal_shares": "shares",
    "totals_that_disagree": "“B” adds up to 90.*95",
}


def paste(name):
    return (PASTES / f"{name}.txt").read_bytes().decode()


@pytest.mark.parametrize("name", sorted(EXPECTED.keys() - CAUSES.keys()))
def test_sample_is_read(name):
    expected, reading = EXPECTED[name], read_text(paste(name))
    if "labels" in expected:
        assert cells_of(reading) == by_name(expected["labels"], expected["counts"])
    else:
        assert counts_of(reading) == expected["counts"]
    assert comparable(read_file(PASTES / f"{name}.txt")) == comparable(reading)


@pytest.mark.parametrize(("name", "cause"), CAUSES.items())
def test_sample_is_refused_with_its_cause(name, cause):
    assert "refuse" in EXPECTED[name]["expect"]
    with pytest.raises(InputError, match=cause):
        read_text(paste(name))


@pytest.mark.parametrize(
    ("name", "note", "assumed"),
    [
        ("calc_bare", "rows were taken as actual", True),
        ("calc_scientific", "rounded", True),
        ("dot_thousands", "12.480 is 12480", True),
        ("unlabelled_totals", "dropped as totals", True),
        ("class_never_predicted", "“maple” was missing from the predicted axis", True),
        ("caret_two_classes", "axes were swapped", False),
        ("clinical_two_by_two", "axes were swapped", False),
        ("stata_tabulate", "Totals were dropped", False),
        ("label_pairs", "“Yes” and “yes”", False),
    ],
)
def test_notes_say_what_was_assumed(name, note, assumed):
    reading = read_text(paste(name))
    assert note in notes_of(reading)
    assert reading.axes_assumed is assumed


def test_sample_workbook():
    expected = EXPECTED["calc_title_merged_totals"]
    reading = read_file(PASTES / "calc_title_merged_totals.xlsx")
    assert cells_of(reading) == by_name(expected["labels"], expected["counts"])


@pytest.mark.parametrize("name", ["hpc_cv", "two_class_example", "pathology", "cifar10", "cifar100"])
def test_public_predictions(shared, name):
    expected = json.loads((shared / "predictions/expected.json").read_text())[f"{name}.csv"]
    path, options = shared / f"predictions/{name}.csv", ReadOptions()
    if name == "pathology":
        with pytest.raises(Question, match="“pathology” and “scan”"):
            read_file(path)
        options = ReadOptions(actual="pathology", predicted="scan")
    reading = read_file(path, options)
    assert cells_of(reading) == by_name(expected["labels"], expected["counts"])
    assert (reading.columns.actual, reading.columns.predicted) == (expected["actual"], expected["predicted"])
