"""Counts and sizes in words, for messages."""

from collections.abc import Iterable, Sequence

from confusion_calculator.core.errors import quoted
from confusion_calculator.core.limits import MEGABYTE


def counted(value: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun: "1 row" or "1,200 rows"."""
    return f"{value:,} {noun if value == 1 else plural or noun + 's'}"


def conditions_text(conditions: Iterable[tuple[str, str]]) -> str:
    """Pairs of a column and a value, in words: "site is North or South and split is test"."""
    values: dict[str, list[str]] = {}
    for column, value in conditions:
        values.setdefault(column, []).append(value or "blank")
    return " and ".join(f"{column} is {' or '.join(allowed)}" for column, allowed in values.items())


def size_text(size: int) -> str:
    """A number of bytes in words: "1.5 MB"."""
    for unit, name in ((1024 * MEGABYTE, "GB"), (MEGABYTE, "MB")):
        if size >= unit:
            return f"{size / unit:,.1f}".removesuffix(".0") + f" {name}"
    return counted(size, "byte")


def listed(names: Sequence[str], limit: int = 5) -> str:
    """Some names in quotation marks, and how many more there are past the limit."""
    shown = [quoted(name) for name in names[:limit]]
    if len(names) > limit:
        shown.append(f"{len(names) - limit:,} more")
    return " and ".join(shown) if len(shown) < 3 else ", ".join(shown[:-1]) + " and " + shown[-1]
