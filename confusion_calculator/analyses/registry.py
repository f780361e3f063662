"""Every analysis, in the order of the page, the link and the exports."""

from confusion_calculator.analyses.analysis import Answer
from confusion_calculator.analyses.comparison.answer import ComparisonAnswer
from confusion_calculator.analyses.groups.answer import GroupsAnswer
from confusion_calculator.analyses.models.answer import ModelsAnswer
from confusion_calculator.analyses.real_use.answer import RealUseAnswer
from confusion_calculator.analyses.scores.answer import ScoresAnswer
from confusion_calculator.analyses.true_rate.answer import TrueRateAnswer

_ANSWERS: tuple[type[Answer], ...] = (
    ScoresAnswer,
    GroupsAnswer,
    ModelsAnswer,
    RealUseAnswer,
    ComparisonAnswer,
    TrueRateAnswer,
)
ANALYSES = {analysis.key: analysis for analysis in _ANSWERS}
