"""Whether a judge, such as an LLM grader, agrees with people as well as they agree with each other."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, ClassVar

from confusion_calculator.analyses.analysis import Answer
from confusion_calculator.analyses.raters.reply import JudgeClass, JudgeReport
from confusion_calculator.answers import formatting
from confusion_calculator.answers.blocks import Block, Cell, Remark, TableBlock, Value
from confusion_calculator.answers.formatting import listed, percent
from confusion_calculator.answers.leads import Badge, Lead
from confusion_calculator.answers.sheets import Sheet, SheetCell, estimate_entries, estimate_header
from confusion_calculator.answers.voice import Voice
from confusion_calculator.core.cases import MAJORITY
from confusion_calculator.core.phrases import counted
from confusion_calculator.core.raters import missed_by, with_pair
from confusion_calculator.scenario.results import Results
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.metric import Style
from confusion_calculator.stats.raters.agreement import MARGIN, Judge, JudgeVerdict

# For each verdict, its badge and the end of its sentence.
_VERDICTS: dict[JudgeVerdict, tuple[Badge, str]] = {
    "as_good": (Badge("good", "As good as a person"), "which is as good as a person"),
    "worse": (Badge("bad", "Worse than a person"), "which is clearly worse"),
    "unclear": (Badge("caution", "Cannot tell yet"), "and we cannot tell yet whether that is as good"),
}
# A judge is said to give a label "almost never" if it does so under this share of the times that people do.
_ALMOST_NEVER = 0.15
# With more than this share of the items unanswered, the lead says so.
_MANY_BLANKS = 0.05


def _opening(judge: Judge, voice: Voice) -> Iterator[str]:
    """The verdict, and the label on which the judge is weakest."""
    people = judge.people
    yield f"People agree with each other on {percent(people.figures['observed'].numbers[0])} of items."
    name = "The judge" if judge.name.casefold() == "judge" else f"The judge {judge.name}"
    basis = ""
    if people.scale and judge.verdict != "unclear":
        basis = " once distances are allowed for"
    elif judge.verdict == "worse" and judge.observed.numbers[0] >= people.figures["observed"].numbers[1]:
        basis = " once chance is allowed for"
    yield f"{name} agrees with them on {percent(judge.observed.numbers[0])}, {_VERDICTS[judge.verdict][1]}{basis}."
    if judge.unanswered > _MANY_BLANKS * people.size:
        yield _blanks(judge)
    if (i := judge.weakest_class) is None:
        return
    judge_agrees, person_agrees = (figure.numbers[0] for figure in (judge.by_class[i][0], people.by_class[i]))
    if judge.shares[i] < _ALMOST_NEVER * people.shares[i]:
        yield f"It {'almost never' if judge.shares[i] else 'never'} says {voice.labels[i]}."
    elif judge_agrees < _ALMOST_NEVER * person_agrees:
        yield f"It {'almost never' if judge_agrees else 'never'} says {voice.labels[i]} when a person does."
    else:
        shares = f"it agrees {percent(judge_agrees)} of the time, and another person {percent(person_agrees)}"
        yield f"When a person says {voice.labels[i]}, {shares}."


def _reasons(judge: Judge, voice: Voice) -> Iterator[str]:
    """The margin behind the verdict, and what would settle it."""
    if not judge.gap.defined:
        yield f"Its kappa cannot be set against theirs, since {judge.gap.reason}."
        return
    gap = formatting.change(judge.gap.numbers[0], "score")
    limits = formatting.limits(judge.gap, "score", signed=True)
    yield (
        f"Its kappa with a person, less that between two people, is {gap} ({voice.confidence} interval {limits}). "
        f"A judge is as good when that is surely above -{MARGIN:.2f}."
    )
    if judge.verdict == "unclear" and not judge.beats_chance:
        yield "It must also agree with people more than chance would, which these items do not show."
    elif more := judge.more_items:
        yield f"About {formatting.about(more)} more {'item' if more == 1 else 'items'} like these would settle it."
    if 0 < judge.unanswered <= _MANY_BLANKS * judge.people.size:
        yield _blanks(judge)


def _blanks(judge: Judge) -> str:
    """The sentence on the items that the judge left unanswered."""
    part = f"{judge.unanswered:,} of {counted(judge.people.size, 'item')}"
    return f"It gave no answer for {part}, which counts as disagreeing."


def _missed(judge: Judge) -> int:
    """The number of items on which all people agree and the judge does not."""
    ratings = judge.people.ratings
    return int(ratings.count[missed_by(ratings, judge.rater)].sum())


def judge_report(judge: Judge, voice: Voice) -> JudgeReport:
    """One judge's part of the reply."""
    classes = zip(voice.results.labels, judge.shares.tolist(), judge.by_class, strict=True)
    return JudgeReport(
        judge.name,
        " ".join([*_opening(judge, voice), *_reasons(judge, voice)]),
        judge.verdict,
        MARGIN,
        judge.gap,
        judge.kappa,
        judge.people_kappa,
        judge.observed,
        judge.unanswered,
        _missed(judge),
        judge.more_items,
        judge.is_behind(judge.people.judges[0]),
        [JudgeClass(label, share, *figures) for label, share, figures in classes],
    )


