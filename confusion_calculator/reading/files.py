"""Tells what a file is by its content, and hands it to the reader for that kind."""

import codecs
import gzip
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from io import BufferedIOBase
from pathlib import Path

import charset_normalizer

from confusion_calculator.core.errors import InputError, TooLargeError
from confusion_calculator.core.limits import MAX_PASTE_BYTES, MEGABYTE
from confusion_calculator.core.phrases import size_text
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Reading
from confusion_calculator.reading.streams import CHUNK, read_stream
from confusion_calculator.reading.text import read_text

# What Excel and everything else save. UTF-32 is listed so that its byte-order mark is not taken for text.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_READABLE = "Give CSV, TSV, XLSX, XLS, ODS, JSON, JSON Lines or Parquet, or paste the numbers as text."
_SHRINK = "Keep only the label columns, or use the command line."
_TAR_MARK_AT = 257
_GZIP = b"\x1f\x8b"
_OTHER_KINDS = {
    (
        b"\x89PNG",
        b"\xff\xd8\xff",
        b"GIF87a",
        b"GIF89a",
    ): "This is a picture, and numbers are not read from those.",
    (b"%PDF-",): "This is a PDF, and numbers are not read from those.",
    (
        _GZIP,
        b"\xfd7zXZ",
        b"7z\xbc\xaf",
        b"\x28\xb5\x2f\xfd",
    ): "This file is compressed. Unpack it first.",
}
# Text has the odd control character, but not three close together.
_BINARY = re.compile(r"(?:[\x01-\x08\x0e-\x1a].{0,16}){3}", re.DOTALL)
# Honest workbooks pack to a tenth of their size, and the most repetitive to a few hundredths.
_MOST_PACKING = 400
_HARMLESS_SIZE = 50 * MEGABYTE
_MOST_PARTS = 10_000


def read_file(path: Path, options: ReadOptions) -> Reading:
    try:
        reading = _read(path, options)
    except OSError as fault:
        raise InputError(f"The file cannot be opened: {fault.strerror or 'it is unreadable'}.") from None
    if options.on_progress:
        options.on_progress(1.0)
    return reading


def _read(path: Path, options: ReadOptions) -> Reading:
    size = path.stat().st_size
    if options.max_bytes is not None and size > options.max_bytes:
        raise TooLargeError(f"The file is over the limit of {size_text(options.max_bytes)}. {_SHRINK}")
    with path.open("rb") as file:
        head = file.read(8)
        if _is_container(head):
            from confusion_calculator.reading.isolation import read_isolated

            unpacked = _unpacked_size(path, size, options.max_bytes) if head.startswith(b"PK") else 2 * size
            return read_isolated("parquet" if head.startswith(b"PAR1") else "workbook", path, unpacked, options)

        def progress() -> None:
            if options.on_progress:
                options.on_progress(min(file.tell() / size, 1.0))

        file.seek(0)
        return (_read_gzip if head.startswith(_GZIP) else _read_plain)(file, options, progress)


def _is_container(head: bytes) -> bool:
    """Whether a file starts as a workbook or as Parquet does."""
    return head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) or (head[:4] == b"PAR1" and head[4:5] < b" ")


def _read_gzip(file: BufferedIOBase, options: ReadOptions, progress: Callable[[], None]) -> Reading:
    try:
        with gzip.GzipFile(fileobj=file) as unpacked:
            head = unpacked.read(512)
            if _is_container(head) or head.startswith(b"ustar", _TAR_MARK_AT):
                raise InputError(f"This file is a compressed archive or workbook. Unpack it first. {_READABLE}")
            # The size that the file states may be false, and skipping through it is far faster than counting.
            if options.max_bytes is not None and unpacked.seek(options.max_bytes + 1) > options.max_bytes:
                raise TooLargeError(f"The file unpacks to over the limit of {size_text(options.max_bytes)}. {_SHRINK}")
            unpacked.seek(0)
            return _read_plain(unpacked, options, progress)
    except (gzip.BadGzipFile, zlib.error, EOFError):
        raise InputError("The compressed file is damaged or cut short. Unpack it, or compress it again.") from None


def _read_plain(file: BufferedIOBase, options: ReadOptions, progress: Callable[[], None]) -> Reading:
    head = file.read(MAX_PASTE_BYTES)
    for marks, what in _OTHER_KINDS.items():
        if head.startswith(marks):
            raise InputError(f"{what} {_READABLE}")
    if not file.read(1):
        return read_text(str(_decoded(head)), options)
    return read_stream(_chunks(file, _decoded(_whole_characters(head)).encoding, progress), options)


def _chunks(file: BufferedIOBase, encoding: str, progress: Callable[[], None]) -> Iterator[bytes]:
    file.seek(0)
    decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
    while chunk := file.read(CHUNK):
        yield chunk if encoding == "utf_8" else decoder.decode(chunk).encode()
        progress()


def _decoded(data: bytes) -> charset_normalizer.CharsetMatch:
    # Tables look like noise to a judge of prose, which then takes UTF-8 for Windows-1252. With one character
    # to judge and no threshold, it goes by the byte-order mark, or else by whether the bytes are valid UTF-8.
    text = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, steps=1, chunk_size=1, threshold=float("inf"), preemptive_behaviour=False
    ).best()
    if text is None or _BINARY.search(str(text), 0, 4096):
        raise InputError(f"This file is not a table, or not text saved as UTF-8. {_READABLE}")
    return text


def _whole_characters(head: bytes) -> bytes:
    """The start of a file, cut where no character of any of the encodings is split."""
    ends = range(len(head), len(head) - 4096, -2)
    return head[: next((end for end in ends if head[end - 1] < 0x80), len(head))]


def _unpacked_size(path: Path, size: int, limit: int | None) -> int:
    try:
        with zipfile.ZipFile(path) as archive:
            parts = archive.infolist()
            unpacked = sum(part.file_size for part in parts)
            if unpacked > max(_HARMLESS_SIZE, _MOST_PACKING * size) or (limit is not None and unpacked > limit):
                raise TooLargeError(
                    f"The workbook unpacks to {size_text(unpacked)}, which is too large for a file of "
                    f"{size_text(size)}. Save the sheet as CSV."
                )
            if not any(part.filename.startswith("xl/") or part.filename == "content.xml" for part in parts):
                raise InputError(f"This is an archive or a document, not a workbook. {_READABLE}")
            deflated = all(part.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts)
            # A part that is larger than it claims fails its checksum here, before a parser can trust it.
            if deflated and len(parts) <= _MOST_PARTS and archive.testzip() is None:
                return unpacked
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
        pass
    raise InputError("The workbook is damaged or cut short. Save it again, or save it as CSV.")
