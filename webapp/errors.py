"""Replies to requests that fail: JSON for the API and the script, and a page for someone who is browsing."""

from flask import Response, request
from msgspec import UNSET, UnsetType
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from confusion_calculator.core.errors import InputError, NoRoomError, TooLargeError
from confusion_calculator.core.limits import MAX_PASTE_BYTES
from confusion_calculator.core.schema import Record
from confusion_calculator.reading import Question
from confusion_calculator.reading.sources.spooling import is_full
from webapp.guards import too_large
from webapp.replies import html, json_reply

_STATUSES = {TooLargeError: 413, NoRoomError: 507}


class ChoiceReply(Record, frozen=True):
    """One answer to a question. The same body, sent with this query added, gives a matrix or the next question."""

    text: str
    query: dict[str, str | list[str]]


class Error(Record, frozen=True):
    """What is wrong, and for a question the columns and choices that answer it."""

    message: str
    field: str | UnsetType = UNSET
    columns: tuple[str, ...] | UnsetType = UNSET
    choices: list[ChoiceReply] | UnsetType = UNSET


class ErrorReply(Record, frozen=True):
    """The body of every failed request."""

    error: Error


def _reply(status: int, error: Error) -> Response:
    if "text/html" in request.headers.get("Accept", "") and not request.path.startswith("/api/"):
        return html("error.html", status, message=error.message)
    return json_reply(ErrorReply(error), status)


def input_error(error: InputError) -> Response:
    """The reply to bad input. A reader's question comes with what is needed to answer it."""
    body = Error(error.message, error.field or UNSET)
    if isinstance(error, Question) and (error.choices or error.columns):
        choices = [ChoiceReply(text, dict(query)) for text, query in error.choices]
        body = Error(error.message, body.field, error.columns.names if error.columns else UNSET, choices)
    return _reply(_STATUSES.get(type(error), 422), body)


def disk_error(error: OSError) -> Response:
    """The reply to a full disk, which can come while a form's files are stored."""
    if not is_full(error):
        raise error
    return input_error(NoRoomError())


def http_error(error: HTTPException) -> Response:
    """The reply to a request that Flask or a guard refused."""
    if isinstance(error, RequestEntityTooLarge):
        return input_error(too_large("paste", MAX_PASTE_BYTES))
    response = _reply(error.code or 500, Error(error.description or error.name))
    response.headers.extend(header for header in error.get_headers() if header[0] == "Allow")
    return response
