"""Rows whose cells may have shifted, or whose quoted text may have swallowed other rows."""

from collections.abc import Sequence

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.messages import never_closed
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question
from confusion_calculator.tables.rows import Row, Spanning


def check_row(table: CaseTable, options: ReadOptions, labels: Sequence[int], row: Row) -> None:
    """Refuse a row that has shifted or swallowed others. `labels` are the columns of labels, the actual one first."""
    if type(row) is Spanning:
        _check_quotes(row, table, options, labels[0])
    if any(row[table.width :]) or _fills_an_empty_column(row, table, labels):
        raise InputError(
            f"The row on line {row.line:,}, which starts with {quoted(', '.join(row[:4]))}, has more cells "
            "than the header, so its labels may have shifted. Put quotation marks around values that hold "
            "the separator, double those within them, or name every column."
        )


def _fills_an_empty_column(row: Row, table: CaseTable, labels: Sequence[int]) -> bool:
    """Whether a row's spare cells are blank only because the last column is, and its labels have moved along."""
    spare = len(row) - table.width
    if spare <= 0:
        return False
    known = table.even_values
    return "" in known[-1] and any(row.at(j) not in known[j] and row.at(j + spare) in known[j] - {""} for j in labels)


def _check_quotes(row: Spanning, table: CaseTable, options: ReadOptions, actual: int) -> None:
    """Ask about or refuse a quoted text that is never closed, or that takes in lines shaped like cases."""
    shaped = all(len(cells) == table.width for cells in row.lines)
    cases = sum(cells[actual] in table.even_values[actual] for cells in row.lines if cells[actual]) if shaped else 0
    if row.closed and (cases < 2 or options.quotes):
        return
    choices = [Choice("Quotation marks are only text", {"quotes": "false"})]
    if row.closed:
        message = f"The quoted text that starts on line {row.line:,} takes in lines that look like rows of their own."
        raise Question(message, [*choices, Choice("It is all one text", {"quotes": "true"})])
    raise Question(never_closed(row.line), choices) if cases else InputError(never_closed(row.line))
