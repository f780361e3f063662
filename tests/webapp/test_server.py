"""The real server: its port, its limits, its log, its description, and the documented proxy."""

import contextlib
import http.client
import json
import re
import socket
import subprocess
import threading
import time
import webbrowser
from urllib.request import Request, urlopen

import pytest
import schemathesis
from hypothesis import settings
from schemathesis.specs.openapi.checks import positive_data_acceptance

from confusion_calculator import InputError
from confusion_calculator.core.limits import MAX_LINK_LENGTH
from scripts.harness import COMMAND, Server
from tests.support import ROOT, SPAM, program
from webapp.app import create_app

LONGEST_LINK = f"{SPAM}&sort=".ljust(MAX_LINK_LENGTH, "x")


def fetch(*arguments, **options):
    with urlopen(Request(*arguments, **options), timeout=30) as reply:
        return reply.read().decode()


@pytest.mark.system
def test_the_default_port_gives_way_when_busy_and_a_chosen_one_does_not():
    with Server(port=None) as first, Server(port=None) as second:
        assert len({first.port, second.port} & set(range(8000, 8100))) == 2
        assert second.url == f"http://127.0.0.1:{second.port}/"
        assert "90.0%" in fetch(second.url)
        busy = subprocess.run([*COMMAND, "--no-browser", "--port", str(first.port)], capture_output=True, text=True)
        assert (busy.returncode, "in use" in busy.stderr) == (2, True)


def test_a_port_that_answers_is_in_use_though_binding_would_succeed(monkeypatch):
    """SO_REUSEADDR lets macOS and Windows bind beside another server. A bind that always succeeds stands in for it."""
    from webapp.server import listening

    with socket.create_server(("127.0.0.1", 0)) as other:
        monkeypatch.setattr(socket, "create_server", lambda *_, **__: other)
        with pytest.raises(InputError, match="it is in use"):
            listening(port=other.getsockname()[1])


def test_the_browser_is_opened_at_the_address(monkeypatch, capsys):
    from confusion_calculator.cli import main
    from webapp import memory, server

    class Stopped:
        def run(self):
            listeners[0].close()

    opened, listeners = [], []
    monkeypatch.setattr(server, "create_server", lambda app, sockets, **_: listeners.extend(sockets) or Stopped())
    monkeypatch.setattr(memory, "keep_giving_back", lambda: None)
    monkeypatch.setattr(threading.Thread, "start", threading.Thread.run)
    monkeypatch.setattr(webbrowser, "open", opened.append)
    assert main(["--port", "0"]) == 0
    assert opened == re.findall(r"http://127\.0\.0\.1:\d+/", capsys.readouterr().out)
    assert len(opened) == 1


@pytest.mark.system
def test_nothing_is_logged():
    with Server() as server:
        assert "90.0%" in fetch(f"{server.url}?{LONGEST_LINK}")
        fetch(f"{server.url}api/v1/read", b"TP: 50, FP: 5, FN: 10, TN: 85")
        assert "50" not in server.stop()


@pytest.mark.parametrize(("path", "size", "words"), [("read", 2**30 + 1, "1 GB"), ("report", 2**29, "16 MB")])
def test_a_huge_body_is_refused_from_its_header_alone(server, path, size, words):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)) as connection:
        connection.request("POST", f"/api/v1/{path}", headers={"Content-Length": str(size)})
        reply = connection.getresponse()
        assert reply.status == 413
        assert words in json.load(reply)["error"]["message"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.mark.system
def test_the_documented_nginx_setup(tmp_path):
    nginx, port = program("nginx"), free_port()
    manual = (ROOT / "docs" / "hosting.md").read_text("utf-8")
    options = re.search(r"^confusion-calculator --no-browser --port 8000 (.*)$", manual, re.MULTILINE)[1].split()
    with Server(*options) as server:
        site = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]
        site = site.replace("listen 80;", f"listen 127.0.0.1:{port};").replace(":8000", f":{server.port}")
        folders = "".join(
            f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{ {folders} {site} }}"
        )
        with subprocess.Popen([nginx, "-e", "stderr", "-c", tmp_path / "nginx.conf"]) as proxy:
            try:
                for _ in range(100):
                    if (tmp_path / "pid").exists():
                        break
                    time.sleep(0.05)
                base, headers = (
                    f"http://127.0.0.1:{port}",
                    {"Host": "tools.example.org", "Origin": "http://tools.example.org"},
                )
                page = fetch(f"{base}/confusion/?{LONGEST_LINK}", headers=headers)
                paths = set(re.findall(r'="(/[^"]*)"', page))
                assert all(path.startswith("/confusion/") for path in paths)
                assert all(fetch(base + path, headers=headers) for path in paths if "/static/" in path)
                assert "75.0%" in fetch(
                    f"{base}/confusion/metrics", b"label=a&label=b&cell=3&cell=1&cell=1&cell=3", headers
                )
                upload = b"actual,predicted\n" + b"a,a\nb,a\n" * 400_000
                assert "[[400000,0],[400000,0]]" in fetch(f"{base}/confusion/api/v1/read", upload, headers)
            finally:
                proxy.terminate()


schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", create_app())


@pytest.mark.system
@schema.parametrize()
@settings(max_examples=40)
def test_the_api_matches_its_description(case):
    # A schema cannot say that a matrix is square or that a text holds one, so valid data may still be refused.
    case.call_and_validate(excluded_checks=[positive_data_acceptance])
