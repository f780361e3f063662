"""Every analysis reaches every way in and out from its one folder."""

import io

import openpyxl
import pytest

import confusion_calculator as cc
from confusion_calculator.analyses.registry import ANALYSES, asked_in
from confusion_calculator.answers import formatting
from confusion_calculator.answers.blocks import TableBlock, Value
from confusion_calculator.codecs import link
from confusion_calculator.codecs.rebuilding import rebuilt
from confusion_calculator.codecs.reducing import smaller_forms
from confusion_calculator.codecs.reply import as_dict
from confusion_calculator.codecs.request import scenario_from
from confusion_calculator.codecs.summary import summary_of
from confusion_calculator.core.escapes import from_latex, from_markdown
from confusion_calculator.core.queries import parse_query
from confusion_calculator.exports import pages, terminal
from confusion_calculator.report.report import build_report
from confusion_calculator.scenario.display import Display
from confusion_calculator.scenario.scenario import Scenario
from tests.support import essence, visible_text
from webapp.checking import whole_scenario
from webapp.examples import state_of
from webapp.openapi import QUESTIONS
from webapp.presets import PRESETS
from webapp.state import packed, unpacked

SPAM = {"counts": [[50, 10], [5, 85]], "labels": ["Spam", "Not spam"]}


@pytest.fixture(params=ANALYSES)
def key(request):
    return request.param


@pytest.fixture
def body(key):
    if key in QUESTIONS:
        # Scores from 0 to 1 would feed the probabilities too.
        return {**SPAM, key: QUESTIONS[key] | ({"steps": [-2, 2]} if key == "scores" else {})}
    if key in ("judge", "agreement"):
        people = {"ana": [*"xxyyxy"], "bo": [*"xxyyyx"]}
        return as_dict(summary_of(cc.from_ratings(people, [*"xyyyxx"] if key == "judge" else None)._scenario))
    if key == "label_sets":
        return as_dict(summary_of(PRESETS["tags"].scenario))
    tickets = PRESETS["tickets"].scenario
    if key == "handover":
        return as_dict(summary_of(tickets)) | {"goal": {"error": 0.08}}
    *_, run, _ = smaller_forms(tickets.run.before_handover)
    return as_dict(summary_of(Scenario(run)))


def form_of(scenario):
    return {"state": packed(state_of(scenario))}


def flat(text):
    return " ".join(text.split())


def test_its_input_survives_a_link_the_form_and_a_request(key, body):
    scenario = scenario_from(body)
    assert asked_in(scenario) == ["probabilities"] * (key == "handover") + [key] + ["agreement"] * (key == "judge")
    assert essence(link.decode(parse_query(link.encode(scenario)))) == essence(scenario)
    assert essence(whole_scenario(unpacked(form_of(scenario)["state"]))) == essence(scenario)
    assert summary_of(rebuilt(summary_of(scenario))) == summary_of(scenario)


def test_python_and_the_api_give_the_same_answer(client, key, body):
    reply = client.post("/api/v1/report", json=body).json
    assert ANALYSES[key].key == key
    assert ANALYSES[key].reply_types.keys() - {"label_sets_change"} <= reply.keys()
    assert cc.from_counts(**body).to_dict() == reply


def test_no_format_leaves_out_a_sentence_or_a_figure(client, key, body):
    scenario, view = scenario_from(body), Display(open=frozenset({"all"}))
    report, query = build_report(scenario), link.encode(scenario, view)
    answer = report.answers[key]
    shown = {
        "page": visible_text(client.get(f"/?{query}").text),
        "html": visible_text(client.get(f"/export.html?{query}").text),
        "notebook": visible_text(pages.notebook(report, view, [])),
        "md": from_markdown(client.get(f"/export.md?{query}").text),
        "tex": from_latex(client.get(f"/export.tex?{query}").text),
        "terminal": flat(terminal.text(report, view)),
    }
    tables = [block for block in answer.blocks(everything=True) if isinstance(block, TableBlock)]
    values = [
        cell
        for table in tables
        for row in table.rows
        for cell in row
        if isinstance(cell, Value) and cell.estimate.defined
    ]
    limits = {formatting.limits(v.estimate, v.style, signed=v.form == "change") for v in values if v.form != "alone"}
    assert limits or key == "handover"
    for name, text in shown.items():
        wanted = [answer.text, *(table.title for table in tables), *limits]
        assert [part for part in wanted if part not in text] == [], name

    book = openpyxl.load_workbook(io.BytesIO(client.get(f"/export.xlsx?{query}").data))
    assert (answer.title, answer.text) in book["Summary"].values
    assert {sheet.name for sheet in answer.sheets()} < set(book.sheetnames)
    assert answer.text in client.get(f"/export.csv?{query}").text
    form = form_of(scenario)
    assert client.post("/copy/summary", data=form).text.startswith(report.in_words)
    assert {*report.in_words.split("\n\n")} == {
        report.summary,
        *(f"{a.title}: {a.text}" for a in report.answers.values()),
    }
    assert answer.method() in client.post("/copy/methods", data=form).text


def test_a_closed_section_is_sent_nothing(client, key, body):
    form = form_of(scenario_from(body))
    assert f'id="{key}-results"' in client.post("/metrics", data=form).text
    assert f'id="{key}-' not in client.post("/metrics", data={**form, "open": ""}).text


def test_markdown_has_a_comparisons_class_differences(client):
    text = flat(client.get("/export.md?row=54,6&row=7,83&a=50,10&a=5,85&open=all").text)
    # The first class's false negative rate goes from 10 of 60 to 6 of 60, and the second's from 5 of 90 to 7 of 90.
    row = text.partition("| False negative rate (lower is better) | ")[2].split(" | ")
    assert (row[0].split(" (")[0], row[1].split(" (")[0]) == ("-6.7 points", "+2.2 points")
