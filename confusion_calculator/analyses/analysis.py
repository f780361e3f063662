"""What an analysis gives the rest of the program, which knows no more of it than this."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Literal, TypeVar

from confusion_calculator.answers.blocks import Block
from confusion_calculator.answers.sheets import Sheet
from confusion_calculator.core.errors import Problems
from confusion_calculator.core.matrix import Matrix
from confusion_calculator.core.queries import Pairs, Query
from confusion_calculator.core.schema import Record
from confusion_calculator.scenario.results import Results

# An analysis's input, once it is checked.
Given = TypeVar("Given")


class Answer(ABC):
    title: ClassVar[str]
    # Goes before the first sentence where that stands alone, under the summary.
    lead_in: ClassVar[str] = ""
    # The first one is the answer, and the rest explain it.
    sentences: tuple[str, ...]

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
        """A value for each of the analysis's `reply_types`."""


@dataclass(frozen=True)
class ClassChange:
    """How an edit changed the classes, so that an input can follow them."""

    before: tuple[str, ...]
    # For each class now, the earlier ones that it stands for.
    sources: Sequence[Sequence[int]]
    # True where the same cases were regrouped, and False where other counts came in.
    regrouped: bool
    # Whether the positive class of two is the same one, the other one, or a new one.
    positive: Literal["same", "other", "new"]


class Analysis(ABC, Generic[Given]):
    # Names its key in a request, its section of the page, and the `field` of its errors.
    key: ClassVar[str]
    question: ClassVar[str]
    hint: ClassVar[str]

    # Whether only a file can give its input, so that the page offers it only then.
    needs_a_file: ClassVar[bool] = False

    request_type: ClassVar[type[Record]]
    request_example: ClassVar[Mapping[str, Any]]
    # Further keys of a request that belong to it.
    more_request_types: ClassVar[Mapping[str, Any]] = {}
    reply_types: ClassVar[Mapping[str, Any]]

    # Its parts of a link: those that stand once, and those that are repeated.
    link_keys: ClassVar[tuple[str, ...]]
    link_lists: ClassVar[tuple[str, ...]] = ()

    # The form fields that hold its input as typed, and those of them that have a text for each class.
    fields: ClassVar[tuple[str, ...]]
    class_fields: ClassVar[tuple[str, ...]] = ()
    # What the page calls the box behind an error's field. {} is a class's name.
    box_names: ClassVar[Mapping[str, str]] = {}

    @abstractmethod
    def answer(self, given: Given, results: Results) -> Answer: ...

    @abstractmethod
    def from_request(self, request: Any, matrix: Matrix) -> Given:
        """The checked input, from an instance of `request_type`."""

    def with_more(self, given: Given | None, more: Mapping[str, Any]) -> Given | None:
        """The input with the values of `more_request_types` that a request gives."""
        return given

    def to_request(self, given: Given, matrix: Matrix) -> Any:
        return given

    @abstractmethod
    def from_fields(self, fields: Query, matrix: Matrix, problems: Problems) -> Given | None:
        """The checked input, or None while it is incomplete or has problems."""

    @abstractmethod
    def to_fields(self, given: Given, matrix: Matrix) -> Query: ...

    @abstractmethod
    def is_filled(self, fields: Query) -> bool:
        """Whether anything has been entered."""

    @abstractmethod
    def link_fields(self, link: Query, names: tuple[str, ...], matrix: Matrix | None, problems: Problems) -> Query:
        """The fields that a link fills, or none if it does not ask. `matrix` is None where the grid is faulty."""

    @abstractmethod
    def to_link(self, given: Given, matrix: Matrix) -> Pairs: ...

    @abstractmethod
    def follow(self, fields: Query, change: ClassChange) -> Query:
        """The fields that this change of classes changes."""
