"""Cases with predicted labels become a matrix, and one for each other model and each group."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from confusion_calculator.core.breakdowns import Group, Groups, Model, Models
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_GROUP_CELLS, MAX_MODELS, MAX_NAME_LENGTH
from confusion_calculator.core.matrix import Counts, Matrix, Pairing
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases import grouping, labels
from confusion_calculator.reading.cases.chosen import Chosen
from confusion_calculator.reading.cases.ledger import Entry, Ledger
from confusion_calculator.reading.cases.score_columns import class_of, score_choices, score_columns
from confusion_calculator.reading.messages import listed, was
from confusion_calculator.reading.names import class_name, folded, natural_order
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Reading, SecondModel


def add_up(ledger: Ledger, chosen: Chosen, columns: Sequence[int], options: ReadOptions) -> Reading:
    """`columns` are those of an entry's key."""
    labels.merge_codings(ledger, chosen)
    labels.check_classes(ledger, chosen, options)
    labels.ask_about_non_ratings(ledger, options)
    classes = sorted({label for row in ledger.pairs() for label in row} - {""}, key=natural_order)
    offers = [*_about_strays(ledger, classes, options), *_scores_on_offer(chosen, classes)]
    models: Models | None
    if chosen.model_names is not None:
        models = _in_long_form(ledger, columns.index(chosen.model_names), classes)
    else:
        models = _side_by_side(ledger.kept, chosen, classes) if chosen.ranked else None
    cases, groups = ledger.kept, None
    if chosen.by is not None:
        name = chosen.table.names[chosen.by]
        parts = grouping.parts_of(cases, columns.index(chosen.by), name, len(classes), options)
        groups = Groups(name, tuple(Group(p.name, *_counts(p.entries, classes), pooled=p.pooled) for p in parts))
    skipped = ledger.leave_out(ledger.where(lambda row: not row[1]), "no prediction")
    counts, unanswered = _counts(cases, classes)
    return Reading(
        Matrix.of(counts, classes),
        offers=tuple(offers),
        skipped=skipped,
        unanswered=unanswered,
        second=None if chosen.second is None else _second(cases, classes),
        groups=groups,
        models=models,
    )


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


def _counts(entries: Iterable[Entry], classes: list[str], part: int = 1) -> tuple[Counts, tuple[int, ...]]:
    """One model's matrix, and each class's cases that it did not answer."""
    place = {label: i for i, label in enumerate([*classes, ""])}
    counts = [[0] * len(place) for _ in classes]
    for entry in entries:
        counts[place[entry.labels[0]]][place[entry.labels[part]]] += entry.cases
    unanswered = tuple(row.pop() for row in counts)
    return tuple(map(tuple, counts)), unanswered if any(unanswered) else ()


def _only_right(entries: Sequence[Entry]) -> Counts:
    """For each two models, the cases that the first got right and the second did not."""
    patterns: Counter[tuple[bool, ...]] = Counter()
    for entry in entries:
        patterns[tuple(label == entry.labels[0] for label in entry.labels[1:])] += entry.cases
    right, cases = np.array(list(patterns), np.int64), np.array(list(patterns.values()), np.int64)
    return tuple(map(tuple, ((right.T * cases) @ (1 - right)).tolist()))


def _second(entries: Sequence[Entry], classes: list[str]) -> SecondModel:
    counts, unanswered = _counts(entries, classes, 2)
    matrix = Matrix.of(counts, classes)
    if any(bool(entry.labels[1]) != bool(entry.labels[2]) for entry in entries if entry.cases):
        return SecondModel(matrix, None, unanswered)
    only = _only_right(entries)
    return SecondModel(matrix, Pairing(only[0][1], only[1][0]), unanswered)


def _check_cells(models: int, classes: int) -> None:
    if models * classes**2 > MAX_GROUP_CELLS:
        raise InputError(f"{models} models of {classes} classes make more than {MAX_GROUP_CELLS:,} cells.", "model")


def _side_by_side(entries: Sequence[Entry], chosen: Chosen, classes: list[str]) -> Models:
    names = [chosen.table.names[j][:MAX_NAME_LENGTH] for j in chosen.labels[1:]]
    _check_cells(len(names), len(classes))
    models = tuple(Model(name, *_counts(entries, classes, part)) for part, name in enumerate(names, 1))
    return Models(models, _only_right(entries))


def _in_long_form(ledger: Ledger, place: int, classes: list[str]) -> Models:
    """Nothing shows that the models' rows are the same cases, so they are not paired."""
    rows: dict[str, list[Entry]] = {}
    spellings: dict[str, str] = {}
    for entry in sorted(ledger.kept, key=lambda entry: entry.first_line):
        name = class_name(entry.key[place])[:MAX_NAME_LENGTH].strip() or grouping.BLANK
        rows.setdefault(spellings.setdefault(folded(name), name), []).append(entry)
    if not 2 <= len(rows) <= MAX_MODELS:
        raise InputError(f"A ranking takes 2 to {MAX_MODELS} models, and that column names {len(rows):,}.", "model")
    _check_cells(len(rows), len(classes))
    first, *others = rows
    ledger.leave_out((entry for name in others for entry in rows[name]), f"of other models than {first}")
    return Models(tuple(Model(name, *_counts(entries, classes)) for name, entries in rows.items()))
