"""Class names that are a scale by themselves: numbers, and the words that ratings commonly use."""

import re
from collections.abc import Sequence

from confusion_calculator.core.wordlists import words_of

_NUMBERED = re.compile(r"([^\d+-]*?)([-+]?\d{1,15}(?:\.\d{1,15})?)(\D*)")
# In "grade-2" this joins, and is no minus sign.
_HYPHEN = re.compile(r"(?<=[^\W\d])-")
# A number after one of these, or before one, is a rating. In "Class 2" or "LABEL_2" it only tells classes apart.
_RATED = frozenset(
    ["star", "stars", "grade", "stage", "level", "score", "rating", "point", "points", "tier", "birads", "bi", "rads"]
)
_LONGEST_SCALE = 10
# Each from low to high. Words with a slash between stand for the same step.
_SCALES = [
    {word: step for step, words in enumerate(scale.split(", ")) for word in words.split("/")}
    for scale in (
        "none/no, very low, low, medium/mid/med/moderate/intermediate/middle/normal/average, high, very high, "
        "critical/urgent",
        "none/normal/absent/no, minimal/trace, mild/minor, moderate, severe/major, very severe/proliferative, critical",
        "very negative/extremely negative, negative/neg, somewhat negative, neutral/neu, somewhat positive, "
        "positive/pos, very positive/extremely positive",
        "strongly disagree, disagree, somewhat disagree/slightly disagree, "
        "neutral/neither/neither agree nor disagree/undecided, somewhat agree/slightly agree, agree, strongly agree",
        "very unlikely, unlikely, neutral/possible, likely, very likely",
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
    values = []
    for label in labels:
        match = _NUMBERED.fullmatch(_HYPHEN.sub(" ", label.replace("−", "-")))
        if not match or not _RATED.issuperset(words_of(f"{match[1]} {match[3]}")):
            return None
        values.append(float(match[2]))
    return values if len(set(values)) == len(labels) else None


def may_be_codes(labels: Sequence[str]) -> bool:
    """Whether bare numbers could as well just tell classes apart, as 0 to 9 do, or 11, 21 and 41."""
    values = values_of(labels)
    if not values or any(char.isalpha() for label in labels for char in label):
        return False
    if not all(value.is_integer() for value in values):
        return False
    one_to_ten = min(values) >= 1 and max(values) <= _LONGEST_SCALE
    # A lone -1 among codes marks noise or the unknown, so only a scale that is balanced about 0 counts.
    return not (one_to_ten or min(values) == -max(values))


def order_of(labels: Sequence[str]) -> list[int] | None:
    """The labels' places from the lowest to the highest, if their names tell."""
    if values := values_of(labels):
        return sorted(range(len(labels)), key=values.__getitem__)
    if len(labels) > _LONGEST_SCALE:
        return None
    # In "2 - Fair", the word tells.
    names = [" ".join(word for word in words_of(label) if not word.isdigit()) for label in labels]
    for steps in _SCALES:
        if len({steps[name] for name in names if name in steps}) == len(labels):
            return sorted(range(len(labels)), key=[steps[name] for name in names].__getitem__)
    return None
