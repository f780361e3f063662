"""Each recipe runs as written, on made-up cases whose figures can be worked out by hand."""

import ast
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import binom, norm, sem, t
from sklearn.metrics import roc_auc_score
from statsmodels.stats.proportion import proportion_confint

import confusion_calculator as cc
from confusion_calculator import cli
from tests.support import ROOT, program

RECIPES = dict(
    re.findall(r"^## ([^\n]*)\n(.*?)(?=^## |\Z)", (ROOT / "docs/recipes.md").read_text("utf-8"), re.M | re.S)
)
COUNTING = "Count in DuckDB or Spark first"


def cases(yes, no, tp, fn, fp, tn, more=""):
    cells = ((yes, yes, tp), (yes, no, fn), (no, yes, fp), (no, no, tn))
    return "".join(f"{actual},{predicted}{more}\n" * count for actual, predicted, count in cells)


PATIENTS = [(2, 2, 3, 3)] * 10 + [(4, 0, 0, 6)] * 30
ENGLISH = "actual,predicted,language\n" + cases("spam", "ham", 90, 10, 10, 90, ",en")
FILES = {
    # Rogan and Gladen, with 15 of all 153 passes flagged: (0.3 - 15 / 153) / (0.8 - 15 / 153) = 0.288.
    "graded.csv": "person,grader\n" + cases("fail", "pass", 40, 10, 15, 135) + "pass,error\n" * 3,
    # Bayes: 0.05 * 0.9 / (0.05 * 0.9 + 0.95 * 0.2) = 0.191.
    "study.csv": "biopsy,scan\n" + cases("abnormal", "normal", 90, 10, 40, 160),
    "lesions.csv": "biopsy,scan,patient_id\n"
    + "".join(cases("malignant", "benign", *cells, f",P{i}") for i, cells in enumerate(PATIENTS)),
    # 0.8 * 0.9 + 0.2 * 0.8 = 0.88 are right, and 16,000 * 0.9 + 4,000 * 0.2 = 15,200 are forest.
    "sites.csv": "reference,map\n" + cases("forest", "other", 90, 20, 10, 80),
    # (160 * 90 + 40 * 70) / 20,000 = 0.86.
    "regions.csv": "reference,map,region,weight\n"
    + cases("forest", "other", 45, 5, 5, 45, ",north,160")
    + cases("forest", "other", 30, 20, 10, 40, ",south,40"),
    # The models miss the first 60, 40 and 20 of 200 cases, and the first 100 are Turkish.
    "answers.csv": "id,small,medium,large\n"
    + "".join(f"{i},{','.join('AB'[(i + (i < misses)) % 2] for misses in (60, 40, 20))}\n" for i in range(200)),
    "labels.csv": "id,label,language\n"
    + "".join(f"{i},{'AB'[i % 2]},{'tr' if i < 100 else 'en'}\n" for i in reversed(range(200))),
    "scored.csv": "label,score\n" + "".join(f"fraud,{min(31 + i, 99) / 100}\nfine,{i / 200}\n" for i in range(100)),
    # Of 1,000 tickets, 800 have a confidence of 0.9 and 4 errors, and 200 have 0.6 and 80 errors.
    "routed.csv": "label,prob_billing,prob_cancel,prob_technical\n"
    + ("billing,0.9,0.05,0.05\ncancel,0.05,0.9,0.05\n" * 398 + "technical,0.9,0.05,0.05\n" * 4)
    + ("technical,0.2,0.2,0.6\n" * 120 + "cancel,0.2,0.2,0.6\n" * 80),
    # People are unanimous on 360 of 400 answers, two agree on the rest, and the judge is with most of them but on 10.
    "rated.csv": "rater1,rater2,rater3,judge\n"
    + "pass,pass,pass,pass\nfail,fail,,fail\n" * 175
    + "pass,pass,pass,fail\n" * 10
    + "pass,fail,pass,pass\nfail,fail,pass,fail\npass,fail,fail,fail\npass,pass,fail,pass\n" * 10,
    # F1 is 200 / 220 for billing, 40 / 70 for refund and 0 for privacy, whose mean is 0.4935.
    "tickets.csv": "tags,predicted_tags\n"
    + ("billing,billing\n" * 80 + "billing; refund,billing\n" * 10 + "billing; refund,refund; billing\n" * 10)
    + ("refund,billing\n" * 20 + "refund,refund\n" * 10 + "privacy,\n" * 5),
    "released.csv": ENGLISH + cases("spam", "ham", 90, 10, 10, 90, ",de"),
    "candidate.csv": ENGLISH + cases("spam", "ham", 80, 20, 10, 90, ",de"),
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)


