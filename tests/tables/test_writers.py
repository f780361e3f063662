"""Tables as Spark, R and loggers write them, short and long. All cases are made up."""

import csv
import io
import json

import pandas as pd
import pytest

import confusion_calculator as cc
from confusion_calculator.core.errors import InputError
from confusion_calculator.reading import ReadOptions, WantedCell, read_text
from tests.reading.support import counts_of

PAIRS = [("a", "a"), ("a", "a"), ("a", "b"), ("b", "b")]
each_length = pytest.mark.parametrize("repeats", [5, 15_000])


def expected(repeats):
    return [[2 * repeats, repeats], [0, repeats]]


def spark(text):
    """A cell as Spark writes it: quoted, with a backslash before each quotation mark and backslash."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


@each_length
@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize("text", ['He said "no", then left', '"Yes"', 'two\nlines, "quoted"', '5" disk, in C:\\'])
def test_a_backslash_escapes_a_quotation_mark(repeats, late, text):
    rows = [f"some plain words,{a},{p}," for a, p in PAIRS * repeats]
    rows[-2 if late else 2] = f"{spark(text)},a,b,"
    reading = read_text(
        "\n".join(["text,actual,predicted,error", *rows]), ReadOptions(cell=WantedCell("a", "b", 10**5))
    )
    assert counts_of(reading) == expected(repeats)
    assert text in {cells[0] for _, cells in reading.cell_rows.first}


@pytest.mark.parametrize("text", ["C:\\dir\\", 'a,\\"b', json.dumps({"said": 'a "b", c'}), '\\"', 'x\n"\\"y'])
def test_a_backslash_is_only_text_where_quotation_marks_are_doubled(text):
    written = io.StringIO()
    csv.writer(written, quoting=csv.QUOTE_ALL).writerows(
        [["text", "actual", "predicted"], *([text, *p] for p in PAIRS)]
    )
    reading = read_text(written.getvalue(), ReadOptions(cell=WantedCell("a", "b", 1)))
    assert (counts_of(reading), reading.cell_rows.first[0][1][0]) == (expected(1), text)


@each_length
@pytest.mark.parametrize("text", ["one, two", "one, two, three", spark('so ", then')])
def test_an_empty_last_column_hides_no_shifted_row(repeats, text):
    rows = [f"plain,{a},{p},," for a, p in PAIRS * repeats]
    with pytest.raises(InputError, match=f"line {4 * repeats + 2:,}, .* may have shifted"):
        read_text("\n".join(["text,actual,predicted,error,remark", *rows, f"{text},a,b,,"]))


@each_length
def test_spare_separators_are_no_shift(repeats):
    rows = [f"plain,{a},{p}," + ",," * (a != p) for a, p in PAIRS * repeats]
    assert counts_of(read_text("\n".join(["text,actual,predicted,error", *rows]))) == expected(repeats)


@each_length
@pytest.mark.parametrize("separator", [",", "\t", ";"])
@pytest.mark.parametrize("name", ["{}", '"{}"', '"car {}"'])
def test_the_row_names_of_a_subset_have_no_header(repeats, separator, name):
    rows = [separator.join([name.format(7 * i + i % 3 + 2), *pair]) for i, pair in enumerate(PAIRS * repeats)]
    assert counts_of(read_text("\n".join([f"actual{separator}predicted", *rows]))) == expected(repeats)


@pytest.mark.parametrize("name", ["{}", "row {}"])
def test_row_names_may_stand_before_a_column_of_ids(name):
    rows = [f"{name.format(3 * i + 2)},p{i // 2},{a},{p}" for i, (a, p) in enumerate(PAIRS * 20)]
    reading = read_text("\n".join(["patient_id,actual,predicted", *rows]))
    assert (counts_of(reading), reading.run.cases.drawn) == (expected(20), (40,))


def test_ids_are_no_row_names_where_the_last_column_lacks_its_name():
    rows = [f"{7 * i},{a},{p},a" for i, (a, p) in enumerate(PAIRS * 5)]
    with pytest.raises(InputError, match="more cells than the header"):
        read_text("\n".join(["id,actual,predicted", *rows]))


@pytest.mark.parametrize("form", ["lines", "list"])
@pytest.mark.parametrize(
    ("early", "late", "column"),
    [
        ({}, {"model": "new"}, "model"),
        ({"about": {"n": 1}}, {"about": {"model": "new"}}, "about.model"),
        ({"about": None}, {"about": {"model": "new"}}, "about.model"),
    ],
)
def test_a_key_that_comes_late_is_a_column(form, early, late, column):
    records = [{"actual": a, "predicted": p} | more for more in (early, late) for a, p in PAIRS * 8000]
    text = json.dumps(records) if form == "list" else "\n".join(map(json.dumps, records))
    assert counts_of(read_text(text, ReadOptions(where=(f"{column}=new",)))) == expected(8000)


def test_a_fraction_after_many_integers_is_not_cut():
    records = [{"actual": i % 2, "score": i % 2} for i in range(80_000)] + [{"actual": 1, "score": 0.75}] * 80_000
    assert counts_of(read_text("\n".join(map(json.dumps, records)), ReadOptions(score="score"))) == [
        [40_000, 0],
        [0, 120_000],
    ]


def two_sets(first, second):
    """Two data sets whose ids each start at 0."""
    pairs = [*PAIRS * first, *[(p, a) for a, p in PAIRS] * second]
    frame = pd.DataFrame(pairs, columns=["actual", "predicted"])
    return frame.assign(id=[*range(4 * first), *range(4 * second)], dataset=["x"] * 4 * first + ["y"] * 4 * second)


@pytest.mark.parametrize("sizes", [(10, 10), (20, 3), (1000, 200)])
def test_ids_that_start_again_are_matched_within_their_data_set(tmp_path, sizes):
    frame = two_sets(*sizes)
    frame.drop(columns="predicted").to_csv(truth := tmp_path / "truth.csv", index=False)
    frame.drop(columns="actual")[::-1].to_csv(run := tmp_path / "run.csv", index=False)
    report = cc.from_file(run, truth=truth)
    assert report.counts == pd.crosstab(frame.actual, frame.predicted).to_numpy().tolist()
    assert "by “id” and “dataset”" in report.notes[0]
    with pytest.raises(InputError, match=r"on=\['id', 'dataset'\]"):
        cc.from_file(run, truth=truth, on="id")


def test_predictions_for_a_data_set_without_labels_are_asked_about():
    frame = two_sets(10, 5)
    run, truth = frame.drop(columns="actual"), frame.drop(columns="predicted").query("dataset == 'x'")
    with pytest.raises(InputError, match="same ids come with different values of “dataset”"):
        cc.from_frame(run, truth=truth)
    assert cc.from_frame(run, truth=truth, on=["id", "dataset"]).counts == expected(10)


def test_a_column_in_both_files_is_one_however_each_writes_its_numbers(tmp_path):
    frame = pd.DataFrame(PAIRS * 10, columns=["actual", "predicted"]).assign(id=range(40), site=[7.0, 8.0] * 20)
    frame.drop(columns="predicted").to_parquet(tmp_path / "truth")
    frame.drop(columns="actual")[:-1].to_csv(tmp_path / "run", index=False)
    groups = cc.from_file(tmp_path / "run", truth=tmp_path / "truth", by="site").groups
    assert [group.name for group in groups] == ["7", "8"]


def test_a_negative_id_with_a_point_matches(tmp_path):
    (tmp_path / "truth.csv").write_text("id,actual\n-7,a\n7,b\n0,b\n")
    (tmp_path / "run.csv").write_text("id,predicted\n7.0,b\n-7.0,b\n0.0,a\n")
    assert cc.from_file(tmp_path / "run.csv", truth=tmp_path / "truth.csv").counts == [[0, 1], [1, 1]]


def test_parts_may_change_the_order_of_columns_and_change_it_back(tmp_path):
    """In the second part, so many ids stand in the actual column that a first count of it stops."""
    frame = pd.DataFrame(PAIRS * 90_000, columns=["actual", "predicted"]).rename_axis("id").reset_index()
    parts = frame[:4000], frame[["predicted", "id", "actual"]][4000:-400], frame[-400:]
    (tmp_path / "cases").write_text("".join(part.to_csv(index=False) for part in parts))
    assert cc.from_file(tmp_path / "cases").counts == expected(90_000)
