"""Cases with scores become a matrix: the class that the scores point to, against the rest, at a threshold."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from confusion_calculator.core import cases as table
from confusion_calculator.core.cases import NO_ANSWER, Cases, Model
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_CLASSES, MAX_COUNT, MAX_NAME_LENGTH, MAX_SCORE
from confusion_calculator.core.polarity import positive_of
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Floats, Steps, score_text
from confusion_calculator.core.typed import parse_number
from confusion_calculator.core.view import View
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases import grouping, labels
from confusion_calculator.reading.cases.chosen import Chosen
from confusion_calculator.reading.cases.ledger import Entry, Ledger
from confusion_calculator.reading.cases.score_columns import class_of, score_choices, score_columns
from confusion_calculator.reading.messages import listed
from confusion_calculator.reading.names import class_name, folded, is_among, natural_order, shortened_apart
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question, Reading
from confusion_calculator.reading.score_cells import SCORED, ScoreCells

_MOST_CHOICES = 12


class Scoring:
    """`columns` are those of an entry's key."""

    def __init__(
        self, ledger: Ledger, chosen: Chosen, columns: Sequence[int], options: ReadOptions, cells: ScoreCells
    ) -> None:
        self.columns, self.cells = columns, cells
        # For a confidence in the predicted class: the entries whose scores are turned, and what they are taken from.
        self.turned: set[Entry] = set()
        self.whole = 0
        self.ledger, self.chosen, self.options, self.title = ledger, chosen, options, chosen.title(1)
        self.name = chosen.columns.score or ""
        self.own_place = None if chosen.own_label is None else columns.index(chosen.own_label)
        self.classes = sorted(ledger.labels(0), key=natural_order)
        self.offers: list[Choice] = []

    def reading(self) -> tuple[Reading, list[Entry]]:
        """Each entry that is returned gives as many rows of the cases as it has."""
        self._check_classes()
        entries = self.ledger.kept
        self.ledger.leave_out([entry for entry in entries if entry.key[1] != SCORED], "no score")
        if not any(entry.cases for entry in self.ledger.kept):
            raise self.chosen.question(f"No case has a number in {self.title}. Choose another column of scores.")
        blocks = {entry: self.cells.pop(entry.key) for entry in entries}
        found = {entry: blocks[entry] for entry in self.ledger.kept}
        of_own_label = self._is_of_own_label(found)
        positive = self._positive(found, of_own_label)
        names = self._two_classes(positive)
        place, cut = names.index(positive), self._convert(found, positive) if of_own_label else None
        entries, by = [entry for entry in entries if entry.cases], self.chosen.by
        each = Cases(
            tuple(names),
            np.array([place if entry.labels[0] == positive else 1 - place for entry in entries], np.int8),
            np.array([entry.cases // entry.rows for entry in entries], np.int64),
            (),
            None
            if by is None
            else grouping.grouping_of(entries, self.columns.index(by), self.chosen.table.names[by], self.options),
            scoring=table.Scoring(place, bool(self.options.low_scores)),
        ).rows(np.repeat(np.arange(len(entries), dtype=np.int32), [entry.rows for entry in entries]))
        models = self.models(np.concatenate([self.as_scores(entry, blocks[entry]) for entry in entries]))
        run = Run(replace(each, models=models), View(positive=place))
        assert run.scores
        steps = run.scores.steps
        run = run.viewed(threshold=self._threshold(steps, self.cells.percent, cut))
        return Reading(run, offers=(*self.offers, *self._other_readings(steps)), positive=positive), entries

    def as_scores(self, entry: Entry, numbers: Floats) -> Floats:
        """What an entry's cells stand for, with a row for each case and a column for each model."""
        if entry.left_out == "no prediction":
            return np.full_like(numbers, np.nan)
        return self._turn(numbers) if entry in self.turned else numbers

    def models(self, scores: Floats) -> tuple[Model, ...]:
        names = shortened_apart([self.chosen.table.names[j] for j in self.chosen.labels[1:]])
        return tuple(
            Model(name, np.isnan(own) * np.int8(NO_ANSWER), own) for name, own in zip(names, scores.T, strict=True)
        )

    def _turn(self, scores: Floats) -> Floats:
        return np.round(self.whole - scores, 13) if self.whole else -scores

    def _check_classes(self) -> None:
        title, rows = self.chosen.title(0), sum(entry.rows for entry in self.ledger.kept)
        if not self.classes:
            raise self.chosen.question(f"No row has a label in {title}. Choose another column.")
        if len(self.classes) > MAX_CLASSES or len(self.classes) == rows > 5:
            raise self.chosen.question(labels.too_many(title, set(self.classes), rows, f"{len(self.classes):,}"))
        labels.check_names(self.chosen, 0, self.classes)
        if sum(entry.cases for entry in self.ledger.kept) > MAX_COUNT:
            raise InputError(f"The counts add up to more than {MAX_COUNT:,}.")

    def _own_label(self, entry: Entry) -> str | None:
        """The class that the file's own prediction names."""
        cell = "" if self.own_place is None else entry.key[self.own_place]
        return next((label for label in self.classes if cell and is_among(label, [cell])), None)

    def _ranges(self, found: dict[Entry, Floats]) -> dict[str, tuple[float, float]]:
        """The lowest and highest score that goes with each predicted class."""
        ranges: dict[str, tuple[float, float]] = {}
        for entry, block in found.items():
            if label := self._own_label(entry):
                low, high = ranges.get(label, (np.inf, -np.inf))
                ranges[label] = min(low, block[:, 0].min()), max(high, block[:, 0].max())
        return ranges

    def _parted(self, found: dict[Entry, Floats]) -> str | None:
        """The class that is predicted at high scores, if a threshold on them gives the file's own predictions."""
        ranges = sorted(self._ranges(found).items(), key=lambda item: item[1])
        if len(ranges) != 2 or len(self.classes) != 2 or _whole_of(found):
            return None
        (_, (lowest, below)), (label, (above, _)) = ranges
        return label if lowest < above >= below else None

    def _is_of_own_label(self, found: dict[Entry, Floats]) -> bool:
        """Whether the score is the confidence in whichever class was predicted."""
        answer, two = self.options.own_confidence, len(self.classes) == 2
        convertible = two and bool(self._ranges(found)) and self.chosen.second is None
        if answer and not convertible:
            raise InputError(
                "A confidence in the predicted class becomes a score only for one model, with two classes and a "
                "column that predicts them. Give the probability of the positive class instead.",
                "own_confidence",
            )
        if answer is not None or class_of(self.name, self.classes) or self._parted(found):
            return bool(answer)
        named, halves = not lexicon.CONFIDENCE.isdisjoint(words_of(self.name)), _whole_of(found) is not None
        if halves and convertible and len(self._ranges(found)) == 2 and named:
            return True
        if (halves and (named or len(self._ranges(found)) > 1)) or (self.own_place is not None and (named or not two)):
            own = [Choice("It is the confidence in the predicted class", {"own_confidence": "true"})] * convertible
            raise Question(
                f"{self.title} may be the confidence in whichever class was predicted, and not one class's score."
                + ("" if convertible else " If so, give the probability of the positive class instead."),
                [*own, Choice("It is the positive class's score", {"own_confidence": "false"})],
            )
        return False

    def _positive(self, found: dict[Entry, Floats], of_own_label: bool) -> str:
        classes, given = self.classes, class_name(self.options.positive or "")
        if given:
            alike = [label for label in classes if label == given] or [c for c in classes if is_among(c, [given])]
            if not alike and len(classes) > 1:
                raise InputError(f"There is no class {quoted(given)}. The classes are {listed(classes)}.", "positive")
            return alike[0] if alike else given
        pair = classes if len(classes) > 1 else [classes[0], _opposite(classes[0])]
        told = positive_of(pair)
        named = None if of_own_label else class_of(self.name, pair) or (told is None and self._parted(found))
        if named or told is not None or of_own_label or len(classes) == 1:
            return named or pair[told or 0]
        rest = " against the rest" if len(classes) > 2 else ""
        raise Question(
            f"Which class of {self.chosen.title(0)} do high scores in {self.title} point to?",
            [Choice(quoted(label) + rest, {"positive": label}) for label in classes[::-1][:_MOST_CHOICES]],
        )

    def _two_classes(self, positive: str) -> list[str]:
        others = [label for label in self.classes if label != positive]
        if len(others) > 1:
            self.ledger.notes.append(f"{listed(others)} were counted together, against {quoted(positive)}.")
            return [positive, f"not {positive}"[:MAX_NAME_LENGTH]]
        return sorted([positive, others[0] if others else _opposite(positive)], key=natural_order)

    def _convert(self, found: dict[Entry, Floats], positive: str) -> float:
        """Turns each confidence into the positive class's score, and gives the cut between the two predictions."""
        self.whole = whole = _whole_of(found) or 0
        self.ledger.leave_out([entry for entry in found if not self._own_label(entry)], "no prediction")
        self.turned = {entry for entry in found if self._own_label(entry) != positive}
        how = f"taken from {whole}" if whole else "made negative"
        self.ledger.notes.append(
            f"{self.title} was read as the confidence in the predicted class, and {how} where that is not "
            f"{quoted(positive)}."
        )
        self.offers.append(Choice(f"{self.title} is the positive class's score", {"own_confidence": "false"}))
        return whole / 2

    def _threshold(self, steps: Steps, percent: bool, cut: float | None) -> float:
        if text := self.options.threshold:
            if abs(threshold := parse_number(text.removesuffix("%") if percent else text, "threshold")) > MAX_SCORE:
                raise InputError("The threshold is past any score.", "threshold")
            return threshold
        (low, high), words = sorted(steps.sign * steps.values[[0, -1]]), set(words_of(self.name))
        if cut is not None:
            why = "between the two predictions"
        elif (percent or (high > 1 and words & lexicon.PERCENTAGES)) and 0 <= low <= high <= 100:
            cut, why = 50.0, "as for percentages"
        elif words & lexicon.LOGITS or low < 0 < high:
            cut, why = 0.0, "as for logits"
        elif 0 <= low <= high <= 1:
            cut, why = 0.5, "as for probabilities"
        else:
            flagged = steps.hits + steps.alarms
            cut, why = steps.shown_threshold(int(np.flatnonzero(2 * flagged >= flagged[0])[-1])), "the median score"
        self.ledger.notes.append(f"The threshold starts at {score_text(cut)}, {why}.")
        return cut

    def _other_readings(self, steps: Steps) -> list[Choice]:
        chosen, offers = self.chosen, []
        if steps.positives @ steps.alarms[1:].astype(float) > steps.negatives @ steps.hits[1:].astype(float):
            side = "High" if steps.low else "Low"
            offers.append(Choice(f"{side} scores mean positive", {"low_scores": str(not steps.low).lower()}))
        named, others = score_columns(chosen.table, chosen.labels[0], [*chosen.labels, chosen.count, chosen.own_label])
        classed = [j for j in named if class_of(chosen.table.names[j], self.classes)]
        if len(self.classes) > 2:
            offers += score_choices(chosen.table, chosen.labels[0], classed)
        if chosen.second is None and chosen.count is None:
            rivals = [chosen.table.names[j] for j in named or others if j not in classed][:3]
            offers += [Choice(f"Compare with {quoted(name)}", {"second_score": name}) for name in rivals]
        return offers


def _whole_of(found: dict[Entry, Floats]) -> int | None:
    """1 or 100, if every score is from a half of that to all of it, as the likelier of two classes' is."""
    low, high = min(block[:, 0].min() for block in found.values()), max(block[:, 0].max() for block in found.values())
    return next((whole for whole in (1, 100) if whole / 2 <= low <= high <= whole), None)


def _opposite(label: str) -> str:
    coding = next((coding for coding in lexicon.CODINGS if folded(label) in coding), None)
    if coding is None:
        return f"not {label}"[:MAX_NAME_LENGTH]
    other = coding[1 - coding.index(folded(label))]
    return other.upper() if label.isupper() else other.title() if label.istitle() else other
