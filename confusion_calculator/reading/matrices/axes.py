"""Which axis of a table is actual and which is predicted, from the words around it."""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile
from typing import NamedTuple

from confusion_calculator.core.errors import quoted
from confusion_calculator.core.matrix import Axis
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon, words
from confusion_calculator.reading.grid import Unplaced
from confusion_calculator.reading.matrices.frames import Frame
from confusion_calculator.reading.matrices.table import CountTable
from confusion_calculator.reading.names import is_numbering
from confusion_calculator.reading.numbers import is_figure
from confusion_calculator.reading.outcomes import Choice, Doubt
from confusion_calculator.reading.recoding import by_polarity
from confusion_calculator.reading.words import CERTAIN, HINT, LIKELY, axis_named, cue_of, other

ASSUMED = "The axes are not named, so rows were taken as actual and columns as predicted."
SWAPPED = "Predictions were in rows, so the axes were swapped."
DISAGREED = "The captions disagree about the axes, so rows were taken as actual and columns as predicted."

# A piece of evidence: what the rows hold, and how sure that is. The strength runs from 1 for a hint to 4 for a full
# statement, such as "rows are actual, columns are predicted".
Sign = tuple[Axis, int]
# A sign no surer than this leaves the captions in view.
_HINT = 1

_CALL = re.compile(r"\b(?:table|crosstab)\(([^,()\n]{1,60}),([^,()\n]{1,60})")
_TITLE = re.compile(r"Table of (\S{1,60}) by (\S{1,60})|^(.{1,60}) \* (.{1,60}) Crosstabulation")
_CORNER_PARTS = re.compile(r"\\+|/|\||\bvs\b\.?|\bby\b|(?<=[↓→])\s+(?=\w)|\s(?=[↓→]\s?\w)|[,;\n]")


class Captions(NamedTuple):
    """Words around a table that may say what its axes are."""

    # Where the row of names meets the column of names.
    corner: str = ""
    # The captions that speak of the columns, and those that speak of the rows.
    above: tuple[str, ...] = ()
    beside: tuple[str, ...] = ()
    # The caption of the rows and that of the columns, whatever their words. Empty where the table has none.
    pair: tuple[str, ...] = ()


def captions_of(frame: Frame) -> Captions:
    """Gather the words in a frame's corner, over it and beside it that may name its axes."""
    rows, top, body = frame.grid.rows, frame.top, frame.body
    if top is None:
        over = list(filter(None, rows[body[0] - 1])) if body[0] else []
        lone = tuple(over) if len(over) == 1 and axis_named(over[0]) else ()
        return Captions("", lone, (frame.lone_caption,), frame.table.captions)
    # The cells up to here are beside the counts, and the rest are over them.
    edge = 0 if frame.name_column is None else frame.name_column + 1
    corner = next(filter(None, rows[top][:edge][::-1]), "")
    # Under the header, a row that also fills the columns gives their types or units.
    between = [
        row for row in rows[top + 1 : body[0]] if not any(row[max(edge, 1) :]) or axis_named(row.at(edge - 1), 2)
    ]
    beside = [cell for row in between for cell in row[: max(edge, 1)] if cell and not cell.startswith("<")]
    beside += [cell for i in body for cell in rows[i][: max(edge - 1, 0)] if cell and not is_figure(cell.rstrip(":"))]
    # Beside tables in a stack stand the names of their groups, such as "Test" or "Model".
    beside = [cell for cell in beside if not frame.stacked_to or axis_named(cell, CERTAIN)]
    above: list[str] = []
    for row in rows[max(top - 2, 0) : top]:
        over, aside = list(filter(None, row[edge:])), [cell for cell in row[:edge] if cell and cell != corner]
        # A cell that starts a row is a title, unless it names an axis and nothing else.
        axes = list(filter(axis_named, aside))
        beside += axes if over else []
        if not aside or axes:
            above += over or axes
        elif row is rows[top - 1]:
            above += filter(axis_named, over)
    # A corner that is split by a diagonal is copied as a stack of lines, which name both axes.
    stack = list(takewhile(lambda row: not any(row[1:]) and axis_named(row[0]), rows[max(top - 4, 0) : top][::-1]))
    above += [row[0] for row in stack[2:]]
    # Charts put the caption of the columns under them, and pandas puts it over its row numbers.
    for under in rows[body[-1] + 1 : body[-1] + 2]:
        if sum(map(bool, under)) == 1 and under.line not in frame.grid.after_gap:
            above += filter(axis_named, under[edge:])
    if edge > 1 and is_numbering([rows[i].at(edge - 2) for i in body]):
        above += filter(axis_named, rows[top][edge - 2 : edge - 1])
    if isinstance(corner, Unplaced) and axis_named(corner) and not above and not beside:
        corner = ""
    heads = [cell for cell in rows[top - 1] if cell and not words.is_margin(cell)] if top else []
    # In a header of two rows, the upper one may hold the caption of the rows too.
    upper_pair = [] if corner else heads
    outer_pair = [beside[0] if beside else corner, *above[-1:]]
    pairs = upper_pair, _corner_parts(corner), outer_pair
    around = next((tuple(pair) for pair in pairs if len(pair) == 2 and all(pair)), ())
    pair = frame.table.captions if any(frame.table.captions) else around
    return Captions(corner, tuple(above), tuple(dict.fromkeys(beside)), pair)


