"""A bare block of numbers, to be placed at a cell of the grid and not read as a whole matrix."""

import re

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_GRID_CLASSES
from confusion_calculator.reading.numbers import ELLIPSES, decide_style, is_figure
from confusion_calculator.reading.tokens.separated import separators
from confusion_calculator.tables.separated import split_rows
from confusion_calculator.tables.text import Text

_LONGEST_BLOCK = 2**20


def _too_large() -> InputError:
    return InputError(
        f"The block is larger than the largest grid, {MAX_GRID_CLASSES} by {MAX_GRID_CLASSES}. Copy a smaller range."
    )


def read_block(text: str) -> tuple[tuple[str, ...], ...]:
    """The cells of a pasted block, with each count written in plain digits. Any other number stays as it is written."""
    if len(text) > _LONGEST_BLOCK:
        raise _too_large()
    # A blank line within a copied column is a cell, so only the last line's end is taken off.
    rows = _rows((Text.of(text).whole or "").removesuffix("\n"))
    cells = [cell for row in rows for cell in row]
    if not any(cells):
        raise InputError("There are no numbers to paste. Copy the counts first.")
    width = max(map(len, rows))
    if max(len(rows), width) > MAX_GRID_CLASSES:
        raise _too_large()
    for cell in cells:
        if cell and (not is_figure(cell) or cell in ELLIPSES):
            raise InputError(f"{quoted(cell)} is not a number. Copy only the counts, or the whole matrix.")
    if any(len(row) not in (0, width) for row in rows):
        raise InputError("The rows have different numbers of cells. Copy a rectangular block.")
    style = decide_style(cells)
    # Where the style is in doubt, no number with a point is safe to rewrite.
    counts = {cell: style.count(cell) for cell in cells if not (style.doubt and "." in cell)}
    digits = {cell: str(count) for cell, count in counts.items() if count is not None}
    return tuple(tuple(digits.get(cell, cell) for cell in row) if row else ("0",) * width for row in rows)


def _rows(text: str) -> list[list[str]]:
    """Cut a block into rows of cells, at its brackets, at a separator, or else at spaces."""
    if re.fullmatch(r"\s*\[[^\[\]]*\]\s*", text):
        text = " ".join(text.strip()[1:-1].replace(",", " ").split())
    elif text.lstrip().startswith("[["):
        text = "\n".join(" ".join(row.replace(",", " ").split()) for row in re.findall(r"\[([^\[\]]*)\]", text))
    if separator := next(iter(separators(text.split("\n")[:300])), None):
        rows: list[list[str]] = list(split_rows(text.split("\n"), separator))
    else:
        rows = [re.findall("[^ ]+", line.strip()) for line in text.split("\n")]
    if max(map(len, rows), default=0) > 1:
        return [row for row in rows if len(row) > 1 or any(row)]
    return rows
