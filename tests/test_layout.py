"""The repository holds the project, and nothing that a run left behind."""

import subprocess

import pytest

from tests.support import ROOT

TOP_LEVEL = {".ci", ".gitattributes", ".gitignore", "CHANGELOG.md", "README.md", "pyproject.toml"}
TOP_LEVEL |= {"confusion_calculator", "docs", "scripts", "static", "templates", "tests", "webapp"}


@pytest.mark.system
@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this copy is not a git checkout")
def test_no_stray_or_large_file_is_committed():
    names = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, encoding="utf-8").split("\0")[:-1]
    assert {name.split("/")[0] for name in names} == TOP_LEVEL
    assert [name for name in names if (ROOT / name).exists() and (ROOT / name).stat().st_size > 1_000_000] == []
