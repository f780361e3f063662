"""A Parquet file's footer, for what arro3 cannot be asked: the number of rows, and to ignore the writer's types.

The footer is a record in Thrift's compact protocol, and the number of rows is its third field.
"""

import io
import os
from typing import IO

from confusion_calculator.core.errors import InputError

DAMAGED = "The Parquet file is damaged or cut short. Export it again."
_ROWS_FIELD = 3
# Thrift's codes for the types of fields.
_STOP, _TRUE, _FALSE, _BYTE, _I16, _I32, _I64, _DOUBLE, _BINARY, _LIST, _SET, _MAP, _STRUCT = range(13)


def rows_in(file: IO[bytes]) -> int:
    """The number of rows that a Parquet file's footer states. Refuses a file whose footer is damaged."""
    try:
        file.seek(-8, os.SEEK_END)
        size, mark = int.from_bytes(file.read(4), "little"), file.read()
        file.seek(-8 - size, os.SEEK_END)
        rows = _fields(file, _ROWS_FIELD) if mark == b"PAR1" else None
    except (IndexError, OSError, OverflowError, RecursionError, ValueError):
        rows = None
    if rows is None:
        raise InputError(DAMAGED)
    return rows


def without_arrow_types(file: IO[bytes]) -> IO[bytes]:
    """A copy in which parsers do not find the writer's note of Arrow's types, and so go by Parquet's own."""
    file.seek(0)
    return io.BytesIO(b"ARROW:ignore".join(file.read().rsplit(b"ARROW:schema", 1)))


def _fields(file: IO[bytes], wanted: int | None = None) -> int | None:
    """Read through a record's fields, and return the integer in the `wanted` one. None if the record ends first."""
    field = 0
    while (header := file.read(1)[0]) != _STOP:
        # The upper four bits are the step from the last field's number, or 0 if the number follows in full.
        field = field + (header >> 4) if header >> 4 else _number(file) >> 1
        if field == wanted:
            return _number(file) >> 1
        _pass_over(file, header & 15)
    return None


def _pass_over(file: IO[bytes], kind: int) -> None:
    """Skip one value of this type. Raises ValueError for a type that is not expected before the number of rows."""
    if kind in (_I16, _I32, _I64):
        _number(file)
    elif kind == _BINARY:
        file.seek(_number(file), os.SEEK_CUR)
    elif kind in (_BYTE, _DOUBLE):
        file.seek(8 if kind == _DOUBLE else 1, os.SEEK_CUR)
    elif kind == _STRUCT:
        _fields(file)
    elif kind == _LIST and (header := file.read(1)[0]) & 15 == _STRUCT:
        # The upper four bits are the list's length, or 15 if that follows in full.
        for _ in range(header >> 4 if header >> 4 < 15 else _number(file)):
            _fields(file)
    elif kind not in (_TRUE, _FALSE):
        raise ValueError


def _number(file: IO[bytes]) -> int:
    """Read a varint, which has seven bits to a byte. A signed number is stored doubled, and is not halved here."""
    number = 0
    for shift in range(0, 70, 7):
        byte = file.read(1)[0]
        number |= (byte & 127) << shift
        if byte < 128:
            return number
    raise ValueError
