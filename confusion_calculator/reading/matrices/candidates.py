"""Offers each possible matrix in a grid as a candidate, which is read only if it comes to matter."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.limits import MAX_CLASSES
from confusion_calculator.core.phrases import counted, listed
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.captions import are_familiar
from confusion_calculator.reading.grid import MOST_TABLES, Grid
from confusion_calculator.reading.matrices import four_counts
from confusion_calculator.reading.matrices.axes import captions_of
from confusion_calculator.reading.matrices.blocks import BlockSearch
from confusion_calculator.reading.matrices.counts import TableReader
from confusion_calculator.reading.matrices.frames import Frame, Scan, cells_at
from confusion_calculator.reading.matrices.margins import Margins
from confusion_calculator.reading.matrices.named import named_frames
from confusion_calculator.reading.messages import never_closed, shortened, too_many_classes
from confusion_calculator.reading.names import name_key
from confusion_calculator.reading.numbers import ELLIPSES, is_fraction, is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Candidate, Evidence, Preview, PreviewRow, Question, Reading, Role
from confusion_calculator.reading.words import is_margin, is_rate, is_total
from confusion_calculator.tables.rows import Spanning

# Totals and rates that may come with the largest matrix.
_MOST_MARGINS = 12
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 16, 16


class MetricsError(InputError):
    """A table of precision, recall and the like, from which the counts cannot be recovered."""

    def __init__(self, metrics: Sequence[str]) -> None:
        super().__init__(
            f"This is a table of metrics ({listed(metrics, 3)}), not a confusion matrix, and the counts "
            "cannot be recovered from it. Give the matrix of counts, or the predictions."
        )


def candidates(grid: Grid, options: ReadOptions) -> Iterator[Candidate]:
    """Each way to read part of a grid as a matrix, with the evidence for it."""
    yield from four_counts.in_grid(grid)
    if (classes := classes_across(grid.rows)) > MAX_CLASSES + _MOST_MARGINS:
        lines = range(grid.rows[0].line, grid.rows[-1].line + 1)
        yield Candidate("A wide matrix", Evidence.SQUARE, grid, lines, partial(_too_wide, classes))
    elif grid.is_short and grid.suits != "cases":
        scan = Scan(grid)
        named = [] if grid.bracketed else list(islice(named_frames(scan), MOST_TABLES + 1))
        for frame in named:
            yield _candidate(frame, Evidence.BRACKETED if _may_be_chance(frame) else Evidence.NAMED, options)
        if not grid.doubtful:
            blocks = islice(BlockSearch(scan).frames(), 4 * MOST_TABLES)
            yield from _block_candidates(
                [block for block in blocks if not any(frame.covers(block) for frame in named)], options
            )


def _may_be_chance(frame: Frame) -> bool:
    """Whether the names that a frame's axes share are thin evidence.

    They are if only one column has a name, or if the captions are unfamiliar and the table is one of a stack or has a
    class on one axis only.
    """
    table = frame.table
    spare = table.spare_names + table.flipped.spare_names
    all_classes_match = not frame.stacked_to and all(map(is_margin, filter(None, spare)))
    return sum(map(bool, table.column_names)) == 1 or not (all_classes_match or are_familiar(*table.captions))


def classes_across(rows: Sequence[Sequence[str]]) -> int:
    """The number of classes in a matrix that is too wide to search, going by its first rows. 0 for any other rows."""
    for top, header in enumerate(rows[:10]):
        below = [row for row in rows[top + 1 : top + 4] if len(row) > MAX_CLASSES]
        if len(header) > MAX_CLASSES and below and all(all(map(is_number, row[1:50])) for row in below):
            if is_number(header[0]) and len(header) == len(below[0]):
                return len(header)
            if name_key(below[0][0]) in map(name_key, header[:2]):
                return len(below[0]) - 1 - is_total(header[-1])
    return 0


def _too_wide(classes: int) -> Reading:
    """Refuse a matrix with too many classes. It stands in for a candidate's reading."""
    raise InputError(too_many_classes(f"{classes:,}"))


def _block_candidates(frames: list[Frame], options: ReadOptions) -> list[Candidate]:
    """The candidates for blocks of numbers, largest first.

    A block that turns out to be no matrix is weak evidence. It also rules out the blocks under about half its size,
    since it may be the one that was meant.
    """
    sized = [(len(frame.body) * len(frame.columns), _candidate(frame, Evidence.SQUARE, options)) for frame in frames]
    largest_in_doubt = max((size for size, block in sized if _is_in_doubt(block)), default=0)
    for _, block in sized:
        if block.grid.bracketed:
            block.evidence = Evidence.BRACKETED
        elif _is_in_doubt(block):
            block.evidence = Evidence.NUMBERS
    return [block for size, block in sorted(sized, key=lambda entry: -entry[0]) if largest_in_doubt <= 2 * size + 2]


def _is_in_doubt(block: Candidate) -> bool:
    """Whether a block has a fault, or names that only the user could pair."""
    return block.is_refused or (isinstance(block.outcome, Question) and block.outcome.recoding is not None)


