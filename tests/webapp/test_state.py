"""What the page remembers, and what it lets go. The cases are made up."""

import csv
import io
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.queries import query_string
from tests.support import SPAM, page_state, program, visible_text
from tests.webapp.support import after, at_link, imported, matrix
from webapp import opening
from webapp.checking import whole_scenario
from webapp.page import Page
from webapp.state import packed

RANDOM = np.random.default_rng(22)
LABELS = RANDOM.integers(0, 2, 4000)
SCORED = pd.DataFrame(
    {
        "label": LABELS,
        "score": (1 / (1 + np.exp(1 - 2 * LABELS - RANDOM.normal(size=4000)))).round(6),
        "other": RANDOM.random(4000).round(6),
        "site": RANDOM.choice(["north", "south"], 4000),
    }
)
SCORES = SCORED.to_csv(index=False)
PETS = pd.DataFrame(
    {
        "note": [f"café {i}" for i in range(90)],
        "site": RANDOM.choice(["north", "south"], 90),
        **{name: RANDOM.choice(["cat", "dog", "fox"], 90) for name in ("actual", "pred_old", "pred_new")},
    }
)
START = at_link(SPAM)


def counts(state):
    return [list(row) for row in matrix(state).counts]


def at(threshold):
    return confusion_matrix(SCORED.label, SCORED.score >= threshold).tolist()


def post(client, path, state, text, **more):
    return client.post(
        path, data={"form": f"state={packed(state)}", "text": text, **more}, headers={"HX-Request": "true"}
    )


def test_a_typed_threshold_stays_as_typed_with_its_exact_counts_and_is_no_edit():
    state = after(imported(START, SCORES, score="score"), threshold="0.35", label=["ham", "spam"])
    page = Page(state)
    assert (counts(state), state.text("threshold"), page.edited, page.nearest_threshold) == (
        at(0.35),
        "0.35",
        False,
        "",
    )
    assert "threshold=0.35" in page.query.split("&")


def test_pooled_scores_say_where_they_are_until_the_file_is_counted_again(monkeypatch):
    monkeypatch.setattr(opening, "MOST_SCORED_ROWS", 100)
    state = after(imported(START, SCORES, score="score"), threshold="0.35012")
    assert counts(state) == at(float(Page(state).nearest_threshold))
    again = imported(state, SCORES, again=True, score="score")
    assert (counts(again), Page(again).nearest_threshold) == (at(0.35012), "")


@pytest.mark.parametrize("more", [{"second_score": "other"}, {"by": "site"}])
def test_reading_the_same_file_again_keeps_what_was_set(more):
    boxes = {"threshold": "0.3", "goal": "f1", "label": ["ham", "spam"], "title": "Mine"}
    state = imported(after(imported(START, SCORES, score="score"), **boxes), SCORES, True, score="score", **more)
    scenario = whole_scenario(state)
    assert (counts(state), scenario.run.labels) == (at(0.3), ("ham", "spam"))
    assert (scenario.goal.best, scenario.title) == ("f1", "Mine")


@pytest.mark.parametrize("action", ["other", "forget", "keep", "swap"])
def test_a_breakdown_keeps_what_was_done_with_two_models(action):
    text = PETS.to_csv(index=False)
    before = after(imported(START, text), action)
    grouped = imported(before, text, True, by="site")
    assert (counts(grouped), Page(grouped).report.lead.key == "compare") == (counts(before), action != "forget")
    assert (Page(grouped).grid_name, list(grouped.run.groups)) == (Page(before).grid_name, ["north", "south"])


def test_a_link_without_its_groups_steps_says_what_another_threshold_needs(client):
    query = Page(imported(START, SCORES, score="score", by="site")).query
    state = at_link("&".join(part for part in query.split("&") if not part.startswith("group_steps=")))
    reply = client.post("/metrics", data={"state": packed(state), "threshold": "0.3"}).text
    assert "Only the file has the groups' counts at this threshold" in visible_text(reply)
    assert "groups" in Page(after(state, "threshold:0.3", "threshold:0.5")).report.answers


def test_a_group_opens_where_only_a_summary_of_the_ranked_models_is_held(monkeypatch):
    monkeypatch.setattr(opening, "MOST_CODES", 10)
    state = imported(
        START, PETS.assign(m3=PETS.actual).to_csv(index=False), by="site", model=("pred_old", "pred_new", "m3")
    )
    north = PETS[PETS.site == "north"]
    page = Page(after(state, "group:north"))
    assert counts(page.state) == confusion_matrix(north.actual, north.actual).tolist()
    assert "models" in Page(after(page.state, "whole")).report.answers


