"""How well the scores rank the cases, and the threshold that meets a goal."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from msgspec import UNSET, UnsetType

from confusion_calculator.analyses.analysis import Answer
from confusion_calculator.analyses.scores import goals, pictures, wording
from confusion_calculator.answers import formatting
from confusion_calculator.answers.blocks import Block, Cell, Table, Value
from confusion_calculator.answers.leads import Badge, Lead
from confusion_calculator.answers.plots import Plot, Plots
from confusion_calculator.answers.sheets import Entry, Number, Sheet, estimate_entries, estimate_header
from confusion_calculator.answers.structs import estimate_with_error
from confusion_calculator.answers.voice import Voice
from confusion_calculator.core.schema import CountRows, Record, Share
from confusion_calculator.core.scores import Scores
from confusion_calculator.scenario.results import Results
from confusion_calculator.stats.contrasts import share_of
from confusion_calculator.stats.curves import portable
from confusion_calculator.stats.estimate import Estimate, undefined
from confusion_calculator.stats.metric import Style
from confusion_calculator.stats.scored import Curves, curves_of


class Cut(Record, frozen=True):
    threshold: float
    counts: CountRows


class ScoresReport(Record, frozen=True):
    name: str
    positive: str
    threshold: float
    auc: Estimate
    average_precision: Estimate
    summary: str
    auc_difference: Estimate | UnsetType = UNSET
    delong_p_value: Share | UnsetType | None = UNSET
    choice: Cut | UnsetType | None = UNSET
    safe_choice: Cut | UnsetType | None = UNSET


class ScoresAnswer(Answer):
    key = "scores"
    question = "Which threshold?"
    hint = "Curves, AUC, and the cut that meets a goal"
    needs_a_file = True
    reply_types: ClassVar[Mapping[str, Any]] = {"scores": ScoresReport}
    title = "Scores and threshold"

    @classmethod
    def of(cls, results: Results) -> "ScoresAnswer | None":
        curves = curves_of(results.scenario.run, results.settings.level)
        return cls(curves, results) if curves else None

    def __init__(self, curves: Curves, results: Results) -> None:
        self.curves, self.goal, self.results, self.voice = curves, results.scenario.goal, results, Voice(results)
        # Shares come from the first, which has the weights in it, and numbers of cases from the second.
        self.scores, self.counted = curves.scores, curves.counted
        self.auc, self.average_precision = curves.auc, curves.average_precision
        self.difference = curves.difference() if self.auc.defined else None
        self.prevalence = _real_prevalence(results, self.scores.positive)
        self.choice = self.safe_choice = None
        self.positives_worth = 0.0
        if self.goal and self.auc.defined:
            self.choice = goals.chosen_step(self.scores, self.goal, self.prevalence)
            if self.goal.recall:
                confidence = results.settings.confidence
                self.positives_worth = curves.positives_worth(self.choice or 0, 1 - confidence)
                self.safe_choice = goals.safe_step(self.scores, self.goal.recall, confidence, self.positives_worth)
        self.sentences = tuple(wording.sentences(self))

    @property
    def lead(self) -> Lead | None:
        """Scores alone ask nothing more than a matrix does."""
        if self.goal and self.auc.defined:
            badge = (
                Badge("caution", "Goal out of reach")
                if self.choice is None
                else Badge("plain", f"Threshold {self.threshold_text(self.choice)}")
            )
            return Lead(next(wording.goal(self, self.goal)), badge)
        if self.difference is None:
            return None
        badge = Badge("caution", "Too close to call")
        if self.difference.is_clear:
            ahead = self.difference.name if self.difference.gap.numbers[0] > 0 else self.scores.name
            badge = Badge("good", f"{formatting.spoken(ahead)} ranks better")
        return Lead(wording.difference(self, self.difference), badge)

    @property
    def offers(self) -> list[tuple[str, int]]:
        """What each threshold that answers the goal is called, and its step."""
        named = {"Meets the goal here": self.choice, "Keeps it on new cases": self.safe_choice}
        return [(name, step) for name, step in named.items() if step is not None]

    @property
    def areas(self) -> list[tuple[str, Estimate]]:
        named = [("Area under the ROC curve (AUC)", self.auc), ("Average precision", self.average_precision)]
        if self.difference:
            named.append((f"AUC of {self.difference.name} minus that of {self.scores.name}", self.difference.gap))
        return named

    def threshold_text(self, step: int) -> str:
        return wording.threshold(self.scores, step)

    def plots(self) -> list[Plot]:
        scores, v, labels = self.scores, self.voice, self.results.labels
        if not any(scores.steps.sizes):
            return []
        found = [pictures.spread_of_scores(scores, (labels[scores.positive], labels[1 - scores.positive]))]
        if self.auc.defined:
            terms = v.term("precision"), v.term("recall")
            found += [pictures.roc(scores, terms[1]), pictures.precision_recall(scores, terms)]
        return found

    def blocks(self, everything: bool) -> Iterator[Block]:
        yield Plots(self.plots())
        if self.offers:
            names = [self.voice.term(key) for key in ("recall", "precision", "specificity")]
            header: list[Cell] = ["Threshold", "Value", *(name[0].upper() + name[1:] for name in names)]
            rows = [[name, *self._figures_at(step)] for name, step in [("Now", self.scores.step), *self.offers]]
            unscored = ", with those that have no score as not flagged" * any(self.scores.unscored)
            yield Table(f"Thresholds, on these cases{unscored}", header, rows)
        areas: list[list[Cell]] = [
            [name, Value(figure, "score", "change" if i == 2 else "interval")]
            for i, (name, figure) in enumerate(self.areas)
        ]
        yield Table("Over all thresholds", ["Figure", "Value"], areas)

    def _figures_at(self, step: int) -> list[Cell]:
        level, unflagged = self.results.settings.level, undefined("nothing is flagged")
        figures = (share_of(hits, level) if hits.weight else unflagged for hits in self.curves.rates_at(step))
        return [wording.threshold(self.scores, step), *(Value(figure, "percent") for figure in figures)]

    def sheets(self) -> Iterator[Sheet]:
        style: Style = "score"
        rows = [[name, *estimate_entries(figure, style)] for name, figure in self.areas]
        if self.difference and self.difference.p_value is not None:
            rows.append(["p of DeLong's paired test", Number(self.difference.p_value, "ratio")])
        named = [("Now", self.scores.step), *self.offers]
        rows += [[f"Threshold: {name.lower()}", self._exact(self.scores, step)] for name, step in named]
        yield Sheet("Scores", self.title, ["Figure", *estimate_header(self.results.settings)], rows)
        scores = portable(self.counted)
        steps = scores.steps
        curve: list[list[Entry]] = [
            [self._exact(scores, step), *(count for row in steps.counts_at(step, 0) for count in row)]
            for step in range(len(steps) + 1)
        ]
        yield Sheet("Curves", "The counts at each threshold", ["Threshold", "TP", "FN", "FP", "TN"], curve)

    @staticmethod
    def _exact(scores: Scores, step: int) -> Number:
        return Number(scores.steps.threshold_of(step), "ratio")

    def method(self) -> str:
        side = "at or below" if self.scores.steps.low else "at or above"
        said = (
            f"A case was predicted as {self.results.labels[self.scores.positive]} where {self.scores.name} was {side} "
            f"{wording.threshold(self.scores, self.scores.step)}. AUC has DeLong's interval on the logit scale, and "
            "average precision a Wilson interval at the effective sample size that the delta method gives."
        )
        if self.difference and self.difference.p_value is not None:
            said += " The two areas were compared by DeLong's paired test."
        if self.results.extent:
            said += " Each case's part in an area was weighted and summed by unit, as Obuchowski (1997) does."
        safe = (
            " The threshold for new cases is an order statistic of the positives' scores, by the exact binomial bound."
        )
        safe = f"{safe[:-1]} at their effective number." if self.results.extent else safe
        return said + (safe if self.safe_choice is not None else "")

    def reply(self) -> dict[str, Any]:
        scores, more = self.counted, dict[str, Any]()

        def cut(step: int | None) -> Cut | None:
            if step is None:
                return None
            return Cut(scores.steps.threshold_of(step), list(map(list, scores.steps.counts_at(step, scores.positive))))

        if self.difference:
            more |= {
                "auc_difference": estimate_with_error(self.difference.gap),
                "delong_p_value": self.difference.p_value,
            }
        if self.goal:
            more |= {"choice": cut(self.choice)} | ({"safe_choice": cut(self.safe_choice)} if self.goal.recall else {})
        areas = estimate_with_error(self.auc), self.average_precision
        positive = self.results.labels[scores.positive]
        return {"scores": ScoresReport(scores.name, positive, scores.threshold, *areas, self.text, **more)}


def _real_prevalence(results: Results, positive: int) -> float | None:
    population = results.scenario.population
    if population is None or population.of != "actual":
        return None
    return population.sizes[positive] / sum(population.sizes)
