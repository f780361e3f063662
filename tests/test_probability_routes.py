"""Probabilities give one answer through Python, the API, a link, an export and the page, whatever else is on."""

import json
import re
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest

import confusion_calculator as cc
from confusion_calculator import cli
from confusion_calculator.codecs import link
from confusion_calculator.codecs.reply import as_dict, reply_of
from confusion_calculator.core.limits import MAX_LINK_LENGTH
from confusion_calculator.core.queries import parse_query
from confusion_calculator.reading import ReadOptions, read_text
from confusion_calculator.report.report import build_report
from tests.probable import drawn, frame_of, softmax
from webapp.actions import apply
from webapp.checking import whole_scenario
from webapp.examples import state_of
from webapp.opening import from_link, with_reading
from webapp.page import Page
from webapp.presets import FIRST_PRESET, PRESETS
from webapp.state import packed, unpacked

ANSWERS = ("counts", "unanswered", "probabilities", "handover", "ranking")


def table(kind, cases):
    random = np.random.default_rng(2)
    frame = frame_of(cases, 2 if "score" in kind else 3, stretch=1.4, signal=3)
    frame.iloc[::50, 1:] = np.nan
    if kind == "confidence":
        likeliest = frame.iloc[:, 1:].fillna(0).idxmax(axis=1).str[5:].where(frame.prob_ant.notna())
        frame = pd.DataFrame({"truth": frame.truth, "pred": likeliest, "confidence": frame.iloc[:, 1:].max(axis=1)})
    elif kind == "models":
        bold = softmax(2 * np.log(frame.iloc[:, 1:].to_numpy()) + random.normal(size=(cases, 3)))
        frame[["bold_ant", "bold_bee", "bold_fly"]] = bold
    elif "score" in kind:
        frame = pd.DataFrame({"truth": (frame.truth == "bee") * 1, "score": frame.prob_bee, "rival": frame.prob_bee**2})
    return frame.assign(
        lang=random.choice(["de", "en"], cases), ward=np.arange(cases) // 5, w2=random.integers(1, 4, cases)
    )


def flat(value, path=""):
    if isinstance(value, dict | list):
        parts = value.items() if isinstance(value, dict) else enumerate(value)
        return {name: leaf for key, part in parts for name, leaf in flat(part, f"{path}.{key}").items()}
    return {path: value}


def answers(reply):
    """The AUC of pooled scores is near, and has a test of its own."""
    found = flat({key: reply.get(key) for key in ANSWERS})
    return {
        key: value for key, value in found.items() if not ("scores" in reply and key.startswith(".probabilities.auc"))
    }


def imported(text, query):
    options = ReadOptions.from_query(
        {key: value if isinstance(value, list) else [value] for key, value in query.items()}
    )
    return unpacked(packed(with_reading(state_of(FIRST_PRESET.scenario), read_text(text, options))))


@pytest.mark.parametrize(
    "more", [{}, {"by": "lang"}, {"handover": "0.777"}, {"unit": "ward", "weight": "w2", "by": "lang"}], ids=str
)
@pytest.mark.parametrize("kind", ["classes", "confidence", "models", "score", "many scores", "ranked scores"])
def test_every_route_gives_one_answer(client, tmp_path, kind, more):
    frame = table(kind, 7000 if kind == "many scores" and "unit" not in more else 500)
    query = {"unit": "", **more} | ({"model": ["score", "rival"]} if kind == "ranked scores" else {})
    path, goal = tmp_path / "cases.csv", {"error": 0.12}
    frame.to_csv(path, index=False)
    report = cc.from_file(path, goal=goal, **query)
    expected = pytest.approx(answers(report.to_dict()))
    assert report.probabilities.verdict

    read = client.post("/api/v1/read", query_string=query, data=path.read_bytes()).json
    del read["notes"]
    assert answers(client.post("/api/v1/report", json={**read, "goal": goal}).json) == expected

    flags = [
        f"--{key}={text}" for key, texts in query.items() for text in (texts if isinstance(texts, list) else [texts])
    ]
    assert not cli.main(["report", str(path), *flags, "--goal=error=12%", "--format=json", f"-o{tmp_path}/r.json"])
    assert answers(json.loads((tmp_path / "r.json").read_text("utf-8"))) == expected
    assert answers(cc.from_file(tmp_path / "r.json").to_dict()) == expected

    stored = link.shareable(report._scenario)
    assert answers(as_dict(reply_of(build_report(link.decode(parse_query(stored)))))) == expected

    state = apply(imported(path.read_text(), query), {"error_goal": ["12"]}, "model:0")
    assert answers(as_dict(reply_of(build_report(whole_scenario(state))))) == expected


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "md", "tex", "html", "json"])
def test_every_export_opens_whole(tmp_path, suffix):
    report = cc.from_probabilities(*drawn(), handover=0.6)
    assert answers(cc.from_file(report.save(tmp_path / f"r.{suffix}")).to_dict()) == answers(report.to_dict())


