"""Explains a text that is neither a matrix nor a table of cases: it may be empty, cut short, prose or metrics."""

import re
from collections import Counter

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.matrix import Matrix, check_size
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.matrices import four_counts
from confusion_calculator.reading.matrices.candidates import MetricsError, classes_across
from confusion_calculator.reading.messages import one_list
from confusion_calculator.reading.numbers import is_fraction, is_number
from confusion_calculator.reading.outcomes import Choice, Question
from confusion_calculator.reading.tokens.lines import MOST_WORDS
from confusion_calculator.reading.words import LIKELY, axis_named, is_margin, is_rate
from confusion_calculator.tables.text import Text

# So many characters of a text are searched for its kind.
_START = 50_000
_WORD = re.compile(r"[\w.%+-]+")
# A mark that parts cells, or a run of spaces that lines them up.
_TABULAR = re.compile(r"[\t|{\[]|[,;](?=[^\s\d])|\S {3,}\S")
# Any sign that a line has several cells.
_PARTED = re.compile(r"[\t,;|:{]|  |\d \d")
_WORDS_OF_A_SENTENCE = 4
# In lines. More than these around a table are a text of their own.
_LONGEST_TITLE = 2


def of_nothing_found(text: Text) -> InputError | None:
    """Why a text gave no candidate, where that can be told."""
    whole = (text.whole or "").strip()
    if text.whole is not None and not whole:
        return InputError("There is nothing to read: it is empty. Give a confusion matrix or predictions.")
    if classes := classes_across([line.split() for line in text.first_lines[:20]]):
        check_size(classes, None)
    if fault := four_counts.incomplete(whole):
        return fault
    if whole.startswith(("[", "{")) and sum(map(whole.count, "[{")) > sum(map(whole.count, "]}")):
        return InputError("A bracket is never closed, so the text may be cut short. Copy all of it.")
    if text.short is None or len(whole.split(None, MOST_WORDS)) > MOST_WORDS:
        return InputError(
            "A text this long is read only as a square of counts, or as a table with a row for each case. "
            "Save it as CSV, TSV, JSON Lines or Parquet."
        )
    return of_other_kind(text)


def of_other_kind(text: Text) -> InputError | None:
    """The refusal of a text that is one list of labels, sentences or a table of metrics. None for any other.

    Such texts can be cut into something like a table, whose faults would be beside the point.
    """
    start = (text.short or "")[:_START]
    lines = [line.strip() for line in start.split("\n") if line.strip()]
    if _are_labels(lines):
        return one_list()
    if _are_sentences(lines):
        return four_counts.incomplete(start) or InputError(
            "This reads as sentences, and counts are not picked out of those. Give the matrix itself, with a line "
            "for each class, or write “TP: 50, FP: 5, FN: 10, TN: 85”."
        )
    return MetricsError(names) if (names := _metrics(lines)) else None


def ask_about_other_numbers(text: Text, matrix: Matrix) -> None:
    """Asks whether a bare square in a longer text is a matrix, unless a word or its diagonal shows that it is."""
    whole = text.short or ""
    prose_lines = [
        line for line in whole.split("\n") if any(map(str.isalpha, line)) and not any(map(str.isdecimal, line))
    ]
    if len(prose_lines) <= _LONGEST_TITLE or _TABULAR.search(whole):
        return
    words = {word for line in whole.split("\n") for word in words_of(line)}
    speaks_of_a_matrix = any(word in lexicon.MATRIX_KEYS or axis_named(word, LIKELY) or is_rate(word) for word in words)
    peaks_on_diagonal = all(row[i] == max(row) for i, row in enumerate(matrix.counts))
    # A number with a leading zero, such as 07, is unlikely to be a count.
    if not speaks_of_a_matrix and (not peaks_on_diagonal or re.search(r"(?<![\w.,:-])0\d", whole)):
        raise Question(
            f"This text has a few lines of numbers, such as {matrix.counts[0][0]}, but nothing in it speaks of a "
            "confusion matrix. Give the matrix alone, or say that these are its counts.",
            [Choice("They are the counts", {"table": "1"})],
        )


def _are_labels(lines: list[str]) -> bool:
    """Whether lines are a single column or row of words that repeat."""
    labels = re.split(r"[,;\t]", lines[0]) if len(lines) == 1 else lines
    labels = labels[0].split() if len(labels) == 1 else [label.strip() for label in labels]
    plain = not any(_PARTED.search(label) or is_number(label) for label in set(labels))
    short = all(len(label.split()) < _WORDS_OF_A_SENTENCE for label in labels)
    return plain and short and len(set(labels)) < len(labels)


def _metrics(lines: list[str]) -> list[str]:
    """The names of the metrics, if the lines are a table of them or a list such as "precision 0.9 recall 0.8"."""
    rows = [_WORD.findall(line)[:500] for line in lines]
    if not any(is_fraction(word) or word.endswith((".00", "%")) for words in rows for word in words):
        return []
    for words in rows[:10]:
        rates = list(dict.fromkeys(filter(is_rate, words)))
        other_words = [word for word in words if not is_margin(word) and not is_number(word)]
        if len(rates) > 1 and len(other_words) <= max(1, len(words) // 4):
            return rates
        if sum(map(is_number, words)) > 1:
            break
    return []


def _are_sentences(lines: list[str]) -> bool:
    """Whether lines are running text, and not a table, in which labels repeat or numbers follow one another."""
    words = [line.split() for line in lines]
    numbers_in_line = [sum(is_number(word.strip(",;")) for word in line) for line in words]
    if (
        any(map(_TABULAR.search, lines))
        or sum(2 * n > len(line) > 1 for n, line in zip(numbers_in_line, words, strict=True)) > 1
    ):
        return False
    parts = Counter(part.strip() for line in lines for part in re.split("[,;]", line) if part.strip())
    last_words = Counter(line[-1] for line in words)
    repeated = max(sum(n for n in uses.values() if n > 1) for uses in (parts, last_words))
    long_lines = sum(len(line) - n >= _WORDS_OF_A_SENTENCE for n, line in zip(numbers_in_line, words, strict=True))
    return 2 * repeated < len(lines) <= 4 * long_lines
