"""The command as a whole process, beside a script that uses pandas."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from harness import COMMAND

from webapp.app import create_app

from .timing import Row, as_fast, as_long, made_up, side_by_side

CLASSES = ["airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck"]
CLASSIFICATION_REPORT = """
import sys, pandas
from sklearn.metrics import classification_report
frame = pandas.read_csv(sys.argv[1])
print(classification_report(frame.actual, frame.predicted))
"""
_BLOCK = 100_000


def write_cases(path: Path, rows: int) -> Path:
    """Writes made-up cases with an id, both labels and a score."""
    random = np.random.default_rng(0)
    with path.open("w", newline="") as file:
        file.write("id,actual,predicted,score\n")
        for start in range(0, rows, _BLOCK):
            size = min(_BLOCK, rows - start)
            actual, guesses = random.integers(len(CLASSES), size=(2, size))
            predicted = np.where(random.random(size) < 0.9, actual, guesses)
            cases = enumerate(
                zip(actual.tolist(), predicted.tolist(), random.random(size).tolist(), strict=True), start
            )
            file.writelines(f"{i},{CLASSES[a]},{CLASSES[p]},{share:.4f}\n" for i, (a, p, share) in cases)
    return path


@contextmanager
def scratch() -> Iterator[Path]:
    """A temporary folder."""
    with TemporaryDirectory() as folder:
        yield Path(folder)


def _started(folder: Path, *command: str | Path) -> "subprocess.Popen[bytes]":
    # Both sides keep their bytecode, as installed programs do, whatever this shell says.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    return subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def _run(folder: Path, *command: str | Path) -> None:
    if _started(folder, *command).wait():
        raise RuntimeError(f"This failed: {command}")


def report_on(path: Path, *flags: str | Path) -> Callable[[], None]:
    """A job that runs the command on a file."""
    return partial(_run, path.parent, *COMMAND, "report", path, *flags)


def script_on(path: Path, code: str) -> Callable[[], None]:
    """A job that runs this Python code on a file."""
    return partial(_run, path.parent, sys.executable, "-c", code, path)


def peak_megabytes(path: Path, *flags: str) -> float:
    """The command's peak memory. It is sampled from outside, since on Linux a child's own count starts at its parent's
    size.
    """
    child, peak = _started(path.parent, *COMMAND, "report", path, *flags), 0
    while child.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, psutil.Process(child.pid).memory_info().rss)
        time.sleep(0.002)
    return peak / 1e6


def start_rows() -> Iterator[Row]:
    """The command on a short file, and importing the library."""
    with scratch() as folder:
        path = write_cases(folder / "cases.csv", 10_000)
        jobs = {
            "command": report_on(path),
            "pandas": script_on(path, CLASSIFICATION_REPORT),
            # The package loads its parts on first use, so a bare import would prove nothing.
            "import": script_on(path, "from confusion_calculator import from_predictions"),
            "sklearn": script_on(path, "import sklearn.metrics"),
        }
        ms = side_by_side(jobs, rounds=5)
    yield as_fast("The command on 10,000 rows", ms["command"], "pandas and `classification_report`", ms["pandas"], 3)
    yield as_fast("Starting Python and importing", ms["import"], "`sklearn.metrics`", ms["sklearn"], 1)


def cell_rows() -> Iterator[Row]:
    """Listing the rows behind a cell, beside only reading the file."""
    with scratch() as folder:
        body, client = write_cases(folder / "cases.csv", 2_000_000).read_bytes(), create_app().test_client()

    def post(path: str) -> None:
        with client.post(path, data=body) as reply:
            if not reply.data or reply.status_code != 200:
                raise RuntimeError(f"{path} gave {reply.status}")

    paths = {"rows": "/api/v1/rows?actual_class=cat&predicted_class=dog", "read": "/api/v1/read"}
    ms = side_by_side({name: partial(post, path) for name, path in paths.items()}, rounds=3)
    yield as_long("A cell's rows, of two million", ms["rows"], "a read", ms["read"], 2)


def matrix_rows() -> Iterator[Row]:
    """The largest matrix as CSV, beside the same as JSON."""
    counts, labels = made_up(1000), [f"class {i}" for i in range(1000)]
    lines = [["", *labels], *([label, *row] for label, row in zip(labels, counts, strict=True))]
    with scratch() as folder:
        (folder / "matrix.csv").write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
        (folder / "matrix.json").write_text(json.dumps({"labels": labels, "counts": counts}))
        ms = side_by_side({kind: report_on(folder / f"matrix.{kind}") for kind in ("csv", "json")}, rounds=3)
    yield as_long("The command on a 1,000×1,000 matrix as CSV", ms["csv"], "as JSON", ms["json"], 2)
