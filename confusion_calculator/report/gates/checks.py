"""All that a run is held to."""

from collections.abc import Sequence
from dataclasses import dataclass

from confusion_calculator.report.gates.baseline import Baseline
from confusion_calculator.report.gates.rules import Gate


@dataclass(frozen=True)
class Checks:
    gates: Sequence[Gate] = ()
    baseline: Baseline | None = None
    each_group: bool = False
    skip_unanswered: bool = False
    in_python: bool = False

    def option(self, key: str, value: str = "") -> str:
        """As the user would write it."""
        if self.in_python:
            return f'{key}="{value}"' if value else f"{key}="
        return f"--{key} {value}".strip()
