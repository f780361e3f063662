"""Parquet's many types of column, used or not. All data is made up."""

import datetime
import decimal
import io
import subprocess
import sys
from types import SimpleNamespace

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from confusion_calculator.core.errors import InputError
from confusion_calculator.reading import ReadOptions, read_file
from confusion_calculator.tables import arrow, parquet
from confusion_calculator.tables.parquet_footer import rows_in
from tests.reading.support import counts_of, write_xlsx

LABELS = {"actual": ["a", "a", "b", "b"], "predicted": ["a", "b", "b", "b"]}
# Two values of each type, and how they read.
COLUMNS = {
    "month": (pd.period_range("2026-12", periods=2, freq="M"), ["2026-12", "2027-01"]),
    "quarter": (pd.period_range("2026Q4", periods=2, freq="Q"), ["2026Q4", "2027Q1"]),
    "week": (pd.period_range("2026-01-07", periods=2, freq="W"), ["2026-01-05", "2026-01-12"]),
    "offset": (
        pd.date_range("2026-01-01", periods=2, tz="+05:30"),
        ["2026-01-01T00:00:00+05:30", "2026-01-02T00:00:00+05:30"],
    ),
    "date": ([datetime.date(2026, 1, 1), datetime.date(2026, 1, 2)], ["2026-01-01", "2026-01-02"]),
    "bytes": ([b"north", b"\xff\x00"], ["north", "ff00"]),
    "category": (pd.Categorical(["north", None]), ["north", "(blank)"]),
    "float32": (np.float32([0.7, 0.1]), ["0.7", "0.1"]),
    "float16": (np.float16([0.7, 0.1]), ["0.7", "0.1"]),
    "small": (np.int8([1, -1]), ["1", "-1"]),
    "decimal": ([decimal.Decimal("1.5"), None], ["1.5", "(blank)"]),
    "tags": ([["x"], None], ["x", "(blank)"]),
    "flag": ([True, None], ["true", "(blank)"]),
    "json": (pa.array(["{}", "1"], pa.json_()), ["{}", "1"]),
    "uuid": (pa.array([b"\xff" * 16, b"\xfe" * 16], pa.uuid()), ["ff" * 16, "fe" * 16]),
}
OTHERS = {
    "interval": pd.interval_range(0, 2),
    "tensor": pa.FixedShapeTensorArray.from_numpy_ndarray(np.ones((2, 2, 2))),
    "list": [["x"], ["y", "z"]],
    "map": pa.array([[("k", 1)], None], pa.map_(pa.string(), pa.int8())),
    "duration": pd.to_timedelta([1, 2], "s"),
    "nothing": [None, None],
}


@pytest.fixture(autouse=True, params=["pyarrow", "arro3"])
def _parser(request, monkeypatch):
    """Each test runs with pyarrow, and as in a browser."""
    if request.param == "arro3":
        monkeypatch.setattr(parquet, "ParquetFile", None)
        monkeypatch.setattr(arrow, "sys", SimpleNamespace(modules={}))


def saved(columns):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file)
    return file


def every_type(repeats):
    two = {**{name: values for name, (values, _) in COLUMNS.items()}, **OTHERS}
    arrays = {
        name: values if isinstance(values, pa.Array) else pa.array(pd.Series(values)) for name, values in two.items()
    }
    others = {name: values.take([0, 0, 0, 1] * repeats) for name, values in arrays.items()}
    return saved({name: labels * repeats for name, labels in LABELS.items()} | others)


@pytest.mark.parametrize("repeats", [5, 800])
def test_each_type_gives_groups_and_spoils_nothing(repeats):
    file, given = every_type(repeats), {"actual": "actual", "predicted": "predicted"}
    for name, (_, texts) in COLUMNS.items():
        reading = read_file(file, ReadOptions(**given, by=name))
        assert counts_of(reading) == [[repeats, repeats], [0, 2 * repeats]]
        assert set(reading.run.cases.grouping.names) == set(texts)


@pytest.mark.parametrize("repeats", [1, 2000])
@pytest.mark.parametrize("kind", [np.float16, np.float32, np.float64])
def test_a_short_float_at_the_threshold_is_positive(kind, repeats):
    scores = pa.array(kind([0.7, 0.6, 0.9, 0.2, 0] * repeats), mask=np.arange(5 * repeats) % 5 == 4)
    reading = read_file(saved({"actual": [1, 0, 1, 0, 1] * repeats, "score": scores}), ReadOptions(threshold="0.7"))
    assert (counts_of(reading), sum(reading.run.unanswered)) == ([[2 * repeats, 0], [0, 2 * repeats]], repeats)


@pytest.mark.parametrize("repeats", [1, 2000])
def test_the_fields_of_a_record_are_columns(repeats):
    results = [{"predicted": "a"}, {"predicted": "b"}, {"predicted": "b"}, None] * repeats
    reading = read_file(saved({"actual": LABELS["actual"] * repeats, "result": results}))
    assert (counts_of(reading), sum(reading.run.unanswered)) == ([[repeats, repeats], [0, repeats]], repeats)


