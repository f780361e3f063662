"""The labels in a cell: parted by a mark, as in "bug; ui", or in a list, as in ["bug", "ui"]."""

import json
import re
from collections.abc import Collection, Iterable
from contextlib import suppress

from confusion_calculator.tables.lists import LoneItem

_LIST = re.compile(
    r"(?:(?:c|list|array|tensor|set|frozenset)\()?[\[{](.*)[\]}](?:, dtype=\S+)?\)?|c?\((.*)\)", re.DOTALL
)
_OBJECT = re.compile(r"""\{\s*["'][^"']*["']\s*:""")
_QUOTED = re.compile(r""""((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|([^,\s][^,]*)""")
# These marks part lists, and a column is cut at the first of them that it has.
_LISTING = ("|", ";", "\n", ",")
# These are as often part of one name, as in "3+4" or "very good".
_JOINING = ("+", "&", "/", " and ", " ")


def items_in(cell: str) -> list[str] | None:
    """The items of a list as JSON, Python, numpy, R or PostgreSQL writes it. None for a cell that is no list."""
    if not (match := _LIST.fullmatch(cell)) or _OBJECT.match(cell):
        return None
    text = match[match.lastindex or 0]
    if '"' not in text and "'" not in text:
        marks = [mark for mark in _LISTING if mark in text]
        return [item.strip() for item in text.split(marks[0] if marks else None) if item.strip()]
    quote = text[0]
    items = text[1:-1].split(f"{quote}, {quote}")
    # Most lists are quoted labels with a comma and a space between, and need no parser.
    if quote in "'\"" and text[-1] == quote and text.count(quote) == 2 * len(items) and "\\" not in text:
        return items
    with suppress(ValueError, RecursionError):
        return [str(item) for item in json.loads(f"[{text}]") if item is not None]
    return [
        re.sub(r"\\(.)", r"\1", "".join(item)).strip()
        for item in _QUOTED.findall(re.sub(r"np\.str_\(('.*?')\)", r"\1", text))
    ]


def is_listed(cells: Collection[str]) -> bool:
    """Whether a column writes its sets as lists. JSON's lists of one label come as that label alone."""
    return any(map(_LIST.fullmatch, cells))


def mark_of(cells: Iterable[str]) -> str:
    """What parts the labels in a column's distinct cells. Empty if nothing does, or if the labels come in lists.

    A mark that may be part of a name counts only if the cells are made of fewer parts than there are cells.
    """
    unlisted = []
    for cell in cells:
        items = items_in(cell)
        if items or isinstance(cell, LoneItem):
            return ""
        # An empty list says nothing of how the other sets are written.
        if items is None:
            unlisted.append(cell)
    together = "\0".join(unlisted)
    for mark in (*_LISTING, *_JOINING):
        if mark not in together:
            continue
        if mark in _LISTING or len(set(together.replace(mark, "\0").split("\0"))) < len(unlisted):
            return mark
    return ""


def parted(cell: str, mark: str) -> list[str]:
    """The labels between the marks in a cell."""
    return list(filter(None, map(str.strip, cell.split(mark) if mark else [cell])))
