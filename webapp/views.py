"""The calculator's page, its live updates, its exports and the small cell-share page."""

from flask import Blueprint, Response, abort, redirect, request, url_for
from werkzeug import Response as BaseResponse

from confusion_calculator.analyses.registry import asked_in
from confusion_calculator.codecs import link
from confusion_calculator.codecs.texts import QUESTION_KEYS
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.queries import Query, last, parse_query
from confusion_calculator.core.typed import parse_count
from confusion_calculator.exports.clipboard import CLIPBOARD
from confusion_calculator.exports.formats import FORMATS
from confusion_calculator.report.report import ReportContent, build_report
from confusion_calculator.scenario.display import Display
from webapp import edits
from webapp.actions import acted, apply, drawn_in
from webapp.cell_share import FIELDS, CellShare, cell_share
from webapp.checking import check, whole_scenario
from webapp.examples import state_of
from webapp.losses import REFILLING, lost_between
from webapp.opening import from_link
from webapp.page import TOO_LONG, Page, file_stem
from webapp.presets import FIRST_PRESET
from webapp.replies import download, html, partials, whole_page
from webapp.state import BLANK_TEXTS, State, packed, unpacked

views = Blueprint("views", __name__)


def _posted() -> Query:
    """The posted form, less the controls that were not touched.

    The script leaves those out itself. Without it every control is posted, and a changed menu becomes an action here.
    """
    form = request.form.to_dict(flat=False)
    if "undo" not in form or "HX-Request" in request.headers:
        return form
    drawn = Page(drawn_in(form))
    same_threshold = last(form, "threshold") == drawn.state.text("threshold")
    same_cut = last(form, "cut", drawn.state.text("cut")) == drawn.state.text("cut")
    typed = [*form.get("cell", ()), *form.get("unanswered", ())]
    same_counts = typed == [text for row in drawn.draft.shown_cells for text in row] + [
        text for row in drawn.state.rows for text in row[drawn.draft.size :]
    ]
    follows_goal = same_threshold and not drawn.state.threshold_chosen
    untouched = {
        "positive": last(form, "positive") == (str(drawn.positive) if drawn.positive_is_known else ""),
        "scale": (last(form, "scale") == "true") == drawn.is_scale,
        "threshold": follows_goal,
        "cut": same_cut,
        **dict.fromkeys(["cell", "unanswered"], same_counts and (follows_goal or not same_threshold or not same_cut)),
    }
    form = {name: texts for name, texts in form.items() if not untouched.get(name)}
    if last(form, "size", str(drawn.draft.size)) != str(drawn.draft.size):
        form.setdefault("action", ["resize"])
    if (group := last(form, "group", drawn.run.view.group or "")) != (drawn.run.view.group or ""):
        form.setdefault("action", [f"group:{group}"])
    if (model := last(form, "shown_model", str(drawn.run.view.model))) != str(drawn.run.view.model):
        form.setdefault("action", [f"model:{model}"])
    if (sets := drawn.run.cases.sets) and (label := last(form, "shown_label", str(sets.shown))) != str(sets.shown):
        form.setdefault("action", [f"label:{label}"])
    return form


@views.get("/")
def index() -> Response:
    """The calculator, on a link's matrix or the first example."""
    query: Query = request.args.to_dict(flat=False)
    if TOO_LONG in query:
        notice = "That matrix was too long for a link. Import its exported file to see it again."
        return whole_page(Page(edits.clear(state_of(FIRST_PRESET.scenario)), notice=notice))
    unknown = [quoted(key) for key in query if key not in link.KEYS][:5]
    cut = link.is_cut(query)
    ignored = f"The link has parts that mean nothing here: {', '.join(unknown)}." if unknown and not cut else ""
    if not (cut or query.keys() & {"label", "row"}):
        query = {**parse_query(link.encode(FIRST_PRESET.scenario)), **query}
    return whole_page(Page(*from_link(query), notice=ignored))


