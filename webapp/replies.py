"""Replies: JSON, the whole page, or the partials that update it."""

from codecs import BOM_UTF8
from urllib.parse import quote

import msgspec
from flask import Response, current_app, url_for

from confusion_calculator.core.limits import MAX_PASTE_BYTES
from confusion_calculator.reading import WantedCell
from webapp.guards import too_large
from webapp.page import Page, file_stem
from webapp.rendering import render


def json_reply(body: object, status: int = 200) -> Response:
    """A reply of JSON."""
    return Response(msgspec.json.encode(body), status, mimetype="application/json")


def html(template: str, status: int = 200, **context: object) -> Response:
    """A reply of one rendered template."""
    return Response(render(template, url_for=url_for, **context), status)


def download(data: bytes | str, name: str, mimetype: str) -> Response:
    """A reply that the browser saves under this name."""
    named = f'filename="{name}"' if name.isascii() else f"filename*=UTF-8''{quote(name)}"
    return Response(data, mimetype=mimetype, headers={"Content-Disposition": f"attachment; {named}"})


def cell_stem(cell: WantedCell) -> str:
    """What a file of a cell's rows is called, as in "cat-as-dog"."""
    return file_stem(f"{cell.actual} as {cell.predicted or 'no answer'}") if cell.actual else cell.items or "mistakes"


def rows_download(csv: bytes, cell: WantedCell) -> Response:
    """A cell's rows as a CSV download, with the mark by which a spreadsheet knows UTF-8."""
    return download(BOM_UTF8 + csv, f"{cell_stem(cell)}.csv", "text/csv")


def whole_page(page: Page, *, undo: str = "", reply: object = None) -> Response:
    """The whole calculator. `undo` is the packed state that Undo returns to, and `reply` that of an import."""
    max_upload = current_app.config["MAX_UPLOAD_BYTES"]
    limits = {"paste": MAX_PASTE_BYTES, "upload": max_upload}
    return html(
        "index.html",
        422 if page.problems else 200,
        page=page,
        undo=undo,
        reply=reply,
        max_upload=max_upload,
        too_large={what: too_large(what, limit).message for what, limit in limits.items()},
    )


def partials(page: Page, *, redraw: bool = False, reply: object = None) -> Response:
    """The parts of the page that a request changes.

    `redraw` also replaces the form's state and boxes, which a reply to typing must never do.
    """
    return html("update.html", page=page, redraw=redraw, reply=reply)
