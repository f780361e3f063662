"""Tables as people lay them out in spreadsheets, papers and graders' files. All counts are made up."""

import json

import pytest

from confusion_calculator.core.errors import InputError
from confusion_calculator.reading import Question, ReadOptions, read_text
from tests.reading.support import by_name, cells_of, counts_of, notes_of

TWO = [[50, 10], [5, 85]]
THREE = [[50, 3, 7], [12, 40, 1], [2, 9, 66]]
GRADES = [("pass", "pass")] * 50 + [("pass", "fail")] * 10 + [("fail", "pass")] * 5 + [("fail", "fail")] * 85


def read(text):
    """Reads a range whose tabs are written as bars."""
    return read_text(text.replace("|", "\t"))


@pytest.mark.parametrize(
    "cells",
    [
        ("50*", "10", "5", "85"),
        ("50†", "10‡", "5", "85"),
        ("50*", "10*", "5*", "85**"),
        ("50ᵃ", "10", "5[b]", "85[1]"),
        ("50 (83.3%)*", "10 (16.7%)", "5 (5.6%)", "85 (94.4%)"),
    ],
)
def test_footnote_marks_are_ignored(cells):
    reading = read("|Predicted yes|Predicted no\nActual yes|{}|{}\nActual no|{}|{}\n* Two repeats".format(*cells))
    assert counts_of(reading) == TWO
    assert "Footnote marks" in notes_of(reading)


@pytest.mark.parametrize(
    "text",
    [
        "Actual|1*|2*|3*\n1*|50|3|7\n2*|12|40|1\n3*|2|9|66",
        "1*,2*,3*\n50,3,7\n12,40,1\n2,9,66",
        "Actual|<18|18-64|65+\n<18|50|3|7\n18-64|12|40|1\n65+|2|9|66",
        "|PA|UA|TN\nPA|50|3|7\nUA|12|40|1\nTN|2|9|66",
    ],
)
def test_names_that_look_like_footnotes_bounds_or_rates_are_classes(text):
    assert counts_of(read(text)) == THREE


@pytest.mark.parametrize(
    ("cells", "named"),
    [
        (("fifty", "ten", "5", "85"), "fifty"),
        (("50¹", "10", "5", "85"), "50¹"),
        (("50a", "10", "5b", "85"), "50a"),
        (("<5", "<5", "12", "85"), "<5"),
        (("a = 50", "b = 10", "c = 5", "d = 85"), "a = 50"),
        (("50 cases", "10 cases", "5 cases", "85 cases"), "50 cases"),
    ],
)
def test_a_cell_that_is_no_count_is_named(cells, named):
    with pytest.raises(InputError, match=f"cell.*“{named}”"):
        read("|Predicted yes|Predicted no\nActual yes|{}|{}\nActual no|{}|{}".format(*cells))


def test_a_class_of_withheld_counts_is_not_dropped():
    with pytest.raises(InputError, match="“<5”"):
        read("Actual|cat|dog|other\ncat|50|13|<5\ndog|12|40|<5")


@pytest.mark.parametrize(
    "text",
    [
        "Actual|cat|dog|bird|Rappel\ncat|50|3|7|83\ndog|12|40|1|75\nbird|2|9|66|86",
        "Actual|cat|dog|bird|Spec. (%)\ncat|50|3|7|89\ndog|12|40|1|91\nbird|2|9|66|93",
        "Actual|cat|dog|bird|Misclassified\ncat|50|3|7|10\ndog|12|40|1|13\nbird|2|9|66|11",
        "Actual|cat|dog|bird|Total|Rank\ncat|50|3|7|60|2\ndog|12|40|1|53|3\nbird|2|9|66|77|1",
        "Actual|cat|dog|bird\ncat|50|3|7\ndog|12|40|1\nbird|2|9|66\n\nTP|50|40|66\nFP|14|12|8\nTN|116|125|105",
    ],
)
def test_whole_figures_worked_out_from_the_counts_are_left_out(text):
    reading = read(text)
    assert counts_of(reading) == THREE
    assert "left out" in notes_of(reading)


