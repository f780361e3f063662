"""Which model the evidence favours. It rests on each class's recall, which no change of class mix can move."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from confusion_calculator.analyses.comparison.differences import Comparison
from confusion_calculator.answers.leads import Verdict
from confusion_calculator.stats.contrasts import Gap, holm, mean_gap, p_value_of_lower_share, share_at_mix, share_of
from confusion_calculator.stats.estimate import Estimate, Level, undefined, z_for_tail
from confusion_calculator.stats.hits import Hits, class_hits, common_mix, have_one_mix, pooled

# What decided the verdict. The first four always make it mixed.
# - "classes": some classes changed one way, and other classes or accuracy did not follow.
# - "balance": accuracy and balanced accuracy favour different models.
# - "given up": the more accurate model finds far fewer cases of one class.
# - "coverage": one model is better on all the cases, and the other on those that it answered.
# - "accuracy", "balanced", "class": accuracy, balanced accuracy or one class's recall clearly differs.
Ground = Literal["classes", "balance", "given up", "coverage", "accuracy", "balanced", "class", "nothing"]
# For each class that has cases in both matrices, the first model's hits and the second's.
Recalls = Mapping[int, tuple[Hits, Hits]]

# Three tests can each name a winner, so they share the significance level. Accuracy takes most of it, and balanced
# accuracy and the classes a little each.
_FOR_ACCURACY, _FOR_EACH_OTHER = 0.9, 0.05


class Shift(NamedTuple):
    """The change in one class's recall, from the first model to the second."""

    place: int
    first: Hits
    second: Hits
    # Two-sided, and adjusted for the number of classes.
    p_value: float = 1.0

    @property
    def side(self) -> int:
        """The model with the higher recall: 1 for the second, -1 for the first."""
        return 1 if self.first.is_below(self.second) else -1


@dataclass(frozen=True)
class Judgement:
    """The verdict on the second model against the first, and the evidence for it."""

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
        """The difference in accuracy when both models are given the same class mix."""
        return self.accuracy.difference if self.accuracy else undefined("no class has cases in both matrices")


def judge(comparison: Comparison, level: Level) -> Judgement:
    """The verdict on a comparison. Unanswered cases count as wrong, or skipping hard cases would win."""
    answered = _judged(
        replace(comparison, paired=None) if comparison.unanswered else comparison, level, unanswered=False
    )
    if not comparison.unanswered or not answered.accuracy:
        return answered
    on_all_cases = _judged(comparison, level, unanswered=True)
    if {on_all_cases.verdict, answered.verdict} == {"better", "worse"}:
        return replace(on_all_cases, verdict="mixed", ground="coverage")
    return on_all_cases


def accuracies(comparison: Comparison, judged: Judgement, level: Level) -> list[Estimate]:
    """Each model's accuracy as the verdict takes it: at the common mix, and with unanswered cases as wrong."""
    assert judged.accuracy
    sides = [class_hits(run, unanswered=bool(comparison.unanswered)) for run in comparison.runs]
    if judged.same_mix:
        return [share_of(pooled(classes), level) for classes in sides]
    shared = list(zip(*(pair for pair in zip(*sides, strict=True) if all(hits.weight for hits in pair)), strict=True))
    values = zip(shared, judged.accuracy[:2], strict=True)
    return [share_at_mix(classes, common_mix(shared), value, level) for classes, value in values]


def _judged(comparison: Comparison, level: Level, *, unanswered: bool) -> Judgement:
    """The verdict with the unanswered cases counted as wrong, or else left out."""
    sides = [class_hits(run, unanswered=unanswered) for run in comparison.runs]
    pairs = list(zip(*sides, strict=True))
    recalls = {i: pair for i, pair in enumerate(pairs) if pair[0].weight and pair[1].weight}
    unshared = [i for i, (first, second) in enumerate(pairs) if bool(first.weight) != bool(second.weight)]
    if not recalls:
        return Judgement("unclear", same_mix=False, unshared=unshared)
    same_mix = have_one_mix(sides)
    # Where the table's own difference answers the question, the verdict goes by that and no second interval.
    accuracy = _tabled(comparison, "accuracy") if same_mix and not unanswered else _pooled_mix(recalls, level)
    if comparison.paired and unanswered:
        accuracy = accuracy._replace(difference=comparison.paired.difference(level))
    if unshared or unanswered:
        balanced = mean_gap(list(recalls.values()), [1] * len(recalls), level)
    else:
        balanced = _tabled(comparison, "balanced_accuracy")
    shifts = _shifts(recalls, level)
    verdict, ground, side = _weighed(comparison, recalls, accuracy, balanced, shifts, level)
    given_up = _given_up(comparison, recalls, balanced, side) if ground == "accuracy" else None
    if given_up:
        verdict, ground = "mixed", "given up"
    return Judgement(verdict, ground, side, accuracy, balanced, shifts, given_up, same_mix, unshared)


