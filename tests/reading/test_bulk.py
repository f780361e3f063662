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
from confusion_calculator.reading.bulk.batches import Listed
from confusion_calculator.reading.bulk.cells import Cells
from confusion_calculator.reading.bulk.gathering import Identities, NumberStyle
from confusion_calculator.reading.bulk.numbering import UNKNOWN, Numbering
from confusion_calculator.reading.cases.counting import GATHERED, HEADER, count
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.grid import Blank, Spanning
from confusion_calculator.reading.sources.text import Text
from confusion_calculator.reading.tokens import records, separated


def in_chunks(text, size):
    data = text.encode()
    return Text(lambda: (data[at : at + size] for at in range(0, len(data), size)))


def assert_same_rows(grid, first_line, width):
    expected = [row for row in grid.every_row() if row.line >= first_line and (width == 2 or type(row) is not Blank)]
    batches = list(grid.in_bulk(first_line, width))
    rows = [row for batch in batches for row in batch.rows(np.arange(len(batch)))]
    assert [(row.line, row) for row in rows] == [(row.line, row) for row in expected]
    assert [line for batch in batches for line in batch.lines] == [row.line for row in expected]
    for j in range(width):
        assert [text for batch in batches for text in batch.cells(j).texts()] == [row.at(j) for row in expected]
        hashes = [number for batch in batches for number in batch.cells(j).stripped().hashes()]
        assert hashes == Cells.of([row.at(j) for row in expected]).hashes().tolist()
    return expected, {row.line for batch in batches for row in batch.unusual()}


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
    expected, unusual = assert_same_rows(grid, 2, 3)
    for row in expected:
        swallows = type(row) is Spanning and (not row.closed or all(len(cells) == 3 for cells in row.lines))
        assert row.line in unusual or not (swallows or any(row[3:]))


SCALARS = st.sampled_from([None, True, 1, 1.0, 1e-7, "", " a ", "null", 'é"\\\n', "[", 10**30, math.nan])
VALUES = SCALARS | st.lists(SCALARS, max_size=1) | st.dictionaries(st.just("k"), SCALARS)


@settings(max_examples=200)
@given(st.lists(st.none() | st.dictionaries(st.sampled_from(["a", "b", 'é"', "a.k"]), VALUES)), st.booleans())
def test_json_lines(lines, escaped):
    written = ("" if line is None else json.dumps(line, ensure_ascii=escaped) for line in [{"a": 1}, {"b": 1}, *lines])
    (grid,) = records.json_lines(in_chunks("\n".join(written), 90))
    assert_same_rows(grid, 1, len(grid.head[0]))


def test_a_json_key_that_is_no_utf_8_has_its_cells_too():
    (grid,) = records.json_lines(Text(lambda: [b'{"a": 1, "pr\xe9dit": 2}\n' * 3]))
    assert assert_same_rows(grid, 1, 2)[0] == [["1", "2"]] * 3


def test_numbering_is_that_of_pandas():
    random, numbering = np.random.default_rng(0), Numbering()
    # Small numbers all start their search at one slot, and the largest wrap around the table's end.
    crowded = np.arange(40, dtype=np.uint64)
    hashes = random.choice(
        np.concatenate([random.integers(2**64, size=30_000, dtype=np.uint64), crowded, ~crowded]), 10**5
    )
    codes = np.concatenate([numbering.add(part)[0] for part in np.split(hashes, [0, 1, 100, 5000, 50_000])])
    assert (codes == pd.factorize(hashes)[0]).all()
    assert (numbering.find(hashes) == codes).all()
    assert numbering.find(np.array([41], dtype=np.uint64)).tolist() == [UNKNOWN]


def test_ids_that_differ_in_a_byte_or_two_have_different_hashes():
    letters = list(map(chr, range(33, 127)))
    ids = {
        "".join(a if k == i else b if k == j else "x" for k in range(24))
        for i, j in [(7, 15), (0, 8), (3, 23), (15, 16)]
        for a in letters
        for b in letters
    }
    ids |= {"x" * size + end for size in range(300) for end in ("", "y")}
    assert len(set(Cells.of(list(ids)).hashes().tolist())) == len(ids)


@pytest.mark.parametrize("run", [1, 3])
def test_identities(run):
    ids = ["7", "7.0", "07", "", "NA", "1.2.0", "1.2", "p", "nan", "P", "7"]
    every = Identities().add(Cells.of([text for text in ids for _ in range(run)]))
    codes = every[::run]
    assert (every == codes.repeat(run)).all()
    assert [ids[list(codes).index(code)] if code != UNKNOWN else None for code in codes] == [
        *("7", "7", "07", None, None, "1.2.0", "1.2", "p", None, "P", "7")
    ]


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
    cells = Cells.of([*numbers, "", "NA", "nan", "-", "%", "-inf", "Infinity", "1e999"] * rows)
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
    assert counted.tally == {
        ("a", GATHERED): [2 * repeats, 2],
        ("b", ""): [repeats, 3],
        HEADER: [1, last - 1],
        ("b", GATHERED): [1, last],
    }
    assert counted.entries.tolist() == [0, 1, 0] * repeats + [2, 3]
    np.testing.assert_array_equal(counted.numbers[1], [0.5, math.nan, 0.25] * repeats + [math.nan, 1])
    np.testing.assert_array_equal(counted.numbers[3], [2, math.nan, 3] * repeats + [math.nan, 4])
    assert np.delete(counted.identities[2], -2).tolist() == [0, 1, UNKNOWN] * repeats + [0]
    assert [(row.line, row) for row in counted.rows([3 * repeats + 1, 1])] == [
        (last, ["b", "1", "p1", "4"]),
        (3, ["b", "", "p2", ""]),
    ]


@pytest.mark.parametrize("chunk", [64, 1000, 2**20])
def test_long_quoted_texts_are_cut_as_the_csv_module_cuts_them(chunk):
    random, written = np.random.default_rng(chunk), io.StringIO()
    texts = ["".join(random.choice(list('ab",\n'), size)) for size in random.geometric(0.02, 1500)]
    rows = [[f"x{text}x" for text in texts[at : at + 3]] for at in range(0, len(texts), 3)]
    csv.writer(written, lineterminator="\n").writerows([["x", "y", "z"], *[["1", "2", "3"]] * 40, *rows])
    (grid,) = separated.grids(in_chunks(written.getvalue(), chunk), ReadOptions())
    batches = list(grid.in_bulk(42, 3))
    assert not any(isinstance(batch, Listed) for batch in batches)
    columns = ([text for batch in batches for text in batch.cells(j).texts()] for j in range(3))
    assert list(map(list, zip(*columns, strict=True))) == rows
    sizes = [1 + "".join(row).count("\n") for row in rows]
    assert [line for batch in batches for line in batch.lines] == (42 + np.cumsum([0, *sizes[:-1]])).tolist()
