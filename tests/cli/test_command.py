import json
import shlex
import subprocess

import pytest

from confusion_calculator.cli import main
from confusion_calculator.cli import report as report_command
from confusion_calculator.exports.formats import FORMATS
from scripts.harness import COMMAND
from tests.support import PASTES, SPAM, report

CASES = "truth,guess,note\n" + "Spam,Spam,\n" * 50 + "Spam,Ham,\n" * 10 + "Ham,Spam,\n" * 5 + "Ham,Ham,\n" * 85


@pytest.fixture
def run(tmp_path, capsysbinary):
    def run(*arguments, text=",Spam,Not spam\nSpam,50,10\nNot spam,5,85\n"):
        (tmp_path / "input").write_text(text, "utf-8")
        code = main(["report", str(tmp_path / "input"), *arguments])
        out, err = capsysbinary.readouterr()
        return code, out, err.decode()

    return run


def test_a_gate_on_each_group_judges_each_value_and_not_a_band(run):
    rows = (f"{label},{'b' if site == 7 else label},{site}\n" for site in range(60) for label in "ab" * 5)
    text, flags = "actual,predicted,site\n" + "".join(rows), ("--by", "site", "--group-metric", "f1")
    assert b"0 to 11" in run(*flags, text=text)[1]
    code, _, err = run(*flags, "--each-group", "--fail-under", "accuracy=0.9", text=text)
    assert (code, "“7”" in err) == (1, True)
    gated = ("--each-group", "--baseline", "old.csv", "--max-drop", "accuracy=0.05")
    assert "cut into different bands" in run(*flags, *gated, "--bands", "3", text=text)[2]


def test_the_text_report(run):
    code, out, err = run()
    assert code == 0
    assert report([[50, 10], [5, 85]], labels=["Spam", "Not spam"])["summary"] in " ".join(out.decode().split())
    assert b"90.9% (80.4% to 96.1%)" in out
    assert "rows were taken as actual" in err


def test_reading_flags_follow_from_the_readers_options(run):
    shares, totals = ((PASTES / f"{name}.txt").read_text("utf-8") for name in ("calc_percent", "unlabelled_totals"))
    assert json.loads(run("--format", "json", "--class-sizes", "60,90", text=shares)[1])["counts"] == [
        [50, 10],
        [5, 85],
    ]
    assert len(json.loads(run("--format", "json", "--keep-totals", text=totals)[1])["counts"]) == 3
    assert json.loads(run("--format", "json", "--swap-axes")[1])["counts"] == [[50, 5], [10, 85]]


@pytest.mark.system
@pytest.mark.parametrize("extension", [extension for extension in FORMATS if extension != "xlsx"])
def test_the_command_and_the_page_export_the_same(client, monkeypatch, extension):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    arguments = ["report", "-", "--format", extension, "--beta", "2", "--positive", "Not spam", "--title", "Run 7"]
    done = subprocess.run(
        [*COMMAND, *arguments], input=b",Spam,Not spam\nSpam,50,10\nNot spam,5,85", capture_output=True
    )
    assert done.stdout == client.get(f"/export.{extension}?{SPAM}&positive=Not+spam&beta=2&title=Run+7").data


def test_an_exported_json_file_brings_its_settings(run, client):
    stored = client.get(f"/export.json?{SPAM}&confidence=0.9&flagged=259&of=509").text
    assert run("--format", "json", text=stored)[1].decode() == stored


@pytest.mark.system
def test_standard_input_and_chosen_columns():
    arguments = ["report", "-", "--actual", "truth", "--predicted", "guess", "--positive", "Spam", "--format", "json"]
    body = json.loads(
        subprocess.run([*COMMAND, *arguments], input=CASES.encode(), capture_output=True, check=True).stdout
    )
    assert (body["labels"], body["counts"], body["positive"]) == (["Ham", "Spam"], [[85, 5], [10, 50]], "Spam")


@pytest.mark.parametrize(
    ("gate", "code"),
    [
        ("macro_f1=0.8", 0),
        ("macro_f1=0.9", 1),
        ("accuracy=90%", 0),
        ("accuracy=0.9000001", 1),
        ("accuracy.low=0.85", 1),
        ("recall=0.9", 1),
        ("recall:Not spam=0.9", 0),
        ("macro_f1", 2),
        ("f2=0.5", 2),
        ("accuracy=80", 2),
        ("recall:Eggs=0.5", 2),
        ("recall:Spam.low=0.5", 2),
        ("false_positive_rate=0.1", 2),
    ],
)
def test_gates(run, gate, code):
    found, out, err = run("--fail-under", gate)
    assert (found, bool(out), "Failed:" in err) == (code, code != 2, code == 1)


