"""Matrices in the layouts that people and tools write. All counts are made up."""

import polars as pl
import pytest

from confusion_calculator.core.errors import InputError
from confusion_calculator.reading import Question, ReadOptions, read_block, read_text
from tests.reading.support import answers, by_name, cells_of, counts_of, notes_of, offered

# Lopsided, so that a swap of the axes shows.
COUNTS = [[50, 10], [5, 85]]

UNNAMED = [
    "50,10\n5,85",
    "50, 10\n5, 85",
    "50,0\t10,0\n5,0\t85,0",
    "5.000E+01\t1.000E+01\n5.000E+00\t8.500E+01",
    "５０\t10\n5\t85",
    "[50 10; 5 85]",
    "50 10; 5 85",
    "50,10;5,85",
    "50 10 / 5 85",
    "50\t10\t60\n5\t85\t90",
    "50\t10\n5\t85\n55\t95",
    "{{50, 10}, {5, 85}}",
    "[[np.int64(50), np.int64(10)], [np.int64(5), np.int64(85)]]",
    "tensor([[50., 10.],\n        [ 5., 85.]], device='cuda:0')",
    "<tf.Tensor: shape=(2, 2), dtype=int32, numpy=\narray([[50, 10],\n       [ 5, 85]], dtype=int32)>",
    "2024-01-02 10:11:12 INFO [[50 10]\n2024-01-02 10:11:12 INFO  [ 5 85]]",
    "print(confusion_matrix(y_true, y_pred))\n[[50 10]\n [ 5 85]]\nShares\n[[0.83 0.17]\n [0.06 0.94]]",
    ">> C = confusionmat(a,b)\n\nC = 2×2\n\n    50    10\n     5    85\n\norder =\n\n     1\n     2",
    "C =\n\n  Column 1\n\n    50\n     5\n\n  Column 2\n\n    10\n    85",
    "C =\n\n   1.0e+02 *\n\n    0.5000    0.1000\n    0.0500    0.8500",
    "Epoch 3 of 10\n50 10\n5 85\nAccuracy 0.9",
    "Rows are predictions, columns are truth\n50 5\n10 85",
    "\tActual\t\nPredicted\t50\t5\n\t10\t85",
    "```\n\x1b[32m50\x1b[0m 10\r5 85\n```",
    "\\begin{bmatrix} 50 & 10 \\\\ 5 & 85 \\end{bmatrix}",
    "DenseMatrix(2, 2, [50.0, 5.0, 10.0, 85.0], 0)",
    "DenseMatrix(2, 2, [50.0, 10.0, 5.0, 85.0], True)",
    "DenseMatrix([[50., 10.],\n             [ 5., 85.]])",
    "matrix(c(50, 5, 10, 85), nrow = 2)",
    "cm <- matrix(c(50, 10, 5, 85), ncol=2, byrow=TRUE)",
    "confusion_matrix:\n  - [50, 10]\n  - [5, 85]",
    "0,1\n50,10\n5,85",
    "x-axis: actual, y-axis: predicted\n50 5\n10 85",
    "# lignes = prédictions, colonnes = vérité\n50 5\n10 85",
    "\tMalade\tNon malade\nTest positif\t50\t5\nTest négatif\t10\t85",
    "\tEnfermo\tSano\nPrueba positiva\t50\t5\nPrueba negativa\t10\t85",
    "\tkrank\tgesund\nTest positiv\t50\t5\nTest negativ\t10\t85",
    "\t实际正类\t实际负类\n预测正类\t50\t5\n预测负类\t10\t85",
    "\t実際：陽性\t実際：陰性\n予測：陽性\t50\t5\n予測：陰性\t10\t85",
    "# A tibble: 2 × 3\n  predicted   `0`   `1`\n      <int> <int> <int>\n"
    "1         0    50     5\n2         1    10    85",
    "Key: <predicted>\n   predicted     0     1\n1:         0    50     5\n2:         1    10    85",
    "Key: <predicted>\n\n   predicted     0     1\n\n1:         0    50     5\n\n2:         1    10    85",
    "Epoch 2/2 loss 0.30\n\nRows are predictions, columns are truth\n50 5\n10 85",
    '{"seed": 1, "metrics": {"confusion_matrix": [[50, 10], [5, 85]]}}',
]
FOUR_COUNTS = [
    "TP=50,FP=5,FN=10,TN=85",
    "VP = 50, FP = 5, FN = 10, VN = 85",
    "VP;FP;FN;VN\n50;5;10;85",
    "Vrais positifs : 50\nFaux positifs : 5\nFaux négatifs : 10\nVrais négatifs : 85",
    "Verdaderos positivos (VP): 50\nVerdaderos negativos: 85\nFalsos positivos: 5\nFalsos negativos: 10",
    "Richtig positiv: 50\nFalsch positiv: 5\nFalsch negativ: 10\nRichtig negativ: 85",
    "TP = 50, FP = 5, FN = 10, TN = 85\nPrecision = TP / (TP + FP) = 0.91",
    "\tPredicted 0\tPredicted 1\nActual 0\t85 (TN)\t5 (FP)\nActual 1\t10 (FN)\t50 (TP)",
    "TP 50 FP 5 FN 10 TN 85",
    "50 TP, 5 FP, 10 FN, 85 TN",
    "tn, fp, fn, tp = confusion_matrix(y_true, y_pred).ravel()\n(85, 5, 10, 50)",
    "True Positives (TP): 50\nTrue Negatives (TN): 85\nFalse positives: 5\nFalse negatives: 10\nAccuracy: 0.9",
    "model\ttp\tfp\tfn\ttn\tf1\nmine\t50\t5\t10\t85\t0.8",
    "metric,value\nTP,50\nFP,5\nFN,10\nTN,85",
    "TP\tFN\n50\t10\nFP\tTN\n5\t85",
    "   TP  FP  FN  TN\n0  50   5  10  85",
    "{'true_positives': 50.0, 'false_positives': 5.0, 'false_negatives': 10.0, 'true_negatives': 85.0}",
    "\tActual Positive\tActual Negative\nPredicted Positive\tTP = 50\tFP = 5\nPredicted Negative\tFN = 10\tTN = 85",
]
NAMED = [
    "a\tb\n50\t10\n5\t85",
    "a\t50\t10\nb\t5\t85",
    "a\tb\na\t50\t10\nb\t5\t85",
    "b,a,\n10,50,a\n85,5,b",
    ",A, B \na,50,10\n\nb,5,85",
    "Predicted \\ Actual,a,b\na,50,5\nb,10,85",
    "Actual → / Predicted ↓,a,b\na,50,5\nb,10,85",
    "Vorhersage;a;b;Summe\na;50;5;55\nb;10;85;95\nSumme;60;90;150",
    "Predicted\tActual\t\n\ta\tb\na\t50\t5\nb\t10\t85",
    "\tActual results, March\t\n\ta\tb\na\t50\t10\nb\t5\t85",
    "\ta\tb\na\t50\t5\nb\t10\t85\n\tActual\t",
    "\tHuman: a\tHuman: b\nModel: a\t50\t5\nModel: b\t10\t85",
    "a | b\n--|--\n50 | 10\n5 | 85",
    "Actual,Predicted a,Predicted b\na,50,10\nb,5,85",
    "\ta\tb\tCyfanswm\na\t50\t10\t60\nb\t5\t85\t90\nCyfanswm\t55\t95\t150",
    "\ta\tb\t\na\t50\t10\t60\nb\t5\t85\t90\n\t55\t95\t",
    "\ta\tb\tHit share\tNote\na\t50\t10\t0,833\tfine\nb\t5\t85\t0,944\tgood",
    "\ta\tb\na\t50 (83.3%)\t10 (16.7%)\nb\t5 (5.6%)\t85 (94.4%)",
    ",a,b,,Accuracy,0.9\na,50,10,,F1,0.87\nb,5,85,,,\n\nThreshold,0.5\nSeed,15",
    "\ttrue a\ttrue b\tclass precision\npred. a\t50\t5\t90.91%\npred. b\t10\t85\t89.47%",
    "> table(pred, truth)\n   \n     a  b\n  a 50  5\n  b 10 85",
    "#>           Truth\n#> Prediction  a  b\n#>          a 50  5\n#>          b 10 85",
    "           Predicted\n                   a   b\nActual a          50  10\n       b           5  85",
    "+----------------+--+--+\n|label_prediction| a| b|\n+----------------+--+--+\n|b| 5|85|\n|a|50|10|",
    "\\begin{tabular}{cc|cc}\n & & \\multicolumn{2}{c}{\\textbf{Actual}} \\\\ \\cline{3-4}\n & & a & b \\\\\n"
    "\\multirow{2}{*}{Predicted} & a & \\cellcolor{gray!20} 50 & 5 \\\\\n & b & $10$ & \\textbf{85} \\\\",
    '{"classes": ["a", "b"], "matrix": [[50, 10], [5, 85]]}',
    '{"a": [50, 10], "b": [5, 85]}',
    "a: 50, 10\nb: 5, 85",
    "predicted a: 50 5\npredicted b: 10 85",
    "defaultdict(<class 'int'>, {('a', 'a'): 50, ('a', 'b'): 10, ('b', 'a'): 5, ('b', 'b'): 85})",
    "  |  a  b |\n--+-------+\na |<50>10 |\nb |  5<85>|\n--+-------+\n(row = reference; col = test)",
    "Valores predichos \\ Valores reales;a;b\na;50;5\nb;10;85",
    "\tClasses réelles\t\nClasses prédites\ta\tb\na\t50\t5\nb\t10\t85",
    "\t('Actual', 'a')\t('Actual', 'b')\n('Predicted', 'a')\t50\t5\n('Predicted', 'b')\t10\t85",
    "        predicted\ntrue      a  b -err.-\n  a      50 10     10\n  b       5 85      5\n  -err.-  5 10     15",
    " predicted          a          b\n         a 90.9% (50)  9.1%  (5)\n         b 10.5% (10) 89.5% (85)",
    "Reference data\nClassified data a b Row total User's accuracy (%)\na 50 5 55 90.9\nb 10 85 95 89.5",
    '{"labels": ["a", "b"], "rows": "predicted", "columns": "actual", "matrix": [[50, 5], [10, 85]]}',
    ",a,b,,,a,b\na,50,10,,a,0.83,0.17\nb,5,85,,b,0.06,0.94",
    ",a,b,,,a,b\na,0.83,0.17,,a,50,10\nb,0.06,0.94,,b,5,85",
    "Row Labels\ta\tb\t(blank)\tGrand Total\na\t50\t10\t\t60\nb\t5\t85\t\t90\n(blank)\t\t\t\t",
    "actual\tpredicted\t(No column name)\na\ta\t50\na\tb\t10\nb\ta\t5\nb\tb\t85",
    '{"Predicted a": {"Actual a": 50, "Actual b": 5}, "Predicted b": {"Actual a": 10, "Actual b": 85}}',
    '[["", "a", "b"], ["a", 50, 10], ["b", 5, 85]]',
]


