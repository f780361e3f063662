"""A report that is fit to send: titled, repeatable, and within its page or screen. All counts are made up."""

import csv
import io
import json
import re
import subprocess
from datetime import date
from xml.etree import ElementTree

import openpyxl
import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright

import confusion_calculator as cc
from confusion_calculator import cli
from confusion_calculator.core.queries import parse_query
from confusion_calculator.exports.formats import FORMATS
from scripts.harness import launch_chromium
from tests.support import AWKWARD_NAMES, SPAM, program, report, visible_text

TITLE = '=1+1 <b>Run</b> | "7" & 100% \\input{x} *Actual / predicted* --> $x_1$'
LONG_NAMES = [
    "Severe diabetic retinopathy",
    "Moderate non-proliferative disease",
    "≥65 with \N{GREEK SMALL LETTER ALPHA}-thalassaemia",
    "Age-related macular degeneration",
    "Glaucoma suspect (refer)",
    "No apparent abnormality",
    "Ungradable image quality",
    "Other_finding_needing_review",
]


def made_up(labels, **options):
    size = len(labels)
    counts = [[90 - 7 * (i % 9) if i == j else (3 * i + j) % 7 for j in range(size)] for i in range(size)]
    return cc.from_counts(counts, labels, **options)


def gated(found, gates=2):
    with pytest.raises(cc.GateError) as caught:
        found.check(fail_under={"accuracy": 1} | {f"recall:{label}": 0 for label in found.labels[: gates - 1]})
    return caught.value.report


def text_of(tmp_path, found, extension):
    return found.save(tmp_path / f"report.{extension}").read_text("utf-8-sig")


def rendered(markdown):
    return MarkdownIt("commonmark").enable("table").render(markdown)


def test_a_title_stays_text_in_every_format(tmp_path):
    found = made_up(["a", "b"], title=TITLE)
    assert TITLE in visible_text(html := text_of(tmp_path, found, "html"))
    assert "<b>Run" not in html + found._repr_html_()
    assert TITLE in visible_text(rendered(text_of(tmp_path, found, "md")))
    assert ["Title", f"'{TITLE}"] in list(csv.reader(io.StringIO(text_of(tmp_path, found, "csv"))))
    cell = openpyxl.load_workbook(found.save(tmp_path / "report.xlsx"))["Summary"]["B3"]
    assert (cell.value, cell.data_type) == (TITLE, "s")
    drawn = ElementTree.fromstring(text_of(tmp_path, found, "svg")).iter("{http://www.w3.org/2000/svg}text")
    assert "".join(text.text or "" for text in drawn).startswith(f"{TITLE}Beats the baseline. The model got")
    assert str(found).startswith(TITLE)


def test_a_title_travels_in_links_and_json(client, tmp_path):
    found = made_up(["a", "b"], title=TITLE)
    query = found.link().partition("?")[2]
    assert parse_query(query)["title"] == [TITLE]
    assert client.get(f"/export.json?{query}").json["title"] == TITLE
    assert cc.from_file(found.save(tmp_path / "report.json")).title == TITLE
    assert report([[1, 2], [3, 4]], title=" two\nlines\x1b ")["title"] == "two lines"
    assert client.get(f"/export.md?{SPAM}&title={'x' * 201}").json["error"]["field"] == "title"


@pytest.mark.parametrize("extension", ["csv", "xlsx", "json", "md", "tex"])
@pytest.mark.parametrize(
    ("labels", "gates"),
    [(AWKWARD_NAMES, 6), (LONG_NAMES, 2), (["Actual / predicted", "猫"], 3), ([f"c{i}" for i in range(100)], 100)],
    ids=["awkward", "long", "corner", "many"],
)
def test_an_export_with_a_title_and_gates_opens_again(tmp_path, extension, labels, gates):
    found = gated(made_up(labels, title=TITLE), gates)
    again = cc.from_file(found.save(tmp_path / f"report.{extension}"))
    assert (again.labels, again.counts) == (found.labels, found.counts)


@pytest.mark.parametrize("labels", [["Spam", "Ham"], ["New York", "Los Angeles", "1"]])
def test_the_terminals_text_opens_again(tmp_path, labels):
    found = gated(made_up(labels, title="Run 7"))
    (tmp_path / "log.txt").write_text(str(found), "utf-8")
    again = cc.from_file(tmp_path / "log.txt")
    assert (again.labels, again.counts) == (found.labels, found.counts)


@pytest.mark.parametrize(
    ("predicted", "design", "said"),
    [
        ([0, 1, 0, 1], {"weight": [1, 2, 3, 4] * 10}, "the weights"),
        ([0, 1, 0, 1], {"unit": list(range(8)) * 5}, "several cases from one unit"),
    ],
)
def test_a_printed_matrix_that_is_not_the_whole_report_does_not_pass_for_it(tmp_path, predicted, design, said):
    text = str(cc.from_predictions([0, 1, 1, 0] * 10, predicted * 10, **design))
    assert f"The intervals allow for {said}" in text
    for log in (text, f"{text}\n{text}"):
        (tmp_path / "log.txt").write_text(log, "utf-8")
        with pytest.raises(cc.InputError, match="Import the file that it was made from"):
            cc.from_file(tmp_path / "log.txt")


