"""The laws hold too for tables that are read in many pieces, and are too long for a link to hold whole."""

import gzip

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import Phase, given, settings

import confusion_calculator as cc
from confusion_calculator.reading import ReadOptions, WantedCell, read_file
from confusion_calculator.tables import text, text_file
from tests.laws.tables import figures, same, tables
from tests.laws.test_laws import query_of
from tests.support import opened

LONG = (5000, 9000)
few = settings(max_examples=8, phases=[Phase.generate])


@pytest.fixture(autouse=True)
def _small_pieces(monkeypatch):
    for module in (text, text_file):
        monkeypatch.setattr(module, "CHUNK", 20_000)


@few
@given(tables(rows=LONG))
def test_every_format_gives_one_answer(tmp_path, table):
    frame, report = table.frame, table.report(tmp_path)
    answered = frame.dropna(subset=["truth", table.models[0]])
    given = answered[table.models[0]]
    predicted = np.where(given >= 0.5, "yes", "no") if table.scored else given
    expected = pd.crosstab(answered.truth, predicted).loc[report.labels, report.labels]
    assert report.counts == expected.to_numpy().tolist()
    (tmp_path / "tsv").write_bytes(gzip.compress(frame.to_csv(sep="\t", index=False, quoting=1).encode()))
    frame.to_json(tmp_path / "jsonl", orient="records", lines=True)
    frame.to_parquet(tmp_path / "parquet", row_group_size=2000)
    routes = {name: cc.from_file(tmp_path / name, **table.roles) for name in ("tsv", "jsonl", "parquet")}
    routes |= {
        "pandas": cc.from_frame(frame, **table.roles),
        "polars": cc.from_frame(pl.from_pandas(frame), **table.roles),
    }
    for name, found in routes.items():
        assert figures(found) == same(report), name


@few
@given(tables(rows=LONG))
def test_two_files_give_what_their_merger_does(tmp_path, table):
    frame = table.frame.assign(id=np.arange(len(table.frame)))
    frame[["id", "truth", "site"]].to_parquet(tmp_path / "truth")
    shuffled = frame.drop(columns=["truth", "site"]).sample(frac=1, random_state=0).astype({"id": float})
    assert figures(table.report(tmp_path, shuffled, truth=tmp_path / "truth")) == same(table.report(tmp_path))


@few
@given(tables(rows=LONG, designed=True))
def test_a_link_keeps_the_values_of_a_design_and_nearly_its_errors(tmp_path, table):
    report = table.report(tmp_path)
    linked = cc.Report(opened(report.link().partition("?")[2]))
    assert (linked.counts, linked.design.units) == (report.counts, report.design.units)
    for key in ("accuracy", "mcc"):
        ours, theirs = getattr(linked.overall, key), getattr(report.overall, key)
        assert ours.value == pytest.approx(theirs.value, rel=1e-9)
        assert ours.standard_error == pytest.approx(theirs.standard_error, rel=0.1)


@few
@given(tables(rows=LONG, scored=False, models=(1, 1)))
def test_a_cells_rows_are_those_of_the_file(tmp_path, table):
    how = ReadOptions(**vars(ReadOptions.from_query(query_of(table.roles))) | {"cell": WantedCell("no", "yes", 10**4)})
    rows = read_file(table.saved(tmp_path), how).cell_rows.first
    expected = table.frame.query("truth == 'no' and alpha == 'yes'")
    assert [(line - 2, cells[2]) for line, cells in rows] == list(expected.site.items())
