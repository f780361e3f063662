"""Times reading made-up predictions, each work beside its yardstick. Exits 1 if a target is missed.

    python scripts/bench_reading.py [WORK ...] [--rows 10000000] [--runs 3] [--processor-time]

Each run is a fresh process. Imports are left out of the time and counted in the peak memory.
benchmark.py times the whole command.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

CLASSES = ["airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck"]
GROUPS, ROWS_IN_A_UNIT = 50, 10
# Ten times the rows may take this many times as long, and still count as linear.
MOST_GROWTH = 13

Figures = dict[str, float]


class Work(NamedTuple):
    ours: Callable[[Path], Figures]
    yardstick: str
    theirs: Callable[[Path], Figures]
    # How many times as fast as the yardstick it must be.
    least_speed: float
    most_megabytes: int


class Result(NamedTuple):
    seconds: float
    megabytes: float
    figures: Figures


def write_cases(work: str, path: Path, rows: int) -> None:
    import numpy as np
    import polars as pl

    random, names = np.random.default_rng(0), pl.Series(CLASSES)
    if work == "scores":
        actual = random.integers(2, size=rows)
        pl.DataFrame({"actual": actual, "score": 1 / (1 + np.exp(random.normal(1 - 2 * actual)))}).write_csv(path)
        return
    actual = random.integers(len(CLASSES), size=rows)
    predicted = np.where(random.random(rows) < 0.9, actual, random.integers(len(CLASSES), size=rows))
    frame = pl.DataFrame({"id": np.arange(rows), "actual": names.gather(actual), "predicted": names.gather(predicted)})
    score = pl.Series("score", random.random(rows).round(4))
    if work == "groups":
        frame = frame.with_columns(site=random.integers(GROUPS, size=rows))
    elif work == "units":
        patients = pl.Series(random.integers(rows // ROWS_IN_A_UNIT, size=rows))
        frame = frame.drop("id").with_columns(score, patient="P" + patients.cast(pl.String))
    else:
        frame = frame.with_columns(score)
    frame.write_csv(path)


def cells_of(labels: Any, counts: Any) -> Figures:
    return {f"{a} {p}": n for a, row in zip(labels, counts, strict=True) for p, n in zip(labels, row, strict=True) if n}


def read(path: Path, **options: Any) -> Figures:
    from confusion_calculator.reading import ReadOptions, read_file

    matrix = read_file(path, ReadOptions(**options)).matrix
    return cells_of(matrix.labels, matrix.counts)


def read_with_rows(predicted: str, first: int | None, path: Path) -> Figures:
    from confusion_calculator.reading import WantedCell

    return read(path, cell=WantedCell("cat", predicted, first))


def report(path: Path, **options: Any) -> Figures:
    from confusion_calculator import from_file

    found = from_file(path, **options).to_dict()
    return cells_of(found["labels"], found["counts"])


def our_scores(path: Path) -> Figures:
    from confusion_calculator import from_file

    found = from_file(path).scores
    return {"auc": found.auc.value, "average precision": found.average_precision.value}


def our_groups(path: Path) -> Figures:
    from confusion_calculator import from_file

    return {group.name: group.averages.macro.f1.value for group in from_file(path, by="site").groups}


def their_scores(path: Path) -> Figures:
    import pandas as pd
    from sklearn.metrics import average_precision_score, roc_auc_score

    frame = pd.read_csv(path)
    columns = frame.actual, frame.score
    return {"auc": roc_auc_score(*columns), "average precision": average_precision_score(*columns)}


def their_groups(path: Path) -> Figures:
    import pandas as pd
    from sklearn.metrics import f1_score

    # As codes, since scikit-learn takes many times as long over strings.
    kind = pd.CategoricalDtype(CLASSES)
    frame = pd.read_csv(path, usecols=["actual", "predicted", "site"], dtype={"actual": kind, "predicted": kind})
    parts = frame.groupby("site")
    return {str(site): f1_score(f.actual.cat.codes, f.predicted.cat.codes, average="macro") for site, f in parts}


WORKS = {
    "scores": Work(our_scores, "pandas", their_scores, 2, 1000),
    "groups": Work(our_groups, "pandas", their_groups, 2, 500),
    "units": Work(partial(report, unit="patient"), "no units", partial(report, unit=""), 0.5, 1000),
    "rows": Work(partial(read_with_rows, "dog", None), "a read", read, 0.5, 500),
    "first-rows": Work(partial(read_with_rows, "cat", 50), "a read", read, 0.5, 500),
    "most-rows": Work(partial(read_with_rows, "cat", None), "a read", read, 0.5, 500),
}


def peak_megabytes() -> float:
    if sys.platform == "win32":
        import psutil

        return float(psutil.Process().memory_info().peak_wset) / 1e6
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def run_job(job: str, name: str, path: Path, clock: Callable[[], float]) -> Result:
    work = WORKS[name]
    theirs = job == "theirs" and work.yardstick == "pandas"
    ours = ["chardet", "confusion_calculator.library.sources", "confusion_calculator.reading.sources.files"]
    for module in ["pandas", "sklearn.metrics"] if theirs else ours:
        import_module(module)
    start = clock()
    figures = (work.ours if job == "ours" else work.theirs)(path)
    return Result(clock() - start, peak_megabytes(), figures)


def in_child(job: str, name: str, path: Path, *flags: str) -> str:
    command = [sys.executable, __file__, name, "--job", job, "--file", str(path), *flags]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def measure(name: str, path: Path, runs: int, flags: list[str]) -> list[Result]:
    """Ours and the yardstick's. They take turns, so that a busy moment costs both alike."""
    turns = [
        [Result(*json.loads(in_child(job, name, path, *flags))) for job in ("ours", "theirs")] for _ in range(runs)
    ]
    return [
        Result(statistics.median(r.seconds for r in own), max(r.megabytes for r in own), own[0].figures)
        for own in zip(*turns, strict=True)
    ]


