"""Reading a request's body from a temporary file that is gone before the reply leaves."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from flask import abort, current_app

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.limits import MAX_PASTE_BYTES, MEGABYTE
from confusion_calculator.core.typed import parse_count
from confusion_calculator.reading import read_file
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Reading
from webapp.link import Query
from webapp.web.form import last
from webapp.web.guards import too_large

# Large reads may not take every server thread, or nobody's typing would be answered.
LARGE_READS = 3
_large_reads = threading.BoundedSemaphore(LARGE_READS)


def read_options(fields: Query) -> ReadOptions:
    sizes = fields.get("class_sizes", [])
    if any(not text.strip() for text in sizes):
        raise InputError("A class size is missing. Give a number for each class.", "class_sizes")
    return ReadOptions(
        actual=last(fields, "actual") or None,
        predicted=last(fields, "predicted") or None,
        second=last(fields, "second") if "second" in fields else None,
        count=last(fields, "count") if "count" in fields else None,
        sheet=last(fields, "sheet") or None,
        keep_totals=last(fields, "keep_totals") == "true",
        exact_names=last(fields, "exact_names") == "true",
        class_sizes=tuple(parse_count(text, "class_sizes") for text in sizes) or None,
    )


def read_stream(stream: IO[bytes], options: ReadOptions) -> Reading:
    limit = current_app.config["MAX_UPLOAD_BYTES"]
    with TemporaryDirectory(prefix="confusion-calculator-") as folder:
        path = Path(folder, "upload")
        with path.open("wb") as file:
            shutil.copyfileobj(stream, file, MEGABYTE)
        size = path.stat().st_size
        if size > limit:
            raise too_large("upload", limit)
        with _turn(size):
            return read_file(path, replace(options, max_bytes=limit))


@contextmanager
def _turn(size: int) -> Iterator[None]:
    if size <= MAX_PASTE_BYTES:
        yield
        return
    if not _large_reads.acquire(blocking=False):
        abort(429, "The server is busy with other large files. Try again in a moment.")
    try:
        yield
    finally:
        _large_reads.release()
