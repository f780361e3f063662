"""Which axis of a table is actual and which is predicted, from the words around it."""

import re
from collections.abc import Iterator

from confusion_calculator.reading.table import Captions, Table
from confusion_calculator.reading.words import (
    Role,
    clinical_role,
    cue_of,
    is_rate,
    map_accuracy,
    method_role,
    other,
    words_of,
)

ASSUMED = "The axes are not named, so rows were taken as actual and columns as predicted."
SWAPPED = "Predictions were in rows, so the axes were swapped."
DISAGREED = "The captions disagree about the axes, so rows were taken as actual and columns as predicted."

# The role of the rows, and how sure the sign of it is.
Sign = tuple[Role, int]

_RATES_PER_CLASS: dict[Role, set[str]] = {
    "actual": {"recall", "sensitivity", "tpr", "producer", "producers", "p", "omission"},
    "predicted": {"precision", "ppv", "user", "users", "u", "consumer", "commission"},
}
_ROWS = frozenset(("row", "rows", "vertical", "down", "lignes", "filas", "linhas", "righe", "zeilen"))
_COLUMNS = frozenset(
    (
        "column",
        "columns",
        "col",
        "cols",
        "across",
        "horizontal",
        "colonnes",
        "columnas",
        "colunas",
        "colonne",
        "spalten",
    )
)
_MENTIONS_AN_AXIS = re.compile(
    rf"\b(?:{'|'.join(sorted((_ROWS | _COLUMNS) - {'down', 'horizontal'}))}|[xy][- ]axis)\b", re.IGNORECASE
)
_ROWS_THEN_COLUMNS = re.compile(
    r"\b(?:table|crosstab)\(([^,()\n]{1,60}),([^,()\n]{1,60})"
    r"|Table of (\S{1,60}) by (\S{1,60})"
    r"|^(.{1,60}) \* (.{1,60}) Crosstabulation",
    re.MULTILINE,
)
# The user's accuracy ends the header of an error matrix, and the producer's starts a line under it.
_USERS_BESIDE = re.compile(r"\b(?:UA|User['’]s|User Acc\w*\.?)(?: \(%\))? *$")
_PRODUCERS_UNDER = re.compile(r"^(?:PA|Producer['’]s|Prod\. Acc\.)(?: \(%\))? +\d+[.,]\d")
_CORNER_PARTS = re.compile(r"\\+|/|\||\bvs\b\.?|\bby\b|(?<=[↓→])\s+(?=\w)|\s(?=[↓→]\s?\w)|[,;\n]")


def orientation(signs: list[Sign]) -> tuple[Role, str | None]:
    """The role of the rows by the surest signs, and a note if it had to be assumed."""
    surest = max((strength for _, strength in signs), default=0)
    roles = {role for role, strength in signs if strength == surest}
    if len(roles) == 1:
        return roles.pop(), None
    return "actual", DISAGREED if roles else ASSUMED


def _sign(text: str, of_rows: bool) -> Iterator[Sign]:
    cue = cue_of(text)
    if cue and cue.strength > 1:
        # "Model A" or "Target 2025" above a table is more likely its title than the name of an axis.
        short = len(text.split()) <= 3 and not re.search(r"[\d,]", text)
        if (cue.strength == 3 and short) or cue.alone or not re.search(r"\s", text):
            yield cue.role if of_rows else other(cue.role), cue.strength
    elif (role := clinical_role(text)) and set(words_of(text)[1:]) <= {"result", "status", "outcome", "data"}:
        yield role if of_rows else other(role), 1


def caption_signs(captions: Captions) -> list[Sign]:
    signs = [sign for text in captions.above for sign in _sign(text, of_rows=False)]
    signs += [sign for text in captions.beside for sign in _sign(text, of_rows=True)]
    signs += list(_corner_signs(captions, signs))
    roles = [role for text in captions.pair if (role := method_role(text))]
    return signs or ([(roles[0], 1)] if len(set(roles)) == 2 else [])


def _corner_signs(captions: Captions, others: list[Sign]) -> Iterator[Sign]:
    corner = captions.corner[:200]
    parts = [part for part in _CORNER_PARTS.split(corner) if words_of(part)]
    if stated := list(_statement_signs(corner)):
        yield from stated
    elif len(parts) == 2:
        rows_first = "→" not in parts[0] and "↓" not in parts[1]
        yield from _sign(parts[0].strip(), rows_first)
        yield from _sign(parts[1].strip(), not rows_first)
    elif len(cues := [cue for cue in map(cue_of, words_of(corner)) if cue]) > 1 and (
        cues[0].role != cues[-1].role and cues[0].strength > 0 and cues[-1].strength > 1
    ):
        # Spark joins the two names, those of the rows first: label_prediction.
        yield cues[0].role, 2
    else:
        # With a second caption for the rows, as pandas prints it, the corner names the columns.
        of_columns = corner.endswith((":", "→", ">")) or (bool(captions.beside) and not captions.above)
        for role, strength in _sign(corner, of_rows=not of_columns):
            yield role, min(strength, 2) if others else strength


def rate_signs(table: Table) -> list[Sign]:
    """Precision beside each row and recall under each column mean that the rows are predictions."""
    beside, under = _rate_roles(table.column_names), _rate_roles(table.row_names)
    if len(beside) == len(under) == 1 and beside != under:
        return [(beside.pop(), 1)]
    return []


def _rate_roles(names: list[str] | None) -> set[Role]:
    words = [set(words_of(name)) for name in names or () if is_rate(name)]
    roles = {role for role, rates in _RATES_PER_CLASS.items() if any(rates & name for name in words)}
    return roles or set(filter(None, map(map_accuracy, names or ())))


def text_signs(text: str) -> list[Sign]:
    """Signs in the prose or code around a table, such as "rows = predicted" or table(pred, truth)."""
    lines = [line for line in text.split("\n", 2000)[:2000] if len(line) < 300]
    signs = [sign for line in lines if _MENTIONS_AN_AXIS.search(line) for sign in _statement_signs(line)]
    for found in _ROWS_THEN_COLUMNS.finditer("\n".join(lines)):
        rows, columns = (part.strip() for part in found.groups() if part)
        signs += [(role, 1) for role, _ in (*_sign(rows, True), *_sign(columns, False))]
    if any(map(_USERS_BESIDE.search, lines)) and any(map(_PRODUCERS_UNDER.match, lines)):
        signs.append(("predicted", 1))
    return signs


def _statement_signs(line: str) -> Iterator[Sign]:
    axes: list[bool] = []
    roles: list[Role] = []
    # A total or a number of rows says nothing of the axes, and neither does row_0 in a pandas print.
    line = re.sub(r"(?i)\b(?:row|col|column)(?:_\d| totals?| sums?| pct)|\d rows|\d columns", "", line)
    line = re.sub(r"(?i)\b(?:(x)|y)[- ]axis", lambda found: "columns" if found[1] else "rows", line)
    for word in (word for part in re.split(r"[,;]", line) for word in words_of(part)):
        cue = cue_of(word)
        if word in _ROWS | _COLUMNS and (word in _ROWS) not in axes:
            axes.append(word in _ROWS)
        elif cue and cue.role not in roles and (cue.strength == 3 or word in ("reference", "observed")):
            roles.append(cue.role)
    if len(axes) == len(roles) > 0:
        # A full statement outranks a caption. Half of one may be a chance meeting of words.
        yield roles[0] if axes[0] else other(roles[0]), 4 if len(axes) == 2 else 1
