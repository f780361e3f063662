"""The calculator's page, its live updates, its exports and the small cell-share page."""

from flask import Blueprint, Response, abort, redirect, request, url_for
from werkzeug import Response as BaseResponse

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_LINK_LENGTH
from confusion_calculator.core.typed import parse_count
from webapp import edits, link
from webapp.cell_share import FIELDS, CellShare, cell_share
from webapp.draft import Draft, View, check, whole_scenario
from webapp.exports import CLIPBOARD, FORMATS
from webapp.formatting import listed
from webapp.link import Query
from webapp.presets import FIRST_PRESET
from webapp.report import Report, build_report
from webapp.web.form import act, form_state, last, read_form
from webapp.web.page import TOO_LONG, Notice, Page
from webapp.web.replies import html, partials, whole_page

views = Blueprint("views", __name__)


def _posted() -> Query:
    return request.form.to_dict(flat=False)


@views.get("/")
def index() -> Response:
    query = request.args.to_dict(flat=False)
    first = Draft.of(FIRST_PRESET.scenario)
    if TOO_LONG in query:
        notice = Notice(["That matrix was too long for a link. Import its exported file to see it again."])
        return whole_page(Page(edits.clear(first), notice=notice))
    unknown = [quoted(key) for key in query if key not in link.KEYS][:5]
    ignored = Notice([f"The link has parts that mean nothing here: {', '.join(unknown)}."]) if unknown else None
    if not query.keys() & {"label", "row"}:
        query = {**link.parse_query(link.encode(FIRST_PRESET.scenario)), **query}
    return whole_page(Page(*link.decode(query), notice=ignored))


def _after_action(draft: Draft, form: Query) -> Page:
    try:
        changed, chosen_class = act(draft, form)
    except InputError as problem:
        return Page(draft, notice=Notice([problem.message]))
    return Page(changed, notice=_side_effects(changed, last(form, "action")), chosen_class=chosen_class)


def _side_effects(draft: Draft, action: str) -> Notice | None:
    if action == "swap" and draft.rival:
        return Notice([f"Only the grid was swapped. Matrix {draft.rival.role.upper()} is as it was."])
    cells = ((i, j, text) for i, row in enumerate(draft.cells) for j, text in enumerate(row))
    if action == "resize" and any(text.strip("0 ") for i, j, text in cells if max(i, j) >= draft.size):
        hidden = listed(draft.labels[draft.size :])
        return Notice([f"The results leave out the counts of {hidden}. Growing the grid brings them back."])
    return None


@views.post("/metrics")
def metrics() -> Response:
    form = _posted()
    draft = read_form(form)
    return partials(_after_action(draft, form), redraw=True) if "action" in form else partials(Page(draft))


@views.post("/")
def submit() -> BaseResponse:
    """The same form without JavaScript: every button comes here and gets the whole page back."""
    form = _posted()
    before = read_form(form)
    if last(form, "action") == "undo":
        return whole_page(Page(read_form(link.parse_query(last(form, "undo")))))
    filled = {"population": any(before.class_sizes), "flagged": before.flagged_count or before.flagged_of}
    before = before.opened(*(section for section, given in filled.items() if given))
    if "action" not in form and last(form, "size", str(before.size)) != str(before.size):
        form = {**form, "action": ["resize"]}
    page = _after_action(before, form)
    if "action" in form:
        return whole_page(page, undo=form_state(before))
    if page.stale:
        shown, problems = link.decode(link.parse_query(last(form, "shown")))
        earlier = None if problems else check(shown).scenario
        page.report = build_report(earlier) if earlier else None
    elif not page.too_long and _fits_link(page):
        return redirect(f"{url_for('.index')}?{page.query}", 303)
    return whole_page(page, undo=last(form, "undo"), shown=last(form, "shown") if page.stale else None)


def _fits_link(page: Page) -> bool:
    """Whether going to the link would lose nothing that was typed."""
    draft, scenario = page.draft, page.scenario
    return bool(
        scenario
        and len(draft.labels) == draft.size
        and any(draft.class_sizes) == bool(scenario.population)
        and bool(draft.flagged_count or draft.flagged_of) == bool(scenario.flagged)
        and bool(draft.rival) == bool(scenario.rival)
    )


def _requested() -> tuple[Report, View]:
    """From a link, or from the posted form, which has no limit on its length but the request's."""
    draft, problems = (
        (read_form(_posted()), []) if request.method == "POST" else link.decode(request.args.to_dict(flat=False))
    )
    return build_report(whole_scenario(draft, problems)), draft.view


@views.route("/export.<extension>", methods=["GET", "POST"])
def export(extension: str) -> Response:
    if extension not in FORMATS:
        abort(404, f"There is no {quoted(extension)} export. The formats are {', '.join(FORMATS)}.")
    chosen = FORMATS[extension]
    response = Response(chosen.write(*_requested()), mimetype=chosen.mimetype)
    response.headers["Content-Disposition"] = f'attachment; filename="confusion-matrix.{extension}"'
    return response


@views.post("/copy/link")
def copy_link() -> Response:
    draft = read_form(_posted())
    query = link.encode(whole_scenario(draft), draft.view)
    if len(query) > MAX_LINK_LENGTH:
        raise InputError("This matrix is too long for a link. Export it as JSON, and share that file.")
    return Response(query, mimetype="text/plain")


@views.post("/copy/<part>")
def copy(part: str) -> Response:
    if part not in CLIPBOARD:
        abort(404)
    return Response(CLIPBOARD[part](_requested()[0]), mimetype="text/plain")


@views.get("/cell-share")
def cell_share_page() -> Response:
    typed = {key: request.args.get(key, "") for key in FIELDS}
    found = cell_share(typed, _required_count) if request.args.keys() & FIELDS.keys() else []
    share, problems = (found, []) if isinstance(found, CellShare) else (None, found)
    messages = {problem.field: problem.message for problem in problems}
    return html("cell_share.html", 422 if problems else 200, fields=FIELDS, typed=typed, share=share, problems=messages)


def _required_count(text: str, field: str) -> int:
    if not text.strip():
        raise InputError("Enter a whole number, such as 85 or 1,204.", field)
    return parse_count(text, field)
