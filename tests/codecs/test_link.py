from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import confusion_calculator as cc
from confusion_calculator.codecs import link
from confusion_calculator.codecs.reply import as_dict, reply_of
from confusion_calculator.core.errors import InputError, Problems
from confusion_calculator.core.matrix import Matrix, Pairing
from confusion_calculator.core.queries import parse_query
from confusion_calculator.core.run import Run
from confusion_calculator.report.report import build_report
from confusion_calculator.scenario.comparing import Kept
from confusion_calculator.scenario.display import Display
from confusion_calculator.scenario.questions import Flagged, Population
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.scenario.settings import Settings
from tests.support import SPAM, essence, named_counts, opened
from webapp.presets import PRESETS


def test_defaults_are_left_out():
    assert link.encode(opened(f"{SPAM}&positive=Spam&beta=1.0&confidence=0.95"), Display()) == SPAM
    assert link.encode(Scenario(Run.of(Matrix.of([[1, 2], [3, 4]])))) == "row=1,2&row=3,4"


def test_a_stored_link_with_every_part_of_format_1_opens_whole():
    stored = (
        f"{SPAM}&positive=Not+spam&beta=2&confidence=0.9&interval=exact&margin_points=3&vocabulary=medicine&skipped=4"
        "&population=predicted&sizes=1.5,1e%2B16&a=83,7&a=6,54&other_label=Not+spam&other_label=Spam&paired=6,4"
        "&flagged=259&of=509&show=rows&open=all&sort=-f1&explain=0.recall"
    )
    found, display = opened(stored), link.display_in(parse_query(stored))
    assert (found.matrix, found.positive) == (Matrix(("Spam", "Not spam"), ((50, 10), (5, 85))), 1)
    assert (found.settings, found.run.skipped) == (Settings(2.0, 0.9, "exact", 3.0, "medicine"), 4)
    assert (found.population, found.flagged) == (Population("predicted", (1.5, 1e16)), Flagged(259, 509))
    assert (found.kept.run.matrix, found.kept.first) == (Matrix(("Not spam", "Spam"), ((83, 7), (6, 54))), True)
    assert found.compared.pairing == Pairing(6, 4)
    assert display == Display("rows", frozenset({"all"}), "-f1", "0.recall")
    assert link.encode(found, display) == stored


@pytest.mark.parametrize("preset", PRESETS.values(), ids=PRESETS)
def test_presets_survive_a_link(preset):
    assert essence(opened(link.encode(preset.scenario))) == essence(preset.scenario)


@given(named_counts(), st.floats(0.001, 1000), st.floats(0.01, 0.9999), st.booleans())
def test_any_scenario_survives_a_link(named, beta, confidence, second):
    matrix = Matrix.of(*named)
    positive = int(second) if matrix.size == 2 else None
    scenario = Scenario(
        Run.of(matrix).viewed(positive=positive), Settings(beta, confidence), kept=Kept(Run.of(matrix.transposed()))
    )
    back = opened(link.encode(scenario))
    assert back.positive == positive
    assert essence(back) == essence(scenario)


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
        (f"{SPAM}&positive=Eggs", "no class “Eggs”"),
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
def test_any_link_gives_a_square_of_texts_and_a_scenario_or_a_message(query):
    labels, cells = link.grid_in(query, Problems())
    assert [len(row) for row in cells] == [len(labels)] * len(labels)
    with suppress(InputError):
        assert link.decode(query).matrix.size == len(labels)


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
def test_a_marked_link_cut_anywhere_gives_no_answer(preset):
    whole = link.marked(link.encode(preset.scenario))
    assert essence(opened(whole)) == essence(preset.scenario)
    for length in range(len("begin"), whole.rindex("&end") + len("&end")):
        with pytest.raises(InputError):
            opened(whole[:length])


