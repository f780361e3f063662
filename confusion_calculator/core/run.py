"""Cases under a view. The matrix, its groups, its curves, its pairing and a cell's rows all come from here."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations, pairwise
from typing import Any

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from confusion_calculator.core.cases import (
    ABSENT,
    MAJORITY,
    NO_ANSWER,
    Cases,
    Codes,
    Mask,
    Model,
    Probabilities,
    Rows,
    blocks_of,
    total_of,
)
from confusion_calculator.core.confidence import DECIMALS
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.escapes import NO_ANSWER_COLUMN
from confusion_calculator.core.matrix import Counts, Matrix, Pairing
from confusion_calculator.core.origin import NO_PREDICTION, OTHER_MODELS, LeftOut, Source
from confusion_calculator.core.scores import Floats, Integers, Scores, SecondScore, Steps, paired
from confusion_calculator.core.view import Class, View

# Once two models share over this part of their cases, a paired test of those tells more than an unpaired one of all.
_SHARED = 0.8


@dataclass(frozen=True, eq=False)
class Run:
    """One model's results on some cases, under a view.

    Its arrays have a value for each row of the cases, whether the view shows that row or not.
    """

    cases: Cases
    view: View = field(default_factory=View)

    @classmethod
    def of(cls, matrix: Matrix, unanswered: tuple[int, ...] = (), name: str = "") -> "Run":
        """The run of a matrix. `unanswered` is empty, or has a count for each class."""
        return cls(Cases.of(matrix, unanswered, name))

    def viewed(self, **changes: Any) -> "Run":
        """The run with these fields of its view changed."""
        return Run(self.cases, replace(self.view, **changes))

    def with_classes(self, changed: Sequence[Class]) -> "Run":
        """The run with its classes renamed, merged, removed, added or reordered.

        The sources in `changed` are places among the classes that this run shows.
        """
        return Run(self.cases, self.view.with_classes(self.cases.classes, changed))

    def reordered(self, order: Sequence[str]) -> "Run":
        """The run with the cases' own classes in this order, which may name more of them."""
        cases, view = self.cases, self.view
        if list(cases.classes) == list(order):
            return self
        codes = np.array([*map(order.index, cases.classes), ABSENT, NO_ANSWER], dtype=np.int16)
        models = tuple(replace(model, predicted=codes[model.predicted]) for model in cases.models)
        positive = None if view.positive is None or len(order) > 2 else int(codes[view.positive])
        ratings = cases.ratings and replace(cases.ratings, label=codes[cases.ratings.label])
        cases = replace(cases, classes=tuple(order), actual=codes[cases.actual], models=models, ratings=ratings)
        return Run(cases, replace(view, positive=positive))

    def renamed(self, names: Sequence[str]) -> "Run":
        """The run with a new name for each class that it shows."""
        return self if tuple(names) == self.labels else self.with_classes([Class(n, (i,)) for i, n in enumerate(names)])

    def with_cases(self, **changes: Any) -> "Run":
        """The run with these fields of its cases changed."""
        return Run(replace(self.cases, **changes), self.view)

    def with_origin(self, **changes: Any) -> "Run":
        """The run with these fields of its origin changed."""
        return self.with_cases(origin=replace(self.cases.origin, **changes).checked())

    def transposed(self) -> "Run":
        """The run of this model alone, with actual and predicted swapped. An unanswered case is left out."""
        opposite = {"actual": "predicted", "predicted": "actual"}
        columns = tuple((opposite.get(role, role), name) for role, name in self.cases.origin.columns)
        origin = replace(
            self.cases.origin,
            columns=columns,
            unlabelled=self.skipped,
            removed=self.removed,
            changes=self.changes,
            source=None if self.skipped else self.source,
        )
        models = (Model(dict(columns).get("predicted", ""), self.actual),)
        cases = Cases(
            self.labels, self.predicted, self.cases.count, models, self.cases.grouping, self.cases.design, origin=origin
        )
        view = View(group=self.view.group, positive=self.view.positive, ordered=self.view.ordered)
        return Run(cases.rows(self.predicted >= 0), view)

    def of_model(self, place: int) -> "Run":
        """Another model's results on the same cases. A hand-over is this model's alone."""
        if place == self.view.model:
            return self
        threshold = self.cases.models[place].threshold
        if threshold is None:
            threshold = self.view.threshold
        return self.viewed(model=place, rival=None, cut=0.0, threshold=threshold)

    @property
    def before_handover(self) -> "Run":
        """The same run with every prediction kept."""
        return self._uncut if self.view.cut else self

    @cached_property
    def _uncut(self) -> "Run":
        return self.viewed(cut=0.0)

    @property
    def model(self) -> Model:
        """The model in view."""
        return self.cases.models[self.view.model]

    @property
    def name(self) -> str:
        """The name of the model in view."""
        return self.model.name

    @property
    def labels(self) -> tuple[str, ...]:
        """The names of the classes, as they are shown."""
        return self.cases.classes if self.view.classes is None else tuple(name for name, _ in self.view.classes)

    @property
    def gated_labels(self) -> Sequence[str]:
        """The names that a gate or a baseline goes by: every label of the sets, or else the classes."""
        return self.cases.sets.names if self.cases.sets else self.labels

    @cached_property
    def _shown_codes(self) -> Codes:
        """A table from each class's code to its place as shown, or to ABSENT if it is removed.

        Two more entries at the end map the negative codes, ABSENT and NO_ANSWER, to themselves.
        """
        codes = np.full(len(self.cases.classes) + 2, ABSENT, dtype=np.int16)
        codes[NO_ANSWER] = NO_ANSWER
        for place, (_, sources) in enumerate(self.view.classes_of(self.cases.classes)):
            codes[list(sources)] = place
        return codes

    @cached_property
    def actual(self) -> Codes:
        """Each row's actual class, as a place among those shown. It is ABSENT where the view leaves the row out."""
        actual, grouping = self._as_shown(self.cases.actual), self.cases.grouping
        if self.view.group is None or grouping is None:
            return actual
        if not self.knows_groups:
            raise InputError("Only the file has that group's counts in this view. Import it again.", "groups")
        return np.where(grouping.codes == grouping.names.index(self.view.group), actual, ABSENT)

    @cached_property
    def predicted(self) -> Codes:
        """Each row's predicted class at the view's threshold and cut, as a place among those shown.

        It is NO_ANSWER for a case that is unanswered or handed over, and ABSENT for one that is not this run's.
        """
        if self.view.cut and (confidence := self.confidence) is not None:
            given = self.before_handover.predicted
            return np.where(confidence >= self.view.cut, given, np.minimum(given, NO_ANSWER))
        predicted, scoring = self.model.predicted, self.cases.scoring
        if self.model.scores is not None and scoring:
            predicted = np.where(predicted < 0, predicted, self._flagged if scoring.positive else ~self._flagged)
        predicted = self._as_shown(predicted)
        return predicted if self.actual is self.cases.actual else np.where(self.actual == ABSENT, ABSENT, predicted)

    @property
    def _flagged(self) -> Mask:
        """The rows whose score reaches the threshold, and so predicts the class that the scores point to."""
        scores, scoring = self.model.scores, self.cases.scoring
        assert scores is not None
        return scores <= self.view.threshold if scoring and scoring.low else scores >= self.view.threshold

    @property
    def has_confidence(self) -> bool:
        """Whether the rows tell how sure the model was of each prediction."""
        scoring = self.cases.scoring
        if scoring and self.model.scores_are_probabilities:
            return not scoring.pooled or self.cases.stated.has_stops
        return self.model.confidence is not None

    @property
    def can_hand_over(self) -> bool:
        """Whether it has a confidence, and no rival that would be compared with the cases that it keeps."""
        return self.has_confidence and self.view.rival is None

    @cached_property
    def confidence(self) -> Floats | None:
        """The probability that the model gave each row's prediction."""
        scores, scoring = self.model.scores, self.cases.scoring
        if scores is None or scoring is None or not self.model.scores_are_probabilities:
            return self.model.confidence
        confidence: Floats = np.where(self._flagged != scoring.low, scores, 1 - scores).round(DECIMALS)
        return confidence

    @property
    def holds_probabilities(self) -> bool:
        """Whether its rows have each class's probability exactly. A score from 0 to 1 gives both classes'."""
        scoring, design = self.cases.scoring, self.cases.design
        are_exact = scoring is not None and not scoring.pooled and (design is None or design.added_weight is None)
        return self.model.probabilities is not None or (are_exact and self.model.scores_are_probabilities)

    @cached_property
    def probabilities(self) -> Probabilities | None:
        """The probability of each class for each row, or None unless the run holds them exactly."""
        scores, scoring = self.model.scores, self.cases.scoring
        if self.model.probabilities or scores is None or scoring is None or not self.holds_probabilities:
            return self.model.probabilities
        columns = [1 - scores, scores] if scoring.positive != scoring.low else [scores, 1 - scores]
        return Probabilities(self.cases.classes, np.column_stack(columns))

    @property
    def regroups_classes(self) -> bool:
        """Whether the view merges or removes any class."""
        merges = any(len(sources) > 1 for _, sources in self.view.classes or ())
        return merges or self.removed != self.cases.origin.removed

    def place_of(self, code: int) -> int:
        """The place, among the classes shown, of the class with this code. It is ABSENT for one that is removed."""
        return int(self._shown_codes[code])

    def _as_shown(self, codes: Codes) -> Codes:
        return codes if self.view.classes is None else self._shown_codes[codes]

    def cell_sums(self, amounts: NDArray[Any]) -> Floats:
        """The rows' amounts added up by cell. Each class has a row, whose first sum is of its unanswered cases."""
        size = len(self.labels)
        # Codes start at ABSENT, so each axis is shifted to start at 0. What is absent is cut off at the end.
        side = size - ABSENT
        sums = np.zeros(side * side)
        for block in blocks_of(len(self.cases)):
            cells = np.multiply(self.actual[block], side, dtype=np.intp) + self.predicted[block] - ABSENT * (side + 1)
            np.add.at(sums, cells, amounts[block].astype(np.float64))
        return sums.reshape(side, side)[-size:, -size - 1 :]

    @cached_property
    def _table(self) -> Integers:
        """The counts by cell, laid out as in `cell_sums`."""
        # Sums of floats are exact up to the largest count, and Matrix.of refuses those past it.
        return np.minimum(self.cell_sums(self.cases.count), 2.0**62).astype(np.int64)

    @cached_property
    def matrix(self) -> Matrix:
        """The confusion matrix of the cases that were answered."""
        return Matrix.of(self._table[:, 1:].tolist(), self.labels)

    @cached_property
    def unanswered(self) -> tuple[int, ...]:
        """The number of cases without a prediction in each class. Empty if there are none."""
        counts = tuple(self._table[:, 0].tolist())
        return counts if any(counts) else ()

    @property
    def axes(self) -> tuple[str, str]:
        """What the rows and the columns hold."""
        if (ratings := self.cases.ratings) is None:
            return "Actual", "Predicted"
        first = ratings.pair[0]
        return "People's majority" if first == MAJORITY else ratings.raters[first], self.name

    @property
    def columns(self) -> tuple[str, ...]:
        """The headings of `table`."""
        return (*self.labels, NO_ANSWER_COLUMN) if self.unanswered else self.labels

    @cached_property
    def table(self) -> Counts:
        """The counts as they are shown: the matrix, with a last column for any unanswered cases."""
        if not self.unanswered:
            return self.matrix.counts
        return tuple((*row, cases) for row, cases in zip(self.matrix.counts, self.unanswered, strict=True))

    @cached_property
    def sizes(self) -> list[int]:
        """The cases of each class, answered or not."""
        return list(map(sum, self._table.tolist()))

    @cached_property
    def hits(self) -> list[int]:
        """The number of cases in each class that were predicted correctly."""
        hits: list[int] = self._table[:, 1:].diagonal().tolist()
        return hits

    @property
    def right(self) -> Mask:
        """Which rows were predicted correctly."""
        right: Mask = (self.predicted == self.actual) & (self.predicted >= 0)
        return right

    def in_cell(self, actual: int, predicted: int) -> Mask:
        """Which rows are in this cell of the matrix."""
        inside: Mask = (self.actual == actual) & (self.predicted == predicted)
        return inside

    @property
    def skipped(self) -> int:
        """The number of cases that lacked either label."""
        return sum(self.unanswered) + (self.cases.origin.unlabelled if self.view.group is None else 0)

    @property
    def source(self) -> Source | None:
        """The account of the file's rows, while the matrix holds the cases that it counted."""
        origin, source, answered = self.cases.origin, self.cases.origin.source, self.matrix.total
        if source is None or self.view.group is not None:
            return None
        if self.cases.ratings or self.cases.sets:
            return source
        # The account is one model's. Another's differs in its name, and in the rows without a prediction.
        left_out = [
            structs.replace(out, reason=f"{OTHER_MODELS} {self.name}") if out.reason.startswith(OTHER_MODELS) else out
            for out in source.left_out
        ]
        if origin.source_cases == answered:
            return structs.replace(source, left_out=left_out) if self.view.model else source
        left_out = [out for out in left_out if not out.reason.startswith(NO_PREDICTION)]
        if self.unanswered:
            reason = f"{NO_PREDICTION}, or handed over" if self.view.cut else NO_PREDICTION
            left_out.append(LeftOut(reason, sum(self.unanswered), first_line=0))
        adds_up = answered + sum(out.rows for out in left_out) == source.rows
        return Source(source.rows, answered, left_out) if adds_up else None

    @property
    def conditions(self) -> tuple[tuple[str, str], ...]:
        """What the cases were picked by, as a column and a value each: the filters, and the group."""
        grouping, group = self.cases.grouping, self.view.group
        filters = self.cases.origin.filters
        return (*filters, (grouping.column, group)) if grouping and group is not None else filters

    @property
    def removed(self) -> tuple[str, ...]:
        """The names of the classes that were left out, with their cases and their predictions."""
        gone = np.flatnonzero(self._shown_codes[:ABSENT] == ABSENT).tolist() if self.view.classes else ()
        return (*self.cases.origin.removed, *(self.cases.classes[code] for code in gone))

    @property
    def changes(self) -> tuple[str, ...]:
        """Each choice that changed the counts, but for `removed`: those of the reading, then the merges."""
        merged = ([quoted(self.cases.classes[code]) for code in sources] for _, sources in self.view.classes or ())
        merges = (
            f"{', '.join(names[:-1])} and {names[-1]} were merged into one class" for names in merged if names[1:]
        )
        return (*self.cases.origin.changes, *merges)

    @property
    def _shows_all_groups(self) -> bool:
        """Whether the view has all of the cases' groups, so that what a summary states of them holds.

        The summary of one group holds no other, so what it states is of that group.
        """
        return self.cases.grouping is None or self.view.group is None or len(self.cases.grouping.names) == 1

    @property
    def knows_groups(self) -> bool:
        """Whether the groups' counts are known in this view.

        A stored summary has the groups of one model alone, and perhaps at one threshold only.
        """
        grouping, known_at = self.cases.grouping, self.cases.stated.groups_at
        if grouping is None or known_at not in (None, self.view.threshold):
            return False
        return not ((grouping.codes < 0) & (self.model.predicted >= 0)).any()

    @cached_property
    def groups(self) -> dict[str, "Run"]:
        """Each group, as a run over its own rows."""
        grouping = self.cases.grouping
        if grouping is None or self.view.group is not None or not self.knows_groups:
            return {}
        order = np.argsort(grouping.codes, kind="stable")
        ends = np.searchsorted(grouping.codes[order], np.arange(len(grouping.names) + 1)).tolist()
        parts = zip(grouping.names, pairwise(ends), strict=True)
        return {
            name: Run(self.cases.rows(order[start:end]), replace(self.view, group=name)) for name, (start, end) in parts
        }

    def pairing(self, other: "Run") -> Pairing | None:
        """The cases that just one of two models got right. An unanswered case counts as wrong.

        It is None unless both are known to have been given the same cases.
        """
        if other.cases is not self.cases:
            return None
        if stated := self.cases.stated.only_right:
            if self.regroups_classes or not self._shows_all_groups or self.view.cut or other.view.cut:
                return None
            return Pairing(stated[self.view.model][other.view.model], stated[other.view.model][self.view.model])
        if not np.array_equal(self.predicted == ABSENT, other.predicted == ABSENT):
            return None
        right, other_right, count = self.right, other.right, self.cases.count
        return Pairing(total_of(count[right & ~other_right]), total_of(count[other_right & ~right]))

    def alongside(self, other: "Run") -> "tuple[Run, Run] | None":
        """Both runs on the cases that both were given, or None if those are too few to speak for either.

        Stored links can hold a model that lacks a few cases. A file's model leaves those unanswered instead.
        """
        if self.pairing(other):
            return self, other
        if other.cases is not self.cases:
            return None
        rows = (self.predicted != ABSENT) & (other.predicted != ABSENT)
        if total_of(self.cases.count[rows]) <= _SHARED * max(sum(self.sizes), sum(other.sizes)):
            return None
        cases = self.cases.rows(rows)
        return Run(cases, self.view), Run(cases, other.view)

    @property
    def ranks_on_shared_cases(self) -> bool:
        """Whether two of its ranked models are paired though not all are, which their matrices cannot tell."""
        runs = list(map(self.of_model, self.view.ranked))
        all_paired = all(runs[0].pairing(run) for run in runs[1:])
        return not all_paired and any(first.alongside(second) for first, second in combinations(runs, 2))

    @cached_property
    def scores(self) -> Scores | None:
        """The scores before any hand-over, if some case that is shown has one and the view shows their two classes."""
        if self.view.cut:
            return self.before_handover.scores
        scoring, scores = self.cases.scoring, self.model.scores
        if scores is None or scoring is None or len(self.labels) != 2 or {*self._shown_codes[:2].tolist()} != {0, 1}:
            return None
        if not self.matrix.total or (self.view.group is not None and self.cases.stated.groups_at is not None):
            return None
        positive = self.place_of(scoring.positive)
        sides = self._sides(self.predicted >= 0, positive)
        steps = Steps.of(*_parted(scores, sides), self._counts_in(sides), low=scoring.low, pooled=scoring.pooled)
        missed = self.unanswered or (0, 0)
        return Scores(self.name, steps, positive, self.view.threshold, (missed[positive], missed[1 - positive]))

    @cached_property
    def second_score(self) -> SecondScore | None:
        """Another model's scores against this one's, on the cases that both scored. Ranked models have none."""
        if self.view.ranked:
            return None
        if self.view.cut:
            return self.before_handover.second_score
        models, main, scoring = self.cases.models, self.scores, self.cases.scoring
        place = next((i for i, m in enumerate(models) if i != self.view.model and m.scores is not None), None)
        if main is None or scoring is None or place is None:
            return self.cases.stated.second_score if main and self._shows_all_groups else None
        other = self.of_model(place)
        sides = self._sides((self.predicted >= 0) & (other.predicted >= 0), main.positive)
        first, second = (_parted(scores, sides) for run in (self, other) if (scores := run.model.scores) is not None)
        return paired(other.scores, first, second, self._counts_in(sides)) if other.scores else None

    def _sides(self, rows: Mask, positive: int) -> tuple[Mask, Mask]:
        """These rows parted into the positives and the negatives."""
        return rows & (self.actual == positive), rows & (self.actual != positive)

    def _counts_in(self, sides: tuple[Mask, Mask]) -> tuple[Integers, Integers] | None:
        """The counts of each side's rows, or None where each row is one case, which is quicker to sort."""
        count = self.cases.count
        return None if (count == 1).all() else _parted(count, sides)


def _parted(values: NDArray[Any], sides: tuple[Rows, Rows]) -> tuple[NDArray[Any], NDArray[Any]]:
    return values[sides[0]], values[sides[1]]
