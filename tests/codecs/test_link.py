from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from confusion_calculator.analyses.comparison.rival import Rival
from confusion_calculator.analyses.real_use.population import Population
from confusion_calculator.analyses.true_rate.answer import Flagged
from confusion_calculator.codecs import link
from confusion_calculator.codecs.draft import check, whole_scenario
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.matrix import Matrix, Pairing
from confusion_calculator.core.queries import parse_query
from confusion_calculator.core.origin import Uncounted
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.scenario.settings import Settings
from confusion_calculator.scenario.display import Display
from tests.support import SPAM, named_counts
from webapp.presets import PRESETS


def opened(query):
    return whole_scenario(*link.decode(parse_query(query)))


def test_defaults_are_left_out():
    assert link.encode(opened(f"{SPAM}&positive=Spam&beta=1.0&confidence=0.95"), Display()) == SPAM
    assert link.encode(Scenario(Matrix.of([[1, 2], [3, 4]]))) == "row=1,2&row=3,4"


def test_a_stored_link_with_every_part_of_format_1_opens_whole():
    stored = (
        f"{SPAM}&positive=Not+spam&beta=2&confidence=0.9&interval=exact&margin_points=3&vocabulary=medicine&skipped=4"
        "&population=predicted&sizes=1.5,1e%2B16&a=83,7&a=6,54&other_label=Not+spam&other_label=Spam&paired=6,4"
        "&flagged=259&of=509&show=rows&open=all&sort=-f1&explain=0.recall"
    )
    expected = Scenario(
        Matrix(("Spam", "Not spam"), ((50, 10), (5, 85))),
        1,
        Settings(2.0, 0.9, "exact", 3.0, "medicine"),
        Uncounted(skipped=4),
        {
            "population": Population("predicted", (1.5, 1e16)),
            "compare": Rival(Matrix(("Not spam", "Spam"), ((83, 7), (6, 54))), "a", Pairing(6, 4)),
            "flagged": Flagged(259, 509),
        },
    )
    draft, _ = link.decode(parse_query(stored))
    assert opened(stored) == expected
    assert draft.view == Display("rows", frozenset({"all", "population", "compare", "flagged"}), "-f1", "0.recall")
    assert link.encode(expected, draft.view) == stored


@pytest.mark.parametrize("preset", PRESETS.values(), ids=PRESETS)
def test_presets_survive_a_link(preset):
    assert opened(link.encode(preset.scenario)) == preset.scenario


@given(named_counts(), st.floats(0.001, 1000), st.floats(0.01, 0.9999), st.booleans())
def test_any_scenario_survives_a_link(named, beta, confidence, second):
    matrix = Matrix.of(*named)
    positive = int(second) if matrix.size == 2 else None
    scenario = Scenario(matrix, positive, Settings(beta, confidence), asked={"compare": Rival(matrix.transposed())})
    back = opened(link.encode(scenario))
    assert back.positive == positive
    assert replace(back, chosen_positive=positive) == scenario


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("label=a&label=b&row=50,10", "1 of the 2 rows"),
        ("row=50,10&row=5", "no count here"),
        ("row=50,10&row=5,", "no count here"),
        ("row=1,204,96&row=5,85", "2 of the 3 rows"),
        ("label=a&row=1,2&row=3,4", "names 1 of its 2"),
        ("label=a&label=a&row=1,2&row=3,4", "both called"),
        ("row=1,x&row=3,4", "not a count"),
        (f"{SPAM}&positive=Eggs", "No class is called"),
        (f"{SPAM}&beta=1&beta=2", "more than once"),
        (f"{SPAM}&confidence=95", "between 0 and 1"),
        (f"{SPAM}&interval=wald", "wilson"),
        (f"{SPAM}&sizes=1,2,3", "3 sizes for 2"),
        (f"{SPAM}&a=1,2&a=3", "other matrix is broken"),
        (f"{SPAM}&b=54,6&b=7,83&paired=1,1", "do not fit"),
        ("row=" + "1," * 1000 + "1", "Found 1,001 classes"),
    ],
)
def test_a_broken_link_names_its_fault(query, words):
    with pytest.raises(InputError, match=words):
        opened(query)


@given(st.dictionaries(st.sampled_from(link.KEYS), st.lists(st.text("01,-.ae ", max_size=6), min_size=1, max_size=3)))
def test_any_link_gives_a_draft_or_problems(query):
    draft, problems = link.decode(query)
    checked = check(draft)
    assert problems or checked.problems or checked.scenario
    assert all(len(row) == draft.size for row in draft.shown_cells)


@pytest.mark.parametrize(("labels", "positive"), [("label=Not+spam&label=Spam", "Not spam"), ("label=2&label=1", "1")])
def test_a_stored_link_without_a_positive_class_keeps_the_one_that_it_had(client, labels, positive):
    body = client.get(f"/export.json?{labels}&row=85,5&row=10,50").json
    assert body["positive"] == positive
    assert client.get(f"/export.json?{body['link']}").json == body


def test_a_link_holds_the_account_of_the_rows(client):
    parts = "skipped=5&unanswered=2,1&file=run+7.csv&counted=150,150&left_out=3,9,no+prediction&left_out=2,4,a,+b"
    body = client.get(f"/export.json?{SPAM}&{parts}").json
    assert (body["link"], body["unanswered"]) == (f"{SPAM}&{parts}", [2, 1])
    assert (body["source"]["rows"], body["source"]["left_out"][1]) == (
        155,
        {"reason": "a, b", "rows": 2, "first_line": 4},
    )
    assert "source" not in client.get(f"/export.json?{SPAM}1&{parts}").json


@pytest.mark.parametrize("preset", PRESETS.values(), ids=PRESETS)
def test_a_marked_link_cut_anywhere_gives_no_answer_however_it_is_edited(preset):
    whole = link.marked(link.encode(preset.scenario))
    assert opened(whole) == preset.scenario
    for length in range(len("begin"), whole.rindex("&end") + len("&end")):
        draft, _ = link.decode(parse_query(whole[:length]))
        assert check(draft).scenario is None, whole[:length]
        assert check(draft.swapped()).scenario is None, whole[:length]
