import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from confusion_calculator.codecs.request import CHOICES
from tests.support import BIGGEST, report

COUNTS = [[50, 10], [5, 85]]


def test_the_spam_example(client):
    body = client.post("/api/v1/report", json={"counts": COUNTS, "labels": ["Spam", "Not spam"]}).json
    assert body == report(COUNTS, labels=["Spam", "Not spam"])
    assert (body["total"], body["positive"]) == (150, "Spam")
    assert body["classes"][0]["precision"] == {
        "value": 50 / 55,
        "defined": True,
        "low": pytest.approx(0.804, abs=5e-4),
        "high": pytest.approx(0.961, abs=5e-4),
        "method": "Wilson",
    }
    averages = {
        name: [round(row[key]["value"], 3) for key in ("precision", "recall", "f1")]
        for name, row in body["averages"].items()
    }
    assert averages == {"macro": [0.902, 0.889, 0.894], "weighted": [0.9, 0.9, 0.899], "micro": [0.9, 0.9, 0.9]}
    assert not body.keys() & {"population", "comparison", "true_rate"}


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"counts": None}, "counts"),
        ({"counts": [[1]]}, "counts"),
        ({"counts": [[1, 2], [3]]}, "counts[1]"),
        ({"counts": [[1, 2], 3]}, "counts[1]"),
        ({"counts": [[0]] * 1001}, "counts"),
        *(
            ({"counts": [[1, bad], [3, 4]]}, "counts[0][1]")
            for bad in (-1, 1.5, "2", True, None, BIGGEST + 1, float("nan"), 10**30)
        ),
        ({"labels": ["a"]}, "labels"),
        ({"labels": []}, "labels"),
        *(({"labels": ["a", bad]}, "labels[1]") for bad in ("a", " a ", "", "x" * 81, 1)),
        ({"positive": "Eggs"}, "positive"),
        *(({"beta": bad}, "beta") for bad in (0, -1, "2", float("inf"), 10**400)),
        *(({"confidence": bad}, "confidence") for bad in (0, 1, 95)),
        ({"interval": "wald"}, "interval"),
        ({"colour": "red"}, "colour"),
        ({"population": {"of": "actual", "sizes": [1, -1]}}, "population.sizes[1]"),
        ({"population": {"of": "actual", "sizes": [0, 0]}}, "population.sizes"),
        ({"population": {"of": "rows", "sizes": [1, 1]}}, "population.of"),
        ({"compare": {"counts": [[1, -2], [3, 4]]}}, "compare.counts[0][1]"),
        ({"compare": {"counts": [[1] * 3] * 3}}, "compare.counts"),
        ({"compare": {"counts": COUNTS, "x": 1}}, "compare.x"),
        ({"flagged": {"count": 5, "of": 4}}, "flagged.count"),
        ({"flagged": {"count": 0, "of": 0}}, "flagged.of"),
        ({"counts": [[1] * 3] * 3, "flagged": {"count": 1, "of": 2}}, "flagged"),
    ],
)
def test_bad_input_names_its_field(client, change, field):
    reply = client.post("/api/v1/report", data=json.dumps({"counts": COUNTS, **change}))
    assert (reply.status_code, reply.json["error"]["field"]) == (422, field)
    assert reply.json["error"]["message"].endswith(".")


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (b"", 422, "not valid JSON"),
        (b"\xff\xfe\xfd", 422, "not valid JSON"),
        (b"[]", 422, "JSON object"),
        (b'{"counts": [[1,2],[3,4]], "counts": []}', 422, "twice"),
        (b'{"counts": [[1,2],[3,4503599627370497.5]]}', 422, "fraction"),
        (b'{"counts": [[1,2],[3,1e99999999999999999999]]}', 422, "too large"),
        (b'{"counts": [[1,2],[3,' + b"9" * 10**6 + b"]]}", 422, "too large"),
        (b"[" * 500_000, 422, "nested too deeply"),
        pytest.param(b" " * (2**24 + 1), 413, "16 MB", id="too large"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_bodies(client, body, status, words):
    reply = client.post("/api/v1/report", data=body)
    assert reply.status_code == status
    assert words in reply.json["error"]["message"]


any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=4) | st.just("\ud800"),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["of", "sizes", "counts", "count"]), inner)
    ),
    max_leaves=8,
)


@given(st.dictionaries(st.sampled_from(["counts", "labels", *CHOICES]), any_json, max_size=2))
def test_any_json_gives_a_report_or_a_clear_error(client, change):
    reply = client.post("/api/v1/report", data=json.dumps({"counts": COUNTS, **change}))
    assert reply.status_code == 200 or (reply.status_code == 422 and reply.json["error"]["field"])


def test_other_errors_are_json_too(client):
    wrong_method = client.get("/api/v1/report", headers={"Accept": "text/html"})
    assert (wrong_method.status_code, "POST" in wrong_method.headers["Allow"]) == (405, True)
    assert wrong_method.json["error"]["message"]
    assert client.post("/api/v1/nothing").json["error"]["message"]


def test_cell_share(client):
    reply = client.post("/api/v1/cell-share", json={"cellCount": 12, "rowTotal": 20, "columnTotal": 30})
    assert reply.json == {"rowShare": 0.6, "columnShare": 0.4}
    reply = client.post("/api/v1/cell-share", json={"cellCount": 0, "rowTotal": BIGGEST, "columnTotal": 1})
    assert reply.text == '{"rowShare":0.0,"columnShare":0.0}'


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"cellCount": -1}, "cellCount"),
        ({"cellCount": 21}, "cellCount"),
        ({"rowTotal": 0}, "rowTotal"),
        ({"rowTotal": "20"}, "rowTotal"),
        ({"columnTotal": 1.5}, "columnTotal"),
        ({"columnTotal": BIGGEST + 1}, "columnTotal"),
        ({"columnTotal": None}, "columnTotal"),
        ({"x": 1}, "x"),
    ],
)
def test_cell_share_errors_name_their_field(client, change, field):
    reply = client.post("/api/v1/cell-share", json={"cellCount": 12, "rowTotal": 20, "columnTotal": 30, **change})
    assert (reply.status_code, reply.json["error"]["field"]) == (422, field)
