"""How many of some cases a model got right, with what a test needs to know of how they were drawn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from msgspec import Struct

from confusion_calculator.core.cases import ABSENT, NO_ANSWER, Codes, Mask
from confusion_calculator.core.run import Run
from confusion_calculator.stats.designs.draws import Draws


@dataclass(frozen=True, eq=False)
class Drawn:
    """The weights and rows of some cases of a run with a design."""

    hit_weight: float
    miss_weight: float
    draws: Draws
    # Their places among the rows of `draws.shown`, and which of all those rows are hits.
    rows: Codes
    is_hit: Mask
    # The weight of a hit that the sample may lack, and of a miss.
    unseen: tuple[float, float]


class Hits(Struct, frozen=True):
    """A count of hits among some cases. Under a design, `drawn` adds their weights and units."""

    right: int
    cases: int
    drawn: Drawn | None = None

    @property
    def missed(self) -> int:
        """The number of cases that are not hits."""
        return self.cases - self.right

    @property
    def weight(self) -> float:
        """The cases' total weight, which without a design is their number."""
        return self.cases if self.drawn is None else self.drawn.hit_weight + self.drawn.miss_weight

    @property
    def share(self) -> float:
        """The weighted proportion of hits. The cases must have some weight."""
        return self.right / self.cases if self.drawn is None else self.drawn.hit_weight / self.weight

    @property
    def unseen_shares(self) -> tuple[float, float]:
        """The weight of a hit that a design's sample may lack, and of a miss, as shares of the weight that it has."""
        hit, miss = self.drawn.unseen if self.drawn else (0, 0)
        return hit / (self.weight or 1), miss / (self.weight or 1)

    def is_below(self, other: "Hits") -> bool:
        """Whether this proportion is the lower, by more than rounding. It is false if either has no weight."""
        if self.drawn or other.drawn:
            return bool(self.weight and other.weight) and self.share < other.share - 1e-14
        return self.right * other.cases < other.right * self.cases

    def without(self, part: "Hits") -> "Hits":
        """The cases that are left when a part of them is taken out."""
        hits, cases, whole, removed = self.right - part.right, self.cases - part.cases, self.drawn, part.drawn
        if whole is None or removed is None:
            return Hits(hits, cases)
        kept = np.ones(len(whole.is_hit), dtype=np.bool_)
        kept[removed.rows] = False
        # Subtraction can leave a rounding error where no case is left.
        hit_weight = max(whole.hit_weight - removed.hit_weight, 0) if hits > 0 else 0.0
        miss_weight = max(whole.miss_weight - removed.miss_weight, 0) if hits < cases else 0.0
        rows = whole.rows[kept[whole.rows]]
        return Hits(hits, cases, replace(whole, hit_weight=hit_weight, miss_weight=miss_weight, rows=rows))

    def turned(self) -> "Hits":
        """The same cases, with the misses as the hits."""
        drawn = self.drawn
        if drawn:
            drawn = Drawn(
                drawn.miss_weight, drawn.hit_weight, drawn.draws, drawn.rows, ~drawn.is_hit, drawn.unseen[::-1]
            )
        return Hits(self.missed, self.cases, drawn)

    def only(self, *, right: bool) -> "Hits":
        """The hits alone, or the misses alone."""
        drawn = self.drawn
        if drawn:
            rows = drawn.rows[drawn.is_hit[drawn.rows] == right]
            if right:
                drawn = replace(drawn, miss_weight=0.0, rows=rows, unseen=(drawn.unseen[0], 0.0))
            else:
                drawn = replace(drawn, hit_weight=0.0, rows=rows, unseen=(0.0, drawn.unseen[1]))
        return Hits(self.right, self.right, drawn) if right else Hits(0, self.missed, drawn)


def pooled(parts: Sequence[Hits]) -> Hits:
    """Add up parts of one run that share no case."""
    hits, cases = sum(part.right for part in parts), sum(part.cases for part in parts)
    drawn = [part.drawn for part in parts if part.drawn]
    if not drawn:
        return Hits(hits, cases)
    weights = sum(part.hit_weight for part in drawn), sum(part.miss_weight for part in drawn)
    rows, unseen = np.concatenate([part.rows for part in drawn]), np.max([part.unseen for part in drawn], axis=0)
    return Hits(hits, cases, Drawn(*weights, drawn[0].draws, rows, drawn[0].is_hit, tuple(unseen.tolist())))


