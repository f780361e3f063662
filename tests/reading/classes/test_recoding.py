"""Two sides that name their classes differently, in a matrix, one file or two. All counts are made up."""

import io
import shlex
from collections import Counter

import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

import confusion_calculator as cc
from confusion_calculator.cli import main
from confusion_calculator.reading import Input, Question, ReadOptions, read_files, read_text
from tests.reading.support import answers, cells_of, counts_of, options_of

# The model calls most melanomas BKL, and most of its MEL are keratoses.
LESIONS = {
    "melanoma": {"MEL": 9, "BKL": 30, "NV": 5, "unsure": 1},
    "keratosis": {"MEL": 14, "BKL": 60, "NV": 4, "unsure": 0},
    "nevus": {"MEL": 12, "BKL": 8, "NV": 300, "mole": 40, "unsure": 2},
}
MEANINGS = {"MEL": "melanoma", "BKL": "keratosis", "NV": "nevus", "mole": "nevus", "unsure": ""}
CASES = pd.DataFrame(
    [(label, word) for label, row in LESIONS.items() for word, cases in row.items() for _ in range(cases)],
    columns=["truth", "prediction"],
).rename_axis("id")
FILES = {
    "matrix": [pd.crosstab(CASES.truth, CASES.prediction).to_csv()],
    "transposed": [pd.crosstab(CASES.prediction, CASES.truth).to_csv()],
    "cases": [CASES.to_csv()],
    "counts": [CASES.value_counts().to_csv()],
    "two files": [CASES[["prediction"]].to_csv(), CASES[["truth"]].to_csv()],
}


def read(kind, query=()):
    inputs = [Input(f"{k}.csv", io.BytesIO(text.encode())) for k, text in enumerate(FILES[kind])]
    return read_files(inputs, options_of(dict(query)))


def expected(meanings):
    return Counter((a, meanings[word]) for a, word in CASES.itertuples(index=False) if meanings[word])


@pytest.mark.parametrize("kind", FILES)
def test_more_words_than_classes_are_guessed_by_name_and_by_cases(kind):
    with pytest.raises(Question) as asked:
        read(kind)
    assert asked.value.recoding.meanings == MEANINGS
    reading = read(kind, asked.value.choices[0].query)
    assert +Counter(cells_of(reading)) == expected(MEANINGS)
    assert (reading.recoding.meanings, sum(reading.run.unanswered)) == (MEANINGS, 3)


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize("change", [{"MEL": "keratosis"}, {"mole": ""}, {"mole": "mole"}, {"unsure": "nevus"}])
def test_any_word_can_be_given_another_meaning(kind, change):
    with pytest.raises(Question) as asked:
        read(kind)
    reading = read(kind, asked.value.recoding._replace(meanings=MEANINGS | change).query)
    assert +Counter(cells_of(reading)) == expected(MEANINGS | change)
    assert reading.recoding.meanings == MEANINGS | change


@pytest.mark.parametrize(
    ("text", "guess"),
    [
        (",Test +,Test -\nSick,50,10\nWell,5,85", {"Test +": "Sick", "Test -": "Well"}),
        (",0,1\ncat,50,10\ndog,5,85", {"0": "cat", "1": "dog"}),
        (",cat,dog\n0,50,10\n1,5,85", {"cat": "0", "dog": "1"}),
        (",bir,map\nbirch,50,10\nmaple,5,85", {"bir": "birch", "map": "maple"}),
        ("actual,predicted,n\n0,False,50\n0,True,10\n1,False,5\n1,True,85", {"False": "0", "True": "1"}),
    ],
)
def test_a_guess_that_needs_no_question_can_be_corrected_too(text, guess):
    reading = read_text(text)
    assert (reading.recoding.meanings, counts_of(reading)) == (guess, [[50, 10], [5, 85]])
    turned = reading.recoding._replace(meanings=dict(zip(guess, reversed(guess.values()), strict=True)))
    assert counts_of(read_text(text, options_of(turned.query))) == [[10, 50], [85, 5]]


def test_the_same_names_on_both_sides_need_no_menus():
    assert read_text(",a,b\na,5,1\nb,2,7").recoding is None
    assert read_text("actual,predicted\na,a\nb,a\nb,b").recoding is None


def test_axes_that_are_numbered_from_0_and_from_1_are_a_question():
    assert counts_of(next(answers(",0,1,2\n1,50,3,7\n2,12,40,1\n3,2,9,66"))) == [[50, 3, 7], [12, 40, 1], [2, 9, 66]]