def test_a_stored_link_with_packed_cases_opens_whole():
    packed = (
        "eJxVkttuwyAMQP_Fz6xKO-0lv1JVEyVuikYg4pJuivLvsw1NN6EEfDu-wArG6ZQwQX8GDQqucFGgTS7akapTvI6yaCeTCcVnshzVv0WWK"
        "QzomLOC1xNCD4SbIw7WZBwajJ3fKq27bBQ1xlBm60foV2K7MnkKFCVFM0cq-ybhByT9IJquFlRBkn4OwXGaddsUkJMd_YuZ-Fi8pcrrpu"
        "CBdryz3A4UVR1anftH7JSjzmWC3hfnaDwTD0GYT8oKi3ZFSjseOnWi7_3AoTr_6Zz3kzpdNq4xmRCl8QpNWdcxibj_CEFuo5Vmbta1ue5"
        "tncmB1BljE1Io0eBOFenTaLnijnt0-opORkVixCkskpZCryHG8MDhs839pl1CqnSx-OD0csM1zC78PmqOqP3XE1FvrhnyPWK6B8epDh_q"
        "9dSqeQ7JZrvstYY4YGQQi9v2C6Hl0WA"
    )
    found = cc.Report(opened(f"label=a&label=b&row=3,1&row=1,2&skipped=1&unanswered=0,1&cases={packed}"))
    # Four units of two cases, with weights of 1, 2, 1 and 3. Of the weight that was answered, 8 of 13 is right.
    assert (found.overall.accuracy.value, found.design.units) == (pytest.approx(8 / 13), 4)
    assert ([group.name for group in found.groups], found.unanswered) == (["x", "y"], [0, 1])
    for length in range(1, len(packed), 20):
        with pytest.raises(InputError, match="damaged"):
            opened(f"label=a&label=b&row=3,1&row=1,2&cases={packed[:length]}")


@pytest.mark.parametrize(("first_row", "kept"), [("50,10", ("Run 7", [2, 1])), ("51,10", (None, None))])
def test_a_stored_csv_brings_what_its_last_line_carries_unless_its_counts_were_edited(tmp_path, first_row, kept):
    (tmp_path / "stored.csv").write_text(
        '"Confusion matrix of 2 classes (confusion-calculator format 1)"\n"Actual / predicted","Spam","Not spam"\n'
        f'"Spam",{first_row}\n"Not spam",5,85\n\n"For importing this file again"\n"Settings and counts"\n'
        '"confusion-calculator-link 1/1:'
        'eJzLTSwpyqywTTEwNk6yNDRUK8ksyUm1DSrN0zZXK87OLChITbE1VivNS8wrLk8tAnKMdAwB1SkRmg"\n'
    )
    found = cc.from_file(tmp_path / "stored.csv")
    assert (found.title, found.unanswered) == kept


def test_a_stored_model_that_lacks_two_cases_is_tested_on_those_that_it_shares():
    stored = (
        "begin=1&label=0&label=1&row=15,0&row=0,15&counted=30,30&left_out=28,31,of+other+models+than+a&column=actual,"
        "actual&column=predicted,predicted&column=model,model&cases=eJxdkm2LgzAMx7-K5HXv0O0GY19liHQatVxtR9q6F8PvfknV3"
        "RgF5Z-kvzz1Ca3VIWCAyxVKUFBBrUC3MWnLplLJqeSwufXJRbayKtUPG4-qEvvkO7RCeILTE8IFNJPuhJ1pI3YfnEW9wm4fYV-HHLX-6oXRA"
        "_l0N26Ai0vWKugwmMHtKrSe3pwh6pWT5evDGA4bDF97Qm-sZAbpxqbJSdnXveFX57W6vhX2XqR4cr-w9Q0185kakYTFIvhELUoy8g-2nc7b6"
        "KS2Y6nAYh8bn2KeGKEOnksD3xc-jkjFOs4ijtoVMsiVcjhLGgqxscYx_VgtPMotWdPqvEOhJ2f1Da2VbCwJJz_nqXBpN09Mw66RBXB8r21Ap"
        "swGH1Lw2lG-ZmZ5AetgSbvfbY_VvpTdF0fCMHor2b5P6v89re67DyaaGXftqUMSlshl-QOnYM7y&end=1"
    )
    body = as_dict(reply_of(build_report(link.decode(parse_query(stored)))))
    # Of their 28 shared cases, only the first model got 7 right.
    assert (body["ranking"]["paired"], body["models"][1]["p_value"]) == (True, pytest.approx(2 * 0.5**7))
