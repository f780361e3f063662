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

from confusion_calculator.core.limits import MAX_PASTE_BYTES, MEGABYTE
from confusion_calculator.reading import Reading, ReadOptions, read_file
from webapp.guards import too_large

# Large reads may not take every server thread, or nobody's typing would be answered.
LARGE_READS = 3
_large_reads = threading.BoundedSemaphore(LARGE_READS)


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
