"""Checks a table of probabilities and makes it part of a model. Both files and Python's arrays come through here."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np

from confusion_calculator.core.cases import ABSENT, Cases, Mask, Model, Probabilities, Scoring
from confusion_calculator.core.confidence import DECIMALS, LEAST_PROBABILITY
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.names import class_name, folded
from confusion_calculator.core.phrases import counted, listed
from confusion_calculator.core.polarity import positive_of
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Floats
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading.cases.trials import meaning

# Where a row is, as in "on line 7".
Locator = Callable[[int], str]
# A row's sum may miss 1 by _ROUNDING for each class, as rounding to two decimals can, but by no more than _MOST_OFF.
_ROUNDING, _MOST_OFF = 0.005, 0.05
_EACH_CLASS = "Give each case a probability for every class, adding up to 1, or leave them all blank."


def classes_named(names: Sequence[str], classes: Collection[str]) -> list[str]:
    """The class that each name spells, as "not_spam" does "Not spam". A name that spells none stays as it is.

    Ever looser spellings are tried in turn, and a match counts only if it is one to one.
    """
    matched: dict[int, str] = {}
    for key in (str, lambda name: folded(class_name(name)), lambda name: "".join(words_of(name)), meaning):
        name_keys = {place: key(name) for place, name in enumerate(names) if place not in matched}
        class_keys = {name: key(name) for name in set(classes).difference(matched.values())}
        uses, by_key = (
            Counter([*name_keys.values(), *class_keys.values()]),
            {text: name for name, text in class_keys.items()},
        )
        matched |= {place: by_key[text] for place, text in name_keys.items() if text in by_key and uses[text] == 2}
    return [matched.get(place, name) for place, name in enumerate(names)]


def adds_up(table: Floats) -> Mask:
    """Which rows add up to 1, but for rounding."""
    fits: Mask = np.abs(np.einsum("ij->i", table) - 1) <= min(_ROUNDING * table.shape[1], _MOST_OFF) + 1e-9
    return fits


def with_probabilities(cases: Cases, model: Model, given: Probabilities, title: str, at: Locator) -> Model:
    """The model with these probabilities, once they are seen to be sound.

    A table of one column is one of two classes' probability or, without a class, the confidence in the prediction.
    """
    table, has_case = given.table, model.predicted != ABSENT
    way = _EACH_CLASS if table.shape[1] > 1 else "Give a probability, a percentage or its logarithm."
    _refuse(((table < 0) | (table > 1 + 1e-6)).any(axis=1) & has_case, "has a number outside 0 to 1", title, at, way)
    if table.shape[1] == 1 and len(cases.classes) > 2:
        return replace(model, confidence=np.where(model.predicted < 0, np.nan, table[:, 0].clip(max=1)))
    if table.shape[1] == 1:
        is_first = given.classes[0] == cases.classes[0] if given.classes else model.predicted == 0
        first, rest = table[:, 0], np.round(1 - table[:, 0], 15)
        table = np.column_stack([np.where(is_first, first, rest), np.where(is_first, rest, first)])
        given = given._replace(classes=cases.classes, table=table)
    blank = np.isnan(np.einsum("ij->i", table))
    if blank.any():
        _refuse(blank & has_case & ~np.isnan(table).all(axis=1), "lacks a value", title, at)
    _check_classes(cases, given.classes, has_case & ~blank, title)
    if (off := ~adds_up(table) & ~blank & has_case).any():
        _refuse(off, f"adds up to {table[off.argmax()].sum():.4g}", title, at)
    places = {name: place for place, name in enumerate(given.classes)}
    # The last two places serve the negative codes, NO_ANSWER and ABSENT.
    column = np.array([*(places.get(name, -1) for name in cases.classes), -1, -1], np.int16)[model.predicted]
    confidence = np.where(column < 0, 0, table[np.arange(len(table)), column]).round(DECIMALS).clip(max=1)
    confidence[blank | (model.predicted < 0)] = np.nan
    return replace(model, confidence=confidence, probabilities=given)


def _refuse(faulty: Mask, fault: str, title: str, at: Locator, way: str = _EACH_CLASS) -> None:
    """Raise an error that names the first faulty row, if there is one."""
    if number := int(np.count_nonzero(faulty)):
        in_all = f" In all, {number:,} rows are at fault." if number > 1 else ""
        raise InputError(f"The row of {quoted(title)} {at(int(faulty.argmax()))} {fault}.{in_all} {way}", "probability")


def _check_classes(cases: Cases, named: Sequence[str], rows: Mask, title: str) -> None:
    """Refuse probabilities that name a class twice, or lack the actual class of one of these rows."""
    if twice := [name for name, uses in Counter(named).items() if uses > 1]:
        raise InputError(f"{quoted(title)} has several probabilities of {listed(twice)}. Give one.", "probability")
    sizes, known = np.bincount(cases.actual[rows], minlength=len(cases.classes)), set(named)
    if lacking := [name for name, size in zip(cases.classes, sizes, strict=True) if size and name not in known]:
        raise InputError(
            f"{quoted(title)} has no probability of {listed(lacking)}, only of {listed(named, 10)}. "
            "Give one for every class.",
            "probability",
        )


def as_scores(run: Run) -> Run:
    """The run with the positive class's probability as a score, if the likelier of two classes is the prediction."""
    cases, view = run.cases, run.view
    of_models = (model.probabilities for model in cases.models)
    tables = [given for given in of_models if given and given.predicts and {*given.classes} == {*cases.classes}]
    if len(tables) < len(cases.models) or len(cases.classes) != 2:
        return run
    positive = next(place for place in (view.positive, positive_of(cases.classes), 1) if place is not None)
    models = tuple(
        replace(model, scores=given.table[:, given.classes.index(cases.classes[positive])].clip(max=1), confidence=None)
        for model, given in zip(cases.models, tables, strict=True)
    )
    scored = Run(replace(cases, models=models, scoring=Scoring(positive)), replace(view, positive=positive))
    if scored.scores and scored.matrix != run.matrix:
        # A tie goes to the first class, as it does in scikit-learn.
        steps = scored.scores.steps
        scored = scored.viewed(threshold=steps.shown_threshold(steps.step_at(math.nextafter(view.threshold, 1))))
    return scored


