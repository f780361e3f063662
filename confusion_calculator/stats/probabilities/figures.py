"""A run's probabilities as figures with limits, for the report and for gates."""

from functools import cached_property

from confusion_calculator.core.assessments import Assessment, FigureKey
from confusion_calculator.core.run import Run
from confusion_calculator.stats.estimate import Estimate, Level, undefined
from confusion_calculator.stats.probabilities import calibration, losses
from confusion_calculator.stats.probabilities.assessing import assessment_of
from confusion_calculator.stats.scored import curves_of

_WHY_UNDEFINED: dict[FigureKey, str] = {
    "auc": "the cases are all of one class",
    "slope": "the two classes' probabilities do not overlap",
}


class ProbabilityFigures:
    """The figures of one assessment. With two classes, they are for the probability of the `positive` one."""

    def __init__(self, run: Run, assessment: Assessment, level: Level, positive: int | None) -> None:
        is_other = assessment.positive is not None and positive not in (None, run.place_of(assessment.positive))
        self.run, self.assessment, self.level = run, calibration.turned(assessment) if is_other else assessment, level
        # The place among the classes shown of the one whose probability is judged. None where the confidence is.
        self.positive = None if self.assessment.positive is None else run.place_of(self.assessment.positive)

    @classmethod
    def of(cls, run: Run, level: Level, positive: int | None = None) -> "ProbabilityFigures | None":
        """The figures of a run. None if it has no probabilities, or not the classes that they were given for."""
        assessment = None if run.regroups_classes else assessment_of(run)
        return cls(run, assessment, level, positive) if assessment else None

    @cached_property
    def calibration_error(self) -> Estimate:
        """The root mean square gap between the probabilities and how often they came true."""
        return calibration.calibration_error(self.assessment, self.level)

    @cached_property
    def curve(self) -> list[calibration.Point]:
        """The points of the reliability curve, with their band."""
        return calibration.curve_of(self.assessment, self.level.tail)

    def verdict(self, tests: int = 1) -> calibration.CalibrationVerdict:
        """The verdict on calibration, with Bonferroni's correction for so many that are given together."""
        return calibration.verdict_of(self.assessment, self.level.two_sided_significance / tests)

    @property
    def keys(self) -> list[FigureKey]:
        """The keys of the figures that these probabilities call for, whether or not the cases define them."""
        averages = self.assessment.averages
        if "brier" not in averages:
            return []
        more: list[FigureKey] = [key for key in losses.TOP_K if key in averages] if self.positive is None else ["slope"]
        return ["brier", "log_loss", "auc", *more]

    def figure(self, key: FigureKey) -> Estimate:
        """One figure with its limits. Scores have the same AUC here as under their curves."""
        if key == "auc" and (curves := curves_of(self.run, self.level)):
            return curves.auc
        if average := self.assessment.averages.get(key):
            return losses.figure_of(
                key, average, self.level, self.assessment.share_of_positives, self.positive is not None
            )
        if key in self.keys:
            return undefined(_WHY_UNDEFINED[key], unbounded=True)
        return undefined(
            "it needs more classes" if self.keys else "it needs a probability for each class", unbounded=True
        )
