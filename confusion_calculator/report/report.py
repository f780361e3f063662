"""The one report that the page, the JSON, the exports, the command and the library all render."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property

from confusion_calculator.analyses.analysis import Answer
from confusion_calculator.analyses.registry import ANALYSES, is_fed
from confusion_calculator.answers.leads import Badge, Lead
from confusion_calculator.core.phrases import conditions_text
from confusion_calculator.core.typed import plain
from confusion_calculator.core.vocabulary import translated
from confusion_calculator.report.badges import badge_of
from confusion_calculator.report.findings import find
from confusion_calculator.report.gates import wording
from confusion_calculator.report.gates.rules import Outcome
from confusion_calculator.report.wording import Sentence, worded
from confusion_calculator.scenario.results import Results, calculate
from confusion_calculator.scenario.scenario import Scenario

# Of several questions, the first of these is the main one.
_LEADING = ("compare", "models", "flagged", "population", "scores", "groups")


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

    @cached_property
    def lead(self) -> Lead:
        """The answer to the question that was asked. Where there are gates, the badge is theirs."""
        leads = (lead._replace(key=key) for key in _LEADING if key in self.answers and (lead := self.answers[key].lead))
        lead = next(leads, None) or Lead(
            self.sentences[0].text, badge_of(self.sentences, beside_a_run=bool(self.earlier_run))
        )
        if not self.gates:
            return lead
        return lead._replace(
            badge=Badge("good" if all(gate.passed for gate in self.gates) else "bad", wording.tally(self.gates))
        )

    @property
    def after_lead(self) -> tuple[Sentence, ...]:
        """The summary's sentences, but for one that the report opens with."""
        return self.sentences if self.lead.key else self.sentences[1:]

    @property
    def main_answer_first(self) -> list[Answer]:
        return sorted(self.answers.values(), key=lambda answer: answer.key != self.lead.key)

    @property
    def opening(self) -> str:
        return " ".join([self.lead.text, *(sentence.text for sentence in self.after_lead)])

    @property
    def subject(self) -> list[tuple[str, str]]:
        """Which model, cases and threshold the figures are of, where there could be others."""
        scenario = self.results.scenario
        run, grouping = scenario.run, scenario.run.cases.grouping
        side = "or below" if run.scores and run.scores.steps.low else "or above"
        facts = {
            translated("Model", scenario.settings.vocabulary): scenario.model_name,
            "Group": grouping and run.view.group is not None and conditions_text([(grouping.column, run.view.group)]),
            "Filter": conditions_text(run.cases.origin.filters),
            "Threshold": run.scores and f"{run.name} at {plain(run.view.threshold)} {side}",
        }
        return [(name, str(text)) for name, text in facts.items() if text]

    @property
    def summary(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    @property
    def in_words(self) -> str:
        """The summary and a paragraph for each answer, the main one first."""
        paragraphs = [f"{answer.title}: {answer.text}" for answer in self.main_answer_first]
        paragraphs.insert(bool(self.lead.key), self.summary)
        return "\n\n".join(paragraphs)


def build_report(scenario: Scenario, *, brief: bool = False, questions: Container[str] = ANALYSES) -> Report:
    """`questions` are the keys of the analyses to answer, where the scenario asks them."""
    results = calculate(scenario, brief=brief)
    fed = [key for key in ANALYSES if key in questions and is_fed(key, scenario)]
    answers = {key: found for key in fed if (found := ANALYSES[key].of(results))}
    return Report(results, worded(find(results.leading), results.leading), answers)
