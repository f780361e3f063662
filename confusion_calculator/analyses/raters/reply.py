"""The raters' agreement as the JSON API and the Python library give it."""

from msgspec import UNSET, UnsetType

from confusion_calculator.core.schema import Record, Share, Whole
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.raters.agreement import JudgeVerdict


class ClassAgreement(Record, frozen=True):
    """A class's share of the ratings, and how often a second person gives it when one does."""

    label: str
    share: Share
    agreement: Estimate


class PersonAgreement(Record, frozen=True):
    """How often another person gives this one's label, and how often any two agree on the same items."""

    name: str
    items: Whole
    agreement: float | None
    usual: float | None
    stands_apart: bool


class PairAgreement(Record, frozen=True):
    """Two people on the items that both rated, with Cohen's kappa."""

    raters: list[str]
    items: Whole
    agreement: Share
    kappa: float | None


class JudgeClass(ClassAgreement, frozen=True):
    """How often the judge gives a class at all, and when a person does. The gap is that less the people's own."""

    gap: Estimate


class JudgeReport(Record, frozen=True):
    """One judge. `missed` counts the items on which all people agree and it does not."""

    name: str
    summary: str
    verdict: JudgeVerdict
    margin: float
    kappa_gap: Estimate
    kappa: Estimate
    people_kappa: Estimate
    observed: Estimate
    unanswered: Whole
    missed: Whole
    more_items: Whole | None
    behind_best: bool
    classes: list[JudgeClass]


class AgreementReport(Record, frozen=True):
    """How far the raters agree. `raters` are the people, and `items` counts those that two or more of them rated."""

    summary: str
    raters: list[str]
    items: Whole
    disputed: Whole
    classes: list[ClassAgreement]
    people: list[PersonAgreement]
    pairs: list[PairAgreement]
    observed: Estimate
    alpha: Estimate
    fleiss_kappa: Estimate
    gwet_ac1: Estimate
    # The same four with the distances of a scale.
    observed_weighted: Estimate | UnsetType = UNSET
    alpha_interval: Estimate | UnsetType = UNSET
    fleiss_kappa_weighted: Estimate | UnsetType = UNSET
    gwet_ac2: Estimate | UnsetType = UNSET
    # The judge in the matrix, or else the first, and all of them, the closest to the people first.
    judge: JudgeReport | UnsetType = UNSET
    judges: list[JudgeReport] | UnsetType = UNSET
