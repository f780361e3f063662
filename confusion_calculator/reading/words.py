"""What a name suggests, going by the lexicon."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import NamedTuple, TypeVar

from confusion_calculator.core.matrix import Axis
from confusion_calculator.core.wordlists import LONGEST_CAPTION, words_of
from confusion_calculator.reading import lexicon

_Found = TypeVar("_Found")
_LONGEST_EXCUSE = 6


def remembered(look_up: Callable[[str], _Found]) -> Callable[[str], _Found]:
    """Every cut of a text asks about the same names again. Long texts are not kept, so that memory stays small."""
    cached = lru_cache(8192)(look_up)
    return lambda text: cached(text) if len(text) <= 300 else look_up(text)


def other(axis: Axis) -> Axis:
    return "predicted" if axis == "actual" else "actual"


class Cue(NamedTuple):
    """What a name says about its axis or column."""

    axis: Axis
    # 3 leaves no doubt ("truth"), 2 is likely ("target"), 1 and 0 are hints ("label", "class").
    strength: int
    # The name holds nothing else, as in "Predicted class" but not "Predictions for March".
    alone: bool


_CUES: tuple[tuple[frozenset[str], Axis, int], ...] = (
    (lexicon.PREDICTED, "predicted", 3),
    (lexicon.ACTUAL, "actual", 3),
    (lexicon.LIKELY_ACTUAL, "actual", 2),
    (lexicon.LIKELY_PREDICTED, "predicted", 2),
    (lexicon.LABEL, "actual", 1),
    (lexicon.CLASS, "actual", 0),
)


@remembered
def cue_of(text: str) -> Cue | None:
    words = set(words_of(text))
    if words & lexicon.PREDICTED and words & lexicon.ACTUAL:
        return None
    if "y" in words and words & {"test", "val", "valid"} and not words & lexicon.PREDICTED:
        return Cue("actual", 3, len(words) == 2)
    for known, axis, strength in _CUES:
        if words & known:
            return Cue(axis, strength, words - known <= lexicon.FILLER)
    return None


def axis_named(text: str, strength: int = 0) -> Axis | None:
    """The axis that a text names, if it says nothing else."""
    cue = cue_of(text)
    return cue.axis if cue and cue.alone and cue.strength >= strength else None


def clinical_axis(text: str) -> Axis | None:
    """In a diagnostic table the test is the prediction and the disease is the fact."""
    words = set(words_of(re.sub(r"^D ?[-+−](?!\w)", "disease ", text)))
    disease, test = bool(words & lexicon.DISEASE), bool(words & lexicon.TEST)
    return None if disease == test else "actual" if disease else "predicted"


def method_axis(text: str) -> Axis | None:
    """The axis that a caption's last telling word suggests: "Rapid antigen test", "Reference test (PCR)"."""
    words = [
        word for word in words_of(text.partition("(")[0]) if word not in lexicon.METHOD_FILLER and not word.isdecimal()
    ]
    for word in words[-2:] if words[-1:] == ["test"] else words[-1:]:
        if word in lexicon.REFERENCE_METHODS | lexicon.JUDGED_METHODS:
            return "actual" if word in lexicon.REFERENCE_METHODS else "predicted"
    return None


_AFFIX = "|".join(sorted(lexicon.AFFIXES, key=lambda word: (-len(word), word)))
_PREFIXED = (
    rf"(?i)({_AFFIX})(?: as\b| says\b| (?:class|label)(?=:))?"
    r"(?:[ _.:：=]+(?:[-–] )?|-(?=\w)|(?=[\d为正负負]|[-+−]$|(?-i:[A-Z][a-z])))(\S.*)"
)
_SUFFIXED = rf"(?i)(.*?\S)[ _]\(?({_AFFIX})\)?"


@remembered
def split_axis(name: str) -> tuple[str, str]:
    """The word for an axis, if there is one, and the class in a name such as "Predicted: cat" or "cat (actual)"."""
    match = partial(re.fullmatch, string=name if len(name) <= LONGEST_CAPTION else "")
    if found := match(_PREFIXED):
        affix, rest = found.groups()
    elif found := match(_SUFFIXED):
        rest, affix = found.groups()
    else:
        return "", name
    return affix, re.sub(r"^\((.+)\)$", r"\1", rest)


def is_score_name(name: str) -> bool:
    words = words_of(name)
    return not lexicon.SCORES.isdisjoint(words) or words[:1] == ["p"]


def is_total(name: str) -> bool:
    words = set(words_of(name))
    return name == "∑" or (bool(words & lexicon.TOTALS) and words - lexicon.TOTALS <= lexicon.TOTAL_FILLER)


def is_blank(name: str) -> bool:
    """Whether a name is what a pivot table, pandas or R writes for a missing label."""
    return name in ("<NA>", "NaN") or (name[:1] + name[-1:] == "()" and "".join(words_of(name)) in lexicon.PIVOT_BLANKS)


def is_rate(name: str) -> bool:
    words = words_of(name)
    return not lexicon.RATES.isdisjoint(words) or "f 1" in (" ".join(words[:2]), " ".join(words[-2:]))


def is_size(name: str) -> bool:
    words = set(words_of(name))
    return bool(words & lexicon.SIZES) and words - lexicon.SIZES <= lexicon.TOTALS | lexicon.CLASS | {"of", "number"}


def rated(name: str) -> Axis | None:
    """The axis whose classes a rate is of. A map's user's and producer's accuracies are often only UA and PA."""
    words = set(words_of(name)) - lexicon.TOTALS - {"s"}
    if is_rate(name) or words in ({"ua"}, {"user"}, {"pa"}, {"producer"}):
        if words & lexicon.RATES_OF_ACTUAL:
            return "actual"
        if words & lexicon.RATES_OF_PREDICTED:
            return "predicted"
    return None


@remembered
def is_margin(name: str) -> bool:
    """Whether a name could head a total, a rate, or another figure that is worked out from the counts."""
    words = set(words_of(name)) - lexicon.CLASS - lexicon.TOTALS
    tally = bool(words) and words <= lexicon.TALLIES
    return tally or is_total(name) or is_rate(name) or is_size(name) or bool(rated(name))


def names_a_prediction(name: str) -> bool:
    return bool((cue := cue_of(name)) and cue.axis == "predicted" and cue.strength == 3)


def says_no_answer(label: str, classes: Iterable[str] = ()) -> bool:
    words = words_of(label)
    # A word that a class has too, as in "syntax error" beside "type error", says nothing of the answer.
    own = set(words).difference(*map(words_of, classes)) if len(words) <= _LONGEST_EXCUSE else set()
    whole = "".join(words)
    return whole in lexicon.NO_ANSWERS or bool(lexicon.NOT_POSSIBLE.fullmatch(whole) or lexicon.NO_ANSWERS & own)
