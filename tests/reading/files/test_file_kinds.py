"""Files of every kind, told by their content. All counts are made up."""

import gzip
import json
import subprocess
import tarfile
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openpyxl
import polars as pl
import pytest

from confusion_calculator.core.errors import InputError, TooLargeError
from confusion_calculator.core.limits import MAX_PASTE_BYTES
from confusion_calculator.core.origin import LeftOut, Source
from confusion_calculator.reading import Question, ReadOptions, Sheets, read_file, read_text
from confusion_calculator.reading.decide import read_any_length
from confusion_calculator.tables.text import Text
from tests.reading.support import answers, cells_of, counts_of, notes_of, write_ods, write_xlsx
from tests.support import program

CASES = [["actual", "predicted"], *[["café", "café"]] * 3, *[["café", "thé"]] * 2, ["thé", "thé"], ["thé", None]]
MATRIX = [[None, "a", "b"], ["a", 1204, 1], ["b", 2, 7]]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "upload [1].tmp"


def frame():
    return pl.DataFrame(CASES[1:], schema=CASES[0], orient="row")


WRITERS = {
    "csv": lambda path: path.write_bytes(frame().write_csv().encode()),
    "excel's csv": lambda path: path.write_bytes(frame().write_csv(separator=";").encode("cp1252")),
    "csv with a byte-order mark": lambda path: path.write_bytes(frame().write_csv().encode("utf-8-sig")),
    "excel's unicode text": lambda path: path.write_bytes(frame().write_csv(separator="\t").encode("utf-16")),
    "gzip": lambda path: path.write_bytes(gzip.compress(frame().write_csv().encode())),
    "json lines": lambda path: path.write_bytes(frame().write_ndjson().encode()),
    "parquet": lambda path: frame().write_parquet(path),
    "xlsx": lambda path: write_xlsx(path, Data=CASES),
    "ods": lambda path: write_ods(path, CASES),
    # The same rows, saved by LibreOffice.
    "xls": lambda path: path.write_bytes((Path(__file__).parent / "cases.xls").read_bytes()),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_predictions_in_each_kind_of_file(path, kind):
    WRITERS[kind](path)
    reading = read_file(path)
    assert reading.matrix.labels == ("café", "thé")
    assert counts_of(reading) == [[3, 2], [0, 1]]
    assert reading.run.skipped == 1
    assert list(path.parent.iterdir()) == [path]


def test_the_sheet_with_a_matrix_is_found_and_another_can_be_chosen(path):
    write_xlsx(path, Notes=[["Run", 3], ["Seed", 7]], Matrix=MATRIX, Cases=CASES)
    reading = read_file(path)
    assert reading.sheets == (Sheets(("Notes", "Matrix", "Cases"), "Matrix"),)
    assert counts_of(reading) == [[1204, 1], [2, 7]]
    assert "“Matrix” was read" in notes_of(reading)
    assert counts_of(read_file(path, ReadOptions(sheet=("Cases",)))) == [[3, 2], [0, 1]]
    with pytest.raises(InputError, match="no sheet called “Other”"):
        read_file(path, ReadOptions(sheet=("Other",)))


def test_questions_about_a_workbook_keep_their_details(path):
    write_xlsx(path, Data=[["mine", "yours"], *CASES[1:]])
    with pytest.raises(Question) as asked:
        read_file(path)
    assert (asked.value.columns.names, asked.value.sheets[0].chosen) == (("mine", "yours"), "Data")
    write_xlsx(path, Data=[[None, "a", "b"], ["a", 0.875, 0.125], ["b", 0.25, 0.75]])
    with pytest.raises(Question) as asked:
        read_file(path)
    assert (asked.value.sizes.labels, asked.value.sizes.of) == (("a", "b"), "actual")


@pytest.mark.parametrize(("value", "cause"), [(2.115, "not a whole number"), ("#REF!", "#REF!")])
def test_a_workbook_cell_that_is_no_count_is_named(path, value, cause):
    write_xlsx(path, Data=[*MATRIX[:2], ["b", 2, value]])
    with pytest.raises(InputError, match=f"row “b”, column “b”.*{cause}"):
        read_file(path)


def test_a_formula_that_was_never_calculated_is_not_read_as_zero(path):
    write_xlsx(path, Data=[*MATRIX[:2], ["b", 2, "=3+4"]])
    with pytest.raises(InputError, match="formulas"):
        read_file(path)


def test_a_label_merged_over_rows_belongs_to_each(path):
    book = openpyxl.Workbook()
    for row in [["actual", "predicted", "count"], ["a", "a", 5], [None, "b", 1], ["b", "b", 7]]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(path)
    assert counts_of(read_file(path)) == [[5, 1], [0, 7]]


def test_parquet_names_are_not_patterns_and_types_do_not_part_classes(path):
    columns = {"^.*$": [1, 0, 1], "*": [1.0, 1.0, float("nan")], "tokens": [[1], [2], []]}
    pl.DataFrame(columns).write_parquet(path)
    reading = read_file(path, ReadOptions(actual="^.*$", predicted="*"))
    assert (counts_of(reading), reading.run.skipped) == ([[0, 1], [0, 1]], 1)


def test_a_matrix_saved_as_parquet(path):
    pl.DataFrame({"predicted": ["a", "b"], "a": [5, 1], "b": [2, 7]}).write_parquet(path)
    assert counts_of(read_file(path)) == [[5, 1], [2, 7]]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n", "picture"),
        (b"\x28\xb5\x2f\xfd", "Unpack"),
        (gzip.compress(b"50,10\n5,85", mtime=0)[:-4], "cut short"),
        (gzip.compress(b"PK\x03\x04", mtime=0), "Unpack"),
        (gzip.compress(gzip.compress(b"50,10\n5,85", mtime=0), mtime=0), "Unpack"),
        (gzip.compress(tarfile.TarInfo("cases.csv").tobuf(), mtime=0), "Unpack"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"PAR1\x15 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0 cut short", "damaged"),
        (bytes(range(256)), "not a table"),
        (bytes(range(128)), "not a table"),
    ],
)
def test_other_files_are_refused(path, data, cause):
    path.write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read_file(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("labels", [("✓", "✗"), ("€", "£"), ("→", "°"), ("кот", "пёс")])
def test_symbols_are_not_taken_for_another_encoding(path, labels, encoding):
    one, two = labels
    path.write_bytes(f",{one},{two}\n{one},5,1\n{two},2,7".encode(encoding))
    assert read_file(path).matrix.labels == labels


def test_an_archive_and_a_missing_file_are_refused(path):
    with pytest.raises(InputError, match="cannot be opened"):
        read_file(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("cases.csv", "actual,predicted")
    with pytest.raises(InputError, match="archive"):
        read_file(path)


def test_gzip_is_held_to_the_limit_whatever_size_it_states(path):
    # The size at the end of a file of several parts is that of the last part alone.
    path.write_bytes(gzip.compress(b"actual,predicted\n" + b"a,b\n" * 1000) + gzip.compress(b"b,b\n"))
    assert counts_of(read_file(path, ReadOptions(max_bytes=4021))) == [[0, 1000], [0, 1]]
    with pytest.raises(TooLargeError, match="unpacks to over the limit"):
        read_file(path, ReadOptions(max_bytes=4020))


def test_a_long_gzip_file_is_streamed(path):
    repeats = MAX_PASTE_BYTES // 12 + 1000
    path.write_bytes(gzip.compress(b"actual,predicted\n" + b"a,a\na,b\na,b\n" * repeats, 1))
    assert counts_of(read_file(path)) == [[repeats, 2 * repeats], [0, 0]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_long_file_is_streamed_with_progress(path, encoding):
    block = "café,café,some words to make the row longer\r\n" * 9 + "café,thé,\r\n"
    repeats = MAX_PASTE_BYTES // len(block) + 1000
    path.write_bytes(("Run 3\r\n\r\nactual,predicted,note\r\n" + block * repeats).encode(encoding))
    shares = []
    reading = read_file(path, ReadOptions(max_bytes=None, on_progress=shares.append))
    assert counts_of(reading) == [[9 * repeats, repeats], [0, 0]]
    assert shares == sorted(shares)
    assert shares[0] < shares[-1] == 1


PLAIN = "1,a,a\n2,a,b\n3,b,b\n"
ODD_ROWS = {
    "a line break in a quoted cell": ('"x\n\ny, ""z""",b,a\n', {("b", "a"): 1}, 0),
    "stray quotation marks": ('5" disk,b,a\n7,b,a\n3" disk,b,a\n', {("b", "a"): 3}, 0),
    "spaces before quoted cells": ('4, "b", "a"\n', {("b", "a"): 1}, 0),
    "empty lines": ("\n,,\n  \n", {}, 0),
    "missing labels": ("4,,\n5,a\n6,,b\n", {}, 3),
    "a header that comes again": ("id,actual,predicted\n", {}, 0),
    "a spare separator": ("4,b,a,\n5,b,a,,,,,\n", {("b", "a"): 2}, 0),
}


def streamed(text):
    # Small chunks put a boundary in every awkward place.
    data = text.encode()
    return read_any_length(Text(lambda: (data[at : at + 251] for at in range(0, len(data), 251))), ReadOptions())


@pytest.mark.parametrize("kind", ODD_ROWS)
def test_streaming_agrees_with_reading_at_once(kind):
    rows, extra, skipped = ODD_ROWS[kind]
    text = "id,actual,predicted\n" + PLAIN * 20 + (rows + PLAIN) * 60
    expected = Counter({("a", "a"): 80, ("a", "b"): 80, ("b", "b"): 80}) + Counter(
        {k: 60 * n for k, n in extra.items()}
    )
    for reading in (streamed(text), read_text(text)):
        assert (+Counter(cells_of(reading)), reading.run.skipped) == (expected, 60 * skipped)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("one, two,a,b\n", "more cells than the header"),
        ("one,two,a,,,,,b\n", "more cells than the header"),
        ('"never closed,a,b\n', "never closed"),
        ('"opened,a,b\n4,a,a\n"quoted",a,b\n', "never closed"),
    ],
)
def test_a_row_that_would_shift_or_swallow_labels_is_refused(row, cause):
    text = "id,actual,predicted\n" + PLAIN * 50 + row + PLAIN * 50
    with pytest.raises(InputError, match=cause):
        streamed(text)
    with pytest.raises(InputError, match=cause):
        read_text(text)


def test_streamed_json_lines_of_mixed_types():
    records = [{"label": 1, "pred": 1.0}, {"pred": "0", "label": "1"}, {"label": 0, "pred": 0}, {"label": 0}]
    text = "".join(json.dumps(record) + "\n" for record in records) * 50
    for reading in (streamed(text), read_text(text)):
        assert (counts_of(reading), reading.run.skipped) == ([[50, 0], [50, 50]], 50)
    with pytest.raises(InputError, match="not a JSON object"):
        streamed(text + '{"label": 1, "pr\n' + text)


def test_reads_in_several_threads_do_not_mix(tmp_path):
    def read(n):
        path = tmp_path / str(n)
        path.write_text("actual,predicted\n" + "a,b\n" * (40_000 + n) + "b,b\n")
        return counts_of(read_file(path))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, range(8))) == [[[0, 40_000 + n], [0, 1]] for n in range(8)]


