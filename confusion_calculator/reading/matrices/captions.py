"""The caption that an axis writes into each of its names, as "Bot" is in "Bot: Billing" and "Cancel (Bot)".

What all the names of an axis share is its caption, whatever the word, and what remains is the class. The other axis
shows where the caption ends: of "Bot Grade 1" it is "Bot", if the other axis has "Grade 1" too.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import product, takewhile
from typing import NamedTuple

from confusion_calculator.core.wordlists import LONGEST_CAPTION
from confusion_calculator.reading.names import class_key
from confusion_calculator.reading.words import axis_named, is_margin, split_axis

# Parts a name into its caption and its class. The caption is empty where the name has none.
Cut = Callable[[str], tuple[str, str]]

_MOST_WORDS = 8
# A number, a Chinese or Japanese character, or a word, which may end where a capital starts the next.
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[\u3040-\u9fff]|[A-Z]+(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z\u3040-\u9fff]+")
# What joins a caption to the class after it or before it. The signs of "Bot -1" and "A- Bot" are the classes' own.
_JOINER_AFTER = re.compile(r"""(?:[-.](?=.))?(?:[-–—=]>?\s|[\s_:：=|/,;→()\[\]"“'])*""")
_JOINER_BEFORE = re.compile(r"(?:\s[-–—]|[-.]$|[\s_:：=|/,;→(\[])*$")
_BRACKETS = "()", "[]", '""', "“”", "''"
# A caption that is set off like this is one even where the other axis does not bear it out.
_SET_OFF = re.compile(r"(?:[:：=|→(\[\n]|\s[-–—]\s|\s(?:says|said|as)\s)\W*$")


class Side(NamedTuple):
    """The names of one axis, cut in one way."""

    caption: str
    classes: list[str]
    cut: Cut
    # The classes by which the other axis can bear the cut out.
    keys: set[str]
    is_set_off: bool


class _Shared(NamedTuple):
    """A cut at the words that names start or end with."""

    before: tuple[str, ...]
    after: tuple[str, ...]

    @property
    def is_tag(self) -> bool:
        """Whether the words are only a number or a letter, which is likelier the end of a caption such as "Rater 2"."""
        return len("".join(self.before + self.after)) == 1

    def parts(self, name: str) -> tuple[str, str, str]:
        """What stands before the class, the class, and what stands after it."""
        spans, words = [word.span() for word in _WORD.finditer(name[:LONGEST_CAPTION])], _words(name)
        last = len(words) - len(self.after)
        if words[: len(self.before)] != self.before or words[last:] != self.after or last <= len(self.before):
            return "", name, ""
        start, stop = 0, len(name)
        if self.before and (joiner := _JOINER_AFTER.match(name, spans[len(self.before) - 1][1])):
            start = joiner.end()
        if self.after and (joiner := _JOINER_BEFORE.search(name, start, spans[last][0])):
            stop = joiner.start()
        before, label = name[:start], name[start:stop]
        for marks in _BRACKETS:
            if sum(map(before.count, set(marks))) % 2:
                label = label.removesuffix(marks[1])
        return before, label, name[stop:]

    def cut(self, name: str) -> tuple[str, str]:
        before, label, after = self.parts(name)
        return re.sub(r"^[\W_]+|[\W_]+$", "", before + after), label

    def sets_off(self, name: str) -> bool:
        before, _, after = self.parts(name)
        return bool(_SET_OFF.search(before) or _SET_OFF.search(re.split(r"\w", after)[0]))


def sides_of(rows: Sequence[str], columns: Sequence[str]) -> tuple[Side, Side]:
    """The cuts by which the two axes have most classes in common. With none, only what is set off is a caption."""
    down, across = list(_sides(rows)), list(_sides(columns))
    best = max(product(down, across), key=lambda pair: _agreement(*pair))
    if not all(map(is_margin, best[0].keys & best[1].keys)) or best != (down[0], across[0]):
        return best
    return _plainest(down), _plainest(across)


def _agreement(down: Side, across: Side) -> int:
    """How many classes two axes share. Under unfamiliar words, as "item 7" and "rater 2", numbers must all match."""
    unfamiliar = any(side.caption and not axis_named(side.caption, 2) for side in (down, across))
    return 0 if unfamiliar and any(map(str.isdecimal, down.keys ^ across.keys)) else len(down.keys & across.keys)


def _plainest(sides: list[Side]) -> Side:
    return next((side for side in sides if side.is_set_off), sides[0])


def _sides(names: Sequence[str]) -> Iterator[Side]:
    """The names as written, and then each way to cut them that keeps them apart, the likeliest first."""
    yield Side("", list(names), lambda name: ("", name), set(map(class_key, names)) - {""}, is_set_off=False)
    first_names = list(filter(None, names))[:2]
    shared = sorted(_shared_words(names), key=lambda words: (not any(map(words.sets_off, first_names)), words.is_tag))
    cuts: list[tuple[Cut, bool]] = [(words.cut, any(map(words.sets_off, first_names))) for words in shared]
    # A word for an axis is a caption even in a lone name, or where each name spells it differently.
    cuts.append((split_axis, all(split_axis(name)[0] for name in names if name and not is_margin(name))))
    for cut, is_set_off in cuts:
        parts = list(map(cut, names))
        caption, classes = next((caption for caption, _ in parts if caption), ""), [label for _, label in parts]
        if caption and len(set(classes)) == len(set(names)):
            keys = {class_key(label) for own, label in parts if own or is_margin(label) or cut is split_axis}
            yield Side(caption, classes, cut, keys - {""}, is_set_off)


def _shared_words(names: Sequence[str]) -> list[_Shared]:
    words = [own for own in dict.fromkeys(map(_words, names)) if len(own) > 1]
    before, after = _common_start(words), _common_start([own[::-1] for own in words])[::-1]
    starts = [_Shared(before[: k + 1], ()) for k in range(len(before))]
    ends = [_Shared((), after[-k - 1 :]) for k in range(len(after))]
    return starts + ends + [_Shared(before, after)] * bool(before and after)


def _common_start(names: list[tuple[str, ...]]) -> tuple[str, ...]:
    """The first words of the names that start as most do. Totals and remarks beside them need not."""
    for first, uses in Counter(words[0] for words in names).most_common(1):
        if uses > 1:
            places = zip(*(words[:_MOST_WORDS] for words in names if words[0] == first), strict=False)
            return tuple(words[0] for words in takewhile(lambda words: len(set(words)) == 1, places))
    return ()


def _words(name: str) -> tuple[str, ...]:
    return tuple(word.casefold() for word in _WORD.findall(name[:LONGEST_CAPTION]))
