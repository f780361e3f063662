"""Times reading made-up predictions, beside pandas and scikit-learn. Exits 1 if a target is missed.

    python scripts/bench_reading.py [labels] [scores] [groups] [--rows 10000000] [--runs 3]

Each run is a fresh process. Imports are left out of the time and counted in the peak memory.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

CLASSES = ["airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck"]
GROUPS = 50
LEAST_SPEEDUP = 2
MOST_MEGABYTES = {"labels": 250, "scores": 1000, "groups": 500}
# Ten times the rows may take this many times as long, and still count as linear.
MOST_GROWTH = 13

Figures = dict[str, float]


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
    columns = {"id": pl.Series(np.arange(rows)), "actual": names.gather(actual), "predicted": names.gather(predicted)}
    last = {"site": random.integers(GROUPS, size=rows)} if work == "groups" else {"score": random.random(rows).round(4)}
    pl.DataFrame({**columns, **last}).write_csv(path)


def with_reader(work: str, path: Path) -> Callable[[], Figures]:
    import chardet  # noqa: F401

    import confusion_calculator.reading.tokens.bulk
    from confusion_calculator import from_file

    def labels() -> Figures:
        matrix = confusion_calculator.reading.read_file(path).matrix
        rows = zip(matrix.labels, matrix.counts, strict=True)
        return {f"{a} {p}": n for a, row in rows for p, n in zip(matrix.labels, row, strict=True) if n}

    def scores() -> Figures:
        found = from_file(path).scores
        return {"auc": found.auc.value, "average precision": found.average_precision.value}

    def groups() -> Figures:
        return {group.name: group.averages.macro.f1.value for group in from_file(path, by="site").groups}

    return {"labels": labels, "scores": scores, "groups": groups}[work]


def with_pandas(work: str, path: Path) -> Callable[[], Figures]:
    import pandas as pd
    from sklearn.metrics import average_precision_score, f1_score, roc_auc_score

    def labels() -> Figures:
        counts = pd.read_csv(path, usecols=["actual", "predicted"]).value_counts()
        return {f"{a} {p}": int(n) for (a, p), n in counts.items()}

    def scores() -> Figures:
        frame = pd.read_csv(path)
        columns = frame.actual, frame.score
        return {"auc": roc_auc_score(*columns), "average precision": average_precision_score(*columns)}

    def groups() -> Figures:
        # As codes, since scikit-learn takes many times as long over strings.
        kind = pd.CategoricalDtype(CLASSES)
        frame = pd.read_csv(path, usecols=["actual", "predicted", "site"], dtype={"actual": kind, "predicted": kind})
        parts = frame.groupby("site")
        return {str(site): f1_score(f.actual.cat.codes, f.predicted.cat.codes, average="macro") for site, f in parts}

    return {"labels": labels, "scores": scores, "groups": groups}[work]


def peak_megabytes() -> float:
    if sys.platform == "win32":
        import psutil

        return float(psutil.Process().memory_info().peak_wset) / 1e6
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def in_child(job: str, work: str, path: Path, rows: int = 0) -> str:
    command = [sys.executable, __file__, work, "--job", job, "--file", str(path), "--rows", str(rows)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def measure(job: str, work: str, path: Path, runs: int) -> Result:
    results = [Result(*json.loads(in_child(job, work, path))) for _ in range(runs)]
    seconds = statistics.median(result.seconds for result in results)
    return Result(seconds, max(result.megabytes for result in results), results[0].figures)


def agree(ours: Figures, theirs: Figures) -> bool:
    return ours.keys() == theirs.keys() and all(abs(ours[key] - theirs[key]) < 1e-9 for key in ours)


def compare(work: str, rows: int, runs: int) -> bool:
    ours, theirs, most = {}, {}, MOST_MEGABYTES[work]
    print(f"{work.capitalize():>12} {'File':>8} {'Reader':>8} {'Peak':>8} {'pandas':>8} {'Peak':>8}")
    with tempfile.TemporaryDirectory() as folder:
        for size in (rows // 10, rows):
            path = Path(folder) / "cases.csv"
            # On Linux a child inherits its parent's peak memory, so even the file is made elsewhere.
            in_child("write", work, path, size)
            ours[size], theirs[size] = measure("reader", work, path, runs), measure("pandas", work, path, runs)
            figures = (f"{r.seconds:6.2f} s {r.megabytes:5.0f} MB" for r in (ours[size], theirs[size]))
            print(f"{size:12,} {path.stat().st_size / 1e6:5.0f} MB", *figures)
    speedup, growth = theirs[rows].seconds / ours[rows].seconds, ours[rows].seconds / ours[rows // 10].seconds
    checks = {
        "the same figures as pandas": all(agree(ours[size].figures, theirs[size].figures) for size in ours),
        f"{speedup:.1f} times as fast as pandas (at least {LEAST_SPEEDUP})": speedup >= LEAST_SPEEDUP,
        f"{ours[rows].megabytes:.0f} MB at peak (under {most})": ours[rows].megabytes < most,
        f"{growth:.1f} times as long for 10 times the rows (at most {MOST_GROWTH})": growth <= MOST_GROWTH,
    }
    for claim, met in checks.items():
        print("met:   " if met else "MISSED:", claim, flush=True)
    return all(checks.values())


def main() -> None:
    parser = argparse.ArgumentParser(description="Time reading a predictions file, beside pandas.")
    parser.add_argument("works", nargs="*", help=f"any of {', '.join(MOST_MEGABYTES)} (default: all)")
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--job", choices=["write", "reader", "pandas"], help=argparse.SUPPRESS)
    parser.add_argument("--file", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    works = arguments.works or list(MOST_MEGABYTES)
    if unknown := set(works) - MOST_MEGABYTES.keys():
        parser.error(f"there is no work called {unknown.pop()}")
    if arguments.job is None:
        met = [compare(work, arguments.rows, arguments.runs) for work in works]
        sys.exit(0 if all(met) else 1)
    if arguments.job == "write":
        write_cases(works[0], arguments.file, arguments.rows)
    else:
        job = (with_reader if arguments.job == "reader" else with_pandas)(works[0], arguments.file)
        start = time.perf_counter()
        figures = job()
        print(json.dumps([time.perf_counter() - start, peak_megabytes(), figures]))


if __name__ == "__main__":
    main()
