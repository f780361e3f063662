"""Units, weights and strata in a table, and models in long form. All cases are made up."""

import numpy as np
import pandas as pd
import pytest

import confusion_calculator as cc
from confusion_calculator.core.matrix import Pairing
from confusion_calculator.reading import Question, ReadOptions, WantedCell, read_text
from tests.reading.support import answers, options_of

RANDOM = np.random.default_rng(21)
ROWS = np.arange(240)
TRUTH = RANDOM.integers(0, 2, 240)
FRAME = pd.DataFrame({"actual": TRUTH, "predicted": np.where(RANDOM.random(240) < 0.8, TRUTH, 1 - TRUTH)})
OTHER = np.where(RANDOM.random(240) < 0.6, TRUTH, 1 - TRUTH)


def read(frame, **query):
    return read_text(frame.to_csv(index=False), options_of(query))


def same_partition(one, another):
    return len({*zip(one, another, strict=True)}) == len({*one}) == len({*another})


@pytest.mark.parametrize("name", ["patient_id", "PromptID", "id", "imageid", "patient", "Study UID", "question_no"])
def test_an_id_that_repeats_is_the_unit_until_that_is_undone(name):
    frame = FRAME.assign(**{name: [f"u{i % 35}" for i in ROWS]})
    reading = read(frame)
    assert reading.run.cases.design.columns == {"unit": name}
    assert same_partition(reading.run.cases.design.unit, frame[name])
    (doubt,) = reading.doubts
    assert "35 units" in doubt.text
    assert read(frame, **doubt.choices[0].query).run.cases.design is None


@pytest.mark.parametrize("name", ["prompt_id", "id"])
def test_ids_that_repeat_only_past_the_first_rows_are_the_unit(name):
    frame = pd.concat([pd.concat([FRAME] * 15).assign(**{name: np.arange(3600)})] * 2)
    assert read(frame).run.cases.drawn == (3600,)


@pytest.mark.parametrize(
    "columns",
    [
        {"id": ROWS},
        {"patient_id": 7},
        {"class_id": ROWS % 12},
        {"fold_id": ROWS % 10},
        {"diagnosis_id": TRUTH + 10},
        {"answer_id": FRAME.predicted + 10},
        {"grid": ROWS % 30, "valid": ROWS % 20},
    ],
    ids=lambda columns: ",".join(columns),
)
def test_what_does_not_repeat_or_only_codes_something_else_is_no_unit(columns):
    reading = read(FRAME.assign(**columns))
    assert (reading.run.cases.design, reading.doubts) == (None, ())


