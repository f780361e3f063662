"""Every word that the reader knows. Words name columns and axes; among cells and rows they only break ties.

A `vocabulary` is a set of words in lower case and without accents, as `words_of` gives them. A pattern for a column's
name is matched against those words with spaces between, so that "pred_V2" is "pred v 2". Patterns for labels and lines
are matched against the text as it is written.
"""

import re

from confusion_calculator.core.wordlists import vocabulary

# The two axes.
PREDICTED = vocabulary(
    """predicted prediction predictions predict pred preds ypred yhat hat classified forecast inferred
    estimate estimated guess guessed prédit prédite prédits prédites prévu prévue
    vorhergesagt vorhergesagte vorhersage prognose
    predicho predicha predichos predichas predicción predicciones previsto prevista previstos previstas previsão
    previsione predito predição predetto predetta voorspeld voorspelling predictedlabel predictedclass predlabel
    przewidywana przewidywane прогноз предсказание предсказанный
    预测 预测值 预测类别 预测标签 預測 予測 予測値 예측 예측값"""
)
ACTUAL = vocabulary(
    """actual actuals actually true truth groundtruth gt gold ytrue ytest réel réelle réels réelles réalité
    vrai vraie vérité reales realidad truelabel trueclass actuallabel actualclass
    tatsächlich tatsächliche wahr wahre verdadero verdadera verdadeiro reale effettivo werkelijk rzeczywista rzeczywiste
    факт фактический истинный 实际 实际值 真实 真实值 真实类别 真实标签 實際 実際 正解 실제 실제값"""
)
# These suggest an axis less surely. words.py gives each set its strength.
LIKELY_PREDICTED = vocabulary("output outputs model classifier classification fitted detected assigned")
LIKELY_ACTUAL = vocabulary(
    "reference ref referenz referencia obs observed observation target targets expected real act human"
)
LABEL = vocabulary("label labels annotation")
# A column of references may as well hold citations.
CLASS = vocabulary("class classes category y outcome classe clase klasse references refs")
# What may stand beside an axis's word without changing its sense, as in "predicted class".
FILLER = (
    LABEL
    | CLASS
    | vocabulary("value values valeur valeurs valor valores wert condition ground standard as the data group result")
)
# Patterns for what may stand before or after a class's name, as in "Predicted: cat".
AFFIXES = (
    PREDICTED
    | ACTUAL
    | vocabulary("reference observed obs target real act human model output expected")
    | {"ground[ _]truth", "(?:gold|reference) standard", "y_true", "y_pred", "prédit", "réel", "tatsächlich"}
)
# The two sides of a diagnostic table.
DISEASE = vocabulary(
    """disease diseased sick condition pathology biopsy histology diagnosis cancer infected infection controls
    malade malades maladie enfermo enfermos enfermedad doente doentes doença malato malati krank"""
)
TEST = vocabulary("test screen screening scan assay map prueba teste")
# Who gave a label.
PEOPLE = vocabulary(
    """human expert experts specialist reviewer manual annotator clinician doctor physician radiologist pathologist
    consensus adjudicated"""
)
PROGRAMS = vocabulary("ai llm gpt bot chatbot model algorithm classifier machine automated automatic")
MACHINES = PROGRAMS | vocabulary("auto judge grader")
# Each of these tells its axis only when the other axis is named as its opposite.
REFERENCE_METHODS = (
    ACTUAL
    | PEOPLE
    | vocabulary(
        "disease condition diagnosis pathology biopsy histology histopathology culture pcr reference comparator field"
    )
)
JUDGED_METHODS = PREDICTED | TEST | MACHINES | vocabulary("index candidate mri ct ultrasound mammogram mammography")
METHOD_FILLER = FILLER - DISEASE | vocabulary("method status results")
ROWS = vocabulary("row rows vertical down lignes filas linhas righe zeilen")
COLUMNS = vocabulary("column columns col cols across horizontal colonnes columnas colunas colonne spalten")
# What may stand between an axis and its role, as in "each row shows the true class".
LINKS = FILLER - {"y"} | vocabulary(
    """is are in on along each of to a show shows give gives hold holds contain contains represent represents denote
    denotes indicate indicates correspond corresponds and while with s axis les la le sont die sind las son"""
)

