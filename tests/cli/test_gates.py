"""Gates beside other features, and the command's files and streams. All cases are made up."""

import json
import os
import subprocess
import sys

import pytest

import confusion_calculator as cc
from confusion_calculator.cli import main
from scripts.harness import COMMAND


def table(header, **rows):
    return f"{header}\n" + "".join(f"{cells.replace('_', ',').replace('BLANK', '')}\n" * n for cells, n in rows.items())


GOOD = table("actual,predicted", spam_spam=45, spam_ham=5, ham_ham=45, ham_spam=5)
TWO = table("actual,old_model,new_model", spam_spam_ham=50, ham_ham_spam=50)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(text, *flags, before=None):
        (tmp_path / "now.csv").write_text(text)
        (tmp_path / "before.csv").write_text(before or text)
        code = main(["report", "now.csv", "--format", "json", *flags])
        out, err = capsys.readouterr()
        return code, out.startswith("{") and json.loads(out), err

    return run


@pytest.mark.parametrize("end", ["json", "csv", "xlsx", "md", "tex"])
def test_every_export_keeps_its_unanswered_cases_as_the_earlier_run(run, end):
    assert run(GOOD + "spam,\nham,\n" * 50, "--format", end, "-o", "earlier")[0] == 0
    code, body, _ = run(GOOD, "--baseline", "earlier", "--max-drop", "accuracy=0")
    assert (code, body["gates"][0]["baseline"], body["comparison"]["verdict"]) == (0, 0.45, "better")


def test_one_blank_leaves_two_models_paired(run):
    rows = table("actual,old,new", a_a_a=450, b_b_b=450, a_b_b=43, b_a_a=43, a_b_a=6, b_a_b=6, b_BLANK_b=1)
    found = run(rows, "--predicted", "old", "--second", "new")[1]["comparison"]
    assert (found["verdict"], found["paired"]) == ("better", {"only_first_right": 0, "only_second_right": 13})
    assert found["mcnemar_p_value"] == pytest.approx(2 / 2**13)


def test_an_earlier_run_with_other_classes_is_compared_once_they_are_matched(run):
    now = table("actual,predicted", spam_spam=48, spam_fine=2, fine_fine=11, fine_spam=39)
    code, body, err = run(now, "--baseline", "before.csv", before=GOOD)
    assert (code, "comparison" in body, "The classes differ" in err) == (0, False, True)
    body = run(now, "--baseline", "before.csv", err.split()[-1], before=GOOD)[1]
    assert body["comparison"]["first_counts"] == [[45, 5], [5, 45]]
    assert cc.from_file("now.csv").check(baseline="before.csv", match={"ham": "fine"}).comparison.verdict == "worse"


def test_every_group_is_judged_however_small_or_long_its_name(run):
    names = [f"{'x' * 90}{i}" for i in range(60)]
    rows = "".join(f"spam,spam,{name}\nham,ham,{name}\n" * 10 for name in names[1:]) + f"spam,ham,{names[0]}\n"
    code, body, _ = run(
        f"actual,predicted,site\n{rows}", "--by", "site", "--each-group", "--fail-under", "accuracy=0.5"
    )
    assert (code, sorted(gate["passed"] for gate in body["gates"])) == (1, [False] + [True] * 60)


def test_a_gate_on_two_models_waits_until_one_is_named(run):
    gate = "--fail-under", "accuracy=0.9"
    code, _, err = run(TWO, *gate)
    assert (code, "“old_model” and “new_model”" in err, "--judge" in err) == (2, True, True)
    named = (("--judge", "new_model"), ("--predicted", "new_model"), ("--judge", "old_model"), ("--judge", "other"))
    assert [run(TWO, *gate, *flags)[0] for flags in named] == [1, 1, 0, 2]
    with pytest.raises(cc.InputError, match="judge="):
        cc.from_file("now.csv").check(fail_under={"accuracy": 0.9})
    with pytest.raises(cc.GateError):
        cc.from_file("now.csv").check(fail_under={"accuracy": 0.9}, judge="new_model")


@pytest.mark.parametrize("earlier", ["before.csv", "export"])
def test_an_earlier_run_of_two_models_asks_which(run, earlier):
    run(TWO, "-o", "export")
    flags = "--baseline", earlier, "--max-drop", "accuracy=0"
    code, _, err = run(GOOD, *flags, before=TWO)
    assert (code, "--baseline-model" in err) == (2, True)
    assert [run(GOOD, *flags, "--baseline-model", name, before=TWO)[0] for name in ("old_model", "new_model")] == [1, 0]