def test_a_title_stays_through_a_group_and_does_not_pass_to_other_data():
    titled = after(after(imported(START, SCORES, score="score", by="site"), "group:north"), "whole", title="Mine")
    assert whole_scenario(titled).title == "Mine"
    others = after(titled, "clear"), after(titled, "preset:spam"), imported(titled, "1,2\n3,4")
    assert [whole_scenario(state).title for state in others] == ["", "", ""]


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Run 7: “best”/x", 'filename="run-7-best-x.csv"'),
        ("猫", "filename*=UTF-8''%E7%8C%AB.csv"),
        ("", 'filename="confusion-matrix.csv"'),
    ],
)
def test_a_title_names_the_downloads(client, title, name):
    reply = client.get(f"/export.csv?{SPAM}&{query_string([('title', title)])}")
    assert reply.headers["Content-Disposition"] == f"attachment; {name}"


def test_an_examples_positive_class_gives_way_to_names_that_tell():
    assert whole_scenario(after(after(START, "preset:risk", "clear"), label=["0", "1"])).positive == 1
    assert whole_scenario(after(after(after(START, positive=0), "clear"), label=["0", "1"])).positive == 0


@pytest.mark.parametrize("vocabulary", ["ml", "medicine", "mapping"])
def test_my_vocabulary_comes_back_after_an_example(vocabulary):
    state = after(START, "preset:liver", "preset:forest", "clear", vocabulary=vocabulary)
    assert state.text("vocabulary") == vocabulary


def test_clear_takes_the_one_of_an_examples_two_counts_that_is_not_mine():
    state = after(after(START, "preset:grader"), "clear", flagged=700, of=5000)
    assert (state.text("flagged"), state.text("of"), "flagged" in state.display.open) == ("700", "", True)


def test_a_run_with_blanks_that_is_kept_as_a_has_the_same_counts():
    state = after(imported(START, "actual,predicted\n" + "a,a\nb,b\na,b\n" * 300 + "a,\n" * 50), "keep")
    assert "same counts" in Page(state).report.lead.text


def test_a_kept_matrix_in_another_spelling_follows_a_merge():
    kept = after(at_link("label=Cat&label=Dog&label=Fox&row=1,2,3&row=4,5,6&row=7,8,9"), "keep")
    state = imported(kept, ",cat,dog,fox\ncat,9,0,0\ndog,0,9,0\nfox,0,0,9")
    compared = whole_scenario(after(state, "merge", chosen_class=2, merge_into=1)).compared
    assert (compared.first.matrix.counts, compared.second.matrix.counts) == (((1, 5), (11, 28)), ((9, 0), (0, 18)))


def test_merging_keeps_a_files_pairing_and_the_other_model_has_its_own_name():
    state = after(imported(START, PETS.to_csv(index=False)), "merge", "other", chosen_class=2, merge_into=1)
    cats, scenario = PETS == "cat", whole_scenario(state)
    old, new = (cats[name] == cats.actual for name in ("pred_old", "pred_new"))
    pairing = scenario.compared.pairing
    assert (pairing.only_first_right, pairing.only_second_right) == (sum(old & ~new), sum(new & ~old))
    assert ("Model", "pred_new") in Page(state).report.subject


def test_an_earlier_run_with_other_classes_is_offered_a_match(client):
    grid = after(START, "redraw")
    reply = post(client, "/import/earlier", grid, ",Ham,Spam\nHam,80,10\nSpam,15,45")
    assert "Ham becomes Not spam" in visible_text(reply.text)
    assert "is better" not in reply.text
    differing = at_link(f"{SPAM}&open=compare")
    differing = after(
        imported(
            after(imported(differing, ",Ham,Spam\nHam,80,10\nSpam,15,45"), "keep"),
            ",Spam,Not spam\nSpam,5,1\nNot spam,1,5",
        ),
        "match",
    )
    assert whole_scenario(differing).compared.first.matrix.counts == ((45, 15), (10, 80))


def test_an_earlier_run_of_two_models_asks_which(client):
    state, text = imported(START, ",cat,dog,fox\ncat,9,0,0\ndog,0,9,0\nfox,0,0,9"), PETS.to_csv(index=False)
    asked = post(client, "/import/earlier", state, text).text
    assert 'data-earlier="earlier_model=pred_new"' in asked
    assert "&a=" not in page_state(asked)["link"]
    link = page_state(post(client, "/import/earlier", state, text, answers="earlier_model=pred_new").text)["link"]
    assert "".join(f"&a={a},{b},{c}" for a, b, c in confusion_matrix(PETS.actual, PETS.pred_new)) in link


