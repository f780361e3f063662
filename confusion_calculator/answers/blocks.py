"""The blocks that an answer is shown in. They hold no markup: the page and each export render them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from confusion_calculator.answers.charts import CurveChart, IntervalChart
from confusion_calculator.answers.figures import Figure, metric_name
from confusion_calculator.answers.plots import Plots
from confusion_calculator.answers.sheets import Sheet, matrix_sheet
from confusion_calculator.core.run import Run
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.metric import Metric, Style
from confusion_calculator.stats.metrics import CATALOGUE, Metrics


@dataclass(frozen=True)
class Name:
    """A metric's name, which the page links to its glossary."""

    key: str
    text: str
    # The class or average that it is of.
    of: str = ""
    remark: str = ""


@dataclass(frozen=True)
class Value:
    """A cell that shows an estimate."""

    estimate: Estimate
    style: Style
    # With its limits, without them, or as a signed difference with limits.
    form: Literal["interval", "alone", "change"] = "interval"
    # The metric on whose scale a bar can be drawn.
    scale: Metric | None = None
    # A reminder of a figure that stands elsewhere in the report, for formats that have the room.
    aside: str = ""
    # The counts behind a proportion, as in "50 of 60".
    counts: str = ""


class Button(str):
    """A cell's text, which on the page is a button for one of its actions."""

    action: str

    @classmethod
    def of(cls, text: str, action: str) -> "Button":
        """The text with its action."""
        button = cls(text)
        button.action = action
        return button


Cell = str | Name | Value


@dataclass(frozen=True)
class TableBlock:
    """A table with a title. The first cell of each row is its heading."""

    title: str
    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    # Whether it can have more columns than paper has room for.
    wide: bool = False
    # The figures of the column at place `plotted`, drawn after it where a format can draw.
    plot: IntervalChart | None = None
    plotted: int = 0
    # Whether it lists any number of labels, each with two counts before its figures. On a screen it then scrolls.
    long: bool = False

    def in_parts(self, columns: int) -> Iterator["TableBlock"]:
        """Cut a wide table into tables of so many columns, each with the rows' headings. Any other stays whole."""
        step = columns if self.wide else len(self.header)
        for start in range(1, len(self.header), step):
            header, *rows = ([row[0], *row[start : start + step]] for row in (self.header, *self.rows))
            plot = self.plot if start <= self.plotted < start + step else None
            yield replace(self, header=header, rows=rows, plot=plot, plotted=self.plotted - start + 1)


class Change(NamedTuple):
    """A cell of the matrix, and its count in the second run minus that in the first."""

    actual: int
    predicted: int
    by: int


@dataclass(frozen=True)
class MatrixPair:
    """The matrices of two runs with the same classes, to be shown side by side."""

    first: Run
    second: Run
    names: tuple[str, str] = ("A", "B")

    def sheets(self) -> Iterator[Sheet]:
        """A sheet for each matrix. They are called A and B, since a model's name may not be allowed as a sheet's."""
        for letter, name, run in zip("AB", self.names, (self.first, self.second), strict=True):
            yield matrix_sheet(letter, f"Matrix {letter}" if name == letter else f"Matrix of {name}", run)

    @property
    def changes(self) -> list[Change]:
        """The cells that differ, the largest change first."""
        pairs = enumerate(zip(self.first.matrix.counts, self.second.matrix.counts, strict=True))
        changes = [
            Change(i, j, after - before)
            for i, rows in pairs
            for j, (before, after) in enumerate(zip(*rows, strict=True))
            if before != after
        ]
        return sorted(changes, key=lambda change: -abs(change.by))


@dataclass(frozen=True)
class Remark:
    """A note between tables."""

    text: str


# Plain text has no charts, so a chart never holds a figure that no table does.
Block = TableBlock | MatrixPair | Remark | CurveChart | Plots


def name_of(figure: Figure) -> Name:
    """The cell that names a figure."""
    return Name(figure.metric.key, figure.name, figure.of)


def value_of(estimate: Estimate, metric: Metric) -> Value:
    """The cell of a metric's estimate, which can be drawn as a bar on that metric's scale."""
    return Value(estimate, metric.style, scale=metric)


def class_table(title: str, scenario: Scenario, metrics: Metrics, keys: Sequence[str]) -> TableBlock:
    """A row for each class, and for each average that has one of these metrics."""
    named_rows = [
        *zip(scenario.matrix.labels, metrics.classes, strict=True),
        *((f"{name.capitalize()} average", row) for name, row in metrics.over_classes.items() if row.keys() & keys),
    ]
    rows: list[list[Cell]] = [
        [label, *(value_of(row[key], CATALOGUE[key]) if key in row else "" for key in keys)]
        for label, row in named_rows
    ]
    return TableBlock(title, ["Class", *(Name(key, metric_name(key, scenario)) for key in keys)], rows)
