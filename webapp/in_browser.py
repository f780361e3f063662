"""The app as the static site's worker runs it: each request is a call, and the larger packages arrive when imported."""

import sys
from collections.abc import Callable, Iterable
from http import HTTPStatus
from importlib import invalidate_caches
from pathlib import Path

from flask import Flask, Response
from jinja2 import FileSystemBytecodeCache
from werkzeug import Response as BaseResponse
from werkzeug.exceptions import InternalServerError

from confusion_calculator.core.limits import MAX_SITE_UPLOAD_BYTES
from confusion_calculator.exports.rendering import keep_compiled
from webapp.app import create_app
from webapp.errors import http_error
from webapp.hosting import ON_PROGRESS, Hosting

COMPILED_TEMPLATES = Path(__file__).parent / "compiled"
_FAULT = "The calculator failed at that, through a fault of its own. What you typed is kept."

Progress = Callable[[float], object]
Respond = Callable[[str, str, str, str, str, Progress], tuple[int, str, bytes]]


class _Fetcher:
    """An import hook that puts a package on the disk, and leaves finding it to the hooks after it."""

    def __init__(self, names: Iterable[str], fetch: Callable[[str], object]) -> None:
        self.missing, self.fetch = set(names), fetch

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name in self.missing:
            self.fetch(name)
            self.missing.remove(name)
            invalidate_caches()


def site_app() -> Flask:
    """The app with the static site's limits and its compiled templates."""
    COMPILED_TEMPLATES.mkdir(exist_ok=True)
    keep_compiled(FileSystemBytecodeCache(str(COMPILED_TEMPLATES)))
    return create_app(max_upload=MAX_SITE_UPLOAD_BYTES, hosting=Hosting(in_browser=True))


def request_to(app: Flask, method: str, path: str, **more: object) -> BaseResponse:
    """The app's reply to one request. `more` goes into the WSGI environment."""
    environ = {
        "REQUEST_METHOD": method,
        # Every address that the app writes is then relative, so the site works in any folder of its host.
        "SCRIPT_NAME": ".",
        "PATH_INFO": path,
        "SERVER_NAME": "localhost",
        "SERVER_PORT": "80",
        "wsgi.url_scheme": "http",
        "wsgi.errors": sys.stderr,
        **({"HTTP_HX_REQUEST": "true"} if method == "POST" else {"HTTP_ACCEPT": "text/html"}),
    }
    return Response.from_app(app, environ | more, buffered=True)


def start(later: Iterable[str], fetch: Callable[[str], object]) -> Respond:
    """Starts the app, and gives the function that answers its requests.

    `fetch` gets each of the packages in `later` when it is first imported.
    """
    sys.meta_path.insert(0, _Fetcher(later, fetch))
    app = site_app()
    # This status ends the worker, which is the only way to get its memory back.
    app.register_error_handler(MemoryError, lambda _: Response(status=HTTPStatus.INSUFFICIENT_STORAGE))
    app.register_error_handler(InternalServerError, lambda _: http_error(InternalServerError(_FAULT)))

    def respond(
        method: str, path: str, query: str, content_type: str, body_file: str, progress: Progress
    ) -> tuple[int, str, bytes]:
        with Path(body_file).open("rb") as stream:
            size = str(Path(body_file).stat().st_size)
            body = {"CONTENT_TYPE": content_type, "CONTENT_LENGTH": size, "wsgi.input": stream, ON_PROGRESS: progress}
            reply = request_to(app, method, path, QUERY_STRING=query, **body)
        return reply.status_code, reply.content_type or "", reply.get_data()

    return respond
