"""The one report that the page, the JSON, the exports, the command and the library all render."""

from collections.abc import Container
from dataclasses import dataclass, replace
from functools import cached_property

from confusion_calculator.analyses.analysis import Answer
from confusion_calculator.analyses.registry import ANALYSES, asked_in, fed_by, recommended
from confusion_calculator.answers.leads import Badge, Lead
from confusion_calculator.report.badges import badge_of
from confusion_calculator.report.findings import find
from confusion_calculator.report.gates import wording
from confusion_calculator.report.gates.rules import Outcome
from confusion_calculator.report.kinds import BOOKKEEPING
from confusion_calculator.report.wording import Sentence, worded
from confusion_calculator.scenario.results import Results, calculate
from confusion_calculator.scenario.scenario import Scenario

# Of several questions, the first of these is the main one.
_LEADING = (
    "compare",
    "label_sets",
    "models",
    "flagged",
    "judge",
    "agreement",
    "population",
    "handover",
    "scores",
    "groups",
)


@dataclass(frozen=True)
class ReportContent:
    """All that a report says: the figures, the summary, the answer to each question, and the gates' outcomes."""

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
        """The user's title, or a general one."""
        return self.results.scenario.title or "Confusion matrix report"

    @cached_property
    def lead(self) -> Lead:
        """The answer to the question that was asked. Where there are gates, the badge is theirs."""
        answers = (self.answers[key] for key in _LEADING if key in self.answers)
        leads = (Lead(answer.said(lead.text), lead.badge, answer.key) for answer in answers if (lead := answer.lead))
        lead = next(leads, None) or Lead(
            self.sentences[0].text, badge_of(self.results, self.sentences, beside_a_run=bool(self.earlier_run))
        )
        if not self.gates:
            return lead
        return lead._replace(
            badge=Badge("good" if all(gate.passed for gate in self.gates) else "bad", wording.tally(self.gates))
        )

    @property
    def verdict(self) -> str:
        """The badge as a sentence before the lead. Empty where the lead says the same."""
        badge = self.lead.badge
        return f"{badge.text}." if badge and (self.gates or not self.lead.key) else ""

    @property
    def after_lead(self) -> list[Sentence]:
        """The summary's findings, but for one that the report opens with."""
        rest = self.sentences if self.lead.key else self.sentences[1:]
        return [sentence for sentence in rest if sentence.kind not in BOOKKEEPING]

    @property
    def bookkeeping(self) -> list[Sentence]:
        """The summary's sentences on the design, and on what the figures leave out."""
        return [sentence for sentence in self.sentences if sentence.kind in BOOKKEEPING]

    @property
    def main_answer_first(self) -> list[Answer]:
        """The answers, with the one that the report leads with first."""
        return sorted(self.answers.values(), key=lambda answer: answer.key != self.lead.key)

    @property
    def opening(self) -> str:
        """The first paragraph: the lead, and then the summary's other findings."""
        return " ".join([self.lead.text, *(sentence.text for sentence in self.after_lead)])

    @property
    def subject(self) -> list[tuple[str, str]]:
        """Which model, cases, threshold and basis the figures are of, where there could be others."""
        return self.results.subject.facts(self.results.settings.vocabulary)

    @cached_property
    def shown(self) -> "ReportContent":
        """The report as a reader gets it, on the recommended model and threshold where the user chose none.

        The JSON does not use it, and keeps to what was given.
        """
        given = self.results.scenario
        scenario = recommended(given)
        if scenario.run.cases is given.run.cases and scenario.run.view == given.run.view:
            return self
        return replace(build_report(replace(scenario, unchosen=frozenset())), repeatable=self.repeatable)

    @property
    def summary(self) -> str:
        """All of the summary's sentences as one text."""
        return " ".join(sentence.text for sentence in self.sentences)

    @property
    def in_words(self) -> str:
        """The summary and a paragraph for each answer, the main one first."""
        paragraphs = [f"{answer.title}: {answer.text}" for answer in self.main_answer_first]
        paragraphs.insert(1 if self.lead.key else 0, self.summary)
        return "\n\n".join(paragraphs)


def build_report(scenario: Scenario, *, brief: bool = False, questions: Container[str] | None = None) -> ReportContent:
    """Calculates a scenario's figures, words its summary and answers its questions.

    `questions` are the keys of the analyses to answer, where the scenario feeds them. By default all are answered, but
    the hand-over of scores only if it was asked for.
    """
    fed = fed_by(scenario)
    if questions is None:
        questions = [key for key in fed if key != "handover" or key in asked_in(scenario)]
    results = calculate(scenario, brief=brief)
    answers = {key: answer for key in fed if key in questions and (answer := ANALYSES[key].of(results))}
    return ReportContent(results, worded(find(results), results), answers)
