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

_OWN_OPENING = re.compile(r"^(?:Its?|The|There|With|Cases|Handing|Of|For|From|No|None|All|Every|Overall|Accuracy)\b")


class Voice:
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
        return counted(number, self.say(noun), self.say(plural or f"{noun}s"))

    def listed(self, names: list[str]) -> str:
        return formatting.listed(names, rest=self.say("other classes"))

    @property
    def subject(self) -> str:
        """Opens a sentence about the main model, with the cases that it is judged on."""
        scenario = self.results.scenario
        name, where = scenario.model_name, conditions_text(scenario.run.conditions)
        if not name or name in (*UNNAMED, *EARLIER_AND_THIS):
            own = (
                "model {name}"
                if name in UNNAMED
                else "this run"
                if name == EARLIER_AND_THIS[1]
                else "the earlier run"
                if name
                else "the model"
            )
            name = self.say(own if where else own[0].upper() + own[1:], name=name)
        return f"Where {where}, {name}" if where else name

    def term(self, key: str) -> str:
        """A metric's name as it stands inside a sentence."""
        name = metric_name(key, self.results.scenario)
        return name.lower() if name[1].islower() and not name.startswith(("Cohen", "Gwet", "Youden")) else name

    def with_limits(self, figure: Estimate, style: Style = "percent") -> str:
        value, limits = formatting.with_limits(figure, style)
        return f"{value} ({self.confidence} interval {limits})"


def opening(text: str) -> str:
    """A sentence may open with a class's name, which keeps its own case, or with the word before one."""
    return f"C{text[1:]}" if text.startswith("class ") else text


def prefaced(phrase: str, sentence: str) -> str:
    """The sentence after a phrase such as "in this sample". A name at its start keeps its case."""
    if not phrase:
        return sentence
    lowered = _OWN_OPENING.sub(lambda word: word[0].lower(), sentence)
    return f"{phrase[0].upper()}{phrase[1:]}, {lowered}"
