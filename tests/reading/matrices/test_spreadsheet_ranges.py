"""Spreadsheet ranges are read by their shape, whatever words name their axes. All counts are made up."""

from random import Random

import pytest

from confusion_calculator.core.errors import InputError
from confusion_calculator.reading import Question, ReadOptions, read_file, read_text
from tests.reading.matrices.ranges import generated
from tests.reading.support import answers, by_name, cells_of, counts_of, options_of, write_xlsx

# Lopsided, so that a swap of the axes shows.
COUNTS = [[50, 10], [5, 85]]
RANGES_IN_A_TEST = 100


def source_of(made, kind, folder):
    if kind == "paste":
        return made.text("\t"), read_text
    path = folder / "range"
    if kind == "workbook":
        write_xlsx(path, Sheet1=[[None if cell == "" else cell for cell in row] for row in made.cells])
    else:
        path.write_bytes(made.text(",").encode())
    return path, read_file


@pytest.mark.parametrize("first", range(0, 3 * RANGES_IN_A_TEST, RANGES_IN_A_TEST))
@pytest.mark.parametrize("kind", ["paste", "csv", "workbook"])
def test_a_generated_range_gives_its_matrix(tmp_path, kind, first):
    asked = 0
    for seed in range(first, first + RANGES_IN_A_TEST):
        made = generated(seed)
        source, read = source_of(made, kind, tmp_path)
        try:
            reading = read(source)
        except Question:
            asked, reading = asked + 1, next(answers(source, read=read))
        if not made.told:
            # Nothing says which axis is which, so the captions stand by the grid with the swap.
            (swap,) = reading.doubts[0].choices
            assert reading.axes_assumed, seed
            reading = read(source, options_of(swap.query)) if made.transposed else reading
        assert cells_of(reading) == by_name(made.labels, made.counts), seed
    assert 20 * asked <= RANGES_IN_A_TEST


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("\tBot: Billing\tBot: Cancel\nHuman: Billing\t50\t10\nHuman: Cancel\t5\t85", ("Billing", "Cancel")),
        ("\tDoctor Real\tDoctor Fake\nAI Real\t50\t5\nAI Fake\t10\t85", ("Real", "Fake")),
        ("\tNurse no\tNurse yes\nChatbot no\t50\t5\nChatbot yes\t10\t85", ("no", "yes")),
        ("\tReal (predicted)\tFake (predicted)\nReal (actual)\t50\t10\nFake (actual)\t5\t85", ("Real", "Fake")),
        ("\tKit Grade 1\tKit Grade 2\nLab Grade 1\t50\t10\nLab Grade 2\t5\t85", ("Grade 1", "Grade 2")),
        ("\tKit -1\tKit -2\nLab -1\t50\t10\nLab -2\t5\t85", ("-1", "-2")),
        ("\tKit ≤ 5\tKit > 5\nLab ≤ 5\t50\t10\nLab > 5\t5\t85", ("≤ 5", "> 5")),
        ("\tKitCat\tKitDog\nLabCat\t50\t10\nLabDog\t5\t85", ("Cat", "Dog")),
        ("\t机器猫\t机器狗\n人工猫\t50\t10\n人工狗\t5\t85", ("猫", "狗")),
        ("\tPredicted to go\tPredicted not to go\nDid go\t50\t10\nDid not go\t5\t85", ("Did go", "Did not go")),
        ("\tT1\tT2\tTotal\nT1\t50\t10\t60\nT2\t5\t85\t90", ("T1", "T2")),
        ("\t0\t1\nClass 1\t50\t10\nClass 2\t5\t85", ("Class 1", "Class 2")),
        ("\ta-Kit\tb-Kit\tTotal Kit\na-Lab\t50\t10\t60\nb-Lab\t5\t85\t90\nTotal Lab\t55\t95\t150", ("a", "b")),
        ("\tKit: a\tKit: b\t\tAccuracy\t0.9\nLab: a\t50\t10\t\tChecked\tMonday\nLab: b\t5\t85\t\t\t", ("a", "b")),
        ("Kit: a\tKit: b\tTotal\nLab: a\t50\t10\t60\nLab: b\t5\t85\t90\nTotal\t55\t95\t150\nKappa\t0.8", ("a", "b")),
    ],
)
def test_what_an_axis_shares_is_its_caption(text, labels):
    reading = read_text(text)
    assert (reading.matrix.labels, counts_of(reading)) == (labels, COUNTS)


@pytest.mark.parametrize(
    ("text", "labels", "counts"),
    [
        ("\t0 (Bot)\t1 (Bot)\n0 (Human)\t8\t1\n1 (Human)\t1\t7", ("0", "1"), [[8, 1], [1, 7]]),
        ("\tPredicted no\tPredicted yes\nActual 0\t40\t1\nActual 1\t3\t50", ("0", "1"), [[40, 1], [3, 50]]),
        (
            "\tPred 2\tPred 3\nTrue 1\t2\t3\nTrue 2\t20\t3\nTrue 3\t2\t30",
            ("1", "2", "3"),
            [[0, 2, 3], [0, 20, 3], [0, 2, 30]],
        ),
        (
            "Actual,Pred_0,Pred_1,Pred_2\nx,1,4,0\ny,2,27,3\nz,7,2,9",
            ("x", "y", "z"),
            [[1, 4, 0], [2, 27, 3], [7, 2, 9]],
        ),
    ],
)
def test_a_count_is_never_a_name(text, labels, counts):
    reading = read_text(text)
    assert (reading.matrix.labels, counts_of(reading)) == (labels, counts)


