"""Matrices as numpy and pandas really write them, and as MATLAB and H2O lay them out. All counts are made up."""

import io
import sys

import numpy as np
import pandas as pd
import pytest

from confusion_calculator.core.errors import InputError
from confusion_calculator.reading import read_text
from tests.reading.support import answers, counts_of, notes_of


def made_up(size, seed=0):
    random = np.random.default_rng(seed)
    return random.integers(1, 15, (size, size)) + np.diag(random.integers(40, 90, size))


def saved(counts, **options):
    np.savetxt(text := io.StringIO(), counts, **options)
    return text.getvalue()


def with_totals(counts):
    counts = np.column_stack([counts, counts.sum(axis=1)])
    return np.vstack([counts, counts.sum(axis=0)])


@pytest.mark.parametrize("options", [{}, {"delimiter": ","}, {"fmt": "%.3E", "delimiter": "\t"}, {"fmt": "%g"}])
@pytest.mark.parametrize("size", [2, 3, 4, 9])
def test_exponents_keep_every_class_and_lose_only_totals(size, options):
    counts = made_up(size)
    assert counts_of(read_text(saved(counts, **options))) == counts.tolist()
    assert counts_of(read_text(saved(with_totals(counts), **options))) == counts.tolist()


@pytest.mark.parametrize(
    ("names", "mark"), [(["cat", "not a cat"], ","), (["1", "2", "3"], " "), (["-1", "0", "1"], ",")]
)
def test_names_written_as_a_comment(names, mark):
    counts = made_up(len(names))
    reading = read_text(saved(counts, fmt="%d", delimiter=mark, header=mark.join(names)) + "Accuracy: 0.9")
    assert (list(reading.matrix.labels), counts_of(reading)) == (names, counts.tolist())
    assert not read_text(saved(made_up(2), header="Confusion matrix")).named


def test_a_rate_that_is_whole_for_some_classes():
    assert counts_of(read_text(",a,b,recall\na,50,14,0.781\nb,0,71,1.0")) == [[50, 14], [0, 71]]


def test_totals_are_compared_to_the_digits_shown():
    text = ",a,b,Total\na,123456,7000,{}\nb,5000,200400,2.05E+05"
    assert counts_of(read_text(text.format("1.30E+05"))) == [[123456, 7000], [5000, 200400]]
    with pytest.raises(InputError, match="adds up to 130,456"):
        read_text(text.format("1.31E+05"))


LARGE = {
    "savetxt": lambda counts: saved(counts, fmt="%d"),
    "savetxt with exponents": saved,
    "numpy print": lambda counts: np.array2string(counts, threshold=sys.maxsize),
    "pandas print": lambda counts: pd.DataFrame(counts).to_string(),
    "pandas print in parts": lambda counts: pd.DataFrame(counts).to_string(line_width=80),
}


@pytest.mark.parametrize("layout", LARGE)
def test_a_print_of_hundreds_of_classes(layout):
    counts = made_up(360) * 1001
    assert counts_of(read_text(LARGE[layout](counts))) == counts.tolist()


@pytest.mark.parametrize("captions", [(None, None), ("actual", "predicted")])
@pytest.mark.parametrize(
    "names", [["1 star", "2 stars", "3 stars", "4 stars"], ["Grade 1", "Grade 2", "Grade 3"], [0, 1, 2, 3, 4]]
)
def test_a_crosstab_wrapped_at_any_width(names, captions):
    counts = made_up(len(names))
    frame = pd.DataFrame(counts, names, names).rename_axis(index=captions[0], columns=captions[1])
    for text in {frame.to_string(line_width=width) for width in range(10, 60)}:
        reading = read_text(text)
        assert (reading.matrix.labels, counts_of(reading)) == (tuple(map(str, names)), counts.tolist()), text
        if "\\" in text:
            with pytest.raises(InputError, match="wrapped"):
                read_text(text.rpartition("\n\n")[0])


@pytest.mark.parametrize("names", [range(7), [f"Grade {i}" for i in range(7)]])
@pytest.mark.parametrize("width", [27, 40])
def test_parts_that_nothing_announces_or_sets_apart(names, width):
    text = pd.DataFrame(made_up(7), names, names).to_string(line_width=width + 10 * isinstance(names, list))
    assert counts_of(read_text(text.replace("  \\", "").replace("\n\n", "\n"))) == made_up(7).tolist()


