"""Reads a paste or a file into a matrix, a question or a refusal. docs/reading.md gives the rules.

sources/  ->  tokens/  ->  matrices/ and cases/  ->  decide
bytes to      grids of     candidates, in which      a reading, a question
text, sheets  every cell   each cell has its role    or a refusal
"""

from confusion_calculator.reading.block import read_block
from confusion_calculator.reading.decide import read_text
from confusion_calculator.reading.options import OPTIONS, ReadOptions
from confusion_calculator.reading.outcomes import Choice, Columns, Preview, Question, Reading, SecondModel, Sizes
from confusion_calculator.reading.sources.files import is_slight, read_file

__all__ = [
    "OPTIONS",
    "Choice",
    "Columns",
    "Preview",
    "Question",
    "ReadOptions",
    "Reading",
    "SecondModel",
    "Sizes",
    "is_slight",
    "read_block",
    "read_file",
    "read_text",
]
