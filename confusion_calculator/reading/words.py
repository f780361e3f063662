"""The vocabulary of matrices: words for the two axes, for totals, for rates, and for yes and no."""

import re
import unicodedata
from typing import Literal, NamedTuple

Role = Literal["actual", "predicted"]

# No caption is longer, and cutting text here keeps every search in this module cheap.
_LONGEST = 120


def words_of(text: str) -> list[str]:
    """The words of a caption or a variable name, in lower case and without accents."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:_LONGEST])
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W\d_]+|\d+", text.casefold())


def _vocabulary(text: str) -> frozenset[str]:
    return frozenset("".join(words_of(word)) for word in text.split())


_PREDICTED = _vocabulary(
    """predicted prediction predictions predict pred preds ypred yhat hat classified forecast inferred
    estimate estimated guess guessed prédit prédite prédits prédites prévu prévue
    vorhergesagt vorhergesagte vorhersage prognose
    predicho predicha predichos predichas predicción predicciones previsto prevista previstos previstas previsão
    previsione predito predição predetto predetta voorspeld voorspelling predictedlabel predictedclass predlabel
    przewidywana przewidywane прогноз предсказание предсказанный
    预测 预测值 预测类别 预测标签 預測 予測 予測値 예측 예측값"""
)
_ACTUAL = _vocabulary(
    """actual actuals actually true truth groundtruth gt gold ytrue ytest réel réelle réels réelles réalité
    vrai vraie vérité reales realidad truelabel trueclass actuallabel actualclass
    tatsächlich tatsächliche wahr wahre verdadero verdadera verdadeiro reale effettivo werkelijk rzeczywista rzeczywiste
    факт фактический истинный 实际 实际值 真实 真实值 真实类别 真实标签 實際 実際 正解 실제 실제값"""
)
_LIKELY_PREDICTED = _vocabulary("output outputs model classifier classification fitted detected assigned")
_LIKELY_ACTUAL = _vocabulary(
    "reference ref referenz referencia obs observed observation target targets expected real act human"
)
_LABEL = _vocabulary("label labels annotation")
_CLASS = _vocabulary("class classes category y outcome classe clase klasse")
# Only a hint, since a column of this name may as well hold citations.
_REFERENCES = _vocabulary("references refs")
_FILLER = (
    _LABEL
    | _CLASS
    | _vocabulary("value values valeur valeurs valor valores wert condition ground standard as the data group result")
)
_CLINICAL: dict[Role, frozenset[str]] = {
    "actual": _vocabulary(
        "disease diseased sick condition pathology biopsy histology diagnosis cancer infected infection "
        "malade malades maladie enfermo enfermos enfermedad doente doentes doença malato malati krank"
    ),
    "predicted": _vocabulary("test screen screening scan assay map prueba teste"),
}
# Each of these tells its axis only when the other axis is named as its opposite.
_METHODS: dict[Role, frozenset[str]] = {
    "actual": _ACTUAL
    | _vocabulary(
        "disease condition diagnosis pathology biopsy histology histopathology culture pcr "
        "reference comparator field human expert radiologist pathologist"
    ),
    "predicted": _PREDICTED
    | _CLINICAL["predicted"]
    | _vocabulary("index candidate algorithm ai llm judge grader mri ct ultrasound mammogram mammography"),
}
_METHOD_FILLER = _FILLER - _CLINICAL["actual"] | _vocabulary("method status results")
_TOTALS = _vocabulary(
    """total totals all sum sums overall subtotal margin totale totali totaal totalt totaux totales
    gesamt gesamtergebnis gesamtsumme summe insgesamt somme suma soma somma summa eindtotaal razem ogółem
    celkem összesen yhteensä toplam jumlah ialt σ σύνολο итого итог всего сумма всього
    合计 总计 總計 合計 総計 計 합계 총계 المجموع कुल"""
)
_TOTAL_FILLER = _vocabulary("grand general geral row rows column columns col общий genel complessivo")
_RATES = _vocabulary(
    """precision recall sensitivity specificity accuracy acc kappa mcc ppv npv tpr fpr tnr fnr iou auc
    rate percent percentage pct fscore fmeasure commission omission avg average"""
)
_MAP_ACCURACIES: dict[str, Role] = {"ua": "predicted", "user": "predicted", "pa": "actual", "producer": "actual"}
_TALLIES = _vocabulary("error errors err correct incorrect wrong missed misclassified support cases samples threshold")
_BLANKS = _vocabulary("(blank) (empty) (leer) (vide) (vuoto) (leeg) (vazio) (пусто) (空白) (enblanco)")
_YES = _vocabulary(
    """positive positives pos yes y true t 1 present abnormal sick diseased detected p
    positif positivo positiva positiv"""
)
_NO = _vocabulary(
    """negative negatives neg no not non n false f 0 absent normal healthy well without benign uninfected
    négatif negativo negativa negativ não nicht sain sains sano sanos sani saudável gesund"""
)


def other(role: Role) -> Role:
    return "predicted" if role == "actual" else "actual"


class Cue(NamedTuple):
    """What a name says about its axis or column."""

    role: Role
    # 3 leaves no doubt ("truth"), 2 is likely ("target"), 1 and 0 are hints ("label", "class").
    strength: int
    # The name holds nothing else, as in "Predicted class" but not "Predictions for March".
    alone: bool


def cue_of(text: str) -> Cue | None:
    words = set(words_of(text))
    if words & _PREDICTED and words & _ACTUAL:
        return None
    if "y" in words and words & {"test", "val", "valid"} and not words & _PREDICTED:
        return Cue("actual", 3, len(words) == 2)
    ranked: tuple[tuple[frozenset[str], Role, int], ...] = (
        (_PREDICTED, "predicted", 3),
        (_ACTUAL, "actual", 3),
        (_LIKELY_ACTUAL, "actual", 2),
        (_LIKELY_PREDICTED, "predicted", 2),
        (_LABEL, "actual", 1),
        (_CLASS, "actual", 0),
        (_REFERENCES, "actual", 0),
    )
    for vocabulary, role, strength in ranked:
        if words & vocabulary:
            return Cue(role, strength, words <= vocabulary | _FILLER)
    return None


def clinical_role(text: str) -> Role | None:
    """In a diagnostic table the test is the prediction and the disease is the fact."""
    words = set(words_of(re.sub(r"^D ?[-+−](?!\w)", "disease ", text)))
    roles = [role for role, vocabulary in _CLINICAL.items() if words & vocabulary]
    return roles[0] if len(roles) == 1 else None


def method_role(text: str) -> Role | None:
    """The axis that a caption's last telling word suggests: "Rapid antigen test", "Reference test (PCR)"."""
    words = [word for word in words_of(text.partition("(")[0]) if word not in _METHOD_FILLER]
    for word in words[-2:] if words[-1:] == ["test"] else words[-1:]:
        for role, vocabulary in _METHODS.items():
            if word in vocabulary:
                return role
    return None


