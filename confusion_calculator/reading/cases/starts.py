"""Names of files whose first parts tell what they belong to, as 7000_x0.png and 7000_x50.png are of one patient."""

import re

import numpy as np

from confusion_calculator.core.cases import Codes
from confusion_calculator.reading.cases.ids import UNKNOWN
from confusion_calculator.tables.column import Column

_FILE_NAME = re.compile(r"\S+|.+\.[a-z][a-z\d]{1,4}", re.IGNORECASE)
_MOST_PARTS, _LONGEST = 16, 500


def pattern_of_starts(names: set[str], enough: int) -> re.Pattern[str] | None:
    """The fewest first parts that give `enough` starts, or else the most that still repeat. A start has a digit."""
    found = None
    if not all(len(name) <= _LONGEST and _FILE_NAME.fullmatch(name) for name in names):
        return None
    for parts in range(1, _MOST_PARTS):
        pattern = re.compile(rf"(?:[^-_ /\\]*+[-_ /\\]){{{parts}}}")
        starts = {_start_of(name, pattern) for name in names}
        if 2 * len(starts) > len(names):
            break
        if all(re.search(r"\d", start) for start in starts):
            found = pattern
            if len(starts) >= enough:
                break
    return found


def _start_of(name: str, pattern: re.Pattern[str]) -> str:
    return found[0] if (found := pattern.match(name)) else name


def codes_of_starts(names: Column, pattern: re.Pattern[str]) -> Codes:
    """A code for each row, which those share whose names start alike."""
    codes = {"": UNKNOWN}
    of_name = [codes.setdefault(_start_of(name, pattern), len(codes) - 1) for name in names.values]
    starts: Codes = names.mapped(np.array(of_name))
    return starts
