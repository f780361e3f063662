"""Each field's own words. Sentences are written once, in machine learning's, and put into another field's here."""

import re
from functools import lru_cache
from typing import Literal

Vocabulary = Literal["ml", "medicine", "mapping"]
VOCABULARIES: dict[Vocabulary, str] = {"ml": "Machine learning", "medicine": "Medicine", "mapping": "Mapping"}

# The longest phrase wins, so one that stands for itself keeps its words.
_PHRASES: dict[Vocabulary, dict[str, str]] = {
    "medicine": {
        "model": "test",
        "models": "tests",
        "checker": "test",
        "prediction": "result",
        "predictions": "results",
        "predicts": "reports",
        "predicting": "reporting",
        "predicted": "reported",
        "class": "category",
        "classes": "categories",
        "labels": "categories",
        "label": "value",
        "precision": "PPV",
        "recall": "sensitivity",
        "recalls": "sensitivities",
        "baseline": "no-information rate",
        "false alarms": "false positives",
    },
    "mapping": {
        "model": "map",
        "models": "maps",
        "checker": "map",
        "case": "site",
        "cases": "sites",
        "prediction": "mapped site",
        "predictions": "mapped sites",
        "a prediction of the class": "mapping a site as the class",
        "any other prediction": "mapping it as any other",
        "predicts": "shows",
        "predicting": "mapping",
        "predicted": "mapped",
        "says": "shows",
        "actual": "reference",
        "an actual": "a reference",
        "precision": "user's accuracy",
        "recall": "producer's accuracy",
        "recalls": "producer's accuracies",
        "false alarms": "commission errors",
    },
}
_PATTERNS = {
    name: re.compile(rf"\{{[^}}]*\}}|\b(?:{'|'.join(sorted(phrases, key=len, reverse=True))})\b", re.IGNORECASE)
    for name, phrases in _PHRASES.items()
}


@lru_cache(maxsize=1024)
def translated(text: str, vocabulary: Vocabulary) -> str:
    """One of our own sentences in a field's words.

    What stands in braces is left alone, so that users' names can be put in afterwards and are never translated.
    """
    if vocabulary not in _PHRASES:
        return text

    def swapped(match: re.Match[str]) -> str:
        phrase = _PHRASES[vocabulary].get(match[0].lower(), match[0])
        return phrase[0].upper() + phrase[1:] if match[0][0].isupper() else phrase

    return _PATTERNS[vocabulary].sub(swapped, text)
