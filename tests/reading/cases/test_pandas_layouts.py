"""One made-up set of cases, in the ways that pandas groups, prints and saves it."""

import pandas as pd
import pytest

from confusion_calculator.reading import read_text
from tests.reading.support import by_name, cells_of

COUNTS = [[50, 10, 0], [5, 85, 7], [2, 0, 31]]
LABELS = [
    ("cat", "dog", "fox"),
    (0, 1, 2),
    (-1, 0, 1),
    ("high risk", "low risk", "no risk"),
    ("Grade 1", "Grade 2", "Grade 3"),
    ("1 star", "2 stars", "3 stars"),
]


def crosstab(cases, **options):
    return pd.crosstab(cases.iloc[:, 0], cases.iloc[:, 1], **options)


def sizes(cases):
    return cases.groupby(list(cases.columns)).size()


WRITERS = {
    "crosstab": lambda cases: crosstab(cases).to_string(),
    "numbered rows": lambda cases: crosstab(cases).reset_index().to_string(),
    "numbered rows with totals": lambda cases: crosstab(cases, margins=True).reset_index().to_string(),
    "numbered rows as csv": lambda cases: crosstab(cases, margins=True).reset_index().to_csv(),
    "table json": lambda cases: crosstab(cases).to_json(orient="table"),
    "tight dict": lambda cases: str(crosstab(cases).to_dict("tight")),
    "series": lambda cases: str(sizes(cases)),
    "series without its last line": lambda cases: sizes(cases).to_string(),
    "frame with two levels": lambda cases: sizes(cases).to_frame("n").to_string(),
    "stacked": lambda cases: crosstab(cases, margins=True).stack().to_string(),
    "index json": lambda cases: cases.to_json(orient="index"),
    "a column for each case": lambda cases: cases.T.to_csv(),
}


@pytest.mark.parametrize("order", [["actual", "predicted"], ["predicted", "actual"]], ids=" by ".join)
@pytest.mark.parametrize("labels", LABELS, ids=lambda labels: str(labels[0]))
@pytest.mark.parametrize("form", WRITERS)
def test_every_form_gives_the_same_matrix(form, labels, order):
    pairs = [pair for pair, count in by_name(labels, COUNTS).items() for _ in range(count)]
    cases = pd.DataFrame(pairs, columns=["actual", "predicted"])[order]
    assert cells_of(read_text(WRITERS[form](cases))) == by_name(list(map(str, labels)), COUNTS)
