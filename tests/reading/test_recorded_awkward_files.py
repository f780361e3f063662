"""Small inputs that are easy to misread, against their recorded outcomes."""

import json
from pathlib import Path

import pytest

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.polarity import positive_of
from confusion_calculator.reading import Question, read_file
from tests.reading.support import answers, is_right, options_of

AWKWARD = Path(__file__).parents[1] / "awkward"
EXPECTED = json.loads((AWKWARD / "expected.json").read_text("utf-8"))


def named(*outcomes):
    return [name for name, entry in EXPECTED.items() if entry["expect"] in outcomes]


@pytest.mark.parametrize("name", named("read"))
def test_read_without_a_question(name):
    reading, entry = read_file(AWKWARD / name), EXPECTED[name]
    assert is_right(reading, entry)
    if "positive" in entry:
        positive = positive_of(reading.matrix.labels)
        assert (None if positive is None else reading.matrix.labels[positive]) == entry["positive"]


@pytest.mark.parametrize("name", named("ask", "read or ask"))
def test_one_way_of_answering_is_right(name):
    entry = EXPECTED[name]
    assert any(is_right(reading, entry) for reading in answers(AWKWARD / name, entry.get("query", {}), read_file))


@pytest.mark.parametrize("name", named("not as classes"))
def test_taken_as_scores(name):
    assert read_file(AWKWARD / name).run.scores


@pytest.mark.parametrize("name", named("ask"))
def test_asked(name):
    with pytest.raises(Question) as asked:
        read_file(AWKWARD / name, options_of(EXPECTED[name].get("query", {})))
    assert asked.value.choices


@pytest.mark.parametrize("name", named("refuse"))
def test_refused(name):
    with pytest.raises(InputError, match="formulas") as refused:
        read_file(AWKWARD / name)
    assert not isinstance(refused.value, Question)
