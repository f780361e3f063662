"""Matrices printed with only spaces between the cells, as pandas, R, MATLAB and Stata print them.

Names may hold spaces and digits, so each line is read from the right, where its numbers are.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.reading.finding import name_key
from confusion_calculator.reading.lines import Line, lines_of
from confusion_calculator.reading.names import folded, is_numbering
from confusion_calculator.reading.numbers import DASHES, Style, Typed, is_figure, is_number
from confusion_calculator.reading.table import Grid
from confusion_calculator.reading.words import cue_of, is_metric, is_rate, is_total

_MOST_LINES = 3000
_MOST_WORDS = 60_000
_LONGEST_NAME = 12
_MATLAB_PANEL = re.compile(r"Columns? \d+(?: (?:through|to|and) \d+)?:?")
_MATLAB_SCALE = re.compile(r"(1\.0+e[-+]\d{1,3}) \*")


@dataclass
class _Panel:
    above: list[list[str]]
    header: list[str] | None
    under: str
    rows: list[list[str]]
    continues: bool

    def grid(self) -> Grid:
        header = [self.header] if self.header else []
        return [*self.above, *header, *([[self.under]] if self.under else []), *self.rows]

    def extend(self, other: "_Panel") -> bool:
        """Joins on the next part of a print that was too wide for one."""
        if [row[0] for row in self.rows] != [row[0] for row in other.rows]:
            return False
        if self.header and other.header:
            if set(self.header[1:]) & set(other.header[1:]) or len(self.header) > 2 * len(self.rows):
                return False
            if any(map(is_metric, other.header[1:])) and len(self.header) > len(self.rows):
                return False
            self.header += other.header[1:]
        elif not other.continues:
            return False
        for row, more in zip(self.rows, other.rows, strict=True):
            row += more[1:]
        return True


def aligned(text: str) -> list[Grid]:
    """A grid for each run of lines that end in numbers."""
    if len(text.split(None, _MOST_WORDS)) > _MOST_WORDS or text.count("\n") > _MOST_LINES:
        return []
    lines = lines_of(text)
    panels: list[_Panel] = []
    start = floor = joins = 0
    while start < len(lines):
        if not lines[start].tail or _is_header(lines, start):
            start += 1
            continue
        before = lines[max(start - 4, floor) : start]
        stop, widths = _run(lines, start, before)
        if stop - start > 1 or (max(widths) > 1 and before and not _is_remark(lines[start])):
            panel = _panel(before, lines[start:stop], widths)
            if panels and panels[-1].extend(panel):
                joins += 1
            else:
                _check_whole(panel, lines[stop : stop + 3])
                panels.append(panel)
            floor = stop
        start = stop
    if panels and joins < sum(line.wraps for line in lines):
        raise _wrapped()
    scales = [found[1] for line in lines if (found := _MATLAB_SCALE.fullmatch(line.text))]
    return [_scaled(panel, scales[0]) if scales else panel.grid() for panel in panels]


def _check_whole(panel: _Panel, following: list[Line]) -> None:
    """Refuses a print whose next lines still hold a row for one of its classes."""
    names = {row[0] for row in panel.rows}
    if len(names) < len(panel.rows) or names.isdisjoint(panel.header or ()):
        return
    lacking = set((panel.header or [])[1:]) - names
    for line in following:
        if line.words[0] in lacking and line.tail and not line.after_gap and not is_total(line.words[0]):
            raise InputError(
                f"The row {quoted(line.words[0])} does not line up with the rows above it. "
                "Give every row one count for each column, or save the table as CSV."
            )


def _wrapped() -> InputError:
    return InputError(
        "The print is wrapped into parts, and they are not all here or do not fit together. "
        "Print it in one piece (in pandas, with to_string()) or save it as CSV."
    )


def _scaled(panel: _Panel, scale: str) -> Grid:
    """MATLAB prints large numbers as a common factor and a table of small ones."""

    def times(cell: str) -> str:
        value = Style().value(cell) if is_number(cell) else None
        return cell if value is None else Typed(value.scaleb(Decimal(scale).adjusted()))

    return [list(map(times, row)) for row in panel.rows]


def _is_remark(line: Line) -> bool:
    name = line.name(line.tail)
    return name.endswith((":", "=")) or is_rate(name)


def _is_header(lines: list[Line], at: int) -> bool:
    """Whether a line that ends in numbers lists class names or column numbers, not counts."""
    line, below = lines[at], [line for line in lines[at + 1 : at + 4] if line.tail]
    name = line.name(line.tail)
    if _MATLAB_PANEL.fullmatch(line.text):
        return True
    if not below or is_total(name):
        return False
    first = below[0]
    # Above the first row of counts, a dash that ends a line is the end of a name, as in "Disease -", and no zero.
    if name and line.tail == 1 < first.tail and line.words[-1] in DASHES:
        return not at or line.after_gap or not lines[at - 1].tail
    if first.tail < len(first.words):
        # "Grade 1  Grade 2" has a number before its last word, and no row of counts has.
        inner = any(map(is_number, line.words[: -line.tail])) and line.tail < first.tail
        follows = at > 0 and lines[at - 1].tail >= line.tail and lines[at - 1].tail < len(lines[at - 1].words)
        repeated = first.text.startswith(line.text + " ")
        past_names = bool(name) and line.spans[0][0] > first.spans[-first.tail - 1][1] + 1
        return inner or repeated or past_names or (not name and line.tail == first.tail and not follows)
    if first.tail != line.tail + 1:
        return False
    starts = {name_key(row.words[0]) for row in lines[at + 1 : at + 120]}
    numbers = line.words[-line.tail :]
    if len(set(numbers)) < len(numbers) or (at and not line.after_gap and name in lines[at - 1].words[:200]):
        return False
    cue = cue_of(name)
    return bool(cue and cue.strength == 3 and name.lower() != "true") or 2 * sum(
        name_key(word) in starts for word in numbers
    ) > len(numbers)


def _run(lines: list[Line], start: int, before: list[Line]) -> tuple[int, set[int]]:
    """Where the rows that begin here end, and how many counts they may each hold."""
    heading = f" {' '.join(line.text for line in before[-2:])} "
    widths, seen = lines[start].widths(), {lines[start].name(lines[start].tail)}
    for at in range(start + 1, len(lines)):
        line = lines[at]
        name = line.name(line.tail)
        first_number = next((k for k, word in enumerate(line.words) if is_number(word)), None)
        if first_number is None and not line.tail:
            return at, widths
        opening = " ".join(line.words[: first_number or 1])
        listed = f" {opening} " in heading
        shared = widths & line.widths()
        if _is_header(lines, at) and (name or line.tail != lines[at - 1].tail or "" not in seen):
            return at, widths
        lined_up = line.spans[-1][1] == lines[at - 1].spans[-1][1] and max(widths) <= 2
        if shared == {1} and line.tail != lines[at - 1].tail and not (listed or lined_up or is_total(name)):
            return at, widths
        if shared and (listed or not name or not _is_remark(line)):
            # Totals may have nothing under a column of rates.
            short = not listed or (line.tail < lines[at - 1].tail and Style().count(lines[at - 1].words[-1]) is None)
            widths = widths if is_total(name) and short else shared
        else:
            # A row that does not fit is kept if it surely belongs, so that its fault is reported.
            as_long = len(line.words) == len(lines[at - 1].words)
            of_a_class = listed and (opening not in seen or as_long)
            bare = not name and "" in seen and line.tail > 1
            if line.after_gap or not (of_a_class or bare):
                return at, widths
        seen |= {name, opening}
    return len(lines), widths


def _row(line: Line, width: int) -> list[str]:
    if width not in line.widths() and not (line.tail > width and line.tail < len(line.words)):
        at = next((k for k, word in enumerate(line.words) if is_figure(word)), 0)
        return [" ".join(line.words[:at]), *line.words[at:]]
    return [line.name(width), *line.words[-width:]]


def _panel(before: list[Line], body: list[Line], widths: set[int]) -> _Panel:
    """Tries each way to part names from counts and to cut a header, and keeps the one whose names agree."""
    continues = bool(before) and bool(_MATLAB_PANEL.fullmatch(before[-1].text))
    continues_print = continues and before[-1].words[1] != "1"
    # A caption may stand between the header and the rows, but a line of metrics is the header itself.
    reach = 1 if before and sum(map(is_rate, before[-1].words[:50])) > 1 else 2
    best: tuple[tuple[int, ...], _Panel] | None = None
    for width in sorted(widths, reverse=True):
        for rows in _readings(body, width):
            names = [row[0] for row in rows]
            distinct = len(set(names)) == len(names) or not any(names)
            keys = set(map(name_key, names)) - {""}
            choices = [((0, 0, distinct, 0), _Panel([], None, "", rows, continues_print))]
            for back in () if continues else range(1, min(len(before), reach) + 1):
                for header, fit in _headers(before[-back], body[0], width, names):
                    shared = len(keys.intersection(map(name_key, header[1:])))
                    if shared or fit > (0 if any(names) and not all(map(is_number, names)) else 1):
                        panel = _framed(before, back, header, rows, body)
                        # In "Prediction Yes  No", the first name is "Yes", though "Prediction Yes" matches too.
                        same = len(set(names).intersection(header[1:]))
                        choices.append(((shared, same, distinct, fit), panel))
            for merit, panel in choices:
                if best is None or merit > best[0]:
                    best = merit, panel
    assert best is not None
    return best[1]


def _readings(body: list[Line], width: int) -> Iterator[list[list[str]]]:
    rows = [_row(line, width) for line in body]
    yield rows
    # A data frame numbers its rows before their names.
    parts = [row[0].partition(" ") for row in rows]
    if all(rest for _, _, rest in parts) and is_numbering([number.rstrip(":") for number, _, _ in parts]):
        yield [[rest, *row[1:]] for (_, _, rest), row in zip(parts, rows, strict=True)]


def _framed(before: list[Line], back: int, header: list[str], rows: list[list[str]], body: list[Line]) -> _Panel:
    under = before[-1].text if back == 2 else ""
    above = [["", line.text] if line.spans[0][0] > body[0].spans[0][0] else [line.text] for line in before[:-back][-1:]]
    indented = any(line.spans[0][0] > 1 for line in body)
    if not (under or indented or any(len(row) > 1 for row in above)) and (cue := cue_of(header[0])):
        # Alone, this word names the columns in a pandas print and the rows in others.
        opposite = cue_of(above[0][0]) if above else None
        if cue.alone and not header[0].endswith(":") and not (opposite and opposite.alone):
            header = ["", *header[1:]]
    return _Panel(above, header, under, rows, False)


def _headers(line: Line, first: Line, width: int, names: list[str]) -> Iterator[tuple[list[str], int]]:
    """Ways to cut a line into a corner and one name for each column, with how well each fits the layout."""
    if len(line.words) < width or len(line.words) > _LONGEST_NAME * (width + 1):
        return
    phrases = line.phrases()
    cuts = [
        (phrases, 3 if len(phrases) <= width + 1 and len(phrases) > 1 else 0),
        (_by_edges(line, first, width), 2),
        (_by_names(line.words, names, folded), 0),
        (_by_names(line.words, names, name_key), 0),
        (_with_margins(_by_names(line.words, names, name_key), names), 0),
        (line.words, 1 if len(line.words) <= width + 1 else 0),
    ]
    for cells, fit in cuts:
        if len(cells) >= width:
            yield [" ".join(cells[:-width]), *cells[-width:]], fit


def _by_edges(line: Line, first: Line, width: int) -> list[str]:
    """Cuts where the columns of numbers end, or else where they start, if the words line up there."""
    columns = first.spans[-width:]
    ends, starts = [end for _, end in line.spans], [start for start, _ in line.spans]
    # The first line of a paste has often lost its indent.
    shift = columns[-1][1] - ends[-1] if starts[0] == 0 and first.tail < len(first.words) else 0
    if len(columns) < width:
        return []
    if {end - shift for _, end in columns} <= set(ends) and ends[-1] + shift == columns[-1][1]:
        stops = [ends.index(end - shift) + 1 for _, end in columns]
        names_end = first.spans[-width - 1][1] if len(first.spans) > width else 0
        corner = min(sum(start + shift < names_end for start in starts), stops[0] - 1)
        cuts = [0, corner, *stops]
    elif {start for start, _ in columns} <= set(starts):
        cuts = [0, *(starts.index(start) for start, _ in columns), len(starts)]
    else:
        return []
    return [" ".join(line.words[a:b]) for a, b in pairwise(cuts)]


def _with_margins(cells: list[str], names: list[str]) -> list[str]:
    """Joins the words after the last class into names such as "Row total" and "User's accuracy (%)"."""
    keys = set(map(name_key, names))
    start = 1 + max((k for k, cell in enumerate(cells) if name_key(cell) in keys and not is_total(cell)), default=0)
    margins: list[str] = []
    for word in cells[start:]:
        if margins and (word.startswith("(") or not (is_total(margins[-1]) or is_metric(margins[-1]))):
            margins[-1] += " " + word
        else:
            margins.append(word)
    return cells[:start] + margins


def _by_names(words: list[str], names: list[str], key: Callable[[str], str]) -> list[str]:
    """Joins the words that spell a row's name, from the right and longest first."""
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
