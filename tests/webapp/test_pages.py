"""The HTML that the server sends, without a browser."""

import gzip
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from confusion_calculator.answers import formatting
from confusion_calculator.codecs import link
from confusion_calculator.core.matrix import Matrix
from confusion_calculator.core.run import Run
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.scenario.settings import Settings
from confusion_calculator.stats.metrics import CATALOGUE
from tests.support import SPAM, any_counts, page_state, report, visible_text
from webapp import page as page_module
from webapp.presets import PRESET_LINKS, PRESETS

FORM = {"label": ["Spam", "Not spam"], "cell": ["50", "10", "5", "85"]}


def link_to(counts):
    return link.encode(Scenario(Run.of(Matrix.of(counts))))


def test_the_page_shows_every_figure_that_the_json_has(client):
    counts = [[82, 14, 4], [17, 45, 18], [3, 15, 102]]
    html = client.get(
        f"/?{link.encode(Scenario(Run.of(Matrix.of(counts)), settings=Settings(beta=2.0)))}&open=all"
    ).text
    body = report(counts, beta=2)
    groups = {"overall": body["overall"], **body["averages"], **{str(i): row for i, row in enumerate(body["classes"])}}
    shown = re.findall(r'name="explain" value="(\w+)\.(\w+)">(.*?)</button>', html, re.DOTALL)
    assert {key for _, key, _ in shown} == CATALOGUE.keys()
    for scope, key, inner in shown:
        expected = [
            formatting.number(groups[scope][key][part], CATALOGUE[key].style) for part in ("value", "low", "high")
        ]
        assert visible_text(inner) == "{} {} to {}".format(*expected)
    assert body["summary"] in visible_text(html)
    assert all(f'id="term-{key}"' in html for key in re.findall(r'href="#term-(\w+)"', html))


@pytest.mark.parametrize(
    "place",
    [
        *(f"overall.{key}" for key in report([[1, 2], [3, 4]])["overall"]),
        "macro.f1",
        "weighted.precision",
        "micro.f_beta",
        *(f"1.{key}" for key, value in report([[1, 2], [3, 4]])["classes"][0].items() if isinstance(value, dict)),
    ],
)
def test_every_working_adds_up_to_its_figure(client, place):
    html = client.get(f"/?row=82,14,4&row=17,45,18&row=3,15,102&beta=2&explain={place}").text
    numbers, result = re.findall(r"<code>= (.*?)</code>", html)
    arithmetic = numbers.translate(str.maketrans({",": "", "×": "*", "−": "-", "²": "**2", "√": "root"}))
    shown = visible_text(result)
    value = float(shown.removesuffix("%")) / (100 if shown.endswith("%") else 1)
    assert eval(arithmetic, {"root": lambda x: x**0.5}) == pytest.approx(value, rel=5e-3)


def test_a_working_lights_the_cells_that_it_uses(client):
    assert page_state(client.get(f"/?{SPAM}&explain=0.precision").text)["lit"] == "2010"
    assert page_state(client.get(f"/?{SPAM}&explain=0.specificity").text)["lit"] == "0012"
    assert page_state(client.get(f"/?{SPAM}&explain=9.nothing").text)["lit"] == ""


@settings(max_examples=40)
@given(
    any_counts,
    st.sampled_from(["actual", "predicted"]),
    st.sampled_from(["overall.kappa", "0.odds_ratio", "micro.specificity"]),
)
def test_any_matrix_renders_with_every_section_open(client, counts, of, explain):
    totals = map(sum, counts if of == "actual" else zip(*counts, strict=True))
    sizes = ",".join(str((i + 1) * bool(total)) for i, total in enumerate(totals))
    other = "".join(f"&a={','.join(map(str, row[::-1]))}" for row in counts)
    query = f"{link_to(counts)}{other}&open=all&explain={explain}&show=columns&sort=-f1"
    query += f"&population={of}&sizes={sizes}" * any(map(any, counts)) + "&flagged=3&of=10" * (len(counts) == 2)
    for path in ("/", "/export.html", "/export.md", "/export.csv"):
        reply = client.get(f"{path}?{query}")
        assert reply.status_code == 200
        assert not re.search(r"\b(nan|inf)\b|>None<", reply.text)


def test_a_broken_link_keeps_what_it_has_and_shows_no_results(client):
    reply = client.get("/?label=Spam&label=Ham&row=50,10&row=5")
    assert reply.status_code == 422
    assert page_state(reply.text)["invalid"] == {"counts-1-1": "grid-problems"}
    assert 'value="Ham"' in reply.text
    assert "predictions right" not in reply.text


