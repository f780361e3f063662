"""The site's Python has 32-bit integers and its own maths library, and must give what the server gives."""

import io
import json
import re
from base64 import b64encode
from urllib.parse import urlencode
from zipfile import ZipFile

import numpy as np
import pandas as pd
import polars as pl
import pytest

from confusion_calculator.core.escapes import inflated
from confusion_calculator.exports.formats import FORMATS
from tests.browser.site.support import download
from tests.support import BIGGEST, PASTES, ROOT, random_matrices
from webapp.presets import PRESETS

POST = """async ([path, data]) => {
    const { post } = await import(new URL("../server.js", document.querySelector('script[src$="start.js"]').src));
    const body = new Blob([Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0))]);
    return post(path, body).catch(({ message }) => JSON.stringify(message));
}"""

RANDOM, ROWS = np.random.default_rng(24), 6000
TRUTH = RANDOM.integers(0, 2, ROWS)
CASES = pd.DataFrame(
    {
        "actual": TRUTH,
        "old": np.where(RANDOM.random(ROWS) < 0.8, TRUTH, 1 - TRUTH),
        "new": np.where(RANDOM.random(ROWS) < 0.82, TRUTH, 1 - TRUTH),
        "risk": np.clip(RANDOM.normal(0.35 + 0.3 * TRUTH, 0.2), 0, 1),
        "rival": np.clip(RANDOM.normal(0.4 + 0.2 * TRUTH, 0.2), 0, 1),
        "ward": RANDOM.choice(["north", "south", "east"], ROWS),
        "cases": RANDOM.integers(1, 2**33, ROWS),
        "patient": RANDOM.integers(0, 150, ROWS),
        "chance": RANDOM.uniform(1, 9, ROWS).round(2),
    }
)
PLAIN = {"actual": "actual", "count": "", "unit": "", "weight": ""}
QUERIES = [
    {"predicted": "old", "second": "new"},
    {"predicted": "old", "by": "ward", "count": "cases"},
    {"predicted": "old", "second": "new", "unit": "patient"},
    {"predicted": "old", "weight": "chance", "stratum": "ward"},
    {"predicted": "old", "weight": "chance", "count": "cases"},
    {"predicted": "old", "probability": "risk", "handover": "0.4", "by": "ward"},
    {"actual": "", "rater": ["actual", "old"], "predicted": "new", "unit": "patient"},
    {"score": "risk", "second_score": "rival"},
    {"score": "risk", "by": "ward", "unit": "patient", "weight": "chance"},
]


def flat(value, path=""):
    if isinstance(value, str) and path in ("/cases", "/probabilities"):
        # The sums that are packed in it may differ in their last digits.
        value = json.loads(inflated(value, 10**8))
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {place: leaf for key, item in items for place, leaf in flat(item, f"{path}/{key}").items()}


def assert_same(found, expected, what):
    close = {
        place: pytest.approx(leaf, rel=1e-9, abs=1e-12) if isinstance(leaf, float) else leaf
        for place, leaf in flat(expected).items()
    }
    assert flat(found) == close, what


@pytest.fixture
def ask_both(app, client):
    def ask(path, data, what):
        """The server's reply or refusal, once the site has given the same."""
        reply = client.post(f"/{path}", data=data)
        expected = reply.json if reply.status_code == 200 else reply.json["error"]["message"]
        assert_same(json.loads(app.page.evaluate(POST, [path, b64encode(data).decode()])), expected, what)
        return expected

    return ask


def test_matrices_give_the_servers_figures(ask_both):
    extreme = [[[BIGGEST, 3], [2**32, 2**31]], [[2**40, 0, 1], [5, 2**33, 7], [0, 0, 0]], [[1, 0], [0, 0]]]
    for counts in [*extreme, *random_matrices(12), *random_matrices(1, size=40)]:
        for options in ({}, {"interval": "exact", "confidence": 0.99, "ordered": True}):
            reply = ask_both("api/v1/report", json.dumps({"counts": counts, **options}).encode(), counts)
            assert reply["counts"] == counts
    # Products of such counts pass 32 bits, which would raise no error.
    counts = [[91_000, 70_001], [65_537, 2**31 - 1]]
    questions = {"compare": {"counts": counts[::-1]}, "flagged": {"count": 2**33, "of": 2**35}}
    for side in ("actual", "predicted"):
        request = {"counts": counts, "population": {"of": side, "sizes": [2**32, 2**36]}, **questions}
        assert "true_rate" in ask_both("api/v1/report", json.dumps(request).encode(), side)


def test_files_give_the_servers_figures(ask_both):
    workbook = io.BytesIO()
    CASES[:500].to_excel(workbook, index=False)
    files = {
        "csv": CASES.to_csv(index=False).encode(),
        "json": CASES[:500].to_json(orient="records").encode(),
        "json lines": CASES.to_json(orient="records", lines=True).encode(),
        "parquet": CASES.to_parquet(),
        "xlsx": workbook.getvalue(),
    }
    for kind, data in files.items():
        for query in QUERIES if kind == "csv" else QUERIES[-2:]:
            request = ask_both(f"api/v1/read?{urlencode(PLAIN | query, doseq=True)}", data, (kind, query))
            del request["notes"]
            assert ask_both("api/v1/report", json.dumps(request).encode(), (kind, query))["total"] >= 500


def test_ids_and_odd_types_are_read_as_the_server_reads_them(ask_both):
    cases, wide = CASES[["actual", "old"]].rename(columns={"old": "predicted"}), io.BytesIO()
    for ids in (CASES.patient, CASES.patient + 2**40, "a long name for patient " + CASES.patient.astype(str)):
        frame = cases.assign(patient_id=ids, flag=pd.Categorical(TRUTH > 0))
        for data in (frame.to_csv(index=False).encode(), frame.to_parquet()):
            request = ask_both("api/v1/read", data, ids[0])
            assert "in 150 units" in " ".join(request["notes"])
    pl.from_pandas(cases).with_columns(large=pl.lit(2**100, pl.Int128)).write_parquet(wide)
    assert np.sum(ask_both("api/v1/read", wide.getvalue(), "Int128")["counts"]) == ROWS


def test_the_samples_are_read_as_the_server_reads_them(ask_both):
    samples = [*PASTES.iterdir(), *(ROOT / "tests/awkward").iterdir()]
    outcomes = [ask_both("api/v1/read", path.read_bytes(), path.name) for path in samples if path.stem != "expected"]
    assert sum(isinstance(outcome, dict) for outcome in outcomes) > 50


def test_every_example_gives_the_servers_figures(app, client):
    for preset in PRESETS.values():
        app.preset(preset.name)
        exported = json.loads(download(app, "JSON"))
        assert_same(exported, client.get(f"/export.json?{exported['link']}").json, preset.name)


def test_every_export_is_the_servers(app, client):
    def contents(data):
        if not data.startswith(b"PK"):
            return re.sub(rb"(\.\d{9})\d+", rb"\1", data)
        with ZipFile(io.BytesIO(data)) as workbook:
            return [contents(workbook.read(name)) for name in sorted(workbook.namelist()) if name.startswith("xl/")]

    app.preset("Sentiment")
    link = json.loads(download(app, "JSON"))["link"]
    for extension, chosen in FORMATS.items():
        assert contents(download(app, chosen.name)) == contents(client.get(f"/export.{extension}?{link}").data)
