"""The manual's examples run, and it leaves nothing public out."""

import re
import shlex
import subprocess
from urllib.request import urlopen

import pytest

from confusion_calculator import cli
from confusion_calculator.codecs import link
from confusion_calculator.codecs.request import CHOICES
from confusion_calculator.reading import OPTIONS
from confusion_calculator.stats.metrics import CATALOGUE
from scripts.harness import COMMAND
from tests.support import ROOT, report

PAGES = {path: path.read_text("utf-8") for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}
API, METHODS, HOSTING = (PAGES[ROOT / "docs" / f"{name}.md"] for name in ("api", "methods", "hosting"))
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


def test_every_key_and_option_is_documented(capsys):
    keys = {"labels", *CHOICES, *link.KEYS, *OPTIONS, *report([[1, 2], [3, 4]], flagged={"count": 1, "of": 2})}
    assert [key for key in keys if f"`{key}" not in API] == []
    for arguments, page in ((["--help"], HOSTING), (["report", "--help"], API)):
        with pytest.raises(SystemExit):
            cli.main(arguments)
        options = set(re.findall(r"^  (--[a-z-]+)", capsys.readouterr().out, re.MULTILINE))
        assert options
        assert [option for option in options if f"`{option}" not in page] == []


def test_links_between_pages_lead_somewhere():
    targets = [path.parent / target for path, text in PAGES.items() for target in re.findall(r"\]\(([^)#:]+)", text)]
    assert targets
    assert [target for target in targets if not target.exists()] == []