@pytest.mark.parametrize("text", UNNAMED + FOUR_COUNTS)
def test_counts_are_found(text):
    assert counts_of(read_text(text)) == COUNTS


@pytest.mark.parametrize("text", NAMED)
def test_counts_and_names_are_found(text):
    assert cells_of(read_text(text)) == by_name("ab", COUNTS)


@pytest.mark.parametrize(
    "labels",
    [("a", "A"), ("ALL", "AML"), ("Total", "Partial"), ("target", "model"), ("real", "True"), ("error", "ok")],
)
def test_class_names_that_look_like_something_else(labels):
    one, two = labels
    reading = read_text(f",{one},{two}\n{one},50,10\n{two},5,85")
    assert (reading.matrix.labels, counts_of(reading)) == (labels, COUNTS)


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        (",1.0,2.0\n1,50,10\n2,5,85", ("1", "2")),
        ("         not.spam spam\nnot spam       50   10\nspam            5   85", ("not spam", "spam")),
        ("\tDisease\tNo disease\nTest +\t50\t5\nTest -\t10\t85", ("Disease", "No disease")),
        ("\tTest negative\tTest positive\nDiseased\t10\t50\nHealthy\t85\t5", ("Diseased", "Healthy")),
        ("\tCancer\tNo cancer\nMRI positive\t50\t5\nMRI negative\t10\t85", ("Cancer", "No cancer")),
        ("\tD+\tD-\nT+\t50\t5\nT-\t10\t85", ("D+", "D-")),
        (
            "        Disease +  Disease -\nTest +         50          5\nTest -         10         85",
            ("Disease +", "Disease -"),
        ),
        ("\t0\t1\ncat\t50\t10\ndog\t5\t85", ("cat", "dog")),
    ],
)
def test_axes_that_name_their_classes_differently(text, labels):
    reading = read_text(text)
    assert (reading.matrix.labels, counts_of(reading)) == (labels, COUNTS)


