"""A real server and a real browser, for the tests and the benchmarks."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import TracebackType
from typing import Self

from playwright.sync_api import Browser, Playwright

COMMAND = (sys.executable, "-m", "webapp")
_BROWSERS = (
    *("chromium", "chromium-browser", "google-chrome", "chrome", "msedge"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)


class Server:
    """The command itself, on a free loopback port unless one is given."""

    def __init__(
        self,
        *options: str,
        port: int | None = 0,
        command: Sequence[str] = COMMAND,
        cwd: Path | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self.process = subprocess.Popen(
            [*command, "--no-browser", *([] if port is None else ["--port", str(port)]), *options],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            cwd=cwd,
            env={**os.environ, **(environment or {})},
        )
        assert self.process.stdout is not None
        first_line = self.process.stdout.readline()
        address = re.search(r"http://[^:]+:(\d+)\S*", first_line)
        if not address:
            raise RuntimeError(f"The server did not start: {first_line}{self.stop()}")
        self.url, self.port = address[0], int(address[1])

    def stop(self) -> str:
        """Stops the server, and gives all that it printed after its address."""
        if self.process.returncode is not None:
            return ""
        self.process.terminate()
        return self.process.communicate(timeout=20)[0]

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.stop()


def launch_chromium(playwright: Playwright) -> Browser:
    """The browser named by CHROMIUM, else one on this machine, else one that Playwright installs."""
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _BROWSERS)), None)
    if path is None:
        path = playwright.chromium.executable_path
        if not Path(path).exists() and subprocess.call([sys.executable, "-m", "playwright", "install", "chromium"]):
            raise RuntimeError("No Chromium was found, and none could be installed. Set CHROMIUM to the path of one.")
    # Playwright would turn off a throttle on address changes that users' browsers have.
    return playwright.chromium.launch(
        executable_path=shutil.which(path) or path, ignore_default_args=["--disable-ipc-flooding-protection"]
    )
