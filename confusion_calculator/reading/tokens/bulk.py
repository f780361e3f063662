"""Counts long text in pieces with polars, which is fast and leaves other threads free to run.

It only counts plain rows of one line each. At anything else it gives up, and the rows are counted one by one.
Columns are taken by position, so that no name is ever read as a pattern.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl

from confusion_calculator.core.limits import MAX_SCORE
from confusion_calculator.reading.grid import MAX_COMBINATIONS, Tally
from confusion_calculator.reading.score_cells import SCORED, ScoreCells
from confusion_calculator.reading.sources.text import Text

POLARS_ERRORS = (pl.exceptions.PolarsError, pl.exceptions.PanicException)
_PIECES_AT_ONCE = 2
# The groups of a piece's rows, and how many lines it has.
Groups = tuple[pl.DataFrame, int]


def grouped(
    frame: pl.LazyFrame, keys: Sequence[pl.Expr], scores: ScoreCells | None, kept: pl.Expr | None = None
) -> pl.DataFrame:
    """Each combination of the keys' values, then its number of rows, the place of the first, and any scores."""
    names = [f"key{k}" for k in range(len(keys))]
    frame = frame.select(*map(pl.Expr.alias, keys, names), kept=True if kept is None else kept)
    numbers = {f"score{k}": _number(pl.col(names[k]), scores) for k in scores.places} if scores else {}
    if scores:
        # A score that polars cannot read stays in the key, for a closer look.
        plain = pl.all_horizontal(pl.col(name).abs() <= MAX_SCORE for name in numbers)
        marked = {names[k]: pl.when(plain).then(pl.lit(SCORED)).otherwise(names[k]) for k in scores.places}
        frame = frame.with_columns(**numbers).with_columns(**marked)
    rows = frame.with_row_index().filter("kept").group_by(names)
    return rows.agg(pl.len(), pl.col("index").min(), *numbers).collect(engine="streaming")


def _number(text: pl.Expr, scores: ScoreCells) -> pl.Expr:
    text = text.str.strip_suffix("%") if scores.percent else text
    if scores.style.decimal_comma:
        text = pl.when(~text.str.contains(".", literal=True)).then(text.str.replace(",", ".", literal=True))
    return text.cast(pl.Float64, strict=False)


def add(tally: Tally, groups: pl.DataFrame, first_line: int, scores: ScoreCells | None) -> None:
    groups = groups.sort("index").head(MAX_COMBINATIONS + 1)
    lists = groups.select(pl.col("^score.*$")).get_columns()
    for i, (*cells, rows, place) in enumerate(groups.select(pl.exclude("^score.*$")).iter_rows()):
        key = tuple([cell if cell == SCORED else (cell or "").strip() for cell in cells])
        if scores and key[1] == SCORED:
            scores.add(key, np.column_stack([column[i].to_numpy() for column in lists]))
        elif scores:
            key = scores.take(key, rows)
        tally.setdefault(key, [0, first_line + place])[0] += rows


def count(text: Text, after: int, group: Callable[[bytes], Groups | None], scores: ScoreCells | None) -> Tally | None:
    tally: Tally = {}
    line = after + 1
    try:
        for found in _in_order(group, _pieces_after(text, after)):
            if found is None or (scores and found[0].height > MAX_COMBINATIONS):
                return None
            add(tally, found[0], line, scores)
            line += found[1]
            if len(tally) > MAX_COMBINATIONS:
                break
    except POLARS_ERRORS:
        return None
    return tally


def _pieces_after(text: Text, lines: int) -> Iterator[bytes]:
    for piece in text.pieces():
        if lines:
            *skipped, piece = piece.split(b"\n", lines)
            lines -= len(skipped)
        if piece:
            yield piece


def _in_order(group: Callable[[bytes], Groups | None], pieces: Iterator[bytes]) -> Iterator[Groups | None]:
    """The next piece is read while earlier ones are counted."""
    with ThreadPoolExecutor(_PIECES_AT_ONCE) as pool:
        running = deque([pool.submit(group, next(pieces, b"\n"))])
        for piece in pieces:
            running.append(pool.submit(group, piece))
            if len(running) > _PIECES_AT_ONCE:
                yield running.popleft().result()
        yield from (job.result() for job in running)


def group_separated(
    separator: str, quotes: bool, width: int, columns: Sequence[int], scores: ScoreCells | None, data: bytes
) -> Groups | None:
    codes = np.frombuffer(data, dtype=np.uint8)
    quoted = quotes and b'"' in data
    if quoted and not _quotes_are_plain(data, separator):
        return None
    # A cell past the header's last shows that a row's labels may have shifted.
    schema = {f"c{j}": pl.String for j in range(width + 1)}
    header = separator.join(schema).encode() + b"\n"
    frame = pl.scan_csv(header + data, separator=separator, quote_char='"' if quoted else None, schema=schema)
    keys = [pl.nth(j) for j in columns]
    groups = grouped(frame, [*keys, pl.nth(width).is_not_null()], scores)
    lines = int(groups["len"].sum())
    marks = codes == ord(separator)
    if quoted:
        marks &= ~np.logical_xor.accumulate(codes == ord('"'))
    if groups.to_series(len(keys)).any() or np.count_nonzero(marks) > (width - 1) * lines:
        return None
    if groups.select(_is_blank(len(keys)).any()).item():
        # Only the other columns tell an empty line from a case with no labels.
        return grouped(frame, keys, scores, ~_is_blank(width)), lines
    return groups.drop(f"key{len(keys)}"), lines


def _quotes_are_plain(data: bytes, separator: str) -> bool:
    """Whether every quotation mark opens or closes a cell, and every quoted cell ends on its own line."""
    codes = np.frombuffer(b"\n" + data + b"\n", dtype=np.uint8)
    marks = np.flatnonzero(codes == ord('"'))
    edge = np.zeros(256, dtype=bool)
    edge[[ord(separator), ord("\n"), ord('"')]] = True
    at_edges = edge[codes[marks[::2] - 1]].all() and edge[codes[marks[1::2] + 1]].all()
    return bool(at_edges) and not (np.searchsorted(marks, np.flatnonzero(codes == ord("\n"))) % 2).any()


def _is_blank(width: int) -> pl.Expr:
    return pl.all_horizontal(pl.nth(range(width)).fill_null("").str.strip_chars() == "")


def group_json_lines(keys: Sequence[str], scores: ScoreCells | None, data: bytes) -> Groups | None:
    frame = pl.read_ndjson(data, schema=dict.fromkeys(keys, pl.String))
    groups = grouped(frame.lazy(), [pl.nth(k) for k in range(len(keys))], scores)
    # polars has its own way to write lists, fractions and long numbers, and passes over empty lines.
    odd = pl.any_horizontal(pl.nth(range(len(keys))).str.contains(r"^[\[{]|^-?\d+[.e]|^-?\d{16}")).any()
    return None if groups.select(odd).item() or frame.height < data.count(b"\n") else (groups, frame.height)
