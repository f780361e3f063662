"""The columns that each hold one rater's labels, as their names and first rows show."""

from collections import Counter
from collections.abc import Sequence

from confusion_calculator.core.limits import MAX_GRID_CLASSES
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases import trials
from confusion_calculator.reading.cases.plan import find
from confusion_calculator.reading.cases.raters.names import (
    label_key,
    series_in,
)
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.names import is_missing
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.tables.rows import NESTED

_ROWS_TRIED = 300
# Among fewer ratings than this, words need not repeat to be labels.
_FEW_RATINGS = 20
# In this many rows, real raters agree at least once.
_ENOUGH_ROWS = 3


def other_columns(table: CaseTable, taken: Sequence[int]) -> list[int]:
    """The columns that are not taken, up to the number that is worth trying."""
    return sorted(set(range(len(table.names))).difference(taken))[: trials.MOST_TRIED]


def columns_chosen(table: CaseTable, options: ReadOptions, role: str) -> list[int]:
    """The columns that the user named for a role. Asks for another if the table lacks one."""
    return [find(table, name) for name in options.columns_for(role)]


def labels_in(table: CaseTable, columns: Sequence[int]) -> set[str]:
    """The keys of the labels in these columns' first rows."""
    return {label_key(cell) for j in columns for cell in set(table.values(j)) if not is_missing(cell)}


def holds_their_labels(table: CaseTable, raters: Sequence[int], values: Sequence[str]) -> bool:
    """Whether most of a column's first values are labels that these raters give."""
    cells = [cell for cell in values if not is_missing(cell)]
    labels = labels_in(table, raters) if len(set(cells)) <= trials.MOST_SPELLINGS * MAX_GRID_CLASSES else set()
    return 2 * sum(label_key(cell) in labels for cell in cells) > len(cells)


def wide_raters(table: CaseTable) -> list[int]:
    """The columns that are named as a series of raters, and whose labels repeat as the counts of a matrix do not.

    Names of people, such as rater1 and rater2, need less support from the cells than label1, label2 and label3 do.
    """
    for named in series_in(table.names):
        person = lexicon.ONE_RATER.fullmatch(" ".join(words_of(table.names[named[0]])))
        series = _sharing_labels(table, named) if person and person["name"] else named
        labels, ratings = labels_in(table, series), sum(len(table.values(j)) for j in series)
        most = ratings if person and ratings < _FEW_RATINGS and not any(map(is_number, labels)) else ratings / 2
        if len(series) < 2 or not 0 < len(labels) <= min(MAX_GRID_CLASSES, most) or NESTED in labels:
            continue
        # Columns that never agree hold the people's names, or the several tags of one case.
        if person:
            agreeing, paired = _rows_that_agree(table, series)
            if agreeing or paired < _ENOUGH_ROWS:
                return series
        elif len(table.sample) > len(series) and _often_agree(table, series):
            return series
    return []


def _sharing_labels(table: CaseTable, columns: Sequence[int]) -> list[int]:
    """Those of some columns that hold the labels of the rest, as a column of notes does not."""
    labels = {j: labels_in(table, [j]) for j in columns}
    columns_with = Counter(label for given in labels.values() for label in given)
    return [j for j, given in labels.items() if 2 * sum(columns_with[label] > 1 for label in given) >= len(given)]


def _rows_that_agree(table: CaseTable, columns: Sequence[int]) -> tuple[int, int]:
    """How many of the first rows have two equal labels in these columns, and how many have two labels at all."""
    rows = [
        [label_key(cell) for j in columns if not is_missing(cell := row.at(j))] for row in table.sample[:_ROWS_TRIED]
    ]
    return sum(len(set(cells)) < len(cells) for cells in rows), sum(len(cells) > 1 for cells in rows)


def _often_agree(table: CaseTable, columns: Sequence[int]) -> bool:
    """Whether two of the columns agree in most rows, and not as the 0 and 1 of one-hot classes or tags do."""
    if labels_in(table, columns) <= {"0", "1"}:
        return all(
            trials.goes_with(table, columns[0], j) and trials.mostly_right(table, columns[0], j) for j in columns[1:3]
        )
    agreeing, paired = _rows_that_agree(table, columns)
    return 2 * agreeing > paired
