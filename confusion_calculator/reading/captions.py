"""Finds the caption that an axis writes into each of its names, as "Bot" is in "Bot: Billing" and "Cancel (Bot)".

What the names of an axis share is its caption, whatever the word, and what remains is the class. A cut is one way to
part the two. The other axis shows where the caption ends: that of "Bot Grade 1" is "Bot", if the other axis has "Grade
1" too.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

from confusion_calculator.core.wordlists import LONGEST_CAPTION, words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.names import class_key
from confusion_calculator.reading.words import LIKELY, axis_named, clinical_axis, is_margin, split_axis

# Parts a name into its caption and its class. The caption is empty where the name has none.
CaptionCut = Callable[[str], tuple[str, str]]

_MOST_CUTS = 16
# What no cut may split: a number with its sign, a Chinese or Japanese character, a word, or any other mark.
_PIECE = re.compile(
    r"(?:(?<![^\W_])[-+<>≤≥$€£])?\d+(?:[.,]\d+)*[%+]?|[\u3040-\u9fff]"
    r"|(?:[A-Z]+(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z\u3040-\u9fff]+)\+?|.",
    re.DOTALL,
)
_BRACKETS = "()", "[]", '""', "“”", "''"
_JOINERS = r"(?:[:：=|→()\[\]\n]|\s[-–—]\s|[\s_](?:says|said|as|is|by|per)[\W_])"
_SET_OFF = re.compile(rf"{_JOINERS}\W*\0|\0\W*{_JOINERS}")


class AxisNames(NamedTuple):
    """The names of one axis, cut in one way."""

    caption: str
    classes: list[str]
    cut: CaptionCut
    # The keys of its classes. The cut is confirmed if the other axis has the same.
    keys: set[str]
    # Whether the caption is plainly one, as in "Bot: Billing", so that the other axis need not confirm it.
    is_plain: bool = False


def sides_of(rows: Sequence[str], columns: Sequence[str]) -> tuple[AxisNames, AxisNames]:
    """The row and the column names, cut so that the two axes have the most classes in common.

    If they have none in common but totals and rates, only plain captions are cut off.
    """
    down, across = list(_sides(rows)), list(_sides(columns))
    best = max(product(down, across), key=lambda pair: _agreement(*pair))
    if best != (down[0], across[0]) or not all(map(is_margin, down[0].keys & across[0].keys)):
        return best
    return max(down, key=lambda side: side.is_plain), max(across, key=lambda side: side.is_plain)


def _agreement(down: AxisNames, across: AxisNames) -> int:
    """How many classes two axes share.

    Where a caption is no known word for an axis, numbered names count only if all of them match. Numbered ids, such as
    "item 7", then never count.
    """
    of_ids = down.caption.casefold() in lexicon.ID_WORDS
    numbered = any(map(str.isdecimal, "".join(down.keys if of_ids else down.keys ^ across.keys)))
    return 0 if numbered and not are_familiar(down.caption, across.caption) else len(down.keys & across.keys)


def are_familiar(*captions: str) -> bool:
    """Whether each caption is empty or a known word for an axis, and so is no part of an id or a score's name."""
    return all(axis_named(caption, LIKELY) for caption in captions if caption)


def _sides(names: Sequence[str]) -> Iterator[AxisNames]:
    """The names as written, and then each way to cut them that keeps them apart, the likeliest first."""
    yield AxisNames("", list(names), partial(_cut, "", ""), _keys(names))
    for ends in _shared_ends(names)[:_MOST_CUTS]:
        if side := _side(names, partial(_cut, *ends), set_off=_is_set_off(*ends), fewest=2):
            yield side
    # A word for an axis is a caption even in a lone name, or where each name spells it differently.
    if side := _side(names, split_axis, set_off=True, fewest=1):
        yield side._replace(keys=_keys(side.classes))


def _side(names: Sequence[str], cut: CaptionCut, *, set_off: bool, fewest: int) -> AxisNames | None:
    """The names after a cut. None if it finds a caption in too few of them, or makes two of them the same."""
    parts = list(map(cut, names))
    captions, classes = [caption for caption, _ in parts if caption], [label for _, label in parts]
    if len(captions) < fewest or len(set(classes)) < len(set(names)):
        return None
    fitting = [label for caption, label in parts if caption or not label or is_margin(label)]
    return AxisNames(captions[0], classes, cut, _keys(fitting), set_off and fitting == classes)


def _keys(classes: Iterable[str]) -> set[str]:
    """The keys of some classes. Totals are left out, since they are often worded otherwise."""
    return {class_key(label) for label in classes if label and lexicon.TOTALS.isdisjoint(words_of(label))}


def _shared_ends(names: Sequence[str]) -> list[tuple[str, str]]:
    """The texts that most names have before and after their class, as ("Bot: ", ""), the likeliest first."""
    pieces = [_PIECE.findall(name) for name in dict.fromkeys(names) if len(name) <= LONGEST_CAPTION]
    starts = ["".join(start) for start in _shared_starts(pieces)]
    ends = ["".join(end[::-1]) for end in _shared_starts(name_pieces[::-1] for name_pieces in pieces)]

    def rank(shared: tuple[str, str]) -> tuple[int, ...]:
        """A sort key: captions that are set off come first, then the shortest, then those that take most marks along.

        A lone character at the end, as the 2 of "Rater 2", is unlikely to be the whole caption.
        """
        letters, set_off = len(_caption(*shared)), _is_set_off(*shared)
        return not set_off, letters == 1 and not (shared[0] or set_off), letters, -len("".join(shared))

    return sorted([*product(starts, [""]), *product([""], ends), *product(starts[-1:], ends[-1:])], key=rank)


def _shared_starts(names: Iterable[list[str]]) -> list[tuple[str, ...]]:
    """Each run of pieces that most names start with, if it holds a word. Totals and remarks may lack it."""
    uses = Counter(tuple(pieces[:k]) for pieces in names for k in range(1, len(pieces)))
    most = max(uses.values(), default=0)
    return [start for start, count in uses.items() if 2 * count > max(most, 2) and _caption(*start)]


def _cut(before: str, after: str, name: str) -> tuple[str, str]:
    """Part a name into its caption and its class, given the text `before` and `after` the class.

    Those must be whole words. With "Bot (" before, "Bot (cat)" gives "Bot" and "cat": the closing bracket goes too. A
    name that does not fit gives an empty caption.
    """
    label = name.removeprefix(before).removesuffix(after)
    if f"{before}{label}{after}" != name or (before[-1:].isalpha() and label[:1].islower()):
        return "", name
    for marks in _BRACKETS:
        if sum(map(before.count, set(marks))) % 2:
            label = label.removesuffix(marks[1])
    # "Disease +" is a better name than a bare sign.
    if _caption(label) or (label and not clinical_axis(name)):
        return _caption(before, after), label
    return "", name


def _caption(*pieces: str) -> str:
    """A text without the marks around its words."""
    return re.sub(r"^[\W_]+|[\W_]+$", "", "".join(pieces))


def _is_set_off(before: str, after: str) -> bool:
    """Whether a mark or a word such as "says" parts the class from its caption."""
    return bool(_SET_OFF.search(f"{before}\0{after}"))
