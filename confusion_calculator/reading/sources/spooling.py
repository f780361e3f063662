"""Turns a stream into a file that can be read more than once. That file has no name, and so cannot be left behind."""

import errno
import io
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from tempfile import TemporaryFile
from typing import IO

from confusion_calculator.core.errors import NoRoomError
from confusion_calculator.core.limits import MEGABYTE

_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def is_full(fault: OSError) -> bool:
    """Whether an error means that there is no room on disk.

    Python tries each temporary folder with a small file, and reports that it found none if all are full.
    """
    return fault.errno in _FULL or "No usable temporary directory" in str(fault)


def spooled(stream: IO[bytes], start: bytes = b"") -> AbstractContextManager[IO[bytes]]:
    """A stream as a file, which stays in memory if it is short. `start` is what was already read from the stream."""
    start += stream.read(MEGABYTE)
    more = stream.read(1)
    return _copied(start + more, stream) if more else nullcontext(io.BytesIO(start))


def on_disk(file: IO[bytes]) -> AbstractContextManager[IO[bytes]]:
    """The file itself if another process can be given it, and otherwise a copy on disk."""
    with suppress(io.UnsupportedOperation), _room():
        file.fileno()
        file.flush()
        return nullcontext(file)
    file.seek(0)
    return _copied(b"", file)


@contextmanager
def _copied(start: bytes, stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """A temporary file that holds `start` and the rest of the stream."""
    with _room():
        file = TemporaryFile()  # noqa: SIM115
    try:
        with _room():
            file.write(start)
            shutil.copyfileobj(stream, file, MEGABYTE)
            file.flush()
        yield file
    finally:
        # Closing tries again to write what found no room.
        with suppress(OSError):
            file.close()


@contextmanager
def _room() -> Iterator[None]:
    """Turn the error of a full disk into a NoRoomError."""
    try:
        yield
    except OSError as fault:
        if is_full(fault):
            raise NoRoomError from None
        raise
