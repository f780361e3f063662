"""Tables with a row for each case, and long form. All labels and counts are made up."""

import pandas as pd
import pytest

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.matrix import Pairing
from confusion_calculator.core.origin import LeftOut, Source
from confusion_calculator.reading import Question, ReadOptions, read_text
from tests.reading.support import counts_of, notes_of, offered

ROWS = "a,a\na,a\na,b\nb,b\n"
COUNTS = [[2, 1], [0, 1]]


@pytest.mark.parametrize(
    "header",
    [
        "y_true,y_pred",
        "y_test,y_hat",
        "Ground Truth,Model Output",
        "label,predicted_label",
        "trueClass,predictedClass",
        "truth,.pred_class",
        "gold,prediction",
        "target,preds",
        "Reference,Prediction",
        "class,predict",
        "Tatsächlich,Vorhersage",
    ],
)
def test_columns_are_found_by_name_in_either_order(header):
    text = f"{header}\n{ROWS}"
    flipped = "\n".join(",".join(line.split(",")[::-1]) for line in text.split("\n"))
    for reading in map(read_text, (text, flipped)):
        assert counts_of(reading) == COUNTS
        assert [reading.columns.actual, reading.columns.predicted] == header.split(",")


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        "Run 3, March\n\nactual,predicted\n" + ROWS + "Total,4\n",
        "# Exported: today\nactual,predicted\n" + ROWS,
        "actual,predicted\na,a\nA, a \na,B.\nb,b",
        "actual,predicted\n1,1.0\n1.0,1\n1,2\n2.00,2",
        "actual,predicted\n0,False\n0,False\n0,True\n1,True",
        "pred_prob,label,pred,pred_time\n0.1,a,a,3\n0.2,a,a,4\n0.7,a,b,3\n0.9,b,b,3",
        'text,label,prediction\n"hi, you | x",a,a\n"[[1,2],[3,4]]",a,a\nTP,a,b\n,b,b',
        '"actual"\t"predicted"\n"1"\t"a"\t"a"\n"2"\t"a"\t"a"\n"3"\t"a"\t"b"\n"4"\t"b"\t"b"',
        "    actual predicted\n1 not spam  not spam\n2 not spam  not spam\n3 not spam      spam\n4     spam      spam",
        '{"y_true": [0, 0, 0, 1], "y_pred": [0, 0, 1, 1]}',
        '{"a": {"label": 0}, "pred": 0}\n' * 2 + '{"a": {"label": 0}, "pred": 1}\n{"a": {"label": 1}, "pred": 1}',
        "a,a,2\na,b,1\nb,b,1",
        "y_true = ['a b', 'a b', 'a b', 'c']\ny_pred = ['a b', 'a b', 'c', 'c']",
        "pred <- c(0, 0, 1, 1)\ntruth <- c(0, 0, 0, 1)",
        "Predicted: [0 0\n 1 1]\nActual: [0 0\n 0 1]",
        "Actual\ta\ta\ta\tb\nPredicted\ta\ta\tb\tb",
        ",actual,predicted\n0,human,model\n1,human,human\n2,human,human\n3,model,model",
        "Actual\tPredicted\tCount of id\na\ta\t2\n\tb\t1\na Total\t\t3\nb\tb\t1\nb Total\t\t1\nGrand Total\t\t4",
        "actual,predicted\n" + ROWS + "# exported today, by me",
        "actual,predicted\n" + ROWS + "a,(null)\nb,#NAME?\nb,#NV",
        "actual,predicted\n0,0\n0,0\n0,1\n1,1\n1,.",
        "actual,predicted\nnot_spam,not spam\nnot_spam,**not_spam**\nnot_spam,'spam'\nspam,spam",
        "label,pred\ntensor(0),LABEL_0\ntensor(0),[0]\ntensor(0),01\ntensor(1),+1",
        "Counter({(0, 0): 2, (0, 1): 1, (1, 1): 1})",
        " label | prediction | count \n-------+------------+-------\n a | a | 2\n a | b | 1\n b | b | 1\n(3 rows)",
        "> select y, y_hat, count(*) from t;\n+--+--+--+\n| y | y_hat | count(*) |\n+--+--+--+\n| 0 | 0 | 2 |\n"
        "| 0 | 1 | 1 |\n| 1 | 1 | 1 |\n+--+--+--+\n3 rows in set (0.00 sec)",
        "Row\tactual\tpredicted\tf0_\n1\ta\ta\t2\n2\ta\tb\t1\n3\tb\tb\t1",
        "# A tibble: 3 × 3\n  actual predicted     n\n  <fct>  <fct>     <int>\n"
        "1 0      0             2\n2 0      1             1\n3 1      1             1",
        "actual  predicted\na       a            2\n        b            1\nb       b            1\ndtype: int64",
        "fold,actual,predicted,n\n1,a,a,1\n1,a,b,1\n2,a,a,1\n2,b,b,1",
        "actual,predicted,n\na,a,2\na,b,1\na,All,3\nb,b,1\nb,All,1\nAll,a,2\nAll,b,2\nAll,All,4",
        "actual,predicted,n\na,a,2\na,b,1\na,,3\nb,b,1\nb,,1\n,,4",
        "actual,predicted,n\nNULL,NULL,4\nNULL,a,2\nNULL,b,2\na,NULL,3\na,a,2\na,b,1\nb,NULL,1\nb,b,1",
        "actual,predicted,n\na,a,2\na,b,1\nb,b,1\nAccuracy,0.75",
        "Row\tactual\tpredicted\tf0_\n1\ta\ta\t2\n2\ta\tb\t1\n3\tb\tb\t1\n\nAccuracy 0.75\nF1 0.8",
        "actual,predicted\na,a\nA, a \na,B.\nb,b\n\nSource: our test set, March 2025",
    ],
)
def test_cases_are_counted(text):
    assert counts_of(read_text(text)) == COUNTS


