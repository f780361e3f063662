"""A scenario as a `Summary`: what a read replies, a request gives, and a link spells. `rebuilding.py` is the reverse.

A file of millions of rows must fit in a link, so a summary holds what the report needs and not the file's rows:

    the cases have              the summary holds                          and loses
    labels                      the matrix                                 nothing that a figure needs
    groups                      a matrix for each                          the smallest groups, past `most_groups`
    ranked models               a matrix for each, and how they pair       the other models' groups and scores
    scores                      each class's cases at each step of score   past 1,000 scores, the order within a step
    probabilities               their figures, and a rounded confidence    the probabilities (see `reducing.py`)
    a design                    packed rows, made compact if they must be  see `core/compact.py`
    raters, or sets of labels   the ratings or the sums, packed            nothing that a figure needs

The matrix in view is always exact. `in_counts` makes the readable parts. `summary_of` adds packed rows (`packing.py`)
where counts do not tell enough, and tries ever smaller forms until one fits its room.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Annotated

import numpy as np
from msgspec import Meta, structs

from confusion_calculator.codecs.packing import pack, pack_assessments, packed_within, unpack
from confusion_calculator.codecs.reducing import follows_from_steps, smaller_forms, without_probabilities
from confusion_calculator.core.confidence import STOPS
from confusion_calculator.core.limits import MAX_PACKED_LENGTH, MAX_SCORE
from confusion_calculator.core.matrix import Pairing
from confusion_calculator.core.origin import Source
from confusion_calculator.core.pooling import merged, most_groups, with_small_groups_pooled
from confusion_calculator.core.run import Run
from confusion_calculator.core.schema import Count, CountRows, Labels, Record, Share
from confusion_calculator.core.scores import Scores
from confusion_calculator.scenario.comparing import UNNAMED
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.stats.curves import portable

# Beside steps or counts, probabilities may take one in so many parts of the room.
_PARTS_BESIDE_PROBABILITIES = 4
_Score = Annotated[float, Meta(ge=-2 * MAX_SCORE, le=2 * MAX_SCORE)]
_Packed = Annotated[str, Meta(description="The cases, where counts do not tell all of them, as a read packs them.")]
_OnlyRight = Annotated[
    list[list[Count]], Meta(description="[i][j]: the cases that model i got right and model j did not.")
]
_Gap = Annotated[float, Meta(ge=-1, le=1, description="Its AUC minus the first's, on the cases that both scored.")]


class Second(Record, frozen=True, omit_defaults=True):
    """A second score on the same cases: its AUC, and the standard error of its difference from the first's."""

    name: str
    auc: Share
    standard_error: Annotated[float, Meta(ge=0, le=2)]
    difference: _Gap | None = None


class ScoresRequest(Record, frozen=True, omit_defaults=True):
    """The cases of each class at each step of score, from the least to the most positive, as a read gives them."""

    steps: list[_Score]
    positives: list[Count]
    negatives: list[Count]
    threshold: _Score
    # The place in `labels` of the class that the scores point to.
    positive: int
    name: str = "score"
    low_scores: bool = False
    pooled: bool = False
    second: Second | None = None


class GroupSteps(Record, frozen=True):
    """A group's cases at those steps of the scores where it has any. `at` holds their places, rising."""

    at: list[Count]
    positives: list[Count]
    negatives: list[Count]


class OneModel(Record, frozen=True, omit_defaults=True):
    """One model's name and matrix, and for each class any cases that it left unanswered."""

    name: str
    counts: CountRows
    unanswered: list[Count] | None = None


class OneGroup(OneModel, frozen=True, omit_defaults=True):
    """One group's name and matrix, and for each class any cases that went unanswered."""

    # How many small groups it stands for.
    pooled: Count = 0
    steps: GroupSteps | None = None


class GroupsRequest(Record, frozen=True, omit_defaults=True):
    """A matrix for each group. They add up to the counts. Their steps are those of `scores`, here or beside them."""

    groups: list[OneGroup]
    column: str = "group"
    metric: str = ""
    scores: ScoresRequest | None = None


