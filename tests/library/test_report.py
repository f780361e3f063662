import os
import pickle
import subprocess
import sys

import pytest

import confusion_calculator as cc
from confusion_calculator.exports.formats import FORMATS
from tests.support import AWKWARD_NAMES, SPAM, visible_text

REPORT = cc.from_counts([[50, 10], [5, 85]], ["Spam", "Not spam"])


def test_every_promised_name_is_there():
    assert all(getattr(cc, name).__name__ == name for name in cc.__all__)
    assert issubclass(cc.InputError, ValueError)
    assert not hasattr(cc, "from_nothing")


def test_attributes():
    spam = REPORT.classes["Spam"]
    assert (spam.precision.value, spam.recall.value, spam.fp, spam.support) == (50 / 55, 50 / 60, 5, 60)
    assert isinstance(REPORT.overall.mcc, cc.Estimate)
    assert REPORT.averages.macro.recall.value == pytest.approx((50 / 60 + 85 / 90) / 2)
    assert (REPORT.total, REPORT.positive, REPORT.confidence, REPORT.comparison) == (150, "Spam", 0.95, None)
    assert "Wilson" in REPORT.methods
    assert "90.0% of 150" in repr(REPORT)
    assert "90.9% (80.4% to 96.1%)" in str(REPORT)


def test_a_defined_estimate_has_no_reason_and_an_undefined_one_no_limits():
    report = cc.from_counts([[0, 14], [0, 86]])
    assert (report.overall.accuracy.reason, report.overall.accuracy.note) == (None, None)
    mcc = report.overall.mcc
    assert (mcc.defined, mcc.low, mcc.reason) == (False, None, "every prediction is the same class")


def test_classes_go_by_label_and_never_by_position():
    classes = cc.from_predictions([1, 2, 2, 3], [1, 2, 3, 3]).classes
    assert (list(classes), classes[2].support, classes["2"].support, 0 in classes) == (["1", "2", "3"], 2, 2, False)


def test_a_report_can_be_pickled():
    report = cc.from_counts([[50, 10], [5, 85]], population={"of": "actual", "sizes": [1, 99]})
    assert pickle.loads(pickle.dumps(report)).to_dict() == report.to_dict()
    assert pickle.loads(pickle.dumps(report.overall.mcc)) == report.overall.mcc


@pytest.mark.parametrize("extension", [extension for extension in FORMATS if extension != "xlsx"])
def test_a_saved_file_is_the_pages_export(client, tmp_path, extension):
    assert REPORT.save(tmp_path / f"a.{extension}").read_bytes() == client.get(f"/export.{extension}?{SPAM}").data
    everything = client.get(f"/export.{extension}?{SPAM}&open=all").data
    assert REPORT.save(tmp_path / f"b.{extension.upper()}", all=True).read_bytes() == everything


def test_an_unknown_suffix_writes_nothing(tmp_path):
    with pytest.raises(cc.InputError, match=r"\.xlsx, \.csv"):
        REPORT.save(tmp_path / "report.pdf")
    assert not list(tmp_path.iterdir())


def test_links():
    assert REPORT.link() == f"http://127.0.0.1:8000/?begin=1&{SPAM}&end=1"
    assert (
        REPORT.link("https://tools.example.org/confusion")
        == f"https://tools.example.org/confusion/?begin=1&{SPAM}&end=1"
    )
    with pytest.raises(cc.InputError, match="too long for a link"):
        cc.from_counts([[123456789] * 100] * 100).link()


def test_the_display_keeps_names_as_text_and_needs_nothing_else():
    names = [*AWKWARD_NAMES, "</style>"]
    html = cc.from_predictions(names * 2, names + names[::-1])._repr_html_()
    assert all(name in visible_text(html) for name in names)
    assert html.count("</style>") == 1
    assert not any(part in html for part in ("<b>x</b>", "<script", "<link", "<button", "src=", "url(", " id="))


@pytest.mark.system
def test_show_serves_the_page_and_lets_python_exit():
    code = """
import queue, urllib.request, webbrowser, confusion_calculator as cc
opened = queue.Queue()
webbrowser.open = opened.put
addresses = [cc.from_counts([[count, 1], [1, 1]]).show() for count in (7, 17)]
assert {opened.get(timeout=30), opened.get(timeout=30)} == set(addresses)
assert len({address.partition("?")[0] for address in addresses}) == 1
print(addresses[1], urllib.request.urlopen(addresses[1]).read().decode())
"""
    environment = {**os.environ, "PYTHONUTF8": "1"}
    printed = subprocess.check_output(
        [sys.executable, "-c", code], stdin=subprocess.DEVNULL, env=environment, encoding="utf-8", timeout=120
    )
    assert printed.startswith("http://127.0.0.1:")
    assert "90.0% of 20 predictions" in printed


def test_what_the_json_leaves_out_is_none_within_an_answer_too():
    found = cc.from_predictions([0, 1, 1, 0] * 10, [0, 1, None, 1] * 10, by=["a", "a", "b", "b"] * 10)
    assert [group.unanswered for group in found.groups] == [None, [0, 10]]
    assert ["unanswered" in group for group in found.to_dict()["groups"]] == [False, True]


def test_scores_may_stand_inside_the_groups():
    counts = [[50, 10], [5, 85]]
    scores = {"steps": [0.2, 0.8], "positives": [10, 50], "negatives": [85, 5], "threshold": 0.5, "positive": 0}
    report = cc.from_counts(counts, groups={"groups": [{"name": "x", "counts": counts}], "scores": scores})
    # With two steps, AUC is the mean of recall and specificity.
    assert report.scores.auc.value == pytest.approx((50 / 60 + 85 / 90) / 2)
