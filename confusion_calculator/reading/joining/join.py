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
from confusion_calculator.reading.joining.matching import lacking, truth_rows
from confusion_calculator.reading.messages import was
from confusion_calculator.reading.names import is_missing
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import EACH_LABEL, Choice, Question
from confusion_calculator.tables.cells import Places
from confusion_calculator.tables.column import Column
from confusion_calculator.tables.rows import Row

# So many matched rows show whether a column is the same in both tables.
_ROWS_COMPARED = 500
# With more runs than this, the predictions are taken as one.
_MOST_RUNS = 50


class Join:
    """The match between the rows of a pair of tables. Making one raises where the match is in doubt.

    `matches` has each prediction's row of the truth, or -1, and `in_view` says which predictions count. `unanswered`
    has the labels that lack a prediction. `columns` and `options` are those of the joined table.
    """

    def __init__(self, pair: Pair, options: ReadOptions) -> None:
        self.pair, self._truth = pair, pair.truth.body
        self._prediction_ids, self._truth_ids = pair.ids
        self.actual = self._truth.column(pair.actual)
        self._match(np.ones(len(self._truth_ids), dtype=bool))
        self._check_matches()
        self.columns = pair.columns(cache(self._first_matched), options)
        self.options = pair.with_roles(self.columns, options)
        names = CaseTable(Grid.of([[column.name for column in self.columns]]), 0)
        self._conditions = [(self.columns[j], values) for j, values in conditions(names, options).items()]
        # Where an id repeats in the truth, the row that the filters want stands for it.
        if on_truth := [(c.in_truth, values) for c, values in self._conditions if c.in_truth is not None]:
            self._match(np.logical_and.reduce([_meets(self._truth.column(k), values) for k, values in on_truth]))
        self._check_overlap()
        self._check_conflicts()
        self.in_view, self._cases = self._less_hidden()
        # For each run: the cells that name it, by column, and the truth's rows that it has no prediction for.
        self.unanswered = [(run, lacking(self._cases, matches)) for run, matches in self._runs()]

    def _match(self, wanted: Mask) -> None:
        """Find each prediction's row of the truth. Among rows with one id, a `wanted` one is preferred."""
        spellings: dict[str, int] = {}
        classes = [
            -1 if is_missing(text) else spellings.setdefault(folded(class_name(text)), len(spellings))
            for text in self.actual.values
        ]
        size = int(max(self._prediction_ids.max(), self._truth_ids.max())) + 1
        self._truth_rows = truth_rows(self._truth_ids, size, self.actual.mapped(classes), wanted & ~self._headers)
        row_of_id = self._truth_rows.of_id
        row_of_id[self._truth_ids[self._headers]] = -1
        # Each prediction's row of the truth, or -1.
        self.matches = row_of_id.take(self._prediction_ids)
        # For each row of the truth, itself, or -1 where its id has two labels. A last entry takes -1 to -1.
        self.label_rows = np.append(np.arange(len(self._truth_ids)), -1)
        self.label_rows[row_of_id[self._truth_ids[self._truth_rows.conflicts]]] = -1

    @cached_property
    def _headers(self) -> Mask:
        """Which of the truth's rows are its header again, as where files were joined end to end."""
        header, column = self.pair.truth.table.header, self.actual
        is_header: Mask = column.mapped([text == header.at(self.pair.actual) != "" for text in column.values])
        places = np.flatnonzero(is_header)
        is_header[places] = [row == header for row in self._truth.rows(places)]
        return is_header

    def _first_matched(self) -> list[tuple[Row, Row]]:
        """The first rows of the predictions that have a match, each with its row of the truth."""
        places = np.flatnonzero(self.matches >= 0)[:_ROWS_COMPARED]
        return list(zip(self.pair.predictions.body.rows(places), self._truth.rows(self.matches[places]), strict=True))

    def _less_hidden(self) -> tuple[Mask, Mask]:
        """The predictions and the truth's rows that are cases. A case that either sheet hides is none."""
        predictions, truth = self.pair.predictions, self.pair.truth
        hidden_truth, hidden_predictions = (
            np.zeros(len(self.label_rows), dtype=bool),
            np.zeros(len(self.matches), dtype=bool),
        )
        if self.options.hidden_rows is False:
            hidden_predictions = np.isin(predictions.body.lines, list(predictions.table.grid.hidden_lines))
            # A label goes with its predictions only if all of them are hidden.
            hidden_truth[self.matches[hidden_predictions]] = True
            hidden_truth[self.matches[~hidden_predictions]] = False
            hidden_truth[:-1] |= np.isin(self._truth.lines, list(truth.table.grid.hidden_lines))
            hidden_truth[-1] = False
        return ~hidden_predictions & ~hidden_truth.take(self.matches), self._truth_rows.cases & ~hidden_truth[
            :-1
        ] & ~self._headers

    def _runs(self) -> list[tuple[dict[int | None, str], Places]]:
        """Each model or run among the predictions: the cells that name it, and the truth's rows that it matches.

        They are kept apart because each must answer for every label.
        """
        pair, matched = self.pair, self.in_view & (self.matches >= 0)
        wanted = {column.in_predictions: values for column, values in self._conditions}
        chosen = {pair.predictions.place(name) for name in self.options.model}
        run_columns = {}
        for name, j, k in self.columns:
            if j is None or k is not None or pair.predicts(j, self.options):
                continue
            named = lexicon.MODEL.fullmatch(" ".join(words_of(name))) and not self._holds_the_predictions(j)
            if named or j in wanted or j in chosen:
                column = pair.predictions.body.column(j)
                if _parts_runs(column.codes[matched], self.matches[matched]):
                    run_columns[j] = column
        if not run_columns:
            return [({}, self.matches[matched])]
        for j, column in run_columns.items():
            if j in wanted:
                matched &= _meets(column, wanted[j])
        places = np.flatnonzero(matched)
        runs = numbered([column.codes[places] for column in run_columns.values()], len(places))
        if not len(places) or runs.max() >= _MOST_RUNS:
            return [({}, self.matches[places])]
        rows_by_run = (places[runs == run] for run in range(runs.max() + 1))
        return [
            ({j: c.values[c.codes[rows[0]]] for j, c in run_columns.items()}, self.matches[rows])
            for rows in rows_by_run
        ]

    def _holds_the_predictions(self, column: int) -> bool:
        """Whether a column with a name such as "model" holds what the model gave, and not the model's name."""
        pair = self.pair
        elsewhere = any(pair.predicts(j, self.options) for j in range(len(pair.predictions.names)) if j != column)
        return pair.may_predict(column, self.options) and not elsewhere

    def _check_matches(self) -> None:
        """Refuse tables that have no id in common, or that are matched by position and differ in length."""
        predictions, truth, key = self.pair.predictions, self.pair.truth, self.pair.key
        if not key and len(self._prediction_ids) != len(self._truth_ids):
            raise InputError(
                f"{predictions.title} has {counted(len(self._prediction_ids), 'row')} and {truth.title} has "
                f"{len(self._truth_ids):,}, so they cannot be matched by position. Give each row its id.",
                "on",
            )
        if self.matches.max() < 0:
            prediction_examples, truth_examples = (
                listed(side.table.values(j)[:3]) for side, j in zip((predictions, truth), key[0], strict=True)
            )
            raise InputError(
                f"No row of {predictions.title} matches one of {truth.title} by {self._key_text}: the first has "
                f"{prediction_examples or 'blanks'}, and the second {truth_examples or 'blanks'}. Write the ids alike, "
                "or match by another column.",
                "on",
            )

    def _check_overlap(self) -> None:
        """Ask about a key that was only guessed, if most rows of both tables find no partner."""
        matched = int((self.matches >= 0).sum())
        if 2 * matched < min(len(self._prediction_ids), int(self._truth_rows.cases.sum())) and not any(self.options.on):
            predictions, truth = self.pair.predictions.title, self.pair.truth.title
            keys = self.pair.matched_on(self.options)
            raise Question(
                f"By {self._key_text}, {predictions} and {truth} have only {counted(matched, 'row')} in common, and "
                "most rows of each have no partner. The ids may be written differently, or be of other cases.",
                [Choice("Match them all the same", {"on": keys if len(keys) > 1 else keys[0]})],
            )

    def _check_conflicts(self) -> None:
        """Ask for a wider key if over a quarter of the ids have two labels. A few such ids are only slips."""
        conflicts, truth = self._conflict_count, self.pair.truth
        if conflicts > max(1, int(self._truth_rows.cases.sum()) // 4):
            keys = self.pair.matched_on(self.options)
            shared = [n for n in truth.names if self.pair.predictions.place(n) is not None and n not in keys]
            suggested = [name for name in shared if name != truth.names[self.pair.actual]][:3]
            raise Question(
                f"In {truth.title}, {conflicts:,} values of {self._key_text} come with different labels, "
                f"{self._example(self._truth_rows.conflicts)}. Give each case one label, match by more columns, or "
                "choose its rows with where.",
                [Choice(f"Match by {quoted(name)} too", {"on": [*keys, name]}) for name in suggested] + [EACH_LABEL],
            )

    @property
    def _conflict_count(self) -> int:
        """How many ids have different labels in the truth."""
        return int(np.count_nonzero(self.label_rows[:-1] < 0))

    @property
    def _key_text(self) -> str:
        return listed(self.pair.key_names) or "position"

    def _example(self, rows: Places) -> str:
        """The id and the line of the first of some rows of the truth, as a phrase."""
        (row,) = self._truth.rows(rows[:1])
        cells = ", ".join(row.at(k) for _, k in self.pair.key)
        return f"such as {quoted(cells)} on line {row.line:,}" if cells else f"from line {row.line:,}"

    def notes(self) -> list[str]:
        """Sentences on how the rows were matched, and on every row that had no partner or was a repeat."""
        predictions, truth = self.pair.predictions.title, self.pair.truth.title
        notes = [f"The predictions in {predictions} were matched with the labels in {truth} by {self._key_text}."]
        books = (side for side in (self.pair.predictions, self.pair.truth) if side.sheets.names[1:])
        notes += [f"Of the sheets in {side.title}, {quoted(side.sheets.chosen)} was read." for side in books]
        if len(rows := np.unique(np.concatenate([rows for _, rows in self.unanswered]))):
            some = " from one run or more" if len(self.unanswered) > 1 else ""
            notes.append(
                f"{counted(len(rows), 'label')} in {truth} had no prediction{some}, {self._example(rows)}. "
                f"Where a line is given for such a row, it is that of {truth}."
            )
        if number := int(np.count_nonzero(self.in_view & (self.matches < 0))):
            notes.append(f"{counted(number, 'row')} of {predictions} had no label in {truth}.")
        matches = self.matches[self.in_view & (self.matches >= 0)]
        again = len(matches) - int(np.count_nonzero(np.bincount(matches)))
        if again and len(self.unanswered) == 1 and not self._conditions:
            notes.append(f"{counted(again, 'row')} of {predictions} repeated an id, and each was counted.")
        if len(rows := self._truth_rows.repeats):
            notes.append(
                f"{counted(len(rows), 'row')} of {truth} repeated an id and {was(len(rows))} not counted again, "
                f"{self._example(rows)}."
            )
        if number := self._conflict_count:
            notes.append(
                f"{counted(number, 'id')} came twice in {truth} with different labels, and so {was(number)} taken to "
                f"have none, {self._example(self._truth_rows.conflicts)}."
            )
        if self.options.hidden_rows is False:
            notes.append("The cases that either sheet hides were left out.")
        return notes


def _meets(column: Column, values: list[str]) -> Mask:
    """Which rows have one of these values."""
    return column.mapped([is_among(class_name(text), values) for text in column.values])


def _parts_runs(codes: Codes, matches: Places) -> bool:
    """Whether a column may name runs: it has just one value, or several for the same case.

    A column that describes the cases, such as a group, varies only from case to case.
    """
    of_case = np.zeros(matches.max(initial=0) + 1, dtype=codes.dtype)
    of_case[matches] = codes
    return bool((codes == codes[:1]).all() or (of_case[matches] != codes).any())
