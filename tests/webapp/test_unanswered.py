"""Unanswered cases as a column of the grid and of every exported matrix. The counts are made up."""

import pytest

import confusion_calculator as cc
from confusion_calculator.reading import ReadOptions, read_text
from tests.support import SPAM, page_state, visible_text
from tests.webapp.support import after, at_link
from webapp import edits
from webapp.actions import apply
from webapp.checking import whole_scenario
from webapp.page import Page
from webapp.state import packed

BLANKS = at_link(f"{SPAM}&unanswered=20,3")


def table(state):
    return [list(row) for row in whole_scenario(state).run.table]


def test_the_column_stands_only_where_there_are_any(client):
    assert 'aria-label="Actual Spam, no answer"' in client.get(f"/?{SPAM}&unanswered=20,3").text
    assert 'name="unanswered"' not in client.get(f"/?{SPAM}").text
    assert page_state(client.get(f"/?{SPAM}&unanswered=20,3").text)["totals"] == ["80", "93", "55", "95", "23", "173"]


def test_the_column_can_be_added_typed_in_and_emptied():
    added = apply(after(at_link(SPAM), "unanswered"), {"unanswered": ["7", ""]})
    assert table(added) == [[50, 10, 7], [5, 85, 0]]
    assert table(apply(BLANKS, {"unanswered": ["0", ""]})) == [[50, 10], [5, 85]]
    assert Page(apply(BLANKS, {"unanswered": ["x", "3"]})).messages("grid")[0].startswith("Actual Spam, no answer: ")


def test_the_column_goes_with_its_classes():
    typed = apply(BLANKS, {"unanswered": ["21", "3"]})
    assert table(apply(typed, {"chosen_class": ["0"]}, "down")) == [[85, 5, 3], [10, 50, 21]]
    assert table(apply(typed, {"size": ["3"]}, "resize")) == [[50, 10, 0, 21], [5, 85, 0, 3], [0, 0, 0, 0]]
    assert table(after(typed, "swap", "swap")) == [[50, 10, 21], [5, 85, 3]]
    assert whole_scenario(after(typed, "swap")).run.skipped == 24
    assert after(typed, "clear").rows == (("", ""), ("", ""))


def test_a_pasted_block_fills_the_column():
    assert table(edits.place(BLANKS, (("1", "2", "3"), ("4", "5", "6")), 0, 0)) == [[1, 2, 3], [4, 5, 6]]
    assert table(edits.place(BLANKS, (("8",), ("9",)), 0, 2)) == [[50, 10, 8], [5, 85, 9]]


@pytest.mark.parametrize("suffix", ["csv", "md", "tex", "html", "svg", "xlsx", "txt"])
def test_every_exported_matrix_has_the_column(tmp_path, suffix):
    found, path = (
        cc.from_counts([[50, 10], [5, 85]], ["Spam", "No answer"], unanswered=[217, 3]),
        tmp_path / f"r.{suffix}",
    )
    path.write_text(str(found), "utf-8") if suffix == "txt" else found.save(path)
    assert suffix in ("xlsx", "csv") or " 217 " in visible_text(path.read_text("utf-8"))
    assert suffix == "svg" or cc.from_file(path).unanswered == [217, 3]


def test_a_count_that_was_edited_in_the_column_outranks_the_link(tmp_path):
    path = cc.from_counts([[50, 10], [5, 85]], unanswered=[217, 3]).save(tmp_path / "r.csv")
    path.write_text(path.read_text("utf-8-sig").replace("50,10,217", "50,10,9"), "utf-8")
    assert cc.from_file(path).unanswered == [9, 3]


def test_a_copied_matrix_names_its_subject_and_pastes_back(client):
    state = at_link(f"{SPAM}&unanswered=20,3&showing=site,north&a=1,2&a=3,4")
    copied = client.post("/copy/matrix", data={"state": packed(state)}).text
    assert "Model: B. Group: site is north." in copied.splitlines()[0]
    read = client.post("/api/v1/read", data=copied).json
    assert (read["counts"], read["unanswered"]) == ([[50, 10], [5, 85]], [20, 3])


def test_a_pasted_column_of_no_answers_is_no_class(client):
    text = "Actual / predicted\tsick\thealthy\t{}\nsick\t270\t30\t200\nhealthy\t40\t460\t0"
    assert client.post("/api/v1/read", data=text.format("no answer")).json["unanswered"] == [200, 0]
    [doubt] = read_text(text.format("Indeterminate"), ReadOptions()).doubts
    assert doubt.choices[0].query == {"no_answer": "Indeterminate"}