def _corner_parts(corner: str) -> list[str]:
    """The captions in a corner such as "Actual \\ Predicted", with that of the rows first."""
    parts = [part.strip() for part in _CORNER_PARTS.split(corner[:200]) if words_of(part)]
    return parts[::-1] if len(parts) == 2 and ("→" in parts[0] or "↓" in parts[1]) else parts


class Orientation(NamedTuple):
    """What the rows hold, and what the user is told of that."""

    rows: Axis
    # Whether neither the user nor any sign told.
    assumed: bool
    note: str = ""
    doubt: Doubt | None = None


def orientation(frame: Frame, inner: CountTable, given: str | None) -> Orientation:
    """Decide what the rows hold: as the user has `given`, or else by the surest signs if those agree.

    Otherwise the rows are actual. `inner` is the table without its margins.
    """
    captions = captions_of(frame)
    signs = [*_name_signs(frame.table.captions, inner), *_caption_signs(captions), *_rate_signs(frame.table)]
    signs += [sign for line in frame.grid.lines_besides(frame.lines) for sign in _line_signs(line)]
    surest = max((strength for _, strength in signs), default=0)
    axes = {axis for axis, strength in signs if strength == surest}
    agreed_strength = surest if len(axes) == 1 else 0
    rows: Axis = "predicted" if given == "predicted" or (not given and axes == {"predicted"}) else "actual"
    if agreed_strength <= _HINT and any(captions.pair):
        down, across = (f" ({quoted(text)})" if text else "" for text in captions.pair)
        text = f"The rows{down} were taken as {rows}, and the columns{across} as {other(rows)}."
        doubt = Doubt(text, (Choice("Swap them", {"rows": other(rows)}),))
        return Orientation(rows, not given and not agreed_strength, text, doubt)
    if given or agreed_strength:
        return Orientation(rows, False, SWAPPED if rows == "predicted" else "")
    return Orientation(rows, True, DISAGREED if axes else ASSUMED)


def _name_signs(captions: tuple[str, str], inner: CountTable) -> Iterator[Sign]:
    """The signs in the names: a caption, as in "Predicted: cat", or in a clinical table the words for the test."""
    axes = inner.row_names, inner.column_names
    clinical = not inner.opposite and by_polarity(*axes)
    for of_rows, caption, names in zip((True, False), captions, axes, strict=True):
        cue = cue_of(caption)
        if cue and cue.strength > _HINT:
            yield cue.axis if of_rows else other(cue.axis), 3
        elif axis := words.clinical_axis(" ".join(names) if clinical else caption):
            yield axis if of_rows else other(axis), 2 if clinical else _HINT


def _sign(text: str, of_rows: bool) -> Iterator[Sign]:
    """The sign, if any, that one caption gives. `of_rows` says that it is the caption of the rows."""
    cue = cue_of(text)
    if cue and cue.strength >= LIKELY:
        # "Model A" or "Target 2025" above a table is more likely its title than the name of an axis.
        short = len(text.split()) <= 3 and not re.search(r"[\d,]", text)
        if (cue.strength == CERTAIN and short) or cue.alone or not re.search(r"\s", text):
            yield cue.axis if of_rows else other(cue.axis), cue.strength
    elif (axis := words.clinical_axis(text)) and set(words_of(text)[1:]) <= {"result", "status", "outcome", "data"}:
        yield axis if of_rows else other(axis), _HINT


