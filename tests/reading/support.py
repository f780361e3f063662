import zipfile

import openpyxl

from confusion_calculator.reading import Question, ReadOptions, read_text


def by_name(labels, counts):
    """Counts keyed by (actual, predicted), so that the order of classes does not matter."""
    return {(a, p): counts[i][j] for i, a in enumerate(labels) for j, p in enumerate(labels)}


def cells_of(reading):
    return by_name(reading.matrix.labels, reading.matrix.counts)


def counts_of(reading):
    return [list(row) for row in reading.matrix.counts]


def comparable(reading):
    run = reading.run
    return vars(reading) | {"run": (run.matrix, run.unanswered, run.view, run.cases.origin)}


def is_right(reading, entry):
    """Whether a reading has the counts of an entry in an expected.json."""
    if "labels" in entry:
        return cells_of(reading) == by_name(entry["labels"], entry["counts"])
    return counts_of(reading) == entry["counts"]


def notes_of(reading):
    return " ".join(reading.notes)


def offered(reading):
    return [dict(choice.query) for choice in reading.offers]


def options_of(query):
    return ReadOptions.from_query({key: [value] if isinstance(value, str) else value for key, value in query.items()})


def answers(source, query=(), read=read_text, depth=3):
    """Every reading that some way of answering the questions leads to, the likeliest first."""
    try:
        yield read(source, options_of(dict(query)))
    except Question as question:
        for choice in question.choices if depth else ():
            yield from answers(source, {**dict(query), **choice.query}, read, depth - 1)


def write_xlsx(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)


def write_ods(path, rows, more=""):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        "<table:table-row>" + "".join(cell.format(text or "") for text in row) + "</table:table-row>" for row in rows
    )
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet", zipfile.ZIP_STORED)
        book.writestr("META-INF/manifest.xml", "<manifest:manifest></manifest:manifest>")
        book.writestr(
            "content.xml",
            '<office:document-content><office:body><office:spreadsheet><table:table table:name="Data">'
            f"{body}{more}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
