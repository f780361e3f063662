"""Whether several people agree, and where they do not."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, ClassVar

from confusion_calculator.analyses.analysis import Answer
from confusion_calculator.analyses.raters.judge import judge_report
from confusion_calculator.analyses.raters.reply import AgreementReport, ClassAgreement, PairAgreement, PersonAgreement
from confusion_calculator.answers.blocks import Block, Cell, Remark, TableBlock, Value
from confusion_calculator.answers.formatting import count, listed, percent, score
from confusion_calculator.answers.leads import Badge, Lead
from confusion_calculator.answers.sheets import (
    Number,
    Sheet,
    SheetCell,
    estimate_entries,
    estimate_header,
    number_entry,
)
from confusion_calculator.answers.voice import Voice
from confusion_calculator.core.phrases import counted
from confusion_calculator.core.raters import disputed
from confusion_calculator.scenario.results import Results
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.metric import Style
from confusion_calculator.stats.raters.agreement import Agreement
from confusion_calculator.stats.raters.people import MOST_PAIRED, Person, pairs_in, people_in

# Each figure's name and style, and what it means.
_FIGURES: dict[str, tuple[str, Style, str]] = {
    "observed": ("Observed agreement", "percent", "How often two people give an item the same label."),
    "alpha": ("Krippendorff's alpha", "score", "0 is what chance would give, and 1 is perfect."),
    "fleiss_kappa": ("Fleiss' kappa", "score", "Nearly the same, and better known in some fields."),
    "gwet_ac1": ("Gwet's AC1", "score", "Stays high where one label is far the commonest."),
    "observed_weighted": ("Weighted agreement", "percent", "With distances: a near miss counts as nearly agreeing."),
    "alpha_interval": ("Interval alpha", "score", "Krippendorff's alpha, with distances."),
    "fleiss_kappa_weighted": ("Weighted Fleiss' kappa", "score", "With distances."),
    "gwet_ac2": ("Gwet's AC2", "score", "AC1, with distances."),
}
# Krippendorff's bars for alpha: for labels that can be relied on, and for tentative conclusions.
_RELIABLE, _TENTATIVE = 0.8, 0.667
_MOST_LISTED = 10
# The sentences name a label if the upper limit of its agreement is this far under the agreement on all labels.
_NOTABLE = 0.05


def _judged(alpha: Estimate) -> tuple[Badge, str]:
    """What alpha's interval allows: a badge, and the end of a sentence."""
    _, low, high = alpha.numbers
    if low >= _RELIABLE:
        return Badge("good", "Reliable labels"), f"above the {_RELIABLE} that is usually asked of reliable labels"
    if high < _TENTATIVE:
        return Badge("bad", "Unreliable labels"), f"below the {_TENTATIVE} that even tentative conclusions need"
    if high < _RELIABLE:
        badge = Badge("caution", "Modest agreement")
        return badge, f"short of the {_RELIABLE} that is usually asked of reliable labels"
    return Badge("caution", "Cannot tell yet"), f"which may or may not reach the {_RELIABLE} that is usually asked"


