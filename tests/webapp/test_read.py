"""The reader behind POST /api/v1/read. tests/reading has its rules in depth."""

import gzip
import io
import json
import signal
import sys
import tempfile
import threading
import time
from contextlib import suppress
from http.client import HTTPConnection

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scripts.harness import Server
from tests.reading.support import write_xlsx
from tests.support import PASTES
from webapp import uploads
from webapp.app import create_app

EXPECTED = json.loads((PASTES / "expected.json").read_text("utf-8"))


def assert_same_matrix(body, expected):
    labels = expected.get("labels", body["labels"])
    assert sorted(body["labels"]) == sorted(labels)
    order = [body["labels"].index(label) for label in labels]
    assert [[body["counts"][i][j] for j in order] for i in order] == expected["counts"]


@pytest.mark.parametrize("name", EXPECTED)
def test_every_sample_paste(client, name):
    data, expected = (PASTES / f"{name}.txt").read_bytes(), EXPECTED[name]
    reply = client.post("/api/v1/read", data=data, content_type="application/x-www-form-urlencoded")
    assert {200: "read", 422: "refuse"}[reply.status_code] in expected["expect"]
    if reply.status_code == 200:
        assert_same_matrix(reply.json, expected)


@pytest.mark.parametrize("name", ["hpc_cv", "two_class_example", "pathology", "cifar10", "cifar100"])
def test_every_public_predictions_file(client, shared, name):
    expected = json.loads((shared / "predictions" / "expected.json").read_text("utf-8"))[f"{name}.csv"]
    data = (shared / "predictions" / f"{name}.csv").read_bytes()
    reply = client.post("/api/v1/read", data=data)
    if name == "pathology":
        assert {"pathology", "scan"} <= set(reply.json["error"]["columns"])
        reply = client.post("/api/v1/read?actual=pathology&predicted=scan", data=data)
    assert_same_matrix(reply.json, expected)


def test_a_reply_can_be_sent_on_for_a_paired_report(client):
    rows = "actual,pred_a,pred_b\n" + "x,x,x\n" * 5 + "x,y,x\n" * 3 + "y,y,y\n" * 4 + "y,y,x\n" + ",x,x\n"
    body = client.post("/api/v1/read", data=rows).json
    assert body.pop("notes")
    assert body["skipped"] == 1
    assert body["compare"] == {
        "counts": [[8, 0], [1, 4]],
        "paired": {"only_first_right": 1, "only_second_right": 3},
        "names": ["pred_a", "pred_b"],
    }
    assert client.post("/api/v1/report", json=body).json["comparison"]["mcnemar_p_value"] == pytest.approx(10 / 16)


def test_options(client):
    shares, totals = ((PASTES / f"{name}.txt").read_bytes() for name in ("calc_percent", "unlabelled_totals"))
    assert client.post("/api/v1/read?class_sizes=60,90", data=shares).json["counts"] == [[50, 10], [5, 85]]
    assert len(client.post("/api/v1/read?keep_totals=true", data=totals).json["counts"]) == 3
    assert client.post("/api/v1/read?actaul=x", data=totals).json["error"]["field"] == "actaul"


@given(st.binary(max_size=200) | st.text('0123456789\t\n ,.-ab[]"%', max_size=80).map(str.encode))
def test_any_bytes_give_a_matrix_or_a_clear_error(client, data):
    reply = client.post("/api/v1/read", data=data)
    assert (
        reply.json["counts"]
        if reply.status_code == 200
        else reply.status_code == 422 and reply.json["error"]["message"]
    )


@pytest.mark.parametrize(
    "data", [b"actual,predicted\n" + b"a,a\nb,a\n" * 100_000, b"PK\x03\x04" + b"x" * 10**6], ids=["read", "refused"]
)
def test_nothing_of_an_upload_stays_on_disk(client, tmp_path, monkeypatch, data):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert client.post("/api/v1/read", data=data).status_code in (200, 422)
    state = "label=a&label=b" + "&cell=1" * 4
    with client.post("/import", data={"form": state, "file": (io.BytesIO(data), "x.csv")}) as reply:
        reply.request.input_stream.close()
        assert reply.status_code == 200
    assert not list(tmp_path.iterdir())


def test_the_host_can_lower_the_upload_limit():
    reply = create_app(max_upload=2**20).test_client().post("/api/v1/read", data=b"a,a\n" * 300_000)
    assert (reply.status_code, "limit of 1 MB" in reply.json["error"]["message"]) == (413, True)


def test_a_question_has_choices_and_a_refusal_has_none(client):
    data = (PASTES.with_name("awkward") / "training_and_test_rows.csv").read_bytes()
    choice = client.post("/api/v1/read", data=data).json["error"]["choices"][0]
    body = client.post("/api/v1/read", data=data, query_string=choice["query"]).json
    assert (body["counts"], body["positive"], body["source"]["counted"]) == ([[20, 20], [20, 20]], "yes", 80)
    del body["notes"]
    assert "80 of 680 rows" in client.post("/api/v1/report", json=body).json["summary"]
    assert client.post("/api/v1/read", data="50\t-1\n5\t85").json["error"].keys() == {"message"}


def test_a_second_model_s_blanks_are_its_own(client):
    body = client.post(
        "/api/v1/read", data=(PASTES.with_name("awkward") / "second_model_on_some_rows.csv").read_bytes()
    ).json
    del body["notes"]
    reply = client.post("/api/v1/report", json=body).json
    assert reply["overall"]["accuracy"]["value"] == 0.2
    assert "pred_v2 gave no prediction for 80 of 100 cases" in reply["comparison"]["summary"]


@pytest.mark.parametrize(
    "data",
    [gzip.compress(b"5,1\n2,7"), (PASTES / "calc_title_merged_totals.xlsx").read_bytes(), b"a,a\nb,a\n" * 10**4],
    ids=["gzip", "workbook", "text"],
)
def test_every_kind_of_read_waits_its_turn(client, monkeypatch, data):
    monkeypatch.setattr(uploads, "_reading", threading.Semaphore(0))
    monkeypatch.setattr(uploads, "_LONGEST_WAIT", 0)
    assert client.post("/api/v1/read", data=data).status_code == 429
    assert client.post("/api/v1/read", data=b"5,1\n2,7").status_code == 200


@pytest.mark.system
@pytest.mark.skipif(sys.platform == "win32", reason="signals differ")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_nothing_is_left_of_an_upload_when_the_server_is_stopped(tmp_path, name):
    if signal.getsignal(getattr(signal, name)) == signal.SIG_IGN:
        pytest.skip("the server would inherit that this signal is ignored, as under nohup")
    book = io.BytesIO()
    write_xlsx(book, Data=[["actual", "predicted"], *[["a", "b"]] * 20_000])
    with Server(environment={"TMPDIR": str(tmp_path)}) as server:
        parent, connection = psutil.Process(server.process.pid), HTTPConnection("127.0.0.1", server.port)
        connection.request("POST", "/api/v1/read", book.getvalue())
        deadline = time.monotonic() + 60
        while not (children := parent.children()) and time.monotonic() < deadline:
            time.sleep(0.005)
        (child,) = children
        child.suspend()
        parent.send_signal(getattr(signal, name))
        server.process.wait(60)
        connection.close()
        server.process.stdout.close()
    with suppress(psutil.NoSuchProcess):
        child.resume()
        while child.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.01)
    assert not list(tmp_path.iterdir())