def blocks(title):
    return re.findall(r"```(\w+)\n(.*?)```", RECIPES[title], re.S)


def run_python(code):
    """A line that ends in a comment must give that value."""
    names = {"cc": cc}
    exec(re.sub(r"(?m)^(\S.*)  # (.*)$", r"assert (\1) == \2, \1", code), names)
    tests = [node.name for node in ast.parse(code).body if isinstance(node, ast.FunctionDef)]
    for name in tests:
        names[name]()


@pytest.mark.parametrize("title", [title for title in RECIPES if title != COUNTING])
def test_a_recipe_gives_what_it_shows(capsys, title):
    printed = ""
    for language, text in blocks(title):
        if language == "sh":
            code = cli.main(shlex.split(text.replace("\\\n", ""))[1:])
            printed = " ".join("".join(capsys.readouterr()).split())
            assert code == ("Failed:" in printed), printed
        elif language == "text":
            assert re.search(".*".join(re.escape(part.strip()) for part in text.split("...")), printed, re.S), printed
        else:
            run_python(text)


def test_the_safe_threshold_shown_is_the_binomial_bound():
    rank = max(k for k in range(1, 100) if binom.cdf(k - 1, 100, 0.1) <= 0.05)
    assert f"new cases ... {(30 + rank) / 100}" in RECIPES["Choose a threshold"]


def test_the_lesions_intervals_are_wilsons_at_the_effective_size_and_at_all_cases():
    def wilson(size):
        return proportion_confint(0.875 * size, size, method="wilson")

    text = RECIPES["Count lesions within patients"]
    together, apart = np.array(re.findall(r"([\d.]+)% to ([\d.]+)%", text), dtype=float) / 100
    worth = 0.875 * 0.125 / sem([(tp + tn) / 10 for tp, _, _, tn in PATIENTS]) ** 2
    assert f"worth about {worth:.0f} independent" in text
    assert apart == pytest.approx(wilson(400), abs=0.0005)
    # The calculator is a little more cautious, since only some of the patients have errors.
    assert together == pytest.approx(wilson(worth * (norm.ppf(0.975) / t.ppf(0.975, 39)) ** 2), abs=0.002)


@pytest.fixture(params=["duckdb", pytest.param("pyspark", marks=pytest.mark.system)])
def engine(request, monkeypatch):
    pytest.importorskip("duckdb", reason="DuckDB is in the test extra")
    if request.param == "pyspark":
        pytest.importorskip("pyspark", reason="Spark is large, so it has an extra of its own: spark")
        program("java")
        monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        monkeypatch.setenv("PYSPARK_SUBMIT_ARGS", "--master local[1] --conf spark.ui.enabled=false pyspark-shell")
    return request.param


def test_counting_first_gives_the_matrix_of_the_cases(engine):
    Path("logs").mkdir()
    for language, rows in pd.read_csv("candidate.csv").groupby("language"):
        rows.to_parquet(f"logs/{language}.parquet", index=False)
    run_python(next(text for _, text in blocks(COUNTING) if engine in text))
    report = cc.from_file(next(Path().glob("count*/*.csv"), "counts.csv"))
    assert (report.labels, report.counts) == (["ham", "spam"], [[180, 20], [30, 170]])


def counted_by(engine, query, path):
    if engine == "duckdb":
        import duckdb

        return duckdb.sql(f"WITH scored AS (FROM '{path}') {query}").df()
    from pyspark.sql import SparkSession

    spark = SparkSession.builder.getOrCreate()
    spark.read.parquet(str(path)).createOrReplaceTempView("scored")
    return pd.DataFrame(row.asDict() for row in spark.sql(query).collect())


@pytest.mark.parametrize("centre", [-10, 0, 10], ids=["near 0", "spread", "near 1"])
def test_counting_scores_first_keeps_their_auc(engine, centre, tmp_path):
    random = np.random.default_rng(0)
    actual = (random.random(20_000) < 0.01).astype(int)
    scores = expit(centre + 1.5 * actual + random.normal(size=len(actual)))
    pd.DataFrame({"actual": actual, "score": scores}).to_parquet("scored.parquet")
    query = next(text for language, text in blocks(COUNTING) if language == "sql")
    counted_by(engine, query, tmp_path / "scored.parquet").to_csv("counts.csv", index=False)
    auc = roc_auc_score(actual, scores)
    assert cc.from_file("counts.csv", score="logit", count="n").scores.auc.value == pytest.approx(auc, abs=1e-4)
    assert (roc_auc_score(actual, scores.round(3)) < auc - 0.05) == bool(centre)
