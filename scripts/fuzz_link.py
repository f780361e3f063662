"""Fuzzes the link codec for a bounded time: any link opens or names its fault, and what opens is written back whole.

python scripts/fuzz_link.py [--seconds 60]
"""

import argparse
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["confusion_calculator", "webapp"]):
    from confusion_calculator.codecs import link
    from confusion_calculator.codecs.draft import whole_scenario
    from confusion_calculator.core.queries import parse_query
    from webapp.page import Page
    from webapp.presets import PRESET_LINKS
    from webapp.rendering import render

EVERY_SETTING = (
    "&beta=2&confidence=0.9&interval=exact&margin_points=3&skipped=1&show=rows&open=all&sort=-f1&explain=0.f1"
)


def try_link(data: bytes) -> None:
    page = Page(*link.decode(parse_query(data.decode(errors="replace"))))
    render("update.html", page=page, redraw=True, reply=None, url_for=lambda *_, **__: "")
    if page.scenario:
        again = whole_scenario(*link.decode(parse_query(page.query)))
        assert again.positive == page.scenario.positive
        assert replace(again, chosen_positive=page.scenario.chosen_positive) == page.scenario


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60)
    seconds = parser.parse_args().seconds
    with tempfile.TemporaryDirectory() as corpus:
        for key, query in PRESET_LINKS.items():
            Path(corpus, key).write_text(query)
            Path(corpus, f"{key}-settings").write_text(query + EVERY_SETTING)
        atheris.Setup([sys.argv[0], corpus, f"-max_total_time={seconds}", "-max_len=600", "-seed=1"], try_link)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
