"""A stream as a file that can be gone through again. It has no name, and so cannot be left behind."""

import errno
import io
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from tempfile import TemporaryFile
from typing import IO

from confusion_calculator.core.errors import NoRoomError
from confusion_calculator.core.limits import MEGABYTE
from confusion_calculator.reading.sources.packed import HAS_PROCESSES, is_packed

_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def is_full(fault: OSError) -> bool:
    """Python tries each temporary folder with a small file, and finds none if all are full."""
    return fault.errno in _FULL or "No usable temporary directory" in str(fault)


@contextmanager
def spooled(stream: IO[bytes], start: bytes = b"") -> Iterator[IO[bytes]]:
    """`start` was read from it already. A short one stays in memory, unless another process must read it."""
    start += stream.read(MEGABYTE)
    more = stream.read(1)
    if not more and not (HAS_PROCESSES and is_packed(start)):
        yield io.BytesIO(start)
        return
    with _room():
        file = TemporaryFile()  # noqa: SIM115
    try:
        with _room():
            file.write(start + more)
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
