"""How far several raters agree, and whether a judge agrees with people as they do with each other."""

import math
from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import Literal

import numpy as np

from confusion_calculator.core.cases import Ratings
from confusion_calculator.core.raters import as_shown, by_pattern, labels_of, patterns_of, people_of_each
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Floats
from confusion_calculator.stats.estimate import Estimate, Level
from confusion_calculator.stats.raters import votes
from confusion_calculator.stats.raters.item_jackknife import ItemJackknife
from confusion_calculator.stats.raters.votes import Statistic, Votes
from confusion_calculator.stats.scale import Scale
from confusion_calculator.stats.special import t_above

JudgeVerdict = Literal["as_good", "worse", "unclear"]
# A judge whose kappa is surely within this of the people's own is as good as one of them.
MARGIN = 0.1
_ONE_LABEL, _NOT_GIVEN = "every person gave the same label to every item", "no item with two people's ratings has it"


class Agreement:
    """The people's agreement, on some ratings of which at least one item has two."""

    def __init__(self, ratings: Ratings, classes: int, scale: Scale | None, level: Level) -> None:
        self.ratings, self.classes, self.scale, self.level = ratings, classes, scale, level
        # Items with the same ratings are held once, with a count.
        self.items = items = by_pattern(ratings, patterns_of(ratings, anonymous=True))
        cells = items.item[items.by_people].astype(np.intp) * classes + items.label[items.by_people]
        self.table = np.bincount(cells, minlength=len(items.count) * classes).reshape(-1, classes).astype(np.float64)
        self.paired = self.table.sum(axis=1) > 1
        self.size = int(items.count[self.paired].sum())

    @property
    def likeness(self) -> Floats:
        """How alike each two labels are. On a scale, that falls with the square of their distance."""
        return np.eye(self.classes) if self.scale is None else 1 - self.scale.costs[2] / self.scale.span**2

    def _coefficients(self, sample: ItemJackknife, likeness: Floats) -> list[Estimate]:
        """Observed agreement, Krippendorff's alpha, Fleiss' kappa and Gwet's coefficient, in that order."""
        used = np.flatnonzero(self.table.any(axis=0))
        corrected = votes.alpha, votes.fleiss_kappa, partial(votes.gwet_ac, used=used)
        return [
            sample.coefficient(votes.observed, self.level.tail, 0, _NOT_GIVEN),
            *(
                sample.coefficient(partial(statistic, likeness=likeness), self.level.tail, -1, _ONE_LABEL)
                for statistic in corrected
            ),
        ]

    def _sample(self, likeness: Floats) -> ItemJackknife:
        return ItemJackknife(Votes(self.table), self.items.count, self.items.unit, likeness)

    @cached_property
    def _exact(self) -> ItemJackknife:
        """The jackknife in which only equal labels agree."""
        return self._sample(np.eye(self.classes))

    @property
    def units(self) -> int:
        """How many units have an item with two ratings. Without units, each item is one."""
        return self._exact.units

    @cached_property
    def figures(self) -> dict[str, Estimate]:
        """The four coefficients, and on a scale the same four with distances."""
        keys = ["observed", "alpha", "fleiss_kappa", "gwet_ac1"]
        estimates = self._coefficients(self._exact, np.eye(self.classes))
        if self.scale:
            keys += ["observed_weighted", "alpha_interval", "fleiss_kappa_weighted", "gwet_ac2"]
            estimates += self._coefficients(self._sample(self.likeness), self.likeness)
        return dict(zip(keys, estimates, strict=True))

    @cached_property
    def shares(self) -> Floats:
        """Each class's share of the ratings, on the items that have two or more."""
        ratings = self._exact.total["ratings"]
        shares: Floats = ratings / ratings.sum()
        return shares

    @cached_property
    def by_class(self) -> list[Estimate]:
        """How often a second person gives a label that one person gave, for each label."""
        statistics = (partial(votes.seconded, label=label) for label in range(self.classes))
        return [self._exact.coefficient(statistic, self.level.tail, 0, _NOT_GIVEN) for statistic in statistics]

    @cached_property
    def judges(self) -> "list[Judge]":
        """The judges, the closest to the people first."""
        judges = (Judge(self, rater) for rater in range(self.ratings.people, len(self.ratings.raters)))
        return sorted(judges, key=lambda judge: -(judge.gap.value or 0))

    @property
    def judge(self) -> "Judge | None":
        """The judge in the grid, or else the file's first. None without a judge."""
        return next((judge for judge in self.judges if judge.rater == self.ratings.judge), None)


