"""The one report that the page, the JSON, the exports, the command and the library all render."""

from collections.abc import Container
from dataclasses import dataclass

from confusion_calculator.analyses.analysis import Answer
from confusion_calculator.analyses.registry import ANALYSES
from confusion_calculator.report.findings import find
from confusion_calculator.report.gates.rules import Outcome
from confusion_calculator.report.verdict import Verdict, verdict_of
from confusion_calculator.report.wording import Sentence, worded
from confusion_calculator.scenario.results import Results, calculate
from confusion_calculator.scenario.scenario import Scenario


@dataclass(frozen=True)
class Report:
    results: Results
    sentences: tuple[Sentence, ...]
    # Under the key of each analysis that was asked for.
    answers: dict[str, Answer]
    gates: tuple[Outcome, ...] = ()
    # The name of the run that it is set against.
    earlier_run: str = ""
    # Whether the same input must give the same bytes, which rules out today's date.
    repeatable: bool = False

    @property
    def title(self) -> str:
        return self.results.scenario.title or "Confusion matrix report"

    @property
    def verdict(self) -> Verdict | None:
        return verdict_of(self.sentences, beside_a_run=bool(self.earlier_run))

    @property
    def summary(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    @property
    def in_words(self) -> str:
        """The summary, and a paragraph for each answer."""
        return "\n\n".join([self.summary, *(f"{answer.title}: {answer.text}" for answer in self.answers.values())])


def build_report(scenario: Scenario, *, brief: bool = False, questions: Container[str] = ANALYSES) -> Report:
    """`questions` are the keys of the analyses to answer, where the scenario asks them."""
    results = calculate(scenario, brief=brief)
    answers = {key: found for key, analysis in ANALYSES.items() if key in questions and (found := analysis.of(results))}
    return Report(results, worded(find(results), results), answers)
