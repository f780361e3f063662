"""What a name suggests, going by the lexicon."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import NamedTuple, TypeVar

from confusion_calculator.core.matrix import Axis
from confusion_calculator.core.wordlists import LONGEST_CAPTION, words_of
from confusion_calculator.reading import lexicon

_Answer = TypeVar("_Answer")
# In a label of more words than this, one such as "error" does not show that there was no answer.
_LONGEST_EXCUSE = 6

# The strengths of a cue, as in "truth", "target", "label" and "class".
CERTAIN, LIKELY, HINT, WEAK_HINT = 3, 2, 1, 0
# Names repeat and are worth caching, but a case's own long text is not.
_LONGEST_CACHED = 300


def remembered(look_up: Callable[[str], _Answer]) -> Callable[[str], _Answer]:
    """Cache a function of one text, since every cut of an input asks about the same names again.

    Long texts are not kept, so that memory stays small.
    """
    cached = lru_cache(8192)(look_up)
    return lambda text: cached(text) if len(text) <= _LONGEST_CACHED else look_up(text)


def other(axis: Axis) -> Axis:
    """The opposite axis."""
    return "predicted" if axis == "actual" else "actual"


class Cue(NamedTuple):
    """What a name says about its axis or column."""

    axis: Axis
    # From CERTAIN down to WEAK_HINT.
    strength: int
    # The name holds nothing else, as in "Predicted class" but not "Predictions for March".
    alone: bool


_CUES: tuple[tuple[frozenset[str], Axis, int], ...] = (
    (lexicon.PREDICTED, "predicted", CERTAIN),
    (lexicon.ACTUAL, "actual", CERTAIN),
    (lexicon.LIKELY_ACTUAL, "actual", LIKELY),
    (lexicon.LIKELY_PREDICTED, "predicted", LIKELY),
    (lexicon.LABEL, "actual", HINT),
    (lexicon.CLASS, "actual", WEAK_HINT),
)


@remembered
def cue_of(text: str) -> Cue | None:
    """The strongest cue among a text's words. None if it has none, or names both axes."""
    words = set(words_of(text))
    if words & lexicon.PREDICTED and words & lexicon.ACTUAL:
        return None
    if "y" in words and words & {"test", "val", "valid"} and not words & lexicon.PREDICTED:
        return Cue("actual", CERTAIN, len(words) == 2)
    for known, axis, strength in _CUES:
        if words & known:
            return Cue(axis, strength, words - known <= lexicon.FILLER)
    return None


def axis_suggested(text: str, strength: int = WEAK_HINT) -> Axis | None:
    """The axis that a text points to with at least this strength, whatever else it says."""
    cue = cue_of(text)
    return cue.axis if cue and cue.strength >= strength else None


def axis_named(text: str, strength: int = WEAK_HINT) -> Axis | None:
    """The axis that a text names with at least this strength, if it says nothing else."""
    cue = cue_of(text)
    return cue.axis if cue and cue.alone and cue.strength >= strength else None


def clinical_axis(text: str) -> Axis | None:
    """The axis that a heading of a diagnostic table names: the disease is actual, and the test is predicted."""
    words = set(words_of(re.sub(r"^D ?[-+−](?!\w)", "disease ", text)))
    disease, test = bool(words & lexicon.DISEASE), bool(words & lexicon.TEST)
    if disease == test:
        return None
    return "actual" if disease else "predicted"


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
    fullmatch = partial(re.fullmatch, string=name if len(name) <= LONGEST_CAPTION else "")
    if match := fullmatch(_PREFIXED):
        affix, rest = match.groups()
    elif match := fullmatch(_SUFFIXED):
        rest, affix = match.groups()
    else:
        return "", name
    return affix, re.sub(r"^\((.+)\)$", r"\1", rest)


def is_score_name(name: str) -> bool:
    """Whether a name suggests scores, as "logit" and "p_spam" do."""
    words = words_of(name)
    return not lexicon.SCORES.isdisjoint(words) or words[:1] == ["p"]


def is_total(name: str) -> bool:
    """Whether a name is that of a total, as "Sum" and "Grand total" are."""
    words = set(words_of(name))
    return name == "∑" or (bool(words & lexicon.TOTALS) and words - lexicon.TOTALS <= lexicon.TOTAL_FILLER)


def is_blank(name: str) -> bool:
    """Whether a name is what a pivot table, pandas or R writes for a missing label."""
    return name in ("<NA>", "NaN") or (name[:1] + name[-1:] == "()" and "".join(words_of(name)) in lexicon.PIVOT_BLANKS)


def is_rate(name: str) -> bool:
    """Whether a name is that of a rate, as "Recall" and "F1 score" are."""
    words = words_of(name)
    return not lexicon.RATES.isdisjoint(words) or "f 1" in (" ".join(words[:2]), " ".join(words[-2:]))


def is_size(name: str) -> bool:
    """Whether a name is that of a class's size, as "Support" and "Number of cases" are."""
    words = set(words_of(name))
    return bool(words & lexicon.SIZES) and words - lexicon.SIZES <= lexicon.TOTALS | lexicon.CLASS | {"of", "number"}


def rated(name: str) -> Axis | None:
    """The axis for whose classes a rate is given: actual for recall, and predicted for precision.

    For maps, those are the producer's and the user's accuracy, often written only as PA and UA.
    """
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
    """Whether a name leaves no doubt that it is a prediction's, as "y_pred" does."""
    return axis_suggested(name, CERTAIN) == "predicted"


def says_no_answer(label: str, classes: Iterable[str] = ()) -> bool:
    """Whether a label says that there is no answer, as "abstain", "not assessable" and "parse error" do."""
    words = words_of(label)
    # A word that a class has too, as in "syntax error" beside "type error", says nothing of the answer.
    telling = set(words).difference(*map(words_of, classes)) if len(words) <= _LONGEST_EXCUSE else set()
    whole = "".join(words)
    return whole in lexicon.NO_ANSWERS or bool(lexicon.NOT_POSSIBLE.fullmatch(whole) or lexicon.NO_ANSWERS & telling)