def test_an_undefined_figure_fails_any_gate(run):
    code, _, err = run("--fail-under", "mcc=-0.5", text="0\t14\n0\t86")
    assert (code, "undefined" in err) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "text", "words"),
    [
        ([], "", "empty"),
        ([], "left,right\n" + "a,b\nb,b\n" * 9, "--actual"),
        ([], (PASTES / "calc_percent.txt").read_text("utf-8"), "--class-sizes"),
        (["--swap-axes"], "actual,pred_a,pred_b\n" + "x,x,y\ny,x,y\n" * 9, "cannot be swapped"),
        (["--beta", "0"], "1\t2\n3\t4", "Beta"),
        (["--positive", "Eggs"], "1\t2\n3\t4", "Eggs"),
        (["--format", "pdf"], "1\t2\n3\t4", "invalid choice"),
    ],
)
def test_bad_input_exits_2_with_one_message(run, arguments, text, words):
    code, out, err = run(*arguments, text=text)
    assert (code, out, err.count("confusion-calculator:"), words in err) == (2, b"", 1, True)


def test_a_missing_file_and_the_input_as_output(run, tmp_path, capsysbinary):
    assert main(["report", str(tmp_path / "nothing.csv")]) == 2
    assert b"Cannot read" in capsysbinary.readouterr().err
    assert "overwrite" in run("--output", str(tmp_path / "input"))[2]


def test_a_long_read_shows_progress(run, monkeypatch):
    monkeypatch.setattr(report_command, "_QUIET_SECONDS", -1)
    assert "Reading: 100%" in run(text="actual,predicted\n" + "a,a\nb,a\n" * 9)[2]


MOSTLY_UNANSWERED = "actual,predicted\n" + "spam,spam\nham,ham\n" * 10 + "spam,\nham,abstain\n" * 40


@pytest.mark.parametrize("metric", ["accuracy", "recall", "specificity", "macro_f1", "balanced_accuracy"])
def test_gates_count_unanswered_cases_as_errors(run, metric):
    def code(floor, *more):
        return run("--no-answer", "abstain", "--fail-under", f"{metric}={floor}", *more, text=MOSTLY_UNANSWERED)[0]

    assert (code(0.2), code(0.21), code(1, "--unanswered", "skip")) == (0, 1, 0)


def test_an_export_keeps_its_unanswered_cases_for_a_later_gate(run):
    stored = run("--no-answer", "abstain", "--format", "json", text=MOSTLY_UNANSWERED)[1].decode()
    assert run("--fail-under", "accuracy=0.9", text=stored)[0] == 1


def test_a_gate_on_the_positive_class_needs_to_know_it(run):
    text = "[[9899, 1], [95, 5]]"
    code, out, err = run("--fail-under", "recall=0.9", text=text)
    assert (code, out, "--positive" in err) == (2, b"", True)
    assert run("--fail-under", "recall=0.9", "--positive", "Class 2", text=text)[0] == 1
    assert run("--fail-under", "recall:Class 1=0.9", "--fail-under", "accuracy=0.9", text=text)[0] == 0


@pytest.mark.parametrize(
    ("name", "total"), [("training_and_test_rows.csv", 80), ("weights.csv", 20), ("letters_in_both_cases.csv", 40)]
)
def test_a_question_gives_flags_that_answer_it(run, name, total):
    text = (PASTES.with_name("awkward") / name).read_text("utf-8")
    code, _, err = run("--fail-under", "accuracy=0.1", text=text)
    assert code == 2
    ways = [shlex.split(line[line.index(" --") :]) for line in err.splitlines()[1:]]
    totals = [json.loads(run(*way, "--format", "json", text=text)[1])["total"] for way in ways]
    assert totals[0] == total


@pytest.mark.parametrize("extension", ["text", "csv", "md", "tex", "json", "html", "svg"])
def test_every_format_says_how_many_rows_were_counted(run, extension):
    _, out, _ = run("--format", extension, text="actual,predicted\n" + "a,a\nb,a\n" * 50 + ",a\n" * 5)
    assert "100 of 105 rows" in " ".join(out.decode().split())


@pytest.mark.parametrize(
    "text", ["a\x1b]0;x\x07,b\u202e\n1,2\n3,4\n5,6\n7,8\n9,1", ",a\u202e,b\x9b\na\u202e,5,1\nb\x9b,2,7"]
)
def test_a_file_cannot_steer_the_terminal(run, text):
    _, out, err = run(text=text)
    assert out or err
    assert set(out.decode() + err).isdisjoint("\x1b\x07\x9b\u202e")


def test_a_public_file(shared, capsysbinary):
    assert main(["report", str(shared / "predictions" / "hpc_cv.csv"), "--fail-under", "accuracy=0.7"]) == 0
    assert b"70.9% of 3,467" in capsysbinary.readouterr().out
