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
    value: float
    style: Style


SheetCell = str | int | Number | None


class Sheet(NamedTuple):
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
    return [figure.name, figure.of or "whole matrix"]


def value_entry(estimate: Estimate, style: Style) -> SheetCell:
    return Number(estimate.numbers[0], style) if estimate.defined else "undefined"


def estimate_entries(estimate: Estimate, style: Style) -> list[SheetCell]:
    if not estimate.defined:
        return ["undefined", None, None, None, estimate.reason]
    return [*(Number(number, style) for number in estimate.numbers), estimate.method, estimate.note]


def estimate_header(settings: Settings, name: str = "Value") -> list[str]:
    level = formatting.confidence(settings.confidence)
    return [name, f"{level} low", f"{level} high", "Interval method", "Note"]


def filled_cells(runs: Iterable[tuple[str, Run]]) -> list[list[SheetCell]]:
    """A row for each cell that has cases: whose it is, its two classes and its count."""
    return [
        [name, run.labels[i], run.columns[j], cases]
        for name, run in runs
        for i, counts in enumerate(run.table)
        for j, cases in enumerate(counts)
        if cases
    ]
