"""Sets of labels give one answer through Python, the API, the command, a link, an export and the page."""

import io
import json
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import metrics
from statsmodels.stats.proportion import proportion_confint

import confusion_calculator as cc
from confusion_calculator import cli
from confusion_calculator.codecs import link
from confusion_calculator.codecs.reply import as_dict, reply_of
from confusion_calculator.core.queries import parse_query
from confusion_calculator.reading import ReadOptions, read_text
from confusion_calculator.report.report import build_report
from tests.tagged import ACTUAL, PREDICTED, TAGS, assert_like_scikit_learn, in_cells, in_long_form, lists, tagged
from webapp.actions import apply
from webapp.checking import whole_scenario
from webapp.examples import state_of
from webapp.opening import with_reading
from webapp.presets import FIRST_PRESET
from webapp.state import packed, unpacked

FRAME = in_cells(json.dumps)
REPORT = cc.from_label_sets(ACTUAL, PREDICTED, labels=TAGS)
TABLES = {
    "plain": FRAME,
    "units and blanks": FRAME.assign(
        customer_id=FRAME.id // 5, predicted_tags=FRAME.predicted_tags.where(FRAME.id > 9)
    ),
}


def reply_on(scenario):
    return as_dict(reply_of(build_report(scenario)))


def imported(frame):
    reading = read_text(frame.to_csv(index=False), ReadOptions(sets=True))
    return unpacked(packed(with_reading(state_of(FIRST_PRESET.scenario), reading)))


@pytest.mark.parametrize("frame", TABLES.values(), ids=TABLES)
def test_every_route_gives_one_answer(frame, client, tmp_path, capsys):
    frame.to_csv(file := tmp_path / "tags.csv", index=False)
    report = cc.from_file(file, sets=True)
    read = client.post("/api/v1/read?sets=true", data=file.read_bytes()).json
    del read["notes"]
    assert cli.main(["report", str(file), "--sets", "--format", "json"]) == 0
    kinds = "json", "csv", "xlsx", "md", "html", "tex"
    replies = [
        json.loads(capsys.readouterr().out),
        cc.from_frame(frame, sets=True).to_dict(),
        client.post("/api/v1/report", json=read).json,
        reply_on(link.decode(parse_query(report.link().partition("?")[2]))),
        reply_on(whole_scenario(imported(frame))),
        *(cc.from_file(report.save(tmp_path / f"saved.{kind}")).to_dict() for kind in kinds),
    ]
    keys, wanted = ("counts", "lead", "averages", "label_sets"), report.to_dict()
    assert [[reply[key] for key in keys] for reply in replies] == [[wanted[key] for key in keys]] * len(replies)


@pytest.mark.parametrize(
    "form",
    [
        np.asarray,
        np.ndarray.tolist,
        lambda a: a > 0,
        lambda a: a * 1.0,
        sparse.csr_matrix,
        lists,
        lambda a: pd.DataFrame(a, columns=TAGS),
        lambda a: pd.Series(map(set, lists(a))),
    ],
)
def test_pythons_forms(form):
    assert_like_scikit_learn(cc.from_label_sets(form(ACTUAL), form(PREDICTED), labels=TAGS))
    assert_like_scikit_learn(cc.from_label_sets(form(ACTUAL), PREDICTED, labels=TAGS))


def test_lists_of_numbered_labels_meet_nested_lists_of_flags():
    assert_like_scikit_learn(cc.from_label_sets(lists(ACTUAL, range(5)), PREDICTED.tolist()), names=list("01234"))


@pytest.mark.parametrize("seed", range(20))
def test_small_samples_with_unused_labels_equal_scikit_learn(seed):
    actual, predicted = tagged(3 + seed, 2 + seed, seed)
    report = cc.from_label_sets(actual, predicted, beta=2)
    assert_like_scikit_learn(report, actual, predicted, list(map(str, range(2 + seed))))
    wanted = metrics.fbeta_score(actual, predicted, beta=2, average="macro", zero_division=0)
    assert report.averages.macro.f_beta.value == pytest.approx(wanted, abs=1e-12)


def test_the_report_leads_with_the_most_missed_label_and_what_replaces_it():
    misses = (ACTUAL > PREDICTED).sum(axis=0)
    worst, found = int(misses.argmax()), REPORT.label_sets
    assert [misses[TAGS.index(name)] for name in found.worst_first] == sorted(misses, reverse=True)
    assert REPORT.lead.startswith(f"Mend {TAGS[worst]} first: the model misses it in {misses[worst]} of")
    assert REPORT.lead.endswith("It never finds shipping.")
    assert REPORT.counts == metrics.confusion_matrix(ACTUAL[:, worst], PREDICTED[:, worst], labels=[1, 0]).tolist()
    together = (ACTUAL > PREDICTED).T.astype(int) @ (ACTUAL < PREDICTED)
    for each in found.replacements:
        missed = (ACTUAL > PREDICTED)[:, TAGS.index(each.missed)]
        alone = (missed & ~(ACTUAL < PREDICTED).any(axis=1)).sum()
        assert each.cases == (together[TAGS.index(each.missed), TAGS.index(each.given)] if each.given else alone)
    recall, hits = found.labels[0].recall, (ACTUAL & PREDICTED)[:, 0].sum()
    assert (recall.low, recall.high) == pytest.approx(proportion_confint(hits, ACTUAL[:, 0].sum(), method="wilson"))


