"""Several models in a ranked table, and which of them are behind the best."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from msgspec import UNSET, UnsetType

from confusion_calculator.analyses.analysis import Answer
from confusion_calculator.analyses.models.ranking import Place, ranked
from confusion_calculator.answers import formatting, structs
from confusion_calculator.answers.blocks import Block, Cell, Name, Remark, Table, Value, name_of, value_of
from confusion_calculator.answers.charts import interval_chart, percent_tick
from confusion_calculator.answers.figures import CLASS_COUNTS, class_counts, headline, metric_name
from confusion_calculator.answers.sheets import (
    Entry,
    Number,
    Sheet,
    estimate_entries,
    estimate_header,
    filled_cells,
    name_entries,
)
from confusion_calculator.answers.voice import Voice
from confusion_calculator.core.breakdowns import Model, Models, class_sizes
from confusion_calculator.core.errors import quoted
from confusion_calculator.core.limits import MAX_NAME_LENGTH
from confusion_calculator.core.schema import CountRows, Record, Share, Whole
from confusion_calculator.scenario.results import Results
from confusion_calculator.stats.binomial import share
from confusion_calculator.stats.estimate import Estimate, undefined
from confusion_calculator.stats.metrics import BRIEF, CATALOGUE, Metrics, measure
from confusion_calculator.stats.tally import NO_CASES, Tally


@dataclass(frozen=True)
class Row:
    model: Model
    place: Place
    # A case without a prediction counts as wrong.
    accuracy: Estimate
    behind_best: bool

    @property
    def index(self) -> int:
        return self.place.model

    @property
    def name(self) -> str:
        return self.model.name


class RankingReport(Record, frozen=True):
    summary: str
    best_first: list[str]
    paired: bool


class _Ranked(Record, frozen=True):
    """`ranked_accuracy` counts unanswered cases as wrong. The p-value, against the best, allows for every pair."""

    name: str
    counts: CountRows
    total: Whole
    rank: Whole
    ranked_accuracy: structs.Estimate
    behind_best: bool
    p_value: Share | None


_SHAPE = structs.MetricsShape("ModelClass", [(key, Whole) for key in CLASS_COUNTS])
ModelReport = structs.record("ModelReport", [*_SHAPE.fields, ("unanswered", list[Whole] | UnsetType, UNSET)], _Ranked)


def _names(rows: list[Row]) -> str:
    return formatting.listed([quoted(row.name, MAX_NAME_LENGTH) for row in rows], 5, "others")


class ModelsAnswer(Answer):
    title = "Several models"

    def __init__(self, given: Models, results: Results) -> None:
        self.models, self.scenario, self.voice = given, results.scenario, Voice(results)
        level, self.paired = results.settings.level, given.only_right is not None
        self.rows = [
            Row(
                given.models[place.model],
                place,
                share(*place.right, level) if place.right.cases else undefined(self.voice.say(NO_CASES)),
                place.p_value is not None and place.p_value <= min(2 * level.tail, 0.05),
            )
            for place in ranked(given)
        ]
        self.silent = [row for row in self.rows if row.model.unanswered]
        self.figures = [f for f in headline(self.scenario) if f.metric.key not in ("accuracy", "baseline_accuracy")]
        self.sentences = tuple(self._sentences())

    def _sentences(self) -> Iterator[str]:
        v, best = self.voice, self.rows[0]
        if not best.accuracy.defined:
            yield v.say("The models have no cases, so they cannot be ranked.")
            return
        tested = [row for row in self.rows if row.place.p_value is not None]
        behind, near = ([row for row in tested if row.behind_best == side] for side in (True, False))
        tied = any(row.place.rank == 1 for row in tested)
        lead = "shares the highest" if tied else "has the highest"
        end = f", but {_names(near)} cannot be told from it" if near else ", and is ahead of all the others"
        end = end if near or len(tested) > 1 else f", and is ahead of {_names(behind)}" if behind else ""
        yield (
            f"Of {v.counted(len(self.rows), 'model')}, {_names([best])} {lead} {v.term('accuracy')}, "
            f"{formatting.figure(best.accuracy, 'percent')}{end}."
        )
        if behind and near:
            yield f"{_names(behind)} {'is' if len(behind) == 1 else 'are'} behind it by more than chance."
        if self.silent:
            yield v.say(
                "{names} left {cases} without a prediction, which the ranking counts as wrong.",
                names=_names(self.silent),
                cases=v.counted(sum(sum(row.model.unanswered) for row in self.silent), "case"),
            )
        if not self.paired:
            yield v.say("The cases are not known to be the same, so the tests are unpaired and need a wider gap.")
            if len({tuple(class_sizes(model)) for model in self.models.models}) > 1:
                yield v.say("The class sizes differ between the models, which can move the ranking by itself.")

    def _measured(self, model: Model, keys: set[str]) -> tuple[Tally, Metrics]:
        scenario, settings = self.scenario, self.scenario.settings
        tally = Tally(model.counts, settings.beta, scenario.ordering.order)
        return tally, measure(tally, scenario.matrix.labels, settings.level, keys, settings.vocabulary)

    @cached_property
    def _shown(self) -> list[Metrics]:
        keys = BRIEF | {figure.metric.key for figure in self.figures}
        return [self._measured(row.model, keys)[1] for row in self.rows]

    @property
    def _accuracy_name(self) -> str:
        return metric_name("accuracy", self.scenario) + (", with unanswered as wrong" if self.silent else "")

    def _standing(self, row: Row) -> str:
        if row.place.p_value is None:
            return "Highest" if row.accuracy.defined else self.voice.say("No cases")
        return "Behind" if row.behind_best else "Cannot be told from it"

    def blocks(self, everything: bool) -> Iterator[Block]:
        say, name = self.voice.say, self._accuracy_name
        if not self.rows[0].accuracy.defined:
            return
        yield interval_chart(
            say("{name} of each model, with its interval. The table below has the same figures.", name=name),
            [(row.name, {"plain" if row.behind_best else "main": row.accuracy}) for row in self.rows],
            percent_tick,
            anchor=self.rows[0].accuracy.numbers[0],
            title=f"{name}, best first",
            legend={"main": "The best, or cannot be told from it", "plain": "Behind the best"},
        )
        rows: list[list[Cell]] = []
        for row in self.rows:
            test = "" if row.place.p_value is None else f" ({formatting.p_value(row.place.p_value)})"
            accuracy = value_of(row.accuracy, CATALOGUE["accuracy"])
            rows.append([row.name, str(row.place.rank), accuracy, self._standing(row) + test])
        yield Table(
            say("The models, best first"), [say("Model"), "Rank", Name("accuracy", name), "Against the best"], rows
        )
        remark = "The p-values allow for the number of models, and for the best having been picked from among them."
        if self.paired:
            remark += " The tests use the pairing, so a model can be behind although its interval overlaps the best's."
        yield Remark(say(remark))
        rows = [
            [
                row.name,
                *(Value(f.within(own), f.metric.style, "interval" if everything else "alone") for f in self.figures),
            ]
            for row, own in zip(self.rows, self._shown, strict=True)
        ]
        title = "Other metrics of each model" + (", on the cases that it answered" if self.silent else "")
        yield Table(say(title), [say("Model"), *map(name_of, self.figures)], rows, wide=True)

    def sheets(self) -> Iterator[Sheet]:
        settings, labels = self.scenario.settings, self.scenario.matrix.labels
        rows: list[list[Entry]] = [
            [
                *(row.name, row.place.rank, *row.place.right, sum(row.model.unanswered), self._standing(row)),
                None if row.place.p_value is None else Number(row.place.p_value, "ratio"),
                *estimate_entries(row.accuracy, "percent"),
            ]
            for row in self.rows
        ]
        header = ["Model", "Rank", "Right", "Cases", "Unanswered", "Against the best", "Adjusted p"]
        yield Sheet("Models", self.title, [*header, *estimate_header(settings, self._accuracy_name)], rows)
        rows = [
            [row.name, *name_entries(f), *estimate_entries(f.within(own), f.metric.style)]
            for row, own in zip(self.rows, self._shown, strict=True)
            for f in self.figures
        ]
        header = ["Model", "Metric", "Of", *estimate_header(settings)]
        yield Sheet("Model metrics", "Other metrics of each model", header, rows)
        rows = filled_cells(self.models.models, labels)
        yield Sheet("Model counts", "The cells of each model", ["Model", "Actual", "Predicted", "Cases"], rows)

    def method(self) -> str:
        test = "McNemar's exact test" if self.paired else "Fisher's exact test for independent samples"
        return self.voice.say(
            f"Models were ranked by accuracy{', with unanswered cases as wrong,' if self.silent else ''} and compared "
            f"with the best by {test}, one-sided, with Bonferroni's correction for the choice of the best and Holm's "
            "for the number of models."
        )

    def _model_report(self, row: Row) -> Any:
        tally, metrics = self._measured(row.model, set(CATALOGUE))
        return ModelReport(
            name=row.name,
            counts=list(map(list, row.model.counts)),
            total=tally.total,
            rank=row.place.rank,
            ranked_accuracy=structs.plain_estimate(row.accuracy),
            behind_best=row.behind_best,
            p_value=row.place.p_value,
            unanswered=list(row.model.unanswered) or UNSET,
            **_SHAPE.filled(metrics, self.scenario.matrix.labels, list(map(class_counts, tally.cells))),
        )

    def reply(self) -> dict[str, Any]:
        return {
            "models": [self._model_report(row) for row in sorted(self.rows, key=lambda row: row.index)],
            "ranking": RankingReport(self.text, [row.name for row in self.rows], self.paired),
        }
