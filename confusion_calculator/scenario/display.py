"""Choices that change what is in sight, and no number."""

from dataclasses import dataclass

SHARE_VIEWS = {"counts": "Counts", "rows": "Row shares", "columns": "Column shares"}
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
