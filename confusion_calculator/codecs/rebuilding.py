"""A summary back into a scenario: the reverse of `summary.py`.

Packed cases are simply unpacked. Otherwise rows are made up that give the summary's counts: one for each cell of each
group's or model's matrix, or for each step of score. What such rows cannot show, such as which cases two models both
got right, goes into `Cases.stated`.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.codecs.packing import unpack, with_assessments
from confusion_calculator.codecs.rebuilding_scores import scored
from confusion_calculator.codecs.summary import (
    About,
    Compare,
    GroupsRequest,
    OneModel,
    Summary,
    in_counts,
)
from confusion_calculator.core.cases import ABSENT, NO_GROUP, Cases, Codes, Grouping, Model
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_GROUP_CELLS, MAX_GROUPS, MAX_MODELS, MAX_NAME_LENGTH
from confusion_calculator.core.matching import side_by_side
from confusion_calculator.core.matrix import Counts, Matrix, Pairing, check_counts, clipped_label, tidy_label
from confusion_calculator.core.names import find_class
from confusion_calculator.core.origin import Origin
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Integers
from confusion_calculator.scenario.comparing import UNNAMED, Kept, check_names, fits
from confusion_calculator.scenario.questions import check_group_metric
from confusion_calculator.scenario.scenario import Scenario


def rebuilt(summary: Summary) -> Scenario:
    """The scenario that a summary describes. Raises an InputError if its parts disagree."""
    matrix = Matrix.of(summary.counts, summary.labels)
    run = _unpacked(summary, matrix) if summary.cases else _from_counts(summary, matrix)
    run = run.with_cases(origin=_origin_of(summary, run, matrix.total))
    scenario = Scenario(run, group_metric=check_group_metric(summary.groups.metric) if summary.groups else "")
    compare = summary.compare
    if summary.cases:
        # The parts that the packed cases give too must agree with them.
        from_cases = in_counts(scenario)
        for key in ("groups", "models", "scores"):
            if getattr(summary, key) not in (None, getattr(from_cases, key)):
                raise InputError(f"{key} is not as the packed cases have it. Send both as a read gave them.", key)
        if compare == from_cases.compare:
            compare = None
    if compare:
        scenario = replace(scenario, kept=kept_of(compare, run))
    return with_view(scenario, summary.positive, summary.ordered)


def with_view(scenario: Scenario, positive: str | None, ordered: bool | None) -> Scenario:
    """The scenario with the positive class of this name, and with its classes ordered or not. None changes nothing."""
    changes: dict[str, object] = {} if ordered is None else {"ordered": ordered}
    if positive is not None:
        place = find_class(tidy_label(positive), scenario.run.labels)
        changes["positive"] = place if len(scenario.run.labels) == 2 else None
    return scenario.viewed(**changes) if changes else scenario


def _origin_of(summary: Summary, run: Run, total: int) -> Origin:
    about, source = summary.about or About(), summary.source
    file = about.file or (source and source.name) or ""
    unlabelled = max(summary.skipped - sum(run.unanswered), 0) if summary.skipped else 0
    # The view of packed cases removes and merges its own classes.
    stated = run.cases.origin if summary.cases else about
    removed, changes = tuple(stated.removed), tuple(stated.changes)
    columns, filters = tuple(about.columns), tuple(about.filters)
    return Origin(file, columns, filters, source, total, unlabelled, removed, changes=changes).checked()


def kept_of(compare: Compare, run: Run) -> Kept:
    """The other matrix of a comparison as a kept run, checked against the main run."""
    if compare.labels is None and len(compare.counts) != len(run.labels):
        message = f"This matrix has {len(compare.counts)} classes and the first has {len(run.labels)}."
        raise InputError(f"{message} Give it as many, or labels.", "compare.counts")
    try:
        matrix = Matrix.of(compare.counts, run.labels if compare.labels is None else compare.labels)
        unanswered = _unanswered(compare.unanswered, matrix.size, "unanswered")
        other = _matched_to(unpack(compare.cases), matrix) if compare.cases else Run.of(matrix, unanswered)
    except InputError as error:
        raise InputError(error.message, f"compare.{error.field}") from None
    if run.cases.grouping and run.view.group is not None and not compare.cases:
        other = _as_group(other, run.cases.grouping.column, run.view.group)
    kept = Kept(other, compare.first, UNNAMED if compare.names is None else check_names(compare.names))
    if run.cases.sets and not other.cases.sets:
        raise InputError("Sets of labels are compared with another run of sets, and not with a matrix.", "compare")
    if compare.paired and not (run.cases.design or run.cases.sets):
        return kept.paired(compare.paired, run)
    if not run.cases.sets:
        side_by_side(run, other)
    return kept


def _unpacked(summary: Summary, matrix: Matrix) -> Run:
    """The run in a summary's packed cases, checked against the counts beside them."""
    run = unpack(summary.cases or "")
    run = _matched_to(run.viewed(threshold=summary.scores.threshold) if summary.scores else run, matrix)
    if summary.unanswered is not None and _unanswered(summary.unanswered, matrix.size, "unanswered") != run.unanswered:
        raise InputError("unanswered is not as the packed cases have it. Send both as a read gave them.", "unanswered")
    return run


