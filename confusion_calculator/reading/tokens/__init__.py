"""Tokenizers: each cuts a text into cells in its own way, and keeps them all. None decides what the cells mean."""

import re
from collections.abc import Iterator

from confusion_calculator.reading.grid import Grid
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.tokens import (
    brackets,
    columns,
    documents,
    lists,
    markup,
    records,
    ruled,
    separated,
    spaced,
)
from confusion_calculator.reading.tokens.lines import is_large_print
from confusion_calculator.tables.text import Text

# What loggers and notebooks put before each printed line.
_PREFIX = re.compile(
    r"^(?:\[?\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d[\d.,:+Z]{0,16}\]?"
    r"(?:[^\n\t,;]{0,40}?\b(?:INFO|DEBUG)\b\]?(?: ?[-:|])?| -)? |\[?(?:INFO|DEBUG)\]?(?::[\w.]{1,40}:|:? )"
    r"|#>|##(?= |$)|Out ?\[\d{1,6}\]:)",
    re.MULTILINE,
)


def grids_of(text: Text, options: ReadOptions) -> list[Grid]:
    """Every cut that may make sense. Where two come to the same, the earlier is the likelier."""
    whole = text.short or ""
    if found := records.json_lines(text) or markup.html(whole) or ruled.legends(whole):
        return found
    found = lists.listed_names(whole) or [*lists.commented_names(whole), *separated.grids(text, options)]
    if not whole:
        return found + _large_print(text.whole or "")
    if separated.is_range(text):
        return [*found[:1], *lists.grids(whole)]
    # A class may be called INFO, so the text is also tried as it stands.
    unprefixed = _PREFIX.sub(lambda prefix: " " * len(prefix[0]) if prefix[0].startswith("Out") else "", whole)
    for printed in dict.fromkeys((whole, unprefixed)):
        found += _printed(printed)
    return found + documents.within(whole, options)


def _large_print(text: str) -> list[Grid]:
    """A matrix of hundreds of classes, in a text too long to be cut in every way."""
    if brackets.is_large_array(text):
        return list(brackets.grids(text))
    return list(spaced.grids(text)) if is_large_print(text) else []


def _printed(text: str) -> Iterator[Grid]:
    yield from markup.latex(text)
    drawn = list(ruled.grids(text))
    yield from drawn
    yield from brackets.grids(text)
    yield from lists.grids(text)
    for grid in (*columns.grids(text), *spaced.grids(text)):
        # Tabs and bars are never there by chance, and a blank between two of them is a cell.
        grid.doubtful = "\t" in text or bool(drawn)
        yield grid