@pytest.mark.parametrize("mark", [",", ".", "\xa0", " ", "'"])
def test_thousands(mark):
    assert counts_of(read_text(f"1{mark}284{mark}330\t96\n3{mark}150\t7")) == [[1284330, 96], [3150, 7]]


REFUSED = {
    "5\t7\t9": "1 row and 3 columns",
    "5\n7\n9\n1": "4 rows and 1 column",
    "1\t0\n0\t1\n1\t1": "3 rows and 2 columns",
    "50\t10\t61\n5\t85\t90": "2 rows and 3 columns",
    "cat:\n  cat: 50\n  dog: 10\ndog:\n  cat: 5\n  dog: 85": "No confusion matrix",
    ",a,b\na,50.0,NaN\nb,5.0,85.0": "fillna",
    "DenseMatrix(5, 5, [5.0, 1.0, ..., 2.0, 7.0], 0)": "shortened",
    "TP: 50, 51\nFP: 5, 6": "each of the four",
    "1,004\n3,150": "one column",
    "1,204\n3,150\n2,115": "one column",
    "0,83;0,17": "1 row and 2 columns",
    ",a,b,,,a,b\na,5,1,,a,6,0\nb,2,7,,b,2,7": "2 different matrices",
    ",a,b,,a,b\na,5,1,,6,0\nb,2,7,,2,7": "2 different matrices",
    "50\t10\n5": "square|Row 2",
    "50.000 10.000\n5.000 85.000": "could be 50 or 50000",
    "1,204\t5\n3.150\t7": "not a whole number",
    "[[5, 1.250], [2, 7]]": "not a whole number",
    "[[5, null], [2, 7]]": "row 1, column 2",
    "[[5, 1], [2]]": "Row 2 has 1 cell",
    "[[[5, 1], [2, 7]], [[4, 2], [2, 7]]]": "2 different matrices",
    ",a,b\na,5,1\nb,2,7\n\n,a,b\na,6,0\nb,2,7": "2 different matrices",
    ",a,b\na,5,1\na,2,7": "2 rows are called “a”",
    ",a,b\na,about 5,1\nb,2,7": "row “a”, column “a”",
    ",a,b\na,5,1,9\nb,2,7,9": "no class name",
    ',a,b,c\na,5,1,0\nb,2,7,1\n"c,0,1,9\nTotal,7,9,10': "never closed",
    "    a  b  c\na   5  1  0\nb   2  7  1\nc   0  ?  9": "row “c”, column “b”",
    "    a  b  \\\na   5  1\nb   2  7\nc   0  1": "wrapped",
    ",cat,dog,bird\ncat,5,1,0\ndog,2,7,0\nbrid,0,1,9": "“brid”.*“bird”",
    "\tQ1\tQ2\nNorth\t5\t1\nSouth\t2\t7": "names do not match",
    "\tPositive\tNegative\nTrue\t50\t85\nFalse\t5\t10": "names do not match",
    "TP: 50, FP: 5, FN: 10": "each of the four",
    "TP: 50, FP: -5, FN: 10, TN: 85": "negative",
    "\tA\tB\nTP\t50\t51\nFP\t5\t6\nFN\t10\t9\nTN\t85\t84": "not clear",
    '{"a": {"a": 5, "a": 1}, "b": {"b": 7}}': "twice",
    ",a,b\na,50²,1\nb,2,7": "row “a”, column “a”",
    "[85, 5, 10, 50]": "one list of 4",
    "hello, world": "No confusion matrix",
}


