"""Rows among cases that describe the table. All counts are made up."""

import pytest

from confusion_calculator import InputError
from confusion_calculator.reading import read_file, read_text
from tests.reading.support import answers, by_name, cells_of, counts_of, notes_of, write_xlsx

PETS = by_name(["cat", "dog"], [[50, 10], [5, 85]])


def cases(first="cat", second="dog", times=1):
    pairs = by_name([first, second], [[50, 10], [5, 85]])
    return "".join(f"{actual},{predicted}\n" * count * times for (actual, predicted), count in pairs.items())


@pytest.mark.parametrize(
    "rows",
    [
        "True species,Model output",
        "(label),(label)",
        "[-],[-]",
        "string,string",
        "<chr>,<fct>",
        "VARCHAR(20),VARCHAR(20)",
        "discrete,discrete\nclass,",
        "Which animal was it?,Which did the app say?",
        'Species?,Guess?\n"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"',
    ],
)
def test_rows_that_describe_the_columns_are_not_cases(rows):
    reading = read_text(f"actual,predicted\n{rows}\n{cases()}")
    assert cells_of(reading) == PETS
    assert "left out, as a heading or remark" in notes_of(reading)


@pytest.mark.parametrize(
    "row",
    [
        "Source: shelter records, page 3",
        "Exported on December 3, 2025",
        "Note: made up",
        "Checked by Ann,",
        "End",
        "n,150",
        "150,150",
        "Correct,135\nWrong,15",
        "Macro F1,0.89",
        "Generated,2025-12-03",
    ],
)
def test_a_closing_remark_is_neither_a_case_nor_a_missing_label(row):
    reading = read_text(f"actual,predicted\n{cases()}{row}\n")
    assert (cells_of(reading), reading.run.skipped) == (PETS, 0)


@pytest.mark.parametrize("header", ["Actual,Predicted", "y_true,y_pred"])
def test_joined_files_may_word_their_headers_differently(header):
    reading = read_text(f"actual,predicted\n{cases()}" + f"{header}\n{cases()}" * 2)
    assert counts_of(reading) == [[150, 30], [15, 255]]
    assert "the header again" in notes_of(reading)


def test_words_over_coded_labels_are_a_heading():
    reading = read_text(f"actual,predicted\nBiopsie,Schnelltest\n{cases('0', '1')}")
    assert counts_of(reading) == [[50, 10], [5, 85]]


def test_descriptions_are_left_out_of_long_files_and_workbooks(tmp_path):
    head = "actual,predicted\nTrue species,Model output\n"
    (tmp_path / "long.csv").write_text(head + cases(times=1000))
    assert counts_of(read_file(tmp_path / "long.csv")) == [[50_000, 10_000], [5_000, 85_000]]
    write_xlsx(tmp_path / "book.xlsx", Data=[line.split(",") for line in (head + cases()).splitlines()])
    assert cells_of(read_file(tmp_path / "book.xlsx")) == PETS


@pytest.mark.parametrize(
    ("row", "others"),
    [
        ("aardvark,aardvark", ("cat", "dog")),
        ("Other: not on the list,Other: not on the list", ("cat", "dog")),
        ("Other: not on the list,cat", ("cat", "dog")),
        ("cat,The answer is: a cat or so", ("cat", "dog")),
        ("string,string", ("int", "float")),
        ("(none),(none)", ("cat", "dog")),
        ("text,text", ("image", "table")),
        ("aardvark,1", ("cat", "dog")),
        ("404,404", ("cat", "dog")),
        ("7,8", ("0", "1")),
        ("150,150", ("0", "1")),
        ("other,other", ("0", "1")),
        ("bird: owl,bird: hawk", ("pet: cat", "pet: dog")),
    ],
)
def test_the_one_case_of_a_rare_class_is_counted(row, others):
    *_, reading = answers(f"actual,predicted\n{row}\n{cases(*others)}")
    assert cells_of(reading)[tuple(row.split(","))] == 1
    assert sum(cells_of(reading).values()) == 151


@pytest.mark.parametrize("row", ["aardvark,anteater", "Model,resnet50", "Model,resnet50\nSeed,seven"])
@pytest.mark.parametrize("place", ["{row}\n{cases}", "{cases}{row}", "{cases}{row}\n{cases}"])
def test_a_row_that_may_be_either_is_a_question(row, place):
    without, counted = answers("actual,predicted\n" + place.format(row=row, cases=cases()))
    assert without.matrix.labels == ("cat", "dog")
    assert counted.run.source.counted == counted.run.source.rows == without.run.source.rows


def test_a_title_does_not_make_a_column_of_thousands_a_matrix():
    assert counts_of(read_text("Results\n227,150\n130,240")) == [[227, 150], [130, 240]]
    with pytest.raises(InputError, match="one column of numbers"):
        read_text("Results\n1,004\n3,150")
