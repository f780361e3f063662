"""The summary in two or three words."""

from collections.abc import Sequence

from confusion_calculator.answers.leads import Badge
from confusion_calculator.report.kinds import FAILURES, FindingKind
from confusion_calculator.report.wording import Sentence
from confusion_calculator.scenario.results import Results

# The first that applies is the badge.
_BADGES: dict[FindingKind, Badge] = {
    "background": Badge("caution", "Detector results"),
    "worse_than_chance": Badge("bad", "Worse than chance"),
    "swapped_pair": Badge("caution", "Check the labels"),
    "finds_rare_class": Badge("caution", "Look past accuracy"),
    "flattered": Badge("caution", "Look past accuracy"),
    "below_baseline": Badge("bad", "Below the baseline"),
    "beats_baseline": Badge("plain", "Beats the baseline"),
    "cannot_tell": Badge("caution", "Cannot tell yet"),
}
# Beside an earlier run, "the baseline" would be taken for that run.
_BESIDE_A_RUN: dict[FindingKind, Badge] = {
    **_BADGES,
    "below_baseline": Badge("bad", "Below guessing the biggest class"),
    "beats_baseline": Badge("plain", "Beats guessing the biggest class"),
}


def badge_of(results: Results, sentences: Sequence[Sentence], *, beside_a_run: bool) -> Badge | None:
    """The badge for these sentences. Beating the baseline says little, so it gives way to any grave failure."""
    kinds = {sentence.kind for sentence in sentences}
    badges = _BESIDE_A_RUN if beside_a_run else _BADGES
    badge = next((badge for kind, badge in badges.items() if kind in kinds), None)
    if badge is not badges["beats_baseline"]:
        return badge
    if results.metrics.overall["accuracy"].numbers[0] < 0.5:
        return Badge("caution", "Wrong more often than right")
    grave = any(sentence.kind in FAILURES and sentence.caution for sentence in sentences)
    return Badge("caution", "Has a weak spot") if grave else badge