def agree(ours: Figures, theirs: Figures) -> bool:
    return ours.keys() == theirs.keys() and all(abs(ours[key] - theirs[key]) < 1e-9 for key in ours)


def compare(name: str, rows: int, runs: int, flags: list[str]) -> bool:
    work, ours, theirs = WORKS[name], {}, {}
    print(f"{name.capitalize():>12} {'File':>8} {'Reader':>8} {'Peak':>8} {work.yardstick:>8} {'Peak':>8}")
    with tempfile.TemporaryDirectory() as folder:
        for size in (rows // 10, rows):
            path = Path(folder) / "cases.csv"
            # On Linux a child inherits its parent's peak memory, so even the file is made elsewhere.
            in_child("write", name, path, "--rows", str(size))
            ours[size], theirs[size] = measure(name, path, runs, flags)
            figures = (f"{r.seconds:6.2f} s {r.megabytes:5.0f} MB" for r in (ours[size], theirs[size]))
            print(f"{size:12,} {path.stat().st_size / 1e6:5.0f} MB", *figures)
    speed, growth = theirs[rows].seconds / ours[rows].seconds, ours[rows].seconds / ours[rows // 10].seconds
    pace = (
        f"{speed:.1f} times as fast as {work.yardstick} (at least {work.least_speed})"
        if work.least_speed >= 1
        else f"{1 / speed:.1f} times as long as {work.yardstick} (at most {1 / work.least_speed:g})"
    )
    checks = {
        f"the same figures as {work.yardstick}": all(agree(ours[size].figures, theirs[size].figures) for size in ours),
        pace: speed >= work.least_speed,
        f"{ours[rows].megabytes:.0f} MB at peak (under {work.most_megabytes})": ours[rows].megabytes
        < work.most_megabytes,
        f"{growth:.1f} times as long for 10 times the rows (at most {MOST_GROWTH})": growth <= MOST_GROWTH,
    }
    for claim, met in checks.items():
        print("met:   " if met else "MISSED:", claim, flush=True)
    return all(checks.values())


def main() -> None:
    parser = argparse.ArgumentParser(description="Time reading a predictions file.")
    parser.add_argument("works", nargs="*", help=f"any of {', '.join(WORKS)} (default: all)")
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--processor-time", action="store_true", help="for a machine that is busy with other work")
    parser.add_argument("--job", choices=["write", "ours", "theirs"], help=argparse.SUPPRESS)
    parser.add_argument("--file", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    works = arguments.works or list(WORKS)
    if unknown := set(works) - WORKS.keys():
        parser.error(f"there is no work called {unknown.pop()}")
    if arguments.job is None:
        flags = ["--processor-time"] * arguments.processor_time
        met = [compare(work, arguments.rows, arguments.runs, flags) for work in works]
        sys.exit(0 if all(met) else 1)
    if arguments.job == "write":
        write_cases(works[0], arguments.file, arguments.rows)
    else:
        clock = time.process_time if arguments.processor_time else time.perf_counter
        print(json.dumps(run_job(arguments.job, works[0], arguments.file, clock)))


if __name__ == "__main__":
    main()
