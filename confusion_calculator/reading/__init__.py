"""Reads a paste or a file into a matrix, a question or a refusal. docs/reading.md gives the rules.

sources/  ->  tokens/  ->  matrices/ and cases/  ->  decide
bytes to      grids of     candidates, in which      a reading, a question
text, sheets  every cell   each cell has its role    or a refusal
"""

from importlib import import_module
from typing import TYPE_CHECKING

from confusion_calculator.reading.options import OPTIONS, ROLES, ColumnRole, ReadOptions, WantedCell
from confusion_calculator.reading.outcomes import (
    CellRows,
    Choice,
    Columns,
    Doubt,
    Preview,
    Question,
    Reading,
    Recoding,
    Refusal,
    Sheets,
    Sizes,
)

if TYPE_CHECKING:
    from confusion_calculator.reading.block import read_block
    from confusion_calculator.reading.decide import read_text
    from confusion_calculator.reading.sources.files import Input, is_slight, read_file, read_files
else:

    def __getattr__(name):
        """The readers are imported on first use, so that a command that reads nothing starts at once."""
        homes = {
            "read_block": "block",
            "read_text": "decide",
            "read_file": "sources.files",
            "read_files": "sources.files",
            "Input": "sources.files",
            "is_slight": "sources.files",
        }
        if name not in homes:
            raise AttributeError(name)
        return getattr(import_module(f"{__name__}.{homes[name]}"), name)


__all__ = [
    "OPTIONS",
    "ROLES",
    "CellRows",
    "Choice",
    "ColumnRole",
    "Columns",
    "Doubt",
    "Input",
    "Preview",
    "Question",
    "ReadOptions",
    "Reading",
    "Recoding",
    "Refusal",
    "Sheets",
    "Sizes",
    "WantedCell",
    "is_slight",
    "read_block",
    "read_file",
    "read_files",
    "read_text",
]
