"""Sets of labels as the JSON API and the Python library give them."""

from msgspec import UNSET, UnsetType

from confusion_calculator.answers.leads import Verdict
from confusion_calculator.answers.structs import CLASS_SHAPE, Averages
from confusion_calculator.core.schema import Record, Whole
from confusion_calculator.stats.estimate import Estimate


class Replacement(Record, frozen=True):
    """The cases in which a label was missed and a wrong one was given. `given` is null where none was."""

    missed: str
    given: str | None
    cases: Whole


class LabelSetsReport(Record, frozen=True):
    """The figures for sets of labels. `labels` keep their own order, and `worst_first` has their names in order of
    their misses.
    """

    summary: str
    cases: Whole
    labels: list[CLASS_SHAPE.of_class]  # type: ignore[name-defined]
    worst_first: list[str]
    averages: Averages
    exact_match: Estimate
    hamming_loss: Estimate
    replacements: list[Replacement]
    units: Whole | UnsetType = UNSET


class LabelChange(Record, frozen=True):
    """The second run's figures for a label, minus the first's."""

    label: str
    precision: Estimate
    recall: Estimate
    f1: Estimate


class LabelSetsChange(Record, frozen=True):
    """The second run's figures minus the first's. `labels` has those that both know, the largest fall first."""

    summary: str
    verdict: Verdict
    names: list[str]
    labels: list[LabelChange]
    averages: Averages
    exact_match: Estimate
    hamming_loss: Estimate