def test_a_gate_names_what_differs_between_the_runs(run):
    rows = "label,score,split\n" + "1,0.9,dev\n0,0.4,dev\n1,0.6,test\n0,0.1,test\n" * 10
    run(rows, "--where", "split=dev", "--threshold", "0.3", "--positive", "0", "-o", "export")
    message = run(rows, "--pool", "split", "--baseline", "export", "--max-drop", "accuracy=0")[1]["gates"][0]["message"]
    wanted = "threshold (0.3, now 0.5)", "class (“0”, now “1”)", "filter (split is dev, now none)", "cases (20, now 40)"
    assert [part for part in wanted if part not in message] == []
    assert "differ" not in run(GOOD, "--baseline", "before.csv", "--max-drop", "accuracy=0")[1]["gates"][0]["message"]


def test_an_export_that_was_cut_short_is_refused(run, tmp_path):
    run(GOOD + "spam,\n" * 50, "-o", "export")
    whole = (tmp_path / "export").read_text()
    for length in range(20, len(whole) - 2, len(whole) // 40):
        code, _, err = run(GOOD, "--baseline", "before.csv", before=whole[:length])
        assert (code, "cut short" in err) == (2, True), length


@pytest.mark.system
def test_a_failed_output_leaves_the_old_file_whole(tmp_path):
    resource = pytest.importorskip("resource", reason="Windows has no limit on a file's size")
    (tmp_path / "now.csv").write_text(GOOD)
    (tmp_path / "out.json").write_text("earlier")
    done = subprocess.run(
        [*COMMAND, "report", "now.csv", "--format", "json", "-o", "out.json"],
        cwd=tmp_path,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert (done.returncode, (tmp_path / "out.json").read_text()) == (2, "earlier")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["now.csv", "out.json"]


@pytest.mark.system
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no preexec_fn")
@pytest.mark.parametrize("closed", ["descriptor", "reader"])
def test_a_closed_standard_error_does_not_fail_a_gate(tmp_path, closed):
    (tmp_path / "now.csv").write_text(GOOD)
    outlet, inlet = os.pipe()
    os.close(outlet)
    done = subprocess.run(
        [*COMMAND, "report", tmp_path / "now.csv", "--fail-under", "accuracy=0.5", "--format", "json"],
        stdout=subprocess.PIPE,
        stderr=inlet,
        preexec_fn=lambda: os.close(2) if closed == "descriptor" else None,
    )
    os.close(inlet)
    assert (done.returncode, json.loads(done.stdout)["gates"][0]["passed"]) == (0, True)


@pytest.mark.parametrize(
    "flags",
    ["--unanswered skip", "--match a=b", "--baseline-model a", "--population actual", "--flagged 3", "--judge a"],
)
def test_an_option_that_would_have_no_effect_is_an_error(run, flags):
    assert run(GOOD, *flags.split())[0] == 2


@pytest.mark.parametrize("sizes", ["--sizes 99,1", "--sizes spam=1 --sizes HAM=99"])
def test_real_use_and_the_true_rate_need_no_python(run, sizes):
    body = run(GOOD, *sizes.split(), "--flagged", "260", "--of", "1,000")[1]
    assert body["population"]["classes"][1]["precision"]["value"] == pytest.approx(0.9 / (0.9 + 9.9))
    assert body["true_rate"]["value"] == pytest.approx((0.26 - 0.1) / 0.8)


def test_a_floor_judges_a_sample_picked_by_prediction_at_its_real_sizes(run):
    sites = table("actual,predicted", a_a=30, b_a=20, b_b=50)
    sizes = ("--sizes", "a=9", "--sizes", "b=1", "--fail-under", "accuracy=0.7")
    code, body, err = run(sites, "--population", "predicted", *sizes)
    assert (code, body["gates"][0]["value"]) == (1, pytest.approx(0.9 * 30 / 50 + 0.1))
    assert "at the real class sizes" in err
    code, body, _ = run(sites, *sizes)
    assert (code, body["gates"][0]["message"]) == (0, "accuracy is 0.8, at least 0.7. That is in the sample.")
    drop = ("--baseline", "before.csv", "--max-drop", "accuracy=0")
    assert run(sites, "--population", "predicted", *sizes[:4], *drop)[0] == 0