def _after(form: Query) -> Page:
    """The page after what a form holds, and its action."""
    typed, action = apply(drawn_in(form), form), last(form, "action")
    try:
        page = Page(acted(typed, form, action))
    except InputError as problem:
        return Page(typed, notice=problem.message)
    if action not in ("", "redraw", "restore"):
        page.lost = lost_between(typed, page.state, refilled=action.partition(":")[0] in REFILLING)
    if action in ("up", "down"):
        chosen = parse_count(last(form, "chosen_class")) + (1 if action == "down" else -1)
        page.chosen_class = min(max(chosen, 0), page.draft.size - 1)
    elif action == "remove":
        removed = typed.draft.names[parse_count(last(form, "chosen_class"))]
        page.notice = f"{removed} was removed, with its cases and those predicted as it."
    elif action == "swap" and page.other:
        page.notice = f"Only the grid was swapped. Matrix {page.other.name} is as it was."
    return page


@views.post("/metrics")
def metrics() -> Response:
    """The partials that answer typing or an action."""
    form = _posted()
    page = _after(form)
    page.hurried = "hurried" in form
    return partials(page, redraw="action" in form)


@views.post("/")
def submit() -> BaseResponse:
    """Answers the form without JavaScript: every button comes here and gets the whole page back."""
    form = _posted()
    if last(form, "action") == "undo":
        return whole_page(Page(unpacked(last(form, "undo"))))
    before = apply(drawn_in(form), form)
    form = {**form, "open": [*form.get("open", ()), *_filled(before)]}
    page = _after(form)
    if "action" in form:
        return whole_page(page, undo=packed(before))
    if page.stale:
        page.report = page.report_on(check(drawn_in(form)).scenario)
    elif _fits_link(page):
        return redirect(f"{url_for('.index')}?{link.marked(page.query)}", 303)
    return whole_page(page, undo=last(form, "undo"))


def _filled(state: State) -> set[str]:
    """The questions that have any input, whose sections a page without a script cannot report as open."""
    typed = {
        key
        for key, names in QUESTION_KEYS.items()
        if any(any(state.texts[name]) and state.texts[name] != BLANK_TEXTS[name] for name in names)
    }
    return typed | {"compare"} if state.kept else typed


def _fits_link(page: Page) -> bool:
    """Whether going to the link would lose nothing that was typed or read."""
    state, scenario = page.state, page.scenario
    if scenario is None or page.too_long or state.imported or len(state.draft.labels) > state.draft.size:
        return False
    return (
        _filled(state) <= {*asked_in(scenario)}
        and state.provisional == from_link(parse_query(page.query))[0].provisional
    )


def _requested() -> tuple[ReportContent, Display]:
    """The report and display to export: a link's, or the posted form's, which may be far longer."""
    if request.method == "GET":
        query = request.args.to_dict(flat=False)
        return build_report(link.decode(query)), link.display_in(query)
    state = _posted_state()
    return build_report(whole_scenario(state)), state.display


def _posted_state() -> State:
    form = _posted()
    return apply(drawn_in(form), form)


@views.route("/export.<extension>", methods=["GET", "POST"])
def export(extension: str) -> Response:
    """The report as a download in one format."""
    if extension not in FORMATS:
        abort(404, f"There is no {quoted(extension)} export. The formats are {', '.join(FORMATS)}.")
    chosen, (report, display) = FORMATS[extension], _requested()
    name = f"{file_stem(report.results.scenario.title)}.{extension}"
    return download(chosen.write(report, display), name, chosen.mimetype)


@views.post("/copy/link")
def copy_link() -> Response:
    """The link for the Copy link button."""
    state = _posted_state()
    return Response(link.marked(link.shareable(whole_scenario(state), state.display)), mimetype="text/plain")


@views.post("/copy/<part>")
def copy(part: str) -> Response:
    """The text for one of the Copy buttons."""
    if part not in CLIPBOARD:
        abort(404)
    return Response(CLIPBOARD[part](*_requested()), mimetype="text/plain")


@views.get("/cell-share")
def cell_share_page() -> Response:
    """The page for one cell's share of its row and column."""
    typed = {key: request.args.get(key, "") for key in FIELDS}
    outcome = cell_share(lambda key: _required_count(typed[key], key)) if request.args.keys() & FIELDS.keys() else []
    share, problems = (outcome, []) if isinstance(outcome, CellShare) else (None, outcome)
    messages = {problem.field: problem.message for problem in problems}
    return html("cell_share.html", 422 if problems else 200, fields=FIELDS, typed=typed, share=share, problems=messages)


def _required_count(text: str, field: str) -> int:
    if not text.strip():
        raise InputError("Enter a whole number, such as 85 or 1,204.", field)
    return parse_count(text, field)
