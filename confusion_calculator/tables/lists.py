"""A list in one cell, such as a probability for each class or a set of labels. Every source gives it as a text."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

from confusion_calculator.core.limits import MAX_CLASSES
from confusion_calculator.tables.rows import NESTED, Typed

_ENCODER = json.JSONEncoder(ensure_ascii=False)
_LIST = re.compile(r"(?:[\w.]{1,20}\()?[\[({].*[\])}]", re.DOTALL)
# A number, or a word for a missing one, that is not the end of a word as 32 is of "float32".
_NUMBER = re.compile(
    r"(?<![\w.])[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?|null|none)\b\.?", re.IGNORECASE
)


class LoneItem(str):
    """The text of a stored list's only item, which is known to be one label whatever marks it holds."""

    __slots__ = ()


def lone_item(text: str) -> str:
    """The cell for a stored list of one item, given that item's text. A number stays `Typed`."""
    return text if isinstance(text, Typed) else LoneItem(text)


def list_text(items: Sequence[Any]) -> str:
    """A list as a cell's text, or NESTED unless it holds numbers or labels.

    An item may be a list that starts with its number, as a log-likelihood is saved with a flag.
    """
    if len(items) > MAX_CLASSES:
        return NESTED
    if all(isinstance(item, str | bool) and not isinstance(item, Typed) for item in items):
        return joined(map(quoted_item, items))
    texts = []
    for item in items:
        first = item
        while isinstance(first, list | tuple) and 0 < len(first) <= 2:
            first = first[0]
        is_number = isinstance(first, Typed | int | float) and not isinstance(first, bool)
        # Within an inner list, a number may also be written as a text.
        if not (
            is_number or first is None or (first is not item and isinstance(first, str) and _NUMBER.fullmatch(first))
        ):
            return NESTED
        texts.append("nan" if first is None else str(first))
    return joined(texts)


def quoted_item(label: str | bool | None) -> str:
    """A list's item as JSON writes it."""
    return _ENCODER.encode(label)


def joined(items: Iterable[str]) -> str:
    """The cell that holds these items."""
    return f"[{', '.join(items)}]"


def numbers_in(cell: str) -> list[str]:
    """The numbers in a cell such as "[0.1, 0.9]" or "tensor([0.1 0.9])". There are none if the cell is not a list."""
    return _NUMBER.findall(cell) if _LIST.fullmatch(cell) and ":" not in cell else []
