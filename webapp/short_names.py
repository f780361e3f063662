"""Class names for narrow places, where a name is cut at its end and so must differ from the others near its start."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

_LONG_START, _KEPT, _LONGEST_STEM = 10, 3, 4


def short_names(names: Sequence[str]) -> tuple[str, ...]:
    """Each name, without the middle of a long start that it shares with another."""
    shared = dict.fromkeys(names, 0)
    for pair in pairwise(sorted(names)):
        length = sum(takewhile(bool, map(str.__eq__, *pair)))
        for name in pair:
            shared[name] = max(shared[name], length)
    short = tuple(_without_start(name, shared[name]) for name in names)
    return tuple(text if short.count(text) == 1 else name for text, name in zip(short, names, strict=True))


def _without_start(name: str, shared: int) -> str:
    if shared < _LONG_START:
        return name
    stem = len(re.split(r"[\W_]", name[:shared])[-1])
    return f"{name[:_KEPT]}…{name[shared - min(stem, _LONGEST_STEM) :]}"
