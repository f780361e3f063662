"""The figures that the sentences about scores are made from."""

from typing import NamedTuple

from confusion_calculator.analyses.scores.search import ThresholdSearch
from confusion_calculator.answers.voice import Voice
from confusion_calculator.stats.scored import Curves, Difference


class ScoreFindings(NamedTuple):
    """How well the scores rank the cases, how a second score compares, and where a goal is met."""

    voice: Voice
    curves: Curves
    difference: Difference | None
    search: ThresholdSearch
    # The phrase which says that cases without a score count as not flagged, where that differs from the report.
    unscored_phrase: str