class ModelsRequest(Record, frozen=True, omit_defaults=True):
    """A matrix for each model. `only_right` pairs models that had the same cases.

    The report's own is the first, unless `about.model` names another.
    """

    models: list[OneModel]
    only_right: _OnlyRight | None = None


class Compare(Record, frozen=True, omit_defaults=True):
    """Another model's matrix. With labels, its classes are matched by name."""

    counts: CountRows
    labels: Labels | None = None
    paired: Pairing | None = None
    unanswered: list[Count] | None = None
    names: Annotated[list[str], Meta(description="What the first and the second model are called.")] | None = None
    first: Annotated[bool, Meta(description="Whether it is the first of the two models.")] = False
    cases: _Packed | None = None


class About(Record, frozen=True, omit_defaults=True):
    """What the counts are of, for the report to name. Each pair is a column and a value, or a role and a column."""

    file: str = ""
    model: str = ""
    group: tuple[str, str] | None = None
    filters: Sequence[tuple[str, str]] = ()
    columns: Sequence[tuple[str, str]] = ()
    removed: Sequence[str] = ()
    changes: Sequence[str] = ()


class Summary(Record, frozen=True, omit_defaults=True):
    """A confusion matrix, with all else that a report needs to know of its cases."""

    counts: CountRows
    labels: Labels | None = None
    positive: Annotated[str, Meta(description="The positive class of two.")] | None = None
    skipped: (
        Annotated[Count, Meta(description="Cases left out for a missing label, for the summary to mention.")] | None
    ) = None
    unanswered: Annotated[list[Count], Meta(description="For each class, its cases that got no prediction.")] | None = (
        None
    )
    source: Source | None = None
    ordered: Annotated[bool, Meta(description="Whether the classes, in this order, are a scale.")] | None = None
    about: About | None = None
    scores: ScoresRequest | None = None
    groups: GroupsRequest | None = None
    models: ModelsRequest | None = None
    compare: Compare | None = None
    cases: _Packed | None = None
    probabilities: (
        Annotated[str, Meta(description="What the probabilities come to, unless `cases` has that, as a read packs it.")]
        | None
    ) = None


