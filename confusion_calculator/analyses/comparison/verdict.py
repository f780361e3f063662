"""Which model the evidence favours. It rests on each class's recall, which no change of class mix can move."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from confusion_calculator.analyses.comparison.differences import Comparison
from confusion_calculator.answers.leads import Verdict
from confusion_calculator.stats.contrasts import Gap, holm, mean_gap, p_value_of_lower_share, share_at_mix, share_of
from confusion_calculator.stats.estimate import Estimate, Level, undefined, z_for_tail
from confusion_calculator.stats.hits import Hits, class_hits, common_mix, have_one_mix, pooled

# What decided it. The first four always make it mixed.
Ground = Literal["classes", "balance", "given up", "coverage", "accuracy", "balanced", "class", "nothing"]
# For each class that has cases in both matrices, the first model's hits and the second's.
Recalls = Mapping[int, tuple[Hits, Hits]]

# Three tests can each name a winner, so they share the chance of naming a false one.
_FOR_ACCURACY, _FOR_EACH_OTHER = 0.9, 0.05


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
    answered = _judged(replace(found, paired=None) if found.unanswered else found, level, unanswered=False)
    if not found.unanswered or not answered.accuracy:
        return answered
    whole = _judged(found, level, unanswered=True)
    if {whole.verdict, answered.verdict} == {"better", "worse"}:
        return replace(whole, verdict="mixed", ground="coverage")
    return whole


def accuracies(found: Comparison, judged: Judgement, level: Level) -> list[Estimate]:
    """Each model's accuracy as the verdict takes it: at the common mix, and with unanswered cases as wrong."""
    assert judged.accuracy
    sides = [class_hits(run, unanswered=bool(found.unanswered)) for run in found.runs]
    if judged.same_mix:
        return [share_of(pooled(classes), level) for classes in sides]
    shared = list(zip(*(pair for pair in zip(*sides, strict=True) if all(hits.weight for hits in pair)), strict=True))
    values = zip(shared, judged.accuracy[:2], strict=True)
    return [share_at_mix(classes, common_mix(shared), value, level) for classes, value in values]


def _judged(found: Comparison, level: Level, *, unanswered: bool) -> Judgement:
    sides = [class_hits(run, unanswered=unanswered) for run in found.runs]
    pairs = list(zip(*sides, strict=True))
    recalls = {i: pair for i, pair in enumerate(pairs) if pair[0].weight and pair[1].weight}
    unshared = [i for i, (a, b) in enumerate(pairs) if bool(a.weight) != bool(b.weight)]
    if not recalls:
        return Judgement("unclear", same_mix=False, unshared=unshared)
    same_mix = have_one_mix(sides)
    # Where the table's own difference answers the question, the verdict goes by that and no second interval.
    accuracy = _tabled(found, "accuracy") if same_mix and not unanswered else _pooled_mix(recalls, level)
    if found.paired and unanswered:
        accuracy = accuracy._replace(difference=found.paired.difference(level))
    if unshared or unanswered:
        balanced = mean_gap(list(recalls.values()), [1] * len(recalls), level)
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


def _tabled(found: Comparison, key: str) -> Gap:
    first, second = (side.overall[key].numbers[0] for side in (found.first_metrics, found.second_metrics))
    return Gap(first, second, found.differences.overall[key])


def _pooled_mix(recalls: Recalls, level: Level) -> Gap:
    pairs = list(recalls.values())
    return mean_gap(pairs, common_mix(list(zip(*pairs, strict=True))), level)


def _shifts(recalls: Recalls, level: Level) -> list[Shift]:
    p_values = {
        i: 2 * (p_value_of_lower_share(a, b) if a.is_below(b) else p_value_of_lower_share(b, a))
        for i, (a, b) in recalls.items()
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
        halved = behind.share and 2 * ahead.share <= behind.share
        if halved and (costly or not predictions[i]):
            falls[i] = behind.share - ahead.share
    worst = max(falls, key=falls.__getitem__, default=None)
    return None if worst is None else Shift(worst, *recalls[worst])
