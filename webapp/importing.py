"""What needs a paste or a file: reading it into the grid or as the earlier run, and listing a cell's rows."""

from contextlib import suppress
from dataclasses import replace

from flask import Blueprint, Response, request
from werkzeug.datastructures import FileStorage

from confusion_calculator.codecs.readings import scenario_of
from confusion_calculator.codecs.reducing import without_probabilities
from confusion_calculator.codecs.texts import grid_of
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_GRID_CLASSES, MAX_PASTE_BYTES
from confusion_calculator.core.matrix import tidy_label
from confusion_calculator.core.phrases import counted
from confusion_calculator.core.queries import Query, last, parse_query
from confusion_calculator.core.raters import as_shown, listed_items
from confusion_calculator.reading import OPTIONS, Choice, Question, Reading, ReadOptions, Sizes, WantedCell, read_block
from confusion_calculator.reading.outcomes import SWAP, CellRows
from confusion_calculator.report.gates.baseline import SECOND_MODEL_REPLACED, models_of
from confusion_calculator.scenario.comparing import EARLIER_AND_THIS, Kept
from webapp import comparing, edits
from webapp.actions import apply, drawn_in, index_in
from webapp.checking import check
from webapp.guards import too_large
from webapp.losses import lost_between
from webapp.opening import portable, with_reading
from webapp.page import Page
from webapp.pasting import PLACE_IT, is_part_of_a_matrix, placed
from webapp.read_view import PLACE, ReadView, answers_in, choice_query, headline, moves_from_view, written
from webapp.replies import cell_stem, html, partials, rows_download, whole_page
from webapp.state import MANGLED, State, packed
from webapp.uploads import read_parts, read_paste

importing = Blueprint("importing", __name__, url_prefix="/import")

FIRST_ROWS = 10
_SIDES = ("actual", "predicted")
# Which of an earlier run's models to compare with. It is the page's own answer.
_EARLIER_MODEL = "earlier_model"


def _posted() -> tuple[Query, State]:
    """The import's form, and the state of the calculator's own form, which comes along in one field."""
    form = request.form.to_dict(flat=False)
    boxes = parse_query(last(form, "form"))
    return form, apply(drawn_in(boxes), boxes)


@importing.post("")
def import_() -> Response:
    """Reads a paste or file into the grid, or replies with the reader's question."""
    form, state = _posted()
    answers, page = answers_in(form), None
    try:
        page, reply = _imported(state, form, answers)
    except Question as asked:
        reply = ReadView(
            answers,
            asked.message,
            choices=asked.choices,
            preview=asked.preview,
            columns=asked.columns,
            sheets=asked.sheets,
            recoding=asked.recoding,
            one_sided=asked.field in _SIDES,
            sizes=asked.sizes,
        )
    except InputError as refusal:
        reply = ReadView(answers, refusal.message, sizes=_sizes_asked(form, answers), one_sided=refusal.field in _SIDES)
    reply = replace(reply, text=last(form, "text"))
    if "HX-Request" not in request.headers:
        return whole_page(page or Page(state), undo=packed(state) if page else "", reply=reply)
    return partials(page, redraw=True, reply=reply) if page else html("import/update.html", reply=reply)


@importing.post("/earlier")
def earlier() -> Response:
    """Reads a file as the earlier run to compare with."""
    form, state = _posted()
    answers = parse_query(last(form, "answers"))
    try:
        page = _against_earlier(state, form, answers)
    except InputError as refusal:
        page = Page(state, notice=refusal.message)
        if isinstance(refusal, Question):
            page.notice_choices = [
                (choice.text, written({**answers, **choice_query(choice)})) for choice in refusal.choices
            ]
            page.notice += "" if refusal.choices else " Import that file first, and keep it as A."
    return partials(page, redraw=True)


def _against_earlier(state: State, form: Query, answers: Query) -> Page:
    """The page with the file as the model to compare with. The grid stays."""
    reading = _read(form, answers)
    models = models_of(scenario_of(reading))
    if len(models) > 1 and last(answers, _EARLIER_MODEL) not in models:
        choices = [Choice(name, {_EARLIER_MODEL: name}) for name in models]
        raise Question(f"The earlier run holds {len(models)} models. Which one is to be compared with?", choices)
    run = models.get(last(answers, _EARLIER_MODEL)) or next(iter(models.values()))
    kept = Kept(portable(without_probabilities(run.viewed(rival=None, ranked=()))).run, True, EARLIER_AND_THIS)
    replaced = [] if state.run.view.rival is None else [SECOND_MODEL_REPLACED]
    return Page(comparing.with_kept(state, kept).opened("compare"), notice=" ".join([*reading.notes, *replaced]))


@importing.post("/rows")
def rows() -> Response:
    """The first rows behind a cell as a table, or all of them as a download."""
    form, state = _posted()
    if "mistakes" in form:
        cell = WantedCell("", "", view=state.run.view)
        return rows_download(_rows_of(form, state, cell)[1].csv, cell)
    cell, title, total = _wanted_items(form, state) if "items" in form else _wanted_cell(form, state)
    reading, cell_rows = _rows_of(form, state, cell._replace(first=None if "whole" in form else FIRST_ROWS))
    if "whole" in form:
        return rows_download(cell_rows.csv, cell)
    run, in_title = state.run, set()
    if reading.columns and not (run.cases.ratings or reading.columns.has_sets):
        in_title = {reading.columns.actual, run.name if run.scores is None else None}
    title += f": {counted(total, 'item' if run.cases.ratings else 'case')}"
    return html("import/rows.html", title=title, total=total, rows=cell_rows, said=in_title, stem=cell_stem(cell))


