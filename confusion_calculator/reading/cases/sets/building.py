"""Builds a run from each side's labels. Files and Python's own arrays both come through here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from confusion_calculator.core.cases import NO_ANSWER, Cases, Codes, Design, Mask, Model
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.kinds import distinct, numbered, spans
from confusion_calculator.core.label_runs import run_of_label
from confusion_calculator.core.limits import MAX_CLASSES, MAX_NAME_LENGTH
from confusion_calculator.core.names import check_order, natural_order
from confusion_calculator.core.origin import Origin
from confusion_calculator.core.phrases import listed
from confusion_calculator.core.pooling import merged
from confusion_calculator.core.run import Run
from confusion_calculator.stats.label_sets.counting import counted_sets
from confusion_calculator.stats.label_sets.entries import FN, FP, Entries

ONE_EACH = "Every case has exactly one label on each side, so the labels were read as ordinary classes."


@dataclass(frozen=True, eq=False)
class Labelling:
    """One side's labels, with an entry in `case` and `code` for each label that a case has.

    The sets {bug, ui}, {} and {ui} have the names ["bug", "ui"], the cases [0, 0, 2] and the codes [0, 1, 1].
    """

    # An empty name is no label, and a name may come twice.
    names: Sequence[str]
    case: Codes
    code: Codes
    # For each case, whether it has a set at all, which may be empty.
    is_given: Mask
    # Whether every name is a label though no case has it, as a column of flags is.
    is_declared: bool = False

    def gathered(self, case_of_row: Codes, cases: int) -> "Labelling":
        """The labels by case, of a labelling by row: a case gets those of all its rows. A case of -1 drops the row."""
        is_given, case = np.zeros(cases + 1, dtype=bool), case_of_row[self.case]
        is_given[case_of_row[self.is_given]] = True
        return replace(self, case=case[case >= 0], code=self.code[case >= 0], is_given=is_given[:-1])

    def at(self, places: Codes) -> "Labelling":
        """The labels of the cases at these places, which may repeat."""
        sizes = np.bincount(self.case, minlength=len(self.is_given))
        picked = np.argsort(self.case, kind="stable")[spans((np.cumsum(sizes) - sizes)[places], sizes[places])]
        case = np.repeat(np.arange(len(places)), sizes[places])
        return replace(self, case=case, code=self.code[picked], is_given=self.is_given[places])

    def used(self, cases: Mask) -> list[str]:
        """The labels that some cases have. If it declares its labels, all of them."""
        codes = np.flatnonzero(np.bincount(self.code[(cases & self.is_given)[self.case]])).tolist()
        return list(filter(None, self.names if self.is_declared else map(self.names.__getitem__, codes)))


class Judged(NamedTuple):
    """Both sides' labels, matched. Only the cases that have actual labels count."""

    labels: list[str]
    entries: Entries
    labelled: Mask
    answered: Mask

    @classmethod
    def of(cls, actual: Labelling, predicted: Labelling, order: Sequence[str] | None = None) -> "Judged":
        """Match the two sides' labels.

        `order` lists every label. Without it, declared labels keep their order, and any others are sorted.
        """
        answered = actual.is_given & predicted.is_given
        if not answered.any():
            raise InputError("No case has both actual and predicted labels. Write a set without a label as [].")
        labels = _labels(actual, predicted, order)
        places, pairs = {label: place for place, label in enumerate(labels)}, []
        for side, cases in ((actual, actual.is_given), (predicted, answered)):
            label = np.array([places.get(name, -1) for name in side.names], dtype=np.int16)[side.code]
            kept = (label >= 0) & cases[side.case]
            pairs.append((side.case, label) if kept.all() else (side.case[kept], label[kept]))
        return cls(labels, Entries.of(len(answered), len(labels), *pairs), actual.is_given, answered)

    @property
    def has_one_each(self) -> bool:
        """Whether every set has exactly one label, so that the labels are ordinary classes."""
        # The actual labels are all entries but the FPs, and the predicted ones all but the FNs.
        entries, sides = self.entries, ((FP, self.labelled), (FN, self.answered))
        return all(
            (entries.in_each_case(entries.outcome != only_opposite) == cases).all() for only_opposite, cases in sides
        )

    @property
    def single_labels(self) -> Codes:
        """Two rows, of each case's actual and predicted label, for sets of one label each. NO_ANSWER is none."""
        entries, labels = self.entries, np.full((2, self.entries.cases), NO_ANSWER, dtype=np.int16)
        for side, only_opposite in zip(labels, (FP, FN), strict=True):
            on_side = entries.outcome != only_opposite
            side[entries.case[on_side]] = entries.label[on_side]
        return labels

    def classes_of(self, label: int) -> Codes:
        """Two rows, of each case's actual and predicted class in one label's two-by-two: 0 has it, and 1 lacks it."""
        entries = self.entries
        sides = (
            entries.in_each_case((entries.label == label) & (entries.outcome != only_opposite))
            for only_opposite in (FP, FN)
        )
        return np.array([1 - side for side in sides])

    def run(self, origin: Origin, unit: Codes | None, unit_column: str) -> Run:
        """The run that shows the label with the most misses, or that of ordinary classes if every set has one label."""
        origin = replace(origin, unlabelled=int((~self.labelled).sum()))
        if unit is not None and distinct(unit[self.answered]) < 2:
            raise InputError("All cases are from one unit, so nothing shows how units differ.", "unit")
        unit = None if unit is None else numbered([unit[self.labelled]], int(self.labelled.sum()))
        if self.labels[1:] and self.has_one_each:
            design = None if unit is None else Design({"unit": unit_column}, unit)
            actual, predicted = self.single_labels[:, self.labelled]
            models = (Model("", predicted),)
            cases = Cases(tuple(self.labels), actual, np.ones(len(actual), np.int64), models, design=design)
            return Run(merged(replace(cases, origin=replace(origin, source_cases=int(self.answered.sum())))))
        entries, answered = self.entries.among(self.labelled), self.answered[self.labelled]
        sets = counted_sets(self.labels, entries, answered, unit, unit_column)
        return run_of_label(sets, sets.worst_first[0], origin)


def check_label_count(labels: int) -> None:
    """Refuses more labels than the limit."""
    if labels > MAX_CLASSES:
        raise InputError(
            f"Found more than {MAX_CLASSES:,} labels, which is the limit. Merge or drop some first.", "sets"
        )


def _labels(actual: Labelling, predicted: Labelling, order: Sequence[str] | None) -> list[str]:
    """All the labels in their order. Refuses too many, none, too long a name, or two sides with none in common."""
    truths, answers = (side.used(actual.is_given) for side in (actual, predicted))
    labels = list(dict.fromkeys([*truths, *answers]))
    check_label_count(len(order or labels))
    if order is not None:
        check_order(order, labels, "labels")
    if not (order or labels):
        raise InputError("No case has a label, and none was given one. Choose other columns.")
    if order is None and truths and answers and len(labels) == len({*truths}) + len({*answers}) > 2:
        raise InputError(
            f"The two sides have no label in common: the actual ones are {listed(truths)}, and the predicted "
            f"{listed(answers)}. Write them alike, or pair them with recode."
        )
    if len(longest := max(order or labels, key=len)) > MAX_NAME_LENGTH:
        raise InputError(
            f"The label {quoted(longest)} has over {MAX_NAME_LENGTH} characters. Shorten it, or choose another column."
        )
    if order is None and not (actual.is_declared or predicted.is_declared):
        labels.sort(key=natural_order)
    return list(order or labels)
