"""Series of columns of flags (0 and 1), one for each label. A pattern names them: pred_* for pred_bug and pred_ui."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.core.matrix import Axis
from confusion_calculator.core.names import class_name, folded
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.cases.vectors import FLAGS
from confusion_calculator.reading.names import is_missing
from confusion_calculator.reading.words import HINT, axis_suggested, method_axis
from confusion_calculator.tables.cells import TextCells
from confusion_calculator.tables.column import Values, coded

# What a cell can be, besides 0 and 1.
BLANK, NO_FLAG = -1, -2
_FLAGS = {**FLAGS, **dict.fromkeys(["yes", "y", "x", "t"], 1), **dict.fromkeys(["no", "n", "f"], 0), "-1": BLANK}
_BETWEEN_WORDS = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z\d])")
_MOST_PATTERNS = 12
# So many of a series' columns show whether it holds flags.
FLAG_COLUMNS_TRIED = 20
# The share of a column of flags that may be something else, unless that is several labels such as "0;1".
_MOST_STRAYS, _SEVERAL = 0.2, re.compile(r"\d[|;, ]+\d")


class Series(NamedTuple):
    """Some columns under a pattern, each by the label that stands for its *."""

    pattern: str
    columns: dict[str, int]

    @property
    def axis(self) -> Axis | None:
        """The side that the words around the * speak for."""
        if not lexicon.MACHINES.isdisjoint(words_of(self.pattern)):
            return "predicted"
        return axis_suggested(self.pattern, HINT) or method_axis(self.pattern.replace("*", " "))

    def shared(self, other: "Series") -> list[str]:
        """Its labels that another series has too."""
        known = set(map(folded, other.columns))
        return [label for label in self.columns if folded(label) in known]

    def shared_columns(self, other: "Series") -> list[int]:
        """Its columns for the labels that another series has too."""
        return [self.columns[label] for label in self.shared(other)]


def flag_of(cell: str) -> int:
    """What a cell says as a flag: 1, 0, BLANK or NO_FLAG. Words such as "yes" count too."""
    return BLANK if is_missing(cell) else int(_FLAGS.get(class_name(folded(cell)), NO_FLAG))


def flags_of(values: Values) -> NDArray[Any]:
    """The flag of each row of a piece, as `flag_of` gives it."""
    if isinstance(values, TextCells) and (values.sizes == 1).all() and (digits := values.byte(0) - ord("0")).max() <= 1:
        return digits.view(np.int8)
    column = coded(values)
    return column.mapped(np.array(list(map(flag_of, column.values)), dtype=np.int8))


def holds_flags(table: CaseTable, column: int) -> bool:
    """Whether a column's first rows are flags and blanks. A stray cell, such as a total, does not rule it out."""
    cells = Counter(table.values(column))
    strays = [cell for cell in cells if flag_of(cell) == NO_FLAG]
    are_few = sum(map(cells.__getitem__, strays)) <= _MOST_STRAYS * cells.total()
    return are_few and not any(_SEVERAL.search(cell) for cell in strays)


def of_flags_alone(table: CaseTable, series: Series) -> Series:
    """The series without the columns that hold no flags, if its pattern is a bare *. Any other stays whole."""
    columns = {label: j for label, j in series.columns.items() if series.pattern != "*" or holds_flags(table, j)}
    return Series(series.pattern, columns)


def series_called(table: CaseTable, pattern: str, among: Iterable[int]) -> Series:
    """Those of some columns that fit a pattern."""
    start, _, end = map(re.escape, pattern.partition("*"))
    fits = ((re.fullmatch(f"{start}(.+){end}", table.names[j], re.IGNORECASE), j) for j in among)
    return Series(pattern, {match[1]: j for match, j in fits if match})


def series_in(table: CaseTable, among: Iterable[int]) -> list[Series]:
    """The largest series of some columns whose names start or end alike."""
    patterns: dict[str, dict[str, int]] = defaultdict(dict)
    for j in among:
        name = table.names[j]
        patterns["*"][name] = j
        for gap in _BETWEEN_WORDS.finditer(name):
            patterns[f"{name[: gap.end()]}*"][name[gap.end() :]] = j
            patterns[f"*{name[gap.start() :]}"][name[: gap.start()]] = j
    all_series = [
        Series(pattern, columns) for pattern, columns in patterns.items() if len(columns) > 1 and "" not in columns
    ]
    return sorted(all_series, key=lambda series: -len(series.columns))[:_MOST_PATTERNS]


def best_pairs(truth: CaseTable, pairs: Iterable[tuple[Series, Series]]) -> list[tuple[Series, Series]]:
    """The pairs of an actual and a predicted series that share the most labels, where the actual one has flags."""
    best: dict[tuple[frozenset[int], ...], tuple[Series, Series]] = {}
    # Of several patterns for the same columns, the shortest comes last and stays: it takes least from the labels.
    for actual, predicted in sorted(pairs, key=lambda pair: -len(pair[0].pattern + pair[1].pattern)):
        if actual.shared(predicted)[1:]:
            actual = of_flags_alone(truth, actual)
        columns = actual.shared_columns(predicted)
        tried = columns[:FLAG_COLUMNS_TRIED]
        if len(tried) > 1 and 2 * sum(holds_flags(truth, j) for j in tried) > len(tried):
            best[frozenset(columns), frozenset(predicted.shared_columns(actual))] = actual, predicted
    most = max((len(columns) for columns, _ in best), default=0)
    return [pair for (columns, _), pair in best.items() if len(columns) == most]


def pairs_within(table: CaseTable, among: Iterable[int]) -> Iterator[tuple[Series, Series]]:
    """Each two series of one table that could be its sides. A bare * is left the columns that the other lacks."""
    for actual, predicted in product(series_in(table, among), repeat=2):
        taken = set(predicted.columns.values())
        rest = Series(actual.pattern, {label: j for label, j in actual.columns.items() if j not in taken})
        if actual.axis != "predicted" and predicted.axis != "actual":
            yield rest, predicted