def _matched_to(run: Run, matrix: Matrix) -> Run:
    """The run under the matrix's class names. Refuses one whose counts are not the matrix's."""
    if run.matrix.counts != matrix.counts:
        raise InputError("The counts are not those of the packed cases. Send both as a read gave them.", "cases")
    return run.renamed(matrix.labels)


def _unanswered(counts: Sequence[int] | None, size: int, field: str) -> tuple[int, ...]:
    """The unanswered cases of each class, checked. Empty if there are none."""
    if counts and len(counts) != size:
        raise InputError(f"Give the unanswered cases of each of the {size} classes, not of {len(counts)}.", field)
    return tuple(counts) if counts and any(counts) else ()


def _from_counts(summary: Summary, matrix: Matrix) -> Run:
    """A run with rows that give the summary's matrix, groups, scores and models."""
    about, groups = summary.about or About(), summary.groups
    scores = summary.scores or (groups.scores if groups else None)
    unanswered = _unanswered(summary.unanswered, matrix.size, "unanswered")
    models = _checked(summary.models.models, range(2, MAX_MODELS + 1), matrix, "models") if summary.models else []
    main = next((i for i, model in enumerate(models) if model.name == about.model and model.matrix == matrix), 0)
    if models and models[main].matrix.counts != matrix.counts:
        raise InputError("The counts are not those of the first model. Change both, or neither.", "models")
    unanswered = unanswered or (models[main].unanswered if models else ())
    name = clipped_label(scores.name if scores else about.model)
    run = Run.of(matrix, unanswered, name)
    if groups:
        run = _in_groups(run, groups)
    if scores:
        run = scored(run, scores, groups, as_read=bool(summary.probabilities))
    if summary.models:
        run = _ranked(run, models, main, summary.models.only_right)
    if about.group and not groups:
        run = _as_group(run, *map(clipped_label, about.group))
    return with_assessments(run, summary.probabilities) if summary.probabilities else run


def _as_group(run: Run, column: str, group: str) -> Run:
    """The run with all of its cases in this one group, which is in view."""
    grouping = Grouping(column, (group,), np.zeros(len(run.cases), dtype=np.int16))
    return Run(replace(run.cases, grouping=grouping), replace(run.view, group=group))


def _checked(parts: Sequence[OneModel], allowed: range, matrix: Matrix, field: str) -> list[Run]:
    """A run for each group or model, once each is seen to have its own name, and counts for the matrix's classes."""
    if len(parts) not in allowed:
        raise InputError(f"Give {allowed[0]} to {allowed[-1]:,} {field}, not {len(parts):,}.", field)
    if len(parts) * matrix.size**2 > MAX_GROUP_CELLS:
        raise InputError(
            f"{len(parts)} {field} of {matrix.size} classes make more than {MAX_GROUP_CELLS:,} cells.", field
        )
    runs: dict[str, Run] = {}
    for i, part in enumerate(parts):
        place, name = f"{field}.{field}[{i}]", tidy_label(part.name)
        if not 0 < len(name) <= MAX_NAME_LENGTH:
            raise InputError(f"Give each of the {field} a name of 1 to {MAX_NAME_LENGTH} characters.", f"{place}.name")
        if name in runs:
            raise InputError(f"Two {field} are called {quoted(name)}. Rename one.", f"{place}.name")
        if len(part.counts) != matrix.size:
            message = f"{quoted(name)} has {len(part.counts)} rows of counts, and the matrix has {matrix.size} classes."
            raise InputError(f"{message} Give it a row for each.", f"{place}.counts")
        counts = check_counts(part.counts, f"{place}.counts")
        runs[name] = Run.of(
            Matrix(matrix.labels, counts), _unanswered(part.unanswered, matrix.size, f"{place}.unanswered"), name
        )
    return list(runs.values())


