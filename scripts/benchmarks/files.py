"""The command on long files of each kind, as a whole process, beside a script that uses pandas."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from .commands import CLASSES, peak_megabytes, report_on, scratch, script_on
from .timing import Row, as_fast, marked, side_by_side

READS = {
    ".csv": "read_csv(sys.argv[1], usecols=labels)",
    ".parquet": "read_parquet(sys.argv[1], columns=labels)",
    ".jsonl": "read_json(sys.argv[1], lines=True)[labels]",
}
VALUE_COUNTS = """
import sys, pandas
labels = ["actual", "predicted"]
print(pandas.{}.value_counts())
"""
MERGE = """
import pathlib, sys, pandas
path = pathlib.Path(sys.argv[1])
frame = pandas.read_csv(path.with_name("truth.csv")).merge(pandas.read_csv(path), on="id", how="left")
print(pandas.crosstab(frame.actual, frame.predicted))
"""


def made_up_cases(rows: int) -> pd.DataFrame:
    """Made-up cases with a rising id, both labels and a score."""
    random, names = np.random.default_rng(0), pd.Series(CLASSES).array
    actual, guesses = random.integers(len(CLASSES), size=(2, rows))
    predicted = np.where(random.random(rows) < 0.9, actual, guesses)
    score = random.random(rows).round(4)
    return pd.DataFrame({"id": np.arange(rows), "actual": names[actual], "predicted": names[predicted], "score": score})


def saved(frame: pd.DataFrame, path: Path) -> Path:
    """Saves the frame in the format that the path's suffix names."""
    if path.suffix == ".parquet":
        frame.to_parquet(path, index=False)
    elif path.suffix == ".jsonl":
        frame.to_json(path, orient="records", lines=True)
    else:
        frame.to_csv(path, index=False)
    return path


def beside_pandas(work: str, path: Path, least: float) -> Row:
    """A row for the command on a file, beside pandas counting its two columns."""
    jobs = {"ours": report_on(path), "pandas": script_on(path, VALUE_COUNTS.format(READS[path.suffix]))}
    ms = side_by_side(jobs, rounds=5)
    return as_fast(work, ms["ours"], "pandas and `value_counts`", ms["pandas"], least)


def memory_row(most_megabytes: int, path: Path, *flags: str) -> Row:
    """The command's peak memory on a file, against its target."""
    peak = peak_megabytes(path, *flags)
    result = marked(f"{peak / most_megabytes:.0%} of the target", met=peak < most_megabytes)
    return "Its peak memory", f"{peak:.0f} MB", "", result, f"{most_megabytes} MB"


def file_rows() -> Iterator[Row]:
    """Long files of each kind."""
    cases, random = made_up_cases(10_000_000), np.random.default_rng(1)
    shuffled, fewer = cases.assign(id=random.permutation(len(cases))), cases[:2_000_000]
    broken = cases[:3_000_000].assign(
        score=lambda frame: 'Let me think.\nIt is "' + frame.score.astype(str) + '", I say.'
    )
    wide = fewer.assign(**{f"feature_{k}": random.random(len(fewer)) for k in range(20)})
    with scratch() as folder:
        csv, parquet = folder / "cases.csv", folder / "cases.parquet"
        yield beside_pandas("CSV, ten million rows", saved(cases, csv), 2)
        yield memory_row(250, csv)
        yield beside_pandas("The same with shuffled ids", saved(shuffled, csv), 1)
        yield beside_pandas("CSV, three million rows with line breaks in quotes", saved(broken, csv), 1)
        yield beside_pandas("Parquet, ten million rows", saved(cases, parquet), 1.5)
        yield beside_pandas("Parquet, two million rows in 24 columns", saved(wide, parquet), 1)
        yield beside_pandas("JSON Lines, two million rows", saved(fewer, folder / "cases.jsonl"), 3.3)


def join_rows() -> Iterator[Row]:
    """Predictions and their truth in two files."""
    cases = made_up_cases(1_000_000)
    with scratch() as folder:
        truth = saved(cases[["id", "actual"]], folder / "truth.csv")
        path = saved(cases.drop(columns="actual").sample(frac=1, random_state=0), folder / "predictions.csv")
        ms = side_by_side({"ours": report_on(path, "--truth", truth), "pandas": script_on(path, MERGE)}, rounds=5)
    yield as_fast("Two files of a million rows", ms["ours"], "`merge` and `crosstab`", ms["pandas"], 1)
