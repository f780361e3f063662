"""Scored cases from the steps of a summary, and from those of its groups."""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.codecs.summary import GroupsRequest, ScoresRequest
from confusion_calculator.core.cases import NO_ANSWER, Cases, Model, Scoring, Stated
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.limits import MAX_COUNT, MAX_GROUP_CELLS
from confusion_calculator.core.matrix import clipped_label
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Scores, SecondScore, Steps
from confusion_calculator.core.view import View
from confusion_calculator.stats.curves import area_under

# Each row's group, side (0 for the positives), step and count.
StepColumns = tuple[NDArray[Any], ...]


def _steps(given: ScoresRequest) -> Steps:
    """The steps of a request, checked."""
    values = np.array(given.steps, dtype=np.float64) * (-1 if given.low_scores else 1)
    if not 0 < len(values) == len(given.positives) == len(given.negatives) or (np.diff(values) <= 0).any():
        raise InputError("The steps must run from the least to the most positive, with two counts for each.", "scores")
    if not 0 < sum(given.positives) + sum(given.negatives) <= MAX_COUNT or given.positive not in (0, 1):
        raise InputError("The scores need some cases, and a positive class of 0 or 1.", "scores")
    positives, negatives = (np.array(side, dtype=np.int64) for side in (given.positives, given.negatives))
    return Steps(values, positives, negatives, given.low_scores, given.pooled)


def scored(run: Run, given: ScoresRequest, groups: GroupsRequest | None, *, as_read: bool) -> Run:
    """The run with its answered rows parted by step of score.

    A threshold between pooled steps moves on to the next one. With `as_read` it stays: a read pools probabilities so
    that the counts at its threshold are exact, though no step may have that value.
    """
    steps, cases = _steps(given), run.cases
    scores = Scores(run.name, steps, given.positive, given.threshold if as_read else steps.snapped(given.threshold))
    if scores.counts != run.matrix.counts:
        raise InputError(
            "The counts are not those of the scores at their threshold. Change both, or neither.", "scores"
        )
    exact = groups is None or any(group.steps for group in groups.groups)
    group, side, step, count = _at_steps(groups, scores) if exact else _spread_over_steps(run, scores)
    unscored = cases.rows(run.model.predicted == NO_ANSWER)
    values = np.r_[steps.sign * steps.values[step], np.full(len(unscored), np.nan)]
    model = Model(run.name or "score", np.where(np.isnan(values), NO_ANSWER, 0), values)
    grouping = unscored.grouping and replace(unscored.grouping, codes=np.r_[group, unscored.grouping.codes])
    second = None
    if (other := given.second) and all(steps.sizes):
        gap = other.auc - area_under(steps) if other.difference is None else other.difference
        second = SecondScore(clipped_label(other.name), other.auc, gap, other.standard_error)
    # `side ^ positive` turns side 0 into the positive class's place, and side 1 into the other's.
    parted = Cases(
        cases.classes,
        np.r_[side ^ given.positive, unscored.actual],
        np.r_[count, unscored.count],
        (model,),
        grouping,
        scoring=Scoring(given.positive, steps.low, steps.pooled),
        stated=Stated(None, second, None if exact else scores.threshold),
    )
    return Run(parted, View(threshold=scores.threshold))


def _at_steps(groups: GroupsRequest | None, scores: Scores) -> StepColumns:
    """A row for each group, side and step that has cases. The groups' steps must add up to the whole's."""
    steps = scores.steps
    table = whole = np.array([[steps.positives, steps.negatives]])
    if groups:
        fault = InputError(
            "The groups' steps do not add up to their counts and their scores. Send them as a read gave them, or "
            "leave them out.",
            "groups",
        )
        if len(groups.groups) * len(steps) > MAX_GROUP_CELLS:
            raise fault
        table = np.zeros((len(groups.groups), 2, len(steps)), dtype=np.int64)
        for sides, group in zip(table, groups.groups, strict=True):
            given = group.steps
            if (
                given is None
                or not len(given.at) == len(given.positives) == len(given.negatives)
                or (np.diff([*given.at, len(steps)]) <= 0).any()
            ):
                raise fault
            sides[:, given.at] = given.positives, given.negatives
            in_group = replace(scores, steps=replace(steps, positives=sides[0], negatives=sides[1]))
            if in_group.counts != tuple(map(tuple, group.counts)):
                raise fault
        if (table.sum(axis=0) != whole[0]).any():
            raise fault
    places = table.nonzero()
    return (*places, table[places])


def _spread_over_steps(run: Run, scores: Scores) -> StepColumns:
    """Rows for groups that have no steps of their own.

    Each cell's cases are dealt out to the groups in order of score, so the groups are right at this threshold alone.
    """
    _, side, step, count = _at_steps(None, scores)
    parts, codes = [], run.cases.grouping.codes if run.cases.grouping else run.actual
    for cell_side, flagged in product((0, 1), (True, False)):
        at = np.flatnonzero((side == cell_side) & ((step >= scores.step) == flagged))
        predicted = scores.positive if flagged else 1 - scores.positive
        rows = np.flatnonzero(run.in_cell(cell_side ^ scores.positive, predicted))
        by_step, by_group = count[at].cumsum(), run.cases.count[rows].cumsum()
        ends = np.union1d(by_step, by_group)
        at, rows = at[np.searchsorted(by_step, ends)], rows[np.searchsorted(by_group, ends)]
        parts.append((codes[rows], side[at], step[at], np.diff(ends, prepend=0)))
    return tuple(map(np.concatenate, zip(*parts, strict=True)))
