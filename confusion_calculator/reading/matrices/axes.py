"""Which axis of a table is actual and which is predicted, from the words around it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.matrices.table import Captions, Table
from confusion_calculator.reading.outcomes import Axis
from confusion_calculator.reading.words import clinical_axis, cue_of, is_rate, map_accuracy, method_axis, other

ASSUMED = "The axes are not named, so rows were taken as actual and columns as predicted."
SWAPPED = "Predictions were in rows, so the axes were swapped."
DISAGREED = "The captions disagree about the axes, so rows were taken as actual and columns as predicted."

# What the rows hold, and how sure the sign of it is.
Sign = tuple[Axis, int]

_CALL = re.compile(r"\b(?:table|crosstab)\(([^,()\n]{1,60}),([^,()\n]{1,60})")
_TITLE = re.compile(r"Table of (\S{1,60}) by (\S{1,60})|^(.{1,60}) \* (.{1,60}) Crosstabulation")
_CORNER_PARTS = re.compile(r"\\+|/|\||\bvs\b\.?|\bby\b|(?<=[↓→])\s+(?=\w)|\s(?=[↓→]\s?\w)|[,;\n]")


def orientation(table: Table, around: Iterable[str], signs: Sequence[Sign]) -> tuple[Axis, str | None]:
    """What the rows hold by the surest signs, and a note if it had to be assumed."""
    signs = [*signs, *_caption_signs(table.captions), *_rate_signs(table)]
    signs += [sign for line in around for sign in (*_statement_signs(line), *_code_signs(line))]
    surest = max((strength for _, strength in signs), default=0)
    axes = {axis for axis, strength in signs if strength == surest}
    return (axes.pop(), None) if len(axes) == 1 else ("actual", DISAGREED if axes else ASSUMED)


def _sign(text: str, of_rows: bool) -> Iterator[Sign]:
    cue = cue_of(text)
    if cue and cue.strength > 1:
        # "Model A" or "Target 2025" above a table is more likely its title than the name of an axis.
        short = len(text.split()) <= 3 and not re.search(r"[\d,]", text)
        if (cue.strength == 3 and short) or cue.alone or not re.search(r"\s", text):
            yield cue.axis if of_rows else other(cue.axis), cue.strength
    elif (axis := clinical_axis(text)) and set(words_of(text)[1:]) <= {"result", "status", "outcome", "data"}:
        yield axis if of_rows else other(axis), 1


def _caption_signs(captions: Captions) -> list[Sign]:
    signs = [sign for text in captions.above for sign in _sign(text, of_rows=False)]
    signs += [sign for text in captions.beside for sign in _sign(text, of_rows=True)]
    signs += list(_corner_signs(captions, signs))
    axes = [axis for text in captions.pair if (axis := method_axis(text))]
    return signs or ([(axes[0], 1)] if len(set(axes)) == 2 else [])


def _corner_signs(captions: Captions, others: list[Sign]) -> Iterator[Sign]:
    corner = captions.corner[:200]
    parts = [part for part in _CORNER_PARTS.split(corner) if words_of(part)]
    cues = [cue for cue in map(cue_of, words_of(corner)) if cue]
    if stated := list(_statement_signs(corner)):
        yield from stated
    elif len(parts) == 2:
        rows_first = "→" not in parts[0] and "↓" not in parts[1]
        yield from _sign(parts[0].strip(), rows_first)
        yield from _sign(parts[1].strip(), not rows_first)
    elif cues and cues[0].axis != cues[-1].axis and cues[0].strength > 0 and cues[-1].strength > 1:
        # Spark joins the two names, those of the rows first: label_prediction.
        yield cues[0].axis, 2
    else:
        # With a second caption for the rows, as pandas prints it, the corner names the columns.
        of_columns = corner.endswith((":", "→", ">")) or (bool(captions.beside) and not captions.above)
        for axis, strength in _sign(corner, of_rows=not of_columns):
            yield axis, min(strength, 2) if others else strength


def _rate_signs(table: Table) -> list[Sign]:
    """Precision beside each row and recall under each column mean that the rows are predictions."""
    beside, under = _rated_axes(table.flipped), _rated_axes(table)
    return [(beside.pop(), 1)] if len(beside) == len(under) == 1 and beside != under else []


def _rated_axes(table: Table) -> set[Axis]:
    names = [name for i, name in enumerate(table.row_names) if i not in table.opposite]
    words = {word for name in names if is_rate(name) for word in words_of(name)}
    rates: dict[Axis, frozenset[str]] = {"actual": lexicon.RATES_OF_ACTUAL, "predicted": lexicon.RATES_OF_PREDICTED}
    return {axis for axis in rates if words & rates[axis]} or set(filter(None, map(map_accuracy, names)))


def _code_signs(line: str) -> Iterator[Sign]:
    """A call or a title that names the rows and then the columns, as table(pred, truth) does."""
    for found in (*_CALL.finditer(line), *_TITLE.finditer(line)):
        for place, part in enumerate(filter(None, found.groups())):
            keyword = part.partition("=")[0].strip()
            of_rows = keyword == "index" or (place == 0 and keyword != "columns")
            name = re.sub(r"^\s*(?:index|columns)\s*=", "", part).strip()
            yield from ((axis, 1) for axis, _ in _sign(name, of_rows))


def _statement_signs(line: str) -> Iterator[Sign]:
    """A statement puts an axis next to what it holds, with only linking words between: "rows are predictions"."""
    line = re.sub(r"(?i)\b(?:(x)|y)[- ]axis", lambda found: "columns" if found[1] else "rows", line)
    words = [word for part in re.split("[,;]", line) for word in words_of(part) if word not in lexicon.LINKS]
    kinds = "".join(kind for kind, _ in groupby(map(_kind, words)))
    pairs = re.findall("[RC][ap]|[ap][RC]", kinds)
    said = {("R" in pair) == ("a" in pair) for pair in pairs}
    both = {"R", "C"} <= set("".join(pairs))
    # Half a statement among other words may be a chance meeting of them.
    if len(said) == 1 and (both or re.fullmatch(r"\.?(?:[RC][ap]|[ap][RC])(?:[RC]\.|(?<!\...))", kinds)):
        yield "actual" if said.pop() else "predicted", 4 if both else 1


def _kind(word: str) -> str:
    if word in lexicon.ROWS | lexicon.COLUMNS:
        return "R" if word in lexicon.ROWS else "C"
    cue = cue_of(word)
    return cue.axis[0] if cue and cue.strength > 1 else "."
