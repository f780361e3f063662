"""Gives each row and each column of a table its role. Arithmetic comes first, and words only break ties.

Every rule is written for rows. The columns get the same rules on the flipped table.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import product

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.reading.matrices.table import Table
from confusion_calculator.reading.names import is_among, is_numbering
from confusion_calculator.reading.numbers import UNCALCULATED, Style, is_figure, is_number, is_withheld
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question, Role
from confusion_calculator.reading.words import clinical_axis, is_blank, is_margin, is_rate, is_size, is_total


def core_rows(table: Table) -> list[int]:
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

    table: Table
    style: Style
    # Whether the table holds counts, and not shares.
    whole: bool
    options: ReadOptions
    noun: str

    @cached_property
    def of(self) -> list[Role]:
        return [self._first_role(i) for i in range(self.table.height)]

    def having(self, *roles: Role) -> list[int]:
        return [i for i, role in enumerate(self.of) if role in roles]

    @cached_property
    def _core_columns(self) -> list[int]:
        return core_rows(self.table.flipped)

    @cached_property
    def _matched(self) -> bool:
        return core_rows(self.table)[0] in self.table.opposite

    def _first_role(self, i: int) -> Role:
        """A row's role before totals are looked for."""
        name = self.table.name(i)
        if not self.table.row_names or is_among(name, self.options.keep):
            return "class"
        if is_among(name, self.options.margin):
            return "rate"
        if is_blank(name):
            return "missing"
        if i in self.table.opposite:
            return "rate" if self._is_rate_on_both_axes(i, name) else "class"
        cells = [cell for j in self._core_columns if (cell := self.table.cells[i][j])]
        if not self.whole and cells and all(map(self._is_count, cells)) and self._gives_sizes(i):
            return "size"
        return "rate" if self._is_rate_on_one_axis(i, name, cells) else "class"

    def _is_rate_on_both_axes(self, i: int, name: str) -> bool:
        row, opposite = self.table.cells[i], self.table.opposite
        if self.whole and is_rate(name) and not all(map(self._is_count, row)):
            return True
        # Where a last row of tallies meets its column stands their sum.
        counts = [self.style.count(cell) or 0 for cell in row]
        summed = i == max(opposite) and 2 * counts[opposite[i]] == sum(counts)
        return summed and is_margin(name) and not is_total(name) and self._is_derived(i)

    def _is_rate_on_one_axis(self, i: int, name: str, cells: list[str]) -> bool:
        table, classes = self.table, len(self._core_columns)
        blank = not cells and not name
        thin = len(cells) < classes and (is_rate(name) or name.endswith((":", "=")))
        marked = self._matched and name.rstrip(")").endswith("%") and not any(map(str.isdecimal, name))
        if blank or thin or marked or self._is_derived(i):
            return True
        if is_total(name):
            return False
        # One odd cell among counts is a fault to report, not a reason to leave a class out.
        odd = 2 * sum(not self._fits(cell) for cell in cells) > len(cells)
        if odd and (self._matched or not name or i >= classes or is_margin(name)):
            return True
        # Where names cannot be matched or counts checked, only the words and the shape are left to go by.
        surplus = i >= 2 and table.height > (classes if table.column_names else table.width - 1)
        return not (self.whole and self._matched) and surplus and is_margin(name) and i not in core_rows(table)

    def _is_count(self, cell: str) -> bool:
        return self.style.count(cell) is not None

    def _fits(self, cell: str) -> bool:
        """Whether a cell is like the table's others, or a mark that stands for one."""
        if self.whole and is_number(cell):
            return self._is_count(cell)
        return is_figure(cell) or is_withheld(cell)

    def _gives_sizes(self, i: int) -> bool:
        name, values = self.table.name(i), {self.style.value(self.table.cells[i][j]) for j in self._core_columns}
        return (is_size(name) or is_total(name)) and values not in ({1}, {100})

    def _is_derived(self, i: int) -> bool:
        """Whether a row holds, for each class, a figure that follows from the classes' counts."""
        pairs = [(k, self.table.opposite[k]) for k in core_rows(self.table) if k != i and k in self.table.opposite]
        if not self.whole or len(pairs) < 2:
            return False
        own, *square = ([self.style.count(self.table.cells[k][j]) or 0 for _, j in pairs] for k in (i, *dict(pairs)))
        name = self.table.name(i)
        # A total or a size has its own test, so one that matches a rate does so by chance.
        worded = is_margin(name) and not (is_total(name) or is_size(name))

        def fits(n: int, figure: float) -> bool:
            return abs(n - figure) < 1 if worded else abs(n - figure) <= 0.5 < n

        return any(own) and any(all(map(fits, own, figures)) for figures in _figures(square, worded))

    def _values(self, i: int, columns: Sequence[int]) -> list[Decimal]:
        return [self.style.value(self.table.cells[i][j]) or Decimal(0) for j in columns]

    def misses(self, total: int, parts: Sequence[int], columns: Sequence[int]) -> list[tuple[int, Decimal]]:
        """Each column in which a row does not hold the sum of the parts, with that sum. A blank states nothing."""
        sums = map(sum, zip(*(self._values(i, columns) for i in parts), strict=True))
        stated = zip(columns, self._values(total, columns), sums, strict=True)
        cells = self.table.cells
        return [
            (j, Decimal(found))
            for j, value, found in stated
            if value != found and cells[total][j] not in ("", UNCALCULATED) and "e" not in cells[total][j].lower()
        ]

    def mark_total(self, columns: Sequence[int]) -> None:
        """A row that is called a total is one if it adds up, and a class if it plainly cannot be one."""
        table, rows = self.table, self.having("class", "missing")
        named = [i for i in rows if is_total(table.name(i)) or (is_size(table.name(i)) and i not in table.opposite)]
        named = [i for i in named if not is_among(table.name(i), self.options.keep)]
        for i in reversed(named):
            others = [k for k in rows if k != i]
            # Rates may follow the totals, and so may a last class such as "Unclassified".
            before = [k for k in others if k < i or k in table.opposite]
            exact = [parts for parts in (others, before) if parts and not self.misses(i, parts, columns)]
            if exact:
                for k in set(others) - set(exact[0]):
                    self.of[k] = "rate"
                self.of[i] = "total"
                # A sum of the whole sheet takes in the totals that it already had.
                *classes, last = exact[0]
                if last in named and len(classes) > 1 and not self.misses(last, classes, columns):
                    self.of[last] = "total"
                return
            if is_total(table.name(i)) and len(others) > 1 and i in (rows[0], rows[-1]) and self._is_faulty(i, columns):
                self.of[i] = "total"
                return

    def _is_faulty(self, i: int, columns: Sequence[int]) -> bool:
        """Whether a row is surely totals though they do not add up. Asks or refuses where a count may be wrong."""
        table, name = self.table, self.table.name(i)
        others = [k for k in self.having("class", "missing") if k != i]
        if not self.whole or not all(self._is_count(table.cells[i][j]) for j in columns):
            return True
        misses = self.misses(i, others, columns)
        largest = map(max, zip(*(self._values(k, columns) for k in others), strict=True))
        if not misses or any(own < part / 2 for own, part in zip(self._values(i, columns), largest, strict=True)):
            return False
        for k, j in product(others, columns):
            place = table.place(k, j) if self.noun == "row" else table.flipped.place(j, k)
            self.style.require_count(table.cells[k][j], place)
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
        if len(rows) < 3 or self.having("total") or not any(self._values(rows[-1], columns)):
            return None
        # A name that carries on a numbering is a class, whatever its counts add up to.
        name = self.table.name(rows[-1])
        if name and (is_number(name) or is_numbering(names) or is_among(name, self.options.keep)):
            return None
        filled = all(self.table.cells[rows[-1]][j] for j in columns[:-1])
        return rows[-1] if filled and not self.misses(rows[-1], rows[:-1], columns) else None

    def ask_about_rates(self) -> None:
        """A last row that is called a rate and could be percentages, but follows from no counts, may be either."""
        for i in self.having("class")[2:]:
            name = self.table.name(i)
            last = self._matched and i > max(core_rows(self.table)) and i not in self.table.opposite
            kept = is_among(name, self.options.keep)
            if last and is_rate(name) and not kept and max(self._values(i, self._core_columns)) <= 100:
                raise self._question(f"The {self.noun} {quoted(name)} may hold percentages or a class's counts.", name)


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
