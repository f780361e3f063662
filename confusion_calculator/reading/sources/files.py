"""Tells what a file is by its content, and hands it to the source for that kind."""

import gzip
import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from confusion_calculator.core.errors import InputError, TooLargeError
from confusion_calculator.core.phrases import size_text
from confusion_calculator.reading.decide import candidates, decide, read_any_length, read_text
from confusion_calculator.reading.grid import Grid
from confusion_calculator.reading.messages import READABLE, faults_named
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Reading, Sheets
from confusion_calculator.reading.sources.encodings import read_decoded
from confusion_calculator.reading.sources.packed import head_of, is_packed, is_parquet, is_workbook, read_capped
from confusion_calculator.tables.text import Text
from confusion_calculator.tables.text_file import TextFile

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


class Input(NamedTuple):
    """A file to read, and the name by which messages call it."""

    name: str
    # A file on disk, named or open. One of two inputs may also be a table that is already in memory.
    source: Path | IO[bytes] | Grid


def read_file(source: Path | IO[bytes], options: ReadOptions = _DEFAULTS) -> Reading:
    """Read a file of any supported kind. Raises as read_text does."""
    return read_files([Input("", source)], options)


def read_files(inputs: Sequence[Input], options: ReadOptions = _DEFAULTS) -> Reading:
    """The reading of one file, or of two that hold the predictions and their actual classes.

    `options.truth`, if it is set, says which is which.
    """
    if not 1 <= len(inputs) <= 2:
        raise InputError(f"Give one file, or two with the predictions and the truth, not {len(inputs):,}.")
    if len(inputs) == 1 and (options.truth or any(options.on)):
        key = "truth" if options.truth else "on"
        raise InputError(f"{key} is for two files, the predictions and the truth, but only one was given.", key)
    with _unpacking(), ExitStack() as stack:
        names = [name or f"file {number}" for number, (name, _) in enumerate(inputs, 1)]
        sources = [stack.enter_context(given.open("rb")) if isinstance(given, Path) else given for _, given in inputs]
        files = [source for source in sources if not isinstance(source, Grid)]
        if options.max_bytes is not None and sum(file.seek(0, os.SEEK_END) for file in files) > options.max_bytes:
            raise TooLargeError(f"The file is over the limit of {size_text(options.max_bytes)}. {_SHRINK}")
        if len(files) == len(sources) and any(is_packed(head_of(file)) for file in files):
            reading = read_capped(partial(_read, names), files, options)
        else:
            reading = _read(names, sources, options)
    if options.on_progress:
        options.on_progress(1.0)
    return reading


def is_slight(start: bytes, size: int) -> bool:
    """Whether a read is sure to be brief: a short text, which unpacks to nothing larger."""
    return size <= _SLIGHT_SIZE and not is_packed(start) and not start.startswith(_GZIP)


@contextmanager
def _unpacking() -> Iterator[None]:
    """Turn a failure to open or decompress a file into an InputError."""
    try:
        yield
    except (gzip.BadGzipFile, zlib.error, EOFError):
        raise InputError("The compressed file is damaged or cut short. Unpack it, or compress it again.") from None
    except OSError as fault:
        raise InputError(f"The file cannot be opened: {fault.strerror or 'it is unreadable'}.") from None


def _read(names: Sequence[str], sources: Sequence[IO[bytes] | Grid], options: ReadOptions) -> Reading:
    """Read one open file as the kind that it is, or join two."""
    if len(sources) > 1:
        return _read_two(names, sources, options)
    source = _opened(sources[0], options)
    if isinstance(source, Grid):
        return decide(candidates([source], options), options)
    if isinstance(source, TextFile):
        return read_decoded(partial(_read_text, source, options), {source: ""}, options)
    from confusion_calculator.reading.sources import workbooks

    return workbooks.read(source, options)


def _read_text(file: TextFile, options: ReadOptions) -> Reading:
    """Read a text file in its present encoding. A short one is read as a paste is."""
    text = file.text()
    return read_text(text, options) if isinstance(text, str) else read_any_length(text, options)


def _read_two(names: Sequence[str], sources: Sequence[IO[bytes] | Grid], options: ReadOptions) -> Reading:
    """Read the predictions and the truth from two files of any kinds, and join them."""
    from confusion_calculator.reading.joining.joined import read_joined
    from confusion_calculator.reading.joining.sides import Side, grids_in

    def side(name: str, source: Grid | TextFile | IO[bytes], sheet: str) -> Side:
        sheets = Sheets()
        if isinstance(source, Grid):
            grids = [source]
        elif isinstance(source, TextFile):
            text = source.text()
            grids = grids_in(Text.of(text) if isinstance(text, str) else text, options)
        else:
            from confusion_calculator.reading.sources import workbooks

            grid, sheets = workbooks.table_in(source, sheet, optional=len(options.sheet) == 1)
            grids = [grid]
        return Side.of(name, grids, options, sheets._replace(file=name))

    def read() -> Reading:
        sides = []
        for name, source, sheet in zip(names, opened, wanted_sheets, strict=True):
            with faults_named(name), _unpacking():
                sides.append(side(name, source, sheet))
        return read_joined(sides, options)

    # A sheet that is named only once is for whichever file has it.
    wanted_sheets = options.sheet[-2:] if len(options.sheet) > 1 else ("".join(options.sheet),) * 2
    opened = []
    for name, source in zip(names, sources, strict=True):
        with faults_named(name), _unpacking():
            opened.append(_opened(source, options))
    texts = {source: name for name, source in zip(names, opened, strict=True) if isinstance(source, TextFile)}
    return read_decoded(read, texts, options)


def _opened(source: IO[bytes] | Grid, options: ReadOptions) -> Grid | TextFile | IO[bytes]:
    """A file as a grid if it is Parquet, as itself if it is a workbook, and otherwise as text.

    Refuses pictures, PDFs and compressed files other than gzip.
    """
    if isinstance(source, Grid) or is_workbook(start := head_of(source)):
        return source
    if is_parquet(start):
        from confusion_calculator.tables import parquet

        return Grid.of_table(parquet.table_in(source, options.on_progress))
    size, furthest = source.seek(0, os.SEEK_END), 0

    def progress() -> None:
        nonlocal furthest
        furthest = max(furthest, source.tell())
        if options.on_progress:
            options.on_progress(min(furthest / size, 0.99))

    source.seek(0)
    file = TextFile(_unpacked(source, options.max_bytes) if start.startswith(_GZIP) else source, progress)
    for signatures, explanation in _OTHER_KINDS.items():
        if file.head.startswith(signatures):
            raise InputError(f"{explanation} {READABLE}")
    return file


def _unpacked(file: IO[bytes], limit: int | None) -> gzip.GzipFile:
    """The contents of a gzip file. Refuses an archive or a workbook within it, or more bytes than the limit."""
    unpacked = gzip.GzipFile(fileobj=file, mode="rb")
    head = unpacked.read(512)
    if is_packed(head) or head.startswith(b"ustar", _TAR_MARK_AT):
        raise InputError(f"This file is a compressed archive or workbook. Unpack it first. {READABLE}")
    # The size that the file states may be false, and skipping through it is far faster than counting.
    if limit is not None and unpacked.seek(limit + 1) > limit:
        raise TooLargeError(f"The file unpacks to over the limit of {size_text(limit)}. {_SHRINK}")
    unpacked.seek(0)
    return unpacked
