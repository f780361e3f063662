"""Fuzzes the link codec for a bounded time: any link opens or names its fault, and what opens is written back whole.

python scripts/fuzz_link.py [--seconds 60]
"""

import argparse
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["confusion_calculator", "webapp"]):
    from confusion_calculator.codecs import link
    from confusion_calculator.codecs.reply import reply_of
    from confusion_calculator.core.queries import parse_query
    from confusion_calculator.report.report import build_report
    from webapp.app import create_app
    from webapp.opening import from_link
    from webapp.page import Page
    from webapp.presets import PRESET_LINKS
    from webapp.replies import whole_page

EVERY_SETTING = (
    "&beta=2&confidence=0.9&interval=exact&margin_points=3&skipped=1&show=rows&open=all&sort=-f1&explain=0.f1"
)


def try_link(data: bytes) -> None:
    """Opens a link, and checks that the page's own link gives the same report."""
    page = Page(*from_link(parse_query(data.decode(errors="replace"))))
    whole_page(page)
    if page.scenario:
        again = link.decode(parse_query(page.query))
        assert link.encode(again, page.display) == page.query
        assert reply_of(build_report(again)) == reply_of(build_report(page.scenario))


def main() -> None:
    """Fuzzes from the examples' links."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60)
    seconds = parser.parse_args().seconds
    with tempfile.TemporaryDirectory() as corpus, create_app().test_request_context():
        for key, query in PRESET_LINKS.items():
            Path(corpus, key).write_text(query)
            Path(corpus, f"{key}-settings").write_text(query + EVERY_SETTING)
        atheris.Setup([sys.argv[0], corpus, f"-max_total_time={seconds}", "-max_len=600", "-seed=1"], try_link)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