_AFFIX = "|".join(
    sorted(
        {
            *_PREDICTED,
            *_ACTUAL,
            "ground[ _]truth",
            "(?:gold|reference) standard",
            "reference",
            "observed",
            "obs",
            "target",
            "real",
            "act",
        }
        | {"y_true", "y_pred", "human", "model", "output", "expected", "prédit", "réel", "tatsächlich"},
        key=lambda word: (-len(word), word),
    )
)
_PREFIXED = re.compile(
    rf"({_AFFIX})(?: as\b| says\b| (?:class|label)(?=:))?"
    r"(?:[ _.:：=]+(?:[-–] )?|-(?=\w)|(?=[\d为正负負]|[-+−]$|(?-i:[A-Z][a-z])))(\S.*)",
    re.IGNORECASE,
)
# How pandas writes a name with two levels.
_TUPLE = re.compile(rf"\('({_AFFIX})', '?([^']+)'?\)", re.IGNORECASE)
_SUFFIXED = re.compile(rf"(.*?\S)[ _]\(?({_AFFIX})\)?", re.IGNORECASE)


def split_role(name: str) -> tuple[Role | None, str]:
    """The axis and the class in a name such as "Predicted: cat" or "cat (actual)"."""
    if len(name) > _LONGEST:
        return None, name
    if found := _PREFIXED.fullmatch(name) or _TUPLE.fullmatch(name):
        affix, rest = found.groups()
    elif found := _SUFFIXED.fullmatch(name):
        rest, affix = found.groups()
    else:
        return None, name
    cue = cue_of(affix)
    if rest.startswith("(") and rest.endswith(")") and len(rest) > 2:
        rest = rest[1:-1]
    return (cue.role, rest) if cue else (None, name)


def is_total(name: str) -> bool:
    words = set(words_of(name))
    return name == "∑" or (bool(words & _TOTALS) and words <= _TOTALS | _TOTAL_FILLER | _ACTUAL | _PREDICTED)


def is_blank(name: str) -> bool:
    """Whether a name is what a pivot table or R writes for a missing label."""
    return name == "<NA>" or (name[:1] + name[-1:] == "()" and "".join(words_of(name)) in _BLANKS)


def is_rate(name: str) -> bool:
    words = words_of(name)
    return bool(_RATES.intersection(words)) or words[:2] == ["f", "1"] or name.strip("() ") == "%"


def map_accuracy(name: str) -> Role | None:
    """The axis that has the user's or the producer's accuracy for each class, if this is short for one."""
    words = set(words_of(name)) - _TOTALS - {"s"}
    return _MAP_ACCURACIES.get(words.pop()) if len(words) == 1 else None


def is_metric(name: str) -> bool:
    """A rate, or a figure such as "errors" that sums up a row and is no class."""
    words = set(words_of(name))
    return is_rate(name) or (bool(words & _TALLIES) and words <= _TALLIES | _CLASS | _TOTALS)


def study_group(name: str) -> str:
    """The name's first word, in the singular: "control" for "Controls (n = 90)"."""
    return "".join(words_of(name)[:1]).removesuffix("s")


def is_case_control(names: list[str]) -> bool:
    """Whether the names are a study's groups, in which "Cases" are the ill and not a tally."""
    return {"case", "control"} <= set(map(study_group, names))


def polarity(name: str) -> bool | None:
    """True for a name that says yes, False for one that says no."""
    name = re.sub(r" ?\([nN] ?= ?[\d,. ]{1,20}\)$", "", name)
    words = set(words_of(name))
    if words & _NO or name.rstrip(")").endswith(("-", "−", "–", "-ve", "-free")) or name.startswith(("-1", "~")):
        return False
    if words & _YES or name.rstrip(")").endswith(("+", "+ve")):
        return True
    return None
