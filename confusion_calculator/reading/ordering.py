"""Sets the order of a reading's classes, and its positive class."""

from collections.abc import Sequence
from dataclasses import replace

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.matrix import check_size
from confusion_calculator.core.names import check_order, class_name, find_class, is_among, labels_called
from confusion_calculator.core.phrases import listed
from confusion_calculator.core.scales import order_of
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question, Reading
from confusion_calculator.reading.words import says_no_answer


def with_positive(reading: Reading, options: ReadOptions) -> Reading:
    """The reading with the positive class that the user named. A reading of scores has it already."""
    if not options.positive or reading.run.cases.scoring:
        return reading
    labels = reading.run.labels
    place = find_class(options.positive, labels)
    return replace(_viewed(reading, positive=place if len(labels) == 2 else None), positive=labels[place])


def in_order(reading: Reading, options: ReadOptions) -> Reading:
    """The reading with its classes in the user's order, or else in that of the scale that their names form.

    Cases are put in a scale's order unasked. A matrix keeps its own order, and the scale's is only offered.
    """
    labels = reading.run.labels
    if options.order:
        order = _given_order(reading, options)
        added = [label for label in order if label not in labels]
        notes = [f"No case has {listed(added)}, which the order names."] if added else []
        return replace(reading, run=reading.run.reordered(order).viewed(ordered=True), notes=(*reading.notes, *notes))
    places = order_of(labels)
    if len(labels) == 2 or not reading.named or reading.link:
        return reading
    if places is None:
        # A matrix comes in an order that someone chose. The classes of cases were only sorted by name.
        return _viewed(reading, ordered=False) if reading.columns else reading
    scale = [labels[i] for i in places]
    if reading.columns:
        return replace(reading, run=reading.run.reordered(scale))
    if list(labels) in (scale, scale[::-1]):
        return reading
    offer = Choice(f"Order: {listed(scale)}", {"order": scale})
    return replace(_viewed(reading, ordered=False), offers=(*reading.offers, offer))


def ask_about_unrated(labels: Sequence[str], options: ReadOptions) -> None:
    """Asks about a word such as "abstain" among ratings, since it is no step of the scale, whoever gave it."""
    settled = (*options.keep, *options.order, *options.ignore, *options.no_answer)
    unrated = [label for label in labels if says_no_answer(label)]
    ratings = [label for label in labels if label not in unrated]
    unrated = [label for label in unrated if not is_among(label, settled)]
    if unrated and len(ratings) > 2 and order_of(ratings) and not order_of(labels):
        as_no_rating = options.adding("ignore", *unrated) | options.adding("no_answer", *unrated)
        raise Question(
            f"The classes are a scale but for {listed(unrated)}, which may mean that no rating was given.",
            [
                Choice(
                    "It is no rating: leave it out where it is actual, and take it as no answer where predicted",
                    as_no_rating,
                ),
                Choice("It is a class", options.adding("keep", *unrated)),
            ],
        )


def _viewed(reading: Reading, **changes: object) -> Reading:
    return replace(reading, run=reading.run.viewed(**changes))


def _given_order(reading: Reading, options: ReadOptions) -> list[str]:
    """The classes in the order that the user gave. Refuses one that lacks a class, or asks if that is no answer.

    A step of the scale that no case has is kept, since it adds to the distance between its neighbours.
    """
    labels, given = reading.run.labels, [class_name(name) for name in options.order]
    if reading.run.cases.scoring:
        raise InputError("Scores part two classes, which need no order. Leave it out.", "order")
    check_size(len(given), "order")
    order = [next(iter(labels_called(name, labels)), name) for name in given]
    try:
        check_order(order, labels, "order")
    except InputError as fault:
        lacking = [label for label in labels if label not in order]
        are_only_predicted = lacking and not any(reading.matrix.row_totals[labels.index(label)] for label in lacking)
        if not (are_only_predicted and reading.columns) or reading.run.cases.ratings:
            raise
        text = f"{quoted(lacking[0]) if len(lacking) == 1 else 'Each'} is no answer"
        raise Question(fault.message, [Choice(text, options.adding("no_answer", *lacking))]) from None
    return order
