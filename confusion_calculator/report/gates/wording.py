"""Gates' outcomes as a reader wants them: the tally, and a line for each that matters."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from confusion_calculator.core.phrases import counted
from confusion_calculator.report.gates.rules import Outcome


class GateLine(NamedTuple):
    passed: bool
    word: str
    text: str


def _by_gate(outcomes: Sequence[Outcome]) -> Iterator[list[Outcome]]:
    return (list(each) for _, each in groupby(outcomes, lambda found: (found.kind, found.metric, found.limit)))


def tally(outcomes: Sequence[Outcome]) -> str:
    passed = [all(found.passed for found in each) for each in _by_gate(outcomes)]
    if len(passed) == 1:
        return f"The gate {'passed' if passed[0] else 'failed'}"
    return f"All {len(passed)} gates passed" if all(passed) else f"{passed.count(False)} of {len(passed)} gates failed"


def lines(outcomes: Sequence[Outcome], *, failed_last: bool = False) -> list[GateLine]:
    """The groups that pass are only counted."""
    found = []
    for each in _by_gate(outcomes):
        groups = [outcome.passed for outcome in each if outcome.group is not None]
        for outcome in each:
            if outcome.group is None and groups:
                passing = f" It passes in {sum(groups):,} of {counted(len(groups), 'group')}."
                found.append(GateLine(outcome.passed, outcome.word, outcome.message + passing))
            elif outcome.group is None or not outcome.passed:
                found.append(GateLine(outcome.passed, outcome.word, outcome.message))
    return sorted(found, key=lambda line: line.passed != failed_last)