class Judge:
    """One judge against the people, on the items that two or more of them rated."""

    def __init__(self, people: Agreement, rater: int, *, answered_only: bool = False) -> None:
        """Find the judge's gap in kappa. `answered_only` leaves out the items without its answer, unless all are."""
        self.people, self.rater, self.name = people, rater, people.ratings.raters[rater]
        self._tail, items = people.level.tail, people.items
        judged = labels_of(items, rater)
        self.unanswered = int(items.count[people.paired & (judged < 0)].sum())
        rows = people.paired
        if answered_only and self.unanswered != people.size:
            rows = rows & (judged >= 0)
        self._given = (
            Votes(people.table[rows], judged[rows]),
            items.count[rows],
            items.unit if items.unit is None else items.unit[rows],
        )
        self._sample = ItemJackknife(*self._given, people.likeness)
        self._gap: Statistic = partial(votes.kappa_gap, likeness=people.likeness)
        self.gap = self._sample.difference(self._gap, self._tail, 2, _ONE_LABEL)

    def _kappa(self, statistic: Callable[..., Floats], tail: float) -> Estimate:
        return self._sample.coefficient(partial(statistic, likeness=self.people.likeness), tail, -1, _ONE_LABEL)

    @cached_property
    def kappa(self) -> Estimate:
        """Kappa between the judge and a person."""
        return self._kappa(votes.judge_kappa, self._tail)

    @cached_property
    def people_kappa(self) -> Estimate:
        """Kappa between two people, on the same items."""
        return self._kappa(votes.fleiss_kappa, self._tail)

    @cached_property
    def _exact(self) -> ItemJackknife:
        """The jackknife in which only equal labels agree."""
        return ItemJackknife(*self._given, np.eye(self.people.classes)) if self.people.scale else self._sample

    @cached_property
    def observed(self) -> Estimate:
        """How often it gives the same label as a person."""
        return self._exact.coefficient(votes.judge_observed, self._tail, 0, _NOT_GIVEN)

    @cached_property
    def _strict_gap(self) -> Estimate:
        """The gap with the limits that a verdict goes by, which a low confidence does not narrow."""
        return self._sample.difference(self._gap, self.people.level.significance, 2, _ONE_LABEL)

    @cached_property
    def beats_chance(self) -> bool:
        """Whether it surely agrees with people more than a judge would that never read the items."""
        kappa = self._kappa(votes.judge_kappa, self.people.level.significance)
        return kappa.defined and kappa.numbers[1] > 0

    @property
    def verdict(self) -> JudgeVerdict:
        """Whether the judge is as good as a person, within the margin, or worse, or whether that is unclear."""
        if not self.gap.defined:
            return "unclear"
        _, low, high = self._strict_gap.numbers
        if low > -MARGIN:
            return "as_good" if self.beats_chance else "unclear"
        return "worse" if high < 0 else "unclear"

    @property
    def more_items(self) -> int | None:
        """How many more items would bring a verdict, if the gap stayed as it is. None where that cannot be told."""
        if self.verdict != "unclear" or not self.gap.defined:
            return None
        gap, low, high = self._strict_gap.numbers
        # The share of its present width to which the interval must shrink, for either verdict.
        width = max((gap + MARGIN) / (gap - low or 1), -gap / (high - gap or 1))
        return math.ceil(self.people.size * (1 / width**2 - 1)) if 0 < width < 1 else None

    @property
    def shares(self) -> Floats:
        """How often it gives each label."""
        return self._exact.total["judge_labels"] / self._exact.total["paired"]

    @cached_property
    def by_class(self) -> list[tuple[Estimate, Estimate]]:
        """How often the judge gives each label that a person gave, and that less how often a second person does."""
        return [self._of_class(label, self._tail) for label in range(self.people.classes)]

    def _of_class(self, label: int, tail: float) -> tuple[Estimate, Estimate]:
        def gap(sums: votes.Sums) -> Floats:
            return votes.matched(sums, label) - votes.seconded(sums, label)

        matched = self._exact.coefficient(partial(votes.matched, label=label), tail, 0, _NOT_GIVEN)
        return matched, self._exact.difference(gap, tail, 1, _NOT_GIVEN)

    @property
    def weakest_class(self) -> int | None:
        """The class on which it is furthest behind people, if that is clear though all classes were looked at."""
        gaps = {label: gap.numbers[0] for label, (_, gap) in enumerate(self.by_class) if gap.defined}
        label = min(gaps, key=gaps.__getitem__)
        return label if self._of_class(label, self.people.level.significance / len(gaps))[1].numbers[2] < 0 else None

    def is_behind(self, other: "Judge") -> bool:
        """Whether another judge is clearly closer to the people, allowing for every pair of judges."""
        gap, other_gap = (judge._sample.jackknifed(judge._gap) for judge in (self, other))
        if gap is None or other_gap is None or other is self:
            return False
        # One more item on which only one of them agrees would move the difference by about this.
        one_item = gap.value - gap.reach[0]
        error = math.sqrt(self._sample.copies @ (gap.moves - other_gap.moves) ** 2 + one_item**2)
        judges = len(self.people.ratings.judges)
        p_value = t_above((other_gap.value - gap.value) / (error or 1), max(self._sample.units - 1, 1))
        return p_value * judges * (judges - 1) / 2 < self.people.level.significance


@lru_cache(maxsize=2)
def agreement_of(run: Run, scale: Scale | None, level: Level) -> Agreement | None:
    """The agreement among a run's raters. None unless an item has two people's ratings in the classes shown."""
    if run.cases.ratings is None or people_of_each(ratings := as_shown(run)).max() < 2:
        return None
    return Agreement(ratings, len(run.labels), scale, level)
