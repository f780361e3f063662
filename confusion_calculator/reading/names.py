"""Keys that are equal where two spellings in a file are one class, and other rules for class names."""

import re
from collections.abc import Sequence

from confusion_calculator.core.limits import MAX_NAME_LENGTH
from confusion_calculator.core.names import class_name, folded
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.words import remembered, split_axis

_WRAPPED = re.compile(r"""(?:(?:tensor)?\((.+)\)|LABEL_(\d+)|\['?(.+?)'?\]|["'`](.+)["'`])\.?""")


def shortened_apart(names: Sequence[str]) -> tuple[str, ...]:
    """The names cut to the limit on length, and kept distinct.

    A long one keeps its start and its end. If that is taken, it keeps its start and gets a number.
    """
    taken, short_names = {name for name in names if len(name) <= MAX_NAME_LENGTH}, []
    for number, name in enumerate(names, 1):
        if len(name) > MAX_NAME_LENGTH:
            name = f"{name[: MAX_NAME_LENGTH // 2].rstrip()}…{name[1 - MAX_NAME_LENGTH // 2 :].lstrip()}"
            while name in taken:
                name, number = f"{name[: MAX_NAME_LENGTH - 12].rstrip()}… ({number})", number + len(names)
            taken.add(name)
        short_names.append(name)
    return tuple(short_names)


def loose(name: str) -> str:
    """A key that ignores case, spacing, emphasis and the changes that make a name an identifier.

    So "not spam" is not.spam, and "0" is X0.
    """
    key = re.sub(r"(?<=[^\W\d])[._-](?=\w)|[:,]$|\*\*|</?(?:b|i|em|strong)>|&nbsp;", "", folded(name))
    return re.sub(r"^x(?=\d+$)", "", key)


def spelling(label: str) -> str:
    """A key that ignores case and spacing, and the full stop or bold type that a language model adds to an answer."""
    unstopped = re.sub(r"(?<=[\w)\]*>'\"])\.$", "", folded(label))
    return re.sub(r"^(?:\*\*|<b>)(.+)(?:\*\*|</b>)(?:&nbsp;)?$", r"\1", unstopped)


@remembered
def unwrapped(label: str) -> str:
    """A loose key that also ignores what a program wraps a label in: [1], tensor(1), LABEL_1, +1, 01, "spam"."""
    match = _WRAPPED.fullmatch(label := label[: 20 * MAX_NAME_LENGTH])
    bare = match[match.lastindex or 0] if match else label
    return loose(re.sub(r"^\+?0*(?=\d+$)", "", class_name(bare))) or label


def is_missing(cell: str) -> bool:
    """Whether a cell is blank, or may be a mark for no value."""
    return cell in lexicon.NAME_OR_NO_VALUE or bool(lexicon.NO_VALUE.fullmatch(cell))


@remembered
def class_key(name: str) -> str:
    """A key that is equal for the spellings that one class may have on the two axes."""
    return loose(class_name(name))


def name_key(name: str) -> str:
    """The class key of a name without its word for an axis, as in "Predicted cat". It serves to cut prints."""
    return class_key(split_axis(name)[1])


def is_numbering(names: Sequence[str]) -> bool:
    """Whether names only count positions, as 0 1 2, V1 V2 V3 and a b c do."""
    positions = [re.sub(r"^(?:v|x|col|column|row|class)_?", "", folded(name)) for name in names]
    return positions in (
        [str(i) for i in range(len(names))],
        [str(i + 1) for i in range(len(names))],
        [chr(ord("a") + i) for i in range(min(len(names), 26))],
    )
