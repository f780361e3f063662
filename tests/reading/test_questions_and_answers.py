"""What the reader asks, and where each answer leads. All counts are made up."""

import json

import pandas as pd
import pytest

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.matrix import Pairing
from confusion_calculator.core.origin import LeftOut, Source
from confusion_calculator.reading import Question, ReadOptions, read_text
from tests.reading.support import answers, by_name, cells_of, counts_of, offered

GOOD, POOR = [[9, 1], [2, 8]], [[2, 8], [7, 3]]


def rows(counts, *more, labels="ab"):
    return "".join(",".join((*pair, *more)) + "\n" for pair, n in by_name(labels, counts).items() for _ in range(n))


def choices_of(text, **options):
    with pytest.raises(Question) as asked:
        read_text(text, ReadOptions(**options))
    return [dict(choice.query) for choice in asked.value.choices]


@pytest.mark.parametrize("times", [1, 400])
@pytest.mark.parametrize(
    ("column", "first", "wanted"),
    [
        ("split", "train", "test"),
        ("Stage", "Training", "Validation"),
        ("is_train", "True", "False"),
        ("model", "v2", "v1"),
        ("model_name_or_path", "roberta", "bert"),
        ("judge_model", "small", "large"),
        ("prompt_version", "v2", "v1"),
        (".config", "Preprocessor1_Model2", "Preprocessor1_Model1"),
    ],
)
def test_splits_and_models_are_not_pooled_unasked(column, first, wanted, times):
    text = f"actual,predicted,{column}\n" + rows(GOOD, first) * times + rows(POOR, wanted)
    ways = [{"where": f"{column}={wanted}"}, {"where": f"{column}={first}"}, {"pool": column}]
    assert choices_of(text)[:3] == ways
    chosen, _, pooled, apart = answers(text)
    assert len(apart.run.groups or apart.run.view.ranked) == 2
    assert counts_of(chosen) == POOR
    assert chosen.run.source == Source(20 * times + 20, 20, (LeftOut(f"{column} is not {wanted}", 20 * times, 2),))
    assert pooled.matrix.total == 20 * times + 20


@pytest.mark.parametrize("stale", ["Total,,25", "All,All,25", "a Total,,11\nb Total,,10\nGrand Total,,21"])
def test_totals_in_long_form_that_do_not_add_up_are_no_classes_unasked(stale):
    text = f"actual,predicted,n\na,a,9\na,b,1\nb,a,2\nb,b,8\n{stale}"
    left_out, kept = answers(text)
    assert (counts_of(left_out), left_out.run.skipped) == (GOOD, 0)
    assert len(kept.matrix.labels) > 2


def test_long_forms_joined_without_a_header_are_not_one_case_a_row_unasked():
    text = "actual,predicted,total\n" + "a,a,9\na,b,1\nb,a,2\nb,b,8\n" + "a,a,2\na,b,8\nb,a,7\n"
    assert counts_of(next(answers(text))) == [[11, 9], [9, 8]]


def test_counts_for_each_site_under_any_name_are_not_one_case_a_row_unasked():
    sites = {"north": GOOD, "south": POOR}
    lines = [f"{site},{a},{p},{n}" for site, counts in sites.items() for (a, p), n in by_name("ab", counts).items()]
    assert counts_of(next(answers("\n".join(["site,actual,predicted,patients", *lines])))) == [[11, 9], [9, 11]]


def test_a_shuffled_index_is_not_taken_for_counts():
    frame = pd.DataFrame({"y_true": list("aab"), "y_pred": list("abb")}, index=[73, 18, 118])
    assert counts_of(next(answers(frame.to_csv()))) == [[1, 1], [0, 1]]


def test_a_second_answer_keeps_the_first():
    parts = (rows(POOR if (s, m) == ("test", "x") else GOOD, s, m) for s in ("train", "test") for m in "xy")
    assert counts_of(next(answers("actual,predicted,split,model\n" + "".join(parts)))) == POOR


@pytest.mark.parametrize(
    ("column", "one", "another"), [("split", "test", "test"), ("split", "1", "2"), ("site", "x", "y")]
)
def test_folds_and_groups_are_counted_together(column, one, another):
    assert counts_of(read_text(f"actual,predicted,{column}\n" + rows(GOOD, one) + rows(POOR, another))) == [
        [11, 9],
        [9, 11],
    ]


def test_where_takes_any_of_a_column_s_values():
    text = "actual,predicted,a=b\n" + rows(GOOD, "x=1") + rows(POOR, "Y") + rows(GOOD, "z")
    assert counts_of(read_text(text, ReadOptions(where=("a=b=x=1", "a=b=y")))) == [[11, 9], [9, 11]]


