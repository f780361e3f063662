"""How groups come in: from a request, the form or a link."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from confusion_calculator.analyses.analysis import Analysis, Answer, ClassChange
from confusion_calculator.analyses.groups import steps
from confusion_calculator.analyses.groups.answer import METRICS, Breakdown, BreakdownReport, GroupReport, GroupsAnswer
from confusion_calculator.analyses.scores.answer import Thresholding
from confusion_calculator.analyses.scores.question import SCORES, ScoresRequest, typed_scores
from confusion_calculator.core.breakdowns import (
    Group,
    Groups,
    check_number,
    checked_parts,
    parse_parts,
    part_text,
    regrouped,
)
from confusion_calculator.core.errors import InputError, Problems
from confusion_calculator.core.limits import MAX_GROUPS, MAX_LINK_LENGTH, MAX_NAME_LENGTH
from confusion_calculator.core.matrix import Counts, Matrix, tidy_label
from confusion_calculator.core.queries import Pairs, Query, last, parse_query, query_string
from confusion_calculator.core.schema import Count, CountRows, Record
from confusion_calculator.core.typed import parse_choice
from confusion_calculator.scenario.results import Results

_COLUMN, _GROUP, _STEPS, _METRIC = "group_column", "group", "group_steps", "group_metric"
# What a link keeps free for the matrix, the settings and the other questions.
_OTHER_PARTS = 2000


class GroupSteps(Record, frozen=True):
    """A group's cases at those steps of the scores where it has any. `at` holds their places, rising."""

    at: list[Count]
    positives: list[Count]
    negatives: list[Count]


class OneGroup(Record, frozen=True, omit_defaults=True):
    name: str
    counts: CountRows
    unanswered: list[Count] | None = None
    # How many small groups it stands for.
    pooled: Count = 0
    steps: GroupSteps | None = None


class GroupsRequest(Record, frozen=True, omit_defaults=True):
    """A matrix for each group. They add up to the counts. `scores` is the whole's, where the groups have steps."""

    groups: list[OneGroup]
    column: str = "group"
    metric: str = ""
    scores: ScoresRequest | None = None


class BreakingDown(Analysis[Breakdown]):
    key = "groups"
    question = "Where does it fail?"
    hint = "Each group's figures, and those that stand out"
    needs_a_file = True
    request_type = GroupsRequest
    request_example: ClassVar[Mapping[str, Any]] = {
        "column": "language",
        "groups": [{"name": "English", "counts": [[38, 2], [3, 57]]}, {"name": "Welsh", "counts": [[12, 8], [2, 28]]}],
    }
    reply_types: ClassVar[Mapping[str, Any]] = {
        "groups": list[GroupReport],
        "breakdown": BreakdownReport,
    }
    link_keys = (_COLUMN, _STEPS, _METRIC)
    link_lists = (_GROUP,)
    # The groups as in a link, and the select.
    fields = ("groups", _METRIC)

    def answer(self, given: Breakdown, results: Results) -> Answer:
        return GroupsAnswer(given, results)

    def from_request(self, request: GroupsRequest, matrix: Matrix) -> Breakdown:
        check_number(len(request.groups), 1, MAX_GROUPS, "groups")
        parts = [
            Group(each.name, tuple(map(tuple, each.counts)), tuple(each.unanswered or ()), pooled=each.pooled)
            for each in request.groups
        ]
        groups = _checked(request.column, parts, matrix.size)
        if not adds_up(groups, matrix):
            raise InputError("The groups' counts do not add up to the matrix. Change both, or neither.", "groups")
        if request.scores or any(each.steps for each in request.groups):
            groups = _with_steps(groups, request, matrix)
        return Breakdown(groups, _metric(request.metric, "groups.metric"))

    def to_request(self, given: Breakdown, matrix: Matrix) -> GroupsRequest:
        groups, table, parts = given.groups, steps.table_of(given.groups), []
        for i, group in enumerate(groups.groups):
            own = None
            if table is not None:
                at = np.flatnonzero(table[i].any(axis=0))
                own = GroupSteps(at.tolist(), *table[i][:, at].tolist())
            counts, unanswered = list(map(list, group.counts)), list(group.unanswered) or None
            parts.append(OneGroup(group.name, counts, unanswered, group.pooled, own))
        scores = SCORES.to_request(Thresholding(groups.scores), matrix) if groups.scores and table is not None else None
        return GroupsRequest(parts, groups.column, given.metric, scores)

    def from_fields(self, fields: Query, matrix: Matrix, problems: Problems) -> Breakdown | None:
        """A grid that the groups no longer add up to is detached from them."""
        groups = kept_groups(fields)
        if groups is None or not adds_up(groups, matrix):
            return None
        return Breakdown(groups, _metric(last(fields, _METRIC), "groups.metric"))

    def to_fields(self, given: Breakdown, matrix: Matrix) -> Query:
        return {"groups": [query_string(_pairs(given.groups) + _step_pairs(given.groups))], _METRIC: [given.metric]}

    def is_filled(self, fields: Query) -> bool:
        return bool(last(fields, "groups"))

    def link_fields(self, link: Query, names: tuple[str, ...], matrix: Matrix | None, problems: Problems) -> Query:
        groups = problems.attempt(_decoded, link) if _GROUP in link else None
        if groups is None:
            return {}
        fields = {"groups": [_field(groups, link)], _METRIC: [last(link, _METRIC)]}
        if matrix and not adds_up(groups, matrix):
            message = "The link's groups do not add up to its matrix. It may have been cut short: copy it again."
            problems.append(InputError(message, "link"))
        return fields

    def to_link(self, given: Breakdown, matrix: Matrix) -> Pairs:
        """Where the steps would make it too long, a link has the groups at the present threshold only."""
        groups = given.groups
        pairs = _pairs(groups) + [(_METRIC, given.metric)] * bool(given.metric)
        if groups.scores is None:
            return pairs
        whole = pairs + _step_pairs(groups)
        length = len(query_string(whole + SCORES.to_link(Thresholding(groups.scores), matrix)))
        return whole if length + _OTHER_PARTS <= MAX_LINK_LENGTH else pairs

    def follow(self, fields: Query, change: ClassChange) -> Query:
        """Other counts bring no groups with them."""
        if not self.is_filled(fields) or (change.positive == "other" and not change.regrouped):
            return {}
        data = parse_query(last(fields, "groups"))
        groups = _decoded(data) if change.regrouped else None
        if groups is None or len(groups.groups[0].counts) != len(change.before):
            return dict.fromkeys(self.fields, ("",))
        followed = tuple(regrouped(group, change.sources) for group in groups.groups)
        return {"groups": [_field(replace(groups, groups=followed), data)]}


