"""Serving the app through waitress."""

import errno
import json
import logging
import socket
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from http import HTTPStatus
from typing import Any, NamedTuple

from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.utilities import Error

from confusion_calculator.core.errors import InputError, NoRoomError
from confusion_calculator.core.limits import MAX_UPLOAD_BYTES, MEGABYTE
from webapp.app import create_app
from webapp.guards import body_limit, is_loopback
from webapp.hosting import Hosting
from webapp.uploads import READS_AT_ONCE, READS_WAITING

DEFAULT_PORT = 8000
_PORTS_TO_TRY = 100
# Windows takes seconds to refuse a connection, where a server on this machine answers at once.
_PROBE_SECONDS = 0.2
# Where to reach a server that listens on every address.
_LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "::1"}
# A sender that is cut off often never reads the reply, so a small excess is taken in and then refused.
_TAKEN_ANYWAY = 32 * MEGABYTE


class Server(NamedTuple):
    """A server that is listening, and its address."""

    address: str
    # Answers requests until the process is stopped.
    run: Callable[[], None]


class _Refusal(Error):
    def __init__(self, status: HTTPStatus, message: str) -> None:
        self.code, self.reason, self.body = status.value, status.phrase, message

    def to_response(self, ident: str | None = None) -> Any:
        body = json.dumps({"error": {"message": self.body}}).encode()
        return f"{self.code} {self.reason}", [("Content-Type", "application/json")], body


class _RequestBody(OverflowableBuffer):
    """A request's body. Once the disk is full it drops the rest, so that the sender can finish and then hear why."""

    lost = False

    def append(self, s: bytes) -> None:
        try:
            if not self.lost:
                super().append(s)
        except OSError:
            self.lost = True
            with suppress(OSError):
                self.close()
            self.buf = None


def _channel_class(max_upload: int) -> type[HTTPChannel]:
    """A channel that refuses a huge body from its header, since waitress stores a whole body before the app sees it."""

    class Parser(HTTPRequestParser):
        path = ""
        body: _RequestBody | None = None

        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            if self.body_rcv is not None:
                self.body = self.body_rcv.buf = _RequestBody(self.adj.inbuf_overflow)

        def received(self, data: bytes) -> int:
            consumed = super().received(data)
            if self.headers_finished and (size := max(self.content_length, self.body_bytes_received)) > _TAKEN_ANYWAY:
                limit, refusal = body_limit(self.path, max_upload)
                if size > limit:
                    self.error = _Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, refusal.message)
                    self.completed, self.expect_continue = True, False
            if self.completed and self.body is not None and self.body.lost:
                self.error = _Refusal(HTTPStatus.INSUFFICIENT_STORAGE, NoRoomError().message)
            return consumed

    class Channel(HTTPChannel):
        parser_class = Parser

    return Channel


def _is_answered(family: socket.AddressFamily, host: str, port: int) -> bool:
    """Whether another server takes connections there. On macOS and Windows, binding can succeed beside it."""
    with socket.socket(family) as probe:
        probe.settimeout(_PROBE_SECONDS)
        return probe.connect_ex((_LOOPBACK.get(host, host), port)) == 0


def _listen(host: str, port: int | None) -> socket.socket:
    """A listening socket. A port that was asked for is that port or an error, and the default gives way to the next."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in [port] if port is not None else range(DEFAULT_PORT, DEFAULT_PORT + _PORTS_TO_TRY):
        try:
            if candidate and _is_answered(family, host, candidate):
                raise OSError(errno.EADDRINUSE, "in use")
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
    site_url: str = "",
) -> Server:
    """A server of the app that has taken its port, and answers once it is run."""
    listener = _listen(host, port)
    any_host = not allowed_hosts and not is_loopback(listener.getsockname()[0])
    prefix = f"/{url_prefix.strip('/')}".rstrip("/")
    hosts = None if any_host else [host, *allowed_hosts]
    server: Any = create_server(
        create_app(allowed_hosts=hosts, max_upload=max_upload, hosting=Hosting(site_url=site_url)),
        sockets=[listener],
        threads=READS_AT_ONCE + READS_WAITING + 3,
        url_prefix=prefix,
        max_request_body_size=sys.maxsize,
        max_request_header_size=MEGABYTE,
        # A reply is in memory already, and needs no room on the disk.
        outbuf_overflow=sys.maxsize,
        recv_bytes=256 * 1024,
        connection_limit=500,
        ident="confusion-calculator",
    )
    server.channel_class = _channel_class(max_upload)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)

    name = _LOOPBACK.get(host, host)
    name = f"[{name}]" if ":" in name else name
    return Server(f"http://{name}:{listener.getsockname()[1]}{prefix}/", server.run)
