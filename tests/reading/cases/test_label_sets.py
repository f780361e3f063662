"""Sets of labels are read as people save them."""

import numpy as np
import pandas as pd
import pytest

import confusion_calculator as cc
from confusion_calculator.reading import Question, ReadOptions, read_text
from tests.tagged import (
    ACTUAL,
    LAYOUTS,
    PREDICTED,
    TAGS,
    assert_like_scikit_learn,
    in_cells,
    in_flags,
    in_long_form,
    lists,
)


@pytest.fixture
def read(tmp_path):
    def read(frame, truth=None, **options):
        frame.to_csv(tmp_path / "predictions.csv", index=False)
        if truth is not None:
            truth.to_csv(tmp_path / "truth.csv", index=False)
        return cc.from_file(
            tmp_path / "predictions.csv", truth=None if truth is None else tmp_path / "truth.csv", **options
        )

    return read


@pytest.mark.parametrize("frame", LAYOUTS.values(), ids=LAYOUTS)
def test_each_layout_is_offered_first_and_gives_scikit_learns_figures(frame, read):
    with pytest.raises(Question) as asked:
        read_text(frame.to_csv(index=False))
    assert asked.value.choices[0] == ("Judge each label", {"sets": "true"})
    assert_like_scikit_learn(read(frame, sets=True))


