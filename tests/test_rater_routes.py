"""Several raters give one answer through Python, the API, the command, a link, an export and the page."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import confusion_calculator as cc
from confusion_calculator import cli
from confusion_calculator.codecs import link
from confusion_calculator.codecs.reply import as_dict, reply_of
from confusion_calculator.core.queries import parse_query
from confusion_calculator.reading import read_text
from confusion_calculator.report.report import build_report
from tests.rated import rated
from webapp.actions import apply
from webapp.checking import whole_scenario
from webapp.examples import state_of
from webapp.opening import with_reading
from webapp.presets import FIRST_PRESET
from webapp.state import packed, unpacked

FRAME = rated(150, gaps=0.2, judge=0.4)
FRAME.loc[::20, "judge"] = None
TABLES = {
    "people": FRAME.drop(columns="judge"),
    "a judge": FRAME,
    "two judges and units": FRAME.assign(llm=rated(150, llm=0.8).llm, prompt_id=np.arange(150) // 3),
    "a scale": FRAME.replace({"ant": "low", "bee": "medium", "fly": "high"}),
}


def essence(reply):
    found = reply["agreement"]
    figures = [*found.values(), *(each["kappa_gap"] for each in found.get("judges", ()))]
    numbers = [
        each[key] for each in figures if isinstance(each, dict) and "low" in each for key in ("value", "low", "high")
    ]
    return reply["counts"], reply["lead"], np.round(numbers, 10).tolist()


def reply_on(scenario):
    return as_dict(reply_of(build_report(scenario)))


def imported(frame):
    return unpacked(packed(with_reading(state_of(FIRST_PRESET.scenario), read_text(frame.to_csv(index=False)))))


@pytest.mark.parametrize("frame", TABLES.values(), ids=TABLES)
def test_every_route_gives_one_answer(frame, client, tmp_path, capsys):
    frame.to_csv(file := tmp_path / "ratings.csv", index=False)
    report = cc.from_file(file)
    read = client.post("/api/v1/read", data=file.read_bytes()).json
    del read["notes"]
    assert cli.main(["report", str(file), "--format", "json"]) == 0
    replies = [
        json.loads(capsys.readouterr().out),
        cc.from_frame(frame).to_dict(),
        client.post("/api/v1/report", json=read).json,
        reply_on(link.decode(parse_query(report.link().partition("?")[2]))),
        reply_on(whole_scenario(imported(frame))),
        *(
            cc.from_file(report.save(tmp_path / f"saved.{kind}")).to_dict()
            for kind in ("json", "csv", "xlsx", "md", "html", "tex")
        ),
    ]
    assert [essence(reply) for reply in replies] == [essence(report.to_dict())] * len(replies)


def test_the_page_opens_a_pair_and_merges_classes_in_the_ratings_too():
    state = apply(imported(FRAME), {"first_rater": ["2"], "second_rater": ["0"]}, "raters")
    state = unpacked(packed(apply(state, {"chosen_class": ["0"], "merge_into": ["1"]}, "merge")))
    merged = cc.from_ratings(FRAME.replace({"bee": "ant"}), "judge", pair=["rater3", "rater1"])
    found = reply_on(whole_scenario(state))
    assert (found["counts"], found["agreement"]["alpha"]["value"]) == (
        merged.counts,
        pytest.approx(merged.agreement.alpha.value),
    )


def test_two_people_change_places_in_a_swap_and_keep_their_ratings():
    found = reply_on(whole_scenario(apply(imported(TABLES["people"]), {}, "swap")))
    before = cc.from_ratings(TABLES["people"])
    assert (found["counts"], found["lead"]) == (np.transpose(before.counts).tolist(), before.lead)


def test_lists_of_items(client):
    people, lines = FRAME.iloc[:, :3], FRAME.index + 2
    unanimous = (people.nunique(axis=1) == 1) & (people.count(axis=1) > 1)
    wanted = {
        "items=disputed": people.nunique(axis=1) > 1,
        "items=missed": unanimous & (people.bfill(axis=1).rater1 != FRAME.judge),
        "pair=rater2&pair=rater3&actual_class=ant&predicted_class=bee": (FRAME.rater2 == "ant")
        & (FRAME.rater3 == "bee"),
    }
    for query, rows in wanted.items():
        reply = client.post(f"/api/v1/rows?{query}", data=FRAME.rename_axis("n0").to_csv())
        assert pd.read_csv(io.BytesIO(reply.data)).line.tolist() == lines[rows].tolist() != []


def test_gates():
    report = cc.from_ratings(FRAME, "judge")
    alpha, gap = report.agreement.alpha, report.agreement.judge.kappa_gap
    passed = report.check(fail_under={"alpha.low": 0.3, "kappa_gap": -0.5})
    assert [gate.value for gate in passed.gates] == [alpha.low, gap.value]
    with pytest.raises(cc.GateError, match=r"kappa_gap\.low is .* under -0\.1\. That counts \d unanswered"):
        report.check(fail_under={"kappa_gap.low": -0.1})
    answered = cc.from_ratings(FRAME.dropna(subset="judge"), "judge").agreement.judge.kappa_gap.value
    assert report.check(fail_under={"kappa_gap": -1}, unanswered="skip").gates[0].value == pytest.approx(answered)
    with pytest.raises(cc.GateError, match="alpha fell"):
        report.check(max_drop={"alpha": 0.05}, baseline=cc.from_ratings(rated(150, guesses=0.02, judge=0), "judge"))
    with pytest.raises(cc.InputError, match="needs several raters"):
        cc.from_counts([[5, 1], [1, 5]]).check(fail_under={"alpha": 0.5})


def test_pythons_forms_agree():
    people = FRAME.drop(columns="judge")
    forms = [
        cc.from_ratings({name: own.tolist() for name, own in people.items()}, FRAME.judge.tolist()),
        cc.from_ratings({name: own.dropna().to_dict() for name, own in people.items()}, FRAME.judge.dropna().to_dict()),
        cc.from_ratings({name: own.to_dict() for name, own in people.items()}, FRAME.judge.rename(str).to_dict()),
        cc.from_ratings(pd.concat([FRAME.assign(s="a"), FRAME[:9].assign(s="b")]), where={"s": "a"}),
        cc.from_ratings(people.rename_axis("question"), FRAME.judge[::-1]),
    ]
    assert [essence(each.to_dict()) for each in forms] == [essence(cc.from_ratings(FRAME, "judge").to_dict())] * len(
        forms
    )


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"ratings": {"a": [1, 2]}}, "two raters or more"),
        ({"ratings": {"a": [1, 2], "b": [1]}}, "None for a gap"),
        ({"ratings": FRAME.reset_index()}, "no other rater gives"),
        ({"ratings": FRAME.to_dict("index")}, "a dict for each rater"),
        ({"ratings": FRAME.iloc[:, :3], "judge": {"q1": "ant"}}, "no item in common"),
        ({"ratings": FRAME, "judge": "nobody"}, "no column"),
        ({"ratings": FRAME, "weight": [1] * 150}, "cannot be read with weights"),
        ({"ratings": FRAME, "population": {"of": "actual", "sizes": [1, 2, 3]}}, "Real class sizes need one truth"),
    ],
)
def test_pythons_refusals(given, cause):
    with pytest.raises(cc.InputError, match=cause):
        cc.from_ratings(**given)
