"""A binary matrix given as its four named counts: TP, FP, FN and TN."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.matrix import Matrix
from confusion_calculator.core.phrases import listed
from confusion_calculator.core.run import Run
from confusion_calculator.reading.grid import MOST_TABLES, Grid
from confusion_calculator.reading.numbers import decide_style, is_number
from confusion_calculator.reading.outcomes import Candidate, Evidence, PreviewRow, Reading

_ORDER = ("TP", "FN", "FP", "TN")
# In French, Spanish, Portuguese and Italian, TP and TN are VP and VN.
_TRUTH = r"true|false|vrais?|faux|verdadei?r[oa]s?|fals[oai]s?|ver[oi]|(?:richtig|falsch)e?"
# A count's name, such as "TP", "true positives" or "FP count", but not "true positive rate".
_NAME = (
    rf"(?<![^\W_])(?:(?P<short>[tfv][pn])s?|(?P<truth>{_TRUTH})[ _.-]?(?P<sign>pos|n[eé]g)"
    r"(?:(?:it|at)i(?:v[eoai]?|f)s?)?)"
    r"(?![^\W\d_])(?![ _]rate)(?:[ _]count)?(?: ?\((?:[a-z' -]{2,20})\))?"
)
_VALUE = r"(?P<value>(?<![\w.])[-−]?\d+(?:[.,'’\xa0\u202f]\d+)*(?:e[-+]?\d+)?%?)"
_NAMES = re.compile(_NAME, re.IGNORECASE)
_TOKENS = re.compile(f"{_NAME}|{_VALUE}", re.IGNORECASE)
# All that may stand between a name and its number.
_PUNCTUATION = re.compile(r"""(?:[\s:=|,;"'()\[\]*>&–-]|\b(?:is|are|was|were)\b|(?<=\()n ?=)*+""")
_SUM = re.compile(r"\b[TFV][PN](?: ?\+ ?[TFV][PN])+\b", re.IGNORECASE)
_GIVEN = re.compile(r"\b[TFV][PN] ?[:=]? ?\d", re.IGNORECASE)
_MOST_TEXT = 50_000
_EXAMPLE = "Write them as “TP: 50, FP: 5, FN: 10, TN: 85”."


def _key(name: re.Match[str]) -> str:
    """ "TP", "FP", "FN" or "TN", for a name in any of its spellings."""
    initials = (name["short"] or name["truth"][0] + name["sign"][0]).upper()
    return ("F" if initials[0] == "F" else "T") + initials[1]


def incomplete(text: str) -> InputError | None:
    """The refusal for a text that names several of the four counts but was not read as them. None if it names fewer."""
    keys = sorted(set(map(_key, _NAMES.finditer(text[:_MOST_TEXT]))))
    message = f"Found {listed(keys)}, but not exactly one count for each of the four. {_EXAMPLE}"
    return InputError(message) if len(keys) > 1 else None


def in_grid(grid: Grid) -> Iterator[Candidate]:
    """A candidate for each row of numbers under a header that names the four counts, among any other columns."""
    for top, header in enumerate(grid.rows[:50]):
        places = {_key(name): j for j, cell in enumerate(header[:200]) if (name := _NAMES.fullmatch(cell))}
        if len(places) != 4:
            continue
        for row in grid.rows[top + 1 : top + MOST_TABLES + 2]:
            cells = [row.at(places[key]) for key in _ORDER]
            if all(cells) and any(map(is_number, cells)):
                title, lines = f"The row that starts with {quoted(row[0])}", range(row.line, row.line + 1)
                yield Candidate(title, Evidence.FOUR_COLUMNS, grid, lines, partial(_reading, cells))


def in_text(text: str) -> Iterator[Candidate]:
    """The candidate, if any, for a text that names each of the four counts once, with a number before or after it."""
    if len(text) > _MOST_TEXT:
        return
    lines = range(1, text.count("\n") + 2)
    text = "\n".join(line for line in text.split("\n") if not _is_formula(line))
    tokens = list(_TOKENS.finditer(text))
    names = [k for k, token in enumerate(tokens) if not token["value"]]
    keys = [_key(tokens[k]) for k in names]
    if sorted(keys) != sorted(_ORDER):
        return
    # A step of 1 gives each name the number after it, and -1 the number before it.
    distances = {step: distance for step in (1, -1) if (distance := _distance(text, tokens, names, step)) is not None}
    if distances:
        step = min(distances, key=lambda step: distances[step])
        is_tie = distances.get(1) == distances.get(-1)
        unclear = is_tie or _has_more_values(text, tokens, names, step)
        values = [] if unclear else [tokens[k + step]["value"] for k in names]
    else:
        # Names in a row and their values in the next, once or twice over.
        values = [token["value"] for token in tokens[names[0] :] if token["value"]]
        values = values[0].split(",") if len(values) == 1 else values
        if len(values) != 4 or [k - names[0] for k in names] not in ([0, 1, 2, 3], [0, 1, 4, 5]):
            return
    by_name = dict(zip(keys, values, strict=False))
    cells = [by_name[key] for key in _ORDER if values]
    yield Candidate("TP, FP, FN and TN", Evidence.FOUR_NAMES, Grid(list), lines, partial(_reading, cells))


def _is_formula(line: str) -> bool:
    """Whether a line uses the counts, as "Recall = TP / (TP + FN)" does, and gives none."""
    rest, sums = _SUM.subn("", line)
    return sums > 0 and not _GIVEN.search(rest)


def _gap(text: str, token: re.Match[str], neighbour: re.Match[str]) -> str:
    """The text between two tokens, in whichever order they come."""
    return text[min(token.end(), neighbour.end()) : max(token.start(), neighbour.start())]


def _distance(text: str, tokens: list[re.Match[str]], names: list[int], step: int) -> int | None:
    """How far the names are from the numbers after them, or before them. None if one has no such number."""
    total = 0
    for k in names:
        if not 0 <= k + step < len(tokens) or not tokens[k + step]["value"]:
            return None
        gap = _gap(text, tokens[k], tokens[k + step])
        if not _PUNCTUATION.fullmatch(gap):
            return None
        total += _looseness(gap)
    return total


def _looseness(gap: str) -> int:
    """How loosely some punctuation ties a name to a number, from 0 for a colon to 3 for a line break."""
    if re.search("[:=]", gap):
        return 0
    if "\n" in gap:
        return 3
    return 2 if re.search("[,;|\t]", gap) else 1


def _has_more_values(text: str, tokens: list[re.Match[str]], names: list[int], step: int) -> bool:
    """Whether a name has a list of numbers, as in a table with a column for each model."""
    for k in names:
        value = tokens[k + step]
        name_gap = _gap(text, tokens[k], value)
        if name_gap == "," and "," in value[0]:
            return True
        if step < 0 and name_gap == " (":
            continue
        beyond = k + 2 * step
        if 0 <= beyond < len(tokens) and tokens[beyond][0].isdecimal():
            gap = _gap(text, value, tokens[beyond])
            if re.fullmatch(r" |\s*\|\s*|\t", gap) or (k != names[-1] and re.fullmatch("[ ,;]+", gap)):
                return True
    return False


def _reading(cells: Sequence[str]) -> Reading:
    """The matrix of the cells for TP, FN, FP and TN. No cells means that the numbers could not be assigned."""
    if not cells:
        raise InputError(f"It is not clear which number belongs to each of TP, FP, FN and TN. {_EXAMPLE}")
    style = decide_style(cells)
    tp, fn, fp, tn = (style.require_count(cell, key) for cell, key in zip(cells, _ORDER, strict=True))
    if style.doubt:
        raise InputError(style.doubt)
    note = "TP, FP, FN and TN were laid out as a matrix, with the positive class first."
    preview = tuple(PreviewRow(0, ((key, "class"), (cell, "count"))) for key, cell in zip(_ORDER, cells, strict=True))
    return Reading(
        Run.of(Matrix.of([[tp, fn], [fp, tn]], ("Positive", "Negative"))), (note, *style.notes), preview=preview
    )