@pytest.mark.parametrize(("text", "cause"), REFUSED.items())
def test_refusal_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_text(text)


@pytest.mark.parametrize("labels", [("Yes", "No"), ("setosa", "b"), ("+", "-"), ("-", "+"), ("A", "-")])
def test_r_print_whatever_the_widths_of_its_names(labels):
    one, two = labels
    lines = [("Prediction", one, two), (one, 50, 5), (two, 10, 185)]
    rows = [f"{name:>10} {left:>{max(len(one), 2)}} {right:>3}" for name, left, right in lines]
    reading = read_text("\n".join(["          Reference", *rows]))
    assert (reading.matrix.labels, counts_of(reading)) == (labels, [[50, 10], [5, 185]])


def test_commas_that_could_group_thousands_part_a_matrix_but_not_a_block():
    text = "227,150\n131,192"
    assert counts_of(read_text(text)) == [[227, 150], [131, 192]]
    assert "227,150 is not one number" in notes_of(read_text(text))
    assert read_block(text) == (("227150",), ("131192",))


@pytest.mark.parametrize("mark", ["(blank)", "(Leer)", "<NA>"])
def test_counts_under_a_missing_label_are_reported(mark):
    reading = read_text(f",a,b,{mark},Total\na,50,10,2,62\nb,5,85,,90\n{mark},1,,4,5")
    assert (counts_of(reading), reading.run.skipped) == (COUNTS, 7)
    assert "7 cases with a missing label" in notes_of(reading)