def test_totals_without_labels_are_no_missing_cases():
    reading = read_text("actual,predicted,n\na,a,2\na,b,1\na,,3\nb,b,1\nb,,1\n,,4")
    assert (reading.run.skipped, reading.run.unanswered, reading.run.source) == (
        0,
        (),
        Source(6, 3, (LeftOut("totals", 3, 4),)),
    )
    assert read_text("actual,predicted,n\na,a,2\na,b,1\na,,3\nb,b,1").run.unanswered == (3, 0)


def test_two_pivot_tables_in_long_form_add_up():
    pivot = "Actual\tPredicted\tCount of id\na\ta\t2\n\tb\t1\na Total\t\t3\nb\tb\t1\nb Total\t\t1\nGrand Total\t\t4\n"
    reading = read_text(pivot + "\n" + pivot)
    assert (counts_of(reading), reading.run.skipped) == ([[4, 2], [0, 2]], 0)


@pytest.mark.parametrize(
    "remark", ["Accuracy: 0.75", "Accuracy,0.75", "Source: our tests, March", "\nAccuracy 0.75\nF1 0.8"]
)
@pytest.mark.parametrize("separator", [",", " ", "\t"])
def test_coded_long_form_with_a_remark(separator, remark):
    text = f"0,0,5\n0,1,3\n1,0,2\n1,1,10\n{remark}".replace(",", separator)
    assert counts_of(read_text(text)) == [[5, 3], [2, 10]]


def test_classes_are_in_natural_order():
    labels = ["-1", "2", "10", "class 2", "Class 10", "zebra"]
    text = "actual,predicted\n" + "".join(f"{label},{label}\n" for label in labels[::-1])
    assert list(read_text(text).matrix.labels) == labels


def test_missing_labels_are_counted_and_reported():
    reading = read_text(f"actual,predicted\n{ROWS}a,\n,b\na,NA\nNULL,b\n\n")
    assert (counts_of(reading), reading.run.skipped) == (COUNTS, 4)
    assert reading.run.unanswered == (2, 0)
    assert reading.run.source == Source(8, 4, (LeftOut("no prediction", 2, 6), LeftOut("no actual label", 2, 7)))
    assert read_text("actual,predicted,n\na,a,2\nb,b,1\nb,,70").run.skipped == 70


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("y,pred\na,a\nb,c\nb,b", "predicted but never the actual class"),
        ("actual,predicted,n\na,a,2\n,b,1\nb,b,1", "read as the label above it"),
    ],
)
def test_a_doubtful_reading_is_noted(text, note):
    assert note in notes_of(read_text(text))


def test_a_query_s_missing_labels_are_not_filled_from_above():
    reading = read_text("actual,predicted,n\na,a,2\nb,b,1\n,a,70")
    assert (counts_of(reading), reading.run.skipped) == ([[2, 0], [0, 1]], 70)


def test_a_row_of_long_form_is_not_the_header_of_one_column():
    reading = read_text("actual,predicted,\n0,0,4\n1,x,1\nx,0,2\nx,1,3\nx,x,1")
    assert counts_of(reading) == [[4, 0, 0], [0, 0, 1], [2, 3, 1]]


def test_a_likeness_never_merges_actual_classes():
    assert read_text("actual,predicted\n01,1\n1,01\nA,A*").matrix.labels == ("01", "1", "A", "A*")


def test_na_and_none_are_names_where_they_are_classes():
    reading = read_text("actual,predicted\nNA,NA\nEU,NA\nEU,None")
    assert (reading.matrix.labels, reading.run.skipped) == (("EU", "NA", "None"), 0)


def test_spellings_can_be_kept_apart():
    text = "actual,predicted\nyes,Yes\nyes,yes\nno,no"
    assert {"exact_names": "true"} in offered(read_text(text))
    assert read_text(text, ReadOptions(exact_names=True)).matrix.labels == ("no", "Yes", "yes")


