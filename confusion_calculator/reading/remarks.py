"""Rows among the cases that describe the table: a second header, column types, a closing remark."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cache

from confusion_calculator.reading.case_table import Tally
from confusion_calculator.reading.names import folded
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.words import cue_of, is_metric, polarity

Row = tuple[str, ...]

_TYPE = re.compile(
    r"[(\[<]?(?:-|label|class|category|categorical|nominal|discrete|factor|fct|string|str|object|character|chr"
    r"|n?varchar(?:\(\d+\))?|integer|u?int\d*|float\d*|double|dbl|numeric|bool|boolean|lgl)[)\]>]?",
    re.IGNORECASE,
)
_FIGURE_OR_DATE = re.compile(r"\d[\d.,/:% -]*+")
_SUMMARY = re.compile(
    r"n|count|rows|records|date|generated|exported|created|updated|version|page \d+|(?:macro|micro|weighted)[ _-]f1",
    re.IGNORECASE,
)
_SENTENCE_MARKS = ":?"
# How many more words than any class make a label a sentence.
_WORDIER = 3


def repeated_headers(tally: Tally, header: Row) -> list[Row]:
    """Where files were joined: the header as it was, or in other words that leave no doubt."""
    uses = Counter(label for row in tally for label in set(row))

    def is_reworded(row: Row) -> bool:
        cues = [cue[:2] for cue in map(cue_of, row[:2]) if cue]
        return cues == [("actual", 3), ("predicted", 3)] or list(map(folded, row)) == list(map(folded, header))

    return [row for row in tally if uses[row[0]] == 1 and (row == header or (uses[row[1]] == 1 and is_reworded(row)))]


def lone_rows(tally: Tally) -> tuple[list[Row], set[str]]:
    """The rows whose labels are in no other row, where the rest repeat theirs, and the labels of the rest."""
    key = cache(folded)
    uses: Counter[str] = Counter()
    for row, cases in tally.items():
        for label in set(map(key, row)):
            uses[label] += cases
    lone = {row for row, cases in tally.items() if cases == 1 and all(uses[key(label)] == 1 for label in row if label)}
    classes = {label for row in tally if row not in lone for label in row if label}
    repeated = 4 <= 2 * len(classes) <= tally.total() - len(lone)
    return sorted(lone) if repeated else [], classes


def remarks_among(lone: list[Row], classes: set[str], first_rows: Collection[Row], total: int) -> list[Row]:
    """The lone rows that are unlike every class. The one case of a rare class is lone too, and must stay."""
    typed = any(map(_TYPE.fullmatch, classes))
    coded = all(map(is_number, classes))
    worded = not any(map(_FIGURE_OR_DATE.fullmatch, classes))
    marks = [mark for mark in _SENTENCE_MARKS if not any(mark in label for label in classes)]
    most_words = max((len(label.split()) for label in classes), default=0)

    def is_remark(row: Row) -> bool:
        actual, predicted = row[:2]
        if row in first_rows and not typed and all(map(_TYPE.fullmatch, filter(None, row))):
            return True
        if actual == predicted:
            return worded and actual == str(total)
        if worded and _FIGURE_OR_DATE.fullmatch(predicted) and (is_metric(actual) or _SUMMARY.fullmatch(actual)):
            return True
        if any(mark in actual for mark in marks) or len(actual.split()) >= most_words + _WORDIER:
            return True
        roles = [cue.role for cue in map(cue_of, (actual, predicted)) if cue]
        uncoded = coded and all(label and not is_number(label) and polarity(label) is None for label in row)
        return row in first_rows and (uncoded or roles == ["actual", "predicted"])

    return list(filter(is_remark, lone))
