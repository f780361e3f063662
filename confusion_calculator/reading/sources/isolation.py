"""Reads files in a process of their own, under a cap on memory and time.

A small workbook or Parquet file can ask its parser for any amount of memory, and a failed allocation aborts
the process. Here that ends only the child. The child inherits the open files themselves, so they need no
names, and it ends when its parent does.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from base64 import b64decode, b64encode
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import psutil

from confusion_calculator.core.errors import InputError
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Reading

# The environment variable that carries the child's task.
_REQUEST = "CONFUSION_CALCULATOR_READ"
_WATCH_SECONDS = 0.02
# The child's exit status after a MemoryError. Any other error that it does not expect gives 1.
_OUT_OF_MEMORY = 3

if sys.platform == "win32":
    import msvcrt

    def _handed_over(files: Sequence[IO[bytes]]) -> tuple[list[int], dict[str, Any]]:
        """The files' handles, and the arguments by which Popen lets the child inherit them."""
        handles = [msvcrt.get_osfhandle(file.fileno()) for file in files]
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        return handles, {"startupinfo": subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles})}

    def _taken_over(handle: int) -> IO[bytes]:
        """The file that the child inherited by this handle."""
        return os.fdopen(msvcrt.open_osfhandle(handle, os.O_RDONLY), "rb")
else:

    def _handed_over(files: Sequence[IO[bytes]]) -> tuple[list[int], dict[str, Any]]:
        """The files' handles, and the arguments by which Popen lets the child inherit them."""
        handles = [file.fileno() for file in files]
        return handles, {"pass_fds": handles}

    def _taken_over(handle: int) -> IO[bytes]:
        """The file that the child inherited by this handle."""
        return os.fdopen(handle, "rb")


def run(
    read: Callable[[Sequence[IO[bytes]], ReadOptions], Reading],
    files: Sequence[IO[bytes]],
    options: ReadOptions,
    memory: int,
    seconds: float,
) -> Reading | None:
    """Call `read` on the files in a child process. None if that needs more than `memory` bytes or `seconds`."""
    started = time.monotonic()
    handles, inheriting = _handed_over(files)
    environment = os.environ | {
        _REQUEST: b64encode(pickle.dumps((os.getpid(), read, handles, options))).decode(),
        # The child finds its modules where this process did, and never in the folder it happens to start in.
        "PYTHONPATH": os.pathsep.join(str(Path(entry).resolve()) for entry in sys.path),
    }
    command = [sys.executable, "-P", "-m", __name__]
    streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=environment, **streams, **inheriting) as child:
        reply = None
        try:
            while reply is None:
                with suppress(subprocess.TimeoutExpired):
                    reply, _ = child.communicate(timeout=_WATCH_SECONDS)
                if reply is None and (_memory_of(child.pid) > memory or time.monotonic() - started > seconds):
                    return None
        finally:
            with suppress(psutil.Error):
                if child.poll() is None:
                    for process in _family(child.pid):
                        process.kill()
    if child.returncode == 1:
        raise InputError("The file is damaged and cannot be read. Save it again, or save it as CSV.")
    if child.returncode:
        return None
    outcome: Reading | InputError = pickle.loads(reply)
    if isinstance(outcome, InputError):
        raise outcome
    return outcome


def _family(pid: int) -> list[psutil.Process]:
    """The processes that make up a child."""
    # On Windows, a virtual environment's python.exe only launches the real one.
    process = psutil.Process(pid)
    return [*process.children(), process] if sys.platform == "win32" else [process]


def _memory_of(pid: int) -> int:
    """The bytes of memory that a child holds, or 0 if it has ended."""
    try:
        return sum(process.memory_info().rss for process in _family(pid))
    except psutil.Error:
        return 0


def _end_with(parent: int) -> None:
    """Wait until the parent has ended, and then end this process too."""
    with suppress(psutil.Error):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_WATCH_SECONDS)
    os._exit(1)


def _serve() -> None:
    """Do the child's work: read the files, and write the reading or its error to standard output."""
    parent, read, handles, options = pickle.loads(b64decode(os.environ[_REQUEST]))
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    outcome: Reading | InputError
    try:
        outcome = read([_taken_over(handle) for handle in handles], options)
    except InputError as fault:
        outcome = fault
    except MemoryError:
        sys.exit(_OUT_OF_MEMORY)
    pickle.dump(outcome, sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
