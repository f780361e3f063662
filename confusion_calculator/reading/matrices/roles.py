"""Gives each row and each column of a table its role. Arithmetic comes first, and words only break ties.

Every rule is written for rows. The columns get the same rules on the flipped table.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import product
from operator import gt

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.escapes import NO_ANSWER_COLUMN
from confusion_calculator.core.names import is_among
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.matrices.figures import PrintedFigures
from confusion_calculator.reading.matrices.table import CountTable
from confusion_calculator.reading.names import is_numbering
from confusion_calculator.reading.numbers import UNCALCULATED, is_figure, is_number, is_withheld
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question, Role
from confusion_calculator.reading.words import (
    clinical_axis,
    is_blank,
    is_margin,
    is_rate,
    is_size,
    is_total,
    says_no_answer,
)

# Counts that add up to less than this may equal the sums of others by chance.
_TELLING_SUM = 20


def core_rows(table: CountTable) -> list[int]:
    """The rows that are most surely classes, by which the others are judged."""
    rows = range(table.height)
    # On the actual axis of a clinical table, a word for a size, such as "Cases", names a class.
    is_disease_axis = clinical_axis(" ".join(table.row_names)) == "actual"
    named_as_margins = {
        i for i, name in enumerate(table.row_names) if is_margin(name) and not (is_disease_axis and is_size(name))
    }
    shared = [
        i
        for i in table.opposite
        if i not in named_as_margins or not (is_rate(table.name(i)) or is_total(table.name(i)))
    ]
    if shared:
        return shared
    if len(table.opposite) > 1:
        return list(table.opposite)
    return [i for i in rows if i not in named_as_margins] or list(rows)


@dataclass
class Roles:
    """The role of each row of a table: a class, a total, a rate, a size, or the cases with a missing label."""

    figures: PrintedFigures
    # Whether the table holds counts, and not shares.
    holds_counts: bool
    options: ReadOptions
    # What messages call these rows: "row", or "column" if the table is flipped.
    noun: str

    @property
    def table(self) -> CountTable:
        """The table whose rows these are."""
        return self.figures.table

    @cached_property
    def by_row(self) -> list[Role]:
        """Each row's role. The list is changed in place as totals are found."""
        return [self._first_role(i) for i in range(self.table.height)]

    def having(self, *roles: Role) -> list[int]:
        """The rows that have any of these roles."""
        return [i for i, role in enumerate(self.by_row) if role in roles]

    @cached_property
    def _core_rows(self) -> list[int]:
        return core_rows(self.table)

    @cached_property
    def _core_columns(self) -> list[int]:
        return core_rows(self.table.flipped)

    @cached_property
    def _names_match(self) -> bool:
        """Whether the classes were found by their names being on both axes."""
        return self._core_rows[0] in self.table.opposite

    def _first_role(self, i: int) -> Role:
        """A row's role before totals are looked for."""
        name = self.table.name(i)
        if not self.table.row_names or is_among(name, self.options.keep):
            return "class"
        if is_among(name, self.options.margin):
            return "rate"
        if is_blank(name) or (is_among(NO_ANSWER_COLUMN, [name]) and i not in self.table.opposite):
            return "missing"
        if i in self.table.opposite:
            return "rate" if self._is_rate_on_both_axes(i, name) else "class"
        row = self.table.cells[i]
        filled = [j for j in self._core_columns if row[j]]
        if not self.holds_counts and filled and not self.figures.not_counts(i, filled) and self._gives_sizes(i):
            return "size"
        return "rate" if self._is_rate_on_one_axis(i, name, filled) else "class"

    def _is_rate_on_both_axes(self, i: int, name: str) -> bool:
        """Whether a row is a rate or a tally, although a column has the same name."""
        counts, opposite = self.figures.counts[i], self.table.opposite
        if self.holds_counts and is_rate(name) and None in counts:
            return True
        # Where a last row of tallies meets its column stands their sum.
        summed = i == max(opposite) and 2 * (counts[opposite[i]] or 0) == sum(filter(None, counts))
        return summed and is_margin(name) and not is_total(name) and self._is_derived(i)

    def _is_rate_on_one_axis(self, i: int, name: str, filled: list[int]) -> bool:
        """Whether a row that no column is named like holds something other than a class's counts.

        `filled` are the classes' columns in which it is not blank.
        """
        table, classes = self.table, len(self._core_columns)
        blank = not filled and not name
        sparse = len(filled) < classes and (is_rate(name) or name.endswith((":", "=")))
        in_percent = self._names_match and name.rstrip(")").endswith("%") and not any(map(str.isdecimal, name))
        fractional = is_rate(name) and not self.figures.are_whole([i], filled) and self.holds_counts
        if blank or sparse or in_percent or fractional or self._is_derived(i):
            return True
        if is_total(name):
            return False
        # One odd cell among counts is a fault to report, not a reason to leave a class out.
        mostly_odd = 2 * sum(not self._fits(table.cells[i][j]) for j in self.figures.not_counts(i, filled)) > len(
            filled
        )
        if mostly_odd and (self._names_match or not name or i >= classes or is_margin(name)):
            return True
        # Where names cannot be matched or counts checked, only the words and the shape are left to go by.
        surplus = i >= 2 and table.height > (classes if table.column_names else table.width - 1)
        return (
            not (self.holds_counts and self._names_match) and surplus and is_margin(name) and i not in self._core_rows
        )

    def _fits(self, cell: str) -> bool:
        """Whether a cell that is no count is like the table's others, or a mark that stands for one."""
        return not self.holds_counts if is_number(cell) else is_figure(cell) or is_withheld(cell)

    def _gives_sizes(self, i: int) -> bool:
        """Whether a row is named as a size or a total, and is not just the 1 or 100 that shares add up to."""
        name, values = self.table.name(i), set(self.figures.values_in(i, self._core_columns))
        return (is_size(name) or is_total(name)) and values not in ({1}, {100})

    def _is_derived(self, i: int) -> bool:
        """Whether a row holds, for each class, a figure that follows from the classes' counts."""
        classes = [k for k in self._core_rows if k != i and k in self.table.opposite]
        if not self.holds_counts or len(classes) < 2:
            return False
        columns, rows = [self.table.opposite[k] for k in classes], [i, *classes]
        printed, *square = (self.figures.counts_in(k, columns) for k in rows)
        name = self.table.name(i)
        totals = (k for k in range(self.table.height) if k != i and is_total(self.table.name(k)))
        # Counts that a total takes in are cases, whatever they happen to equal.
        if any(all(self.table.cells[k][j] for j in columns) and self._adds_up(k, rows, columns) for k in totals):
            return False
        # A total or a size has its own test, so one that matches a rate does so by chance.
        named_as_rate = is_margin(name) and not (is_total(name) or is_size(name))

        def fits(count: int, figure: float) -> bool:
            return abs(count - figure) < 1 if named_as_rate else abs(count - figure) <= 0.5 < count

        return any(printed) and any(
            all(map(fits, printed, figures)) for figures in _derived_figures(square, named_as_rate)
        )

    def misses(self, total: int, parts: Sequence[int], columns: Sequence[int]) -> Iterator[tuple[int, Decimal]]:
        """Each column where the row `total` is not the sum of `parts`, to the digits shown, with their true sum."""
        across = self.figures.flipped
        for j, stated in zip(columns, self.figures.values_in(total, columns), strict=True):
            cells, summed = across.table.cells[j], Decimal(sum(across.values_in(j, parts)))
            # A blank states nothing.
            if stated == summed or cells[total] in ("", UNCALCULATED):
                continue
            if abs(stated - summed) > sum(across.style.rounding(cells[i]) for i in (total, *parts)):
                yield j, summed

    def _adds_up(self, total: int, parts: Sequence[int], columns: Sequence[int]) -> bool:
        return not any(self.misses(total, parts, columns))

    def mark_total(self, columns: Sequence[int]) -> None:
        """Find the row of totals, if there is one, and give it that role.

        A row that is called a total is one if it adds up, and stays a class if it plainly cannot be one.
        """
        table, rows = self.table, self.having("class", "missing")
        # A row after the classes may be a total under any name that only this axis has. `unmarked_total` tests the
        # last of those.
        spare = [i for i in rows if i not in table.opposite]
        after_classes = [i for i in spare[:-1] if len(table.opposite) > 1 and i > max(table.opposite)]
        after_classes = [i for i in after_classes if sum(self.figures.counts_in(i, columns)) >= _TELLING_SUM]
        may_be_totals = [
            i for i in rows if is_total(table.name(i)) or i in after_classes or (i in spare and is_size(table.name(i)))
        ]
        may_be_totals = [i for i in may_be_totals if not is_among(table.name(i), self.options.keep)]
        for i in reversed(may_be_totals):
            other_rows = [k for k in rows if k != i]
            # Rates may follow the totals, and so may a last class such as "Unclassified".
            before = [k for k in other_rows if k < i or k in table.opposite]
            summed_rows = [parts for parts in (other_rows, before) if parts and self._adds_up(i, parts, columns)]
            if summed_rows:
                for k in set(other_rows) - set(summed_rows[0]):
                    self.by_row[k] = "rate"
                self.by_row[i] = "total"
                # A sum of the whole sheet takes in the totals that it already had.
                *classes, last = summed_rows[0]
                if last in may_be_totals and len(classes) > 1 and self._adds_up(last, classes, columns):
                    self.by_row[last] = "total"
                return
            if (
                is_total(table.name(i))
                and len(other_rows) > 1
                and i in (rows[0], rows[-1])
                and self._is_faulty(i, columns)
            ):
                self.by_row[i] = "total"
                return

    def _is_faulty(self, i: int, columns: Sequence[int]) -> bool:
        """Whether a row is surely totals though they do not add up. Asks or refuses where a count may be wrong."""
        table, name = self.table, self.table.name(i)
        other_rows = [k for k in self.having("class", "missing") if k != i]
        if not self.holds_counts or self.figures.not_counts(i, columns):
            return True
        misses, stated = list(self.misses(i, other_rows, columns)), self.figures.values_in(i, columns)
        largest = (max(self.figures.flipped.values_in(j, other_rows)) for j in columns)
        if not misses or any(2 * total < part for total, part in zip(stated, largest, strict=True)):
            return False
        for k, j in product(other_rows, columns):
            if self.figures.counts[k][j] is None:
                raise self.figures.fault(k, j) if self.noun == "row" else self.figures.flipped.fault(j, k)
        j, summed = misses[0]
        across = "Column" if self.noun == "row" else "Row"
        fault = (
            f"{across} {table.flipped.title(j)} adds up to {summed:,f}, but its total says {quoted(table.cells[i][j])}."
        )
        if 2 * len(misses) <= len(columns):
            raise InputError(f"{fault} A count may be mistyped or missing: correct it, or leave the totals out.")
        raise self._question(f"{fault} It may be a class, or totals that are out of date.", name)

    def _question(self, message: str, name: str) -> Question:
        """The question of whether the row with this name is a class or should be left out."""
        choices = [
            Choice(f"Leave {quoted(name)} out", self.options.adding("margin", name)),
            Choice(f"{quoted(name)} is a class", self.options.adding("keep", name)),
        ]
        return Question(message, choices)

    def unmarked_total(self, columns: Sequence[int]) -> int | None:
        """The last row, if it is exactly the sum of the others and no word says so."""
        rows, names = self.having("class", "missing"), self.table.row_names
        if len(rows) < 3 or self.having("total") or not any(self.figures.values_in(rows[-1], columns)):
            return None
        # A name that carries on a numbering is a class, whatever its counts add up to.
        name = self.table.name(rows[-1])
        if name and (is_number(name) or is_numbering(names) or is_among(name, self.options.keep)):
            return None
        filled = all(self.table.cells[rows[-1]][j] for j in columns[:-1])
        return rows[-1] if filled and self._adds_up(rows[-1], rows[:-1], columns) else None

    def ask_about_spare_rows(self) -> None:
        """Asks about a row that only this axis has, if it may hold percentages or areas in place of counts."""
        classes = self.having("class")
        if not self._names_match or len(classes) <= 2:
            return
        for i in classes:
            name = self.table.name(i)
            if i in self.table.opposite or is_among(name, self.options.keep):
                continue
            values = self.figures.values_in(i, self._core_columns)
            if is_rate(name) and i > max(self._core_rows) and max(values) <= 100:
                raise self._question(f"The {self.noun} {quoted(name)} may hold percentages or a class's counts.", name)
            sums = (sum(self.figures.flipped.values_in(j, self._core_rows)) for j in self._core_columns)
            outweighs = len(values) > 1 and all(map(gt, values, sums)) and not says_no_answer(name)
            if self.holds_counts and (outweighs or lexicon.AREAS.intersection(words_of(name))):
                raise self._question(f"The {self.noun} {quoted(name)} may hold sizes or a class's counts.", name)


