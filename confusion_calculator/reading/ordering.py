"""The order of a reading's classes: the user's, a scale's own, or one that is not known."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from confusion_calculator.core.cases import ABSENT, NO_ANSWER
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.matrix import check_size, tidy_label
from confusion_calculator.core.run import Run
from confusion_calculator.core.scales import order_of
from confusion_calculator.reading.messages import listed
from confusion_calculator.reading.names import class_called, class_name, is_among
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question, Reading
from confusion_calculator.reading.words import says_no_answer


def with_positive(reading: Reading, options: ReadOptions) -> Reading:
    if not options.positive or reading.run.cases.scoring:
        return reading
    labels = reading.run.labels
    positive = class_called(tidy_label(options.positive), labels, "positive")
    return replace(_viewed(reading, positive=labels.index(positive) if len(labels) == 2 else None), positive=positive)


def in_order(reading: Reading, options: ReadOptions) -> Reading:
    labels = reading.run.labels
    if options.order:
        return _viewed(_arranged(reading, _given_order(reading, options)), ordered=True)
    places = order_of(labels)
    if len(labels) == 2 or not reading.named or reading.link:
        return reading
    if places is None:
        # A matrix comes in an order that someone chose. The classes of cases were only sorted by name.
        return _viewed(reading, ordered=False) if reading.columns else reading
    scale = [labels[i] for i in places]
    if reading.columns:
        return _arranged(reading, scale)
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
        aside = options.adding("ignore", *unrated) | options.adding("no_answer", *unrated)
        raise Question(
            f"The classes are a scale but for {listed(unrated)}, which may mean that no rating was given.",
            [
                Choice(
                    "It is no rating: leave it out where it is actual, and take it as no answer where predicted", aside
                ),
                Choice("It is a class", options.adding("keep", *unrated)),
            ],
        )


def _viewed(reading: Reading, **changes: object) -> Reading:
    return replace(reading, run=reading.run.viewed(**changes))


def _given_order(reading: Reading, options: ReadOptions) -> list[str]:
    """A step of the scale that no case has is kept, since it sets the others apart."""
    labels, given = reading.run.labels, [class_name(name) for name in options.order]
    if reading.run.cases.scoring:
        raise InputError("Scores part two classes, which need no order. Leave it out.", "order")
    check_size(len(given), "order")
    order = [name if name in labels else next((c for c in labels if is_among(c, [name])), name) for name in given]
    if len(set(order)) < len(order) or not all(order):
        raise InputError("order must name each class once.", "order")
    if lacking := [label for label in labels if label not in order]:
        message = f"order leaves out {listed(lacking)}. Give it once for each class, from the lowest to the highest."
        if (
            reading.columns
            and not reading.run.cases.ratings
            and not any(any(reading.matrix.counts[labels.index(label)]) for label in lacking)
        ):
            text = f"{quoted(lacking[0]) if len(lacking) == 1 else 'Each'} is no answer"
            raise Question(message, [Choice(text, options.adding("no_answer", *lacking))])
        raise InputError(message, "order")
    return order


def _arranged(reading: Reading, order: Sequence[str]) -> Reading:
    cases, view = reading.run.cases, reading.run.view
    if list(cases.classes) == list(order):
        return reading
    codes = np.array([*map(order.index, cases.classes), ABSENT, NO_ANSWER], dtype=np.int16)
    models = tuple(replace(model, predicted=codes[model.predicted]) for model in cases.models)
    positive = None if view.positive is None or len(order) > 2 else int(codes[view.positive])
    ratings = cases.ratings and replace(cases.ratings, label=codes[cases.ratings.label])
    run = Run(
        replace(cases, classes=tuple(order), actual=codes[cases.actual], models=models, ratings=ratings),
        replace(view, positive=positive),
    )
    added = [label for label in order if label not in cases.classes]
    notes = [f"No case has {listed(added)}, which the order names."] if added else []
    return replace(reading, run=run, notes=(*reading.notes, *notes))
