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
# So many cases show which way scores point.
_ENOUGH_SCORES = 50_000


def offers_of(plan: Plan, run: Run) -> list[Choice]:
    scores = _other_scores(plan, run) if plan.scored else _scores(plan, run.labels)
    offers = [*scores, *ranking_on_offer(plan), *(_groupings(plan) if plan.by is None else ())]
    offers += [choice for choice in raters_on_offer(plan) if not any(each.text == choice.text for each in offers)]
    has_labels = plan.vectors and plan.table.as_written is plan.table
    return offers + [Choice("Leave the probabilities out", {"probability": ""})] * bool(has_labels)


def _score_columns(plan: Plan) -> tuple[list[int], list[int]]:
    taken = [j for j in range(len(plan.table.names)) if j not in plan.free and j not in plan.of("probability")]
    return score_columns(plan.table, plan.labels[0], taken)


def _scores(plan: Plan, classes: tuple[str, ...]) -> list[Choice]:
    named = _score_columns(plan)[0] if plan.model is None else []
    usable = [j for j in named if len(classes) == 2 or class_of(plan.table.names[j], classes)]
    return score_choices(plan.table, plan.labels[0], usable)


def _other_scores(plan: Plan, run: Run) -> list[Choice]:
    table, offers, cases = plan.table, [], run.cases
    some = Run(replace(cases, design=None).rows(np.arange(0, len(cases), len(cases) // _ENOUGH_SCORES + 1)), run.view)
    assert some.scores
    steps = some.scores.steps
    if steps.positives @ steps.alarms[1:].astype(float) > steps.negatives @ steps.hits[1:].astype(float):
        side = "High" if steps.low else "Low"
        offers.append(Choice(f"{side} scores mean positive", {"low_scores": str(not steps.low).lower()}))
    (named, others), classes = _score_columns(plan), actual_classes(table, plan.labels[0])
    classed = [j for j in named if class_of(table.names[j], classes)]
    if len(classes) > 2:
        offers += score_choices(table, plan.labels[0], classed)
    rivals = [table.names[j] for j in named or others if j not in classed and not plan.of("second_score", "model")]
    return offers + [Choice(f"Compare with {quoted(name)}", {"second_score": name}) for name in rivals[:_MOST_RIVALS]]


def _groupings(plan: Plan) -> list[Choice]:
    """For the columns whose few values repeat, and are neither measurements nor labels."""
    table, names = plan.table, []
    classes, most = table.classes(plan.labels[0]), min(MAX_GROUPS_SHOWN, len(table.sample) / 10)
    for j in [*plan.free, *plan.of("stratum")][: trials.MOST_TRIED]:
        values = table.classes(j) if len(set(table.values(j))) <= trials.MOST_SPELLINGS * most else set()
        if table.grid.is_short < len(values) <= most and classes.isdisjoint(values) and trials.holds_labels(table, j):
            names.append(table.names[j])
    return [Choice(f"Break down by {quoted(name)}", {"by": name}) for name in names[:_MOST_GROUPINGS]]
