"""Every analysis, in the order of the page, the link and the exports."""

from typing import Any

from confusion_calculator.analyses.analysis import Analysis
from confusion_calculator.analyses.comparison.question import COMPARISON
from confusion_calculator.analyses.groups.question import GROUPS
from confusion_calculator.analyses.models.question import MODELS
from confusion_calculator.analyses.real_use.question import REAL_USE
from confusion_calculator.analyses.scores.question import SCORES
from confusion_calculator.analyses.true_rate.question import TRUE_RATE

ANALYSES: dict[str, Analysis[Any]] = {
    analysis.key: analysis for analysis in (SCORES, GROUPS, MODELS, REAL_USE, COMPARISON, TRUE_RATE)
}