def _candidate(frame: Frame, evidence: Evidence, options: ReadOptions) -> Candidate:
    """A frame as a candidate, titled by its first counts."""
    first_row = cells_at(frame.grid.rows[frame.body[0]], frame.columns)
    start = ", ".join(first_row[:3])
    title = f"The matrix whose counts start with {listed([start])}"
    of_shares = 2 * sum(map(is_fraction, first_row)) > len(first_row)
    return Candidate(title, evidence, frame.grid, frame.lines, partial(_read, frame, options), of_shares=of_shares)


def _read(frame: Frame, options: ReadOptions) -> Reading:
    """Read a frame as a matrix. Both the reading and any question get a preview of its cells."""
    _check_can_be_a_matrix(frame)
    margins = Margins(frame.table, options)
    _check_rows_are_full(frame, margins)
    try:
        margins.settle()
        reading = TableReader(frame, margins, options).read()
    except Question as question:
        question.preview = _preview(frame, margins)
        raise
    return replace(reading, preview=_preview(frame, margins), notes=(*reading.notes, *_notes_on_left_out(frame)))


def _check_rows_are_full(frame: Frame, margins: Margins) -> None:
    """Refuse a row that stops early. A blank cell is a 0, but such a row may have lost any of its counts."""
    table, across = frame.table, frame.table.flipped
    class_columns = [j for j in margins.columns.having("class") if across.name(j) or not across.row_names]
    last = max((j for j in class_columns if not is_total(across.name(j))), default=-1)
    for i in margins.rows.having("class"):
        written = bisect_left(frame.columns, len(frame.grid.rows[frame.body[i]]))
        if written <= last and not is_total(table.name(i)):
            raise InputError(
                f"Row {table.title(i)} has {counted(written, 'cell')}, but the table has "
                f"{counted(table.width, 'column')}. Fill in what is missing, with 0 for no cases."
            )


def _check_can_be_a_matrix(frame: Frame) -> None:
    """Refuse a table that has an open quotation mark or is shortened with "...".

    If its axes do not name the same classes, also refuse one that is too large, holds only some of TP, FP, FN and TN,
    or is a table of metrics.
    """
    table = frame.table
    grid, down, across = frame.grid, table.row_names, table.column_names
    for row in grid.rows:
        if isinstance(row, Spanning) and not row.closed:
            raise InputError(never_closed(row.line))
    following = [" ".join(row).strip() for row in grid.head if 0 <= row.line - frame.lines.stop < 3]
    cut = any(text in ELLIPSES or lexicon.SHORTENED.search(text) for text in following)
    if cut or any(not ELLIPSES.isdisjoint(cells) for cells in (down, across, table.distinct)):
        raise shortened()
    if frame.named:
        return
    if max(table.height, table.width) > MAX_CLASSES + _MOST_MARGINS:
        raise InputError(
            f"Found {counted(table.height, 'row')} and {counted(table.width, 'column')} of numbers, but a "
            f"confusion matrix is square, with at most {MAX_CLASSES:,} classes."
        )
    if fault := four_counts.incomplete(" ".join(down)):
        raise fault
    # A few whole numbers that come again and again are ratings, whatever their columns are called.
    if all(map(str.isdecimal, table.distinct)) and len(table.distinct) < table.height:
        return
    for names in (across, down):
        rates = list(filter(is_rate, names))
        if len(rates) >= 2 and len(names) - len(rates) < max(3, len(rates)):
            raise MetricsError(rates)


def _notes_on_left_out(frame: Frame) -> list[str]:
    """Notes on the cells close to the table that were left out, and might have been meant as part of it."""
    rows, right = frame.grid.rows, max(frame.columns[-1], frame.name_column or 0) + 1
    notes = ["Cells beside the table were left out."] if any(any(rows[i][right:]) for i in frame.body) else []
    near = (rows[i] for i in range(frame.body[0], min(frame.body[-1] + 2, len(rows))) if i not in frame.body)
    names = [
        row.at(frame.name_column) for row in near if row.at(frame.name_column) and is_number(row.at(frame.columns[0]))
    ]
    if names and not frame.stacked_to:
        notes.append(f"The line of {listed(names)} was left out.")
    return notes


def _preview(frame: Frame, margins: Margins) -> Preview:
    """The first cells of a frame and those around it, each with the role that it was given."""
    rows, captions = frame.grid.rows, captions_of(frame)
    down = dict(zip(frame.body, margins.rows.by_row, strict=True))
    across = dict(zip(frame.columns, margins.columns.by_row, strict=True))

    def role(i: int, j: int) -> Role:
        if i in down and j in across:
            return next((margin for margin in (down[i], across[j]) if margin != "class"), "count")
        if i in down and j == frame.name_column:
            return down[i]
        if j in across and i == frame.top:
            return across[j]
        return "caption" if rows[i][j] in (captions.corner, *captions.above, *captions.beside) else "unused"

    first = max((frame.body[0] if frame.top is None else frame.top) - 2, 0)
    shown = range(first, min(frame.body[-1] + 3, len(rows), first + _PREVIEW_ROWS))
    return tuple(
        PreviewRow(rows[i].line, tuple((cell[:80], role(i, j)) for j, cell in enumerate(rows[i][:_PREVIEW_COLUMNS])))
        for i in shown
    )
