"""Phrases and refusals that several parts of the reader share."""

from collections.abc import Iterator
from contextlib import contextmanager

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_CLASSES

READABLE = "Give CSV, TSV, XLSX, XLS, ODS, JSON, JSON Lines or Parquet, or paste the numbers as text."
SHEET_TOO_LARGE = (
    "The workbook unpacks to too large a sheet, as happens when one stray cell lies far from the table. "
    "Delete the rows and columns beyond the table, or save the sheet as CSV."
)
NEVER_CALCULATED = (
    "The workbook has formulas that were never calculated, so their saved results mean nothing. "
    "Open it in a spreadsheet and save it again."
)


@contextmanager
def faults_named(name: str) -> Iterator[None]:
    """Put a file's name before the message of any InputError within. A lone file has an empty name, and adds none."""
    try:
        yield
    except InputError as fault:
        if name:
            fault.message = f"In {quoted(name)}: {fault.message}"
            fault.args = (fault.message,)
        raise


def was(number: int) -> str:
    """The verb that agrees with a number: "was" or "were"."""
    return "was" if number == 1 else "were"


def shortened() -> InputError:
    """The refusal of a print that leaves out rows or columns."""
    return InputError(
        "The print is shortened: “...” or a closing remark stands for rows or columns that were left out. "
        "Print it in full (in numpy, with cm.tolist(); in pandas, with to_string()) or save it as CSV."
    )


def one_list() -> InputError:
    """The refusal of labels that are only one side of the cases. Its field says that a side is lacking."""
    return InputError(
        "This is one list of labels, but a confusion matrix needs the actual and the predicted label of each case. "
        "Give both, as two columns or as two files.",
        "predicted",
    )


def too_many_classes(how_many: str) -> str:
    """The message for more classes than the limit."""
    return f"Found {how_many} classes, and the limit is {MAX_CLASSES:,}. Merge or drop some classes first."


def never_closed(line: int) -> str:
    """The message for a quotation mark that is left open."""
    return f"A quotation mark on line {line:,} is never closed. Close it or remove it."
