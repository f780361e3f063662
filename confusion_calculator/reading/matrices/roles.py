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
    groups = clinical_axis(" ".join(table.row_names)) == "actual"
    worded = {i for i, name in enumerate(table.row_names) if is_margin(name) and not (groups and is_size(name))}
    shared = [i for i in table.opposite if i not in worded or not (is_rate(table.name(i)) or is_total(table.name(i)))]
    both = list(table.opposite) if len(table.opposite) > 1 else []
    return shared or both or [i for i in rows if i not in worded] or list(rows)


@dataclass
class Roles:
    """The roles of one table's rows."""

    figures: PrintedFigures
    # Whether the table holds counts, and not shares.
    whole: bool
    options: ReadOptions
    noun: str

    @property
    def table(self) -> CountTable:
        return self.figures.table

    @cached_property
    def of(self) -> list[Role]:
        return [self._first_role(i) for i in range(self.table.height)]

    def having(self, *roles: Role) -> list[int]:
        return [i for i, role in enumerate(self.of) if role in roles]

    @cached_property
    def _core_rows(self) -> list[int]:
        return core_rows(self.table)

    @cached_property
    def _core_columns(self) -> list[int]:
        return core_rows(self.table.flipped)

    @cached_property
    def _matched(self) -> bool:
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
        if not self.whole and filled and not self.figures.not_counts(i, filled) and self._gives_sizes(i):
            return "size"
        return "rate" if self._is_rate_on_one_axis(i, name, filled) else "class"

    def _is_rate_on_both_axes(self, i: int, name: str) -> bool:
        counts, opposite = self.figures.counts[i], self.table.opposite
        if self.whole and is_rate(name) and None in counts:
            return True
        # Where a last row of tallies meets its column stands their sum.
        summed = i == max(opposite) and 2 * (counts[opposite[i]] or 0) == sum(filter(None, counts))
        return summed and is_margin(name) and not is_total(name) and self._is_derived(i)

    def _is_rate_on_one_axis(self, i: int, name: str, filled: list[int]) -> bool:
        table, classes = self.table, len(self._core_columns)
        blank = not filled and not name
        thin = len(filled) < classes and (is_rate(name) or name.endswith((":", "=")))
        marked = self._matched and name.rstrip(")").endswith("%") and not any(map(str.isdecimal, name))
        fractional = is_rate(name) and not self.figures.are_whole([i], filled) and self.whole
        if blank or thin or marked or fractional or self._is_derived(i):
            return True
        if is_total(name):
            return False
        # One odd cell among counts is a fault to report, not a reason to leave a class out.
        odd = 2 * sum(not self._fits(table.cells[i][j]) for j in self.figures.not_counts(i, filled)) > len(filled)
        if odd and (self._matched or not name or i >= classes or is_margin(name)):
            return True
        # Where names cannot be matched or counts checked, only the words and the shape are left to go by.
        surplus = i >= 2 and table.height > (classes if table.column_names else table.width - 1)
        return not (self.whole and self._matched) and surplus and is_margin(name) and i not in self._core_rows

    def _fits(self, cell: str) -> bool:
        """Whether a cell that is no count is like the table's others, or a mark that stands for one."""
        return not self.whole if is_number(cell) else is_figure(cell) or is_withheld(cell)

    def _gives_sizes(self, i: int) -> bool:
        name, values = self.table.name(i), set(self.figures.values_in(i, self._core_columns))
        return (is_size(name) or is_total(name)) and values not in ({1}, {100})

    def _is_derived(self, i: int) -> bool:
        """Whether a row holds, for each class, a figure that follows from the classes' counts."""
        pairs = [(k, self.table.opposite[k]) for k in self._core_rows if k != i and k in self.table.opposite]
        if not self.whole or len(pairs) < 2:
            return False
        columns = [j for _, j in pairs]
        own, *square = (self.figures.counts_in(k, columns) for k in (i, *dict(pairs)))
        name = self.table.name(i)
        totals = (k for k in range(self.table.height) if k != i and is_total(self.table.name(k)))
        # Counts that a total takes in are cases, whatever they happen to equal.
        if any(
            all(self.table.cells[k][j] for j in columns) and self._adds_up(k, [i, *dict(pairs)], columns)
            for k in totals
        ):
            return False
        # A total or a size has its own test, so one that matches a rate does so by chance.
        worded = is_margin(name) and not (is_total(name) or is_size(name))

        def fits(n: int, figure: float) -> bool:
            return abs(n - figure) < 1 if worded else abs(n - figure) <= 0.5 < n

        return any(own) and any(all(map(fits, own, figures)) for figures in _figures(square, worded))

    def misses(self, total: int, parts: Sequence[int], columns: Sequence[int]) -> Iterator[tuple[int, Decimal]]:
        """Each column in which a row does not hold the sum of the parts, to the digits shown, with that sum."""
        across = self.figures.flipped
        for j, stated in zip(columns, self.figures.values_in(total, columns), strict=True):
            cells, found = across.table.cells[j], Decimal(sum(across.values_in(j, parts)))
            # A blank states nothing.
            if stated == found or cells[total] in ("", UNCALCULATED):
                continue
            if abs(stated - found) > sum(across.style.rounding(cells[i]) for i in (total, *parts)):
                yield j, found

    def _adds_up(self, total: int, parts: Sequence[int], columns: Sequence[int]) -> bool:
        return not any(self.misses(total, parts, columns))

    def mark_total(self, columns: Sequence[int]) -> None:
        """A row that is called a total is one if it adds up, and a class if it plainly cannot be one."""
        table, rows = self.table, self.having("class", "missing")
        # So is a row under any name that only this axis has, with more after it. The last has a test of its own.
        spare = [i for i in rows if i not in table.opposite]
        unnamed = [i for i in spare[:-1] if len(table.opposite) > 1 and i > max(table.opposite)]
        unnamed = [i for i in unnamed if sum(self.figures.counts_in(i, columns)) >= _TELLING_SUM]
        named = [i for i in rows if is_total(table.name(i)) or i in unnamed or (i in spare and is_size(table.name(i)))]
        named = [i for i in named if not is_among(table.name(i), self.options.keep)]
        for i in reversed(named):
            others = [k for k in rows if k != i]
            # Rates may follow the totals, and so may a last class such as "Unclassified".
            before = [k for k in others if k < i or k in table.opposite]
            exact = [parts for parts in (others, before) if parts and self._adds_up(i, parts, columns)]
            if exact:
                for k in set(others) - set(exact[0]):
                    self.of[k] = "rate"
                self.of[i] = "total"
                # A sum of the whole sheet takes in the totals that it already had.
                *classes, last = exact[0]
                if last in named and len(classes) > 1 and self._adds_up(last, classes, columns):
                    self.of[last] = "total"
                return
            if is_total(table.name(i)) and len(others) > 1 and i in (rows[0], rows[-1]) and self._is_faulty(i, columns):
                self.of[i] = "total"
                return

    def _is_faulty(self, i: int, columns: Sequence[int]) -> bool:
        """Whether a row is surely totals though they do not add up. Asks or refuses where a count may be wrong."""
        table, name = self.table, self.table.name(i)
        others = [k for k in self.having("class", "missing") if k != i]
        if not self.whole or self.figures.not_counts(i, columns):
            return True
        misses, own = list(self.misses(i, others, columns)), self.figures.values_in(i, columns)
        largest = (max(self.figures.flipped.values_in(j, others)) for j in columns)
        if not misses or any(2 * total < part for total, part in zip(own, largest, strict=True)):
            return False
        for k, j in product(others, columns):
            if self.figures.counts[k][j] is None:
                place = table.place(k, j) if self.noun == "row" else table.flipped.place(j, k)
                raise self.figures.style.fault(table.cells[k][j], place)
        j, found = misses[0]
        across = "Column" if self.noun == "row" else "Row"
        fault = (
            f"{across} {table.flipped.title(j)} adds up to {found:,f}, but its total says {quoted(table.cells[i][j])}."
        )
        if 2 * len(misses) <= len(columns):
            raise InputError(f"{fault} A count may be mistyped or missing: correct it, or leave the totals out.")
        raise self._question(f"{fault} It may be a class, or totals that are out of date.", name)

    def _question(self, message: str, name: str) -> Question:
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
        for i in self.having("class") if self._matched and len(self.having("class")) > 2 else ():
            name = self.table.name(i)
            if i in self.table.opposite or is_among(name, self.options.keep):
                continue
            values = self.figures.values_in(i, self._core_columns)
            if is_rate(name) and i > max(self._core_rows) and max(values) <= 100:
                raise self._question(f"The {self.noun} {quoted(name)} may hold percentages or a class's counts.", name)
            sums = (sum(self.figures.flipped.values_in(j, self._core_rows)) for j in self._core_columns)
            outweighs = len(values) > 1 and all(map(gt, values, sums)) and not says_no_answer(name)
            if self.whole and (outweighs or lexicon.AREAS.intersection(words_of(name))):
                raise self._question(f"The {self.noun} {quoted(name)} may hold sizes or a class's counts.", name)


def _figures(square: list[list[int]], tallies: bool) -> Iterator[Sequence[float]]:
    """For each class, the percentages that people put beside a matrix, and if wanted the tallies too."""
    total, size = sum(map(sum, square)), len(square)
    hits = [square[k][k] for k in range(size)]
    down, across = list(map(sum, square)), list(map(sum, zip(*square, strict=True)))
    rest = [total - d - a + hit for hit, d, a in zip(hits, down, across, strict=True)]

    def percent(parts: Sequence[float], wholes: Sequence[float]) -> list[float]:
        return [100 * part / (whole or 1) for part, whole in zip(parts, wholes, strict=True)]

    for sums in (down, across):
        yield percent(hits, sums)
        if tallies:
            errors = [whole - hit for whole, hit in zip(sums, hits, strict=True)]
            yield from (errors, percent(errors, sums), percent(rest, [total - whole for whole in sums]))
    if tallies:
        yield from (hits, rest, percent(hits, [(d + a) / 2 for d, a in zip(down, across, strict=True)]))
