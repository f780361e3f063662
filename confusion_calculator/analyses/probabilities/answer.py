"""Whether a model's probabilities can be taken at their word, and how good they are."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, ClassVar

from msgspec import UNSET, UnsetType

from confusion_calculator.analyses.analysis import Answer
from confusion_calculator.analyses.probabilities import wording
from confusion_calculator.analyses.probabilities.pictures import reliability
from confusion_calculator.answers.blocks import Block, Cell, Remark, TableBlock, Value
from confusion_calculator.answers.formatting import count, percent
from confusion_calculator.answers.leads import Lead
from confusion_calculator.answers.plots import Plots
from confusion_calculator.answers.sheets import Number, Sheet, SheetCell, estimate_entries, estimate_header
from confusion_calculator.answers.voice import Voice
from confusion_calculator.core.limits import MAX_GROUPS_SHOWN
from confusion_calculator.core.schema import Record, Share, Whole
from confusion_calculator.scenario.results import Results
from confusion_calculator.stats.estimate import Estimate, undefined
from confusion_calculator.stats.metric import Style
from confusion_calculator.stats.probabilities.calibration import CalibrationVerdict
from confusion_calculator.stats.probabilities.figures import ProbabilityFigures
from confusion_calculator.stats.probabilities.losses import NAMES, TOP_K


class CurvePoint(Record, frozen=True):
    """A bin of the reliability curve. The limits of `observed` are the band, which holds for all bins at once."""

    probability: Share
    observed: Estimate
    share_of_cases: Share


class GroupProbabilities(Record, frozen=True):
    """One group's figures. Its verdict allows for the number of groups."""

    name: str
    cases: Whole
    verdict: CalibrationVerdict
    calibration_error: Estimate
    brier: Estimate
    log_loss: Estimate


class ProbabilitiesReport(Record, frozen=True):
    """How good the probabilities are. Where the figures are withheld, each is undefined with the reason, and there is
    no verdict.
    """

    summary: str
    verdict: CalibrationVerdict | None
    cases: Whole
    # The cases whose actual class was given a probability of 0.
    zeros: Whole
    calibration_error: Estimate
    brier: Estimate
    log_loss: Estimate
    auc: Estimate
    top_k: dict[str, Estimate]
    curve: list[CurvePoint]
    slope: Estimate | UnsetType = UNSET
    groups: list[GroupProbabilities] | UnsetType = UNSET


