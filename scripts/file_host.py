"""The built site on a plain file server, for the tests and the benchmark."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Self

SUB_PATH = "/tools/confusion/"


def built_site(folder: Path) -> Path:
    """The site that BUILT_SITE names, or else the one in `folder`, which is built if it is not there."""
    folder = Path(os.environ.get("BUILT_SITE") or folder)
    if folder.exists():
        return folder
    command = [sys.executable, str(Path(__file__).with_name("build_site.py")), str(folder)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"The site was not built:\n{done.stderr}")
    return folder


class _Files(SimpleHTTPRequestHandler):
    server: "FileHost"

    def translate_path(self, path: str) -> str:
        self.directory = str(self.server.folder)
        return super().translate_path(path.removeprefix(SUB_PATH))

    def send_head(self) -> Any:
        if self.path.startswith(SUB_PATH) and self.server.serves(self.path):
            return super().send_head()
        return self.send_error(404)

    def send_header(self, keyword: str, value: str) -> None:
        if keyword == "Content-Length":
            self.server.sent.append((self.path, int(value)))
        super().send_header(keyword, value)

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        self.server.log.append(f"{self.requestline}\n{self.headers}")

    def log_message(self, format: str, *args: object) -> None:
        pass

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()


class FileHost(ThreadingHTTPServer):
    """Python's own file server, which compresses nothing, on a free loopback port and under a sub-path."""

    request_queue_size = 64

    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), _Files)
        self.folder = folder
        self.url = f"http://127.0.0.1:{self.server_port}{SUB_PATH}"
        # Each request's line and headers, and each reply's path and size.
        self.log: list[str] = []
        self.sent: list[tuple[str, int]] = []
        # Asked of every path. It may refuse, or take its time.
        self.serves: Callable[[str], bool] = lambda path: True

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def stop(self) -> None:
        """Stops serving and frees the port."""
        self.shutdown()
        self.server_close()
