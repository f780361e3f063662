"""Small inputs that invite a confident wrong answer, against their recorded outcomes."""

import json
from pathlib import Path

import pytest

from confusion_calculator.core.errors import InputError
from confusion_calculator.reading import Question, read_file
from tests.reading.support import answers, is_right, options_of

EXPECTED = {
    f"{folder}/{name}": entry
    for folder in ("misread", "guesses", "tables/inputs", "units")
    for name, entry in json.loads((Path(__file__).parents[1] / folder / "expected.json").read_text("utf-8")).items()
}


@pytest.mark.parametrize("name", EXPECTED)
def test_outcome(name):
    path, entry = Path(__file__).parents[1] / name, EXPECTED[name]
    query, expected = entry.get("query", {}), entry["expect"]
    if expected == "read":
        reading = read_file(path, options_of(query))
        assert is_right(reading, entry)
        assert "positive" not in entry or reading.positive == entry["positive"]
    if expected in ("ask", "not at once", "refuse"):
        with pytest.raises(Question if expected == "ask" else InputError, match=entry.get("says")) as stopped:
            read_file(path, options_of(query))
        assert expected != "refuse" or not getattr(stopped.value, "choices", ())
    if "answer" in entry:
        assert set(entry["answer"].values()) <= set(stopped.value.columns.names)
    if expected in ("ask", "read or ask"):
        assert any(is_right(reading, entry) for reading in answers(path, query | entry.get("answer", {}), read_file))
    if "units" in entry:
        cases = next(answers(path, query, read_file)).run.cases
        assert (cases.design and sum(cases.drawn)) == entry["units"]
