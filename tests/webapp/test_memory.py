import platform
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.request import urlopen

import psutil
import pytest

from scripts.harness import Server


@pytest.mark.system
@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc is told to give memory back")
def test_the_server_gives_memory_back_after_uploads():
    def cases(rows):
        return b"actual,score\n" + b"".join(b"%d,0.%07d\n" % (i % 2, i) for i in range(rows))

    def upload(body):
        with urlopen(f"{server.url}api/v1/read", body, timeout=120) as reply:
            assert b'"scores"' in reply.read()

    with Server() as server, ThreadPoolExecutor(3) as pool:
        process = psutil.Process(server.process.pid)
        upload(cases(20_000))
        most = process.memory_info().rss + 40 * 2**20
        list(pool.map(upload, [cases(500_000)] * 3))
        deadline = time.monotonic() + 20
        while process.memory_info().rss > most and time.monotonic() < deadline:
            time.sleep(0.1)
        assert process.memory_info().rss <= most
