"""The real share of positives behind an imperfect checker's flags (Rogan and Gladen; Lang and Reiczigel)."""

import math
from dataclasses import dataclass
from typing import Literal

from confusion_calculator.stats import binomial, class_intervals
from confusion_calculator.stats.estimate import Estimate, Level, Limits, estimate, ratio, undefined
from confusion_calculator.stats.tally import Cells

METHOD = "Lang-Reiczigel"

Outcome = Literal["corrected", "clipped", "untested", "near chance", "inverted", "too few", "too many"]
_REASONS: dict[Outcome, str] = {
    "untested": "the matrix needs actual cases of both classes",
    "near chance": "the checker is too near chance to correct",
    "inverted": "the checker does worse than chance",
    "too few": "the checker could hardly flag so few, even with no real cases",
    "too many": "the checker could hardly flag so many, even if every case were real",
}


@dataclass(frozen=True)
class TrueRate:
    flagged: Estimate
    rate: Estimate
    outcome: Outcome

    @property
    def named(self) -> list[tuple[str, Estimate]]:
        return [("Flagged", self.flagged), ("True rate", self.rate)]


def true_rate(cells: Cells, count: int, of: int, level: Level) -> TrueRate:
    flagged = binomial.share(count, of, level)

    def refusal(outcome: Outcome) -> TrueRate:
        return TrueRate(flagged, undefined(_REASONS[outcome]), outcome)

    if not cells.support or not cells.others:
        return refusal("untested")
    signal = class_intervals.youden(cells, Level(1 - 2 * level.significance))
    recall, alarms = (cells.tp + 1) / (cells.support + 2), (cells.fp + 1) / (cells.others + 2)
    if signal.low <= 0 or recall <= alarms:
        return refusal("inverted" if signal.high < 0 else "near chance")

    z = level.z
    share = (count + z * z / 2) / (of + z * z)
    recall_variance = recall * (cells.fn + 1) / (cells.support + 2) ** 2
    alarm_variance = alarms * (cells.tn + 1) / (cells.others + 2) ** 2
    centre = (share - alarms) / (recall - alarms)
    variance = share * (1 - share) / (of + z * z) + centre**2 * recall_variance + (1 - centre) ** 2 * alarm_variance
    reach = z * math.sqrt(variance) / (recall - alarms)
    centre += 2 * z * z * (centre * recall_variance - (1 - centre) * alarm_variance)

    value = ratio(
        (count * cells.others - cells.fp * of) * cells.support,
        of * (cells.tp * cells.tn - cells.fp * cells.fn),
    )
    if centre + reach <= 0 and value < 0:
        return refusal("too few")
    if centre - reach >= 1 and value > 1:
        return refusal("too many")
    clipped = min(max(value, 0.0), 1.0)
    rate = estimate(clipped, Limits(centre - reach, centre + reach, METHOD))
    if clipped == value:
        return TrueRate(flagged, rate, "corrected")
    return TrueRate(
        flagged,
        rate._replace(note=f"was cut to {clipped:g}, since the correction fell outside 0 to 1"),
        "clipped",
    )