@pytest.mark.parametrize("kind", ["matrix", "cases"])
def test_the_api_asks_with_the_whole_pairing_and_takes_it(kind, client):
    asked = client.post("/api/v1/read", data=FILES[kind][0]).json["error"]
    reply = client.post("/api/v1/read", data=FILES[kind][0], query_string=asked["choices"][0]["query"]).json
    labels, counts = reply["labels"], reply["counts"]
    cells = {(a, p): n for a, row in zip(labels, counts, strict=True) for p, n in zip(labels, row, strict=True)}
    assert +Counter(cells) == expected(MEANINGS)


@pytest.mark.parametrize("kind", ["matrix", "cases"])
def test_the_command_prints_the_whole_pairing_as_flags_and_python_takes_it(kind, tmp_path, capsys):
    (path := tmp_path / "input.csv").write_text(FILES[kind][0])
    assert main(["report", str(path)]) == 2
    flags = shlex.split(capsys.readouterr().err.splitlines()[1].partition("right): ")[2])
    assert main(["report", str(path), *flags, "--format", "json"]) == 0
    report = cc.from_file(path, recode={word: label for word, label in MEANINGS.items() if label}, no_answer="unsure")
    assert f'"value": {report.overall.accuracy.value}' in capsys.readouterr().out
    assert report.overall.accuracy.value == pytest.approx((9 + 60 + 300 + 40) / (len(CASES) - 3))


RATED = [(a, b) for a in range(1, 6) for b in range(1, 6) for _ in range(max(9 - 6 * abs(a - b), a == 1))]
RATINGS = pd.DataFrame([*RATED, ("abstain", "abstain"), ("abstain", 1), (2, "abstain")], columns=["human", "judge"])


@pytest.mark.parametrize("write", [lambda f: f.to_csv(index=False), lambda f: pd.crosstab(f.human, f.judge).to_csv()])
def test_abstentions_on_both_sides_are_no_further_rating(write, tmp_path):
    text = write(RATINGS.astype(str))
    left_out, kept = answers(text)
    assert (left_out.matrix.labels, left_out.run.unanswered, kept.matrix.size) == (tuple("12345"), (0, 1, 0, 0, 0), 6)
    (path := tmp_path / "ratings.csv").write_text(text)
    kappa = cc.from_file(path, ignore="abstain", no_answer="abstain").overall.kappa_quadratic.value
    assert kappa == pytest.approx(cohen_kappa_score(*zip(*RATED, strict=True), weights="quadratic"))


def test_a_word_for_doubt_that_is_a_step_of_its_scale_is_no_question():
    text = "human,judge\n" + "".join(
        f"{word},{word}\n" * 2 for word in ("disagree", "undecided", "agree", "strongly agree")
    )
    assert read_text(text, ReadOptions()).matrix.size == 4


@pytest.mark.parametrize(
    "pairs",
    [
        {"cat": "A", "dog": "B", "eel": "C"},
        {"class 1": "cluster 2", "class 2": "cluster 3", "class 3": "cluster 1"},
        {"billing": "A", "access": "B"},
        {"low": "y", "high": "y=1"},
    ],
)
def test_a_chance_likeness_of_names_gives_way_to_the_cases(pairs):
    reading = next(answers("truth,prediction\n" + "".join(f"{label},{word}\n" * 20 for label, word in pairs.items())))
    assert reading.matrix.correct == reading.matrix.total == 20 * len(pairs)


@pytest.mark.parametrize("words", [("feline", "canine"), ("1", "2"), ("False", "True")])
def test_a_model_in_rows_of_its_own_may_have_its_own_words(words):
    lines = [f"{i},{name},{i % 2},{own[i % 2]}" for name, own in (("m1", "01"), ("m2", words)) for i in range(40)]
    run = next(answers("\n".join(["id,model,truth,prediction", *lines]), {"model": "model"})).run
    assert run.matrix.counts == run.of_model(1).matrix.counts == ((20, 0), (0, 20))


def test_two_models_that_use_one_word_for_different_classes_are_refused():
    query = {"model": ["pred_a", "pred_b"], "recode": ["0=cat", "1=dog"]}
    with pytest.raises(Question, match="one meaning in all models"):
        read_text("truth,pred_a,pred_b\n" + "cat,0,1\ndog,1,2\n" * 20, options_of(query))
