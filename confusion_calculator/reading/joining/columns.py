"""The columns of the joined table: their names, where each comes from, and the roles that their files tell."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from confusion_calculator.core.cases import Codes
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.names import class_name, folded
from confusion_calculator.core.phrases import listed
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.trials import holds_scores
from confusion_calculator.reading.joining.matching import JoinKey, ids_of
from confusion_calculator.reading.joining.sides import MOST_SEARCHED, Side
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question
from confusion_calculator.reading.words import cue_of, is_score_name, names_a_prediction
from confusion_calculator.tables.rows import Row

_OF_THE_TRUTH = " (truth)"
_MOST_CHOICES = 24


class JoinedColumn(NamedTuple):
    name: str
    # Its place in each table. With both, the truth's cell stands in where there is no prediction.
    own: int | None
    theirs: int | None


@dataclass(frozen=True)
class Pair:
    predictions: Side
    truth: Side
    key: JoinKey
    # The truth's column of classes.
    actual: int

    @classmethod
    def of(cls, predictions: Side, truth: Side, key: JoinKey, options: ReadOptions) -> "Pair":
        actual = _place_in(truth, options.actual) if options.actual else None
        if options.actual and actual is None and predictions.place(options.actual) is None:
            raise truth.lacks(options.actual, "actual")
        return cls(predictions, truth, key, _actual_in(truth, predictions, key, options) if actual is None else actual)

    @property
    def key_names(self) -> list[str]:
        names = ((self.predictions.names[j], self.truth.names[k]) for j, k in self.key)
        return list(dict.fromkeys(name for both in names for name in both))

    def matched_on(self, options: ReadOptions) -> list[str]:
        """The key as the option `on` states it: the user's own words, or the columns that were guessed."""
        return [text for text in options.on if text] or ["=".join(self.key_names)]

    @cached_property
    def ids(self) -> tuple[Codes, Codes]:
        """Each prediction's case as a code, and each label's."""
        return ids_of(self.predictions, self.truth, self.key)

    def columns(self, matched: Callable[[], list[tuple[Row, Row]]], options: ReadOptions) -> list[JoinedColumn]:
        """A column that both have is one, if it describes the cases, and some `matched` rows agree in it."""
        both, names = dict(self.key), list(self.predictions.names)
        for k, name in enumerate(self.truth.names):
            if (j := self.predictions.place(name)) is not None and self._describes(j, k, options):
                both |= (
                    {j: k}
                    if all(class_name(own.at(j)) == class_name(theirs.at(k)) for own, theirs in matched())
                    else {}
                )
        columns = [JoinedColumn(name, j, both.get(j)) for j, name in enumerate(names)]
        taken = {folded(name) for name in names}
        for k, name in enumerate(self.truth.names):
            if k == self.actual or k not in both.values():
                while folded(name) in taken:
                    name += _OF_THE_TRUTH
                taken.add(folded(name))
                columns.append(JoinedColumn(name, None, k))
        return columns

    def _describes(self, own: int, theirs: int, options: ReadOptions) -> bool:
        return theirs != self.actual and own not in dict(self.key) and not self.may_predict(own, options)

    def predicts(self, own: int, options: ReadOptions) -> bool:
        """Whether the user or its name says that a column holds predictions or scores."""
        name, ranked = self.predictions.names[own], options.model if len(options.model) > 1 else ()
        given = filter(None, (options.predicted, options.second, options.score, options.second_score, *ranked))
        return own in map(self.predictions.place, given) or is_score_name(name) or names_a_prediction(name)

    def may_predict(self, own: int, options: ReadOptions) -> bool:
        classes = self.truth.table.classes(self.actual)
        return self.predicts(own, options) or not classes.isdisjoint(self.predictions.table.classes(own))

    def with_roles(self, columns: list[JoinedColumn], options: ReadOptions) -> ReadOptions:
        """What is in the truth's file is no prediction, and what is in the other is no truth, whatever its name."""
        actual = next(column.name for column in columns if column[1:] == (None, self.actual))
        # Where the user has taken that column for something else, as by swapping the two, the choice stands.
        swapped = options.predicted == actual != self.truth.names[self.actual]
        if swapped or (options.actual and _place_in(self.truth, options.actual) is None):
            return options
        options, own = replace(options, actual=actual), self._only_model(columns)
        if own is None or options.predicted or options.score or options.model[1:]:
            return options
        name, labels = self.predictions.names[own], self.truth.table.values(self.actual)
        if holds_scores(self.predictions.table.values(own)) and not holds_scores(labels):
            return replace(options, score=name)
        return options if is_score_name(name) else replace(options, predicted=name)

    def _only_model(self, columns: list[JoinedColumn]) -> int | None:
        """The predictions' column where no name says so: all that there is, or one that is named as a truth is."""
        names, shared = self.predictions.names, {column.own for column in columns if column.theirs is not None}
        own = [j for j in _others(self.predictions, self.key, 0) if j not in shared]
        if len(own) > 1 and not any(names_a_prediction(names[j]) for j in own):
            namesakes = [j for j in own if j == self.predictions.place(self.truth.names[self.actual])]
            own = namesakes or [j for j in own if (cue := cue_of(names[j])) and cue.strength == 1]
        return own[0] if len(own) == 1 else None