@pytest.mark.parametrize("separator", ["\t", ","])
def test_small_counts_stay_counts_where_the_axes_list_other_classes(separator):
    random, lists = Random(28), [["0", "1", "2"], ["1", "2", "3"], ["2", "3", "4"], ["no", "yes", "maybe"]]
    for _ in range(150):
        rows, columns = (random.choice(lists)[: random.randint(2, 3)] for _ in range(2))
        down, across = random.choice([("Actual ", "Predicted "), ("Human: ", "Bot: "), ("Lab ", "Kit ")])
        counts = [[random.randint(1, 4) for _ in columns] for _ in rows]
        cells = [["", *(across + name for name in columns)]]
        cells += [[down + name, *map(str, row)] for name, row in zip(rows, counts, strict=True)]
        text = "\n".join(map(separator.join, cells))
        # A last row may equal the sum of the others by chance.
        assert next(answers(text, {"keep_totals": "true"})).matrix.total == sum(map(sum, counts)), text


def test_captions_that_do_not_tell_are_shown_and_can_be_swapped_back():
    text = "\tKit: a\tKit: b\nLab: a\t50\t10\nLab: b\t5\t85"
    assert (
        read_text(text).doubts[0].text == "The rows (“Lab”) were taken as actual, and the columns (“Kit”) as predicted."
    )
    (doubt,) = read_text(text, ReadOptions(rows="predicted")).doubts
    assert "rows (“Lab”) were taken as predicted" in doubt.text
    assert [choice.query for choice in doubt.choices] == [{"rows": "actual"}]
    assert not read_text(text.replace("Lab", "Actual")).doubts


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("truth,prob_yes,prob_no\n" + "yes,1,0\nno,0,1\n" * 3 + "yes,0,1\nno,0,1", [[4, 0], [1, 3]]),
        ("id,truth,model_1,model_2\nrow_0,1,1,2\nrow_1,1,1,1\nrow_2,2,2,2\nrow_3,2,1,2", [[2, 0], [1, 1]]),
        ("item,label,pred,fold\nItem 0,2,1,2\nItem 1,2,1,3\nItem 2,2,2,1", [[0, 0], [2, 1]]),
    ],
)
def test_ids_and_a_column_for_each_class_are_no_captions(text, counts):
    reading = read_text(text)
    assert (bool(reading.columns), counts_of(reading)) == (True, counts)


def test_a_footnote_does_not_turn_a_range_into_cases():
    header = "Class\thigh risk (Human)\tlow risk (Human)\n"
    text = header + "high risk (Bot)\t4\t2\nlow risk (Bot)\t1\t2\n\t\t\nSource: audit\t\t"
    assert counts_of(read_text(text)) == [[4, 1], [2, 2]]


def test_two_captioned_tables_with_no_line_between_are_both_found():
    table = "\t0\t1\nLab 0\t50\t10\nLab 1\t5\t85\n"
    assert [counts_of(reading) for reading in answers(table + table.replace("85", "7"))] == [COUNTS, [[50, 10], [5, 7]]]


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,Mapped area\na,50,10,52\nb,5,85,9",
        ",Extent,a,b\na,5200,50,10\nb,900,5,85",
        ",a,b,Points,Extent\na,50,10,60,5\nb,5,85,90,9",
    ],
)
def test_areas_beside_the_counts_are_no_class(text):
    assert cells_of(next(answers(text))) == by_name("ab", COUNTS)


@pytest.mark.parametrize(
    "text",
    [
        "\tPrecision\tRecall\tF1\ncat\t90\t85\t87\ndog\t80\t88\t84\nowl\t70\t75\t72",
        "Precision\tRecall\n90\t85\n80\t88",
        "\tcat\tdog\nPrecision\t90\t85\nRecall\t80\t88",
        "Class,Precision,Recall,F1\n0,90,85,87\n1,80,88,84\n2,70,75,72",
    ],
)
def test_metrics_in_whole_numbers_are_called_that(text):
    with pytest.raises(InputError, match="table of metrics"):
        read_text(text)


@pytest.mark.parametrize(
    "text",
    ["cat\ndog\ncat\nowl", "label\nhigh risk\nlow risk\nlow risk", "cat\tdog\tcat", "cat, dog, cat", '["cat", "dog"]'],
)
def test_one_list_of_words_is_called_that(text):
    with pytest.raises(InputError, match="one list of labels"):
        read_text(text)


def test_a_square_within_a_letter_needs_a_word_or_a_diagonal():
    letter = "Hello,\nhere they are.\n{}\nBest wishes,\nThe team"
    assert counts_of(read_text(letter.format("cat: 50 10\ndog: 5 85"))) == COUNTS
    assert counts_of(read_text(letter.format("The matrix\ncat: 5 10\ndog: 5 85"))) == [[5, 10], [5, 85]]
    with pytest.raises(Question, match="nothing in it speaks of a confusion matrix"):
        read_text(letter.format("Room: 5 10\nDesk: 5 85"))
    assert counts_of(next(answers(letter.format("Room: 5 10\nDesk: 5 85")))) == [[5, 10], [5, 85]]


def test_five_rows_that_each_add_up_to_100_are_a_doubt():
    rows = [[80 if i == j else 5 for j in range(5)] for i in range(5)]
    (doubt,) = read_text("\n".join("\t".join(map(str, row)) for row in rows)).doubts
    assert [choice.query for choice in doubt.choices] == [{"shares": "true"}]


def test_as_many_numbered_items_as_raters_are_no_matrix():
    assert (
        read_text("id,rater_1,rater_2,rater_3\nitem_1,1,2,1\nitem_2,2,2,2\nitem_3,0,0,1").run.cases.ratings.people == 3
    )
