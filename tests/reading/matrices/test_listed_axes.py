"""Matrices whose class names are listed apart from the counts. All counts are made up."""

import pytest

from confusion_calculator.core.errors import InputError
from confusion_calculator.reading import read_text
from tests.reading.support import by_name, cells_of, counts_of

PETS = by_name(["cat", "dog"], [[50, 10], [5, 85]])
THREE = [[50, 3, 7], [12, 40, 1], [2, 9, 66]]
ORFEO = "#Reference labels (rows):{}\n#Produced labels (columns):{}\n{}\n"


@pytest.mark.parametrize(
    ("rows", "columns", "block", "labels", "counts"),
    [
        ("1,2,3", "1,2,3", "50,3,7\n12,40,1\n2,9,66", "1 2 3", THREE),
        ("11,12", "11,12", "227,150\n100,300", "11 12", [[227, 150], [100, 300]]),
        ("1,2", "1,2,255", "50,3,7\n12,40,1", "1 2 255", [[50, 3, 7], [12, 40, 1], [0, 0, 0]]),
        (
            "1,2,3",
            "2,3,4",
            "50,3,7\n12,40,1\n2,9,66",
            "1 2 3 4",
            [[0, 50, 3, 7], [0, 12, 40, 1], [0, 2, 9, 66], [0, 0, 0, 0]],
        ),
    ],
)
def test_each_axis_may_list_its_own_names(rows, columns, block, labels, counts):
    reading = read_text(ORFEO.format(rows, columns, block))
    assert cells_of(reading) == by_name(labels.split(), counts)
    assert not reading.axes_assumed


@pytest.mark.parametrize("separator", ["\t", ";", '","'])
def test_listed_names_survive_a_spreadsheet(separator):
    text = "Land cover 2025,,\n,,\n" + ORFEO.format("1,2,", "2,1,", "10,50,\n85,5,")
    quote = '"' * (separator == '","')
    text = "\n".join(quote + line.replace(",", separator) + quote for line in text.splitlines())
    assert cells_of(read_text(text)) == by_name(["1", "2"], [[50, 10], [5, 85]])


def test_lists_of_names_say_which_axis_is_predicted():
    reading = read_text("Rows (predicted): cat, dog\nColumns (actual): dog, cat\n5 50\n85 10")
    assert cells_of(reading) == PETS


def test_counts_that_do_not_fit_the_listed_names_are_refused():
    with pytest.raises(InputError, match="3 rows and 3 columns"):
        read_text(ORFEO.format("1,2,3", "1,2,3", "50,3,7\n12,40,1"))


@pytest.mark.parametrize(
    "text",
    [
        "# labels: cat,dog\n50,10\n5,85",
        "# labels: cat,dog\n5.0e+01 10.0\n5.0 85.0",
        "Classes: ['cat', 'dog']\nConfusion matrix:\n[[50 10]\n [ 5 85]]",
        "labels: [cat, dog]\nmatrix:\n- [50, 10]\n- [5, 85]",
    ],
)
def test_one_list_names_both_axes(text):
    assert cells_of(read_text(text)) == PETS


def test_a_statement_about_the_axes_is_not_a_list_of_names():
    text = "Rows: actual (cat, dog)\nColumns: predicted (cat, dog)\n\n50 10\n5 85"
    assert counts_of(read_text(text)) == [[50, 10], [5, 85]]
