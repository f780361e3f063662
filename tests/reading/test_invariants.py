"""The reader's three properties: rows are conserved, names change no count, and every layout reads alike."""

import csv
import io
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from confusion_calculator.reading import read_text
from tests.reading import layouts
from tests.reading.support import answers, cells_of, counts_of

LAYOUTS = layouts.OF_CASES | layouts.OF_COUNTS


def counted(reading):
    return +Counter(cells_of(reading))


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=15)
@given(layouts.cases(tricky=False))
def test_every_layout_of_one_matrix_reads_as_that_matrix(layout, drawn):
    frame, pairs = drawn
    assert counted(read_text(LAYOUTS[layout](frame))) == Counter(pairs)


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=30)
@given(layouts.cases(tricky=True))
def test_any_names_leave_the_counts_or_bring_a_question(layout, drawn):
    frame, pairs = drawn
    assert Counter(pairs) in map(counted, answers(LAYOUTS[layout](frame)))


@pytest.mark.parametrize("size", [2, 9, 14, 20, 27, 31])
@pytest.mark.parametrize("write", [repr, str, lambda a: repr(a.astype(float)), lambda a: str(a.tolist())])
def test_an_array_reads_back_however_it_wraps(write, size):
    random = np.random.default_rng(size)
    for most in (3, 20):
        counts = random.integers(0, most, (size, size)) + np.diag(random.integers(150, 400, size))
        assert counts_of(read_text(write(counts))) == counts.tolist()


ODD_ROWS = {
    ("", "cat"): "no actual label",
    ("NaN", "dog"): "no actual label",
    ("cat", ""): "no prediction",
    ("dog", "abstain"): "no prediction",
    ("void", "cat"): "actual label void",
    ("actual", "predicted"): "the header again",
}
row = st.sampled_from([("cat", "cat"), ("cat", "dog"), ("dog", "dog"), *ODD_ROWS, ()])


@given(st.lists(row, max_size=30), st.sampled_from([0, 4000]), st.sampled_from(",;\t"))
def test_rows_are_conserved(drawn, padding, separator):
    rows = [("actual", "predicted"), *[("cat", "cat"), ("dog", "cat")] * (3 + padding), *drawn]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    (reading,) = answers(text.getvalue(), {"ignore": "void", "no_answer": "abstain"})
    fates = [(ODD_ROWS.get(cells), line) for line, cells in enumerate(rows, 1) if cells][1:]
    reasons = Counter(reason for reason, _ in fates)
    assert reading.run.source.rows == len(fates)
    assert reading.run.source.counted == reading.matrix.total == reasons.pop(None)
    assert {out.reason: (out.rows, out.first_line) for out in reading.run.source.left_out} == {
        reason: (number, min(line for fate, line in fates if fate == reason)) for reason, number in reasons.items()
    }
    assert sum(reading.run.unanswered) == reasons["no prediction"]
