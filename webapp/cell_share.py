"""One cell's share of its row and of its column, for someone who has only those three numbers."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from confusion_calculator.core.errors import InputError
from confusion_calculator.stats.estimate import ratio

FIELDS = {"cellCount": "Cell count", "rowTotal": "Row total", "columnTotal": "Column total"}


class CellShare(NamedTuple):
    cell: int
    row_total: int
    column_total: int

    @property
    def of_row(self) -> float:
        return ratio(self.cell, self.row_total)

    @property
    def of_column(self) -> float:
        return ratio(self.cell, self.column_total)


def cell_share(given: Mapping[str, Any], parse: Callable[[Any, str], int]) -> CellShare | list[InputError]:
    numbers, problems = {}, []
    for key, name in FIELDS.items():
        try:
            numbers[key] = parse(given[key], key)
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
