"""A vocabulary changes the headline and every sentence, and never a user's own words."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from confusion_calculator.answers.figures import headline
from confusion_calculator.codecs.request import scenario_from
from confusion_calculator.report.findings import supported
from confusion_calculator.report.methods import methods_paragraph
from confusion_calculator.report.report import build_report
from confusion_calculator.report.wording import worded
from tests.support import report, square

FOREIGN = {
    "medicine": r"\b(models?|predict\w*|precision|recalls?|baseline|class(es)?|checker|F1|labels?)\b",
    "mapping": r"\b(models?|predict\w*|precision|recalls?|cases?|checker|F1|actual)\b",
}
small = st.one_of(st.just(0), st.integers(0, 4), st.integers(0, 300))


@pytest.mark.parametrize("vocabulary", FOREIGN)
@given(
    st.integers(2, 4).flatmap(lambda size: st.tuples(*[square(small, size, size)] * 2)), st.booleans(), st.booleans()
)
def test_no_sentence_keeps_machine_learnings_words(vocabulary, pair, told, unanswered):
    counts, other = pair
    size = len(counts)
    body = {"counts": counts, "labels": list("wxyz"[:size]), "vocabulary": vocabulary, "compare": {"counts": other}}
    body |= {"ordered": told, "skipped": 9, "unanswered": [int(unanswered)] * size}
    if size == 2:
        body |= {"flagged": {"count": 30, "of": 100}, "positive": "w" if told else None}
    of, totals = ("actual", counts) if told else ("predicted", zip(*counts, strict=True))
    if any(sizes := [min(sum(line), 5) for line in totals]):
        body["population"] = {"of": of, "sizes": sizes}
    found = build_report(scenario_from(body))
    every = [sentence.text for sentence in worded(supported(found.results), found.results)]
    text = " ".join([*every, found.in_words, methods_paragraph(found)])
    assert re.findall(FOREIGN[vocabulary], text, re.IGNORECASE) == []


def test_a_users_names_are_never_reworded():
    summary = report(
        [[50, 10], [5, 85]], labels=["{recall} model", "class"], positive="{recall} model", vocabulary="medicine"
    )["summary"]
    assert "of 60 {recall} model cases" in summary
    assert "always guessing class." in summary


def names(**choices):
    return [figure.name for figure in headline(scenario_from({"counts": [[50, 10], [5, 85]], **choices}))]


def test_each_field_has_its_headline():
    assert names(vocabulary="medicine")[:4] == ["Sensitivity", "Specificity", "PPV", "NPV"]
    assert names(vocabulary="mapping")[:3] == ["Overall accuracy", "User's accuracy", "Producer's accuracy"]


@pytest.mark.parametrize("vocabulary", ["ml", *FOREIGN])
def test_beta_shows_only_where_it_is_not_one(vocabulary, client):
    assert "F-beta (β = 2)" in names(beta=2, vocabulary=vocabulary)
    assert (
        "F-beta" not in client.get(f"/export.md?row=50,10&row=5,85&b=1,2&b=3,4&open=all&vocabulary={vocabulary}").text
    )
    # F2 is 250/295 for the first class and 425/455 for the second.
    for positive, figure in (("Class 1", "0.847"), (None, "0.891")):
        summary = report([[50, 10], [5, 85]], beta=2, positive=positive, vocabulary=vocabulary)["summary"]
        assert re.search(rf"F-beta \(β = 2\)[^.]* {figure}", summary)
    assert "f_score" in report([[5, 1, 0], [1, 5, 1], [0, 0, 4]], beta=2, vocabulary=vocabulary)["findings"]


def test_real_use_states_what_it_assumed():
    found = report([[188, 12], [11, 189]], population={"of": "actual", "sizes": [3, 197]})["population"]
    assert found["summary"].startswith("In real use, at a prevalence of 1.5%, the precision of Class 1")
    found = report(
        [[5, 1, 0], [1, 5, 1], [0, 0, 4]], labels=list("xyz"), population={"of": "actual", "sizes": [1, 1, 2]}
    )
    assert "where cases are 25.0% x, 25.0% y and 50.0% z" in found["population"]["summary"]


def test_a_note_completes_a_sentence():
    note = report([[900, 100], [200, 800]], flagged={"count": 195, "of": 1000})["true_rate"]["note"]
    assert f"It {note}.".startswith("It was cut to 0, since")
