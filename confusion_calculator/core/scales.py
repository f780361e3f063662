"""Class names that are a scale by themselves: numbers, and the words that ratings commonly use."""

import re
from collections.abc import Sequence

from confusion_calculator.core.wordlists import words_of

_NUMBERED = re.compile(r"([^\d+-]*?)([-+]?\d{1,15}(?:\.\d{1,15})?)(\D*)")
# A number after one of these, or before one, is a rating. In "Class 2" or "LABEL_2" it only tells classes apart.
_RATED = frozenset(["star", "stars", "grade", "stage", "level", "score", "rating", "point", "points", "tier", "birads"])
# Each from low to high. Words with a slash between stand for the same step.
_SCALES = [
    [step.split("/") for step in scale.split(", ")]
    for scale in (
        "none/no, very low, low, medium/mid/med/moderate/intermediate/middle/normal/average, high, very high, critical",
        "none/normal/absent/no, minimal/trace, mild/minor, moderate, severe/major, very severe, critical",
        "very negative, negative/neg, somewhat negative, neutral/neu, somewhat positive, positive/pos, very positive",
        "strongly disagree, disagree, somewhat disagree, neutral/neither, somewhat agree, agree, strongly agree",
        "terrible/very poor/very bad, poor/bad, fair/average/ok/okay/acceptable, good, very good/great, excellent",
        "very dissatisfied, dissatisfied, neutral, satisfied, very satisfied",
        "never, rarely/seldom, sometimes, often, usually, always",
        "very small/xs, small, medium, large, very large/xl",
        "very easy, easy, medium/moderate, hard/difficult, very hard",
        "incorrect/wrong, partial/partially correct/partly correct, correct",
        "irrelevant/not relevant, partially relevant/somewhat relevant, relevant, highly relevant",
        "beginner, intermediate, advanced, expert",
        "i, ii, iii, iv, v",
    )
]


def values_of(labels: Sequence[str]) -> list[float] | None:
    """The number in each name, if all are numbers or numbered ratings such as "4 stars"."""
    found = [match for label in labels if (match := _NUMBERED.fullmatch(label.replace("−", "-")))]
    values = [float(match[2]) for match in found]
    rated = all(_RATED.issuperset(words_of(f"{match[1]} {match[3]}")) for match in found)
    return values if rated and len(set(values)) == len(labels) else None


def order_of(labels: Sequence[str]) -> list[int] | None:
    """The labels' places from the lowest to the highest, if their names tell."""
    if values := values_of(labels):
        return sorted(range(len(labels)), key=values.__getitem__)
    names = [" ".join(words_of(label)) for label in labels]
    for scale in _SCALES:
        steps = {word: step for step, words in enumerate(scale) for word in words}
        if len({steps[name] for name in names if name in steps}) == len(labels):
            return sorted(range(len(labels)), key=lambda i: steps[names[i]])
    return None
