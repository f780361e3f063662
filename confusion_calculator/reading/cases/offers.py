"""Other uses for the columns that a reading left free."""

from dataclasses import replace

import numpy as np

from confusion_calculator.core.errors import quoted
from confusion_calculator.core.limits import MAX_GROUPS_SHOWN
from confusion_calculator.core.run import Run
from confusion_calculator.reading.cases import trials
from confusion_calculator.reading.cases.choices import ranking_on_offer
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.raters.offers import raters_on_offer
from confusion_calculator.reading.cases.score_columns import actual_classes, class_of, score_choices, score_columns
from confusion_calculator.reading.outcomes import Choice

_MOST_GROUPINGS, _MOST_RIVALS = 2, 3
# About this many rows are enough to show which way the scores point.
_ENOUGH_SCORES = 50_000


def offers_of(plan: Plan, run: Run) -> list[Choice]:
    """The other ways to read a table that was read: with scores, a ranking, groups or raters."""
    scores = _offers_beside_scores(plan, run) if plan.scored else _offers_beside_labels(plan, run.labels)
    offers = [*scores, *ranking_on_offer(plan), *(_groupings(plan) if plan.by is None else ())]
    offers += [choice for choice in raters_on_offer(plan) if not any(offer.text == choice.text for offer in offers)]
    # A table with an added column of classes may owe its predictions to the probabilities.
    if plan.vectors and plan.table.as_written is plan.table:
        offers.append(Choice("Leave the probabilities out", {"probability": ""}))
    return offers


def _score_columns(plan: Plan) -> tuple[list[int], list[int]]:
    """The columns named as scores and the other measurements, among the free ones and the probabilities."""
    taken = set(plan.taken).difference(plan.of("probability"))
    return score_columns(plan.table, plan.labels[0], taken)


def _offers_beside_labels(plan: Plan, classes: tuple[str, ...]) -> list[Choice]:
    """Offers to use a column of scores in place of the predicted labels."""
    named = _score_columns(plan)[0] if plan.model is None else []
    usable = [j for j in named if len(classes) == 2 or class_of(plan.table.names[j], classes)]
    return score_choices(plan.table, plan.labels[0], usable)


def _offers_beside_scores(plan: Plan, run: Run) -> list[Choice]:
    """Offers to turn the scores' direction, to take another class's scores, or to compare a second column."""
    table, offers, cases = plan.table, [], run.cases
    thinned = Run(
        replace(cases, design=None).rows(np.arange(0, len(cases), len(cases) // _ENOUGH_SCORES + 1)), run.view
    )
    assert thinned.scores
    steps = thinned.scores.steps
    # The scores point the wrong way if more pairs of a positive and a negative case are ranked wrongly than rightly.
    if steps.positives @ steps.alarms[1:].astype(float) > steps.negatives @ steps.hits[1:].astype(float):
        side = "High" if steps.low else "Low"
        offers.append(Choice(f"{side} scores mean positive", {"low_scores": str(not steps.low).lower()}))
    (named, measured), classes = _score_columns(plan), actual_classes(table, plan.labels[0])
    classed = [j for j in named if class_of(table.names[j], classes)]
    if len(classes) > 2:
        offers += score_choices(table, plan.labels[0], classed)
    rivals = [table.names[j] for j in named or measured if j not in classed and not plan.of("second_score", "model")]
    return offers + [Choice(f"Compare with {quoted(name)}", {"second_score": name}) for name in rivals[:_MOST_RIVALS]]


def _groupings(plan: Plan) -> list[Choice]:
    """Offers to group by the columns whose few values repeat, and are neither measurements nor labels."""
    table, names = plan.table, []
    classes, most = table.classes(plan.labels[0]), min(MAX_GROUPS_SHOWN, len(table.sample) / 10)
    # The first rows of a long table may all be of one group.
    fewest = 2 if table.grid.is_short else 1
    for j in [*plan.free, *plan.of("stratum")][: trials.MOST_TRIED]:
        values = table.classes(j) if len(set(table.values(j))) <= trials.MOST_SPELLINGS * most else set()
        if fewest <= len(values) <= most and classes.isdisjoint(values) and trials.holds_labels(table, j):
            names.append(table.names[j])
    return [Choice(f"Break down by {quoted(name)}", {"by": name}) for name in names[:_MOST_GROUPINGS]]
