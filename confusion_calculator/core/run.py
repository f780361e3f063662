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

# Past this part of each model's cases, a paired test of those that they share tells more than an unpaired one of all.
_SHARED = 0.8


@dataclass(frozen=True, eq=False)
class Run:
    """One model's results. Its arrays have a value for each row of the cases, whether the view shows it or not."""

    cases: Cases
    view: View = field(default_factory=View)

    @classmethod
    def of(cls, matrix: Matrix, unanswered: tuple[int, ...] = (), name: str = "") -> "Run":
        return cls(Cases.of(matrix, unanswered, name))

    def viewed(self, **changes: Any) -> "Run":
        return Run(self.cases, replace(self.view, **changes))

    def with_classes(self, changed: Sequence[Class]) -> "Run":
        """Renamed, merged, removed, added or in another order. Sources are places among the classes shown now."""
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
        return self if tuple(names) == self.labels else self.with_classes([Class(n, (i,)) for i, n in enumerate(names)])

    def with_origin(self, **changes: Any) -> "Run":
        return Run(replace(self.cases, origin=replace(self.cases.origin, **changes).checked()), self.view)

    def transposed(self) -> "Run":
        """This model alone, with its predictions as the actual classes. A case that had none now has no class."""
        origin, other = self.cases.origin, {"actual": "predicted", "predicted": "actual"}
        columns = tuple((other.get(role, role), name) for role, name in origin.columns)
        origin = replace(origin, columns=columns, unlabelled=self.skipped, removed=self.removed, source=self.source)
        origin = replace(origin, changes=self.changes, source=None if self.skipped else origin.source)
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
        own = self.cases.models[place].threshold
        return self.viewed(model=place, rival=None, cut=0.0, threshold=self.view.threshold if own is None else own)

    @property
    def before_handover(self) -> "Run":
        """The same run with every prediction kept."""
        return self._uncut if self.view.cut else self

    @cached_property
    def _uncut(self) -> "Run":
        return self.viewed(cut=0.0)

    @property
    def model(self) -> Model:
        return self.cases.models[self.view.model]

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def labels(self) -> tuple[str, ...]:
        return self.cases.classes if self.view.classes is None else tuple(name for name, _ in self.view.classes)

    @property
    def gated_labels(self) -> Sequence[str]:
        """The names that a gate or a baseline goes by: every label of the sets, or else the classes."""
        return self.cases.sets.names if self.cases.sets else self.labels

    @cached_property
    def _shown_codes(self) -> Codes:
        """For each class's code, its place as shown. Counted from the end, the other codes stand for themselves."""
        codes = np.full(len(self.cases.classes) + 2, ABSENT, dtype=np.int16)
        codes[NO_ANSWER] = NO_ANSWER
        for place, (_, sources) in enumerate(self.view.classes_of(self.cases.classes)):
            codes[list(sources)] = place
        return codes

    @cached_property
    def actual(self) -> Codes:
        """ABSENT for a case that the view leaves out."""
        actual, grouping = self._as_shown(self.cases.actual), self.cases.grouping
        if self.view.group is None or grouping is None:
            return actual
        if not self.knows_groups:
            raise InputError("Only the file has that group's counts in this view. Import it again.", "groups")
        return np.where(grouping.codes == grouping.names.index(self.view.group), actual, ABSENT)

    @cached_property
    def predicted(self) -> Codes:
        """ABSENT for a case that is not this run's."""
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
        """Where the model's scores predict the class that they point to."""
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
        """Those probabilities, where it holds them."""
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
        """Where one of the cases' classes is among those shown."""
        return int(self._shown_codes[code])

    def _as_shown(self, codes: Codes) -> Codes:
        return codes if self.view.classes is None else self._shown_codes[codes]

    def cell_sums(self, amounts: NDArray[Any]) -> Floats:
        """The rows' amounts added up by cell. Each class has a row, whose first sum is of its unanswered cases."""
        size = len(self.labels)
        side = size - ABSENT
        sums = np.zeros(side * side)
        for block in blocks_of(len(self.cases)):
            cells = np.multiply(self.actual[block], side, dtype=np.intp) + self.predicted[block] - ABSENT * (side + 1)
            np.add.at(sums, cells, amounts[block].astype(np.float64))
        return sums.reshape(side, side)[-size:, -size - 1 :]

    @cached_property
    def _table(self) -> Integers:
        # Sums of floats are exact up to the largest count, and Matrix.of refuses those past it.
        return np.minimum(self.cell_sums(self.cases.count), 2.0**62).astype(np.int64)

    @cached_property
    def matrix(self) -> Matrix:
        """Of the cases that were answered."""
        return Matrix.of(self._table[:, 1:].tolist(), self.labels)

    @cached_property
    def unanswered(self) -> tuple[int, ...]:
        """For each class, the cases without a prediction. Empty if there are none."""
        counts = tuple(self._table[:, 0].tolist())
        return counts if any(counts) else ()

    @property
    def axes(self) -> tuple[str, str]:
        """What the rows and the columns hold."""
        if (ratings := self.cases.ratings) is None:
            return "Actual", "Predicted"
        return ["People's majority", *ratings.pair_names][-2], self.name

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
        hits: list[int] = self._table[:, 1:].diagonal().tolist()
        return hits

    @property
    def right(self) -> Mask:
        right: Mask = (self.predicted == self.actual) & (self.predicted >= 0)
        return right

    def in_cell(self, actual: int, predicted: int) -> Mask:
        inside: Mask = (self.actual == actual) & (self.predicted == predicted)
        return inside

    @property
    def skipped(self) -> int:
        """The cases that lacked either label."""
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
        reason = NO_PREDICTION + ", or handed over" * bool(self.view.cut)
        left_out += [LeftOut(reason, sum(self.unanswered), first_line=0)] if self.unanswered else []
        adds_up = answered + sum(out.rows for out in left_out) == source.rows
        return Source(source.rows, answered, left_out) if adds_up else None

    @property
    def conditions(self) -> tuple[tuple[str, str], ...]:
        """What the cases were picked by, as a column and a value each: the filters, and the group."""
        grouping, group = self.cases.grouping, self.view.group
        return (*self.cases.origin.filters, *([(grouping.column, group)] if grouping and group is not None else []))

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
        """The summary of one group holds no other, so what it states is of that group."""
        return self.cases.grouping is None or self.view.group is None or len(self.cases.grouping.names) == 1

    @property
    def knows_groups(self) -> bool:
        """A stored summary has the groups of one model alone, and perhaps at one threshold."""
        grouping, at = self.cases.grouping, self.cases.stated.groups_at
        if grouping is None or at not in (None, self.view.threshold):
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
        return {name: Run(self.cases.rows(order[a:b]), replace(self.view, group=name)) for name, (a, b) in parts}

    def pairing(self, other: "Run") -> Pairing | None:
        """None unless both models were given the same cases. One without an answer counts as wrong."""
        if other.cases is not self.cases:
            return None
        if stated := self.cases.stated.only_right:
            if self.regroups_classes or not self._shows_all_groups or self.view.cut or other.view.cut:
                return None
            return Pairing(stated[self.view.model][other.view.model], stated[other.view.model][self.view.model])
        if not np.array_equal(self.predicted == ABSENT, other.predicted == ABSENT):
            return None
        own, theirs, count = self.right, other.right, self.cases.count
        return Pairing(total_of(count[own & ~theirs]), total_of(count[theirs & ~own]))

    def alongside(self, other: "Run") -> "tuple[Run, Run] | None":
        """Both on the cases that both were given, unless those are too few of either's to speak for it.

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
        alike = all(runs[0].pairing(run) for run in runs[1:])
        return not alike and any(one.alongside(another) for one, another in combinations(runs, 2))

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
        if self.view.cut or self.view.ranked:
            return None if self.view.ranked else self.before_handover.second_score
        models, own, scoring = self.cases.models, self.scores, self.cases.scoring
        place = next((i for i, m in enumerate(models) if i != self.view.model and m.scores is not None), None)
        if own is None or scoring is None or place is None:
            return self.cases.stated.second_score if own and self._shows_all_groups else None
        other = self.of_model(place)
        sides = self._sides((self.predicted >= 0) & (other.predicted >= 0), own.positive)
        first, second = (_parted(scores, sides) for run in (self, other) if (scores := run.model.scores) is not None)
        return paired(other.scores, first, second, self._counts_in(sides)) if other.scores else None

    def _sides(self, rows: Mask, positive: int) -> tuple[Mask, Mask]:
        return rows & (self.actual == positive), rows & (self.actual != positive)

    def _counts_in(self, sides: tuple[Mask, Mask]) -> tuple[Integers, Integers] | None:
        """None where each row is one case, which is quicker to sort."""
        count = self.cases.count
        return None if (count == 1).all() else (count[sides[0]], count[sides[1]])


def _parted(values: Floats, sides: tuple[Rows, Rows]) -> tuple[Floats, Floats]:
    return values[sides[0]], values[sides[1]]
