"""Each kind of file gives the same matrix by its path, through a pipe, and uploaded to a real server."""

import json
import subprocess
from urllib.request import Request, urlopen

import pytest

from scripts.harness import COMMAND
from tests.reading.test_files import WRITERS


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
