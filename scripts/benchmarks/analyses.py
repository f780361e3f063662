"""The command on ten million rows with scores, groups or units, as a whole process."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from .commands import report_on, scratch, script_on
from .files import made_up_cases, memory_row, saved
from .timing import Row, as_fast, as_long, side_by_side

ROWS, GROUPS, ROWS_IN_A_UNIT = 10_000_000, 50, 10
# Ten times the rows may take this many times as long, and still count as linear.
MOST_GROWTH = 13
AREAS = """
import sys, pandas
from sklearn.metrics import average_precision_score, roc_auc_score
frame = pandas.read_csv(sys.argv[1])
print(roc_auc_score(frame.actual, frame.score), average_precision_score(frame.actual, frame.score))
"""
# The labels are read as codes, since scikit-learn takes many times as long over strings.
MACRO_F1_BY_SITE = """
import sys, pandas
from sklearn.metrics import f1_score
kinds = {"actual": "category", "predicted": "category"}
frame = pandas.read_csv(sys.argv[1], usecols=["actual", "predicted", "site"], dtype=kinds)
for site, part in frame.groupby("site"):
    print(site, f1_score(part.actual.cat.codes, part.predicted.cat.codes, average="macro"))
"""


def _beside_script(work: str, cases: pd.DataFrame, flags: list[str], script: str, megabytes: int) -> Iterator[Row]:
    """Rows for the command's speed beside a script, its growth from a tenth of the cases, and its memory."""
    with scratch() as folder:
        path, tenth = saved(cases, folder / "cases.csv"), saved(cases[: ROWS // 10], folder / "tenth.csv")
        jobs = {"ours": report_on(path, *flags), "tenth": report_on(tenth, *flags), "peer": script_on(path, script)}
        ms = side_by_side(jobs, rounds=3)
        yield as_fast(work, ms["ours"], "pandas and scikit-learn", ms["peer"], 2)
        yield as_long("The same", ms["ours"], "a tenth of the rows", ms["tenth"], MOST_GROWTH)
        yield memory_row(megabytes, path, *flags)


def score_rows() -> Iterator[Row]:
    """Scores that nearly all differ, beside scikit-learn's areas under the two curves."""
    random = np.random.default_rng(0)
    actual = random.integers(2, size=ROWS)
    cases = pd.DataFrame({"actual": actual, "score": 1 / (1 + np.exp(random.normal(1 - 2 * actual)))})
    return _beside_script("Ten million scores", cases, [], AREAS, megabytes=1000)


def group_rows() -> Iterator[Row]:
    """A report by group, beside scikit-learn's macro F1 for each group."""
    sites = np.random.default_rng(1).integers(GROUPS, size=ROWS)
    cases = made_up_cases(ROWS).drop(columns="score").assign(site=sites)
    work = f"Ten million rows in {GROUPS} groups"
    return _beside_script(work, cases, ["--by", "site"], MACRO_F1_BY_SITE, megabytes=500)


def unit_rows() -> Iterator[Row]:
    """A report on cases within patients, beside one that takes the same cases as independent."""
    patients = pd.Series(np.random.default_rng(1).integers(ROWS // ROWS_IN_A_UNIT, size=ROWS))
    cases = made_up_cases(ROWS).drop(columns="id").assign(patient="P" + patients.astype(str))
    with scratch() as folder:
        path = saved(cases, folder / "cases.csv")
        jobs = {"units": report_on(path, "--unit", "patient"), "none": report_on(path, "--unit", "")}
        ms = side_by_side(jobs, rounds=3)
        yield as_long("Ten million rows in a million units", ms["units"], "no units", ms["none"], 2)
        yield memory_row(1000, path, "--unit", "patient")