@pytest.mark.parametrize(
    ("text", "where", "cause"),
    [
        ("actual,predicted,site\n" + rows(GOOD, "x"), "site=y", "No row has “y”.*“x”"),
        ("actual,predicted,site\n" + rows(GOOD, "x"), "place=x", "no column called “place”"),
        ("actual,predicted,site\n" + rows(GOOD, "x"), "site", "COLUMN=VALUE"),
        (",a,b\na,9,1\nb,2,8", "site=x", "matrix of counts"),
    ],
)
def test_a_where_that_selects_nothing_is_an_error(text, where, cause):
    with pytest.raises(InputError, match=cause):
        read_text(text, ReadOptions(where=(where,)))


@pytest.mark.parametrize("times", [1, 400])
@pytest.mark.parametrize("column", ["weight", "sample_weight", "Survey Weights", "wt"])
def test_weights_are_not_ignored_unasked(column, times):
    text = f"actual,predicted,{column}\n" + rows(GOOD, "1") * times
    assert read_text(text).matrix.total == 20 * times
    with pytest.raises(Question, match="looks like a weight"):
        read_text(text + "a,b,12.5\n")
    assert next(answers(text + "a,b,12.5\n")).matrix.total == 20 * times + 1


@pytest.mark.parametrize("column", ["num_tokens", "token_count", "n_words", "latency"])
def test_a_count_of_something_else_is_not_taken_for_cases(column):
    assert choices_of(f"actual,predicted,{column}\na,a,120\na,b,88\nb,b,301\nb,a,45")[0] == {"count": ""}


@pytest.mark.parametrize("text", ["actual,predicted\n{}", "actual,predicted,n\n{long}", ",a,b,x,y\n{matrix}"])
def test_ignored_and_unanswered_labels_in_every_kind_of_table(text):
    counts = [[9, 1, 0, 4], [2, 8, 0, 1], [5, 5, 0, 1], [0, 0, 0, 0]]
    long = "".join(f"{a},{p},{n}\n" for (a, p), n in by_name("abxy", counts).items() if n)
    matrix = "".join(",".join(map(str, [label, *row])) + "\n" for label, row in zip("abxy", counts, strict=True))
    reading = read_text(
        text.format(rows(counts, labels="abxy"), long=long, matrix=matrix), ReadOptions(ignore=("x",), no_answer=("Y",))
    )
    assert (reading.matrix.labels, counts_of(reading)) == (("a", "b"), GOOD)
    assert (reading.run.unanswered, reading.run.skipped) == ((4, 1), 5)


def test_a_class_that_is_only_predicted_can_be_made_no_answer():
    assert offered(read_text("actual,predicted\n" + rows(GOOD) + "a,pass\nb,pass\n")) == [{"no_answer": "pass"}]


def test_a_class_that_was_never_answered_stays_a_class():
    reading = read_text("actual,predicted\n" + rows(GOOD) + "c,\n" * 3)
    assert (reading.matrix.labels, reading.run.unanswered) == (("a", "b", "c"), (0, 0, 3))


def test_blanks_in_one_model_take_no_rows_from_the_other():
    reading = read_text("actual,pred_a,pred_b\n" + rows(GOOD, "a") + rows(POOR, "") + "b,,b\n")
    assert (counts_of(reading), reading.run.unanswered) == ([[11, 9], [9, 11]], (0, 1))
    assert (reading.run.of_model(1).matrix.counts, reading.run.of_model(1).unanswered) == (((10, 0), (10, 1)), (10, 10))
    assert reading.run.pairing(reading.run.of_model(1)) == Pairing(8 + 5, 1 + 1)


@pytest.mark.parametrize(
    ("more", "labels", "asks"),
    [
        ("NA,a\n", "ab", False),
        ("a,NA\n" * 30, "ab", False),
        ("NA,a\n" * 10, "ab", True),
        ("NA,NA\n" * 30, "ab", True),
        ("NA,NA\nNA,yes\nno,NA\n", ("yes", "no"), True),
        ("EU,NA\n", ("EU", "APAC"), True),
    ],
)
def test_na_is_missing_unless_it_could_be_a_class(more, labels, asks):
    found = [
        "NA" in reading.matrix.labels for reading in answers("actual,predicted\n" + rows(GOOD, labels=labels) + more)
    ]
    assert sorted(found) == ([False, True] if asks else [False])


