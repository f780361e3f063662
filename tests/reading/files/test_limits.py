"""Each limit gives a clear refusal, in a process whose memory and processor time are capped."""

import json
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import polars as pl
import pytest

import confusion_calculator as cc
from confusion_calculator.cli import main
from confusion_calculator.core.errors import InputError, TooLargeError
from confusion_calculator.core.limits import MAX_COUNT, MAX_PASTE_BYTES, MEGABYTE
from confusion_calculator.reading import ReadOptions, read_file, read_text
from tests.reading.support import counts_of, write_ods, write_xlsx

# Only Linux enforces a cap on memory. Elsewhere the refusals are still checked.
CAPPED = """
import json, pathlib, sys
if sys.platform == "linux":
    import resource
    resource.setrlimit(resource.RLIMIT_DATA, (2 * 2**30, 2 * 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from confusion_calculator.core.errors import InputError
from confusion_calculator.reading import ReadOptions, read_file
try:
    read_file(pathlib.Path(sys.argv[1]), ReadOptions(max_bytes=json.loads(sys.argv[2])))
except InputError as fault:
    print(json.dumps(f"{type(fault).__name__}: {fault.message}"))
"""
ROWS = [["actual", "predicted"], ["a", "b"], ["b", "b"]]


def refusal(path, max_bytes=1024 * MEGABYTE):
    command = [sys.executable, "-c", CAPPED, str(path), json.dumps(max_bytes)]
    done = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True, check=True)
    return json.loads(done.stdout)


def square(size, named):
    rows = [[f"c{i}"] * named + [str(1 + (i == j)) for j in range(size)] for i in range(size)]
    header = [["", *(f"c{i}" for i in range(size))]] * named
    return "\n".join("\t".join(row) for row in header + rows)


def pairs(classes, repeats=3):
    return "actual,predicted\n" + "".join(f"c{i},c{i}\n" for i in range(classes)) * repeats


@pytest.mark.parametrize("text", [square(150, True), square(150, False), pairs(150)], ids=["named", "bare", "cases"])
def test_more_classes_than_the_grid_holds_are_read(text):
    assert read_text(text).matrix.size == 150


def test_a_thousand_classes_of_cases_are_read_and_a_text_too_long_for_a_print_names_the_cause():
    assert read_text(pairs(1000)).matrix.size == 1000
    with pytest.raises(InputError, match="read only as a square of counts"):
        read_text("actual predicted\n" + "cat dog\n" * 70_000)


@pytest.mark.parametrize("size", [1020])
@pytest.mark.parametrize("layout", ["named", "bare", "spaces", "json", "cases"])
def test_more_classes_are_refused_with_their_number(size, layout):
    text = {
        "named": lambda: square(size, True),
        "bare": lambda: square(size, False),
        "spaces": lambda: square(size, False).replace("\t", " "),
        "json": lambda: json.dumps([[1] * size] * size),
        "cases": lambda: pairs(size),
    }[layout]()
    with pytest.raises(InputError, match=f"Found {size:,} classes"):
        read_text(text)


def test_the_largest_count_is_exact_and_one_more_is_refused():
    assert counts_of(read_text(f"{MAX_COUNT}\t1\n2\t3")) == [[MAX_COUNT, 1], [2, 3]]
    with pytest.raises(InputError, match="too large"):
        read_text(f"{MAX_COUNT + 1}\t1\n2\t3")


def test_byte_limits(tmp_path):
    with pytest.raises(TooLargeError, match="10 MB"):
        read_text("1" * (MAX_PASTE_BYTES + 1))
    write_xlsx(tmp_path / "book", Data=ROWS * 200)
    size = (tmp_path / "book").stat().st_size
    for limit, cause in ((size - 1, "over the limit"), (size + 1, "unpacks")):
        with pytest.raises(TooLargeError, match=cause):
            read_file(tmp_path / "book", ReadOptions(max_bytes=limit))