@pytest.mark.parametrize(
    "text",
    [
        "Actual|yes|no|abstain\nyes|50|10|4\nno|5|85|2",
        "Actual|NY|CA|PA\nNY|50|10|4\nCA|5|85|2",
        "Actual|NY|CA|TN\nNY|50|10|4\nCA|5|85|2",
        "Actual|crop|urban|Total|Unclassified\ncrop|50|10|64|4\nurban|5|85|92|2",
    ],
)
def test_a_class_that_is_only_predicted_is_kept(text):
    assert counts_of(read(text)) == [[50, 10, 4], [5, 85, 2], [0, 0, 0]]


@pytest.mark.parametrize(
    "text",
    [
        "|Water|Forest|Urban|UA\nWater|50|12|2|78\nForest|3|40|9|77\nUrban|7|1|66|89\nPA|83|75|86|82",
        "Class|W|F|U|Total|User's\nWater|50|12|2|64|78.1\nForest|3|40|9|52|76.9\nUrban|7|1|66|74|89.2\n"
        "Total|60|53|77|190|\nProducer's|83.3|75.5|85.7||",
        "Class Water Forest Urban Total UA (%)\nWater 50 12 2 64 78.1\nForest 3 40 9 52 76.9\n"
        "Urban 7 1 66 74 89.2\nTotal 60 53 77 190\nPA (%) 83.3 75.5 85.7",
    ],
)
def test_an_error_matrix_has_the_map_in_the_rows_with_the_users_accuracy(text):
    assert counts_of(read(text)) == THREE


@pytest.mark.parametrize(
    "layout",
    [
        "||{top}|\n||Positive|Negative\n{side}|Positive|50|5\n|Negative|10|85",
        "Table 2. Results\n{side}|{top}||Total\n|Positive|Negative|\nPositive|50|5|55\nNegative|10|85|95",
    ],
)
@pytest.mark.parametrize(
    ("side", "top"),
    [
        ("Rapid antigen test", "RT-PCR"),
        ("Index test", "Reference test"),
        ("Candidate method", "Comparator method"),
        ("MRI", "Biopsy"),
        ("Model prediction (v2)", "Ground truth (manual review)"),
    ],
)
def test_a_method_against_its_reference(layout, side, top):
    assert counts_of(read(layout.format(side=side, top=top))) == TWO


@pytest.mark.parametrize(
    "above",
    ["|Skin cancer\nHeld-out test", "|PCR\nCulture", "Task|Cancer\n", "Predicted\nclass\nActual class\n"],
)
def test_captions_that_do_not_settle_the_axes(above):
    reading = read(above + "|Positive|Negative\nPositive|50|10\nNegative|5|85")
    assert counts_of(reading) == TWO
    assert reading.axes_assumed


@pytest.mark.parametrize(
    "text",
    [
        "|Malignant|Benign\nTest positive|50|5\nTest negative|10|85",
        "|Disease|Disease-free\nTest positive|50|5\nTest negative|10|85",
        "|Disease present (n=60)|Disease absent (n=90)\nTest +|50|5\nTest -|10|85",
        "|Disease +|Disease -\nTest +|50 (83.3)|5 (5.6)\nTest -|10 (16.7)|85 (94.4)",
        "true positives (n = 50), false positives (n = 5), false negatives (n = 10), true negatives (n = 85)",
    ],
)
def test_clinical_wordings(text):
    assert counts_of(read(text)) == TWO


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("0,0,50\n0,1,10\n1,0,5\n1,1,85", TWO),
        ("1|1|85\n0|0|50\n0|1|10\n1|0|5", TWO),
        ("0 0 50\n0 1 10\n1 0 5\n1 1 85", TWO),
        ("[(0, 0, 50), (0, 1, 10), (1, 0, 5), (1, 1, 85)]", TWO),
        ("0,0,5\n0,1,3\n1,0,2\n1,1,10", [[5, 3], [2, 10]]),
        ("0,0,5\n0,1,6\n1,0,7\n1,1,8", [[5, 6], [7, 8]]),
        ("1,1,50\n1,2,3\n1,3,7\n2,1,12\n2,2,40\n2,3,1\n3,1,2\n3,2,9\n3,3,66", THREE),
    ],
)
def test_every_pair_of_codes_is_long_form(text, counts):
    reading = read_text(text)
    assert counts_of(reading) == counts
    assert reading.axes_assumed


