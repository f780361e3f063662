"""A design gives the same report by every route."""

from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest

import confusion_calculator as cc
from confusion_calculator.codecs import link
from confusion_calculator.codecs.reply import as_dict, reply_of
from confusion_calculator.report.report import build_report
from tests.designs import drawn, numbers_in

DESIGN = {"actual": "truth", "unit": "patient", "weight": "w", "stratum": "region", "by": "site"}


@pytest.fixture(params=[{"predicted": "a", "second": "b"}, {"score": "a", "second_score": "b"}])
def query(request):
    return DESIGN | request.param


@pytest.fixture
def path(query, tmp_path):
    cases = drawn(1, roles=("unit", "weight", "stratum"), models=2, groups=3, scored="score" in query)
    a, b = (model.predicted if model.scores is None else model.scores.round(3) for model in cases.models)
    design = {"patient": cases.design.unit, "w": cases.design.weight.round(3), "region": cases.design.stratum}
    pd.DataFrame({"truth": cases.actual, "a": a, "b": b, "site": cases.grouping.codes, **design}).to_csv(
        tmp_path / "cases.csv", index=False
    )
    return tmp_path / "cases.csv"


@pytest.fixture
def report(path, query):
    found = cc.from_file(path, **query)
    assert (found.design.units, found.design.strata, found.design.weighted) == (40, 3, True)
    return found


def assert_same(body, report):
    assert numbers_in(body) == pytest.approx(numbers_in(report.to_dict()), rel=1e-9, abs=1e-12)
    assert body["summary"] == report.summary


def test_the_api_reads_a_design_into_a_request_that_keeps_it(client, path, query, report):
    request = client.post("/api/v1/read", query_string=query, data=path.read_bytes()).json
    del request["notes"]
    assert_same(client.post("/api/v1/report", json=request).json, report)


def test_a_link_keeps_a_design(client, report):
    query = urlsplit(report.link()).query
    assert_same(as_dict(reply_of(build_report(link.decode(parse_qs(query, keep_blank_values=True))))), report)
    assert "3 strata and several cases from one patient" in client.get(f"/?{query}").text


@pytest.mark.parametrize("format", ["csv", "xlsx", "json", "md", "tex"])
def test_an_export_keeps_a_design(report, tmp_path, format):
    report.save(tmp_path / f"report.{format}")
    assert_same(cc.from_file(tmp_path / f"report.{format}").to_dict(), report)


def test_a_gate_on_a_limit_follows_the_design(path, query, report):
    alone = cc.from_file(path, **query | {"unit": ""})
    limit = (report.overall.accuracy.low + alone.overall.accuracy.low) / 2
    alone.check(fail_under={"accuracy.low": limit})
    with pytest.raises(AssertionError, match=r"accuracy\.low"):
        report.check(fail_under={"accuracy.low": limit})
