"""What is no matrix is refused for what it is. All labels are made up."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import classification_report, confusion_matrix

from confusion_calculator.core.errors import InputError
from confusion_calculator.reading import Question, read_text
from tests.reading.support import counts_of


def labels(size, first=0):
    random = np.random.default_rng(size)
    actual = random.integers(size, size=300)
    return actual + first, np.where(random.random(300) < 0.7, actual, random.integers(size, size=300)) + first


REPORTS = {
    "print": classification_report,
    "trimmed": lambda *columns: classification_report(*columns, digits=4).strip(),
    "perfect": lambda actual, _: classification_report(actual, actual),
    "json": lambda *columns: json.dumps(classification_report(*columns, output_dict=True)),
    "frame": lambda *columns: pd.DataFrame(classification_report(*columns, output_dict=True)).T.to_string(),
    "csv": lambda *columns: pd.DataFrame(classification_report(*columns, output_dict=True)).to_csv(),
}


@pytest.mark.parametrize("layout", REPORTS)
@pytest.mark.parametrize(("size", "first"), [(2, 0), (3, -1), (4, 1), (5, 0), (30, 0)])
def test_a_report_on_numbered_classes_is_a_table_of_metrics(layout, size, first):
    with pytest.raises(InputError, match="table of metrics"):
        read_text(REPORTS[layout](*labels(size, first)))


def bare(*columns):
    return pd.DataFrame(confusion_matrix(*columns)).to_string(header=False, index=False) + "\n"


@pytest.mark.parametrize("write", [confusion_matrix, pd.crosstab, bare])
@pytest.mark.parametrize("size", range(2, 9))
def test_a_matrix_beside_its_report_is_read(size, write):
    columns = labels(size)
    report, matrix = classification_report(*columns), write(*columns)
    for text in (f"{report}\n{matrix}", f"{matrix}\n{report}"):
        assert counts_of(read_text(text)) == confusion_matrix(*columns).tolist()


def test_a_faulty_matrix_over_its_metrics_keeps_its_own_cause():
    with pytest.raises(InputError, match="2 rows and 3 columns"):
        read_text("50 10 3\n5 85 4\n\nAccuracy: 0.9\nprecision recall")


@pytest.mark.parametrize(
    "text",
    [
        "Hi Sam,\n\nThanks, it looks good. Could you send the rest by Friday, if possible?\n"
        "We had 3 runs last week, and 2 of them failed.\n\nBest regards,\nAlex",
        "Hello Maria,\nI ran it again, as you asked.\nAccuracy went up, but recall fell.\n"
        "Can we talk tomorrow, or on Friday?\nCheers, Tom",
        "From: kim@example.com\nSubject: Results\nDate: Mon, 4 Jan 2027 10:00\n\nHello,\n\n"
        "The actual results were better than predicted, I think.\nTell me what you think, and call at 3.\n\n"
        "Kim\nPhone 555 0100",
        "We got 50 right and 10 wrong in the first batch\nand then 85 right and 5 wrong in the second.",
    ],
)
def test_an_email_is_sentences(text):
    with pytest.raises(InputError, match="sentences") as refused:
        read_text(text)
    assert not isinstance(refused.value, Question)


@pytest.mark.parametrize("mark", [",", ", "])
def test_sentences_beside_labels_are_a_table(mark):
    rows = [
        ("review", "first", "second"),
        *((f"I saw it {k} times and liked it", *"pnp"[k % 2 :][:2]) for k in range(6)),
    ]
    with pytest.raises(Question) as asked:
        read_text("\n".join(map(mark.join, rows)))
    assert asked.value.columns.names == rows[0]
