"""When two spellings in a file are one class."""

import re
from collections.abc import Sequence

from confusion_calculator.core.limits import MAX_NAME_LENGTH
from confusion_calculator.core.names import class_name, folded
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.words import remembered, split_axis

_WRAPPED = re.compile(r"""(?:(?:tensor)?\((.+)\)|LABEL_(\d+)|\['?(.+?)'?\]|["'`](.+)["'`])\.?""")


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


def loose(name: str) -> str:
    """Also equal for a name and its form as an identifier: "not spam" and not.spam, "0" and X0. Emphasis is ignored."""
    key = re.sub(r"(?<=[^\W\d])[._-](?=\w)|[:,]$|\*\*|</?(?:b|i|em|strong)>|&nbsp;", "", folded(name))
    return re.sub(r"^x(?=\d+$)", "", key)


def spelling(label: str) -> str:
    """Also equal where a language model ended a one-word answer with a full stop, or set it in bold."""
    unstopped = re.sub(r"(?<=[\w)\]*>'\"])\.$", "", folded(label))
    return re.sub(r"^(?:\*\*|<b>)(.+)(?:\*\*|</b>)(?:&nbsp;)?$", r"\1", unstopped)


@remembered
def unwrapped(label: str) -> str:
    """Equal for a label and what code or a language model wraps it in: [1], tensor(1), LABEL_1, +1, 01, "spam"."""
    found = _WRAPPED.fullmatch(label := label[: 20 * MAX_NAME_LENGTH])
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


def is_numbering(names: Sequence[str]) -> bool:
    """Whether names only count positions, as 0 1 2, V1 V2 V3 and a b c do."""
    positions = [re.sub(r"^(?:v|x|col|column|row|class)_?", "", folded(name)) for name in names]
    return positions in (
        [str(i) for i in range(len(names))],
        [str(i + 1) for i in range(len(names))],
        [chr(ord("a") + i) for i in range(min(len(names), 26))],
    )
