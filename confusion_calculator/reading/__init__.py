"""Reads a paste or a file into a matrix, a question or a refusal. docs/reading.md gives the rules.

The readers are imported on first use, so that a command that reads nothing starts at once.
"""

from pathlib import Path

from confusion_calculator.reading.options import OPTIONS, ReadOptions
from confusion_calculator.reading.outcomes import (
    ClassSizesQuestion,
    Columns,
    ColumnsQuestion,
    Reading,
    SecondModel,
)

__all__ = [
    "OPTIONS",
    "ClassSizesQuestion",
    "Columns",
    "ColumnsQuestion",
    "ReadOptions",
    "Reading",
    "SecondModel",
    "read_block",
    "read_file",
    "read_text",
]

_DEFAULTS = ReadOptions()


def read_text(text: str, options: ReadOptions = _DEFAULTS) -> Reading:
    """The matrix in a pasted text. Raises InputError, or one of its questions."""
    from confusion_calculator.reading.text import read_text

    return read_text(text, options)


def read_file(path: Path, options: ReadOptions = _DEFAULTS) -> Reading:
    """The matrix in a file of any supported kind, told by content. Raises as read_text does."""
    from confusion_calculator.reading.files import read_file

    return read_file(path, options)


def read_block(text: str) -> tuple[tuple[str, ...], ...]:
    """A bare row, column or block of numbers as cell texts: counts in plain digits, the rest as written."""
    from confusion_calculator.reading.block import read_block

    return read_block(text)
