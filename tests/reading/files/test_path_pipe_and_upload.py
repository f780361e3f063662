"""Each kind of file gives the same matrix by its path, through a pipe, and uploaded to a real server."""

import io
import json
import subprocess
import sys
from functools import partial
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pandas as pd
import pytest
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

import confusion_calculator as cc
from scripts.harness import COMMAND, Server
from tests.reading.files.test_file_kinds import WRITERS
from tests.reading.files.test_joining import ANSWERS, COUNTS, TRUTH


def by_path(path, _server):
    return subprocess.check_output([*COMMAND, "report", path, "--format", "json"])


def by_pipe(path, _server):
    return subprocess.check_output([*COMMAND, "report", "-", "--format", "json"], input=path.read_bytes())


def by_upload(path, server):
    with urlopen(Request(f"http://127.0.0.1:{server.port}/api/v1/read", path.read_bytes())) as reply:
        return reply.read()


@pytest.mark.parametrize("route", [by_path, by_pipe, by_upload])
@pytest.mark.parametrize("kind", WRITERS)
def test_each_kind_by_each_route(tmp_path, server, kind, route):
    WRITERS[kind](tmp_path / "cases")
    reply = json.loads(route(tmp_path / "cases", server))
    assert (reply["labels"], reply["counts"]) == (["café", "thé"], [[3, 2], [0, 1]])


def posted(server, parts, path="/api/v1/read"):
    boundary, body = encode_multipart({name: FileStorage(io.BytesIO(data), name) for name, data in parts.items()})
    headers = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
    with urlopen(Request(f"http://127.0.0.1:{server.port}{path}", body, headers)) as reply:
        return json.load(reply)


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_the_truth_in_a_second_file_by_each_route(tmp_path, server, kind):
    answers, truth = tmp_path / "one", tmp_path / "two"
    answers.write_text(ANSWERS.replace("prediction", "label"))
    labels = pd.read_csv(io.StringIO(TRUTH + "q7,dog\n"))
    labels.to_parquet(truth) if kind == "parquet" else labels.to_csv(truth, index=False)
    command = [*COMMAND, "report", "--format", "json"]
    replies = [
        json.loads(subprocess.check_output([*command, answers, "--truth", truth, "--on", "id"])),
        json.loads(subprocess.check_output([*command, "-", "--truth", truth], input=answers.read_bytes())),
        json.loads(subprocess.check_output([*command, answers, "--truth", "-"], input=truth.read_bytes())),
        posted(server, {"truth": truth.read_bytes(), "file": answers.read_bytes()}, "/api/v1/read?on=id"),
        *(cc.from_file(answers, truth=given, on="id").to_dict() for given in (truth, labels)),
        *(cc.from_frame(pd.read_csv(answers), truth=given).to_dict() for given in (str(truth), labels)),
    ]
    assert [(reply["counts"], reply["unanswered"]) for reply in replies] == [(COUNTS, [0, 1])] * len(replies)


@pytest.mark.system
def test_an_earlier_run_is_matched_with_the_same_truth(tmp_path):
    for name, text in {"new": ANSWERS, "old": ANSWERS.replace("q3,dog", "q3,cat"), "truth": TRUTH}.items():
        (tmp_path / name).write_text(text)
    command = [*COMMAND, "report", "new", "--truth", "truth", "--baseline", "old", "--max-drop"]
    codes = [subprocess.run([*command, f"accuracy={drop}"], cwd=tmp_path, capture_output=True) for drop in (0.1, 0.2)]
    assert [done.returncode for done in codes] == [1, 0]


# Past this size a file finds no room, as on a full disk.
CRAMPED = """
import resource, sys
from confusion_calculator.cli import main
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv.pop(1)),) * 2)
sys.exit(main())
"""
LONG = b"actual,predicted\n" + b"a,b\nb,b\n" * 500_000


@pytest.mark.system
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size")
@pytest.mark.parametrize("room", [0, 100])
def test_a_full_temporary_folder_is_named_by_each_route(tmp_path, room):
    command = [sys.executable, "-c", CRAMPED, str(room)]
    WRITERS["parquet"](tmp_path / "packed")
    packed = (tmp_path / "packed").read_bytes()
    long, short = (
        subprocess.run([*command, "report", "-"], input=data, capture_output=True) for data in (LONG, packed)
    )
    assert (long.returncode, b"temporary folder is full" in long.stderr) == (2, True)
    # The command starts no other process, so a short file needs no copy on disk.
    assert short.returncode == 0
    with Server(command=command) as server:
        url = f"http://127.0.0.1:{server.port}/api/v1/read"
        for send in (
            *(partial(urlopen, Request(url, data)) for data in (LONG, iter([LONG]), packed)),
            *(partial(posted, server, {"file": data}) for data in (LONG, LONG[:515_000], packed)),
        ):
            with pytest.raises(HTTPError) as refusal:
                send()
            with refusal.value as reply:
                assert (reply.code, "temporary folder is full" in json.load(reply)["error"]["message"]) == (507, True)
        assert posted(server, {"file": LONG[:97]})["counts"] == [[0, 10], [0, 10]]