def adds_up(groups: Groups, matrix: Matrix) -> bool:
    rows = zip(*(group.counts for group in groups.groups), strict=True)
    return tuple(tuple(map(sum, zip(*row, strict=True))) for row in rows) == matrix.counts


def kept_groups(fields: Query) -> Groups | None:
    """At the present threshold, where the fields hold the scores that their steps add up to."""
    if not last(fields, "groups"):
        return None
    data = parse_query(last(fields, "groups"))
    groups = _decoded(data)
    # A fault in the scores or the threshold is for their own section to report.
    with suppress(InputError):
        if _STEPS in data and len(groups.groups[0].counts) == 2 and (scores := typed_scores(fields)):
            table = steps.unpacked(last(data, _STEPS), len(groups.groups), len(scores.steps))
            return groups if table is None else steps.with_table(groups, table, scores) or groups
    return groups


def counts_of(fields: Query, index: int) -> Counts:
    """The matrix of the group at this place among those kept, at the present threshold."""
    groups = kept_groups(fields)
    if groups is None or not 0 <= index < len(groups.groups):
        raise InputError("That group is no longer here. Import the file again.", "groups")
    return groups.groups[index].counts


def _metric(key: str, field: str) -> str:
    return "" if key in ("", "accuracy") else parse_choice(key, METRICS, field)


def _checked(column: str, parts: list[Group], size: int) -> Groups:
    return Groups(tidy_label(column[:MAX_NAME_LENGTH]) or "group", checked_parts(parts, size, "groups"))


def _with_steps(groups: Groups, request: GroupsRequest, matrix: Matrix) -> Groups:
    fault = InputError(
        "The groups' steps do not add up to their counts and their scores. Send them as a read gave them, or leave "
        "out both steps and scores.",
        "groups",
    )
    if request.scores is None:
        raise fault
    try:
        scores = SCORES.from_request(request.scores, matrix).scores
    except InputError as error:
        raise InputError(error.message, "groups.scores") from None
    table = np.zeros((len(groups.groups), 2, len(scores.steps)), dtype=np.int64)
    for sides, own in zip(table, (each.steps for each in request.groups), strict=True):
        if own is None or not len(own.at) == len(own.positives) == len(own.negatives):
            raise fault
        if (np.diff([*own.at, len(scores.steps)]) <= 0).any():
            raise fault
        sides[:, own.at] = own.positives, own.negatives
    found = steps.with_table(groups, table, scores)
    if found is None or any(a.counts != b.counts for a, b in zip(found.groups, groups.groups, strict=True)):
        raise fault
    return found


def _pairs(groups: Groups) -> Pairs:
    return [(_COLUMN, groups.column), *((_GROUP, part_text(group)) for group in groups.groups)]


def _step_pairs(groups: Groups) -> Pairs:
    table = steps.table_of(groups)
    return [] if table is None else [(_STEPS, steps.packed(table))]


def _field(groups: Groups, steps_from: Query) -> str:
    return query_string(_pairs(groups) + [(_STEPS, last(steps_from, _STEPS))] * (_STEPS in steps_from))


def _decoded(query: Query) -> Groups:
    try:
        check_number(len(query.get(_GROUP, ())), 1, MAX_GROUPS, "groups")
        parts = parse_parts(query[_GROUP])
        return _checked(last(query, _COLUMN), parts, len(parts[0].counts))
    except InputError as problem:
        raise InputError(f"The link's groups are broken. {problem.message}", "link") from None


GROUPS = BreakingDown()
