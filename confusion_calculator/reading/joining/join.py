"""What became of each row of two tables that were matched, and the notes that account for them."""

from functools import cache, cached_property

import numpy as np

from confusion_calculator.core.cases import Codes, Mask
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.kinds import numbered
from confusion_calculator.core.names import class_name, folded, is_among
from confusion_calculator.core.phrases import counted, listed
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.selection import conditions
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.grid import Grid
from confusion_calculator.reading.joining.columns import Pair
from confusion_calculator.reading.joining.matching import labels_of, lacking
from confusion_calculator.reading.messages import was
from confusion_calculator.reading.names import is_missing
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import EACH_LABEL, Choice, Question
from confusion_calculator.tables.cells import Places
from confusion_calculator.tables.column import Column
from confusion_calculator.tables.rows import Row

_ROWS_COMPARED, _MOST_RUNS = 500, 50


class Join:
    def __init__(self, pair: Pair, options: ReadOptions) -> None:
        self.pair, self._truth = pair, pair.truth.body
        self._ids, self._labelled = pair.ids
        self.actual = self._truth.column(pair.actual)
        self._match(np.ones(len(self._labelled), dtype=bool))
        self._check_matches()
        self.columns = pair.columns(cache(self._first_matched), options)
        self.options = pair.with_roles(self.columns, options)
        names = CaseTable(Grid.of([[column.name for column in self.columns]]), 0)
        self._conditions = [(self.columns[j], values) for j, values in conditions(names, options).items()]
        if own := [(c.theirs, values) for c, values in self._conditions if c.theirs is not None]:
            self._match(np.logical_and.reduce([_meets(self._truth.column(k), values) for k, values in own]))
        self._check_overlap()
        self._check_conflicts()
        self.in_view, self._cases = self._less_hidden()
        # For each run: the cells that name it, by column, and the truth's rows that it has no prediction for.
        self.unanswered = [(run, lacking(self._cases, matches)) for run, matches in self._runs()]

    def _match(self, wanted: Mask) -> None:
        spellings: dict[str, int] = {}
        classes = [
            -1 if is_missing(text) else spellings.setdefault(folded(class_name(text)), len(spellings))
            for text in self.actual.values
        ]
        size = int(max(self._ids.max(), self._labelled.max())) + 1
        self._labels = labels = labels_of(self._labelled, size, self.actual.mapped(classes), wanted & ~self._headers)
        labels.of_id[self._labelled[self._headers]] = -1
        # Each prediction's row of the truth, or -1.
        self.matches = labels.of_id.take(self._ids)
        # For each of those, the row whose label counts: itself, or -1 where its id has two labels.
        self.label_rows = np.append(np.arange(len(self._labelled)), -1)
        self.label_rows[labels.of_id[self._labelled[labels.conflicts]]] = -1

    @cached_property
    def _headers(self) -> Mask:
        """Where files were joined end to end, the truth's header comes again."""
        header, column = self.pair.truth.table.header, self.actual
        found: Mask = column.mapped([text == header.at(self.pair.actual) != "" for text in column.values])
        places = np.flatnonzero(found)
        found[places] = [row == header for row in self._truth.rows(places)]
        return found

    def _first_matched(self) -> list[tuple[Row, Row]]:
        places = np.flatnonzero(self.matches >= 0)[:_ROWS_COMPARED]
        return list(zip(self.pair.predictions.body.rows(places), self._truth.rows(self.matches[places]), strict=True))

    def _less_hidden(self) -> tuple[Mask, Mask]:
        """The predictions and the truth's rows that are cases. A case that either sheet hides is none."""
        predictions, truth = self.pair.predictions, self.pair.truth
        hidden, own = np.zeros(len(self.label_rows), dtype=bool), np.zeros(len(self.matches), dtype=bool)
        if self.options.hidden_rows is False:
            own = np.isin(predictions.body.lines, list(predictions.table.grid.hidden_lines))
            hidden[self.matches[own]] = True
            hidden[self.matches[~own]] = False
            hidden[:-1] |= np.isin(self._truth.lines, list(truth.table.grid.hidden_lines))
            hidden[-1] = False
        return ~own & ~hidden.take(self.matches), self._labels.cases & ~hidden[:-1] & ~self._headers

    def _runs(self) -> list[tuple[dict[int | None, str], Places]]:
        """Where the predictions are those of several models or runs, each must answer for every label."""
        pair, matched = self.pair, self.in_view & (self.matches >= 0)
        wanted = {column.own: values for column, values in self._conditions if column.own is not None}
        chosen = {pair.predictions.place(name) for name in self.options.model}
        found = {}
        for name, j, theirs in self.columns:
            if j is None or theirs is not None or pair.predicts(j, self.options):
                continue
            named = lexicon.MODEL.fullmatch(" ".join(words_of(name))) and not self._is_the_model(j)
            if named or j in wanted or j in chosen:
                column = pair.predictions.body.column(j)
                if _parts_runs(column.codes[matched], self.matches[matched]):
                    found[j] = column
        if not found or not matched.any():
            return [({}, self.matches[matched])]
        for j in wanted.keys() & found.keys():
            matched &= _meets(found[j], wanted[j])
        places = np.flatnonzero(matched)
        runs = numbered([column.codes[places] for column in found.values()], len(places))
        if not len(places) or runs.max() >= _MOST_RUNS:
            return [({}, self.matches[places])]
        each = (places[runs == run] for run in range(runs.max() + 1))
        return [({j: c.values[c.codes[at[0]]] for j, c in found.items()}, self.matches[at]) for at in each]

    def _is_the_model(self, own: int) -> bool:
        """A column called "model" holds either a model's name or what it gave."""
        pair, others = self.pair, (column.own for column in self.columns if column.own not in (None, own))
        elsewhere = any(pair.predicts(j, self.options) for j in others if j is not None)
        return pair.may_predict(own, self.options) and not elsewhere

    def _check_matches(self) -> None:
        predictions, truth, key = self.pair.predictions, self.pair.truth, self.pair.key
        if not key and len(self._ids) != len(self._labelled):
            raise InputError(
                f"{predictions.title} has {counted(len(self._ids), 'row')} and {truth.title} has "
                f"{len(self._labelled):,}, so they cannot be matched by position. Give each row its id.",
                "on",
            )
        if self.matches.max() < 0:
            own, theirs = (
                listed(side.table.values(j)[:3]) for side, j in zip((predictions, truth), key[0], strict=True)
            )
            raise InputError(
                f"No row of {predictions.title} matches one of {truth.title} by {self._key_text}: the first has "
                f"{own or 'blanks'}, and the second {theirs or 'blanks'}. Write the ids alike, or match by another "
                "column.",
                "on",
            )

    def _check_overlap(self) -> None:
        """Where most rows of both find no partner, a key that was only guessed is in doubt."""
        found = int((self.matches >= 0).sum())
        if 2 * found < min(len(self._ids), int(self._labels.cases.sum())) and not any(self.options.on):
            predictions, truth = self.pair.predictions.title, self.pair.truth.title
            raise Question(
                f"By {self._key_text}, {predictions} and {truth} have only {counted(found, 'row')} in common, and "
                "most rows of each have no partner. The ids may be written differently, or be of other cases.",
                [Choice("Match them all the same", {"on": "=".join(self.pair.key_names)})],
            )

    def _check_conflicts(self) -> None:
        """A few ids with two labels are slips, but many show that the id does not tell the case."""
        conflicts, truth = self._conflicting, self.pair.truth
        if conflicts > max(1, int(self._labels.cases.sum()) // 4):
            keys = self.pair.matched_on(self.options)
            shared = [n for n in truth.names if self.pair.predictions.place(n) is not None and n not in keys]
            others = [name for name in shared if name != truth.names[self.pair.actual]][:3]
            raise Question(
                f"In {truth.title}, {conflicts:,} values of {self._key_text} come with different labels, "
                f"{self._example(self._labels.conflicts)}. Give each case one label, match by more columns, or "
                "choose its rows with where.",
                [Choice(f"Match by {quoted(name)} too", {"on": [*keys, name]}) for name in others] + [EACH_LABEL],
            )

    @property
    def _conflicting(self) -> int:
        return int(np.count_nonzero(self.label_rows[:-1] < 0))

    @property
    def _key_text(self) -> str:
        return listed(self.pair.key_names) or "position"

    def _example(self, rows: Places) -> str:
        (row,) = self._truth.rows(rows[:1])
        cells = ", ".join(row.at(k) for _, k in self.pair.key)
        return f"such as {quoted(cells)} on line {row.line:,}" if cells else f"from line {row.line:,}"

    def notes(self) -> list[str]:
        predictions, truth = self.pair.predictions.title, self.pair.truth.title
        notes = [f"The predictions in {predictions} were matched with the labels in {truth} by {self._key_text}."]
        books = (side for side in (self.pair.predictions, self.pair.truth) if side.sheets.names[1:])
        notes += [f"Of the sheets in {side.title}, {quoted(side.sheets.chosen)} was read." for side in books]
        if len(rows := np.unique(np.concatenate([rows for _, rows in self.unanswered]))):
            some = " from one run or more" * (len(self.unanswered) > 1)
            notes.append(f"{counted(len(rows), 'label')} in {truth} had no prediction{some}, {self._example(rows)}.")
            notes[-1] += f" Where a line is given for such a row, it is that of {truth}."
        if number := int(np.count_nonzero(self.in_view & (self.matches < 0))):
            notes.append(f"{counted(number, 'row')} of {predictions} had no label in {truth}.")
        matches = self.matches[self.in_view & (self.matches >= 0)]
        again = len(matches) - int(np.count_nonzero(np.bincount(matches)))
        if again and len(self.unanswered) == 1 and not self._conditions:
            notes.append(f"{counted(again, 'row')} of {predictions} repeated an id, and each was counted.")
        if len(rows := self._labels.repeats):
            notes.append(
                f"{counted(len(rows), 'row')} of {truth} repeated an id and {was(len(rows))} not counted again, "
                f"{self._example(rows)}."
            )
        if number := self._conflicting:
            notes.append(
                f"{counted(number, 'id')} came twice in {truth} with different labels, and so {was(number)} taken to "
                f"have none, {self._example(self._labels.conflicts)}."
            )
        if self.options.hidden_rows is False:
            notes.append("The cases that either sheet hides were left out.")
        return notes


def _meets(column: Column, values: list[str]) -> Mask:
    found: Mask = column.mapped([is_among(class_name(text), values) for text in column.values])
    return found


def _parts_runs(codes: Codes, matches: Places) -> bool:
    """Whether a column has one value, or several for the same case. One that describes the cases has neither."""
    of_case = np.zeros(matches.max(initial=0) + 1, dtype=codes.dtype)
    of_case[matches] = codes
    return bool((codes == codes[:1]).all() or (of_case[matches] != codes).any())
