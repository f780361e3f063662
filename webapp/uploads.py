"""Reading what a request brings, a few at a time, from a file that has no name and so cannot be left behind."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import IO

from flask import abort, current_app, request
from werkzeug.datastructures import FileStorage

from confusion_calculator.core.limits import MEGABYTE
from confusion_calculator.core.matrix import tidy_label
from confusion_calculator.reading import Input, Reading, ReadOptions, is_slight, read_files, read_text
from confusion_calculator.reading.sources.packed import head_of
from confusion_calculator.reading.sources.spooling import spooled
from webapp.guards import too_large
from webapp.hosting import ON_PROGRESS

# Reads may not take every server thread, or nobody's typing would be answered.
READS_AT_ONCE, READS_WAITING = 3, 6
_LONGEST_WAIT = 10
_reading = threading.BoundedSemaphore(READS_AT_ONCE)
_admitted = threading.BoundedSemaphore(READS_AT_ONCE + READS_WAITING)
_BUSY = "The server is busy with other files. Try again in a moment."


def read_stream(stream: IO[bytes], options: ReadOptions) -> Reading:
    """Reads a request's body as one file."""
    start = stream.read(MEGABYTE)
    with _turn(is_slight(start, len(start))), spooled(stream, start) as file:
        return _read([Input("", file)], [file.seek(0, os.SEEK_END)], options)


def read_parts(parts: Sequence[FileStorage], options: ReadOptions) -> Reading:
    """Reads a form's file, or its two in either order: the predictions and the truth."""
    sizes = [part.stream.seek(0, os.SEEK_END) for part in parts]
    with _turn(all(is_slight(head_of(part.stream), size) for part, size in zip(parts, sizes, strict=True))):
        return _read([Input(tidy_label(part.filename or ""), part.stream) for part in parts], sizes, options)


def _read(inputs: list[Input], sizes: list[int], options: ReadOptions) -> Reading:
    if sum(sizes) > (limit := current_app.config["MAX_UPLOAD_BYTES"]):
        raise too_large("upload", limit)
    return read_files(inputs, replace(options, max_bytes=limit, on_progress=request.environ.get(ON_PROGRESS)))


def read_paste(text: str, options: ReadOptions) -> Reading:
    """Reads pasted text."""
    with _turn(is_slight(b"", len(text))):
        return read_text(text, options)


@contextmanager
def _turn(slight: bool) -> Iterator[None]:
    """Waits for a turn to read. A short plain text costs no more than typing does, and does not queue."""
    if slight:
        yield
        return
    with _holding(_admitted, 0), _holding(_reading, _LONGEST_WAIT):
        yield


@contextmanager
def _holding(places: threading.BoundedSemaphore, wait: float) -> Iterator[None]:
    if not places.acquire(timeout=wait):
        abort(429, _BUSY)
    try:
        yield
    finally:
        places.release()
