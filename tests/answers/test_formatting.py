import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from confusion_calculator.answers import formatting
from confusion_calculator.stats.binomial import share
from confusion_calculator.stats.estimate import Level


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