def test_most_pairs_of_codes_get_a_question():
    text = "0,0,50\n0,1,3\n1,0,12\n1,1,40\n2,1,9\n2,2,66"
    with pytest.raises(Question):
        read_text(text)
    reading = read_text(text, ReadOptions(actual="Column 1", predicted="Column 2"))
    assert counts_of(reading) == [[50, 3, 0], [12, 40, 0], [0, 9, 66]]


def test_a_header_of_0_and_1_is_not_taken_for_counts_over_totals():
    with pytest.raises(InputError, match="class names 0 and 1"):
        read_text("0,1\n5,2\n5,3")


@pytest.mark.parametrize("copies", [1, 250])
@pytest.mark.parametrize(
    ("person", "grader"),
    [("human", "judge"), ("gold", "verdict"), ("human_label", "llm_label"), ("Human Rating", "AI Rating")],
)
def test_a_grader_is_the_prediction_beside_a_person(person, grader, copies):
    rows = "".join(f'm1,{predicted},"Because,\nwell",{actual}\n' for actual, predicted in GRADES)
    reading = read_text(f"model,{grader},judge_reasoning,{person}\n" + rows * copies)
    assert cells_of(reading) == by_name(["pass", "fail"], [[n * copies for n in row] for row in TWO])


def test_a_grader_is_the_truth_beside_only_a_prediction():
    reading = read_text("judge_label,prediction\n" + "".join(f"{a},{p}\n" for a, p in GRADES))
    assert cells_of(reading) == by_name(["pass", "fail"], TWO)


def test_a_named_prediction_outranks_a_grader():
    reading = read_text("label,prediction,judge\n" + "".join(f"{a},{p == 'pass'},{a}\n" for a, p in GRADES))
    assert cells_of(reading) == by_name(["pass", "fail"], TWO)
    assert reading.run.view.rival is None


@pytest.mark.parametrize("name", ["is_ai", "judge_id", "judge_agrees"])
def test_other_columns_about_a_grader_get_a_question(name):
    with pytest.raises(Question):
        read_text(f"human,{name},result\n" + "0,1,0\n1,1,1\n1,0,0\n" * 4)


def test_fields_three_levels_deep():
    records = ({"item": {"gold": a}, "result": {"grader": {"prediction": p, "score": 0.5}}} for a, p in GRADES)
    assert cells_of(read_text("\n".join(map(json.dumps, records)))) == by_name(["pass", "fail"], TWO)


def test_references_beside_predictions_are_the_actual_classes():
    reading = read_text(json.dumps({"predictions": [0, 1, 1, 1, 1], "references": [0, 0, 0, 1, 1]}))
    assert counts_of(reading) == [[1, 2], [0, 2]]


def test_references_give_way_to_a_column_of_labels():
    rows = "".join(f"{i % 7},{actual},{predicted}\n" for i, (actual, predicted) in enumerate(GRADES))
    assert cells_of(read_text(f"references,label,predicted\n{rows}")) == by_name(["pass", "fail"], TWO)


@pytest.mark.parametrize(
    "text",
    [
        "\tCases\tControls\nTest positive\t50\t5\nTest negative\t10\t85",
        "\tControls\tCases\tTotal\nPositive\t5\t50\t55\nNegative\t85\t10\t95\nTotal\t90\t60\t150",
        "\tTest positive\tTest negative\nCases\t50\t10\nControls\t5\t85",
        "               Cases  Controls\nTest positive     50         5\nTest negative     10        85",
    ],
)
def test_cases_and_controls_are_the_actual_classes(text):
    reading = read_text(text)
    assert cells_of(reading) == by_name(["Cases", "Controls"], TWO)
    assert not reading.axes_assumed


@pytest.mark.parametrize(("controls", "cases"), [("(Controls)", "(Cases)"), ("*Controls", "Cases")])
def test_a_mark_before_controls_does_not_make_them_the_positive_class(controls, cases):
    reading = read(f"|{controls}|{cases}\nTest positive|5|50\nTest negative|85|10")
    assert cells_of(reading) == by_name([cases, controls], TWO)
