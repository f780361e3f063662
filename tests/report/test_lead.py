"""A report opens with the answer to its question, and names what it is about. All counts are made up."""

import re

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt

import confusion_calculator as cc
from confusion_calculator.core.escapes import from_latex, from_markdown, to_markdown
from tests.support import visible_text

OLD, NEW = [[70, 30], [30, 70]], [[90, 10], [10, 90]]
SITES = {"column": "site", "groups": [{"name": "old", "counts": OLD}, {"name": "new", "counts": NEW}]}
RANKED = {"models": [{"name": "worst", "counts": OLD}, {"name": "finest", "counts": NEW}]}
SCORES = {"steps": [0.2, 0.8], "positives": [30, 70], "negatives": [70, 30], "threshold": 0.5, "positive": 0}


def shown(report, folder):
    saved = {end: report.save(folder / f"r.{end}").read_text("utf-8-sig") for end in ("md", "tex", "html", "svg")}
    return {
        "md": from_markdown(saved["md"]),
        "tex": from_latex(saved["tex"].partition(r"\begin{document}")[2]),
        "html": visible_text(saved["html"].partition("</head>")[2]),
        "svg": visible_text(saved["svg"]),
        "notebook": visible_text(report._repr_html_().partition("</style>")[2]),
        "text": " ".join(str(report).split()),
    }


@pytest.mark.parametrize(
    ("counts", "asked", "badge", "lead"),
    [
        (OLD, {}, "Beats the baseline", "The model got 70.0%"),
        (OLD, {"compare": {"counts": NEW, "names": ["v1", "v2"]}}, "v2 leads", "v2 is better than v1"),
        (OLD, {"models": RANKED}, "finest is best", "Of 2 models, “finest” has the highest"),
        (np.add(OLD, NEW), {"groups": SITES}, "Uneven groups", "Of the 2 groups by “site”, “old” stands out"),
        (OLD, {"scores": SCORES, "goal": {"recall": 0.6}}, "Threshold 0.5", "For a recall of at least 60.0%"),
        (OLD, {"flagged": {"count": 50, "of": 100}}, "True rate", "The checker flagged 50.0%"),
        (OLD, {"population": {"of": "actual", "sizes": [1, 9]}}, "Summary", "In real use, at a prevalence"),
    ],
)
def test_every_format_opens_with_the_answer(tmp_path, counts, asked, badge, lead):
    report = cc.from_counts(counts, **asked)
    assert report.lead.startswith(lead)
    for name, text in shown(report, tmp_path).items():
        # Plain text leaves out a badge that only repeats the answer to a question.
        opening = rf"{badge}\W{{1,5}}" * (name in ("html", "notebook") or not asked) + re.escape(lead)
        assert (found := re.search(opening, text)), name
        assert "%" not in text[: found.start()], name


@pytest.mark.parametrize(
    ("counts", "badge"),
    [
        ([[43, 19, 19, 19], [19, 43, 19, 19], [19, 19, 43, 19], [19, 19, 19, 43]], "Wrong more often than right"),
        ([[95, 3, 2], [4, 92, 4], [38, 9, 53]], "Has a weak spot"),
        (NEW, "Beats the baseline"),
    ],
)
def test_a_badge_is_no_praise(tmp_path, counts, badge):
    html = cc.from_counts(counts).save(tmp_path / "r.html").read_text("utf-8")
    assert re.search(rf'class="verdict (caution|plain)"[^>]*>{badge}<', html)
    assert "Where each class went" in html


def test_a_verdict_that_most_figures_point_away_from_says_why():
    shy = {"counts": [[400, 45], [45, 400]], "unanswered": [55, 55], "names": ["bold", "shy"]}
    found = cc.from_counts([[440, 60], [60, 440]], compare=shy)
    assert found.lead.startswith("bold is better than shy")
    assert "favour shy, because they count only the cases that each answered, and shy left 110" in found.lead


def test_every_format_names_the_model_the_filter_and_the_threshold(tmp_path):
    rows = pd.DataFrame(
        {"label": [0, 1] * 20, "risk": [0.2, 0.7] * 20, "rival": 0.5, "split": ["dev"] * 10 + ["test"] * 30}
    )
    rows.to_csv(tmp_path / "run.csv", index=False)
    report = cc.from_file(tmp_path / "run.csv", score="risk", second_score="rival", where="split=test", threshold=0.4)
    assert report.summary.startswith("Where split is test, risk got 100")
    for name, text in shown(report, tmp_path).items():
        wanted = "Model: risk", "Filter: split is test", "Threshold: risk at 0.4 or above"
        assert [part for part in wanted if part not in text] == [], name


@pytest.mark.parametrize("classes", [2, 60, 400])
def test_a_comment_is_short_until_unfolded_fits_github_and_still_imports_back(tmp_path, classes):
    random = np.random.default_rng(0)
    counts = np.eye(classes, dtype=int) * 40 + (random.random((classes, classes)) < 0.02)
    report = cc.from_counts(counts).check(baseline=cc.from_counts(counts.T), max_drop={"accuracy": 0.1})
    text = report.save(tmp_path / "r.md").read_text("utf-8")
    assert len(text) < 65_536
    assert len(re.sub(r"<details>.*?</details>", "", text, flags=re.DOTALL).split("\n")) < 40
    assert cc.from_file(tmp_path / "r.md").counts == counts.tolist()


def test_a_matrix_that_no_comment_can_hold_is_left_out_and_not_misread(tmp_path):
    report = cc.from_counts(np.random.default_rng(0).integers(10**9, size=(130, 130)))
    assert len(report.save(tmp_path / "r.md").read_text("utf-8")) < 65_536
    with pytest.raises(cc.InputError, match="shortened"):
        cc.from_file(tmp_path / "r.md")
    assert cc.from_file(report.save(tmp_path / "r.md", all=True)).counts == report.counts


@pytest.mark.parametrize("name", ["@name", "#12", "GH-12", "a/b#3", "&#8203;"])
def test_markdown_mentions_nobody_and_links_no_issue(name):
    rendered = visible_text(MarkdownIt().render(to_markdown(name)))
    assert not re.search(r"@\w|#\d{1,3}\b|GH-\d", rendered)
    assert rendered.replace("\u200b", "") == name == from_markdown(to_markdown(name))


def test_a_notebook_that_strips_pictures_keeps_the_matrix():
    kept = re.sub(r"<(svg|style)\b.*?</\1>", "", cc.from_counts([[71, 32], [33, 74]])._repr_html_(), flags=re.DOTALL)
    assert "Class 1 71 32 Class 2 33 74" in visible_text(kept)


def test_no_format_favours_a_class_until_one_is_chosen(tmp_path):
    report = cc.from_counts(OLD, ["cat", "dog"])
    assert "positive class" not in report.methods
    for name, text in shown(report, tmp_path).items():
        assert not re.search(r"Precision \(?cat", text), name