def test_cases_with_repeated_ids_in_a_workbook(path):
    write_xlsx(path, Data=[["id", "actual", "predicted"], *([i // 2, i % 2, i % 3 % 2] for i in range(12))])
    assert counts_of(read_file(path)) == [[4, 2], [4, 2]]


@pytest.mark.system
@pytest.mark.parametrize("kind", ["xlsx", "ods", "xls"])
def test_rows_that_a_sheet_hides_are_a_question(tmp_path, kind):
    book = openpyxl.Workbook()
    for row in CASES[:-1]:
        book.active.append(row)
    for line in (2, 5):
        book.active.row_dimensions[line].hidden = True
    book.save(tmp_path / "book.xlsx")
    if kind != "xlsx":
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = [program("soffice"), profile, "--headless", "--convert-to", kind, "book.xlsx"]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    in_view, every = answers(tmp_path / f"book.{kind}", read=read_file)
    assert (counts_of(in_view), counts_of(every)) == ([[2, 1], [0, 1]], [[3, 2], [0, 1]])
    assert in_view.run.source == Source(6, 4, (LeftOut("hidden in the sheet", 2, 2),))


def test_formulas_never_calculated_matter_only_where_they_are_used(path):
    write_xlsx(path, Data=[[None, "a", "b", "Total"], ["a", 5, 1, "=B2+C2"], ["b", 2, 7, "=B3+C3"]])
    assert counts_of(read_file(path)) == [[5, 1], [2, 7]]
    write_xlsx(path, Data=[["actual", "predicted"], ["a", "a"], ["b", "b"], ["a", "=A2"]])
    with pytest.raises(InputError, match="never calculated"):
        read_file(path)


@pytest.mark.parametrize("header", ["actual;predicted", "факт;прогноз"])
def test_windows_1251_is_asked_about(path, header):
    path.write_bytes(f"{header}\nда;да\nда;нет\nнет;нет\n".encode("cp1251"))
    assert next(answers(path, read=read_file)).matrix.labels == ("да", "нет")
    with pytest.raises(InputError, match="not a known encoding"):
        read_file(path, ReadOptions(encoding="rot13"))


@pytest.mark.parametrize("text", ['so, "well', '"Well, no', 'so, no", he said', '"Well," he said, "no'])
@pytest.mark.parametrize("names", [("actual", "predicted"), ("mine", "yours")])
def test_even_tabs_outweigh_the_commas_and_quotation_marks_in_texts(text, names):
    rows = [f"{i}\t{text if i % 7 == 3 else 'one, two' + ', three' * (i % 3)}\ta\t{'ab'[i % 2]}" for i in range(640)]
    table = "\n".join(["\t".join(["id", "text", *names]), *rows])
    assert counts_of(read_text(table, ReadOptions(actual=names[0], predicted=names[1]))) == [[320, 320], [0, 0]]
    if names[0] == "actual":
        assert counts_of(read_text(table)) == [[320, 320], [0, 0]]
    else:
        with pytest.raises(Question) as asked:
            read_text(table)
        assert asked.value.columns.names == ("id", "text", *names)


def test_quoted_tabs_and_line_breaks_stay_within_their_cell():
    rows = ['a\tb\t"one\ttwo"', 'a\ta\t"one\n\ttwo"', "b\tb\tthree"]
    for row in rows[:2]:
        assert read_text("\n".join(["actual\tpredicted\ttext", *[row, rows[2]] * 5])).matrix.total == 10
