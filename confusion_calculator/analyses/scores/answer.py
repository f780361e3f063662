"""How well the scores rank the cases, and the threshold that meets a goal."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, ClassVar

from msgspec import UNSET, UnsetType

from confusion_calculator.analyses.analysis import Answer
from confusion_calculator.analyses.scores import pictures, wording
from confusion_calculator.analyses.scores.findings import ScoreFindings
from confusion_calculator.analyses.scores.search import ThresholdSearch
from confusion_calculator.answers import formatting
from confusion_calculator.answers.blocks import Block, Cell, TableBlock, Value
from confusion_calculator.answers.leads import Badge, Lead
from confusion_calculator.answers.plots import Plot, Plots
from confusion_calculator.answers.sheets import Number, Sheet, SheetCell, estimate_entries, estimate_header
from confusion_calculator.answers.structs import estimate_with_error
from confusion_calculator.answers.voice import Voice
from confusion_calculator.core.schema import CountRows, Record, Share
from confusion_calculator.core.scores import Scores
from confusion_calculator.core.unanswered import as_class
from confusion_calculator.scenario.results import Results
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.scenario.subject import headed
from confusion_calculator.stats.class_metrics import CLASS_METRICS
from confusion_calculator.stats.curves import portable
from confusion_calculator.stats.estimate import Estimate, undefined
from confusion_calculator.stats.scored import Curves, curves_of

_AT_A_THRESHOLD = ("recall", "precision", "specificity")


class Cut(Record, frozen=True):
    """A threshold, and the matrix's counts at it."""

    threshold: float
    counts: CountRows


