"""Predictions in one file and their actual classes in another. All data is made up."""

import io
import json
import random
from collections import Counter

import numpy as np
import openpyxl
import pandas as pd
import pytest

from confusion_calculator.core.errors import InputError
from confusion_calculator.reading import Input, Question, ReadOptions, WantedCell, read_files
from tests.reading.support import cells_of, counts_of, notes_of, options_of, write_xlsx

TRUTH = "id,label\nq1,cat\nq2,cat\nq3,cat\nq4,dog\nq5,dog\nq6,dog\n"
ANSWERS = "id,prediction\nq6,dog\nq5,dog\nq4,dog\nq3,dog\nq2,cat\nq1,cat\n"
COUNTS = [[2, 1], [0, 3]]


def inputs(*files, names=("a.csv", "b.csv")):
    given = (file.encode() if isinstance(file, str) else file for file in files)
    return [Input(name, io.BytesIO(data)) for name, data in zip(names, given, strict=True)]


def read(predictions, truth, /, **query):
    return read_files(inputs(predictions, truth), options_of({"truth": "2", **query}))


def asked(*files, names=("a.csv", "b.csv"), **query):
    with pytest.raises(Question) as question:
        read_files(inputs(*files, names=names), options_of(query))
    return [dict(choice.query) for choice in question.value.choices]


def unanswered(reading):
    return dict(zip(reading.matrix.labels, reading.run.unanswered, strict=False))


def as_workbook(frame):
    frame.to_excel(file := io.BytesIO(), index=False)
    return file.getvalue()


WRITERS = {
    "csv": lambda frame: frame.to_csv(index=False),
    "csv with row numbers": lambda frame: frame.reset_index(drop=True).to_csv(),
    "tsv of floats": lambda frame: frame.astype({"id": float}).to_csv(sep="\t", index=False),
    "json lines": lambda frame: frame.to_json(orient="records", lines=True),
    "json": lambda frame: frame.to_json(orient="records"),
    "json by id": lambda frame: frame.set_index("id").to_json(orient="index"),
    "json of labels by id": lambda frame: frame.set_index("id").iloc[:, 0].to_json(),
    "json of pandas": lambda frame: frame.to_json(),
    "json of columns": lambda frame: json.dumps(frame.to_dict("list")),
    "parquet": lambda frame: frame.to_parquet(),
    "xlsx": as_workbook,
}


@pytest.mark.parametrize("rows", [40, 3500])
@pytest.mark.parametrize("kind", WRITERS)
def test_the_counts_are_those_of_pandas(kind, rows):
    random = np.random.default_rng(0)
    truth, answers = (
        pd.DataFrame({"id": random.permutation(rows + 9)[:rows], name: random.choice(["a", "b", "c"], rows)})
        for name in ("label", "prediction")
    )
    merged = truth.merge(answers, how="left")
    for own, theirs in ((kind, "csv"), ("csv with row numbers", kind)):
        reading = read(WRITERS[own](answers), WRITERS[theirs](truth))
        assert +Counter(cells_of(reading)) == merged.value_counts(["label", "prediction"]).to_dict()
        assert +Counter(unanswered(reading)) == merged[merged.prediction.isna()].label.value_counts().to_dict()
        assert f"{(~answers.id.isin(truth.id)).sum()} rows of “a.csv” had no label" in notes_of(reading)


@pytest.mark.parametrize(
    ("own", "theirs"),
    [
        ("id,label", "id,label"),
        ("ID,answer", "id,answer"),
        ("id,label", "id,gold"),
        ("id,gpt4", "id,species"),
        ("question_id,output", "id,target"),
        ("file,class", "image,class"),
        ("", ""),
        ("", "id,label"),
    ],
)
def test_the_files_tell_the_roles_whatever_the_columns_are_called(own, theirs):
    files = (f"{header}\n{text.partition(chr(10))[2]}" for header, text in ((own, ANSWERS), (theirs, TRUTH)))
    assert counts_of(read(*files)) == COUNTS


def test_columns_of_one_name_can_be_chosen_and_swapped():
    answers = ANSWERS.replace("prediction", "label")
    reading = read(answers, TRUTH, actual="label", predicted="label")
    assert (counts_of(reading), reading.columns.names) == (COUNTS, ("id", "label", "label (truth)"))
    assert counts_of(read(answers, TRUTH, actual="label (truth)", predicted="label")) == COUNTS
    assert counts_of(read(answers, TRUTH, actual="label", predicted="label (truth)")) == [[2, 0], [1, 3]]


