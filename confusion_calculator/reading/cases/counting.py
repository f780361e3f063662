"""Counts a table's rows by their cells in some columns, and gathers numbers and ids in the same pass."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np

from confusion_calculator.core.cases import Codes
from confusion_calculator.core.scores import Floats
from confusion_calculator.reading.cases import ids
from confusion_calculator.reading.cases.headers import LaterHeaders
from confusion_calculator.reading.cases.number_style import NumberStyle
from confusion_calculator.reading.cases.shifted import check_row
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.cases.vectors import Vector
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.tables.cells import Places
from confusion_calculator.tables.column import Column, texts_of
from confusion_calculator.tables.table import Conversion, Fetched, Table
from confusion_calculator.tables.tally import RowTally

CellsKey = tuple[str, ...]
# The keys of rows that are no cases whatever their cells hold. No cell has a line break at its start.
HEADER: CellsKey = ("\nheader",)
HIDDEN: CellsKey = ("\nhidden",)
# Stands in a key for any number, so that rows do not need an entry each for their different scores.
GATHERED = "\ngathered"
# Counting stops at this many combinations of values, which only ids, scores or free text reach.
MAX_COMBINATIONS = 300_000


@dataclass(frozen=True, eq=False)
class Counted:
    """A table's rows, tallied by some columns."""

    table: Table
    columns: tuple[int, ...]
    tally: RowTally
    # For each of the tally's entries, its cells in those columns.
    keys: list[CellsKey]
    # Each row's line in the file.
    lines: Places
    # For each column of numbers, each row's number or NaN.
    numbers: dict[int, Floats]
    # For each column of ids, each row's code.
    identities: dict[int, Codes]
    # False if counting stopped at MAX_COMBINATIONS.
    is_whole: bool


def count(
    table: CaseTable,
    columns: Sequence[int],
    options: ReadOptions,
    numbers: Sequence[int] = (),
    identities: Sequence[int] = (),
    if_repeated: Sequence[int] = (),
    vectors: Iterable[Vector] = (),
) -> Counted:
    """Count the rows by their cells in `columns`, which start with the actual and the predicted one.

    In the same pass, the columns of `numbers` and `vectors` are gathered as floats, and those of `identities` as codes.
    Those in `if_repeated` are gathered as codes only if some value comes twice. A column of numbers may also be among
    `columns`, and then its part of the key is GATHERED or blank.
    """
    conversions: dict[int, Conversion] = dict.fromkeys([*identities, *if_repeated], ids.short_keys_of)
    conversions |= {j: NumberStyle(table.values(j)).numbers for j in numbers}
    for vector in vectors:
        conversions, numbers = conversions | vector.conversions, [*numbers, *vector.columns]
    hidden = list(table.grid.hidden_lines) if options.hidden_rows is False else []
    # Headers and shifted cells are those of the file, which has none of the columns that were worked out.
    written = [table.written_columns(j) for j in (*columns, *conversions)]
    firsts = [sources[0] for sources in written]
    headers = LaterHeaders(table.as_written, list(dict.fromkeys([*firsts, *chain.from_iterable(written)])))
    check = partial(check_row, table.as_written, options, firsts[:2])

    def counted_from(body: Table) -> Counted:
        texts = [j for j in columns if j not in numbers]
        fetched = body.columns(texts, conversions, most_values=MAX_COMBINATIONS, check=check)
        arrays = fetched.converted
        tally, keys = _tallied(fetched, columns, hidden)
        repeated = [*identities, *(j for j in if_repeated if ids.any_repeat(arrays[j]))]
        codes = {j: ids.codes_of([arrays[j]]) for j in repeated}
        floats, is_whole = {j: arrays[j] for j in numbers}, fetched.is_whole and len(keys) <= MAX_COMBINATIONS
        return Counted(body, tuple(columns), tally, keys, fetched.lines, floats, codes, is_whole)

    counted = counted_from(table.body)
    if _mark_headers(counted, headers) - {headers.columns}:
        # A later header has its columns in another order, so the rows under it are realigned and counted again.
        counted = counted_from(table.widened(Table.of_rows(table.as_written.body.names, headers.realigned)))
        _mark_headers(counted, headers)
    return counted


def _tallied(fetched: Fetched, columns: Sequence[int], hidden_lines: list[int]) -> tuple[RowTally, list[CellsKey]]:
    """The rows' tally by these columns, and its entries' keys as far as the limit."""
    filled = {j: ~np.isnan(fetched.converted[j]) for j in columns if j in fetched.converted}
    parts = [Column(filled[j].view(np.int8), ["", GATHERED]) if j in filled else fetched.coded[j] for j in columns]
    codes = [part.codes for part in parts]
    if hidden_lines:
        codes.append(np.isin(fetched.lines, hidden_lines).view(np.int8))
    tally = RowTally.of(codes)
    firsts = tally.firsts[: MAX_COMBINATIONS + 1]
    keys: list[CellsKey] = list(zip(*(texts_of(part.take(firsts)) for part in parts), strict=True))
    for entry in np.flatnonzero(np.isin(fetched.lines[firsts], hidden_lines)):
        keys[entry] = HIDDEN
    return tally, keys


def _mark_headers(counted: Counted, headers: LaterHeaders) -> set[tuple[int, ...]]:
    """Give the rows that repeat the header the key HEADER, and return where each has the columns in use."""
    uses: Counter[str] = Counter()
    for key, rows in zip(counted.keys, counted.tally.sizes.tolist(), strict=False):
        uses[key[0]] += rows
    suspects = headers.suspects(uses)
    entries = [entry for entry, key in enumerate(counted.keys) if key[0] in suspects and key != HIDDEN]
    firsts = counted.table.rows(counted.tally.firsts[entries])
    entries = [entry for entry, row in zip(entries, firsts, strict=True) if headers.columns_under(row)]
    for entry in entries:
        counted.keys[entry] = HEADER
    rows = counted.table.rows(np.flatnonzero(np.isin(counted.tally.entries, entries))) if entries else []
    return set(filter(None, map(headers.columns_under, rows)))
