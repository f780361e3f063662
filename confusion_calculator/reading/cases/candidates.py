"""A grid as a candidate for a table of cases, with the evidence that it is one."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from confusion_calculator.core.names import class_name, folded
from confusion_calculator.reading.cases.count_column import coded_pairs
from confusion_calculator.reading.cases.raters.layouts import rated_table
from confusion_calculator.reading.cases.raters.wide_form import wide_raters
from confusion_calculator.reading.cases.score_columns import actual_classes, score_columns
from confusion_calculator.reading.cases.table import CaseTable, named_header, plain_table
from confusion_calculator.reading.cases.tallying import read_cases
from confusion_calculator.reading.cases.trials import holds_scores
from confusion_calculator.reading.cases.vector_columns import MOST_SEARCHED, vectors_among
from confusion_calculator.reading.cases.widened import is_added
from confusion_calculator.reading.grid import Grid
from confusion_calculator.reading.numbers import is_figure
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Candidate, Evidence
from confusion_calculator.reading.words import HINT, axis_named, cue_of, is_score_name

# A shorter list of number pairs is more likely a block of counts than a list of cases.
_FEWEST_NUMBERED_CASES = 10
# A solid table has more than this share of its rows at full width, and of its cells filled.
_NEARLY_ALL = 0.8
# Only this many of the first columns are compared with each other for labels in common.
_MOST_COMPARED = 50
# A headed table with more rows than this can be one of cases though no value repeats in it.
_MANY_ROWS = 20


def candidates(grid: Grid, options: ReadOptions) -> Iterator[Candidate]:
    """The ways to read a grid as a table of cases: under a header that names its columns, or by its shape."""
    # In long form a judge may be one of the raters and have no column, so the raters' columns alone are looked for.
    chosen: tuple[str | None, ...] = (*options.rater, *options.item)
    if not any(chosen):
        chosen = (options.actual, options.predicted, options.score, *options.model, *options.probability)
    wanted = [name for name in chosen if not is_added(name) and not (options.wants_sets and "*" in (name or ""))]
    is_chosen = any(wanted) or options.wants_sets
    header_rows = grid.rows[:1] if grid.headed else grid.rows
    top = None if grid.suits == "matrix" else named_header(header_rows, wanted)
    if top is None and not (grid.doubtful or grid.suits == "matrix" or any(wanted)) and (rated := rated_table(grid)):
        yield _candidate(rated, Evidence.LABELLED, options)
        return
    if top is not None:
        table = CaseTable(grid, top)
        by_names = Evidence.CHOSEN if is_chosen else _by_names(table)
        if by_names >= Evidence.LABELLED or not grid.doubtful:
            yield _candidate(table, by_names, options)
        if by_names >= Evidence.HEADED:
            return
    if grid.rows and (grid.pairs or not grid.doubtful):
        table = plain_table(grid)
        if table.has_header and grid.suits == "matrix":
            return
        if by_shape := _by_shape(table, is_chosen):
            yield _candidate(table, by_shape, options)


def _candidate(table: CaseTable, evidence: Evidence, options: ReadOptions) -> Candidate:
    """A candidate for this table, with the lines that it covers."""
    # Of two cuts of one text, the right one gives more rows the width of their header.
    even = sum(len(row) == table.width for row in table.sample) / max(len(table.sample), 1)
    # A footnote under a range does not make it a longer table than the matrix that it may be.
    rows = table.grid.rows[table.top :]
    first, last = rows[0].line, next((row for row in reversed(rows) if sum(map(bool, row)) > 1), rows[-1]).line
    lines = range(first, first + 1 + round((last - first) * even))
    title = "Labels and their counts, one pair a row" if coded_pairs(table) else "A table of cases"
    filled_cells = sum(len(row) - row.count("") for row in table.sample)
    solid = even > _NEARLY_ALL and filled_cells > _NEARLY_ALL * len(table.names) * len(table.sample)
    read = partial(read_cases, table, options)
    return Candidate(title, evidence, table.grid, lines, read, of_cases=True, solid=solid, paired=_is_paired(table))


def _is_paired(table: CaseTable) -> bool:
    """Whether two columns of a long enough table repeat mostly the same few labels."""
    if len(table.sample) < max(_FEWEST_NUMBERED_CASES, len(table.names) + 3):
        return False
    columns = (table.classes(j) for j in table.first_columns(_MOST_COMPARED) if not holds_scores(table.values(j)))
    few = [labels for labels in columns if 1 < len(labels) <= len(table.sample) / 3]
    return any(2 * len(first & second) > len(first | second) for first, second in combinations(few, 2))


def _by_names(table: CaseTable) -> Evidence:
    """The evidence for a table whose header names an actual and a predicted column."""
    axes = {j: cue.axis for j, name in enumerate(table.names[:2000]) if (cue := cue_of(name))}
    actual_columns = [j for j in axes if axes[j] == "actual"]
    actual = {label for j in actual_columns for label in table.classes(j)}
    predicted = [table.values(j) for j in axes if axes[j] == "predicted"]
    # A matrix's captions also name both axes, but only a row or two under them share a label.
    if any(2 * sum(folded(class_name(value)) in actual for value in values) > len(values) for values in predicted):
        return Evidence.LABELLED
    if wide_raters(table) or any(_has_scores(table, j) or _has_probabilities(table, j) for j in actual_columns):
        return Evidence.LABELLED
    header, long = table.header, len(table.sample) > len(table.names) + 1
    full = all(header[1 : len(table.names)]) and all(len(row) <= table.width for row in table.sample[:3])
    names_both_axes = len({axis_named(cell, HINT) for cell in header} - {None}) == 2
    if names_both_axes and full:
        return Evidence.HEADED
    return Evidence.LISTED if long else Evidence.TABLE


def _has_scores(table: CaseTable, actual: int) -> bool:
    """Whether a column holds at most two classes, and another holds scores."""
    labels = table.values(actual)
    if not 0 < len(actual_classes(table, actual)) <= 2 or holds_scores(labels):
        return False
    named, measured = score_columns(table, actual, ())
    if len(labels) <= 2:
        return bool(axis_named(table.names[actual])) and any(is_score_name(table.names[j]) for j in named)
    return bool(named) or any(holds_scores(table.values(j)) for j in measured)


def _has_probabilities(table: CaseTable, actual: int) -> bool:
    """Whether a column's classes repeat, as those of a matrix of shares do not, and each has a probability."""
    if len(table.classes(actual)) >= len(table.sample):
        return False
    other_columns = [j for j in table.first_columns(MOST_SEARCHED) if j != actual]
    return bool(vectors_among(table, other_columns, actual_classes(table, actual)))