@pytest.mark.parametrize("more", ["Errors and totals\ncat  10  60  2\ndog   5  90  1", "actual\ncat    60\ndog    90"])
def test_other_figures_of_the_same_classes_are_no_further_part(more):
    text = f"predicted  cat  dog\nactual\ncat         50   10\ndog          5   85\n\n{more}"
    assert counts_of(read_text(text)) == [[50, 10], [5, 85]]


def test_a_print_by_r_whose_last_part_is_one_column():
    text = (
        "         pred\ntruth     2 stars 3 stars\n  2 stars      50       3\n  3 stars       4      60\n"
        "  4 stars       1       7\n"
        "         pred\ntruth     4 stars\n  2 stars       2\n  3 stars       6\n  4 stars      40"
    )
    assert counts_of(read_text(text)) == [[50, 3, 2], [4, 60, 6], [1, 7, 40]]


@pytest.mark.parametrize("after", ["", "\nAccuracy: 90%\nKappa: 0.8", "Accuracy 0.9", "\nAccuracy =\n\n    0.9000"])
@pytest.mark.parametrize(("size", "across"), [(2, 1), (3, 1), (3, 2), (5, 2)])
def test_matlab_parts_with_figures_after_them(size, across, after):
    counts, text = made_up(size), "C =\n"
    for start in range(0, size, across):
        stop = min(start + across, size)
        heading = f"Columns {start + 1} through {stop}" if stop > start + 1 else f"Column {stop}"
        text += f"\n  {heading}\n\n" + saved(counts[:, start:stop], fmt="%6d")
    assert counts_of(read_text(text + after)) == counts.tolist()


@pytest.mark.parametrize("rate", ["= {} / {}", "= {:3} / {:5,}", "={}/{}", "{} / {}", "({}.0/{}.0)"])
def test_rates_written_as_fractions(rate):
    rows = [("no", 1200, 100, 100, 1300), ("yes", 5, 85, 5, 90), ("Totals", 1205, 185, 105, 1390)]
    lines = [f"{name:6} {a:4} {b:3} {wrong / n:.4f} {rate.format(wrong, n)}" for name, a, b, wrong, n in rows]
    assert counts_of(read_text("\n".join(["         no yes  Error    Rate", *lines]))) == [[1200, 100], [5, 85]]


@pytest.mark.parametrize("write", [pd.DataFrame.to_csv, pd.DataFrame.to_string, pd.DataFrame.to_html])
@pytest.mark.parametrize("captions", [(None, None), ("actual", "predicted")])
@pytest.mark.parametrize("names", [["cat", "dog"], [0, 1, 2]])
@pytest.mark.parametrize("axis", ["index", "columns"])
def test_each_of_several_matrices_under_one_header_can_be_chosen(axis, names, captions, write):
    counts = {group: made_up(len(names), seed) for seed, group in enumerate(("Train", "Test", "Model"))}
    frames = {group: pd.DataFrame(rows, names, names) for group, rows in counts.items()}
    frames = {group: frame.rename_axis(index=captions[0], columns=captions[1]) for group, frame in frames.items()}
    found = answers(write(pd.concat(frames, axis=axis)))
    assert list(map(counts_of, found)) == [rows.tolist() for rows in counts.values()]


def test_a_second_matrix_under_a_title_and_no_header_is_not_passed_over():
    text = ",Predicted,\n,cat,dog\nTrain,,\ncat,50,10\ndog,5,85\nTest,,\ncat,40,20\ndog,7,83"
    assert list(map(counts_of, answers(text))) == [[[50, 10], [5, 85]], [[40, 20], [7, 83]]]


def test_counts_over_their_percentages_are_read_at_once():
    text = ",,cat,dog\nCount,cat,50,10\n,dog,5,85\n%,cat,83.3,16.7\n,dog,5.6,94.4"
    assert counts_of(read_text(text)) == [[50, 10], [5, 85]]


@pytest.mark.parametrize("greeting", ["Hi Sam,\n", "Hi Sam\n\nHere is the one that you asked for:\n\n"])
def test_a_greeting_is_no_header(greeting):
    reading = read_text(f"{greeting}50 10\n5 85\n\nBest,\nAlex")
    assert (counts_of(reading), reading.named) == ([[50, 10], [5, 85]], False)
    assert "Only one axis" not in notes_of(reading)