def test_nltk_print_with_dots_for_zero_and_names_written_downwards():
    reading = read_text(
        "    |  c  d  f |\n    |  a  o  o |\n    |  t  g  x |\n----+----------+\n"
        "cat |<50>10  . |\ndog |  5<85> 7 |\nfox |  2  . <.>|\n----+----------+\n(row = reference; col = test)"
    )
    assert cells_of(reading) == by_name(("cat", "dog", "fox"), [[50, 10, 0], [5, 85, 7], [2, 0, 0]])
    assert not reading.axes_assumed


def test_an_array_above_a_report_on_numbered_classes():
    text = (
        "[[50 10  0]\n [ 5 85  7]\n [ 2  0 31]]\n   precision    recall  f1-score   support\n\n"
        "0       0.88      0.83      0.85        60\n1       0.89      0.88      0.89        97\n"
        "2       0.82      0.94      0.87        33"
    )
    assert counts_of(read_text(text)) == [[50, 10, 0], [5, 85, 7], [2, 0, 31]]


@pytest.mark.parametrize(
    ("rows", "doubtful"),
    [
        ([[0, 0, 50], [0, 1, 10], [1, 1, 85]], True),
        ([[50, 1, 1], [10, 2, 1], [85, 2, 2]], True),
        ([[0, 0, 50], [1, 1, 85], [2, 2, 31]], True),
        ([[50, 0, 0], [0, 85, 0], [0, 1, 31]], False),
        ([[2, 0, 0], [0, 0, 1], [1, 0, 2]], False),
    ],
)
def test_three_rows_that_could_be_long_form_are_a_question(rows, doubtful):
    found = [counts_of(reading) for reading in answers("\n".join(",".join(map(str, row)) for row in rows))]
    assert (found[0], len(found)) == (rows, 1 + doubtful)