class AgreementAnswer(Answer):
    """The coefficients of agreement, by class, by person and by pair."""

    key = "agreement"
    question = "Do the raters agree?"
    hint = "Krippendorff's alpha, and where they differ"
    needs_a_file = True
    reply_types: ClassVar[Mapping[str, Any]] = {"agreement": AgreementReport}
    title = "Agreement"

    @classmethod
    def of(cls, results: Results) -> "AgreementAnswer | None":
        """The answer, if the cases have several raters."""
        return cls(results, agreement) if (agreement := results.scenario.agreement) else None

    def __init__(self, results: Results, agreement: Agreement) -> None:
        self.results, self.agreement, self.voice, self.ratings = results, agreement, Voice(results), agreement.ratings
        self.alpha = agreement.figures.get("alpha_interval", agreement.figures["alpha"])
        self.people = people_in(self.ratings, results.settings.level.significance)
        self.disputed = int(self.ratings.count[disputed(self.ratings)].sum())
        self.sentences = tuple(self._sentences())

    def _sentences(self) -> Iterator[str]:
        agreement, voice = self.agreement, self.voice
        whose = "The two raters" if self.ratings.people == 2 else f"Any two of the {count(self.ratings.people)} raters"
        observed = agreement.figures["observed"].numbers[0]
        yield f"{whose} agree on {percent(observed)} of {counted(agreement.size, 'item')}."
        if self.alpha.defined:
            name = "With distances, Krippendorff's alpha" if agreement.scale else "Krippendorff's alpha"
            yield f"{name} is {voice.with_limits(self.alpha, 'score')}, {_judged(self.alpha)[1]}."
        else:
            yield f"Alpha is undefined, since {self.alpha.reason}."
        figures = {i: figure.numbers for i, figure in enumerate(agreement.by_class) if figure.defined}
        worst = min(figures, key=lambda i: figures[i][2])
        if figures[worst][2] < observed - _NOTABLE:
            label, share = voice.labels[worst], percent(figures[worst][0])
            yield f"When one of them says {label}, another agrees only {share} of the time."
        if apart := [person.name for person in self._least_first if person.stands_apart]:
            verb = "stands" if len(apart) == 1 else "stand"
            yield f"{listed(apart, 4, 'more')} {verb} apart, by dissenting more often than the others do."

    @property
    def lead(self) -> Lead:
        """How often two raters agree, and whether alpha is high enough."""
        return Lead(" ".join(self.sentences[:2]), _judged(self.alpha)[0] if self.alpha.defined else None)

    @property
    def _least_first(self) -> list[Person]:
        """The people who rated any item: those who stand apart first, then by how far under the usual they agree."""
        rated = (person for person in self.people if person.items)
        return sorted(
            rated, key=lambda person: (not person.stands_apart, (person.agreement or 0) - (person.usual or 0))
        )

    @cached_property
    def pairs(self) -> list[PairAgreement]:
        """Each two people who have items in common, those who agree least first."""
        names = self.ratings.raters
        pairs = pairs_in(self.ratings, self.agreement.classes)
        return [PairAgreement([names[i], names[j]], items, agreed, kappa) for i, j, items, agreed, kappa in pairs]

    @property
    def _classes(self) -> list[ClassAgreement]:
        return list(map(ClassAgreement, self.results.labels, self.agreement.shares.tolist(), self.agreement.by_class))

    @property
    def _coefficients(self) -> list[tuple[str, Style, str, Estimate]]:
        """Each coefficient's name, style, meaning and estimate."""
        return [(*_FIGURES[key], figure) for key, figure in self.agreement.figures.items()]

    def blocks(self, everything: bool) -> Iterator[Block]:
        """The coefficients, the agreement by label and, among more than two people, who differs."""
        rows: list[list[Cell]] = [
            [name, Value(figure, style, aside=meaning)] for name, style, meaning, figure in self._coefficients
        ]
        yield TableBlock("How far they agree", ["Figure", "Value"], rows)
        rows = [[row.label, percent(row.share), Value(row.agreement, "percent")] for row in self._classes if row.share]
        yield TableBlock("By label", ["When one says", "Share of ratings", "Another agrees"], rows)
        if self.ratings.people > 2:
            yield from self._who_differs(None if everything and self.ratings.people <= MOST_PAIRED else _MOST_LISTED)

    def _who_differs(self, most: int | None) -> Iterator[Block]:
        """The tables by rater and by pair, each with at most `most` rows."""
        people = self._least_first
        rows: list[list[Cell]] = [
            [
                f"{person.name} (stands apart)" if person.stands_apart else person.name,
                count(person.items),
                percent(person.agreement or 0),
                percent(person.usual or 0),
            ]
            for person in people[:most]
        ]
        title = "By rater" if len(rows) == len(people) else f"The {len(rows)} raters who dissent most"
        yield TableBlock(title, ["Rater", "Items", "Another agrees", "Usual on those items"], rows)
        if not self.pairs:
            yield Remark(f"With more than {MOST_PAIRED} raters, the pairs are not listed.")
            return
        rows = [
            [
                " and ".join(pair.raters),
                count(pair.items),
                percent(pair.agreement),
                "undefined" if pair.kappa is None else score(pair.kappa),
            ]
            for pair in self.pairs[:most]
        ]
        title = "By pair" if len(rows) == len(self.pairs) else f"The {len(rows)} pairs that agree least"
        yield TableBlock(title, ["Pair", "Items", "Agreement", "Cohen's kappa"], rows)

    def sheets(self) -> Iterator[Sheet]:
        """The coefficients, the raters and the pairs."""

        rows: list[list[SheetCell]] = [
            [name, "all labels", *estimate_entries(figure, style)] for name, style, _, figure in self._coefficients
        ]
        rows += [["Another agrees", row.label, *estimate_entries(row.agreement, "percent")] for row in self._classes]
        yield Sheet("Agreement", self.title, ["Figure", "Of", *estimate_header(self.results.settings)], rows)
        rows = [
            [
                name,
                items,
                number_entry(agreement, "percent"),
                number_entry(usual, "percent"),
                "yes" if is_apart else "no",
            ]
            for name, items, agreement, usual, is_apart in self.people
        ]
        yield Sheet(
            "Raters", "By rater", ["Rater", "Items", "Another agrees", "Usual on those items", "Stands apart"], rows
        )
        rows = [
            [*pair.raters, pair.items, Number(pair.agreement, "percent"), number_entry(pair.kappa, "score")]
            for pair in self.pairs
        ]
        if rows:
            yield Sheet(
                "Pairs", "By pair", ["First rater", "Second rater", "Items", "Agreement", "Cohen's kappa"], rows
            )

    def method(self) -> str:
        """The coefficients, their intervals, and the test of a rater who stands apart."""
        distances = ", each also with squared distances" if self.agreement.scale else ""
        units = "items" if self.ratings.unit is None else f"{count(self.agreement.units)} units"
        return (
            f"Agreement among {count(self.ratings.people)} raters was measured on "
            f"{counted(self.agreement.size, 'item')} "
            "with two ratings or more, by Krippendorff's alpha, and by Fleiss' kappa and AC1 as Gwet extends them to "
            f"missing ratings{distances}. Their intervals are "
            f"Wilson's, at the size implied by a jackknife over {units} with one pseudo-item. A rater was said to "
            "stand apart by Bennett's inequality, with Bonferroni's correction."
        )

    def reply(self) -> dict[str, Any]:
        """The `agreement` of the reply, with any judges."""
        agreement = self.agreement
        figures: dict[str, Any] = dict(agreement.figures)
        if agreement.judge:
            reports = {judge: judge_report(judge, self.voice) for judge in agreement.judges}
            figures |= {"judge": reports[agreement.judge], "judges": list(reports.values())}
        names, people = [person.name for person in self.people], [PersonAgreement(*person) for person in self.people]
        report = AgreementReport(
            self.text, names, agreement.size, self.disputed, self._classes, people, self.pairs, **figures
        )
        return {"agreement": report}