@pytest.mark.parametrize("threshold", ["0.5", "0.3"])
def test_pooled_scores_give_exact_counts_at_every_stop_of_the_slider(threshold):
    actual, probabilities = drawn(9000, 2, signal=4)
    score = np.where(np.arange(9000) % 4, probabilities[:, 1], probabilities[:, 1].round(2))
    state = imported(pd.DataFrame({"label": actual, "score": score}).to_csv(index=False), {"threshold": threshold})
    assert state.run.cases.scoring.pooled
    confidence = np.where(score >= float(threshold), score, 1 - score).round(12)
    for cut in Page(state).cut_stops[1:]:
        assert sum(apply(state, {"cut": [cut]}).run.unanswered) == (confidence < float(cut)).sum(), cut


def test_a_link_with_too_many_rows_keeps_the_counts_and_the_figures():
    report = cc.from_probabilities(*drawn(40_000, 60), handover=0.3)
    query = urlsplit(report.link()).query
    opened = link.decode(parse_query(query)).run
    assert len(query) <= MAX_LINK_LENGTH
    assert (list(map(list, opened.matrix.counts)), list(opened.unanswered)) == (report.counts, report.unanswered)
    assert "handed over" in opened.changes[0]
    whole = cc.from_probabilities(*drawn(40_000, 60))
    opened = build_report(link.decode(parse_query(urlsplit(whole.link()).query)))
    assert as_dict(reply_of(opened))["probabilities"] == whole.to_dict()["probabilities"]


def test_counts_that_were_edited_in_a_link_lose_its_probabilities():
    query = urlsplit(cc.from_probabilities(*drawn(40_000, 60)).link()).query
    assert "probabilities=" in query
    assert not build_report(link.decode(parse_query(query.replace("row=", "row=1", 1)))).answers


class TestPage:
    state = Page(state_of(PRESETS["tickets"].scenario)).state

    def test_a_typed_cut_moves_on_to_the_next_stop(self):
        assert apply(self.state, {"cut": ["0.752"]}).run.view.cut == 0.76

    def test_the_column_stays_when_nothing_is_handed_over(self):
        assert apply(self.state, {"cut": ["0"]}).draft.unanswered == ("0", "0", "0")

    def test_a_faulty_cut_is_kept_and_marked(self):
        page = Page(apply(self.state, {"cut": ["75"]}))
        assert (page.state.text("cut"), page.run.view.cut) == ("75", self.state.run.view.cut)
        assert re.match(r"Hand over under: .* from 0 to 1", page.messages("handover")[0])

    def test_merged_classes_withhold_it_and_moved_ones_do_not(self):
        merged = Page(apply(self.state, {"chosen_class": ["0"], "merge_into": ["1"]}, "merge"))
        assert all("merged or removed" in merged.report.answers[key].text for key in ("probabilities", "handover"))
        assert "merged or removed" in Page(*from_link(parse_query(merged.query))).report.answers["probabilities"].text
        moved = Page(apply(self.state, {"chosen_class": ["0"]}, "down"))
        assert moved.report.answers["probabilities"].text == Page(self.state).report.answers["probabilities"].text

    def test_typed_counts_leave_the_probabilities_out(self):
        page = Page(apply(self.state, {"cell": ["5"] * 9}))
        assert (page.report.answers, page.detached) == ({}, ["probabilities"])

    def test_the_rows_follow_the_cut_with_the_surest_first(self, client):
        frame = frame_of(300)
        text, confidence = frame.to_csv(index=False), frame.iloc[:, 1:].max(axis=1)
        form = f"state={packed(imported(text, {}))}&cut=0.6"
        rows = client.post(
            "/import/rows", data={"form": form, "text": text, "row": 0, "column": 3, "whole": "true"}
        ).text
        assert len(rows.splitlines()) - 1 == ((frame.truth == "ant") & (confidence < 0.6)).sum()
        rows = client.post(
            "/import/rows", data={"form": form, "text": text, "row": 0, "column": 0, "whole": "true"}
        ).text
        given = [float(line.split(",")[2]) for line in rows.splitlines()[1:]]
        assert given == sorted(frame.prob_ant[(frame.truth == "ant") & (frame.prob_ant >= 0.6)], reverse=True)
