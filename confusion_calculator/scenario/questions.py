"""What the user gives the further questions besides the cases: a goal, real class sizes, a count of flags."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, structs

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.matrix import Axis
from confusion_calculator.core.run import Run
from confusion_calculator.core.schema import Count, Record, Total
from confusion_calculator.core.typed import parse_choice
from confusion_calculator.core.units import weights_of
from confusion_calculator.stats.metrics import CATALOGUE
from confusion_calculator.stats.ratings import RATING_METRICS

SIZE_RANGE = (1e-12, 1e18)
COST_RANGE = (1e-9, 1e15)
_SIZE_RULE = "must be 0, or a positive number from 1e-12 to 1e18."
Size = Annotated[float, Meta(ge=0, le=SIZE_RANGE[1], extra={"out_of_range": f"A size {_SIZE_RULE}"})]
_Share = Annotated[
    float, Meta(gt=0, le=1, extra={"out_of_range": "A goal's share is above 0 and at most 1, such as 0.9."})
]
ERROR_RANGE = (1e-6, 0.5)
_Error = Annotated[
    float,
    Meta(
        ge=ERROR_RANGE[0],
        le=ERROR_RANGE[1],
        extra={"out_of_range": "A goal for errors is from 1e-6 to 0.5, such as 0.01."},
    ),
]
_Cost = Annotated[
    float, Meta(ge=COST_RANGE[0], le=COST_RANGE[1], extra={"out_of_range": "A cost is a number from 1e-9 to 1e15."})
]
# The metrics that groups can be ordered by: those with a better end, and a scale that a chart can hold.
GROUP_METRICS = [
    key
    for key, metric in {**CATALOGUE, **RATING_METRICS}.items()
    if metric.direction and metric.style != "ratio" and key != "balanced_accuracy_contribution"
]


class Goal(Record, frozen=True, omit_defaults=True):
    """A goal for the threshold of scores: a recall, a precision, both costs, or the figure to make the best."""

    recall: _Share | None = None
    precision: _Share | None = None
    miss_cost: _Cost | None = None
    false_alarm_cost: _Cost | None = None
    best: Literal["f1", "youden"] | None = None

    def checked(self, run: Run) -> "Goal":
        """Return the goal, unless the run has no scores or it is not exactly one goal."""
        if run.scores is None:
            raise InputError("A goal needs scores. Read a file with a column of them.", "goal")
        given = {key for key in self.__struct_fields__ if getattr(self, key) is not None}
        if given not in ({"recall"}, {"precision"}, {"miss_cost", "false_alarm_cost"}, {"best"}):
            raise InputError(
                "A goal is one of recall, precision, best, error, or miss_cost with false_alarm_cost.", "goal"
            )
        return self


class Goals(Goal, frozen=True, omit_defaults=True):
    """A goal for the threshold of scores, or the `error` allowed among cases that are not handed over, or both."""

    error: _Error | None = None

    def parted(self, run: Run) -> tuple[Goal | None, float | None]:
        """The threshold's goal and the hand-over's, once the run is seen to have what each needs."""
        *of_scores, error = structs.astuple(self)
        if error and not run.can_hand_over:
            message = "A goal for errors needs probabilities, a score from 0 to 1, or a confidence in each prediction."
            raise InputError(f"{message} Give them, and no second model to compare with.", "goal")
        if error and not any(of_scores):
            return None, error
        return Goal(*of_scores).checked(run), error


class Population(Record, frozen=True):
    """The real size of each class, in any unit, on the axis that the cases were picked by."""

    of: Axis
    sizes: tuple[Size, ...]

    def checked(self, run: Run) -> "Population":
        """Return the sizes, unless they do not fit the run's classes and cases."""
        if run.cases.ratings:
            message = "Real class sizes need one truth, and several raters give none. Leave them out."
            raise InputError(message, "population")
        _refuse_sets(run, "Real class sizes", "population")
        matrix = run.matrix
        if len(self.sizes) != matrix.size:
            message = f"Give one size for each of the {matrix.size} classes, not {len(self.sizes)}."
            raise InputError(message, "population.sizes")
        counted = (run.predicted >= 0) & (weights_of(run.cases) > 0)
        totals = np.bincount((run.actual if self.of == "actual" else run.predicted)[counted], minlength=matrix.size)
        for i, (label, size, cases) in enumerate(zip(matrix.labels, self.sizes, totals, strict=True)):
            field = f"population.sizes[{i}]"
            if size and not SIZE_RANGE[0] <= size <= SIZE_RANGE[1]:
                raise InputError(f"The size of {label} {_SIZE_RULE}", field)
            if size and not cases:
                raise InputError(
                    f"{label} has a size but no {self.of} cases in the matrix, so nothing shows how the "
                    "model does on it. Add cases, or set its size to 0.",
                    field,
                )
        if not any(self.sizes):
            raise InputError("Every size is 0. Give at least one class a size.", "population.sizes")
        return self


class Flagged(Record, frozen=True):
    """How many new cases the checker flagged as the positive class, and out of how many."""

    count: Count
    of: Total

    def checked(self, run: Run) -> "Flagged":
        """Return the counts, unless they are impossible or the run is no plain matrix of two classes."""
        _refuse_sets(run, "New cases that were flagged", "flagged")
        if len(run.labels) != 2:
            raise InputError("The true rate needs a matrix of two classes. Merge classes first.", "flagged")
        if self.of < 1:
            raise InputError("The number of new cases must be at least 1.", "flagged.of")
        if self.count > self.of:
            message = f"{self.count:,} flagged is more than the {self.of:,} cases checked. Correct one of them."
            raise InputError(message, "flagged.count")
        return self


def _refuse_sets(run: Run, what: str, field: str) -> None:
    if run.cases.sets:
        way = "Leave them out, or type one label's two-by-two."
        raise InputError(f"{what} need one class for each case, and these cases have sets of labels. {way}", field)


def check_group_metric(key: str) -> str:
    """Return the key of a metric that groups can be ordered by. Accuracy, the default, becomes empty."""
    return "" if key in ("", "accuracy") else parse_choice(key, GROUP_METRICS, "groups.metric")
