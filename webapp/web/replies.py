"""HTML replies: the whole page, or the partials that update it."""

from flask import Response, current_app, url_for

from confusion_calculator.core.limits import MAX_PASTE_BYTES
from webapp.exports import FORMATS
from webapp.rendering import render
from webapp.web.guards import too_large
from webapp.web.page import PRESET_LINKS, Page


def html(template: str, status: int = 200, **context: object) -> Response:
    return Response(render(template, url_for=url_for, preset_links=PRESET_LINKS, **context), status)


def whole_page(page: Page, *, undo: str = "", shown: str | None = None, reply: object = None) -> Response:
    max_upload = current_app.config["MAX_UPLOAD_BYTES"]
    limits = {"paste": MAX_PASTE_BYTES, "upload": max_upload}
    return html(
        "index.html",
        422 if page.problems else 200,
        page=page,
        undo=undo,
        shown=page.link if shown is None else shown,
        reply=reply,
        formats=FORMATS,
        max_upload=max_upload,
        too_large={what: too_large(what, limit).message for what, limit in limits.items()},
    )


def partials(page: Page, *, redraw: bool = False, reply: object = None) -> Response:
    """`redraw` also replaces the form's boxes, which a reply to typing must never do."""
    return html("update.html", page=page, redraw=redraw, reply=reply)
