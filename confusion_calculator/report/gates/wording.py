"""Gates' outcomes as a reader wants them: the tally, and a line for each that matters."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from confusion_calculator.core.phrases import counted
from confusion_calculator.report.gates.rules import Outcome


class GateLine(NamedTuple):
    """One outcome as a line of the report."""

    passed: bool
    word: str
    text: str


def _by_gate(outcomes: Sequence[Outcome]) -> Iterator[list[Outcome]]:
    """The outcomes of each gate: that for all the cases, and those for its groups."""
    return (
        list(of_gate) for _, of_gate in groupby(outcomes, lambda outcome: (outcome.kind, outcome.metric, outcome.limit))
    )


def tally(outcomes: Sequence[Outcome]) -> str:
    """How many gates passed, in a few words."""
    passed = [all(outcome.passed for outcome in of_gate) for of_gate in _by_gate(outcomes)]
    if len(passed) == 1:
        return f"The gate {'passed' if passed[0] else 'failed'}"
    return f"All {len(passed)} gates passed" if all(passed) else f"{passed.count(False)} of {len(passed)} gates failed"


def lines(outcomes: Sequence[Outcome], *, failed_last: bool = False) -> list[GateLine]:
    """A line for each gate and for each group that fails. The groups that pass are only counted."""
    told = []
    for of_gate in _by_gate(outcomes):
        groups = [outcome.passed for outcome in of_gate if outcome.group is not None]
        for outcome in of_gate:
            if outcome.group is None and groups:
                passing = f" It passes in {sum(groups):,} of {counted(len(groups), 'group')}."
                told.append(GateLine(outcome.passed, outcome.word, outcome.message + passing))
            elif outcome.group is None or not outcome.passed:
                told.append(GateLine(outcome.passed, outcome.word, outcome.message))
    return sorted(told, key=lambda line: line.passed, reverse=failed_last)