@pytest.mark.parametrize("repeats", [5, 800])
def test_lists_are_no_groups(repeats):
    with pytest.raises(InputError, match="“list” holds lists"):
        read_file(every_type(repeats), ReadOptions(actual="actual", predicted="predicted", by="list"))


@pytest.mark.parametrize("rows", [0, 1, 200, 70_000])
def test_the_footer_gives_the_rows_whoever_wrote_it(tmp_path, rows):
    kept = ["actual", "date", "bytes", "category", "small", "decimal", "list", "map"]
    table = pq.read_table(every_type(1), columns=kept).take(np.zeros(rows, dtype=int))
    pq.write_table(table, tmp_path / "arrow", row_group_size=50_000)
    pl.from_arrow(table).write_parquet(tmp_path / "polars")
    duckdb.from_arrow(table).write_parquet(str(tmp_path / "duckdb"))
    assert [rows_in(io.BytesIO(path.read_bytes())) for path in tmp_path.iterdir()] == [rows] * 3
    assert rows_in(every_type(5)) == 20


@pytest.mark.system
def test_millions_of_rows_that_pack_into_little():
    labels = np.repeat([True, False], 3_000_000)
    reading = read_file(saved({"actual": labels, "score": labels * 0.75}), ReadOptions(max_bytes=None, unit=""))
    assert counts_of(reading) == [[3_000_000, 0], [0, 3_000_000]]


def with_a_flag_as_a_category(path, frame):
    frame.assign(odd=pd.Categorical(frame.actual == "a")).to_parquet(path)


def with_infinite_times(path, frame):
    odd = "if(actual = 'a', 'infinity', '2026-01-01')::date odd, '-infinity'::timestamp since, '24:00'::time until"
    duckdb.from_df(frame).select(f"*, {odd}").write_parquet(str(path))


def with_integers_of_128_bits(path, frame):
    pl.from_pandas(frame).with_columns(odd=(pl.col("actual") == "a").cast(pl.Int128)).write_parquet(path)


@pytest.mark.parametrize("repeats", [5, 2000])
@pytest.mark.parametrize("write", [with_a_flag_as_a_category, with_infinite_times, with_integers_of_128_bits])
def test_a_type_that_a_parser_lacks_spoils_nothing(tmp_path, write, repeats):
    write(tmp_path / "cases", pd.DataFrame({name: labels * repeats for name, labels in LABELS.items()}))
    assert counts_of(read_file(tmp_path / "cases")) == [[repeats, repeats], [0, 2 * repeats]]
    groups = read_file(tmp_path / "cases", ReadOptions(by="odd")).run.groups.values()
    assert sorted(group.matrix.counts for group in groups) == [((0, 0), (0, 2 * repeats)), ((repeats, repeats), (0, 0))]


def test_two_columns_may_have_one_name():
    file = io.BytesIO()
    pq.write_table(pa.table([[1] * 4, *LABELS.values(), list("wxyx")], ["note", *LABELS, "note"]), file)
    reading = read_file(file, ReadOptions(by="note (column 4)"))
    assert (counts_of(reading), reading.run.cases.grouping.names) == ([[1, 1], [0, 2]], ("w", "x", "y"))


@pytest.mark.parametrize("spell", [int, float, "p{}".format, (2**60).__add__])
def test_repeated_ids_of_any_type_are_units(spell):
    patients = [None if i % 100 == 0 else spell(i // 4) for i in range(8000)]
    reading = read_file(saved({"patient_id": patients} | {name: labels * 2000 for name, labels in LABELS.items()}))
    # Each of the 80 rows without an id is a unit of its own.
    assert reading.run.cases.drawn == (2080,)


def test_damage_within_the_file_is_named():
    data = saved(LABELS).getvalue()
    start, end = data[:5] + b"\xff" * 40 + data[45:], data[:-40] + b"\xff" * 32 + data[-8:]
    for damaged in (start, end, data[:-9], data[:40] + data[-8:]):
        with pytest.raises(InputError, match="damaged"):
            read_file(io.BytesIO(damaged))


@pytest.mark.system
def test_every_format_is_read_with_only_what_a_browser_has(tmp_path):
    frame = pd.DataFrame({name: labels * 1000 for name, labels in LABELS.items()})
    frame.to_csv(tmp_path / "csv")
    frame.to_json(tmp_path / "jsonl", orient="records", lines=True)
    frame.to_parquet(tmp_path / "parquet")
    write_xlsx(tmp_path / "xlsx", Data=[list(frame), *frame.to_numpy().tolist()])
    code = """
import pathlib, sys, threading, numpy
sys.platform, threading.Thread = "emscripten", None
sys.modules.update(dict.fromkeys(["polars", "psutil", "pyarrow", "pandas", "subprocess"]))
from confusion_calculator.reading import read_file
print({read_file(path).matrix.counts for path in pathlib.Path(sys.argv[1]).iterdir()})
"""
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True) == "{((1000, 1000), (0, 2000))}\n"