def _wanted_cell(form: Query, state: State) -> tuple[WantedCell, str, int]:
    """The cell that the form names, with its title and its count."""
    run, places = state.run, _cell_in(form, state)
    actual, predicted = places[:: -1 if state.swapped else 1]
    answer = run.labels[predicted] if predicted < state.draft.size else ""
    row, column = ((*run.labels[: state.draft.size], "")[i] for i in places)
    total = run.matrix.counts[actual][predicted] if answer else sum(run.unanswered[actual : actual + 1])
    verb = "against" if run.cases.ratings else "predicted"
    title = f"{row}, {f'{verb} {column}' if column else 'no answer'}"
    return WantedCell(run.labels[actual], answer, view=run.view), title, total


def _wanted_items(form: Query, state: State) -> tuple[WantedCell, str, int]:
    """The list of several raters' items that the form names, with its title and its count."""
    cell = WantedCell.of_items(last(form, "items"))._replace(view=state.run.view)
    if state.run.cases.ratings is None or cell.items is None:
        raise InputError(MANGLED)
    ratings = as_shown(state.run)
    title = "People differ" if cell.items == "disputed" else "Only the judge differs"
    return cell, title, int(ratings.count[listed_items(ratings, cell.items)].sum())


def _rows_of(form: Query, state: State, cell: WantedCell) -> tuple[Reading, CellRows]:
    """The file read again and the cell's rows in it, if it still gives the grid's counts."""
    run, answers = state.run, parse_query(last(form, "answers"))
    answers = {**answers, "pair": run.cases.ratings.pair_names} if run.cases.ratings else answers
    reading = _read(form, {**answers, "show_label": run.cases.classes[:1]} if run.cases.sets else answers, cell)
    same = reading.run.cases.classes == run.cases.classes and not check(state).edited
    if reading.cell_rows is None or not same or replace(reading.run, view=run.view).matrix != run.matrix:
        raise InputError("The file no longer gives these counts. Import it again.")
    return reading, reading.cell_rows


def _cell_in(form: Query, state: State) -> tuple[int, int]:
    """The row and column that the form names, where the last column may be that of no answer."""
    size = state.draft.size
    return index_in(form, "row", size), index_in(form, "column", len(state.rows[0]) if state.rows else size)


def _sizes_asked(form: Query, answers: Query) -> Sizes | None:
    """The question that the posted class sizes answer, so that a wrong answer can be corrected."""
    try:
        if "class_sizes" in answers:
            _read(form, {**answers, "class_sizes": []})
    except InputError as error:
        return error.sizes if isinstance(error, Question) else None
    return None


def _files() -> list[FileStorage]:
    return [file for file in request.files.getlist("file") if file]


def _read(form: Query, answers: Query, cell: WantedCell | None = None) -> Reading:
    text = last(form, "text").replace("\r\n", "\n")
    options = ReadOptions.from_query({key: texts for key, texts in answers.items() if key in OPTIONS})
    options = replace(options, cell=cell)
    if files := _files():
        return read_parts(files, options)
    if not text.strip():
        raise InputError("There is nothing to read yet. Choose a file, or paste text into the box.")
    if len(text.encode()) > MAX_PASTE_BYTES:
        raise too_large("paste", MAX_PASTE_BYTES)
    return read_paste(text, options)


def _imported(state: State, form: Query, answers: Query) -> tuple[Page, ReadView]:
    """The page after a paste or file, and what to show of how it was read."""
    cell = block = None
    if "row" in form:
        cell = _cell_in(form, state)
        with suppress(InputError):
            block = read_block(last(form, "text"))
    if cell and block and (PLACE in answers or is_part_of_a_matrix(block, state.draft.size, cell)):
        return placed(state, block, cell), ReadView()
    reading = _read(form, answers)
    if cell and PLACE in answers:
        return placed(state, grid_of(reading.matrix.counts), cell), ReadView()
    name = " and ".join(tidy_label(file.filename or "") for file in _files())
    notes, choices = list(reading.notes), list(reading.offers)
    if reading.run.cases.models[1:]:
        notes.append(f"These notes are on {quoted(reading.run.name)}, the first model.")
    if not reading.named and reading.matrix.size == state.draft.size:
        notes.append("The class names are the ones that were here before.")
    if reading.axes_assumed and not reading.columns and not any("rows" in choice.query for choice in choices):
        choices.insert(0, SWAP)
    if cell and not reading.columns and reading.matrix.size <= MAX_GRID_CLASSES:
        choices.append(PLACE_IT)
    view = ReadView(
        answers,
        headline=headline(reading, name or "Pasted"),
        notes=notes,
        choices=choices,
        doubts=reading.doubts,
        preview=reading.preview,
        columns=reading.columns,
        sheets=reading.sheets,
        recoding=reading.recoding,
    )
    before = state
    if moves_from_view(form):
        rival = None if state.run.view.rival is None or state.run.view.ranked else 1
        state = replace(state, swapped=False).viewed(model=0, rival=rival)
    changed = with_reading(state, reading, name, again="again" in form)
    # Giving a word another class says nothing about the axes, so a swap stays.
    swap_lost = state.swapped and not changed.swapped and "meant" in form and form["meant"] != form.get("meaning")
    page = Page(edits.swap(changed) if swap_lost else changed)
    page.lost = lost_between(before, page.state, refilled="again" in form)
    return page, view
