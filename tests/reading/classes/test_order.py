"""The order of classes that are a scale."""

import pytest
from sklearn.metrics import cohen_kappa_score

import confusion_calculator as cc
from confusion_calculator.reading import Question, ReadOptions, read_text

PAIRS = [(0, 0)] * 9 + [(0, 1)] * 3 + [(1, 1)] * 7 + [(1, 2)] * 2 + [(2, 2)] * 8 + [(2, 0), (2, 1), (1, 0)]
KAPPA = cohen_kappa_score(*zip(*PAIRS, strict=True), weights="quadratic")


def cases(names):
    return "actual,predicted\n" + "".join(f"{names[a]},{names[p]}\n" for a, p in PAIRS)


def report(tmp_path, text, **options):
    (tmp_path / "run.csv").write_text(text)
    return cc.from_file(tmp_path / "run.csv", **options)


@pytest.mark.parametrize("names", [["low", "medium", "high"], ["Poor", "Fair", "Good"], ["8", "9", "10"]])
def test_a_common_scale_takes_its_own_order(tmp_path, names):
    found = report(tmp_path, cases(names))
    assert (found.labels, found.overall.kappa_quadratic.value) == (names, pytest.approx(KAPPA))


def test_weighted_kappa_waits_for_an_order_that_the_names_do_not_tell(tmp_path):
    names = ["VF", "F", "M"]
    assert not report(tmp_path, cases(names)).overall.kappa_quadratic.defined
    found = report(tmp_path, cases(names), order=["vf", "f", "m"])
    assert (found.labels, found.overall.kappa_quadratic.value) == (names, pytest.approx(KAPPA))


def test_a_pasted_scale_in_alphabetical_order_is_not_weighed_in_it():
    text = ",high,low,medium\nhigh,8,1,1\nlow,0,9,3\nmedium,2,1,7"
    reading = read_text(text)
    assert (reading.matrix.labels, reading.run.view.ordered) == (("high", "low", "medium"), False)
    ordered = read_text(text, ReadOptions(order=tuple(reading.offers[-1].query["order"])))
    assert ordered.matrix.counts == ((9, 3, 0), (1, 7, 2), (1, 1, 8))


def test_an_order_names_every_class_once_and_may_name_more():
    text = cases("ace")
    assert read_text(text, ReadOptions(order=tuple("abce"))).matrix.counts[:2] == ((9, 0, 3, 0), (0, 0, 0, 0))
    for order, said in (("ac", "leaves out “e”"), ("acea", "each class once")):
        with pytest.raises(cc.InputError, match=said):
            read_text(text, ReadOptions(order=tuple(order)))


def test_a_word_among_ratings_is_asked_about():
    text = cases("123") + "2,abstain\n3,abstain\n"
    with pytest.raises(Question) as asked:
        read_text(text)
    assert asked.value.choices[0].query == {"no_answer": "abstain"}
    assert read_text(text, ReadOptions(no_answer=("abstain",))).run.unanswered == (0, 1, 1)
    assert read_text(text, ReadOptions(keep=("abstain",))).run.view.ordered is False
