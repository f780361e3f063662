"""What an analysis gives the rest of the program, which knows no more of it than this."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from confusion_calculator.answers.blocks import Block, TableBlock
from confusion_calculator.answers.leads import Lead
from confusion_calculator.answers.sheets import Sheet
from confusion_calculator.answers.voice import prefaced
from confusion_calculator.scenario.results import Results
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.scenario.subject import headed


class Answer(ABC):
    """The answer to one question about a scenario. Each analysis is a subclass.

    It gives sentences, blocks, sheets, a line of method and its part of the reply. Its cases and options are the
    scenario's.
    """

    # Names its section of the page, and the `field` of its errors.
    key: ClassVar[str]
    # The heading of that section, and the line under it.
    question: ClassVar[str]
    hint: ClassVar[str]
    # Whether only a file can feed it, so that the page offers it only then.
    needs_a_file: ClassVar[bool] = False
    # The type of each key that it adds to the reply.
    reply_types: ClassVar[Mapping[str, Any]]
    title: ClassVar[str]

    # The first one is the answer, and the rest explain it.
    sentences: tuple[str, ...]
    # How its subject differs from the report's, as in "in this sample". Its headings and its opening say so.
    apart: str = ""
    # The keys of the metrics whose intervals it shows, for the methods paragraph to describe.
    metrics: Sequence[str] = ()

    @classmethod
    @abstractmethod
    def of(cls, results: Results) -> "Answer | None":
        """The answer for these results. None unless their scenario asks this question."""

    @property
    def lead(self) -> Lead | None:
        """What a report opens with where this is its main question. None where the summary says it as well."""
        return Lead(self.sentences[0])

    @classmethod
    def recommended(cls, scenario: Scenario) -> Scenario:
        """The scenario with the model or threshold that this answer recommends."""
        return scenario

    def said(self, sentence: str) -> str:
        """An opening sentence, with what sets its figures apart put before it, as in "In this sample, ..."."""
        return prefaced(self.apart, sentence)

    @property
    def text(self) -> str:
        """All the sentences, as one paragraph."""
        return self.said(" ".join(self.sentences))

    def headed_blocks(self, everything: bool) -> Iterator[Block]:
        """The blocks, each table's title saying what sets its figures apart."""
        for block in self.blocks(everything):
            yield replace(block, title=headed(block.title, self.apart)) if isinstance(block, TableBlock) else block

    def headed_sheets(self) -> Iterator[Sheet]:
        """The sheets, each one's title saying what sets its figures apart."""
        return (sheet._replace(title=headed(sheet.title, self.apart)) for sheet in self.sheets())

    @abstractmethod
    def blocks(self, everything: bool) -> Iterator[Block]:
        """What follows the sentences on the page and in each document. `everything` asks for all metrics."""

    @abstractmethod
    def sheets(self) -> Iterator[Sheet]:
        """Every figure, for spreadsheets."""

    @abstractmethod
    def method(self) -> str:
        """Its part of the methods paragraph."""

    @abstractmethod
    def reply(self) -> dict[str, Any]:
        """A value for each of `reply_types`."""
