"""Long JSON Lines. msgspec checks each piece against the keys and types seen so far, and arro3 reads those that pass.

arro3 alone would not do: it passes over a key that it was not told of, and cuts 1.5 down to 1 in a column of integers.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from types import NoneType
from typing import Annotated, Any

import msgspec
import numpy as np
from arro3.core import DataType, Field, RecordBatch, Schema
from arro3.io import read_json

from confusion_calculator.tables.arrow import leaves_of, piece_of
from confusion_calculator.tables.records import JsonObject, flat, names_in, records_in, rows_of
from confusion_calculator.tables.rows import DEEPEST_FIELD, Typed
from confusion_calculator.tables.table import Piece, Selection, Table, pieces_of
from confusion_calculator.tables.text import Text, lines_in

_REFUSALS = (ValueError, RecursionError, msgspec.DecodeError)
# Python writes this for a missing number, and neither parser takes it.
_NAN = re.compile(rb'NaN(?:(?<=[^\\]": NaN)|(?<=[^\\]":NaN))(?=[,}])')
# An inner object with more keys than this is a map, such as one from words to their odds, and no record.
_MOST_FIELDS = 100
# How many items of each list are looked at to tell their type.
_ITEMS_SEEN = 10
# For the kinds of value that a key may have besides null: its type for msgspec, and for Arrow.
_TYPES: dict[frozenset[type], tuple[Any, DataType]] = {
    frozenset(): (None, DataType.string()),
    frozenset([str]): (str | None, DataType.string()),
    frozenset([bool]): (bool | None, DataType.bool()),
    frozenset([int]): (Annotated[int, msgspec.Meta(ge=-(2**63), le=2**63 - 1)] | None, DataType.int64()),
    frozenset([float]): (float | None, DataType.float64()),
    frozenset([int, float]): (float | None, DataType.float64()),
}


def table_in(text: Text, first_records: Sequence[JsonObject]) -> Table:
    """A table with a column for each key that any record has."""
    examples = list(first_records)
    odd_starts = set(_odd_pieces(text, examples))
    names, schema = names_in(map(flat, examples)), Schema(_types_of(examples)[1])
    uses = Counter(leaf.name.strip() for leaf in leaves_of(schema))
    leaves = {leaf.name: leaf for leaf in leaves_of(schema) if uses[leaf.name] == 1}

    def pieces(columns: Sequence[int], selection: Selection) -> Iterator[Piece]:
        wanted = [leaves[names[j]] for j in columns if names[j] in leaves]
        tops = sorted({leaf.top for leaf in wanted})
        for piece, lines in _numbered_pieces(text):
            plain = len(wanted) == len(columns) and lines.start not in odd_starts
            batch = _batch_of(piece, len(lines), [schema.field(top) for top in tops]) if plain else None
            if batch is None:
                rows = rows_of(records_in(lines_in(piece), lines.start), names)
                yield from pieces_of(rows, len(names), columns, selection)
            else:
                yield piece_of(batch, tops, wanted, lines.start, selection)

    return Table(names, pieces)


def _numbered_pieces(text: Text) -> Iterator[tuple[bytes, range]]:
    """Each piece of the text, with NaN rewritten as null, and the numbers of its lines."""
    lines = range(1)
    for piece in text.pieces_from(1):
        lines = range(lines.stop, lines.stop + np.count_nonzero(np.frombuffer(piece, np.uint8) == ord("\n")))
        yield _NAN.sub(b"null", piece) if b"NaN" in piece else piece, lines


def _odd_pieces(text: Text, examples: list[JsonObject]) -> Iterator[int]:
    """The first line of each piece that has other keys or types than the example records.

    Such a piece's records with new keys are added to `examples`.
    """
    names, decoder = set(names_in(map(flat, examples))), msgspec.json.Decoder(_types_of(examples)[0])
    for piece, lines in _numbered_pieces(text):
        with suppress(*_REFUSALS):
            if len(decoder.decode_lines(piece)) == len(lines):
                continue
        yield lines.start
        refused = ("" if _fits(decoder, line) else line for line in lines_in(piece))
        for k, (_, record) in enumerate(records_in(refused, lines.start)):
            # The first is taken for its types too.
            if k == 0 or not names.issuperset(flat(record)):
                examples.append(record)
                names.update(flat(record))
        names, decoder = set(names_in([names])), msgspec.json.Decoder(_types_of(examples)[0])


def _fits(decoder: "msgspec.json.Decoder[Any]", line: str) -> bool:
    """Whether a line has only the keys and types that the decoder expects."""
    with suppress(*_REFUSALS):
        return bool(decoder.decode(line))
    return False


def _types_of(records: Sequence[JsonObject], depth: int = DEEPEST_FIELD) -> tuple[Any, list[Field]]:
    """A type that msgspec decodes only from records like these, and Arrow's fields for those keys that are plain."""
    members: dict[str, list[Any]] = {}
    for record in records:
        for key, value in record.items():
            members.setdefault(key, []).append(value)
    checked_fields, fields = [], []
    # msgspec cannot name a field by a key that JSON has to escape.
    for k, key in enumerate(key for key in members if key.isprintable() and not {'"', "\\"} & set(key)):
        checked_type, arrow_type = _type_of(members[key], depth - 1)
        checked_fields.append((f"field{k}", checked_type, msgspec.field(default=None, name=key)))
        if arrow_type:
            fields.append(Field(key, arrow_type))
    return msgspec.defstruct("Checked", checked_fields, forbid_unknown_fields=True, gc=False), fields


def _type_of(values: list[Any], depth: int) -> tuple[Any, DataType | None]:
    """The type of such values for msgspec, and for Arrow if they are plain."""
    kinds = frozenset(map(_kind_of, values)) - {NoneType}
    if kinds == {dict} and depth and len(set().union(*filter(None, values))) <= _MOST_FIELDS:
        checked_type, fields = _types_of(list(filter(None, values)), depth)
        return checked_type | None, DataType.struct(fields) if fields else None
    if kinds == {list} and depth:
        checked_type, arrow_type = _type_of([item for items in filter(None, values) for item in items[:_ITEMS_SEEN]], 0)
        if arrow_type:
            return list[checked_type] | None, DataType.list(Field("item", arrow_type))  # type: ignore[valid-type]
    return _TYPES.get(kinds, (msgspec.Raw, None))


def _kind_of(value: Any) -> type:
    """A value's type, where numbers are still kept as their text."""
    if isinstance(value, Typed):
        return int if value.removeprefix("-").isdecimal() else float
    return type(value)


def _batch_of(piece: bytes, rows: int, fields: list[Field]) -> RecordBatch | None:
    """Some fields of a piece as Arrow's batch, or None if arro3 refuses it. Its errors have no class of their own."""
    with suppress(Exception):
        return next(iter(read_json(piece, Schema(fields), batch_size=rows)))
    return None
