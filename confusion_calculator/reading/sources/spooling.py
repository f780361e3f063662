"""A stream as a file that can be gone through again. It has no name, and so cannot be left behind."""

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
    """Python tries each temporary folder with a small file, and finds none if all are full."""
    return fault.errno in _FULL or "No usable temporary directory" in str(fault)


def spooled(stream: IO[bytes], start: bytes = b"") -> AbstractContextManager[IO[bytes]]:
    """`start` was read from it already. A short one stays in memory."""
    start += stream.read(MEGABYTE)
    more = stream.read(1)
    return _copied(start + more, stream) if more else nullcontext(io.BytesIO(start))


def on_disk(file: IO[bytes]) -> AbstractContextManager[IO[bytes]]:
    """The file, or a copy of it, that another process can be given."""
    with suppress(io.UnsupportedOperation), _room():
        file.fileno()
        file.flush()
        return nullcontext(file)
    file.seek(0)
    return _copied(b"", file)


@contextmanager
def _copied(start: bytes, stream: IO[bytes]) -> Iterator[IO[bytes]]:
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
    try:
        yield
    except OSError as fault:
        if is_full(fault):
            raise NoRoomError from None
        raise
