"""Probabilities, logits and one-hot classes as people save them."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import metrics

import confusion_calculator as cc
from tests.probable import NAMES, drawn, frame_of, softmax
from tests.support import ROOT

ACTUAL, TABLE = drawn(300, stretch=1.4)
CLASSES, LIKELIEST = NAMES[:3], TABLE.argmax(axis=1)
TRUTH, GUESS = np.array(CLASSES)[ACTUAL], np.array(CLASSES)[LIKELIEST]
COUNTS = metrics.confusion_matrix(ACTUAL, LIKELIEST).tolist()
LISTS = [str(row) for row in TABLE.tolist()]


def named(pattern, table=TABLE, names=CLASSES, order=(2, 0, 1)):
    return {pattern.format(names[j]): table[:, j] for j in order}


@pytest.fixture
def read(tmp_path):
    def report(columns, written=lambda text: text, **options):
        (tmp_path / "cases.csv").write_text(written(pd.DataFrame(columns).to_csv(index=False)), "utf-8")
        return cc.from_file(tmp_path / "cases.csv", **options)

    return report


def assert_whole(report, actual=ACTUAL, table=TABLE):
    assert report.counts == metrics.confusion_matrix(actual, table.argmax(axis=1)).tolist()
    assert report.probabilities.log_loss.value == pytest.approx(metrics.log_loss(actual, table), rel=1e-6)


LAYOUTS = {
    **{
        pattern: {"truth": TRUTH, **named(pattern)}
        for pattern in ("{}", "prob_{}", ".pred_{}", "P({})", "{}_score", "gpt {}")
    },
    "another case": {"Label": TRUTH, **named("Prob{}", names=["Ant", "Bee", "Fly"])},
    "beside predictions": {"truth": TRUTH, "pred": GUESS, **named("p_{}")},
    "beside their maximum": {"truth": TRUTH, **named("prob_{}"), "prob_max": TABLE.max(axis=1)},
    "numbered": {"y_true": ACTUAL, **named("proba{}", names=range(3))},
    "numbered from 1": {"y_true": ACTUAL + 1, "probs": LISTS},
    "numbered, with named predictions": {"truth": TRUTH, "pred": GUESS, **named("prob_{}", TABLE[:, ::-1], range(3))},
    "percent": {"truth": TRUTH, **named("prob_{}", 100 * TABLE)},
    "logits": {"truth": TRUTH, **named("logit_{}", np.log(TABLE) + 4)},
    "logs": {"truth": TRUTH, **named("{}", np.log(TABLE))},
    "logits beside probabilities": {"truth": TRUTH, **named("logit_{}", np.log(TABLE) + 4), **named("prob_{}")},
    "named for a logistic regression": {"truth": TRUTH, **named("log_reg_{}")},
    "negative logs": {"truth": TRUTH, **named("neg_log_prob_{}", -np.log(TABLE))},
    "pandas' default": {"": range(300), "y_true": ACTUAL, **named("{}", names=range(3), order=range(3))},
    "pandas' default, with named classes": {"y_true": TRUTH, "y_pred": GUESS, **named("{}", names=range(3))},
    "a list": {"label": ACTUAL, "predictions": LISTS},
    "numpy's list": {"label": ACTUAL, "output": [np.array2string(row, precision=16) for row in TABLE]},
    "a list of tensors": {"label": ACTUAL, "logits": [f"tensor({row})" for row in np.log(TABLE).tolist()]},
    "a list of numpy's numbers": {"label": ACTUAL, "p": [str(list(row)) for row in TABLE]},
    "one-hot truth": {**named("true_{}", np.eye(3, dtype=bool)[ACTUAL]), **named("pred_{}")},
    "one-hot truth in a list": {"y_true": list(map(str, np.eye(3)[ACTUAL])), "y_pred": LISTS},
    "an unnamed truth": {"insect": TRUTH, **named("{}")},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same(read, layout):
    assert_whole(read(LAYOUTS[layout]))


@pytest.mark.parametrize(
    "written",
    [
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: "Results of run 7\n\n" + text.replace(",", "\t") + "\n\n",
        lambda text: text.replace("\n", "\n" + text.partition("\n")[0] + "\n", 40).replace("\n", "\r\n"),
    ],
)
def test_a_file_as_people_save_it(read, written):
    assert_whole(read(LAYOUTS["prob_{}"], written))


def test_a_second_part_may_have_its_columns_in_another_order(read):
    frame = pd.DataFrame(LAYOUTS["prob_{}"])
    assert_whole(read(frame[:100], lambda text: text + frame.iloc[100:, [0, 3, 1, 2]].to_csv(index=False)))


@pytest.mark.parametrize("cases", [300, 9000])
@pytest.mark.parametrize("kind", ["jsonl", "parquet", "pandas", "polars", "arrays", "harness", "objects"])
def test_lists_of_any_source(tmp_path, kind, cases):
    actual, table = drawn(cases)
    cells = table.tolist()
    if kind == "harness":
        cells = [[[repr(number), "False"] for number in row] for row in np.log(table).tolist()]
    elif kind == "objects":
        cells = [dict(zip("012", row, strict=True)) for row in cells]
    frame = pd.DataFrame({"target": actual, "probs": cells})
    if kind in ("pandas", "polars", "arrays"):
        frames = {
            "pandas": frame,
            "polars": pl.DataFrame({"target": actual, "probs": table}),
            "arrays": frame.assign(probs=list(table)),
        }
        return assert_whole(cc.from_frame(frames[kind]), actual, table)
    path = tmp_path / ("cases.parquet" if kind == "parquet" else "cases.jsonl")
    if kind == "parquet":
        frame.to_parquet(path)
    else:
        path.write_text("\n".join(map(json.dumps, frame.to_dict("records"))))
    return assert_whole(cc.from_file(path), actual, table)


@pytest.mark.parametrize("pattern", ["{}", "prob_{}"])
def test_a_long_file_that_is_sorted_by_class(read, pattern):
    actual, table = drawn(12_000)
    frame = pd.DataFrame(
        {"truth": np.array(["a b", "c d", "e f"])[actual], **named(pattern, table, ["a_b", "c_d", "e_f"])}
    )
    assert_whole(read(frame.sort_values("truth")), actual, table)


def test_columns_go_to_classes_by_name_and_not_by_text_order(read):
    actual, table = drawn(900, 12)
    assert_whole(
        read({"label": actual, **named("prob_{}", table, range(12), sorted(range(12), key=str))}), actual, table
    )


def test_a_list_for_named_classes_brings_a_question(read):
    columns = {"truth": TRUTH, "probs": [str(row) for row in TABLE[:, [1, 2, 0]].tolist()]}
    with pytest.raises(cc.InputError, match=r"(?s)sorted order.*agree best with the truth: “bee”, “fly” and “ant”"):
        read(columns)
    assert_whole(read(columns, probability_class=["bee", "fly", "ant"]))


def test_a_question_with_fewer_choices_gives_the_rest_no_chance(read):
    report = read(
        {"target": [0, 1, 2, 1] * 3, "logprobs": ["[-1, -2]", "[-3, -1, -2]", "[-3, -1, -2]", "[-2, -1]"] * 3}
    )
    assert report.counts == [[3, 0, 0], [0, 6, 0], [0, 3, 0]]


FAULTS = {
    "on line 7 adds up to 0.9": ([0.3, 0.3, 0.3], CLASSES),
    "on line 7 lacks a value": ([0.5, np.nan, 0.5], CLASSES),
    "on line 7 has a number outside 0 to 1": ([1.2, -0.1, -0.1], CLASSES),
    "no probability of “fly”": (TABLE[5], CLASSES[:2]),
}


@pytest.mark.parametrize("says", FAULTS)
def test_a_fault_is_named_and_leaves_any_predictions_standing(read, says):
    row, classes = FAULTS[says]
    columns = named("prob_{}", np.r_[TABLE[:5], [row], TABLE[6:]], order=range(len(classes)))
    for given, options in (({}, {}), ({"pred": GUESS}, {"probability": list(columns)})):
        with pytest.raises(cc.InputError, match=says):
            read({"truth": TRUTH, **given, **columns}, **options)
    report = read({"truth": TRUTH, "pred": GUESS, **columns})
    assert (report.counts, report.probabilities) == (COUNTS, None)
    assert any(says in note for note in report.notes)


def test_blanks_filters_and_counts_combine(read):
    frame = frame_of(400).assign(part=np.tile(["x", "y"], 200), count=np.arange(400) % 3)
    frame.iloc[:20, 1:4] = np.nan
    report = read(frame, where={"part": "x"}, count="count")
    rows = frame[frame.part == "x"].pipe(lambda own: own.loc[own.index.repeat(own["count"])])
    assert sum(report.unanswered) == rows.prob_ant.isna().sum()
    assert_whole(report, rows.dropna().truth.map(NAMES.index), rows.dropna().iloc[:, 1:4].to_numpy())


def test_a_class_without_cases_keeps_its_column(read):
    rows = ACTUAL < 2
    report = read({name: values[rows] for name, values in LAYOUTS["prob_{}"].items()})
    assert report.counts == [*COUNTS[:2], [0, 0, 0]]
    assert report.probabilities.log_loss.value == pytest.approx(
        metrics.log_loss(ACTUAL[rows], TABLE[rows], labels=range(3))
    )


@pytest.mark.parametrize(("name", "scale"), [("confidence", 1), ("score", 1), ("conf_pct", 100)])
def test_a_confidence_in_the_prediction_feeds_the_curve(read, name, scale):
    found = read({"truth": TRUTH, "pred": GUESS, name: scale * TABLE.max(axis=1)}).probabilities
    whole = read(LAYOUTS["{}"]).probabilities
    assert found.calibration_error.numbers == pytest.approx(whole.calibration_error.numbers)
    assert "a probability for each class" in found.brier.reason


@pytest.mark.parametrize("name", ["prob", "prob_0", "confidence"])
def test_one_column_beside_two_classes_gives_both(read, name):
    actual, table = drawn(300, 2)
    column = {"prob": table[:, 1], "prob_0": table[:, 0], "confidence": table.max(axis=1)}[name]
    assert_whole(read({"y_true": actual, "y_pred": table.argmax(axis=1), name: column}), actual, table)


@pytest.mark.parametrize(
    "others",
    [
        {"score": np.linspace(0, 1, 300)},
        {"confidence": np.arange(300) % 5 + 1},
        named("is_{}", np.eye(3, dtype=int)[ACTUAL]),
        named("true_share_{}"),
        *({name: TABLE.max(axis=1)} for name in ("true_class_confidence", "annotator_confidence", "similarity_score")),
        {"embedding": [str(row) for row in np.random.default_rng(0).normal(size=(300, 3)).tolist()]},
    ],
)
def test_other_numbers_are_not_taken_for_probabilities(read, others):
    report = read({"truth": TRUTH, "pred": GUESS, **others})
    assert (report.counts, report.probabilities) == (COUNTS, None)


def test_two_logits_give_a_threshold(read):
    actual, table = drawn(300, 2)
    columns = {"label": actual, "logit_0": np.log(table[:, 0]) + 2, "logit_1": np.log(table[:, 1]) + 2}
    assert_whole(read(columns), actual, table)
    report = read(columns, probability=["logit_0", "logit_1"], threshold=0.2)
    assert report.counts == metrics.confusion_matrix(actual, table[:, 1] >= 0.2).tolist()


def test_several_models_are_ranked_in_wide_and_in_long_form(read):
    bold = softmax(3 * np.log(TABLE))
    wide = read({"truth": TRUTH, **named("bold_{}", bold), **named("mild_{}")})
    parts = [
        pd.DataFrame({"id": range(300), "model": name, "truth": TRUTH, **named("p_{}", own)})
        for name, own in (("bold_*", bold), ("mild_*", TABLE))
    ]
    long = read(pd.concat([parts[0], parts[1][::-1]]), model="model")
    gap = metrics.log_loss(ACTUAL, bold) - metrics.log_loss(ACTUAL, TABLE)
    for report in (wide, long):
        assert report.ranking.best_first == ["mild_*", "bold_*"]
        assert report.models[0].log_loss.difference.value == pytest.approx(gap)


def test_scores_in_long_form_are_ranked(read):
    actual, table = drawn(200, 2)
    scores = {"flat": np.linspace(0.01, 0.99, 200), "sharp": table[:, 1]}
    frame = pd.concat(
        pd.DataFrame({"id": range(200), "model": name, "label": actual, "score": own}) for name, own in scores.items()
    )
    report = read(frame, model="model")
    assert report.ranking.best_first == ["sharp", "flat"]
    assert [model.brier.figure.value for model in report.models] == pytest.approx(
        [metrics.brier_score_loss(actual, own) for own in scores.values()]
    )


def test_a_submission_is_joined_to_its_truth(read, tmp_path):
    ids = [f"case{i}" for i in range(300)]
    pd.DataFrame({"id": ids, "species": TRUTH})[::-1].to_csv(tmp_path / "solution.csv", index=False)
    assert_whole(read({"id": ids, **named("{}")}, truth=tmp_path / "solution.csv"))


def test_one_hot_rows_with_a_second_one_are_refused(read):
    actual = np.eye(3, dtype=int)[np.arange(4000) % 3]
    actual[3500] = 1
    with pytest.raises(cc.InputError, match="not on line 3,502"):
        read({**named("true_{}", actual), "pred": np.array(CLASSES)[np.arange(4000) % 3]})


def test_the_public_example_needs_no_flag():
    path = ROOT.parent / "shared/predictions/hpc_cv.csv"
    if not path.exists():
        pytest.skip("the public data is absent")
    found = cc.from_file(path).probabilities
    frame = pd.read_csv(path)
    assert found.log_loss.value == pytest.approx(metrics.log_loss(frame.obs, frame[["F", "L", "M", "VF"]]), abs=1e-9)
    assert found.verdict == "overconfident"


def test_two_models_margins_are_not_two_classes_logits(read):
    actual, table = drawn(200, 2)
    margin = np.log(table[:, 1] / table[:, 0])
    columns = {"label": actual, "score_0": 2 * margin + np.sin(np.arange(200)), "score_1": margin}
    assert read(columns).counts == metrics.confusion_matrix(actual, margin >= 0).tolist()
    assert min(model.auc.figure.value for model in read(columns, model=["score_0", "score_1"]).models) > 0.8


def test_lists_that_may_be_numbered_from_one_or_are_sorted_bring_a_question(read):
    rows = ACTUAL < 2
    with pytest.raises(cc.InputError, match="From 1"):
        read({"label": ACTUAL[rows] + 1, "probs": np.array(LISTS)[rows]})
    with pytest.raises(cc.InputError, match="sorted by size"):
        read({"gold": ACTUAL, "scores": [str(sorted(row, reverse=True)) for row in TABLE.tolist()]})


def test_a_confidence_that_goes_with_one_prediction_is_that_classs_probability(read):
    actual, table = drawn(400, 2)
    predicted = table.argmax(axis=1) ^ (np.arange(400) == 7)
    found = read({"label": actual, "pred": predicted, "confidence": table[:, 1]}).probabilities
    assert found.log_loss.value == pytest.approx(metrics.log_loss(actual, table))


def test_a_chosen_column_may_hold_the_logarithm_of_the_confidence(read):
    found = read({"truth": TRUTH, "pred": GUESS, "logprob": np.log(TABLE.max(axis=1))}, probability="logprob")
    assert found.probabilities.calibration_error.value == pytest.approx(
        read(LAYOUTS["{}"]).probabilities.calibration_error.value
    )


def test_sparks_records(tmp_path):
    records = (
        {
            "label": a,
            "rawPrediction": {"type": 1, "values": np.log(p).tolist()},
            "probability": {"type": 1, "values": p},
            "prediction": g,
        }
        for a, g, p in zip(ACTUAL.tolist(), LIKELIEST.tolist(), TABLE.tolist(), strict=True)
    )
    (tmp_path / "part.jsonl").write_text("\n".join(map(json.dumps, records)))
    assert_whole(cc.from_file(tmp_path / "part.jsonl"))