def test_a_mistyped_part_of_a_link_is_pointed_out(client):
    assert "mean nothing here: “rows”" in client.get("/?rows=1,2&rows=3,4").text


def test_a_closed_section_is_neither_calculated_nor_linked(client, monkeypatch):
    reports = []
    build = page_module.build_report
    monkeypatch.setattr(page_module, "build_report", lambda scenario, **_: reports.append(scenario) or build(scenario))
    typed = {**FORM, "sizes": ["1", "99"], "flagged": "x"}
    assert page_state(client.post("/metrics", data=typed).text)["link"] == SPAM
    assert page_state(client.post("/metrics", data={**typed, "open": "population"}).text)["link"].endswith("sizes=1,99")
    assert [bool(scenario.population) for scenario in reports] == [False, True]


def test_a_fault_in_a_section_leaves_the_main_results_standing(client):
    reply = client.post("/metrics", data={**FORM, "sizes": ["2%", "4900"], "open": "population"})
    assert not page_state(reply.text)["stale"]
    assert "same unit" in reply.text


def test_a_matrix_too_long_for_a_link_offers_the_file(client):
    form = {"label": [f"c{i}" for i in range(100)], "cell": ["123456789"] * 10_000}
    reply = client.post("/metrics", data=form)
    assert page_state(reply.text)["link"] == "too_long"
    assert "download the JSON file" in reply.text
    assert "too long for a link" in client.post("/copy/link", data=form).json["error"]["message"]
    assert "too long for a link" in client.get("/?too_long").text
    assert client.post("/export.json", data=form).json["total"] == 1234567890000


@pytest.mark.parametrize("form", [{}, {"label": ["a", "b"]}, {**FORM, "state": "a=1"}, {**FORM, "cell": ["1"]}])
def test_a_mangled_form_is_refused(client, form):
    assert client.post("/metrics", data=form).status_code == 422


def test_no_cookies_and_a_strict_policy(client):
    for key in PRESETS:
        reply = client.get(f"/?{PRESET_LINKS[key]}")
        assert "Set-Cookie" not in reply.headers
        assert reply.headers["Cache-Control"] == "no-store"
        assert re.fullmatch(r"default-src 'self';[^*]*", reply.headers["Content-Security-Policy"])
        assert "unsafe" not in reply.headers["Content-Security-Policy"]
        assert not re.search(r'https?://|style="', reply.text)


def test_the_first_load_is_small_and_its_assets_are_cached(client):
    page = client.get("/", headers={"Accept-Encoding": "gzip"})
    size = len(page.data)
    for path in set(re.findall(r'"(/static/[^"]+)"', gzip.decompress(page.data).decode())):
        with client.get(path, headers={"Accept-Encoding": "gzip"}) as asset:
            assert asset.cache_control.max_age == 365 * 24 * 3600
            size += len(asset.data)
    assert size < 60_000


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "127.0.0.1:8000", "Origin": "http://127.0.0.1:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "elsewhere.example"}, 400),
        ({"Host": "127.0.0.1.elsewhere.example"}, 400),
        ({"Origin": "https://elsewhere.example"}, 403),
        ({"Origin": "http://localhost:9"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_other_hosts_and_other_sites_are_refused(client, headers, status):
    assert client.post("/metrics", data=FORM, headers=headers).status_code == status


def test_the_cell_share_page(client):
    text = visible_text(client.get("/cell-share?cellCount=12&rowTotal=20&columnTotal=1,200").text)
    assert "Share of its row 60.0% 12 of 20 Share of its column 1.0% 12 of 1,200" in text
    assert not re.search("precision|recall", text, re.IGNORECASE)
    reply = client.get("/cell-share?cellCount=25&rowTotal=20&columnTotal=lots")
    assert reply.status_code == 422
    assert all(
        part in reply.text
        for part in ("Cell count: 25 is more than the row total", "Column total: “lots”", 'value="lots"')
    )


@pytest.mark.parametrize("path", ["/", "/export.html"])
def test_all_metrics_adds_every_difference_to_a_comparison(client, path):
    query = f"{path}?row=54,6&row=7,83&a=50,10&a=5,85"
    assert "Lower is better" not in client.get(query).text
    text = visible_text(client.get(f"{query}&open=all").text)
    # The false negative rate goes from 10 of 60 to 6 of 60, and the odds ratio from 85 to 4,482 / 42.
    assert "False negative rate Lower is better -6.7 points" in text
    assert "Odds ratio +21.7 " in text
