"""Numbers on their way in from a box, and on their way out to a reader."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.typed import parse_count, parse_number
from confusion_calculator.stats.binomial import share
from confusion_calculator.stats.estimate import Level
from tests.support import BIGGEST
from webapp import formatting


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


@pytest.mark.parametrize(
    ("share", "text"),
    [
        (0, "0.0%"),
        (1, "100.0%"),
        (50 / 55, "90.9%"),
        (1 / 16, "6.3%"),
        (0.9996, "99.96%"),
        (1 - 1e-9, ">99.9999%"),
        (0.0004, "0.040%"),
        (1e-12, "<0.000001%"),
    ],
)
def test_percent(share, text):
    assert formatting.percent(share) == text


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.8696, "0.870"),
        (0.9996, "0.9996"),
        (-0.0002, "-0.0002"),
        (-1, "-1.000"),
        (-1e-9, ">-0.000001"),
        (1 - 1e-9, ">0.999999"),
    ],
)
def test_score(value, text):
    assert formatting.score(value) == text


@given(st.floats(1e-300, 1, exclude_max=True))
def test_rounding_never_reaches_an_end(share):
    for text, whole in ((formatting.percent(share), 100), (formatting.score(share), 1)):
        assert text[0] in "<>" or 0 < float(text.removesuffix("%")) < whole


@given(st.integers(0, 10**9), st.integers(1, 10**9), st.sampled_from(["percent", "score"]))
@example(997_800, 2_200, "percent")
def test_a_value_as_shown_lies_within_its_limits_as_shown(hits, misses, style):
    value, limits = formatting.with_limits(share(hits, hits + misses, Level()), style)
    low, shown, high = (float(text.strip("<>%")) for text in limits.replace("to", value).split())
    assert low <= shown <= high
