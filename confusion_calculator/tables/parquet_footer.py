"""A Parquet file's footer, for what arro3 cannot be asked: the number of rows, and to ignore the writer's types.

The footer is a record in Thrift's compact protocol, and the number of rows is its third field.
"""

import io
import os
from typing import IO

from confusion_calculator.core.errors import InputError

DAMAGED = "The Parquet file is damaged or cut short. Export it again."
_ROWS_FIELD = 3
_STOP, _TRUE, _FALSE, _BYTE, _I16, _I32, _I64, _DOUBLE, _BINARY, _LIST, _SET, _MAP, _STRUCT = range(13)


def rows_in(file: IO[bytes]) -> int:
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
    """Passes over a record's fields, up to the wanted number if it has that."""
    field = 0
    while (header := file.read(1)[0]) != _STOP:
        field = field + (header >> 4) if header >> 4 else _number(file) >> 1
        if field == wanted:
            return _number(file) >> 1
        _pass_over(file, header & 15)
    return None


def _pass_over(file: IO[bytes], kind: int) -> None:
    if kind in (_I16, _I32, _I64):
        _number(file)
    elif kind in (_BYTE, _DOUBLE, _BINARY):
        file.seek(_number(file) if kind == _BINARY else 8 if kind == _DOUBLE else 1, os.SEEK_CUR)
    elif kind == _STRUCT:
        _fields(file)
    elif kind == _LIST and (header := file.read(1)[0]) & 15 == _STRUCT:
        for _ in range(header >> 4 if header >> 4 < 15 else _number(file)):
            _fields(file)
    elif kind not in (_TRUE, _FALSE):
        raise ValueError


def _number(file: IO[bytes]) -> int:
    """Seven bits to a byte. A signed number is stored doubled."""
    number = 0
    for shift in range(0, 70, 7):
        number |= ((byte := file.read(1)[0]) & 127) << shift
        if byte < 128:
            return number
    raise ValueError
