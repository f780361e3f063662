import pytest

from confusion_calculator.core.scales import may_be_codes, order_of, values_of


@pytest.mark.parametrize(
    "scale",
    [
        "low, medium, high",
        "Very_Low, LOW, Moderate, VeryHigh",
        "none, mild, moderate, severe",
        "NEG, NEU, POS",
        "Strongly disagree, Disagree, Neither agree nor disagree, Agree",
        "1 - Poor, 2 - Fair, 3 - Good",
        "-2, −1, 0.5, 2, 10",
        "1 star, 2 stars, 5 stars",
        "grade-1, grade-2, grade-3",
        "BI-RADS 2, BI-RADS 3, BI-RADS 4",
        "0, 1+, 2+",
        "I, II, IV",
    ],
)
def test_a_scale_is_put_in_order(scale):
    labels = sorted(scale.split(", "))
    assert ", ".join(labels[i] for i in order_of(labels)) == scale


@pytest.mark.parametrize(
    "names",
    [
        "cat, dog, bird",
        "VF, F, M, L",
        "Class 1, Class 2, Class 3",
        "LABEL_0, LABEL_1, LABEL_2",
        "1, 2, abstain",
        "1, 1.0, 2",
        "low, medium, mid",
        "low, mild, good",
        "1-2, 3-4, 5-6",
        "1 cat, 2 dog, 3 bird",
    ],
)
def test_other_names_have_no_order(names):
    assert order_of(names.split(", ")) is None


def test_numbers_keep_their_values():
    assert values_of(["4 stars", "-1.5", "Stage-2"]) == [4, -1.5, 2]


@pytest.mark.parametrize(
    ("names", "codes"),
    [
        ("0 1 2", True),
        ("11 21 41", True),
        ("-1 0 1 2", True),
        ("1 2 4 5", False),
        ("-1 0 1", False),
        ("0 0.5 1", False),
    ],
)
def test_bare_numbers_may_be_mere_codes(names, codes):
    assert may_be_codes(names.split()) is codes
