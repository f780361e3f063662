"""Writing that cannot spoil an outcome: to standard error, which may be closed, and over an earlier file."""

import os
import shutil
import sys
from pathlib import Path


def tell(message: str, end: str = "\n") -> None:
    try:
        if sys.stderr:
            print(message, end=end, file=sys.stderr, flush=True)
    except (OSError, ValueError):
        # Python would try again to flush it on the way out, and change the exit status.
        sys.stderr = None


def write_whole(path: Path, data: bytes) -> None:
    """A write that fails leaves an earlier file as it was. A device or a pipe is written to directly."""
    if (
        path.exists()
        and not (path.is_file() and os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK))
    ) or path.parts[:2] == ("/", "dev"):
        path.write_bytes(data)
        return
    path = path.resolve()
    draft = path.with_name(f".{os.urandom(16).hex()}.part")
    try:
        draft.write_bytes(data)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
