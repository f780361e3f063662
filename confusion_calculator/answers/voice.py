"""The phrases that sentences share, in the user's vocabulary."""

import re

from confusion_calculator.answers import formatting
from confusion_calculator.answers.figures import metric_name
from confusion_calculator.core.phrases import conditions_text, counted
from confusion_calculator.core.vocabulary import translated
from confusion_calculator.scenario.comparing import EARLIER_AND_THIS, UNNAMED
from confusion_calculator.scenario.results import Results
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.metric import Style

# The words that our own sentences open with. Any other first word may be a name that the user gave.
_OWN_OPENING = re.compile(r"^(?:Its?|The|There|With|Cases|Handing|Of|For|From|No|None|All|Every|Overall|Accuracy)\b")


class Voice:
    """Words for one set of results: its classes, metrics and confidence, in the vocabulary that the user chose."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self.tally = results.tally
        self.labels = [formatting.spoken(label) for label in results.labels]
        self.overall = results.metrics.overall
        self.vocabulary = results.settings.vocabulary
        self.confidence = formatting.confidence(results.settings.confidence)

    def say(self, text: str, /, **values: object) -> str:
        """Our own text in the field's words. The values go in afterwards, so a user's name is never reworded."""
        return translated(text, self.vocabulary).format_map(values)

    def counted(self, number: int, noun: str, plural: str = "") -> str:
        """A number with its noun in the field's words, as in "3 cases"."""
        return counted(number, self.say(noun), self.say(plural or f"{noun}s"))

    def listed(self, names: list[str]) -> str:
        """Names of classes as in "a, b and c", or "a, b and 4 other classes"."""
        return formatting.listed(names, rest=self.say("other classes"))

    @property
    def subject(self) -> str:
        """The start of a sentence about the main model, as in "The model" or "Where site is North, model B"."""
        scenario = self.results.scenario
        name, where = scenario.model_name, conditions_text(scenario.run.conditions)
        if not name or name in (*UNNAMED, *EARLIER_AND_THIS):
            phrase = _phrase_for(name)
            name = self.say(phrase if where else formatting.capitalized(phrase), name=name)
        return f"Where {where}, {name}" if where else name

    def term(self, key: str) -> str:
        """A metric's name as it stands inside a sentence."""
        name = metric_name(key, self.results.scenario)
        return name.lower() if name[1].islower() and not name.startswith(("Cohen", "Gwet", "Youden")) else name

    def with_limits(self, figure: Estimate, style: Style = "percent") -> str:
        """A figure with its interval, as in "83.3% (95% interval 72.0% to 90.7%)"."""
        value, limits = formatting.with_limits(figure, style)
        return f"{value} ({self.confidence} interval {limits})"


def _phrase_for(name: str) -> str:
    """What a sentence calls a model that the user did not name. "{name}" is left for `Voice.say` to fill."""
    if not name:
        return "the model"
    if name in UNNAMED:
        return "model {name}"
    return "this run" if name == EARLIER_AND_THIS[1] else "the earlier run"


def opening(text: str) -> str:
    """Text as the start of a sentence: "class 1" becomes "Class 1", and a class's own name keeps its case."""
    return f"C{text[1:]}" if text.startswith("class ") else text


def prefaced(phrase: str, sentence: str) -> str:
    """The sentence after a phrase such as "in this sample". A name at its start keeps its case."""
    if not phrase:
        return sentence
    lowered = _OWN_OPENING.sub(lambda word: word[0].lower(), sentence)
    return f"{formatting.capitalized(phrase)}, {lowered}"
