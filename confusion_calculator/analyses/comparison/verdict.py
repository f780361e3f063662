"""Which model the evidence favours. It rests on each class's recall, which no change of class mix can move."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from confusion_calculator.analyses.comparison.differences import Comparison, paired_difference
from confusion_calculator.core.matrix import Matrix
from confusion_calculator.stats.contrasts import Hits, chance_of_so_few, holm
from confusion_calculator.stats.estimate import Estimate, Level, Limits, estimate, undefined, z_for_tail

Verdict = Literal["better", "worse", "mixed", "unclear"]
# What decided it. The first four always make it mixed.
Ground = Literal["classes", "balance", "given up", "coverage", "accuracy", "balanced", "class", "nothing"]
# For each class that has cases in both matrices, the first model's hits and the second's.
Recalls = Mapping[int, tuple[Hits, Hits]]

STRATIFIED = "Normal, for independent samples of each class"
# Three tests can each name a winner, so they share the chance of naming a false one.
_FOR_ACCURACY, _FOR_EACH_OTHER = 0.9, 0.05


class Gap(NamedTuple):
    """A mean of the classes' recalls, for each model, and second minus first."""

    first: float
    second: float
    difference: Estimate

    def side(self, z: float, level: Level) -> int:
        """1 or -1 if the second or the first is ahead by `z` standard errors, and otherwise 0."""
        value, low, high = self.difference.numbers
        return (value > (value - low) * z / level.z) - (-value > (high - value) * z / level.z)


class Shift(NamedTuple):
    place: int
    first: Hits
    second: Hits
    # Two-sided, and adjusted for the number of classes.
    p_value: float = 1.0

    @property
    def side(self) -> int:
        return 1 if self.first.is_below(self.second) else -1


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    ground: Ground = "nothing"
    # The model that is ahead on that ground: 1 for the second, -1 for the first.
    side: int = 0
    accuracy: Gap | None = None
    balanced: Gap | None = None
    # The classes that changed by more than chance, the surest first.
    shifts: Sequence[Shift] = ()
    given_up: Shift | None = None
    same_mix: bool = True
    # The classes that have cases in only one matrix, and so say nothing.
    unshared: Sequence[int] = ()

    @property
    def at_common_mix(self) -> Estimate:
        return self.accuracy.difference if self.accuracy else undefined("no class has cases in both matrices")


def judge(found: Comparison, level: Level) -> Judgement:
    """Unanswered cases count as wrong, or skipping hard cases would win."""
    unanswered = found.unanswered
    answered = _judged(replace(found, p_value=None) if unanswered else found, (), level)
    if not unanswered or not answered.accuracy:
        return answered
    whole = _judged(found, unanswered, level)
    if {whole.verdict, answered.verdict} == {"better", "worse"}:
        return replace(whole, verdict="mixed", ground="coverage")
    return whole


def _judged(found: Comparison, unanswered: Sequence[Sequence[int]], level: Level) -> Judgement:
    missing = unanswered or [[0] * found.first.size] * 2
    pairs = list(zip(*map(_hits, (found.first, found.second), missing), strict=True))
    recalls = {i: pair for i, pair in enumerate(pairs) if pair[0].cases and pair[1].cases}
    unshared = [i for i, (a, b) in enumerate(pairs) if bool(a.cases) != bool(b.cases)]
    if not recalls:
        return Judgement("unclear", same_mix=False, unshared=unshared)
    totals = [sum(pair[side].cases for pair in pairs) for side in (0, 1)]
    same_mix = all(a.cases * totals[1] == b.cases * totals[0] for a, b in pairs)
    # Where the table's own difference answers the question, the verdict goes by that and no second interval.
    accuracy = _tabled(found, "accuracy") if same_mix and not unanswered else _pooled_mix(recalls, level)
    if found.pairing and unanswered:
        accuracy = accuracy._replace(difference=paired_difference(found.pairing, totals[0], level.z))
    if unshared or unanswered:
        balanced = mean_gap(recalls, dict.fromkeys(recalls, 1), level)
    else:
        balanced = _tabled(found, "balanced_accuracy")
    shifts = _shifts(recalls, level)
    verdict, ground, side = _weighed(found, recalls, accuracy, balanced, shifts, level)
    given_up = _given_up(found, recalls, balanced, side) if ground == "accuracy" else None
    if given_up:
        verdict, ground = "mixed", "given up"
    return Judgement(verdict, ground, side, accuracy, balanced, shifts, given_up, same_mix, unshared)


