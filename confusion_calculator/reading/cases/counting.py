"""Counts a table's rows by their cells in some columns, and gathers others, in the same way at any size."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from confusion_calculator.core.cases import Mask
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.scores import Floats
from confusion_calculator.reading.bulk.batches import Batch, batched, batches_at, read_ahead
from confusion_calculator.reading.bulk.cells import Cells, Hashes, Places, mixed
from confusion_calculator.reading.bulk.gathering import Identities, NumberStyle
from confusion_calculator.reading.bulk.numbering import UNKNOWN, Codes, Numbering
from confusion_calculator.reading.bulk.rising import Rising
from confusion_calculator.reading.cases.headers import LaterHeaders
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.grid import MAX_COMBINATIONS, Row, Spanning, Tally
from confusion_calculator.reading.messages import never_closed
from confusion_calculator.reading.numbers import Typed
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question

Key = tuple[str, ...]
# The keys of rows that are no cases whatever their cells hold. No cell has a line break at its start.
HEADER: Key = ("\nheader",)
HIDDEN: Key = ("\nhidden",)
# Stands in a key for a number or an identity that was gathered.
GATHERED = "\ngathered"
_HASH_OF_HIDDEN = 1


@dataclass(frozen=True, eq=False)
class Counted:
    """Past MAX_COMBINATIONS, it is unfinished. The arrays have a value for each row, and a row's place is its index."""

    columns: tuple[int, ...]
    tally: Tally
    # The place of each row's key in the tally. Empty unless a column was gathered or each row was asked for.
    entries: Codes
    # By column. A blank is NaN among numbers, and UNKNOWN among identities.
    numbers: dict[int, Floats]
    identities: dict[int, Codes]
    styles: dict[int, NumberStyle]
    # Goes through the rows again.
    batches: Callable[[], Iterable[Batch]]

    def key_of(self, row: Row) -> Key:
        def part(column: int, cell: str) -> str:
            if column in self.styles:
                return GATHERED * (self.styles[column].number(cell) is not None)
            if column in self.identities:
                return GATHERED * int(Identities().add(Cells.of([cell]))[0] != UNKNOWN)
            return cell

        return tuple(part(j, row.at(j)) for j in self.columns)

    def rows(self, places: Sequence[int] | Places) -> list[Row]:
        rising, order = np.unique(np.asarray(places, dtype=np.intp), return_inverse=True)
        rows = [row for batch in batches_at(self.batches(), rising) for row in batch.every_row()]
        return [rows[i] for i in order]


def count(
    table: CaseTable,
    columns: Sequence[int],
    options: ReadOptions,
    numbers: Sequence[int] = (),
    identities: Sequence[int] = (),
    if_repeated: Sequence[int] = (),
    *,
    each_row: bool = False,
) -> Counted:
    """`columns` make a row's key, and start with the actual and the predicted one.

    A gathered column may be among them, and then its part of the key is GATHERED or blank. Those `if_repeated` are
    gathered as identities too, unless they are seen to have no value twice. `each_row` keeps every row's entry,
    even if nothing is gathered.
    """
    if_repeated = [j for j in if_repeated if j not in table.grid.distinct_columns]
    gathered = (*numbers, *identities, *if_repeated)
    headers = LaterHeaders(table, [*columns, *(j for j in gathered if j not in columns)])
    try:
        counter = _Counter(table, columns, options, numbers, identities, headers, each_row)
        counter.rising = {j: Rising(j, stored=isinstance(table.sample[0].at(j), Typed)) for j in if_repeated}
        return counter.run(lambda: batches_of(table))
    except _MayRepeatError as found:
        rest = [j for j in if_repeated if j not in found.args]
        return count(table, columns, options, numbers, [*identities, *found.args], rest, each_row=each_row)
    except _MovedColumnsError:
        counter = _Counter(
            table, columns, options, numbers, [*identities, *if_repeated], headers, each_row, aligned=True
        )
        return counter.run(lambda: batched(headers.realigned(table.rows()), table.width))


def batches_of(table: CaseTable) -> Iterable[Batch]:
    grid = table.grid
    if grid.in_bulk and table.sample and not (grid.is_short or table.fills_down):
        return grid.in_bulk(table.sample[0].line, table.width)
    return batched(table.rows(), table.width)


class _MovedColumnsError(Exception):
    """A later header has the columns in another order."""


class _MayRepeatError(Exception):
    """The ids in some columns, which are its arguments, have stopped rising."""


class _Growing:
    """An array that is added to without being held twice."""

    def __init__(self, kind: DTypeLike) -> None:
        self._kind, self._data = np.dtype(kind), bytearray()

    def add(self, values: NDArray[Any]) -> None:
        self._data += np.ascontiguousarray(values, dtype=self._kind).data

    def whole(self) -> NDArray[Any]:
        return np.frombuffer(self._data, dtype=self._kind)


