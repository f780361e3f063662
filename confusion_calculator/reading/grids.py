"""Decides what a grid of cells is: a matrix, a table of cases, or neither."""

from collections.abc import Sequence
from functools import cached_property

from confusion_calculator.core.errors import InputError
from confusion_calculator.reading import case_table, four_counts, row_numbers
from confusion_calculator.reading.axes import Sign
from confusion_calculator.reading.case_table import CaseTable
from confusion_calculator.reading.cases import read_cases
from confusion_calculator.reading.finding import Search
from confusion_calculator.reading.long_form import lists_coded_pairs
from confusion_calculator.reading.matrices import MetricsError, read_tables
from confusion_calculator.reading.numbers import is_figure, is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Reading
from confusion_calculator.reading.table import BrokenRow, Grid, Table
from confusion_calculator.reading.words import cue_of

# A shorter list of number pairs is more likely a block of counts than a list of cases.
_FEWEST_NUMBERED_CASES = 10


def nothing_found() -> InputError:
    return InputError(
        "No confusion matrix was found. Give a square block of counts, with or without class names, "
        "or a table with a column of actual classes and a column of predicted ones."
    )


def chosen_columns(options: ReadOptions) -> tuple[str | None, ...]:
    return options.actual, options.predicted


class GridReader:
    """Reads in two passes, so that a caller with several grids can try the sure pass on all of them first."""

    def __init__(self, grid: Grid, options: ReadOptions, signs: Sequence[Sign] = ()) -> None:
        self.grid, self.options, self.signs = row_numbers.from_grid(grid), options, signs

    @cached_property
    def _search(self) -> Search:
        return Search(self.grid)

    @cached_property
    def _plain(self) -> CaseTable:
        return case_table.from_grid(self.grid, *case_table.plain_header(self.grid))

    @cached_property
    def _top(self) -> int | None:
        return case_table.named_header(self.grid, chosen_columns(self.options))

    def _plainly_headed(self, top: int) -> bool:
        """Whether a full header has one column called only actual, and one called only predicted."""
        header, *below = self.grid[top : top + 4]
        roles = {cue.role for cell in header if (cue := cue_of(cell)) and cue.alone and cue.strength}
        return len(roles) == 2 and all(header[1:]) and all(len(row) <= len(header) for row in below)

    def surely_cases(self) -> bool:
        # The header alone does not settle it, since a matrix can have a class called True or real.
        top = self._top
        return top is not None and self._plainly_headed(top) and _has_label_pair(self._first_cases(top))

    def _first_cases(self, top: int) -> CaseTable:
        return case_table.from_grid(self.grid[: top + case_table.SAMPLE_ROWS], top)

    def lists_cases(self) -> bool:
        return _looks_like_cases(self._plain)

    def by_names(self) -> Reading | None:
        """Reads what its own names vouch for: classes on both axes, or actual and predicted columns."""
        chosen = chosen_columns(self.options)
        top = self._top
        if top is not None and (any(chosen) or self.surely_cases()):
            return read_cases(case_table.from_grid(self.grid, top), self.options)
        tables = [table for table in self._search.named_tables() if top is None or not _lists_cases(table)]
        thin = bool(tables) and all(table.width == 1 for table in tables)
        if thin and top is not None and _has_label_pair(self._first_cases(top)):
            # A row of long form can pass for the header of one column.
            tables = []
        if tables:
            self._refuse_open_quote()
            return read_tables(tables, self.options, self.signs, all_matter=True)
        if reading := four_counts.from_grid(self.grid):
            return reading
        if top is None or self._heads_a_matrix(top):
            return None
        return read_cases(case_table.from_grid(self.grid, top), self.options)

    def _refuse_open_quote(self) -> None:
        for row in self.grid:
            if isinstance(row, BrokenRow):
                raise row.fault()

    def _heads_a_matrix(self, top: int) -> bool:
        """Whether a row that names both axes is a row of captions, or holds names such as "Predicted no"."""
        if self._plainly_headed(top) or _has_label_pair(self._first_cases(top)):
            return False
        first_cells = " ".join(cell for row in self.grid[:8] for cell in row[:20])
        return len(four_counts.mentioned(first_cells)) == 4 or self._has_square_block()

    def _has_square_block(self) -> bool:
        return any(t.height > 1 and t.width > 1 and abs(t.height - t.width) < 2 for t in self._search.blocks())

    def by_shape(self) -> Reading | None:
        """Reads a block of numbers, or else the grid as cases if it looks like them."""
        table = self._plain
        if any(chosen_columns(self.options)) and len(table.names) > 1:
            return read_cases(table, self.options)
        if any(len(row) > 1 for row in table.sample):
            self._refuse_open_quote()
        listing = self.lists_cases()
        try:
            blocks = (block for block in self._search.blocks() if not listing or _is_whole(block, table))
            if reading := read_tables(blocks, self.options, self.signs, all_matter=False):
                return reading
        except MetricsError:
            raise
        except InputError:
            if not listing:
                raise
        return read_cases(table, self.options) if listing else None

    def as_cases(self) -> Reading | None:
        """The last resort: any table with a header may have labels in it, so the user is asked."""
        table = self._plain
        if table.has_header and len(table.names) > 1 and sum(len(row) > 1 for row in table.sample) > 1:
            return read_cases(table, self.options)
        return None


def read_grid(grid: Grid, options: ReadOptions) -> Reading:
    reader = GridReader(grid, options)
    if reading := reader.by_names() or reader.by_shape() or reader.as_cases():
        return reading
    raise nothing_found()


def _lists_cases(table: Table) -> bool:
    """Whether a table's classes head columns of scores, beside a column of predicted labels."""
    cues = [cue for name in table.column_names or () if (cue := cue_of(name))]
    rows = set(table.row_names or ())
    return any(cue.alone and cue.strength > 1 for cue in cues) and any(
        cell in rows and not is_number(cell) for row in table.cells for cell in row
    )


def _is_whole(block: Table, table: CaseTable) -> bool:
    return block.height + 1 >= len(table.sample)


def _has_label_pair(table: CaseTable) -> bool:
    """Whether a column named as actual and one named as predicted hold some of the same labels."""
    classes: dict[str, set[str]] = {"actual": set(), "predicted": set()}
    for j, name in enumerate(table.names[:200]):
        if cue := cue_of(name):
            classes[cue.role] |= table.classes(j)
    return not classes["actual"].isdisjoint(classes["predicted"])


def _looks_like_cases(table: CaseTable) -> bool:
    columns = [table.values(j) for j in range(min(len(table.names), 50))]
    words = [{value for value in values if not is_figure(value)} for values in columns]
    if sum(len(values) > 1 for values in columns) < 2:
        return False
    if any(one & another for k, one in enumerate(words) for another in words[:k]):
        return True
    if table.has_header:
        if any((cue := cue_of(name)) and cue.alone and cue.role == "predicted" for name in table.names[1:50]):
            return True
        repeated = any(0 < len(set(v)) <= len(v) // 2 for v in columns)
        return len(table.sample) > len(table.names) + 2 and (repeated or len(table.sample) > 20)
    if lists_coded_pairs(table.sample):
        return True
    few = [values for values in columns if 3 * len(set(values)) <= len(values)]
    return len(table.sample) >= max(_FEWEST_NUMBERED_CASES, len(table.names) + 3) and len(few) > 1