HOSTILE = {
    "nested lists": (lambda: "[" * 10**6 + "]" * 10**6, "nested too deeply"),
    "nested objects": (lambda: '{"a":' * 10**6, "nested too deeply"),
    "a million digits": (lambda: "9" * 10**6 + "\t1\n2\t3", "too large"),
    "a million digits in JSON": (lambda: f"[[{'9' * 10**6}, 1], [2, 3]]", "too large"),
    "a million digits in long form": (lambda: f"actual,predicted,n\na,b,{'9' * 10**6}\nb,b,1", "too large"),
    "a huge exponent": (lambda: "1e999999999\t1\n2\t3", "row 1, column 1"),
    "one endless line": (lambda: "1," * (20 * MEGABYTE), "line is longer"),
    "an endless line among cases": (lambda: pairs(2) + "x" * (20 * MEGABYTE), "line is longer"),
    "ten megabytes of brackets": (lambda: "[1 2] " * (MAX_PASTE_BYTES // 6), "line is longer"),
    "ten megabytes of quotes": (lambda: pairs(2) + 'a,"b\n' * (MAX_PASTE_BYTES // 5), "never closed"),
    "a thousand classes in every pairing": (
        lambda: "actual,predicted\n" + "".join(f"{i % 1000},{i // 1000}\n" for i in range(400_000)),
        "more than 300,000 different combinations",
    ),
    "free text for answers": (
        lambda: (
            "actual,predicted\n"
            + "".join(f"answer {i} is this,reply {i // 2} is that\n" for i in range(20_000))
            + "".join(f"other {i}: why?,odd {i}\n" for i in range(20_000))
        ),
        "1,000",
    ),
    "a million ids": (lambda: pairs(10**6, 1), "looks like ids"),
}


@pytest.mark.system
@pytest.mark.parametrize("kind", HOSTILE)
def test_hostile_text(tmp_path, kind):
    make, cause = HOSTILE[kind]
    (tmp_path / "text").write_text(make())
    assert cause in refusal(tmp_path / "text")


def padded_workbook(path):
    write_xlsx(path, Data=ROWS)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as book, book.open("xl/padding.xml", "w") as part:
        for _ in range(80):
            part.write(b" " * MEGABYTE)


@pytest.mark.system
def test_a_workbook_that_unpacks_far_past_its_size(tmp_path):
    padded_workbook(tmp_path / "book")
    assert refusal(tmp_path / "book").startswith("TooLargeError: The workbook unpacks to 80 MB")


@pytest.mark.system
def test_a_workbook_that_lies_about_its_size(tmp_path):
    path = tmp_path / "book"
    padded_workbook(path)
    path.write_bytes(path.read_bytes().replace(struct.pack("<I", 80 * MEGABYTE), struct.pack("<I", 1000)))
    assert "damaged" in refusal(path)


@pytest.mark.system
@pytest.mark.parametrize("cell", ["XFD1048576", "AZ1000000"])
@pytest.mark.parametrize("max_bytes", [MEGABYTE, None])
def test_a_sheet_with_one_far_away_cell(tmp_path, cell, max_bytes):
    book = openpyxl.Workbook()
    book.active["A1"], book.active[cell] = 1, 2
    book.save(tmp_path / "book")
    assert "far from the table" in refusal(tmp_path / "book", max_bytes)


def test_a_far_away_cell_with_only_a_format_is_no_cell(tmp_path):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.active["XFD1048576"].number_format = "0.00"
    book.save(tmp_path / "book")
    assert counts_of(read_file(tmp_path / "book")) == [[0, 1], [0, 1]]


@pytest.mark.system
def test_only_an_upload_is_read_in_another_process(tmp_path, monkeypatch):
    write_xlsx(tmp_path / "book", Data=ROWS)
    pl.DataFrame(ROWS[1:], ROWS[0], orient="row").write_parquet(tmp_path / "parquet")
    # As in QGIS, where this is the application.
    monkeypatch.setattr(sys, "executable", str(tmp_path / "no python"))
    for name in ("book", "parquet"):
        assert cc.from_file(tmp_path / name).counts == [[0, 1], [0, 1]]
        assert main(["report", str(tmp_path / name), "--output", str(tmp_path / "report.md")]) == 0
        with pytest.raises(InputError):
            read_file(tmp_path / name)


@pytest.mark.system
def test_an_ods_sheet_of_repeated_rows(tmp_path):
    cells = '<table:table-cell table:number-columns-repeated="90" office:value-type="float" office:value="1"/>'
    write_ods(
        tmp_path / "book", ROWS, f'<table:table-row table:number-rows-repeated="1000000">{cells}</table:table-row>'
    )
    assert "too large a sheet" in refusal(tmp_path / "book")
    write_ods(
        tmp_path / "book", ROWS, f'<table:table-row table:number-rows-repeated="100000">{cells}</table:table-row>'
    )
    assert "too large a sheet" in refusal(tmp_path / "book", max_bytes=None)


@pytest.mark.system
def test_a_parquet_file_of_too_many_rows(tmp_path):
    rows = pl.repeat(True, 3_000_000, eager=True)
    pl.DataFrame({"actual": rows, "predicted": rows}).write_parquet(tmp_path / "bomb")
    assert "unpacks to 3,000,000 rows" in refusal(tmp_path / "bomb", max_bytes=10 * MEGABYTE)


@pytest.mark.system
def test_a_parquet_file_of_huge_values(tmp_path):
    labels = pl.Series(["x" * (20 * MEGABYTE), "y"]).gather([0, 1] * 20)
    pl.DataFrame({"actual": labels, "predicted": labels}).write_parquet(tmp_path / "bomb", statistics=False)
    message = refusal(tmp_path / "bomb")
    assert "too large to read" in message or "at most 80 characters" in message
