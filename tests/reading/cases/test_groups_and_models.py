"""Groups, several models and the rows behind a cell, against pandas."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix

import confusion_calculator as cc
from confusion_calculator import InputError
from confusion_calculator.reading import Question, ReadOptions, WantedCell, read_text

CLASSES = ["cat", "dog", "fox"]


def cases(size):
    random = np.random.default_rng(size)
    truth = random.choice(CLASSES, size)
    guesses = {f"pred_{c}": np.where(random.random(size) < 0.7, truth, random.choice(CLASSES, size)) for c in "abc"}
    site, ids = random.choice(["north", "south", ""], size), [f"r{i}" for i in range(size)]
    return pd.DataFrame({"id": ids, "site": site, "truth": truth, **guesses, "confidence": random.random(size)})


def read(frame, **options):
    return read_text(frame.to_csv(index=False), ReadOptions(**options))


def counts(frame, column="pred_a"):
    return tuple(map(tuple, confusion_matrix(frame.truth, frame[column], labels=CLASSES).tolist()))


@pytest.mark.parametrize("size", [200, 4000])
def test_groups_are_pandas_groups_and_blank_is_one(size):
    frame = cases(size)
    groups = read(frame, predicted="pred_a", second="", by="Site").run.groups
    assert {name: g.matrix.counts for name, g in groups.items()} == {
        s or "(blank)": counts(f) for s, f in frame.groupby("site")
    }


def test_every_group_is_kept_and_long_names_stay_apart():
    frame = cases(1000).assign(site=[f"{'s' * 50}{i % 60 if i < 600 else i % 40}{'s' * 50}" for i in range(1000)])
    reading = read(frame, predicted="pred_a", by="site")
    groups = reading.run.groups
    assert (len(groups), max(map(len, groups))) == (60, 80)
    assert np.array_equal(np.sum([group.matrix.counts for group in groups.values()], axis=0), reading.matrix.counts)


def test_a_column_of_ids_is_no_groups():
    with pytest.raises(InputError, match="looks like ids"):
        read(cases(200), predicted="pred_a", by="id")


def test_many_numbers_are_cut_into_quantiles_in_a_file_and_in_python():
    frame = cases(1000)
    expected = [counts(part) for _, part in frame.groupby(pd.qcut(frame.confidence, 5), observed=True)]
    reading = read(frame, predicted="pred_a", second="", by="confidence")
    assert [group.matrix.counts for group in reading.run.groups.values()] == expected
    report = cc.from_predictions(frame.truth, frame.pred_a, by=frame.confidence)
    assert [group.name for group in report.groups] == list(reading.run.groups)


@pytest.mark.parametrize(
    ("column", "bands", "groups"), [("age", None, 5), ("age", "3", 3), ("age", "0", 70), ("store_no", None, 70)]
)
def test_bands_can_be_set_and_codes_are_not_cut(column, bands, groups):
    frame = cases(700).assign(**{column: 18 + np.arange(700) % 70})
    found = read(frame, predicted="pred_a", second="", by=column, bands=bands).run.groups
    assert len(found) == groups
    assert groups != 5 or list(found) == ["18 to 31", "32 to 45", "46 to 59", "60 to 73", "74 to 87"]


@pytest.mark.parametrize(("by", "said"), [("site", "holds “north”"), (None, "needs a column of groups")])
def test_bands_need_numbers(by, said):
    with pytest.raises(InputError, match=said):
        read(cases(100), predicted="pred_a", second="", by=by, bands="4")


def test_a_word_among_numbers_is_a_group_beside_the_bands():
    frame = cases(700).assign(age=["unknown", *(18 + np.arange(699) % 70)])
    assert list(read(frame, predicted="pred_a", second="", by="age", bands="2").run.groups) == [
        "18 to 52",
        "53 to 87",
        "unknown",
    ]


def test_groups_follow_the_threshold():
    frame = cases(300).assign(truth=lambda f: (f.truth == "cat") * 1).rename(columns={"confidence": "score"})
    groups = read(frame[["site", "truth", "score"]], by="site", threshold="0.3").run.groups
    north = frame[frame.site == "north"]
    assert np.array_equal(groups["north"].matrix.counts, confusion_matrix(north.truth, north.score >= 0.3))


@pytest.mark.parametrize("size", [200, 4000])
def test_three_columns_of_predictions_are_offered_as_a_ranking(size):
    frame = cases(size)
    with pytest.raises(Question) as asked:
        read(frame)
    run = read(frame, **asked.value.choices[0].query).run
    models = [run.of_model(place) for place in run.view.ranked]
    assert {m.name: m.matrix.counts for m in models} == {f"pred_{c}": counts(frame, f"pred_{c}") for c in "abc"}
    only = ((frame.pred_c == frame.truth) & (frame.pred_a != frame.truth)).sum()
    assert models[2].pairing(models[0]).only_first_right == only


def test_models_in_long_form_are_ranked_unpaired():
    frame = cases(200)
    long = frame.melt("truth", ["pred_a", "pred_b"], "model", "predicted")
    with pytest.raises(Question) as asked:
        read(long)
    assert {"model": "model"} in [choice.query for choice in asked.value.choices]
    reading = read(long, model=("model",))
    assert [reading.run.of_model(k).matrix.counts for k in reading.run.view.ranked] == [
        counts(frame),
        counts(frame, "pred_b"),
    ]
    assert (reading.matrix.counts, reading.run.pairing(reading.run.of_model(1))) == (counts(frame), None)


@pytest.mark.parametrize("size", [200, 4000])
def test_a_cells_rows_come_with_their_lines_the_most_confident_first(size):
    frame = cases(size)
    wanted = frame[(frame.truth == "cat") & (frame.pred_a == "dog")].sort_values("confidence", ascending=False)
    whole = read(frame, predicted="pred_a", cell=WantedCell("cat", "dog")).cell_rows
    found = pd.read_csv(io.BytesIO(whole.csv))
    assert (list(found.id), list(found.line)) == (list(wanted.id), list(wanted.index + 2))
    first = read(frame, predicted="pred_a", cell=WantedCell("cat", "dog", 3)).cell_rows.first
    assert [cells[0] for _, cells in first] == list(wanted.id[:3])


@pytest.mark.parametrize("options", [{}, {"score": "p"}])
def test_a_confident_miss_has_a_low_score(options):
    text = "id,label,pred,p\na,1,0,0.4\nb,1,0,0.1\nc,1,1,0.5\nd,0,0,0.2\ne,0,1,0.8\nf,1,0,0.3\ng,1,1,0.9"
    rows = read_text(text, ReadOptions(cell=WantedCell("1", "0", 9), **options)).cell_rows
    assert [cells[0] for _, cells in rows.first] == ["b", "f", "a"]


def test_a_rows_text_stays_text_in_a_spreadsheet():
    text = 'text,actual,predicted,shift\n"=1+1, ""a""",x,y,-0.5\nb,x,x,1\nc,y,y,2\nd,y,y,2'
    written = read_text(text, ReadOptions(cell=WantedCell("x", "y"))).cell_rows.csv.decode()
    assert list(csv.reader(io.StringIO(written)))[1:] == [["2", '\'=1+1, "a"', "x", "y", "-0.5"]]
