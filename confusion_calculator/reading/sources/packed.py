"""Workbooks and Parquet files, which may unpack to any size. Each is checked first, and an upload read under a cap."""

import os
import sys
import zipfile
import zlib
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import IO

from confusion_calculator.core.errors import InputError, TooLargeError
from confusion_calculator.core.limits import MEGABYTE
from confusion_calculator.core.phrases import size_text
from confusion_calculator.reading.messages import READABLE, SHEET_TOO_LARGE
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Reading
from confusion_calculator.tables.parquet_footer import rows_in

# The first bytes of XLSX and ODS, which are zip archives, and of XLS.
_ZIP_SIGNATURE = b"PK\x03\x04"
XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
# A browser has no processes. There the page ends the whole worker instead.
HAS_PROCESSES = sys.platform != "emscripten"
# What a child process is allowed: a base, and more in proportion to the files' unpacked size.
_BASE_MEMORY, _MOST_MEMORY, _MEMORY_PER_BYTE = 400 * MEGABYTE, 3000 * MEGABYTE, 12
_BASE_SECONDS, _BYTES_PER_SECOND = 60, MEGABYTE
# Honest workbooks pack to a tenth of their size, and the most repetitive to a few hundredths.
_MOST_PACKING, _HARMLESS_SIZE, _MOST_PARTS = 400, 50 * MEGABYTE, 10_000
# The least that a case takes as text, "0,1" and a line end, by which a Parquet file's unpacked size is judged.
_BYTES_PER_CASE = 4
_PARQUET_TOO_LARGE = (
    "The Parquet file unpacks to far more than its size, too large to read. "
    "Save only the label columns, or count the pairs of labels first."
)


def is_parquet(head: bytes) -> bool:
    """Whether a file's first bytes are those of Parquet, and not of a text that starts with "PAR1"."""
    return head[:4] == b"PAR1" and head[4:5] < b" "


def is_workbook(head: bytes) -> bool:
    """Whether a file's first bytes are those of XLSX, ODS or XLS. Any zip archive passes."""
    return head.startswith((_ZIP_SIGNATURE, XLS_SIGNATURE))


def is_packed(head: bytes) -> bool:
    """Whether a file's first bytes are those of Parquet or a workbook."""
    return is_parquet(head) or is_workbook(head)


def head_of(file: IO[bytes]) -> bytes:
    """A file's first eight bytes. The file is left at its start."""
    file.seek(0)
    head = file.read(8)
    file.seek(0)
    return head


def read_capped(
    read: Callable[[Sequence[IO[bytes]], ReadOptions], Reading], files: Sequence[IO[bytes]], options: ReadOptions
) -> Reading:
    """Check the sizes of some files, of which one or more is packed, and return what `read` makes of them.

    An upload, which is told by `options.max_bytes` being set, is read in a child process with limits on memory and
    time.
    """
    unpacked = sum(_unpacked_size(file, options.max_bytes) for file in files)
    if options.max_bytes is None or not HAS_PROCESSES:
        return read(files, options)
    from confusion_calculator.reading.sources import isolation
    from confusion_calculator.reading.sources.spooling import on_disk

    has_workbook = any(is_workbook(head_of(file)) for file in files)
    memory = min(_BASE_MEMORY + _MEMORY_PER_BYTE * unpacked, _MOST_MEMORY)
    seconds = _BASE_SECONDS + unpacked / _BYTES_PER_SECOND
    with ExitStack() as stack:
        files = [stack.enter_context(on_disk(file)) for file in files]
        reading = isolation.run(read, files, replace(options, on_progress=None), memory, seconds)
    if reading is None:
        raise TooLargeError(SHEET_TOO_LARGE if has_workbook else _PARQUET_TOO_LARGE)
    return reading


def _unpacked_size(file: IO[bytes], limit: int | None) -> int:
    """About how many bytes a file unpacks to. Refuses one that is too large or damaged, or a zip of something else."""
    head, size = head_of(file), file.seek(0, os.SEEK_END)
    if is_parquet(head):
        rows = rows_in(file)
        if limit is not None and rows * _BYTES_PER_CASE > limit:
            raise TooLargeError(
                f"The file unpacks to {rows:,} rows, over the limit of {size_text(limit)}. "
                "Count the pairs of labels first, or use the command line."
            )
        return max(2 * size, rows * _BYTES_PER_CASE)
    if not head.startswith(_ZIP_SIGNATURE):
        return 2 * size
    with suppress(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError, OSError):
        archive = zipfile.ZipFile(file)
        parts = archive.infolist()
        unpacked = sum(part.file_size for part in parts)
        if unpacked > max(_HARMLESS_SIZE, _MOST_PACKING * size) or (limit is not None and unpacked > limit):
            raise TooLargeError(
                f"The workbook unpacks to {size_text(unpacked)}, which is too large for a file of "
                f"{size_text(size)}. Save the sheet as CSV."
            )
        if not any(part.filename.startswith("xl/") or part.filename == "content.xml" for part in parts):
            raise InputError(f"This is an archive or a document, not a workbook. {READABLE}")
        deflated = all(part.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts)
        placed = all(0 <= part.header_offset < size for part in parts)
        # A part that is larger than it claims fails its checksum here, before a parser can trust it.
        if deflated and placed and len(parts) <= _MOST_PARTS and archive.testzip() is None:
            return unpacked
    raise InputError("The workbook is damaged or cut short. Save it again, or save it as CSV.")