class ScoresReport(Record, frozen=True):
    """How well the scores rank the cases. `choice` meets a goal on these cases, and `safe_choice` on new ones."""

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
    """The curves and their areas, and the thresholds that answer a goal."""

    key = "scores"
    question = "Which threshold?"
    hint = "Curves, AUC, and the cut that meets a goal"
    needs_a_file = True
    reply_types: ClassVar[Mapping[str, Any]] = {"scores": ScoresReport}
    title = "Scores and threshold"

    @classmethod
    def of(cls, results: Results) -> "ScoresAnswer | None":
        """The answer, if the run has scores."""
        curves = curves_of(results.scenario.run, results.settings.level)
        return cls(curves, results) if curves else None

    @classmethod
    def recommended(cls, scenario: Scenario) -> Scenario:
        """The scenario at the threshold that meets its goal on these cases, if there is one."""
        curves = scenario.goal and curves_of(scenario.run, scenario.settings.level)
        if not curves or (search := ThresholdSearch(curves, scenario)).choice is None:
            return scenario
        return scenario.viewed(threshold=float(wording.threshold(curves.counted, search.run_step(search.choice))))

    def __init__(self, curves: Curves, results: Results) -> None:
        sample_results = results.before_handover.in_sample
        self.apart, results = results.basis_of(sample_results), sample_results
        self.curves, self.goal, self.results, self.voice = curves, results.scenario.goal, results, Voice(results)
        self.scores, self.search = curves.scores, ThresholdSearch(curves, results.scenario)
        self.auc, self.average_precision = curves.auc, curves.average_precision
        self.difference = curves.difference() if self.auc.defined else None
        # The phrases that headings add where the curves are of another class than the report's positive one, and where
        # a threshold's figures count the cases without a score as not flagged.
        self.class_phrase = results.apart(positive=results.labels[self.scores.positive]) if self.search.turned else ""
        self.unscored_phrase = results.apart(unanswered="not_flagged") if any(self.scores.unscored) else ""
        self.findings = ScoreFindings(self.voice, curves, self.difference, self.search, self.unscored_phrase)
        self.sentences = tuple(wording.sentences(self.findings))

    @property
    def lead(self) -> Lead | None:
        """The goal's threshold, or else the better of two scores. Scores alone ask nothing more than a matrix does."""
        if self.goal and self.auc.defined:
            badge = (
                Badge("caution", "Goal out of reach")
                if self.search.choice is None
                else Badge("plain", f"Threshold {self.threshold_text(self.search.choice)}")
            )
            return Lead(next(wording.goal(self.findings, self.goal)), badge)
        if self.difference is None:
            return None
        badge = Badge("caution", "No clear winner")
        if self.difference.is_clear:
            ahead = self.difference.name if self.difference.gap.numbers[0] > 0 else self.scores.name
            badge = Badge("plain", f"{formatting.spoken(ahead)} ranks better")
        return Lead(wording.difference(self.findings, self.difference), badge)

    @property
    def offers(self) -> list[tuple[str, int]]:
        """What each threshold that answers the goal is called, and its step in the search."""
        named = {"Meets the goal here": self.search.choice, "Keeps it on new cases": self.search.safe_choice}
        return [(name, step) for name, step in named.items() if step is not None]

    @property
    def areas(self) -> list[tuple[str, Estimate]]:
        """AUC, average precision and any difference from a second score's AUC, each with its name."""
        named = [("Area under the ROC curve (AUC)", self.auc)]
        named.append((headed("Average precision", self.class_phrase), self.average_precision))
        if self.difference:
            named.append((f"AUC of {self.difference.name} minus that of {self.scores.name}", self.difference.gap))
        return named

    @cached_property
    def _second_area(self) -> list[tuple[str, Estimate]]:
        """The other score's AUC with its interval, if its cases are at hand."""
        run, name = self.curves.run, self.difference and self.difference.name
        second_runs = (run.of_model(i) for i, model in enumerate(run.cases.models) if model.name == name)
        return [
            (f"AUC of {name}", curves.auc) for second in second_runs if (curves := curves_of(second, self.curves.level))
        ]

    def threshold_text(self, step: int) -> str:
        """The threshold at a step of the search."""
        return wording.threshold(self.scores, self.search.run_step(step))

    def plots(self) -> list[Plot]:
        """The histogram of scores and, where both classes have cases, the two curves."""
        scores, v, labels = self.scores, self.voice, self.results.labels
        if not any(scores.steps.sizes):
            return []
        plots = [pictures.spread_of_scores(scores, (labels[scores.positive], labels[1 - scores.positive]))]
        if self.auc.defined:
            of_class = f" of {v.labels[scores.positive]}" if self.search.turned else ""
            terms = v.term("precision") + of_class, v.term("recall") + of_class
            plots += [pictures.roc(scores, terms[1]), pictures.precision_recall(scores, terms)]
        return plots

    def blocks(self, everything: bool) -> Iterator[Block]:
        """The plots, the thresholds for any goal, and the areas."""
        yield Plots(self.plots())
        if self.offers:
            names = [self.voice.term(key) for key in _AT_A_THRESHOLD]
            header: list[Cell] = ["Threshold", "Value", *map(formatting.capitalized, names)]
            rows = [[name, *self._figures_at(step)] for name, step in self._thresholds]
            sought = self.results.labels[self.search.scores.positive]
            yield TableBlock(headed(f"Thresholds for {sought}, on these cases", self.unscored_phrase), header, rows)
        areas: list[list[Cell]] = [
            [
                name,
                Value(figure, "score", "change" if self.difference and figure is self.difference.gap else "interval"),
            ]
            for name, figure in (*self.areas[:2], *self._second_area, *self.areas[2:])
        ]
        yield TableBlock("Over all thresholds", ["Figure", "Value"], areas)

    @property
    def _thresholds(self) -> list[tuple[str, int]]:
        """The present threshold and then the offers, each as its name and its step in the search."""
        return [("Now", self.search.scores.step), *self.offers]

    def _figures_at(self, step: int) -> list[Cell]:
        """The threshold's figures, made as the report's own would be there."""
        scenario, sought, text = self.results.scenario, self.search.scores.positive, self.threshold_text(step)
        sample = scenario.sample_of(as_class(scenario.run.viewed(threshold=float(text)), 1 - sought))
        cells: list[Cell] = [text]
        for metric in (CLASS_METRICS[key] for key in _AT_A_THRESHOLD):
            part, whole = metric.parts(sample.tally.cells[sought])
            figure = sample.class_estimate(metric, sought, part, whole) if whole else undefined("nothing is flagged")
            cells.append(Value(figure, "percent"))
        return cells

    def sheets(self) -> Iterator[Sheet]:
        """The areas and thresholds, and the counts at each threshold."""
        rows = [[name, *estimate_entries(figure, "score")] for name, figure in (*self.areas, *self._second_area)]
        if self.difference and self.difference.p_value is not None:
            rows.append(["p of DeLong's paired test", Number(self.difference.p_value, "ratio")])
        named = [(name, self.search.run_step(step)) for name, step in self._thresholds]
        rows += [[f"Threshold: {name.lower()}", self._exact(self.scores, step)] for name, step in named]
        yield Sheet("Scores", self.title, ["Figure", *estimate_header(self.results.settings)], rows)
        scores = portable(self.curves.counted)
        steps = scores.steps
        curve: list[list[SheetCell]] = [
            [self._exact(scores, step), *(count for row in steps.counts_at(step, 0) for count in row)]
            for step in range(len(steps) + 1)
        ]
        yield Sheet(
            "Curves",
            headed("The counts at each threshold", self.class_phrase),
            ["Threshold", "TP", "FN", "FP", "TN"],
            curve,
        )

    @staticmethod
    def _exact(scores: Scores, step: int) -> Number:
        """A step's threshold, unrounded."""
        return Number(scores.steps.threshold_of(step), "ratio")

    def method(self) -> str:
        """How the predictions, the areas' intervals and any goal's threshold were made."""
        text = (
            f"A case was predicted as {self.results.labels[self.scores.positive]} where {self.scores.name} was "
            f"{wording.rule(self.scores)}. AUC has DeLong's interval on the logit scale, and "
            "average precision a Wilson interval at the effective sample size that the delta method gives."
        )
        if self.search.choice == self.search.scores.step:
            text += " That threshold was chosen on the same cases, to meet a goal, so its figures are optimistic."
            if self.unscored_phrase:
                text += " For the goal, a case without a score counted as not flagged."
        if self.difference and self.difference.p_value is not None:
            text += " The two areas were compared by DeLong's paired test."
        if self.results.extent:
            text += " Each case's part in an area was weighted and summed by unit, as Obuchowski (1997) does."
        if self.search.safe_choice is not None:
            text += " The threshold for new cases is "
            if self.goal and self.goal.precision:
                text += "the most lenient whose flagged cases pass an exact binomial test"
            else:
                text += "an order statistic of the positives' scores, by the exact binomial bound"
            text += " at their effective number." if self.results.extent else "."
        return text

    def reply(self) -> dict[str, Any]:
        """The `scores` of the reply."""
        scores, search, optional_fields = self.curves.counted, self.search, dict[str, Any]()

        def cut(step: int | None) -> Cut | None:
            if step is None:
                return None
            step = search.run_step(step)
            return Cut(scores.steps.threshold_of(step), list(map(list, scores.steps.counts_at(step, scores.positive))))

        if self.difference:
            optional_fields["auc_difference"] = estimate_with_error(self.difference.gap)
            optional_fields["delong_p_value"] = self.difference.p_value
        if self.goal:
            optional_fields["choice"] = cut(search.choice)
            if self.goal.recall or self.goal.precision:
                optional_fields["safe_choice"] = cut(search.safe_choice)
        areas = estimate_with_error(self.auc), self.average_precision
        positive = self.results.labels[scores.positive]
        return {"scores": ScoresReport(scores.name, positive, scores.threshold, *areas, self.text, **optional_fields)}
