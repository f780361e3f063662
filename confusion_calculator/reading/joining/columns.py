"""The columns of the joined table: their names, where each comes from, and the roles that their files tell."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from confusion_calculator.reading.cases.trials import holds_scores
from confusion_calculator.reading.grid import Row
from confusion_calculator.reading.joining.choosing import actual_in
from confusion_calculator.reading.joining.matching import Key
from confusion_calculator.reading.joining.sides import Side
from confusion_calculator.reading.names import folded
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.words import cue_of, is_score_name

_OF_THE_TRUTH = " (truth)"


class Column(NamedTuple):
    name: str
    # Its place in each table. With both, the truth's cell stands in where there is no prediction.
    own: int | None
    theirs: int | None


@dataclass(frozen=True)
class Pair:
    predictions: Side
    truth: Side
    key: Key
    # The truth's column of classes.
    actual: int

    @classmethod
    def of(cls, predictions: Side, truth: Side, key: Key, options: ReadOptions) -> "Pair":
        actual = _place_in(truth, options.actual) if options.actual else None
        if options.actual and actual is None and predictions.place(options.actual) is None:
            raise truth.lacks(options.actual, "actual")
        return cls(predictions, truth, key, actual_in(truth, predictions, key, options) if actual is None else actual)

    def columns(self, matched: list[tuple[Row, Row]], options: ReadOptions) -> list[Column]:
        """A column that both have is one, if it describes the cases, and some `matched` rows agree in it."""
        both, names = dict(self.key), list(self.predictions.names)
        for k, name in enumerate(self.truth.names):
            if (j := self.predictions.place(name)) is not None and self._describes(j, k, options):
                both |= {j: k} if all(own.at(j) == theirs.at(k) for own, theirs in matched) else {}
        columns = [Column(name, j, both.get(j)) for j, name in enumerate(names)]
        taken = {folded(name) for name in names}
        for k, name in enumerate(self.truth.names):
            if k == self.actual or k not in both.values():
                while folded(name) in taken:
                    name += _OF_THE_TRUTH
                taken.add(folded(name))
                columns.append(Column(name, None, k))
        return columns

    def _describes(self, own: int, theirs: int, options: ReadOptions) -> bool:
        return theirs != self.actual and own not in dict(self.key) and not self.may_predict(own, options)

    def may_predict(self, own: int, options: ReadOptions) -> bool:
        name, table = self.predictions.names[own], self.predictions.table
        ranked = options.model if len(options.model) > 1 else ()
        given = (options.predicted, options.second, options.score, options.second_score, *ranked)
        if own in {self.predictions.place(name) for name in given if name} or is_score_name(name):
            return True
        cue = cue_of(name)
        classes = self.truth.table.classes(self.actual)
        return bool(cue and cue.axis == "predicted" and cue.strength == 3) or table.classes(own) >= classes

    def with_roles(self, columns: list[Column], options: ReadOptions) -> ReadOptions:
        """What is in the truth's file is no prediction, and what is in the other is no truth, whatever its name."""
        actual = next(column.name for column in columns if column[1:] == (None, self.actual))
        # Where the user has taken that column for something else, as by swapping the two, the choice stands.
        if options.predicted == actual != self.truth.names[self.actual] or (
            options.actual and _place_in(self.truth, options.actual) is None
        ):
            return options
        options = replace(options, actual=actual)
        own = [column.own for column in columns if column.own is not None and column.theirs is None]
        names = self.predictions.names
        if options.predicted or options.score or options.model[1:]:
            return options
        if len(own) > 1:
            cued = [j for j in own if (cue := cue_of(names[j])) and cue.axis == "predicted" and cue.strength == 3]
            namesakes = [j for j in own if j == self.predictions.place(self.truth.names[self.actual])]
            own = [] if cued else namesakes or [j for j in own if (cue := cue_of(names[j])) and cue.strength == 1]
        if len(own) != 1:
            return options
        scored = holds_scores(self.predictions.table.values(own[0])) and not holds_scores(
            self.truth.table.values(self.actual)
        )
        if scored:
            return replace(options, score=names[own[0]])
        return options if is_score_name(names[own[0]]) else replace(options, predicted=names[own[0]])


def _place_in(truth: Side, name: str) -> int | None:
    place = truth.place(name)
    return truth.place(name.removesuffix(_OF_THE_TRUTH)) if place is None else place
