"""Packed cases are stored in links and exports. The JSON here is format 1: add to it, and never change it."""

import json
from dataclasses import asdict

from confusion_calculator.codecs.packing import pack, unpack
from confusion_calculator.core.cases import Scoring, Stated
from confusion_calculator.core.escapes import deflated, inflated
from confusion_calculator.core.origin import LeftOut, Origin, Source
from confusion_calculator.core.scores import SecondScore
from confusion_calculator.core.view import Class, View

SCORES = {"values": [0.25, 0.75], "at": [0, 1]}
STORED = {
    "classes": ["a", "b"],
    "actual": [0, 1],
    "count": [2, 3],
    "models": [{"name": name, "predicted": [0, 0], "scores": SCORES} for name in ("old", "new")],
    "grouping": {"column": "site", "names": ["x"], "codes": [0, 0], "pooled": {}},
    "design": None,
    "scoring": [1, True, True],
    "stated": [[[0, 1], [2, 0]], ["new", 0.75, 0.125, 0.0625], 0.375],
    "origin": {
        "file": "run.csv",
        "columns": [["actual", "truth"]],
        "filters": [["split", "test"]],
        "source": {"rows": 6, "counted": 5, "left_out": [{"reason": "why", "rows": 1, "first_line": 4}], "name": "run"},
        "source_cases": 5,
        "unlabelled": 1,
        "removed": ["c"],
        "borrowed_names": True,
    },
    "view": {
        "model": 1,
        "rival": 0,
        "ranked": [0, 1],
        "group": "x",
        "threshold": 0.375,
        "classes": [["B", [1]], ["A", [0]]],
        "positive": 0,
        "ordered": True,
    },
}


def test_every_stored_field_comes_back():
    run = unpack(deflated(json.dumps(STORED).encode()))
    source = Source(6, 5, [LeftOut("why", 1, 4)], "run")
    assert run.view == View(1, 0, (0, 1), "x", 0.375, (Class("B", (1,)), Class("A", (0,))), 0, True)
    assert run.cases.origin == Origin(
        "run.csv", (("actual", "truth"),), (("split", "test"),), source, 5, 1, ("c",), True
    )
    assert run.cases.scoring == Scoring(1, low=True, pooled=True)
    assert run.cases.stated == Stated(((0, 1), (2, 0)), SecondScore("new", 0.75, 0.125, 0.0625), 0.375)
    assert json.loads(inflated(pack(run), 10**4)) == STORED


def test_no_live_field_lacks_a_stored_one():
    later = STORED | {
        "origin": STORED["origin"] | {"changes": ["“c” was read as “a”"]},
        "view": STORED["view"] | {"cut": 0.5},
    }
    run = unpack(deflated(json.dumps(later).encode()))
    for live, default in ((run.view, View()), (run.cases.origin, Origin())):
        assert not [key for key, value in asdict(live).items() if value == getattr(default, key)]
    assert (len(Scoring._fields), len(Stated._fields)) == (
        len(STORED["scoring"]),
        len([*STORED["stated"], "assessed", "has_stops"]),
    )
