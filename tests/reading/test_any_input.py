"""Any matrix in any layout reads back the same, and any input gives a reading or a clear error."""

import csv
import io
import json
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.limits import MAX_COUNT
from confusion_calculator.core.matrix import Matrix
from confusion_calculator.reading import ReadOptions, read_block, read_file, read_text
from tests.reading.support import by_name, cells_of, counts_of

NAMES = [
    ["cat", "not spam", "Iris setosa", "None", "猫", "café", "B-PER", "real", "True", "support", "O"],
    [str(i) for i in range(12)],
    [f"Grade {i}" for i in range(1, 13)],
]
# Coincidence can make a last row and column the sums of the rest, and these tests are not about that.
KEEP = ReadOptions(keep_totals=True, shares=False, table="1")
SAMPLES = [path.read_bytes().decode() for path in sorted((Path(__file__).parents[1] / "pastes").glob("*.txt"))]


@st.composite
def matrices(draw, largest=MAX_COUNT // 200):
    pool = draw(st.sampled_from(NAMES))
    labels = draw(st.lists(st.sampled_from(pool), min_size=2, max_size=6, unique=True))
    count = st.integers(0, 30) | st.integers(0, largest)
    row = st.lists(count, min_size=len(labels), max_size=len(labels))
    counts = draw(st.lists(row, min_size=len(labels), max_size=len(labels)))
    return pd.DataFrame(counts, index=labels, columns=labels).rename_axis(index="actual", columns="predicted")


def with_totals(frame):
    frame = frame.assign(Total=frame.sum(axis=1))
    frame.loc["Total"] = frame.sum()
    return frame


def grouped(frame, mark):
    return frame.map(lambda count: f"{count:,}".replace(",", mark))


def long_form(frame):
    return frame.stack().rename("n").reset_index()


def markdown(frame):
    rows = [["Actual \\ Predicted", *frame.columns], ["---"] * (len(frame) + 1), *frame.itertuples()]
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in rows)


def latex(frame):
    rows = [["", *frame.columns], *frame.itertuples()]
    return "\\begin{tabular}{lr}\n" + "".join(" & ".join(map(str, r)) + " \\\\\n" for r in rows) + "\\end{tabular}"


def weka(frame):
    letters = "abcdef"[: len(frame)]
    rows = [
        f"{' '.join(map(str, row))} | {k} = {name}" for k, (name, *row) in zip(letters, frame.itertuples(), strict=True)
    ]
    return "\n".join([" ".join(letters) + "   <-- classified as", *rows])


NAMED_LAYOUTS = {
    "csv": lambda f: f.to_csv(),
    "transposed": lambda f: f.T.to_csv(sep="\t"),
    "columns reversed": lambda f: f.iloc[:, ::-1].to_csv(sep=";"),
    "totals": lambda f: with_totals(f).to_csv(),
    "thousands commas": lambda f: grouped(f, ",").to_csv(sep="\t"),
    "thousands spaces": lambda f: grouped(f, "\u202f").to_csv(sep=";"),
    "prefixed": lambda f: f.T.rename(index="Predicted {}".format, columns="Actual {}".format).to_csv(),
    "print": lambda f: f.to_string(),
    "transposed print": lambda f: with_totals(f.T).to_string(),
    "wrapped print": lambda f: f.to_string(line_width=60),
    "html": lambda f: f.T.to_html(),
    "markdown": markdown,
    "latex": latex,
    "weka": weka,
    "split json": lambda f: f.to_json(orient="split"),
    "report": lambda f: json.dumps({"labels": list(f.index), "counts": f.to_numpy().tolist()}),
}
BARE_LAYOUTS = {
    "tabs": lambda a: "\r\n".join("\t".join(map(str, row)) for row in a),
    "spaces": lambda a: "ans =\n\n" + "\n".join("".join(f"{n:20}" for n in row) for row in a),
    "numpy print": str,
    "numpy repr": repr,
    "json": lambda a: json.dumps(a.tolist(), indent=1),
    "savetxt": lambda a: "\n".join(" ".join(f"{n:.18e}" for n in row) for row in a),
}


@pytest.mark.parametrize("layout", NAMED_LAYOUTS)
@settings(max_examples=25)
@given(frame=matrices())
def test_named_matrix_reads_back(layout, frame):
    reading = read_text(NAMED_LAYOUTS[layout](frame), KEEP)
    assert cells_of(reading) == by_name(list(frame.index), frame.to_numpy().tolist())


@pytest.mark.parametrize("layout", BARE_LAYOUTS)
@settings(max_examples=25)
@given(frame=matrices())
def test_bare_matrix_reads_back(layout, frame):
    reading = read_text(BARE_LAYOUTS[layout](np.array(frame)), KEEP)
    assert counts_of(reading) == frame.to_numpy().tolist()
    assert reading.axes_assumed
    assert not reading.named


@pytest.mark.parametrize("write", [pd.DataFrame.to_csv, pd.DataFrame.to_string, lambda f: f.to_json(orient="records")])
@settings(max_examples=25)
@given(frame=matrices())
def test_long_form_reads_back(write, frame):
    reading = read_text(write(long_form(frame)))
    assert cells_of(reading) == by_name(list(frame.index), frame.to_numpy().tolist())


LABELS = st.sampled_from(["cat", "a,b", 'say "no"', "x;y", "1", "猫", "a|b", "=1+1", "None"])


@given(st.lists(st.tuples(LABELS, LABELS), max_size=40), st.sampled_from(",;\t"))
def test_cases_are_counted_in_any_order(pairs, separator):
    pairs = [*pairs, ("cat", "cat"), ("dog", "dog"), ("cat", "cat")]
    readings = []
    for rows in (pairs, pairs[::-1]):
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows([("actual", "predicted"), *rows])
        # A rare label may be a remark, or another name for a class, unless it is said to be one.
        readings.append(read_text(text.getvalue(), ReadOptions(keep=tuple({label for p in pairs for label in p}))))
    assert +Counter(cells_of(readings[0])) == Counter(pairs)
    assert readings[0].matrix == readings[1].matrix


def assert_read_or_refused(read):
    try:
        matrix = read().matrix
    except InputError as fault:
        message = fault.message
    else:
        assert Matrix.of(matrix.counts, matrix.labels) == matrix
        return
    assert message.endswith(".")
    assert len(message.encode()) < 4000


@settings(max_examples=200)
@given(st.text() | st.text('0123456789,.;\t\n -[]{}|"%ab&\\', max_size=60))
def test_any_text_is_read_or_refused(text):
    assert_read_or_refused(lambda: read_text(text))
    with suppress(InputError):
        assert len(set(map(len, read_block(text)))) == 1


@settings(max_examples=300)
@given(st.sampled_from(SAMPLES), st.integers(0, 300), st.integers(0, 12), st.text("01,.\t\n |a-", max_size=3))
def test_damaged_samples_are_read_or_refused(sample, at, cut, put):
    at %= len(sample)
    assert_read_or_refused(lambda: read_text(sample[:at] + put + sample[at + cut :]))


@given(st.sampled_from([b"", b"\xff\xfe", b"\xef\xbb\xbf", b"PK\x03\x04"]), st.binary())
def test_any_bytes_are_read_or_refused(tmp_path, start, data):
    path = tmp_path / "upload"
    path.write_bytes(start + data)
    assert_read_or_refused(lambda: read_file(path))
