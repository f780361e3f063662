"""What is gained by handing a model's least sure cases to a person, and the cut that meets a goal."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

import numpy as np

from confusion_calculator.analyses.analysis import Answer
from confusion_calculator.analyses.handover.cuts import Cuts, CutSearch
from confusion_calculator.analyses.handover.pictures import errors_against_kept
from confusion_calculator.answers import formatting
from confusion_calculator.answers.blocks import Block, Cell, TableBlock
from confusion_calculator.answers.formatting import percent
from confusion_calculator.answers.leads import Badge, Lead
from confusion_calculator.answers.plots import Plots
from confusion_calculator.answers.sheets import Number, Sheet, SheetCell
from confusion_calculator.answers.voice import Voice
from confusion_calculator.core.cases import ABSENT
from confusion_calculator.core.confidence import cut_text
from confusion_calculator.core.schema import Record, Share, Whole
from confusion_calculator.scenario.results import Results
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.stats.contrasts import share_of
from confusion_calculator.stats.estimate import Estimate, undefined
from confusion_calculator.stats.hits import class_hits, pooled
from confusion_calculator.stats.means import Sample, as_share

# The table has the cuts that come nearest to keeping these shares of the answered cases.
_SHARES_SHOWN = (1.0, 0.9, 0.75, 0.5, 0.25)
_NOTHING_KEPT = "no case is kept"


class HandoverReport(Record, frozen=True):
    """The goal's cut, or without a goal the one in use. Where no cut is safe, `threshold` is null."""

    summary: str
    goal: Share | None
    threshold: Share | None
    kept: Estimate
    error: Estimate
    # Where no cut is safe, about how many cases in all would give one.
    cases_needed: Whole | None


