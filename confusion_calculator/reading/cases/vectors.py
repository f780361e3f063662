"""Columns that together give a number for each class, such as its probability, or one column of lists that does."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Literal

import numpy as np

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.scores import Floats
from confusion_calculator.reading.cases.number_style import NumberStyle
from confusion_calculator.reading.names import unwrapped
from confusion_calculator.tables.cells import Places, TextCells
from confusion_calculator.tables.column import Column, Values, coded
from confusion_calculator.tables.lists import numbers_in
from confusion_calculator.tables.rows import Row
from confusion_calculator.tables.table import Conversion

# "losses" are negative log-likelihoods.
VectorKind = Literal["probabilities", "percentages", "logits", "losses", "one-hot"]
FLAGS = {"1": 1.0, "true": 1.0, "0": 0.0, "false": 0.0}
# How the name of an added column of classes starts: for a one-hot vector, and for any other.
ONE_HOT_CLASS, LIKELIEST_CLASS = "class in ", "likeliest in "


@dataclass(frozen=True, eq=False)
class Vector:
    """The columns that give a number for each class. A single number is one class's, or else a confidence."""

    # The column's name, or a pattern such as "prob_*".
    title: str
    columns: tuple[int, ...]
    styles: tuple[NumberStyle, ...]
    # The classes that the numbers are for, in order. A list has "0", "1" and so on until its classes are known.
    classes: tuple[str, ...]
    scale: VectorKind = "probabilities"
    # The last piece that each column converted, with its numbers. The likeliest class and the probabilities both
    # need them, and this saves converting them twice.
    _last: dict[int, tuple[Values, Floats]] = field(default_factory=dict, init=False, repr=False)

    @property
    def is_list(self) -> bool:
        """Whether all the numbers are in one column, as a list in each cell."""
        return len(self.columns) == 1 and len(self.classes) > 1

    @property
    def label_column(self) -> str:
        """The name of the column that is added for its largest class."""
        return (ONE_HOT_CLASS if self.scale == "one-hot" else LIKELIEST_CLASS) + self.title

    @property
    def conversions(self) -> dict[int, Conversion]:
        """What turns each of its columns into numbers."""
        return {j: partial(self._numbers, k) for k, j in enumerate(self.columns)}

    def _numbers(self, k: int, values: Values) -> Floats:
        """The numbers in a piece of its k-th column."""
        last = self._last.get(k)
        if last is None or last[0] is not values:
            last = self._last[k] = values, self._converted(self.styles[k], values)
        return last[1]

    def _converted(self, style: NumberStyle, values: Values) -> Floats:
        if self.is_list:
            return self._of_lists(coded(values))
        if self.scale == "one-hot":
            column = coded(values)
            return column.mapped([FLAGS.get(unwrapped(cell), np.nan) for cell in column.values])
        return style.numbers(values)

    def _of_lists(self, column: Column) -> Floats:
        """A row of numbers for each cell's list.

        A shorter list gives its last classes no chance, as a question with fewer choices does.
        """
        lists, size = list(map(numbers_in, column.values)), len(self.classes)
        sizes = np.fromiter(map(len, lists), np.intp, len(lists))
        if sizes.max(initial=0) > size:
            cell = quoted(column.values[int(sizes.argmax())])
            raise InputError(f"{quoted(self.title)} has lists of {size} numbers at first, but later {cell}.")
        impossible = {"logits": -np.inf, "losses": np.inf}.get(self.scale, 0.0)
        table = np.full((len(lists), size), impossible)
        table[np.arange(size) < sizes[:, None]] = self.styles[0].numbers(TextCells.of([*chain.from_iterable(lists)]))
        table[sizes == 0] = np.nan
        return table[column.codes]

    def table_of(self, columns: Sequence[Values]) -> Floats:
        """The numbers in a piece of its columns, with a row for each case."""
        return np.column_stack([self._numbers(k, values) for k, values in enumerate(columns)])

    def in_rows(self, rows: Sequence[Row]) -> Floats:
        """The numbers in some rows, with a row for each case."""
        return self.table_of([Column.of([row.at(j) for row in rows]) for j in self.columns])

    def largest(self, table: Floats, lines: Places) -> Column:
        """The class with the largest number in each row, or the smallest loss.

        A tie goes to the first class, and a row that lacks a number gets a blank. `lines` serve only for an error.
        """
        known = ~np.isnan(table).any(axis=1)
        if self.scale == "one-hot":
            ones = np.count_nonzero(table, axis=1) * known
            if (faulty := (ones > 1) | (known & (table.sum(axis=1) != ones))).any():
                raise InputError(
                    f"{quoted(self.title)} has a single 1 in its first rows, but not on line "
                    f"{lines[faulty.argmax()]:,}. Give each case one class."
                )
            known &= ones > 0
        places = table.argmin(axis=1) if self.scale == "losses" else table.argmax(axis=1)
        return Column(np.where(known, places, len(self.classes)), [*self.classes, ""])

    def largest_in(self, rows: Sequence[Row]) -> Column:
        """The class with the largest number in each of some rows."""
        return self.largest(self.in_rows(rows), np.array([row.line for row in rows]))

    def probabilities(self, table: Floats) -> Floats:
        """Its numbers as probabilities."""
        if self.scale in ("logits", "losses"):
            logs = -table if self.scale == "losses" else table
            return softmax(logs) if self.classes[1:] else np.exp(logs)
        return np.round(table / 100, 14) if self.scale == "percentages" else table


def softmax(logits: Floats) -> Floats:
    """Each row's logits or log-likelihoods as probabilities. A missing one stays missing."""
    with np.errstate(invalid="ignore"):
        odds: Floats = np.exp(logits.clip(max=1e300) - np.fmax.reduce(logits, axis=1, keepdims=True).clip(max=1e300))
        odds /= np.nansum(odds, axis=1, keepdims=True)
    return odds
