"""Reads packed files in a process of their own, under a cap on memory and time.

A small workbook or Parquet file can ask its parser for any amount of memory, and a failed allocation aborts
the process. Here that ends only the child. The child's standard input is the open file itself, so the file
needs no name, and the child ends when its parent does.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
import zipfile
import zlib
from base64 import b64decode, b64encode
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

import psutil

from confusion_calculator.core.errors import InputError, TooLargeError
from confusion_calculator.core.limits import MEGABYTE
from confusion_calculator.core.phrases import size_text
from confusion_calculator.reading.messages import SHEET_TOO_LARGE
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Reading
from confusion_calculator.reading.sources.files import READABLE

_REQUEST = "CONFUSION_CALCULATOR_READ"
_BASE_MEMORY, _MOST_MEMORY, _MEMORY_PER_BYTE = 400 * MEGABYTE, 3000 * MEGABYTE, 12
_BASE_SECONDS, _BYTES_PER_SECOND = 60, MEGABYTE
_WATCH_SECONDS = 0.02
_OUT_OF_MEMORY = 3
# Honest workbooks pack to a tenth of their size, and the most repetitive to a few hundredths.
_MOST_PACKING, _HARMLESS_SIZE, _MOST_PARTS = 400, 50 * MEGABYTE, 10_000
_PARQUET_TOO_LARGE = (
    "The Parquet file unpacks to far more than its size, too large to read. "
    "Save only the label columns, or count the pairs of labels first."
)


def read_isolated(file: IO[bytes], head: bytes, size: int, options: ReadOptions) -> Reading:
    parquet = head.startswith(b"PAR1")
    unpacked = _unpacked_size(file, size, options.max_bytes) if head.startswith(b"PK") else 2 * size
    memory, seconds = _BASE_MEMORY + _MEMORY_PER_BYTE * unpacked, float("inf")
    if options.max_bytes is not None:
        memory, seconds = min(memory, _MOST_MEMORY), _BASE_SECONDS + unpacked / _BYTES_PER_SECOND
    too_large, started = TooLargeError(_PARQUET_TOO_LARGE if parquet else SHEET_TOO_LARGE), time.monotonic()
    environment = {
        _REQUEST: b64encode(pickle.dumps((os.getpid(), parquet, replace(options, on_progress=None)))).decode(),
        # The child finds its modules where this process did, and never in the folder it happens to start in.
        "PYTHONPATH": os.pathsep.join(str(Path(entry).resolve()) for entry in sys.path),
        "POLARS_MAX_THREADS": str(min(os.cpu_count() or 1, 4)),
    }
    command, pipes = [sys.executable, "-P", "-m", __name__], (subprocess.PIPE, subprocess.DEVNULL)
    with subprocess.Popen(command, stdin=file, stdout=pipes[0], stderr=pipes[1], env=os.environ | environment) as child:
        reply = None
        try:
            while reply is None:
                with suppress(subprocess.TimeoutExpired):
                    reply, _ = child.communicate(timeout=_WATCH_SECONDS)
                if reply is None and (_memory_of(child.pid) > memory or time.monotonic() - started > seconds):
                    raise too_large
        finally:
            with suppress(psutil.Error):
                for process in _family(child.pid) if child.poll() is None else ():
                    process.kill()
    if child.returncode == 1:
        raise InputError("The file is damaged and cannot be read. Save it again, or save it as CSV.")
    outcome: Reading | InputError = too_large if child.returncode else pickle.loads(reply)
    if isinstance(outcome, InputError):
        raise outcome
    return outcome


def _unpacked_size(file: IO[bytes], size: int, limit: int | None) -> int:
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


def _family(pid: int) -> list[psutil.Process]:
    # On Windows, a virtual environment's python.exe only launches the real one.
    process = psutil.Process(pid)
    return [*process.children(), process] if sys.platform == "win32" else [process]


def _memory_of(pid: int) -> int:
    try:
        return sum(process.memory_info().rss for process in _family(pid))
    except psutil.Error:
        return 0


def _end_with(parent: int) -> None:
    with suppress(psutil.Error):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_WATCH_SECONDS)
    os._exit(1)


def _serve() -> None:
    parent, parquet, options = pickle.loads(b64decode(os.environ[_REQUEST]))
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    if parquet:
        from confusion_calculator.reading.sources.parquet import read
    else:
        from confusion_calculator.reading.sources.workbooks import read
    outcome: Reading | InputError
    try:
        sys.stdin.buffer.seek(0)
        outcome = read(sys.stdin.buffer, options)
    except InputError as fault:
        outcome = fault
    except MemoryError:
        sys.exit(_OUT_OF_MEMORY)
    pickle.dump(outcome, sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
