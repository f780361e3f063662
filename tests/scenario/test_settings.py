"""Every setting reaches every way in from its one record."""

import json

import pytest

import confusion_calculator as cc
from confusion_calculator.cli import main
from confusion_calculator.scenario.settings import SETTINGS
from tests.support import page_state

COUNTS = [[40, 20], [15, 75]]
QUERY = "row=40,20&row=15,75"
FORM = {"label": ["Class 1", "Class 2"], "cell": ["40", "20", "15", "75"]}
each_setting = pytest.mark.parametrize("setting", SETTINGS.values(), ids=SETTINGS)


@each_setting
def test_every_way_in_gives_the_same_changed_report(client, tmp_path, capsys, setting):
    key = setting.key
    value = setting.default / 2 if setting.range else next(text for text in setting.choices if text != setting.default)
    expected = client.post("/api/v1/report", json={"counts": COUNTS, key: value}).json
    assert expected != client.post("/api/v1/report", json={"counts": COUNTS}).json
    assert cc.from_counts(COUNTS, **{key: value}).to_dict() == expected

    link = f"{QUERY}&{key}={value}"
    stored = {"format": 1, "link": link, **expected}
    assert client.get(f"/export.json?{link}").json == stored
    assert page_state(client.post("/metrics", data={**FORM, key: value}).text)["link"] == link
    assert f'name="{key}"' in client.get("/").text

    (tmp_path / "matrix").write_text("40\t20\n15\t75")
    assert main(["report", str(tmp_path / "matrix"), "--format", "json", f"--{key.replace('_', '-')}", str(value)]) == 0
    assert json.loads(capsys.readouterr().out) == stored


@each_setting
def test_every_way_in_refuses_a_bad_value_in_the_same_words(client, setting):
    key, value = setting.key, -1 if setting.range else "other"
    from_json = client.post("/api/v1/report", json={"counts": COUNTS, key: value}).json["error"]
    assert from_json["field"] == key
    assert client.get(f"/export.json?{QUERY}&{key}={value}").json["error"] == from_json
    assert page_state(client.post("/metrics", data={**FORM, key: value}).text)["invalid"] == {key: "settings-problems"}
    with pytest.raises(cc.InputError) as raised:
        cc.from_counts(COUNTS, **{key: value})
    assert raised.value.message == from_json["message"]


@each_setting
def test_the_api_describes_it(client, setting):
    request = client.get("/api/v1/openapi.json").json["components"]["schemas"]["ReportRequest"]
    described = request["properties"][setting.key]["anyOf"][0]
    assert (described["description"], described["default"]) == (setting.meaning, setting.default)
