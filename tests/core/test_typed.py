"""Numbers on their way in from a box."""

import pytest

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.typed import parse_count, parse_number
from tests.support import BIGGEST


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("", 0),
        (" ", 0),
        ("007", 7),
        ("1,204", 1204),
        ("1 204", 1204),
        ("1\u202f204", 1204),
        ("1'204", 1204),
        ("12,34,567", 1234567),
        ("50.0", 50),
        ("1e3", 1000),
        ("+5", 5),
        ("５０", 50),
        ("-0", 0),
        ("9,007,199,254,740,991", BIGGEST),
    ],
)
def test_counts_as_typed(text, count):
    assert parse_count(text) == count


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("-1", "negative"),
        ("−1", "negative"),
        ("1.5", "fraction"),
        ("0.250", "fraction"),
        ("1.204", "leave out the dots"),
        ("1.000", "leave out the dots"),
        ("1,5", "not a count"),
        ("0,250", "not a count"),
        ("ten", "not a count"),
        ("10²", "not a count"),
        ("nan", "not a count"),
        (".", "not a count"),
        ("9007199254740992", "too large"),
        ("1e999", "too large"),
        pytest.param("9" * 10**6, "too large", id="a million digits"),
        ("9007199254740990.5", "fraction"),
    ],
)
def test_faulty_counts_say_how_to_fix_them(text, words):
    with pytest.raises(InputError, match=words):
        parse_count(text)


def test_a_decimal_comma_is_never_read_as_something_else():
    assert (parse_number(".5", "beta"), parse_number("1,500.25", "beta")) == (0.5, 1500.25)
    with pytest.raises(InputError, match="dot for decimals"):
        parse_number("0,5", "beta")
