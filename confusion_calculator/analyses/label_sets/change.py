"""Two runs with sets of labels: the second's figures minus the first's, with labels matched by name."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from confusion_calculator.analyses.analysis import Answer
from confusion_calculator.analyses.label_sets.reply import LabelChange, LabelSetsChange
from confusion_calculator.analyses.label_sets.wording import spoken
from confusion_calculator.answers import formatting
from confusion_calculator.answers.blocks import Block, Cell, TableBlock, Value, name_of
from confusion_calculator.answers.figures import metric_name, tiles
from confusion_calculator.answers.leads import Badge, Lead, Verdict
from confusion_calculator.answers.sheets import (
    Sheet,
    SheetCell,
    estimate_entries,
    estimate_header,
    name_entries,
    value_entry,
)
from confusion_calculator.answers.structs import averages_reply
from confusion_calculator.core.matching import spelt_like
from confusion_calculator.scenario.comparing import Compared
from confusion_calculator.scenario.results import Results
from confusion_calculator.stats.class_metrics import AVERAGED
from confusion_calculator.stats.differences import difference
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.label_sets.figures import SetFigures
from confusion_calculator.stats.metrics import Estimates, Metrics

_KEYS = ("precision", "recall", "f1")
_MOST_LABELS = 10


class LabelSetsComparison(Answer):
    """The comparison of two runs with sets of labels. It takes the place, and the section, of that of two matrices."""

    key = "compare"
    reply_types: ClassVar[Mapping[str, Any]] = {"label_sets_change": LabelSetsChange}
    title = "Comparison"

    @classmethod
    def of(cls, results: Results) -> "LabelSetsComparison | None":
        """The answer, if two runs are compared and both have sets of labels."""
        compared, settings = results.scenario.compared, results.settings
        if not (compared and (first := compared.first.cases.sets) and (second := compared.second.cases.sets)):
            return None
        return cls(results, compared, *(SetFigures(sets, settings.beta, settings.level) for sets in (first, second)))

    def __init__(self, results: Results, compared: Compared, first: SetFigures, second: SetFigures) -> None:
        self.scenario, self.names = results.scenario, compared.names
        self.minus = "{1} minus {0}".format(*self.names)
        self.sides = [Metrics({}, (), side.averages, sets=side.whole) for side in (first, second)]
        averages = {name: self._gaps(row, second.averages[name]) for name, row in first.averages.items()}
        self.gaps = Metrics({}, (), averages, sets=self._gaps(first.whole, second.whole))
        earlier = {name: place for place, name in enumerate(spelt_like(first.sets.names, second.sets.names))}
        self.labels = [
            LabelChange(name, **self._gaps(first.of_label(earlier[name], _KEYS), second.of_label(place, _KEYS)))
            for place, name in enumerate(second.sets.names)
            if name in earlier
        ]
        self.labels.sort(key=lambda change: (change.f1.value or 0, change.label))
        self.unshared = sorted(earlier.keys() ^ set(second.sets.names))
        self.has_unanswered = bool(first.sets.unanswered or second.sets.unanswered)
        # The gaps in micro and macro F1 that are defined, which the verdict goes by.
        self.f1_gaps = {name: gap for name in ("micro", "macro") if (gap := averages[name]["f1"]).defined}
        self.verdict = self._verdict()
        self.sentences = tuple(self._sentences())

    def _gaps(self, first: Estimates, second: Estimates) -> Estimates:
        """The second's figures minus the first's."""
        return {key: difference(first[key], second[key], 1.0, names=self.names) for key in first}

    def _verdict(self) -> Verdict:
        """The verdict, by micro and macro F1. One must move by more than chance, and the other not the opposite way."""
        gaps = [gap.numbers for gap in self.f1_gaps.values()]
        rose, fell = any(low > 0 for _, low, _ in gaps), any(high < 0 for _, _, high in gaps)
        if not (rose or fell):
            return "unclear"
        if len({value > 0 for value, _, _ in gaps}) > 1:
            return "mixed"
        return "better" if rose else "worse"

    def _sentences(self) -> Iterator[str]:
        first, second = self.names
        verdicts = {
            "better": f"{second} is better than {first}",
            "worse": f"{second} is worse than {first}",
            "mixed": f"{first} and {second} are each better in one way",
            "unclear": f"There is no clear difference between {first} and {second}",
        }
        moves = [f"{name} F1 changes by {_signed(gap)}" for name, gap in self.f1_gaps.items()]
        verdict = verdicts[self.verdict] + (" on the answered cases" if self.has_unanswered else "")
        yield f"{verdict}: {', and '.join(moves)}." if moves else f"{verdict}."
        if self.labels and (worst := self.labels[0]).f1.defined and worst.f1.numbers[0] < 0:
            yield f"F1 falls most for {spoken(worst.label)}, by {formatting.score(-worst.f1.numbers[0])}."
        if self.unshared:
            names = formatting.listed(list(map(spoken, self.unshared)), 4, "other labels")
            yield f"Only one of them has {names}, so their averages are over different labels."

    @property
    def lead(self) -> Lead:
        """All the sentences, with the verdict as a badge."""
        badges = {
            "better": Badge("good", f"{self.names[1]} is better"),
            "worse": Badge("bad", f"{self.names[1]} is worse"),
            "mixed": Badge("caution", "A trade-off"),
            "unclear": Badge("caution", "Too close to call"),
        }
        return Lead(" ".join(self.sentences), badges[self.verdict])

    def blocks(self, everything: bool) -> Iterator[Block]:
        """The differences over all labels, and then for each label."""
        rows: list[list[Cell]] = [
            [
                name_of(figure),
                *(Value(figure.within(side), figure.metric.style) for side in self.sides),
                Value(figure.within(self.gaps), figure.metric.style, "change"),
            ]
            for figure in tiles(self.scenario)
        ]
        yield TableBlock("Over all labels", ["Metric", *self.names, self.minus], rows)
        labels = self.labels if everything else self.labels[:_MOST_LABELS]
        rows = [
            [change.label, *(Value(getattr(change, key), AVERAGED[key].style, "change") for key in _KEYS)]
            for change in labels
        ]
        header = ["Label", *(metric_name(key, self.scenario) for key in _KEYS)]
        yield TableBlock(f"{self.minus}, the largest fall first", header, rows)

    def sheets(self) -> Iterator[Sheet]:
        """The same differences, for every label."""
        rows: list[list[SheetCell]] = []
        for figure in tiles(self.scenario):
            values = (value_entry(figure.within(side), figure.metric.style) for side in self.sides)
            rows.append(
                [*name_entries(figure), *values, *estimate_entries(figure.within(self.gaps), figure.metric.style)]
            )
        rows += [
            [
                metric_name(key, self.scenario),
                change.label,
                None,
                None,
                *estimate_entries(getattr(change, key), AVERAGED[key].style),
            ]
            for change in self.labels
            for key in _KEYS
        ]
        header = ["Metric", "Of", *self.names, *estimate_header(self.scenario.settings, self.minus)]
        yield Sheet(self.title, self.minus, header, rows)

    def method(self) -> str:
        """How the labels were matched, and the differences' intervals."""
        return "Labels were matched by name. Differences have square-and-add intervals, for independent samples."

    def reply(self) -> dict[str, Any]:
        """The `label_sets_change` of the reply."""
        averages = averages_reply(self.gaps.averages)
        change = LabelSetsChange(self.text, self.verdict, list(self.names), self.labels, averages, **self.gaps.sets)
        return {"label_sets_change": change}


def _signed(gap: Estimate) -> str:
    """A difference with its limits, as in "+0.020 (-0.005 to +0.045)"."""
    return f"{formatting.change(gap.numbers[0], 'score')} ({formatting.limits(gap, 'score', signed=True)})"
