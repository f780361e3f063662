"""The settings. Each is one field here, which the form, link, JSON, OpenAPI, flags and Python all read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.typed import parse_choice, parse_number, plain
from confusion_calculator.core.vocabulary import VOCABULARIES, Vocabulary
from confusion_calculator.stats.estimate import Level

Interval = Literal["wilson", "exact"]
INTERVALS: dict[Interval, str] = {"wilson": "Wilson", "exact": "Clopper-Pearson"}


@dataclass(frozen=True)
class Setting:
    """The description of one setting: its default, its label, and the values that it may have."""

    key: str
    default: float | str
    label: str
    meaning: str
    # What the page lists, as each value's text and its name. Without a range, no other value is allowed.
    choices: Mapping[Any, str] = field(default_factory=dict)
    # A number's limits, as msgspec's ge, gt, le and lt, and what to say of one outside them.
    range: Mapping[str, Any] = field(default_factory=dict)
    out_of_range: str = ""
    # Whether a reply repeats it.
    echoed: bool = False

    @cached_property
    def type(self) -> Any:
        """The annotated type that validates the setting in JSON, and describes it in OpenAPI."""
        for_messages = {"out_of_range": self.out_of_range, "choices": list(self.choices)}
        meta = Meta(**self.range, description=self.meaning, extra=for_messages)
        return Annotated[float if self.range else Literal[tuple(self.choices)], meta]

    @property
    def default_text(self) -> str:
        """The default, as a box or a link spells it."""
        return self.text(self.default)

    def text(self, value: float | str) -> str:
        """A value, as a box or a link spells it."""
        return value if isinstance(value, str) else plain(value)

    def parse(self, text: str) -> Any:
        """Read a value from its text. A box that is left empty stands for the default."""
        if not self.range:
            return parse_choice(text, self.choices, self.key)
        if not text and not self.choices:
            text = self.default_text
        try:
            return msgspec.convert(parse_number(text, self.key), self.type)
        except msgspec.ValidationError:
            raise InputError(self.out_of_range, self.key) from None


def _setting(default: float | str, label: str, meaning: str, **more: Any) -> Any:
    """A field of `Settings`, with what `SETTINGS` needs to describe it."""
    return field(default=default, metadata={"label": label, "meaning": meaning, **more})


@dataclass(frozen=True)
class Settings:
    """The value of every setting."""

    beta: float = _setting(
        1.0,
        "Beta",
        "For F-beta: how many times as much recall counts as precision.",
        range={"ge": 0.001, "le": 1000},
        out_of_range="Beta must be from 0.001 to 1,000. Take 2 to favour recall, 0.5 for precision.",
        echoed=True,
    )
    confidence: float = _setting(
        0.95,
        "Confidence",
        "The level of every interval.",
        choices={"0.9": "90%", "0.95": "95%", "0.99": "99%"},
        range={"gt": 0, "lt": 1},
        out_of_range="Confidence must lie between 0 and 1, such as 0.95 for 95%.",
        echoed=True,
    )
    interval: Interval = _setting(
        "wilson", "Interval method", "How a proportion's interval is made.", choices=INTERVALS, echoed=True
    )
    margin_points: float = _setting(
        5.0,
        "Margin, ± points",
        "The summary says how many more cases would narrow an interval to this.",
        range={"ge": 0.01, "le": 49},
        out_of_range="The margin must be from 0.01 to 49 percentage points.",
    )
    vocabulary: Vocabulary = _setting("ml", "Vocabulary", "The field whose words are used.", choices=VOCABULARIES)

    @cached_property
    def level(self) -> Level:
        """The confidence level and the method of intervals, as the statistics take them."""
        return Level(self.confidence, self.interval == "exact")

    def texts(self) -> dict[str, str]:
        """Each setting's value as text, by its key."""
        return {key: setting.text(getattr(self, key)) for key, setting in SETTINGS.items()}


SETTINGS = {
    entry.name: Setting(entry.name, getattr(Settings, entry.name), **entry.metadata) for entry in fields(Settings)
}
