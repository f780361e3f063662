"""The columns of the joined table: their names, where each comes from, and the roles that their files tell."""

from collections.abc import Callable, Container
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
from confusion_calculator.reading.joining.sides import Side
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question
from confusion_calculator.reading.words import HINT, cue_of, is_score_name, names_a_prediction
from confusion_calculator.tables.rows import Row

# Added to the name of a column of the truth, where the predictions have another of that name.
_OF_THE_TRUTH = " (truth)"
_MOST_CHOICES = 24
# Below the strength of any cue for the actual classes: a name that says nothing, and one that says "predicted".
_NO_CUE, _CUE_AGAINST = -1, -2
# Among fewer rows than this, a column of labels need not repeat a value.
_FEW_ROWS = 10


class JoinedColumn(NamedTuple):
    """A column of the joined table."""

    name: str
    # Its place in each table. With both, the truth's cell stands in where there is no prediction.
    in_predictions: int | None
    in_truth: int | None


@dataclass(frozen=True)
class Pair:
    """The two tables, with the key that matches their rows and the column of actual classes."""

    predictions: Side
    truth: Side
    key: JoinKey
    # The truth's column of classes.
    actual: int

    @classmethod
    def of(cls, predictions: Side, truth: Side, key: JoinKey, options: ReadOptions) -> "Pair":
        """The pair whose actual classes are in the column that the user named, or else in the likeliest."""
        actual = _place_in(truth, options.actual) if options.actual else None
        if options.actual and actual is None and predictions.place(options.actual) is None:
            raise truth.lacks(options.actual, "actual")
        if actual is None:
            actual = _actual_in(truth, predictions, key, options)
        return cls(predictions, truth, key, actual)

    @property
    def key_names(self) -> list[str]:
        """The names that the key's columns have in either table, each once."""
        names = ((self.predictions.names[j], self.truth.names[k]) for j, k in self.key)
        return list(dict.fromkeys(name for both in names for name in both))

    def matched_on(self, options: ReadOptions) -> list[str]:
        """The key as the option `on` states it: the user's own words, or the columns that were guessed."""
        guessed = (dict.fromkeys((self.predictions.names[j], self.truth.names[k])) for j, k in self.key)
        return [text for text in options.on if text] or list(map("=".join, guessed))

    @cached_property
    def ids(self) -> tuple[Codes, Codes]:
        """Each prediction's case as a code, and each label's."""
        return ids_of(self.predictions, self.truth, self.key)

    def columns(self, matched: Callable[[], list[tuple[Row, Row]]], options: ReadOptions) -> list[JoinedColumn]:
        """The joined table's columns: the predictions', and then those that only the truth has.

        A column that both have becomes one, unless it may hold predictions or some `matched` rows differ in it.
        """
        both, names = dict(self.key), self.predictions.names
        for k, name in enumerate(self.truth.names):
            j = self.predictions.place(name)
            if j is None or k == self.actual or j in dict(self.key) or self.may_predict(j, options):
                continue
            if all(class_name(row.at(j)) == class_name(truth_row.at(k)) for row, truth_row in matched()):
                both[j] = k
        columns = [JoinedColumn(name, j, both.get(j)) for j, name in enumerate(names)]
        taken = {folded(name) for name in names}
        for k, name in enumerate(self.truth.names):
            if k == self.actual or k not in both.values():
                while folded(name) in taken:
                    name += _OF_THE_TRUTH
                taken.add(folded(name))
                columns.append(JoinedColumn(name, None, k))
        return columns

    def predicts(self, column: int, options: ReadOptions) -> bool:
        """Whether the user or its name says that a column holds predictions or scores."""
        name, ranked = self.predictions.names[column], options.model if len(options.model) > 1 else ()
        given = filter(None, (options.predicted, options.second, options.score, options.second_score, *ranked))
        return column in map(self.predictions.place, given) or is_score_name(name) or names_a_prediction(name)

    def may_predict(self, column: int, options: ReadOptions) -> bool:
        """Whether a column is said to hold predictions, or has any of the actual classes among its values."""
        classes = self.truth.table.classes(self.actual)
        return self.predicts(column, options) or not classes.isdisjoint(self.predictions.table.classes(column))

    def with_roles(self, columns: list[JoinedColumn], options: ReadOptions) -> ReadOptions:
        """The options with the actual column filled in, and that of predictions or scores if only one can be.

        The files tell these roles, whatever the columns are called.
        """
        actual = next(
            column.name for column in columns if column.in_predictions is None and column.in_truth == self.actual
        )
        # Where the user has taken that column for something else, as by swapping the two, the choice stands.
        swapped = options.predicted == actual != self.truth.names[self.actual]
        if swapped or (options.actual and _place_in(self.truth, options.actual) is None):
            return options
        options = replace(options, actual=actual)
        model = self._only_model(columns)
        if model is None or options.predicted or options.score or options.model[1:]:
            return options
        name, labels = self.predictions.names[model], self.truth.table.values(self.actual)
        if holds_scores(self.predictions.table.values(model)) and not holds_scores(labels):
            return replace(options, score=name)
        return options if is_score_name(name) else replace(options, predicted=name)

    def _only_model(self, columns: list[JoinedColumn]) -> int | None:
        """The column of predictions by elimination: the only one left, or the one that is named as the truth's is."""
        names = self.predictions.names
        shared = {column.in_predictions for column in columns if column.in_truth is not None}
        left = [j for j in _besides_ids(self.predictions, dict(self.key)) if j not in shared]
        if len(left) > 1 and not any(names_a_prediction(names[j]) for j in left):
            namesakes = [j for j in left if j == self.predictions.place(self.truth.names[self.actual])]
            left = namesakes or [j for j in left if (cue := cue_of(names[j])) and cue.strength == HINT]
        return left[0] if len(left) == 1 else None


