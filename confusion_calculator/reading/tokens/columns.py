"""Tables of cases printed with only spaces between the columns, as data frames and their value counts are."""

import re
from collections.abc import Iterator
from itertools import pairwise

from confusion_calculator.reading import lexicon
from confusion_calculator.reading.grid import Grid
from confusion_calculator.reading.tokens.lines import Line, lines_of
from confusion_calculator.reading.words import cue_of
from confusion_calculator.tables.rows import Aside, Row

_MOST_COLUMNS = 60
_LONGEST_LINE = 2000
# The header is looked for among this many lines.
_HEADER_SEARCH = 60
_CODE_OR_PROSE = re.compile(r"[=\[$]|<-|\w\(\w|[,;:](?: |$)| vs\b")


def _starts_as_separated_values(text: str) -> bool:
    """Whether each line that could be the header is parted by commas or semicolons, so the rest need not be cut."""
    head = text.split("\n", _HEADER_SEARCH)[:-1]
    return len(head) == _HEADER_SEARCH and any(all(mark in line for line in head) for mark in ",;")


def grids(text: str) -> Iterator[Grid]:
    """A grid for each line that may be the header: the first two that name both axes, and the first of any kind."""
    if _starts_as_separated_values(text) or max(map(len, text.split("\n"))) > _LONGEST_LINE:
        return
    lines, drawn = lines_of(text)
    tops = [i for i, line in enumerate(lines[:_HEADER_SEARCH]) if 1 < len(line.words) <= _MOST_COLUMNS]
    tops = [i for i in tops if not _CODE_OR_PROSE.search(lines[i].text) and not lexicon.FOOTER.fullmatch(lines[i].text)]
    naming_both_axes = [i for i in tops if len({cue.axis for cue in map(cue_of, lines[i].words) if cue}) == 2]
    for top in dict.fromkeys(naming_both_axes[:2] + tops[:1]):
        stop = len(lines)
        while stop > top and _is_footer(lines[stop - 1], lines[top:stop]):
            stop -= 1
        above = lines[top - 1].words if top else []
        count_name = above[0] if len(above) == 1 else "count"
        if stop - top > 1 and (cells := _cut(lines[top:stop], count_name)):
            rows = [Row(row, line.number) for row, line in zip(cells, lines[top:stop], strict=True)]
            asides = [Aside([line.text], line.number) for line in (*lines[:top], *lines[stop:])]
            yield Grid(sorted([*rows, *asides, *drawn], key=lambda row: row.line).copy, suits="cases")


def _is_footer(line: Line, table: list[Line]) -> bool:
    """Whether a last line is a prompt, a comment or a summary, and not a row.

    A line that starts with a label of the rows is one of them, however much it looks like a footer.
    """
    rows = (row_line for row_line in table[-200:] if not lexicon.FOOTER.fullmatch(row_line.text))
    return bool(lexicon.FOOTER.fullmatch(line.text)) and all(line.words[0] not in row.words[1:] for row in rows)


def _cut(lines: list[Line], count_name: str) -> list[list[str]] | None:
    """The cells of a header and its rows, by the first cut that gives every line a cell for each column.

    It tries cutting at every space, at runs of spaces, and at gutters. `count_name` heads a last column that has no
    name.
    """
    by_gutters = _by_gutters(lines)
    if by_gutters and not by_gutters[0][-1]:
        return _counted_series(by_gutters, count_name) if all(line.tail for line in lines[1:]) else None
    for header, *body in ([line.words for line in lines], [line.phrases() for line in lines], by_gutters or [[]]):
        if len(header) < 2 or len(set(header)) < len(header):
            continue
        # A tibble and data.table give each column's type, and leave the place of the row number empty.
        types = [row for row in body[:1] if len(row) == len(header) and all(re.fullmatch("<.+>", c) for c in row)]
        rows = body[len(types) :]
        widths, starts = set(map(len, rows)), [row[0].rstrip(":") for row in rows]
        if widths == {len(header)}:
            return [header, *body]
        has_row_numbers = all(start.isdecimal() or not start.strip(".") for start in starts) and len(
            set(starts)
        ) == len(starts)
        if widths == {len(header) + 1} and has_row_numbers:
            return [["", *row] for row in (header, *types)] + rows
    return None


def _by_gutters(lines: list[Line]) -> list[list[str]] | None:
    """Cut the lines at their gutters, the positions where every line has a space. None if the header does not line up.

    A gutter one space wide may lie within a cell. It parts two columns only if each has both a name and values, or the
    first is plainly complete.
    """
    header, body = lines[0], lines[1:]
    filled = {at for line in body for start, end in line.spans for at in range(start, end)}
    named = {at for start, end in header.spans for at in range(start, end)}
    # A word that the header has twice, as in "True label" and "Predicted label", belongs to the one before.
    twice = (start for word, (start, _) in zip(header.words, header.spans, strict=True) if header.words.count(word) > 1)
    used = filled | named | {start - 1 for start in twice if start - 2 in named}
    starts = sorted(at for at in used if at - 1 not in used)
    stops = sorted(at + 1 for at in used if at + 1 not in used)
    # A column is complete where every row ends a word under the end of a name, or holds a number of its own.
    ends = set.intersection(*({end for _, end in line.spans} for line in lines))
    numbered = len({line.words[0] for line in body if line.words[0].isdecimal()}) == len(body)
    columns: list[range] = []
    for start, end in zip(starts, stops, strict=True):
        last = columns[-1] if columns else range(-2, -2)
        both_are_columns = all(
            not named.isdisjoint(part) and not filled.isdisjoint(part) for part in (last, range(start, end))
        )
        complete = last.stop in ends or (numbered and len(columns) == 1 and named.isdisjoint(last))
        joins = start - last.stop == 1 and not both_are_columns and not complete
        columns.append(range(columns.pop().start if joins else start, end))
    cuts = list(pairwise([*(column.start for column in columns), _LONGEST_LINE]))
    names = [header.between(*cut) for cut in cuts[:_MOST_COLUMNS]]
    # A header that lost its indent lines up with nothing, and cutting by it would split names.
    edges = {edge for span in header.spans for edge in (span[0], span[0] + 1, -span[1])}
    lined_up = all(any(start in edges or -end in edges for start, end in line.spans[-3:]) for line in body)
    if not lined_up or len(cuts) > _MOST_COLUMNS or not all(names[1:-1]) or sum(map(bool, names)) < 2:
        return None
    return [names, *([line.between(*cut) for cut in cuts] for line in body)]


def _counted_series(rows: list[list[str]], count_name: str) -> list[list[str]]:
    """Fill in what pandas' value_counts() leaves blank: the name over the counts, and each label that repeats."""
    rows[0][-1] = count_name
    for above, row in pairwise(rows[1:]):
        repeated = next(j for j, cell in enumerate(row) if cell)
        row[:repeated] = above[:repeated]
    return rows
