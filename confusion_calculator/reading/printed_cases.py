"""Tables of cases printed with only spaces between the columns, as data frames are."""

import re
from itertools import pairwise

from confusion_calculator.reading.case_table import named_header
from confusion_calculator.reading.lines import Line, lines_of
from confusion_calculator.reading.names import is_numbering
from confusion_calculator.reading.table import Grid, cell_at

_MOST_LINES = 30_000
_MOST_WORDS = 120_000
_MOST_COLUMNS = 60
_LONGEST_LINE = 2000
_SERIES_END = re.compile(r"(?:Name: .*, )?dtype: \w+")
_FOOTER = re.compile(r"[\[(]?\d+ rows?\b.*|#.*|>.*")


def printed_cases(text: str, chosen: tuple[str | None, ...]) -> Grid | None:
    """The rows from the header down, or None if they do not fall into columns."""
    raw = text.split("\n", _MOST_LINES)
    if len(text.split(None, _MOST_WORDS)) > _MOST_WORDS or len(raw) > _MOST_LINES or max(map(len, raw)) > _LONGEST_LINE:
        return None
    lines = [line for line in lines_of(text) if not _FOOTER.fullmatch(line.text)]
    top = named_header([line.words if _could_be_header(line) else [] for line in lines[:60]], chosen)
    above = lines[top - 1].words if top else []
    lines = lines[top or 0 :]
    if len(lines) < 2 or not _could_be_header(lines[0]):
        return None
    if _SERIES_END.fullmatch(lines[-1].text):
        return _counted_series(lines[:-1], "count")
    # A label that is left blank where it repeats tells a series from a table whose header lost its indent.
    indented = any(line.spans[0][0] > 1 for line in lines[1:])
    if indented and (series := _counted_series(lines, above[0] if len(above) == 1 else "count")):
        return series
    for rows in ([line.words for line in lines], [line.phrases() for line in lines], _by_gutters(lines)):
        header, body = rows[0], rows[1:]
        widths = set(map(len, body))
        if len(header) > 1 and widths == {len(header)}:
            return rows
        starts = [cell_at(row, 0).rstrip(":") for row in body]
        if len(header) > 1 and widths == {len(header) + 1} and _are_row_numbers(starts):
            return [["", *header], *body] if is_numbering(starts) else [header, *(row[1:] for row in body)]
    return None


def _could_be_header(line: Line) -> bool:
    return not re.search(r"[=\[$]|<-|\w\(\w|[,;:](?: |$)| vs\b", line.text)


def _are_row_numbers(starts: list[str]) -> bool:
    return all(map(str.isdecimal, starts)) and len(set(starts)) == len(starts)


def _by_gutters(lines: list[Line]) -> list[list[str]]:
    """Cuts where every line has a space, if the header has a name up to there. Keeps blank cells in place."""
    used = {at for line in lines for start, end in line.spans for at in range(start, end)}
    ends = sorted(at + 1 for at in used if at + 1 not in used)
    header = lines[0].spans
    cuts = [0]
    for end in ends:
        unnamed_index = end == ends[0] and all(line.words[0].isdecimal() for line in lines[1:])
        if unnamed_index or any(cuts[-1] <= start < end for start, _ in header):
            cuts.append(end)
    if len(cuts) > _MOST_COLUMNS:
        return [[], []]
    cuts[-1] = ends[-1]
    # A header that lost its indent lines up with nothing, and cutting by it would split names.
    for edge in (0, 1):
        edges = {span[edge] for span in header}
        if all(any(span[edge] in edges for span in line.spans[-2:]) for line in lines):
            return [[line.between(*cut) for cut in pairwise(cuts)] for line in lines]
    return [[], []]


def _counted_series(lines: list[Line], count: str) -> Grid | None:
    """What value_counts() prints: labels that start under their names, a blank where one repeats, then counts."""
    header = lines[0]
    if len(lines) < 2 or len(header.words) > _MOST_COLUMNS:
        return None
    # A number keeps a place for its sign.
    starts = {at for start, _ in lines[1].spans[:-1] for at in (start, start - 1)}
    shared = {start for start, _ in header.spans} & starts
    cuts = list(pairwise([*sorted(shared), _LONGEST_LINE]))
    if len(cuts) < 2 or header.spans[0][0] not in shared:
        return None
    rows = [[*(header.between(*cut) for cut in cuts), count]]
    for line in lines[1:]:
        end = line.spans[-1][0]
        labels = [line.between(start, min(stop, end)) for start, stop in cuts]
        lined_up = not shared.isdisjoint((line.spans[0][0], line.spans[0][0] - 1))
        if not (line.tail and lined_up and labels[-1]) or end < header.spans[-1][1]:
            return None
        repeated = next(j for j, label in enumerate(labels) if label)
        rows.append([*rows[-1][:repeated], *labels[repeated:], line.words[-1]])
    return rows