def _stacked(runs: Sequence[Run]) -> tuple[Codes, Codes, Integers, Codes]:
    """The rows of all these runs: their actual classes, predictions and counts, and the place of each one's run."""
    parts = ((run.cases.actual, run.model.predicted, run.cases.count) for run in runs)
    actual, predicted, count = map(np.concatenate, zip(*parts, strict=True))
    return actual, predicted, count, np.repeat(np.arange(len(runs)), [len(run.cases) for run in runs])


def _in_groups(whole: Run, given: GroupsRequest) -> Run:
    """The run with its cases divided among the groups, whose counts must add up to its own."""
    parts = _checked(given.groups, range(1, MAX_GROUPS + 1), whole.matrix, "groups")
    names = tuple(part.name for part in parts)
    # Unanswered cases that no group claims stay with the whole.
    rest = [
        max(cases - sum(part.unanswered[i] for part in parts if part.unanswered), 0)
        for i, cases in enumerate(whole.unanswered)
    ]
    empty = Matrix(whole.labels, ((0,) * len(whole.labels),) * len(whole.labels))
    actual, predicted, count, owner = _stacked([Run.of(empty, tuple(rest)), *parts])
    pooled = {name: group.pooled for name, group in zip(names, given.groups, strict=True) if group.pooled}
    grouping = Grouping(clipped_label(given.column) or "group", names, owner + NO_GROUP, pooled)
    run = Run(Cases(whole.labels, actual, count, (Model(whole.name, predicted),), grouping))
    with suppress(InputError):
        if run.matrix == whole.matrix:
            return run
    raise InputError("The groups' counts do not add up to the matrix. Change both, or neither.", "groups")


def _ranked(run: Run, models: Sequence[Run], main: int, only_right: Sequence[Sequence[int]] | None) -> Run:
    """The run with the other ranked models added.

    Each gets rows of its own, since a summary does not say which cases they share.
    """
    rivals = [*models[:main], *models[main + 1 :]]
    cases, (actual, predicted, count, owner) = run.cases, _stacked(rivals)

    def extended(values: NDArray[Any], filler: float) -> NDArray[Any]:
        return np.pad(values, (0, len(actual)), constant_values=filler)

    scores = None if run.model.scores is None else extended(run.model.scores, np.nan)
    columns = [
        Model(other.name, np.r_[np.full(len(cases), ABSENT), np.where(owner == i, predicted, ABSENT)].astype(np.int16))
        for i, other in enumerate(rivals)
    ]
    columns.insert(main, Model(models[main].name, extended(run.model.predicted, ABSENT), scores))
    cases = replace(
        cases,
        actual=np.r_[cases.actual, actual],
        count=np.r_[cases.count, count],
        models=tuple(columns),
        grouping=cases.grouping and replace(cases.grouping, codes=extended(cases.grouping.codes, NO_GROUP)),
        stated=cases.stated._replace(only_right=None if only_right is None else _only_right(only_right, models)),
    )
    return Run(cases, replace(run.view, model=main, ranked=tuple(range(len(models)))))


def _only_right(given: Sequence[Sequence[int]], models: Sequence[Run]) -> Counts:
    """The table of cases that one model got right and another did not, checked against their matrices."""
    field, size = "models.only_right", len(models)
    if len(given) != size or any(len(row) != size for row in given):
        raise InputError(f"only_right needs {size} rows of {size} counts, one for each model.", field)
    if any(model.sizes != models[0].sizes for model in models):
        raise InputError(
            "Paired models need the same cases in each class. Correct them or leave out only_right.", field
        )
    pairs = combinations(range(size), 2) if any(models[0].sizes) else ()
    if any(given[i][i] for i in range(size)) or not all(
        fits(Pairing(given[i][j], given[j][i]), models[i], models[j]) for i, j in pairs
    ):
        raise InputError("The paired counts do not fit these matrices. Correct them or leave them out.", field)
    return tuple(map(tuple, given))
