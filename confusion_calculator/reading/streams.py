"""Counts long text piece by piece, so that memory stays flat however many rows there are.

polars counts each piece without holding the GIL. A piece that it could misread goes to the standard
library instead, which is slower and is what short texts are read with.
"""

import codecs
import csv
import io
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TYPE_CHECKING

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.phrases import size_text
from confusion_calculator.reading import case_table, layouts, structured
from confusion_calculator.reading.case_table import SAMPLE_ROWS, CaseTable, Tally, column_names, count_rows
from confusion_calculator.reading.cases import read_cases
from confusion_calculator.reading.finding import refuse_wide_matrix, refuse_wide_print
from confusion_calculator.reading.grids import chosen_columns
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Reading

if TYPE_CHECKING:
    import polars as pl

CHUNK = 2**22
_PIECES_AT_ONCE = 2
_HEAD_LINES = 2 * SAMPLE_ROWS


def _pieces(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Runs of whole lines, with one kind of line end."""
    carried = b""
    for chunk in chunks:
        if b"\r" in chunk:
            chunk = chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if b"\0" in chunk:
            chunk = chunk.replace(b"\0", b"")
        end = chunk.rfind(b"\n") + 1
        if len(carried) + (chunk.find(b"\n") if end else len(chunk)) > layouts.MAX_LINE_LENGTH:
            raise _endless()
        if end:
            yield b"".join((carried, memoryview(chunk)[:end]))
            carried = b""
        carried += chunk[end:]
    yield carried


def _lines(piece: bytes) -> Iterator[str]:
    return (line.decode(errors="replace") for line in io.BytesIO(piece))


def _endless() -> InputError:
    return InputError(
        f"A line is longer than {size_text(layouts.MAX_LINE_LENGTH)}, or a quotation mark is never closed. "
        "A text this long must be CSV, TSV or JSON Lines, with one line for each case."
    )


def read_long_text(text: str, options: ReadOptions) -> Reading:
    return read_stream((text[at : at + CHUNK].encode() for at in range(0, len(text), CHUNK)), options)


def read_stream(chunks: Iterable[bytes], options: ReadOptions) -> Reading:
    """Reads UTF-8 text that comes in chunks, which may be cut anywhere."""
    pieces = _pieces(chunks)
    first = next(pieces).removeprefix(codecs.BOM_UTF8)
    try:
        if structured.is_json_lines("".join(islice(_lines(first), 10))):
            return read_cases(_json_lines(first, pieces), options)
        return read_cases(_separated(first, pieces, options), options)
    except csv.Error:
        raise _endless() from None


def _json_lines(first: bytes, rest: Iterator[bytes]) -> CaseTable:
    records = list(islice(structured.records_of(_lines(first)), SAMPLE_ROWS))
    keys, *sample = structured.records_grid(records)

    def count(columns: Sequence[int]) -> Tally:
        from confusion_calculator.reading.frames import count_json_lines

        tally: Tally = Counter()
        wanted = [keys[j] for j in columns]
        plain = all(any(key in record for record in records) for key in wanted)
        for piece in chain([first], rest):
            if not (plain and count_json_lines(piece, wanted, tally)):
                cells = map(structured.flat, structured.records_of(_lines(piece)))
                rows = ([*(record.get(key, "") for key in wanted), "case"] for record in cells)
                count_rows(rows, range(len(wanted)), len(wanted) + 1, tally)
        return tally

    return CaseTable(column_names(keys, len(keys)), sample, count)


def _separated(first: bytes, rest: Iterator[bytes], options: ReadOptions) -> CaseTable:
    head = "".join(islice(_lines(first), _HEAD_LINES))
    separator = next(iter(layouts.separators(head)), "|" if "|" in head[:5000] else None)
    if separator is None or head.lstrip().startswith(("[", "{")):
        refuse_wide_print(head)
        raise InputError(
            "A text this long is read only as a table with a row for each case. "
            "Save it as CSV, TSV, JSON Lines or Parquet."
        )
    lines = io.BytesIO(first)
    texts = (line.decode(errors="replace") for line in lines)
    rows, ends = [], [0]
    for row in islice(layouts.split_rows(texts, separator), _HEAD_LINES):
        rows.append(row)
        ends.append(lines.tell())
    layouts.mend_header(rows)
    top, has_header = case_table.named_header(rows, chosen_columns(options)), True
    if top is None:
        refuse_wide_matrix(rows)
        top, has_header = case_table.plain_header(rows)
    table = case_table.from_grid(rows, top, has_header)
    body = chain([first[ends[top + has_header] :]], rest)
    width = len(rows[top])
    return CaseTable(table.names, table.sample, lambda columns: _count(body, separator, width, columns), has_header)


def _count(pieces: Iterator[bytes], separator: str, width: int, columns: Sequence[int]) -> Tally:
    from confusion_calculator.reading.frames import add_groups, end_of_regular_rows, group_separated

    tally: Tally = Counter()

    def count_slowly(texts: Iterable[bytes]) -> None:
        lines = chain.from_iterable(map(_lines, texts))
        count_rows(layouts.split_rows(lines, separator), columns, width, tally)

    def settle(leave: int) -> None:
        while len(running) > leave:
            data, job = running.popleft()
            if (groups := job.result()) is None:
                count_slowly([data])
            else:
                add_groups(groups, tally)

    carried = b""
    running: deque[tuple[bytes, Future[pl.DataFrame | None]]] = deque()
    # The next piece is read while earlier ones are counted.
    with ThreadPoolExecutor(_PIECES_AT_ONCE) as pool:
        for piece in pieces:
            carried += piece
            end = end_of_regular_rows(carried, separator)
            if end is None or len(carried) - end > layouts.MAX_LINE_LENGTH:
                # After a stray quotation mark, only a reader that goes through in order knows where rows end.
                break
            data, carried = carried[:end], carried[end:]
            running.append((data, pool.submit(group_separated, data, separator, width, columns)))
            settle(_PIECES_AT_ONCE)
        settle(0)
    count_slowly(chain([carried], pieces))
    return tally
