"""Percentages are told from counts, and class sizes go with the axis that they were asked for. All are made up."""

import pytest

from confusion_calculator.reading import Question, ReadOptions, read_text
from tests.reading.support import counts_of, notes_of, options_of

ROWS = ["90,5,2,2,1", "1,80,15,2,2", "2,1,70,25,2", "2,2,1,90,5", "5,2,2,1,90"]
HUNDREDS = ",a,b,c,d,e\n" + "\n".join(f"{name},{row}" for name, row in zip("abcde", ROWS, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        f"Confusion matrix (% of each actual class)\n{HUNDREDS}",
        f"Normalised confusion matrix\n\n{HUNDREDS}",
        f"%{HUNDREDS}",
        f"{HUNDREDS}\n\nValues are row percentages.",
        "Percent\n[[" + "],\n [".join(ROWS) + "]]",
        "In % of all cases\n33\t7\n3\t57",
        "Row percentages\n88\t13\n5\t95",
        f"Predicted \\ Actual{HUNDREDS}",
    ],
)
def test_whole_percentages_are_not_read_as_counts(text):
    with pytest.raises(Question) as asked:
        read_text(text)
    assert {"shares": "true"} in [choice.query for choice in asked.value.choices]
    with pytest.raises(Question, match="These are shares"):
        read_text(text, ReadOptions(shares=True))


@pytest.mark.parametrize("title", ["", "Accuracy: 84%", "Accuracy (%): 84", "Counts, not normalized", "Top 5 % run"])
def test_a_hundred_cases_of_each_class_are_counts(title):
    assert read_text(f"{title}\n{HUNDREDS}").matrix.total == 500


@pytest.mark.parametrize("sizes", [["1,500", "900"], ["1,500, 900"], ["1,500; 900"], ["1500,900"], ["1 500", "900"]])
def test_a_size_may_have_a_thousands_comma(sizes):
    reading = read_text("90%\t10%\n20%\t80%", options_of({"class_sizes": sizes}))
    assert counts_of(reading) == [[1350, 150], [180, 720]]


def test_commas_that_do_both_jobs_are_named_as_the_cause():
    with pytest.raises(Question, match=r"3 sizes were given, not 2.*thousands comma"):
        read_text("90%\t10%\n20%\t80%", options_of({"class_sizes": "1,500,900"}))


@pytest.mark.parametrize(
    ("text", "rows", "of", "counts"),
    [
        ("90%\t10%\n20%\t80%", "actual", "actual", [[90, 10], [200, 800]]),
        ("90%\t10%\n20%\t80%", "predicted", "predicted", [[90, 200], [10, 800]]),
        ("90%\t20%\n10%\t80%", "predicted", "actual", [[90, 10], [200, 800]]),
        ("90%\t20%\n10%\t80%", "actual", "predicted", [[90, 200], [10, 800]]),
    ],
)
def test_sizes_land_on_the_axis_that_was_asked_about(text, rows, of, counts):
    with pytest.raises(Question) as asked:
        read_text(text, ReadOptions(rows=rows))
    reading = read_text(text, ReadOptions(rows=rows, class_sizes=(100, 1000)))
    assert (asked.value.sizes.of, counts_of(reading)) == (of, counts)
    assert f"sizes of the {of} classes" in notes_of(reading)


def test_shares_by_column_offer_the_swap_before_any_size_is_typed():
    with pytest.raises(Question) as asked:
        read_text("90%\t20%\n10%\t80%")
    assert [choice.query for choice in asked.value.choices] == [{"rows": "predicted"}]
