"""Several models in a ranked table, and which of them are behind the best."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from types import GenericAlias
from typing import Any, ClassVar, Literal

from msgspec import UNSET, UnsetType

from confusion_calculator.analyses.analysis import Answer
from confusion_calculator.analyses.models.losses import Losses, PairedFigure
from confusion_calculator.analyses.models.ranking import ModelStanding, Rank, Ranking
from confusion_calculator.answers import formatting, structs
from confusion_calculator.answers.blocks import Block, Cell, Name, Remark, TableBlock, Value, name_of
from confusion_calculator.answers.charts import interval_chart, percent_tick
from confusion_calculator.answers.figures import CLASS_COUNTS, class_counts, headline, metric_name
from confusion_calculator.answers.leads import Badge, Lead
from confusion_calculator.answers.sheets import (
    Number,
    Sheet,
    SheetCell,
    estimate_entries,
    estimate_header,
    filled_cells,
    name_entries,
)
from confusion_calculator.answers.voice import Voice
from confusion_calculator.core.errors import quoted
from confusion_calculator.core.limits import MAX_NAME_LENGTH
from confusion_calculator.core.run import Run
from confusion_calculator.core.schema import CountRows, Record, Share, Whole
from confusion_calculator.scenario.results import Results
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.scenario.subject import Basis
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.metric import Style
from confusion_calculator.stats.metrics import BRIEF, CATALOGUE, Metrics, measure_sample
from confusion_calculator.stats.probabilities.losses import NAMES
from confusion_calculator.stats.tally import Tally


@dataclass(frozen=True)
class ModelRow:
    run: Run
    place: Rank

    @property
    def accuracy(self) -> Estimate:
        return self.place.accuracy

    @property
    def behind_best(self) -> bool:
        return self.place.standing == "behind"

    @property
    def index(self) -> int:
        return self.place.model

    @property
    def name(self) -> str:
        return self.run.name


class RankingReport(Record, frozen=True):
    summary: str
    best_first: list[str]
    paired: bool
    # Given where it is not accuracy.
    by: Literal["brier", "auc"] | UnsetType = UNSET
    basis: Basis | UnsetType = UNSET


class _Ranked(Record, frozen=True):
    """`ranked_accuracy` counts unanswered cases as wrong. The p-value, against the best, allows for every pair."""

    name: str
    counts: CountRows
    total: Whole
    rank: Whole
    ranked_accuracy: Estimate
    behind_best: bool
    p_value: Share | None


_SHAPE = structs.MetricsShape("ModelClass", [(key, Whole) for key in CLASS_COUNTS])
ModelReport = structs.record(
    "ModelReport",
    [
        *_SHAPE.fields,
        ("unanswered", list[Whole] | UnsetType, UNSET),
        *((key, PairedFigure | UnsetType, UNSET) for key in ("brier", "log_loss", "auc")),
    ],
    _Ranked,
)


_STANDINGS: dict[ModelStanding, str] = {
    "best": "Highest",
    "behind": "Behind",
    "trade": "A trade",
    "near": "No clear difference from the best",
    "no cases": "No cases",
}


def _names(rows: list[ModelRow]) -> str:
    return formatting.listed([quoted(row.name, MAX_NAME_LENGTH) for row in rows], 5, "others")


class ModelsAnswer(Answer):
    key = "models"
    question = "Which model is best?"
    hint = "A ranking, and those that are behind"
    needs_a_file = True
    reply_types: ClassVar[Mapping[str, Any]] = {"models": GenericAlias(list, ModelReport), "ranking": RankingReport}
    title = "Several models"

    @classmethod
    def of(cls, results: Results) -> "ModelsAnswer | None":
        run = results.scenario.run.before_handover
        return cls(list(map(run.of_model, run.view.ranked)), results) if run.view.ranked else None

    @classmethod
    def recommended(cls, scenario: Scenario) -> Scenario:
        run = scenario.run
        if scenario.compared or run.view.cut:
            return scenario
        return replace(scenario, run=Ranking(list(map(run.of_model, run.view.ranked)), scenario).best)

    def __init__(self, runs: Sequence[Run], results: Results) -> None:
        main, results = results, results.before_handover
        weighted = list(filter(None, map(results.alike, runs)))
        runs, self.results = (weighted, results) if len(weighted) == len(runs) else (runs, results.in_sample)
        self.runs, self.scenario, self.voice = runs, results.scenario, Voice(self.results)
        self.apart, self.ranking = main.basis_of(self.results), Ranking(runs, self.scenario)
        self.rows = [self._row(runs[place.model], place) for place in self.ranking.places()]
        self.unpaired = [row for row in self.rows[1:] if not self.rows[0].run.alongside(row.run)]
        self.losses, self.by_losses = self.ranking.losses, self.ranking.by_losses
        self.paired = bool(self.by_losses) or not self.unpaired
        self.silent = [row for row in self.rows if row.run.unanswered]
        shown = ("baseline_accuracy",) if self.by_losses else ("baseline_accuracy", "accuracy")
        self.figures = [f for f in headline(self.scenario) if f.metric.key not in shown]
        self.sentences = tuple(self._sentences())

    def _row(self, run: Run, place: Rank) -> ModelRow:
        """The report's own model keeps the interval that the report gives it."""
        if self._is_main(run) and self.ranking.same_mix and not run.unanswered:
            place = place._replace(accuracy=self.results.metrics.overall["accuracy"])
        return ModelRow(run, place)

    def _is_main(self, run: Run) -> bool:
        return run.view.model == self.scenario.run.view.model

    def _sentences(self) -> Iterator[str]:
        v, best = self.voice, self.rows[0]
        if not best.accuracy.defined:
            why = "The models have no cases" if self.ranking.same_mix else "No class has cases for every model"
            yield v.say(why + ", so they cannot be ranked.")
            return
        behind, trades, near = (
            [row for row in self.rows if row.place.standing == each] for each in ("behind", "trade", "near")
        )
        has, models = "shares" if self.rows[1].place.rank == 1 else "has", v.counted(len(self.rows), "model")
        merit = self.by_losses.superlative if self.by_losses else f"highest {v.term('accuracy')}{self._terms}"
        yield f"Of {models}, {_names([best])} {has} the {merit}, {formatting.figure(*self._ranked_figure(best))}."
        if near:
            yield f"There is no clear difference from {_names(near)}."
        if trades:
            yield v.say("It is a trade against {names}, better at some classes: compare them.", names=_names(trades))
        if behind:
            yield f"It is ahead of {_names(behind) if near or trades else 'every other'} by more than chance."
        if self.losses:
            yield from self._on_losses(self.losses)
        if not self.by_losses:
            yield from self._on_the_cases()

    def _ranked_figure(self, row: ModelRow) -> tuple[Estimate, Style]:
        """The figure that a model is ranked by, and its style."""
        if losses := self.by_losses:
            return losses.paired(row.index, losses.key).figure, "score"
        return row.accuracy, "percent"

    def _on_losses(self, losses: Losses) -> Iterator[str]:
        v, first, cases = self.voice, losses.order[0], losses.standings.cases
        if not self.by_losses:
            figure = formatting.figure(losses.paired(first, losses.key).figure, "score")
            name = quoted(losses.names[first], MAX_NAME_LENGTH)
            yield f"By its probabilities, {name} has the {losses.superlative}, {figure}."
        if self.silent or cases < min(run.matrix.total for run in self.runs):
            yield v.say("That is on the {cases} that every model scored.", cases=v.counted(cases, "case"))

    def _on_the_cases(self) -> Iterator[str]:
        """What a ranking by accuracy must say of unanswered cases, and of models whose cases differ."""
        v = self.voice
        if self.silent:
            yield v.say(
                "{names} left {cases} without a prediction, which the ranking counts as wrong.",
                names=_names(self.silent),
                cases=v.counted(sum(sum(row.run.unanswered) for row in self.silent), "case"),
            )
        if len(self.unpaired) == len(self.rows) - 1:
            yield v.say("The cases are not known to be the same, so the tests are unpaired and need a wider gap.")
        elif not self.ranking.same_cases:
            but = f", but for {_names(self.unpaired)}, whose test is unpaired" if self.unpaired else ""
            yield v.say("Not every model has every case, so each test takes the cases that both have{but}.", but=but)
        if not self.ranking.same_mix:
            yield v.say(
                "The class sizes differ between the models, so each is judged at the class mix of all together."
            )
        if unshared := [v.labels[i] for i in self.ranking.unshared]:
            yield v.say(
                "The ranking leaves out {names}, for which not every model has cases.", names=v.listed(unshared)
            )

    @property
    def lead(self) -> Lead:
        alone = all(row.place.standing in ("behind", "no cases") for row in self.rows[1:]) and self.rows[1].behind_best
        return Lead(
            " ".join(self.sentences[:2]),
            Badge("plain", f"{formatting.spoken(self.rows[0].name)} is best")
            if alone
            else Badge("caution", "No clear best"),
        )

    def _measured(self, run: Run, keys: set[str]) -> tuple[Tally, Metrics]:
        scenario, settings = self.scenario, self.scenario.settings
        tally = Tally(run.matrix.counts, settings.beta, scenario.ordering.order)
        if self.results.population and self._is_main(run):
            return tally, self.results.metrics
        return tally, measure_sample(scenario.sample_of(run), scenario.matrix.labels, keys, settings.vocabulary)

    @cached_property
    def _shown(self) -> list[Metrics]:
        keys = BRIEF | {figure.metric.key for figure in self.figures}
        return [self._measured(row.run, keys)[1] for row in self.rows]

    @property
    def _terms(self) -> str:
        """What sets the accuracy that ranks the models apart from the plain one."""
        mix = "" if self.ranking.same_mix else self.voice.say(" at a common class mix")
        return f"{mix} {self.results.apart(unanswered='wrong')}" if self.silent else mix

    @property
    def _accuracy_name(self) -> str:
        return metric_name("accuracy", self.scenario) + self._terms

    def _standing(self, row: ModelRow) -> str:
        is_best = self.by_losses and row.place.standing == "best"
        return "The best" if is_best else self.voice.say(_STANDINGS[row.place.standing])

    def blocks(self, everything: bool) -> Iterator[Block]:
        say, name = self.voice.say, self._accuracy_name
        if not self.rows[0].accuracy.defined:
            return
        marks = [{"plain" if row.behind_best else "main": self._ranked_figure(row)[0]} for row in self.rows]
        tick = "{:.6g}".format if self.by_losses else percent_tick
        plot = interval_chart(marks, tick, {"main": "The best, or not behind it", "plain": "Behind the best"})
        rows: list[list[Cell]] = []
        for row in self.rows:
            test = f" ({formatting.p_value(row.place.p_value or 0)})" if row.behind_best else ""
            rows.append([row.name, str(row.place.rank), Value(*self._ranked_figure(row)), self._standing(row) + test])
        yield TableBlock(
            say("The models, best first"),
            [
                say("Model"),
                "Rank",
                NAMES[self.by_losses.key] if self.by_losses else Name("accuracy", name),
                "Against the best",
            ],
            rows,
            plot=plot,
            plotted=2,
        )
        remark = "The p-values allow for the number of models, and for the best having been picked from among them."
        if self.paired:
            remark += " The tests use the pairing, so a model can be behind although its interval overlaps the best's."
        yield Remark(say(remark))
        yield from self.losses.tables() if self.losses else ()
        rows = [
            [
                row.name,
                *(Value(f.within(own), f.metric.style, "interval" if everything else "alone") for f in self.figures),
            ]
            for row, own in zip(self.rows, self._shown, strict=True)
        ]
        title = "Other metrics of each model" + (", on the cases that it answered" if self.silent else "")
        title += ", each at a threshold of its own" * (len({run.view.threshold for run in self.runs}) > 1)
        yield TableBlock(say(title), [say("Model"), *map(name_of, self.figures)], rows, wide=True)

    def sheets(self) -> Iterator[Sheet]:
        settings = self.scenario.settings
        rows: list[list[SheetCell]] = [
            [
                *(
                    row.name,
                    row.place.rank,
                    sum(row.run.hits),
                    sum(row.run.sizes),
                    sum(row.run.unanswered),
                    self._standing(row),
                ),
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
        rows = filled_cells((run.name, run) for run in self.runs)
        yield Sheet("Model counts", "The cells of each model", ["Model", "Actual", "Predicted", "Cases"], rows)
        if self.losses:
            yield self.losses.sheet()

    def method(self) -> str:
        if losses := self.by_losses:
            return self.voice.say(
                f"Models were ranked by their {NAMES[losses.key]} on the cases that all had scored, and compared with "
                "the best by a paired t test, one-sided, with Bonferroni's correction for the choice of the best and "
                "Holm's for the number of models."
            )
        test = "McNemar's exact test" if self.paired else "Fisher's exact test for independent samples"
        test = (
            test if self.paired or self.ranking.same_mix else "a normal test at the class mix of all samples together"
        )
        if self.runs[0].cases.design:
            test = "McNemar's score test" if self.paired else "a test of the difference"
            test += " at its effective size, with Student's t"
        return self.voice.say(
            f"Models were ranked by accuracy{', with unanswered cases as wrong,' if self.silent else ''} and compared "
            f"with the best by {test}, one-sided, with Bonferroni's correction for the choice of the best and Holm's "
            "for the number of models. One that is better at some classes, by the same verdict as for two, is a trade."
        )

    def _model_report(self, row: ModelRow) -> Any:
        tally, metrics = self._measured(row.run, set(CATALOGUE))
        return ModelReport(
            name=row.name,
            counts=list(map(list, row.run.matrix.counts)),
            total=tally.total,
            rank=row.place.rank,
            ranked_accuracy=row.accuracy,
            behind_best=row.behind_best,
            p_value=row.place.p_value,
            unanswered=list(row.run.unanswered) or UNSET,
            **({key: self.losses.paired(row.index, key) for key in self.losses.keys} if self.losses else {}),
            **_SHAPE.filled(metrics, self.scenario.matrix.labels, list(map(class_counts, tally.cells))),
        )

    def reply(self) -> dict[str, Any]:
        return {
            "models": [self._model_report(row) for row in sorted(self.rows, key=lambda row: row.index)],
            "ranking": RankingReport(
                self.text,
                [row.name for row in self.rows],
                self.paired,
                self.by_losses.key if self.by_losses else UNSET,
                self.results.subject.basis or UNSET,
            ),
        }
