"""The calculator's page, its live updates, its exports and the small cell-share page."""

from collections.abc import Callable
from dataclasses import replace

from flask import Blueprint, Response, abort, redirect, request, url_for
from werkzeug import Response as BaseResponse

from confusion_calculator.analyses.comparison.question import kept_rival
from confusion_calculator.analyses.registry import ANALYSES
from confusion_calculator.answers.formatting import listed
from confusion_calculator.codecs import link
from confusion_calculator.codecs.draft import Draft, check, whole_scenario
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_GRID_CLASSES
from confusion_calculator.core.queries import Query, last, parse_query
from confusion_calculator.core.typed import parse_count
from confusion_calculator.exports.formats import CLIPBOARD, FORMATS
from confusion_calculator.report.report import Report, build_report
from confusion_calculator.scenario.display import Display
from webapp import edits, examples
from webapp.cell_share import FIELDS, CellShare, cell_share
from webapp.form import act, form_state, read_form
from webapp.page import TOO_LONG, Page
from webapp.presets import FIRST_PRESET
from webapp.replies import download, html, partials, whole_page

views = Blueprint("views", __name__)


def _posted() -> Query:
    return request.form.to_dict(flat=False)


@views.get("/")
def index() -> Response:
    query: Query = request.args.to_dict(flat=False)
    first = Draft.of(FIRST_PRESET.scenario)
    if TOO_LONG in query:
        notice = "That matrix was too long for a link. Import its exported file to see it again."
        return whole_page(Page(edits.clear(first), notice=notice))
    unknown = [quoted(key) for key in query if key not in link.KEYS][:5]
    cut = link.is_cut(query)
    ignored = f"The link has parts that mean nothing here: {', '.join(unknown)}." if unknown and not cut else ""
    if not (cut or query.keys() & {"label", "row"}):
        query = {**parse_query(link.encode(FIRST_PRESET.scenario)), **query}
    draft, problems = link.decode(query)
    if draft.size > MAX_GRID_CLASSES:
        return whole_page(Page(first), many=build_report(whole_scenario(draft, problems)))
    return whole_page(Page(examples.recognised(draft), problems, notice=ignored))


def _after_action(draft: Draft, form: Query) -> Page:
    try:
        changed, chosen_class = act(draft, form)
    except InputError as problem:
        return Page(draft, notice=problem.message)
    return Page(changed, notice=_side_effects(changed, last(form, "action")), chosen_class=chosen_class)


def _side_effects(draft: Draft, action: str) -> str:
    if action == "swap" and (rival := kept_rival(draft.fields)):
        return f"Only the grid was swapped. Matrix {rival.names[rival.role == 'b']} is as it was."
    if action == "remove":
        return f"{draft.uncounted.removed[-1]} was removed, with its cases and those predicted as it."
    cells = ((i, j, text) for i, row in enumerate(draft.cells) for j, text in enumerate(row))
    if action in ("resize", "restore") and any(text.strip("0 ") for i, j, text in cells if max(i, j) >= draft.size):
        hidden = listed(draft.labels[draft.size :])
        return f"The results leave out the counts of {hidden}. Growing the grid brings them back."
    return ""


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
        return whole_page(Page(read_form(parse_query(last(form, "undo")))))
    before = before.opened(*_filled(before))
    if "action" not in form and last(form, "size", str(before.size)) != str(before.size):
        form = {**form, "action": ["resize"]}
    page = _after_action(before, form)
    if "action" in form:
        return whole_page(page, undo=form_state(before))
    if page.stale:
        shown, problems = link.decode(parse_query(last(form, "shown")))
        earlier = None if problems else check(shown).scenario
        page.report = build_report(earlier) if earlier else None
    elif not page.too_long and _fits_link(page):
        return redirect(f"{url_for('.index')}?{link.marked(page.query)}", 303)
    return whole_page(page, undo=last(form, "undo"), shown=last(form, "shown") if page.stale else None)


def _filled(draft: Draft) -> set[str]:
    return {key for key, analysis in ANALYSES.items() if analysis.is_filled(draft.fields)}


def _fits_link(page: Page) -> bool:
    """Whether going to the link would lose nothing that was typed."""
    draft, scenario = page.draft, page.scenario
    whole = scenario and len(draft.labels) == draft.size and _filled(draft) == scenario.asked.keys()
    return bool(whole and draft.lent == examples.recognised(replace(draft, lent=frozenset())).lent)


def _requested() -> tuple[Report, Display]:
    """From a link, or from the posted form, which has no limit on its length but the request's."""
    draft, problems = (
        (read_form(_posted()), []) if request.method == "POST" else link.decode(request.args.to_dict(flat=False))
    )
    return build_report(whole_scenario(draft, problems)), draft.view


@views.route("/export.<extension>", methods=["GET", "POST"])
def export(extension: str) -> Response:
    return export_reply(extension, _requested)


def export_reply(extension: str, requested: Callable[[], tuple[Report, Display]]) -> Response:
    if extension not in FORMATS:
        abort(404, f"There is no {quoted(extension)} export. The formats are {', '.join(FORMATS)}.")
    chosen = FORMATS[extension]
    return download(chosen.write(*requested()), f"confusion-matrix.{extension}", chosen.mimetype)


@views.post("/copy/link")
def copy_link() -> Response:
    draft = read_form(_posted())
    return Response(link.marked(link.shareable(whole_scenario(draft), draft.view)), mimetype="text/plain")


@views.post("/copy/<part>")
def copy(part: str) -> Response:
    if part not in CLIPBOARD:
        abort(404)
    return Response(CLIPBOARD[part](_requested()[0]), mimetype="text/plain")


@views.get("/cell-share")
def cell_share_page() -> Response:
    typed = {key: request.args.get(key, "") for key in FIELDS}
    found = cell_share(lambda key: _required_count(typed[key], key)) if request.args.keys() & FIELDS.keys() else []
    share, problems = (found, []) if isinstance(found, CellShare) else (None, found)
    messages = {problem.field: problem.message for problem in problems}
    return html("cell_share.html", 422 if problems else 200, fields=FIELDS, typed=typed, share=share, problems=messages)


def _required_count(text: str, field: str) -> int:
    if not text.strip():
        raise InputError("Enter a whole number, such as 85 or 1,204.", field)
    return parse_count(text, field)