def with_handover(run: Run, cut: float) -> Run:
    """The run with its cases under this confidence handed over."""
    if not run.has_confidence:
        message = "handover needs probabilities, a score from 0 to 1, or a confidence in each prediction."
        raise InputError(f"{message} Give them, or leave it out.", "handover")
    if not 0 <= cut <= 1:
        raise InputError("handover is a confidence from 0 to 1, such as 0.6.", "handover")
    if not run.can_hand_over:
        raise InputError("A hand-over is one model's, and two are compared here. Take one of them.", "handover")
    return run.viewed(cut=cut)


def zeros_note(run: Run, at: Locator) -> list[str]:
    """A note that names the cases whose actual class was given a probability of 0, if there are any."""
    model, cases = run.model, run.cases
    if given := model.probabilities:
        places = {name: place for place, name in enumerate(given.classes)}
        column = np.array([places.get(name, 0) for name in cases.classes], np.int16)[cases.actual]
        is_zero = given.table[np.arange(len(column)), column] <= LEAST_PROBABILITY
    elif model.scores is not None and cases.scoring and run.holds_probabilities:
        high_is_right = (cases.actual == cases.scoring.positive) != cases.scoring.low
        is_zero = np.where(high_is_right, model.scores <= LEAST_PROBABILITY, model.scores >= 1 - LEAST_PROBABILITY)
    else:
        return []
    rows = np.flatnonzero(is_zero & (model.predicted >= 0))
    if not len(rows):
        return []
    some = ", ".join(f"{quoted(cases.classes[cases.actual[row]])} {at(row)}" for row in rows[:3].tolist())
    more = f" and {len(rows) - 3:,} more" if len(rows) > 3 else ""
    return [f"The actual class has a probability of 0 in {counted(len(rows), 'row')}: {some}{more}."]
