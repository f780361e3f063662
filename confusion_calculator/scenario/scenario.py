"""Everything the user chose, checked. Links, forms and JSON all end up here."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from confusion_calculator.core.matching import following
from confusion_calculator.core.matrix import Matrix
from confusion_calculator.core.polarity import positive_of
from confusion_calculator.core.run import Run
from confusion_calculator.core.view import Class
from confusion_calculator.scenario.comparing import Compared, Kept
from confusion_calculator.scenario.ordering import Ordering, ordering_of
from confusion_calculator.scenario.questions import Flagged, Goal, Population
from confusion_calculator.scenario.settings import Settings
from confusion_calculator.stats.estimate import Level
from confusion_calculator.stats.label_sets.figures import SetFigures, cautious_level
from confusion_calculator.stats.raters.agreement import Agreement, agreement_of
from confusion_calculator.stats.samples import sampling_of
from confusion_calculator.stats.sampling import Sampling
from confusion_calculator.stats.scale import Scale

_POSITIVE_NAMES = {"1", "1.0", "+1", "+", "true", "yes", "positive", "pos"}


@dataclass(frozen=True, eq=False)
class Scenario:
    """A run with the settings, any run kept for comparison, and the inputs of the further questions."""

    run: Run
    settings: Settings = field(default_factory=Settings)
    title: str = ""
    # Another run to compare with. It takes the place of the view's own rival.
    kept: Kept | None = None
    goal: Goal | None = None
    # The share of errors that is allowed among the cases that are not handed over.
    error_goal: float | None = None
    # What the groups are ordered by. Empty, or one that these classes do not have, stands for accuracy.
    group_metric: str = ""
    population: Population | None = None
    flagged: Flagged | None = None
    # The analyses whose recommendation a reader is shown, since nobody chose their model or their cut.
    unchosen: frozenset[str] = frozenset()

    @property
    def matrix(self) -> Matrix:
        """The run's confusion matrix."""
        return self.run.matrix

    @cached_property
    def ordering(self) -> Ordering:
        """Whether the classes are a scale, and where each stands on it."""
        return ordering_of(self.matrix.labels, self.run.view.ordered, tuple(self.run.sizes))

    @cached_property
    def positive(self) -> int | None:
        """The place of the positive class, chosen or by default. None with more than two classes."""
        if self.matrix.size > 2:
            return None
        return default_positive(self.matrix.labels) if self.run.view.positive is None else self.run.view.positive

    @property
    def positive_is_known(self) -> bool:
        """Whether the user or the names say which of two classes is looked for."""
        told = not self.run.cases.origin.borrowed_names and positive_of(self.matrix.labels) is not None
        return self.matrix.size == 2 and (self.run.view.positive is not None or told)

    @property
    def known_positive(self) -> int | None:
        """The place of the positive class, if the user or the names say which it is."""
        return self.positive if self.positive_is_known else None

    @cached_property
    def compared(self) -> Compared | None:
        """The two runs that are compared, if any. Raises an InputError if a kept run's classes do not match."""
        if self.kept:
            return self.kept.beside(self.run)
        model, rival = self.run.view.model, self.run.view.rival
        if rival is None or rival == model:
            return None
        return Compared.of(*map(self.run.of_model, sorted((model, rival))))

    @property
    def is_comparing(self) -> bool:
        """Whether it has a kept run or a rival, though their classes may not match."""
        return self.kept is not None or self.run.view.rival is not None

    @property
    def is_second(self) -> bool:
        """Whether the main run is model B of the comparison."""
        rival = self.run.view.rival
        return self.kept.first if self.kept else rival is not None and rival < self.run.view.model

    @property
    def model_name(self) -> str:
        """What the main model is called, where there are others."""
        if self.compared:
            return self.compared.names[1 if self.is_second else 0]
        return self.run.name if self.run.view.ranked or self.run.second_score else ""

    @property
    def picked_by_prediction(self) -> bool:
        """Whether the sample is biased until it is weighted to the real sizes of the predicted classes."""
        return self.population is not None and self.population.of == "predicted"

    @property
    def why_probabilities_wait(self) -> str:
        """Why the probabilities cannot be judged or acted on in this view. Empty if they can."""
        if self.population:
            return "they were given for this sample's mix of classes, and not for the real class sizes"
        return "they were given for classes that have been merged or removed" if self.run.regroups_classes else ""

    @property
    def agreement(self) -> Agreement | None:
        """The raters' agreement, where there are several. On a scale it takes their distances too."""
        if self.run.cases.ratings is None:
            return None
        order = self.ordering.order
        scale = order if self.ordering.is_scale and isinstance(order, Scale) else None
        return agreement_of(self.run, scale, self.settings.level)

    @cached_property
    def set_figures(self) -> SetFigures | None:
        """The figures of every label, where each case has a set of them."""
        sets, settings = self.run.cases.sets, self.settings
        return SetFigures(sets, settings.beta, settings.level, settings.vocabulary) if sets else None

    def sample_of(self, run: Run, population: Population | None = None, level: Level | None = None) -> Sampling:
        """How a run's cases were drawn, under these settings. It is this run, or another that has its classes."""
        sizes = (population.of, population.sizes) if population else None
        level = level or self.settings.level
        level = cautious_level(run.cases.sets, level) if run.cases.sets else level
        return sampling_of(run, self.settings.beta, self.ordering.order, level, sizes)

    def viewed(self, **changes: object) -> "Scenario":
        """The scenario with these fields of its view changed."""
        return replace(self, run=self.run.viewed(**changes))

    def with_classes(self, changed: Sequence[Class]) -> "Scenario":
        """The scenario with its classes changed, in any kept run too. The real class sizes are dropped."""
        kept = self.kept and replace(self.kept, run=following(self.kept.run, self.run, changed))
        return replace(self, run=self.run.with_classes(changed), kept=kept, population=None)


def default_positive(labels: Sequence[str]) -> int:
    """The place of the positive class where the user chose none: as the names tell, or else as in a link."""
    by_names = positive_of(labels[:2])
    return unstated_positive(labels) if by_names is None else by_names


def unstated_positive(labels: Sequence[str]) -> int:
    """The positive class of a link that does not state one. Stored links depend on it, so it never changes."""
    first, second = (label.strip().casefold() in _POSITIVE_NAMES for label in labels[:2])
    return 1 if second and not first else 0
