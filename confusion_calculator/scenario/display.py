"""Choices that change what is in sight, and no number."""

from collections.abc import Sequence
from dataclasses import dataclass

from confusion_calculator.stats.estimate import ratio

SHARE_VIEWS = {"counts": "Counts", "rows": "Row shares", "columns": "Column shares", "total": "Shares of all"}
ALL_METRICS = "all"


@dataclass(frozen=True)
class Display:
    show: str = "counts"
    # ALL_METRICS, and the keys of analyses. An analysis is calculated only while it is open.
    open: frozenset[str] = frozenset()
    sort: str = ""
    explain: str = ""

    @property
    def everything(self) -> bool:
        return ALL_METRICS in self.open


def shares_of(table: Sequence[Sequence[float | None]], show: str) -> list[list[float | None]]:
    """Each cell's share of its row, its column or all. None where that is empty, or has a cell that is not known."""

    def total(cells: Sequence[float | None]) -> float:
        return 0 if None in cells else sum(filter(None, cells))

    rows, columns = ([total(cells) for cells in side] for side in (table, list(zip(*table, strict=True))))
    everything = total([cell for row in table for cell in row])
    return [
        [
            ratio(cell or 0, whole) if whole else None
            for j, cell in enumerate(row)
            for whole in [{"rows": rows[i], "columns": columns[j]}.get(show, everything)]
        ]
        for i, row in enumerate(table)
    ]