def test_copies_of_a_label_or_of_a_case_do_not_narrow_an_interval():
    def width(figure):
        return figure.high - figure.low

    labels = cc.from_label_sets(np.tile(ACTUAL, 6), np.tile(PREDICTED, 6))
    cases = cc.from_label_sets(np.tile(ACTUAL, (6, 1)), np.tile(PREDICTED, (6, 1)), unit=np.tile(range(300), 6))
    for report in (labels, cases):
        assert width(report.averages.micro.f1) == pytest.approx(width(REPORT.averages.micro.f1), rel=0.1)
        assert width(report.label_sets.labels[0].recall) == pytest.approx(
            width(REPORT.label_sets.labels[0].recall), rel=0.1
        )


def test_memory_follows_the_labels_that_were_given():
    sets = [[case % 1000, case % 7] for case in range(50_000)]
    tracemalloc.start()
    cc.from_label_sets(sets, sets[::-1])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50_000 * 1000


def test_the_page_opens_any_label_and_typing_leaves_the_others_out():
    state = unpacked(packed(apply(imported(FRAME), {}, "label:3")))
    found = reply_on(whole_scenario(state))
    assert found["counts"] == metrics.confusion_matrix(ACTUAL[:, 3], PREDICTED[:, 3], labels=[1, 0]).tolist()
    assert (found["labels"], found["lead"]) == (["refund", "Not refund"], REPORT.lead)
    moved = reply_on(whole_scenario(apply(state, {"chosen_class": ["0"]}, "down")))
    assert (moved["classes"][1], moved["summary"]) == (found["label_sets"]["labels"][3], found["summary"])
    with pytest.raises(cc.InputError, match="only this label"):
        apply(state, {}, "swap")
    assert "label_sets" not in reply_on(whole_scenario(apply(state, {"cell": ["1", "2", "3", "4"]})))


def test_a_stored_link_opens_whole():
    stored = (
        "begin=1&label=a&label=Not+a&row=1,1&row=0,1&skipped=1&unanswered=0,1&cases=eJxlU1GO4yAMvcqIbxaFpNN2e4i9QF"
        "VFlJAELYEKSDOjqndfG5JOmv2J8LP97Gc7DyKNCEEFcjoTQSj54-KHIBdKhIyjMAAXtKCccoCkG20EhFM-I4NrlMHcB7FiUOREgOLmVaN"
        "lVE1K5vQXxj4huvNuvGnbkZMdjaGkUUF3drGCdH7lDFFkimS-PkADYZ2GtAdptZlrSmfGwWInEABwVH42ghu9VC_WZNVSJMkFJaM14qqM"
        "wVJgejW4eyoLqVfnvZtUU6M2CG-FCepJyV2rCcsn9TlN33FWuYYX9u9CkSQvjth7FXpnsBT7pD-jz-6bCzrqu0qMzjfKI0v2yTFiUgHVg"
        "4oBq6e-UWRaHE9bwl2dcT-XC33gIqQO2sGsdiUrKpQnhYFGjztW7GFQfH7Cds7kStJeM895QzBnLAQz34oAT8aGKTdd4WB_TE6J-oKDIq"
        "cSXm2rZJaQwHoQUfYQVBTseACpYozajRBwAMEwpl4MAxxGbVwAsCx3jAM6aOndx6pDXu5ZcQSH2Djm1ielux5Oau2qClbtFq5F2zvRZmQ"
        "vlv-iE0e4AXerpY7fW6I315btzfmbHfhCiBPm-yPjfOFZI6_8BH5yVuGB9G6y83HrWOdfA34TtEgGcY7P5z8SUz-c&end=1"
    )
    found = reply_on(link.decode(parse_query(stored)))["label_sets"]
    assert [(each["label"], each["tp"], each["fp"], each["fn"]) for each in found["labels"]] == [
        ("a", 1, 0, 1),
        ("b", 1, 1, 0),
    ]
    assert (found["units"], found["replacements"]) == (2, [{"missed": "a", "given": "b", "cases": 1}])


