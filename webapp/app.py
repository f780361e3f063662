"""The Flask app: routes, assets and compression."""

import gzip
import hashlib
import mimetypes
import re
from collections.abc import Iterable
from pathlib import Path

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.limits import MAX_PASTE_BYTES, MAX_UPLOAD_BYTES
from confusion_calculator.exports.rendering import STYLES
from webapp import errors, guards
from webapp.api import api
from webapp.hosting import Hosting
from webapp.importing import importing
from webapp.rendering import asset_folder
from webapp.views import views

_YEAR = 365 * 24 * 3600
_COMPRESSED = ("text/html", "text/css", "text/javascript")
_SHARED_SHEETS = ("base", "results", "bars")
_PAGE_SHEETS = ("grid", "page", "reading", "from-file")
# A reply to typing that is shorter than this arrives sooner uncompressed.
_EVERYDAY_BYTES = 32_000


def create_app(
    *, allowed_hosts: Iterable[str] | None = (), max_upload: int = MAX_UPLOAD_BYTES, hosting: Hosting | None = None
) -> Flask:
    """The Flask app. `allowed_hosts` are the names accepted besides loopback ones, and None accepts any."""
    # Windows takes this from its registry, where a script is often plain text that no browser will run.
    mimetypes.add_type("text/javascript", ".js")
    static = asset_folder("static")
    assets = f"/static/{_version_of(static, STYLES)}"
    app = Flask(__name__, static_folder=static, static_url_path=assets)
    app.add_url_rule(f"{assets}/styles.css", "styles", _styles)
    app.config.update(
        ALLOWED_HOSTS=None if allowed_hosts is None else {host.lower() for host in allowed_hosts},
        HOSTING=hosting or Hosting(),
        MAX_UPLOAD_BYTES=max_upload,
        # Browsers send each line break of a paste as two bytes.
        MAX_FORM_MEMORY_SIZE=2 * MAX_PASTE_BYTES,
        SEND_FILE_MAX_AGE_DEFAULT=_YEAR,
    )
    for blueprint in (views, importing, api):
        app.register_blueprint(blueprint)
    app.before_request(guards.refuse_early)
    app.after_request(guards.add_headers)
    app.after_request(_compress)
    app.after_request(_without_comments)
    app.register_error_handler(InputError, errors.input_error)
    app.register_error_handler(OSError, errors.disk_error)
    app.register_error_handler(HTTPException, errors.http_error)
    return app


def _styles() -> Response:
    """The sheets as one and without their comments, which is a single request and compresses better."""
    paths = [STYLES / f"{name}.css" for name in _SHARED_SHEETS]
    paths += [asset_folder("static") / "css" / f"{name}.css" for name in _PAGE_SHEETS]
    sheets = re.sub(rb"(?s)/\*.*?\*/\s*", b"", b"\n".join(path.read_bytes() for path in paths))
    return Response(sheets, mimetype="text/css", headers={"Cache-Control": f"public, max-age={_YEAR}"})


def _version_of(*folders: Path) -> str:
    """A digest that changes with any asset, so that browsers can keep assets for good."""
    digest = hashlib.sha256()
    for path in sorted(path for folder in folders for path in folder.rglob("*.*")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:10]


def _without_comments(response: Response) -> Response:
    """Strips the comments from our scripts, where each has lines of its own. They are a tenth of the first load."""
    if response.mimetype == "text/javascript" and response.status_code == 200 and "/js/" in request.path:
        response.direct_passthrough = False
        response.set_data(re.sub(rb"(?m)^ *(?://|/\*\*|\*[ /]).*$", b"", response.get_data()))
    return response


def _compress(response: Response) -> Response:
    """Compresses a page, style sheet or script for a browser that accepts gzip."""
    urgent = request.method == "POST" and (response.content_length or 0) < _EVERYDAY_BYTES
    if response.mimetype in _COMPRESSED and response.status_code in (200, 422) and not urgent:
        response.vary.add("Accept-Encoding")
        if request.accept_encodings["gzip"]:
            response.direct_passthrough = False
            response.set_data(gzip.compress(response.get_data(), 5 if request.method == "POST" else 7))
            response.content_encoding = "gzip"
    return response
