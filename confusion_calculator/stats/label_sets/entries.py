"""The labels that cases have or were given, with an entry for each, so that memory follows their number."""

from dataclasses import dataclass
from functools import cached_property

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
    def of(cls, cases: int, labels: int, actual: Codes, predicted: Codes) -> "Entries":
        """The entries of two sides, which give each of their labels as case × labels + label, perhaps twice."""
        keys = np.concatenate([2 * actual, 2 * predicted + 1])
        keys.sort(kind="stable")
        pairs, is_predicted = np.divmod(keys, 2)
        first, last = np.diff(pairs, prepend=-1) != 0, np.diff(pairs, append=-1) != 0
        outcome = np.where(is_predicted[first], np.int8(FP), np.where(is_predicted[last], np.int8(TP), np.int8(FN)))
        case, label = np.divmod(pairs[first], labels)
        return cls(cases, labels, case, label, outcome)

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