def _by_shape(table: CaseTable, chosen: bool) -> Evidence | None:
    """The evidence from what a table holds, where no header settles it. `chosen` says that the user named columns."""
    if table.grid.pairs:
        return Evidence.LABELLED
    if len(table.names) < 2 or not any(len(row) > 1 for row in table.sample):
        return None
    if chosen:
        return Evidence.HEADED
    if any(_has_probabilities(table, j) for j, name in enumerate(table.names[:6]) if axis_named(name) == "actual"):
        return Evidence.LABELLED
    if coded := coded_pairs(table):
        # Three such rows are also a 3-by-3 matrix, and then neither reading is the surer.
        return Evidence.BRACKETED if table.grid.bracketed or coded.rows > 3 else Evidence.SQUARE
    if _lists_labels(table) or (
        len(table.sample) > len(table.names) + 2 and any(_has_scores(table, j) for j in table.first_columns(6))
    ):
        return Evidence.LISTED
    return Evidence.TABLE if table.has_header and len(table.sample) > 1 else None


def _lists_labels(table: CaseTable) -> bool:
    """Whether a table looks like a list of labels, and not like a block of counts."""
    columns = [table.values(j) for j in table.first_columns(_MOST_COMPARED)]
    words = [{value for value in set(values) if not is_figure(value)} for values in columns]
    if sum(len(values) > 1 for values in columns) < 2:
        return False
    if not table.grid.is_short or any(later & earlier for k, later in enumerate(words) for earlier in words[:k]):
        return True
    if table.has_header:
        repeated = any(0 < len(set(values)) <= len(values) // 2 for values in columns)
        long = len(table.sample) > len(table.names) + 2 and (repeated or len(table.sample) > _MANY_ROWS)
        return long or any(axis_named(name) == "predicted" for name in table.names[1:_MOST_COMPARED])
    few = [values for values in columns if 3 * len(set(values)) <= len(values)]
    return len(table.sample) >= max(_FEWEST_NUMBERED_CASES, len(table.names) + 3) and len(few) > 1