def _others(side: Side, key: JoinKey, place: int) -> list[int]:
    """A table's columns besides its ids and row numbers. `place` is 0 for the predictions and 1 for the truth."""
    ids = {pair[place] for pair in key}
    columns = [j for j in range(min(len(side.names), MOST_SEARCHED)) if j not in ids]
    numbered = side.table.has_header and lexicon.ROW_NUMBER.fullmatch(side.names[0])
    return [j for j in columns if j or not numbered]


def _not_groups(columns: list[int], predictions: Side, truth: Side, key: JoinKey) -> list[int]:
    """Those that vary, and that the truth lacks or is seen to differ in. One that both have may describe the cases."""
    labelled = {tuple(row.at(k) for _, k in key) or i: row for i, row in enumerate(truth.table.sample)}
    ids = ((row, tuple(row.at(j) for j, _ in key) or i) for i, row in enumerate(predictions.table.sample))
    matched = [(row, labelled[own]) for row, own in ids if own in labelled]

    def differs(j: int) -> bool:
        k = truth.place(predictions.names[j])
        return k is None or any(folded(own.at(j)) != folded(theirs.at(k)) for own, theirs in matched)

    return [j for j in columns if len(predictions.table.classes(j)) > 1 and differs(j)]


def _actual_in(truth: Side, predictions: Side, key: JoinKey, options: ReadOptions) -> int:
    """The truth's column of classes, by its name and by whether the predictions speak of the same."""
    if not (columns := _others(truth, key, 1)):
        raise InputError(f"{truth.title} has only ids. Give it a column of actual classes.", "truth")
    own = _others(predictions, key, 0)
    given = [j for name in (options.predicted, options.score) if name and (j := predictions.place(name)) is not None]
    named = [j for j in own if names_a_prediction(predictions.names[j]) or is_score_name(predictions.names[j])]
    models = given or named or (own if len(own) == 1 else _not_groups(own, predictions, truth, key))
    predicted = set().union(*map(predictions.table.classes, models))

    def fit(k: int) -> tuple[bool, bool, bool, int]:
        cue, values = cue_of(truth.names[k]), truth.table.values(k)
        strength = -1 if cue is None else cue.strength if cue.axis == "actual" else -2
        few = len(set(values)) < len(values) or len(values) < 10
        shares = few and not predicted.isdisjoint(truth.table.classes(k))
        return strength > 0 and few, shares, predictions.place(truth.names[k]) in models, strength

    fits = {k: fit(k) for k in columns}
    best, *rest = sorted(columns, key=fits.__getitem__, reverse=True)
    message = f"Which column of {truth.title} holds the actual classes? It has {listed(truth.names, 40)}."
    if names_a_prediction(truth.names[best]) and not options.actual:
        message += f" If {quoted(truth.names[best])} is what a model gave, the two files are the wrong way round."
    elif not rest or fits[best] > max(fits[rest[0]], (False, False, False, -1)):
        return best
    names = [truth.names[k] for k in (best, *rest)[:_MOST_CHOICES]]
    raise Question(message, [Choice(quoted(name), {"actual": name}) for name in names])


def _place_in(truth: Side, name: str) -> int | None:
    place = truth.place(name)
    return truth.place(name.removesuffix(_OF_THE_TRUTH)) if place is None else place
