"""The labels that cases have or were given, with an entry for each, so that memory follows their number."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from confusion_calculator.core.cases import Codes, Mask
from confusion_calculator.core.scores import Integers

# An entry's outcome is its row among a label's cells. A TN has no entry.
TP, FP, FN, TN = range(4)


@dataclass(frozen=True, eq=False)
class Entries:
    """Each entry's case, label and outcome, in the order of the cases."""

    cases: int
    labels: int
    case: Codes
    label: Codes
    outcome: Codes

    @classmethod
    def of(cls, cases: int, labels: int, actual: Sequence[Codes], predicted: Sequence[Codes]) -> "Entries":
        """Match the actual labels with the predicted ones.

        Each side is an array of cases and an array of labels, with a place for each label of each case. Repeats are
        fine.
        """
        # One number holds the case, the label and the side, so that one sort brings a case's two sides together.
        bits = labels.bit_length()
        kind: Any = np.int64 if cases << bits >> 30 else np.int32
        sides = enumerate((actual, predicted))
        keys = np.concatenate(
            [(case.astype(kind) << bits | label.astype(kind)) << 1 | side for side, (case, label) in sides]
        )
        keys.sort(kind="stable")
        starts = np.flatnonzero(np.diff(keys >> 1, prepend=kind(-1)))
        first, last = keys[starts], keys[np.append(starts[1:], len(keys))[: len(starts)] - 1]
        # The low bit is 0 for an actual label and 1 for a predicted one, so a TP is the entry that has both.
        outcome = np.array([FN, TP, FP], dtype=np.int8).take((first & 1) + (last & 1))
        return cls(cases, labels, (first >> bits + 1).astype(np.intp), first >> 1 & 2**bits - 1, outcome)

    def among(self, wanted: Mask) -> "Entries":
        """The entries of some cases, which are numbered anew."""
        if wanted.all():
            return self
        kept, places = wanted[self.case], np.cumsum(wanted) - 1
        return Entries(int(wanted.sum()), self.labels, places[self.case[kept]], self.label[kept], self.outcome[kept])

    def in_each_case(self, wanted: Mask) -> Integers:
        """How many of some entries each case has."""
        return np.bincount(self.case[wanted], minlength=self.cases)

    @cached_property
    def cell(self) -> Codes:
        """Each entry's place in the flattened `cells`."""
        return self.outcome.astype(np.intp) * self.labels + self.label

    @cached_property
    def cells(self) -> Integers:
        """A row each for TP, FP, FN and TN, with a column for each label."""
        cells = np.bincount(self.cell, minlength=4 * self.labels).reshape(4, -1)
        cells[TN] = self.cases - cells.sum(axis=0)
        return cells

    @cached_property
    def is_exact(self) -> Mask:
        """Whether each case's whole set is right."""
        is_exact: Mask = self.in_each_case(self.outcome != TP) == 0
        return is_exact