# The margins of a matrix.
TOTALS = vocabulary(
    """total totals all sum sums overall subtotal margin totale totali totaal totalt totaux totales
    gesamt gesamtergebnis gesamtsumme summe insgesamt somme suma soma somma summa eindtotaal razem ogółem
    celkem összesen yhteensä toplam jumlah ialt σ σύνολο итого итог всего сумма всього
    合计 总计 總計 合計 総計 計 합계 총계 المجموع कुल"""
)
TOTAL_FILLER = (
    vocabulary("grand general geral row rows column columns col общий genel complessivo") | ACTUAL | PREDICTED
)
RATES = vocabulary(
    """precision recall sensitivity specificity accuracy acc kappa mcc ppv npv tpr fpr tnr fnr iou auc
    rate percent percentage pct fscore fmeasure commission omission"""
)
# Other figures that are worked out from the counts.
TALLIES = vocabulary(
    "avg average mean error errors err correct incorrect wrong missed misclassified threshold tp fp fn tn"
)
SHARES = vocabulary(
    """percent percents percentage percentages pct proportion proportions share shares normalized normalised
    pourcentage pourcentages porcentaje porcentajes percentuale prozent"""
)
NOT_SHARES = vocabulary("not non without count counts")
SIZES = vocabulary("n support count cases samples size")
AREAS = vocabulary("area areas pixels ha hectares km acres")
# The rates that are given for each actual class, and those for each predicted class.
RATES_OF_ACTUAL = vocabulary("recall sensitivity tpr producer producers p pa omission")
RATES_OF_PREDICTED = vocabulary("precision ppv user users u ua consumer commission")
# What a pivot table calls a missing label, as in "(blank)".
PIVOT_BLANKS = vocabulary("blank empty leer vide vuoto leeg vazio пусто 空白 enblanco")

