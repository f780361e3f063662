"""Which class each predicted word means, where the two sides of a matrix or a table name their classes differently."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import product
from math import sqrt

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.names import class_name, labels_called, natural_order
from confusion_calculator.core.phrases import listed
from confusion_calculator.core.polarity import positive_of
from confusion_calculator.core.scales import order_of
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question, Recoding
from confusion_calculator.reading.words import remembered

# How many cases have each actual class and predicted word.
LabelPairs = Counter[tuple[str, str]]

# More words than this would not fit in a query.
MOST_PAIRED = 200
# Fewer cases of a word than these do not show that it means another class.
_FEWEST_MOVED = 3
# So much of two names is the same if one is a slip for the other, as "brid" is for "bird".
_SLIP = 0.75
_words = remembered(words_of)


def as_given(texts: Sequence[str], words: Collection[str], classes: Collection[str]) -> dict[str, str]:
    """The class that the option `recode` gives each of these words. It may name others, which are passed over."""
    meanings: dict[str, str] = {}
    for text in texts:
        # Either side may itself hold an equals sign, as "<=50K" does.
        cuts = [(text[:at], text[at + 1 :]) for at, char in enumerate(text[:200]) if char == "="]
        if not (cuts := [cut for cut in cuts if all(map(class_name, cut))]):
            raise InputError(f"recode takes LABEL=CLASS, such as pass=correct, not {quoted(text)}.", "recode")
        word, label = max(
            cuts, key=lambda cut: (bool(labels_called(cut[0], words)), bool(labels_called(cut[1], classes)))
        )
        if not (target := labels_called(label, classes)) and len(classes) > 1:
            known = listed(sorted(classes, key=natural_order), 10)
            raise InputError(f"There is no class {quoted(label)} to recode to. The classes are {known}.", "recode")
        meanings |= dict.fromkeys(labels_called(word, words), target[0] if target else class_name(label))
    if texts and not meanings:
        known = listed(sorted(words, key=natural_order), 10)
        raise InputError(f"recode names none of the predictions, which are {known}.", "recode")
    return meanings


def in_words(meanings: Mapping[str, str]) -> str:
    """A whole pairing, as in "“MEL” as “melanoma”, “?” as no answer"."""
    changed = {word: label for word, label in meanings.items() if word != label}
    return ", ".join(f"{quoted(word)} as {quoted(label) if label else 'no answer'}" for word, label in changed.items())


def likeness(word: str, label: str) -> float:
    """1 if a word may be a class's name cut short, padded or mistyped, and a half if it has its letters in order."""
    own, other = _words(word), _words(label)
    short, long = sorted(("".join(own), "".join(other)), key=len)
    if not short or (short[0] != long[0] and set(own).isdisjoint(other)):
        return 0
    # "Grade 3" is no slip for "Grade 4", nor "not spam" a longer form of "spam".
    if all(numbers := [set(filter(str.isdecimal, words)) for words in (own, other)]):
        return numbers[0] == numbers[1]
    if positive_of([word, label]) is not None:
        return 0
    starts = len(short) > 1 and long.startswith(short)
    if starts or set(own) <= set(other) or SequenceMatcher(None, short, long).ratio() >= _SLIP:
        return 1
    letters = iter(long)
    return 0.5 * all(letter in letters for letter in short)


