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
from confusion_calculator.answers.figures import headline, metric_name
from confusion_calculator.answers.leads import Badge, Lead
from confusion_calculator.answers.sheets import (
    Sheet,
    SheetCell,
    estimate_entries,
    estimate_header,
    filled_cells,
    name_entries,
    number_entry,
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


@dataclass(frozen=True)
class ModelRow:
    """One model's run, and its place in the ranking."""

    run: Run
    place: Rank

    @property
    def accuracy(self) -> Estimate:
        """Its accuracy at the common class mix, with unanswered cases as wrong."""
        return self.place.accuracy

    @property
    def behind_best(self) -> bool:
        """Whether it is behind the best by more than chance, and not a trade."""
        return self.place.standing == "behind"

    @property
    def index(self) -> int:
        """Its place among the models as they were given."""
        return self.place.model

    @property
    def name(self) -> str:
        """The model's name."""
        return self.run.name


class RankingReport(Record, frozen=True):
    """The order of the models, and whether their tests are paired."""

    summary: str
    best_first: list[str]
    paired: bool
    # Given where it is not accuracy.
    by: Literal["brier", "auc"] | UnsetType = UNSET
    basis: Basis | UnsetType = UNSET


class _Ranked(Record, frozen=True):
    """A model's counts and rank.

    `ranked_accuracy` counts unanswered cases as wrong. The p-value, against the best, allows for every pair.
    """

    name: str
    counts: CountRows
    total: Whole
    rank: Whole
    ranked_accuracy: Estimate
    behind_best: bool
    p_value: Share | None


_SHAPE = structs.MetricsShape("ModelClass", structs.COUNT_FIELDS)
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
    """The models from the best down, each tested against the best."""

    key = "models"
    question = "Which model is best?"
    hint = "A ranking, and those that are behind"
    needs_a_file = True
    reply_types: ClassVar[Mapping[str, Any]] = {"models": GenericAlias(list, ModelReport), "ranking": RankingReport}
    title = "Several models"

    @classmethod
    def of(cls, results: Results) -> "ModelsAnswer | None":
        """The answer, if the view ranks several models. They are judged before any hand-over."""
        run = results.scenario.run.before_handover
        return cls(list(map(run.of_model, run.view.ranked)), results) if run.view.ranked else None

    @classmethod
    def recommended(cls, scenario: Scenario) -> Scenario:
        """The scenario with the best model in view, unless it compares two runs or hands cases over."""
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
        self.with_unanswered = [row for row in self.rows if row.run.unanswered]
        left_out = ("baseline_accuracy",) if self.by_losses else ("baseline_accuracy", "accuracy")
        self.figures = [f for f in headline(self.scenario) if f.metric.key not in left_out]
        self.sentences = tuple(self._sentences())

    def _row(self, run: Run, place: Rank) -> ModelRow:
        """A model's row. The report's own model keeps the interval that the report gives it."""
        if self._is_main(run) and self.ranking.same_mix and not run.unanswered:
            place = place._replace(accuracy=self.results.metrics.overall["accuracy"])
        return ModelRow(run, place)

    def _is_main(self, run: Run) -> bool:
        """Whether this is the model that the rest of the report is about."""
        return run.view.model == self.scenario.run.view.model

    def _sentences(self) -> Iterator[str]:
        v, best = self.voice, self.rows[0]
        if not best.accuracy.defined:
            why = "The models have no cases" if self.ranking.same_mix else "No class has cases for every model"
            yield v.say(why + ", so they cannot be ranked.")
            return
        behind, trades, near = (
            [row for row in self.rows if row.place.standing == standing] for standing in ("behind", "trade", "near")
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
        """Which model has the best probabilities, and on which cases they were judged."""
        v, first, cases = self.voice, losses.order[0], losses.standings.cases
        if not self.by_losses:
            figure = formatting.figure(losses.paired(first, losses.key).figure, "score")
            name = quoted(losses.names[first], MAX_NAME_LENGTH)
            yield f"By its probabilities, {name} has the {losses.superlative}, {figure}."
        if self.with_unanswered or cases < min(run.matrix.total for run in self.runs):
            yield v.say("That is on the {cases} that every model scored.", cases=v.counted(cases, "case"))

    def _on_the_cases(self) -> Iterator[str]:
        """What a ranking by accuracy must say of unanswered cases, and of models whose cases differ."""
        v = self.voice
        if self.with_unanswered:
            yield v.say(
                "{names} left {cases} without a prediction, which the ranking counts as wrong.",
                names=_names(self.with_unanswered),
                cases=v.counted(sum(sum(row.run.unanswered) for row in self.with_unanswered), "case"),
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
        """The best model, and whether it is clearly ahead of all the others."""
        clearly_best = (
            all(row.place.standing in ("behind", "no cases") for row in self.rows[1:]) and self.rows[1].behind_best
        )
        badge = Badge("caution", "No clear best")
        if clearly_best:
            badge = Badge("plain", f"{formatting.spoken(self.rows[0].name)} is best")
        return Lead(" ".join(self.sentences[:2]), badge)

    def _measured(self, run: Run, keys: set[str]) -> Metrics:
        """A model's metrics. At the real class sizes, the report's own model keeps the report's."""
        if self.results.population and self._is_main(run):
            return self.results.metrics
        scenario = self.scenario
        return measure_sample(scenario.sample_of(run), scenario.matrix.labels, keys, scenario.settings.vocabulary)

    @cached_property
    def _shown(self) -> list[Metrics]:
        """Each row's metrics, for the table of other metrics."""
        keys = BRIEF | {figure.metric.key for figure in self.figures}
        return [self._measured(row.run, keys) for row in self.rows]

    @property
    def _terms(self) -> str:
        """What sets the accuracy that ranks the models apart from the plain one."""
        mix = "" if self.ranking.same_mix else self.voice.say(" at a common class mix")
        return f"{mix} {self.results.apart(unanswered='wrong')}" if self.with_unanswered else mix

    @property
    def _accuracy_name(self) -> str:
        return metric_name("accuracy", self.scenario) + self._terms

    def _standing(self, row: ModelRow) -> str:
        """A model's cell under "Against the best"."""
        is_best = self.by_losses and row.place.standing == "best"
        return "The best" if is_best else self.voice.say(_STANDINGS[row.place.standing])

    def blocks(self, everything: bool) -> Iterator[Block]:
        """The ranking with its chart, any losses, and each model's other metrics."""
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
        if self.losses:
            yield from self.losses.tables()
        rows = [
            [
                row.name,
                *(
                    Value(f.within(metrics), f.metric.style, "interval" if everything else "alone")
                    for f in self.figures
                ),
            ]
            for row, metrics in zip(self.rows, self._shown, strict=True)
        ]
        title = "Other metrics of each model" + (", on the cases that it answered" if self.with_unanswered else "")
        if len({run.view.threshold for run in self.runs}) > 1:
            title += ", each at a threshold of its own"
        yield TableBlock(say(title), [say("Model"), *map(name_of, self.figures)], rows, wide=True)

    def sheets(self) -> Iterator[Sheet]:
        """The ranking, each model's metrics and cells, and any losses."""
        settings = self.scenario.settings
        rows: list[list[SheetCell]] = [
            [
                row.name,
                row.place.rank,
                sum(row.run.hits),
                sum(row.run.sizes),
                sum(row.run.unanswered),
                self._standing(row),
                number_entry(row.place.p_value, "ratio"),
                *estimate_entries(row.accuracy, "percent"),
            ]
            for row in self.rows
        ]
        header = ["Model", "Rank", "Right", "Cases", "Unanswered", "Against the best", "Adjusted p"]
        yield Sheet("Models", self.title, [*header, *estimate_header(settings, self._accuracy_name)], rows)
        rows = [
            [row.name, *name_entries(f), *estimate_entries(f.within(metrics), f.metric.style)]
            for row, metrics in zip(self.rows, self._shown, strict=True)
            for f in self.figures
        ]
        header = ["Model", "Metric", "Of", *estimate_header(settings)]
        yield Sheet("Model metrics", "Other metrics of each model", header, rows)
        rows = filled_cells((run.name, run) for run in self.runs)
        yield Sheet("Model counts", "The cells of each model", ["Model", "Actual", "Predicted", "Cases"], rows)
        if self.losses:
            yield self.losses.sheet()

    def method(self) -> str:
        """What the models were ranked by, and how each was tested against the best."""
        if losses := self.by_losses:
            return self.voice.say(
                f"Models were ranked by their {NAMES[losses.key]} on the cases that all had scored, and compared with "
                "the best by a paired t test, one-sided, with Bonferroni's correction for the choice of the best and "
                "Holm's for the number of models."
            )
        if self.runs[0].cases.design:
            test = "McNemar's score test" if self.paired else "a test of the difference"
            test += " at its effective size, with Student's t"
        elif self.paired:
            test = "McNemar's exact test"
        elif self.ranking.same_mix:
            test = "Fisher's exact test for independent samples"
        else:
            test = "a normal test at the class mix of all samples together"
        unanswered = ", with unanswered cases as wrong," if self.with_unanswered else ""
        return self.voice.say(
            f"Models were ranked by accuracy{unanswered} and compared "
            f"with the best by {test}, one-sided, with Bonferroni's correction for the choice of the best and Holm's "
            "for the number of models. One that is better at some classes, by the same verdict as for two, is a trade."
        )

    def _model_report(self, row: ModelRow) -> Any:
        metrics = self._measured(row.run, set(CATALOGUE))
        return ModelReport(
            name=row.name,
            rank=row.place.rank,
            ranked_accuracy=row.accuracy,
            behind_best=row.behind_best,
            p_value=row.place.p_value,
            **({key: self.losses.paired(row.index, key) for key in self.losses.keys} if self.losses else {}),
            **_SHAPE.filled_with_counts(metrics, self.scenario.matrix.labels, row.run),
        )

    def reply(self) -> dict[str, Any]:
        """The `models` of the reply, in their own order, and its `ranking`."""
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
