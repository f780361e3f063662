"""Which column is taken as the truth, the prediction or a second model. All cases are made up."""

import numpy as np
import pandas as pd
import pytest

from confusion_calculator import InputError
from confusion_calculator.reading import OPTIONS, ROLES, Question, ReadOptions, Refusal, read_text
from tests.reading.columns import COUNTS, GRADED, GRADES, GUESS, NOISE, SCORE, TRUTH, asked, csv, worded
from tests.reading.support import answers, counts_of, options_of


@pytest.mark.parametrize(
    "name", ["model_id", "model_version", "model", "classifier", "output_id", "model_no", "output_tokens"]
)
@pytest.mark.parametrize("values", [1, np.arange(120) % 3, np.arange(120) // 60 + 1, np.arange(120)], ids="1234")
def test_an_id_or_a_version_is_no_prediction(name, values):
    text = csv(**{name: values}, label=TRUTH, score=SCORE)
    pooled = read_text(text, ReadOptions(pool=(name,)))
    assert (pooled.columns.score, counts_of(pooled)) == ("score", COUNTS)


def test_a_column_called_model_that_predicts_is_the_prediction():
    assert read_text(csv(label=TRUTH, model=GUESS, score=SCORE)).columns.predicted == "model"
    assert read_text(csv(label_id=TRUTH, pred_id=GUESS)).columns.predicted == "pred_id"
    assert counts_of(read_text(csv(label=TRUTH, predicted=0, score=SCORE))) == [[sum(row), 0] for row in COUNTS]


def test_a_model_that_only_guesses_is_still_one_beside_another():
    columns = read_text(csv(label=TRUTH, old_model=GUESS, new_model=np.arange(120) % 2, score=SCORE)).columns
    assert (columns.predicted, columns.second) == ("old_model", "new_model")


@pytest.mark.parametrize("broken", ["", "HTTP 500"])
def test_a_new_model_with_no_usable_answer_is_not_passed_over(broken):
    assert "“new_model”" in asked(csv(label=TRUTH, old_model=GUESS, new_model=broken, score=SCORE)).message[:60]


def test_a_second_model_does_not_stand_in_for_the_first():
    assert "which holds the predicted" in asked(csv(label=TRUTH, a=GUESS, b=TRUTH), second="b").message


def test_models_numbered_like_the_classes_are_not_taken_for_predictions():
    question = asked(csv(model=np.arange(120) // 60, label=TRUTH, answer=GUESS))
    assert question.choices[0].query == {"actual": "label", "predicted": "answer"}


def test_a_numbered_prediction_is_no_second_model():
    reading = read_text(csv(prediction_id=np.arange(120), prediction_label=GUESS, actual_label=TRUTH))
    assert (counts_of(reading), reading.columns.second) == (COUNTS, None)
    assert counts_of(read_text(csv(prediction_id=np.arange(120), label=TRUTH, score=SCORE))) == COUNTS


def test_a_guess_that_mostly_holds_other_values_is_a_question():
    text = csv(label=GRADES, output=np.arange(120) % 8 * 2)
    assert "may not hold the predictions" in asked(text).message
    assert read_text(text, options_of(asked(text).choices[-1].query)).matrix.total == 120


@pytest.mark.parametrize(
    ("truth", "model"),
    [
        ("Expert classification", "AI label"),
        ("radiologist_label", "algorithm_label"),
        ("Manual classification", "Automatic class"),
        ("label", "classification"),
        ("label", "LLM classification"),
    ],
)
def test_who_gave_a_label_tells_which_is_the_truth(truth, model):
    assert counts_of(read_text(csv(**{model: GUESS, truth: TRUTH}))) == COUNTS


@pytest.mark.parametrize("names", [("Nurse label", "Panel classification"), ("label", "Expert classification")])
def test_two_names_that_could_each_be_the_truth_are_a_question(names):
    found = [counts_of(reading) for reading in answers(csv(**dict(zip(names, (TRUTH, GUESS), strict=True))), depth=1)]
    assert sorted(found) == sorted([COUNTS, np.transpose(COUNTS).tolist()])


@pytest.mark.parametrize("end", ["", "_output"])
def test_what_was_expected_is_first_offered_as_the_truth(end):
    text = csv(id=np.arange(120), **{f"actual{end}": GUESS, f"expected{end}": TRUTH})
    assert counts_of(next(answers(text))) == COUNTS


@pytest.mark.parametrize(
    "columns",
    [
        {"age": 30 + 40 * SCORE, "outcome": TRUTH},
        {"glucose": 30.5 + np.arange(120) % 7, "outcome": TRUTH},
        {"male": (NOISE > 0.5) * 1, "score": SCORE},
        {"flagged": GUESS, "score": SCORE},
    ],
    ids=lambda columns: ",".join(columns),
)
def test_columns_are_not_taken_for_classes_and_scores_only_for_want_of_others(columns):
    text = csv(id=np.arange(120), **columns)
    assert asked(text).columns.names == ("id", *columns)
    score, actual = columns if "outcome" in columns else list(columns)[::-1]
    assert read_text(text, ReadOptions(actual=actual, score=score)).matrix.total == 120


def test_unnamed_columns_that_behave_as_classes_and_scores_are_read_with_a_doubt():
    for text in (csv(id=np.arange(120), sick=TRUTH, score=SCORE), csv(label=TRUTH, marker=SCORE)):
        reading = read_text(text)
        assert counts_of(reading) == COUNTS
        assert [doubt.text for doubt in reading.doubts] == [note for note in reading.notes if "No column" in note] != []


def test_two_rows_of_scores_are_no_shares():
    assert counts_of(read_text("label,score\n1,0.9\n0,0.2")) == [[1, 0], [0, 1]]


@pytest.mark.parametrize("write", ["|".join, "; ".join, ", ".join, " ".join, "+".join, str])
def test_sets_of_labels_are_no_classes_unasked(write):
    sets = [["bug"], ["ui"], ["docs"], ["bug", "ui"], ["docs", "ui"]] * 3
    text = csv(actual=list(map(write, sets)), predicted=[write(labels[::-1]) for labels in sets])
    assert "sets of labels" in asked(text).message
    assert next(answers(text)).matrix.correct == 15


@pytest.mark.parametrize(
    "names",
    [
        ("3", "4", "3+4", "4+3"),
        ("1", "5", "1,5", "5,1"),
        ("good", "bad", "very good", "very bad"),
        ("tench, Tinca tinca", "goldfish, Carassius auratus", "hen", "jay"),
        ("left, mild", "left, severe", "right, mild", "right, severe"),
        ("cat", "dog", "cat/dog", "owl"),
    ],
)
def test_a_name_with_marks_in_it_is_one_class(names):
    assert read_text(csv(actual=worded(GRADES - 1, *names), predicted=worded(GRADED - 1, *names))).matrix.size == 4


@pytest.mark.parametrize("gap", ["", "NA", "NaN", "-"])
@pytest.mark.parametrize("places", [(3,), (3, 4), (0, 1, 2), (50, 51, 119)])
def test_gaps_in_unnamed_columns_leave_the_columns_to_choose(gap, places):
    first, second = (worded(codes, "cat", "dog").astype(object) for codes in (TRUTH, GUESS))
    first[places[0]], second[list(places)] = gap, gap
    question = asked(csv(id=np.arange(120), first=first, second=second, site=worded(GRADES % 2, "North", "South")))
    assert question.choices[0].query == {"actual": "first", "predicted": "second"}


def test_a_few_numbers_within_an_even_table_are_no_matrix():
    text = "label,n,gpt,score,confidence\n2,7,2,NA,1e99\n2,0,1,NA,1e-300\n3,2,1,-1e99,1e99\n"
    assert asked(text + "abstain,1,abstain,1e99,1e99\n1,1,2,-1e99,-1e99").columns


@pytest.mark.parametrize(
    "text",
    [
        csv(actual=["a"] * 30, predicted="a", other="b"),
        "actual,predicted,n\na,a,2\nb,b,-1",
        csv(epoch=np.arange(30), precision=NOISE[:30].round(2), recall=SCORE[:30], kind=["a", "b", "c"] * 10),
    ],
    ids=["one class", "a negative count", "metrics"],
)
def test_a_refused_table_still_gives_its_columns(text):
    refusal = asked(text)
    assert refusal.columns.names == tuple(text.partition("\n")[0].split(","))
    assert refusal.preview
    assert isinstance(refusal, Refusal) or "Choose" in refusal.message


@pytest.mark.parametrize(("first", "skipped"), [("a,", (1, 0)), (",a", ())])
def test_a_first_row_with_one_label_and_no_header_is_in_the_ledger(first, skipped):
    run = read_text(f"{first}\na,a\na,b\nb,b\nb,b\na,a").run
    assert (run.source.rows, run.source.counted, run.unanswered) == (6, 5, skipped)


def test_rare_classes_without_a_prediction_are_cases_where_their_rows_are_filled():
    actual = ["a", "b"] * 20 + [f"rare{i}" for i in range(10)]
    run = read_text(csv(id=np.arange(50), actual=actual, predicted=actual[:40] + [""] * 10)).run
    assert (run.matrix.correct, sum(run.sizes)) == (40, 50)
    *_, counted = answers(csv(actual=actual, predicted=actual[:40] + [""] * 10))
    assert sum(counted.run.sizes) == 50
    assert "may be a remark" in asked(csv(actual=actual, predicted=actual[:40] + [""] * 10)).message


def test_blanks_in_a_second_score_take_no_rows_from_the_first():
    text = csv(label=TRUTH, a=SCORE, b=np.where(TRUTH & GUESS, np.nan, NOISE))
    run = read_text(text, ReadOptions(score="a", second_score="b")).run
    assert ([list(row) for row in run.matrix.counts], run.unanswered) == (COUNTS, ())
    assert run.of_model(1).unanswered == (0, COUNTS[1][1])


@pytest.mark.parametrize(
    ("text", "query"),
    [
        (csv(actual=TRUTH, predicted=GUESS, a=1, b=2), {"by": ["a", "b"]}),
        (csv(actual=TRUTH, predicted=GUESS), {"class_sizes": "10,20"}),
        (csv(actual=TRUTH, predicted=GUESS), {"rows": "predicted"}),
        (csv(actual=TRUTH, score=SCORE), {"no_answer": "0"}),
        (csv(actual=TRUTH, score=SCORE), {"recode": "0=1"}),
        ("50,10\n5,85", {"unit": "patient"}),
        ("50,10\n5,85", {"recode": "a=b"}),
    ],
    ids=lambda value: "" if isinstance(value, str) else next(iter(value)),
)
def test_an_option_that_would_have_no_effect_is_an_error(text, query):
    with pytest.raises(InputError) as refused:
        read_text(text, options_of(query))
    assert refused.value.field in query


def test_each_menu_choice_gives_a_reading_with_that_column_in_its_role():
    other, site = np.where(NOISE < 0.8, TRUTH, 1 - TRUTH), worded(GRADES % 2, "x", "y")
    text = csv(actual=TRUTH, pred=GUESS, rival=other, p=SCORE, q=NOISE, site=site, ward=np.arange(120) // 4, w2=GRADES)
    steps = [("second", "rival"), ("predicted", "rival"), ("by", "site"), ("score", "p"), ("second_score", "q")]
    steps += [("predicted", "pred"), ("model", "rival", "pred"), ("predicted", "pred"), ("unit", "ward"), ("model",)]
    steps += [("probability", "p"), ("probability",)]
    steps += [("actual", "pred"), ("weight", "w2"), ("unit",), ("stratum", "site"), ("count", "w2"), ("score", "p")]
    assert {"rater", "item", "case", "label", *(role for role, *_ in steps)} == set(ROLES) <= set(OPTIONS)
    query, columns = {}, read_text(text).columns
    assert columns.values["site"] == ("x", "y")
    for role, *names in steps:
        query |= columns.choosing(role, *names)
        columns = read_text(text, options_of(query)).columns
        assert columns.of(role) == tuple(names)


@pytest.mark.parametrize("names", [("pred_v1", "pred_v2"), ("pred_a", "pred_b"), ("model_1", "model_2")])
@pytest.mark.parametrize("broken", ["", "HTTP 500"])
def test_one_of_a_series_of_models_is_not_passed_over(names, broken):
    text = csv(label=TRUTH, **{names[0]: GUESS, names[1]: broken})
    assert f"“{names[1]}”" in asked(text).message[:60]
    assert counts_of(read_text(text, ReadOptions(predicted=names[0], second=""))) == COUNTS


def test_a_series_of_columns_that_are_no_labels_is_no_model():
    labels = {"label": worded(TRUTH, "cat", "dog"), "pred": worded(GUESS, "cat", "dog")}
    columns = read_text(csv(**labels, pred_0=1 - GUESS, pred_1=GUESS)).columns
    assert (columns.predicted, columns.second) == ("pred", None)


def test_a_new_model_beside_a_plain_prediction_is_the_second():
    columns = read_text(csv(label=TRUTH, pred=GUESS, new_model=1 - TRUTH)).columns
    assert (columns.predicted, columns.second) == ("pred", "new_model")


@pytest.mark.parametrize(
    "column",
    [{"prediction_correct": (GUESS == TRUTH) * 1}, {"pred_match": GUESS == TRUTH}, {"prediction_time": NOISE}],
)
def test_a_fact_about_the_prediction_is_not_the_prediction(column):
    assert "which holds the predicted" in asked(csv(label=TRUTH, **column, out=GUESS)).message
    assert read_text(csv(label=TRUTH, **column, model=GUESS)).columns.predicted == "model"


@pytest.mark.parametrize("guess", [GUESS, GUESS == 1], ids=["numbers", "truths"])
def test_a_match_may_be_what_is_predicted(guess):
    assert counts_of(read_text(csv(label=TRUTH, predicted_match=guess))) == COUNTS


def test_a_flag_for_the_new_model_is_no_model():
    assert read_text(csv(label=TRUTH, pred=GUESS, is_new_model=np.arange(120) % 2)).columns.second is None


def test_a_broken_second_model_can_be_done_without():
    assert asked(csv(label=TRUTH, pred_a=GUESS, pred_b="")).choices[0].query == {"second": ""}


@pytest.mark.parametrize("model", [{"pred": GUESS}, {"score": SCORE}])
def test_training_rows_without_predictions_are_not_unanswered(model):
    frame = pd.DataFrame({"label": TRUTH, **model, "split": "test"})
    rest = pd.DataFrame({"label": TRUTH, "split": "train"})
    reading = read_text(pd.concat([frame, rest]).to_csv(index=False))
    assert (counts_of(reading), reading.run.unanswered, reading.run.source.left_out[0].rows) == (COUNTS, (), 120)
    reading = read_text(pd.concat([frame, rest.assign(split="val")]).to_csv(index=False))
    assert (sum(reading.run.unanswered), reading.doubts[0].choices[0].query) == (120, {"where": "split=test"})


@pytest.mark.parametrize("model", [{"pred": GUESS}, {"score": SCORE}])
@pytest.mark.parametrize("flag", [{"is_gold": np.arange(120) % 2}, {"has_ground_truth": 1}, {"human_reviewed": 0}])
def test_a_flag_that_is_named_like_the_truth_brings_a_question(flag, model):
    text, chosen = csv(**flag, label=TRUTH, **model), {key: key for key in model if key == "score"}
    assert counts_of(read_text(text, options_of(asked(text, **chosen).choices[0].query))) == COUNTS


def test_a_column_that_is_worked_out_from_the_truth_is_not_taken_for_it():
    assert asked(csv(label=TRUTH, pred=GUESS, true_positive=TRUTH * GUESS)).choices[0].query["actual"] == "label"
    assert asked(csv(topic_gold=NOISE < 0.5, tone=TRUTH, tone_pred=GUESS)).choices[0].query["actual"] == "tone"


def test_a_truth_with_a_longer_name_stands_where_it_behaves_as_one():
    noisy = np.where(NOISE < 0.1, 1 - TRUTH, TRUTH)
    for label in (TRUTH, GUESS, noisy):
        assert read_text(csv(label=label, true_tone=TRUTH, pred=GUESS)).columns.actual == "true_tone"


def test_row_numbers_called_n_are_not_taken_as_counts():
    assert "“n” may say how many" in asked(csv(n=np.arange(120), label=TRUTH, pred=GUESS)).message


def test_one_set_of_labels_that_also_stand_alone_brings_a_question():
    labels = worded(np.where(NOISE < 0.2, 2, TRUTH), "cat", "dog", "cat,dog")
    assert "sets of labels" in asked(csv(label=labels, pred=worded(GUESS, "cat", "dog"))).message


@pytest.mark.parametrize(
    "names", [("gpt4_pred", "claude_pred"), ("pred_svm", "pred_forest"), ("a_b_output", "c_output")]
)
@pytest.mark.parametrize("failures", [[""], ["ERROR"], ["timeout", "", "Error: rate limit"], ["N/A"]])
def test_a_model_that_failed_on_every_case_is_not_passed_over(names, failures):
    rows = [("spam", "spam"), ("ham", "ham"), ("ham", "spam")] * 20
    text = f"label,{','.join(names)}\n" + "".join(
        f"{a},{p},{failures[i % len(failures)]}\n" for i, (a, p) in enumerate(rows)
    )
    with pytest.raises(Question) as asked:
        read_text(text)
    assert names[1] in asked.value.message or "N/A" in asked.value.message
    assert read_text(text, ReadOptions(second="")).matrix.counts == ((20, 20), (0, 20))


@pytest.mark.parametrize(
    "header", ["label,pred_svm,pred_error", "label,pred_label,pred_notes", "species,predicted_species,predicted_by"]
)
def test_a_blank_column_about_the_prediction_is_no_model(header):
    reading = read_text(f"{header}\n" + "cat,cat,\ndog,dog,\ncat,dog,\n" * 20)
    assert reading.matrix.counts == ((20, 20), (0, 20))


@pytest.mark.parametrize("separator", "\t,;")
def test_a_row_whose_labels_read_like_a_header_is_a_case(separator):
    rows = ["Average przewidywana", "actual actual", "Average Average", "actual przewidywana"] * 5
    matrix = read_text("\n".join(["actual predicted", *rows]).replace(" ", separator)).matrix
    assert (matrix.labels, matrix.counts) == (("actual", "Average", "przewidywana"), ((5, 0, 5), (0, 5, 5), (0, 0, 0)))