# The columns of a table of cases, by their names' words with a space between.
NOT_LABELS = vocabulary(
    """prob proba probs probability probabilities score scores confidence conf logit logits time timestamp date at
    correct match version count path file filename url reason reasoning rationale explanation tokens latency"""
)
CONFIDENCE = vocabulary("confidence conf certainty max top")
LOGITS = vocabulary("logit logits logodds decision")
LOGS = vocabulary("log logprob logprobs logproba logp ll loglik loglikelihood loglikelihoods")
LOSSES = vocabulary("nll neg negative loss")
PERCENTAGES = vocabulary("percent percentage pct prob proba probability confidence conf risk")
SCORES = LOGITS | vocabulary(
    """prob proba probs probability probabilities score scores confidence conf certainty risk likelihood
    wahrscheinlichkeit probabilité probabilidad"""
)
# What stands beside a class's name in the heading of its scores.
SCORE_FILLER = SCORES | vocabulary("p pr y pred predicted predict class label of is")
NOT_SCORES = vocabulary(
    "id idx index row time timestamp date at year version count tokens latency fold epoch seed threshold unnamed"
)
# Features of a case. A model takes them as input, so they are not its scores.
TRAITS = vocabulary("age height length duration price cost amount income size")
IDENTIFIERS = vocabulary("id uid uuid guid version")
# The words for a label that do not tell who gave it.
ANYONES_LABEL = vocabulary("classification assigned detected")
# What several rows may belong to. With "id", any other word names a unit too.
UNITS = vocabulary("patient participant person speaker user prompt question image slide conversation")
# What stands before the number of a case, as in "item 7".
ID_WORDS = (UNITS - {"user", "person"}) | IDENTIFIERS | vocabulary("item case sample subject example row record img")
_UNIT = "|".join(sorted(UNITS))
UNIT = re.compile(
    rf"(?:.+ )?(?:id|uid|uuid|guid|mrn)|id .+|(?:{_UNIT})(?: (?:idx|index|no|nr|num|number|key|code|name))?"
    rf"|(?:{_UNIT}|subject|usubj|subj|case|item|doc|sample|record|[pq])id"
)
# These name a unit where their values are numbered: a subject may as well be "algebra".
MAYBE_UNITS = vocabulary("subject subj animal video psu")
# Conditions under which one model may be given the same case again, so that the rows are not several models'.
CONDITIONS = vocabulary(
    """language lang locale dialect eye side view position order condition visit time start end offset window frame
    slice segment chunk patch tile turn day week month year"""
)
NOT_UNITS = vocabulary("class label category pred predicted model run fold split seed epoch version iter iteration")
# Columns with these names are taken for units even if they have few values.
PEOPLE_AND_CASES = (
    UNITS | MAYBE_UNITS | PEOPLE | vocabulary("case item example sample row doc document record recording file")
)
# Sources of many cases each. A few sites may be all that there are, or a sample of them.
SOURCES = vocabulary("site hospital clinic centre center school district cluster household family dataset study batch")
# What numbers can stand for without being a measurement.
NUMBERED = SOURCES | PEOPLE_AND_CASES | vocabulary("group groups session eid rid sid")
FAILURES = vocabulary("error errors err exception failure failed traceback status")
# Measurements, whose values may repeat without being ids.
MEASURES = TRAITS | SCORES | vocabulary("time timestamp date day week month year count tokens latency correct match")
# What stands for no id.
PLACEHOLDER = re.compile(
    r"-\d+(?:\.0)?|0+(?:\.0)?|9{2,}|[-?.]+|(?i:unknown|unk|none|missing|anon|anonymous|guest|other|n/?a)"
)
ROW_ID = re.compile(r"row(?: \w+)?|idx|index")
# The name of a column that may identify a case, where several models were given it.
CASE = re.compile(
    r"(?:case|item|example|sample|row|doc|document|file|text|sentence|query|input)(?: \w+)?|idx|index|filename|path"
)
# The name of a column that holds a case's tags, or each row's tag in long form.
TAGS = re.compile(
    r"(?:\w+ )?(?:tag|label|finding|topic|categor(?:y|ie)|class(?:e)?|genre|theme|emotion)s?(?: name)?|variable"
)
# What people write for a set without a label.
EMPTY_SET = re.compile(r"(?i:none|no (?:label|tag)s?)|[-–—]|set\(\)|character\(0\)")
STRATUM = re.compile(r"(?:\w+ )?(?:stratum|strata)(?: id)?")
# The name of a column of predictions, if another column is named as the truth.
JUDGED = re.compile(
    r"verdict|map(?:ped)?(?: class| label| code| value| category)?|(?:llm |auto )?(?:judge|grader|autograder)"
    r"|(?:llm |auto )?(?:judge|grader|llm|ai|gpt(?: \d+)?) (?:label|verdict|grade|rating|judge?ment|pass|score)"
)
# What tells two models apart, as in "old model" and "new model".
EARLIER = vocabulary("old baseline base before current champion previous")
LATER = vocabulary("new candidate after challenger")
# One of a series, as in "pred a" and "pred v 2".
TAGGED = re.compile(r"(.+?) (?:[a-z]|(?:v )?\d+)")
COUNT = re.compile(r"(?:count|counts|cnt|n|freq|frequency|anzahl|effectif|nombre)(?: star| 1)?")
# What SQL clients, data frames and pivot tables call a count.
LIKELY_COUNT = re.compile(
    r"(?:(?:n|num|number|total|count|sum)(?: of)? )?"
    r"(?:count|cnt|n|num|number|total|size|len|sum|value|cases|rows|records|samples|items|examples|pixels|obs|qty|quantity)"
    r"(?: count)?"
    r"|(?:count|anzahl|nombre) (?:of |von |de )?\w+|f 0|col \d|column(?: \d)?|no column name|0"
)
SHARE = re.compile(r"proportion|prop|percent|percentage|pct|share|fraction")
WEIGHT = re.compile(r"(?:\w+ )?(?:weights?|wt|wgt|gewicht|poids)|w|ipw|[a-z]{1,8}weights?|weight \w+")
# What shows that a "weight" is a body's, and no sampling weight.
MASS = re.compile(r"\b(?:(?:kg|g|grams?|lbs?|oz)\b|body|birth)")
MODEL = re.compile(
    r"(?:(?:judge |grader |llm )?model|classifier|system|algorithm|method|run|epoch|checkpoint|threshold|experiment"
    r"|config|wflow)(?: name| name or path| id| version| type)?|prompt (?:version|variant|template)"
)
SPLIT_FLAG = re.compile(r"(?:is |in )?(?:train|training|test|holdout|val|valid|validation)(?: set)?")
# In the order in which they are offered.
SPLITS = ("test", "testing", "holdout", "eval", "validation", "valid", "val", "dev", "train", "training")

