import csv
import io
import json
import subprocess
from xml.etree import ElementTree

import openpyxl
import pytest
from hypothesis import given, settings

from confusion_calculator.core.matrix import Matrix
from confusion_calculator.core.queries import parse_query
from confusion_calculator.core.run import Run
from confusion_calculator.exports.formats import FORMATS
from confusion_calculator.reading import read_file, read_text
from confusion_calculator.report.report import build_report
from confusion_calculator.scenario.comparing import Kept
from confusion_calculator.scenario.display import Display
from confusion_calculator.scenario.scenario import Scenario
from tests.support import AWKWARD_NAMES, SPAM, named_counts, program, report, visible_text

TITLE = "Confusion matrix of 2 classes (confusion-calculator format 1)"
READ_BACK = ("csv", "xlsx", "json", "md", "tex")
AWKWARD = Matrix.of([[9 * (i == j) + i + 2 * j for j in range(6)] for i in range(6)], AWKWARD_NAMES)
QUESTIONS = f"{SPAM}&population=actual&sizes=1,99&b=54,6&b=7,83&flagged=259&of=509"


def exported(matrix, extension, **options):
    data = FORMATS[extension].write(build_report(Scenario(Run.of(matrix), **options)), Display(open=frozenset({"all"})))
    return data if isinstance(data, bytes) else data.encode()


@pytest.mark.parametrize("extension", [extension for extension in READ_BACK if extension != "xlsx"])
@given(named_counts())
def test_any_text_export_imports_back(extension, named):
    matrix = Matrix.of(*named)
    text = exported(matrix, extension, kept=Kept(Run.of(matrix.transposed()))).decode("utf-8-sig")
    assert read_text(text).matrix == matrix


@settings(max_examples=12)
@given(named_counts())
def test_any_workbook_imports_back(tmp_path, named):
    matrix = Matrix.of(*named)
    (tmp_path / "file").write_bytes(exported(matrix, "xlsx"))
    assert read_file(tmp_path / "file").matrix == matrix


@pytest.mark.parametrize("extension", READ_BACK)
@pytest.mark.parametrize(
    "matrix",
    [
        AWKWARD,
        Matrix.of([[1, 2, 3], [4, 5, 9], [5, 7, 12]], ["<r>x</r>", "_x0041_", "Total"]),
        Matrix.of(
            [[2**53 - 1 - i - j for j in range(100)] for i in range(100)], [str(i).ljust(80, "é") for i in range(100)]
        ),
    ],
    ids=["awkward names", "names like markup and totals", "the largest"],
)
def test_exports_import_back_through_the_api(client, matrix, extension):
    body = client.post("/api/v1/read", data=exported(matrix, extension)).json
    assert Matrix.of(body["counts"], body["labels"]) == matrix


def test_the_json_export_of_the_most_classes_imports_back():
    matrix = Matrix.of([[(i + j) % 3 + 9 * (i == j) for j in range(1000)] for i in range(1000)])
    assert read_text(exported(matrix, "json").decode()).matrix == matrix


@pytest.mark.parametrize(
    "stored",
    [
        f'"{TITLE}"\r\n"Actual / predicted","\'=x","Total"\r\n"\'=x",1,2\r\n"Total",3,4\r\n',
        f"{TITLE};;\nActual / predicted;'=x;Total;\n'=x;1;2;\nTotal;3;4;\n;;;\nIn words;;",
        f"# {TITLE}\n\n| Actual / predicted | =x | Total |\n| - | -: | -: |\n| =x | 1 | 2 |\n| Total | 3 | 4 |",
        f"\\subsection*{{{TITLE}}}\n\n\\begin{{longtable}}[l]{{lrr}}\n\\toprule\n"
        "Actual / predicted & =x & Total \\\\\n\\midrule\n=x & 1 & 2 \\\\\nTotal & 3 & 4 \\\\\n\\bottomrule",
        '{"format": 1, "link": "label=%3Dx&label=Total&row=1,2&row=3,4", '
        '"labels": ["=x", "Total"], "counts": [[1, 2], [3, 4]]}',
    ],
    ids=["csv", "csv saved again", "md", "tex", "json"],
)
def test_stored_files_of_format_1_open(stored):
    assert read_text(stored).matrix == Matrix(("=x", "Total"), ((1, 2), (3, 4)))


def test_totals_added_to_an_export_are_not_taken_for_a_class():
    text = f"{TITLE}\nActual / predicted,a,b,Total\na,1,2,3\nb,3,4,7\nTotal,4,6,10\n"
    assert read_text(text).matrix == Matrix(("a", "b"), ((1, 2), (3, 4)))


def test_the_json_export_is_the_apis_reply_and_its_link(client):
    body = client.get(f"/export.json?{QUESTIONS}").json
    assert (body.pop("format"), body.pop("link")) == (1, QUESTIONS)
    asked = {
        "population": {"of": "actual", "sizes": [1, 99]},
        "compare": {"counts": [[54, 6], [7, 83]]},
        "flagged": {"count": 259, "of": 509},
    }
    assert body == report([[50, 10], [5, 85]], labels=["Spam", "Not spam"], **asked)


