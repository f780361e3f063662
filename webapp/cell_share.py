"""One cell's share of its row and of its column, for someone who has only those three numbers."""

from collections.abc import Callable
from typing import NamedTuple

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.schema import Count, Record, Share, Total
from confusion_calculator.stats.estimate import ratio

FIELDS = {"cellCount": "Cell count", "rowTotal": "Row total", "columnTotal": "Column total"}


class CellShareRequest(Record, frozen=True, rename="camel"):
    """A cell's count, with the totals of its row and its column."""

    cell_count: Count
    row_total: Total
    column_total: Total


class CellShareReply(Record, frozen=True, rename="camel"):
    """A cell's share of its row and of its column."""

    row_share: Share
    column_share: Share


class CellShare(NamedTuple):
    """A cell's count and its two totals, checked."""

    cell: int
    row_total: int
    column_total: int

    @property
    def of_row(self) -> float:
        """The cell's share of its row."""
        return ratio(self.cell, self.row_total)

    @property
    def of_column(self) -> float:
        """The cell's share of its column."""
        return ratio(self.cell, self.column_total)


def cell_share(number: Callable[[str], int]) -> CellShare | list[InputError]:
    """The three numbers that `number` gives for the keys of FIELDS, or all that is wrong with them."""
    numbers, problems = {}, []
    for key, name in FIELDS.items():
        try:
            numbers[key] = number(key)
            if key != "cellCount" and numbers[key] < 1:
                raise InputError("A total must be at least 1.")
        except InputError as problem:
            numbers.pop(key, None)
            problems.append(InputError(f"{name}: {problem.message}", key))
    cell = numbers.get("cellCount", 0)
    exceeded = [f"the {FIELDS[key].lower()} ({total:,})" for key, total in numbers.items() if total < cell]
    if exceeded:
        message = f"Cell count: {cell:,} is more than {' and '.join(exceeded)}. A total includes its cell."
        problems.append(InputError(message, "cellCount"))
    return problems or CellShare(*numbers.values())
