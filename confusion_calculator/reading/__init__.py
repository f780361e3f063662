"""Reads a paste or a file into a `Reading`, a question or a refusal. docs/reading.md gives the rules.

Start at `read_files` in sources/files.py, or at `read_text` in decide.py. A read takes four steps:

1. sources/ turns bytes into text or sheets.
2. tokens/ cuts a text into cells in each way that may be right. Each way is a `Grid` (grid.py).
3. matrices/ and cases/ offer a `Candidate` for each matrix or table of cases that they see in a grid.
4. decide.py takes the best candidate or asks which is meant. If none will do, causes.py says why.

Three inputs take other routes: our own exports (stored.py), two files (joining/), and numbers that are pasted into part
of the page's grid (block.py).

The steps share these modules:

- options.py has the user's answers, and outcomes.py has what a read can end in.
- lexicon.py lists the known words, and words.py says what they suggest about a name.
- numbers.py reads cells as numbers, and names.py tells when two spellings are one class.
- captions.py parts an axis's word from its class names, and recoding.py pairs class names that differ.
- ordering.py sets the order of the classes and the positive one.
- messages.py has the phrases that several modules use.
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
