"""The ways to cut a print's header into names, where spaces part the names and also stand within them."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from confusion_calculator.core.names import folded
from confusion_calculator.reading.names import name_key
from confusion_calculator.reading.tokens.lines import WIDEST, Line
from confusion_calculator.reading.words import is_margin

# In words.
_LONGEST_NAME = 12


def cuts_of(line: Line, first_row: Line, width: int, names: list[str]) -> Iterator[tuple[list[str], int]]:
    """Each way to cut a line into a corner and `width` column names, with how well it fits the layout, from 0 to 3.

    `first_row` is the line of the table's first row, and `names` are the names of its rows.
    """
    if width > WIDEST or not width <= len(line.words) <= _LONGEST_NAME * (width + 1):
        return
    phrases, by_names = line.phrases(), _by_names(line.words, names, name_key)
    for cells, fit in (
        (phrases, 3 if 1 < len(phrases) <= width + 1 else 0),
        (_by_edges(line, first_row, width), 2),
        (_by_names(line.words, names, folded), 0),
        (by_names, 0),
        (_with_margins(by_names, names), 0),
        (line.words, 1 if len(line.words) <= width + 1 else 0),
    ):
        if len(cells) >= width:
            yield [" ".join(cells[:-width]), *cells[-width:]], fit


def _by_edges(line: Line, first_row: Line, width: int) -> list[str]:
    """Cut a header where the columns of numbers end, or else where they start. Empty unless its words line up there."""
    columns = first_row.spans[-width:]
    ends, starts = [end for _, end in line.spans], [start for start, _ in line.spans]
    # The first line of a paste has often lost its indent.
    shift = columns[-1][1] - ends[-1] if starts[0] == 0 and first_row.tail < len(first_row.words) else 0
    if {end - shift for _, end in columns} <= set(ends) and ends[-1] + shift == columns[-1][1]:
        stops = [ends.index(end - shift) + 1 for _, end in columns]
        names_end = first_row.spans[-width - 1][1] if len(first_row.spans) > width else 0
        cuts = [0, min(sum(start + shift < names_end for start in starts), stops[0] - 1), *stops]
    elif {start for start, _ in columns} <= set(starts):
        cuts = [0, *(starts.index(start) for start, _ in columns), len(starts)]
    else:
        return []
    return [" ".join(line.words[a:b]) for a, b in pairwise(cuts)]


def _by_names(words: list[str], names: list[str], key: Callable[[str], str]) -> list[str]:
    """Join the words that spell a row's name, from the right and longest first."""
    keys = set(map(key, names))
    longest = min(max(len(name.split()) for name in names) + 1, _LONGEST_NAME)
    cells: list[str] = []
    stop = len(words)
    while stop:
        sizes = range(min(longest, stop), 0, -1)
        size = next((n for n in sizes if key(" ".join(words[stop - n : stop])) in keys), 1)
        # The first word of the line may be the corner, as "Prediction" is in a print by caret.
        if size == stop > 1 and key(" ".join(words[1:stop])) in keys and words[0] not in " ".join(cells):
            size -= 1
        cells.append(" ".join(words[stop - size : stop]))
        stop -= size
    return cells[::-1]


def _with_margins(cells: list[str], names: list[str]) -> list[str]:
    """Join the words after the last class into names such as "Row total" and "User's accuracy (%)"."""
    keys = {name_key(name) for name in names if not is_margin(name)}
    start = 1 + max((k for k, cell in enumerate(cells) if name_key(cell) in keys), default=0)
    margins: list[str] = []
    for word in cells[start:]:
        if margins and (word.startswith("(") or not is_margin(margins[-1]) or margins[-1].lower().endswith("'s")):
            margins[-1] += " " + word
        else:
            margins.append(word)
    return cells[:start] + margins