def _caption_signs(captions: Captions) -> list[Sign]:
    """The signs in the captions. If none names an axis, the name of a method or a program may give a hint."""
    signs = [sign for text in captions.above for sign in _sign(text, of_rows=False)]
    signs += [sign for text in captions.beside for sign in _sign(text, of_rows=True)]
    signs += list(_corner_signs(captions, signs))
    if signs:
        return signs
    axes = list(filter(None, map(words.method_axis, captions.pair)))
    programs = [not lexicon.PROGRAMS.isdisjoint(words_of(text)) for text in captions.pair]
    if len(set(axes)) == 2:
        return [(axes[0], _HINT)]
    if programs.count(True) == 1:
        return [("predicted" if programs[0] else "actual", _HINT)]
    return []


def _corner_signs(captions: Captions, other_signs: list[Sign]) -> Iterator[Sign]:
    """The signs in the corner, which may hold a statement, the captions of both axes, or that of one."""
    corner = captions.corner[:200]
    parts = _corner_parts(corner)
    cues = [cue for cue in map(cue_of, words_of(corner)) if cue]
    if stated := list(_statement_signs(corner)):
        yield from stated
    elif len(parts) == 2:
        yield from _sign(parts[0], of_rows=True)
        yield from _sign(parts[1], of_rows=False)
    elif cues and cues[0].axis != cues[-1].axis and cues[0].strength >= HINT and cues[-1].strength >= LIKELY:
        # Spark joins the two names, those of the rows first: label_prediction.
        yield cues[0].axis, 2
    else:
        # With a second caption for the rows, as pandas prints it, the corner names the columns.
        of_columns = corner.endswith((":", "→", ">")) or (bool(captions.beside) and not captions.above)
        for axis, strength in _sign(corner, of_rows=not of_columns):
            yield axis, min(strength, 2) if other_signs else strength


def _rate_signs(table: CountTable) -> list[Sign]:
    """The sign in where the rates stand.

    Precision beside each row and recall under each column mean that the rows are predictions.
    """
    beside, under = (set(filter(None, map(words.rated, side.spare_names))) for side in (table.flipped, table))
    return [(beside.pop(), _HINT)] if len(beside) == len(under) == 1 and beside != under else []


@words.remembered
def _line_signs(line: str) -> tuple[Sign, ...]:
    """The signs in a line of the input that is not part of the table."""
    return *_statement_signs(line), *_code_signs(line)


def _code_signs(line: str) -> Iterator[Sign]:
    """The signs in a call or a title that names the rows and then the columns, as table(pred, truth) does."""
    for match in (*_CALL.finditer(line), *_TITLE.finditer(line)):
        for place, part in enumerate(filter(None, match.groups())):
            keyword = part.partition("=")[0].strip()
            of_rows = keyword == "index" or (place == 0 and keyword != "columns")
            name = re.sub(r"^\s*(?:index|columns)\s*=", "", part).strip()
            yield from ((axis, _HINT) for axis, _ in _sign(name, of_rows))


def _statement_signs(line: str) -> Iterator[Sign]:
    """The sign in a statement such as "rows are predictions".

    Only linking words may stand between the axis and what it holds.
    """
    line = re.sub(r"(?i)\b(?:(x)|y)[- ]axis", lambda match: "columns" if match[1] else "rows", line)
    content_words = [word for part in re.split("[,;]", line) for word in words_of(part) if word not in lexicon.LINKS]
    # The line in the letters of `_kind`, so that "rows are actual, columns are predicted" is "RaCp".
    kinds = "".join(kind for kind, _ in groupby(map(_kind, content_words)))
    pairs = re.findall("[RC][ap]|[ap][RC]", kinds)
    # For each pair, whether it makes the rows actual, as "Ra" and "Cp" both do.
    rows_are_actual = {("R" in pair) == ("a" in pair) for pair in pairs}
    names_both_axes = {"R", "C"} <= set("".join(pairs))
    # Half a statement among other words may be a chance meeting of them.
    if len(rows_are_actual) == 1 and (
        names_both_axes or re.fullmatch(r"\.?(?:[RC][ap]|[ap][RC])(?:[RC]\.|(?<!\...))", kinds)
    ):
        yield "actual" if rows_are_actual.pop() else "predicted", 4 if names_both_axes else _HINT


def _kind(word: str) -> str:
    """A word as one letter: R for rows, C for columns, a for actual, p for predicted, and a full stop for any other."""
    if word in lexicon.ROWS:
        return "R"
    if word in lexicon.COLUMNS:
        return "C"
    cue = cue_of(word)
    return cue.axis[0] if cue and cue.strength >= LIKELY else "."
