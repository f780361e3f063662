"""Bare numbers that are pasted at a cell: whether they are part of the grid, and the page once they are in it."""

from contextlib import suppress

from confusion_calculator.codecs.texts import GridTexts
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.limits import MAX_CLASSES_BY_HAND
from confusion_calculator.core.phrases import counted
from confusion_calculator.reading import Choice, Question, read_text
from webapp import edits
from webapp.page import Page
from webapp.read_view import PLACE
from webapp.state import State

PLACE_IT = Choice("Place it at that cell instead", {PLACE: "true"})


def is_part_of_a_matrix(block: GridTexts, size: int, cell: tuple[int, int]) -> bool:
    """Whether a pasted block goes in at its cell, and does not replace the grid.

    A square is a whole matrix, also with totals. Two or three columns longer than the grid are a list of cases.
    """
    rows, columns = len(block), len(block[0])
    listed = rows > max(size, MAX_CLASSES_BY_HAND) and columns in (2, 3)
    if _holds_labels(block, size) and min(rows, columns) == 1:
        raise Question(
            f"That looks like a list of {max(rows, columns):,} labels, not counts. "
            "Copy the actual and the predicted labels together, as two columns.",
            [PLACE_IT],
        )
    return (rows != columns or rows == 1) and not (listed or _holds_labels(block, size) or _has_totals(block, cell))


def _has_totals(block: GridTexts, cell: tuple[int, int]) -> bool:
    """Whether a block is a square of counts with a row or a column of their totals, as the reader finds them."""
    # Single digits may add up by chance, and a paste away from the first cell is likelier meant for its place.
    if any(cell) and all(len(text) == 1 for row in block for text in row):
        return False
    with suppress(InputError):
        return abs(len(block) - len(block[0])) == 1 and not read_text("\n".join(map("\t".join, block))).columns
    return False


def _holds_labels(block: GridTexts, size: int) -> bool:
    """Whether numbers repeat along a strip that is too long for the grid: small ones at all, or any over and over."""
    (width, length), values = sorted((len(block), len(block[0]))), {text for row in block for text in row}
    small = all(len(text.removeprefix("-").removesuffix(".0")) <= 1 for text in values)
    repeat = len(values) < length * width if small else length > MAX_CLASSES_BY_HAND and len(values) <= length / 2
    return width <= 2 and length > max(size, 3) and repeat


def placed(state: State, block: GridTexts, cell: tuple[int, int]) -> Page:
    """The page with a block pasted at a cell, and a notice that says where."""
    changed = edits.place(state, block, *cell)
    row, column = ((*state.draft.names, "as no class")[i] for i in cell)
    sentences = [f"Pasted {counted(len(block), 'row')} of {len(block[0])} at actual {row}, predicted {column}."]
    if changed.draft.size > state.draft.size:
        sentences.append(f"The grid grew to {changed.draft.size} classes to fit.")
    return Page(changed, notice=" ".join(sentences))
