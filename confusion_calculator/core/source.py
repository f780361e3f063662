"""Where a matrix's cases came from, and what became of every row."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LeftOut:
    reason: str
    rows: int
    first_line: int


@dataclass(frozen=True)
class Source:
    """A table of cases. The rows that were counted and those left out add up to `rows`."""

    rows: int
    counted: int
    left_out: tuple[LeftOut, ...] = ()
    name: str | None = None