def test_the_truth_is_never_taken_from_the_predictions_nor_they_from_it():
    answers = "id,actual,pred\n" + "".join(f"{line[:2]},dog,{line[3:]}\n" for line in ANSWERS.split()[1:])
    assert counts_of(read(answers, TRUTH)) == COUNTS
    truth = "id,label,old_prediction\n" + "".join(f"{line},{line[3:]}\n" for line in TRUTH.split()[1:])
    reading = read(ANSWERS, truth)
    assert (counts_of(reading), len(reading.run.cases.models)) == (COUNTS, 1)
    answers = "id,guess_a,note\n" + "".join(f"{line},x\n" for line in ANSWERS.split()[1:])
    assert counts_of(read(answers, truth)) == COUNTS


def test_scores_under_the_name_of_the_truth():
    reading = read("id,target\n4,0.9\n3,0.4\n2,0.6\n1,0.1\n", "id,target\n1,0\n2,0\n3,1\n4,1\n5,1\n", threshold="0.3")
    assert (counts_of(reading), unanswered(reading)) == ([[1, 1], [0, 2]], {"0": 0, "1": 1})


def test_either_order_is_told_by_columns_or_file_names_or_else_asked():
    assert counts_of(read_files(inputs(ANSWERS, TRUTH))) == counts_of(read_files(inputs(TRUTH, ANSWERS))) == COUNTS
    alike = ANSWERS.replace("prediction", "label")
    assert counts_of(read_files(inputs(TRUTH, alike, names=("solution.csv", "submission.csv")))) == COUNTS
    assert asked(TRUTH, alike) == [{"truth": "a.csv"}, {"truth": "b.csv"}]
    assert counts_of(read_files(inputs(TRUTH, alike), ReadOptions(truth="a.csv"))) == COUNTS
    assert asked(TRUTH, alike, names=("x", "x")) == [{"truth": "1"}, {"truth": "2"}]
    assert asked(ANSWERS, TRUTH, names=("gold.csv", "predictions.csv"))
    assert asked(ANSWERS, ANSWERS, names=("gold.csv", "run.csv"))


@pytest.mark.parametrize("index", [False, True])
def test_rows_are_matched_by_position_only_when_asked(index):
    truth, answers = (pd.read_csv(io.StringIO(text)).sort_values("id", ignore_index=True) for text in (TRUTH, ANSWERS))
    truth, answers = (frame.drop(columns="id").to_csv(index=index) for frame in (truth, answers))
    position = asked(answers, truth)[-1]
    assert counts_of(read(answers, truth, **position)) == COUNTS
    with pytest.raises(InputError, match=r"7 rows .* 6, so they cannot be matched by position"):
        read(answers + "6," * index + "cat\n", truth, **position)


def test_ids_that_match_differently_are_a_question():
    truth = "id,item_id,label\n1,3,cat\n2,2,cat\n3,1,dog\n"
    answers = "id,item_id,prediction\n1,1,dog\n2,2,cat\n3,3,cat\n"
    assert asked(answers, truth)[:2] == [{"on": "id"}, {"on": "item_id"}]
    assert counts_of(read(answers, truth, on="item_id")) == [[2, 0], [0, 1]]
    assert counts_of(read(answers, answers.replace("prediction", "label"))) == [[2, 0], [0, 1]]
    renamed = answers.replace("item_id", "key")
    assert counts_of(read(renamed, truth, on="key=item_id")) == counts_of(read(renamed, truth, on="item_id=key"))


def test_a_key_of_two_columns():
    rows = [f"{doc},{line},{'ab'[(doc + line) % 2]}\n" for doc in range(4) for line in range(4)]
    answers, truth = "doc,line,pred\n" + "".join(rows[::-1]), "doc,line,gold\n" + "".join(rows)
    assert {"on": ["doc", "line"]} in asked(answers, truth)
    assert asked(answers, truth, on="doc") == [{"on": ["doc", "line"]}]
    assert counts_of(read(answers, truth, on=["doc", "line"])) == [[8, 0], [0, 8]]


def test_every_row_is_accounted_for():
    truth = TRUTH + "q1,Cat\nq7,dog\nid,label\nq8,cat\nq8,dog\n,cat\nq9,\nq9,bird\n"
    reading = read(ANSWERS + "q8,cat\nq10,cat\n,dog\nid,prediction\n", truth)
    assert +Counter(cells_of(reading)) == {("cat", "cat"): 2, ("cat", "dog"): 1, ("dog", "dog"): 3}
    assert unanswered(reading) == {"bird": 1, "cat": 1, "dog": 1}
    for words in (
        "3 labels in “b.csv” had no prediction, such as “q7” on line 9",
        "Where a line is given for such a row, it is that of “b.csv”",
        "3 rows of “a.csv” had no label",
        "2 rows of “b.csv” repeated an id and were not counted again, such as “q1” on line 8",
        "1 id came twice in “b.csv” with different labels, and so was taken to have none, such as “q8” on line 12",
    ):
        assert words in notes_of(reading)


