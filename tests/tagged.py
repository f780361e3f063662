"""Made-up cases with sets of labels, in each way that people save them."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

TAGS = ["billing", "login", "needs review", "refund", "shipping"]


def tagged(cases=300, labels=5, seed=0):
    """The actual and the predicted flags. The last label is rare, and never predicted."""
    random = np.random.default_rng(seed)
    actual = random.random((cases, labels)) < np.geomspace(0.45, 0.05, labels)
    predicted = np.where(actual, random.random(actual.shape) < 0.75, random.random(actual.shape) < 0.06)
    predicted[:, -1] = False
    return actual.astype(int), predicted.astype(int)


ACTUAL, PREDICTED = tagged()


def lists(flags, names=TAGS):
    return [[name for name, flag in zip(names, row, strict=True) if flag] for row in flags]


def in_cells(write, actual=ACTUAL, predicted=PREDICTED):
    cells = {"tags": map(write, lists(actual)), "predicted_tags": map(write, lists(predicted))}
    return pd.DataFrame({"id": range(len(actual)), **{name: list(column) for name, column in cells.items()}})


def in_flags(actual="true_{}", predicted="pred_{}"):
    sides = [(ACTUAL, actual), (PREDICTED, predicted)]
    return pd.concat([pd.DataFrame(flags, columns=list(map(name.format, TAGS))) for flags, name in sides], axis=1)


def in_long_form():
    cases, labels = np.indices(ACTUAL.shape).reshape(2, -1)
    rows = {"ticket_id": cases, "tag": np.array(TAGS)[labels], "actual": ACTUAL.ravel(), "predicted": PREDICTED.ravel()}
    return pd.DataFrame(rows)


LAYOUTS = {
    "semicolons": in_cells("; ".join),
    "commas": in_cells(",".join),
    "bars": in_cells("|".join),
    "a word for none": in_cells(lambda tags: ", ".join(tags) or "none"),
    "JSON": in_cells(json.dumps),
    "Python": in_cells(str),
    "numpy": in_cells(lambda tags: str(np.array(tags))),
    "tuples": in_cells(lambda tags: str(tuple(tags))),
    "sets": in_cells(lambda tags: str(set(tags))),
    "R": in_cells(lambda tags: f"c({json.dumps(tags)[1:-1]})" if tags else "character(0)"),
    "flags with prefixes": in_flags(),
    "flags with one suffix": in_flags("{}", "{}_pred"),
    "flags of a person and a model": in_flags("{} (human)", "{} (model)"),
    "flags as words": in_flags().replace({0: "no", 1: "yes"}),
    "long form": in_long_form(),
    "long form by label": in_long_form().sort_values("tag", kind="stable"),
}


def assert_like_scikit_learn(report, actual=ACTUAL, predicted=PREDICTED, names=TAGS):
    found = report.label_sets
    by_name = {each.label: each for each in found.labels}
    assert sorted(by_name) == sorted(names)
    for average in (None, "micro", "macro", "weighted"):
        wanted = metrics.precision_recall_fscore_support(actual, predicted, average=average, zero_division=0)
        for key, values in zip(("precision", "recall", "f1"), wanted, strict=False):
            rows = [getattr(found.averages, average)] if average else [by_name[name] for name in names]
            assert [getattr(row, key).value for row in rows] == pytest.approx(np.atleast_1d(values), abs=1e-12)
    assert found.exact_match.value == pytest.approx(metrics.accuracy_score(actual, predicted), abs=1e-12)
    assert found.hamming_loss.value == pytest.approx(metrics.hamming_loss(actual, predicted), abs=1e-12)