@pytest.mark.parametrize(
    ("actions", "wanted"),
    [
        ([], "actual == 'cat' and pred_old == 'dog'"),
        (["group:south"], "actual == 'cat' and pred_old == 'dog' and site == 'south'"),
        (["other", "group:north"], "actual == 'cat' and pred_new == 'dog' and site == 'north'"),
        (["merge"], "actual == 'cat' and pred_old != 'cat'"),
        (["swap"], "actual == 'dog' and pred_old == 'cat'"),
    ],
)
def test_a_cells_rows_come_in_every_view(client, actions, wanted):
    text = PETS.to_csv(index=False)
    state = after(imported(START, text, by="site"), *actions, chosen_class=2, merge_into=1, label=["a", "b", "c"])
    reply = post(client, "/import/rows", state, text, answers="by=site", row=0, column=1, whole="true")
    assert list(pd.read_csv(io.BytesIO(reply.data)).note) == list(PETS.query(wanted).note)
    assert len(PETS.query(wanted)) == counts(state)[0][1]


@pytest.mark.system
def test_the_rows_keep_their_accents_in_libreoffice(client, tmp_path):
    text = PETS.to_csv(index=False)
    rows = post(client, "/import/rows", imported(START, text), text, row=0, column=0, whole="true").data
    assert rows.startswith(b"\xef\xbb\xbf")
    (tmp_path / "rows.csv").write_bytes(rows)
    command = [program("soffice"), f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    subprocess.run(
        [*command, "--infilter=CSV:44,34,0", "--convert-to", "xlsx", "rows.csv"],
        cwd=tmp_path,
        check=True,
        capture_output=True,
    )
    header, *found = openpyxl.load_workbook(tmp_path / "rows.xlsx").active.values
    assert header[:2] == ("line", "note")
    assert [row[1] for row in found] == list(PETS.query("actual == pred_old == 'cat'").note)


@pytest.mark.parametrize(
    "text", ["0\n1\n1\n0\n1\n1", "[0, 1, 1, 0]", "10\n20\n30\n" * 5, "1\t2\t3\t1\t2\t2\t3", "cat\ndog\ncat\ncat\ndog"]
)
def test_a_list_of_labels_pasted_into_a_cell_leaves_the_grid(client, text):
    reply = post(client, "/import", START, text, row=0, column=0).text
    assert 'id="editor"' not in reply
    assert "column" in visible_text(reply)


def test_two_rows_of_labels_are_not_placed_as_counts(client):
    reply = post(client, "/import", START, "0\t1\t1\t0\t1\t1\n0\t1\t0\t0\t1\t1", row=0, column=0).text
    assert "The grid grew" not in reply


def test_a_half_filled_question_names_its_box_when_it_blocks_a_link(client):
    form = {"state": packed(START), "sizes": ["5", ""], "open": "population"}
    assert client.post("/copy/link", data=form).json["error"]["message"].startswith("Real size of Not spam: ")


def test_copies_follow_the_sort_order_and_the_shares(client):
    def copied(part):
        text = client.post(f"/copy/{part}", data={"state": packed(START), "sort": "-recall", "show": "columns"}).text
        return list(csv.reader(io.StringIO(text), delimiter="\t"))

    assert [row[0] for row in copied("classes")[2:5]] == ["Not spam", "Spam", "Macro average"]
    assert copied("matrix")[2] == ["Spam", str(50 / 55), str(10 / 95)]
    tables = copied("tables")
    assert ["Spam", "50", "10"] in tables
    assert copied("matrix")[2] in tables
    assert tables[tables.index(["Counts for each class"]) + 2][0] == "Not spam"


def test_a_link_of_many_labels_and_no_rows_is_refused_before_any_grid_is_made(monkeypatch):
    monkeypatch.delattr(opening.link, "grid_in")
    with pytest.raises(InputError, match="0 of the 1000 rows"):
        at_link("&".join(f"label=c{i}" for i in range(1000)))


def test_a_group_opens_at_the_threshold_that_the_goal_gave_the_whole():
    state = after(imported(START, SCORES, score="score", by="site"), goal="recall", goal_share=80)
    assert after(state, "group:north").run.view.threshold == state.run.view.threshold != 0.5
