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
    """Some cases of a run with a design."""

    # The weight of those that were found, and of those that were missed.
    found: float
    missed: float
    draws: Draws
    # Their places among the rows of `draws.shown`, and which of all those rows are hits.
    rows: Codes
    right: Mask
    # The weight of a hit that the sample may lack, and of a miss.
    unseen: tuple[float, float]


class Hits(Struct, frozen=True):
    found: int
    cases: int
    drawn: Drawn | None = None

    @property
    def weight(self) -> float:
        return self.cases if self.drawn is None else self.drawn.found + self.drawn.missed

    @property
    def share(self) -> float:
        return self.found / self.cases if self.drawn is None else self.drawn.found / self.weight

    @property
    def unseen_shares(self) -> tuple[float, float]:
        """The weight of a hit that a design's sample may lack, and of a miss, as shares of the weight that it has."""
        hit, miss = self.drawn.unseen if self.drawn else (0, 0)
        return hit / (self.weight or 1), miss / (self.weight or 1)

    def is_below(self, other: "Hits") -> bool:
        if self.drawn or other.drawn:
            return bool(self.weight and other.weight) and self.share < other.share - 1e-14
        return self.found * other.cases < other.found * self.cases

    def without(self, part: "Hits") -> "Hits":
        found, cases, own, other = self.found - part.found, self.cases - part.cases, self.drawn, part.drawn
        if own is None or other is None:
            return Hits(found, cases)
        kept = np.ones(len(own.right), dtype=np.bool_)
        kept[other.rows] = False
        weights = max(own.found - other.found, 0) * (found > 0), max(own.missed - other.missed, 0) * (found < cases)
        return Hits(found, cases, Drawn(*weights, own.draws, own.rows[kept[own.rows]], own.right, own.unseen))

    def turned(self) -> "Hits":
        """With the misses as the hits."""
        own = self.drawn
        if own:
            own = replace(own, found=own.missed, missed=own.found, right=~own.right, unseen=own.unseen[::-1])
        return Hits(self.cases - self.found, self.cases, own)

    def only(self, *, right: bool) -> "Hits":
        """The cases that were found, or those that were missed."""
        own = self.drawn
        if own:
            rows = own.rows[own.right[own.rows] == right]
            unseen = own.unseen[0] * right, own.unseen[1] * (not right)
            own = replace(own, found=own.found * right, missed=own.missed * (not right), rows=rows, unseen=unseen)
        return Hits(self.found * right, self.found if right else self.cases - self.found, own)


def pooled(parts: Sequence[Hits]) -> Hits:
    """For parts of one run that share no case."""
    found, cases = sum(part.found for part in parts), sum(part.cases for part in parts)
    drawn = [part.drawn for part in parts if part.drawn]
    if not drawn:
        return Hits(found, cases)
    weights = sum(each.found for each in drawn), sum(each.missed for each in drawn)
    rows, unseen = np.concatenate([each.rows for each in drawn]), np.max([each.unseen for each in drawn], axis=0)
    return Hits(found, cases, Drawn(*weights, drawn[0].draws, rows, drawn[0].right, tuple(unseen.tolist())))


def class_hits(run: Run, *, unanswered: bool = True) -> list[Hits]:
    """For each actual class. Its unanswered cases count as missed, or are left out."""
    if run.cases.design is None:
        return list(map(Hits, run.hits, run.sizes if unanswered else run.matrix.row_totals))
    return _gathered(run, 0, ABSENT if unanswered else NO_ANSWER, None)[0]


def group_hits(run: Run, counting: Mask | None = None, *, unanswered: bool = True) -> dict[str, list[Hits]]:
    """For each group and actual class. `counting` marks the cells that count as right, if not the diagonal."""
    if run.cases.design is None and counting is None:
        return {name: class_hits(group, unanswered=unanswered) for name, group in run.groups.items()}
    found = _gathered(run, len(run.groups), ABSENT if unanswered else NO_ANSWER, counting)
    return dict(zip(run.groups, found, strict=False))


def have_one_mix(runs: Sequence[Sequence[Hits]]) -> bool:
    """Whether each class has the same share of each run's cases."""
    totals = [sum(hits.weight for hits in run) for run in runs]
    slack = 1e-9 if any(run[0].drawn for run in runs) else 0
    first = max(range(len(runs)), key=totals.__getitem__)
    return all(
        abs(own.weight * totals[first] - other.weight * total) <= slack * other.weight * total
        for run, total in zip(runs, totals, strict=True)
        for own, other in zip(run, runs[first], strict=True)
    )


def common_mix(runs: Sequence[Sequence[Hits]]) -> list[float]:
    """The cases of each class in all the runs together. A run's weights are scaled to its number of cases."""
    wholes = [(sum(hits.cases for hits in run), sum(hits.weight for hits in run)) for run in runs]
    scales = [cases / weight if weight and cases != weight else 1 for cases, weight in wholes]
    return [
        sum(hits.weight * scale for hits, scale in zip(own, scales, strict=True)) for own in zip(*runs, strict=True)
    ]


def _gathered(run: Run, groups: int, past: int, counting: Mask | None) -> list[list[Hits]]:
    """For each of so many groups, or with 0 for the whole: of the rows whose predicted code is above `past`."""
    size, draws = len(run.labels), Draws(run) if run.cases.design else None
    parts = run.groups.values() if groups else [run]
    run = draws.run if draws else run

    def marked(run: Run) -> tuple[Codes, Mask]:
        places, grouping = run.actual.astype(np.int32), run.cases.grouping
        if groups and grouping:
            places += grouping.codes * np.int32(size)
        places[run.predicted <= past] = -1
        if counting is None:
            return places, run.right
        return places, (run.predicted >= 0) & counting[np.maximum(run.actual, 0), np.maximum(run.predicted, 0)]

    places, right = marked(run)
    codes, counts = (
        np.where(places < 0, -1, 2 * places + right),
        np.zeros(2 * max(groups, 1) * size + 1, dtype=np.int64),
    )
    np.add.at(counts, codes, run.cases.count)
    found = [Hits(hits, hits + misses) for misses, hits in counts[:-1].reshape(-1, 2).tolist()]
    if draws:
        weights = draws.totals(codes, 2 * len(found)).reshape(-1, 2).tolist()
        places, right = (places, right) if draws.shown is run else marked(draws.shown)
        order = np.argsort(places, kind="stable")
        ends = pairwise(np.searchsorted(places[order], np.arange(len(found) + 1)).tolist())
        # Between groups without weights, the effective size allows for as much as unseen cases would.
        if draws.weighted or not groups:
            unseen = [weights for part in parts for weights in Draws(part).unseen.of_classes()]
        else:
            unseen = [(0.0, 0.0)] * len(found)
        found = [
            Hits(each.found, each.cases, Drawn(hits, misses, draws, order[start:end], right, lacking))
            for each, (misses, hits), (start, end), lacking in zip(found, weights, ends, unseen, strict=True)
        ]
    return [found[start : start + size] for start in range(0, len(found), size)]
