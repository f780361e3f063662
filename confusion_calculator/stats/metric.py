"""What every catalogue record says of its metric."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from confusion_calculator.core.vocabulary import Vocabulary

Style = Literal["percent", "score", "ratio"]


@dataclass(frozen=True, kw_only=True, eq=False)
class Metric:
    """A metric's names, meaning, formula and range."""

    key: str
    name: str
    # The names in those two fields' vocabularies, where they differ.
    medicine: str | None = None
    mapping: str | None = None
    meaning: str
    # Terms in braces are replaced by the user's own numbers to show the working.
    formula: str
    style: Style = "percent"
    # The least that the metric can be.
    bottom: float = 0.0
    # 1 when more is better, -1 when less is, 0 for a figure that describes the cases and not the model.
    # A gate takes a floor where more is better, and a ceiling where less is.
    direction: int = 1

    @cached_property
    def top(self) -> float:
        """The most that the metric can be."""
        return math.inf if self.style == "ratio" else 1.0

    @property
    def plain_formula(self) -> str:
        """The formula without the braces around its terms."""
        return self.formula.replace("{", "").replace("}", "")

    def name_in(self, vocabulary: Vocabulary) -> str:
        """The metric's name in a field's vocabulary, or else its usual one."""
        return {"ml": None, "medicine": self.medicine, "mapping": self.mapping}[vocabulary] or self.name
