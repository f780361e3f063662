"""Names of files whose first parts tell what they belong to, as 7000_x0.png and 7000_x50.png are of one patient."""

import re

import numpy as np

from confusion_calculator.core.cases import Codes
from confusion_calculator.reading.cases.ids import UNKNOWN
from confusion_calculator.tables.column import Column

_FILE_NAME = re.compile(r"\S+|.+\.[a-z][a-z\d]{1,4}", re.IGNORECASE)
_MOST_PARTS, _LONGEST = 16, 500


def pattern_of_starts(names: set[str], enough: int) -> re.Pattern[str] | None:
    """A pattern for the shared start of file names, or None if they have none. A start must have a digit.

    It takes the fewest first parts that give `enough` different starts, or else the most that still repeat.
    """
    best = None
    if not all(len(name) <= _LONGEST and _FILE_NAME.fullmatch(name) for name in names):
        return None
    for parts in range(1, _MOST_PARTS):
        pattern = re.compile(rf"(?:[^-_ /\\]*+[-_ /\\]){{{parts}}}")
        starts = {_start_of(name, pattern) for name in names}
        if 2 * len(starts) > len(names):
            break
        if all(re.search(r"\d", start) for start in starts):
            best = pattern
            if len(starts) >= enough:
                break
    return best


def _start_of(name: str, pattern: re.Pattern[str]) -> str:
    match = pattern.match(name)
    return match[0] if match else name


def codes_of_starts(names: Column, pattern: re.Pattern[str]) -> Codes:
    """A code for each row, equal for names that start alike."""
    codes = {"": UNKNOWN}
    of_name = [codes.setdefault(_start_of(name, pattern), len(codes) - 1) for name in names.values]
    starts: Codes = names.mapped(np.array(of_name))
    return starts
