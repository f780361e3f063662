"""The labels in order of their misses, their averages, and what takes a missed label's place."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, ClassVar

from msgspec import UNSET

from confusion_calculator.analyses.analysis import Answer
from confusion_calculator.analyses.label_sets import wording
from confusion_calculator.analyses.label_sets.reply import LabelSetsReport, Replacement
from confusion_calculator.answers.blocks import Block, Button, Cell, Name, TableBlock, value_of
from confusion_calculator.answers.figures import CLASS_COUNTS, class_counts, metric_name
from confusion_calculator.answers.formatting import count
from confusion_calculator.answers.leads import Lead
from confusion_calculator.answers.sheets import Sheet, SheetCell, estimate_entries, limits_header
from confusion_calculator.answers.structs import CLASS_SHAPE, averages_reply
from confusion_calculator.core.phrases import counted
from confusion_calculator.scenario.headline import f_key
from confusion_calculator.scenario.results import Results
from confusion_calculator.stats.class_metrics import AVERAGED
from confusion_calculator.stats.label_sets.figures import SetFigures
from confusion_calculator.stats.metrics import Estimates
from confusion_calculator.stats.tally import Cells

_MOST_REPLACED = 10


class LabelSetsAnswer(Answer):
    """Every label against its absence, where a case can have several."""

    key = "label_sets"
    question = "Which labels need mending?"
    hint = "Every label, the most missed first"
    needs_a_file = True
    reply_types: ClassVar[Mapping[str, Any]] = {"label_sets": LabelSetsReport}
    title = "Labels to mend"

    @classmethod
    def of(cls, results: Results) -> "LabelSetsAnswer | None":
        """The answer, if the cases have sets of labels."""
        return cls(results, figures) if (figures := results.scenario.set_figures) else None

    def __init__(self, results: Results, figures: SetFigures) -> None:
        self.results, self.figures, self.sets = results, figures, figures.sets
        self.keys = ["precision", "recall", f_key(results.scenario)]
        self._opening = list(wording.to_mend(self.sets))
        self.sentences = (*self._opening, *wording.cautions(self.sets))

    @property
    def lead(self) -> Lead:
        """The labels to mend first."""
        return Lead(" ".join(self._opening), wording.badge(self.sets))

    @cached_property
    def replacements(self) -> list[Replacement]:
        """What each missed label gave way to, the most missed label first."""
        names, replacements = self.sets.names, []
        for label in wording.most_missed_first(self.sets):
            replacements += [Replacement(label.name, names[place], cases) for place, cases in label.replaced_by]
            if label.unreplaced:
                replacements.append(Replacement(label.name, None, label.unreplaced))
        return replacements

    def _values(self, figures: Estimates) -> list[Cell]:
        return [value_of(figures[key], AVERAGED[key]) for key in self.keys]

    def blocks(self, everything: bool) -> Iterator[Block]:
        """The averages, each label's figures, and what replaces a missed label."""
        sets = self.sets
        names = [Name(key, metric_name(key, self.results.scenario)) for key in self.keys]
        rows: list[list[Cell]] = [
            [f"{name.capitalize()} average", *self._values(row)] for name, row in self.figures.averages.items()
        ]
        yield TableBlock(f"Over {counted(len(sets.labels), 'label')}", ["Average", *names], rows)
        rows = []
        for place in sets.worst_first:
            label = sets.labels[place]
            counts = f"{count(label.fn)} of {count(label.tp + label.fn)}", count(label.fp)
            figures = self.figures.of_label(place, self.keys)
            rows.append([Button.of(label.name, f"label:{place}"), *counts, *self._values(figures)])
        yield TableBlock(
            "Each label, the most missed first", ["Label", "Missed", "False alarms", *names], rows, long=True
        )
        rows = []
        for label in wording.most_missed_first(sets):
            if not label.fn:
                continue
            given = [f"{sets.labels[place].name} ({count(cases)})" for place, cases in label.replaced_by]
            rows.append([label.name, count(label.fn), ", ".join(given) or "nothing", count(label.unreplaced)])
        if rows:
            header = ["Label", "Missed", "Wrongly given in its place", "Nothing in its place"]
            yield TableBlock("What replaces a missed label", header, rows if everything else rows[:_MOST_REPLACED])

    def sheets(self) -> Iterator[Sheet]:
        """Each label's counts and figures, and the replacements."""
        settings, rows = self.results.settings, list[list[SheetCell]]()
        for place in self.sets.worst_first:
            figures, label = self.figures.of_label(place, self.keys), self.sets.labels[place]
            entries = (entry for key in self.keys for entry in estimate_entries(figures[key], AVERAGED[key].style)[:3])
            rows.append([label.name, *class_counts(Cells(*self.sets.cells_of(label))), *entries])
        names = (metric_name(key, self.results.scenario) for key in self.keys)
        header = [f"{name} {part}".strip() for name in names for part in ("", *limits_header(settings))]
        yield Sheet("Labels", "Each label, the most missed first", ["Label", *CLASS_COUNTS.values(), *header], rows)
        rows = [[row.missed, row.given, row.cases] for row in self.replacements]
        yield Sheet("Replacements", "What replaces a missed label", ["Missed", "Wrongly given", "Cases"], rows)

    def method(self) -> str:
        """How the labels' figures and their intervals were made."""
        return wording.method(self.results)

    def reply(self) -> dict[str, Any]:
        """The `label_sets` of the reply."""
        sets, figures = self.sets, self.figures
        labels = [
            CLASS_SHAPE.of_class(
                label.name, *figures.of_label(place).values(), *class_counts(Cells(*sets.cells_of(label)))
            )
            for place, label in enumerate(sets.labels)
        ]
        report = LabelSetsReport(
            self.text,
            sets.answered,
            labels,
            [label.name for label in wording.most_missed_first(sets)],
            averages_reply(figures.averages),
            replacements=self.replacements,
            units=sets.units or UNSET,
            **figures.whole,
        )
        return {"label_sets": report}
