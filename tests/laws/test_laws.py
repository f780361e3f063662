"""What holds for any cases, whichever features are on together."""

import csv
import io
import json
import os
import sys
from itertools import product

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import confusion_calculator as cc
from confusion_calculator.cli import main
from confusion_calculator.codecs.packing import pack, unpack
from confusion_calculator.core.pooling import merged
from confusion_calculator.core.run import Run
from confusion_calculator.core.view import regrouped
from confusion_calculator.reading import ReadOptions, WantedCell, read_file
from confusion_calculator.report.gates.figures import Exported
from confusion_calculator.scenario.scenario import Scenario
from tests.laws.tables import SITES, figures, same, tables
from tests.support import opened

IMPORTED = ("json", "csv", "xlsx", "md", "tex", "html")
MAIN = ("labels", "counts", "unanswered", "overall", "classes", "averages", "design")
# A table comes from a seed, so shrinking would only try other tables.
few = settings(max_examples=15, phases=[Phase.generate])


def query_of(roles):
    return {key: value if isinstance(value, list) else [value] for key, value in roles.items()}


def flags_of(roles):
    return [f"--{key.replace('_', '-')}={text}" for key, texts in query_of(roles).items() for text in texts]


def command(folder, *arguments):
    code = main(["report", *map(str, arguments), "--format", "json", "--output", str(folder / "out.json")])
    body = json.loads((folder / "out.json").read_text("utf-8"))
    return code, {
        key: value for key, value in body.items() if key not in ("format", "link", *Exported.__struct_fields__)
    }


def run_of(table, folder):
    return read_file(table.saved(folder), ReadOptions.from_query(query_of(table.roles))).run


@few
@given(tables())
def test_every_route_gives_one_answer(client, tmp_path, table):
    report, path = table.report(tmp_path), table.saved(tmp_path)
    read = client.post("/api/v1/read", data=path.read_bytes(), query_string=query_of(table.roles)).json
    del read["notes"]
    routes = {
        "upload": client.post("/api/v1/report", json=read).json,
        "path": command(tmp_path, path, *flags_of(table.roles))[1],
        "link": cc.Report(opened(report.link().partition("?")[2])),
        "pandas": cc.from_frame(table.frame, **table.roles),
        "polars": cc.from_frame(pl.from_pandas(table.frame), **table.roles),
        "pyarrow": cc.from_frame(pa.Table.from_pandas(table.frame), **table.roles),
        **{end: cc.from_file(report.save(tmp_path / f"report.{end}")) for end in IMPORTED},
    }
    # Windows has no name for a pipe.
    if sys.platform != "win32":
        outlet, inlet = os.pipe()
        with os.fdopen(inlet, "wb") as pipe:
            pipe.write(path.read_bytes())
        routes["pipe"] = command(tmp_path, f"/dev/fd/{outlet}", *flags_of(table.roles))[1]
        os.close(outlet)
    # What is made for a reader holds the best of several models, as if that had been chosen.
    best = report.ranking and table.models.index(report.ranking.best_first[0])
    shown = cc.Report(Scenario(run_of(table, tmp_path).of_model(best))) if best else report
    for name, found in routes.items():
        assert figures(found) == same(shown if name in ("link", *IMPORTED[1:]) else report), name
        assert (found["lead"] if isinstance(found, dict) else found.lead) == report.lead, name


@few
@given(tables(models=(1, 1)))
def test_columns_give_what_their_file_does(tmp_path, table):
    frame, roles = table.frame, table.roles
    more = {key: frame[roles[key]] for key in ("by", "unit", "weight") if key in roles}
    found = (cc.from_scores if table.scored else cc.from_predictions)(frame.truth, frame.alpha, **more)
    assert figures(found) == same(table.report(tmp_path))


@few
@given(tables(grouped=True, designed=False), st.sampled_from(SITES))
def test_a_group_equals_the_file_cut_by_hand(tmp_path, table, site):
    whole, keys = table.report(tmp_path), (*MAIN, "scores", "comparison", "models")
    viewed = cc.Report(Scenario(run_of(table, tmp_path).viewed(group=site)))
    cut = table.report(tmp_path, table.frame[table.frame.site == site], by=None)
    assert figures(viewed, *keys) == same(cut, *keys)
    assert figures(table.report(tmp_path, by=None, where=f"site={site}"), *keys) == same(cut, *keys)
    assert figures(cc.Report(opened(viewed.link().partition("?")[2])), *keys) == same(cut, *keys)
    listed = whole.to_dict()["groups"][SITES.index(site)]
    assert figures(listed, "counts", "overall", "classes") == same(cut, "counts", "overall", "classes")


