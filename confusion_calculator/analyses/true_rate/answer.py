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
    """The share of new cases that a checker flagged, corrected for the errors that its matrix shows."""

    key = "flagged"
    question = "My checker flagged some. What is the true rate?"
    hint = "Correct a rate for the checker's errors"
    reply_types: ClassVar[Mapping[str, Any]] = {"true_rate": Estimate, "true_rate_summary": str}
    title = "The true rate"

    @classmethod
    def of(cls, results: Results) -> "TrueRateAnswer | None":
        """The answer, if a count of flags on new cases was given."""
        given = results.scenario.flagged
        return cls(given, results) if given else None

    def __init__(self, flagged: Flagged, results: Results) -> None:
        self.flagged = flagged
        self.settings = results.settings
        scenario, positive = results.scenario, results.scenario.positive or 0
        sample = scenario.sample_of(with_blanks_unflagged(scenario), results.population)
        self.correction = true_rate_of(sample, positive, flagged.count, flagged.of)
        self.unanswered, self.is_random_sample = (
            bool(scenario.run.unanswered),
            not (results.population or results.extent),
        )
        self.voice = Voice(results)
        if reason := self.correction.rate.reason:
            self.correction = replace(
                self.correction, rate=structs.replace(self.correction.rate, reason=self.voice.say(reason))
            )
        self.sentences = tuple(wording.sentences(self.voice, self.correction, sample.tally.cells[positive]))

    @property
    def lead(self) -> Lead:
        """The true rate, or why there is none."""
        return Lead(
            self.sentences[0],
            Badge("plain", "True rate") if self.correction.rate.defined else Badge("caution", "No true rate"),
        )

    def blocks(self, everything: bool) -> Iterator[Block]:
        """The two rates, with a chart of their intervals."""
        plot = interval_chart([{"plain": self.correction.flagged}, {"main": self.correction.rate}], percent_tick, {})
        # The sentences already tell of a rate that was cut to its range.
        rows: list[list[Cell]] = [[name, Value(rate.noted(None), "percent")] for name, rate in self.correction.named]
        yield TableBlock("The flagged share beside the true rate", ["Rate", "Value"], rows, plot=plot, plotted=1)
        kind = "the Lang-Reiczigel" if self.is_random_sample else "a Fieller"
        yield Remark(f"The Rogan-Gladen rate, with {kind} interval.")

    def sheets(self) -> Iterator[Sheet]:
        """The two rates."""
        rows = [[name, *estimate_entries(figure, "percent")] for name, figure in self.correction.named]
        yield Sheet("True rate", self.title, ["Rate", *estimate_header(self.settings)], rows)

    def method(self) -> str:
        """The estimate and its interval, by their names."""
        interval = "the interval of Lang and Reiczigel (2014)"
        if not self.is_random_sample:
            interval = "a Fieller interval for the matrix's design; the new cases are taken to be independent"
        unanswered = " A case without an answer counts as not flagged." if self.unanswered else ""
        return self.voice.say(
            f"The true rate behind {self.flagged.count:,} flags among {self.flagged.of:,} new cases is the "
            f"Rogan-Gladen estimate, with {interval}.{unanswered}"
        )

    def reply(self) -> dict[str, Any]:
        """The `true_rate` and `true_rate_summary` of the reply."""
        return {"true_rate": self.correction.rate, "true_rate_summary": self.text}