def test_spreadsheets_hold_the_unrounded_numbers_of_the_json(client):
    body = client.get(f"/export.json?{QUESTIONS}").json
    rows = list(csv.reader(io.StringIO(client.get(f"/export.csv?{QUESTIONS}").data.decode("utf-8-sig"))))
    book = openpyxl.load_workbook(io.BytesIO(client.get(f"/export.xlsx?{QUESTIONS}").data))
    for sheet, start, skip, figure in [
        ("Metrics", ["Precision", "Spam"], 2, body["classes"][0]["precision"]),
        ("In real use", ["Precision", "Spam"], 3, body["population"]["classes"][0]["precision"]),
        ("Comparison", ["MCC", "whole matrix"], 4, body["comparison"]["overall"]["mcc"]),
        ("True rate", ["True rate"], 1, body["true_rate"]),
    ]:
        expected = [figure[part] for part in ("value", "low", "high")]
        assert any(row[: len(start)] == start and row[skip : skip + 3] == list(map(repr, expected)) for row in rows)
        row = next(
            row for row in book[sheet].iter_rows(min_row=3, values_only=True) if list(row[: len(start)]) == start
        )
        assert row[skip : skip + 3] == pytest.approx(expected, rel=1e-15)


@pytest.mark.parametrize("extension", ["md", "tex", "html"])
def test_documents_have_intervals_and_the_open_sections(client, extension):
    text = client.get(f"/export.{extension}?{QUESTIONS}&open=all").text.replace("\\%", "%")
    for part in ("90.9%", "80.4% to 96.1%", "In real use", "too close to call", "true rate of Spam", "Odds ratio"):
        assert part in text
    assert "Odds ratio" not in client.get(f"/export.{extension}?{SPAM}").text


@pytest.mark.parametrize("extension", ["csv", "md", "tex", "html"])
def test_undefined_figures_are_marked_with_their_reason(client, extension):
    text = client.get(f"/export.{extension}?row=0,14&row=0,86").text
    assert "undefined" in text
    assert "every prediction is the same class" in text


def test_names_stay_text_in_the_pictures():
    svg = ElementTree.fromstring(exported(AWKWARD, "svg"))
    assert {text.text for text in svg.iter("{http://www.w3.org/2000/svg}text")} >= {
        *AWKWARD_NAMES,
        "Actual",
        "Predicted",
    }
    html = exported(AWKWARD, "html").decode()
    assert all(name in visible_text(html) for name in AWKWARD_NAMES)
    assert not any(part in html for part in ("<b>x</b>", "<script", "<link", "<button", "src=", "url("))


@pytest.mark.system
@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_names_stay_text_in_libreoffice(tmp_path, extension):
    (tmp_path / f"in.{extension}").write_bytes(exported(AWKWARD, extension))
    command = [program("soffice"), f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    command += ["--infilter=CSV:44,34,76"] * (extension == "csv")
    subprocess.run(
        [*command, "--convert-to", "xlsx", "--outdir", "out", f"in.{extension}"],
        cwd=tmp_path,
        check=True,
        capture_output=True,
    )
    book = openpyxl.load_workbook(tmp_path / "out" / "in.xlsx")
    assert not [cell for sheet in book for row in sheet.iter_rows() for cell in row if cell.data_type == "f"]
    assert [cell.value.removeprefix("'") for cell in book.worksheets[0][2][1:7]] == AWKWARD_NAMES
    assert read_file(tmp_path / "out" / "in.xlsx").matrix == AWKWARD


def test_copied_tables_are_cells_and_never_formulas(client):
    form = {"label": AWKWARD_NAMES, "cell": [str(count) for row in AWKWARD.counts for count in row]}
    for part in ("tables", "matrix", "classes"):
        rows = list(csv.reader(io.StringIO(client.post(f"/copy/{part}", data=form).text), delimiter="\t"))
        assert [row[0] for row in rows[2:8]] == ["'=1+1", *AWKWARD_NAMES[1:]]
        assert not any(cell.startswith("=") for row in rows for cell in row)
    assert read_text(client.post("/copy/matrix", data=form).text).matrix == AWKWARD


def test_a_broken_link_exports_nothing(client):
    assert client.get("/export.csv?row=1,2&row=3").status_code == 422
    assert client.get("/export.csv").status_code == 422
    assert "csv" in client.get(f"/export.pdf?{SPAM}").json["error"]["message"]


def test_an_exported_link_has_no_unescaped_user_text():
    query = json.loads(exported(AWKWARD, "json"))["link"]
    assert parse_query(query)["label"] == AWKWARD_NAMES
    assert not set(query) & set('<>"| ')