class HandoverAnswer(Answer):
    """Errors against the share of cases that the model keeps."""

    key = "handover"
    question = "When should a person decide?"
    hint = "Hand over the least sure cases"
    needs_a_file = True
    reply_types: ClassVar[Mapping[str, Any]] = {"handover": HandoverReport}
    title = "Handing over"

    @classmethod
    def of(cls, results: Results) -> "HandoverAnswer":
        """The answer. Where no cut can be advised, it says why."""
        return cls(results)

    @classmethod
    def recommended(cls, scenario: Scenario) -> Scenario:
        """The scenario at the cut that keeps its goal on new cases, if there is one and no two runs are compared."""
        search = _search(scenario)
        return scenario.viewed(cut=search.cut) if search and search.cut and not scenario.compared else scenario

    def __init__(self, results: Results) -> None:
        self.results, self.run, self.voice = results, results.scenario.run, Voice(results)
        self.search, cuts, why = _search(results.scenario), Cuts(self.run), results.scenario.why_probabilities_wait
        if not why and not cuts.kept[0]:
            why = "no case has a prediction"
        # Why no cut is advised. Empty where one can be.
        self.withheld = self.voice.say(why)
        self.cuts = None if self.withheld else cuts
        self.sentences = tuple(self._sentences(cuts)) if self.cuts else (f"No cut is advised, since {self.withheld}.",)

        if self.cuts and (blanks := sum(cuts.run.unanswered)):
            text = "Those shares include {cases} without a prediction."
            self.sentences += (self.voice.say(text, cases=self.voice.counted(blanks, "case")),)

    @property
    def lead(self) -> Lead | None:
        """The goal's cut, or that none is safe. None without a goal, or where no cut can be advised."""
        if not (self.search and self.cuts):
            return None
        if self.search.cut is None:
            return Lead(" ".join(self.sentences[:2]), Badge("caution", "No safe cut"))
        badge = f"Hand over under {cut_text(self.search.cut)}" if self.search.cut else "No need to hand over"
        return Lead(self.sentences[0], Badge("plain", badge))

    @property
    def offer(self) -> str:
        """The goal's cut as it is typed, unless there is none or it is in use."""
        cut = self.search.cut if self.search else None
        return "" if cut is None or cut == self.run.view.cut else cut_text(cut)

    def _sentences(self, cuts: Cuts) -> Iterator[str]:
        cut_in_use, say = self.run.view.cut, self.voice.say
        if self.search:
            yield from self._goal(self.search)
            if cut_in_use in (0, self.search.cut):
                return
        # Without a cut in use, the table's third row is the example, or its last if it has fewer.
        step = cuts.step_of(cut_in_use) if cut_in_use else self._steps_shown(cuts)[:3][-1]
        values = {"cut": cut_text(cuts.stops[step]), "share": _handed_over(cuts, step), "all": percent(cuts.errors[0])}
        if not cuts.kept[step]:
            yield say("A cut at {cut} hands over every case.", **values)
        elif step:
            text = (
                "Cases under {cut} now go to a person: {share} of them."
                if cut_in_use
                else "Handing over cases under {cut} would give a person {share} of them."
            )
            yield say(text, **values)
            yield f"The rest have {percent(cuts.errors[step])} errors, against {values['all']} with none handed over."
        else:
            yield say("Its confidence hardly varies, so no cut sets its doubtful cases apart.")

    def _goal(self, search: CutSearch) -> Iterator[str]:
        """The cut that keeps the goal on new cases, or why there is none."""
        v, cuts, goal = self.voice, search.cuts, f"at most {formatting.confidence(search.rate)} errors"
        if search.cut is not None:
            step = cuts.step_of(search.cut)
            way = "hand over cases under {cut}: {share} of them." if step else "no prediction need be handed over."
            yield v.say("For {goal}, " + way, goal=goal, cut=cut_text(search.cut), share=_handed_over(cuts, step))
            yield v.say(
                "Those that are kept have {errors} errors here, and new cases like these meet the goal with "
                "{confidence} confidence.",
                errors=percent(cuts.errors[step]),
                confidence=v.confidence,
            )
        elif search.tuned is None:
            yield v.say("No cut gives {goal}, even on these cases.", goal=goal)
            yield f"The fewest is {percent(cuts.errors.min())}, at {cut_text(cuts.stops[cuts.errors.argmin()])}."
        else:
            cases = v.counted(sum(self.run.sizes), "case")
            yield v.say("With {cases}, no cut can promise {goal} on new ones.", cases=cases, goal=goal)
            if search.cases_needed:
                yield v.say("That would take about {number} cases.", number=formatting.about(search.cases_needed))
            values = {"cut": cut_text(cuts.stops[search.tuned]), "share": _handed_over(cuts, search.tuned)}
            yield v.say("A cut at {cut} meets it here, handing over {share}, but may well miss it later.", **values)

    def _steps_shown(self, cuts: Cuts) -> list[int]:
        """Steps that keep ever fewer cases, each at the highest cut that keeps as many."""
        kept = np.unique([cuts.kept[np.abs(cuts.kept - share * cuts.kept[0]).argmin()] for share in _SHARES_SHOWN])
        return [0, *(int(np.flatnonzero(cuts.kept == weight)[-1]) for weight in kept[-2::-1] if weight)]

    def blocks(self, everything: bool) -> Iterator[Block]:
        """The curve of errors against the share kept, and a table of some cuts."""
        if (cuts := self.cuts) is None:
            return
        step_in_use = cuts.step_of(self.run.view.cut)
        notes = {step_in_use: " (now)"}
        if self.search and self.search.cut:
            notes[cuts.step_of(self.search.cut)] = " (for the goal)"
        yield Plots([errors_against_kept(cuts, step_in_use, self.voice)])
        rows: list[list[Cell]] = [
            [
                cut_text(cuts.stops[step]) + notes.get(step, "") if step else "None",
                _handed_over(cuts, step),
                percent(cuts.errors[step]) if cuts.kept[step] else "–",
            ]
            for step in sorted({*self._steps_shown(cuts), *notes})
        ]
        header = ["Cut", "Left to a person", "Errors in the rest"]
        yield TableBlock(self.voice.say("Some cuts, on these cases"), header, rows)

    def sheets(self) -> Iterator[Sheet]:
        """The share kept and its errors, at each cut that makes a difference."""
        if cuts := self.cuts:
            columns = (cuts.stops, cuts.kept / cuts.whole, cuts.errors)
            rows: list[list[SheetCell]] = [
                [Number(cut, "ratio"), Number(kept, "percent"), Number(errors, "percent")]
                for cut, kept, errors in np.column_stack(columns)[cuts.distinct_steps].tolist()
            ]
            yield Sheet("Handing over", "Errors at each cut of confidence", ["Cut", "Kept", "Errors"], rows)

    def method(self) -> str:
        """The cut in use, and how a goal's cut was found."""
        sentences = []
        if self.run.view.cut:
            sentences.append(f"Cases with a confidence under {cut_text(self.run.view.cut)} were counted as unanswered.")
        if self.search and self.cuts:
            sentences.append(
                "The cut for a goal is the most lenient at which an exact binomial test shows fewer errors, at a level "
                f"that allows for the search{' and at the effective sample size' if self.results.extent else ''}."
            )
        return self.voice.say(" ".join(sentences))

    def reply(self) -> dict[str, Any]:
        """The `handover` of the reply, if there is a goal or a cut."""
        goal, search = self.results.scenario.error_goal, self.search
        if goal is None and not self.run.view.cut:
            return {}
        cut, needed = (search.cut, search.cases_needed) if search else (self.run.view.cut, None)
        if cut is None or self.cuts is None:
            none = undefined(self.withheld or "no cut keeps the goal on new cases", unbounded=True)
            return {"handover": HandoverReport(self.text, goal, None, none, none, needed)}
        run, level = self.run.viewed(cut=cut), self.results.settings.level
        rows, hits = np.flatnonzero(run.predicted != ABSENT), pooled(class_hits(run, unanswered=False))
        kept = as_share(Sample(run, rows).mean(run.predicted[rows] >= 0), level)
        error = share_of(hits.turned(), level) if hits.weight else undefined(_NOTHING_KEPT)
        return {"handover": HandoverReport(self.text, goal, cut, kept, error, None)}


def _search(scenario: Scenario) -> CutSearch | None:
    """The search for the goal's cut. None without a goal, or where the probabilities cannot be used."""
    if scenario.error_goal is None or scenario.why_probabilities_wait:
        return None
    return CutSearch(scenario.run, scenario.error_goal, scenario.settings.confidence)


def _handed_over(cuts: Cuts, step: int) -> str:
    """The share of all cases that are not kept, with any that had no prediction."""
    return percent(max(1 - float(cuts.kept[step]) / cuts.whole, 0) if step or cuts.run.unanswered else 0.0)
