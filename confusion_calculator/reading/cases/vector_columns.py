"""Finds the columns that hold a number for each class, by the classes in their names and by what they add up to."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import combinations, takewhile

import numpy as np

from confusion_calculator.core.limits import MAX_CLASSES
from confusion_calculator.core.names import class_name
from confusion_calculator.core.scores import Floats
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.number_style import NumberStyle
from confusion_calculator.reading.cases.probability_tables import adds_up, classes_named
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.cases.vectors import Vector, VectorKind
from confusion_calculator.reading.words import LIKELY, cue_of, is_score_name
from confusion_calculator.tables.lists import numbers_in

# Only this many of the first columns are searched for vectors.
MOST_SEARCHED = 3 * MAX_CLASSES
_WORD = re.compile(r"[A-Z][a-z]+|[A-Z]+(?![a-z])|[^\W\d_A-Z]+|\d+")
_MOST_WORDS, _MOST_PATTERNS = 8, 60
# A vector is judged on about this many numbers, and on at least about this many rows.
_NUMBERS_TRIED, _FEWEST_ROWS_TRIED = 1000, 10
# The share of numbers that must lie from 0 to 1, which leaves room for a few codes such as -1.
_NEARLY_ALL = 0.9


def lists_in(table: CaseTable, column: int) -> Vector | None:
    """The column as a vector, if its cells are lists of numbers."""
    cells = table.values(column)
    if not any(len(numbers_in(cell)) > 1 for cell in cells[:3]):
        return None
    sizes = [len(numbers_in(cell)) for cell in cells]
    if 2 * sum(size > 1 for size in sizes) <= len(sizes) or max(sizes) > MAX_CLASSES:
        return None
    return Vector(table.names[column], (column,), (NumberStyle(()),), tuple(map(str, range(max(sizes)))))


def vector_of(table: CaseTable, columns: Sequence[int], start: str = "", end: str = "") -> Vector:
    """A vector of these columns, whose names have a class between this start and end."""
    names = [table.names[j] for j in columns]
    title = f"{start}*{end}" if start or end else " … ".join(dict.fromkeys([names[0], names[-1]]))
    classes = tuple(class_name(name[len(start) : len(name) - len(end)]) or name for name in names)
    return Vector(title, tuple(columns), tuple(NumberStyle(table.values(j)[:200]) for j in columns), classes)


def vectors_among(table: CaseTable, columns: Sequence[int], classes: Collection[str]) -> list[Vector]:
    """The sets of these columns, and the columns of lists, that seem to hold probabilities or logits."""
    lists = (vector for j in columns if (vector := lists_in(table, j)))
    vectors = [scaled for vector in lists if (scaled := _if_fitting(table, vector, classes))]
    sets = (_best_set(table, columns, classes, *pattern) for pattern in _patterns(table, columns, classes))
    for vector in sorted(filter(None, sets), key=lambda vector: -len(vector.columns)):
        if all(set(vector.columns).isdisjoint(other.columns) for other in vectors):
            vectors.append(vector)
    return _without_duplicates(table, vectors)


def _patterns(table: CaseTable, columns: Sequence[int], classes: Collection[str]) -> list[tuple[str, str]]:
    """What stands before and after a class's name, or 0 or 1, in the columns' names: ("prob_", "") for "prob_cat"."""
    keys, patterns = {"".join(words_of(name)) for name in classes}, dict[tuple[str, str], None]()
    for name in (table.names[j] for j in columns):
        words = list(_WORD.finditer(name))[:_MOST_WORDS]
        for first, last in combinations(range(len(words) + 1), 2):
            key = "".join(words_of("".join(word[0] for word in words[first:last])))
            start, end = name[: words[first].start()], name[words[last - 1].end() :]
            if key in keys or (key in ("0", "1") and (name == key or _speaks_of_scores(f"{start} {end}"))):
                patterns[start, end] = None
    return list(patterns)[:_MOST_PATTERNS]


def _speaks_of_scores(name: str) -> bool:
    """Whether a name has a word for a score, a logarithm, a loss or a prediction."""
    cue = cue_of(name)
    return (
        is_score_name(name)
        or not (lexicon.LOGS | lexicon.LOSSES).isdisjoint(words_of(name))
        or bool(cue and cue.axis == "predicted")
    )


def _best_set(
    table: CaseTable, columns: Sequence[int], classes: Collection[str], start: str, end: str
) -> Vector | None:
    """The vector of all a pattern's columns, or else of those named for a class, whichever holds probabilities."""
    if (cue := cue_of(f"{start} {end}")) and cue.axis == "actual" and cue.strength >= LIKELY:
        return None
    names = table.names
    alike = [j for j in columns if names[j].startswith(start) and names[j][len(start) :].endswith(end)]
    middles = [names[j][len(start) : len(names[j]) - len(end)] for j in alike]
    named = [j for j, name in zip(alike, classes_named(middles, classes), strict=True) if name in classes]
    every = alike
    if not (start or end):
        every = _neighbours(table, alike, named) if named else [j for j in alike if names[j].isdecimal()]
    sets = [vector_of(table, members, start, end) for members in (every, named) if 1 < len(members) <= MAX_CLASSES]
    if scaled := next(filter(None, (_if_fitting(table, vector, classes) for vector in sets)), None):
        return scaled
    # Fractions under the classes' names are taken to be meant as probabilities, so that their fault is told.
    meant = len(named) > 1 and (not (start or end) or _speaks_of_scores(f"{start} {end}"))
    return sets[-1] if meant and sets and _are_shares(_sampled_numbers(table, sets[-1])) else None


