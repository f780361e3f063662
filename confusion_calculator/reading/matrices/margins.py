"""Tells a table's classes from its margins, which are the rows and columns of totals, rates or sizes."""

from decimal import Decimal
from itertools import islice

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.phrases import listed
from confusion_calculator.reading.matrices.figures import PrintedFigures
from confusion_calculator.reading.matrices.roles import Roles, core_rows
from confusion_calculator.reading.matrices.table import CountTable
from confusion_calculator.reading.messages import was
from confusion_calculator.reading.numbers import Notation, decide_style, is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question
from confusion_calculator.reading.words import is_size


class Margins:
    """A table's numbers, and the roles of its rows and of its columns, which depend on each other."""

    def __init__(self, table: CountTable, options: ReadOptions) -> None:
        self.table, self.options = table, options
        self.notes: list[str] = []
        self.offers: list[Choice] = []
        core = core_rows(table), core_rows(table.flipped)
        self.figures = figures = PrintedFigures.of(table, _style_of(table.only(*core)))
        # Whether the table holds counts, and not shares.
        self.holds_counts = figures.are_whole(*core) and not any(map(_has_sizes, (figures, figures.flipped)))
        self.rows = Roles(figures, self.holds_counts, options, "row")
        self.columns = Roles(figures.flipped, self.holds_counts, options, "column")

    def settle(self) -> None:
        """Find the totals, note what is left out, and ask about any row or column that may or may not be a class."""
        rows, columns = self.rows, self.columns
        for side, across in ((columns, rows), (rows, columns)):
            side.mark_total(across.having("class", "missing"))
        if rows.having("total") or columns.having("total"):
            self.notes.append("Totals were dropped.")
        if not self.options.keep_totals:
            self._set_unmarked_totals()
        for side in (rows, columns):
            side.ask_about_spare_rows()
        rates = [name for side in (columns, rows) for i in side.having("rate") if (name := side.table.name(i))]
        if rates := list(dict.fromkeys(rates)):
            self.notes.append(f"{listed(rates)} {was(len(rates))} left out, as not counts of a class.")

    def _set_unmarked_totals(self) -> None:
        """Take the last row and column as totals if they are the sums of the others, though no word says so."""
        sides = {"row": (self.rows, self.columns), "column": (self.columns, self.rows)}
        last_if_total = {noun: side.unmarked_total(across.having("class")) for noun, (side, across) in sides.items()}
        totals = {noun: i for noun, i in last_if_total.items() if i is not None}
        if len(totals) == 1 and not _is_spare(*sides[min(totals)], *totals.values()):
            return
        for noun, i in totals.items():
            sides[noun][0].by_row[i] = "total"
        which, size = " and ".join(totals), len(self.rows.having("class"))
        if totals:
            self.notes.append(f"The last {which} held exactly the sums of the others, so they were dropped as totals.")
            self.offers.append(Choice(f"Keep the last {which}", {"keep_totals": "true"}))
        elif 2 < size == self.table.height == self.table.width and not self.table.row_names:
            # One mistyped count spoils at most two sums: its row's and its column's.
            misses = (
                miss for side, _ in sides.values() for miss in side.misses(size - 1, range(size - 1), range(size))
            )
            if len(list(islice(misses, 3))) <= 2 and all(self.figures.values[-1]):
                raise Question(
                    "The last row and column are nearly the sums of the others. If they are totals, a count is "
                    "mistyped: correct it.",
                    [Choice("They are a class", {"keep_totals": "true"})],
                )


def _style_of(core: CountTable) -> Notation:
    """Whether a table's numbers have a decimal point or a decimal comma, going by the cells of its classes."""
    style = decide_style(core.distinct)
    # 83.333 and 16.667 pass for thousands, until they are seen to add up to 100.
    as_decimals = Notation(not style.decimal_comma)
    rows = (list(map(as_decimals.value, row)) for row in core.cells)
    rows_add_to_100 = all(
        None not in row and abs(sum(filter(None, row), Decimal(-100))) < Decimal("0.01") for row in rows
    )
    are_percentages = rows_add_to_100 and any(
        is_number(cell) and as_decimals.count(cell) is None for cell in core.distinct
    )
    return as_decimals if are_percentages else style


def _has_sizes(figures: PrintedFigures) -> bool:
    """Whether each row adds up to 100 beside a size that is not its sum, so that whole numbers are percentages."""
    rows, columns = core_rows(figures.table), core_rows(figures.table.flipped)
    named = [j for j, name in enumerate(figures.table.column_names) if is_size(name) and j not in columns]
    sums = [sum(figures.counts_in(i, columns)) for i in rows if named]
    return all(abs(total - 100) <= 1 for total in sums) and any(
        [figures.counts[i][j] for i in rows] != sums for j in named
    )


def _is_spare(side: Roles, across: Roles, i: int) -> bool:
    """Whether a row is known not to be a class, so that it can be a total with no column of totals."""
    table = side.table
    if table.row_names and table.column_names:
        return i not in table.opposite
    if side.noun == "row" and not table.column_names and table.height == 3 and list(table.cells[0]) == ["0", "1"]:
        raise InputError(
            "The first row may be the class names 0 and 1, or the last row may be totals. "
            "Leave out the one that does not hold counts."
        )
    # A few rows of 0 and 1 are labels more likely than counts, and add up by chance.
    large = any((value or 0) > 1 for value in side.figures.values[i])
    return large and len(side.having("class")) == len(across.having("class")) + 1