def test_a_cells_rows(client):
    def lines(query, frame):
        reply = client.post(f"/api/v1/rows?sets=true&{query}", data=frame.to_csv(index=False))
        return (pd.read_csv(io.BytesIO(reply.data)).line - 2).tolist()

    missed = np.flatnonzero((ACTUAL > PREDICTED)[:, 1])
    assert lines("actual_class=login&predicted_class=Not login", FRAME) == missed.tolist()
    assert lines("actual_class=login&predicted_class=Not login", in_long_form()) == (5 * missed + 1).tolist()
    assert lines("mistakes=true", FRAME) == np.flatnonzero((ACTUAL != PREDICTED).any(axis=1)).tolist()


def test_gates_mean_the_labels():
    macro = metrics.f1_score(ACTUAL, PREDICTED, average="macro")
    passed = REPORT.check(
        fail_under={"macro_f1": 0.3, "recall:Login": 0.3, "exact_match": 0.1}, fail_over={"hamming_loss": 0.3}
    )
    wanted = [macro, metrics.recall_score(ACTUAL[:, 1], PREDICTED[:, 1]), metrics.accuracy_score(ACTUAL, PREDICTED)]
    assert [gate.value for gate in passed.gates] == pytest.approx([*wanted, metrics.hamming_loss(ACTUAL, PREDICTED)])
    with pytest.raises(cc.GateError, match="1 of 5 gates failed:\nrecall:shipping is 0"):
        REPORT.check(fail_under={"recall:*": 0.3})
    for metric in ("accuracy", "recall", "mcc", "auc"):
        with pytest.raises(cc.InputError, match="Sets of labels have no single"):
            REPORT.check(fail_under={metric: 0.5})
    with pytest.raises(cc.InputError, match="needs sets of labels"):
        cc.from_counts([[5, 1], [1, 5]]).check(fail_under={"exact_match": 0.5})


def test_a_gate_counts_an_unanswered_case_as_missing_its_labels():
    report = cc.from_label_sets(lists(ACTUAL), [None] * 50 + lists(PREDICTED)[50:])
    silent = PREDICTED * (np.arange(300) >= 50)[:, None]
    values = [gate.value for gate in report.check(fail_under={"micro_f1": 0, "exact_match": 0, "answered": 0}).gates]
    exact = (ACTUAL == PREDICTED)[50:].all(axis=1).sum() / 300
    assert values == pytest.approx([metrics.f1_score(ACTUAL, silent, average="micro"), exact, 250 / 300])


def test_an_earlier_run_is_the_baseline(tmp_path):
    better = cc.from_label_sets(ACTUAL, np.where(np.arange(300)[:, None] < 240, ACTUAL, PREDICTED), labels=TAGS)
    with pytest.raises(cc.GateError, match=r"macro_f1 fell .* Chance is unlikely") as failed:
        REPORT.check(max_drop={"macro_f1": 0.02, "recall:*": 0.9}, baseline=better.save(tmp_path / "earlier.json"))
    for report in (failed.value.report, cc.from_file(failed.value.report.save(tmp_path / "both.xlsx"))):
        change = report.label_sets_change
        assert change.averages.macro.f1.value == pytest.approx(
            REPORT.averages.macro.f1.value - better.averages.macro.f1.value
        )
        assert (change.verdict, change.labels[0].label, report.comparison) == ("worse", "shipping", None)
    renamed = cc.from_label_sets(ACTUAL, PREDICTED, labels=["Billing", "sign in", *TAGS[2:]])
    assert REPORT.check(max_drop={"recall:*": 0}, baseline=renamed, match={"sign in": "login"}).gates[1].passed
    with pytest.raises(cc.GateError, match="“sign in” has vanished"):
        REPORT.check(max_drop={"macro_f1": 0.1}, baseline=renamed)
    with pytest.raises(cc.InputError, match="has sets of labels and the baseline has not"):
        REPORT.check(max_drop={"macro_f1": 0.1}, baseline=cc.from_counts([[5, 1], [1, 5]]))


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"predicted": PREDICTED * 0.9}, "take no scores"),
        ({"predicted": (PREDICTED * 0.9).tolist()}, "take no scores"),
        ({"predicted": PREDICTED[:, :4]}, "5 columns and predicted has 4"),
        ({"predicted": PREDICTED[:9]}, "for every case"),
        ({"predicted": ["a; b"] * 300}, "Split texts first"),
        ({"labels": TAGS[:4]}, "5 columns for 4 labels"),
        ({"actual": lists(ACTUAL), "predicted": lists(PREDICTED), "labels": TAGS[:4]}, "labels leaves out “shipping”"),
        ({"actual": np.zeros((300, 1001))}, "more than 1,000 labels"),
        ({"by": [1] * 300}, "cannot be read with groups"),
        ({"weight": np.ones(300)}, "cannot be read with weights"),
    ],
)
def test_pythons_refusals(given, cause):
    with pytest.raises(cc.InputError, match=cause):
        cc.from_label_sets(**{"actual": ACTUAL, "predicted": PREDICTED} | given)
