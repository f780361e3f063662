"""Rows among the cases that describe the table: a second header, column types, a closing remark."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cache

from webapp.reading.case_table import Tally
from webapp.reading.names import folded
from webapp.reading.numbers import is_number
from webapp.reading.words import cue_of, polarity

Row = tuple[str, ...]

_TYPE = re.compile(
    r"[(\[<]?(?:-|label|class|category|categorical|nominal|discrete|factor|fct|string|str|object|character|chr"
    r"|n?varchar(?:\(\d+\))?|integer|u?int\d*|float\d*|double|dbl|numeric|bool|boolean|lgl)[)\]>]?",
    re.IGNORECASE,
)
_SENTENCE_MARKS = ":?"
# How many more words than any class make a label a sentence.
_WORDIER = 3


def lone_rows(tally: Tally) -> tuple[list[Row], set[str]]:
    """The rows whose labels are in no other row, where the rest repeat theirs, and the labels of the rest."""
    key = cache(folded)
    uses: Counter[str] = Counter()
    for row, cases in tally.items():
        for label in set(map(key, row)):
            uses[label] += cases
    lone = {row for row, cases in tally.items() if cases == 1 and all(uses[key(label)] == 1 for label in row if label)}
    classes = {label for row in tally if row not in lone for label in row if label}
    repeated = 0 < 2 * len(classes) <= tally.total() - len(lone)
    return sorted(lone) if repeated else [], classes


def remarks_among(lone: list[Row], classes: set[str], first_rows: Collection[Row]) -> list[Row]:
    """The lone rows that are unlike every class. The one case of a rare class is lone too, and must stay."""
    typed = any(map(_TYPE.fullmatch, classes))
    coded = all(map(is_number, classes))
    marks = [mark for mark in _SENTENCE_MARKS if not any(mark in label for label in classes)]
    most_words = max((len(label.split()) for label in classes), default=0)

    def is_remark(row: Row) -> bool:
        actual, predicted = row[:2]
        if row in first_rows and not typed and all(map(_TYPE.fullmatch, filter(None, row))):
            return True
        if actual == predicted:
            return False
        if any(mark in actual for mark in marks) or len(actual.split()) >= most_words + _WORDIER:
            return True
        roles = [cue.role for cue in map(cue_of, (actual, predicted)) if cue]
        worded = coded and all(label and not is_number(label) and polarity(label) is None for label in row)
        return row in first_rows and (worded or roles == ["actual", "predicted"])

    return list(filter(is_remark, lone))