def guesses(pairs: LabelPairs, classes: list[str], words: list[str], settled: dict[str, str]) -> list[dict[str, str]]:
    """Ways to give each of some words a class, the likeliest first. Each also holds the `settled` words' classes."""
    words = [word for word in words if word not in settled]
    ways = [_closest(pairs, classes, words, settled, by_name=by_name) for by_name in (True, False)]
    scales = [[names[i] for i in order_of(names) or ()] for names in (words, classes)]
    if len(words) == len(classes) == 2:
        ways += [dict(zip(words, order, strict=True)) for order in (classes, classes[::-1])]
    elif len(words) == len(classes) and all(scales):
        ways.append(dict(zip(*scales, strict=True)))
    best = max(ways, key=lambda way: _cases_right(pairs, way))
    # An outlier is -1 as often as it is 1, so numbers have no meaning to go by.
    numbers = all(map(is_number, (*words, *classes)))
    # Names that the cases belie are alike by chance, as "class 1" and "cluster 1" are.
    if numbers or 2 * _cases_right(pairs, ways[0]) < _cases_right(pairs, best):
        ways.insert(0, best)
    if not numbers and (meaning := by_polarity(words, classes)):
        ways.insert(0, meaning)
    distinct = dict.fromkeys(tuple(way[word] for word in words) for way in ways)
    return [dict(zip(words, labels, strict=True)) | settled for labels in distinct]


def by_polarity(words: Sequence[str], classes: Sequence[str]) -> dict[str, str]:
    """Two words paired with two classes, where the names on each side tell which is looked for."""
    word, label = positive_of(words), positive_of(classes)
    return {} if word is None or label is None else {words[word]: classes[label], words[1 - word]: classes[1 - label]}


def fills(pairs: LabelPairs, ways: list[dict[str, str]], strays: Collection[str], unmet: Collection[str]) -> bool:
    """Whether a way to pair the names accounts for most cases of the `unmet` classes, which no word names as it is."""
    at_stake = sum(cases for (label, word), cases in pairs.items() if label in unmet and word)
    # Words that join a class which has its own word would add to the cases right whatever they meant.
    filling = (
        {word: label for word, label in way.items() if word not in strays or way.get(label) != label} for way in ways
    )
    gain = max(_cases_right(pairs, way) for way in filling) - _cases_right(pairs, {word: word for word in ways[0]})
    return gain >= max(_FEWEST_MOVED * len(strays), at_stake / 2)


def _cases_right(pairs: LabelPairs, meanings: Mapping[str, str]) -> int:
    return sum(pairs[label, word] for word, label in meanings.items())


def _closest(
    pairs: LabelPairs, classes: list[str], words: list[str], settled: dict[str, str], *, by_name: bool
) -> dict[str, str]:
    """Each class takes the word closest to it in cases, or also in name. A word left over joins its closest class."""
    class_sizes: Counter[str] = Counter()
    word_sizes: Counter[str] = Counter()
    for (label, word), cases in pairs.items():
        class_sizes[label] += cases
        word_sizes[word] += cases
    meanings = settled | {word: word for word in words if word in classes}

    def closeness(pair: tuple[str, str]) -> float:
        # By bare counts, every word would go with the largest class.
        label, word = pair
        return (by_name and likeness(word, label)) + pairs[pair] / sqrt(class_sizes[label] * word_sizes[word] or 1)

    ranked = sorted(product(classes, [word for word in words if word not in meanings]), key=closeness, reverse=True)
    for label, word in ranked:
        if word not in meanings and label not in meanings.values():
            meanings[word] = label
    return {word: label for label, word in reversed(ranked)} | meanings


def question(
    message: str, pairs: LabelPairs, classes: list[str], ways: list[dict[str, str]], options: ReadOptions
) -> Question:
    """Asks how to pair the names, with the first of some ways as the guess."""
    total, choices = sum(cases for (_, word), cases in pairs.items() if word), []
    for way in ways:
        query: dict[str, str | list[str]] = {}
        for key, texts in Recoding(classes, way).query.items():
            query |= options.adding(key, *texts) if texts else {}
        choices.append(Choice(f"Read {in_words(way)} ({_cases_right(pairs, way) / (total or 1):.0%} right)", query))
    strays = [word for word in ways[0] if word not in classes]
    if len(strays) < len(ways[0]):
        choices.append(Choice("They are different classes", options.adding("keep", *strays)))
    asked = Question(f"{message} They may be other names for the same classes.", choices)
    asked.recoding = Recoding(classes, ways[0])
    return asked
