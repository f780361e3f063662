"""Rows with predicted labels become cases, with a model for each column, or for each name in one."""

from collections.abc import Iterable, Sequence

import numpy as np

from confusion_calculator.core.cases import ABSENT, NO_ANSWER, Cases, Codes, Model
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_COUNT, MAX_MODELS
from confusion_calculator.core.run import Run
from confusion_calculator.core.view import View
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases import grouping, labels
from confusion_calculator.reading.cases.chosen import Chosen
from confusion_calculator.reading.cases.ledger import Entry, Ledger
from confusion_calculator.reading.cases.score_columns import class_of, score_choices, score_columns
from confusion_calculator.reading.messages import listed, was
from confusion_calculator.reading.names import class_name, folded, natural_order, shortened_apart
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Reading


def add_up(ledger: Ledger, chosen: Chosen, columns: Sequence[int], options: ReadOptions) -> tuple[Reading, list[Entry]]:
    """`columns` are those of an entry's key. Each entry that is returned is a row of the cases."""
    labels.merge_codings(ledger, chosen)
    labels.check_classes(ledger, chosen, options)
    labels.ask_about_non_ratings(ledger, options)
    classes = sorted({label for row in ledger.pairs() for label in row} - {""}, key=natural_order)
    offers = [*_about_strays(ledger, classes, options), *_scores_on_offer(chosen, classes)]
    entries, codes = ledger.kept, {label: code for code, label in enumerate(classes)} | {"": NO_ANSWER}
    actual, *predicted = (_coded(codes[e.labels[part]] for e in entries) for part in range(len(chosen.labels)))
    if chosen.model_names is not None:
        models = _in_long_form(ledger, columns.index(chosen.model_names), predicted[0])
    else:
        models = tuple(map(Model, shortened_apart([chosen.table.names[j] for j in chosen.labels[1:]]), predicted))
    ledger.leave_out(ledger.where(lambda row: not row[1]), "no prediction")
    if sum(entry.cases for entry in entries) > MAX_COUNT:
        raise InputError(f"The counts add up to more than {MAX_COUNT:,}.")
    groups = None
    if chosen.by is not None:
        groups = grouping.grouping_of(entries, columns.index(chosen.by), chosen.table.names[chosen.by], options)
    cases = Cases(tuple(classes), actual, np.array([entry.cases for entry in entries], np.int64), models, groups)
    ranked = tuple(range(len(models))) if chosen.ranked or chosen.model_names is not None else ()
    view = View(rival=None if chosen.second is None else 1, ranked=ranked)
    return Reading(Run(cases, view), offers=tuple(offers)), entries


def _coded(codes: Iterable[int]) -> Codes:
    return np.fromiter(codes, np.int16)


def _about_strays(ledger: Ledger, classes: list[str], options: ReadOptions) -> list[Choice]:
    strays = sorted(ledger.labels(1) - ledger.labels(0), key=natural_order)
    if strays:
        ledger.notes.append(f"{listed(strays)} {was(len(strays))} predicted but never the actual class.")
        if len(ledger.labels(0)) == len(ledger.labels(1)) and all(map(is_number, classes)):
            ledger.notes.append("The two columns may number the classes differently. If so, recode one of them.")
    unsure = sorted(strays, key=lambda label: folded(label) not in lexicon.NO_ANSWERS)[:3]
    return [Choice(f"{quoted(label)} is no answer", options.adding("no_answer", label)) for label in unsure]


def _scores_on_offer(chosen: Chosen, classes: list[str]) -> list[Choice]:
    named, _ = score_columns(chosen.table, chosen.labels[0], [*chosen.labels, chosen.count])
    usable = [j for j in named if len(classes) == 2 or class_of(chosen.table.names[j], classes)]
    return (
        [] if chosen.ranked or chosen.model_names is not None else score_choices(chosen.table, chosen.labels[0], usable)
    )


def _in_long_form(ledger: Ledger, place: int, predicted: Codes) -> tuple[Model, ...]:
    """Nothing shows that the models' rows are the same cases, so each row is one model's alone."""
    entries = ledger.kept
    names = {entry: class_name(entry.key[place]) or grouping.BLANK for entry in entries}
    spellings: dict[str, str] = {}
    for entry in sorted(entries, key=lambda entry: entry.first_line):
        spellings.setdefault(folded(names[entry]), names[entry])
    if not 2 <= len(spellings) <= MAX_MODELS:
        message = f"A ranking takes 2 to {MAX_MODELS} models, and that column names {len(spellings):,}."
        raise InputError(message, "model")
    owners, titles = (
        _coded([*spellings].index(folded(names[e])) for e in entries),
        shortened_apart([*spellings.values()]),
    )
    ledger.leave_out(
        (e for e, owner in zip(entries, owners, strict=True) if owner), f"of other models than {titles[0]}"
    )
    return tuple(Model(name, np.where(owners == k, predicted, ABSENT)) for k, name in enumerate(titles))
