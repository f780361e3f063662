"""Scores, groups, rows and many classes through the API."""

import numpy as np
import pytest

from tests.webapp.support import at_link, imported
from webapp.page import Page

CASES = "id,site,label,score\n" + "".join(f"r{i},{'ns'[i % 2]},{int(i % 10 > 5)},0.{i % 10}\n" for i in range(40))


def test_a_read_with_scores_and_groups_is_a_request_that_takes_a_goal(client):
    request = client.post("/api/v1/read?by=site&threshold=0.8", data=CASES).json
    del request["notes"]
    reply = client.post("/api/v1/report", json={**request, "goal": {"recall": 1}}).json
    assert (reply["counts"], reply["scores"]["auc"]["value"]) == ([[24, 0], [8, 8]], 1)
    assert reply["scores"]["choice"] == {"threshold": 0.6, "counts": [[24, 0], [0, 16]]}
    assert [(group["name"], group["counts"]) for group in reply["groups"]] == [(s, [[12, 0], [4, 4]]) for s in "ns"]


def test_a_goal_needs_scores(client):
    reply = client.post("/api/v1/report", json={"counts": [[1, 2], [3, 4]], "goal": {"best": "f1"}})
    assert (reply.status_code, reply.json["error"]["field"]) == (422, "goal")


def test_a_cells_rows_come_as_csv(client):
    reply = client.post("/api/v1/rows?actual_class=0&predicted_class=1", data=CASES)
    assert reply.mimetype == "text/csv"
    assert reply.text.split() == ["\ufeffline,id,site,label,score", *(f"{i + 2},r{i},s,0,0.5" for i in (5, 15, 25, 35))]
    assert "0-as-1.csv" in reply.headers["Content-Disposition"]


def test_all_mistakes_come_at_once(client):
    reply = client.post("/api/v1/rows?mistakes=true", data="id,actual,predicted\n1,a,a\n2,a,b\n3,b,\n4,b,a\n5,b,b\n")
    assert reply.text.split()[1:] == ["3,2,a,b", "4,3,b,", "5,4,b,a"]
    assert "mistakes.csv" in reply.headers["Content-Disposition"]


@pytest.mark.parametrize(
    ("query", "body", "field"),
    [
        ("actual_class=0", CASES, "predicted_class"),
        ("actual_class=7&predicted_class=1", CASES, "actual_class"),
        ("actual_class=0&predicted_class=1", "5 1\n2 7", "actual_class"),
    ],
)
def test_rows_of_no_cell_are_refused(client, query, body, field):
    reply = client.post(f"/api/v1/rows?{query}", data=body)
    assert (reply.status_code, reply.json["error"]["field"]) == (422, field)


def test_a_thousand_classes_are_taken_and_one_more_is_not(client):
    counts = 9 * np.eye(1000, dtype=int) + np.roll(np.eye(1000, dtype=int), 1, axis=1)
    assert client.post("/api/v1/report", json={"counts": counts.tolist()}).json["overall"]["accuracy"]["value"] == 0.9
    cases = "ticket,predicted\n" + "".join(f"t{i},t{i}\n" for i in range(1001))
    error = client.post("/api/v1/read?actual=ticket", data=cases).json["error"]["message"]
    assert "“ticket”" in error
    assert "ids" in error


@pytest.mark.parametrize(("design", "waits"), [({"unit": ""}, False), ({"unit": "patient"}, True)])
def test_between_keys_only_a_designs_link_is_put_off(design, waits):
    cases = "patient,label,score\n" + "".join(f"p{i % 300},{int(i % 7 > 3)},{i / 1000}\n" for i in range(900))
    page = Page(imported(at_link("row=1,2&row=3,4"), cases, **design))
    page.hurried = True
    assert (page.link_waits, bool(page.link)) == (waits, not waits)