class _Counter:
    def __init__(
        self,
        table: CaseTable,
        columns: Sequence[int],
        options: ReadOptions,
        numbers: Sequence[int],
        identities: Sequence[int],
        headers: LaterHeaders,
        each_row: bool,
        aligned: bool = False,
    ) -> None:
        self.table, self.columns, self.options, self.headers = table, tuple(columns), options, headers
        self.aligned = aligned
        self.rising: dict[int, Rising] = {}
        self.hidden = np.array(sorted(table.grid.hidden_lines if options.hidden_rows is False else ()), dtype=np.intp)
        self.styles = {j: NumberStyle(table.values(j)) for j in numbers}
        self.identities = {j: Identities() for j in identities}
        self.numbers = {j: _Growing(np.float64) for j in numbers}
        self.codes = {j: _Growing(np.int32) for j in identities}
        self.entries = _Growing(np.int32)
        self.keeps_entries = each_row or bool(numbers or identities)
        # Rows are first told apart by their bytes. Several such kinds may have one key, as " a" and "a" do.
        self.kinds, self.entry_of_kind = Numbering(), np.zeros(0, dtype=np.int32)
        self.places: dict[Key, int] = {}
        self.first_lines: list[int] = []
        self.rows = np.zeros(0, dtype=np.int64)

    def run(self, batches: Callable[[], Iterable[Batch]]) -> Counted:
        with read_ahead(batches()) as coming:
            for batch in coming:
                for row in batch.unusual():
                    check_row(row, self.table.width, self.options, self.columns[0], self.headers.labels)
                if fallen := [j for j, ids in self.rising.items() if not ids.goes_on_in(batch)]:
                    raise _MayRepeatError(*fallen)
                self._add(batch)
                if len(self.places) > MAX_COMBINATIONS:
                    break
        found = zip(self.places, self.rows.tolist(), self.first_lines, strict=True)
        return Counted(
            self.columns,
            {key: [rows, line] for key, rows, line in found},
            self.entries.whole(),
            {j: numbers.whole() for j, numbers in self.numbers.items()},
            {j: codes.whole() for j, codes in self.codes.items()},
            self.styles,
            batches,
        )

    def _add(self, batch: Batch) -> None:
        filled = self._gather(batch)
        cells = {j: batch.cells(j) for j in self.columns if j not in filled}
        hashes: Hashes = np.zeros(len(batch), dtype=np.uint64)
        for j in self.columns:
            hashes += cells[j].hashes() if j in cells else filled[j]
            mixed(hashes)
        hidden = np.isin(batch.lines, self.hidden) if len(self.hidden) else np.zeros(len(batch), dtype=bool)
        hashes[hidden] = _HASH_OF_HIDDEN
        kinds, firsts = self.kinds.add(hashes)
        if len(firsts):
            parts = [
                cells[j].at(firsts).texts() if j in cells else [GATHERED * has for has in filled[j][firsts].tolist()]
                for j in self.columns
            ]
            self._add_kinds(batch, firsts, zip(*parts, strict=True), hidden)
        entries = self.entry_of_kind.take(kinds)
        for row in batch.rows(np.flatnonzero(entries == self.places[HEADER])) if HEADER in self.places else ():
            self._is_header(row)
        rows = np.bincount(entries, minlength=len(self.places)).astype(np.int64)
        rows[: len(self.rows)] += self.rows
        self.rows = rows
        if self.keeps_entries:
            self.entries.add(entries)

    def _gather(self, batch: Batch) -> dict[int, Mask]:
        """Gives, for each gathered column, the rows that have a value."""
        filled: dict[int, Mask] = {}
        for j, identities in self.identities.items():
            self.codes[j].add(codes := identities.add(batch.cells(j)))
            filled[j] = codes != UNKNOWN
        for j, style in self.styles.items():
            self.numbers[j].add(numbers := batch.numbers(j, style))
            filled[j] = ~np.isnan(numbers)
        return filled

    def _add_kinds(self, batch: Batch, firsts: Places, keys: Iterable[Key], hidden: Mask) -> None:
        entries = []
        for key, place, line in zip(keys, firsts.tolist(), batch.lines.take(firsts).tolist(), strict=True):
            if hidden[place]:
                key = HIDDEN
            elif self.headers.may_be_in(key[0]) and self._is_header(*batch.rows(np.array([place]))):
                key = HEADER
            if key not in self.places:
                self.places[key] = len(self.places)
                self.first_lines.append(line)
            entries.append(self.places[key])
        self.entry_of_kind = np.concatenate([self.entry_of_kind, entries], dtype=np.int32, casting="unsafe")

    def _is_header(self, row: Row) -> bool:
        columns = self.headers.columns_under(row, row.at(self.columns[0]))
        if columns and columns != self.headers.columns and not self.aligned:
            raise _MovedColumnsError
        return bool(columns)


def check_row(row: Row, width: int, options: ReadOptions, actual: int, labels: set[str]) -> None:
    """Refuses a row whose cells may have shifted. `labels` are some that the column `actual` is known to hold."""
    if type(row) is Spanning:
        _check_quotes(row, width, options, actual, labels)
    if any(row[width:]):
        raise InputError(
            f"The row on line {row.line:,}, which starts with {quoted(', '.join(row[:4]))}, has more cells "
            "than the header, so its labels may have shifted. Put quotation marks around values that hold "
            "the separator, or name every column."
        )


def _check_quotes(row: Spanning, width: int, options: ReadOptions, actual: int, labels: set[str]) -> None:
    """Lines that are shaped like the other rows are cases, which a stray quotation mark would swallow."""
    shaped = all(len(cells) == width for cells in row.lines)
    cases = sum(cells[actual] in labels for cells in row.lines) if shaped else 0
    if row.closed and (cases < 2 or options.quotes):
        return
    choices = [Choice("Quotation marks are only text", {"quotes": "false"})]
    if row.closed:
        message = f"The quoted text that starts on line {row.line:,} takes in lines that look like rows of their own."
        raise Question(message, [*choices, Choice("It is all one text", {"quotes": "true"})])
    raise Question(never_closed(row.line), choices) if cases else InputError(never_closed(row.line))
