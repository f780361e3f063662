"""Tokenizers, which cut a text into grids of cells. Each keeps every cell, and none decides what the cells mean.

A text does not say how it is laid out, so `grids_of` tries every tokenizer that may fit and keeps all their grids.
`matrices` and `cases` then look for candidates in each, and `decide` chooses.

- `separated`: CSV, TSV and ranges copied from a spreadsheet.
- `records` parses JSON, JSON Lines and Python literals. `documents` finds the tables in such a value, and `json_names`
  their class names.
- `markup`: LaTeX and HTML. `ruled`: tables drawn with bars, as in Markdown.
- `brackets`: arrays such as [[50, 10], [5, 85]]. `lists`: named lists, and rows typed by hand.
- `spaced` (matrices) and `columns` (cases) cut prints, which are a program's output with only spaces between the cells.
  `lines` cuts a print into words, `headings` cuts its header into names, and `parts` joins a print that was wrapped.
"""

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
    """A grid for every cut of a text that may make sense. Of two that read alike, the earlier is the likelier."""
    whole = text.short or ""
    if unmistakable := records.json_lines(text) or markup.html(whole) or ruled.legends(whole):
        return unmistakable
    grids = lists.listed_names(whole) or [*lists.commented_names(whole), *separated.grids(text, options)]
    if not whole:
        return grids + _large_print(text.whole or "")
    if separated.is_range(text):
        return [*grids[:1], *lists.grids(whole)]
    # Only the first line has a notebook's "Out[1]:", so spaces take its place to keep the columns aligned.
    unprefixed = _PREFIX.sub(lambda prefix: " " * len(prefix[0]) if prefix[0].startswith("Out") else "", whole)
    # A class may be called INFO, so the text is also tried as it stands.
    for printed in dict.fromkeys((whole, unprefixed)):
        grids += _printed(printed)
    return grids + documents.within(whole, options)


def _large_print(text: str) -> list[Grid]:
    """The grids of a matrix with hundreds of classes, in a text too long to be cut in every way."""
    if brackets.is_large_array(text):
        return list(brackets.grids(text))
    return list(spaced.grids(text)) if is_large_print(text) else []


def _printed(text: str) -> Iterator[Grid]:
    """The grids of a short text from each tokenizer for printed or typed tables."""
    yield from markup.latex(text)
    drawn = list(ruled.grids(text))
    yield from drawn
    yield from brackets.grids(text)
    yield from lists.grids(text)
    for grid in (*columns.grids(text), *spaced.grids(text)):
        # Tabs and bars are never there by chance, and a blank between two of them is a cell.
        grid.doubtful = "\t" in text or bool(drawn)
        yield grid
