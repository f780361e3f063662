"""Writes the manual's tables of options from the command's own flags.

    python scripts/option_tables.py

Each table stands between <!-- options: NAME --> and <!-- end --> in a page of docs/.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from confusion_calculator.cli.arguments import parser
from confusion_calculator.reading import OPTIONS
from confusion_calculator.scenario.settings import SETTINGS

DOCS = Path(__file__).resolve().parent.parent / "docs"
_PLACE = re.compile(r"(<!-- options: (\w+) -->\n).*?(?=<!-- end -->)", re.DOTALL)


def _flags() -> Iterator[tuple[str, argparse.Action]]:
    """Each flag, after the name of its table."""
    tables_by_key = dict.fromkeys(SETTINGS, "settings") | dict.fromkeys(OPTIONS, "reading")
    for action in parser()._actions:
        if isinstance(action, argparse._SubParsersAction):
            for flag in action.choices["report"]._actions:
                yield tables_by_key.get(flag.dest, "report"), flag
        else:
            yield "server", action


def _usage(action: argparse.Action) -> str:
    value = action.metavar or "/".join(action.choices or ()) or action.dest.upper()
    return f"`{action.option_strings[0]}{'' if action.nargs == 0 else f' {value}'}`"


def _repeats(action: argparse.Action) -> bool:
    """Whether a flag may be given several times. The reader's and the settings all collect texts, but most keep only
    the last.
    """
    if action.dest in OPTIONS:
        return OPTIONS[action.dest].kind == "texts"
    return isinstance(action, argparse._AppendAction) and action.dest not in SETTINGS


def tables() -> dict[str, str]:
    """Each table of options as Markdown, by its name."""
    # A switch and its opposite share a row.
    rows: dict[str, dict[str, list[argparse.Action]]] = defaultdict(lambda: defaultdict(list))
    for name, action in _flags():
        if action.option_strings and action.dest != "help":
            rows[name][action.dest].append(action)
    return {
        name: "| Option | Meaning |\n|---|---|\n" + "".join(map(_row, flags.values())) for name, flags in rows.items()
    }


def _row(actions: list[argparse.Action]) -> str:
    repeats = "…" if _repeats(actions[0]) else ""
    meaning = (actions[0].help or "").replace("%%", "%")
    return f"| {', '.join(map(_usage, actions))}{repeats} | {meaning[:1].upper()}{meaning[1:]} |\n"


def with_tables(page: str) -> str:
    """A page of the manual with its tables of options written afresh."""
    made = tables()
    return _PLACE.sub(lambda place: place[1] + made[place[2]], page)


if __name__ == "__main__":
    for path in DOCS.glob("*.md"):
        path.write_text(with_tables(path.read_text("utf-8")), "utf-8", newline="\n")
