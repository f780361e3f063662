"""Each recipe runs as written, on made-up cases whose figures can be worked out by hand."""

import ast
import re
import shlex
from pathlib import Path

import pytest
from scipy.stats import binom

import confusion_calculator as cc
from confusion_calculator import cli
from tests.support import ROOT, program

RECIPES = dict(
    re.findall(r"^## ([^\n]*)\n(.*?)(?=^## |\Z)", (ROOT / "docs/recipes.md").read_text("utf-8"), re.M | re.S)
)


def cases(yes, no, tp, fn, fp, tn, more=""):
    cells = ((yes, yes, tp), (yes, no, fn), (no, yes, fp), (no, no, tn))
    return "".join(f"{actual},{predicted}{more}\n" * count for actual, predicted, count in cells)


ENGLISH = "actual,predicted,language\n" + cases("spam", "ham", 90, 10, 10, 90, ",en")
FILES = {
    # Rogan and Gladen: (0.3 - 0.1) / (0.8 - 0.1) = 0.286.
    "graded.csv": "person,grader\n" + cases("fail", "pass", 40, 10, 15, 135) + "pass,error\n" * 3,
    # Bayes: 0.05 * 0.9 / (0.05 * 0.9 + 0.95 * 0.2) = 0.191.
    "study.csv": "biopsy,scan\n" + cases("abnormal", "normal", 90, 10, 40, 160),
    "scored.csv": "label,score\n" + "".join(f"fraud,{min(31 + i, 99) / 100}\nfine,{i / 200}\n" for i in range(100)),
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


@pytest.mark.parametrize("title", list(RECIPES)[:-1])
def test_a_recipe_gives_what_it_shows(capsys, title):
    printed = ""
    for language, text in blocks(title):
        if language == "sh":
            code = cli.main(shlex.split(text.replace("\\\n", ""))[1:])
            printed = "".join(capsys.readouterr())
            assert code == ("Failed:" in printed), printed
        elif language == "text":
            assert re.search(".*".join(re.escape(part.strip()) for part in text.split("...")), printed, re.S), printed
        else:
            run_python(text)


def test_the_safe_threshold_shown_is_the_binomial_bound():
    rank = max(k for k in range(1, 100) if binom.cdf(k - 1, 100, 0.1) <= 0.05)
    assert f"new cases ... {(30 + rank) / 100}" in RECIPES["Choose a threshold"]


@pytest.mark.parametrize("engine", ["duckdb", pytest.param("pyspark", marks=pytest.mark.system)])
def test_counting_first_gives_the_matrix_of_the_cases(monkeypatch, engine):
    duckdb = pytest.importorskip("duckdb", reason="DuckDB is in the test extra")
    if engine == "pyspark":
        pytest.importorskip("pyspark", reason="Spark is large, so it has an extra of its own: spark")
        program("java")
        monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        monkeypatch.setenv("PYSPARK_SUBMIT_ARGS", "--master local[1] --conf spark.ui.enabled=false pyspark-shell")
    Path("logs").mkdir()
    for language in ("en", "de"):
        duckdb.sql(f"FROM 'candidate.csv' WHERE language = '{language}'").write_parquet(f"logs/{language}.parquet")
    run_python(next(text for _, text in blocks(list(RECIPES)[-1]) if engine in text))
    report = cc.from_file(next(Path().glob("count*/*.csv"), "counts.csv"))
    assert (report.labels, report.counts) == (["ham", "spam"], [[180, 20], [30, 170]])
