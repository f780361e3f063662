"""What a figure is about. A report has one subject, and a part that is about another says how it differs."""

from typing import Literal

from msgspec import structs

from confusion_calculator.core.confidence import cut_text
from confusion_calculator.core.phrases import conditions_text
from confusion_calculator.core.schema import Record
from confusion_calculator.core.typed import plain
from confusion_calculator.core.vocabulary import Vocabulary, translated
from confusion_calculator.scenario.scenario import Scenario

Basis = Literal["sample", "real_sizes"]
Unanswered = Literal["left_out", "wrong", "not_flagged"]

_PHRASES: dict[Basis | Unanswered | None, str] = {
    "sample": "in this sample",
    "real_sizes": "at the real class sizes",
    "left_out": "on the answered cases",
    "wrong": "with unanswered cases as wrong",
    "not_flagged": "with unanswered cases as not flagged",
    None: "",
}


class Subject(Record, frozen=True, omit_defaults=True):
    """The model, cases and basis of some figures. Each part is given only where it could be another."""

    model: str | None = None
    raters: str | None = None
    group: str | None = None
    filter: str | None = None
    threshold: str | None = None
    handover: str | None = None
    positive: str | None = None
    weighted: bool = False
    basis: Basis | None = None
    unanswered: Unanswered | None = None
    # With sets of labels, the one that the matrix is of.
    label: str | None = None

    def but(self, **changes: object) -> "Subject":
        """The same subject, with these parts changed."""
        return structs.replace(self, **changes)

    def facts(self, vocabulary: Vocabulary) -> list[tuple[str, str]]:
        """Each part with its name, but for the positive class, which every figure of a class names."""
        terms = ["weighted" if self.weighted else "", _PHRASES[self.basis], _PHRASES[self.unanswered]]
        facts = {
            translated("Model", vocabulary): self.model,
            "Matrix": self.raters,
            "Label in the matrix": self.label,
            "Group": self.group,
            "Filter": self.filter,
            "Threshold": self.threshold,
            "Handed over": self.handover,
            "Its figures" if self.raters else "Figures": translated(", ".join(filter(None, terms)), vocabulary),
        }
        return [(name, text) for name, text in facts.items() if text]

    def apart_from(self, main: "Subject", vocabulary: Vocabulary) -> str:
        """What a heading must add for figures of this subject in a report of that one. Empty if they agree."""
        pairs = (self.basis, main.basis), (self.unanswered, main.unanswered)
        terms = [translated(_PHRASES[term], vocabulary) for term, main_term in pairs if term and term != main_term]
        if main.handover and not self.handover:
            terms.append("before the hand-over")
        if self.positive and self.positive != main.positive:
            terms.append(f"with {self.positive} as positive")
        return ", ".join(terms)


def subject_of(scenario: Scenario, basis: Basis) -> Subject:
    """What the scenario's main figures are about, on this basis."""
    run, positive = scenario.run, scenario.known_positive
    grouping, group, scores = run.cases.grouping, run.view.group, run.scores
    side = "below" if scores and scores.steps.low else "above"
    return Subject(
        model=scenario.model_name or None,
        raters="{} in rows, {} in columns".format(*run.axes) if run.cases.ratings else None,
        group=conditions_text([(grouping.column, group)]) if grouping and group is not None else None,
        filter=conditions_text(run.cases.origin.filters) or None,
        threshold=f"{run.name} at {plain(run.view.threshold)} or {side}" if scores else None,
        handover=f"confidence under {cut_text(run.view.cut)}" if run.view.cut else None,
        positive=None if positive is None else run.labels[positive],
        weighted=run.cases.weighted,
        basis=basis if scenario.population else None,
        unanswered="left_out" if run.unanswered else None,
        label=run.cases.classes[0] if run.cases.sets else None,
    )


def headed(title: str, apart: str) -> str:
    """A heading, with what sets its figures apart from the report's."""
    return f"{title}, {apart}" if apart else title