def _weighed(
    comparison: Comparison, recalls: Recalls, accuracy: Gap, balanced: Gap, shifts: Sequence[Shift], level: Level
) -> tuple[Verdict, Ground, int]:
    """Weigh the tests into a verdict, its ground and the side that is ahead. docs/methods.md has the rules."""
    tail = level.significance
    if comparison.p_value is None:
        leader = accuracy.side(z_for_tail(tail * _FOR_ACCURACY), level)
    else:
        # An exact test leaves enough of its level unused for the other two.
        leader = accuracy.side(z_for_tail(tail), level) if comparison.p_value < 2 * tail else 0
    sides = {shift.side for shift in shifts}
    if sides and (rest := {i: pair for i, pair in recalls.items() if all(i != shift.place for shift in shifts)}):
        sides.add(_pooled_mix(rest, level).side(z_for_tail(tail), level))
    if {1, -1} <= {*sides, leader}:
        return "mixed", "classes", leader
    if leader:
        if balanced.side(z_for_tail(tail), level) == -leader:
            return "mixed", "balance", leader
        return _winner(leader), "accuracy", leader
    gain = accuracy.difference.numbers[0]
    if shifts and gain * shifts[0].side <= 0:
        return "mixed", "classes", 0
    if side := balanced.side(z_for_tail(tail * _FOR_EACH_OTHER), level):
        return _winner(side) if gain * side > 0 else "mixed", "balanced", side
    if shifts and shifts[0].p_value < 2 * tail * _FOR_EACH_OTHER:
        return _winner(shifts[0].side), "class", shifts[0].side
    return "unclear", "nothing", 0


def _winner(side: int) -> Verdict:
    """The verdict on the second model when this side is ahead."""
    return "better" if side > 0 else "worse"


def _tabled(comparison: Comparison, key: str) -> Gap:
    """The gap in an overall metric, as the table of differences has it."""
    first, second = (side.overall[key].numbers[0] for side in (comparison.first_metrics, comparison.second_metrics))
    return Gap(first, second, comparison.differences.overall[key])


def _pooled_mix(recalls: Recalls, level: Level) -> Gap:
    """The gap in accuracy at the class mix of both samples together."""
    pairs = list(recalls.values())
    return mean_gap(pairs, common_mix(list(zip(*pairs, strict=True))), level)


def _shifts(recalls: Recalls, level: Level) -> list[Shift]:
    """The classes whose recall changed by more than chance, after Holm's correction."""
    p_values = {
        i: 2
        * (p_value_of_lower_share(first, second) if first.is_below(second) else p_value_of_lower_share(second, first))
        for i, (first, second) in recalls.items()
    }
    adjusted = holm(p_values, len(recalls))
    return [Shift(i, *recalls[i], p) for i, p in adjusted.items() if p < 2 * level.significance]


def _given_up(comparison: Comparison, recalls: Recalls, balanced: Gap, leader: int) -> Shift | None:
    """A class on which the more accurate model falls too far to be called better, even if chance could explain it."""
    predictions = (comparison.second if leader > 0 else comparison.first).column_totals
    costly = balanced.difference.numbers[0] * leader < 0
    falls = {}
    for i, pair in recalls.items():
        behind, ahead = pair if leader > 0 else reversed(pair)
        halved = behind.share and 2 * ahead.share <= behind.share
        if halved and (costly or not predictions[i]):
            falls[i] = behind.share - ahead.share
    worst = max(falls, key=falls.__getitem__, default=None)
    return None if worst is None else Shift(worst, *recalls[worst])