@few
@given(tables(models=(2, 3)))
def test_a_model_equals_its_column_alone_whatever_stands_beside_it(tmp_path, table):
    run, whole, keys = run_of(table, tmp_path), table.report(tmp_path).to_dict(), (*MAIN, "groups")
    for place, name in enumerate(table.models):
        alone, viewed = table.report(tmp_path, **table.alone(name)), cc.Report(Scenario(run.of_model(place)))
        assert figures(viewed, *keys) == same(alone, *keys)
        if table.scored:
            assert figures(viewed.to_dict()["scores"], "auc") == same(alone.to_dict()["scores"], "auc")
        if "models" in whole:
            assert figures(whole["models"][place], "counts", "overall") == same(alone, "counts", "overall")


@few
@given(tables(scored=False, classes=(3, 4)))
def test_a_merged_or_renamed_class_equals_the_file_recoded(tmp_path, table):
    run = run_of(table, tmp_path)
    # The page carries its cases packed, with like rows merged.
    run = unpack(pack(Run(merged(run.cases), run.view)))
    groups = [[0, 1], *([i] for i in range(2, len(run.labels)))]
    viewed = run.with_classes(regrouped(run.labels, groups)).renamed("abc"[: len(groups)])
    names = {run.labels[i]: viewed.labels[place] for place, group in enumerate(groups) for i in group}
    recoded = table.frame.assign(**{name: table.frame[name].map(names) for name in ["truth", *table.models]})
    assert figures(cc.Report(Scenario(viewed))) == same(table.report(tmp_path, recoded))


@few
@given(tables(models=(1, 1)), st.sampled_from(IMPORTED))
def test_a_run_set_against_itself_names_no_winner(tmp_path, table, end):
    report, path = table.report(tmp_path), table.saved(tmp_path)
    export, drop = report.save(tmp_path / f"earlier.{end}"), {"accuracy": 0, "macro_f1": 0}
    found = [report.check(baseline=earlier, max_drop=drop).to_dict() for earlier in (report, export, path)]
    code, body = command(tmp_path, path, *flags_of(table.roles), "--baseline", export, "--max-drop", "accuracy=0")
    assert code == 0
    for each in (*found, body):
        assert each["comparison"]["verdict"] == "unclear"
        assert each["lead"] == "Earlier run and This run have the same counts."
    twins = table.frame.assign(beta=table.frame.alpha, gamma=table.frame.alpha)
    if table.scored:
        assert table.report(tmp_path, twins, second_score="beta").scores.delong_p_value == 1
    else:
        assert table.report(tmp_path, twins, second="beta").comparison.verdict == "unclear"
        ranked = table.report(tmp_path, twins, predicted=None, second=None, model=["alpha", "beta", "gamma"])
        assert [(model.rank, model.behind_best) for model in ranked.models] == [(1, False)] * 3


@few
@given(tables(), st.integers(0, 100))
def test_the_order_of_rows_and_columns_changes_nothing(tmp_path, table, seed):
    shuffled = table.frame.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
    assert figures(table.report(tmp_path, shuffled)) == same(table.report(tmp_path))


@settings(few, max_examples=25)
@given(tables(grouped=True), st.data())
def test_a_cells_rows_are_as_many_as_its_count_in_every_view(tmp_path, table, data):
    run = run_of(table, tmp_path).of_model(data.draw(st.integers(0, len(table.models) - 1)))
    run = run.viewed(group=data.draw(st.sampled_from([None, *SITES])), threshold=data.draw(st.sampled_from([0.3, 0.5])))
    groups = data.draw(st.sampled_from([[[1], [0]], *([[[0, 2], [1]], [[0], [2]]] if run.labels[2:] else [])]))
    run = run.with_classes(regrouped(run.labels, groups))
    for (i, actual), (j, predicted) in product(enumerate(run.labels), repeat=2):
        how = ReadOptions.from_query(query_of(table.roles))
        wanted = WantedCell(actual, predicted, view=run.view)
        text = read_file(tmp_path / "cases.csv", ReadOptions(**vars(how) | {"cell": wanted})).cell_rows.csv
        rows = pd.DataFrame(csv.DictReader(io.StringIO(text.decode("utf-8-sig"))), columns=["truth", "site"])
        assert len(rows) == run.matrix.counts[i][j]
        assert np.isin(rows.truth, actual.split(" + ")).all()
        assert run.view.group is None or set(rows.site) <= {run.view.group}
