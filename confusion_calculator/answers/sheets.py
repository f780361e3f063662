"""The block for spreadsheets: a table of unrounded numbers, with a column for each limit."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from confusion_calculator.answers import formatting
from confusion_calculator.answers.figures import Figure
from confusion_calculator.answers.heat import heat_levels
from confusion_calculator.core.escapes import CORNER
from confusion_calculator.core.run import Run
from confusion_calculator.scenario.settings import Settings
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.metric import Style


class Number(NamedTuple):
    """An unrounded number, with the style that a spreadsheet should show it in."""

    value: float
    style: Style


SheetCell = str | int | Number | None


class Sheet(NamedTuple):
    """A table for a spreadsheet. `name` is its tab's, and `title` heads it."""

    name: str
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[SheetCell]]
    # For a matrix, the shade of each cell.
    shades: Sequence[str] = ()


def matrix_sheet(name: str, title: str, run: Run, weights: Sequence[Sequence[int]] = ()) -> Sheet:
    """The run's counts, with any unanswered cases as a last column, and shaded by `weights` if there are any."""
    rows: list[list[SheetCell]] = [[label, *row] for label, row in zip(run.labels, run.table, strict=True)]
    return Sheet(name, title, [CORNER, *run.columns], rows, heat_levels(weights or run.table))


def name_entries(figure: Figure) -> list[SheetCell]:
    """The cells of the columns "Metric" and "Of"."""
    return [figure.name, figure.of or "whole matrix"]


def number_entry(value: float | None, style: Style) -> SheetCell:
    """The cell of a number that may be missing, and is then left empty."""
    return None if value is None else Number(value, style)


def value_entry(estimate: Estimate, style: Style) -> SheetCell:
    """The cell of an estimate's value alone."""
    return Number(estimate.numbers[0], style) if estimate.defined else "undefined"


def estimate_entries(estimate: Estimate, style: Style) -> list[SheetCell]:
    """The five cells under `estimate_header`. An undefined estimate has its reason as the note."""
    if not estimate.defined:
        return ["undefined", None, None, None, estimate.reason]
    return [*(Number(number, style) for number in estimate.numbers), estimate.method, estimate.note]


def estimate_header(settings: Settings, name: str = "Value") -> list[str]:
    """The headings of an estimate's five columns: its value, two limits, method and note."""
    return [name, *limits_header(settings), "Interval method", "Note"]


def limits_header(settings: Settings) -> list[str]:
    """The headings of an interval's two limits, as in "95% low" and "95% high"."""
    level = formatting.confidence(settings.confidence)
    return [f"{level} low", f"{level} high"]


def filled_cells(runs: Iterable[tuple[str, Run]]) -> list[list[SheetCell]]:
    """A row for each cell that has cases: whose it is, its two classes and its count."""
    return [
        [name, run.labels[i], run.columns[j], cases]
        for name, run in runs
        for i, counts in enumerate(run.table)
        for j, cases in enumerate(counts)
        if cases
    ]