def test_repeated_predictions_for_a_case_belong_together():
    truth = "id,label\n" + "".join(f"{i},{'ab'[i % 2]}\n" for i in range(31))
    reading = read("id,prediction\n" + "".join(f"{i % 30},{'ab'[i % 7 % 2]}\n" for i in range(90)), truth)
    assert (reading.matrix.total, reading.columns.unit, unanswered(reading)) == (90, "id", {"a": 1, "b": 0})
    assert "60 rows of “a.csv” repeated an id" in notes_of(reading)


def test_each_model_answers_for_every_label():
    lines = ANSWERS.split()[1:]
    answers = "id,prediction,model\n" + "".join(f"{line},old\n" for line in lines[1:])
    assert (
        unanswered(read(answers, TRUTH)) == unanswered(read(answers, TRUTH, where="model=old")) == {"cat": 0, "dog": 1}
    )
    answers += "".join(f"{line},new\n" for line in lines[:-2])
    assert {"model": "model"} in asked(answers, TRUTH)
    assert unanswered(read(answers, TRUTH, where="model=new")) == {"cat": 2, "dog": 0}
    cases = read(answers, TRUTH, model="model").run.cases
    assert {model.name: int(cases.count[model.predicted == -1].sum()) for model in cases.models} == {"old": 1, "new": 2}


def with_column(text, name, values):
    return "".join(f"{line},{value}\n" for line, value in zip(text.split(), [name, *values], strict=True))


def test_groups_and_filters_come_from_either_file():
    truth, answers = with_column(TRUTH, "site", "xyxyxy"), with_column(ANSWERS, "site", "yxyxyx")
    for files in ((ANSWERS, truth), (answers, TRUTH), (answers, truth)):
        assert counts_of(read(*files, where="site=x")) == [[1, 1], [0, 1]]
        assert read(*files, by="site").run.cases.grouping.names == ("x", "y")
    reading = read(answers, truth + "q7,dog,x\nq8,cat,y\n", where="site=x")
    assert unanswered(reading) == {"cat": 0, "dog": 1}


def test_the_actual_column_is_not_a_group_that_both_files_have():
    truth = with_column(TRUTH.replace("label", "species"), "site", "xyxyxy")
    answers = "id,gpt4,site\nq1,0,x\nq2,0,y\nq3,1,x\nq4,1,y\n"
    assert asked(answers, truth, truth="2") == [{"actual": "species"}, {"actual": "site"}]
    both = with_column(ANSWERS.replace("prediction", "species"), "site", "yxyxyx")
    assert counts_of(read(both, truth)) == COUNTS
    truth = with_column(truth, "neighbour", ["dog", "cat"] * 3)
    assert counts_of(read(ANSWERS.replace("prediction", "species"), truth)) == COUNTS


def test_files_that_seem_swapped_or_hardly_match_are_asked_about():
    assert asked(TRUTH, ANSWERS, truth="2") == [{"actual": "prediction"}]
    answers = ANSWERS.replace("q", "Q", 4)
    assert asked(answers, TRUTH) == [{"on": "id"}]
    assert read(answers, TRUTH, on="id").matrix.total == 2


def test_runs_that_are_numbered_like_the_classes():
    answers = "id,run,pred\n1,0,0\n2,0,1\n3,0,1\n1,1,0\n2,1,1\n"
    assert unanswered(read(answers, "id,label\n1,0\n2,1\n3,1\n", where="run=1")) == {"0": 0, "1": 1}


def test_a_filter_chooses_among_the_labels_of_one_id():
    other = with_column(TRUTH.replace("cat", "dog"), "rater", "aaaaaa")
    truth = other + with_column(TRUTH, "rater", "bbbbbb").partition("\n")[2]
    with pytest.raises(InputError, match="3 values of “id” come with different labels"):
        read(ANSWERS, truth, rater="")
    assert read(ANSWERS, truth).run.cases.ratings.raters[:2] == ("a", "b")
    assert counts_of(read(ANSWERS, truth, where="rater=b")) == COUNTS


