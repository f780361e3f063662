"""What an analysis gives the rest of the program, which knows no more of it than this."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from confusion_calculator.answers.blocks import Block
from confusion_calculator.answers.leads import Lead
from confusion_calculator.answers.sheets import Sheet
from confusion_calculator.scenario.results import Results


class Answer(ABC):
    """An analysis is one subclass. Its cases and options are the scenario's."""

    # Names its section of the page, and the `field` of its errors.
    key: ClassVar[str]
    question: ClassVar[str]
    hint: ClassVar[str]
    # Whether only a file can feed it, so that the page offers it only then.
    needs_a_file: ClassVar[bool] = False
    reply_types: ClassVar[Mapping[str, Any]]
    title: ClassVar[str]

    # The first one is the answer, and the rest explain it.
    sentences: tuple[str, ...]

    @classmethod
    @abstractmethod
    def of(cls, results: Results) -> "Answer | None":
        """None unless the scenario asks this question."""

    @property
    def lead(self) -> Lead | None:
        """What a report opens with where this is its main question. None where the summary says it as well."""
        return Lead(self.sentences[0])

    @property
    def text(self) -> str:
        return " ".join(self.sentences)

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
