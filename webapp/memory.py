"""Giving freed memory back to the system, in a process that does nothing but serve.

glibc keeps a heap for each thread, and each stays near the size of the largest file that its thread has read. With one
heap, a read reuses what the last one freed, and all that is free can be trimmed. Other C libraries need neither.
"""

import ctypes
import platform
import threading
import time

_M_ARENA_MAX = -8
_TRIM_SECONDS = 1


def keep_giving_back() -> None:
    """Starts a thread that trims the heap.

    Call it before any other thread starts, since a thread keeps the heap that it was given.
    """
    if platform.libc_ver()[0] != "glibc":
        return
    libc = ctypes.CDLL(None)
    libc.mallopt(_M_ARENA_MAX, 1)

    def trim() -> None:
        while True:
            time.sleep(_TRIM_SECONDS)
            libc.malloc_trim(ctypes.c_size_t(0))

    threading.Thread(target=trim, name="trim", daemon=True).start()