def test_a_cell_s_rows_have_the_columns_of_both():
    options = ReadOptions(cell=WantedCell("cat", "dog"))
    rows = read_files(inputs(ANSWERS, with_column(TRUTH, "text", "uvwxyz")), options).cell_rows
    assert rows.csv.decode().split() == ["line,id,prediction,label,text", "5,q3,dog,cat,w"]


def test_a_case_that_a_sheet_hides_is_not_unanswered():
    book = openpyxl.Workbook()
    for line in ANSWERS.split():
        book.active.append(line.split(","))
    book.active.row_dimensions[2].hidden = True
    book.save(file := io.BytesIO())
    in_view, every = (read(file.getvalue(), TRUTH, **query) for query in asked(file.getvalue(), TRUTH))
    assert (counts_of(in_view), any(in_view.run.unanswered), counts_of(every)) == ([[2, 1], [0, 2]], False, COUNTS)


@pytest.mark.parametrize(
    ("answers", "truth", "query", "cause"),
    [
        (ANSWERS.replace("q", ""), TRUTH, {}, "No row of “a.csv” matches .* “6”, .* “q1”"),
        (ANSWERS, TRUTH, {"on": "key"}, "“a.csv” has no column “key”"),
        (ANSWERS, TRUTH, {"actual": "gold"}, "“b.csv” has no column “gold”"),
        (ANSWERS, TRUTH, {"truth": "c.csv"}, "truth must be “a.csv” or “b.csv”"),
        (ANSWERS, "id\nq1\nq2\n", {}, "only ids"),
        (ANSWERS, "", {}, "In “b.csv”"),
        (ANSWERS, "[]", {}, "In “b.csv”: There are no rows"),
        (ANSWERS, b"%PDF-", {}, "In “b.csv”: This is a PDF"),
        pytest.param(ANSWERS, random.Random(1).randbytes(5000), {}, "In “b.csv”: This file is not a table", id="noise"),
        (ANSWERS + "q7,one, two\n", TRUTH, {}, "In “a.csv”: The row on line 8"),
    ],
)
def test_faults_name_their_file(answers, truth, query, cause):
    with pytest.raises(InputError, match=cause):
        read(answers, truth, **query)


def test_options_for_two_files_need_two():
    for options in (ReadOptions(on=("id",)), ReadOptions(truth="labels.csv")):
        with pytest.raises(InputError, match="only one was given"):
            read_files(inputs(ANSWERS, names=["a"]), options)


def book(**sheets):
    write_xlsx(
        data := io.BytesIO(), **{name: [line.split(",") for line in text.split()] for name, text in sheets.items()}
    )
    return data.getvalue()


def test_sheets_that_hold_the_same_columns_are_a_question_and_each_file_has_its_own():
    runs, truths = book(Old=ANSWERS + "q7,cat", New=ANSWERS.replace("q3,dog", "q3,cat")), book(Train=TRUTH, Test=TRUTH)
    assert asked(runs, truths, truth="2") == [{"sheet": ["Old", ""]}, {"sheet": ["New", ""]}]
    assert asked(runs, truths, truth="2", sheet=["New", ""]) == [{"sheet": ["New", name]} for name in ("Train", "Test")]
    reading = read(runs, truths, sheet=["New", "Test"])
    assert (counts_of(reading), [own.chosen for own in reading.sheets]) == ([[3, 0], [0, 3]], ["New", "Test"])
    assert counts_of(read(ANSWERS, truths, sheet="Test")) == COUNTS
    with pytest.raises(InputError, match=r"b\.csv.*no sheet called “New”"):
        read(runs, truths, sheet=["New", "New"])


def test_a_sheet_of_notes_is_no_question_and_a_refusal_still_names_the_sheets():
    assert counts_of(read(ANSWERS, book(About="seed,7 runs,2", Labels=TRUTH))) == COUNTS
    with pytest.raises(Question, match="No row") as refused:
        read(ANSWERS, book(About="seed,7", Labels=TRUTH.replace("q", "x")), on="id")
    assert refused.value.sheets[1].names == ("About", "Labels")


def test_a_guessed_key_of_two_columns_is_offered_as_two():
    def table(column, ids):
        return f"id,dataset,{column}\n" + "".join(f"{i},{name},{('cat', 'dog')[i % 2]}\n" for i in ids for name in "ab")

    files = table("predicted", range(15, 35)), table("actual", range(20))
    [choice] = asked(*files, truth="2")
    # Ids 15 to 19 are in both files, once for each dataset.
    assert counts_of(read(*files, **choice)) == [[4, 0], [0, 6]]
