"""When two spellings are one class, and the order in which classes are listed."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from decimal import Decimal

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_NAME_LENGTH
from confusion_calculator.core.matrix import tidy_label
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.messages import listed
from confusion_calculator.reading.words import remembered, split_axis
from confusion_calculator.tables.text import TERMINAL_CODES

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))
_FLOAT = re.compile(r"-?(?:0|[1-9][0-9]*)(?:[.,]0{1,2}|\.0*|(?:\.[0-9]+)?[eE][-+][0-9]{1,2})")
_DRESSED = re.compile(r"""(?:(?:tensor)?\((.+)\)|LABEL_(\d+)|\['?(.+?)'?\]|["'`](.+)["'`])\.?""")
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


def shortened_apart(names: Sequence[str]) -> tuple[str, ...]:
    """Distinct names, each within the limit. A long one keeps its start and its end, or else gets a number."""
    taken, found = {name for name in names if len(name) <= MAX_NAME_LENGTH}, []
    for number, name in enumerate(names, 1):
        if len(name) > MAX_NAME_LENGTH:
            name = f"{name[: MAX_NAME_LENGTH // 2].rstrip()}…{name[1 - MAX_NAME_LENGTH // 2 :].lstrip()}"
            while name in taken:
                name, number = f"{name[: MAX_NAME_LENGTH - 12].rstrip()}… ({number})", number + len(names)
            taken.add(name)
        found.append(name)
    return tuple(found)


def folded(name: str) -> str:
    """Equal for names that differ only in letter case, spacing or character width."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def loose(name: str) -> str:
    """Also equal for a name and its form as an identifier: "not spam" and not.spam, "0" and X0. Emphasis is ignored."""
    key = re.sub(r"(?<=[^\W\d])[._-](?=\w)|[:,]$|\*\*|</?(?:b|i|em|strong)>|&nbsp;", "", folded(name))
    return re.sub(r"^x(?=\d+$)", "", key)


def spelling(label: str) -> str:
    """Also equal where a language model ended a one-word answer with a full stop, or set it in bold."""
    unstopped = re.sub(r"(?<=[\w)\]*>'\"])\.$", "", folded(label))
    return re.sub(r"^(?:\*\*|<b>)(.+)(?:\*\*|</b>)(?:&nbsp;)?$", r"\1", unstopped)


@remembered
def undressed(label: str) -> str:
    """Equal for a label and what code or a language model wraps it in: [1], tensor(1), LABEL_1, +1, 01, "spam"."""
    found = _DRESSED.fullmatch(label := label[: 20 * MAX_NAME_LENGTH])
    bare = found[found.lastindex or 0] if found else label
    return loose(re.sub(r"^\+?0*(?=\d+$)", "", class_name(bare))) or label


def is_missing(cell: str) -> bool:
    """Whether a cell is blank, or may be a mark for no value."""
    return cell in lexicon.NAME_OR_NO_VALUE or bool(lexicon.NO_VALUE.fullmatch(cell))


@remembered
def class_key(name: str) -> str:
    """Equal for the spellings that one class may have on the two axes."""
    return loose(class_name(name))


def name_key(name: str) -> str:
    """The class key of a name without its word for an axis, as in "Predicted cat". It serves to cut prints."""
    return class_key(split_axis(name)[1])


def is_among(name: str, given: Sequence[str]) -> bool:
    """Whether a name is one that the user gave, who may have typed it in another case."""
    return any(folded(name) == folded(class_name(text)) for text in given)


def labels_called(name: str, labels: Collection[str]) -> list[str]:
    """The labels that the user may mean by a name: the name itself, or else its spellings in another case."""
    return [name] if name in labels else sorted(label for label in labels if is_among(label, [name]))


def class_called(name: str, labels: Sequence[str], field: str) -> str:
    """The one class that the user means by a name, which may be typed in another case."""
    alike = labels_called(name, labels)
    if len(alike) != 1:
        raise InputError(f"There is no class {quoted(name)}. The classes are {listed(labels, 10)}.", field)
    return alike[0]


def natural_order(name: str) -> tuple[int, Decimal, list[tuple[str, int]], str]:
    """A sort key: numbers by value, then words, with "class 2" before "class 10"."""
    if _NUMBER.fullmatch(name):
        return 0, Decimal(name), [], name
    parts = re.findall(r"([^0-9]*)([0-9]*)", name.casefold())
    return 1, Decimal(0), [(text, int(digits or -1)) for text, digits in parts], name


def is_numbering(names: Sequence[str]) -> bool:
    """Whether names only count positions, as 0 1 2, V1 V2 V3 and a b c do."""
    positions = [re.sub(r"^(?:v|x|col|column|row|class)_?", "", folded(name)) for name in names]
    return positions in (
        [str(i) for i in range(len(names))],
        [str(i + 1) for i in range(len(names))],
        [chr(ord("a") + i) for i in range(min(len(names), 26))],
    )
