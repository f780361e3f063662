"""Which of two classes is the one looked for, where their names tell."""

import re
from collections.abc import Sequence

from confusion_calculator.core.wordlists import vocabulary, words_of

# These tell only against each other: alone, N may be north and "no" Norwegian.
YES = vocabulary(
    """1 y yes t true p pos present detected reactive oui o ja j sí sim s tak да 是 はい vrai wahr verdadero
    verdadeiro vero case cases positive positives positif positivo positiva positiv 阳性 陽性 正类"""
) | {"+"}
NO = vocabulary(
    """0 n no f false neg absent undetected nonreactive non nein nee nej não nie нет 否 いいえ faux falsch falso
    control controls negative negatives négatif negativo negativa negativ 阴性 陰性 负类"""
) | {"-"}
# Each of these tells against any name but one of its own kind.
_SOUGHT = vocabulary(
    """positive pos yes true spam phishing malware malicious attack intrusion fraud fraudulent anomaly anomalous outlier
    malignant abnormal abnorm sick ill disease diseased infected cancer tumor tumour malade enfermo doente krank
    toxic unsafe harmful offensive abusive nsfw hallucinated hallucination fake defect defective faulty churn churned
    relevant"""
)
_BACKGROUND = vocabulary(
    """ham legit legitimate benign normal norm healthy well control controls clean safe harmless inlier background
    other sain sains sano sanos sani saudável gesund"""
)
_NEGATIONS = vocabulary("no not non without free sans sin sem senza não nicht kein keine ohne geen niet не нет без")
_PREFIXES = ("non", "not", "no", "非", "不", "не", "~", "¬", "!")
_SIZE = re.compile(r"\([nN] ?= ?[\d,. ]{1,20}\)$")


def _words(name: str) -> list[str]:
    """A class name's words, with a sign as a word of its own and without a size: "HIV+ (n=20)" gives hiv and +."""
    name = _SIZE.sub("", name).strip().replace("−", "-").replace("–", "-")
    if sign := re.fullmatch(r"(?:(.*?)\(?([-+])(?:ve)?\)?|(-)1(?:\.0)?)", name):
        return [*words_of(sign[1] or ""), sign[2] or sign[3]]
    return [*re.findall("^[~¬!]", name), *words_of(name.removesuffix(".0"))]


def _leads(words: list[str], other_words: list[str]) -> tuple[bool, ...]:
    """Three signs that the first name is looked for and the other is not, the surest first."""
    only_here = [word for word in words if word not in other_words]
    only_there = [word for word in other_words if word not in words]
    return (
        # As in "test yes" against "test no".
        bool(only_here and only_there) and YES.issuperset(only_here) and NO.issuperset(only_there),
        # As in "toxic" against "nontoxic", or "cat" against "not a cat".
        any("".join(other_words) == prefix + "".join(words) for prefix in _PREFIXES)
        or (len(other_words) > 1 and not _NEGATIONS.isdisjoint(only_there) and not NO.intersection(only_here)),
        # As in "fraud" against most names, or any name against "normal".
        (" ".join(words) in _SOUGHT and not YES.issuperset([*words, *other_words]))
        or " ".join(other_words) in _BACKGROUND,
    )


def positive_of(labels: Sequence[str]) -> int | None:
    """The place of the positive class, if there are two classes and their names tell. Otherwise None."""
    if len(labels) != 2:
        return None
    first, second = map(_words, labels)
    for first_leads, second_leads in zip(_leads(first, second), _leads(second, first), strict=True):
        if first_leads != second_leads:
            return 0 if first_leads else 1
    return None
