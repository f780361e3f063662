"""Serving the app through waitress."""

import errno
import json
import logging
import socket
import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.utilities import RequestEntityTooLarge

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.limits import MAX_UPLOAD_BYTES, MEGABYTE
from webapp.app import create_app
from webapp.guards import body_limit, is_loopback
from webapp.uploads import READS_AT_ONCE, READS_WAITING

DEFAULT_PORT = 8000
_PORTS_TO_TRY = 100
# A sender that is cut off often never reads the reply, so a small excess is taken in and then refused.
_TAKEN_ANYWAY = 32 * MEGABYTE


class Server(NamedTuple):
    address: str
    # Answers requests until the process is stopped.
    run: Callable[[], None]


class _TooLarge(RequestEntityTooLarge):
    def to_response(self, ident: str | None = None) -> Any:
        body = json.dumps({"error": {"message": self.body}}).encode()
        return f"{self.code} {self.reason}", [("Content-Type", "application/json")], body


def _channel_class(max_upload: int) -> type[HTTPChannel]:
    """waitress stores a whole body before the app sees it, so a huge one is refused here, from its header."""

    class Parser(HTTPRequestParser):
        path = ""

        def received(self, data: bytes) -> int:
            consumed = super().received(data)
            if self.headers_finished and (size := max(self.content_length, self.body_bytes_received)) > _TAKEN_ANYWAY:
                limit, refusal = body_limit(self.path, max_upload)
                if size > limit:
                    self.error, self.completed, self.expect_continue = _TooLarge(refusal.message), True, False
            return consumed

    class Channel(HTTPChannel):
        parser_class = Parser

    return Channel


def _listen(host: str, port: int | None) -> socket.socket:
    """A port that was asked for is that port or an error. The default gives way to the next free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in [port] if port is not None else range(DEFAULT_PORT, DEFAULT_PORT + _PORTS_TO_TRY):
        try:
            return socket.create_server((host, candidate), family=family)
        except OSError as error:
            if port is not None or error.errno not in (errno.EADDRINUSE, errno.EACCES):
                reason = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
                raise InputError(
                    f"Cannot serve on {host} port {candidate}: {reason}. Try another --port or --host."
                ) from None
    raise InputError(f"No port is free from {DEFAULT_PORT} on. Choose one with --port.")


def listening(
    host: str = "127.0.0.1",
    port: int | None = None,
    *,
    allowed_hosts: Sequence[str] = (),
    url_prefix: str = "",
    max_upload: int = MAX_UPLOAD_BYTES,
) -> Server:
    listener = _listen(host, port)
    any_host = not allowed_hosts and not is_loopback(listener.getsockname()[0])
    prefix = f"/{url_prefix.strip('/')}".rstrip("/")
    server: Any = create_server(
        create_app(allowed_hosts=None if any_host else [host, *allowed_hosts], max_upload=max_upload),
        sockets=[listener],
        threads=READS_AT_ONCE + READS_WAITING + 3,
        url_prefix=prefix,
        max_request_body_size=sys.maxsize,
        max_request_header_size=MEGABYTE,
        recv_bytes=256 * 1024,
        connection_limit=500,
        ident="confusion-calculator",
    )
    server.channel_class = _channel_class(max_upload)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)

    name = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    return Server(f"http://{name}:{listener.getsockname()[1]}{prefix}/", server.run)
