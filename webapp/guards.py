"""Which requests are refused before any view runs, and the headers that every reply carries."""

import ipaddress
import re
from urllib.parse import urlsplit

from flask import Response, abort, current_app, request

from confusion_calculator.core.errors import TooLargeError
from confusion_calculator.core.limits import MAX_FORM_BYTES, MAX_PASTE_BYTES, MAX_REPORT_BYTES, MAX_REQUEST_BYTES
from confusion_calculator.core.phrases import size_text
from webapp.hosting import hosting

POLICY = (
    "default-src 'self'; img-src 'self' blob:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
_WAYS_OUT = {
    "request": "Send fewer or shorter values.",
    "paste": "Save it as a file and import that.",
    "upload": "Keep only the two label columns, or use the command: confusion-calculator report FILE.",
}


def too_large(what: str, limit: int) -> TooLargeError:
    """The refusal of a request, paste or upload that is over its limit, with the way out."""
    if what == "upload" and hosting().in_browser:
        return TooLargeError(
            f"That file is larger than the {size_text(limit)} that this site reads in a browser. "
            "Keep only the columns that you need, or use the installed calculator, which reads far larger files."
        )
    return TooLargeError(f"That {what} is larger than the limit of {size_text(limit)}. {_WAYS_OUT[what]}")


def body_limit(path: str, max_upload: int) -> tuple[int, TooLargeError]:
    """The most bytes that a request to this path may carry, and the refusal of more."""
    if path.endswith(("/api/v1/read", "/api/v1/rows")):
        return max_upload, too_large("upload", max_upload)
    if path.endswith("/api/v1/report"):
        return MAX_REPORT_BYTES, too_large("request", MAX_REPORT_BYTES)
    if re.search(r"/import(?:/[\w.]+)?$", path):
        # The file or paste comes with the page's state, and each is checked again on its own.
        return max(max_upload, 2 * MAX_PASTE_BYTES) + MAX_FORM_BYTES, too_large("upload", max_upload)
    limit = MAX_REQUEST_BYTES if "/api/" in path else MAX_FORM_BYTES
    return limit, too_large("request", limit)


def is_loopback(host: str) -> bool:
    """Whether a name or address is this machine's own."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _known_host() -> bool:
    """Whether the request names an allowed host. A stranger's name that resolves here would let their pages read our
    replies.
    """
    names = current_app.config["ALLOWED_HOSTS"]
    try:
        host = urlsplit(f"//{request.headers.get('Host', 'localhost')}").hostname or ""
    except ValueError:
        return False
    return names is None or is_loopback(host) or host in names


def _from_another_site() -> bool:
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("Origin")
    return origin is not None and origin.partition("://")[2].lower() != request.headers.get("Host", "").lower()


def refuse_early() -> None:
    """Refuses an unknown host, a post from another site, and a body over its limit."""
    if not _known_host():
        abort(400, "This server does not answer to that host name. Start it with --allow-host NAME to add one.")
    if request.method == "POST" and _from_another_site():
        abort(403, "Another site's page cannot post here.")
    limit, refusal = body_limit(request.path, current_app.config["MAX_UPLOAD_BYTES"])
    request.max_content_length = limit
    if (request.content_length or 0) > limit:
        raise refusal


def add_headers(response: Response) -> Response:
    """Adds the headers for security and caching."""
    response.headers["Content-Security-Policy"] = POLICY
    response.headers["X-Content-Type-Options"] = "nosniff"
    # A page's address holds its matrix, so no request may repeat it.
    response.headers["Referrer-Policy"] = "strict-origin"
    response.headers.setdefault("Cache-Control", "no-store")
    return response
