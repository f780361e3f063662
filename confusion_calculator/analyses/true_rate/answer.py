"""The share that a checker flagged, beside the true rate."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, ClassVar

from msgspec import structs

from confusion_calculator.analyses.analysis import Answer
from confusion_calculator.analyses.true_rate import wording
from confusion_calculator.analyses.true_rate.correction import true_rate_of
from confusion_calculator.answers.blocks import Block, Cell, Remark, TableBlock, Value
from confusion_calculator.answers.charts import interval_chart, percent_tick
from confusion_calculator.answers.leads import Badge, Lead
from confusion_calculator.answers.sheets import Sheet, estimate_entries, estimate_header
from confusion_calculator.answers.voice import Voice
from confusion_calculator.scenario.questions import Flagged
from confusion_calculator.scenario.results import Results, with_blanks_unflagged
from confusion_calculator.stats.estimate import Estimate


class TrueRateAnswer(Answer):
    key = "flagged"
    question = "My checker flagged some. What is the true rate?"
    hint = "Correct a rate for the checker's errors"
    reply_types: ClassVar[Mapping[str, Any]] = {"true_rate": Estimate, "true_rate_summary": str}
    title = "The true rate"

    @classmethod
    def of(cls, results: Results) -> "TrueRateAnswer | None":
        given = results.scenario.flagged
        return cls(given, results) if given else None

    def __init__(self, flagged: Flagged, results: Results) -> None:
        self.flagged = flagged
        self.settings = results.settings
        scenario, positive = results.scenario, results.scenario.positive or 0
        sample = scenario.sample_of(with_blanks_unflagged(scenario), results.population)
        self.found = true_rate_of(sample, positive, flagged.count, flagged.of)
        self.unanswered, self.plain = bool(scenario.run.unanswered), not (results.population or results.extent)
        self.voice = Voice(results)
        if reason := self.found.rate.reason:
            self.found = replace(self.found, rate=structs.replace(self.found.rate, reason=self.voice.say(reason)))
        self.sentences = tuple(wording.sentences(self.voice, self.found, sample.tally.cells[positive]))

    @property
    def lead(self) -> Lead:
        return Lead(
            self.sentences[0],
            Badge("plain", "True rate") if self.found.rate.defined else Badge("caution", "No true rate"),
        )

    def blocks(self, everything: bool) -> Iterator[Block]:
        plot = interval_chart([{"plain": self.found.flagged}, {"main": self.found.rate}], percent_tick, {})
        # The sentences already tell of a rate that was cut to its range.
        rows: list[list[Cell]] = [[name, Value(rate.noted(None), "percent")] for name, rate in self.found.named]
        yield TableBlock("The flagged share beside the true rate", ["Rate", "Value"], rows, plot=plot, plotted=1)
        yield Remark(f"The Rogan-Gladen rate, with {'the Lang-Reiczigel' if self.plain else 'a Fieller'} interval.")

    def sheets(self) -> Iterator[Sheet]:
        rows = [[name, *estimate_entries(figure, "percent")] for name, figure in self.found.named]
        yield Sheet("True rate", self.title, ["Rate", *estimate_header(self.settings)], rows)

    def method(self) -> str:
        interval = "the interval of Lang and Reiczigel (2014)"
        if not self.plain:
            interval = "a Fieller interval for the matrix's design; the new cases are taken to be independent"
        unanswered = " A case without an answer counts as not flagged." * self.unanswered
        return self.voice.say(
            f"The true rate behind {self.flagged.count:,} flags among {self.flagged.of:,} new cases is the "
            f"Rogan-Gladen estimate, with {interval}.{unanswered}"
        )

    def reply(self) -> dict[str, Any]:
        return {"true_rate": self.found.rate, "true_rate_summary": self.text}