def test_spellings_that_behave_as_classes_are_a_question():
    text = "actual,predicted\n" + rows(POOR, labels="aA") + "b,b\n" * 2
    assert [reading.matrix.correct for reading in answers(text)] == [7, 22]
    assert read_text("actual,predicted\n" + rows(GOOD) + rows(GOOD, labels="AB")).matrix.size == 2


@pytest.mark.parametrize("write", [pd.DataFrame.to_json, lambda frame: str(frame.to_dict())])
def test_an_object_of_objects_may_lie_either_way(write):
    crosstab = pd.DataFrame(GOOD, index=["a", "b"], columns=["a", "b"])
    assert [counts_of(reading) for reading in answers(write(crosstab))] == [GOOD, [[9, 2], [1, 8]]]


def test_an_object_that_leaves_pairs_out_was_not_written_by_pandas():
    assert counts_of(read_text(json.dumps({"a": {"a": 9, "b": 1}, "b": {"b": 8}}))) == [[9, 1], [0, 8]]


@pytest.mark.parametrize("text", ["90\t10\n20\t80", ",a,b,c\na,80,10,9\nb,5,90,5\nc,0,25,75", "[[90, 20], [10, 80]]"])
def test_whole_numbers_that_add_up_to_100_may_be_percentages(text):
    assert choices_of(text) == [{"shares": "false"}, {"shares": "true"}]
    assert read_text(text, ReadOptions(shares=False)).matrix.total in (200, 299)
    with pytest.raises(Question, match="class sizes"):
        read_text(text, ReadOptions(shares=True))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("90 10\n20 80", {"class_sizes": (10, 10)}),
        (",a,b,n\na,90,10,10\nb,20,80,10", {}),
        (",a,b,Support\na,.9,.1,10\nb,.2,.8,10", {}),
    ],
)
def test_sizes_turn_percentages_into_counts(text, options):
    assert counts_of(read_text(text, ReadOptions(**options))) == GOOD


def test_several_matrices_can_each_be_chosen():
    text = ",a,b\na,9,1\nb,2,8\n\n,a,b\na,2,8\nb,7,3"
    assert [counts_of(reading) for reading in answers(text)] == [GOOD, POOR]
    with pytest.raises(InputError, match="from 1 to 2"):
        read_text(text, ReadOptions(table="3"))


@pytest.mark.parametrize("last", ["Total,40,70", "Precision,71,64"])
def test_a_margin_that_arithmetic_does_not_bear_out_is_a_question(last):
    assert [reading.matrix.size for reading in answers(f",a,b\na,50,10\nb,5,85\n{last}")] == [2, 3]


@pytest.mark.parametrize("times", [1, 400])
@pytest.mark.parametrize("header", ["predicted,actual", "y_pred,y_true"])
def test_a_header_that_comes_again_in_another_order_is_followed(header, times):
    text = "actual,predicted\n" + rows(GOOD) * times + f"{header}\n" + rows(POOR)
    assert counts_of(read_text(text)) == [[9 * times + 2, times + 7], [2 * times + 8, 8 * times + 3]]


@pytest.mark.parametrize(
    "title", ["Trained on 900 rows of ground truth", "Errors across predicted classes", "Row 4 predicted badly"]
)
def test_prose_is_no_statement_about_the_axes(title):
    assert cells_of(read_text(f"{title}\n,a,b\na,9,1\nb,2,8")) == by_name("ab", GOOD)


def test_the_preview_marks_each_cell():
    reading = read_text("Run 3\n,,Predicted\n,,a,b,Total,Recall\nActual,a,9,1,10,0.9\n,b,2,8,10,0.8")
    assert [[role for text, role in row.cells if text] for row in reading.preview] == [
        ["unused"],
        ["caption"],
        ["class", "class", "total", "rate"],
        ["caption", "class", "count", "count", "total", "rate"],
        ["class", "count", "count", "total", "rate"],
    ]
    _, missing, counted, *_ = read_text("id,actual,predicted\n1,,a\n2,a,a\n3,b,a").preview
    assert (missing.line, missing.left_out) == (2, "no actual label")
    assert counted.cells == (("2", "unused"), ("a", "actual"), ("a", "predicted"))


@pytest.mark.parametrize(
    ("column", "cells"),
    [("qty", "a,a,30 a,b,2 b,a,1 b,b,40 a,a,7"), ("total", "a,a,1 a,b,2 b,a,3 b,b,4")],
)
def test_counts_that_repeat_a_pair_or_look_like_row_numbers_are_asked_about(column, cells):
    assert {"count": column} in choices_of("\n".join([f"actual,predicted,{column}", *cells.split()]))