def _derived_figures(square: list[list[int]], tallies: bool) -> Iterator[Sequence[float]]:
    """The figures that people put beside a matrix, each as a number for every class.

    Recall and precision always come, in percent. `tallies` adds the counts of errors, hits and true negatives, and in
    percent the error rates, specificity, negative predictive value and F1.
    """
    total = sum(map(sum, square))
    hits = [row[k] for k, row in enumerate(square)]
    row_sums, column_sums = list(map(sum, square)), list(map(sum, zip(*square, strict=True)))
    true_negatives = [
        total - row_sum - column_sum + hit for hit, row_sum, column_sum in zip(hits, row_sums, column_sums, strict=True)
    ]

    def percent(parts: Sequence[float], wholes: Sequence[float]) -> list[float]:
        return [100 * part / (whole or 1) for part, whole in zip(parts, wholes, strict=True)]

    for sums in (row_sums, column_sums):
        yield percent(hits, sums)
        if tallies:
            errors = [whole - hit for whole, hit in zip(sums, hits, strict=True)]
            yield from (errors, percent(errors, sums), percent(true_negatives, [total - whole for whole in sums]))
    if tallies:
        yield from (
            hits,
            true_negatives,
            percent(
                hits, [(row_sum + column_sum) / 2 for row_sum, column_sum in zip(row_sums, column_sums, strict=True)]
            ),
        )
