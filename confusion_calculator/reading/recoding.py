"""Which class each predicted word means, where the two sides of a matrix or a table name their classes differently.

A "way" maps each word to a class, or to a blank for no answer. A "stray" is a word that is no class's name.
"""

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
# Two names that are at least this alike may differ only by a slip, as "brid" is for "bird".
_SLIP = 0.75
_words = remembered(words_of)


def as_given(texts: Sequence[str], words: Collection[str], classes: Collection[str]) -> dict[str, str]:
    """The class that the option `recode` gives each of these words, by texts such as "pass=correct".

    A text that names another word is passed over, unless all do.
    """
    meanings: dict[str, str] = {}
    for text in texts:
        # Either side may itself hold an equals sign, as "<=50K" does.
        cuts = [(text[:at], text[at + 1 :]) for at, char in enumerate(text[:200]) if char == "="]
        cuts = [cut for cut in cuts if all(map(class_name, cut))]
        if not cuts:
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
    """How alike a word and a class's name are, from 0 to 1.

    It is 1 if the word may be the name cut short, padded or mistyped, and a half if the shorter one's letters come in
    order in the longer, as with "mlg" and "malignant".
    """
    word_parts, label_parts = _words(word), _words(label)
    short, long = sorted(("".join(word_parts), "".join(label_parts)), key=len)
    if not short or (short[0] != long[0] and set(word_parts).isdisjoint(label_parts)):
        return 0
    # "Grade 3" is no slip for "Grade 4", nor "not spam" a longer form of "spam".
    word_numbers, label_numbers = (set(filter(str.isdecimal, parts)) for parts in (word_parts, label_parts))
    if word_numbers and label_numbers:
        return 1 if word_numbers == label_numbers else 0
    if positive_of([word, label]) is not None:
        return 0
    starts = len(short) > 1 and long.startswith(short)
    if starts or set(word_parts) <= set(label_parts) or SequenceMatcher(None, short, long).ratio() >= _SLIP:
        return 1
    letters = iter(long)
    return 0.5 if all(letter in letters for letter in short) else 0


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
    are_numbers = all(map(is_number, (*words, *classes)))
    # Where the cases speak against a pairing by name, the names are alike by chance, as "class 1" and "cluster 1" are.
    if are_numbers or 2 * _cases_right(pairs, ways[0]) < _cases_right(pairs, best):
        ways.insert(0, best)
    if not are_numbers and (polar_way := by_polarity(words, classes)):
        ways.insert(0, polar_way)
    distinct = dict.fromkeys(tuple(way[word] for word in words) for way in ways)
    return [dict(zip(words, labels, strict=True)) | settled for labels in distinct]


def by_polarity(words: Sequence[str], classes: Sequence[str]) -> dict[str, str]:
    """Two words paired with two classes, positive with positive. Empty unless the names on both sides tell that."""
    word, label = positive_of(words), positive_of(classes)
    if word is None or label is None:
        return {}
    return {words[word]: classes[label], words[1 - word]: classes[1 - label]}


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
    """How many cases the model has right, if its words have these meanings."""
    return sum(pairs[label, word] for word, label in meanings.items())


def _closest(
    pairs: LabelPairs, classes: list[str], words: list[str], settled: dict[str, str], *, by_name: bool
) -> dict[str, str]:
    """A greedy pairing: each class takes the word closest to it in cases, or also in name.

    A word that is left over joins its closest class.
    """
    class_sizes: Counter[str] = Counter()
    word_sizes: Counter[str] = Counter()
    for (label, word), cases in pairs.items():
        class_sizes[label] += cases
        word_sizes[word] += cases
    meanings = settled | {word: word for word in words if word in classes}

    def closeness(pair: tuple[str, str]) -> float:
        # The shared cases are scaled by both sizes. By bare counts, every word would go with the largest class.
        label, word = pair
        cosine = pairs[pair] / sqrt(class_sizes[label] * word_sizes[word] or 1)
        return likeness(word, label) + cosine if by_name else cosine

    ranked = sorted(product(classes, [word for word in words if word not in meanings]), key=closeness, reverse=True)
    for label, word in ranked:
        if word not in meanings and label not in meanings.values():
            meanings[word] = label
    return {word: label for label, word in reversed(ranked)} | meanings


def question(
    message: str, pairs: LabelPairs, classes: list[str], ways: list[dict[str, str]], options: ReadOptions
) -> Question:
    """The question of how to pair the names, with a choice for each way and the first as the guess."""
    total, choices = sum(cases for (_, word), cases in pairs.items() if word), []
    for way in ways:
        query: dict[str, str | list[str]] = {}
        for key, texts in Recoding(classes, way).query.items():
            if texts:
                query |= options.adding(key, *texts)
        choices.append(Choice(f"Read {in_words(way)} ({_cases_right(pairs, way) / (total or 1):.0%} right)", query))
    strays = [word for word in ways[0] if word not in classes]
    if len(strays) < len(ways[0]):
        choices.append(Choice("They are different classes", options.adding("keep", *strays)))
    pairing_question = Question(f"{message} They may be other names for the same classes.", choices)
    pairing_question.recoding = Recoding(classes, ways[0])
    return pairing_question
