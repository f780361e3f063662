"""Times reading a made-up predictions file, beside pandas. Exits 1 if a target is missed.

    python scripts/bench_reading.py [--rows 10000000] [--runs 3]

Each run is a fresh process. Imports are left out of the time and counted in the peak memory.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

CLASSES = ["airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck"]
LEAST_SPEEDUP = 2
MOST_MEGABYTES = 250
# Ten times the rows may take this many times as long, and still count as linear.
MOST_GROWTH = 13


class Result(NamedTuple):
    seconds: float
    megabytes: float
    counts: dict[str, int]


def write_cases(path: Path, rows: int) -> None:
    import numpy as np
    import polars as pl

    random, names = np.random.default_rng(0), pl.Series(CLASSES)
    actual = random.integers(len(CLASSES), size=rows)
    predicted = np.where(random.random(rows) < 0.9, actual, random.integers(len(CLASSES), size=rows))
    columns = {"actual": names.gather(actual), "predicted": names.gather(predicted)}
    pl.DataFrame({"id": np.arange(rows), **columns, "score": random.random(rows).round(4)}).write_csv(path)


def with_reader(path: Path) -> tuple[float, dict[str, int]]:
    import chardet  # noqa: F401

    import confusion_calculator.reading.tokens.bulk

    start = time.perf_counter()
    matrix = confusion_calculator.reading.read_file(path).matrix
    seconds = time.perf_counter() - start
    rows = zip(matrix.labels, matrix.counts, strict=True)
    return seconds, {f"{a} {p}": n for a, row in rows for p, n in zip(matrix.labels, row, strict=True) if n}


def with_pandas(path: Path) -> tuple[float, dict[str, int]]:
    import pandas as pd

    start = time.perf_counter()
    counts = pd.read_csv(path, usecols=["actual", "predicted"]).value_counts()
    seconds = time.perf_counter() - start
    return seconds, {f"{a} {p}": int(n) for (a, p), n in counts.items()}


def peak_megabytes() -> float:
    if sys.platform == "win32":
        import psutil

        return float(psutil.Process().memory_info().peak_wset) / 1e6
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def in_child(job: str, path: Path, rows: int = 0) -> str:
    command = [sys.executable, __file__, "--job", job, "--file", str(path), "--rows", str(rows)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def measure(job: str, path: Path, runs: int) -> Result:
    results = [Result(*json.loads(in_child(job, path))) for _ in range(runs)]
    seconds = statistics.median(result.seconds for result in results)
    return Result(seconds, max(result.megabytes for result in results), results[0].counts)


def compare(rows: int, runs: int) -> bool:
    ours, theirs = {}, {}
    print(f"{'Rows':>12} {'File':>8} {'Reader':>8} {'Peak':>8} {'pandas':>8} {'Peak':>8}")
    with tempfile.TemporaryDirectory() as folder:
        for size in (rows // 10, rows):
            path = Path(folder) / "cases.csv"
            # On Linux a child inherits its parent's peak memory, so even the file is made elsewhere.
            in_child("write", path, size)
            ours[size], theirs[size] = measure("reader", path, runs), measure("pandas", path, runs)
            figures = (f"{r.seconds:6.2f} s {r.megabytes:5.0f} MB" for r in (ours[size], theirs[size]))
            print(f"{size:12,} {path.stat().st_size / 1e6:5.0f} MB", *figures)
    speedup, growth = theirs[rows].seconds / ours[rows].seconds, ours[rows].seconds / ours[rows // 10].seconds
    checks = {
        "the same counts as pandas": all(ours[size].counts == theirs[size].counts for size in ours),
        f"{speedup:.1f} times as fast as pandas (at least {LEAST_SPEEDUP})": speedup >= LEAST_SPEEDUP,
        f"{ours[rows].megabytes:.0f} MB at peak (under {MOST_MEGABYTES})": ours[rows].megabytes < MOST_MEGABYTES,
        f"{growth:.1f} times as long for 10 times the rows (at most {MOST_GROWTH})": growth <= MOST_GROWTH,
    }
    for claim, met in checks.items():
        print("met:   " if met else "MISSED:", claim)
    return all(checks.values())


def main() -> None:
    parser = argparse.ArgumentParser(description="Time reading a predictions file, beside pandas.")
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--job", choices=["write", "reader", "pandas"], help=argparse.SUPPRESS)
    parser.add_argument("--file", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.job is None:
        sys.exit(0 if compare(arguments.rows, arguments.runs) else 1)
    if arguments.job == "write":
        write_cases(arguments.file, arguments.rows)
    else:
        seconds, counts = (with_reader if arguments.job == "reader" else with_pandas)(arguments.file)
        print(json.dumps([seconds, peak_megabytes(), counts]))


if __name__ == "__main__":
    main()