@pytest.mark.parametrize("cases", [300, 30_000])
@pytest.mark.parametrize("kind", ["json", "jsonl", "parquet", "frame"])
def test_real_lists(kind, cases, tmp_path):
    actual, predicted = (np.tile(flags, (cases // 300, 1)) for flags in (ACTUAL, PREDICTED))
    frame, file = in_cells(list, actual, predicted), tmp_path / f"cases.{kind}"
    if kind == "parquet":
        frame.to_parquet(file)
    else:
        frame.to_json(file, orient="records", lines=kind == "jsonl")
    source = (lambda **how: cc.from_frame(frame, **how)) if kind == "frame" else lambda **how: cc.from_file(file, **how)
    with pytest.raises(cc.InputError, match="Judge each label: sets=True"):
        source()
    assert_like_scikit_learn(source(sets=True), actual, predicted)


@pytest.mark.parametrize("write", [str, lambda row: " ".join(map(str, row))], ids=["lists", "spaces"])
def test_labels_that_are_numbers(write, read):
    frame = pd.DataFrame({"y_true": lists(ACTUAL, range(5)), "y_pred": lists(PREDICTED, range(5))}).map(write)
    assert_like_scikit_learn(read(frame.assign(id=range(300)), sets=True), names=list("01234"))


def test_rows_of_flags_in_a_cell(read):
    frame = pd.DataFrame({"y_true": ACTUAL.tolist(), "y_pred": PREDICTED.tolist()})
    with pytest.raises(cc.InputError, match="Judge each label"):
        read(frame)
    assert_like_scikit_learn(read(frame, sets=True), names=list("01234"))


def test_long_form_by_its_labels_is_asked_about_and_then_read(read):
    with pytest.raises(cc.InputError, match="Judge each label"):
        read(in_long_form(), by="tag")
    assert_like_scikit_learn(read(in_long_form(), by="tag", sets=True))
    assert read(in_long_form(), by="tag", sets=False).total == ACTUAL.size
    renamed = in_long_form().rename(columns={"tag": "criterion"})
    assert "The figures pool them" in " ".join(read(renamed, by="criterion").notes)
    assert_like_scikit_learn(read(renamed, sets=True))


def test_one_hot_rows_are_classes(read):
    actual, predicted = np.eye(3, dtype=int)[np.random.default_rng(0).integers(3, size=(2, 60))]
    frame = pd.DataFrame(
        np.c_[actual, predicted], columns=[f"{side}_{name}" for side in ("true", "pred") for name in "abc"]
    )
    for report in (read(frame), read(frame, sets=True), cc.from_label_sets(actual, predicted, labels="abc")):
        assert (report.label_sets, report.labels, report.counts) == (None, list("abc"), (actual.T @ predicted).tolist())


def test_spellings_gaps_and_failures(read):
    frame = pd.DataFrame(
        [["Bug; ui", "ui ;bug;"], ["bug", ""], ["", ""], ["ui;bug", "ERROR"], ["bug", "bug;bug"]],
        columns=["actual", "predicted"],
    ).assign(id=list("abcde"))
    report = read(frame, sets=True)
    assert [(each.label, each.tp, each.fp, each.fn) for each in report.label_sets.labels] == [
        ("bug", 2, 0, 1),
        ("ui", 1, 0, 0),
    ]
    assert (report.label_sets.cases, report.unanswered, report.label_sets.exact_match.value) == (4, [1, 0], 0.75)


def test_beside_lists_a_blank_is_no_set(read):
    frame = in_cells(str)
    frame.loc[:9, "tags"], frame.loc[10:14, "predicted_tags"] = None, None
    report = read(frame, sets=True)
    assert_like_scikit_learn(report, ACTUAL[15:], PREDICTED[15:])
    assert (sum(report.unanswered), report.source.counted) == (5, 290)


@pytest.mark.parametrize("frame", [in_cells(";".join), in_flags(), in_long_form()], ids=["cells", "flags", "long"])
def test_filters_and_units(frame, read):
    case = frame.get("ticket_id", frame.index)
    frame = frame.assign(language=np.where(case < 200, "en", "de"), customer=[f"c{i // 4}" for i in case])
    report = read(frame, sets=True, where={"language": "en"}, unit="customer")
    assert_like_scikit_learn(report, ACTUAL[:200], PREDICTED[:200])
    direct = cc.from_label_sets(ACTUAL[:200], PREDICTED[:200], labels=TAGS, unit=np.arange(200) // 4)
    assert (report.label_sets.units, report.averages) == (50, direct.averages)


def test_counts(read):
    frame = in_cells(";".join).groupby(["tags", "predicted_tags"]).size().reset_index(name="count")
    with pytest.raises(cc.InputError, match="how many cases"):
        read(frame, sets=True)
    assert_like_scikit_learn(read(frame, sets=True, count="count"))


def one_side(flags, layout):
    cells = pd.DataFrame({"id": [f"t{i}" for i in range(len(flags))], "tags": lists(flags)})
    wide = pd.concat([cells.id, pd.DataFrame(flags, columns=TAGS)], axis=1)
    return {
        "cells": cells.assign(tags=cells.tags.map("|".join)),
        "flags": wide,
        "a row for each label given": cells.explode("tags").fillna(""),
        "a flag for each label": wide.melt("id", var_name="tag").sort_values("id"),
    }[layout]


@pytest.mark.parametrize("layout", ["cells", "flags", "a row for each label given", "a flag for each label"])
def test_a_second_file_of_truth(layout, read):
    predictions, truth = one_side(PREDICTED, layout)[::-1], one_side(ACTUAL, layout)
    with pytest.raises(cc.InputError, match=r"\n  Judge each label"):
        read(predictions, truth)
    assert_like_scikit_learn(read(predictions, truth, sets=True))
    truth["language"] = np.where(truth.id.str[1:].astype(int) < 200, "en", "de")
    assert_like_scikit_learn(read(predictions, truth, sets=True, where="language=en"), ACTUAL[:200], PREDICTED[:200])


def test_a_case_without_a_row_is_unanswered_but_in_long_form_has_no_label(read):
    report = read(one_side(PREDICTED, "cells")[20:], one_side(ACTUAL, "cells")[:290], sets=True)
    assert_like_scikit_learn(report, ACTUAL[20:290], PREDICTED[20:290])
    assert sum(report.unanswered) == 20
    given = one_side(PREDICTED, "a row for each label given").query("tags != ''")
    assert_like_scikit_learn(read(given, one_side(ACTUAL, "cells"), sets=True))


def test_a_label_whose_column_one_side_lacks(read):
    assert_like_scikit_learn(read(in_flags().drop(columns="pred_shipping"), sets=True))
    frame = in_flags("{}", "{}_pred").drop(columns="shipping_pred")
    with pytest.raises(cc.InputError, match="keep='shipping'"):
        read(frame, sets=True)
    assert_like_scikit_learn(read(frame, sets=True, keep="shipping"))


def test_names_that_do_not_tell_the_sides(read):
    with pytest.raises(cc.InputError, match=r"actual='\*_x', predicted='\*_y'"):
        read(in_flags("{}_x", "{}_y"), sets=True)
    assert_like_scikit_learn(read(in_flags("{}_a", "{}_b"), sets=True, actual="*_a", predicted="*_b"))


@pytest.mark.parametrize(
    ("frame", "options", "cause"),
    [
        (in_cells(str), {"by": "id"}, "cannot be read with groups"),
        (in_cells(str), {"weight": "id"}, "cannot be read with weights"),
        (in_cells(str), {"score": "id"}, "cannot be read with scores"),
        (in_cells(str), {"rater": ["tags", "predicted_tags"]}, "cannot be read with raters"),
        (in_cells(str), {"model": ["tags", "predicted_tags"]}, "cannot be read with several models"),
        (in_cells(str), {"swap_axes": True}, "cannot be swapped"),
        (in_cells(str), {"population": {"of": "actual", "sizes": [1, 2]}}, "sets of labels"),
        (in_cells(str), {"show_label": "bug"}, "no class “bug”"),
        (in_flags().assign(pred_login=0.25), {}, "“0.25” on line 2. Sets of labels take no scores"),
        (in_flags().assign(pred_login="maybe"), {}, "“maybe” on line 2. Write 1 or 0"),
        (in_long_form().assign(actual=["?", *ACTUAL.ravel()[1:]]), {}, "“\\?” on line 2"),
        (in_cells(str).assign(predicted_tags="[1, 2]"), {}, "no label in common"),
        (pd.concat([in_long_form(), in_long_form()[:1]]), {}, "comes again with the same label on line 1,502"),
        (pd.DataFrame({"actual": [f"a;b{i}" for i in range(1001)], "predicted": "a"}), {}, "more than 1,000 labels"),
    ],
)
def test_refusals(frame, options, cause, read):
    with pytest.raises(cc.InputError, match=cause):
        read(frame, sets=True, **options)


def test_each_set_can_still_be_one_class():
    text = "actual,predicted\na;b,b;a\na,a\nb,a;b\n"
    assert read_text(text, ReadOptions(sets=False)).matrix.counts == ((1, 0, 0), (0, 1, 0), (0, 1, 0))


def test_numbers_between_commas_are_offered_but_half_points_are_not():
    with pytest.raises(Question, match="sets of labels"):
        read_text("labels\tpredicted\n0,4\t0\n4\t4\n15,27\t15,27\n27\t4,27\n")
    assert read_text("actual;predicted\n" + "3;3,5\n3,5;3\n4,5;5\n5;4,5\n4;4\n" * 3).matrix.size == 5


@pytest.mark.parametrize("failure", ['["login", "ref', "I'm sorry, I can't help", '{"tags": ["login"]}', "ERROR"])
def test_a_models_failure_is_no_label(failure, read):
    frame = in_cells(str)
    frame.loc[:2, "predicted_tags"] = failure
    assert_like_scikit_learn(read(frame, sets=True), ACTUAL[3:], PREDICTED[3:])


def test_a_mark_for_no_value_is_an_empty_set_unless_blanks_are(read):
    assert_like_scikit_learn(read(in_cells(lambda tags: ";".join(tags) or "NA"), sets=True))
    frame = in_cells(";".join)
    frame.loc[:2, "predicted_tags"] = "null"
    assert_like_scikit_learn(read(frame, sets=True), ACTUAL[3:], PREDICTED[3:])


def test_a_truth_whose_unscored_rows_are_minus_one(read):
    truth = one_side(ACTUAL, "flags")
    truth.loc[:149, TAGS] = -1
    assert_like_scikit_learn(read(one_side(PREDICTED, "flags"), truth, sets=True), ACTUAL[150:], PREDICTED[150:])


def test_rows_of_one_label_are_gathered_by_their_id_but_not_by_their_unit(read):
    frame = pd.DataFrame(
        {"id": [1, 1, 2, 2, 3], "actual": ["a", "b", "a", "", "b"], "predicted": ["b", "a", "a", "b", ""]}
    )
    assert [read(frame, sets=True, **how).label_sets.cases for how in ({}, {"case": ""}, {"unit": "id"})] == [3, 5, 5]


def test_an_empty_list_among_separated_labels_is_an_empty_set(read):
    cells = ["bug; ui", "ui", "bug"] * 50
    report = read(pd.DataFrame({"actual": [*cells, "[]"], "predicted": [*cells, "ui"]}), sets=True)
    flags = np.array([[1, 1], [0, 1], [1, 0]] * 50)
    assert_like_scikit_learn(report, np.r_[flags, [[0, 0]]], np.r_[flags, [[0, 1]]], names=["bug", "ui"])


@pytest.mark.parametrize("repeats", [30, 8000])
@pytest.mark.parametrize("kind", ["json", "jsonl", "parquet", "columns"])
@pytest.mark.parametrize("last", [[0, 0], [0, 1]], ids=["beside an empty list", "alone"])
@pytest.mark.parametrize("joined", [False, True], ids=["one file", "two files"])
def test_a_list_of_one_label_is_not_parted_at_its_comma(joined, last, kind, repeats, tmp_path):
    names = ["Male speech, man speaking", "Music"]
    actual = np.array([[1, 1], [1, 0], [0, 1], [0, 1]] * repeats)
    predicted = np.array([[1, 0], [1, 0], [0, 1], last] * repeats)
    frame = pd.DataFrame({"actual": lists(actual, names), "predicted": lists(predicted, names)}).reset_index(names="id")

    def saved(part, name):
        file = tmp_path / name
        if kind == "parquet":
            part.to_parquet(file)
        else:
            part.to_json(file, orient="columns" if kind == "columns" else "records", lines=kind == "jsonl")
        return file

    truth = saved(frame[["id", "actual"]], "truth") if joined else None
    file = saved(frame.drop(columns="actual") if joined else frame, "cases")
    assert_like_scikit_learn(cc.from_file(file, truth=truth, sets=True), actual, predicted, names=names)
