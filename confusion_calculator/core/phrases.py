"""Counts and sizes in words, for messages."""

from confusion_calculator.core.limits import MEGABYTE


def counted(value: int, noun: str, plural: str | None = None) -> str:
    return f"{value:,} {noun if value == 1 else plural or noun + 's'}"


def size_text(size: int) -> str:
    for unit, name in ((1024 * MEGABYTE, "GB"), (MEGABYTE, "MB")):
        if size >= unit:
            return f"{size / unit:,.1f}".removesuffix(".0") + f" {name}"
    return counted(size, "byte")
