"""Gates against an earlier run, and for each group. All cases are made up."""

import json
import re
import subprocess

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score
from statsmodels.stats.proportion import confint_proportions_2indep

from confusion_calculator.cli import main
from scripts.harness import COMMAND


def cases(counts, labels=("spam", "ham"), group=None):
    end = "" if group is None else f",{group}"
    rows = zip(labels, counts, strict=True)
    return "".join(f"{a},{p}{end}\n" * n for a, row in rows for p, n in zip(labels, row, strict=True))


def plain(counts, labels=("spam", "ham")):
    return "actual,predicted\n" + cases(counts, labels)


def grouped(**groups):
    return "actual,predicted,site\n" + "".join(cases(counts, group=name) for name, counts in groups.items())


GOOD, POOR, THREE = [[45, 5], [5, 45]], [[35, 15], [5, 45]], [[40, 5, 5], [5, 40, 5], [20, 20, 10]]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(now, before, flags, *, both="", export="json"):
        """`before` is exported first, unless `export` is None. `both` are flags for both runs."""
        (tmp_path / "now").write_text(now, "utf-8")
        (tmp_path / "before").write_text(before, "utf-8")
        if export:
            assert main(["report", "before", "--format", export, "-o", "export", *both.split()]) == 0
        capsys.readouterr()
        baseline = ["--baseline", "export" if export else "before"]
        code = main(["report", "now", *baseline, "--format", "json", *both.split(), *flags.split()])
        out, err = capsys.readouterr()
        return code, out and json.loads(out), err

    return run


@pytest.mark.parametrize("export", ["json", "csv", "xlsx", "md", "tex", None])
def test_anything_that_is_read_is_a_baseline(run, export):
    flags = "--max-drop accuracy=0.1 --max-drop recall:spam=0.19 --max-drop recall:ham=0"
    code, body, err = run(plain(POOR), plain(GOOD), flags, export=export)
    assert (code, [gate["passed"] for gate in body["gates"]]) == (1, [True, False, True])
    assert err.splitlines()[-1].startswith("Failed: recall:spam fell from 0.9 to 0.7: by 0.2, more than the 0.19 ")
    assert body["comparison"]["overall"]["accuracy"]["value"] == pytest.approx(-0.1)


@pytest.mark.parametrize(("times", "words"), [(1, "Chance could explain"), (10, "Chance is unlikely")])
def test_the_message_says_whether_chance_could_explain_the_fall(run, times, words):
    now, before = (plain((np.array(counts) * times).tolist()) for counts in ([[40, 10], [5, 45]], GOOD))
    code, _, err = run(now, before, "--max-drop accuracy=1%")
    low, high = confint_proportions_2indep(85 * times, 100 * times, 90 * times, 100 * times, method="newcomb")
    assert (code, words in err, f"{low:+.3f} to {high:+.3f}" in err) == (1, True, True)


def test_classes_match_by_name(run):
    before = ",HAM,Spam\nHAM,45,5\nSpam,15,35"
    _, body, _ = run(",spam,ham\nspam,35,15\nham,5,45", before, "--max-drop recall=0 --max-drop precision:ham=0")
    assert [(gate["passed"], gate["baseline"]) for gate in body["gates"]] == [(True, 0.7), (True, 0.75)]


@pytest.mark.parametrize("metric", ["recall:c", "specificity:c", "macro_f1", "accuracy"])
@pytest.mark.parametrize("now", [plain(GOOD, "ab"), plain(THREE, "abd"), plain([*THREE[:2], [0, 0, 0]], "abc")])
def test_a_vanished_class_fails(run, now, metric):
    code, body, err = run(now, plain(THREE, "abc"), f"--max-drop {metric}=1")
    assert (code, "“c” has vanished" in err, "comparison" in body) == (1, True, "d" not in body["labels"])


def test_a_class_that_stayed_is_judged_though_another_vanished(run):
    assert run(plain(GOOD, "ab"), plain(THREE, "abc"), "--max-drop recall:a=0")[0] == 0


def test_a_baseline_with_other_classes_fails_and_is_not_compared(run):
    code, body, err = run(plain(GOOD), plain(GOOD, "ab"), "--max-drop accuracy=1")
    assert (code, "comparison" in body, "The classes differ" in err) == (1, False, True)


def test_a_figure_that_is_undefined_on_either_side_fails(run):
    never = plain([[0, 50], [0, 50]])
    assert "precision is undefined: " in run(never, plain(GOOD), "--max-drop precision=1")[2]
    assert "undefined in the baseline" in run(plain(GOOD), never, "--max-drop precision=1")[2]


def test_unanswered_cases_are_errors_in_both_runs(run):
    whole, part = plain(GOOD), plain(GOOD) + "spam,\n" * 50
    assert run(whole, part, "--max-drop accuracy=0")[1]["gates"][0]["baseline"] == 0.6
    assert run(part, whole, "--max-drop accuracy=0.29")[0] == 1
    assert run(part, whole, "--max-drop accuracy=0 --unanswered skip")[0] == 0