# Several raters, by their names' words with a space between.
_RATER = "rater|annotator|coder|labell?er|worker|reviewer|observer|reader|assessor|marker|human|expert|person"
RATINGS = vocabulary(
    "label rating score grade answer verdict vote judgment judgement choice response annotation decision code winner"
)
_OF_A_RATER = "|".join(sorted(RATINGS))
# The column that says who gave each row's rating.
RATER_COLUMN = re.compile(rf"(?:{_RATER}|judge|grader)(?: ?id| name| no| number)?|(?:rated|annotated|labell?ed) by")
_ONE_OF_SEVERAL = rf"(?:{_RATER})(?: \d+| [a-z])|(?:rater|annotator|coder) (?P<name>\w+)"
# The column of one person among several, as in "rater 1", "coder b label" or "annotator ana".
ONE_RATER = re.compile(rf"(?P<before>(?:(?:{_OF_A_RATER}) )?)(?:{_ONE_OF_SEVERAL})(?P<after>(?: (?:{_OF_A_RATER}))?)")
# What follows "annotator" without being anyone's name.
NO_ONE = vocabulary("id name count majority consensus final agreed avg average mean median mode") | RATINGS
# A numbered column that may hold a rating or a tag, as in "label 2".
ONE_RATING = re.compile(r"(label|rating|annotation|vote|judge|r|ann|annot) \d+")
JUDGES = MACHINES | vocabulary("autograder chatgpt gemini llama mistral qwen deepseek opus sonnet")
# Claude may be a person, but has a surname then.
ONE_JUDGE = re.compile(rf"claude(?: \d.*| (?:{_OF_A_RATER}))?")
ITEM = re.compile(r"task|hit ?id|unit|subject|instance|stimulus|object")

# Cells that stand for a missing label or answer.
NO_VALUE = re.compile(r"|NaN|nan|NULL|null|<NA>|\\N|(?i:[(\[<]null[)\]>])|#(?:N/[AD]|NV|[A-Z¡¿/0]{3,12}[!?])")
# These may be gaps or real classes: "NA" can be North America.
NAME_OR_NO_VALUE = frozenset(("NA", "N/A", "n/a", "NAN", "Null"))
# The first characters of all those.
STARTS_OF_NO_VALUE = b"Nn<\\([#"
BARE_MARK = re.compile(r"[-–—]|--|\?+")
# What a model says in place of an answer: a whole label without its spaces, or any word of one.
NO_ANSWERS = vocabulary(
    """abstain abstains abstained abstention refuse refused refusal declined skip skipped unknown unk unsure uncertain
    unclear undecided undetermined indeterminate inconclusive equivocal ambiguous insufficient uninterpretable
    ungradable unclassified unanswered unparsed unparsable unparseable missing empty cannot unable error invalid
    exception timeout timedout idk dontknow idontknow notsure noanswer noresponse noprediction noresult canttell
    nondiagnostic inadequate"""
)
NOT_POSSIBLE = re.compile(r"(?:not|non|un)[a-z]{4,}[ai]ble")
# The ways to write yes and no.
CODINGS = (
    ("1", "0"),
    ("true", "false"),
    ("yes", "no"),
    ("y", "n"),
    ("t", "f"),
    ("positive", "negative"),
    ("pass", "fail"),
)

# Rows about a table.

# A column's type, as data frames and SQL clients print it under the header.
TYPE = re.compile(
    r"[(\[<]?(?:-+|label|class|cat|category|categorical|enum|nominal|discrete|factor|fct|ord|string|str|object|character"
    r"|chr|n?varchar(?:\(\d+\))?|integer|bigint|u?int\d*|[iuf]\d\d?|float\d*|double|dbl|numeric|num|char|fctr|bool|boolean"
    r"|lgl)[)\]>]?",
    re.IGNORECASE,
)
SUMMARY = re.compile(r"rows|records|date|generated|exported|created|updated|version|page \d+", re.IGNORECASE)
FOOTER = re.compile(r"[\[(]?\d[\d,]* rows?\b.*|# .*|>+(?: .*)?|(?:Name: .*, |Length: .*, )?dtype: \w+|only showing .*")
# A remark that a print has left rows out.
SHORTENED = re.compile(
    r"^(?:only showing top \d+ rows?|# .{1,12}\d+ more rows?\b| ?\[ ?reached .{1,40}omitted)"
    r"|\(\d+ shown\)|Length: \d+, dtype"
)

# Keys of a JSON object.
NAME_KEYS = vocabulary("labels label class classes names categories")
NAME_FILLER = ROWS | COLUMNS | vocabulary("target display id ids idx index to 2")
MATRIX_KEYS = vocabulary("counts matrix confusion cm confmat")
# In the names of two files, beside the words for each axis.
TRUTH_FILES = vocabulary("solution solutions key")
PREDICTION_FILES = vocabulary("submission responses results scores")
# What data frames call the row numbers that they write.
ROW_NUMBER = re.compile(r"Column 1|Unnamed: \d+|\.\.\.1|X")
