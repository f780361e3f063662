"""Paste, drop and Import on the page: what the reader found, applied to the grid."""

from contextlib import suppress
from dataclasses import dataclass, replace

from flask import Blueprint, Response, request

from confusion_calculator.codecs.draft import Draft, Grid, grid_of
from confusion_calculator.codecs.readings import exported_draft, notes_of, scenario_of
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.limits import MAX_CLASSES_BY_HAND, MAX_PASTE_BYTES
from confusion_calculator.core.phrases import counted
from confusion_calculator.core.queries import Query, last, parse_query
from confusion_calculator.reading import (
    OPTIONS,
    ClassSizesQuestion,
    Columns,
    ColumnsQuestion,
    Reading,
    ReadOptions,
    read_block,
    read_text,
)
from webapp import comparing, edits
from webapp.form import form_state, index_from, read_form
from webapp.guards import too_large
from webapp.page import Notice, Page
from webapp.replies import html, partials, whole_page
from webapp.uploads import read_stream

importing = Blueprint("importing", __name__)

Cell = tuple[int, int]


@dataclass(frozen=True)
class Reply:
    """What the import panel shows: a refusal or question, the columns, or nothing."""

    message: str = ""
    columns: Columns | None = None
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    sizes_of: ClassSizesQuestion | None = None
    typed_sizes: tuple[str, ...] = ()
    text: str = ""

    @property
    def needs_panel(self) -> bool:
        return bool(self.message or self.columns or len(self.sheets) > 1)


@importing.post("/import")
def import_() -> Response:
    fields = request.form.to_dict(flat=False)
    draft = read_form(parse_query(last(fields, "state")))
    scripted = "HX-Request" in request.headers
    page = None
    try:
        page, reply = _imported(draft, fields)
    except ColumnsQuestion as question:
        reply = Reply(question.message, question.columns, question.sheets, question.sheet)
    except ClassSizesQuestion as question:
        reply = Reply(question.message, sizes_of=question)
    except InputError as refusal:
        reply = Reply(refusal.message, sizes_of=_open_question(fields))
    reply = replace(reply, typed_sizes=tuple(fields.get("class_sizes", ())), text=last(fields, "text"))
    if not scripted:
        return whole_page(page or Page(draft), undo=form_state(draft) if page else "", reply=reply)
    return partials(page, redraw=True, reply=reply) if page else html("import/update.html", reply=reply)


def _open_question(fields: Query) -> ClassSizesQuestion | None:
    """The question that the posted class sizes answer, so that a wrong answer can be corrected."""
    if "class_sizes" in fields:
        try:
            _read({key: value for key, value in fields.items() if key != "class_sizes"})
        except InputError as error:
            return error if isinstance(error, ClassSizesQuestion) else None
    return None


def _read(fields: Query) -> Reading:
    text = last(fields, "text").replace("\r\n", "\n")
    options = ReadOptions.from_query({key: texts for key, texts in fields.items() if key in OPTIONS})
    if file := request.files.get("file"):
        file.stream.seek(0)
        return read_stream(file.stream, options)
    if not text.strip():
        raise InputError("There is nothing to read yet. Choose a file, or paste text into the box.")
    if len(text.encode()) > MAX_PASTE_BYTES:
        raise too_large("paste", MAX_PASTE_BYTES)
    return read_text(text, options)


def with_reading(draft: Draft, reading: Reading) -> Draft:
    """The reading in place of the grid. Settings stay, and so do the inputs of questions that it does not bring."""
    if exported := exported_draft(reading):
        return comparing.carried_over(draft, exported)
    found = Draft.of(scenario_of(reading))
    draft = edits.with_matrix(comparing.without_files_model(draft), reading.matrix, named=reading.named)
    return replace(draft, skipped=found.skipped).with_fields(found.fields).opened(*found.view.open)


def _imported(draft: Draft, fields: Query) -> tuple[Page, Reply]:
    cell = block = None
    if "row" in fields:
        cell = index_from(fields, "row", draft.size), index_from(fields, "column", draft.size)
        with suppress(InputError):
            block = read_block(last(fields, "text"))
    if cell and block and (_is_part_of_a_matrix(block, draft) or last(fields, "place")):
        return _placed(draft, block, cell), Reply()
    reading = _read(fields)
    if cell and last(fields, "place"):
        return _placed(draft, grid_of(reading.matrix.counts), cell), Reply()
    page = Page(with_reading(draft, reading), notice=_notice(reading, draft, cell))
    return page, Reply("", reading.columns, reading.sheets, reading.sheet)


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
    return Page(changed, notice=Notice(said, undoable=True))


def _notice(reading: Reading, before: Draft, cell: Cell | None) -> Notice:
    matrix = reading.matrix
    said = [f"Replaced the whole grid with {matrix.size} classes and {counted(matrix.total, 'case')}."]
    said += notes_of(reading)
    if not reading.named and matrix.size == before.size:
        said.append("The class names are the ones that were here before.")
    offers = [
        ("Place it at that cell instead", "place", cell and not reading.columns),
        ("Keep the last row and column", "keep_totals", reading.dropped_unlabelled_totals),
        ("Keep the spellings apart", "exact_names", reading.merged_spellings),
    ]
    wanted = [(text, option) for text, option, applies in offers if applies]
    return Notice(said, wanted, undoable=True, swappable=reading.axes_assumed)
