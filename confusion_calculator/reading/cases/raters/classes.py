"""The classes of several raters' labels: which cells are gaps, and which are spellings of one class."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_GRID_CLASSES, MAX_NAME_LENGTH
from confusion_calculator.core.matrix import tidy_label
from confusion_calculator.core.names import class_name, is_among, natural_order
from confusion_calculator.core.origin import read_as
from confusion_calculator.core.phrases import listed
from confusion_calculator.core.scales import may_be_codes, values_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.gaps import bare_marks
from confusion_calculator.reading.cases.label_names import LabelNames
from confusion_calculator.reading.cases.raters.names import label_key
from confusion_calculator.reading.cases.trials import MOST_SPELLINGS, holds_scores
from confusion_calculator.reading.names import is_missing
from confusion_calculator.reading.ordering import ask_about_unrated
from confusion_calculator.reading.outcomes import APART, Choice, Doubt, Question
from confusion_calculator.tables.rows import NESTED


@dataclass
class RatedClasses(LabelNames):
    """The classes that people gave, and what each cell was taken for."""

    classes: list[str] = field(default_factory=list)
    # Each cell's class, or a blank for a gap: for people, and for judges.
    of_people: dict[str, str] = field(default_factory=dict)
    of_judges: dict[str, str] = field(default_factory=dict)
    doubts: list[Doubt] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)

    def settle_people(self, cells: Counter[str]) -> None:
        """Finds the classes among the people's cells."""
        _check_number(len(cells) // MOST_SPELLINGS)
        names = self.names_of(cells)
        labels = set() if self.as_given else set(names.values()) - {""}
        marks = bare_marks(labels, labels) | (labels & {"."})
        marks = {mark for mark in marks if not is_among(mark, self.options.keep)}
        self.of_people = {cell: "" if name in marks else self._meant(name) for cell, name in names.items()}
        self.classes = sorted(set(self.of_people.values()) - {""}, key=natural_order)
        if gaps := sorted(marks | {cell for cell in cells if cell in lexicon.NAME_OR_NO_VALUE and not names[cell]}):
            choices = (Choice(f"{quoted(gap)} is a class", self.options.adding("keep", gap)) for gap in gaps)
            self.doubts.append(Doubt(f"{listed(gaps)} stood for no rating.", tuple(choices)))
        respelt = [cell for cell, name in names.items() if name not in ("", class_name(cell), tidy_label(cell))]
        if cell := min(respelt, default=""):
            text = f"Spellings such as {listed([class_name(cell), names[cell]])} were taken as one class."
            self.doubts.append(Doubt(text, (APART,)))
        self._record({class_name(cell): label for cell, label in self.of_people.items() if names[cell]})
        _check_labels(self.classes)
        ask_about_unrated(self.classes, self.options)
        self._ask_about_placeholders()

    def _ask_about_placeholders(self) -> None:
        """Asks about a number such as -1 or 99 beside the points of a scale."""
        odd = [label for label in self.classes if label != "0" and lexicon.PLACEHOLDER.fullmatch(label)]
        rest, options = [label for label in self.classes if label not in odd], self.options
        if (
            len(odd) == 1
            and _are_a_scale(rest)
            and not _are_a_scale(self.classes)
            and not is_among(odd[0], (*options.keep, *options.order))
        ):
            raise Question(
                f"The labels are a scale but for {quoted(odd[0])}, which may mean that no rating was given.",
                [
                    Choice("It is no rating", options.adding("ignore", *odd)),
                    Choice("It is a class", options.adding("keep", *odd)),
                ],
            )

    def settle_judges(self, cells: Counter[str]) -> None:
        """Gives the judges' cells the people's classes. Any other word is no answer, unless the user keeps it."""
        is_exact = self.as_given or self.options.exact_names
        known = {} if is_exact else {label_key(label): label for label in self.classes}
        named = self.meanings_of(cells)
        named |= {cell: known.get(label_key(name), name) for cell, name in named.items() if name not in self.classes}
        strays = sorted(set(named.values()) - {"", *self.classes}, key=natural_order)
        if len(strays) > len(self.classes) and holds_scores(strays):
            message = f"The judge gives scores such as {quoted(strays[0])}, and several raters are compared on labels."
            raise InputError(f"{message} Turn the scores into labels first.", "predicted")
        if strays and set(named.values()).isdisjoint(self.classes):
            raise Question(
                f"The judge gives {listed(strays)}, and people give {listed(self.classes)}. Say what each word means.",
                [Choice("Each word and its class", {"recode": "WORD=CLASS"})],
            )
        wanted = (*self.options.keep, *self.options.order)
        kept = [name for name in strays if is_among(name, wanted) or _is_on_the_scale(name, self.classes)]
        self.classes = sorted([*self.classes, *kept], key=natural_order)
        self.of_judges = {cell: name if name in self.classes else "" for cell, name in named.items()}
        if unanswered := [name for name in strays if name not in kept]:
            choices = [
                Choice(f"{quoted(name)} is a class", self.options.adding("keep", name)) for name in unanswered[:3]
            ]
            text = f"The judge gave {listed(unanswered)}, which no person did. That counts as no answer."
            self.doubts.append(Doubt(text, tuple(choices)))
        self._record({class_name(cell): label for cell, label in self.of_judges.items() if not is_missing(cell)})
        _check_labels(self.classes)

    def _record(self, meanings: Mapping[str, str]) -> None:
        """Add to `changes` each word that was read as something else."""
        self.changes += [read_as(word, label) for word, label in sorted(meanings.items()) if word != label]


def _are_a_scale(labels: list[str]) -> bool:
    """Whether labels are three or more numbers that seem to be a scale, and not codes."""
    return len(labels) > 2 and bool(values_of(labels)) and not may_be_codes(labels)


def _is_on_the_scale(label: str, classes: list[str]) -> bool:
    """Whether a label is a point of the people's scale of numbers, or one past its end, though none of them gave it."""
    values = values_of([*classes, label]) if _are_a_scale(classes) and _are_a_scale([*classes, label]) else None
    return bool(values and min(values[:-1]) - 1 <= values[-1] <= max(values[:-1]) + 1)


def _check_number(classes: int) -> None:
    """Refuse more classes than the limit."""
    if classes > MAX_GRID_CLASSES:
        raise InputError(
            f"The raters give more than {MAX_GRID_CLASSES} different labels, which is the limit. If those are "
            "measurements, round them first. Otherwise choose other columns.",
            "rater",
        )


def _check_labels(classes: list[str]) -> None:
    """Refuse too many classes, or any that is a list or a long text."""
    _check_number(len(classes))
    if NESTED in classes or any(len(label) > MAX_NAME_LENGTH for label in classes):
        message = f"A rater's column holds lists or long texts, but a rating is one label of at most {MAX_NAME_LENGTH}"
        raise InputError(f"{message} characters. Choose other columns.", "rater")
