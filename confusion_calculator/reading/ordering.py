"""The order of a reading's classes: the user's, a scale's own, or one that is not known."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from confusion_calculator.core.breakdowns import Group, Model
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.matrix import Counts, Matrix, check_size
from confusion_calculator.core.scales import order_of
from confusion_calculator.reading.messages import listed
from confusion_calculator.reading.names import class_name, is_among
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question, Reading, SecondModel

_Part = TypeVar("_Part", Group, Model)


def in_order(reading: Reading, options: ReadOptions) -> Reading:
    labels = reading.matrix.labels
    if options.order:
        return replace(_arranged(reading, _given_order(reading, options)), ordered=True)
    places = order_of(labels)
    if len(labels) == 2 or not reading.named or reading.link:
        return reading
    if places is None:
        # A matrix comes in an order that someone chose. The classes of cases were only sorted by name.
        return replace(reading, ordered=False) if reading.source else reading
    scale = [labels[i] for i in places]
    if reading.source:
        return _arranged(reading, scale)
    if list(labels) in (scale, scale[::-1]):
        return reading
    return replace(
        reading, ordered=False, offers=(*reading.offers, Choice(f"Order: {listed(scale)}", {"order": scale}))
    )


def _given_order(reading: Reading, options: ReadOptions) -> list[str]:
    """A step of the scale that no case has is kept, since it sets the others apart."""
    labels, given = reading.matrix.labels, [class_name(name) for name in options.order]
    if reading.scores:
        raise InputError("Scores part two classes, which need no order. Leave it out.", "order")
    check_size(len(given), "order")
    order = [name if name in labels else next((c for c in labels if is_among(c, [name])), name) for name in given]
    if len(set(order)) < len(order) or not all(order):
        raise InputError("order must name each class once.", "order")
    if lacking := [label for label in labels if label not in order]:
        message = f"order leaves out {listed(lacking)}. Give it once for each class, from the lowest to the highest."
        if reading.source and not any(any(reading.matrix.counts[labels.index(label)]) for label in lacking):
            text = f"{quoted(lacking[0]) if len(lacking) == 1 else 'Each'} is no answer"
            raise Question(message, [Choice(text, options.adding("no_answer", *lacking))])
        raise InputError(message, "order")
    return order


def _arranged(reading: Reading, order: Sequence[str]) -> Reading:
    places = {label: i for i, label in enumerate(reading.matrix.labels)}
    if list(places) == list(order):
        return reading

    def row(counts: Sequence[int]) -> tuple[int, ...]:
        return tuple(counts[places[label]] if label in places else 0 for label in order) if counts else ()

    def square(counts: Counts) -> Counts:
        return tuple(row(counts[places[label]]) if label in places else (0,) * len(order) for label in order)

    def arranged(part: _Part) -> _Part:
        return replace(part, counts=square(part.counts), unanswered=row(part.unanswered))

    second, groups, models, notes = reading.second, reading.groups, reading.models, reading.notes
    if second:
        second = SecondModel(Matrix.of(square(second.matrix.counts), order), second.pairing, row(second.unanswered))
    if added := [label for label in order if label not in places]:
        notes += (f"No case has {listed(added)}, which the order names.",)
    return replace(
        reading,
        matrix=Matrix.of(square(reading.matrix.counts), order),
        unanswered=row(reading.unanswered),
        second=second,
        groups=groups and replace(groups, groups=tuple(map(arranged, groups.groups))),
        models=models and replace(models, models=tuple(map(arranged, models.models))),
        notes=notes,
    )