def _besides_ids(side: Side, ids: Container[int]) -> list[int]:
    """A table's columns, without these columns of ids and any first column of row numbers."""
    is_numbered = side.table.has_header and lexicon.ROW_NUMBER.fullmatch(side.names[0])
    return [j for j in side.searched if j not in ids and not (j == 0 and is_numbered)]


def _not_groups(columns: list[int], predictions: Side, truth: Side, key: JoinKey) -> list[int]:
    """Those of the predictions' columns that vary, and that the truth lacks or is seen to differ in.

    One that is the same in both files describes the cases, as a group does.
    """
    # Without a key, a row's position is its id.
    labelled = {tuple(row.at(k) for _, k in key) or i: row for i, row in enumerate(truth.table.sample)}
    ids = ((row, tuple(row.at(j) for j, _ in key) or i) for i, row in enumerate(predictions.table.sample))
    matched = [(row, labelled[case]) for row, case in ids if case in labelled]

    def differs(j: int) -> bool:
        k = truth.place(predictions.names[j])
        return k is None or any(folded(row.at(j)) != folded(truth_row.at(k)) for row, truth_row in matched)

    return [j for j in columns if len(predictions.table.classes(j)) > 1 and differs(j)]


def _actual_in(truth: Side, predictions: Side, key: JoinKey, options: ReadOptions) -> int:
    """The truth's column of classes, by its name and by the labels that it shares with the predictions. Or it asks."""
    if not (columns := _besides_ids(truth, [k for _, k in key])):
        raise InputError(f"{truth.title} has only ids. Give it a column of actual classes.", "truth")
    free = _besides_ids(predictions, dict(key))
    given = [j for name in (options.predicted, options.score) if name and (j := predictions.place(name)) is not None]
    named = [j for j in free if names_a_prediction(predictions.names[j]) or is_score_name(predictions.names[j])]
    models = given or named
    if not models:
        models = free if len(free) == 1 else _not_groups(free, predictions, truth, key)
    predicted = set().union(*map(predictions.table.classes, models))

    def fit(k: int) -> tuple[bool, bool, bool, int]:
        """A column's rank: by being named as labels, by sharing the predictions' labels, or their column's name."""
        cue, values = cue_of(truth.names[k]), truth.table.values(k)
        strength = _NO_CUE
        if cue:
            strength = cue.strength if cue.axis == "actual" else _CUE_AGAINST
        few = len(set(values)) < len(values) or len(values) < _FEW_ROWS
        shares_labels = few and not predicted.isdisjoint(truth.table.classes(k))
        return strength >= HINT and few, shares_labels, predictions.place(truth.names[k]) in models, strength

    fits = {k: fit(k) for k in columns}
    best, *rest = sorted(columns, key=fits.__getitem__, reverse=True)
    message = f"Which column of {truth.title} holds the actual classes? It has {listed(truth.names, 40)}."
    if names_a_prediction(truth.names[best]) and not options.actual:
        message += f" If {quoted(truth.names[best])} is what a model gave, the two files are the wrong way round."
    elif not rest or fits[best] > max(fits[rest[0]], (False, False, False, _NO_CUE)):
        return best
    names = [truth.names[k] for k in (best, *rest)[:_MOST_CHOICES]]
    raise Question(message, [Choice(quoted(name), {"actual": name}) for name in names])


def _place_in(truth: Side, name: str) -> int | None:
    """The truth's column of a name, which may be the one that it has in the joined table."""
    place = truth.place(name)
    return truth.place(name.removesuffix(_OF_THE_TRUTH)) if place is None else place