@pytest.mark.parametrize("header", ["label,pred_a,pred_b", "truth,old_model,new_model"])
def test_two_models_share_labels_and_cases(header):
    rows = "a,a,a\na,a,b\na,a,c\na,b,a\nb,b,b\nb,a,a\nb,,\n"
    reading = read_text(f"{header}\n{rows}")
    assert counts_of(reading) == [[3, 1, 0], [1, 1, 0], [0, 0, 0]]
    assert reading.run.of_model(1).matrix.counts == ((2, 1, 1), (1, 1, 0), (0, 0, 0))
    assert reading.run.of_model(1).matrix.labels == reading.matrix.labels == ("a", "b", "c")
    assert (reading.run.pairing(reading.run.of_model(1)), reading.run.skipped) == (Pairing(2, 1), 1)
    alone = read_text(f"{header}\n{rows}", ReadOptions(second=""))
    assert (alone.run.view.rival, counts_of(alone)) == (None, [[3, 1], [1, 1]])


def test_columns_can_be_chosen():
    text = "one,two,three,weight\na,a,b,2\na,b,b,1\nb,b,a,1"
    with pytest.raises(Question, match="“one”, “two”, “three” and “weight”") as asked:
        read_text(text)
    assert [text for text, _ in asked.value.preview[1].cells] == ["a", "a", "b", "2"]
    reading = read_text(text, ReadOptions(actual="one", predicted="TWO", second="three", count="weight"))
    assert (counts_of(reading), reading.run.of_model(1).matrix.counts) == (COUNTS, ((0, 3), (1, 0)))
    assert counts_of(read_text("actual,predicted,n\na,a,2\nb,b,5", ReadOptions(count=""))) == [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("y_true,y_pred\n1,0.91\n0,0.2\n2,1.4", {}, "“y_pred” holds scores"),
        ("label,pred\n" + "".join(f"img{i},cat\n" for i in range(30)), {}, "“label” has 30.*ids"),
        ("actual,predicted\ncat,0\ndog,1\ncat,1", {}, "no label in common"),
        ("actual,pred_a,pred_b,pred_c\na,a,a,b\nb,a,b,b\na,a,a,a", {}, "which holds the predicted"),
        ("actual,predicted,k\na,a,7\na,b,2\nb,a,1\nb,b,9", {}, "“k” may say how many cases"),
        ("actual,predicted,heads\na,a,7\na,b,2\nb,b,9", {}, "“heads” may say"),
        ("actual,predicted,id\na,a,7\na,b,2\nb,a,1\nb,b,9", {}, "“id” may say"),
        ("label,pred,mails,x,y\na,a,7,.1,.2\na,b,2,.1,.2\nb,a,1,.1,.2\nb,b,9,.1,.2", {}, "“mails” may say"),
        ("fold,actual,predicted,total\n1,a,a,7\n1,b,b,2\n2,a,a,1\n2,b,b,9", {}, "“total” may say"),
        ("0\t1\n1\t1\n0\t0\n" * 10, {}, "“Column 1” and “Column 2”"),
        ('{"label": [1], "pred": ["a", "b"]}\n{"label": ["c", "b"], "pred": [1]}', {}, "holds sets of labels"),
        ("actual,predicted\n" + ROWS, {"actual": "truth"}, "no column called “truth”"),
        ("actual,predicted\n" + ROWS, {"actual": "actual", "predicted": "actual"}, "chosen twice"),
    ],
)
def test_doubt_about_columns_is_a_question(text, options, cause):
    with pytest.raises(Question, match=cause):
        read_text(text, ReadOptions(**options))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("actual,predicted\n", "no rows"),
        ("actual,predicted\na,a\na,a", "at least 2 classes"),
        ("actual,predicted,n\na,a,2\nb,b,-1", "negative"),
        ("actual,predicted,n\na,a,2\nb,b,", "no count"),
        ("actual,predicted,proportion\na,a,0.5\na,b,0.25\nb,b,0.25", "shares"),
        ('{"y_true": [0, 1, 1], "y_pred": [0, 1]}', "differ in length"),
        (str(pd.DataFrame({"actual": ["a", "b"] * 200, "predicted": "a"})), "shortened"),
        ("|label|prediction|\n|a|a|\n|b|a|\nonly showing top 2 rows", "shortened"),
    ],
)
def test_refusal_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_text(text)


@pytest.mark.parametrize("header", ["species,predicted_species", "is_fraud,fraud_pred"])
def test_the_actual_column_may_be_named_for_what_was_predicted(header):
    assert counts_of(read_text(f"{header}\na,a\na,b\na,b\nb,b")) == [[1, 2], [0, 1]]


def test_a_rate_under_the_cases_is_not_a_case():
    reading = read_text("actual,predicted\na,a\na,b\na,b\nb,b\n\nAccuracy,0.5")
    assert counts_of(reading) == [[1, 2], [0, 1]]
    assert "“Accuracy, 0.5” was left out" in " ".join(reading.notes)