def summary_of(scenario: Scenario, room: int = MAX_PACKED_LENGTH) -> Summary:
    """The scenario's summary, with as much of its probabilities as fits in about `room` characters."""
    kept = scenario.kept
    if kept and not (kept.run.cases.design or kept.run.cases.sets):
        kept = None
    # A kept run whose rows must be packed too gets half of the room.
    main_room = room // 2 if kept else room
    for run in smaller_forms(scenario.run):
        summary = _with_cases(replace(scenario, run=run), main_room)
        cases_fit = len(summary.cases or "") <= main_room
        if cases_fit and len(summary.probabilities or "") <= main_room // _PARTS_BESIDE_PROBABILITIES:
            break
    if kept and summary.compare and (other := kept.for_group(scenario.run.view.group)):
        packed = packed_within(without_probabilities(other), room // 2)
        summary = structs.replace(summary, compare=structs.replace(summary.compare, cases=packed))
    return summary


def needs_its_rows(run: Run) -> bool:
    """Whether it has a design, a confidence, a hand-over, raters or sets of labels, which counts cannot tell."""
    cases = run.cases
    return bool(cases.design or cases.ratings or cases.sets or run.view.cut) or any(
        model.confidence is not None for model in cases.models
    )


def _with_cases(scenario: Scenario, room: int) -> Summary:
    """The summary, with packed cases where it needs its rows or models share only some of them."""
    run, packed = scenario.run, None
    if needs_its_rows(run):
        packed = packed_within(run, room)
        scenario = replace(scenario, run=unpack(packed))
    elif run.ranks_on_shared_cases or (scenario.picked_by_prediction and run.cases.models[1:]):
        packed = pack(Run(merged(run.cases), run.view))
        packed = packed if len(packed) <= room else None
    summary = in_counts(scenario)
    return structs.replace(summary, cases=packed, probabilities=None) if packed else summary


def in_counts(scenario: Scenario) -> Summary:
    """The scenario's summary without packed cases."""
    run = scenario.run
    stated = run.cases.stated
    scores = run.scores and portable(run.scores, STOPS[1:] if stated.has_stops else ())
    is_stated = stated.assessed and not (run.regroups_classes or follows_from_steps(run) or needs_its_rows(run))
    return Summary(
        _counts_of(run),
        list(run.labels),
        None if scenario.known_positive is None else run.labels[scenario.known_positive],
        run.skipped or None,
        list(run.unanswered) or None,
        source_of(run),
        run.view.ordered,
        _about(run),
        _scores(scores, run) if scores else None,
        _groups(with_small_groups_pooled(run, most_groups(len(run.labels))), scores, scenario.group_metric),
        _models(run) if run.view.ranked else None,
        _compare(scenario),
        probabilities=pack_assessments(run) if is_stated else None,
    )


def _counts_of(run: Run) -> list[list[int]]:
    return list(map(list, run.matrix.counts))


def source_of(run: Run) -> Source | None:
    """The run's account of its file's rows, with the file's name."""
    return run.source and structs.replace(run.source, name=run.cases.origin.file or None)


def _about(run: Run) -> About | None:
    origin, grouping, group = run.cases.origin, run.cases.grouping, run.view.group
    about = About(
        origin.file if origin.columns and not run.source else "",
        "" if run.scores or run.view.ranked[:1] == (run.view.model,) else run.name,
        (grouping.column, group) if grouping and group is not None else None,
        origin.filters,
        origin.columns,
        run.removed,
        run.changes,
    )
    return None if about == About() else about


def _scores(scores: Scores, run: Run) -> ScoresRequest:
    steps, other = scores.steps, run.second_score
    second = Second(other.name, other.auc, other.standard_error, other.difference) if other else None
    lists = (steps.sign * steps.values + 0.0).tolist(), steps.positives.tolist(), steps.negatives.tolist()
    return ScoresRequest(*lists, scores.threshold, scores.positive, scores.name, steps.low, steps.pooled, second)


def _groups(run: Run, whole: Scores | None, metric: str) -> GroupsRequest | None:
    grouping = run.cases.grouping
    if grouping is None or not run.groups:
        return None
    parts = [
        OneGroup(
            name, _counts_of(group), list(group.unanswered) or None, grouping.pooled.get(name, 0), _steps(group, whole)
        )
        for name, group in run.groups.items()
    ]
    return GroupsRequest(parts, grouping.column, metric)


def _steps(group: Run, whole: Scores | None) -> GroupSteps | None:
    """A group's cases at the steps of the whole's scores. None where they are not known."""
    if whole is None or group.cases.stated.groups_at is not None:
        return None
    if group.scores is None:
        return GroupSteps([], [], [])
    steps = group.scores.steps
    starts = np.searchsorted(steps.values, whole.steps.values)
    table = -np.diff([steps.hits[starts], steps.alarms[starts]], append=0)
    at = np.flatnonzero(table.any(axis=0))
    return GroupSteps(at.tolist(), *table[:, at].tolist())


def _models(run: Run) -> ModelsRequest:
    runs = list(map(run.before_handover.of_model, run.view.ranked))
    parts = [OneModel(model.name, _counts_of(model), list(model.unanswered) or None) for model in runs]
    only_right = [[0] * len(runs) for _ in runs]
    for i, j in combinations(range(len(runs)), 2):
        if (pairing := runs[i].pairing(runs[j])) is None:
            return ModelsRequest(parts)
        only_right[i][j], only_right[j][i] = pairing.only_first_right, pairing.only_second_right
    return ModelsRequest(parts, only_right)


def _compare(scenario: Scenario) -> Compare | None:
    run, kept, compared = scenario.run, scenario.kept, scenario.compared
    if compared is None:
        return None
    other = kept.for_group(run.view.group) if kept else None
    if other is None:
        other = compared.first if scenario.is_second else compared.second
    return Compare(
        _counts_of(other),
        None if other.labels == run.labels else list(other.labels),
        compared.pairing,
        list(other.unanswered) or None,
        None if compared.names == UNNAMED else list(compared.names),
        scenario.is_second,
    )