def class_hits(run: Run, *, unanswered: bool = True) -> list[Hits]:
    """The hits of each actual class. Its unanswered cases count as missed, or are left out."""
    if run.cases.design is None:
        return list(map(Hits, run.hits, run.sizes if unanswered else run.matrix.row_totals))
    return _gathered(run, 0, None, unanswered=unanswered)[0]


def group_hits(run: Run, counting: Mask | None = None, *, unanswered: bool = True) -> dict[str, list[Hits]]:
    """The hits of each group and actual class. `counting` marks the cells that count as right, if not the diagonal."""
    if run.cases.design is None and counting is None:
        return {name: class_hits(group, unanswered=unanswered) for name, group in run.groups.items()}
    return dict(zip(run.groups, _gathered(run, len(run.groups), counting, unanswered=unanswered), strict=False))


def have_one_mix(runs: Sequence[Sequence[Hits]]) -> bool:
    """Whether each class has the same share of each run's cases."""
    totals = [sum(hits.weight for hits in run) for run in runs]
    slack = 1e-9 if any(run[0].drawn for run in runs) else 0
    largest = max(range(len(runs)), key=totals.__getitem__)
    return all(
        abs(hits_here.weight * totals[largest] - reference.weight * total) <= slack * reference.weight * total
        for run, total in zip(runs, totals, strict=True)
        for hits_here, reference in zip(run, runs[largest], strict=True)
    )


def common_mix(runs: Sequence[Sequence[Hits]]) -> list[float]:
    """The cases of each class in all the runs together. A run's weights are scaled to its number of cases."""
    wholes = [(sum(hits.cases for hits in run), sum(hits.weight for hits in run)) for run in runs]
    scales = [cases / weight if weight and cases != weight else 1 for cases, weight in wholes]
    return [
        sum(hits.weight * scale for hits, scale in zip(one_class, scales, strict=True))
        for one_class in zip(*runs, strict=True)
    ]


def _gathered(run: Run, groups: int, counting: Mask | None, *, unanswered: bool) -> list[list[Hits]]:
    """Count each actual class's hits from the rows, in each of so many groups, or with 0 in the whole run."""
    size, draws = len(run.labels), Draws(run) if run.cases.design else None
    parts = run.groups.values() if groups else [run]
    run = draws.run if draws else run

    def marked(run: Run) -> tuple[Codes, Mask]:
        """Each row's code for its group and class, or -1 if it is left out, and whether it is a hit."""
        places, grouping = run.actual.astype(np.int32), run.cases.grouping
        if groups and grouping:
            places += grouping.codes * np.int32(size)
        places[run.predicted <= (ABSENT if unanswered else NO_ANSWER)] = -1
        if counting is None:
            return places, run.right
        return places, (run.predicted >= 0) & counting[np.maximum(run.actual, 0), np.maximum(run.predicted, 0)]

    places, right = marked(run)
    codes = np.where(places < 0, -1, 2 * places + right)
    counts = np.zeros(2 * max(groups, 1) * size + 1, dtype=np.int64)
    np.add.at(counts, codes, run.cases.count)
    gathered = [Hits(hits, hits + misses) for misses, hits in counts[:-1].reshape(-1, 2).tolist()]
    if draws:
        weights = draws.totals(codes, 2 * len(gathered)).reshape(-1, 2).tolist()
        if draws.shown is not run:
            places, right = marked(draws.shown)
        order = np.argsort(places, kind="stable")
        ends = pairwise(np.searchsorted(places[order], np.arange(len(gathered) + 1)).tolist())
        # Between groups without weights, the effective size allows for as much as unseen cases would.
        if draws.weighted or not groups:
            unseen = [weights for part in parts for weights in Draws(part).unseen.of_classes()]
        else:
            unseen = [(0.0, 0.0)] * len(gathered)
        gathered = [
            Hits(counted.right, counted.cases, Drawn(hits, misses, draws, order[start:end], right, lacking))
            for counted, (misses, hits), (start, end), lacking in zip(gathered, weights, ends, unseen, strict=True)
        ]
    return [gathered[start : start + size] for start in range(0, len(gathered), size)]
