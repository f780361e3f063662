"""Paste, drop and Import on the page: what the reader found, applied to the grid."""

from contextlib import suppress
from dataclasses import replace

from flask import Blueprint, Response, request

from confusion_calculator.codecs.draft import Draft, Grid, grid_of
from confusion_calculator.codecs.readings import exported_draft, notes_of, scenario_of
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.limits import MAX_CLASSES_BY_HAND, MAX_GRID_CLASSES, MAX_PASTE_BYTES
from confusion_calculator.core.matrix import tidy_label
from confusion_calculator.core.phrases import counted
from confusion_calculator.core.queries import Query, last, parse_query
from confusion_calculator.reading import Choice, Question, Reading, ReadOptions, Sizes, WantedCell, read_block
from confusion_calculator.report.report import Report, build_report
from webapp import comparing, edits, thresholds
from webapp.examples import without_lent
from webapp.form import form_state, index_from, read_form
from webapp.guards import too_large
from webapp.page import Page
from webapp.parts import without_files_parts
from webapp.read_view import PLACE, ReadView, answers_in, headline
from webapp.replies import html, partials, whole_page
from webapp.uploads import read_paste, read_stream

importing = Blueprint("importing", __name__)

Cell = tuple[int, int]


@importing.post("/import")
def import_() -> Response:
    form = request.form.to_dict(flat=False)
    draft, answers = read_form(parse_query(last(form, "state"))), answers_in(form)
    if "earlier" in form:
        return partials(_against_earlier(draft, form), redraw=True)
    shown: Page | Report | None = None
    try:
        shown, reply = _imported(draft, form, answers)
    except Question as asked:
        reply = ReadView(
            answers,
            asked.message,
            choices=asked.choices,
            preview=asked.preview,
            columns=asked.columns,
            sheets=asked.sheets,
            sheet=asked.sheet,
            sizes=asked.sizes,
        )
    except InputError as refusal:
        reply = ReadView(answers, refusal.message, sizes=_sizes_asked(form, answers))
    reply = replace(reply, text=last(form, "text"))
    page, many = (shown if isinstance(shown, Page) else None), (shown if isinstance(shown, Report) else None)
    if "HX-Request" not in request.headers:
        return whole_page(page or Page(draft), undo=form_state(draft) if page else "", reply=reply, many=many)
    return partials(page, redraw=True, reply=reply) if page else html("import/update.html", reply=reply, many=many)


def _against_earlier(draft: Draft, form: Query) -> Page:
    """The file becomes the model to compare with, and the grid stays."""
    try:
        reading = read_posted(form, {})
        if reading.matrix.size > MAX_GRID_CLASSES:
            raise InputError(f"The page compares up to {MAX_GRID_CLASSES} classes. Use the command's --baseline.")
        draft, notes = comparing.against_earlier(draft, scenario_of(reading))
    except Question as asked:
        return Page(draft, notice=f"{asked.message} Import that file first, and keep it as A.")
    except InputError as refusal:
        return Page(draft, notice=refusal.message)
    return Page(draft, notice=" ".join([*reading.notes, *notes]))


def _sizes_asked(form: Query, answers: Query) -> Sizes | None:
    """The question that the posted class sizes answer, so that a wrong answer can be corrected."""
    try:
        if "class_sizes" in answers:
            read_posted(form, {**answers, "class_sizes": []})
    except InputError as error:
        return error.sizes if isinstance(error, Question) else None
    return None


def file_name() -> str | None:
    return tidy_label(file.filename or "") if (file := request.files.get("file")) else None


def read_posted(form: Query, answers: Query, cell: WantedCell | None = None) -> Reading:
    text = last(form, "text").replace("\r\n", "\n")
    options = ReadOptions.from_query({key: texts for key, texts in answers.items() if key != PLACE})
    options = replace(options, cell=cell)
    if file := request.files.get("file"):
        file.stream.seek(0)
        return read_stream(file.stream, options)
    if not text.strip():
        raise InputError("There is nothing to read yet. Choose a file, or paste text into the box.")
    if len(text.encode()) > MAX_PASTE_BYTES:
        raise too_large("paste", MAX_PASTE_BYTES)
    return read_paste(text, options)


def with_reading(draft: Draft, reading: Reading, name: str | None = None) -> Draft:
    """The reading in place of the grid. The user's settings stay, and their inputs that it does not replace."""
    draft = without_files_parts(without_lent(draft))
    if exported := exported_draft(reading):
        return comparing.carried_over(draft, exported)
    found = Draft.of(scenario_of(reading, name))
    draft = edits.with_matrix(comparing.without_files_model(draft), reading.matrix, named=reading.named)
    draft = draft if found.positive is None else edits.with_positive(draft, found.positive)
    # A scale that the user has confirmed for these very classes outranks the reader's doubt.
    ordered = draft.ordered or found.ordered
    return replace(draft, uncounted=found.uncounted, ordered=ordered).with_fields(found.fields).opened(*found.view.open)


def _imported(draft: Draft, form: Query, answers: Query) -> tuple[Page | Report, ReadView]:
    cell = block = None
    if "row" in form:
        cell = index_from(form, "row", draft.size), index_from(form, "column", draft.size)
        with suppress(InputError):
            block = read_block(last(form, "text"))
    if cell and block and (_is_part_of_a_matrix(block, draft) or PLACE in answers):
        return _placed(draft, block, cell), ReadView()
    reading = read_posted(form, answers)
    if cell and PLACE in answers:
        return _placed(draft, grid_of(reading.matrix.counts), cell), ReadView()
    name = file_name()
    notes, choices = notes_of(reading), list(reading.offers)
    if not reading.named and reading.matrix.size == draft.size:
        notes.append("The class names are the ones that were here before.")
    if cell and not reading.columns and reading.matrix.size <= MAX_GRID_CLASSES:
        choices.append(Choice("Place it at that cell instead", {PLACE: "true"}))
    view = ReadView(
        answers,
        headline=headline(reading, name or "Pasted"),
        notes=notes,
        choices=choices,
        swappable=reading.axes_assumed and not reading.columns,
        preview=reading.preview,
        columns=reading.columns,
        sheets=reading.sheets,
        sheet=reading.sheet,
    )
    if reading.matrix.size > MAX_GRID_CLASSES:
        return build_report(scenario_of(reading, name), brief=True), replace(view, swappable=False)
    changed = with_reading(draft, reading, name)
    return Page(thresholds.carried_over(draft, changed) if reading.scores else changed, imported=True), view


def _is_part_of_a_matrix(block: Grid, draft: Draft) -> bool:
    """A square is a whole matrix, and two or three columns longer than the grid are a list of cases."""
    rows, columns = len(block), len(block[0])
    listed = rows > max(draft.size, MAX_CLASSES_BY_HAND) and columns in (2, 3)
    return (rows != columns or rows == 1) and not listed


def _placed(draft: Draft, block: Grid, cell: Cell) -> Page:
    changed = edits.place(draft, block, *cell)
    row, column = (draft.names[i] for i in cell)
    said = [f"Pasted {counted(len(block), 'row')} of {len(block[0])} at actual {row}, predicted {column}."]
    if changed.size > draft.size:
        said.append(f"The grid grew to {changed.size} classes to fit.")
    return Page(changed, notice=" ".join(said))