def test_patients_stay_the_unit_when_some_are_picked_or_each_is_a_group():
    frame = FRAME.assign(patient_id=ROWS // 8, site_id=ROWS // 24)
    assert read(frame.drop(columns="site_id"), where=[f"patient_id={i}" for i in range(9)]).run.cases.drawn == (9,)
    assert read(frame.drop(columns="site_id"), by="patient_id").columns.unit == "patient_id"
    assert read(frame, by="site_id").columns.unit == "patient_id"


def test_an_id_of_a_few_sites_is_no_unit_but_stays_in_view():
    reading = read(FRAME.assign(site_id=ROWS % 3))
    assert (reading.run.cases.design, reading.doubts[0].choices[0].query) == (None, {"unit": "site_id"})


def test_of_ids_within_each_other_the_widest_is_the_unit():
    assert (
        read(FRAME.assign(lesion_id=ROWS // 2, patient_id=ROWS // 8, site_id=ROWS // 80)).columns.unit == "patient_id"
    )


@pytest.mark.parametrize(
    "columns",
    [
        {"prompt_id": ROWS // 8, "annotator_id": ROWS % 7},
        {"patient_id": ROWS % 3},
    ],
    ids=["crossed", "very few"],
)
def test_an_unclear_unit_is_a_question(columns):
    found = {reading.columns.unit for reading in answers(FRAME.assign(**columns).to_csv(index=False), depth=1)}
    assert found == {*columns, None}


def test_a_row_without_a_unit_is_one_of_its_own():
    reading = read(FRAME.assign(patient_id=np.where(ROWS < 3, np.nan, ROWS % 30)))
    assert reading.run.cases.drawn == (33,)


def test_the_first_answer_about_weights_uses_them_and_their_strata():
    frame = FRAME.assign(stratum=ROWS % 2, weight=np.where(ROWS % 2, 4000, 250))
    within, weighted, plain, counted = answers(frame.to_csv(index=False))
    assert within.run.cases.design.columns == {"weight": "weight", "stratum": "stratum"}
    assert (list(weighted.run.cases.design.weight), weighted.matrix) == (list(frame.weight), plain.matrix)
    assert (plain.run.cases.design, counted.matrix.total) == (None, frame.weight.sum())
    assert read(frame, count="").doubts[0].choices[0].query == {"weight": "weight"}


def test_weights_go_with_counts_scores_and_unanswered_cases():
    text = "actual,score,n,w\n1,0.9,3,2\n1,,2,5\n0,0.7,0,9\n0,0.1,4,0.5\n,0.3,1,"
    cases = read_text(text, ReadOptions(count="n", weight="w")).run.cases
    assert (list(cases.count), list(cases.design.weight)) == ([3, 2, 4], [2, 5, 0.5])


def changed(values, place, value):
    return [value if i == place else each for i, each in enumerate(values)]


FAULTS = {
    "negative": ({"weight": changed(np.ones(240), 5, -2)}, "weight in .* {} is negative: “-2"),
    "missing": ({"weight": changed(np.ones(240), 5, None)}, "weight in .* {} is missing"),
    "infinite": ({"weight": changed(np.ones(240), 5, np.inf)}, "weight in .* {} is not a finite number"),
    "all zero": ({"weight": np.zeros(240)}, "Every weight is 0"),
    "one unit": ({"unit": ["p1"] * 240}, "Every case has “p1”"),
    "no stratum": ({"stratum": changed(["x"] * 240, 5, None)}, "stratum in .* {} is missing"),
    "one case": ({"stratum": changed(["x"] * 240, 5, "y")}, "stratum “y” .* only one case"),
    "lone unit": ({"unit": ROWS // 10, "stratum": np.where(ROWS < 10, "y", "x")}, "stratum “y” .* only one unit"),
    "two strata": ({"unit": ROWS // 10, "stratum": np.where(ROWS < 25, "y", "x")}, "unit “2” .* in two strata"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_design_that_cannot_be_used_is_refused_alike_by_every_route(tmp_path, fault):
    columns, cause = FAULTS[fault]
    frame, roles = FRAME.assign(**columns), {role: role for role in columns}
    frame.to_csv(tmp_path / "cases.csv", index=False)
    routes = {
        "on line 7": lambda: cc.from_file(tmp_path / "cases.csv", **roles),
        "on line 6": lambda: cc.from_frame(frame, **roles),
        "at position 5": lambda: cc.from_predictions(frame.actual, frame.predicted, **columns),
    }
    for place, route in routes.items():
        with pytest.raises(cc.InputError, match=cause.format(place)) as refused:
            route()
        assert refused.value.field in columns


def test_a_guessed_unit_that_crosses_strata_can_be_given_up():
    with pytest.raises(Question) as asked:
        read(FRAME.assign(user_id=ROWS // 8, kind=ROWS % 2), stratum="kind")
    assert [choice.query for choice in asked.value.choices] == [{"unit": ""}]


def in_long_form(**ids):
    wide = FRAME.rename(columns={"predicted": "a"}).assign(b=OTHER, **ids)
    long = wide.melt(["actual", *ids], ["a", "b"], "model", "predicted")
    return pd.concat([long[:1], long[1:].sample(frac=1, random_state=1)])


@pytest.mark.parametrize("name", ["id", "prompt_id", "item", "idx"])
def test_models_in_long_form_are_paired_by_their_id(name):
    run = read(in_long_form(**{name: ROWS}).assign(row_id=np.arange(480)), model="model").run
    first, second = FRAME.predicted == TRUTH, OTHER == TRUTH
    assert run.pairing(run.of_model(1)) == Pairing((first & ~second).sum(), (second & ~first).sum())
    assert (len(run.cases), run.cases.design) == (240, None)


def test_ids_that_repeat_for_one_model_are_units_that_both_models_share():
    frame = in_long_form(prompt_id=ROWS // 4)
    run = read(frame, model="model").run
    assert (len(run.cases), run.cases.drawn) == (240, (60,))
    assert run.of_model(1).matrix.correct == (OTHER == TRUTH).sum()
    apart = read(frame, model="model", unit="").run
    assert apart.pairing(apart.of_model(1)) is None


def test_a_model_that_lacks_a_case_leaves_it_unanswered_and_lists_its_own_rows():
    frame = in_long_form(id=ROWS).query("model == 'a' or id >= 40")
    run = read(frame, model="model").run
    assert (run.matrix.total, run.of_model(1).matrix.total, sum(run.of_model(1).unanswered)) == (240, 200, 40)
    wanted = WantedCell("1", "0", 999, run.of_model(1).view)
    rows = read_text(frame.to_csv(index=False), ReadOptions(model=("model",), cell=wanted)).cell_rows.first
    assert sorted(int(cells[1]) for _, cells in rows) == [i for i in ROWS[40:] if TRUTH[i] > OTHER[i]]


def test_a_subject_is_a_unit_where_it_is_numbered():
    assert read(FRAME.assign(subject=[f"S{i % 30:02}" for i in ROWS])).run.cases.drawn == (30,)
    assert (
        read(FRAME.assign(subject=["algebra", "law", "art", "logic", "music", "botany"] * 40)).run.cases.design is None
    )


@pytest.mark.parametrize("name", ["weight_kg", "Weight (lbs)", "birthweight", "body_weight"])
def test_what_a_patient_weighs_brings_no_question(name):
    assert read(FRAME.assign(**{name: 50 + ROWS / 8})).run.cases.design is None


def engines(second, repeats=1, name="engine"):
    """Each case for one name, and then each for another."""
    frame = pd.concat([FRAME] * repeats).assign(id=np.arange(240 * repeats))
    return pd.concat(
        [frame.assign(**{name: "big"}), frame.assign(**{name: "small"}, predicted=np.tile(second, repeats))]
    )


@pytest.mark.parametrize("repeats", [1, 20])
@pytest.mark.parametrize("lost", [0, 9])
def test_names_that_each_have_every_case_are_not_pooled_unasked_if_they_differ(repeats, lost):
    frame = engines(OTHER, repeats).iloc[lost:]
    with pytest.raises(Question) as asked:
        read(frame)
    assert [choice.query for choice in asked.value.choices] == [
        {"model": "engine"},
        {"by": "engine"},
        {"pool": "engine"},
        {"where": "engine=big"},
        {"where": "engine=small"},
    ]
    assert [model.name for model in read(frame, model="engine").run.cases.models] == ["big", "small"]
    pooled = read(frame, pool="engine")
    assert (pooled.matrix.correct, len(pooled.doubts)) == ((frame.actual == frame.predicted).sum(), 1)


@pytest.mark.parametrize("repeats", [1, 20])
def test_names_that_do_alike_or_are_conditions_bring_only_a_doubt(repeats):
    assert read(engines(FRAME.predicted, repeats)).doubts[0].choices[0].query == {"model": "engine"}
    assert read(engines(OTHER, repeats, "language")).doubts[0].choices[0].query == {"model": "language"}


@pytest.mark.parametrize("beside", ["scores", "second", "groups", "blanks", "weights"])
def test_names_that_differ_are_asked_about_beside_other_roles(beside):
    frame = engines(OTHER)
    frame, query = {
        "scores": (frame.assign(score=0.2 + 0.6 * frame.predicted).drop(columns="predicted"), {}),
        "second": (frame.assign(other=frame.actual), {"predicted": "predicted", "second": "other"}),
        "groups": (frame.assign(site=frame.id % 3), {"by": "site"}),
        "blanks": (frame.assign(predicted=frame.predicted.where(frame.id % 9 > 0)), {}),
        "weights": (frame.assign(w=1 + frame.id % 3), {"weight": "w"}),
    }[beside]
    with pytest.raises(Question, match="once for each value of “engine”") as asked:
        read(frame, **query)
    for choice in asked.value.choices:
        assert read(frame, **query, **choice.query).matrix.total >= 200


def test_names_that_differ_are_asked_about_by_every_route(tmp_path, client):
    frame = engines(OTHER, 20)
    frame.to_json(tmp_path / "run.jsonl", orient="records", lines=True)
    truth = frame[["id", "actual"]].drop_duplicates()
    for attempt in (
        lambda: cc.from_frame(frame),
        lambda: cc.from_file(tmp_path / "run.jsonl"),
        lambda: cc.from_frame(frame.drop(columns="actual"), truth=truth, on="id"),
    ):
        with pytest.raises(cc.InputError, match="once for each value of “engine”"):
            attempt()
    assert "once for each" in client.post("/api/v1/read", data=frame.to_csv(index=False)).json["error"]["message"]


def test_rows_of_one_unit_with_their_own_truths_are_not_models():
    eyes = FRAME.assign(patient_id=ROWS // 2, eye=["left", "right"] * 120)
    assert len(read(eyes).doubts) == 1


@pytest.mark.parametrize("design", [{}, {"patient_id": ROWS // 3}], ids=["independent", "units"])
def test_a_model_that_lacks_some_rows_is_ranked_as_one_that_left_them_blank(design, tmp_path):
    first, second = FRAME.assign(id=ROWS, **design, model="a"), FRAME.assign(id=ROWS, **design, model="b")
    report = cc.from_frame(pd.concat([first, second[:-30]]), model="model")
    blank = cc.from_frame(pd.concat([first, second.assign(predicted=second.predicted[:-30])]), model="model")
    assert (report.ranking.paired, report.models) == (True, blank.models)
    for end in ("json", "csv"):
        assert cc.from_file(report.save(tmp_path / f"run.{end}")).ranking == report.ranking


def test_models_with_mostly_different_cases_keep_their_own():
    frame = pd.concat([FRAME.assign(id=ROWS, model="a"), FRAME.assign(id=ROWS, model="b")])
    run = read(frame.iloc[np.r_[:140, 340:480]], model="model").run
    assert (run.unanswered, run.of_model(1).unanswered, run.pairing(run.of_model(1))) == ((), (), None)


def test_paired_models_with_weights_have_each_case_once():
    assert read(in_long_form(id=ROWS, w=1 + ROWS % 3), model="model", weight="w").run.cases.drawn == (240,)


@pytest.mark.parametrize("kind", ["frame", "json", "parquet"])
def test_cases_with_a_design_and_names_stored_as_numbers_are_exported(kind, tmp_path):
    frame, path, how = FRAME.assign(user_id=ROWS // 4, site=ROWS % 3), tmp_path / "cases", {"by": "site"}
    frame.to_parquet(path) if kind == "parquet" else frame.to_json(path, orient="records")
    report = cc.from_frame(frame, **how) if kind == "frame" else cc.from_file(path, **how)
    again = cc.from_file(report.save(tmp_path / "run.json"))
    assert (again.labels, again.design.units, [group.name for group in again.groups]) == (["0", "1"], 60, [*"012"])
