"""The keywords of Report.check, as gates, and the error that it raises."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from confusion_calculator.core.errors import InputError
from confusion_calculator.report.gates.rules import Gate, Kind, parse_gate

if TYPE_CHECKING:
    from confusion_calculator.library.report import Report


class GateError(AssertionError):
    """A gate failed. `report` has every gate's outcome, and can be saved."""

    def __init__(self, message: str, report: "Report") -> None:
        super().__init__(message, report)
        self.report = report

    def __str__(self) -> str:
        return str(self.args[0])


def gates_of(kind: Kind, limits: Mapping[str, float | str] | None) -> Iterator[Gate]:
    if limits is not None and not isinstance(limits, Mapping):
        raise InputError(f'{kind} takes a number for each metric, such as {{"macro_f1": 0.1}}.', kind)
    return (parse_gate(kind, f"{metric}={limit}", kind) for metric, limit in (limits or {}).items())
