"""What both sides' labels are called, and which of their words are no label or no answer."""

import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from confusion_calculator.core.errors import quoted
from confusion_calculator.core.names import class_name, is_among
from confusion_calculator.core.origin import read_as
from confusion_calculator.core.phrases import listed
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.label_names import LabelNames
from confusion_calculator.reading.cases.sets.building import Labelling
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import APART, Choice, Doubt
from confusion_calculator.reading.words import says_no_answer

# What no label looks like: a piece of JSON or Markdown, or a sentence.
_NO_LABEL = re.compile(r"""[\[\]{}"`]|(?:\S+\s+){5}|^I\b""")


class Named(NamedTuple):
    """Both sides with their labels' names, what was assumed, and each choice that changed the counts."""

    actual: Labelling
    predicted: Labelling
    doubts: list[Doubt]
    changes: list[str]


def named(actual: Labelling, predicted: Labelling, options: ReadOptions, *, as_given: bool) -> Named:
    """Give each label its commonest spelling, or the meaning that the user gave it.

    A word such as "none" is dropped from its set. One such as "error" leaves its case unanswered.
    """
    uses: Counter[str] = Counter()
    for side in (actual, predicted):
        uses.update(dict(zip(side.names, np.bincount(side.code, minlength=len(side.names)).tolist(), strict=True)))
    rules = LabelNames(options, as_given)
    spelt, meant = rules.names_of(uses), rules.meanings_of(uses)
    # The cells that the user has not settled may stand for an empty set, or for a failure to answer.
    open_to_guess = {cell for cell in uses if meant[cell] and not as_given and not is_among(cell, options.keep)}
    actual_labels = {meant[cell] for cell in actual.names}
    empty = {cell for cell in open_to_guess if lexicon.EMPTY_SET.fullmatch(meant[cell]) and not actual.is_declared}
    failures = {
        cell
        for cell in open_to_guess - empty
        if meant[cell] not in actual_labels and _is_a_failure(cell, actual_labels)
    }
    failures -= set(predicted.names if predicted.is_declared else ())
    doubts = [
        Doubt(
            f"{listed(sorted(cells))} stood for {what}.",
            (Choice("It is a label", options.adding("keep", *sorted(cells))),),
        )
        for cells, what in ((empty, "no label"), (failures, "no answer"))
        if cells
    ]
    if respelt := sorted(cell for cell in open_to_guess if spelt[cell] != class_name(cell)):
        doubts.append(
            Doubt(f"Spellings such as {listed([respelt[0], spelt[respelt[0]]])} were taken as one label.", (APART,))
        )
    failures |= {cell for cell in predicted.names if is_among(cell, options.no_answer)}
    changes = [read_as(cell, "") for cell in sorted(failures)]
    changes += [
        read_as(spelt[cell], meant[cell]) if meant[cell] else f"the label {quoted(spelt[cell])} was left out"
        for cell in sorted(uses.keys() - failures)
        if meant[cell] != spelt[cell]
    ]
    is_given = predicted.is_given.copy()
    is_failure = np.array([cell in failures for cell in predicted.names], dtype=bool)
    is_given[predicted.case[is_failure[predicted.code]]] = False
    meant |= dict.fromkeys(empty | failures, "")
    actual = replace(actual, names=[meant[cell] for cell in actual.names])
    predicted = replace(predicted, names=[meant[cell] for cell in predicted.names], is_given=is_given)
    return Named(actual, predicted, doubts, list(dict.fromkeys(changes)))


def _is_a_failure(word: str, labels: set[str]) -> bool:
    """Whether a word that no case has as its label shows that the model failed to answer."""
    return bool(_NO_LABEL.search(word)) or says_no_answer(word, labels)