class JudgeAnswer(Answer):
    """The verdict on the judge in the grid, its gap by class, and the ranking of all judges."""

    key = "judge"
    question = "Is the judge as good as a person?"
    hint = "Its agreement with people, against their own"
    needs_a_file = True
    # Its figures are part of the agreement's.
    reply_types: ClassVar[Mapping[str, Any]] = {}
    title = "The judge"

    @classmethod
    def of(cls, results: Results) -> "JudgeAnswer | None":
        """The answer, if one of the raters is a judge."""
        agreement = results.scenario.agreement
        return cls(results, agreement.judge) if agreement and agreement.judge else None

    @classmethod
    def recommended(cls, scenario: Scenario) -> Scenario:
        """The scenario whose matrix sets the judge closest to people against the people's majority."""
        agreement = scenario.agreement
        return (
            replace(scenario, run=with_pair(scenario.run, MAJORITY, agreement.judges[0].rater))
            if agreement
            else scenario
        )

    def __init__(self, results: Results, judge: Judge) -> None:
        self.results, self.judge, self.judges, self.missed = results, judge, judge.people.judges, _missed(judge)
        voice = Voice(results)
        self._opening = [*self._ranking(), *_opening(judge, voice)]
        self.sentences = (*self._opening, *_reasons(judge, voice))

    def _ranking(self) -> Iterator[str]:
        """A sentence on the best judge, where there are several."""
        best, *rest = self.judges
        if rest:
            close = [judge.name for judge in rest if not judge.is_behind(best)]
            lead = (
                f", though not clearly ahead of {listed(close, 4, 'more')}" if close else ", clearly ahead of the rest"
            )
            yield f"Of the {len(self.judges)} judges, {best.name} is the closest to people{lead}."

    @property
    def lead(self) -> Lead:
        """The verdict on the judge, without the margin behind it."""
        return Lead(" ".join(self._opening), _VERDICTS[self.judge.verdict][0])

    def blocks(self, everything: bool) -> Iterator[Block]:
        """The judge beside two people, any ranking of judges, and the gap by label."""
        judge, people = self.judge, self.judge.people
        kappa = "Weighted kappa" if people.scale else "Kappa"
        rows: list[list[Cell]] = [
            ["Two people", Value(people.figures["observed"], "percent"), Value(judge.people_kappa, "score")],
            [f"{judge.name} and a person", Value(judge.observed, "percent"), Value(judge.kappa, "score")],
        ]
        yield TableBlock("Against people", ["Between", "Agreement", kappa], rows)
        if len(self.judges) > 1:
            rows = [
                [
                    ranked.name,
                    Value(ranked.gap, "score", "change"),
                    _VERDICTS[ranked.verdict][0].text
                    + ("; behind the best" if ranked.is_behind(self.judges[0]) else ""),
                ]
                for ranked in self.judges
            ]
            yield TableBlock("The judges, closest to people first", ["Judge", "Gap in kappa", "Verdict"], rows)
        classes = zip(self.results.labels, people.by_class, judge.by_class, strict=True)
        rows = [
            [label, Value(person_agrees, "percent"), Value(judge_agrees, "percent"), Value(gap, "percent", "change")]
            for label, person_agrees, (judge_agrees, gap) in classes
            if person_agrees.defined
        ]
        yield TableBlock(
            "The gap by label", ["When a person says", "Another agrees", f"{judge.name} agrees", "Gap in points"], rows
        )
        if self.missed:
            yield Remark(f"All people agree, and {judge.name} does not, on {counted(self.missed, 'item')}.")

    def _figures(self, judge: Judge) -> Iterator[tuple[str, str, Estimate, Style]]:
        """Each of a judge's figures: its name, the labels that it is of, its estimate and its style."""
        yield "Agreement with a person", "all labels", judge.observed, "percent"
        yield "Kappa with a person", "all labels", judge.kappa, "score"
        yield "Kappa between two people", "all labels", judge.people_kappa, "score"
        yield "Gap in kappa", "all labels", judge.gap, "score"
        for label, (agreement, gap) in zip(self.results.labels, judge.by_class, strict=True):
            yield "Agreement with a person", label, agreement, "percent"
            yield "Gap in agreement", label, gap, "percent"

    def sheets(self) -> Iterator[Sheet]:
        """The figures of every judge."""
        rows: list[list[SheetCell]] = [
            [judge.name, name, label, *estimate_entries(figure, style)]
            for judge in self.judges
            for name, label, figure, style in self._figures(judge)
        ]
        yield Sheet(
            "Judges", "Against people", ["Judge", "Figure", "Of", *estimate_header(self.results.settings)], rows
        )

    def method(self) -> str:
        """How a judge was measured, and the rule for the verdict."""
        return (
            "A judge was measured by its kappa with a person less that between two people, with a missing answer as a "
            f"disagreement. It was called as good as a person if the lower limit was above -{MARGIN:.2f} and its own "
            "kappa was clearly above 0, and else worse if the upper limit was below 0."
        )

    def reply(self) -> dict[str, Any]:
        """An empty part, since the judges are in the reply's `agreement`."""
        return {}
