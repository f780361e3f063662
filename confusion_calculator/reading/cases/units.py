"""Which column is the unit, the thing that several rows share. docs/designs.md gives the rule."""

from functools import cached_property

import numpy as np

from confusion_calculator.core.cases import Cases, Design, Model, examples_of
from confusion_calculator.core.errors import quoted
from confusion_calculator.core.kinds import added, distinct, numbered
from confusion_calculator.core.phrases import listed
from confusion_calculator.core.run import Run
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases import unit_columns
from confusion_calculator.reading.cases.building import with_blanks_apart
from confusion_calculator.reading.cases.likeness import Clusters, Outcomes
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.starts import codes_of_starts
from confusion_calculator.reading.cases.unit_columns import FEWEST_UNITS, MANY_UNITS
from confusion_calculator.reading.outcomes import Choice, Question
from confusion_calculator.stats.estimate import Level
from confusion_calculator.stats.samples import sampling_of

INDEPENDENT = Choice("The rows are independent", {"unit": ""})


def names_units(name: str, number: int) -> bool:
    """Whether a column's name is reason enough to take its `number` values as units.

    With many values, any name of an id will do. With few, it must be a person's or a case's.
    """
    words = name.split()
    of_cases = len(words) == 1 or not lexicon.PEOPLE_AND_CASES.isdisjoint(words)
    enough = number >= FEWEST_UNITS or unit_columns.is_surely_an_id(name)
    return unit_columns.says_id(name) and (number >= MANY_UNITS or (of_cases and enough))


class UnitColumn:
    """The units that a column would give. File names that never repeat give their shared starts instead."""

    def __init__(self, plan: Plan, column: int, outcomes: Outcomes, words: str = "") -> None:
        self.column, self.name, self.words = column, plan.table.names[column], words
        self._outcomes, kept = outcomes, outcomes.kept
        self.title, self.source = f"the same {quoted(self.name)}", self.name
        self.codes = unit_columns.without_placeholder(kept, column)
        self.clusters = Clusters(self.codes, outcomes)
        if self.clusters.sizes.max(initial=0) == 1 and (pattern := unit_columns.starts_in(plan.table, column)):
            starts = codes_of_starts(kept.column(column), pattern)
            if starts.max() > 0:
                self.title, self.source = f"the same start of {quoted(self.name)}", f"start of {self.name}"
                self.codes, self.clusters, self.words = starts, Clusters(starts, outcomes), ""

    @cached_property
    def number(self) -> int:
        """How many units there are, leaving out blanks."""
        return distinct(self.codes[self.codes >= 0])

    @property
    def choice(self) -> Choice:
        """The offer to take this column as the unit."""
        return Choice(f"Rows with {self.title} belong together", {"unit": self.name})

    @property
    def are_shared(self) -> bool:
        """Whether some rows of one model share a value, and the values do more than code the class or the model."""
        known, model_of_row, sizes = self.codes >= 0, self._outcomes.model_of_row, self.clusters.sizes
        if sizes.max(initial=0) < 2 or len(sizes) <= (1 if model_of_row is None else distinct(model_of_row[known])):
            return False
        kept = self._outcomes.kept
        as_many = [part for part in (0, 1) if len({entry.labels[part] for entry in kept.entries} - {""}) == self.number]
        return not any(distinct(self.codes[known], kept.labels(part)[known]) <= self.number for part in as_many)

    @property
    def are_named(self) -> bool:
        """Whether the column's name is reason enough to take these units."""
        return names_units(self.words, self.number)

    @property
    def are_shown(self) -> bool:
        """Whether the rows themselves show that they belong together."""
        clusters = self.clusters
        # Twenty values count as few if one of them has most of the rows.
        if self.number >= MANY_UNITS and 2 * clusters.effective_number >= MANY_UNITS:
            return clusters.are_copies or clusters.share_errors
        return bool(lexicon.CASE.fullmatch(self.words)) and self.number >= FEWEST_UNITS and clusters.are_copies

    @property
    def are_possible(self) -> bool:
        """Whether these are likely enough to be units that their wider interval is worth showing."""
        if unit_columns.says_id(self.words):
            return True
        named = not lexicon.SOURCES.isdisjoint(self.words.split())
        return self.number >= FEWEST_UNITS and (named or self.clusters.share_errors)

    def contain(self, inner: "UnitColumn") -> bool:
        """Whether each of another column's units lies within one of these."""
        known = inner.codes >= 0
        return distinct(self.codes[known], inner.codes[known]) == inner.number


