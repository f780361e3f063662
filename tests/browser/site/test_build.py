import html
import json
import re
import subprocess
import sys
import tomllib

import pytest

from scripts.site_build import pins
from tests.support import ROOT

PINNED = {requirement.partition("==")[0] for wheels in pins.WHEELS.values() for requirement in wheels}


def test_every_dependency_is_pinned_but_those_of_the_server():
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    assert {re.match(r"[\w-]+", line)[0] for line in dependencies} - PINNED == {"psutil", "waitress"}


def test_the_site_carries_every_parts_licence(site):
    text = (site / "licences.txt").read_text("utf-8-sig")
    titles = {title.split()[0].lower().replace("_", "-") for title in re.findall(r"^={80}\n(\w.*)\n={80}$", text, re.M)}
    assert titles >= {"htmx", "pyodide", "python", *PINNED}
    for words in ("Mozilla Public License Version 2.0", "PYTHON SOFTWARE FOUNDATION LICENSE", "NumPy Developers"):
        assert words in text


@pytest.mark.parametrize("name", ["index.html", "cell-share.html"])
def test_a_page_names_only_the_sites_own_files(site, name):
    page = (site / name).read_text("utf-8")
    paths = {path for path in re.findall(r'\b(?:href|src)="([^"]*)"', page) if not path.startswith("#")}
    assert len(paths) > 5
    assert all(not path.startswith("/") and (site / path).exists() for path in paths)


def test_the_first_result_needs_at_most_12_megabytes(site):
    build = json.loads(html.unescape(re.search(r'"site-build" content="(.*?)"', (site / "index.html").read_text())[1]))
    files = [site / part["path"] for part in build["first"].values()] + [
        site / "index.html",
        *site.glob("static/**/*.*"),
    ]
    assert sum(file.stat().st_size for file in files) <= 12e6


def test_a_folder_of_other_things_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    done = subprocess.run([sys.executable, ROOT / "scripts/build_site.py", tmp_path], capture_output=True, text=True)
    assert done.returncode == 1
    assert "already holds index.html" in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
