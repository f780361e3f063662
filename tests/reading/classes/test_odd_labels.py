"""Predictions that are none of the classes: words for no answer, and other words for a class. All are made up."""

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

from confusion_calculator import InputError
from confusion_calculator.reading import ReadOptions, WantedCell, read_text
from tests.reading.columns import COUNTS, GRADED, GRADES, GUESS, NOISE, TRUTH, asked, csv, worded
from tests.reading.support import answers, by_name, cells_of, counts_of


@pytest.mark.parametrize(
    "word",
    [
        "abstain",
        "Indeterminate",
        "parse_error",
        "No answer",
        "timed out",
        "Unable to judge",
        "None",
        "?",
        "I don't know",
    ],
)
def test_a_word_for_no_answer_is_a_question(word):
    text = csv(actual=worded(TRUTH, "fail", "pass"), predicted=worded(GUESS, "fail", "pass")) + f"pass,{word}\n" * 4
    left_out, kept = answers(text)
    assert (counts_of(left_out), left_out.run.unanswered, kept.matrix.size) == (COUNTS, (0, 4), 3)


@pytest.mark.parametrize("code", [-1, 9, 99, -999, "skip"])
def test_a_code_for_no_answer_among_ratings_is_a_question(code):
    left_out, kept = answers(csv(actual=GRADES, predicted=GRADED) + f"2,{code}\n")
    assert (counts_of(left_out), left_out.run.unanswered) == (confusion_matrix(GRADES, GRADED).tolist(), (0, 1, 0, 0))
    assert kept.matrix.total == 121


@pytest.mark.parametrize(("actual", "stray"), [("2", "5"), ("2", "0"), ("cat", "fox")])
def test_a_plain_mistake_is_no_question_and_stays_in_view(actual, stray):
    names = ["", "1", "2", "3", "4"] if actual == "2" else ["", "cat", "dog", "owl", "unknown"]
    reading = read_text(csv(actual=worded(GRADES, *names), predicted=worded(GRADED, *names)) + f"{actual},{stray}\n")
    assert [choice.query for doubt in reading.doubts for choice in doubt.choices] == [{"no_answer": stray}]


@pytest.mark.parametrize(
    ("classes", "words"),
    [
        (("benign", "malignant"), ("negative", "positive")),
        (("0", "1"), ("-1", "1")),
        (("0", "1"), ("1", "-1")),
        (("1", "2"), ("0", "1")),
        (("cat", "dog"), ("0", "1")),
        (("<=50K", ">50K"), ("x=low", "x=high")),
        (("ham", "spam"), ("not spam", "spam")),
    ],
)
def test_other_words_for_two_classes_are_paired_by_the_first_answer(classes, words):
    text = csv(actual=worded(TRUTH, *classes), predicted=worded(GUESS, *words))
    assert "recode" in asked(text).choices[0].query
    assert cells_of(next(answers(text))) == by_name(classes, COUNTS)


@pytest.mark.parametrize("words", [("0", "1", "2", "3"), ("w", "z", "x", "y"), ("1", "2", "3", "four")])
def test_other_words_for_more_classes(words):
    text = csv(actual=GRADES, predicted=worded(GRADED - 1, *words))
    assert counts_of(next(answers(text))) == confusion_matrix(GRADES, GRADED).tolist()


@pytest.mark.parametrize("seed", range(8))
def test_a_poor_model_of_many_rare_classes_is_no_question(seed):
    random = np.random.default_rng(seed)
    actual = random.integers(0, 100, 20 * seed + 20)
    predicted = np.where(random.random(len(actual)) < 0.2, actual, random.integers(0, 99, len(actual)))
    assert read_text(csv(actual=actual, predicted=predicted)).matrix.correct == (actual == predicted).sum()


def test_meaning_comes_before_agreement_in_the_pairings_offered():
    text = csv(actual=worded(TRUTH, "benign", "malignant"), predicted=worded(GUESS, "positive", "negative"))
    assert counts_of(next(answers(text))) == [row[::-1] for row in COUNTS]


def test_other_words_beside_abstentions_take_two_answers():
    text = csv(human=worded(TRUTH, "incorrect", "correct"), judge=worded(GUESS, "fail", "pass")) + "correct,abstain\n"
    assert cells_of(next(answers(text))) == by_name(["incorrect", "correct"], COUNTS)


def test_recode_leaves_a_model_alone_that_uses_the_classes_names():
    text = csv(actual=TRUTH, pred_a=GUESS, pred_b=worded(GUESS, "1", "-1"))
    run = read_text(text, ReadOptions(recode=("1=0", "-1=1"))).run
    assert run.matrix == run.of_model(1).matrix
    assert [list(row) for row in run.matrix.counts] == COUNTS


@pytest.mark.parametrize(
    ("recode", "cause"), [("yes", "LABEL=CLASS"), ("a=7", "no class “7”"), ("c=1", "none of the predictions")]
)
def test_a_recode_that_fits_nothing_is_an_error(recode, cause):
    with pytest.raises(InputError, match=cause):
        read_text(csv(actual=TRUTH, predicted=worded(GUESS, "a", "b")), ReadOptions(recode=(recode,)))


def test_a_class_that_only_the_order_names_has_no_rows():
    options = ReadOptions(order=("0", "1", "2"), cell=WantedCell("2", "0"))
    assert read_text(csv(actual=TRUTH, predicted=GUESS), options).cell_rows.csv == b"line,actual,predicted\r\n"


@pytest.mark.parametrize("word", ["Non-diagnostic", "not evaluable", "Unreadable"])
def test_a_case_that_could_not_be_judged_may_be_unanswered(word):
    guess = worded(np.where(NOISE < 0.1, 2, GUESS), "benign", "malignant", word)
    assert asked(csv(label=worded(TRUTH, "benign", "malignant"), pred=guess)).choices[0].query == {"no_answer": word}


def test_a_code_for_no_answer_is_found_among_codes_for_the_classes():
    text = csv(label=worded(TRUTH, "ham", "spam"), pred=np.where(NOISE < 0.1, -1, GUESS))
    assert asked(text).choices[0].query["no_answer"] == "-1"