def test_small_counts_are_not_taken_for_names_after_row_numbers():
    reading = read_text("actual,abstain,0,1\n0,1,50,10\n1,0,5,85")
    assert cells_of(reading) == by_name(("0", "1", "abstain"), [[50, 10, 1], [5, 85, 0], [0, 0, 0]])


def test_unlabelled_totals_can_be_kept():
    text = "50\t10\t60\n5\t85\t90\n55\t95\t150"
    assert offered(read_text(text)) == [{"keep_totals": "true"}]
    assert counts_of(read_text(text, ReadOptions(keep_totals=True))) == [[50, 10, 60], [5, 85, 90], [55, 95, 150]]
    with pytest.raises(Question, match="nearly the sums"):
        read_text(text.replace("85", "58"))


def test_a_class_that_has_another_name_on_each_axis_is_a_question():
    same, different = answers(",cat,dog,avian\ncat,50,10,1\ndog,5,85,2\nbird,3,4,40")
    assert cells_of(same) == by_name(("cat", "dog", "bird"), [[50, 10, 1], [5, 85, 2], [3, 4, 40]])
    assert (different.matrix.size, different.matrix.correct) == (4, 135)
    assert read_text(",cat,dog,unsure\ncat,50,10,1\ndog,5,85,2\nbird,13,14,4").matrix.size == 4


@pytest.mark.parametrize("text", ["Actual,Q,K\na,10,50\nb,85,5", "Predicted,a,b\nQ,10,85\nK,50,5"])
def test_recode_pairs_the_names_of_two_axes(text):
    assert cells_of(read_text(text, ReadOptions(recode=("k=a", "Q=b")))) == by_name("ab", COUNTS)
    for recode, cause in (("K=c", "no class “c”"), ("K", "LABEL=CLASS"), ("Z=a", "none of the predictions")):
        with pytest.raises(InputError, match=cause):
            read_text(text, ReadOptions(recode=(recode,)))


def test_spellings_can_be_kept_apart():
    text = ",a,B\na,50,10\nb,5,85"
    assert {"exact_names": "true"} in offered(read_text(text))
    assert read_text(text, ReadOptions(exact_names=True)).matrix.labels == ("a", "b", "B")


@pytest.mark.parametrize(
    ("text", "of", "sizes"),
    [
        ("83.3%\t16.7%\n5.6%\t94.4%", "actual", (60, 90)),
        ("83.333\t16.667\n5.556\t94.444", "actual", (60, 90)),
        ("0,83\t0,17\n0,06\t0,94", "actual", (60, 90)),
        (",a,b,Total\na,83%,17%,100%\nb,6%,94%,100%", "actual", (60, 90)),
        ("Predicted,a,b\na,0.833,0.056\nb,0.167,0.944", "actual", (60, 90)),
        ("[[0.909 0.105]\n [0.091 0.895]]", "predicted", (55, 95)),
        ("[[0.333 0.067]\n [0.033 0.567]]", "total", (150,)),
    ],
)
def test_shares_ask_for_sizes_and_are_rebuilt(text, of, sizes):
    with pytest.raises(Question) as asked:
        read_text(text)
    assert (asked.value.sizes.of, len(asked.value.sizes.labels)) == (of, len(sizes))
    assert counts_of(read_text(text, ReadOptions(class_sizes=sizes, rows="actual" * (of == "predicted")))) == COUNTS


