"""Installs the project from a built wheel and from its git URL, and checks each copy from outside the checkout."""

import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import Request, urlopen

from environment import FOLDER, PYTHON, ROOT
from harness import Server

LIBRARY = """
import sys
from importlib.resources import files

import confusion_calculator as cc

assert cc.__file__.startswith(sys.prefix), "the library comes from the checkout"
assert files(cc).joinpath("py.typed").is_file(), "py.typed is missing"
report = cc.from_predictions([1, 1, 1, 0], [1, 1, 0, 0])
assert report.classes[1].recall.value == 2 / 3
assert "75.0%" in report._repr_html_()
assert not sys.modules.keys() & {"flask", "pandas", "polars"}, "the library loads more than it needs"
assert cc.from_file(report.save("report.xlsx")).counts == [[1, 0], [1, 2]]
"""


def fetch(request: str | Request) -> bytes:
    """The body of a reply."""
    with urlopen(request, timeout=60) as reply:
        return bytes(reply.read())


def check(requirement: str, folder: Path) -> None:
    """Installs the requirement in a new environment, and tries the library, the command and the page."""
    venv.create(folder, with_pip=True)
    python = folder / PYTHON.relative_to(FOLDER)
    subprocess.run([python, "-m", "pip", "install", "-q", "--disable-pip-version-check", requirement], check=True)
    command = str(python.with_name("confusion-calculator"))
    subprocess.run([python, "-c", LIBRARY], cwd=folder, check=True)
    printed = subprocess.check_output([command, "report", "report.xlsx", "--fail-under", "accuracy=0.75"], cwd=folder)
    assert b"75.0% of 4 predictions" in printed, "the command does not report on the saved workbook"
    with Server(command=[command], cwd=folder) as server:
        page = fetch(server.url).decode()
        assert "90.0%" in page, "the page does not show the first example"
        static = urljoin(server.url, re.findall(r"/static/\w+/", page)[0])
        assets = [path.relative_to(ROOT / "static") for path in (ROOT / "static").rglob("*.*")]
        assets += [Path(name) for name in re.findall(r'/static/\w+/(styles/[^"]+)', page)]
        for asset in assets:
            assert fetch(static + asset.as_posix()), f"{asset} is empty"
        for extension in ("csv", "md", "tex", "json", "svg", "html", "xlsx"):
            exported = fetch(f"{server.url}export.{extension}?row=50,10&row=5,85")
        read = fetch(Request(f"{server.url}api/v1/read", exported))
        assert b"[[50,10],[5,85]]" in read, "the exported workbook does not read back"
    print(f"{folder.name}: the library, the command, the page, {len(assets)} assets and every export work")


def main() -> None:
    """Checks a wheel and the git URL."""
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(
            [sys.executable, "-m", "build", "--outdir", scratch, ROOT], check=True, stdout=subprocess.DEVNULL
        )
        check(str(next(Path(scratch).glob("*.whl"))), Path(scratch, "wheel"))
        check(f"git+{ROOT.as_uri()}", Path(scratch, "git"))


if __name__ == "__main__":
    main()
