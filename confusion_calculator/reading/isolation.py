"""Reads packed files in a process of their own, under a cap on memory and time.

A small workbook or Parquet file can ask its parser for any amount of memory, and a failed allocation aborts
the process. Here that ends only the child. The child also keeps a long read off the server's GIL.
"""

import os
import pickle
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

import psutil

from confusion_calculator.core.errors import InputError, TooLargeError
from confusion_calculator.core.limits import MEGABYTE
from confusion_calculator.reading.notes import SHEET_TOO_LARGE
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Reading

Kind = Literal["workbook", "parquet"]

_BASE_MEMORY = 400 * MEGABYTE
_MOST_MEMORY = 3000 * MEGABYTE
_MEMORY_PER_BYTE = 12
_BASE_SECONDS = 60
_BYTES_PER_SECOND = MEGABYTE
_WATCH_SECONDS = 0.02
_OUT_OF_MEMORY = 3

_TOO_LARGE: dict[Kind, str] = {
    "workbook": SHEET_TOO_LARGE,
    "parquet": "The Parquet file unpacks to far more than its size, too large to read. "
    "Save only the label columns, or count the pairs of labels first.",
}


def read_isolated(kind: Kind, path: Path, unpacked: int, options: ReadOptions) -> Reading:
    memory = _BASE_MEMORY + _MEMORY_PER_BYTE * unpacked
    deadline = None
    if options.max_bytes is not None:
        memory = min(memory, _MOST_MEMORY)
        deadline = time.monotonic() + _BASE_SECONDS + unpacked / _BYTES_PER_SECOND
    request: bytes | None = pickle.dumps((kind, path, replace(options, on_progress=None)))
    # The child finds its modules where this process did, and never in the folder it happens to start in.
    paths = os.pathsep.join(str(Path(entry).resolve()) for entry in sys.path)
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "PYTHONPATH": paths, "POLARS_MAX_THREADS": str(min(os.cpu_count() or 1, 4))},
    ) as child:
        try:
            while True:
                try:
                    reply, _ = child.communicate(request, timeout=_WATCH_SECONDS)
                    break
                except subprocess.TimeoutExpired:
                    request = None
                if _memory_of(child.pid) > memory or (deadline and time.monotonic() > deadline):
                    raise TooLargeError(_TOO_LARGE[kind])
        finally:
            if child.poll() is None:
                _stop(child.pid)
    if child.returncode == 1:
        raise InputError("The file is damaged and cannot be read. Save it again, or save it as CSV.")
    if child.returncode:
        raise TooLargeError(_TOO_LARGE[kind])
    return _unpack(reply)


def _family(pid: int) -> list[psutil.Process]:
    # On Windows, a virtual environment's python.exe only launches the real one.
    process = psutil.Process(pid)
    return [*process.children(), process] if sys.platform == "win32" else [process]


def _memory_of(pid: int) -> int:
    try:
        return sum(process.memory_info().rss for process in _family(pid))
    except psutil.Error:
        return 0


def _stop(pid: int) -> None:
    with suppress(psutil.Error):
        for process in _family(pid):
            process.kill()


def _unpack(reply: bytes) -> Reading:
    outcome = pickle.loads(reply)
    if isinstance(outcome, Reading):
        return outcome
    # Pickle would call an exception's constructor with its message alone, which questions do not accept.
    kind, fields = outcome
    fault: InputError = kind.__new__(kind, fields["message"])
    vars(fault).update(fields)
    raise fault


def _serve() -> None:
    kind, path, options = pickle.load(sys.stdin.buffer)
    outcome: object
    try:
        if kind == "workbook":
            from confusion_calculator.reading.workbooks import read_workbook

            outcome = read_workbook(path, options)
        else:
            from confusion_calculator.reading.parquet import read_parquet

            outcome = read_parquet(path, options)
    except InputError as fault:
        outcome = type(fault), vars(fault)
    except MemoryError:
        sys.exit(_OUT_OF_MEMORY)
    pickle.dump(outcome, sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
