"""What a table's scores mean: the class that they point to, against the rest, and where they are first cut."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from confusion_calculator.core.cases import ABSENT, Cases, Codes, Model, Scoring
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_NAME_LENGTH, MAX_SCORE
from confusion_calculator.core.names import class_name, find_class, folded, is_among, natural_order
from confusion_calculator.core.origin import NO_PREDICTION, NO_SCORE, read_as
from confusion_calculator.core.phrases import listed
from confusion_calculator.core.polarity import positive_of
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Floats
from confusion_calculator.core.typed import parse_number, plain
from confusion_calculator.core.view import View
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases import long_form
from confusion_calculator.reading.cases.building import scored_model
from confusion_calculator.reading.cases.ledger import Ledger
from confusion_calculator.reading.cases.number_style import NumberStyle
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.score_columns import class_of
from confusion_calculator.reading.cases.score_scales import code_text, first_threshold, odd_scores, without_scores
from confusion_calculator.reading.names import shortened_apart
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question, Reading

_MOST_CHOICES = 12


class ScoreReader:
    """Turns columns of scores into cases of two classes. Call `reading` first, and then `with_scores`.

    `scores` has an array for each model, and `entry_of_row` the place of each row among the kept entries.
    """

    def __init__(
        self, ledger: Ledger, plan: Plan, options: ReadOptions, entry_of_row: Codes, scores: Sequence[Floats]
    ) -> None:
        self.ledger, self.plan, self.options, self.scores = ledger, plan, options, list(scores)
        self.entries, self.entry_of_row = ledger.kept, entry_of_row
        # A ranked column is named for its model, and not for a class.
        self.name = "" if plan.of("model")[1:] else plan.table.names[plan.labels[1]]
        self.title = plan.title(1)
        self.classes = sorted(ledger.labels(0), key=natural_order)
        # For each entry, the class that the file's own prediction names.
        cells = [""] * len(self.entries) if plan.predicted is None else ledger.names_in(plan.predicted, self.entries)
        named = {cell: next((c for c in self.classes if cell and is_among(c, [cell])), "") for cell in set(cells)}
        self.predictions = [named[cell] for cell in cells]
        ledger.leave_out([entry for entry in self.entries if not entry.key[1]], NO_SCORE)
        if not any(entry.cases for entry in ledger.kept):
            raise plan.question(f"No case has a number in {self.title}. Choose another column of scores.")
        low, high = np.fmin.reduce(scores[0]), np.fmax.reduce(scores[0])
        # The score of full confidence, 1 or 100, if all scores lie from half of that to all of it, as the probability
        # of the likelier of two classes does. Otherwise it is 0.
        self.certainty = next((whole for whole in (1, 100) if whole / 2 <= low <= high <= whole), 0)
        self.ranges = self._ranges() if any(self.predictions) else {}
        self.is_confidence = self._holds_confidences()

    def reading(self) -> Reading:
        """The cases of the positive class and the rest, with a row for each entry and no scores yet."""
        positive = self._positive()
        negatives = [label for label in self.classes if label != positive]
        if len(negatives) > 1:
            self.ledger.notes.append(f"{listed(negatives)} were counted together, against {quoted(positive)}.")
            self.ledger.changes.append(f"{listed(negatives)} were merged into one class")
            names = [positive, f"not {positive}"[:MAX_NAME_LENGTH]]
        else:
            names = sorted([positive, negatives[0] if negatives else _opposite(positive)], key=natural_order)
        if self.is_confidence:
            self._convert(positive)
        place = names.index(positive)
        actual = np.array([place if entry.labels[0] == positive else 1 - place for entry in self.entries], np.int8)
        count = np.array([entry.cases for entry in self.entries], np.int64)
        # The other class's probability is low where the positive one is likely.
        of_the_other = len(negatives) == 1 and class_of(self.name, self.classes) == negatives[0]
        low = of_the_other if self.options.low_scores is None else self.options.low_scores
        column, scored = self.plan.model_names, np.zeros(len(count), np.int16)
        models = () if column is None else long_form.models_of(self.ledger, self.entries, column, scored)
        cases = Cases(tuple(names), actual, count, models, scoring=Scoring(place, low))
        return Reading(Run(cases, View(positive=place)), positive=positive)

    def with_scores(self, cases: Cases, view: View, percent: bool) -> tuple[Cases, View]:
        """Add the scores to cases that have a row for each, and set the first threshold in the view."""
        names = shortened_apart([self.plan.table.names[j] for j in self.plan.labels[1:]])
        run, long_models = Run(replace(cases, models=tuple(map(scored_model, names, self.scores))), view), cases.models
        run = self._without_codes(run, percent)
        cases = run.cases
        if text := self.options.threshold:
            cut = parse_number(text.removesuffix("%") if percent else text, "threshold")
            if abs(cut) > MAX_SCORE:
                raise InputError("The threshold is past any score.", "threshold")
        elif self.is_confidence:
            cut = self.certainty / 2
            self.ledger.notes.append(f"The threshold starts at {plain(cut)}, between the two predictions.")
        else:
            cut, note = first_threshold(run, percent=percent)
            self.ledger.notes.append(note)
        view = replace(view, threshold=cut)
        if self.plan.model is None:
            return cases, view
        return self._ranked(cases, view, long_models, percent)

    def _ranked(self, cases: Cases, view: View, long_models: Sequence[Model], percent: bool) -> tuple[Cases, View]:
        """Set up a ranking of scored models. Those on different scales start at different thresholds.

        In long form, each of `long_models` takes the scores of its own rows.
        """
        scored, models = cases.models[0], list(cases.models)
        if long_models:
            assert scored.scores is not None
            models = [
                Model(
                    model.name,
                    np.where(model.predicted == ABSENT, ABSENT, scored.predicted),
                    np.where(model.predicted == ABSENT, np.nan, scored.scores),
                )
                for model in long_models
            ]
        if not (self.options.threshold or self.is_confidence):
            runs = [Run(replace(cases, models=(model,)), view) for model in models]
            cuts = [first_threshold(run, percent=percent)[0] if run.scores else view.threshold for run in runs]
            if len(set(cuts)) > 1:
                models = [replace(model, threshold=cut) for model, cut in zip(models, cuts, strict=True)]
                view = replace(view, threshold=cuts[0])
        return replace(cases, models=tuple(models)), replace(view, ranked=tuple(range(len(models))))

    def _without_codes(self, run: Run, percent: bool) -> Run:
        """The run with no score where the user says so, and where a few rows have a code such as -1."""
        run = self._without_given(run) if self.options.no_answer else run
        if (odd := odd_scores(run, percent=percent)) is None:
            return run
        failed = Choice("It stands for no score", self.options.adding("no_answer", *map(code_text, odd.values)))
        if self.options.threshold:
            self.ledger.doubt(f"{odd.text} It was taken as a score, since the threshold was given.", failed)
            return run
        blanked = without_scores(run, odd.values)
        real = Choice("It is a real score", {"threshold": plain(first_threshold(blanked, percent=percent)[0])})
        if odd.are_many:
            raise Question(f"{odd.text} Does that stand for no score?", [failed, real])
        self.ledger.doubt(f"{odd.text} It was taken as no score.", real)
        self.ledger.changes += [read_as(code_text(value), "") for value in odd.values]
        return blanked

    def _without_given(self, run: Run) -> Run:
        """The run without the scores that the user said are no answer.

        A code such as -1 need not come up in every file, but a probability that no case has is refused as a slip.
        """
        numbers = []
        for text in self.options.no_answer:
            number = NumberStyle(()).number(text)
            if number is None or (0 <= number <= 1 and not any(number in scores for scores in self.scores)):
                message = f"No score is {quoted(text)}. With scores, no_answer takes a code among them, such as -1."
                raise InputError(message, "no_answer")
            numbers.append(number)
            self.ledger.changes.append(read_as(text, ""))
        run = without_scores(run, numbers)
        if not run.matrix.total:
            raise InputError("Every score was said to be no answer. Leave some.", "no_answer")
        return run

    def _ranges(self) -> dict[str, tuple[float, float]]:
        """The lowest and highest score that goes with each predicted class."""
        labels, codes = np.unique(self.predictions, return_inverse=True)
        lows, highs = np.full((2, len(labels)), np.nan)
        of_row = codes.astype(np.int16)[self.entry_of_row]
        with np.errstate(invalid="ignore"):
            np.fmin.at(lows, of_row, self.scores[0])
            np.fmax.at(highs, of_row, self.scores[0])
        return {str(c): (low, high) for c, low, high in zip(labels, lows, highs, strict=True) if c and low <= high}

    def _class_at_high_scores(self) -> str | None:
        """The class that is predicted at high scores, if a threshold on them gives the file's own predictions."""
        if len(self.ranges) != 2 or len(self.classes) != 2 or self.certainty:
            return None
        (_, (lowest, below)), (label, (above, _)) = sorted(self.ranges.items(), key=lambda item: item[1])
        return label if above > lowest and above >= below else None

    def _holds_confidences(self) -> bool:
        """Whether the score is the confidence in whichever class was predicted."""
        answer, two = self.options.own_confidence, len(self.classes) == 2
        convertible = two and bool(self.ranges) and len(self.scores) == 1
        if answer and not convertible:
            raise InputError(
                "A confidence in the predicted class becomes a score only for one model, with two classes and a "
                "column that predicts them. Give it as probability instead, beside the predictions.",
                "own_confidence",
            )
        if answer is not None or class_of(self.name, self.classes) or self._class_at_high_scores():
            return bool(answer)
        named = not lexicon.CONFIDENCE.isdisjoint(words_of(self.name))
        if self.certainty and convertible and len(self.ranges) == 2 and named:
            return True
        beside_labels = self.plan.predicted is not None and (named or not two)
        if beside_labels or (self.certainty and (named or len(self.ranges) > 1)):
            message = f"{self.title} may be the confidence in whichever class was predicted, and not one class's score."
            as_score = Choice("It is the positive class's score", {"own_confidence": "false"})
            if not convertible:
                raise Question(f"{message} If so, give the probability of the positive class instead.", [as_score])
            as_confidence = Choice("It is the confidence in the predicted class", {"own_confidence": "true"})
            raise Question(message, [as_confidence, as_score])
        return False

    def _positive(self) -> str:
        """The class that the scores point to: as given, as the names tell, or as the file's predictions show. Else
        asks.
        """
        classes = self.classes
        if given := class_name(self.options.positive or ""):
            absent = len(classes) == 1 and not is_among(classes[0], [given])
            return given if absent else self._unless_another_is_named(classes[find_class(given, classes)])
        pair = classes if len(classes) > 1 else [classes[0], _opposite(classes[0])]
        told = positive_of(pair)
        if not self.is_confidence:
            if named := class_of(self.name, pair):
                return named
            if told is None and (at_high_scores := self._class_at_high_scores()):
                return at_high_scores
        if told is not None or self.is_confidence or len(classes) == 1:
            return pair[told or 0]
        rest = " against the rest" if len(classes) > 2 else ""
        raise Question(
            f"Which class of {self.plan.title(0)} do high scores in {self.title} point to?",
            [Choice(quoted(label) + rest, {"positive": label}) for label in classes[::-1][:_MOST_CHOICES]],
        )

    def _unless_another_is_named(self, positive: str) -> str:
        """The given positive class. Asks if there are over two classes, and the column is named for another."""
        named = class_of(self.name, self.classes)
        if len(self.classes) > 2 and named and named != positive and self.options.low_scores is None:
            raise Question(
                f"{self.title} is named for {quoted(named)}, but the positive class is {quoted(positive)}.",
                [
                    Choice(f"Its scores point to {quoted(named)}", {"positive": named}),
                    Choice(f"Its scores point to {quoted(positive)}", {"low_scores": "false"}),
                ],
            )
        return positive

    def _convert(self, positive: str) -> None:
        """Turns each confidence into the positive class's score."""
        unsaid = (
            entry
            for entry, predicted in zip(self.entries, self.predictions, strict=True)
            if not predicted and not entry.left_out
        )
        self.ledger.leave_out(unsaid, NO_PREDICTION)
        scores, predicted = self.scores[0], np.array(self.predictions)
        turned = np.round(self.certainty - scores, 13) if self.certainty else -scores
        self.scores[0] = np.where((predicted == positive)[self.entry_of_row], scores, turned)
        self.scores[0][(predicted == "")[self.entry_of_row]] = np.nan
        how = f"taken from {self.certainty}" if self.certainty else "made negative"
        self.ledger.doubt(
            f"{self.title} was read as the confidence in the predicted class, and {how} where that is not "
            f"{quoted(positive)}.",
            Choice(f"{self.title} is the positive class's score", {"own_confidence": "false"}),
        )


def _opposite(label: str) -> str:
    """A name for the other class where the table has only one, as "No" for "Yes" or "not cat" for "cat"."""
    coding = next((coding for coding in lexicon.CODINGS if folded(label) in coding), None)
    if coding is None:
        return f"not {label}"[:MAX_NAME_LENGTH]
    other = coding[1 - coding.index(folded(label))]
    if label.isupper():
        return other.upper()
    return other.title() if label.istitle() else other
