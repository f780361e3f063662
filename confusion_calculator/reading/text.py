"""Reads a whole text, trying the surest signs first."""

import re
from collections.abc import Iterator

from confusion_calculator.core.errors import InputError, TooLargeError
from confusion_calculator.core.limits import MAX_PASTE_BYTES
from confusion_calculator.core.phrases import size_text
from confusion_calculator.reading import four_counts, layouts, markup, own_exports, row_numbers, structured
from confusion_calculator.reading.aligned import aligned
from confusion_calculator.reading.arrays import arrays
from confusion_calculator.reading.axes import text_signs
from confusion_calculator.reading.finding import Search, refuse_wide_print
from confusion_calculator.reading.grids import GridReader, chosen_columns, nothing_found
from confusion_calculator.reading.listed_axes import read_listed_axes
from confusion_calculator.reading.matrices import read_table, read_tables
from confusion_calculator.reading.named_lists import read_named_lists
from confusion_calculator.reading.notes import listed, shortened
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Reading
from confusion_calculator.reading.printed_cases import printed_cases
from confusion_calculator.reading.streams import read_long_text
from confusion_calculator.reading.table import Grid, Table

# The largest matrix fits in this in any layout, so a longer text is JSON or a table of cases.
_LONGEST_MATRIX = 2**20
_MOST_LINES = 30_000
# As in "50 10; 5 85". A slash needs spaces around it, or it is a fraction, and "0,83;0,17" is shares.
_ROWS_IN_ONE_LINE = re.compile(r"(?!0,\d)\d++(?:[ ,]++\d++)++(?:(?: *+; *+| ++/ ++)\d++(?:[ ,]++\d++)++)++;?")
_SHORTENED = re.compile(
    r"^(?:only showing top \d+ rows?|# .{1,12}\d+ more rows?\b| ?\[ ?reached .{1,40}omitted|\.\.\.$)"
    r"|\(\d+ shown\)|, Length: \d+, dtype",
    re.MULTILINE,
)


def check_length(text: str) -> None:
    if len(text) > MAX_PASTE_BYTES:
        raise TooLargeError(
            f"The text is over the limit of {size_text(MAX_PASTE_BYTES)} for a paste. Import it as a file."
        )


def read_text(text: str, options: ReadOptions) -> Reading:
    check_length(text)
    if exported := own_exports.from_text(text):
        return exported
    text = layouts.clean(text.encode(errors="replace").decode())
    if not text.strip():
        raise InputError("There is nothing to read: it is empty. Give a confusion matrix or predictions.")
    if text.count("\n") > _MOST_LINES:
        # Spreadsheets can save a million empty rows under a small table.
        end = text.find("\n", len(text.rstrip(",;\t \n")))
        text = text if end < 0 else text[:end]
    long = len(text) > _LONGEST_MATRIX or text.count("\n") > _MOST_LINES
    if not (long and structured.is_json_lines(text)):
        value = structured.parse(text)
        if value is not None and (reading := structured.read_value(value, options)):
            return reading
        if isinstance(value, dict) or (long and value is not None):
            raise _refusal(text)
    if long:
        return read_long_text(text, options)
    if reading := read_listed_axes(text, options):
        return reading
    try:
        return _read_layouts(text, options)
    except InputError:
        if reading := read_named_lists(text, options):
            return reading
        raise


def _marked_grids(text: str, printed: str) -> Iterator[Grid]:
    """The text cut by each kind of mark between cells that it has."""
    if whole := markup.html(text) or layouts.marked_diagonal(printed):
        yield whole
        return
    separated = [layouts.separated(text, separator) for separator in layouts.separators(text)]
    drawn = [grid for layout in (layouts.weka, markup.latex, layouts.ruled) if (grid := layout(printed))]
    # Commas and semicolons turn up inside drawn tables, and bars inside the cells of separated ones.
    yield from sorted(drawn + separated, key=lambda grid: -_evenness(grid))


def _evenness(grid: Grid) -> int:
    widths = [len(row) for row in grid[:300] if len(row) > 1]
    return max(map(widths.count, set(widths)), default=0)


def _read_layouts(text: str, options: ReadOptions) -> Reading:
    if _ROWS_IN_ONE_LINE.fullmatch(text.strip()):
        text = re.sub(" *[;/] *", "\n", text.strip())
    if layouts.is_column_with_commas(text):
        return _parted_by_commas(text, options)
    printed = row_numbers.from_print(layouts.without_prefixes(text))
    signs = text_signs(printed)
    marked = [GridReader(grid, options, signs) for grid in _marked_grids(text, printed)]
    for reader in marked:
        if reading := reader.by_names():
            return _unless_shortened(reading, printed)

    rows = printed_cases(printed, chosen_columns(options))
    loose = GridReader(rows or [], options, signs)
    if loose.surely_cases() and (reading := loose.by_names()):
        return _unless_shortened(reading, printed)

    searches = [Search(grid) for grid in aligned(layouts.without_bars(printed))]
    named = (table for search in searches for table in search.named_tables())
    if reading := (
        read_tables(named, options, signs, all_matter=True)
        or four_counts.from_text(printed)
        or read_tables(arrays(printed), options, signs, all_matter=False)
    ):
        return reading

    is_marked = any(_evenness(reader.grid) >= len(loose.grid) - 1 > 0 for reader in marked)
    if not is_marked and (reading := loose.by_names()):
        return _unless_shortened(reading, printed)

    # A mark that parts only a line or two, such as a comma in a prompt, is not what parts the cells.
    spaced = max((len(search.rows) for search in searches), default=0)
    marked = [reader for reader in marked if 2 * _evenness(reader.grid) >= min(spaced, 6) or "\t" in text]
    for reader in marked:
        if reading := reader.by_shape():
            return _unless_shortened(reading, printed)
    if loose.lists_cases() and (reading := loose.by_shape()):
        return _unless_shortened(reading, printed)
    if _SHORTENED.search(printed):
        raise shortened()
    blocks = (block for search in searches for block in search.blocks())
    if reading := read_tables(blocks, options, signs, all_matter=False):
        return reading
    refuse_wide_print(text)
    for reader in marked:
        if reading := reader.as_cases():
            return reading
    raise _refusal(text)


def _parted_by_commas(text: str, options: ReadOptions) -> Reading:
    """One column is never a matrix, so commas that could group thousands part the counts if that gives a square."""
    rows = [line.split(",") for line in text.split()]
    if any(len(row) != len(rows) for row in rows) or re.search(r",0\d", text):
        raise InputError(
            "This reads as one column of numbers with thousands commas, not as a matrix. "
            "If the commas part the counts, put a space after each."
        )
    note = f"Commas were read as parting the counts, so {','.join(rows[0][:3])} is not one number."
    return read_table(Table(rows, notes=(note,)), options)


def _unless_shortened(reading: Reading, text: str) -> Reading:
    if _SHORTENED.search(text) and (reading.columns or "only showing" in text):
        raise shortened()
    return reading


def _refusal(text: str) -> InputError:
    if len(found := four_counts.mentioned(text)) > 1:
        return InputError(
            f"Found {listed(found)}, but not exactly one count for each of the four. "
            "Write them as “TP: 50, FP: 5, FN: 10, TN: 85”."
        )
    if text.lstrip().startswith(("[", "{")) and text.count("[") + text.count("{") > text.count("]") + text.count("}"):
        return InputError("A bracket is never closed, so the text may be cut short. Copy all of it.")
    return nothing_found()
