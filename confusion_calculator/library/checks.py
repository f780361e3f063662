"""The keywords of Report.check, as gates."""

from collections.abc import Iterator, Mapping

from confusion_calculator.core.errors import InputError
from confusion_calculator.report.gates.rules import Gate, GateKind, parse_gate


def gates_of(kind: GateKind, limits: Mapping[str, float | str] | None) -> Iterator[Gate]:
    """A gate of this kind for each metric and its limit, as in {"macro_f1": 0.8}."""
    if limits is not None and not isinstance(limits, Mapping):
        raise InputError(f'{kind} takes a number for each metric, such as {{"macro_f1": 0.1}}.', kind)
    return (parse_gate(kind, f"{metric}={limit}", kind) for metric, limit in (limits or {}).items())