def _weighed(
    found: Comparison, recalls: Recalls, accuracy: Gap, balanced: Gap, shifts: Sequence[Shift], level: Level
) -> tuple[Verdict, Ground, int]:
    tail = level.significance
    if found.p_value is None:
        lead = accuracy.side(z_for_tail(tail * _FOR_ACCURACY), level)
    else:
        # An exact test leaves enough of its level unused for the other two.
        lead = accuracy.side(z_for_tail(tail), level) if found.p_value < 2 * tail else 0
    sides = {shift.side for shift in shifts}
    if sides and (rest := {i: pair for i, pair in recalls.items() if all(i != each.place for each in shifts)}):
        sides.add(_pooled_mix(rest, level).side(z_for_tail(tail), level))
    if {1, -1} <= {*sides, lead}:
        return "mixed", "classes", lead
    if lead:
        if balanced.side(z_for_tail(tail), level) == -lead:
            return "mixed", "balance", lead
        return _winner(lead), "accuracy", lead
    gain = accuracy.difference.numbers[0]
    if shifts and gain * shifts[0].side <= 0:
        return "mixed", "classes", 0
    if side := balanced.side(z_for_tail(tail * _FOR_EACH_OTHER), level):
        return _winner(side) if gain * side > 0 else "mixed", "balanced", side
    if shifts and shifts[0].p_value < 2 * tail * _FOR_EACH_OTHER:
        return _winner(shifts[0].side), "class", shifts[0].side
    return "unclear", "nothing", 0


def _winner(side: int) -> Verdict:
    return "better" if side > 0 else "worse"


def _hits(matrix: Matrix, unanswered: Sequence[int]) -> list[Hits]:
    return [Hits(row[i], sum(row) + unanswered[i]) for i, row in enumerate(matrix.counts)]


def _tabled(found: Comparison, key: str) -> Gap:
    first, second = (side.overall[key].numbers[0] for side in (found.first_metrics, found.second_metrics))
    return Gap(first, second, found.differences.overall[key])


def _pooled_mix(recalls: Recalls, level: Level) -> Gap:
    return mean_gap(recalls, {i: a.cases + b.cases for i, (a, b) in recalls.items()}, level)


def mean_gap(recalls: Recalls, sizes: Mapping[int, int], level: Level) -> Gap:
    """Takes the larger of the samples' own variance and the pooled one: for a small class, either can be too low."""
    first = second = own = pooled = 0.0
    whole = sum(sizes.values())
    for i, (a, b) in recalls.items():
        weight, cases, right = sizes[i] / whole, a.cases + b.cases, a.found + b.found
        first += weight * a.share
        second += weight * b.share
        own += weight**2 * sum(
            (h.found + 0.5) * (h.cases - h.found + 0.5) / (h.cases + 1) ** 2 / h.cases for h in (a, b)
        )
        pooled += weight**2 * (right * (cases - right) / ((cases - 1) * a.cases * b.cases))
    gap, reach = min(second, 1.0) - min(first, 1.0), level.z * math.sqrt(max(own, pooled))
    return Gap(min(first, 1.0), min(second, 1.0), estimate(gap, Limits(gap - reach, gap + reach, STRATIFIED), -1.0))


def _shifts(recalls: Recalls, level: Level) -> list[Shift]:
    p_values = {
        i: 2 * (chance_of_so_few(a, b) if a.is_below(b) else chance_of_so_few(b, a)) for i, (a, b) in recalls.items()
    }
    adjusted = holm(p_values, len(recalls))
    return [Shift(i, *recalls[i], p) for i, p in adjusted.items() if p < 2 * level.significance]


def _given_up(found: Comparison, recalls: Recalls, balanced: Gap, lead: int) -> Shift | None:
    """A class on which the more accurate model falls too far to be called better, even if chance could explain it."""
    predictions = (found.second if lead > 0 else found.first).column_totals
    costly = balanced.difference.numbers[0] * lead < 0
    falls = {}
    for i, pair in recalls.items():
        behind, ahead = pair[::lead]
        halved = behind.found and 2 * ahead.found * behind.cases <= behind.found * ahead.cases
        if halved and (costly or not predictions[i]):
            falls[i] = behind.share - ahead.share
    worst = max(falls, key=falls.__getitem__, default=None)
    return None if worst is None else Shift(worst, *recalls[worst])