@pytest.mark.parametrize("export", ["json", None])
def test_areas_are_the_baselines_own_though_an_export_pools_its_scores(run, export):
    random = np.random.default_rng(0)
    actual = random.integers(2, size=5000)
    scores = (random.random(5000) + actual / 2) / 1.5
    text = "label,score\n" + "".join(f"{a},{s}\n" for a, s in zip(actual, scores, strict=True))
    flags = "--max-drop auc=0 --max-drop average_precision=0"
    code, body, _ = run(text, text, flags, both="--actual label --score score", export=export)
    expected = [roc_auc_score(actual, scores), average_precision_score(actual, scores)]
    assert (code, [gate["baseline"] for gate in body["gates"]]) == (0, pytest.approx(expected, rel=1e-12))


@pytest.mark.parametrize("export", ["json", None])
def test_each_group_names_those_that_fail(run, export):
    now, before = grouped(north=GOOD, south=POOR, new=POOR), grouped(north=GOOD, south=GOOD, west=GOOD)
    flags = "--max-drop accuracy=0.09 --fail-under accuracy=0.81"
    assert run(now, before, flags, both="--by site", export=export)[0] == 0
    code, body, err = run(now, before, f"{flags} --each-group", both="--by site", export=export)
    failed = {(gate["kind"], gate["group"]) for gate in body["gates"] if not gate["passed"]}
    assert failed == {("fail_under", "south"), ("fail_under", "new"), ("max_drop", "south"), ("max_drop", "west")}
    assert (code, bool(re.search("“west”.*vanished", err))) == (1, True)


def test_a_groups_area_is_its_own_in_an_export(run):
    random = np.random.default_rng(1)
    actual = random.integers(2, size=4000)
    scores = (random.random(4000) + actual / 2) / 1.5
    text = "label,score,site\n" + "".join(f"{actual[i]},{scores[i]},{'ab'[i % 2]}\n" for i in range(4000))
    code, body, _ = run(text, text, "--max-drop auc=0 --each-group", both="--actual label --score score --by site")
    expected = [roc_auc_score(actual[i::2], scores[i::2]) for i in (0, 1)]
    assert (code, [gate["baseline"] for gate in body["gates"][1:]]) == (0, pytest.approx(expected, rel=1e-12))


def test_a_groups_unanswered_cases_are_errors(run):
    before = grouped(north=GOOD, south=GOOD)
    now, flags = before + "spam,,south\n" * 20, "--fail-under accuracy=0.8 --each-group"
    gates = run(now, before, flags, both="--by site")[1]["gates"]
    assert [(gate["group"], gate["value"]) for gate in gates if not gate["passed"]] == [("south", 0.75)]
    assert run(now, before, f"{flags} --unanswered skip", both="--by site")[0] == 0


@pytest.mark.parametrize(
    ("before", "flags", "words"),
    [
        (plain(GOOD), "--max-drop accuracy=2", "0.02 or 2%"),
        (plain(GOOD), "--max-drop accuracy=-0.1", "can fall by 0 to 1"),
        (plain(GOOD), "--max-drop recall:eggs=0.1", "eggs"),
        (plain(GOOD), "--max-drop accuracy=0.1 --each-group", "--by"),
        (plain(GOOD), "--each-group", "needs a gate"),
        (plain(GOOD), "--max-drop auc=0.1", "--score"),
        (plain(GOOD), "-o before", "overwrite"),
        (plain(GOOD), "--baseline=", "empty"),
        (plain(GOOD), "--baseline nothing", "Cannot read nothing"),
        (plain(GOOD), "--by site", "In the baseline"),
        (",spam,ham\nspam,4,1\nham,2,3", "--by site --each-group --max-drop accuracy=1", "baseline has no groups"),
        ("", "", "In the baseline"),
    ],
    ids=range(12),
)
def test_bad_input_exits_2(run, before, flags, words):
    code, body, err = run(grouped(north=GOOD, south=GOOD), before, flags, export=None)
    assert (code, body, words in err) == (2, "", True), err


def test_a_drop_needs_a_baseline(capsys):
    assert main(["report", "now", "--max-drop", "accuracy=0"]) == 2
    assert "--baseline" in capsys.readouterr().err


@pytest.mark.system
def test_a_log_shows_each_failure_once_and_last():
    gates = ["--fail-under", "accuracy=0.95", "--fail-under", "mcc=0.1"]
    done = subprocess.run(
        [*COMMAND, "report", "-", *gates], input=plain(GOOD).encode(), stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    assert done.stdout.decode().splitlines()[-3:] == [
        "1 of 2 gates failed.",
        "Passed: mcc is 0.8, at least 0.1.",
        "Failed: accuracy is 0.9, under 0.95.",
    ]