@pytest.mark.parametrize("extension", ["csv", "json", "md", "tex", "html"])
def test_gates_show_with_their_outcome(tmp_path, extension):
    text = text_of(tmp_path, gated(cc.from_counts([[50, 10], [5, 85]], ["a", "b"])), extension)
    assert "accuracy is 0.9, under 1." in text
    assert "is 0.8333, at least 0." in text


def test_markdown_starts_with_the_verdict_and_the_gates(tmp_path):
    html = rendered(text_of(tmp_path, gated(made_up(["a", "b"], title="Run 7")), "md"))
    lead = " ".join(visible_text(html[: html.index("<table>")]).split())
    assert re.match(r"Run 7 1 of 2 gates failed\. The model got .*Failed: accuracy.*Passed: recall:a", lead)


@pytest.mark.parametrize("extension", ["text", *FORMATS])
def test_the_command_gives_the_same_bytes_on_another_day(tmp_path, monkeypatch, extension):
    (tmp_path / "in.csv").write_text("actual,predicted\n" + "a,a\nb,a\nb,b\n" * 9)
    monkeypatch.delenv("SOURCE_DATE_EPOCH", raising=False)

    def written(today):
        monkeypatch.setattr("confusion_calculator.report.dates.date", type("Day", (), {"today": lambda: today}))
        assert cli.main(["report", str(tmp_path / "in.csv"), "--format", extension, "-o", str(tmp_path / "out")]) == 0
        return (tmp_path / "out").read_bytes()

    assert written(date(2030, 1, 1)) == written(date(2031, 2, 2))
    if extension == "xlsx":
        assert openpyxl.load_workbook(io.BytesIO(written(date(2030, 1, 1)))).properties.created.year == 1980


@pytest.mark.parametrize("extension", ["csv", "md", "tex", "html", "svg"])
def test_a_report_says_what_it_is_about(tmp_path, monkeypatch, extension):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    (tmp_path / "run7.csv").write_text("actual,old,new\n" + "a,a,a\nb,a,b\n" * 50 + ",a,a\n" * 5)
    text = text_of(tmp_path, cc.from_file(tmp_path / "run7.csv", predicted="old", second="new"), extension)
    for fact in ("run7.csv", "100 of 105 rows", "5 (no actual label)", "old and new", "2023-11-14"):
        assert fact in text
    assert re.search(r"confusion-calculator \d+\.\d+", text)


def test_a_bad_source_date_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "yesterday")
    with pytest.raises(cc.InputError, match="SOURCE_DATE_EPOCH"):
        made_up(["a", "b"]).save(tmp_path / "report.md")


@pytest.mark.parametrize("vocabulary", ["ml", "medicine", "mapping"])
@pytest.mark.parametrize(
    "counts",
    [[[82, 14, 4], [17, 45, 18], [3, 15, 102]], [[9, 0, 0], [2, 0, 0], [1, 0, 0]], [[0, 9, 0], [9, 0, 0], [0, 0, 0]]],
)
def test_three_classes_fit_forty_lines(tmp_path, capsys, vocabulary, counts):
    (tmp_path / "in").write_text(json.dumps({"labels": ["Negative", "Neutral", "Positive"], "counts": counts}))
    cli.main(["report", str(tmp_path / "in"), "--vocabulary", vocabulary])
    assert len("".join(capsys.readouterr()).splitlines()) <= 40
    cli.main(["report", str(tmp_path / "in"), "--all"])
    assert {"Methods", "Counts for each class"} <= set(capsys.readouterr().out.splitlines())


@pytest.mark.browser
def test_up_to_eight_classes_print_on_one_a4_page(tmp_path):
    reports = [made_up(LONG_NAMES[:size], title="Run 7") for size in (2, 3, 8)]
    reports += [gated(made_up(LONG_NAMES)), made_up(list("12345678"), beta=2, vocabulary="medicine")]
    reports.append(cc.from_counts([[90 - i, *[0] * 7] for i in range(8)]))
    with sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page()
        for found in reports:
            page.set_content(text_of(tmp_path, found, "html"))
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 1, found


@pytest.mark.system
@pytest.mark.parametrize(
    "labels",
    [
        LONG_NAMES[:6],
        LONG_NAMES[:3],
        AWKWARD_NAMES,
        ["≥65", "\N{GREEK SMALL LETTER ALPHA}", "Ω≤µ²", "猫", "кот", "Tiếng Việt", "😀", "é°½€₂"],
        [letter * 80 for letter in "AbW"],
        [f"class {i}" for i in range(100)],
        [f"class {i}" for i in range(101)],
    ],
    ids=["six long", "three long", "awkward", "signs and scripts", "longest", "many", "too many to print"],
)
def test_latex_compiles_and_keeps_within_the_page(tmp_path, labels):
    found = made_up(labels, title=TITLE)
    found.check(baseline=found, max_drop={"accuracy": 0}).save(tmp_path / "report.tex", all=len(labels) < 9)
    command = [program("pdflatex"), "-interaction=nonstopmode", "-no-shell-escape", "report.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    log = (tmp_path / "report.log").read_text("utf-8", "replace")
    assert (done.returncode, re.findall(r"(?m)^(?:!|Overfull \\hbox|Missing character).*", log)) == (0, [])
    text = subprocess.check_output([program("pdftotext"), "report.pdf", "-"], cwd=tmp_path, encoding="utf-8")
    assert '=1+1 <b>Run</b> | "7" & 100% \\input{x}' in text
    assert ("≥65" in text.replace(" ", "")) == any("≥65" in label for label in labels)
