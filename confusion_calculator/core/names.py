"""Class names: how one is shown, how it is found by what the user typed, and the order of several."""

import re
import unicodedata
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import TypeVar

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_NAME_LENGTH
from confusion_calculator.core.matrix import tidy_label
from confusion_calculator.core.phrases import listed

_Value = TypeVar("_Value")

TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]{0,30}[A-Za-z]")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))
_FLOAT = re.compile(r"-?(?:0|[1-9][0-9]*)(?:[.,]0{1,2}|\.0*|(?:\.[0-9]+)?[eE][-+][0-9]{1,2})")
# Most cells are a plain word or a fraction, which need no tidying.
_AS_SHOWN = re.compile(r"[0-9A-Za-z]+|[0-9]+\.0*[1-9][0-9]*")
_NUMBER = re.compile(r"[-+]?[0-9]+(?:\.[0-9]+)?")


def class_name(text: str) -> str:
    """A name as it is shown: tidy, and with 1.0 written as 1."""
    if len(text) <= MAX_NAME_LENGTH and _AS_SHOWN.fullmatch(text):
        return str(text)
    # Far past the limit, a name is refused whatever the rest of it says.
    name = tidy_label(TERMINAL_CODES.sub("", text.strip()[: 20 * MAX_NAME_LENGTH]).translate(_INVISIBLE))
    if _FLOAT.fullmatch(name) or name == "-0":
        value = Decimal(name.replace(",", "."))
        if value == int(value):
            return str(int(value))
    return name


def folded(name: str) -> str:
    """A key that is equal for names that differ only in letter case, spacing or character width."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def is_among(name: str, given: Sequence[str]) -> bool:
    """Whether a name is one that the user gave, who may have typed it in another case."""
    return any(folded(name) == folded(class_name(text)) for text in given)


def labels_called(name: str, labels: Collection[str]) -> list[str]:
    """The labels that the user may mean by a name: the name itself, or else its spellings in another case."""
    return [name] if name in labels else sorted(label for label in labels if is_among(label, [name]))


def natural_order(name: str) -> tuple[int, Decimal, list[tuple[str, int]], str]:
    """A sort key: numbers by value, then words, with "class 2" before "class 10"."""
    if _NUMBER.fullmatch(name):
        return 0, Decimal(name), [], name
    parts = re.findall(r"([^0-9]*)([0-9]*)", name.casefold())
    return 1, Decimal(0), [(text, int(digits or -1)) for text, digits in parts], name


def find_class(name: str, labels: Sequence[str], field: str = "positive") -> int:
    """The place of the one class that the user means by a name, which may be typed in another case."""
    alike = labels_called(tidy_label(name), labels)
    if len(alike) != 1:
        raise InputError(f"There is no class {quoted(name)}. The classes are {listed(labels, 10)}.", field)
    return labels.index(alike[0])


def check_order(order: Sequence[Hashable], labels: Iterable[Hashable], field: str) -> None:
    """Refuse a list of classes that the user gave, unless it has each of these labels, and no class twice."""
    known = set(order)
    if len(known) < len(order) or "" in known:
        raise InputError(f"{field} must name each class once.", field)
    if lacking := [str(label) for label in labels if label not in known]:
        raise InputError(f"{field} leaves out {listed(lacking)}. Name every class there, in order.", field)


def in_class_order(
    named: Mapping[str, _Value], labels: Sequence[str], field: str, default: _Value | None = None
) -> list[_Value]:
    """A value for each class, from values by name. Without a default, every class must be named."""
    placed = {find_class(name, labels, field): value for name, value in named.items()}
    if len(placed) < len(named):
        raise InputError(f"{field} names one class twice. Keep one.", field)
    values = []
    for place, label in enumerate(labels):
        if (value := placed.get(place, default)) is None:
            raise InputError(f"{quoted(label)} has no size. Give each class one, with 0 for none.", field)
        values.append(value)
    return values
