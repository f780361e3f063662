"""Writing that cannot spoil an outcome: to standard error, which may be closed, and over an earlier file."""

import os
import shutil
import sys
from pathlib import Path


def tell(message: str, end: str = "\n") -> None:
    """Write a message to standard error, or drop it if that is closed."""
    try:
        if sys.stderr:
            print(message, end=end, file=sys.stderr, flush=True)
    except (OSError, ValueError):
        # Python would try again to flush it on the way out, and change the exit status.
        sys.stderr = None


def write_whole(path: Path, data: bytes) -> None:
    """Write a file by way of a draft, so that a write that fails leaves an earlier file as it was.

    A device, a pipe or a file that cannot be replaced is written to directly.
    """
    can_replace = not path.exists() or (
        path.is_file() and os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)
    )
    if not can_replace or path.parts[:2] == ("/", "dev"):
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
