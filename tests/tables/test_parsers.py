"""Work on many rows at a time gives what the plain way gives, one row or cell at a time. All data is made up."""

import csv
import io
import json
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from confusion_calculator.reading import ReadOptions
from confusion_calculator.reading.cases import ids
from confusion_calculator.reading.cases.counting import GATHERED, HEADER, count
from confusion_calculator.reading.cases.number_style import NumberStyle
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.tokens import records, separated
from confusion_calculator.tables import json_lines
from confusion_calculator.tables import separated as scanner
from confusion_calculator.tables.cells import TextCells
from confusion_calculator.tables.column import Column, factorized, texts_of
from confusion_calculator.tables.records import decoded
from confusion_calculator.tables.rows import Blank, Spanning
from confusion_calculator.tables.tally import RowTally
from confusion_calculator.tables.text import Text


def in_chunks(text, size):
    data = text.encode()
    return Text(lambda: (data[at : at + size] for at in range(0, len(data), size)))


def assert_same_rows(table, expected):
    """Returns the lines of the rows that the table finds unusual."""
    width, unusual = len(table.names), []
    fetched = table.columns(range(width), check=lambda row: unusual.append(row.line))
    assert fetched.lines.tolist() == [row.line for row in expected]
    for j in range(width):
        cells = [row.at(j) for row in expected]
        assert texts_of(fetched.coded[j]) == cells
        assert table.columns([], {j: ids.keys_of}).converted[j].tolist() == ids.keys_of(TextCells.of(cells)).tolist()
    for places in (range(len(expected)), range(len(expected))[::-3]):
        assert [(row.line, row) for row in table.rows(places)] == [
            (expected[i].line, expected[i][:width]) for i in places
        ]
    return unusual


WORDS = st.lists(st.sampled_from(["a", "é", " ", "\xa0", "0.5", "a longer word"]), max_size=3).map("".join)
QUOTED = st.lists(st.sampled_from(["a", ",", "\n", '""', " ", "a,a,a\n"]), max_size=4).map(lambda s: f'"{"".join(s)}"')
STRAY = st.sampled_from(['5" disk', '"', ' "a,b"', '  "a"', '"a"b', 'a "b" c'])


@settings(max_examples=400)
@given(
    st.one_of(
        st.lists(st.lists(cell, max_size=5), max_size=12) for cell in (WORDS, WORDS | QUOTED, WORDS | QUOTED | STRAY)
    ),
    st.sampled_from([3, 20, 10_000]),
    st.sampled_from(["", "\n"]),
    st.sampled_from([None, False]),
)
def test_separated_text(rows, chunk, end, quotes):
    text = "x,y,z\n1,2,3\n1,2,3\n1,2,3\n" + "\n".join(map(",".join, rows)) + end
    (grid,) = separated.grids(in_chunks(text, chunk), ReadOptions(quotes=quotes))
    expected = [row for row in grid.every_row() if row.line > 1 and type(row) is not Blank]
    unusual = assert_same_rows(grid.table("xyz", 2), expected)
    for row in expected:
        swallows = type(row) is Spanning and (not row.closed or all(len(cells) == 3 for cells in row.lines))
        assert row.line in unusual or not (swallows or any(row[3:]))


SCALARS = st.sampled_from([None, True, 1, 1.5, 1e-7, "", " a ", "null", 'é"\\\n', "[", 10**30, math.inf])
VALUES = SCALARS | st.lists(SCALARS, max_size=1) | st.dictionaries(st.just("k"), SCALARS)


@settings(max_examples=200)
@given(st.lists(st.none() | st.dictionaries(st.sampled_from(["a", "b", 'é"', "a.k"]), VALUES)), st.booleans())
def test_json_lines(lines, escaped):
    lines = [{"a": 1}, {"b": 1}, *lines]
    written = ["" if line is None else json.dumps(line, ensure_ascii=escaped) for line in lines]
    table = json_lines.table_in(in_chunks("\n".join(written), 30), [decoded(written[0])])
    names, *expected = records.of_records([decoded(text) for text in written if text]).every_row()
    for row, line in zip(expected, (line for line, text in enumerate(written, 1) if text), strict=True):
        row.line = line
    assert table.names == names
    assert_same_rows(table, expected)


def test_a_json_key_that_is_no_utf_8_has_its_cells_too():
    (grid,) = records.json_lines(Text(lambda: [b'{"a": 1, "pr\xe9dit": 2}\n' * 4000]))
    assert list(grid.every_row())[1:] == [["1", "2"]] * 4000


@pytest.mark.parametrize("rows", [0, 1, 2, 100, 10**5])
def test_factorizing_parts_the_rows_as_pandas_does(rows):
    random, small = np.random.default_rng(0), np.arange(40, dtype=np.uint64)
    keys = random.choice(np.concatenate([random.integers(2**64, size=30_000, dtype=np.uint64), small, ~small]), rows)
    codes, examples = factorized(keys)
    assert (pd.factorize(codes)[0] == pd.factorize(keys)[0]).all()
    assert (codes[examples] == np.arange(len(set(keys)))).all()


@pytest.mark.parametrize("spans", [(1, 1), (2, 64), (127, 2), (300, 300), (2000, 2000, 3)])
def test_a_tally_is_that_of_pandas(spans):
    frame = pd.DataFrame(np.random.default_rng(0).integers(spans, size=(70_000, len(spans))))
    tally, groups = RowTally.of([frame[j].to_numpy() for j in frame]), frame.groupby(list(frame), sort=False)
    assert tally.sizes.tolist() == groups.size().tolist()
    assert tally.firsts.tolist() == frame.drop_duplicates().index.tolist()
    assert tally.entries.tolist() == groups.ngroup().tolist()