class ProbabilitiesAnswer(Answer):
    """The verdict on calibration, with the reliability curve and the losses."""

    key = "probabilities"
    question = "Can I trust its probabilities?"
    hint = "Calibration, Brier score and log loss"
    needs_a_file = True
    reply_types: ClassVar[Mapping[str, Any]] = {"probabilities": ProbabilitiesReport}
    title = "Probabilities"

    @classmethod
    def of(cls, results: Results) -> "ProbabilitiesAnswer":
        """The answer. Where the probabilities cannot be judged, it says why."""
        return cls(results)

    def __init__(self, results: Results) -> None:
        scenario = results.scenario
        self.results, self.voice, self.withheld = results, Voice(results), scenario.why_probabilities_wait
        self.figures = None
        if not self.withheld:
            self.figures = ProbabilityFigures.of(scenario.run, results.settings.level, scenario.known_positive)
        if self.figures:
            self.apart = results.apart(handover=None)
            self.sentences = tuple(wording.sentences(self.figures, self.voice, self.groups))
            return
        lacking = "only the file has them for these cases" if scenario.run.cases.stated.assessed else "no case has any"
        self.withheld = self.voice.say(self.withheld or lacking)
        self.sentences = (f"The probabilities are not judged, since {self.withheld}.",)

    @property
    def lead(self) -> Lead | None:
        """Always None, since probabilities alone ask nothing more than a matrix does."""
        return None

    @cached_property
    def groups(self) -> dict[str, ProbabilityFigures]:
        """The figures of each group that has probabilities, unless the groups are too many for a table."""
        run, level = self.results.scenario.run, self.results.settings.level
        if not self.figures or len(run.groups) > MAX_GROUPS_SHOWN:
            return {}
        positive = self.figures.positive
        return {
            name: of_group
            for name, group in run.groups.items()
            if (of_group := ProbabilityFigures.of(group, level, positive))
        }

    def _named(self, figures: ProbabilityFigures) -> Iterator[tuple[str, Estimate, Style, str]]:
        """Each figure's name, value and style, and what it means."""
        yield "Calibration error", figures.calibration_error, "percent", wording.MEANINGS["calibration_error"]
        for key in figures.keys:
            name = "Macro AUC" if key == "auc" and figures.positive is None else NAMES[key]
            meaning = wording.MEANINGS["top_k" if key in TOP_K else key].format(k=TOP_K.get(key))
            yield name, figures.figure(key), "percent" if key in TOP_K else "score", self.voice.say(meaning)

    def _bins_header(self, figures: ProbabilityFigures) -> list[str]:
        outcome = "Right" if figures.positive is None else f"Actually {self.results.labels[figures.positive]}"
        return ["When it says", outcome, self.voice.say("Share of cases")]

    def blocks(self, everything: bool) -> Iterator[Block]:
        """The reliability curve, the figures, and each group's verdict."""
        if (figures := self.figures) is None:
            return
        yield Plots([reliability(figures, self.voice)])
        rows: list[list[Cell]] = [
            [name, Value(figure, style, aside=meaning)] for name, figure, style, meaning in self._named(figures)
        ]
        yield TableBlock("How good the probabilities are", ["Figure", "Value"], rows)
        if everything:
            rows = [[percent(at), Value(seen, "percent"), percent(share)] for at, seen, share in figures.curve]
            yield TableBlock("The reliability curve", self._bins_header(figures), rows)
        if self.groups:
            yield self._groups_table(figures)
            yield Remark("These verdicts allow for the number of groups.")

    def _groups_table(self, figures: ProbabilityFigures) -> TableBlock:
        keys = figures.keys[:2]
        rows: list[list[Cell]] = [
            [
                name,
                count(of_group.assessment.cases),
                wording.VERDICTS[of_group.verdict(len(self.groups))],
                Value(of_group.calibration_error, "percent"),
                *(Value(of_group.figure(key), "score") for key in keys),
            ]
            for name, of_group in self.groups.items()
        ]
        header = ["Group", self.voice.say("Cases"), "Verdict", "Calibration error", *(NAMES[key] for key in keys)]
        return TableBlock("The probabilities in each group", header, rows, wide=True)

    def sheets(self) -> Iterator[Sheet]:
        """The figures of all cases and of each group, and the reliability curve's bins."""
        if (figures := self.figures) is None:
            return
        settings = self.results.settings
        rows: list[list[SheetCell]] = [
            [group, name, *estimate_entries(figure, style)]
            for group, of_group in [("all cases", figures), *self.groups.items()]
            for name, figure, style, _ in self._named(of_group)
        ]
        yield Sheet("Probabilities", self.title, ["Of", "Figure", *estimate_header(settings)], rows)
        stated, outcome, share = self._bins_header(figures)
        rows = [
            [Number(at, "percent"), Number(weight, "percent"), *estimate_entries(seen, "percent")]
            for at, seen, weight in figures.curve
        ]
        yield Sheet("Reliability", "The reliability curve", [stated, share, *estimate_header(settings, outcome)], rows)

    def method(self) -> str:
        """How calibration was judged. Empty where it was not."""
        return self.voice.say(wording.method(self.figures)) if self.figures else ""

    def reply(self) -> dict[str, Any]:
        """The `probabilities` of the reply."""
        if (figures := self.figures) is None:
            none = undefined(self.withheld, unbounded=True)
            return {"probabilities": ProbabilitiesReport(self.text, None, 0, 0, none, none, none, none, {}, [])}
        groups = [
            GroupProbabilities(
                name,
                of_group.assessment.cases,
                of_group.verdict(len(self.groups)),
                of_group.calibration_error,
                of_group.figure("brier"),
                of_group.figure("log_loss"),
            )
            for name, of_group in self.groups.items()
        ]
        report = ProbabilitiesReport(
            self.text,
            figures.verdict(),
            figures.assessment.cases,
            figures.assessment.zeros,
            figures.calibration_error,
            figures.figure("brier"),
            figures.figure("log_loss"),
            figures.figure("auc"),
            {str(k): figures.figure(key) for key, k in TOP_K.items() if key in figures.keys},
            [CurvePoint(*point) for point in figures.curve],
            figures.figure("slope") if "slope" in figures.keys else UNSET,
            groups or UNSET,
        )
        return {"probabilities": report}
