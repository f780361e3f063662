"""The one report that the page, the JSON, the exports and the command all render."""

from dataclasses import dataclass

from webapp.results import Results, calculate
from webapp.scenario import Scenario
from webapp.summary import questions
from webapp.summary.findings import find
from webapp.summary.wording import Sentence, Voice, word


@dataclass(frozen=True)
class Report:
    results: Results
    sentences: tuple[Sentence, ...]
    # The answers to the three further questions, in sentences. Empty where one was not asked.
    population_answer: tuple[str, ...]
    comparison_answer: tuple[str, ...]
    true_rate_answer: tuple[str, ...]

    @property
    def summary(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    @property
    def answers(self) -> list[tuple[str, str]]:
        """The title and the answer of each question that was asked."""
        titled = {
            "In real use": self.population_answer,
            "Comparison": self.comparison_answer,
            "The true rate": self.true_rate_answer,
        }
        return [(title, " ".join(answer)) for title, answer in titled.items() if answer]


def build_report(scenario: Scenario, *, brief: bool = False) -> Report:
    results = calculate(scenario, brief=brief)
    voice = Voice(results)
    return Report(
        results,
        tuple(word(finding, voice) for finding in find(results)),
        tuple(questions.population(voice, results.adjusted)) if results.adjusted else (),
        tuple(questions.comparison(voice, results.comparison)) if results.comparison else (),
        tuple(questions.true_rate(voice, results.true_rate)) if results.true_rate else (),
    )