def test_ids_that_differ_in_a_byte_or_two_have_different_hashes():
    letters = list(map(chr, range(33, 127)))
    texts = {
        "".join(a if k == i else b if k == j else "x" for k in range(24))
        for i, j in [(7, 15), (0, 8), (3, 23), (15, 16)]
        for a in letters
        for b in letters
    }
    texts |= {"x" * size + end for size in range(300) for end in ("", "y")}
    assert len(set(TextCells.of(list(texts)).hashes().tolist())) == len(texts)


def test_ids_are_equal_by_their_number_or_else_by_their_text():
    texts = ["7", "7.0", "07", "", "NA", "1.2.0", "1.2", "p", "nan", "P", " 7", "-7", "-7.0", "0", "-", ".0", "7p"]
    codes = ids.codes_of([ids.keys_of(TextCells.of(texts))]).tolist()
    assert [texts[codes.index(code)] if code != ids.UNKNOWN else None for code in codes] == [
        *("7", "7", "07", None, None, "1.2.0", "1.2", "p", None, "P", "7", "-7", "-7", "0", "-", ".0", "7p")
    ]


@given(st.lists(st.integers(-(2**63), 2**63 - 2) | st.integers(-200, 10**9), min_size=1))
def test_a_whole_number_is_one_id_however_it_is_stored(numbers):
    stored = ids.keys_of(np.array(numbers)).tolist()
    assert len(set(stored)) == len(set(numbers))
    for form in ("{}", "{}.0", "{},0"):
        assert ids.keys_of(Column.of(list(map(form.format, numbers)))).tolist() == stored
    assert (
        ids.keys_of(np.array([*numbers, np.nan]) if max(map(abs, numbers)) < 2**53 else np.array(numbers)).tolist()[
            : len(numbers)
        ]
        == stored
    )


@pytest.mark.parametrize("rows", [1, 1000])
@pytest.mark.parametrize(
    ("sample", "numbers"),
    [
        ("0.5", {"0.1": 0.1, "-1e-3": -0.001, "1,234.5": 1234.5, "−2": -2, "0." + "0" * 40 + "1": 1e-41}),
        ("0,5", {"0,1": 0.1, "1.234": 1234, "1.234,5": 1234.5, "7": 7}),
        ("5%", {"12.5%": 12.5, "3 %": 3, "4": 4}),
    ],
)
def test_numbers(sample, numbers, rows):
    cells = TextCells.of([*numbers, "", "NA", "nan", "-", "%", "-inf", "Infinity", "1e999"] * rows)
    expected = [*numbers.values(), *[math.nan] * 5, -math.inf, math.inf, math.inf] * rows
    np.testing.assert_array_equal(NumberStyle([sample]).numbers(cells), expected)


@pytest.mark.parametrize("repeats", [1, 2000])
@pytest.mark.parametrize("moved", [False, True])
def test_gathered_columns_line_up_with_the_tally(repeats, moved):
    header, rows = "actual,score,unit,weight\n", "a,0.5,p1,2\nb,,p2,\n\na,0.25,,3\n" * repeats
    later = "actual,score,weight,unit\nb,1,4, p1\n" if moved else header + "b,1, p1,4\n"
    (grid,) = separated.grids(in_chunks(header + rows + later, 5000), ReadOptions())
    counted = count(CaseTable(grid, 0), [0, 1], ReadOptions(), numbers=[1, 3], identities=[2])
    last = 4 * repeats + 3
    assert counted.keys == [("a", GATHERED), ("b", ""), HEADER, ("b", GATHERED)]
    assert counted.tally.sizes.tolist() == [2 * repeats, repeats, 1, 1]
    assert counted.lines[counted.tally.firsts].tolist() == [2, 3, last - 1, last]
    assert counted.tally.entries.tolist() == [0, 1, 0] * repeats + [2, 3]
    np.testing.assert_array_equal(counted.numbers[1], [0.5, math.nan, 0.25] * repeats + [math.nan, 1])
    np.testing.assert_array_equal(counted.numbers[3], [2, math.nan, 3] * repeats + [math.nan, 4])
    one, another = (units := np.delete(counted.identities[2], -2).tolist())[:2]
    assert (units, one != another) == ([one, another, ids.UNKNOWN] * repeats + [one], True)
    assert [(row.line, row) for row in counted.table.rows([3 * repeats + 1, 1])] == [
        (last, ["b", "1", "p1", "4"]),
        (3, ["b", "", "p2", ""]),
    ]


@pytest.mark.parametrize("chunk", [64, 1000, 2**20])
def test_long_quoted_texts_are_cut_as_the_csv_module_cuts_them(chunk, monkeypatch):
    random, written = np.random.default_rng(chunk), io.StringIO()
    texts = ["".join(random.choice(list('ab",\n'), size)) for size in random.geometric(0.02, 1500)]
    rows = [[f"x{text}x" for text in texts[at : at + 3]] for at in range(0, len(texts), 3)]
    csv.writer(written, lineterminator="\n").writerows([["x", "y", "z"], *[["1", "2", "3"]] * 40, *rows])
    (grid,) = separated.grids(in_chunks(written.getvalue(), chunk), ReadOptions())
    table, by_rows = grid.table("xyz", 42), []
    monkeypatch.setattr(scanner, "pieces_of", lambda rows, *_: by_rows.extend(rows) or ())
    assert (table.rows(range(len(rows) + 1)), by_rows) == (rows, [])
    sizes = [1 + "".join(row).count("\n") for row in rows]
    assert table.lines.tolist() == (42 + np.cumsum([0, *sizes[:-1]])).tolist()
