"""The library in this process, beside scikit-learn and PyCM."""

import statistics
import timeit
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from pycm import ConfusionMatrix
from sklearn import metrics
from sklearn.preprocessing import MultiLabelBinarizer

import confusion_calculator as cc
from webapp.presets import PRESETS

from .files import made_up_cases
from .timing import Row, as_fast, as_long, made_up, made_up_probabilities, marked, side_by_side

LABELS = 1_000_000
EIGHT = PRESETS["emotions"].scenario.matrix


def report_rows() -> Iterator[Row]:
    """A full report from counts."""
    eighty = made_up(80)
    actual, predicted = np.divmod(np.repeat(np.arange(64), np.ravel(EIGHT.counts)), 8)
    peers = (
        metrics.classification_report,
        metrics.matthews_corrcoef,
        metrics.cohen_kappa_score,
        metrics.balanced_accuracy_score,
    )
    jobs: dict[str, Callable[[], object]] = {
        "ours": lambda: cc.from_counts(EIGHT.counts).to_dict(),
        "eighty": lambda: cc.from_counts(eighty).to_dict(),
        "sklearn": lambda: [function(actual, predicted) for function in peers],
        "pycm": lambda: ConfusionMatrix(matrix=[list(row) for row in EIGHT.counts]),
    }
    ms = side_by_side(jobs, rounds=12, calls=20)
    yield as_fast("8×8 report, in process", ms["ours"], "scikit-learn", ms["sklearn"], 10)
    yield as_fast("The same", ms["ours"], "PyCM", ms["pycm"], 2)
    yield as_long("80×80 report", ms["eighty"], "the 8×8 report", ms["ours"], 20)


def label_row(kind: str, actual: Any, predicted: Any, target: int) -> Row:
    """A row for a report on two sequences of labels."""
    jobs: dict[str, Callable[[], object]] = {
        "ours": lambda: cc.from_predictions(actual, predicted).to_dict(),
        "sklearn": lambda: metrics.classification_report(actual, predicted),
    }
    ms = side_by_side(jobs, rounds=3)
    return as_fast(f"A million labels, {kind}", ms["ours"], "scikit-learn", ms["sklearn"], target)


def label_rows() -> Iterator[Row]:
    """A million labels, as integers and strings, in arrays and lists."""
    random, shares = np.random.default_rng(0), np.ravel(EIGHT.counts) / EIGHT.total
    actual, predicted = np.divmod(random.choice(len(shares), LABELS, p=shares), EIGHT.size)
    names = np.array(EIGHT.labels)
    yield label_row("integers in arrays", actual, predicted, 10)
    yield label_row("integers in lists", actual.tolist(), predicted.tolist(), 10)
    yield label_row("strings in arrays", names[actual], names[predicted], 5)
    yield label_row("strings in lists", names[actual].tolist(), names[predicted].tolist(), 5)


def frame_rows() -> Iterator[Row]:
    """A data frame, beside its two columns given alone."""
    strings = made_up_cases(LABELS)
    integers = strings.assign(**{side: strings[side].factorize(sort=True)[0] for side in ("actual", "predicted")})
    for kind, frame in {"strings": strings, "integers": integers}.items():
        jobs = {
            "frame": partial(cc.from_frame, frame),
            "two": partial(cc.from_predictions, frame.actual, frame.predicted),
        }
        ms = side_by_side(jobs, rounds=9)
        yield as_long(f"`from_frame` on a million {kind}", ms["frame"], "`from_predictions`", ms["two"], 3)


def probability_rows() -> Iterator[Row]:
    """A million rows of probabilities. The memory is the most that Python and numpy hold, with the table's 80 MB."""
    actual, table = made_up_probabilities(LABELS, 10)

    def peers() -> None:
        metrics.log_loss(actual, table)
        metrics.brier_score_loss(actual, table)
        metrics.roc_auc_score(actual, table, multi_class="ovr")
        metrics.classification_report(actual, table.argmax(axis=1))

    ms = side_by_side({"ours": lambda: cc.from_probabilities(actual, table).to_dict(), "sklearn": peers}, rounds=3)
    yield as_fast("A million rows of ten probabilities", ms["ours"], "scikit-learn", ms["sklearn"], 2)
    tracemalloc.start()
    cc.from_probabilities(actual, table.copy())
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    yield "The same, in memory", marked(f"{megabytes:.0f} MB", met=megabytes < 500), "", "", "500 MB"


def rater_rows() -> Iterator[Row]:
    """Ten raters, beside irrCAC. That pins old versions, so install it with `pip install --no-deps irrCAC`."""
    from irrCAC.raw import CAC

    random, items, names = np.random.default_rng(0), 100_000, np.array(["keep", "drop", "unsure", "other"])
    known = random.integers(len(names), size=(items, 1))
    labels = names[np.where(random.random((items, 10)) < 0.2, random.integers(len(names), size=(items, 10)), known)]
    frame = pd.DataFrame(labels).add_prefix("rater").mask(random.random(labels.shape) < 0.1)

    def peer() -> None:
        coefficients = CAC(frame, categories=sorted(names))
        coefficients.krippendorff()
        coefficients.fleiss()
        coefficients.gwet()

    ms = side_by_side({"ours": lambda: cc.from_ratings(frame).to_dict(), "irrCAC": peer}, rounds=3)
    yield as_fast("100,000 items and 10 raters", ms["ours"], "irrCAC", ms["irrCAC"], 2)


def label_set_rows() -> Iterator[Row]:
    """Sets of three labels on average. scikit-learn takes no lists, so its time includes making them an array."""
    random, shape = np.random.default_rng(0), (100_000, 100)
    actual = random.random(shape) < 0.03
    flags = [side.astype(np.int64) for side in (actual, actual ^ (random.random(shape) < np.where(actual, 0.2, 0.005)))]
    lists = [[np.flatnonzero(row).tolist() for row in side] for side in flags]
    as_array = MultiLabelBinarizer(classes=range(100), sparse_output=True).fit_transform
    peer = partial(metrics.classification_report, zero_division=0)
    kinds: dict[str, dict[str, Callable[[], object]]] = {
        "arrays": {"ours": lambda: cc.from_label_sets(*flags).to_dict(), "sklearn": lambda: peer(*flags)},
        "lists": {"ours": lambda: cc.from_label_sets(*lists).to_dict(), "sklearn": lambda: peer(*map(as_array, lists))},
    }
    for kind, jobs in kinds.items():
        ms = side_by_side(jobs, rounds=5)
        yield as_fast(f"100,000 sets of 100 labels, in {kind}", ms["ours"], "scikit-learn", ms["sklearn"], 2)


def class_rows() -> Iterator[Row]:
    """Time and memory for each cell of large matrices. Tracing memory is slow, so that has a run of its own."""
    for size in (100, 1000):
        counts = made_up(size)
        seconds = statistics.median(timeit.repeat(partial(cc.from_counts, counts), number=1, repeat=3))
        tracemalloc.start()
        cc.from_counts(counts)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        work, for_a_cell = (
            f"Report on {size:,} classes",
            f"{1e6 * seconds / size**2:.1f} µs and {peak / size**2:.0f} bytes a cell",
        )
        yield work, f"{1000 * seconds:,.0f} ms, {peak / 1e6:.0f} MB", "", for_a_cell, "no more for each cell"