def _neighbours(table: CaseTable, columns: list[int], named: list[int]) -> list[int]:
    """The named columns with those of shares beside them, whose classes the first rows may lack."""

    def may_belong(j: int) -> bool:
        numbers = _sampled_numbers(table, vector_of(table, [j])) if j in columns else np.zeros(0)
        return bool(numbers.size and 0 <= numbers.min() <= numbers.max() <= 1)

    before = takewhile(may_belong, range(named[0] - 1, -1, -1))
    after = takewhile(may_belong, range(named[0] + 1, len(table.names)))
    return sorted({*before, *named, *after})


def _sampled_numbers(table: CaseTable, vector: Vector) -> Floats:
    """A vector's numbers in some of the first rows, leaving out the rows with a gap."""
    rows = max(_NUMBERS_TRIED // max(len(vector.classes), 1), _FEWEST_ROWS_TRIED)
    numbers = vector.in_rows(table.sample[:: len(table.sample) // rows + 1])
    return numbers[~np.isnan(numbers).any(axis=1)]


def _are_shares(numbers: Floats) -> bool:
    """Whether nearly all the numbers lie from 0 to 1, and some are fractions."""
    return bool(
        numbers.size and ((numbers >= 0) & (numbers <= 1)).mean() > _NEARLY_ALL and (numbers != numbers.round()).any()
    )


def _if_fitting(table: CaseTable, vector: Vector, classes: Collection[str]) -> Vector | None:
    """The vector on its scale, if it has one. Whole numbers may be flags or votes, and a long list an embedding."""
    named = _speaks_of_scores(vector.title)
    if vector.is_list and not named and len(vector.classes) > 2 * len(classes) and table.grid.is_short:
        return None
    numbers = _sampled_numbers(table, vector)
    is_graded = not np.isin(numbers, (0, 1)).all() if named else (numbers != numbers.round()).any()
    scale = scale_of(numbers, vector.title) if is_graded else None
    return replace(vector, scale=scale) if scale else None


def scale_of(numbers: Floats, title: str) -> VectorKind | None:
    """The kind of numbers in these rows, told by what most add up to, by their signs, or by their name."""
    if not numbers.size:
        return None
    words, are_positive = set(words_of(title)), (numbers >= 0).all(axis=1)
    with np.errstate(over="ignore"):
        sums: dict[VectorKind, Floats] = {
            "probabilities": numbers,
            "percentages": numbers / 100,
            "losses": np.exp(-numbers),
        }
    for scale, shares in sums.items():
        if (adds_up(shares) & are_positive).mean() > 0.5:
            return scale
    if words & lexicon.LOSSES and are_positive.all():
        return "losses"
    if words & (lexicon.LOGITS | lexicon.LOGS) or (numbers.min() < 0 and numbers.max() <= 0):
        return "logits"
    return "logits" if _speaks_of_scores(title) and are_positive.mean() < 0.5 else None


def chosen_vectors(table: CaseTable, columns: Sequence[int], classes: Collection[str]) -> list[Vector]:
    """The user's columns as vectors: one for each model if their names part them so, and else one."""
    guessed = vectors_among(table, columns, classes)
    if sum(len(vector.columns) for vector in guessed) == len(columns):
        return guessed
    lists = [vector for j in columns if (vector := lists_in(table, j))]
    ends = (
        pattern
        for pattern in _patterns(table, columns, classes)
        if all(table.names[j].startswith(pattern[0]) and table.names[j].endswith(pattern[1]) for j in columns)
    )
    vectors = lists if len(lists) == len(columns) else [vector_of(table, columns, *next(ends, ()))]
    return [
        replace(vector, scale=scale_of(_sampled_numbers(table, vector), f"score {vector.title}") or vector.scale)
        for vector in vectors
    ]


def _without_duplicates(table: CaseTable, vectors: list[Vector]) -> list[Vector]:
    """The vectors, less logits that only repeat another's probabilities. A model often saves both."""
    kept: list[Vector] = []
    for vector in sorted(vectors, key=lambda vector: vector.scale == "logits"):
        if not any(_say_the_same(table, vector, other) for other in kept):
            kept.append(vector)
    return sorted(kept, key=lambda vector: vector.columns)


def _say_the_same(table: CaseTable, vector: Vector, other: Vector) -> bool:
    """Whether two vectors, at least one of logits, give the same probabilities in the first rows."""
    if len(vector.classes) != len(other.classes) or "logits" not in (vector.scale, other.scale):
        return False
    first, second = (either.probabilities(either.in_rows(table.sample[:20])) for either in (vector, other))
    return np.allclose(first, second, atol=0.01, equal_nan=True)
