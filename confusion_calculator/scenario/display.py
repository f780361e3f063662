"""Choices that change what is in sight, and no number."""

from collections.abc import Sequence
from dataclasses import dataclass

from confusion_calculator.stats.estimate import ratio

SHARE_VIEWS = {"counts": "Counts", "rows": "Row shares", "columns": "Column shares", "total": "Shares of all"}
ALL_METRICS = "all"


@dataclass(frozen=True)
class Display:
    """How the matrix is shown, which sections are open, the column to sort by, and the figure to explain."""

    show: str = "counts"
    # ALL_METRICS, and the keys of analyses. An analysis is calculated only while it is open.
    open: frozenset[str] = frozenset()
    sort: str = ""
    explain: str = ""

    @property
    def everything(self) -> bool:
        """Whether every metric is shown, and not only the main ones."""
        return ALL_METRICS in self.open


def shares_of(table: Sequence[Sequence[float | None]], show: str) -> list[list[float | None]]:
    """Each cell's share of its row, its column or all. None where that is empty, or has a cell that is not known."""

    def total(cells: Sequence[float | None]) -> float:
        return 0 if None in cells else sum(filter(None, cells))

    rows, columns = list(map(total, table)), list(map(total, zip(*table, strict=True)))
    everything = total([cell for row in table for cell in row])
    shares = []
    for row, row_total in zip(table, rows, strict=True):
        shared_whole = row_total if show == "rows" else everything
        wholes = columns if show == "columns" else [shared_whole] * len(row)
        shares.append([ratio(cell or 0, whole) if whole else None for cell, whole in zip(row, wholes, strict=True)])
    return shares