def with_unit(plan: Plan, columns: list[int], outcomes: Outcomes) -> tuple[Plan, UnitColumn | None]:
    """Take as the unit the column with the largest clusters whose rows belong together, such as patients over images.

    A column that only might be the unit is given as a doubt.
    """
    words = unit_columns.open_columns(plan)
    tried = (UnitColumn(plan, j, outcomes, words[j]) for j in columns)
    candidates = sorted((units for units in tried if units.are_shared), key=lambda units: units.number)
    named = [units for units in candidates if units.are_named]
    _ask_unless_clear(plan, named)
    # Images of one patient are alike, so of units that lie within each other the widest is taken.
    wide = (units for units in candidates if not named or units.contain(named[0]))
    taken = next((units for units in wide if units in named or (plan.count is None and units.are_shown)), None)
    if taken:
        text = f"Rows with {taken.title} were taken to belong together, in {taken.number:,} units."
        if taken not in named:
            text += " Each has one actual class." if taken.clusters.are_copies else " Their errors go together."
        alternatives = (units.choice for units in named if units is not taken)
        plan = plan.giving(unit=taken.column).doubting(text, INDEPENDENT, *alternatives)
    fewer = (units for units in candidates if not taken or units.number < taken.number)
    if possible := next((units for units in fewer if units not in named and units.are_possible), None):
        plan = plan.doubting(_wider_interval(plan, possible, outcomes), possible.choice)
    return plan, taken


def _ask_unless_clear(plan: Plan, named: list[UnitColumn]) -> None:
    """Ask which column is the unit if the named ids are not nested, or if there are very few people."""
    if not named:
        return
    widest = named[0]
    if not all(map(widest.contain, named[1:])) or (widest.number < FEWEST_UNITS and widest.words != "id"):
        likeliest = sorted(named, key=lambda units: not unit_columns.is_surely_an_id(units.words))
        raise Question(
            f"Several rows share a value of {listed([units.name for units in named])}. If such rows are alike, as "
            "those of one patient or prompt are, counting them as independent would make the intervals too narrow.",
            [*(units.choice for units in likeliest), INDEPENDENT],
            plan.columns,
        )


def _wider_interval(plan: Plan, units: UnitColumn, outcomes: Outcomes) -> str:
    """A sentence with the interval that accuracy would have under these units."""
    run, codes = outcomes.run, with_blanks_apart(units.codes)
    kinds = numbered([codes, run.actual, run.predicted], len(codes))
    rows, count = examples_of(kinds), added(kinds, run.cases.count)
    weight = None
    if plan.weight is not None:
        weights = np.nan_to_num(outcomes.kept.numbers(plan.weight), posinf=0).clip(0, 1e100)
        weight = added(kinds, weights * run.cases.count) / np.maximum(count, 1)
    model, design = Model("", run.predicted[rows]), Design({}, codes[rows], weight)
    summed = Cases(run.labels, run.actual[rows], count.astype(np.int64), (model,), design=design)
    sample = sampling_of(Run(summed), 1, None, Level())
    text = f"The intervals hold for these {units.number:,} values of {quoted(units.name)} only."
    if not sample.tally.total:
        return text
    limits = sample.share_limits(sample.tally.correct, np.eye(sample.tally.size, dtype=np.bool_))
    return f"{text} If they stand for many others, accuracy's 95% interval is {limits.low:.1%} to {limits.high:.1%}."
