"""The manual's examples run, and it leaves nothing public out."""

import re
import shlex
import subprocess
from urllib.request import urlopen

import pytest

from confusion_calculator import cli
from confusion_calculator.codecs import link
from confusion_calculator.codecs.reply import ReportReply
from confusion_calculator.codecs.request import CHOICES
from confusion_calculator.core.version import VERSION
from confusion_calculator.stats.metrics import CATALOGUE
from scripts.harness import COMMAND
from scripts.option_tables import with_tables
from tests.support import ROOT

PAGES = {path: path.read_text("utf-8") for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}
API, FLAGS, METHODS, HOSTING = (
    PAGES[ROOT / "docs" / f"{name}.md"] for name in ("api", "command", "methods", "hosting")
)
CHANGELOG = ROOT / "CHANGELOG.md"
EXAMPLES = re.findall(r"^\$ (.*)\n(.*)$", "\n".join(PAGES.values()), re.MULTILINE)
CASES = "actual,predicted\n" + "Spam,Spam\n" * 50 + "Spam,Ham\n" * 10 + "Ham,Spam\n" * 5 + "Ham,Ham\n" * 85


@pytest.mark.parametrize(("command", "shown"), EXAMPLES, ids=range(len(EXAMPLES)))
def test_examples_print_what_the_manual_shows(server, tmp_path, command, shown):
    program, *arguments = shlex.split(command.replace("http://127.0.0.1:8000/", server.url))
    if program == "curl":
        _, url, *data = arguments
        with urlopen(url, data[1].encode() if data else None) as reply:
            printed = reply.read().decode()
    else:
        (tmp_path / "predictions.csv").write_text(CASES)
        done = subprocess.run([*COMMAND, *arguments], cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert done.returncode == ("Failed" in shown)
        printed = done.stdout + done.stderr
    assert re.fullmatch(".*".join(map(re.escape, shown.split("..."))), printed.strip(), re.DOTALL)


def test_every_metric_is_documented_with_its_formula():
    assert [key for key, metric in CATALOGUE.items() if f"| `{key}` | {metric.plain_formula} |" not in METHODS] == []


def test_every_key_is_documented():
    keys = {*CHOICES, *link.KEYS, *ReportReply.__struct_fields__}
    assert [key for key in keys if not re.search(rf"`{key}[`\[]", API)] == []


@pytest.mark.parametrize(("command", "page"), [([], HOSTING), (["report"], FLAGS)], ids=["serve", "report"])
def test_every_flag_is_documented(capsys, command, page):
    with pytest.raises(SystemExit):
        cli.main([*command, "--help"])
    options = set(re.findall(r"^  (--[a-z-]+)", capsys.readouterr().out, re.MULTILINE))
    assert options
    assert [option for option in options if not re.search(f"`{option}[` ]", page)] == []


def test_the_tables_of_options_are_up_to_date():
    stale = [path.name for path, text in PAGES.items() if with_tables(text) != text]
    assert not stale, "Run python scripts/option_tables.py"


def test_the_changelog_opens_with_this_version():
    assert re.search(r"^## (.*)", CHANGELOG.read_text("utf-8"), re.MULTILINE)[1] == VERSION


def anchors(path):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_between_pages_lead_somewhere():
    links = [
        (path.parent / file if file else path, anchor)
        for path in (*PAGES, CHANGELOG)
        for file, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", path.read_text("utf-8"))
    ]
    assert links
    assert [(path, at) for path, at in links if not path.exists() or (at and at not in anchors(path))] == []
