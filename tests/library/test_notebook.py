"""The Python in the manual, run as a notebook. A comment that is a value is what its line must give."""

import ast
import re
import subprocess
import sys

import nbformat
import pytest

from tests.support import ROOT, visible_text


def examples(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def checked(line):
    code, _, comment = line.partition("  # ")
    try:
        return f"assert ({code}) == {ast.literal_eval(comment)!r}, {code}"
    except (SyntaxError, ValueError):
        return line


@pytest.fixture(scope="module")
def cells(tmp_path_factory):
    sources = ["import webbrowser; webbrowser.open = lambda address: True", *examples("docs/python.md")]
    sources += [*examples("README.md"), "import urllib.request; print(urllib.request.urlopen(address).status)"]
    sources = ["\n".join(map(checked, source.splitlines())) for source in sources]
    folder = tmp_path_factory.mktemp("notebook")
    nbformat.write(nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources))), folder / "run.ipynb")
    command = [sys.executable, "-c", "from nbclient.cli import main; main()", "--inplace", "--timeout=120", "run.ipynb"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return nbformat.read(folder / "run.ipynb", 4).cells


@pytest.mark.system
def test_the_examples_give_what_the_manual_says(cells):
    assert sum(cell.source.count("assert (") for cell in cells) >= 7
    assert cells[-2].outputs[0].text.startswith("The model got 90.0% of 150 predictions right")


@pytest.mark.system
def test_a_report_displays_its_summary_heat_map_and_tables(cells):
    html = cells[1].outputs[0].data["text/html"]
    assert all(part in visible_text(html) for part in ("90.0% of 150", "When it says spam", "80.4% to 96.1%"))
    # The heat map is a table, since an untrusted notebook strips SVG.
    assert re.findall(r'<td data-heat="\d+"[^>]*>(\d+)<', html) == ["85", "5", "10", "50"]
    assert "<script" not in html


@pytest.mark.system
def test_the_calculator_that_was_shown_outlives_its_cell(cells):
    assert cells[-1].outputs[0].text.strip() == "200"
