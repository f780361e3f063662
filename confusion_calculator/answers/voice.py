"""The phrases that sentences share, in the user's vocabulary."""

from confusion_calculator.answers import formatting
from confusion_calculator.scenario.results import Results
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.metrics import CATALOGUE

_SUBJECTS = {"ml": "model", "medicine": "test", "mapping": "map"}


class Voice:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.tally = results.tally
        self.labels = [formatting.spoken(label) for label in results.labels]
        self.overall = results.metrics.overall
        self.subject = _SUBJECTS[results.settings.vocabulary]
        self.confidence = formatting.confidence(results.settings.confidence)

    def term(self, key: str) -> str:
        """A metric's name as it stands inside a sentence."""
        name = CATALOGUE[key].name_in(self.results.settings.vocabulary)
        return name.lower() if name[1].islower() and not name.startswith(("Cohen", "Gwet", "Youden")) else name

    def with_limits(self, figure: Estimate) -> str:
        value, limits = formatting.with_limits(figure, "percent")
        return f"{value} ({self.confidence} interval {limits})"


def opening(text: str) -> str:
    """A sentence may open with a class's name, which keeps its own case, or with the word before one."""
    return f"C{text[1:]}" if text.startswith("class ") else text
