"""Tells what a file is by its content, and hands it to the source for that kind."""

import gzip
import os
import zlib
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import IO

from confusion_calculator.core.errors import InputError, TooLargeError
from confusion_calculator.core.limits import MAX_PASTE_BYTES
from confusion_calculator.core.phrases import size_text
from confusion_calculator.reading.decide import read_any_length, read_text
from confusion_calculator.reading.messages import READABLE
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Reading
from confusion_calculator.reading.sources.encodings import Decoder, encoding_of
from confusion_calculator.reading.sources.packed import head_of, is_packed, is_parquet, read_capped
from confusion_calculator.reading.sources.text import Text

_DEFAULTS = ReadOptions()
_SHRINK = "Keep only the label columns, or use the command line."
_SLIGHT_SIZE = 2**16
_TAR_MARK_AT = 257
_GZIP = b"\x1f\x8b"
_OTHER_KINDS = {
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a"): "This is a picture, and numbers are not read from those.",
    (b"%PDF-",): "This is a PDF, and numbers are not read from those.",
    (_GZIP, b"\xfd7zXZ", b"7z\xbc\xaf", b"\x28\xb5\x2f\xfd"): "This file is compressed. Unpack it first.",
}


def read_file(source: Path | IO[bytes], options: ReadOptions = _DEFAULTS) -> Reading:
    """The matrix in a file on disk, named or open, of any supported kind. Raises as read_text does."""
    try:
        with source.open("rb") if isinstance(source, Path) else nullcontext(source) as file:
            reading = _read(file, options)
    except (gzip.BadGzipFile, zlib.error, EOFError):
        raise InputError("The compressed file is damaged or cut short. Unpack it, or compress it again.") from None
    except OSError as fault:
        raise InputError(f"The file cannot be opened: {fault.strerror or 'it is unreadable'}.") from None
    if options.on_progress:
        options.on_progress(1.0)
    return reading


def is_slight(start: bytes, size: int) -> bool:
    """Whether a read is sure to be brief: a short text, which unpacks to nothing larger."""
    return size <= _SLIGHT_SIZE and not is_packed(start) and not start.startswith(_GZIP)


def _read(file: IO[bytes], options: ReadOptions) -> Reading:
    size, limit = file.seek(0, os.SEEK_END), options.max_bytes
    if limit is not None and size > limit:
        raise TooLargeError(f"The file is over the limit of {size_text(limit)}. {_SHRINK}")
    head = head_of(file)
    if is_packed(head):
        return read_capped(_read_packed, [file], options)

    def progress() -> None:
        if options.on_progress:
            options.on_progress(min(file.tell() / size, 0.99))

    if not head.startswith(_GZIP):
        return _read_text(file, options, progress)
    with gzip.GzipFile(fileobj=file, mode="rb") as unpacked:
        head = unpacked.read(512)
        if is_packed(head) or head.startswith(b"ustar", _TAR_MARK_AT):
            raise InputError(f"This file is a compressed archive or workbook. Unpack it first. {READABLE}")
        # The size that the file states may be false, and skipping through it is far faster than counting.
        if limit is not None and unpacked.seek(limit + 1) > limit:
            raise TooLargeError(f"The file unpacks to over the limit of {size_text(limit)}. {_SHRINK}")
        unpacked.seek(0)
        return _read_text(unpacked, options, progress)


def _read_packed(files: Sequence[IO[bytes]], options: ReadOptions) -> Reading:
    if is_parquet(head_of(files[0])):
        from confusion_calculator.reading.sources.parquet import read
    else:
        from confusion_calculator.reading.sources.workbooks import read
    return read(files[0], options)


def _read_text(file: IO[bytes] | gzip.GzipFile, options: ReadOptions, progress: Callable[[], None]) -> Reading:
    head = file.read(MAX_PASTE_BYTES + 1)
    for marks, what in _OTHER_KINDS.items():
        if head.startswith(marks):
            raise InputError(f"{what} {READABLE}")
    if (encoding := encoding_of(head, options)) is None:
        raise InputError(f"This file is not a table, or not text. {READABLE}")
    decoder = Decoder(encoding, head, options)
    if len(head) <= MAX_PASTE_BYTES:
        return decoder.checked(partial(read_text, head.decode(encoding, "replace"), options))
    del head
    return decoder.checked(partial(read_any_length, Text(partial(decoder.chunks, file, progress)), options))
