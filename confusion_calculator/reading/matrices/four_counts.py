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
_NAME = (
    rf"(?<![^\W_])(?:(?P<short>[tfv][pn])s?|(?P<truth>{_TRUTH})[ _.-]?(?P<sign>pos|n[eé]g)"
    r"(?:(?:it|at)i(?:v[eoai]?|f)s?)?)"
    r"(?![^\W\d_])(?![ _]rate)(?:[ _]count)?(?: ?\((?:[a-z' -]{2,20})\))?"
)
_VALUE = r"(?P<value>(?<![\w.])[-−]?\d+(?:[.,'’\xa0\u202f]\d+)*(?:e[-+]?\d+)?%?)"
_NAMES = re.compile(_NAME, re.IGNORECASE)
_TOKENS = re.compile(f"{_NAME}|{_VALUE}", re.IGNORECASE)
_PUNCTUATION = re.compile(r"""(?:[\s:=|,;"'()\[\]*>&–-]|\b(?:is|are|was|were)\b|(?<=\()n ?=)*+""")
_SUM = re.compile(r"\b[TFV][PN](?: ?\+ ?[TFV][PN])+\b", re.IGNORECASE)
_GIVEN = re.compile(r"\b[TFV][PN] ?[:=]? ?\d", re.IGNORECASE)
_MOST_TEXT = 50_000
_EXAMPLE = "Write them as “TP: 50, FP: 5, FN: 10, TN: 85”."


def _key(found: re.Match[str]) -> str:
    initials = (found["short"] or found["truth"][0] + found["sign"][0]).upper()
    return ("F" if initials[0] == "F" else "T") + initials[1]


def incomplete(text: str) -> InputError | None:
    """The refusal of a text that names several of the four, and was not read as them."""
    found = sorted(set(map(_key, _NAMES.finditer(text[:_MOST_TEXT]))))
    message = f"Found {listed(found)}, but not exactly one count for each of the four. {_EXAMPLE}"
    return InputError(message) if len(found) > 1 else None


def in_grid(grid: Grid) -> Iterator[Candidate]:
    """The four as column names, among any others, over a row of numbers for each model."""
    for top, header in enumerate(grid.rows[:50]):
        places = {_key(found): j for j, cell in enumerate(header[:200]) if (found := _NAMES.fullmatch(cell))}
        for row in grid.rows[top + 1 : top + MOST_TABLES + 2] if len(places) == 4 else ():
            cells = [row.at(places[key]) for key in _ORDER]
            if all(cells) and any(map(is_number, cells)):
                title, lines = f"The row that starts with {quoted(row[0])}", range(row.line, row.line + 1)
                yield Candidate(title, Evidence.FOUR_COLUMNS, grid, lines, partial(_reading, cells))


def in_text(text: str) -> Iterator[Candidate]:
    """The four among other words, each with a number before or after it."""
    lines = range(1, text.count("\n") + 2)
    text = "\n".join(line for line in text.split("\n") if not _is_formula(line)) if len(text) <= _MOST_TEXT else ""
    tokens = list(_TOKENS.finditer(text))
    names = [k for k, token in enumerate(tokens) if not token["value"]]
    if sorted(_key(tokens[k]) for k in names) != sorted(_ORDER):
        return
    costs = {step: cost for step in (1, -1) if (cost := _distance(text, tokens, names, step)) is not None}
    if costs:
        step = min(costs, key=lambda step: costs[step])
        unclear = len(costs) > len(set(costs.values())) or _has_more_values(text, tokens, names, step)
        values = [] if unclear else [tokens[k + step]["value"] for k in names]
    else:
        # Names in a row and their values in the next, once or twice over.
        values = [token["value"] for token in tokens[names[0] :] if token["value"]]
        values = values[0].split(",") if len(values) == 1 else values
        if len(values) != 4 or [k - names[0] for k in names] not in ([0, 1, 2, 3], [0, 1, 4, 5]):
            return
    by_name = dict(zip((_key(tokens[k]) for k in names), values, strict=False))
    cells = [by_name[key] for key in _ORDER if values]
    yield Candidate("TP, FP, FN and TN", Evidence.FOUR_NAMES, Grid(list), lines, partial(_reading, cells))


def _is_formula(line: str) -> bool:
    """Whether a line uses the counts, as "Recall = TP / (TP + FN)" does, and gives none."""
    rest, sums = _SUM.subn("", line)
    return sums > 0 and not _GIVEN.search(rest)


def _gap(text: str, one: re.Match[str], another: re.Match[str]) -> str:
    return text[min(one.end(), another.end()) : max(one.start(), another.start())]


def _distance(text: str, tokens: list[re.Match[str]], names: list[int], step: int) -> int | None:
    """How far the names are from the numbers after them, or before them. None if one has no such number."""
    total = 0
    for k in names:
        if not 0 <= k + step < len(tokens) or not tokens[k + step]["value"]:
            return None
        gap = _gap(text, tokens[k], tokens[k + step])
        if not _PUNCTUATION.fullmatch(gap):
            return None
        total += 0 if re.search("[:=]", gap) else 3 if "\n" in gap else 2 if re.search("[,;|\t]", gap) else 1
    return total


def _has_more_values(text: str, tokens: list[re.Match[str]], names: list[int], step: int) -> bool:
    """Whether a name has a list of numbers, as in a table with a column for each model."""
    for k in names:
        value = tokens[k + step]
        if _gap(text, tokens[k], value) == "," and "," in value[0]:
            return True
        if step < 0 and _gap(text, tokens[k], value) == " (":
            continue
        beyond = k + 2 * step
        if 0 <= beyond < len(tokens) and tokens[beyond][0].isdecimal():
            gap = _gap(text, value, tokens[beyond])
            if re.fullmatch(r" |\s*\|\s*|\t", gap) or (k != names[-1] and re.fullmatch("[ ,;]+", gap)):
                return True
    return False


def _reading(cells: Sequence[str]) -> Reading:
    if not cells:
        raise InputError(f"It is not clear which number belongs to each of TP, FP, FN and TN. {_EXAMPLE}")
    style = decide_style(cells)
    tp, fn, fp, tn = (style.require_count(c, key) for c, key in zip(cells, _ORDER, strict=True))
    if style.doubt:
        raise InputError(style.doubt)
    note = "TP, FP, FN and TN were laid out as a matrix, with the positive class first."
    preview = tuple(PreviewRow(0, ((key, "class"), (cell, "count"))) for key, cell in zip(_ORDER, cells, strict=True))
    return Reading(
        Run.of(Matrix.of([[tp, fn], [fp, tn]], ("Positive", "Negative"))), (note, *style.notes), preview=preview
    )
