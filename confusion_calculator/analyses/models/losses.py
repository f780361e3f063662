"""Models in order of their probabilities or scores, each set against the best case by case."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import structs

from confusion_calculator.answers.blocks import Cell, TableBlock, Value
from confusion_calculator.answers.sheets import Sheet, SheetCell, estimate_entries, estimate_header
from confusion_calculator.core.assessments import FigureKey, Standings
from confusion_calculator.core.schema import Record
from confusion_calculator.scenario.settings import Settings
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.means import as_normal, p_value_above_zero
from confusion_calculator.stats.probabilities.assessing import loss_of
from confusion_calculator.stats.probabilities.losses import NAMES, figure_of


class PairedFigure(Record, frozen=True):
    """A figure on the cases that all models scored, and that minus the best model's, which itself has none."""

    figure: Estimate
    difference: Estimate | None


class Losses:
    """The ranked models' losses and areas. The best has the lowest Brier score or, without one, the highest AUC."""

    def __init__(self, standings: Standings, names: Sequence[str], settings: Settings) -> None:
        self.standings, self.names, self.settings = standings, names, settings
        self.keys = list(standings.models[0].averages)
        self.key: Literal["brier", "auc"] = "brier" if "brier" in self.keys else "auc"
        self.merits = [-loss_of(losses.averages) for losses in standings.models]
        self.order = sorted(range(len(names)), key=lambda model: -self.merits[model])

    @property
    def superlative(self) -> str:
        """What the best model has, as in "lowest Brier score"."""
        return f"{'lowest' if self.key == 'brier' else 'highest'} {NAMES[self.key]}"

    def p_value(self, model: int) -> float:
        """The one-sided p-value of a model being so far behind the best."""
        gap = self.standings.models[model].differences[self.key]
        return p_value_above_zero(gap if self.key == "brier" else structs.replace(gap, value=-gap.value))

    def paired(self, model: int, key: FigureKey) -> PairedFigure:
        """One of a model's figures, and its difference from the best's."""
        standings, level = self.standings, self.settings.level
        losses = standings.models[model]
        figure = figure_of(key, losses.averages[key], level, standings.share_of_positives, standings.two_classes)
        return PairedFigure(figure, None if model == self.order[0] else as_normal(losses.differences[key], level))

    def tables(self) -> Iterator[TableBlock]:
        """Each model's figures, and then their paired differences."""
        header = ["Model", *(NAMES[key] for key in self.keys)]
        by_name = {self.names[model]: [self.paired(model, key) for key in self.keys] for model in self.order}
        rows: list[list[Cell]] = [
            [name, *(Value(paired.figure, "score") for paired in figures)] for name, figures in by_name.items()
        ]
        if self.keys[1:]:
            yield TableBlock("Each model's probabilities", header, rows)
        rows = [
            [name, *(Value(paired.difference, "score", "change") for paired in figures if paired.difference)]
            for name, figures in by_name.items()
        ]
        yield TableBlock(f"Differences from {self.names[self.order[0]]}, case by case", header, rows[1:])

    def sheet(self) -> Sheet:
        """The same figures, unrounded."""
        rows: list[list[SheetCell]] = []
        for model in self.order:
            for key in self.keys:
                figure, difference = structs.astuple(self.paired(model, key))
                rows.append([self.names[model], NAMES[key], *estimate_entries(figure, "score")])
                if difference:
                    name = f"{NAMES[key]} minus that of {self.names[self.order[0]]}"
                    rows.append([self.names[model], name, *estimate_entries(difference, "score")])
        header = ["Model", "Figure", *estimate_header(self.settings)]
        return Sheet("Model losses", "Each model's probabilities or scores", header, rows)
