"""Units that the rows show, repeats, and models in columns of any name. All cases are made up."""

import numpy as np
import pandas as pd
import pytest

import confusion_calculator as cc
from confusion_calculator.reading import Question, read_text
from tests.reading.support import options_of

RANDOM = np.random.default_rng(30)
ROWS = np.arange(600)
TRUTH = RANDOM.integers(0, 2, 600)


def frame_of(right, actual=TRUTH, **columns):
    return pd.DataFrame({"actual": actual, "predicted": np.where(right, actual, 1 - actual), **columns})


FRAME = frame_of(RANDOM.random(600) < 0.8)


def read(frame, **query):
    return read_text(frame.to_csv(index=False), options_of(query))


def names(codes):
    return [f"name {code}" for code in codes]


def clustered(units):
    return np.random.default_rng(units).random(600) < np.linspace(0.4, 1, units)[ROWS % units]


@pytest.mark.parametrize("role", [{}, {"score": "predicted"}, {"by": "half"}, {"weight": "half"}], ids=str)
def test_names_in_which_errors_cluster_are_units(role):
    frame = frame_of(clustered(30), farm=names(ROWS % 30), half=1 + RANDOM.integers(2, size=600))
    assert read(frame, **role).run.cases.drawn == (30,)


@pytest.mark.parametrize("values", [names(ROWS // 6), ROWS // 6], ids=["names", "numbers"])
def test_values_with_one_truth_each_are_units(values):
    assert read(frame_of(ROWS % 5 > 0, TRUTH[ROWS // 6], source=values)).run.cases.drawn == (100,)


@pytest.mark.parametrize("column", [{"group": ROWS % 30}, {"block": ROWS // 20}], ids=["named", "in stretches"])
def test_numbers_in_which_errors_cluster_are_units_if_they_look_like_names(column):
    (codes,) = column.values()
    assert read(frame_of(RANDOM.random(600) < np.linspace(0.4, 1, 30)[codes], **column)).run.cases.drawn == (30,)


def test_names_that_go_with_nothing_are_seldom_units():
    draws = (np.random.default_rng(seed) for seed in range(100))
    frames = (frame_of(each.random(600) < 0.95, topic=names(each.integers(60, size=600))) for each in draws)
    assert sum(read(frame).run.cases.design is not None for frame in frames) <= 1


def test_a_measurement_is_no_unit_though_errors_go_with_it():
    reading = read(frame_of(clustered(30), age=20 + ROWS % 30, hours=ROWS % 30))
    assert (reading.run.cases.design, reading.columns.unit) == (None, None)


@pytest.mark.parametrize("name", ["dataset_id", "hospital", "farm"])
def test_a_few_sources_give_the_wider_interval_one_choice_away(name):
    frame = frame_of(clustered(8), **{name: names(ROWS % 8)})
    reading = read(frame)
    (choice,) = reading.doubts[-1].choices
    wide = cc.from_frame(frame, **choice.query).overall.accuracy
    assert reading.run.cases.design is None
    assert f"{wide.low:.1%} to {wide.high:.1%}" in reading.doubts[-1].text


def test_a_few_hospitals_stay_in_view_beside_their_patients():
    reading = read(FRAME.assign(patient_id=ROWS // 4, hospital_id=ROWS // 100))
    assert (reading.columns.unit, reading.doubts[-1].choices[0].query) == ("patient_id", {"unit": "hospital_id"})


@pytest.mark.parametrize(
    "form",
    [
        "{}_x{}.png",
        "scans/p{}/slice{}.dcm",
        "C:\\v2\\rec_{}-{}.wav",
        "SOB_B-14-{}AB-40-{}.png",
        "p{}/study1/view{}_a.jpg",
        "patient{}_patch{}",
    ],
)
def test_the_start_of_a_files_name_is_a_unit_whether_guessed_or_chosen(form):
    frame = frame_of(ROWS % 7 > 0, TRUTH[ROWS // 10], path=[form.format(*divmod(row, 10)) for row in ROWS])
    assert read(frame).run.cases.drawn == read(frame, unit="path").run.cases.drawn == (60,)


@pytest.mark.parametrize("nobody", [-1, 0, 9999, "unknown"])
def test_a_placeholder_is_no_id(nobody):
    frame = FRAME.assign(user_id=[nobody if row < 400 else row // 2 for row in ROWS])
    assert read(frame).run.cases.drawn == read(frame, unit="user_id").run.cases.drawn == (500,)


def test_one_busy_user_is_one_unit():
    assert read(FRAME.assign(user_id=np.where(ROWS < 400, 17, ROWS // 2))).run.cases.drawn == (101,)


@pytest.mark.parametrize(
    "column", [{"id": [f"Bootstrap{row % 25:02}" for row in ROWS]}, {"resample_id": ROWS % 25}, {"cv_id": ROWS % 5}]
)
def test_a_fold_is_neither_taken_nor_offered(column):
    reading = read(frame_of(clustered(25), **column))
    assert not any("unit" in choice.query for choice in reading.offers)
    assert reading.run.cases.design is None


def repeated(**columns):
    """Five repeats of 120 cases, which each get a case right or wrong afresh."""
    return frame_of(RANDOM.random(600) < 0.8, TRUTH[ROWS % 120], **columns)


FOLDS = [f"Fold{row % 4}.Rep{row // 120}" for row in ROWS]


@pytest.mark.parametrize(
    "columns",
    [
        {"rowIndex": ROWS % 120, "Resample": FOLDS},
        {".row": ROWS % 120, "id": [f"Repeat{row // 120}" for row in ROWS], "id2": [f"Fold{row % 4}" for row in ROWS]},
        {"Resample": FOLDS},
        {"repeat": ROWS // 120, "fold": ROWS % 4},
    ],
    ids=",".join,
)
def test_repeats_are_worth_no_more_than_their_cases(columns, tmp_path):
    report = cc.from_frame(repeated(**columns))
    right = round(report.overall.accuracy.value * 120)
    once = cc.from_counts([[right, 120 - right], [0, 0]]).overall.accuracy
    assert report.design.units == 120
    assert report.overall.accuracy.numbers == pytest.approx(once.numbers, abs=0.008)
    assert cc.from_file(report.save(tmp_path / "run.json")).overall == report.overall
    assert cc.from_frame(repeated(**columns), unit="").design is None


def tuned(**columns):
    """Four settings on the same 150 cases, each worse than the last."""
    return frame_of(RANDOM.random(600) < 0.95 - 0.1 * (ROWS // 150), TRUTH[ROWS % 150], **columns)


@pytest.mark.parametrize("ids", [{}, {"row": ROWS % 150}], ids=["no ids", "ids"])
@pytest.mark.parametrize("values", [names(ROWS // 150), 1 + ROWS // 150, 0.1 ** (ROWS // 150)])
def test_models_are_not_pooled_unasked_whatever_their_column_holds(values, ids):
    frame = tuned(variant=values, **ids)
    with pytest.raises(Question, match="variant") as asked:
        read(frame)
    assert len(read(frame, **asked.value.choices[0].query).run.cases.models) == 4


def test_a_grid_of_two_settings_is_asked_about_one_at_a_time():
    frame = tuned(rowIndex=ROWS % 150, mtry=2 + ROWS // 300, depth=ROWS // 150 % 2)
    with pytest.raises(Question, match="mtry"):
        read(frame)
    with pytest.raises(Question, match="depth"):
        read(frame.assign(predicted=frame.predicted.where(frame.depth == 0, 0)), where="mtry=2")


def test_models_that_lack_some_rows_are_not_pooled_unasked():
    for frame in (tuned(variant=names(ROWS // 150))[:-3], tuned(variant=names(ROWS // 150), id=ROWS % 150)[:-50]):
        with pytest.raises(Question, match="variant"):
            read(frame)


def test_the_name_of_each_models_settings_brings_no_question():
    frame = tuned(penalty=0.1 ** (ROWS // 150), config=names(ROWS // 150), row=ROWS % 150)
    assert len(read(frame, model="penalty").run.cases.models) == 4


def test_shuffled_models_without_ids_bring_a_doubt():
    reading = read(tuned(variant=names(ROWS // 150)).sample(frac=1, random_state=0))
    assert reading.doubts[0].choices[0].query == {"model": "variant"}


def test_strata_without_weights_say_whose_figures_these_are():
    frame = FRAME.assign(stratum=np.where(ROWS < 250, "town", "land"), factor=np.where(ROWS < 250, 2, 40))
    (doubt,) = read(frame).doubts
    assert "the sample's" in doubt.text
    assert [choice.query for choice in doubt.choices] == [{"weight": "factor", "stratum": "stratum"}]
    assert (
        "the figures are the sample's"
        in cc.from_predictions(frame.actual, frame.predicted, stratum=frame.stratum).summary
    )