def test_our_own_report_is_taken_verbatim():
    text = '{"labels": ["1.0", "1", "Total"], "counts": [[1, 2, 3], [4, 5, 9], [5, 7, 12]], "link": "a=b", "x": {}}'
    reading = read_text(text)
    assert reading.matrix.labels == ("1.0", "1", "Total")
    assert counts_of(reading) == [[1, 2, 3], [4, 5, 9], [5, 7, 12]]
    assert (reading.link, reading.notes, reading.axes_assumed) == ("a=b", (), False)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("5\t7\t9\r\n", [["5", "7", "9"]]),
        ("5 7 9", [["5", "7", "9"]]),
        ("[5, 7, 9]", [["5", "7", "9"]]),
        ("1,204\n\n3,150\n", [["1204"], ["0"], ["3150"]]),
        ("20\t3\n6\t4\n1\t16", [["20", "3"], ["6", "4"], ["1", "16"]]),
        ("12.480\t\n - \t2.115", [["12480", "0"], ["0", "2115"]]),
        ("-10\t1.5\t#####\t50.0", [["-10", "1.5", "#####", "50"]]),
        ("0.250\t1.250", [["0.250", "1.250"]]),
    ],
)
def test_block(text, rows):
    assert [list(row) for row in read_block(text)] == rows


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a\tb\n1\t2", "not a number"), ("1\t2\n3", "rectangular"), ("1\n" * 101, "100 by 100"), (" ", "no numbers")],
)
def test_not_a_block(text, cause):
    with pytest.raises(InputError, match=cause):
        read_block(text)


def test_a_gold_standard_is_an_axis_and_not_part_of_a_name():
    matrix = read_text(
        "\tGold standard positive\tGold standard negative\nTest positive\t50\t5\nTest negative\t10\t85"
    ).matrix
    assert (matrix.labels, matrix.counts) == (("positive", "negative"), ((50, 10), (5, 85)))


@pytest.mark.parametrize("name", ["**Cat**", "<b>Cat</b>&nbsp;"])
def test_emphasis_left_on_one_axis_does_not_split_a_class(name):
    assert read_text(f",Cat,Dog,Bird\n{name},9,6,3\nDog,2,52,0\nBird,1,4,27").matrix.counts == (
        (9, 6, 3),
        (2, 52, 0),
        (1, 4, 27),
    )


def test_an_array_on_one_line_may_be_printed_twice():
    counts = [[0, 0, 0, 0], [0, 58, 7, 3], [0, 12, 41, 9], [0, 0, 5, 26]]
    assert counts_of(read_text(f"{counts}\n\n\n{counts}\n")) == counts


def test_totals_under_totals_are_dropped_too():
    text = "actual,a,b,Total\na,50,10,60\nb,5,85,90\nTotal,55,95,150\nSum,110,190,300"
    assert counts_of(read_text(text)) == [[50, 10], [5, 85]]


def test_a_class_called_like_a_total_may_match_a_rate_by_chance():
    reading = read_text("actual,cat,dog,All\ncat,58,6,5\ndog,3,80,6")
    assert counts_of(reading) == [[58, 6, 5], [3, 80, 6], [0, 0, 0]]


@pytest.mark.parametrize(
    "columns",
    [{"y_true": ["a", "b"], "a": [50, 5], "b": [10, 85]}, {"y_pred": ["a", "b"], "a": [50, 10], "b": [5, 85]}],
)
@pytest.mark.parametrize("style", ["UTF8_FULL_CONDENSED", "ASCII_FULL", "MARKDOWN"])
def test_the_types_under_a_header_are_no_caption_of_the_rows(columns, style):
    with pl.Config(tbl_formatting=style):
        reading = read_text(str(pl.DataFrame(columns)))
    assert (counts_of(reading), reading.axes_assumed) == ([[50, 10], [5, 85]], False)


@pytest.mark.parametrize("frame", ["<table>{}</table>", "<tbody>{}</tbody>", "{}"])
def test_html_rows_keep_their_first_with_or_without_a_table_tag(frame):
    def read(*rows):
        return read_text(frame.format("".join(f"<tr><td>{a}</td><td>{b}</td></tr>" for a, b in rows)))

    assert counts_of(read((50, 10), (5, 85))) == [[50, 10], [5, 85]]
    assert counts_of(read(("cat", "dog"), *[("cat", "cat")] * 2, *[("dog", "dog")] * 3)) == [[2, 1], [0, 3]]
